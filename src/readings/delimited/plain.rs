//! The fast way through a chunk with no quotes: find every separator at once, then fill a column at
//! a time. It decides nothing itself: any row that is out of the ordinary goes to `Sheet::rows`.

use super::sheet::Sheet;
use crate::piece::Piece;
use engine::base::limits::RECORD_BYTES;
use engine::columns::Row;
use engine::columns::{BATCH_ROWS, Batch, Column, Tag};
use engine::schema::{Cell, Field, Kind, Raw};
use engine::tables::Records;
use wide::u8x16;

const BLOCK: usize = 64;
/// Past this many different cells in a column, what was learnt is not carried to the next batch.
const CARRIED_CELLS: usize = 64;

/// Where cells and lines end.
#[derive(Default)]
struct Marks {
    /// Starts with the place just before the first cell, so that each cell lies between two marks.
    cells: Vec<u32>,
    lines: Vec<u32>,
}

#[inline(always)]
fn push_bits<const AT_ONCE: usize>(mut bits: u64, base: u32, found: &mut Vec<u32>) {
    // A fixed number at a time, and then cut back, so that the count costs no mispredicted branch.
    let length = found.len() + bits.count_ones() as usize;
    loop {
        let mut some = [0; AT_ONCE];
        for place in &mut some {
            *place = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        found.extend_from_slice(&some);
        if bits == 0 {
            return found.truncate(length);
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn find_marks(bytes: &[u8], separator: u8) -> Marks {
    let mut marks =
        Marks { cells: Vec::with_capacity(bytes.len() / 3), lines: Vec::with_capacity(bytes.len() / 16) };
    marks.cells.push(u32::MAX);
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    let mut last = [0; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    if !bytes.ends_with(b"\n") {
        last[rest.len()] = b'\n';
    }
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let (mut cells, mut lines) = (0, 0);
        for (part, sixteen) in block.as_chunks::<16>().0.iter().enumerate() {
            let sixteen = u8x16::from(*sixteen);
            cells |= (sixteen.cmp_eq(u8x16::splat(separator)).move_mask() as u64) << (16 * part);
            lines |= (sixteen.cmp_eq(u8x16::splat(b'\n')).move_mask() as u64) << (16 * part);
        }
        push_bits::<16>(cells | lines, (index * BLOCK) as u32, &mut marks.cells);
        push_bits::<4>(lines, (index * BLOCK) as u32, &mut marks.lines);
    }
    marks
}

/// No quote, no sign of a wrong encoding, and no CR but before LF.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    let (mut odd, mut wide) = (matches!(bytes.last(), Some(b'"' | 0 | b'\r') | None), false);
    for (here, next) in bytes.iter().zip(bytes.get(1..).unwrap_or_default()) {
        odd |= (*here == b'"') | (*here == 0) | ((*here == b'\r') & (*next != b'\n'));
        wide |= *here == 0xef;
    }
    !(odd || (wide && text.contains('\u{fffd}')) || bytes.len() > RECORD_BYTES)
}

/// One to eight digits, read all at once.
#[inline(always)]
fn digits(bytes: &[u8], start: usize, length: usize) -> Option<i64> {
    if !(1..=8).contains(&length) {
        return None;
    }
    let word = u64::from_le_bytes(*bytes.get(start..)?.first_chunk()?);
    let value = (word ^ 0x3030_3030_3030_3030) << (64 - 8 * length);
    if (value.wrapping_add(0x7676_7676_7676_7676) | value) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let value = (value.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let value = (value.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((value.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

/// A cell of up to fifteen bytes as one number. No such text has a NUL, so zeros can pad it.
#[inline(always)]
fn packed(bytes: &[u8], start: usize, length: usize) -> Option<u128> {
    const MASKS: [u128; 16] = {
        let mut masks = [0; 16];
        let mut length = 1;
        while length < 16 {
            masks[length] = masks[length - 1] << 8 | 0xff;
            length += 1;
        }
        masks
    };
    Some(u128::from_le_bytes(*bytes.get(start..)?.first_chunk()?) & MASKS.get(length)?)
}

/// What the short cells seen so far in a column came to.
struct Memo {
    entries: Box<[(u128, Tag, i64); 256]>,
    pool: Vec<Cell>,
}

impl Memo {
    fn new() -> Self {
        Self { entries: Box::new([(u128::MAX, Tag::Whole, 0); 256]), pool: Vec::new() }
    }

    #[inline(always)]
    fn place(key: u128) -> usize {
        ((key as u64 ^ ((key >> 64) as u64).rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56)
            as usize
    }
}

/// The rows of one batch, each as the index of the mark before its first cell.
struct Rows<'a> {
    sheet: &'a Sheet,
    text: &'a str,
    marks: &'a [u32],
    firsts: Vec<u32>,
    /// Rows to hand to `Sheet::rows`.
    odd: Vec<bool>,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    fn span(&self, first: u32, column: usize, is_last: bool) -> (usize, usize) {
        let at = first as usize + column;
        let (start, end) = (self.marks[at].wrapping_add(1) as usize, self.marks[at + 1] as usize);
        let has_cr = is_last && end > start && self.text.as_bytes()[end - 1] == b'\r';
        (start, end - start - usize::from(has_cr))
    }

    fn cell(&self, row: usize, column: usize) -> &'a str {
        let (start, length) = self.span(self.firsts[row], column, true);
        &self.text[start..start + length]
    }

    /// None where the cell is wrong, or needs the rest of its row.
    #[cold]
    fn parse(&self, slot: usize, text: &str, column: &mut Column) -> Option<(Tag, i64)> {
        let (cell, filled) = self.sheet.reader.read_cell(slot, &Raw::text(text)).ok()?;
        let is_input = slot < self.sheet.reader.schema.inputs.len();
        (!is_input || filled || cell != Cell::Blank).then(|| column.encode(cell, filled))
    }

    fn column(&mut self, slot: usize, field: &Field, memo: &mut Memo) -> Column {
        let count = self.firsts.len();
        let mut column = Column { pool: std::mem::take(&mut memo.pool), ..Column::default() };
        let (mut codes, mut tags) = (vec![0; count], vec![Tag::Whole; count]);
        let Some(source) = self.sheet.layout.columns()[slot] else {
            match self.parse(slot, "", &mut column) {
                Some((tag, code)) => (tags, codes) = (vec![tag; count], vec![code; count]),
                None => self.odd.fill(true),
            }
            return Column { codes, tags, ..column };
        };
        let is_last = source + 1 == self.sheet.heading.names.len();
        let mut rest = Vec::new();
        if field.kind.is_numeric() && !field.is_shown {
            self.fill_wholes(source, is_last, field, &mut codes, &mut rest);
        } else {
            self.fill_known(source, is_last, memo, (&mut codes, &mut tags), &mut rest);
        }
        for row in rest {
            let (start, length) = self.span(self.firsts[row], source, is_last);
            let key = packed(self.text.as_bytes(), start, length);
            let known = key.map(|key| memo.entries[Memo::place(key)]).filter(|entry| Some(entry.0) == key);
            let entry = known.map(|(_, tag, code)| (tag, code));
            match entry.or_else(|| self.parse(slot, &self.text[start..start + length], &mut column)) {
                Some((tag, code)) => {
                    (tags[row], codes[row]) = (tag, code);
                    if let Some(key) = key {
                        memo.entries[Memo::place(key)] = (key, tag, code);
                    }
                }
                None => self.odd[row] = true,
            }
        }
        if column.pool.len() <= CARRIED_CELLS {
            memo.pool = column.pool.clone();
        } else {
            *memo = Memo::new();
        }
        Column { codes, tags, ..column }
    }

    fn fill_wholes(
        &self,
        source: usize,
        is_last: bool,
        field: &Field,
        codes: &mut [i64],
        rest: &mut Vec<usize>,
    ) {
        use engine::number::{Number, Rounding};
        let whole = |bound: &Number, rounding| {
            bound.rounded(rounding).to_i64().unwrap_or(if bound.is_negative() { i64::MIN } else { i64::MAX })
        };
        let min = field.min.as_ref().map_or(i64::MIN, |min| whole(min, Rounding::Ceil));
        let max = field.max.as_ref().map_or(i64::MAX, |max| whole(max, Rounding::Floor));
        for (row, (first, code)) in self.firsts.iter().zip(codes).enumerate() {
            let (start, length) = self.span(*first, source, is_last);
            match digits(self.text.as_bytes(), start, length) {
                Some(whole) if min <= whole && whole <= max => *code = whole,
                _ => rest.push(row),
            }
        }
    }

    fn fill_known(
        &self,
        source: usize,
        is_last: bool,
        memo: &Memo,
        into: (&mut [i64], &mut [Tag]),
        rest: &mut Vec<usize>,
    ) {
        for (row, (first, (code, tag))) in self.firsts.iter().zip(into.0.iter_mut().zip(into.1)).enumerate() {
            let (start, length) = self.span(*first, source, is_last);
            match packed(self.text.as_bytes(), start, length)
                .map(|key| (key, &memo.entries[Memo::place(key)]))
            {
                Some((key, entry)) if entry.0 == key => (*tag, *code) = (entry.1, entry.2),
                _ => rest.push(row),
            }
        }
    }

    /// Marks rows that have a summary's label. A column of numbers, flags or choices has refused theirs already.
    fn flag_labels(&mut self) {
        let Sheet { reader, layout, heading, .. } = self.sheet;
        for column in 0..heading.names.len() {
            let slot = layout.slot_of(column);
            let field = slot.and_then(|slot| reader.field(slot));
            if field.is_some_and(|field| !matches!(field.kind, Kind::Text | Kind::List(_))) {
                continue;
            }
            let mut plain_texts = Memo::new();
            for row in 0..self.firsts.len() {
                let (start, length) = self.span(self.firsts[row], column, true);
                let key = packed(self.text.as_bytes(), start, length);
                if key.is_some_and(|key| plain_texts.entries[Memo::place(key)].0 == key) {
                    continue;
                }
                if reader.label(slot, self.cell(row, column)).is_some() {
                    self.odd[row] = true;
                } else if let Some(key) = key {
                    plain_texts.entries[Memo::place(key)].0 = key;
                }
            }
        }
    }

    /// Marks rows with no value seen.
    fn flag_empty(&mut self, batch: &Batch) {
        if batch.observed().iter().all(|column| column.pool.contains(&Cell::Blank)) {
            for (row, odd) in self.odd.iter_mut().enumerate() {
                *odd |= !batch.has_value_seen(row);
            }
        }
    }

    fn add_remarks(&mut self, batch: &mut Batch) {
        let Sheet { reader, layout, .. } = self.sheet;
        let sources: Vec<usize> =
            layout.columns()[reader.output_slots().end..].iter().flatten().copied().collect();
        let id_has_input = reader.schema.id.iter().any(|name| reader.slots_called(name).len() > 1);
        let rows = if id_has_input || !sources.is_empty() { self.firsts.len() } else { 0 };
        for row in 0..rows {
            if self.odd[row]
                || !id_has_input
                    && !reader.has_tally
                    && sources.iter().all(|column| self.cell(row, *column).is_empty())
            {
                continue;
            }
            let raw = |slot: usize| {
                layout.columns()[slot].map_or(Raw::BLANK, |column| Raw::text(self.cell(row, column)))
            };
            match reader.remarks(&raw, &|slot| batch.columns[slot].get(row)) {
                Ok(remarks) => batch.set_remarks(row, remarks),
                Err(_) => self.odd[row] = true,
            }
        }
    }
}

/// The piece with the chunk's rows in it. None unless the chunk is plain, and has one reading to a row.
pub(super) fn read(sheet: &Sheet, text: &str, first_line: u64, mut piece: Piece) -> Option<Piece> {
    if sheet.layout.tries.len() > 1 || !is_plain(text) {
        return None;
    }
    let (schema, width) = (&sheet.reader.schema, sheet.heading.names.len());
    let marks = find_marks(text.as_bytes(), sheet.heading.separator);
    let mut memos: Vec<Memo> = schema.fields().map(|_| Memo::new()).collect();
    let mut first = 0;
    for (number, ends) in marks.lines.chunks(BATCH_ROWS).enumerate() {
        let before = number * BATCH_ROWS;
        let mut odd = vec![false; ends.len()];
        let mut firsts = vec![0; ends.len()];
        let mut sound = None;
        for (row, end) in ends.iter().enumerate() {
            if marks.cells.get(first + width) == Some(end) {
                (firsts[row], sound) = (first as u32, Some(first as u32));
                first += width;
            } else {
                odd[row] = true;
                first += 1 + marks.cells[first + 1..].iter().take_while(|mark| *mark < end).count();
            }
        }
        let by_itself = |row: usize, piece: &mut Piece| {
            let start =
                (before + row).checked_sub(1).map_or(0, |previous| marks.lines[previous] as usize + 1);
            let line = first_line + (before + row) as u64;
            let record = Records::new(text, start, line, sheet.heading.separator).next_record();
            record.map(|record| sheet.rows(&record, piece)).unwrap_or_default()
        };
        let Some(sound) = sound else {
            for row in 0..ends.len() {
                for read in by_itself(row, &mut piece) {
                    piece.push(schema, first_line + (before + row) as u64, read);
                }
            }
            continue;
        };
        // A row of the wrong width borrows a sound one's cells until it is read by itself.
        firsts.iter_mut().zip(&odd).filter(|(_, odd)| **odd).for_each(|(first, _)| *first = sound);

        let mut rows = Rows { sheet, text, marks: &marks.cells, firsts, odd };
        let mut batch = Batch::new(schema);
        batch.lines = (first_line + before as u64..).take(ends.len()).collect();
        batch.columns = schema
            .fields()
            .zip(&mut memos)
            .enumerate()
            .map(|(slot, (field, memo))| rows.column(slot, field, memo))
            .collect();
        rows.flag_labels();
        rows.add_remarks(&mut batch);
        rows.flag_empty(&batch);
        if rows.odd.contains(&true) {
            let mut kept = Vec::new();
            for row in 0..ends.len() {
                if rows.odd[row] {
                    match <[Row; 1]>::try_from(by_itself(row, &mut piece)) {
                        Ok([read]) => batch.overwrite(row, read),
                        Err(none) if none.is_empty() => continue,
                        Err(_) => return None,
                    }
                }
                kept.push(row);
            }
            batch = batch.select(&kept);
        }
        if batch.len() > 0 {
            piece.batches.push(batch);
        }
    }
    Some(piece)
}
