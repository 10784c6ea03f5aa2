//! The table rows, match arms and branches that readings exercise.

use crate::formula::syntax::Span;
use crate::formula::{Event, EventKind, Program};
use std::collections::BTreeSet;

/// A part of a formula that a reading may or may not reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Part {
    Row { table: usize, row: usize },
    Branch(Span),
}

/// A part, in words.
#[derive(Clone, Debug)]
pub(crate) struct Feature {
    pub is_row: bool,
    pub name: String,
    pub place: crate::base::problem::Place,
}

pub(super) fn reached(events: &[Event]) -> BTreeSet<Part> {
    let part = |event: &Event| match event.kind {
        EventKind::Row { table, row } => Some(Part::Row { table, row }),
        EventKind::Branch(span) => Some(Part::Branch(span)),
        _ => None,
    };
    events.iter().filter_map(part).collect()
}

/// Every part of a traced program.
pub(super) fn parts(program: &Program) -> BTreeSet<Part> {
    let rows = program
        .tables
        .iter()
        .enumerate()
        .flat_map(|(table, bound)| (0..bound.table.row_count()).map(move |row| Part::Row { table, row }));
    rows.chain(program.block.branches().into_iter().map(Part::Branch)).collect()
}

impl Part {
    pub fn describe(self, program: &Program) -> Feature {
        match self {
            Self::Row { table, row } => {
                let bound = &program.tables[table];
                Feature {
                    is_row: true,
                    name: bound.row_name(row),
                    place: bound.table.source.place(bound.table.row_span(row).start),
                }
            }
            Self::Branch(span) => {
                let formula = &program.formula;
                let holds = |own: Span| own.file == span.file && own.range().contains(&span.start);
                let owner = formula
                    .definitions
                    .values()
                    .find(|definition| holds(definition.span))
                    .map(|definition| &definition.name.text);
                Feature {
                    is_row: false,
                    name: format!("`{}` in {}", formula.snippet(span), owner.map_or("", String::as_str)),
                    place: formula.place(span),
                }
            }
        }
    }
}
