//! Results as text, one file for each format. Nothing here grades or decides.

pub(crate) mod acceptance;
pub(crate) mod answers;
mod clues;
pub(crate) mod comparison;
pub(crate) mod csv;
pub(crate) mod diagnosis;
pub(crate) mod discovery;
pub(crate) mod explanation;
mod findings;
pub(crate) mod fit;
mod formats;
mod github;
pub(crate) mod json;
mod junit;
mod markdown;
mod odds;
pub(crate) mod page;
pub(crate) mod phrases;
pub(crate) mod predictions;
pub(crate) mod problems;
pub(crate) mod solutions;
pub(crate) mod suggestions;
pub(crate) mod table;
pub(crate) mod tabulation;
pub(crate) mod terminal;
mod unknowns;
mod verdict;
mod view;

pub(crate) use formats::write;
pub(crate) use view::{Format, SCREENFUL, View};
