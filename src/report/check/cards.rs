//! A graded or a changed reading as a card in a list.

use crate::formats::table::Column;
use crate::formats::terminal::{BAD, Card, CardRow, DOUBTFUL, GOOD, style_of};
use crate::phrases::readings::{self, ValuesShown};
use crate::phrases::{change_notes, changes};
use gate::{Change, ChangeKind};
use project::check::{ListedReading, ListedValue};

/// The columns of the rows of `reading_card`.
pub const VALUE_COLUMNS: [Column; 5] = [
    Column::text("output"),
    Column::numeric("seen"),
    Column::numeric("predicted"),
    Column::numeric("off by"),
    Column::text("grade"),
];

pub fn reading_card(listed: &ListedReading, shown: ValuesShown) -> Card {
    let mut notes = readings::grading_notes(listed, shown);
    notes.extend(readings::remark_notes(&listed.remarks));
    Card {
        title: listed.place.to_string(),
        detail: readings::id_and_inputs(listed),
        rows: readings::shown_values(listed, shown).map(value_row).collect(),
        notes,
    }
}

fn value_row(value: &ListedValue) -> CardRow {
    let cells = vec![
        value.name.clone(),
        value.observed.brief(),
        readings::predicted(value),
        readings::off_by(value),
        readings::grade_with_symbol(value.grade).to_owned(),
    ];
    CardRow { style: style_of(value.grade), cells }
}

/// Its rows have the columns `changes::VALUE_CHANGE_COLUMNS`.
pub fn change_card(change: &Change) -> Card {
    let style = match change.kind {
        ChangeKind::Improved => GOOD,
        ChangeKind::Regressed => BAD,
        ChangeKind::Added if !change.is_excused => style_of(change.grade),
        _ => DOUBTFUL,
    };
    Card {
        title: format!("{} {}", change.kind.name(), change.place()),
        detail: changes::id_and_inputs(change, usize::MAX),
        rows: change
            .values()
            .iter()
            .map(|value| CardRow { style, cells: changes::value_cells(value) })
            .collect(),
        notes: change_notes::with_edits(change),
    }
}
