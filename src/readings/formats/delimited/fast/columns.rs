//! Filling one batch a column at a time, and marking the rows that this cannot read.

use super::short_cells::{CellCache, PackedText, SeenTexts, parse_digits};
use crate::formats::delimited::file::DelimitedFile;
use crate::rows::summary_label;
use engine::columns::{Batch, Column, Tag};
use engine::number::{Number, Rounding};
use engine::schema::{Cell, Field, FieldKind, RawCell};

/// Each batch gets a copy of the cached cells. So a column with more different cells than this starts afresh.
const MOST_CELLS_CARRIED_OVER: usize = 64;

/// The rows of one batch.
pub(super) struct BatchRows<'a> {
    pub file: &'a DelimitedFile,
    pub text: &'a str,
    /// `Boundaries::cells` of the whole text.
    pub cell_boundaries: &'a [u32],
    /// For each row, the index of the boundary before its first cell.
    pub row_starts: Vec<u32>,
    /// For each row, whether it must be read again in the ordinary way.
    pub is_unusual: Vec<bool>,
}

/// One of the file's columns.
#[derive(Clone, Copy)]
struct SourceColumn {
    index: usize,
    /// Only the last cell of a line can end in the CR of a CRLF, so the inner loops skip that check for the others.
    may_end_in_cr: bool,
}

impl<'a> BatchRows<'a> {
    /// The batch has every row. Those that end up marked as unusual hold nonsense, and must be replaced or dropped.
    /// `caches` has one for each input and output.
    pub fn fill_batch(&mut self, first_line: u64, caches: &mut [CellCache]) -> Batch {
        let schema = &self.file.reader.schema;
        let mut batch = Batch::new(schema);
        batch.lines = (first_line..).take(self.row_starts.len()).collect();
        batch.columns = Vec::with_capacity(caches.len());
        for (slot, (field, cache)) in schema.fields().zip(caches).enumerate() {
            batch.columns.push(self.read_column(slot, field, cache));
        }
        self.mark_labelled_rows();
        self.add_remarks(&mut batch);
        self.mark_rows_with_no_value_seen(&batch);
        batch
    }

    /// A cell's start in the text, and its length.
    #[inline(always)]
    fn span(&self, row_start: u32, column: SourceColumn) -> (usize, usize) {
        let boundary = row_start as usize + column.index;
        let start = self.cell_boundaries[boundary].wrapping_add(1) as usize;
        let end = self.cell_boundaries[boundary + 1] as usize;
        let has_cr = column.may_end_in_cr && end > start && self.text.as_bytes()[end - 1] == b'\r';
        (start, end - start - usize::from(has_cr))
    }

