//! Sorting a formula's unknowns into bundles that must be solved together.

use super::evaluator::Evaluator;
use crate::base::limits::MAX_COMBINATIONS;
use crate::base::problem::Problem;
use crate::base::union_find::UnionFind;
use crate::base::wording::{listed, quoted, with_commas};
use crate::columns::Column;
use crate::formula::Unknown;
use crate::schema::{Cell, Choices};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Unknowns that have the same keys, and that one output reads together. Their combinations are numbered as by
/// [`Choices::combination`], and the limit on those keeps every number within a `u32`.
#[derive(Debug)]
pub(super) struct Bundle {
    pub unknowns: Vec<Unknown>,
    /// The declared values of each unknown.
    pub choices: Vec<Choices>,
}

impl Bundle {
    fn new(unknowns: Vec<Unknown>) -> Result<Self, Problem> {
        let bundle =
            Self { choices: unknowns.iter().map(|unknown| unknown.values.clone()).collect(), unknowns };
        if bundle.combination_count() <= MAX_COMBINATIONS {
            return Ok(bundle);
        }
        let names = listed(bundle.unknowns.iter().map(|unknown| quoted(&unknown.name)), "and");
        let limit = with_commas(MAX_COMBINATIONS);
        Err(Problem::new(format!(
            "the possible values of {names} are over the limit of {limit} combinations"
        ))
        .at(bundle.unknowns[0].place.clone())
        .help("make a range narrower, or give it a larger step"))
    }

    /// The inputs that tell the bundle's groups apart.
    pub fn key_inputs(&self) -> &[usize] {
        &self.unknowns[0].by
    }

    pub fn combination_count(&self) -> u64 {
        Choices::combinations(&self.choices)
    }

    /// How many consecutive combinations have the same value for the unknown at this position.
    pub fn stride(&self, position: usize) -> u64 {
        Choices::combinations(&self.choices[position + 1..])
    }

    /// The input that holds each unknown.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.unknowns.iter().map(|unknown| unknown.input)
    }

    /// Each unknown's input, with a column of its values in these combinations.
    pub fn columns(&self, combinations: &[u32]) -> impl Iterator<Item = (usize, Column)> {
        self.inputs().zip(Column::combinations(&self.choices, combinations.iter().copied().map(u64::from)))
    }

    /// Each unknown's input, with its value in this combination.
    pub fn cells(&self, combination: u32) -> impl Iterator<Item = (usize, Cell)> {
        self.inputs().zip(Choices::combination(&self.choices, combination.into()))
    }
}

/// Bundles the unknowns. Outputs that share a draw count as one output here.
pub(super) fn find_bundles(evaluator: &Evaluator) -> Result<Vec<Arc<Bundle>>, Problem> {
    let unknowns = &evaluator.compiled.program.unknowns;
    let unknown_in = |input: usize| unknowns.iter().position(|unknown| unknown.input == input);
    let mut linked = UnionFind::new(unknowns.len());
    for outputs in evaluator.compiled.outputs_sharing_draws() {
        let unknowns_read: Vec<usize> = evaluator.inputs_read(&outputs).filter_map(unknown_in).collect();
        for &first in &unknowns_read {
            for &second in &unknowns_read {
                if unknowns[first].by == unknowns[second].by {
                    linked.join(first, second);
                }
            }
        }
    }
    let mut bundles = Vec::new();
    for members in linked.groups() {
        let bundle = Bundle::new(members.iter().map(|member| unknowns[*member].clone()).collect())?;
        bundles.push(Arc::new(bundle));
    }
    Ok(bundles)
}

/// Each different list of key inputs among the bundles, in sorted order.
pub(super) fn distinct_key_inputs(bundles: &[Arc<Bundle>]) -> BTreeSet<&[usize]> {
    bundles.iter().map(|bundle| bundle.key_inputs()).collect()
}
