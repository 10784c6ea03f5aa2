//! The words that several commands and formats share, by subject.

pub mod change_notes;
pub mod changes;
pub mod commands;
pub mod features;
pub mod odds;
pub mod predictions;
pub mod readings;
pub mod unknowns;

/// Who a sentence is for. A program may match the words of a `summary` in JSON, so those are not reworded.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    People,
    Programs,
}
