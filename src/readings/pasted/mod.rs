//! Tables pasted from chat, a forum or a wiki.

mod aligned;
mod markdown;
mod tables;
mod wiki;

pub(super) use tables::{is_pasted, preview, read};
