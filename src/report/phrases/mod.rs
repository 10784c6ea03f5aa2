//! The words that several commands and formats share, by subject.

pub mod change_notes;
pub mod changes;
pub mod commands;
pub mod features;
pub mod odds;
pub mod predictions;
pub mod readings;
pub mod unknowns;
