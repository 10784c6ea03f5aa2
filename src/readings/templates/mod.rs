//! A template is a line of a log as the game prints it, with the parts that vary in braces.
//!
//! It is turned into a regular expression, so it is matched in linear time.

mod marking;
mod regex_source;
mod syntax;

pub use marking::LinePiece;
pub use regex_source::Holds;
pub use syntax::Template;
