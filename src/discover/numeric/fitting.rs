//! Fitting a term's free constants, by Levenberg and Marquardt's method with weights that follow the errors.

use super::noise::{Growths, Noise};
use super::samples::{Samples, distinct};
use super::tape::Tape;
use super::term::{Op, Term};
use super::vectors::{Matrix, dot, times};

const ROUNDS: usize = 25;
/// A rounding of the result shifts it by about this share of the grid, which no constant should have to make up for.
const USUAL_SHIFT: f64 = 0.4;

/// The samples, with what is needed to work on them.
pub(super) struct Bench<'a> {
    pub samples: &'a Samples,
    pub growths: &'a Growths,
    pub tape: Tape,
}

#[derive(Clone, Debug)]
pub(super) struct Fitted {
    pub term: Term,
    /// What is added to it, for the rounding of the result.
    pub shift: f64,
    pub noise: Noise,
    /// Of the errors.
    pub bits: f64,
}

/// Where a fit stands: the free constants, and last the shift.
#[derive(Clone)]
pub(super) struct Point {
    pub constants: Vec<f64>,
    /// Seen less predicted.
    pub errors: Vec<f64>,
}

/// How a fit is to start.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub growth: usize,
    /// Whether its first rounds heed every error.
    pub is_blunt: bool,
    /// It is given up once it is plain that it will not come below these bits.
    pub to_beat: f64,
}

impl<'a> Bench<'a> {
    pub fn new(samples: &'a Samples, growths: &'a Growths) -> Self {
        Self { samples, growths, tape: Tape::default() }
    }

    /// For the term on the tape. None where some row has no finite value.
    pub fn point(&mut self, places: &[usize], constants: Vec<f64>) -> Option<Point> {
        places.iter().zip(&constants).for_each(|(place, value)| self.tape.set(*place, Op::Free(*value)));
        let shift = constants[places.len()];
        let errors: Vec<f64> = self
            .tape
            .run(self.samples)
            .iter()
            .zip(&self.samples.seen)
            .map(|(own, seen)| seen - own - shift)
            .collect();
        self.tape.effort += 8 * errors.len() as u64;
        (dot(&errors, &errors) < 1e100).then_some(Point { constants, errors })
    }

    /// Puts the term on the tape. Returns the places of its free constants, and where they stand.
    pub fn load(&mut self, term: &Term, shift: f64) -> Option<(Vec<usize>, Point)> {
        self.tape.load(term);
        let places = self.tape.free_places();
        let value = |place: &usize| if let Op::Free(value) = self.tape.op(*place) { value } else { 0.0 };
        let point = self.point(&places, places.iter().map(value).chain([shift]).collect())?;
        Some((places, point))
    }

    /// The normal equations at the point that was run last.
    pub fn equations(&mut self, places: &[usize], point: &Point, weights: &[f64]) -> (Matrix, Vec<f64>) {
        self.tape.differentiate(self.samples);
        let (ones, shift) = (self.tape.slopes(0), places.len());
        let columns: Vec<&[f64]> =
            places.iter().map(|place| self.tape.slopes(*place)).chain([ones]).collect();
        let (mut matrix, mut right) = (Matrix::zeros(columns.len()), Vec::new());
        for (row, column) in columns.iter().enumerate() {
            let weighted = times(column, weights);
            right.push(dot(&weighted, &point.errors));
            for (other, column) in columns[..=row].iter().enumerate() {
                let cell = dot(&weighted, column);
                (matrix.cells[row * (shift + 1) + other], matrix.cells[other * (shift + 1) + row]) =
                    (cell, cell);
            }
        }
        let pull = (USUAL_SHIFT * self.samples.grid).powi(-2);
        matrix.cells[shift * (shift + 2)] += pull;
        right[shift] -= pull * point.constants[shift];
        self.tape.effort += (weights.len() as u64 + 30) * (4 + (shift as u64 + 2).pow(2) / 3);
        (matrix, right)
    }

    /// One step that lessens `cost`, with more damping until it does.
    pub fn step(
        &mut self,
        places: &[usize],
        point: &Point,
        weights: &[f64],
        damping: &mut f64,
        cost: impl Fn(&Point) -> f64,
    ) -> Option<Point> {
        let (matrix, right) = self.equations(places, point, weights);
        self.move_by((&matrix, &right), places, point, damping, cost)
    }

    pub fn move_by(
        &mut self,
        (matrix, right): (&Matrix, &[f64]),
        places: &[usize],
        point: &Point,
        damping: &mut f64,
        cost: impl Fn(&Point) -> f64,
    ) -> Option<Point> {
        let before = cost(point);
        for _ in 0..5 {
            let moved = matrix.factored(*damping).map(|factor| {
                factor.solve(right).iter().zip(&point.constants).map(|(by, own)| own + by).collect()
            });
            if let Some(next) =
                moved.and_then(|constants| self.point(places, constants)).filter(|next| cost(next) < before)
            {
                *damping = (*damping / 30.0).max(1e-13);
                return Some(next);
            }
            *damping = (*damping * 30.0).max(1e-5);
        }
        None
    }

