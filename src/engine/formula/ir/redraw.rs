//! Copies a value so that its random draws are new ones, while all else stays shared with the original.

use super::by_address::ByAddress;
use super::graph::Graph;
use super::ops::{Draw, Mark, MarkKind, OpId, OpKind};
use crate::base::stack::with_enough_stack;
use crate::formula::lanes::OriginId;
use rustc_hash::FxHashMap;

/// Why an `any` cannot stay as it is while the rest is drawn afresh.
pub enum RedrawError {
    /// The `any` at this origin draws from a list that is itself drawn afresh.
    AnyOfRandomList(OriginId),
    /// The loop at this origin must be copied, and has an `any` in its body.
    AnyInLoop(OriginId),
}

impl Graph {
    /// A copy of the value with new random draws, or the value itself if nothing in it is random.
    /// What lies behind the `not_redrawn` values is shared.
    pub fn redrawn(&mut self, id: OpId, not_redrawn: &[OpId]) -> Result<OpId, RedrawError> {
        let mut copies = not_redrawn.iter().map(|id| (*id, *id)).collect();
        self.copy_random_part(id, &mut copies)
    }

    fn copy_random_part(
        &mut self,
        id: OpId,
        copies: &mut FxHashMap<OpId, OpId>,
    ) -> Result<OpId, RedrawError> {
        if !self.draws_behind(id).random {
            return Ok(id);
        }
        if let Some(copy) = copies.get(&id) {
            return Ok(*copy);
        }
        let mut arguments = self.vertices[id].arguments.clone();
        for argument in &mut arguments {
            *argument = with_enough_stack(|| self.copy_random_part(*argument, copies))?;
        }
        let vertex = &self.vertices[id];
        let copy = if arguments == vertex.arguments && !vertex.kind.draws_made().random {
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

fn copied_kind(kind: &OpKind, origin: OriginId) -> Result<OpKind, RedrawError> {
    match kind {
        OpKind::Draw(_) if kind.draws_made().any => Err(RedrawError::AnyOfRandomList(origin)),
        _ if kind.draws_made().any => Err(RedrawError::AnyInLoop(origin)),
        // A tape tells draws apart by their addresses, so the copy needs one of its own.
        OpKind::Draw(draw) => Ok(OpKind::Draw(ByAddress::new(Draw::clone(draw)))),
        // A trace lists the reading's own steps at the top level, and a copy is not one of those.
        OpKind::Mark(mark) if let MarkKind::Step { name, .. } = &mark.kind => {
            let kind = MarkKind::Step { name: name.clone(), nested: true };
            Ok(OpKind::Mark(ByAddress::new(Mark { kind, types: mark.types.clone() })))
        }
        _ => Ok(kind.clone()),
    }
}
