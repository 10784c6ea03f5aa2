//! The report of `check`.
//!
//! `terminal`, `markdown`, `json`, `csv`, `junit` and `github` each write one format. The other modules make
//! the parts that several of them share.

mod cards;
pub(crate) mod caveats;
mod csv;
mod findings;
mod github;
mod json;
mod junit;
mod markdown;
mod new_readings;
pub(crate) mod scores;
pub(crate) mod selection;
mod terminal;
pub(crate) mod verdict;

pub use crate::phrases::readings::ValuesShown;
pub use cards::{VALUE_COLUMNS, reading_card};
pub use json::write as write_json;
pub(crate) use terminal::show_changes;
pub use terminal::show_remarks;
pub use verdict::headline;

use crate::page;
use crate::view::{Format, View};
use project::check::Report;
use project::plan::Plan;
use std::io::{self, Write};

/// For a page, returns the sentences that name the columns that it publishes. Other formats return none.
pub fn write(
    format: Format,
    plan: &Plan,
    report: &Report,
    view: &View,
    out: &mut dyn Write,
) -> io::Result<Vec<String>> {
    match format {
        Format::Table => terminal::write(report, view, out)?,
        Format::Json => json::write(report, view, out)?,
        Format::Markdown => markdown::write(report, view, out)?,
        Format::Junit => junit::write(report, view, out)?,
        Format::Github => github::write(report, view, out)?,
        Format::Csv => csv::write(report, view, out)?,
        Format::Html => return page::write(plan, report, None, view, out),
    }
    Ok(Vec::new())
}
