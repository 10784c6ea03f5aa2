//! A constant for each name, or for each pair of values of two choices.
//!
//! The commonest names show where in the formula the constant stands. It is then measured for every name, and scaled to
//! a whole number. With those numbers as one more input, the rest is an ordinary search.

use super::lattice::{EFFORT_OF_A_SCAN, Lattice, Measured};
use super::splitting::{WITHOUT_DRAWS, by_parts};
use crate::columns::{Column, Derivation, NameTable, Samples};
use crate::constants::{FitOptions, Fitted, fit_constants};
use crate::polish::{Candidate, misses};
use crate::search::{QUICK, Solution, Solver, best_of};
use crate::shapes::Vocabulary;
use crate::tree::{Mode, Op, Tape, Tree, free, input, number, product, sum, unrounded};
use crate::workspace::Workspace;
use research::median;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The search for the shape sees this many names.
const COMMONEST_NAMES: usize = 8;
const MOST_SHAPES_MEASURED: usize = 6;
const MOST_LATTICES_SOLVED: usize = 2;
const ROUNDS_OF_MEASURING: usize = 8;
/// A row whose error is this many times the median is taken for a mistake.
const ERROR_OF_A_MISTAKE: f64 = 5.0;
const DEVIATION_OVER_MEDIAN: f64 = 1.4;
/// In steps of the grid. A rounding may be hidden in errors that are smaller.
const LEAST_TYPICAL_ERROR: f64 = 0.05;
/// A reader minds a constant in the formula far more than some digits in its table.
const WEIGHT_OF_A_TABLE: f64 = 0.2;
const MOST_ROUNDS_OF_NUDGING: usize = 3;
const NUDGES: [f64; 7] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0];

struct Names<'a> {
    samples: &'a Samples,
    keys: &'a [usize],
    /// Each name's key and rows, the commonest first.
    rows: Vec<(Vec<usize>, Vec<usize>)>,
    /// The column that the constants will have.
    column: usize,
}

/// Whole constants, and a shape that reads them.
struct Guess {
    constants: Vec<f64>,
    hint: Tree,
    gain: f64,
}

/// The best formula that has a table by these columns.
pub fn with_a_table(solver: &mut Solver, samples: &Samples, keys: &[usize]) -> Option<Solution> {
    let names = Names::new(samples, keys);
    let mut guesses = names.guesses(solver);
    guesses.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    guesses.dedup_by(|a, b| a.constants == b.constants);
    let mut best: Option<(Candidate, Samples)> = None;
    for guess in guesses.into_iter().take(MOST_LATTICES_SOLVED) {
        let Some((candidate, samples)) = names.solved(solver, guess) else { continue };
        let is_solved = candidate.solves(&samples);
        if best.as_ref().is_none_or(|(best, _)| candidate.bits < best.bits) {
            best = Some((candidate, samples));
        }
        if is_solved {
            break;
        }
    }
    best.map(|(candidate, samples)| Solution::new(samples, candidate.tree))
}

