//! The lines of one set under one version. They are kept as text, since a set may have millions.

use super::allowance;
use super::detail::Detail;
use super::draws::DIGEST_MARK;
use super::packed_texts::PackedTexts;
use engine::base::no_answer::NoAnswer;
use engine::base::problem::Place;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Where lines come from. If a reading has old lines of several origins, the earliest in this list counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Today's readings, graded under today's formula.
    #[default]
    Today,
    Snapshot,
    /// The base branch's readings, graded under the base branch's formula.
    BaseReading,
    /// Today's readings, graded under the base branch's formula.
    BaseFormula,
}

/// What one snapshot file holds, or would hold if it were written now.
#[derive(Clone, Debug, Default)]
pub struct SetLines {
    /// The set's name as the names of its snapshots have it, such as `hits.csv` in `hits.csv@v1.snap`.
    pub set: Arc<str>,
    /// The set's file.
    pub place: Place,
    pub version: String,
    pub is_current: bool,
    pub origin: Origin,
    /// The outputs whose odds were rejected over the whole suite. Only lines with draws or unknowns have any.
    pub rejected_odds: BTreeSet<String>,
    /// This is less than full only for a snapshot from an earlier release.
    pub detail: Detail,
    /// The reading part of each line.
    pub readings: Arc<PackedTexts>,
    /// The values part of each line.
    pub values: Arc<PackedTexts>,

    // The fields below are known only from grading, and are not stored in a snapshot. Readings go by their index.
    /// Each reading's line number in the set's file.
    pub line_numbers: Arc<Vec<u64>>,
    /// Why the version has no answer, for some of the readings that are graded error.
    pub error_causes: Arc<BTreeMap<usize, NoAnswer>>,
    /// The readings with a hidden input of which some values are outside the version's `applies`.
    pub partly_outside_applies: Arc<BTreeSet<usize>>,
    /// The readings that are not the first try of their row.
    pub later_tries: Arc<BTreeSet<usize>>,
}

/// The two parts of one line.
#[derive(PartialEq)]
pub(super) struct LineParts<'a> {
    pub reading: &'a str,
    pub values: &'a str,
}

impl LineParts<'_> {
    /// The order in which the whole lines would sort, found without joining their parts. Comparing the readings
    /// first would not give that order, since one reading may be the start of another.
    fn cmp_as_text(&self, other: &Self) -> Ordering {
        let shared = self.reading.len().min(other.reading.len());
        let by_start = self.reading.as_bytes()[..shared].cmp(&other.reading.as_bytes()[..shared]);
        by_start.then_with(|| self.bytes_from(shared).cmp(other.bytes_from(shared)))
    }

    /// The bytes of the whole line, from a position in its reading part.
    fn bytes_from(&self, start: usize) -> impl Iterator<Item = &u8> {
        self.reading.as_bytes()[start..].iter().chain(b" | ").chain(self.values.as_bytes())
    }
}

impl SetLines {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn has_draws_or_unknowns(&self) -> bool {
        self.values.joined().contains(DIGEST_MARK)
    }

    pub(crate) fn has_unknowns(&self) -> bool {
        allowance::occurs_in(self.values.joined())
    }

    /// The same lines, without whatever that level of detail does not record.
    pub(crate) fn reduced_to(self, detail: Detail) -> Self {
        if detail == Detail::Full {
            return self;
        }
        let mut values = PackedTexts::default();
        for index in 0..self.len() {
            values.push(&detail.reduce(self.values.get(index)));
        }
        Self { values: values.into(), detail, ..self }
    }

    /// The lines in the order that a snapshot has them, which does not depend on the order of the set's rows.
    pub(super) fn sorted(&self) -> Vec<LineParts<'_>> {
        let mut lines: Vec<LineParts> = (0..self.len())
            .map(|index| LineParts { reading: self.readings.get(index), values: self.values.get(index) })
            .collect();
        lines.sort_unstable_by(LineParts::cmp_as_text);
        lines
    }

    /// Whether the two would be written as the same snapshot.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_current == other.is_current
            && self.rejected_odds == other.rejected_odds
            && self.len() == other.len()
            && (Arc::ptr_eq(&self.values, &other.values) || self.sorted() == other.sorted())
    }

    /// Saves memory by pointing at the other's texts where they are equal to these.
    pub fn share_texts_with(&mut self, other: &Self) {
        if self.readings == other.readings {
            self.readings = other.readings.clone();
        }
        if self.values == other.values {
            self.values = other.values.clone();
        }
    }
}
