//! How each format is written, whichever command asks for it.

pub mod csv;
pub mod diff;
pub mod json;
pub mod markdown;
pub mod surface;
pub mod table;
pub mod terminal;
