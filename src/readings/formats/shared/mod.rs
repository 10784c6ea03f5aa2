//! What the readers of all formats share.

mod chunks;
mod decimal_commas;
mod jobs;
mod part;
mod whole_text;

pub(super) use chunks::{Chunk, Chunks};
pub(super) use decimal_commas::{
    CommaCells, NUMBER_WITH_COMMA, file_has_decimal_comma, search_for_decimal_comma,
};
pub(crate) use jobs::{Job, Jobs, finished_job, single_job};
pub use part::{LogCount, Piece, is_about_summary};
pub(super) use whole_text::read_whole_text;

/// How many bytes to underline where `find_bad_text` points: the length of the character that stands for bad bytes.
pub(super) const BAD_TEXT_BYTES: usize = char::REPLACEMENT_CHARACTER.len_utf8();
