//! A table of running states with a lane for each, and the merging of equal ones.

use super::weights::{Product, Stop, Weights};
use crate::base::limits::MAX_STATES;
use crate::formula::lanes::{LaneGroups, Lanes, Limit};
use std::ops::Range;

/// About this many states are made at a time, which is few enough to stay in the processor's caches.
pub(super) const STATES_PER_SLICE: usize = 8192;

/// The running states of several cases.
pub(in crate::formula::run) struct States<W> {
    /// Each lane's case. These never fall, and every case has at least one lane.
    pub cases: Vec<u32>,
    pub columns: Vec<Lanes>,
    pub weights: W,
}

/// Pairs of lanes. The first of each pair is in one table, and the second in another.
#[derive(Default)]
pub(super) struct Pairs {
    pub left: Vec<u32>,
    pub right: Vec<u32>,
}

impl Pairs {
    /// The products of the pairs' weights. `sums` says which sum each of them goes to.
    fn products(&self, sums: impl Iterator<Item = usize>) -> impl Iterator<Item = Product> {
        let pairs = self.left.iter().zip(&self.right);
        sums.zip(pairs).map(|(sum, (left, right))| Product {
            sum,
            left: *left as usize,
            right: *right as usize,
        })
    }
}

impl<W> States<W> {
    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// The first lane of each case, followed by the number of lanes.
    pub fn case_starts(&self, case_count: usize) -> Vec<usize> {
        let mut starts = vec![self.len(); case_count + 1];
        for (lane, case) in self.cases.iter().enumerate().rev() {
            starts[*case as usize] = lane;
        }
        starts
    }

    pub(super) fn cases_of(&self, lanes: &[u32]) -> Vec<u32> {
        lanes.iter().map(|lane| self.cases[*lane as usize]).collect()
    }
}

impl<W: Weights> States<W> {
    /// One state for each case, which is sure to happen.
    pub(super) fn certain(case_count: usize, columns: Vec<Lanes>) -> Self {
        let columns = columns.into_iter().map(|column| column.widened(case_count)).collect();
        Self { cases: (0..case_count as u32).collect(), columns, weights: W::certain(case_count) }
    }

    /// A state for each pair. It has the case of the left lane, the product of both lanes' weights, and the values in
    /// `columns`.
    fn from_pairs(left: &Self, right: &Self, pairs: &Pairs, columns: Vec<Lanes>) -> Result<Self, Stop> {
        let count = pairs.left.len();
        Ok(Self {
            weights: W::sums_of_products(&left.weights, &right.weights, count, pairs.products(0..count))?,
            cases: left.cases_of(&pairs.left),
            columns: columns.into_iter().map(|column| column.widened(count)).collect(),
        })
    }

    /// Like `from_pairs`, but equal states of one case become a single state with the sum of their weights.
    fn merged_from_pairs(
        left: &Self,
        right: &Self,
        pairs: &Pairs,
        columns: Vec<Lanes>,
    ) -> Result<Self, Stop> {
        let cases = left.cases_of(&pairs.left);
        let mut groups = LaneGroups::new(cases.clone());
        for column in &columns {
            groups.split_by(column);
        }
        if let (Some(left_keys), Some(right_keys)) = (left.weights.merge_keys(), right.weights.merge_keys()) {
            let lanes = pairs.left.iter().zip(&pairs.right);
            groups.split_by_keys(
                lanes.map(|(left, right)| (left_keys[*left as usize], right_keys[*right as usize])),
            );
        }
        let first_lanes = groups.renumber();
        let products = pairs.products(groups.of_lane.iter().map(|group| *group as usize));
        Ok(Self {
            weights: W::sums_of_products(&left.weights, &right.weights, first_lanes.len(), products)?,
            cases: first_lanes.iter().map(|lane| cases[*lane as usize]).collect(),
            columns: columns.iter().map(|column| column.gather(&first_lanes)).collect(),
        })
    }

