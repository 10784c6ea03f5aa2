//! Results as text, JSON and a web page. Nothing here grades or decides.
//!
//! Each command has a module of its own. They share `formats`, which knows how to write a terminal's text,
//! Markdown, CSV and JSON, and `phrases`, which puts readings, changes and odds into words.

pub mod accept;
pub mod calc;
pub mod check;
pub mod compare;
pub mod diagnose;
pub mod discover;
pub mod explain;
pub mod fit;
mod formats;
pub mod inspect;
pub mod page;
mod phrases;
pub mod problems;
pub mod solve;
pub mod suggest;
mod view;

pub use formats::json::JsonDocument;
pub use formats::table::Table;
pub use formats::{diff, surface, terminal};
pub use view::{Format, SCREENFUL, View};
