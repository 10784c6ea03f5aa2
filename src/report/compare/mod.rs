//! The report of `compare`.
//!
//! `terminal`, `markdown`, `csv` and `json` each write one format. `ranking`, `breakdowns` and `differences` make
//! the parts of a report for people.

mod breakdowns;
mod csv;
mod differences;
mod json;
mod markdown;
mod ranking;
mod terminal;

pub(crate) use self::breakdowns::{label, ratio_cell, ratio_note};
pub use self::csv::write as csv;
pub use self::json::write as json;
pub use self::markdown::write as markdown;
pub(crate) use self::terminal::show_in_parts;
pub use self::terminal::{show, show_groups, write as table};

use crate::check::scores::CURRENT_IN_WORDS;
use crate::formats::table::Table;
use breakdowns::Breakdown;
use engine::base::wording::{joined, listed};
use research::compare::Comparison;

/// The part of a comparison that the page shows.
pub struct Summary {
    pub title: String,
    pub ranking: Table<'static>,
    pub sentences: Vec<String>,
    /// The tables of `--by`, if the page may show the columns that they go by.
    pub breakdowns: Vec<Breakdown>,
}

pub fn summary(comparison: &Comparison) -> Summary {
    let mut sentences: Vec<String> = differences::pairs(comparison).map(|pair| pair.sentence()).collect();
    sentences.extend(ranking::remarks(comparison));
    let mut breakdowns = Vec::new();
    match &comparison.by {
        Some(by) if !by.unpublished.is_empty() => sentences.push(format!(
            "The tables of --by are left out, because this page does not publish {}. To show them, add --publish {}.",
            listed(&by.unpublished, "or"),
            joined(&by.unpublished, ",")
        )),
        _ => breakdowns = breakdowns::by_groups(comparison),
    }
    Summary {
        breakdowns,
        title: ranking::title(comparison),
        ranking: ranking::table(comparison, CURRENT_IN_WORDS),
        sentences,
    }
}
