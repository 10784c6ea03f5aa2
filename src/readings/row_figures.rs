//! What a row of a suite's table shows of being a summary: its labels, its numbers, and whether it lacks an input.

use super::labels::Label;
use super::row_kind::RowCells;
use super::rows::RowReader;
use super::summaries::{Figure, RowFigures};
use engine::schema::{Field, Kind, Raw};

impl RowReader {
    /// `slot` is none under a column that is not read. A remark is no label, and nor is a value that the input is
    /// known to take.
    pub(super) fn label(&self, slot: Option<usize>, text: &str) -> Option<Label> {
        let label = Label::of(text, &|name| self.is_column(name))?;
        let is_name = |slot: usize| self.remark_slots().contains(&slot) || self.is_known_value(slot, text);
        (!slot.is_some_and(is_name)).then_some(label)
    }

    /// Each with its slot, if it has one.
    fn labels(&self, cells: &RowCells) -> Vec<(Option<usize>, Label)> {
        let in_slots = cells.tries[0].iter().enumerate().map(|(slot, cell)| (Some(slot), cell));
        let label = |(slot, cell): (Option<usize>, &Raw)| match cell {
            Raw::Text(text) => Some((slot, self.label(slot, text)?)),
            _ => None,
        };
        in_slots.chain(cells.others.iter().map(|cell| (None, cell))).filter_map(label).collect()
    }

    fn has_blank_input(&self, cells: &RowCells) -> bool {
        let is_missing = |try_cells: &Vec<Raw>| {
            (0..self.schema.inputs.len()).any(|slot| try_cells[slot].is_blank() && self.needs_value(slot))
        };
        cells.tries.iter().all(is_missing)
    }

    /// Few rows are, so most files are never searched for summaries.
    pub(super) fn may_be_summary(&self, cells: &RowCells) -> bool {
        self.has_summaries
            && cells.tries.iter().any(|try_cells| self.has_value_seen(try_cells))
            && (self.has_blank_input(cells) || !self.labels(cells).is_empty())
    }

    /// None where no value was seen.
    pub(super) fn figures(&self, cells: &RowCells) -> Option<RowFigures> {
        if !cells.tries.iter().any(|try_cells| self.has_value_seen(try_cells)) {
            return None;
        }
        let labels = self.labels(cells);
        let takes_no_text = |slot: &Option<usize>| {
            slot.and_then(|slot| self.schema.inputs.get(slot)).is_some_and(|input| input.kind != Kind::Text)
        };
        Some(RowFigures {
            numbers: self.numbers(cells),
            lacks_input: self.has_blank_input(cells) || labels.iter().any(|(slot, _)| takes_no_text(slot)),
            labels: labels.into_iter().map(|(_, label)| label).collect(),
        })
    }

    fn numbers(&self, cells: &RowCells) -> Vec<Figure> {
        let tally = Field::new("", Kind::Int);
        let fields = self.schema.fields().enumerate().chain(self.times_slot().map(|slot| (slot, &tally)));
        let mut numbers = Vec::new();
        for (slot, field) in fields.filter(|(_, field)| field.kind.is_numeric()) {
            let is_input = slot < self.schema.inputs.len();
            for (try_index, try_cells) in cells.tries.iter().enumerate() {
                if let Some((value, step)) = self.value_and_step(field, &try_cells[slot]) {
                    numbers.push(Figure {
                        column: try_index * try_cells.len() + slot,
                        value,
                        step,
                        is_input,
                    });
                }
            }
        }
        numbers
    }

    /// Most cells are plain whole numbers, which need none of the full reading.
    fn value_and_step(&self, field: &Field, cell: &Raw) -> Option<(f64, f64)> {
        if let Raw::Text(text) = cell
            && let Ok(whole) = text.parse::<i32>()
        {
            return Some((whole.into(), 1.0));
        }
        field.figure(cell, self.style).map(|(value, step)| (value.to_f64(), step.to_f64()))
    }
}
