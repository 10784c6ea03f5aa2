//! Stage 7: a random roll and a critical hit on top of a shape, read off how the values seen scatter around it.

mod arranging;
mod critical_hits;
mod rolls;

pub use arranging::{FEWEST_ROWS_FOR_DICE, with_dice};
pub use rolls::RollKind;
