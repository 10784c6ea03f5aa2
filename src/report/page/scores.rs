//! The page's table of scores, and its table of the evidence behind them.

use super::table::PageTable;
use crate::check::scores::{self, CURRENT_IN_WORDS};
use crate::formats::table::{Column, Table};
use engine::base::wording::with_commas;
use indexmap::IndexMap;
use project::check::Report;

/// Each row's suite and version link to the list of its readings.
pub fn scores(report: &Report) -> PageTable {
    let table = scores::table(report, CURRENT_IN_WORDS);
    let names_suites = scores::names_suites(report);
    let version_column = if names_suites { 1 } else { 0 };
    let mut page_table = PageTable::new(&table);
    page_table.linked = version_column + 1;
    // Only the first row of a suite names it.
    let mut suite = "";
    for (row, cells) in page_table.rows.iter_mut().zip(&table.rows) {
        if names_suites && !cells[0].is_empty() {
            suite = &cells[0];
        }
        let version = cells[version_column].trim_end_matches(CURRENT_IN_WORDS);
        row.link =
            Some(format!("?suite={}&under={}#readings", percent_encoded(suite), percent_encoded(version)));
    }
    page_table
}

fn percent_encoded(text: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || byte == b'-' {
            encoded.push(char::from(byte));
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}

/// Sets that agree in all of these share a row of the table of evidence.
#[derive(PartialEq, Eq, Hash)]
struct Source<'a> {
    suite: &'a str,
    evidence: &'static str,
    credit: &'a str,
}

#[derive(Default)]
struct Size {
    readings: u64,
    sets: usize,
}

pub fn evidence(report: &Report) -> PageTable {
    let mut sizes: IndexMap<Source, Size> = IndexMap::new();
    for suite in &report.suites {
        for summary in suite.totals.sets.iter().filter(|summary| summary.readings > 0) {
            let facts = &summary.set.facts;
            let source = Source {
                suite: suite.name.as_deref().unwrap_or_default(),
                evidence: facts.evidence.unwrap_or_default().name(),
                credit: facts.credit.as_deref().unwrap_or_default(),
            };
            let size = sizes.entry(source).or_default();
            size.readings += summary.readings;
            size.sets += 1;
        }
    }
    let mut table = Table::new([
        Column::text("suite"),
        Column::text("evidence"),
        Column::numeric("readings"),
        Column::numeric("sets"),
        Column::text("credit"),
    ]);
    for (Source { suite, evidence, credit }, Size { readings, sets }) in sizes {
        table.rows.push(vec![
            suite.into(),
            evidence.into(),
            with_commas(readings),
            with_commas(sets),
            credit.into(),
        ]);
    }
    PageTable::new(&table)
}
