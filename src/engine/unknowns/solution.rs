//! Every group of one version, solved, and its values in a batch of readings.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::allowance;
use super::clues::{Clues, Tier};
use super::cost::Cost;
use super::group::{Bundle, Group};
use super::puzzle::{Key, Puzzle, bundles, families, groups, key_of, puzzles};
use super::search::{Best, Search};
use super::terms::Engine;
use crate::base::linked::Linked;
use crate::base::no_answer::NoAnswer;
use crate::base::problem::Problem;
use crate::base::wording::{joined, listed, quoted};
use crate::columns::Column;
use crate::grade::{Allowance, Compiled, Condition, Solved};
use crate::schema::{Cell, Schema};

#[derive(Default)]
pub struct Solution {
    bundles: Vec<Arc<Bundle>>,
    /// In order, each that of the group in the same place.
    keys: Vec<Key>,
    pub groups: Vec<Group>,
    /// Of the values that depend on an unknown.
    cost: Cost,
    /// In simple operations.
    pub effort: u64,
    /// The outputs whose odds cannot be tested.
    untested_outputs: Vec<usize>,
    /// For each group, once `record_allowances` has been called.
    allowances: Vec<Allowance>,
}

/// With fewer readings, a value that was picked to suit them makes them look likelier than they are.
const READINGS_TO_TRUST: u64 = 100;

/// A puzzle's best, what each of its terms costs under that, and the effort spent.
type Answer = (Best, Vec<Cost>, u64);

fn answer(puzzle: &Puzzle) -> Result<Answer, NoAnswer> {
    let mut search = Search::new(puzzle);
    let best = search.run()?;
    let costs = if best.cost.misses == 0 {
        vec![Cost::default(); puzzle.terms.len()]
    } else {
        search.term_costs(&best.chosen)?
    };
    Ok((best, costs, search.effort))
}

impl Solution {
    /// From the clues of the tiers up to `last`.
    pub fn new(
        compiled: &Compiled,
        applies: Option<&Condition>,
        clues: &Clues,
        last: Tier,
    ) -> Result<Self, Problem> {
        if compiled.program.unknowns.is_empty() {
            return Ok(Self::default());
        }
        let engine = Engine::new(compiled, applies);
        let bundles = bundles(&engine)?;
        let groups = groups(&engine, &bundles, clues, last);
        let puzzles = puzzles(&engine, &groups, clues, last);
        let (keys, groups) = groups.into_iter().unzip();
        let mut solution = Self { bundles, keys, groups, ..Self::default() };
        // One puzzle past a limit may be one of thousands, and each would take as long to give up.
        let answers: Result<Vec<Answer>, _> =
            puzzles.par_iter().map(|puzzle| answer(puzzle).map_err(|limit| (puzzle, limit))).collect();
        for (puzzle, answer) in
            puzzles.iter().zip(answers.map_err(|(puzzle, limit)| refusal(puzzle, &limit))?)
        {
            solution.take(puzzle, answer);
        }
        if !solution.is_fit_for_odds() {
            let is_unknown = |input: usize| compiled.program.unknowns.iter().any(|own| own.input == input);
            solution.untested_outputs = (0..compiled.results.len())
                .filter(|output| engine.reads(&[*output]).any(is_unknown))
                .collect();
        }
        Ok(solution)
    }

    /// Each group's values lean a little toward its readings, and over many groups that would reject a true formula.
    fn is_fit_for_odds(&self) -> bool {
        self.groups.len() == 1
            || self
                .groups
                .iter()
                .all(|group| group.combinations() == 1 && group.readings >= READINGS_TO_TRUST)
    }

    fn take(&mut self, puzzle: &Puzzle, (mut best, costs, effort): Answer) {
        (self.cost, self.effort) = (self.cost + best.cost, self.effort + effort);
        let mut has_exact_value = puzzle.terms.is_empty();
        for (term, cost) in puzzle.terms.iter().zip(costs) {
            let (values, [misses, _]) = (term.weight.rows * term.outputs.len() as u64, cost.counts());
            has_exact_value |= misses < values;
            let mut groups: Vec<usize> =
                term.variables.iter().map(|variable| puzzle.places[*variable].0).collect();
            groups.dedup();
            for group in groups {
                self.groups[group].values += values;
                self.groups[group].misses += misses;
            }
        }
        // Values that all miss everything tie, but no reading speaks for them.
        if !has_exact_value {
            (best.allowed, best.tie_bits) = (best.chosen.clone(), 0.0);
        }
        let declared_bits: f64 = puzzle.bundles.iter().map(|bundle| libm::log2(bundle.size() as f64)).sum();
        for (variable, number) in best.chosen {
            let (group, position) = puzzle.places[variable];
            self.groups[group].variables[position].chosen = number;
            self.groups[group].bits += (declared_bits - best.tie_bits).max(0.0) / puzzle.places.len() as f64;
        }
        for (variable, number) in best.allowed {
            let (group, position) = puzzle.places[variable];
            self.groups[group].variables[position].allowed.push(number);
        }
    }

