//! Several tries in one row: in numbered columns, or in one cell.

use super::numbered_names::are_try_numbers;
use super::reader::{NumberedSlot, RowReader};
use engine::base::problem::Problem;
use engine::schema::{Field, FieldKind, NumberStyle, RawCell};
use std::collections::{BTreeMap, BTreeSet};

/// Sorts a row's sources of values into tries, and returns each try's source for each slot. A source is a table's
/// column, or a JSON object's member. `unnumbered` has the sources whose names have no number, by slot.
///
/// The columns `STR`, `damage 1` and `damage 2` make two tries, which share `STR`.
pub(crate) fn group_into_tries<Source: Copy>(
    reader: &RowReader,
    unnumbered: Vec<Option<Source>>,
    numbered: &BTreeMap<NumberedSlot, Source>,
) -> Vec<Vec<Option<Source>>> {
    let outputs = reader.output_slots();
    let mut repeated_outputs = Vec::new();
    let mut try_numbers = BTreeSet::new();
    for slot in outputs.clone() {
        let numbers = numbered.keys().filter(|key| key.slot == slot).map(|key| key.number).collect();
        if are_try_numbers(&numbers, unnumbered[slot].is_some()) {
            repeated_outputs.push(slot);
            try_numbers.extend(numbers);
        }
    }

    let mut tries = Vec::new();
    // In `damage, damage 2`, the column with no number is the first try.
    if repeated_outputs.is_empty() || repeated_outputs.iter().any(|slot| unnumbered[*slot].is_some()) {
        tries.push(unnumbered.clone());
    }
    for number in try_numbers {
        let is_first_try = tries.is_empty();
        let source_of = |slot: usize| {
            let numbered_source = numbered.get(&NumberedSlot { slot, number }).copied();
            if repeated_outputs.contains(&slot) {
                numbered_source
            } else if !outputs.contains(&slot) {
                numbered_source.or(unnumbered[slot])
            } else if is_first_try {
                // An output with one column was seen once, so only the first try has it.
                unnumbered[slot]
            } else {
                None
            }
        };
        tries.push((0..unnumbered.len()).map(source_of).collect());
    }
    tries
}

/// Makes one try for each value of cells such as `134; 144`. Returns `None` if no cell is such a list. A problem comes
/// with the slot at fault.
pub(super) fn split_cells_into_tries<'a>(
    reader: &RowReader,
    cells: &'a [RawCell<'a>],
) -> Result<Option<Vec<Vec<RawCell<'a>>>>, (usize, Problem)> {
    let mut lists: Vec<(usize, Vec<RawCell>)> = Vec::new();
    for slot in reader.output_slots() {
        if let Some(output) = reader.field(slot)
            && let Some(values) = listed_values(&cells[slot], output, reader.style)
        {
            lists.push((slot, values));
        }
    }
    let Some(count) = lists.iter().map(|(_, values)| values.len()).max() else { return Ok(None) };
    // With two values here and three there, nothing says which of them belong together.
    if let Some((slot, values)) = lists.iter().find(|(_, values)| (2..count).contains(&values.len())) {
        let message =
            format!("this cell has {} tries, but another cell in the row has {count}", values.len());
        return Err((*slot, Problem::new(message).help("put each try in a separate row")));
    }

    let mut tries = Vec::with_capacity(count);
    for try_index in 0..count {
        let mut try_cells = cells.to_vec();
        // An output with one value was seen once, so only the first try has it.
        if try_index > 0 {
            try_cells[reader.output_slots()].fill(RawCell::BLANK);
        }
        for (slot, values) in &lists {
            try_cells[*slot] = values.get(try_index).cloned().unwrap_or(RawCell::BLANK);
        }
        tries.push(try_cells);
    }
    Ok(Some(tries))
}

/// The values of a cell that is a list. An output that is a text may have semicolons of its own, and is not split.
fn listed_values<'a>(cell: &'a RawCell<'a>, output: &Field, style: NumberStyle) -> Option<Vec<RawCell<'a>>> {
    match cell {
        RawCell::List(items) => Some(items.clone()),
        RawCell::Text(text)
            if text.contains(';') && output.kind != FieldKind::Text && output.read(cell, style).is_err() =>
        {
            Some(text.trim_end_matches([';', ' ']).split(';').map(RawCell::text).collect())
        }
        _ => None,
    }
}
