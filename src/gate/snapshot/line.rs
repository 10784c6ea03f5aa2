//! One line, and what can be told from its text.

use super::allowance;
use super::detail::Detail;
use super::draws::DIGEST_MARK;
use super::packed_texts::PackedTexts;
use super::parsed_line::{DISPUTED, LEFT_OUT, ParsedLine, SKIPPED};
use super::reading_text::{ReadingText, values_seen};
use super::set_lines::{Origin, SetLines};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::Place;
use engine::grade::{Allowance, Grade};
use std::sync::Arc;

/// One reading under one version. It only points into its set's lines, so it is cheap to clone.
#[derive(Clone, Debug)]
pub struct Line {
    pub(crate) set_lines: Arc<SetLines>,
    index: usize,
}

impl SetLines {
    pub fn lines(self: &Arc<Self>) -> impl Iterator<Item = Line> {
        (0..self.len()).map(|index| Line { set_lines: self.clone(), index })
    }

    /// The same set and version, with these lines in place of its own.
    pub(crate) fn with_lines<'a>(&self, lines: impl IntoIterator<Item = &'a Line>) -> Self {
        let mut readings = PackedTexts::default();
        let mut values = PackedTexts::default();
        for line in lines {
            readings.push(line.reading());
            values.push(line.values());
        }
        Self {
            readings: readings.into(),
            values: values.into(),
            line_numbers: Arc::default(),
            error_causes: Arc::default(),
            partly_outside_applies: Arc::default(),
            later_tries: Arc::default(),
            ..self.clone()
        }
    }
}

impl Line {
    /// The line's position among its set's lines.
    pub(crate) fn index(&self) -> usize {
        self.index
    }

    pub(crate) fn set(&self) -> &str {
        &self.set_lines.set
    }

    pub(crate) fn version(&self) -> &str {
        &self.set_lines.version
    }

    /// Whether the version was current when the line was made.
    pub(crate) fn is_current(&self) -> bool {
        self.set_lines.is_current
    }

    pub(crate) fn origin(&self) -> Origin {
        self.set_lines.origin
    }

    /// The reading's line number in its set's file. A line from a snapshot has none.
    pub(crate) fn line_number(&self) -> Option<u64> {
        self.set_lines.line_numbers.get(self.index).copied()
    }

    /// The set's file. Only today's lines give a line number, since any other might point at the wrong row.
    pub(crate) fn place(&self) -> Place {
        let line = if self.origin() == Origin::Today { self.line_number() } else { None };
        Place { line, ..self.set_lines.place.clone() }
    }

    /// The reading part, such as `"third" | DEF=30`.
    pub(crate) fn reading(&self) -> &str {
        self.set_lines.readings.get(self.index)
    }

    /// The values part, such as `damage 452 -> 451 lenient`.
    pub(crate) fn values(&self) -> &str {
        self.set_lines.values.get(self.index)
    }

    pub(crate) fn has_draws_or_unknowns(&self) -> bool {
        self.values().contains(DIGEST_MARK)
    }

    /// What the reading's unknowns allow, if it has any.
    pub(crate) fn allowance(&self) -> Option<Allowance> {
        allowance::parse(allowance::find(self.values())?)
    }

    pub(crate) fn error_cause(&self) -> Option<&NoAnswer> {
        self.set_lines.error_causes.get(&self.index)
    }

    pub(crate) fn parse(&self) -> ParsedLine {
        // This cannot fail: a line was either written by this run, or parsed once already when its file was read.
        ParsedLine::parse(self.reading(), self.values()).unwrap_or_default()
    }

    /// Like [`Self::parse`], but without whatever that level of detail does not record.
    pub(crate) fn parse_with_detail(&self, detail: Detail) -> ParsedLine {
        match detail {
            Detail::Full => self.parse(),
            _ => ParsedLine::parse(self.reading(), &detail.reduce(self.values())).unwrap_or_default(),
        }
    }

    /// The worst grade among the values.
    pub(crate) fn grade(&self) -> Grade {
        self.parse().grade()
    }

    fn reading_text(&self) -> ReadingText<'_> {
        ReadingText::split(self.reading())
    }

    /// The reading's tally, which is 1 if it has none.
    pub(crate) fn times(&self) -> u64 {
        self.reading_text().times
    }

    /// The id as it is written, in quotes.
    pub(crate) fn id(&self) -> Option<&str> {
        self.reading_text().id
    }

    /// Each output's name and value seen, such as `damage 452`.
    pub(crate) fn values_seen(&self) -> impl Iterator<Item = &str> {
        values_seen(self.values())
    }

    /// The inputs and the values seen, with texts folded. This is what identifies a reading that has no id.
    pub(crate) fn content(&self) -> String {
        self.reading_text().content(self.values())
    }

    /// Whether the rows before this reading have changed, as far as its look backs show.
    pub(crate) fn has_other_history(&self, other: &Self) -> bool {
        self.reading_text().has_other_history(&other.reading_text())
    }

    /// A reading is skipped, disputed or left out as a whole, so the last word of its line is enough to tell.
    fn last_word(&self) -> &str {
        self.values().rsplit(' ').next().unwrap_or_default()
    }

    /// Whether the version does not apply to the reading.
    pub(crate) fn is_skipped(&self) -> bool {
        self.last_word() == SKIPPED
    }

    pub(crate) fn is_disputed(&self) -> bool {
        self.last_word() == DISPUTED
    }

    /// Whether the command line left the reading out of this run.
    pub(crate) fn is_left_out(&self) -> bool {
        self.last_word() == LEFT_OUT
    }

    /// Whether the version is current and applies to the reading.
    pub(crate) fn is_responsible(&self) -> bool {
        self.is_current() && !self.is_skipped()
    }

    pub(crate) fn is_partly_outside_applies(&self) -> bool {
        self.set_lines.partly_outside_applies.contains(&self.index)
    }

    pub(crate) fn is_later_try(&self) -> bool {
        self.set_lines.later_tries.contains(&self.index)
    }
}
