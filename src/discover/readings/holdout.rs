//! Holding some rows out, and the smaller samples that the costly stages work on.

use crate::columns::Samples;
use engine::base::seeded::Seeded;
use std::collections::BTreeMap;

/// With fewer different sets of inputs, none is held out unless the user asks for that.
const FEWEST_TO_HOLD_OUT: usize = 20;
const USUAL_SHARE_HELD_OUT: f64 = 0.15;
/// This many different sets of inputs are always left to search on.
const FEWEST_LEFT: usize = 3;
pub const MOST_ROWS_FOR_SHAPES: usize = 320;
pub const MOST_ROWS_FOR_POLISH: usize = 2000;

/// The samples, and the parts of them that the search works on.
pub struct SampleSets<'a> {
    pub all: &'a Samples,
    /// The rows of `all` that the search may see, shuffled.
    pub shown_rows: Vec<usize>,
    pub held_out_rows: Vec<usize>,
    pub shown: Samples,
    pub held_out: Samples,
    /// The first of the rows shown, which shapes are fitted to.
    pub for_shapes: Samples,
    /// More of the first rows shown, which formulas are polished on.
    pub for_polish: Samples,
}

impl<'a> SampleSets<'a> {
    /// Rows with the same inputs are held out together. Otherwise the search would have seen them after all, and the
    /// score on them would look too good.
    pub fn new(all: &'a Samples, held_out_share: Option<f64>, seed: u64) -> Self {
        let mut by_inputs: BTreeMap<Vec<u64>, Vec<usize>> = BTreeMap::new();
        for row in 0..all.len() {
            by_inputs.entry(all.inputs_as_bits(row)).or_default().push(row);
        }
        let mut groups: Vec<Vec<usize>> = by_inputs.into_values().collect();
        let mut random = Seeded::new(seed);
        random.shuffle(&mut groups);

        let usual_share = if groups.len() < FEWEST_TO_HOLD_OUT { 0.0 } else { USUAL_SHARE_HELD_OUT };
        let wanted = (groups.len() as f64 * held_out_share.unwrap_or(usual_share)).round() as usize;
        let (held_out_groups, shown_groups) =
            groups.split_at(wanted.min(groups.len().saturating_sub(FEWEST_LEFT)));
        let held_out_rows = held_out_groups.concat();
        let mut shown_rows = shown_groups.concat();
        random.shuffle(&mut shown_rows);

        let shown = all.select(&shown_rows);
        Self {
            all,
            for_shapes: shown.first_rows(MOST_ROWS_FOR_SHAPES),
            for_polish: shown.first_rows(MOST_ROWS_FOR_POLISH),
            held_out: all.select(&held_out_rows),
            shown,
            shown_rows,
            held_out_rows,
        }
    }

    /// The same, with these rows of `all` put in front of those shown. Shapes are fitted to all of the new rows, and
    /// to others only where that makes fewer than half of the usual number.
    pub fn with_rows_in_front(&self, rows: &[usize]) -> Self {
        let shown_rows = [rows, &self.shown_rows].concat();
        let shown = self.all.select(&shown_rows);
        Self {
            all: self.all,
            for_shapes: shown.first_rows(rows.len().max(MOST_ROWS_FOR_SHAPES / 2)),
            for_polish: shown.first_rows(MOST_ROWS_FOR_POLISH),
            held_out: self.held_out.clone(),
            shown,
            shown_rows,
            held_out_rows: self.held_out_rows.clone(),
        }
    }
}
