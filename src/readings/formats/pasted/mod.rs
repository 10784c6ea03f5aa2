//! Tables pasted from chat, a forum or a wiki.

mod html;
mod markdown;
mod plain_text;
mod tables;
mod unread;
mod wiki;
mod wiki_source;

pub(super) use tables::{is_pasted, preview, read};
