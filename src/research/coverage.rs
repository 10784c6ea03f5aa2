//! The parts of a formula that a reading may exercise or not: table rows, match arms and branches.

use engine::base::problem::Place;
use engine::formula::{Event, EventKind, FormulaPart, Program};
use std::collections::BTreeSet;

/// A part of a formula, with the name and the place by which a report points at it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    /// The text of an arm or a branch. For a row, it is how a formula would ask for it, such as `skills["Bite"]`.
    pub text: String,
    /// The step or function that an arm or a branch is in. It is None for a row.
    pub owner: Option<String>,
    pub place: Place,
}

impl Feature {
    pub(super) fn of(part: FormulaPart, program: &Program) -> Self {
        match part {
            FormulaPart::Row { table, row } => {
                let bound = &program.tree.tables[table];
                let place = bound.table.source.place(bound.table.row_span(row).start);
                Self { text: bound.row_name(row), owner: None, place }
            }
            FormulaPart::Branch(span) => {
                let formula = program.formula();
                let owner = formula.definition_at(span).map(|definition| definition.name.text.clone());
                Self {
                    text: formula.snippet(span),
                    owner: Some(owner.unwrap_or_default()),
                    place: formula.place(span),
                }
            }
        }
    }
}

/// The parts that one reading exercised, from the events of its trace.
pub(super) fn parts_reached(events: &[Event]) -> BTreeSet<FormulaPart> {
    let part_of = |event: &Event| match event.kind {
        EventKind::Row { table, row } => Some(FormulaPart::Row { table, row }),
        EventKind::Branch(span) => Some(FormulaPart::Branch(span)),
        _ => None,
    };
    events.iter().filter_map(part_of).collect()
}

/// Every part of a program, which must have been compiled for tracing.
pub(super) fn all_parts(program: &Program) -> BTreeSet<FormulaPart> {
    let mut parts: BTreeSet<FormulaPart> =
        program.block.branches().into_iter().map(FormulaPart::Branch).collect();
    for (table, bound) in program.tree.tables.iter().enumerate() {
        parts.extend((0..bound.table.row_count()).map(|row| FormulaPart::Row { table, row }));
    }
    parts
}
