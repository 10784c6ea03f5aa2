//! One key's unknowns, and what its readings allow for them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::columns::Column;
use crate::formula::Unknown;
use crate::schema::{Cell, Choices, Schema};

/// Unknowns with the same keys that meet in some output. Their combinations are numbered from the least.
#[derive(Debug)]
pub(super) struct Bundle {
    pub unknowns: Vec<Unknown>,
    pub choices: Vec<Choices>,
}

impl Bundle {
    pub fn by(&self) -> &[usize] {
        &self.unknowns[0].by
    }

    pub fn size(&self) -> u64 {
        Choices::combinations(&self.choices)
    }

    /// How many combinations in a row have the same value of the unknown at this position.
    pub fn stride(&self, position: usize) -> u64 {
        Choices::combinations(&self.choices[position + 1..])
    }

    /// Each unknown's input, with its values in these combinations.
    pub fn columns(&self, numbers: &[u32]) -> impl Iterator<Item = (usize, Column)> {
        let columns = Column::combinations(&self.choices, numbers.iter().map(|number| u64::from(*number)));
        self.unknowns.iter().map(|unknown| unknown.input).zip(columns)
    }

    pub fn cells(&self, number: u32) -> impl Iterator<Item = (usize, Cell)> {
        self.unknowns
            .iter()
            .map(|unknown| unknown.input)
            .zip(Choices::combination(&self.choices, number.into()))
    }
}

/// One bundle of one group.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub bundle: Arc<Bundle>,
    /// The combination that the group is graded under.
    pub chosen: u32,
    /// Those that miss no more than it does, in order.
    pub allowed: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Each key's name and value, as its first reading spells it.
    pub key: Vec<(String, Cell)>,
    pub(super) variables: Vec<Variable>,
    pub readings: u64,
    /// How many values were seen, and how many of them miss.
    pub values: u64,
    pub misses: u64,
    /// What it takes to tell its values among those declared.
    pub(super) bits: f64,
}

/// What a group's readings allow for one unknown.
pub struct Allowed<'a> {
    pub unknown: &'a Unknown,
    /// Among the values declared, in order.
    pub positions: Vec<u64>,
}

impl Allowed<'_> {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.positions.iter().map(|position| self.unknown.values.nth(*position))
    }
}

impl Group {
    /// The group of a reading with these inputs, for the unknowns that have the keys `by`. It allows nothing yet.
    pub(super) fn unsolved(
        bundles: &[Arc<Bundle>],
        by: &[usize],
        schema: &Schema,
        cell: impl Fn(usize) -> Cell,
    ) -> Self {
        let variable =
            |bundle: &Arc<Bundle>| Variable { bundle: bundle.clone(), chosen: 0, allowed: Vec::new() };
        Self {
            key: by.iter().map(|input| (schema.inputs[*input].name.clone(), cell(*input))).collect(),
            variables: bundles.iter().filter(|bundle| bundle.by() == by).map(variable).collect(),
            ..Self::default()
        }
    }

    pub fn has_key_of(&self, other: &Self) -> bool {
        let folded = |(name, cell): &(String, Cell)| (name.clone(), cell.folded());
        self.key.iter().map(folded).eq(other.key.iter().map(folded))
    }

    pub(super) fn bits_for_each_reading(&self) -> f64 {
        self.bits / self.readings as f64
    }

    pub fn combinations(&self) -> u64 {
        self.variables.iter().fold(1, |count, own| count.saturating_mul(own.allowed.len() as u64))
    }

    /// In the order of their declarations.
    pub fn allowed(&self) -> Vec<Allowed<'_>> {
        let mut all = Vec::new();
        for Variable { bundle, allowed, .. } in &self.variables {
            for (position, unknown) in bundle.unknowns.iter().enumerate() {
                let (stride, count) = (bundle.stride(position), unknown.values.count());
                let positions: BTreeSet<u64> =
                    allowed.iter().map(|number| u64::from(*number) / stride % count).collect();
                all.push(Allowed { unknown, positions: positions.into_iter().collect() });
            }
        }
        all.sort_by_key(|own| &own.unknown.place);
        all
    }

    /// Each unknown's input, with the value that the group is graded under.
    pub(super) fn chosen(&self) -> Vec<(usize, Cell)> {
        self.variables.iter().flat_map(|own| own.bundle.cells(own.chosen)).collect()
    }

    /// The allowed combination with this number, below `combinations`, in the form of `chosen`.
    pub fn combination(&self, mut number: u64) -> Vec<(usize, Cell)> {
        let mut cells = Vec::new();
        for Variable { bundle, allowed, .. } in &self.variables {
            cells.extend(bundle.cells(allowed[(number % allowed.len() as u64) as usize]));
            number /= allowed.len() as u64;
        }
        cells
    }
}
