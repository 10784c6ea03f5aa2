//! Which lanes hold the same values.

use super::fault::Fault;
use super::register::{Data, Lanes};
use crate::base::stack::deeper;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Lanes sorted into groups, which are numbered in the order in which they first appear.
pub struct Alike {
    /// For each lane.
    pub groups: Vec<u32>,
}

impl Alike {
    pub fn new(groups: Vec<u32>) -> Self {
        Self { groups }
    }

    pub fn split_by<K: Hash + Eq>(&mut self, keys: impl Iterator<Item = K>) {
        let mut numbers: FxHashMap<(u32, K), u32> = FxHashMap::default();
        numbers.reserve(self.groups.len() / 4);
        for (group, key) in self.groups.iter_mut().zip(keys) {
            let next = numbers.len() as u32;
            *group = *numbers.entry((*group, key)).or_insert(next);
        }
    }

    /// Keeps apart the lanes in which this register differs.
    pub fn split(&mut self, lanes: &Lanes) {
        if lanes.len() == 1 {
            return;
        }
        if let Some(faults) = &lanes.faults {
            self.split_by::<Option<Fault>>(faults.iter().copied());
        }
        match &lanes.data {
            Data::Fixed(fixed) => self.split_by(fixed.values.iter().copied()),
            Data::Ratios(numbers) => self.split_by(numbers.iter()),
            Data::Floats(floats) => self.split_by(floats.iter().map(|float| float.to_bits())),
            Data::Records(fields) => fields.iter().for_each(|field| deeper(|| self.split(field))),
            Data::Lists(_, items) => {
                let mut alike = Self::new(vec![0; items.len()]);
                deeper(|| alike.split(items));
                self.split_by((0..lanes.len()).map(|lane| &alike.groups[lanes.span(lane)]));
            }
        }
    }

    /// The first lane of each group.
    pub fn firsts(&mut self) -> Vec<u32> {
        let mut numbers = vec![u32::MAX; self.groups.iter().max().map_or(0, |most| *most as usize + 1)];
        let mut firsts = Vec::new();
        for (lane, group) in self.groups.iter_mut().enumerate() {
            if numbers[*group as usize] == u32::MAX {
                numbers[*group as usize] = firsts.len() as u32;
                firsts.push(lane as u32);
            }
            *group = numbers[*group as usize];
        }
        firsts
    }
}