    /// Merges equal states, by pairing each with one that is certain.
    fn merged(mut self) -> Result<Self, Stop> {
        let pairs = Pairs { left: (0..self.len() as u32).collect(), right: vec![0; self.len()] };
        let columns = std::mem::take(&mut self.columns);
        Self::merged_from_pairs(&self, &Self::certain(1, Vec::new()), &pairs, columns)
    }

    pub(super) fn concat(mut parts: Vec<Self>) -> Result<Self, Stop> {
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let concat_column = |index: usize| {
            let column_of_each_part: Vec<&Lanes> = parts.iter().map(|part| &part.columns[index]).collect();
            Lanes::concat(&column_of_each_part)
        };
        Ok(Self {
            cases: parts.iter().flat_map(|part| &part.cases).copied().collect(),
            columns: (0..parts[0].columns.len()).map(concat_column).collect(),
            weights: W::concat(parts.into_iter().map(|part| part.weights).collect())?,
        })
    }
}

/// When the states of a new table are merged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Merging {
    /// Each slice is merged as it is made, and the whole table in the end.
    Always,
    /// Equal states may stay apart, unless the table grows large.
    OnlyIfLarge,
}

/// Makes a table a slice at a time, and merges it often enough to keep it small.
pub(super) struct StatesBuilder<W> {
    /// The first slice holds all the states that have been merged so far.
    slices: Vec<States<W>>,
    state_count: usize,
    merging: Merging,
}

impl<W: Weights> StatesBuilder<W> {
    /// The slices are merged whenever their number of states has doubled, counting from at least this many.
    const LEAST_STATES_TO_DOUBLE: usize = 8 * STATES_PER_SLICE;

    pub fn new(merging: Merging) -> Self {
        Self { slices: Vec::new(), state_count: 0, merging }
    }

    /// Adds a state for each pair of a lane of `left` and a lane of `right`, with the values in `columns`.
    pub fn add_pairs(
        &mut self,
        left: &States<W>,
        right: &States<W>,
        pairs: &Pairs,
        columns: Vec<Lanes>,
    ) -> Result<(), Stop> {
        let slice = match self.merging {
            Merging::Always => States::merged_from_pairs(left, right, pairs, columns)?,
            Merging::OnlyIfLarge => States::from_pairs(left, right, pairs, columns)?,
        };
        self.state_count += slice.len();
        self.slices.push(slice);
        if self.state_count > 2 * self.slices[0].len().max(Self::LEAST_STATES_TO_DOUBLE) {
            self.merge_slices()?;
        }
        Ok(())
    }

    fn is_over_limit(&self) -> bool {
        self.state_count as u64 > MAX_STATES
    }

    fn merge_slices(&mut self) -> Result<(), Stop> {
        let merged = States::concat(std::mem::take(&mut self.slices))?.merged()?;
        self.state_count = merged.len();
        self.slices.push(merged);
        if self.is_over_limit() { Err(Stop::OverLimit(Limit::States)) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<States<W>, Stop> {
        if self.is_over_limit() || (self.merging == Merging::Always && self.slices.len() > 1) {
            self.merge_slices()?;
        }
        States::concat(self.slices)
    }
}

/// Pairs each lane on the left with every one of its range of lanes on the right, and hands the pairs to
/// `take_slice` about a slice at a time.
pub(super) fn for_slices_of_pairs(
    partners: impl Iterator<Item = (usize, Range<usize>)>,
    mut take_slice: impl FnMut(&Pairs) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut partners = partners.peekable();
    let mut pairs = Pairs::default();
    while let Some((left_lane, right_lanes)) = partners.next() {
        pairs.left.resize(pairs.left.len() + right_lanes.len(), left_lane as u32);
        pairs.right.extend(right_lanes.start as u32..right_lanes.end as u32);
        if pairs.left.len() >= STATES_PER_SLICE || partners.peek().is_none() {
            take_slice(&pairs)?;
            pairs.left.clear();
            pairs.right.clear();
        }
    }
    Ok(())
}
