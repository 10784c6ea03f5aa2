//! Copying a value so that its random draws are new ones, while all else stays shared.

use super::graph::Graph;
use super::ops::{Id, Kind, Mark, MarkKind, Shared};
use crate::base::stack::deeper;
use rustc_hash::FxHashMap;

/// Why an `any` cannot stay as it is while the rest is drawn afresh. Each holds the origin of the operation.
pub enum Obstacle {
    ListIsRandom(u32),
    InLoop(u32),
}

impl Graph {
    /// What lies behind the `held` values is not drawn again. Where nothing is, the copy is the value itself.
    pub fn afresh(&mut self, id: Id, held: &[Id]) -> Result<Id, Obstacle> {
        let mut copies = held.iter().map(|id| (*id, *id)).collect();
        self.copy(id, &mut copies)
    }

    fn copy(&mut self, id: Id, copies: &mut FxHashMap<Id, Id>) -> Result<Id, Obstacle> {
        if !self.drawing(id).random {
            return Ok(id);
        }
        if let Some(copy) = copies.get(&id) {
            return Ok(*copy);
        }
        let mut arguments = self.vertices[id].arguments.clone();
        for argument in &mut arguments {
            *argument = deeper(|| self.copy(*argument, copies))?;
        }
        let vertex = &self.vertices[id];
        let copy = if arguments == vertex.arguments && !vertex.kind.drawing().random {
            id
        } else {
            let kind = copied_kind(&vertex.kind, vertex.origin)?;
            self.origin = vertex.origin;
            self.emit(kind, &arguments)
        };
        copies.insert(id, copy);
        Ok(copy)
    }
}

fn copied_kind(kind: &Kind, origin: u32) -> Result<Kind, Obstacle> {
    Ok(match kind {
        Kind::Draw(_) if kind.drawing().any => return Err(Obstacle::ListIsRandom(origin)),
        _ if kind.drawing().any => return Err(Obstacle::InLoop(origin)),
        // A tape knows a draw by its address.
        Kind::Draw(draw) => Kind::Draw(Shared::new((*draw.0).clone())),
        // A trace lists the reading's own steps by themselves, and a copy is not one.
        Kind::Mark(mark) if let MarkKind::Step { name, .. } = &mark.0.kind => {
            let kind = MarkKind::Step { name: name.clone(), nested: true };
            Kind::Mark(Shared::new(Mark { kind, types: mark.0.types.clone() }))
        }
        other => other.clone(),
    })
}
