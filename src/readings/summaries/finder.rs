//! Going down a table, and comparing each row that may be a summary with the rows above it.

use super::labels::Label;
use super::statistics::{RunningStatistics, Statistic};
use std::collections::{BTreeMap, HashSet};

/// With one row above it, a repeated reading would pass for that row's sum or average.
const FEWEST_ROWS_SUMMED_UP: usize = 2;

/// A table's summary rows by their position. A position is any number that rises from row to row, such as the line.
pub(crate) type Summaries = BTreeMap<u64, Statistic>;

/// One number of a row.
pub(crate) struct NumberCell {
    /// Any number that is the same for all the cells of one column, and differs between columns.
    pub column: usize,
    pub value: f64,
    /// What the last digit stands for: 0.01 in `2.50`.
    pub precision: f64,
    pub is_input: bool,
}

/// The parts of a row that tell whether it is a summary.
pub(crate) struct SummaryClues {
    pub numbers: Vec<NumberCell>,
    pub labels: Vec<Label>,
    /// Whether a required input is missing, so that the row cannot be a reading.
    pub lacks_input: bool,
}

/// `add_rows` must give the finder every row of the table, in order. It is called again whenever a later row
/// changes what an earlier one should be taken for.
pub(crate) fn find_summaries(add_rows: impl Fn(&mut SummaryFinder)) -> Summaries {
    let mut assumed = TableFacts::default();
    loop {
        let mut finder = SummaryFinder { learnt: assumed.clone(), assumed, ..SummaryFinder::default() };
        add_rows(&mut finder);
        if finder.learnt == finder.assumed {
            return finder.summaries;
        }
        assumed = finder.learnt;
        // A pass that tracked no medians took some summaries for readings, so its false labels cannot be trusted.
        if assumed.has_median != finder.assumed.has_median {
            assumed.false_labels.clear();
        }
    }
}

/// What a pass must know from the first row on, but may learn only further down.
#[derive(Clone, Default, PartialEq)]
struct TableFacts {
    /// Labels that stand on some row that is not their statistic. Such a label is just a name, like a hero called Max.
    false_labels: HashSet<String>,
    has_median: bool,
}

/// One pass over a table, from the top.
#[derive(Default)]
pub(crate) struct SummaryFinder {
    /// What the earlier passes learnt.
    assumed: TableFacts,
    /// The same, with what this pass has added. If the two differ at the end, another pass is needed.
    learnt: TableFacts,
    since_top: RowGroup,
    since_summary: RowGroup,
    since_gap: RowGroup,
    follows_summary: bool,
    follows_gap: bool,
    /// The labels for which this pass has skipped a row that could have been a reading.
    trusted_labels: HashSet<String>,
    /// The labels that this pass has met on a row that is not their statistic.
    false_labels: HashSet<String>,
    summaries: Summaries,
}

impl SummaryFinder {
    /// Notes an empty row. A later summary may cover only the rows below it.
    pub fn add_gap(&mut self) {
        self.follows_gap = true;
    }

    /// Notes a row that is already known to be a summary.
    pub fn add_summary(&mut self, position: u64, statistic: Statistic) {
        self.summaries.insert(position, statistic);
        self.follows_summary = true;
    }

    /// A row with no value seen has no clues, and counts as a gap.
    pub fn add_row(&mut self, position: u64, clues: Option<SummaryClues>) {
        let Some(row) = clues else {
            self.add_gap();
            return;
        };
        match self.statistic_of(&row) {
            Some(statistic) => self.add_summary(position, statistic),
            None => self.add_reading(&row),
        }
    }

    fn statistic_of(&mut self, row: &SummaryClues) -> Option<Statistic> {
        if row.labels.is_empty() && row.lacks_input {
            let candidates = [Statistic::Sum, Statistic::Mean];
            return candidates.into_iter().find(|statistic| self.sums_up_rows_above(*statistic, row));
        }
        // Every label is checked, since the check also notes which labels are false.
        let mut statistic = None;
        for label in &row.labels {
            if self.check_label(label, row) {
                statistic = Some(label.statistic);
            }
        }
        statistic
    }

    fn sums_up_rows_above(&self, statistic: Statistic, row: &SummaryClues) -> bool {
        let groups = [&self.since_top, &self.since_summary, &self.since_gap];
        groups.iter().any(|group| group.is_summed_up_by(statistic, row))
    }

    /// Whether the row is what its label says.
    fn check_label(&mut self, label: &Label, row: &SummaryClues) -> bool {
        self.learnt.has_median |= label.statistic == Statistic::Median;
        if !self.sums_up_rows_above(label.statistic, row) {
            if self.trusted_labels.contains(&label.key) {
                self.learnt.false_labels.insert(label.key.clone());
            }
            self.false_labels.insert(label.key.clone());
            return false;
        }
        if row.lacks_input {
            return true;
        }
        if self.false_labels.contains(&label.key) || self.assumed.false_labels.contains(&label.key) {
            return false;
        }
        self.trusted_labels.insert(label.key.clone());
        true
    }

    fn add_reading(&mut self, row: &SummaryClues) {
        if self.follows_summary {
            self.since_summary = RowGroup::default();
            self.follows_summary = false;
        }
        if self.follows_gap {
            self.since_gap = RowGroup::default();
            self.follows_gap = false;
        }
        for group in [&mut self.since_top, &mut self.since_summary, &mut self.since_gap] {
            group.push(row, self.assumed.has_median);
        }
    }
}

/// Some readings that a summary below them may cover.
#[derive(Default)]
struct RowGroup {
    row_count: usize,
    columns: BTreeMap<usize, RunningStatistics>,
}

impl RowGroup {
    fn push(&mut self, row: &SummaryClues, tracks_median: bool) {
        self.row_count += 1;
        for number in &row.numbers {
            let column =
                self.columns.entry(number.column).or_insert_with(|| RunningStatistics::new(tracks_median));
            column.push(number.value);
        }
    }

    fn is_summed_up_by(&self, statistic: Statistic, row: &SummaryClues) -> bool {
        self.row_count >= FEWEST_ROWS_SUMMED_UP
            && row.numbers.iter().any(|number| !number.is_input)
            && row.numbers.iter().all(|number| self.agrees_with(statistic, number))
    }

    fn agrees_with(&self, statistic: Statistic, number: &NumberCell) -> bool {
        let Some(column) = self.columns.get(&number.column) else { return false };
        // A summary may simply repeat an input that is the same in every row.
        let is_repeated_input = number.is_input && column.is_always(number.value);
        is_repeated_input || column.matches(statistic, number.value, number.precision)
    }
}
