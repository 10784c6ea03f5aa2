//! Differential evolution: a population moves by differences between its members, which shifts constants
//! together along the valleys where they trade off.

use super::axis::Axis;
use super::candidates::{Candidate, Measure};
use super::chain::{Chain, Point};

const POPULATION: usize = 192;
/// How many generations may pass without a gain.
const PATIENCE: usize = 20;

/// What a child's constants start from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Breeding {
    /// Its parent's, moved toward those of one of the best.
    TowardBest,
    /// Those of any member.
    Random,
}

impl Chain<'_> {
    fn offspring(
        &mut self,
        population: &[Point],
        parent: usize,
        elite: &[usize],
        breeding: Breeding,
    ) -> Candidate {
        let [a, b, c] = [(); 3].map(|()| &population[self.random.index(population.len())].candidate);
        let own = &population[parent].candidate;
        let leader = &population[elite[self.random.index(elite.len())]].candidate;
        let scale = 0.3 + 0.6 * self.random.f64();
        let crossover = if self.random.u64(..4) == 0 { 0.4 } else { 1.0 };
        let mut child = own.clone();
        for (index, axis) in self.land.axes.iter().enumerate() {
            if self.random.f64() >= crossover {
                continue;
            }
            let at = |candidate: &Candidate| axis.on_grid(candidate[index]) as f64;
            child[index] = if axis.is_numeric() {
                let base = if breeding == Breeding::TowardBest {
                    at(own) + scale * (at(leader) - at(own))
                } else {
                    at(c)
                };
                landing(at(own), base + scale * (at(a) - at(b)) + self.random.f64() - 0.5, axis.grid - 1)
            } else {
                match self.random.u64(..16) {
                    0 => self.random.u64(..axis.count()),
                    1 | 2 if axis.stages().is_some() => {
                        self.random.choice(axis.reorderings(own[index])).unwrap_or(own[index])
                    }
                    1 => axis.start,
                    3..7 => a[index],
                    7..10 => leader[index],
                    _ => own[index],
                }
            };
        }
        child
    }

    /// `stays` is how often an axis starts as it is in `from`, and not at random.
    pub fn evolve(&mut self, from: &Candidate, stays: f64, breeding: Breeding) -> Option<Point> {
        let size = POPULATION.min(self.room() / 8).max(4);
        if size > self.room() {
            return None;
        }
        let mut setting = |(axis, own): (&&Axis, &u64)| {
            if self.random.f64() < stays { *own } else { self.random.u64(..axis.count()) }
        };
        let members =
            (0..size).map(|_| self.land.axes.iter().zip(from).map(&mut setting).collect()).collect();
        let mut population = self.score(members)?;
        let (mut best, mut stale) = (f64::MAX, 0);
        let reserve = (self.room() / 3).max(size);
        while stale < PATIENCE && self.leaders.cost > 0 && self.room() > reserve {
            let mut ranked: Vec<usize> = (0..size).collect();
            ranked.sort_by(|a, b| population[*a].loss.total_cmp(&population[*b].loss));
            let level = population[ranked[size / 2]].loss + population[ranked[0]].loss;
            // A surprise is large even at its least, so there one bit is a gain.
            let gain = if self.land.measure == Measure::Surprise { 1.0 } else { best * 0.001 };
            (best, stale) = if level < best - gain { (level, 0) } else { (best, stale + 1) };
            let elite = &ranked[..size.div_ceil(6)];
            let children =
                (0..size).map(|parent| self.offspring(&population, parent, elite, breeding)).collect();
            for (parent, child) in population.iter_mut().zip(self.score(children)?) {
                if child.loss <= parent.loss {
                    *parent = child;
                }
            }
        }
        population.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss))
    }
}

/// The setting that a step from `from` ends on. One that would leave the grid goes halfway to its edge.
fn landing(from: f64, to: f64, last: u64) -> u64 {
    let setting = if to < -0.5 {
        from / 2.0
    } else if to > last as f64 + 0.5 {
        (from + last as f64 + 1.0) / 2.0
    } else {
        to.round()
    };
    (setting as u64).min(last)
}
