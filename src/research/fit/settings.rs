//! What `fit` is asked to vary, and how hard to look.

use super::vary::varied_cells;
use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::formula::{Checked, Freedom};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct FitSettings {
    /// Whether to vary the roundings.
    pub rounding: bool,
    /// Whether to vary the order of the stages in each pipeline.
    pub order: bool,
    /// Whether to try the other number models.
    pub numbers: bool,
    /// The text of each `--vary`.
    pub vary: Vec<String>,
    /// The only definitions that may vary. Empty for all.
    pub only: Vec<String>,
    /// The most candidates to try.
    pub budget: Option<u64>,
    pub seed: u64,
    /// The share of readings to keep from the search.
    pub holdout: f64,
    /// How many candidates that tie with the best are kept.
    pub ties: usize,
    /// How many fixed values are listed, and how many broken ones.
    pub listed: usize,
}

impl FitSettings {
    /// What the compiler is to leave open in this formula.
    pub(super) fn freedom(&self, tree: &Checked) -> Result<Freedom, Problems> {
        let definitions = &tree.formula.definitions;
        let mut problems = Problems::default();
        for name in self.only.iter().filter(|name| !definitions.contains_key(*name)) {
            let problem =
                Problem::new(format!("--only: the formula has no param, step, function or table `{name}`"));
            problems.push(problem.maybe_help(suggestion(name, definitions.keys().map(String::as_str))));
        }
        // Where two `--vary` name one cell, the later wins.
        let mut cells = BTreeMap::new();
        for text in &self.vary {
            for cell in problems.ok_or_record(varied_cells(text, tree)).unwrap_or_default() {
                if self.only.is_empty() || self.only.contains(&tree.tables[cell.address.table].name) {
                    cells.insert(cell.address, cell);
                }
            }
        }
        problems.into_result(Freedom {
            rounding: self.rounding,
            order: self.order,
            cells: cells.into_values().collect(),
            only: self.only.clone(),
        })
    }
}
