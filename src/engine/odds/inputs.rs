//! One event counted apart for each value of an input, since a rate may be right on the whole and wrong everywhere.

use super::count::Count;
use crate::columns::Column;
use crate::schema::Cell;
use rustc_hash::FxHashMap;

/// An input with more values than this is not followed.
const GROUPS: usize = 1000;
/// Whole numbers below this size are each a group. Other numbers are grouped by their leading binary digits.
const SMALL: f64 = 128.0;
const KEPT_BITS: u64 = !0 << 49;

/// Some of the readings, by the value of an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Among {
    Equal(Cell),
    Between(f64, f64),
    AtLeast(f64),
    AtMost(f64),
}

#[derive(Clone, Copy, Debug)]
struct Band {
    least: f64,
    most: f64,
    count: Count,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ByInput {
    numbers: FxHashMap<u64, Band>,
    /// By folded value, each with one of its spellings.
    others: FxHashMap<Cell, (Cell, Count)>,
    has_too_many: bool,
}

impl ByInput {
    pub fn note(&mut self, column: &Column, row: usize, count: Count) {
        match column.pooled(row) {
            _ if self.has_too_many => {}
            None => self.note_number(column.codes[row] as f64, count),
            Some(Cell::Number(number)) => self.note_number(number.to_f64(), count),
            Some(cell @ (Cell::Bool(_) | Cell::Text(_))) => self.add_other(cell, count),
            Some(_) => {}
        }
    }

    fn note_number(&mut self, value: f64, count: Count) {
        let is_own_group = value.abs() < SMALL && f64::from(value as i32) == value;
        // Swapped, since the low bits of such a float are all 0 and a hash wants some that differ.
        let key = if is_own_group { value.to_bits() | 1 } else { value.to_bits() & KEPT_BITS }.swap_bytes();
        self.add_band(key, Band { least: value, most: value, count });
    }

    fn add_other(&mut self, cell: &Cell, count: Count) {
        let (spelling, total) =
            self.others.entry(cell.folded()).or_insert_with(|| (cell.clone(), Count::default()));
        // The least, so that the order of the readings does not matter.
        if cell < spelling {
            spelling.clone_from(cell);
        }
        total.add(count);
    }

    fn add_band(&mut self, key: u64, band: Band) {
        let own = self.numbers.entry(key).or_insert(Band { count: Count::default(), ..band });
        (own.least, own.most) = (own.least.min(band.least), own.most.max(band.most));
        own.count.add(band.count);
    }

    pub fn add(&mut self, other: &Self) {
        other.numbers.iter().for_each(|(key, band)| self.add_band(*key, *band));
        other.others.values().for_each(|(cell, count)| self.add_other(cell, *count));
        if self.has_too_many || other.has_too_many || self.numbers.len() + self.others.len() > GROUPS {
            *self = Self { has_too_many: true, ..Self::default() };
        }
    }

    /// Whether the event both happened and did not in most groups. If not, the column may follow from the output.
    pub fn is_mixed(&self) -> bool {
        let mixed = self.others.values().filter(|(_, count)| 0.0 < count.seen && count.seen < count.tries);
        4 * mixed.count() >= 3 * self.others.len()
    }

    /// Each group, and for numbers all those on either side of each gap between groups.
    pub fn counts(&self) -> Vec<(Among, Count)> {
        if self.numbers.len() + self.others.len() < 2 {
            return Vec::new();
        }
        let mut others: Vec<_> = self.others.iter().collect();
        others.sort_by_key(|(cell, _)| *cell);
        let mut counts: Vec<_> =
            others.into_iter().map(|(_, (cell, count))| (Among::Equal(cell.clone()), *count)).collect();
        let mut bands: Vec<&Band> = self.numbers.values().collect();
        bands.sort_by(|a, b| a.least.total_cmp(&b.least));
        counts.extend(bands.iter().map(|band| (Among::Between(band.least, band.most), band.count)));
        let (mut below, mut above) = (Count::default(), Count::default());
        for (index, (low, high)) in bands.iter().zip(bands.iter().rev()).enumerate() {
            below.add(low.count);
            above.add(high.count);
            if 0 < index && index + 1 < bands.len() {
                counts.extend([(Among::AtMost(low.most), below), (Among::AtLeast(high.least), above)]);
            }
        }
        counts
    }
}
