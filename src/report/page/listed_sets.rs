//! The sets that the listed readings come from. A reading's place cannot tell, since one sheet may hold several sets.

use engine::base::escape::script_json;
use project::plan::ReadingTotals;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

pub struct ListedSets<'a> {
    totals: &'a ReadingTotals,
    /// For each set, how many readings there are up to its end.
    ends: Vec<u64>,
    /// How many readings are listed, by the index of their set.
    sizes: BTreeMap<usize, u64>,
}

impl<'a> ListedSets<'a> {
    pub fn new(totals: &'a ReadingTotals) -> Self {
        let mut ends = Vec::new();
        for summary in &totals.sets {
            ends.push(ends.last().unwrap_or(&0) + summary.readings);
        }
        Self { totals, ends, sizes: BTreeMap::new() }
    }

    /// The room that the set of the reading at this position needs, unless it has been given that already.
    pub fn bytes_to_add(&self, position: u64) -> usize {
        let set = self.set_at(position);
        if self.sizes.contains_key(&set) {
            return 0;
        }
        // The 1 is for the comma after it.
        script_json(&self.set_json(set, self.totals.sets[set].readings)).len() + 1
    }

    pub fn add(&mut self, position: u64) {
        *self.sizes.entry(self.set_at(position)).or_default() += 1;
    }

    /// Each is a `ListedSet` of `view/model.js`.
    pub fn json(&self) -> Vec<Value> {
        self.sizes.iter().map(|(set, size)| self.set_json(*set, *size)).collect()
    }

    fn set_at(&self, position: u64) -> usize {
        self.ends.partition_point(|end| *end <= position).min(self.ends.len() - 1)
    }

    fn set_json(&self, index: usize, size: u64) -> Value {
        let set = &self.totals.sets[index].set;
        let mut name = Path::new(&set.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(sheet) = set.place().sheet {
            name = format!("{name} {sheet}");
        }
        json!({ "name": name, "credit": set.facts.credit, "size": size })
    }
}
