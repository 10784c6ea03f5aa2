//! The lines of one set under one version. They are kept as text, since a set may have millions.

use super::allowance;
use super::detail::Detail;
use super::draws::DIGEST_MARK;
use super::entry::Entry;
use super::line::UNCOVERED;
use super::reading::{Reading, seen};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::Place;
use engine::grade::Allowance;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Many short texts in one allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { joined: String::with_capacity(bytes), ends: Vec::new() }
    }

    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }

    pub fn append(&mut self, other: &Self) {
        let before = self.joined.len();
        self.joined.push_str(&other.joined);
        self.ends.extend(other.ends.iter().map(|end| before + end));
    }

    fn get(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.joined[start..self.ends[index]]
    }
}

/// Where lines come from, the weightiest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    #[default]
    Today,
    Accepted,
    /// The base branch's readings under its own formula.
    BaseReading,
    /// Today's readings under the base branch's formula.
    BaseFormula,
}

#[derive(Clone, Debug, Default)]
pub struct SetLines {
    /// The set's part of its snapshots' names.
    pub set: Arc<str>,
    pub place: Place,
    pub version: String,
    pub is_current: bool,
    pub basis: Basis,
    /// The outputs whose odds were rejected, over the whole suite. Only lines that record draws have any.
    pub rejected: BTreeSet<String>,
    /// Less than full only for a snapshot of an earlier release.
    pub detail: Detail,
    /// Each line's id and inputs.
    pub readings: Arc<Texts>,
    /// Each line's values seen, with their outcomes.
    pub values: Arc<Texts>,
    /// Each reading's line in its set. A snapshot has none.
    pub line_numbers: Arc<Vec<u64>>,
    /// Why some of the readings have no answer, by their index.
    pub causes: Arc<BTreeMap<usize, NoAnswer>>,
    /// The readings whose hidden inputs lie partly outside the version's `applies`, by their index.
    pub straddling: Arc<BTreeSet<usize>>,
    /// The readings that are not the first try of their row, by their index.
    pub later_tries: Arc<BTreeSet<usize>>,
}

impl SetLines {
    pub fn len(&self) -> usize {
        self.values.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn has_draws_or_unknowns(&self) -> bool {
        self.values.joined.contains(DIGEST_MARK)
    }

    pub fn has_unknowns(&self) -> bool {
        allowance::is_in(&self.values.joined)
    }

    /// The same lines, without what that detail does not record.
    pub fn cut_to(self, detail: Detail) -> Self {
        if detail == Detail::Full {
            return self;
        }
        let mut values = Texts::default();
        (0..self.len()).for_each(|index| values.push(&detail.cut(self.values.get(index))));
        Self { values: values.into(), detail, ..self }
    }

    pub fn lines(self: &Arc<Self>) -> impl Iterator<Item = Line> {
        (0..self.len()).map(|index| Line { set_lines: self.clone(), index })
    }

    /// The two parts of each line, in an order that does not depend on the set's.
    pub(super) fn sorted(&self) -> Vec<[&str; 2]> {
        let mut lines: Vec<_> =
            (0..self.len()).map(|index| [self.readings.get(index), self.values.get(index)]).collect();
        // As the whole lines would sort: one reading may be the start of another.
        lines.sort_unstable_by(|a, b| {
            let shared = a[0].len().min(b[0].len());
            let [a_start, b_start] = [a, b].map(|line| &line[0].as_bytes()[..shared]);
            let [a_rest, b_rest] = [a, b]
                .map(|line| line[0].as_bytes()[shared..].iter().chain(b" | ").chain(line[1].as_bytes()));
            a_start.cmp(b_start).then_with(|| a_rest.cmp(b_rest))
        });
        lines
    }

    /// Whether the two would be written as the same snapshot.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_current == other.is_current
            && self.rejected == other.rejected
            && self.len() == other.len()
            && (Arc::ptr_eq(&self.values, &other.values) || self.sorted() == other.sorted())
    }

    /// Keeps only one copy of the texts that the two have alike.
    pub fn share_with(&mut self, other: &Self) {
        if self.readings == other.readings {
            self.readings = other.readings.clone();
        }
        if self.values == other.values {
            self.values = other.values.clone();
        }
    }

