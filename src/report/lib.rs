//! Results as text, one file for each format. Nothing here grades or decides.

pub mod acceptance;
pub mod answers;
mod clues;
pub mod comparison;
pub mod csv;
pub mod diagnosis;
pub mod discovery;
pub mod explanation;
mod findings;
pub mod fit;
mod formats;
mod github;
pub mod json;
mod junit;
mod markdown;
mod odds;
pub mod page;
pub mod phrases;
pub mod predictions;
pub mod problems;
pub mod solutions;
pub mod suggestions;
pub mod table;
pub mod tabulation;
pub mod terminal;
mod unknowns;
mod verdict;
mod view;

pub use formats::write;
pub use view::{Format, SCREENFUL, View};
