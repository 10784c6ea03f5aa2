//! Looking at a file that no config describes, in order to guess what its columns hold.

mod first_rows;
pub mod guess;
pub mod personal;

pub use first_rows::Preview;