    fn descend(&mut self, term: &Term, start: Start) -> Option<Fitted> {
        let ((places, mut point), growths, mut damping) = (self.load(term, 0.0)?, self.growths, 1e-9);
        let shift_bits =
            |point: &Point| 0.72 * (point.constants[places.len()] / (USUAL_SHIFT * growths.grid)).powi(2);
        let mut bits = f64::MAX;
        for round in 0..ROUNDS {
            let (noise, is_blunt) = (growths.noise(&point.errors, start.growth), start.is_blunt && round < 3);
            let now = growths.bits(&point.errors, noise);
            let gain = std::mem::replace(&mut bits, now) - now;
            if !is_blunt
                && round > 3 * usize::from(start.is_blunt)
                && (gain < 0.2 || (round > 3 && now - 6.0 * gain > start.to_beat))
            {
                break;
            }
            let next = if is_blunt {
                let weights = growths.blunt_weights(&point.errors, noise);
                self.step(&places, &point, &weights, &mut damping, |point| {
                    dot(&times(&point.errors, &weights), &point.errors)
                })
            } else {
                let weights = growths.weights(&point.errors, noise);
                self.step(&places, &point, &weights, &mut damping, |point| {
                    growths.bits(&point.errors, noise) + shift_bits(point)
                })
            };
            match next {
                Some(next) => point = next,
                None if is_blunt => point = self.point(&places, point.constants)?,
                None => break,
            }
        }
        let ((noise, bits), mut constants) = (growths.best(&point.errors), point.constants.iter());
        let term = term.map_free(&mut |old| Op::Free(constants.next().copied().unwrap_or(old)));
        self.tape.effort += 60 * point.errors.len() as u64;
        Some(Fitted { term, shift: point.constants[places.len()], noise, bits: bits + shift_bits(&point) })
    }

    pub fn fit(&mut self, term: &Term, start: Start) -> Option<Fitted> {
        let mut fitted = self.descend(term, start)?;
        for _ in 0..3 {
            let (noise, shift, growths) = (fitted.noise, fitted.shift, self.growths);
            let row_cost = |row: usize, error: f64| {
                libm::log2(
                    3.0 * noise.variance + (error - shift).powi(2) * growths.precisions[noise.growth][row],
                )
            };
            let Some(moved) = self.with_better_threshold(&fitted.term, row_cost) else { break };
            match self.descend(&moved, Start { is_blunt: false, ..start }) {
                Some(next) if next.bits < fitted.bits => fitted = next,
                _ => break,
            }
        }
        Some(fitted)
    }

    /// The term with each threshold where the rows cost least, given their errors. None if they are there already.
    pub fn with_better_threshold(
        &mut self,
        term: &Term,
        row_cost: impl Fn(usize, f64) -> f64,
    ) -> Option<Term> {
        let (mut better, nodes) = (None::<Term>, term.nodes());
        for (place, node) in nodes.iter().enumerate() {
            let Op::From(threshold) = node.op else { continue };
            self.tape.load(better.as_ref().unwrap_or(term));
            let [below, from] = [f64::MAX, f64::MIN].map(|forced| {
                self.tape.set(place, Op::From(forced));
                let errors =
                    self.tape.run(self.samples).iter().zip(&self.samples.seen).map(|(own, seen)| seen - own);
                errors.enumerate().map(|(row, error)| row_cost(row, error).min(1e3)).collect::<Vec<f64>>()
            });
            self.tape.effort += 150 * below.len() as u64;
            if let Some([last_below, first]) = best_cut(self.tape.values(place + 1), &below, &from)
                && !(last_below < threshold && threshold <= first)
            {
                better.get_or_insert_with(|| term.clone()).at_mut(place).op =
                    Op::From(plain_cut(last_below, first));
            }
        }
        better
    }
}

/// The subjects on either side of the cut that costs least.
fn best_cut(subjects: &[f64], below: &[f64], from: &[f64]) -> Option<[f64; 2]> {
    let values = distinct(subjects);
    let mut added = vec![0.0; values.len()];
    for ((subject, below), from) in subjects.iter().zip(below).zip(from) {
        added[values.partition_point(|value| value < subject)] += below - from;
    }
    let costs = added.iter().scan(0.0, |cost, added| {
        *cost += added;
        Some(*cost)
    });
    values.windows(2).zip(costs).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ends, _)| [ends[0], ends[1]])
}

/// A threshold that the first of these is below and the second is not.
pub(super) fn plain_cut(below: f64, from: f64) -> f64 {
    if below.fract() != 0.0 || from.fract() != 0.0 {
        return super::plain::between(below + (from - below) * 1e-3, from);
    }
    // Between whole numbers, `> 15` is as plain as `>= 15`.
    let [least, most] =
        [super::plain::between(below + 1.0, from).round(), super::plain::between(below, from - 1.0).round()];
    if super::plain::bits(most) < super::plain::bits(least) { most + 1.0 } else { least }
}
