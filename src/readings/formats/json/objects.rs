//! Reading JSON objects as rows.

use super::array::JsonItem;
use super::members::Members;
use crate::formats::shared::{BAD_TEXT_BYTES, Piece};
use crate::headers::{misspelt_column_warning, unread_try_warning};
use crate::rows::{CellIndex, RowKind, RowReader, classify_row, may_be_summary};
use crate::sets::{Format, Set};
use crate::summaries::Statistic;
use engine::base::json::{Json, span_in};
use engine::base::limits::{MAX_RECORD_BYTES, RECORD_TOO_LONG};
use engine::base::problem::Problem;
use engine::base::source::{BAD_TEXT, find_bad_text};
use engine::tables::{ENCODING_HELP, count_lines};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

pub(super) fn parse<'a>(set: &Set, item: &'a JsonItem) -> Result<Json<'a>, Problem> {
    if item.text.len() > MAX_RECORD_BYTES {
        return Err(locate(set, item, Problem::new(RECORD_TOO_LONG), 0..1));
    }
    if let Some(at) = find_bad_text(&item.text) {
        return Err(locate(set, item, Problem::new(BAD_TEXT).help(ENCODING_HELP), at..at + BAD_TEXT_BYTES));
    }
    Json::parse(&item.text).map_err(|error| locate(set, item, Problem::new(error.message), error.span))
}

fn locate(set: &Set, item: &JsonItem, problem: Problem, span: Range<usize>) -> Problem {
    let line = item.line + count_lines(&item.text.as_bytes()[..span.start]);
    problem.at(set.place().at(line)).quoting(&item.text, span)
}

/// Reads objects one after another into a part of their set.
pub(super) struct ObjectReader<'a> {
    set: &'a Set,
    reader: &'a RowReader,
    pub part: Piece,
    /// The unmatched keys that have been checked for being misspelt. Each is checked only once.
    checked_keys: HashSet<String>,
}

impl<'a> ObjectReader<'a> {
    pub fn new(set: &'a Arc<Set>, reader: &'a RowReader) -> Self {
        Self { set, reader, part: Piece::new(set), checked_keys: HashSet::new() }
    }

    /// `find_summary` says whether the object sums up those before it. It is slow, and is called only if it may.
    pub fn read(&mut self, item: &JsonItem, find_summary: &dyn Fn() -> Option<Statistic>) {
        let Self { set, reader, .. } = *self;
        let Some(object) = self.part.problems.ok_or_record(parse(set, item)) else { return };
        let at_value = |problem, value: &Json| locate(set, item, problem, span_in(&item.text, value.text));
        let members = Members::of(&object, reader).map_err(|(problem, value)| at_value(problem, value));
        let Some(members) = self.part.problems.ok_or_record(members) else { return };

        if set.format == Format::JsonLines && members.is_of_other_kind(reader) {
            return;
        }
        let cells = members.cells();
        let summary = if may_be_summary(reader, &cells) { find_summary() } else { None };
        let kind = match classify_row(reader, &cells, summary) {
            // An object whose keys are all wrong must not pass in silence, and JSON has no header to complain of.
            RowKind::Template if members.tries[0].iter().all(Option::is_none) => RowKind::NoValueSeen,
            kind => kind,
        };
        if !matches!(kind, RowKind::Invalid(_)) {
            self.warn_of_unmatched_keys(&members, &at_value);
        }

        let at_cell = |cell: Option<CellIndex>, problem: Problem| {
            let Some(CellIndex { try_index, slot }) = cell else { return at_value(problem, &object) };
            let misspelt =
                members.unmatched.iter().find(|(key, _)| members.is_misspelling_of(slot, key, reader));
            let help =
                misspelt.map(|(key, _)| format!("is `{key}` a misspelling of `{}`?", reader.slot_name(slot)));
            at_value(problem.maybe_help(help), members.tries[try_index][slot].unwrap_or(&object))
        };
        for reading in self.part.readings_of(item.line, kind, at_cell) {
            self.part.push(&reader.schema, item.line, reading);
        }
    }

    fn warn_of_unmatched_keys(&mut self, members: &Members, at_value: &dyn Fn(Problem, &Json) -> Problem) {
        for (key, value) in &members.unmatched {
            let is_new = self.checked_keys.insert(key.clone());
            if !is_new {
                continue;
            }
            for slot in 0..self.reader.slot_count() {
                if members.is_misspelling_of(slot, key, self.reader)
                    && let Some(warning) = misspelt_column_warning(self.reader, slot, key)
                {
                    self.part.problems.push(at_value(warning, value));
                }
            }
            if let Some(warning) = unread_try_warning(self.reader, key) {
                self.part.problems.push(at_value(warning, value));
            }
        }
    }
}
