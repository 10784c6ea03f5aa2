//! Makes a program's draws into further results, so that `diagnose` can work out from the values seen what each
//! draw gave.

use super::staged::Staged;
use crate::formula::builtins::Law;
use crate::formula::ir::{Block, OpKind, Origin, Program};
use crate::formula::types::Type;

/// One draw that is made at most once for a reading.
pub struct ExposedDraw {
    pub origin: Origin,
    pub ty: Type,
    /// This is false for `any`.
    pub is_random: bool,
    /// Its results are those of the program, then whether the draw is made, then the value drawn.
    pub staged: Staged,
}

impl Program {
    /// The draws that are not inside a loop, `again`, `chance` or `mean`.
    pub fn exposed_draws(&self) -> impl Iterator<Item = ExposedDraw> {
        self.block.ops.iter().enumerate().filter_map(|(id, op)| {
            let OpKind::Draw(draw) = &op.kind else { return None };
            let guard = op.arguments[0];
            let mut results = self.block.results.clone();
            results.extend([guard, id]);
            Some(ExposedDraw {
                origin: self.origin(op.origin).clone(),
                ty: draw.ty.clone(),
                is_random: draw.law != Law::Any,
                staged: Staged::new(&Block::new(self.block.ops.clone(), results)),
            })
        })
    }
}
