//! What a column holds, guessed from its cells. `init` writes the guess to the config for a person to check.

mod column;
mod lists;
mod names;
mod numbers;

pub use column::{Guess, Guessed, guess};
pub use names::{identifier, toml_text};
pub use numbers::column_unit;