    fn cell(&self, row: usize, index: usize) -> &'a str {
        let (start, length) = self.span(self.row_starts[row], SourceColumn { index, may_end_in_cr: true });
        &self.text[start..start + length]
    }

    fn read_column(&mut self, slot: usize, field: &Field, cache: &mut CellCache) -> Column {
        let row_count = self.row_starts.len();
        let mut column = Column {
            codes: vec![0; row_count],
            tags: vec![Tag::Whole; row_count],
            pool: std::mem::take(&mut cache.pool),
        };
        let Some(index) = self.file.layout.columns()[slot] else {
            // The file has no such column, so every cell is blank.
            match self.parse(slot, "", &mut column) {
                Some((tag, code)) => {
                    column.tags.fill(tag);
                    column.codes.fill(code);
                }
                None => self.is_unusual.fill(true),
            }
            return column;
        };
        let source = SourceColumn { index, may_end_in_cr: index + 1 == self.file.heading.names.len() };
        let remaining_rows = if field.kind.is_numeric() && !field.is_shown {
            self.fill_whole_numbers(source, field, &mut column.codes)
        } else {
            self.fill_from_cache(source, cache, &mut column.codes, &mut column.tags)
        };
        self.fill_by_parsing(slot, source, remaining_rows, cache, &mut column);
        if column.pool.len() <= MOST_CELLS_CARRIED_OVER {
            cache.pool = column.pool.clone();
        } else {
            *cache = CellCache::new();
        }
        column
    }

    /// Fills in the cells that are just digits and are within the field's bounds. Returns the other rows.
    fn fill_whole_numbers(&self, source: SourceColumn, field: &Field, codes: &mut [i64]) -> Vec<usize> {
        let min = field.min.as_ref().map_or(i64::MIN, |min| whole_bound(min, Rounding::Ceil));
        let max = field.max.as_ref().map_or(i64::MAX, |max| whole_bound(max, Rounding::Floor));
        let mut remaining_rows = Vec::new();
        for (row, (row_start, code)) in self.row_starts.iter().zip(codes).enumerate() {
            let (start, length) = self.span(*row_start, source);
            match parse_digits(self.text.as_bytes(), start, length) {
                Some(whole) if min <= whole && whole <= max => *code = whole,
                _ => remaining_rows.push(row),
            }
        }
        remaining_rows
    }

    /// Fills in the cells whose text has been parsed before. Returns the other rows.
    fn fill_from_cache(
        &self,
        source: SourceColumn,
        cache: &CellCache,
        codes: &mut [i64],
        tags: &mut [Tag],
    ) -> Vec<usize> {
        let mut remaining_rows = Vec::new();
        for (row, (row_start, (code, tag))) in
            self.row_starts.iter().zip(codes.iter_mut().zip(tags)).enumerate()
        {
            let (start, length) = self.span(*row_start, source);
            match PackedText::new(self.text.as_bytes(), start, length).and_then(|text| cache.get(text)) {
                Some(encoded) => (*tag, *code) = encoded,
                None => remaining_rows.push(row),
            }
        }
        remaining_rows
    }

    fn fill_by_parsing(
        &mut self,
        slot: usize,
        source: SourceColumn,
        rows: Vec<usize>,
        cache: &mut CellCache,
        column: &mut Column,
    ) {
        for row in rows {
            let (start, length) = self.span(self.row_starts[row], source);
            let packed = PackedText::new(self.text.as_bytes(), start, length);
            let cached = packed.and_then(|text| cache.get(text));
            let Some((tag, code)) =
                cached.or_else(|| self.parse(slot, &self.text[start..start + length], column))
            else {
                self.is_unusual[row] = true;
                continue;
            };
            column.tags[row] = tag;
            column.codes[row] = code;
            if let Some(text) = packed {
                cache.insert(text, tag, code);
            }
        }
    }

    /// Returns `None` if the cell is wrong, or is a blank input that needs the rest of its row.
    #[cold]
    fn parse(&self, slot: usize, text: &str, column: &mut Column) -> Option<(Tag, i64)> {
        let (cell, is_filled_in) = self.file.reader.read_cell(slot, &RawCell::text(text)).ok()?;
        let is_input = slot < self.file.reader.schema.inputs.len();
        if is_input && !is_filled_in && cell == Cell::Blank {
            return None;
        }
        Some(column.encode(cell, is_filled_in))
    }

    /// Marks the rows that have a summary's label, such as "Average".
    fn mark_labelled_rows(&mut self) {
        let DelimitedFile { reader, layout, heading, .. } = self.file;
        for index in 0..heading.names.len() {
            let slot = layout.slot_of(index);
            let field = slot.and_then(|slot| reader.field(slot));
            // In a column of numbers, flags or choices, a label has failed to parse, so its row is marked already.
            if field.is_some_and(|field| !matches!(field.kind, FieldKind::Text | FieldKind::List(_))) {
                continue;
            }
            let mut non_labels = SeenTexts::new();
            for row in 0..self.row_starts.len() {
                let (start, length) =
                    self.span(self.row_starts[row], SourceColumn { index, may_end_in_cr: true });
                let packed = PackedText::new(self.text.as_bytes(), start, length);
                if packed.is_some_and(|text| non_labels.contains(text)) {
                    continue;
                }
                if summary_label(reader, slot, self.cell(row, index)).is_some() {
                    self.is_unusual[row] = true;
                } else if let Some(text) = packed {
                    non_labels.insert(text);
                }
            }
        }
    }

    fn add_remarks(&mut self, batch: &mut Batch) {
        let DelimitedFile { reader, layout, .. } = self.file;
        let remark_columns: Vec<usize> =
            layout.columns()[reader.field_slots().end..].iter().flatten().copied().collect();
        let id_has_input = reader.schema.id.iter().any(|name| reader.slots_called(name).len() > 1);
        if remark_columns.is_empty() && !id_has_input {
            return;
        }
        let every_row_has_remarks = id_has_input || reader.has_tally;
        for row in 0..self.row_starts.len() {
            if self.is_unusual[row] {
                continue;
            }
            if !every_row_has_remarks
                && remark_columns.iter().all(|column| self.cell(row, *column).is_empty())
            {
                continue;
            }
            let raw_at = |slot: usize| {
                layout.columns()[slot].map_or(RawCell::BLANK, |column| RawCell::text(self.cell(row, column)))
            };
            match reader.read_remarks(&raw_at, &|slot| batch.columns[slot].get(row)) {
                Ok(remarks) => batch.set_remarks(row, remarks),
                Err(_) => self.is_unusual[row] = true,
            }
        }
    }

    fn mark_rows_with_no_value_seen(&mut self, batch: &Batch) {
        // There can be such a row only if every output has a blank somewhere.
        if batch.observed().iter().all(|column| column.pool.contains(&Cell::Blank)) {
            for (row, is_unusual) in self.is_unusual.iter_mut().enumerate() {
                *is_unusual |= !batch.has_value_seen(row);
            }
        }
    }
}

fn whole_bound(bound: &Number, rounding: Rounding) -> i64 {
    let out_of_range = if bound.is_negative() { i64::MIN } else { i64::MAX };
    bound.rounded(rounding).to_i64().unwrap_or(out_of_range)
}
