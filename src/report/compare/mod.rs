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

pub use self::csv::write as csv;
pub use self::json::write as json;
pub use self::markdown::write as markdown;
pub use self::terminal::write as table;

use crate::check::scores::CURRENT_IN_WORDS;
use crate::formats::table::Table;
use research::compare::Comparison;

/// The part of a comparison that the page shows.
pub(crate) struct Summary {
    pub title: String,
    pub ranking: Table<'static>,
    pub sentences: Vec<String>,
}

pub(crate) fn summary(comparison: &Comparison) -> Summary {
    let mut sentences: Vec<String> = differences::pairs(comparison).map(|pair| pair.sentence()).collect();
    sentences.extend(ranking::remarks(comparison));
    Summary {
        title: ranking::title(comparison),
        ranking: ranking::table(comparison, CURRENT_IN_WORDS),
        sentences,
    }
}
