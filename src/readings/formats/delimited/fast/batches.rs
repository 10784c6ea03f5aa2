//! Cutting a chunk into batches, and reading their unusual rows in the ordinary way.

use super::boundaries::{Boundaries, find_boundaries, is_simple};
use super::columns::BatchRows;
use super::short_cells::CellCache;
use crate::formats::delimited::file::DelimitedFile;
use crate::formats::shared::Piece;
use engine::columns::{BATCH_ROWS, Batch, Row};
use engine::tables::Records;

/// Returns `None` if the text is not simple, or a row has several readings. The ordinary way must then read all of it.
pub(in crate::formats::delimited) fn read(
    file: &DelimitedFile,
    text: &str,
    first_line: u64,
) -> Option<Piece> {
    if file.layout.try_count() > 1 || !is_simple(text) {
        return None;
    }
    let boundaries = find_boundaries(text.as_bytes(), file.heading.separator);
    let chunk = SimpleChunk { file, text, first_line, boundaries };
    let schema = &file.reader.schema;
    let mut part = Piece::new(&file.set);
    let mut caches: Vec<CellCache> = schema.fields().map(|_| CellCache::new()).collect();
    let mut next_row_start = 0;
    for (batch_index, line_ends) in chunk.boundaries.lines.chunks(BATCH_ROWS).enumerate() {
        let first_row = batch_index * BATCH_ROWS;
        let Some(mut rows) = chunk.find_rows(line_ends, &mut next_row_start) else {
            for row in first_row..first_row + line_ends.len() {
                for reading in chunk.read_row(row, &mut part) {
                    part.push(schema, chunk.line_of(row), reading);
                }
            }
            continue;
        };
        let mut batch = rows.fill_batch(chunk.line_of(first_row), &mut caches);
        if rows.is_unusual.contains(&true) {
            batch = chunk.reread_unusual_rows(batch, first_row, &rows.is_unusual, &mut part)?;
        }
        if batch.len() > 0 {
            part.batches.push(batch);
        }
    }
    Some(part)
}

/// A chunk in which each line is one row. Its rows count from 0.
struct SimpleChunk<'a> {
    file: &'a DelimitedFile,
    text: &'a str,
    first_line: u64,
    boundaries: Boundaries,
}

impl SimpleChunk<'_> {
    fn line_of(&self, row: usize) -> u64 {
        self.first_line + row as u64
    }

    /// Finds the cells of the rows that end at `line_ends`, and returns `None` if no row is as wide as the header.
    /// `next_row_start` is the index of the boundary before the first of these rows, and is moved past the last.
    fn find_rows(&self, line_ends: &[u32], next_row_start: &mut usize) -> Option<BatchRows<'_>> {
        let width = self.file.heading.names.len();
        let cell_boundaries = &self.boundaries.cells[..];
        let mut is_unusual = vec![false; line_ends.len()];
        let mut row_starts = vec![0; line_ends.len()];
        let mut start_of_full_row = None;
        let mut start = *next_row_start;
        for (row, line_end) in line_ends.iter().enumerate() {
            if cell_boundaries.get(start + width) == Some(line_end) {
                row_starts[row] = start as u32;
                start_of_full_row = Some(start as u32);
                start += width;
            } else {
                is_unusual[row] = true;
                let separators =
                    cell_boundaries[start + 1..].iter().take_while(|end| *end < line_end).count();
                start += separators + 1;
            }
        }
        *next_row_start = start;

        // A row of the wrong width borrows the cells of a full one, so that the loops over columns need no check for it.
        let start_of_full_row = start_of_full_row?;
        for (row_start, has_wrong_width) in row_starts.iter_mut().zip(&is_unusual) {
            if *has_wrong_width {
                *row_start = start_of_full_row;
            }
        }
        Some(BatchRows { file: self.file, text: self.text, cell_boundaries, row_starts, is_unusual })
    }

    /// Replaces each unusual row with what the ordinary way makes of it, and drops those that are no readings.
    /// Returns `None` if one has several readings, since the batch has no room for them.
    fn reread_unusual_rows(
        &self,
        mut batch: Batch,
        first_row: usize,
        is_unusual: &[bool],
        part: &mut Piece,
    ) -> Option<Batch> {
        let mut kept_rows = Vec::new();
        for (index, is_unusual) in is_unusual.iter().enumerate() {
            if *is_unusual {
                let mut readings = self.read_row(first_row + index, part);
                if readings.len() > 1 {
                    return None;
                }
                let Some(reading) = readings.pop() else { continue };
                batch.overwrite(index, reading);
            }
            kept_rows.push(index);
        }
        Some(batch.select(&kept_rows))
    }

    /// Reads one row in the ordinary way.
    fn read_row(&self, row: usize, part: &mut Piece) -> Vec<Row> {
        let start = if row == 0 { 0 } else { self.boundaries.lines[row - 1] as usize + 1 };
        match Records::new(self.text, start, self.line_of(row), self.file.heading.separator).next_record() {
            Some(record) => self.file.read_record(&record, part),
            None => Vec::new(),
        }
    }
}
