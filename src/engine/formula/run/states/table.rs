//! Running states, a lane for each, and the merging of equal ones.

use super::weights::{Stop, Weights};
use crate::base::limits::STATES;
use crate::formula::lanes::{Alike, Lanes, Limit};

/// About how many states are made at a time: few enough to stay in the processor's caches.
pub(super) const SLICE: usize = 8192;

/// What the chances of one reading, or of one case of a loop, must be taken with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Caveats {
    /// An `any` had a choice, which counts as even.
    pub has_any: bool,
    /// The least likely values of a `successes` were not tried.
    pub is_cut: bool,
}

impl Caveats {
    pub fn add(&mut self, other: Self) {
        self.has_any |= other.has_any;
        self.is_cut |= other.is_cut;
    }
}

/// The states of several cases, each of which is a reading or the arguments of a loop.
pub(in crate::formula::run) struct States<W> {
    /// Each lane's case, in rising order.
    pub cases: Vec<u32>,
    pub columns: Vec<Lanes>,
    pub weights: W,
}

/// Lanes of two tables, two by two.
#[derive(Default)]
pub(super) struct Pairs {
    pub left: Vec<u32>,
    pub right: Vec<u32>,
}

impl<W: Weights> States<W> {
    /// One state for each case.
    pub(super) fn certain(cases: usize, columns: Vec<Lanes>) -> Self {
        let columns = columns.into_iter().map(|column| column.widened(cases)).collect();
        Self { cases: (0..cases as u32).collect(), columns, weights: W::certain(cases) }
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// The first lane of each case, and last the number of lanes.
    pub fn starts(&self, cases: usize) -> Vec<usize> {
        let mut starts = vec![self.len(); cases + 1];
        for (lane, case) in self.cases.iter().enumerate().rev() {
            starts[*case as usize] = lane;
        }
        starts
    }

    /// A state for each pair, with these columns and the product of the pair's weights.
    pub(super) fn of_pairs(
        [left, right]: [&Self; 2],
        pairs: &Pairs,
        columns: Vec<Lanes>,
        merges: bool,
    ) -> Result<Self, Stop> {
        let cases: Vec<u32> = pairs.left.iter().map(|lane| left.cases[*lane as usize]).collect();
        let both = pairs.left.iter().zip(&pairs.right).map(|(a, b)| (*a as usize, *b as usize));
        if !merges {
            let terms = both.enumerate().map(|(lane, (a, b))| (lane, a, b));
            let weights = W::sums_of_products(&left.weights, &right.weights, cases.len(), terms)?;
            let columns = columns.into_iter().map(|column| column.widened(cases.len())).collect();
            return Ok(Self { cases, columns, weights });
        }
        let mut alike = Alike::new(cases.clone());
        columns.iter().for_each(|column| alike.split(column));
        if let (Some(left), Some(right)) = (left.weights.keys(), right.weights.keys()) {
            alike.split_by(both.clone().map(|(a, b)| (left[a], right[b])));
        }
        let firsts = alike.firsts();
        let terms = alike.groups.iter().zip(both).map(|(group, (a, b))| (*group as usize, a, b));
        Ok(Self {
            weights: W::sums_of_products(&left.weights, &right.weights, firsts.len(), terms)?,
            cases: firsts.iter().map(|lane| cases[*lane as usize]).collect(),
            columns: columns.iter().map(|column| column.gather(&firsts)).collect(),
        })
    }

    fn merged(mut self) -> Result<Self, Stop> {
        let pairs = Pairs { left: (0..self.len() as u32).collect(), right: vec![0; self.len()] };
        let columns = std::mem::take(&mut self.columns);
        Self::of_pairs([&self, &Self::certain(1, Vec::new())], &pairs, columns, true)
    }

    pub(super) fn concat(mut parts: Vec<Self>) -> Result<Self, Stop> {
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let column =
            |index: usize| Lanes::concat(&parts.iter().map(|part| &part.columns[index]).collect::<Vec<_>>());
        Ok(Self {
            cases: parts.iter().flat_map(|part| &part.cases).copied().collect(),
            columns: (0..parts[0].columns.len()).map(column).collect(),
            weights: W::concat(parts.into_iter().map(|part| part.weights).collect())?,
        })
    }
}

/// A table that is made a slice at a time, and merged often enough to stay small.
pub(super) struct Pile<W> {
    parts: Vec<States<W>>,
    lanes: usize,
    /// Whether each part is merged as it is made, and the whole in the end.
    pub merges: bool,
}

impl<W: Weights> Pile<W> {
    pub fn new(merges: bool) -> Self {
        Self { parts: Vec::new(), lanes: 0, merges }
    }

    pub fn push(&mut self, part: States<W>) -> Result<(), Stop> {
        self.lanes += part.len();
        self.parts.push(part);
        if self.lanes > 2 * self.parts[0].len().max(8 * SLICE) {
            self.merge()?;
        }
        Ok(())
    }

    fn merge(&mut self) -> Result<(), Stop> {
        let whole = States::concat(std::mem::take(&mut self.parts))?.merged()?;
        self.lanes = whole.len();
        self.parts.push(whole);
        if self.lanes as u64 > STATES { Err(Stop::Past(Limit::States)) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<States<W>, Stop> {
        if self.lanes as u64 > STATES || (self.merges && self.parts.len() > 1) {
            self.merge()?;
        }
        States::concat(self.parts)
    }
}
