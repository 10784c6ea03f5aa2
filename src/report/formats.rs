//! Writing the report of `check` in the format asked for.

use super::view::{Format, View};
use super::{csv, github, json, junit, markdown, page, table};
use project::check::Report;
use project::plan::Plan;
use std::io::{self, Write};

/// Returns what the page says of the columns that it published; nothing for any other format.
pub fn write(
    format: Format,
    plan: &Plan,
    report: &Report,
    view: &View,
    out: &mut dyn Write,
) -> io::Result<Vec<String>> {
    match format {
        Format::Table => table::write(report, view, out),
        Format::Json => json::write(report, view, out),
        Format::Markdown => markdown::write(report, view, out),
        Format::Junit => junit::write(report, view, out),
        Format::Github => github::write(report, view, out),
        Format::Csv => csv::write(report, view, out),
        Format::Html => return page::write(plan, report, None, out),
    }?;
    Ok(Vec::new())
}
