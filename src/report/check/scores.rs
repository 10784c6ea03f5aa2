//! The table of scores that opens a report: a row for each version and kind of evidence.

use crate::formats::table::{Column, Table};
use engine::base::wording::with_commas;
use engine::grade::Counts;
use project::check::{Report, VersionReport};
use readings::Evidence;

/// What follows the name of a current version. A terminal has little room, so it gets a star and a footnote.
pub const CURRENT_STAR: &str = " *";
pub const CURRENT_IN_WORDS: &str = " (current)";

/// A column that counts the values with one grade.
pub struct GradeColumn {
    pub title: &'static str,
    count: fn(&Counts) -> u64,
}

impl GradeColumn {
    pub fn cell(&self, counts: &Counts) -> String {
        with_commas((self.count)(counts))
    }
}

/// Exact, lenient and failed always get a column. Error and skipped get one only if one of these totals has any.
pub fn grade_columns(totals: &[Counts]) -> Vec<GradeColumn> {
    let mut columns = vec![
        GradeColumn { title: "exact", count: |counts| counts.exact },
        GradeColumn { title: "lenient", count: |counts| counts.lenient },
        GradeColumn { title: "failed", count: |counts| counts.failed },
    ];
    if totals.iter().any(|counts| counts.error > 0) {
        columns.push(GradeColumn { title: "error", count: |counts| counts.error });
    }
    if totals.iter().any(|counts| counts.skipped > 0) {
        columns.push(GradeColumn { title: "skipped", count: |counts| counts.skipped });
    }
    columns
}

/// Whether the table starts with a column of suites. A run with no config has no suites to name.
pub fn names_suites(report: &Report) -> bool {
    report.results.iter().any(|result| result.suite.is_some())
}

/// A suite or a version is named only in the first of its rows.
pub fn table(report: &Report, current_mark: &str) -> Table<'static> {
    let totals: Vec<Counts> = report.results.iter().map(|result| result.counts).collect();
    let grades = grade_columns(&totals);
    let names_suites = names_suites(report);
    let name_titles: &[&str] = if names_suites { &["suite", "version", "evidence"] } else { &["version"] };
    let mut table = Table::new(name_titles.iter().copied().map(Column::text));
    table.columns.extend(grades.iter().map(|grade| Column::numeric(grade.title)));

    let mut previous_suite = None;
    for result in report.results.iter().filter(|result| !result.is_removed) {
        let is_new_suite = previous_suite != Some(&result.suite);
        previous_suite = Some(&result.suite);
        let mut suite = if is_new_suite { result.suite.clone().unwrap_or_default() } else { String::new() };
        let mut version = format!("{}{}", result.version, if result.is_current { current_mark } else { "" });
        for EvidenceRow { evidence, counts } in evidence_rows(result) {
            let suite = std::mem::take(&mut suite);
            let version = std::mem::take(&mut version);
            let mut row =
                if names_suites { vec![suite, version, evidence.to_owned()] } else { vec![version] };
            for grade in &grades {
                row.push(counts.map_or("-".to_owned(), |counts| grade.cell(counts)));
            }
            table.rows.push(row);
        }
    }
    table
}

struct EvidenceRow<'a> {
    evidence: &'static str,
    counts: Option<&'a Counts>,
}

/// A row for each kind of evidence that the version graded, or one row that says why there is none.
fn evidence_rows(result: &VersionReport) -> Vec<EvidenceRow<'_>> {
    let mut rows = Vec::new();
    for (evidence, counts) in Evidence::ALL.into_iter().zip(&result.by_evidence) {
        if *counts != Counts::default() {
            rows.push(EvidenceRow { evidence: evidence.name(), counts: Some(counts) });
        }
    }
    if rows.is_empty() {
        let evidence = if result.not_run.is_some() { "not run" } else { "none" };
        rows.push(EvidenceRow { evidence, counts: None });
    }
    rows
}
