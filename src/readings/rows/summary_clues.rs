//! Picking out of a row what tells whether it is a summary: its labels, its numbers, and whether it lacks an input.

use super::kind::{RowCells, has_value_seen};
use super::reader::RowReader;
use crate::summaries::{Label, NumberCell, SummaryClues};
use engine::schema::{Field, FieldKind, NumberStyle, RawCell};

/// A label, and the slot that it stands in. Under a column that the suite does not read, it has no slot.
struct LabelCell {
    slot: Option<usize>,
    label: Label,
}

/// A quick test that few rows pass, so that most files are never searched for summaries.
pub(crate) fn may_be_summary(reader: &RowReader, cells: &RowCells) -> bool {
    reader.skips_summaries
        && has_any_value_seen(reader, cells)
        && (has_missing_input(reader, cells) || !labels_in(reader, cells).is_empty())
}

/// A row with no value seen has no clues.
pub(crate) fn summary_clues(reader: &RowReader, cells: &RowCells) -> Option<SummaryClues> {
    if !has_any_value_seen(reader, cells) {
        return None;
    }
    let labels = labels_in(reader, cells);
    // "Average" under STR leaves the row with no value for STR.
    let displaces_input = |label: &LabelCell| {
        let input = label.slot.and_then(|slot| reader.schema.inputs.get(slot));
        input.is_some_and(|input| input.kind != FieldKind::Text)
    };
    Some(SummaryClues {
        numbers: numbers_in(reader, cells),
        lacks_input: has_missing_input(reader, cells) || labels.iter().any(displaces_input),
        labels: labels.into_iter().map(|cell| cell.label).collect(),
    })
}

/// The label that a cell holds, if any. `slot` is `None` under a column that the suite does not read. A remark is no
/// label, and nor is a value that the input is known to take.
pub(crate) fn summary_label(reader: &RowReader, slot: Option<usize>, text: &str) -> Option<Label> {
    let label = Label::of(text, &|name| reader.is_column(name))?;
    match slot {
        Some(slot) if reader.remark_slots().contains(&slot) || reader.is_known_value(slot, text) => None,
        _ => Some(label),
    }
}

fn has_any_value_seen(reader: &RowReader, cells: &RowCells) -> bool {
    cells.tries.iter().any(|try_cells| has_value_seen(reader, try_cells))
}

/// Whether every try leaves some required input blank.
fn has_missing_input(reader: &RowReader, cells: &RowCells) -> bool {
    cells.tries.iter().all(|try_cells| {
        (0..reader.schema.inputs.len())
            .any(|slot| reader.is_blank(slot, &try_cells[slot]) && reader.needs_value(slot))
    })
}

fn labels_in(reader: &RowReader, cells: &RowCells) -> Vec<LabelCell> {
    let in_slots = cells.tries[0].iter().enumerate().map(|(slot, cell)| (Some(slot), cell));
    let unmatched = cells.unmatched.iter().map(|cell| (None, cell));
    let mut labels = Vec::new();
    for (slot, cell) in in_slots.chain(unmatched) {
        if let RawCell::Text(text) = cell
            && let Some(label) = summary_label(reader, slot, text)
        {
            labels.push(LabelCell { slot, label });
        }
    }
    labels
}

fn numbers_in(reader: &RowReader, cells: &RowCells) -> Vec<NumberCell> {
    let tally_field = Field::new("", FieldKind::Int);
    let tally = reader.tally_slot().map(|slot| (slot, &tally_field));
    let fields = reader.schema.fields().enumerate().chain(tally);
    let mut numbers = Vec::new();
    for (slot, field) in fields.filter(|(_, field)| field.kind.is_numeric()) {
        let is_input = slot < reader.schema.inputs.len();
        for (try_index, try_cells) in cells.tries.iter().enumerate() {
            if let Some((value, precision)) = value_and_precision(field, &try_cells[slot], reader.style) {
                let column = try_index * try_cells.len() + slot;
                numbers.push(NumberCell { column, value, precision, is_input });
            }
        }
    }
    numbers
}

fn value_and_precision(field: &Field, cell: &RawCell, style: NumberStyle) -> Option<(f64, f64)> {
    // Most cells are plain whole numbers, which do not need the full parser.
    if let RawCell::Text(text) = cell
        && let Ok(whole) = text.parse::<i32>()
    {
        return Some((whole.into(), 1.0));
    }
    let (value, precision) = field.number_and_step(cell, style)?;
    Some((value.to_f64(), precision.to_f64()))
}
