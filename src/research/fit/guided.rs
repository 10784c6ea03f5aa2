//! Searching a region too large to try whole. Far from the answer nearly every candidate misses every
//! value, so the search follows the size of the errors, while the leaders are kept by the true score.
//!
//! Each chain evolves a population by differences between its members, which moves constants together
//! along the valleys where they trade off, and then tries ever wider neighbourhoods of where it ended.

use super::axis::Axis;
use super::landscape::{Candidate, Cost, Flock, Region};
use super::leaders::{Leaders, changes};
use crate::base::progress::Progress;
use fastrand::Rng;
use rayon::prelude::*;

/// Chains in a round. Fixed, so that the result does not depend on the number of threads.
const CHAINS: u64 = 4;
const POPULATION: usize = 192;
const PATIENCE: usize = 20;
const LANES: usize = 1024;
/// The most candidates in one neighbourhood.
const NEIGHBOURS: usize = 4096;
/// The most steps each way along a valley.
const STRIDES: i64 = 128;

#[derive(Clone)]
struct Point {
    candidate: Candidate,
    cost: Cost,
    loss: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    SmallErrors,
    Score,
}

struct Chain<'a> {
    region: &'a Region<'a>,
    progress: &'a Progress,
    random: Rng,
    leaders: Leaders,
    /// Candidates that it may still try.
    left: u64,
}

/// Some axes, each with settings to try; every combination is a neighbour.
type Neighbourhood = Vec<(usize, Vec<u64>)>;

