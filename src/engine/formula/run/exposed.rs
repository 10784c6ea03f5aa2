//! A program's draws as further results, so that each can be told from the values seen.

use super::draws::Staged;
use crate::formula::builtins::Law;
use crate::formula::ir::{Block, Kind, Op, Origin, Program};
use crate::formula::types::Type;

/// One draw that is made at most once for a reading.
pub struct ExposedDraw {
    pub origin: Origin,
    pub ty: Type,
    pub is_random: bool,
    /// Its results are the program's, then whether the draw is made, then the value drawn.
    pub staged: Staged,
}

impl Program {
    /// Those outside loops, `again`, `chance` and `mean`.
    pub fn exposed_draws(&self) -> impl Iterator<Item = ExposedDraw> {
        self.block.ops.iter().enumerate().filter_map(|(id, op)| {
            let Kind::Draw(draw) = &op.kind else { return None };
            let ops = self.block.ops.iter().map(|op| Op { frees: Vec::new(), ..op.clone() }).collect();
            let block = Block::new(ops, [&self.block.results[..], &[op.arguments[0], id]].concat());
            Some(ExposedDraw {
                origin: self.origins[op.origin as usize].clone(),
                ty: draw.0.ty.clone(),
                is_random: draw.0.law != Law::Any,
                staged: Staged::new(&block),
            })
        })
    }
}