    /// Works out what snapshots hold of each group. The clues and the tier are those that it was solved from.
    pub fn record_allowances(&mut self, clues: &Clues, last: Tier) {
        let mut linked = Linked::new(self.groups.len());
        // Each reading counts under the first of its groups.
        let mut readings = vec![0; self.groups.len()];
        for ((cells, _), weight) in clues.0.iter().filter(|((_, tier), _)| *tier <= last) {
            if let [first, others @ ..] = &self.positions_of(|input| cells[input].clone())[..] {
                readings[*first] += weight.rows;
                others.iter().for_each(|other| linked.join(*first, *other));
            }
        }
        for members in linked.groups() {
            let total = members.iter().map(|member| readings[*member]).sum();
            members.iter().for_each(|member| readings[*member] = total);
        }
        self.allowances = self
            .groups
            .par_iter()
            .zip(readings)
            .map(|(group, count)| allowance::of_group(group, count))
            .collect();
    }

    /// Where the groups of a reading with these inputs are among them all.
    fn positions_of(&self, cell: impl Fn(usize) -> Cell) -> Vec<usize> {
        let mut found: Vec<usize> = self
            .bundles
            .iter()
            .filter_map(|bundle| self.keys.binary_search(&key_of(bundle.by(), &cell)?).ok())
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The groups that a reading with these inputs is in.
    pub fn groups_of(&self, cell: impl Fn(usize) -> Cell) -> Vec<&Group> {
        self.positions_of(cell).into_iter().map(|group| &self.groups[group]).collect()
    }

    /// The groups that a reading with these inputs would be the first of. They allow all that is declared.
    pub fn groups_begun_by(&self, schema: &Schema, cell: impl Fn(usize) -> Cell) -> Vec<Group> {
        let mut groups = Vec::new();
        for by in families(&self.bundles) {
            if key_of(by, &cell).is_some_and(|key| self.keys.binary_search(&key).is_err()) {
                let mut group = Group::unsolved(&self.bundles, by, schema, &cell);
                for variable in &mut group.variables {
                    variable.allowed = (0..variable.bundle.size() as u32).collect();
                }
                groups.push(group);
            }
        }
        groups
    }

    /// The values for rows with these inputs. A key that no reading has spoken for gets the least.
    pub fn columns_for(&self, inputs: &[Column], count: usize) -> Solved {
        Self::columns_by_row(inputs, count, |_| self)
    }

    /// As `columns_for`, where each row has its own solution of one formula.
    pub fn columns_by_row<'a>(
        inputs: &[Column],
        count: usize,
        solution: impl Fn(usize) -> &'a Self,
    ) -> Solved {
        if count == 0 || solution(0).bundles.is_empty() {
            return Solved::default();
        }
        let mut cells: BTreeMap<usize, Vec<Cell>> = Default::default();
        let mut bits = Vec::with_capacity(count);
        let mut allowances = Vec::with_capacity(count);
        for row in 0..count {
            let solution = solution(row);
            let cell = |input: usize| inputs[input].get(row);
            for bundle in &solution.bundles {
                let has_key = key_of(bundle.by(), cell).is_some();
                bundle.cells(0).for_each(|(input, least)| {
                    cells.entry(input).or_default().push(if has_key { least } else { Cell::Blank })
                });
            }
            let positions = solution.positions_of(cell);
            let groups = || positions.iter().map(|group| &solution.groups[*group]);
            for (input, value) in groups().flat_map(Group::chosen) {
                cells.entry(input).or_default()[row] = value;
            }
            bits.push(groups().map(Group::bits_for_each_reading).sum());
            let recorded = positions.iter().filter_map(|group| solution.allowances.get(*group).copied());
            allowances.push(recorded.reduce(allowance::of_both));
        }
        Solved {
            columns: cells.into_iter().map(|(input, cells)| (input, Column::from_iter(cells))).collect(),
            bits,
            allowances,
            untested_outputs: solution(0).untested_outputs.clone(),
        }
    }
}

fn refusal(puzzle: &Puzzle, limit: &NoAnswer) -> Problem {
    let unknowns: indexmap::IndexSet<&str> =
        puzzle.bundles.iter().flat_map(|bundle| &bundle.unknowns).map(|own| own.name.as_str()).collect();
    let names = listed(unknowns.into_iter().map(quoted), "and");
    let linked = (puzzle.places.len() > 1).then_some(", whose groups share readings");
    let problem = Problem::new(format!("solving for {names}{} goes {limit}", joined(linked, "")));
    problem
        .at(puzzle.bundles[0].unknowns[0].place.clone())
        .help("narrow a range, or add readings that settle some of them")
}
