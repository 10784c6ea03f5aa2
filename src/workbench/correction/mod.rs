//! Correcting, disputing, adding and removing a row.
//!
//! A file as a player keeps it cannot be edited in place. So it is first made plain: written anew with nothing but the
//! table that is read. That is refused unless every row is then read just as before. The plain file is then edited.

mod carry_over;
mod edit;
mod history;
mod newer_copy;
mod plain_file;
mod writing;

pub use edit::Correction;
pub use history::PastCorrection;

use engine::base::problem::Problem;

/// The folder that keeps each file as it was before it was made plain.
pub const ORIGINALS: &str = "originals/";

pub fn row_is_gone() -> Problem {
    Problem::new("that row is no longer there")
}