impl<'a> Names<'a> {
    fn new(samples: &'a Samples, keys: &'a [usize]) -> Self {
        let mut rows: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
        for row in 0..samples.len() {
            rows.entry(NameTable::key_of(keys, samples, row)).or_default().push(row);
        }
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|(_, rows)| Reverse(rows.len()));
        Self { samples, keys, rows, column: samples.columns.len() }
    }

    /// From a value for each name, the value for each row.
    fn by_row(&self, value_of_name: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut values = vec![0.0; self.samples.len()];
        for (name, (_, rows)) in self.rows.iter().enumerate() {
            rows.iter().for_each(|row| values[*row] = value_of_name(name));
        }
        values
    }

    fn with_table(&self, constants: &[f64]) -> Samples {
        let constants = self.rows.iter().map(|(key, _)| key.clone()).zip(constants.iter().copied()).collect();
        self.samples
            .hiding(self.keys)
            .with_derived(Derivation::Table(NameTable { keys: self.keys.to_vec(), constants }))
    }

    fn guesses(&self, solver: &mut Solver) -> Vec<Guess> {
        let count = self.rows.len().min(COMMONEST_NAMES);
        let names = self.by_row(|name| name as f64);
        let with_names = self.samples.hiding(self.keys).with_column(Column::new(names.clone(), Some(count)));
        let common = with_names.filtered(|row| names[row] < count as f64);
        let for_each_name = |start: f64| Tree::new(Op::Choice(self.column), vec![free(start); count]);
        let mut seeds = Solver::seeds(&common, &[]);
        seeds.extend(
            seeds.clone().into_iter().flat_map(|seed| {
                [product([seed.clone(), for_each_name(1.0)]), sum([seed, for_each_name(0.0)])]
            }),
        );
        let shapes = solver.grow(&common, Mode::Fresh, Vocabulary::Arithmetic, &seeds, 4.0 * QUICK).shapes;

        let with_one_constant =
            shapes.iter().filter_map(|shape| self.with_constant_as_input(&shape.fitted, &common));
        let mut keys = FxHashSet::default();
        let different = with_one_constant.filter(|(shape, _)| keys.insert(shape.tree.key()));
        let shapes: Vec<(Fitted, f64)> = different.take(MOST_SHAPES_MEASURED).collect();
        let guesses = solver.map(self.samples, &shapes, |workspace, (shape, start)| {
            self.guesses_for(workspace, shape.clone(), *start)
        });
        guesses.into_iter().flatten().collect()
    }

    /// The shape with an input in place of the one part that depends only on the name, and a typical value for that.
    fn with_constant_as_input(&self, shape: &Fitted, common: &Samples) -> Option<(Fitted, f64)> {
        let nodes = shape.tree.nodes();
        let places = (0..nodes.len()).filter(|place| nodes[*place].columns() == [self.column]);
        let place = places.clone().next()?;
        if places.clone().any(|other| other >= place + nodes[place].size()) {
            return None;
        }
        let typical = median(Tape::default().evaluate(nodes[place], common));
        Some((
            Fitted {
                tree: Mode::Fresh
                    .ready_to_fit(&unrounded(&shape.tree.with_node_at(place, input(self.column)))),
                ..*shape
            },
            typical,
        ))
    }

    /// The constant that the game keeps may be a multiple of the one measured, or of its reciprocal.
    fn guesses_for(&self, workspace: &mut Workspace, mut shape: Fitted, start: f64) -> Option<Vec<Guess>> {
        let mut measured = vec![Measured { value: start, deviation: 0.0 }; self.rows.len()];
        for round in 0..ROUNDS_OF_MEASURING {
            let samples =
                self.samples.with_column(Column::new(self.by_row(|name| measured[name].value), None));
            workspace.on_other_rows(&samples, |workspace| {
                // The other constants are fitted again only once the names' are near.
                if 2 * round >= ROUNDS_OF_MEASURING {
                    shape = fit_constants(workspace, &shape.tree, FitOptions::from_afar(shape.noise.growth))?;
                }
                self.measure_again(workspace, &shape, &mut measured)
            })?;
        }
        let reciprocal = |measured: &Measured| Measured {
            value: 1.0 / measured.value,
            deviation: measured.deviation / measured.value.powi(2),
        };
        let reciprocals = measured.iter().map(reciprocal).collect();
        workspace.spend(2 * EFFORT_OF_A_SCAN);
        let guess = |(values, exponent): (Vec<Measured>, f64)| {
            let lattice = Lattice::of(&values)?;
            let unscaled = product([free(lattice.spacing), sum([input(self.column), free(lattice.phase)])])
                .power(exponent);
            let constants = values.iter().map(|measured| lattice.whole(measured.value)).collect();
            Some(Guess {
                constants,
                hint: shape.tree.with_input_as(self.column, &unscaled),
                gain: lattice.gain,
            })
        };
        Some([(measured, 1.0), (reciprocals, -1.0)].into_iter().filter_map(guess).collect())
    }

    /// One step of Newton's method for each name.
    fn measure_again(
        &self,
        workspace: &mut Workspace,
        shape: &Fitted,
        measured: &mut [Measured],
    ) -> Option<()> {
        let errors = shape.errors(workspace)?;
        workspace.tape.differentiate(workspace.samples);
        let slopes = workspace
            .tape
            .slopes(shape.tree.nodes().iter().position(|node| node.op == Op::Input(self.column))?);
        let sizes: Vec<f64> = errors.iter().map(|error| error.abs()).collect();
        let typical = median(&sizes).max(LEAST_TYPICAL_ERROR * workspace.samples.grid);
        for ((_, rows), measured) in self.rows.iter().zip(measured) {
            let steps: Vec<f64> = rows.iter().map(|row| errors[*row] / slopes[*row]).collect();
            let rough = median(&steps);
            let is_sound =
                |row: &&usize| (errors[**row] - rough * slopes[**row]).abs() <= ERROR_OF_A_MISTAKE * typical;
            let total =
                |term: &dyn Fn(usize) -> f64| rows.iter().filter(is_sound).map(|row| term(*row)).sum::<f64>();
            let weight = total(&|row| slopes[row].powi(2));
            measured.value +=
                if weight > 0.0 { total(&|row| slopes[row] * errors[row]) / weight } else { rough };
            measured.deviation = DEVIATION_OVER_MEDIAN * typical / weight.sqrt();
        }
        Some(())
    }

    fn solved(
        &self,
        solver: &mut Solver,
        Guess { mut constants, hint, .. }: Guess,
    ) -> Option<(Candidate, Samples)> {
        let mut samples = self.with_table(&constants);
        let mut best = by_parts(solver, &samples, &[hint], |solver, samples, hints, share| {
            solver.line(samples, hints, share.min(2.0 * QUICK))
        })?;
        for _ in 0..MOST_ROUNDS_OF_NUDGING {
            let nudged = self.nudged(&best.tree, &constants);
            if nudged == constants && best.solves(&samples) {
                break;
            }
            samples = self.with_table(&nudged);
            best = solver.best_polished(&samples, [best.tree], Mode::Fresh)?;
            if !best.solves(&samples) {
                let again = by_parts(solver, &samples, std::slice::from_ref(&best.tree), WITHOUT_DRAWS);
                best = best_of([Some(best), again])?;
            }
            if std::mem::replace(&mut constants, nudged) == constants {
                break;
            }
        }
        self.with_plainest_table(solver, &best.tree, &constants)
    }

    /// Each constant moved a little, if that makes more of its rows exact.
    fn nudged(&self, tree: &Tree, constants: &[f64]) -> Vec<f64> {
        let names = self.by_row(|name| name as f64);
        let misses_by_name = NUDGES.map(|nudge| {
            let mut counts = vec![0; constants.len()];
            let samples =
                self.samples.with_column(Column::new(self.by_row(|name| constants[name] + nudge), None));
            misses(tree, &samples).iter().for_each(|miss| counts[names[miss.row] as usize] += 1);
            counts
        });
        let best_nudge = |name: usize| {
            (0..NUDGES.len())
                .min_by_key(|nudge| misses_by_name[*nudge][name])
                .map_or(0.0, |nudge| NUDGES[nudge])
        };
        (0..constants.len()).map(|name| constants[name] + best_nudge(name)).collect()
    }

    /// A constant of the formula may move into the table or out of it, as in `100 * x / (100 + armour)`.
    fn with_plainest_table(
        &self,
        solver: &mut Solver,
        tree: &Tree,
        constants: &[f64],
    ) -> Option<(Candidate, Samples)> {
        let mut changes = vec![(1.0, 0.0), (-1.0, 0.0)];
        for constant in tree.nodes().into_iter().filter_map(Tree::constant) {
            changes.extend([(1.0, constant), (1.0, -constant), (-1.0, constant), (constant, 0.0)]);
        }
        let mut tried = Vec::new();
        for (scale, offset) in
            changes.into_iter().filter(|(scale, offset)| *scale != 0.0 && offset.fract() == 0.0)
        {
            let samples = self
                .with_table(&constants.iter().map(|constant| scale * constant + offset).collect::<Vec<_>>());
            let old = sum([product([number(1.0 / scale), input(self.column)]), number(-offset / scale)]);
            tried.push((
                solver
                    .judged(&samples, [Mode::Fresh.tidied(&tree.with_input_as(self.column, &old))])
                    .pop()?,
                samples,
            ));
        }
        let bits = |(candidate, samples): &(Candidate, Samples)| {
            candidate.bits - (1.0 - WEIGHT_OF_A_TABLE) * samples.columns[self.column].bits
        };
        tried.into_iter().min_by(|a, b| bits(a).total_cmp(&bits(b)))
    }
}
