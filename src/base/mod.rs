//! What every stage shares: limits, messages, names and files.

pub(crate) mod escape;
pub(crate) mod files;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod names;
pub(crate) mod problem;
pub(crate) mod progress;
pub(crate) mod source;
pub(crate) mod wording;
