//! Each version's exact values, broken down by the kind of evidence and by the input of `--by`.

use crate::formats::table::{Column, Table};
use engine::base::wording::with_commas;
use engine::grade::Counts;
use readings::Evidence;
use research::compare::{Comparison, Ranked};

pub struct Breakdown<'a> {
    pub title: String,
    pub table: Table<'a>,
}

pub fn of(comparison: &Comparison) -> Vec<Breakdown<'_>> {
    let Some(first) = comparison.versions.first() else {
        return Vec::new();
    };
    let mut breakdowns = Vec::new();

    let mut by_evidence = Breakdown::new(comparison, "evidence");
    for (index, evidence) in Evidence::ALL.into_iter().enumerate() {
        if first.score.by_evidence[index] != Counts::default() {
            by_evidence.add_row(comparison, evidence.name(), |version| version.score.by_evidence[index]);
        }
    }
    if by_evidence.table.rows.len() > 1 {
        breakdowns.push(by_evidence);
    }

    if let Some(input) = &comparison.by {
        let mut by_input = Breakdown::new(comparison, input);
        for value in first.score.groups.keys() {
            let counts = |version: &Ranked| version.score.groups.get(value).copied().unwrap_or_default();
            by_input.add_row(comparison, &value.brief(), counts);
        }
        breakdowns.push(by_input);
    }
    breakdowns
}

impl<'a> Breakdown<'a> {
    fn new(comparison: &'a Comparison, key: &'a str) -> Self {
        let mut table = Table::new([Column::text(key)]);
        table.columns.extend(comparison.versions.iter().map(|version| Column::numeric(&version.name)));
        Self { title: format!("Exact values by {key}"), table }
    }

    /// Each version's cell has its exact values out of those graded: `38/40`.
    fn add_row(&mut self, comparison: &Comparison, label: &str, counts_of: impl Fn(&Ranked) -> Counts) {
        let mut row = vec![label.to_owned()];
        for version in &comparison.versions {
            let counts = counts_of(version);
            row.push(format!("{}/{}", with_commas(counts.exact), with_commas(counts.graded())));
        }
        self.table.rows.push(row);
    }
}
