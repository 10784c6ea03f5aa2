//! From files to batches of readings. Whatever cannot be read becomes a problem, never a gap.

pub(crate) mod append;
mod chunks;
mod delimited;
pub(crate) mod guess;
mod history;
mod json;
mod layout;
mod log;
mod lookup;
mod peek;
mod piece;
mod preview;
mod rows;
mod scan;
mod set;
mod sets;
mod workbook;

pub(crate) use peek::preview;
pub(crate) use piece::{LogCount, Piece};
pub(crate) use rows::RowReader;
pub(crate) use scan::{BatchKey, Reader};
pub(crate) use set::{Format, Set};
pub(crate) use sets::{sets_named, sets_of, stray_files};

pub(crate) use history::{History, Recall};
