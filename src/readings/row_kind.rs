//! What a row is: readings, a template's empty row, or a summary. Every format with rows asks here.

use super::rows::RowReader;
use super::statistics::Statistic;
use engine::base::names::trim;
use engine::base::problem::Problem;
use engine::columns::Row;
use engine::schema::Raw;

/// A row's cells, sorted by what they are for.
pub(super) struct RowCells<'a> {
    /// For each try, by slot.
    pub tries: Vec<Vec<Raw<'a>>>,
    /// Those under no column of the suite, less the blank ones.
    pub others: Vec<Raw<'a>>,
}

/// One cell of a `RowCells`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub try_index: usize,
    pub slot: usize,
}

pub(super) enum RowKind {
    /// One for each try that was made.
    Readings(Vec<Row>),
    /// Nobody has typed in it, or it repeats the header.
    Template,
    /// It has inputs and no value seen.
    Unseen,
    Summary(Statistic),
    /// Each problem with the cell at fault, unless that is the whole row.
    Faulty(Vec<(Option<Spot>, Problem)>),
}

/// An unticked box reads FALSE, though nobody typed that.
pub(super) fn is_untouched(cell: &Raw) -> bool {
    match cell {
        Raw::Text(text) => trim(text).is_empty() || trim(text).eq_ignore_ascii_case("false"),
        Raw::Bool(flag) => !flag,
        Raw::List(items) => items.is_empty(),
        _ => false,
    }
}

impl RowReader {
    /// `summary` is what the rows above it say of the row, if that is known.
    pub(super) fn kind_of(&self, cells: &RowCells, summary: Option<Statistic>) -> RowKind {
        if let Some(statistic) = summary {
            return RowKind::Summary(statistic);
        }
        let is_empty = cells.tries.iter().all(|own| own[..self.output_slots().end].iter().all(is_untouched));
        let mut made = cells.tries.iter().enumerate().filter(|(_, own)| self.has_value_seen(own)).peekable();
        if made.peek().is_none() {
            return match (is_empty, self.schema.looks_back()) {
                (true, _) => RowKind::Template,
                (false, false) => RowKind::Unseen,
                // It counts for `previous` and `since`.
                (false, true) => self.readings(cells.tries.iter().enumerate().take(1)),
            };
        }
        match self.readings(made) {
            RowKind::Faulty(_) if is_empty => RowKind::Template,
            RowKind::Faulty(_) if let Some(header) = self.as_header(cells) => header,
            other => other,
        }
    }

    pub(super) fn has_value_seen(&self, cells: &[Raw]) -> bool {
        let is_empty = |cell: &Raw| cell.is_blank() || matches!(cell, Raw::List(items) if items.is_empty());
        !cells[self.output_slots()].iter().all(is_empty)
    }

    /// As in files that are pasted end to end, and under cells that are merged down a header of two rows.
    fn as_header(&self, cells: &RowCells) -> Option<RowKind> {
        let mut is_in_order = true;
        for own in &cells.tries {
            for (slot, cell) in
                own[..self.output_slots().end].iter().enumerate().filter(|(_, cell)| !cell.is_blank())
            {
                let Raw::Text(name) = cell else { return None };
                is_in_order &= match self.numbered(name) {
                    Some((named, _)) => named == slot,
                    None if self.is_column(name) => self.slots_called(name).contains(&slot),
                    None => return None,
                };
            }
        }
        if is_in_order {
            return Some(RowKind::Template);
        }
        let problem = Problem::new("this row names the columns again, in another order")
            .help("put the table below it in a file or sheet of its own");
        Some(RowKind::Faulty(vec![(None, problem)]))
    }

    fn readings<'a>(&self, tries: impl Iterator<Item = (usize, &'a Vec<Raw<'a>>)>) -> RowKind {
        let (mut rows, mut faults, mut in_cells) = (Vec::new(), Vec::new(), 0);
        for (try_index, cells) in tries {
            let mut fault = |(slot, problem)| faults.push((Some(Spot { try_index, slot }), problem));
            let split = match self.tries_in_cells(cells) {
                Ok(split) => split,
                Err((slot, problem)) => {
                    fault((slot, problem.about(self.slot_name(slot))));
                    continue;
                }
            };
            let each = split.as_deref().unwrap_or(std::slice::from_ref(cells));
            for (index, own) in
                each.iter().enumerate().filter(|(_, own)| split.is_none() || self.has_value_seen(own))
            {
                match self.read(&|slot| own[slot].clone()) {
                    Ok(row) => rows.push(as_try(row, try_index + in_cells + index + 1)),
                    Err(own) => own.into_iter().for_each(&mut fault),
                }
            }
            in_cells += each.len().saturating_sub(1);
        }
        if faults.is_empty() { RowKind::Readings(rows) } else { RowKind::Faulty(faults) }
    }

    /// Whether a row has both an input and a value seen, which a title would not.
    pub(super) fn is_reading(&self, kind: &RowKind) -> bool {
        let RowKind::Readings(rows) = kind else { return false };
        rows.iter().any(|row| {
            let (inputs, seen) = row.cells.split_at(self.schema.inputs.len());
            inputs.iter().any(|(_, filled)| !filled) && seen.iter().any(|(cell, _)| !cell.is_empty())
        })
    }
}

/// Tries count from 1.
fn as_try(mut row: Row, number: usize) -> Row {
    if number > 1 {
        row.remarks.later_try = Some(number as u32);
        row.remarks.id = row.remarks.id.map(|id| format!("{id} (try {number})"));
    }
    row
}