    /// The same set and version, with other lines.
    pub fn with_lines<'a>(&self, lines: impl IntoIterator<Item = &'a Line>) -> Self {
        let (mut readings, mut values) = (Texts::default(), Texts::default());
        for line in lines {
            readings.push(line.reading());
            values.push(line.values());
        }
        Self {
            readings: readings.into(),
            values: values.into(),
            line_numbers: Arc::default(),
            causes: Arc::default(),
            straddling: Arc::default(),
            later_tries: Arc::default(),
            ..self.clone()
        }
    }
}

/// One reading in a set's lines.
#[derive(Clone, Debug)]
pub struct Line {
    pub set_lines: Arc<SetLines>,
    index: usize,
}

impl Line {
    pub fn set(&self) -> &str {
        &self.set_lines.set
    }

    pub fn basis(&self) -> Basis {
        self.set_lines.basis
    }

    pub fn number(&self) -> Option<u64> {
        self.set_lines.line_numbers.get(self.index).copied()
    }

    /// With a line only if that is a line of today's file.
    pub fn place(&self) -> Place {
        let line = if self.basis() == Basis::Today { self.number() } else { None };
        Place { line, ..self.set_lines.place.clone() }
    }

    pub fn reading(&self) -> &str {
        self.set_lines.readings.get(self.index)
    }

    pub fn values(&self) -> &str {
        self.set_lines.values.get(self.index)
    }

    /// Its place among its set's lines.
    pub fn index(&self) -> usize {
        self.index
    }

    pub fn has_draws_or_unknowns(&self) -> bool {
        self.values().contains(DIGEST_MARK)
    }

    pub fn allowance(&self) -> Option<Allowance> {
        allowance::parse(allowance::split(self.values()).1?)
    }

    pub fn cause(&self) -> Option<&NoAnswer> {
        self.set_lines.causes.get(&self.index)
    }

    pub fn entry(&self) -> Entry {
        // There are only lines that were just written, or that parsed when they were read.
        Entry::parse(self.reading(), self.values()).unwrap_or_default()
    }

    /// Without what that detail does not record.
    pub fn entry_cut_to(&self, detail: Detail) -> Entry {
        match detail {
            Detail::Full => self.entry(),
            _ => Entry::parse(self.reading(), &detail.cut(self.values())).unwrap_or_default(),
        }
    }

    fn pieces(&self) -> Reading<'_> {
        Reading::of(self.reading())
    }

    pub fn times(&self) -> u64 {
        self.pieces().times
    }

    /// As written, in quotes.
    pub fn id(&self) -> Option<&str> {
        self.pieces().id
    }

    /// Each output's name with the value seen.
    pub fn seen(&self) -> impl Iterator<Item = &str> {
        seen(self.values())
    }

    /// The inputs and the values seen, with texts folded.
    pub fn content(&self) -> String {
        self.pieces().content(self.values())
    }

    /// Whether the rows before it have changed.
    pub fn has_other_history(&self, other: &Self) -> bool {
        self.pieces().has_other_history(&other.pieces())
    }

    /// A reading is set aside whole, so its last value speaks for all.
    fn last_outcome(&self) -> &str {
        self.values().rsplit(' ').next().unwrap_or_default()
    }

    /// Whether the version does not apply to the reading.
    pub fn is_skipped(&self) -> bool {
        self.last_outcome() == "skipped"
    }

    /// Whether the version is current and applies to the reading.
    pub fn answers(&self) -> bool {
        self.set_lines.is_current && !self.is_skipped()
    }

    pub fn straddles_applies(&self) -> bool {
        self.set_lines.straddling.contains(&self.index)
    }

    pub fn is_later_try(&self) -> bool {
        self.set_lines.later_tries.contains(&self.index)
    }

    pub fn is_disputed(&self) -> bool {
        self.last_outcome() == "disputed"
    }

    /// False for a reading that the run left out.
    pub fn is_covered(&self) -> bool {
        self.last_outcome() != UNCOVERED
    }
}