impl Chain<'_> {
    fn axis(&self, index: usize) -> &Axis {
        &self.region.land.axes[index]
    }

    fn spend(&mut self, candidates: usize) -> bool {
        let can = self.left >= candidates as u64 && !self.progress.is_interrupted();
        if can {
            self.left -= candidates as u64;
            self.progress.advance(candidates as u64);
        }
        can
    }

    fn score(&mut self, candidates: Vec<Candidate>) -> Vec<Point> {
        let (land, mut flock) = (self.region.land, Flock::of(&candidates[0], &self.region.axes));
        self.region.axes.iter().for_each(|axis| {
            flock.settings[*axis] = candidates.iter().map(|candidate| candidate[*axis]).collect()
        });
        flock.size = candidates.len();
        let scores = land.score(&flock, &self.region.units, true);
        self.leaders.offer(land, &flock, &candidates[0], &scores.costs);
        candidates
            .into_iter()
            .zip(scores.costs)
            .zip(scores.losses)
            .map(|((candidate, cost), loss)| Point { candidate, cost, loss })
            .collect()
    }

    fn score_one(&mut self, candidate: Candidate) -> Point {
        self.score(vec![candidate]).remove(0)
    }

    fn is_better(
        &self,
        goal: Goal,
        (cost, loss): (Cost, f64),
        candidate: impl Fn() -> Candidate,
        than: &Point,
    ) -> bool {
        match goal {
            Goal::SmallErrors => loss < than.loss - 1e-6,
            Goal::Score => {
                cost < than.cost
                    || (cost == than.cost
                        && changes(self.region.land, &candidate())
                            < changes(self.region.land, &than.candidate))
            }
        }
    }

    /// The best neighbour, if it is better. Only the values that read these axes are computed.
    fn explore(&mut self, from: &Point, neighbourhood: &Neighbourhood, goal: Goal) -> Option<Point> {
        let land = self.region.land;
        let size: usize = neighbourhood.iter().map(|(_, settings)| settings.len()).product();
        if !self.spend(size) {
            return None;
        }
        let units = land.units_reading(&neighbourhood.iter().map(|(axis, _)| *axis).collect::<Vec<_>>());
        let (mut flock, mut best) = (Flock::of(&from.candidate, &self.region.axes), None::<Point>);
        let before = land.score(&flock, &units, true);
        for first in (0..size).step_by(LANES) {
            let (numbers, mut stride) = (first..size.min(first + LANES), 1);
            for (axis, settings) in neighbourhood {
                flock.settings[*axis] =
                    numbers.clone().map(|number| settings[number / stride % settings.len()]).collect();
                stride *= settings.len();
            }
            flock.size = numbers.len();
            let mut scores = land.score(&flock, &units, true);
            scores.costs.iter_mut().for_each(|cost| *cost += from.cost - before.costs[0]);
            self.leaders.offer(land, &flock, &from.candidate, &scores.costs);
            for (lane, (cost, loss)) in scores.costs.into_iter().zip(scores.losses).enumerate() {
                let (loss, candidate) =
                    (loss + from.loss - before.losses[0], || flock.candidate(lane, &from.candidate));
                if self.is_better(goal, (cost, loss), candidate, best.as_ref().unwrap_or(from)) {
                    best = Some(Point { candidate: candidate(), cost, loss });
                }
            }
        }
        best
    }

    /// Up to about `most` settings of an axis: all of them, or the nearest and then ever sparser ones.
    fn around(&mut self, index: usize, setting: u64, most: usize) -> Vec<u64> {
        let axis = &self.region.land.axes[index];
        let mut settings: Vec<u64> = match () {
            () if axis.count() <= most as u64 => return (0..axis.count()).collect(),
            () if axis.stages().is_some() => axis.reorderings(setting),
            () if axis.is_numeric() => {
                let reach = if most > 32 { most / 4 } else { most / 2 } as i64;
                let growth = (axis.grid as f64 / reach as f64).powf(1.0 / reach as f64);
                let far = (1..=reach)
                    .filter(|_| most > 32)
                    .map(|power| (reach as f64 * growth.powi(power as i32)) as i64);
                (0..=reach)
                    .chain(far)
                    .flat_map(|by| [axis.shifted(setting, by), axis.shifted(setting, -by)])
                    .collect()
            }
            () => (0..axis.count()).collect(),
        };
        settings.extend((most > 8).then_some(axis.start));
        settings.sort_unstable();
        settings.dedup();
        if !axis.is_numeric() && settings.len() > most {
            self.random.shuffle(&mut settings);
            settings.truncate(most - 1);
            settings.push(setting);
        }
        settings
    }

    /// These axes together, each as widely as the limit on a neighbourhood allows.
    fn together(&mut self, from: &Point, axes: &[usize]) -> Neighbourhood {
        let mut axes = axes.to_vec();
        axes.sort_by_key(|axis| (self.axis(*axis).is_numeric(), self.axis(*axis).count()));
        let mut room = NEIGHBOURS as f64;
        let share = |(done, axis): (usize, &usize)| {
            let fair = room.powf(1.0 / (axes.len() - done) as f64).max(3.0) as usize;
            let settings = self.around(
                *axis,
                from.candidate[*axis],
                if self.axis(*axis).is_numeric() { fair } else { fair.max(9) },
            );
            room /= settings.len() as f64;
            (*axis, settings)
        };
        axes.iter().enumerate().map(share).collect()
    }

    /// Groups of axes to move at once, by how wide a move is wanted.
    fn groups(&mut self, from: &Point, width: usize) -> Vec<Vec<usize>> {
        let (region, axes) = (self.region, &self.region.axes);
        let (mut numeric, mut others): (Vec<usize>, Vec<usize>) =
            axes.iter().partition(|axis| self.axis(**axis).is_numeric());
        self.random.shuffle(&mut numeric);
        self.random.shuffle(&mut others);
        numeric.truncate(6);
        let mut groups: Vec<Vec<usize>> = match width {
            0 => return axes.iter().map(|axis| vec![*axis]).collect(),
            1 => [numeric.clone()]
                .into_iter()
                .chain(others.chunks(3).map(<[usize]>::to_vec))
                .chain(others.iter().map(|other| [&numeric[..numeric.len().min(5)], &[*other]].concat()))
                .collect(),
            _ => {
                // Pairs that meet in a value still missed; with none missed, pairs that might undo a change.
                let missed = region
                    .units
                    .iter()
                    .zip(region.land.unit_costs(&from.candidate, &region.units))
                    .filter(|(_, cost)| *cost > 0 || from.cost == 0);
                let pairs = missed.map(|(unit, _)| &region.land.units[*unit].axes).flat_map(|own| {
                    own.iter()
                        .flat_map(move |a| own.iter().filter(move |b| a < *b).map(move |b| vec![*a, *b]))
                });
                pairs.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
            }
        };
        groups.retain(|group| group.len() > 1);
        self.random.shuffle(&mut groups);
        groups.truncate(60);
        groups
    }

    fn polish(&mut self, mut point: Point, goal: Goal, widest: usize) -> Point {
        let mut width = 0;
        while width <= widest {
            let from = point.clone();
            for group in self.groups(&from, width) {
                // Single changes all start from one point, so that the one that does most is made first.
                let origin = if width == 0 && goal == Goal::Score && self.region.axes.len() <= 30 {
                    from.clone()
                } else {
                    point.clone()
                };
                let neighbourhood = self.together(&origin, &group);
                let found = self.explore(&origin, &neighbourhood, goal);
                point = found
                    .filter(|found| {
                        self.is_better(goal, (found.cost, found.loss), || found.candidate.clone(), &point)
                    })
                    .unwrap_or(point);
            }
            width = if point.candidate == from.candidate { width + 1 } else { 0 };
        }
        point
    }

    fn any_setting(&mut self, index: usize) -> u64 {
        self.random.u64(..self.region.land.axes[index].count())
    }

    fn offspring(
        &mut self,
        population: &[Point],
        parent: usize,
        elite: &[usize],
        is_greedy: bool,
    ) -> Candidate {
        let [a, b, c] = [(); 3].map(|()| &population[self.random.usize(..population.len())].candidate);
        let (own, leader) =
            (&population[parent].candidate, &population[elite[self.random.usize(..elite.len())]].candidate);
        let (scale, crossover) =
            (0.3 + 0.6 * self.random.f64(), if self.random.u8(..4) == 0 { 0.4 } else { 1.0 });
        let mut child = own.clone();
        for &index in &self.region.axes {
            let axis = &self.region.land.axes[index];
            let at = |candidate: &Candidate| axis.on_grid(candidate[index]) as f64;
            child[index] = if self.random.f64() >= crossover {
                continue;
            } else if axis.is_numeric() {
                let base = if is_greedy { at(own) + scale * (at(leader) - at(own)) } else { at(c) };
                let (aim, last) =
                    (base + scale * (at(a) - at(b)) + self.random.f64() - 0.5, (axis.grid - 1) as f64);
                (if aim < -0.5 {
                    at(own) / 2.0
                } else if aim > last + 0.5 {
                    (at(own) + last + 1.0) / 2.0
                } else {
                    aim.round()
                } as u64)
                    .min(axis.grid - 1)
            } else {
                match self.random.u8(..16) {
                    0 => self.any_setting(index),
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
    fn evolve(&mut self, from: &Candidate, stays: f64, is_greedy: bool) -> Option<Point> {
        let size = POPULATION.min(self.left as usize / 8).max(4);
        let member = |_| {
            let mut candidate = from.clone();
            self.region.axes.iter().for_each(|axis| {
                candidate[*axis] =
                    if self.random.f64() < stays { from[*axis] } else { self.any_setting(*axis) }
            });
            candidate
        };
        let members = (0..size).map(member).collect();
        let mut population = self.spend(size).then(|| self.score(members))?;
        let (mut best, mut stale) = (f64::MAX, 0);
        let reserve = self.left / 3;
        while stale < PATIENCE && self.leaders.cost > 0 && self.left > reserve && self.spend(size) {
            let mut elite: Vec<usize> = (0..size).collect();
            elite.sort_by(|a, b| population[*a].loss.total_cmp(&population[*b].loss));
            let median = population[elite[size / 2]].loss + population[elite[0]].loss;
            (best, stale) = if median < best * 0.999 { (median, 0) } else { (best, stale + 1) };
            let children = (0..size)
                .map(|parent| self.offspring(&population, parent, &elite[..size.div_ceil(6)], is_greedy))
                .collect();
            for (parent, child) in population
                .iter_mut()
                .zip(self.score(children))
                .filter(|(parent, child)| child.loss <= parent.loss)
            {
                *parent = child;
            }
        }
        population.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss))
    }

    /// Where constants trade off, the answer is one narrow dip in a long valley. This walks one constant
    /// away from the best so far, with the others following, and looks closely at the lowest place passed.
    fn walk_valleys(&mut self) {
        let (numeric, others): (Vec<usize>, Vec<usize>) =
            self.region.axes.iter().partition(|axis| self.axis(**axis).is_numeric());
        let Some(best) = self.leaders.best().cloned().filter(|_| (2..=5).contains(&numeric.len())) else {
            return;
        };
        for (&led, direction) in numeric.iter().flat_map(|axis| [(axis, 1), (axis, -1)]) {
            let (mut candidate, mut lowest) = (best.clone(), None::<Point>);
            for stride in 1..=STRIDES {
                let setting = self.axis(led).shifted(best[led], direction * stride);
                if setting == candidate[led] || self.leaders.cost == 0 || !self.spend(1) {
                    break;
                }
                candidate[led] = setting;
                let start = self.score_one(candidate);
                let point = self.follow(start, numeric.iter().copied().filter(|axis| *axis != led).collect());
                candidate = point.candidate.clone();
                let choices = self.together(&point, &others[..others.len().min(2)]);
                let chosen = (!others.is_empty()).then(|| self.explore(&point, &choices, Goal::SmallErrors));
                lowest = [lowest, chosen.flatten(), Some(point)]
                    .into_iter()
                    .flatten()
                    .min_by(|a, b| a.loss.total_cmp(&b.loss));
            }
            if let Some(lowest) = lowest {
                self.polish(lowest, Goal::SmallErrors, 1);
            }
        }
    }

    /// Small steps of these axes together, for as long as the errors shrink.
    fn follow(&mut self, mut point: Point, axes: Vec<usize>) -> Point {
        let most = if axes.len() > 3 { 3 } else { 5 };
        loop {
            let near =
                axes.iter().map(|axis| (*axis, self.around(*axis, point.candidate[*axis], most))).collect();
            match self.explore(&point, &near, Goal::SmallErrors) {
                Some(better) => point = better,
                None => return point,
            }
        }
    }

    fn finish(&mut self, widest: usize) {
        if let Some(best) = self.leaders.best().cloned() {
            let best = self.score_one(best);
            self.polish(best, Goal::Score, widest);
        }
    }

    fn run(mut self, number: u64, incumbent: &Candidate) -> (Leaders, u64) {
        let start = self.region.land.start();
        let end = match (number, number % CHAINS) {
            (0, _) => None,
            (1, _) => Some(self.score_one(start.clone())),
            (_, 0) => self.evolve(incumbent, 0.7, true),
            (_, 1) => self.evolve(&start, 0.5, false),
            (_, kind) => self.evolve(&start, 0.0, kind == 2),
        };
        match end {
            Some(end) => drop(self.polish(end, Goal::SmallErrors, 1)),
            None => drop(self.score_one(start)),
        }
        self.finish(if number == 0 { 2 } else { 1 });
        (self.leaders, self.left)
    }
}

fn chain<'a>(region: &'a Region, progress: &'a Progress, seed: u64, left: u64) -> Chain<'a> {
    Chain { region, progress, random: Rng::with_seed(seed), leaders: Leaders::default(), left }
}

/// A good candidate, cheaply, so that a complete search can drop most others at once.
pub(super) fn scout(region: &Region, budget: u64, progress: &Progress) -> Leaders {
    let mut chain = chain(region, progress, 0, budget);
    let start = chain.score_one(region.land.start());
    let end = chain.polish(start, Goal::SmallErrors, 0);
    let values: usize = region.units.iter().map(|unit| region.land.units[*unit].readings.len()).sum();
    if end.cost / super::landscape::MISS > values as u64 / 10
        && let Some(end) = chain.evolve(&end.candidate, 0.0, true)
    {
        chain.polish(end, Goal::SmallErrors, 0);
    }
    chain.leaders
}

/// Returns the leaders, and how many candidates were tried.
pub(super) fn search(region: &Region, budget: u64, seed: u64, progress: &Progress) -> (Leaders, u64) {
    let mut leaders = scout(region, 0, progress);
    let (mut left, mut confirmations) = (budget - budget / 8, 0);
    for round in 0.. {
        let share = (left / CHAINS).min((budget / 16).max(50_000));
        let incumbent = leaders.best().cloned().unwrap_or_default();
        let run = |number: u64| {
            chain(region, progress, seed.wrapping_mul(1_000_003).wrapping_add(number), share)
                .run(number, &incumbent)
        };
        let before = left;
        for (index, (found, unspent)) in (round * CHAINS..(round + 1) * CHAINS)
            .into_par_iter()
            .map(run)
            .collect::<Vec<_>>()
            .into_iter()
            .enumerate()
        {
            confirmations = if found.cost < leaders.cost {
                0
            } else {
                confirmations + u64::from(found.cost == leaders.cost && index > 0)
            };
            (leaders, left) = (leaders.merge(found), left - (share - unspent));
        }
        // A near miss is easy to find again and again, so it takes many fresh starts to settle for one.
        if leaders.cost == 0 || confirmations >= 16 || before - left < 32 || progress.is_interrupted() {
            break;
        }
    }
    let mut last = Chain { leaders, ..chain(region, progress, seed, (left + budget / 16).min(budget / 8)) };
    let held_back = left + budget / 8 - last.left;
    last.walk_valleys();
    last.left += held_back;
    last.finish(2);
    (last.leaders, budget - last.left)
}
