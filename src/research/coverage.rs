//! The table rows, match arms and branches that readings exercise.

use engine::base::problem::Place;
use engine::formula::{Event, EventKind, FormulaPart, Program};
use std::collections::BTreeSet;

/// A part of a formula, as a report points at it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    /// A row as a formula would ask for it, or the text of an arm or branch.
    pub text: String,
    /// The definition that an arm or branch is in; none for a row.
    pub owner: Option<String>,
    pub place: Place,
}

pub(super) fn reached(events: &[Event]) -> BTreeSet<FormulaPart> {
    let part = |event: &Event| match event.kind {
        EventKind::Row { table, row } => Some(FormulaPart::Row { table, row }),
        EventKind::Branch(span) => Some(FormulaPart::Branch(span)),
        _ => None,
    };
    events.iter().filter_map(part).collect()
}

/// Every part of a traced program.
pub(super) fn all_parts(program: &Program) -> BTreeSet<FormulaPart> {
    let mut parts: BTreeSet<FormulaPart> =
        program.block.branches().into_iter().map(FormulaPart::Branch).collect();
    for (table, bound) in program.tree.tables.iter().enumerate() {
        parts.extend((0..bound.table.row_count()).map(|row| FormulaPart::Row { table, row }));
    }
    parts
}

impl Feature {
    pub(super) fn of(part: FormulaPart, program: &Program) -> Self {
        match part {
            FormulaPart::Row { table, row } => {
                let bound = &program.tree.tables[table];
                Self {
                    text: bound.row_name(row),
                    owner: None,
                    place: bound.table.source.place(bound.table.row_span(row).start),
                }
            }
            FormulaPart::Branch(span) => {
                let formula = program.formula();
                let owner = formula.owner_of(span).map(|definition| definition.name.text.clone());
                Self {
                    text: formula.snippet(span),
                    owner: Some(owner.unwrap_or_default()),
                    place: formula.place(span),
                }
            }
        }
    }
}
