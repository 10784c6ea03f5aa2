//! Shapes, which are formulas whose constants are still free and whose result is not rounded yet.
//!
//! The search starts from `seeds`. From a shape that it has fitted, `proposals` makes others: larger ones by
//! `growing` and `leaps`, smaller ones, and the same one written another way. The `pool` keeps them all, and says
//! which to go on from next.

mod features;
mod growing;
mod leaps;
mod pool;
mod proposals;
mod screen;
mod seeds;
mod vocabulary;

pub use features::{Feature, features, inputs_and_differences};
pub use pool::{Shape, ShapePool};
pub use proposals::{Proposal, proposals};
pub use seeds::{products_of_lines, seeds};
pub use vocabulary::Vocabulary;
