//! From a smooth shape to exact formulas: plain constants, and a rounding of the result.

use super::exactness::Candidate;
use super::fitting::{Bench, Fitted, Point};
use super::plain;
use super::reshaping::{everywhere, under_one_root};
use super::snapping::Belief;
use super::style::Style;
use super::term::{Op, Term, number, product, sum};
use engine::number::Rounding;

const SNAPPINGS: usize = 10;
/// A value is aimed to lie this far inside its step of the grid, at most.
const HALF_STEP: f64 = 0.495;
/// One that lies further from its middle than this many steps is taken for a slip.
const ASTRAY: f64 = 1.3;

/// The term rounded to the grid.
pub(super) fn on_grid(term: &Term, rounding: Rounding, grid: f64) -> Term {
    if grid == 1.0 {
        return term.clone().within(Op::Round(rounding));
    }
    product([number(grid), product([number(1.0 / grid), term.clone()]).within(Op::Round(rounding))])
}

/// The stretch that the most of these unit stretches share, given their starts.
fn most_shared(mut starts: Vec<f64>) -> Option<[f64; 2]> {
    starts.sort_by(f64::total_cmp);
    let last_within = |first: usize| starts.partition_point(|start| *start < starts[first] + 1.0 - 1e-7) - 1;
    let first = (0..starts.len()).max_by_key(|first| last_within(*first) - first)?;
    Some([starts[last_within(first)], starts[first] + 1.0])
}

impl Bench<'_> {
    /// The term as it is, rounded each usual way, and rounded with the offset that suits the most rows.
    pub fn endings(&mut self, term: &Term, style: Style) -> Vec<Candidate> {
        let (grid, mut endings) = (self.samples.grid, vec![term.clone()]);
        let usual = [Rounding::Floor, Rounding::HalfUp, Rounding::Ceil];
        endings.extend(usual.map(|rounding| on_grid(term, rounding, grid)));
        let bare = sum(term.operands(Op::Sum).iter().filter(|part| part.constant().is_none()).cloned());
        let starts: Vec<f64> = self
            .tape
            .evaluate(&bare, self.samples)
            .iter()
            .zip(&self.samples.seen)
            .map(|(own, seen)| (seen - own) / grid)
            .collect();
        if let Some([low, high]) =
            starts.iter().all(|start| start.abs() < 1e14).then(|| most_shared(starts)).flatten()
        {
            let shifted =
                |rounding, by: f64| on_grid(&sum([bare.clone(), number(by * grid)]), rounding, grid);
            // Each rounding is a floor with an offset of its own.
            for (rounding, own) in usual.into_iter().zip([0.0, 0.5, 1.0 - 1e-7]) {
                let whole = (low - own - 1e-9).ceil();
                endings.extend(
                    (whole + own < high).then(|| sum([on_grid(&bare, rounding, grid), number(whole * grid)])),
                );
            }
            endings.push(shifted(
                Rounding::Floor,
                low.floor() + plain::between(low - low.floor(), high - low.floor() - 1e-6),
            ));
            endings.push(shifted(Rounding::Floor, plain::between(low, high - 1e-6)));
        }
        endings.iter().map(|ending| self.judged(style.tidied(ending))).collect()
    }

    pub fn finished(&mut self, fitted: &Fitted, style: Style) -> Vec<Candidate> {
        let Some(belief) = self.belief(fitted) else { return Vec::new() };
        let mut terms: Vec<Term> = belief
            .clone()
            .snapped(SNAPPINGS)
            .iter()
            .map(|own| style.tidied(&own.applied(&fitted.term)))
            .collect();
        self.tape.effort += (SNAPPINGS * 3000 * belief.means.len().pow(2)) as u64;
        terms.extend(self.squeezed(fitted, belief).map(|term| style.tidied(&term)));
        let rooted = terms.first().map(|term| {
            everywhere(term, |_, node| {
                Vec::from_iter((node.op == Op::Product).then(|| under_one_root(&node.parts)).flatten())
            })
        });
        terms.extend(rooted.iter().flatten().map(|term| style.tidied(&term.map_free(&mut Op::Number))));
        let mut candidates: Vec<Candidate> =
            terms.iter().flat_map(|term| self.endings(term, style)).collect();
        candidates.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        candidates
    }

    /// Plain constants under which every value lies within its step of the grid. That pins them down far
    /// more closely than least squares do.
    fn squeezed(&mut self, fitted: &Fitted, mut belief: Belief) -> Option<Term> {
        let (_, point) = self.load(&fitted.term, fitted.shift)?;
        let is_heeded: Vec<bool> =
            point.errors.iter().map(|error| error.abs() < ASTRAY * self.samples.grid).collect();
        if 10 * is_heeded.iter().filter(|is_heeded| **is_heeded).count() < 9 * is_heeded.len() {
            return None;
        }
        belief = self.within_steps(&fitted.term, belief, &is_heeded)?;
        while let Some((index, mut options)) = belief.surest() {
            let (mean, deviation) = (belief.means[index], belief.deviation(index));
            options.truncate(4);
            options.extend(
                [0.5, 0.1, 0.01, 0.001]
                    .map(|reach| (plain::between(mean - reach * deviation, mean + reach * deviation), 0.0)),
            );
            belief = options.into_iter().find_map(|option| {
                self.within_steps(&fitted.term, belief.given(index, option), &is_heeded)
            })?;
        }
        Some(belief.applied(&fitted.term))
    }

    /// The belief with its free constants moved until no heeded row is outside its step; none if they cannot be.
    fn within_steps(&mut self, term: &Term, mut belief: Belief, is_heeded: &[bool]) -> Option<Belief> {
        let grid = self.samples.grid;
        let (places, mut point) = self.load(&belief.applied(term), belief.means[belief.means.len() - 1])?;
        let beyond = |point: &Point, half: f64| -> Vec<f64> {
            let each = point.errors.iter().zip(is_heeded);
            each.map(
                |(error, is_heeded)| {
                    if *is_heeded { error - error.clamp(-half * grid, half * grid) } else { 0.0 }
                },
            )
            .collect()
        };
        let mut damping = 1e-6;
        for _ in 0..20 {
            if beyond(&point, 0.500_001).iter().all(|excess| *excess == 0.0) {
                belief.set_free(&point.constants);
                return Some(belief);
            }
            let errors = beyond(&point, HALF_STEP);
            let weights: Vec<f64> = errors
                .iter()
                .zip(is_heeded)
                .map(|(excess, is_heeded)| {
                    f64::from(*is_heeded) * if *excess == 0.0 { 1e2 } else { 1e6 } / grid.powi(2)
                })
                .collect();
            let excess = Point { errors, constants: point.constants.clone() };
            let (matrix, right) = self.equations(&places, &excess, &weights);
            let cost =
                |point: &Point| beyond(point, HALF_STEP).iter().map(|excess| excess * excess).sum::<f64>();
            point = self.move_by((&matrix, &right), &places, &point, &mut damping, cost)?;
        }
        None
    }
}
