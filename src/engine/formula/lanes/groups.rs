//! Finds the lanes that hold the same values.

use super::fault::Fault;
use super::register::{LaneData, Lanes};
use crate::base::stack::with_enough_stack;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Lanes sorted into groups, which are split further by each register that is shown to them.
pub struct LaneGroups {
    /// The number of each lane's group.
    pub of_lane: Vec<u32>,
}

impl LaneGroups {
    pub fn new(of_lane: Vec<u32>) -> Self {
        Self { of_lane }
    }

    pub fn all_in_one(lane_count: usize) -> Self {
        Self::new(vec![0; lane_count])
    }

    /// Keeps apart the lanes whose keys differ. There is a key for each lane.
    pub fn split_by_keys<K: Hash + Eq>(&mut self, keys: impl Iterator<Item = K>) {
        const EXPECTED_LANES_PER_GROUP: usize = 4;
        let mut new_groups: FxHashMap<(u32, K), u32> = FxHashMap::default();
        new_groups.reserve(self.of_lane.len() / EXPECTED_LANES_PER_GROUP);
        for (group, key) in self.of_lane.iter_mut().zip(keys) {
            let next_number = new_groups.len() as u32;
            *group = *new_groups.entry((*group, key)).or_insert(next_number);
        }
    }

    /// Keeps apart the lanes in which this register differs.
    pub fn split_by(&mut self, lanes: &Lanes) {
        if lanes.len() == 1 {
            return;
        }
        if let Some(faults) = &lanes.faults {
            self.split_by_keys::<Option<Fault>>(faults.iter().copied());
        }
        match &lanes.data {
            LaneData::Fixed(fixed) => self.split_by_keys(fixed.numerators.iter().copied()),
            LaneData::Fractions(numbers) => self.split_by_keys(numbers.iter()),
            LaneData::Floats(floats) => self.split_by_keys(floats.iter().map(|float| float.to_bits())),
            LaneData::Records(fields) => {
                for field in fields {
                    with_enough_stack(|| self.split_by(field));
                }
            }
            LaneData::Lists { items, .. } => {
                let mut item_groups = Self::all_in_one(items.len());
                with_enough_stack(|| item_groups.split_by(items));
                self.split_by_keys((0..lanes.len()).map(|lane| &item_groups.of_lane[lanes.item_range(lane)]));
            }
        }
    }

    /// Numbers the groups from 0 in the order in which they first appear, and returns the first lane of each.
    pub fn renumber(&mut self) -> Vec<u32> {
        const NOT_SEEN: u32 = u32::MAX;
        let old_count = self.of_lane.iter().max().map_or(0, |highest| *highest as usize + 1);
        let mut new_numbers = vec![NOT_SEEN; old_count];
        let mut first_lanes = Vec::new();
        for (lane, group) in self.of_lane.iter_mut().enumerate() {
            let new_number = &mut new_numbers[*group as usize];
            if *new_number == NOT_SEEN {
                *new_number = first_lanes.len() as u32;
                first_lanes.push(lane as u32);
            }
            *group = *new_number;
        }
        first_lanes
    }
}
