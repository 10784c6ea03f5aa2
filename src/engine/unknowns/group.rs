//! Groups: the readings that share a key, such as one monster, and what they allow for that key's unknowns.

use super::bundle::{Bundle, distinct_key_inputs};
use super::clues::{Clues, Tier};
use crate::formula::Unknown;
use crate::schema::{Cell, Schema};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What tells a group from all others.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupKey {
    pub inputs: Vec<usize>,
    folded_values: Vec<Cell>,
}

impl GroupKey {
    /// The key of a reading, where `cell_of` gives its value for an input. It is `None` if one of the key inputs is
    /// blank or hidden, so that the reading is in no group.
    pub fn of(key_inputs: &[usize], cell_of: impl Fn(usize) -> Cell) -> Option<Self> {
        let mut folded_values = Vec::with_capacity(key_inputs.len());
        for input in key_inputs {
            let cell = cell_of(*input);
            if cell == Cell::Blank || cell.is_hidden() {
                return None;
            }
            folded_values.push(cell.folded());
        }
        Some(Self { inputs: key_inputs.to_vec(), folded_values })
    }
}

/// One bundle in one group.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub bundle: Arc<Bundle>,
    /// The combination that the group is graded under.
    pub chosen: u32,
    /// The combinations that miss no more than the chosen one does, in rising order.
    pub allowed: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// The name of each key input, and its value as the group's first reading spells it.
    pub key: Vec<(String, Cell)>,
    pub(super) variables: Vec<Variable>,
    pub readings: u64,
    /// How many values were seen that depend on the group's unknowns.
    pub values: u64,
    /// How many of those values miss.
    pub misses: u64,
    /// The surprise that is charged for picking the group's values from among those declared.
    pub(super) bits: f64,
}

/// The values that a group's readings allow for one unknown.
pub struct Allowed<'a> {
    pub unknown: &'a Unknown,
    /// Their positions among the values declared, in rising order.
    pub positions: Vec<u64>,
}

impl Allowed<'_> {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.positions.iter().map(|position| self.unknown.values.nth(*position))
    }
}

impl Group {
    /// The group that a reading is in for the bundles with these key inputs. It has no readings, and allows nothing yet.
    pub(super) fn unsolved(
        bundles: &[Arc<Bundle>],
        key_inputs: &[usize],
        schema: &Schema,
        cell_of: impl Fn(usize) -> Cell,
    ) -> Self {
        let key =
            key_inputs.iter().map(|input| (schema.inputs[*input].name.clone(), cell_of(*input))).collect();
        let variables = bundles
            .iter()
            .filter(|bundle| bundle.key_inputs() == key_inputs)
            .map(|bundle| Variable { bundle: bundle.clone(), chosen: 0, allowed: Vec::new() })
            .collect();
        Self { key, variables, ..Self::default() }
    }

    /// Whether the two groups have the same key, however it is spelt.
    pub fn has_key_of(&self, other: &Self) -> bool {
        let folded = |(name, cell): &(String, Cell)| (name.clone(), cell.folded());
        self.key.iter().map(folded).eq(other.key.iter().map(folded))
    }

    pub(super) fn bits_per_reading(&self) -> f64 {
        self.bits / self.readings as f64
    }

    /// How many combinations of all the group's unknowns are allowed.
    pub fn combinations(&self) -> u64 {
        self.variables.iter().fold(1, |count, variable| count.saturating_mul(variable.allowed.len() as u64))
    }

    /// The values allowed for each unknown, in the order in which the unknowns are declared.
    pub fn allowed(&self) -> Vec<Allowed<'_>> {
        let mut by_unknown = Vec::new();
        for Variable { bundle, allowed, .. } in &self.variables {
            for (position, unknown) in bundle.unknowns.iter().enumerate() {
                let stride = bundle.stride(position);
                let count = unknown.values.count();
                let positions: BTreeSet<u64> =
                    allowed.iter().map(|combination| u64::from(*combination) / stride % count).collect();
                by_unknown.push(Allowed { unknown, positions: positions.into_iter().collect() });
            }
        }
        by_unknown.sort_by_key(|allowed| &allowed.unknown.place);
        by_unknown
    }

    /// Each unknown's input, with the value that the group is graded under.
    pub(super) fn chosen(&self) -> Vec<(usize, Cell)> {
        self.variables.iter().flat_map(|variable| variable.bundle.cells(variable.chosen)).collect()
    }

    /// Each unknown's input, with its value in one allowed combination. `number` must be below [`Self::combinations`].
    pub fn combination(&self, mut number: u64) -> Vec<(usize, Cell)> {
        let mut cells = Vec::new();
        for Variable { bundle, allowed, .. } in &self.variables {
            let count = allowed.len() as u64;
            cells.extend(bundle.cells(allowed[(number % count) as usize]));
            number /= count;
        }
        cells
    }
}

/// The groups that the readings up to this tier are in, not yet solved.
pub(super) fn find_groups(
    bundles: &[Arc<Bundle>],
    schema: &Schema,
    clues: &Clues,
    last_tier: Tier,
) -> BTreeMap<GroupKey, Group> {
    let key_input_lists = distinct_key_inputs(bundles);
    let mut groups = BTreeMap::new();
    for (clue, repeats) in clues.up_to(last_tier) {
        let cell_of = |input: usize| clue.cells[input].clone();
        for key_inputs in &key_input_lists {
            let Some(key) = GroupKey::of(key_inputs, cell_of) else { continue };
            let group =
                groups.entry(key).or_insert_with(|| Group::unsolved(bundles, key_inputs, schema, cell_of));
            group.readings += repeats.rows;
        }
    }
    groups
}
