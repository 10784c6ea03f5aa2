//! What `fit` is asked to vary, and how hard to look.

use super::vary::varied_cells;
use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::formula::{Checked, Freedom};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct FitSettings {
    pub rounding: bool,
    pub order: bool,
    pub numbers: bool,
    pub vary: Vec<String>,
    pub only: Vec<String>,
    pub budget: Option<u64>,
    pub seed: u64,
    /// The share of readings to keep from the search.
    pub holdout: f64,
    /// How many ties to keep, and how many readings that are fixed and that are broken.
    pub ties: usize,
    pub listed: usize,
}

impl FitSettings {
    pub(super) fn freedom(&self, tree: &Checked) -> Result<Freedom, Problems> {
        let (definitions, mut problems) = (&tree.formula.definitions, Problems::default());
        for name in self.only.iter().filter(|name| !definitions.contains_key(*name)) {
            let problem =
                Problem::new(format!("--only: the formula has no param, step, function or table `{name}`"));
            problems.push(problem.maybe_help(suggestion(name, definitions.keys().map(String::as_str))));
        }
        // Where two name one cell, the later wins.
        let cells = self.vary.iter().filter_map(|text| problems.keep(varied_cells(text, tree))).flatten();
        let mut cells: BTreeMap<_, _> = cells.map(|cell| (cell.address, cell)).collect();
        cells.retain(|address, _| {
            self.only.is_empty() || self.only.contains(&tree.tables[address.table].name)
        });
        problems.or(Freedom {
            rounding: self.rounding,
            order: self.order,
            cells: cells.into_values().collect(),
            only: self.only.clone(),
        })
    }
}
