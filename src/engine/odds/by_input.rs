//! Counting one event separately for each value of an input. A rate may be right over all the readings, and yet be
//! wrong at every level.

use super::frequency::Frequency;
use crate::columns::Column;
use crate::schema::Cell;
use rustc_hash::FxHashMap;

/// An input that makes more groups than this is not tested.
const MAX_GROUPS: usize = 1000;
/// Each whole number below this size is a band by itself.
const SMALL_WHOLES_BELOW: f64 = 128.0;
/// Other numbers share a band if they agree in these bits of a double: the sign, the exponent, and the first three
/// bits of the mantissa. That makes eight bands from one power of two to the next.
const BAND_BITS: u64 = !0 << 49;

/// A group of readings, picked by the value of one input.
#[derive(Clone, Debug, PartialEq)]
pub enum Among {
    Equal(Cell),
    Between(f64, f64),
    AtLeast(f64),
    AtMost(f64),
}

/// The readings in which a numeric input has about the same value.
#[derive(Clone, Copy, Debug)]
struct Band {
    least: f64,
    most: f64,
    frequency: Frequency,
}

/// The readings in which an input is the same text, or the same yes or no.
#[derive(Clone, Debug)]
struct Category {
    /// The first spelling in sorted order, so that the order of the readings does not matter.
    spelling: Cell,
    frequency: Frequency,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FrequencyByInput {
    /// Keyed by [`band_key`].
    bands: FxHashMap<u64, Band>,
    /// Keyed by the folded value.
    categories: FxHashMap<Cell, Category>,
    has_too_many_groups: bool,
}

fn band_key(value: f64) -> u64 {
    let is_small_whole = value.abs() < SMALL_WHOLES_BELOW && f64::from(value as i32) == value;
    // The lowest bit keeps the two kinds of key apart.
    let key = if is_small_whole { value.to_bits() | 1 } else { value.to_bits() & BAND_BITS };
    // The low bits are nearly the same in every key, and the hasher needs low bits that differ.
    key.swap_bytes()
}

impl FrequencyByInput {
    /// Adds one reading, whose input is in this row of the column.
    pub fn record(&mut self, column: &Column, row: usize, frequency: Frequency) {
        if self.has_too_many_groups {
            return;
        }
        match column.pooled(row) {
            None => self.add_number(column.codes[row] as f64, frequency),
            Some(Cell::Number(number)) => self.add_number(number.to_f64(), frequency),
            Some(cell @ (Cell::Bool(_) | Cell::Text(_))) => self.add_category(cell, frequency),
            Some(_) => {}
        }
    }

    fn add_number(&mut self, value: f64, frequency: Frequency) {
        self.add_band(band_key(value), Band { least: value, most: value, frequency });
    }

    fn add_band(&mut self, key: u64, band: Band) {
        let total = self.bands.entry(key).or_insert(Band { frequency: Frequency::default(), ..band });
        total.least = total.least.min(band.least);
        total.most = total.most.max(band.most);
        total.frequency.add(band.frequency);
    }

    fn add_category(&mut self, cell: &Cell, frequency: Frequency) {
        let new_category = || Category { spelling: cell.clone(), frequency: Frequency::default() };
        let category = self.categories.entry(cell.folded()).or_insert_with(new_category);
        if *cell < category.spelling {
            category.spelling.clone_from(cell);
        }
        category.frequency.add(frequency);
    }

    /// Adds the counts of further readings.
    pub fn add(&mut self, more: &Self) {
        for (key, band) in &more.bands {
            self.add_band(*key, *band);
        }
        for category in more.categories.values() {
            self.add_category(&category.spelling, category.frequency);
        }
        if self.has_too_many_groups || more.has_too_many_groups || self.group_count() > MAX_GROUPS {
            *self = Self { has_too_many_groups: true, ..Self::default() };
        }
    }

    fn group_count(&self) -> usize {
        self.bands.len() + self.categories.len()
    }

    /// Whether, in at least three quarters of the categories, the event sometimes happened and sometimes did not. If
    /// not, the column may only be describing the output.
    pub fn has_mixed_outcomes(&self) -> bool {
        let is_mixed = |frequency: Frequency| 0.0 < frequency.seen && frequency.seen < frequency.tries;
        let mixed = self.categories.values().filter(|category| is_mixed(category.frequency)).count();
        4 * mixed >= 3 * self.categories.len()
    }

    /// The groups to test: each category, each band, and all the bands on either side of each gap between bands.
    pub fn groups(&self) -> Vec<(Among, Frequency)> {
        let mut groups = Vec::new();
        if self.group_count() < 2 {
            return groups;
        }

        let mut categories: Vec<(&Cell, &Category)> = self.categories.iter().collect();
        categories.sort_by_key(|(folded, _)| *folded);
        for (_, category) in categories {
            groups.push((Among::Equal(category.spelling.clone()), category.frequency));
        }

        let mut bands: Vec<&Band> = self.bands.values().collect();
        bands.sort_by(|a, b| a.least.total_cmp(&b.least));
        for band in &bands {
            groups.push((Among::Between(band.least, band.most), band.frequency));
        }

        let mut from_lowest = Frequency::default();
        let mut from_highest = Frequency::default();
        for (index, (low, high)) in bands.iter().zip(bands.iter().rev()).enumerate() {
            from_lowest.add(low.frequency);
            from_highest.add(high.frequency);
            // One band alone is listed above, and all of them together are no group.
            if 0 < index && index + 1 < bands.len() {
                groups.push((Among::AtMost(low.most), from_lowest));
                groups.push((Among::AtLeast(high.least), from_highest));
            }
        }
        groups
    }
}
