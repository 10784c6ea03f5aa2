//! Tables pasted from chat, a forum or a wiki.

mod html;
mod markdown;
mod plain_text;
mod tables;
mod unread;
mod wiki;
mod wiki_source;

pub(super) use tables::{
    find_tables, has_marked_up_table, is_pasted, most_known_names_in, read, visit_grids,
};
