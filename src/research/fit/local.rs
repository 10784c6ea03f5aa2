//! Improving a candidate by trying what lies around it.

use super::candidates::{Candidate, Candidates, Cost};
use super::chain::{Chain, Point};
use engine::number::Rounding;
use std::collections::BTreeSet;

const LANES: usize = 1024;
/// The most candidates in one neighbourhood.
const NEIGHBOURS: usize = 4096;
/// The most groups of axes that are tried in one pass.
const GROUPS: usize = 60;
/// With more axes than this in one value, its pairs are drawn at random.
const PAIRED_AXES: usize = 100;
/// The most steps each way along a valley.
const STRIDES: i64 = 128;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Objective {
    SmallErrors,
    Score,
}

/// How many axes move at once, narrowest first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    Single,
    /// The constants together, alone and with each other axis; and the other axes in threes.
    Group,
    /// Two that meet in a value.
    Pair,
}

/// Some axes, each with settings to try; every combination is a neighbour.
type Neighbourhood = Vec<(usize, Vec<u64>)>;

impl Chain<'_> {
    fn is_better(
        &self,
        objective: Objective,
        (cost, loss): (Cost, f64),
        changes: impl Fn() -> usize,
        than: &Point,
    ) -> bool {
        match objective {
            Objective::SmallErrors => loss < than.loss - 1e-6,
            Objective::Score => {
                cost < than.cost || (cost == than.cost && changes() < self.land.changes(&than.candidate))
            }
        }
    }

    /// The best neighbour, if it is better. Only the values that read these axes are computed.
    fn explore(
        &mut self,
        from: &Point,
        neighbourhood: &Neighbourhood,
        objective: Objective,
    ) -> Option<Point> {
        let land = self.land;
        let size: usize = neighbourhood.iter().map(|(_, settings)| settings.len()).product();
        if size > self.room() {
            return None;
        }
        let units = land.units_reading(&neighbourhood.iter().map(|(axis, _)| *axis).collect::<Vec<_>>());
        let (mut candidates, mut best) = (Candidates::one(&from.candidate), None::<Point>);
        let before = self.measure(&candidates, &units)?;
        for first in (0..size).step_by(LANES) {
            let (numbers, mut stride) = (first..size.min(first + LANES), 1);
            for (axis, settings) in neighbourhood {
                candidates.settings[*axis] =
                    numbers.clone().map(|number| settings[number / stride % settings.len()]).collect();
                stride *= settings.len();
            }
            candidates.size = numbers.len();
            let mut scores = self.measure(&candidates, &units)?;
            for cost in &mut scores.costs {
                *cost = cost.saturating_add(from.cost.saturating_sub(before.costs[0]));
            }
            self.leaders.offer(land, &candidates, &scores.costs);
            for (lane, (cost, loss)) in scores.costs.into_iter().zip(scores.losses).enumerate() {
                let (loss, changes) =
                    (loss + from.loss - before.losses[0], || land.changes(&candidates.get(lane)));
                if self.is_better(objective, (cost, loss), changes, best.as_ref().unwrap_or(from)) {
                    best = Some(Point { candidate: candidates.get(lane), cost, loss });
                }
            }
        }
        best
    }

    /// Up to about `most` settings of an axis: all of them, or the nearest and then ever sparser ones.
    fn around(&mut self, index: usize, setting: u64, most: usize) -> Vec<u64> {
        let axis = self.land.axes[index];
        if axis.count() <= most as u64 {
            return (0..axis.count()).collect();
        }
        let mut settings: Vec<u64> = if axis.stages().is_some() {
            axis.reorderings(setting)
        } else if axis.is_numeric() {
            let shifts = shifts(most, axis.grid).into_iter();
            shifts.flat_map(|by| [axis.shifted(setting, by), axis.shifted(setting, -by)]).collect()
        } else {
            (0..axis.count()).collect()
        };
        if most > 8 {
            settings.push(axis.start);
        }
        settings.sort_unstable();
        settings.dedup();
        if !axis.is_numeric() && settings.len() > most {
            self.random.shuffle(&mut settings);
            settings.truncate(most - 1);
            settings.push(setting);
        }
        settings
    }

    /// These axes together, each as widely as the limit on a neighbourhood and the budget allow.
    fn together(&mut self, from: &Point, axes: &[usize]) -> Neighbourhood {
        let (all, mut axes) = (&self.land.axes, axes.to_vec());
        axes.sort_by_key(|axis| (all[*axis].is_numeric(), all[*axis].count()));
        let (mut room, mut neighbourhood) = (NEIGHBOURS.min(self.room() / 4) as f64, Vec::new());
        for (done, axis) in axes.iter().enumerate() {
            let fair = room.powf(1.0 / (axes.len() - done) as f64).max(3.0) as usize;
            let most = if all[*axis].is_numeric() { fair } else { fair.max(Rounding::ALL.len()) };
            let settings = self.around(*axis, from.candidate[*axis], most);
            room /= settings.len() as f64;
            neighbourhood.push((*axis, settings));
        }
        neighbourhood
    }

    /// The groups of axes to move at once.
    fn groups(&mut self, from: &Point, kind: Move) -> Vec<Vec<usize>> {
        let (mut numeric, mut others) = self.axes_by_kind();
        self.random.shuffle(&mut numeric);
        self.random.shuffle(&mut others);
        numeric.truncate(6);
        let mut groups: Vec<Vec<usize>> = match kind {
            Move::Single => return (0..self.land.axes.len()).map(|axis| vec![axis]).collect(),
            Move::Group => {
                let with_constants = |other: &usize| [&numeric[..numeric.len().min(5)], &[*other]].concat();
                let threes = others.chunks(3).map(<[usize]>::to_vec);
                [numeric.clone()].into_iter().chain(threes).chain(others.iter().map(with_constants)).collect()
            }
            Move::Pair => self.pairs(from).into_iter().map(Vec::from).collect(),
        };
        groups.retain(|group| group.len() > 1);
        self.random.shuffle(&mut groups);
        groups.truncate(GROUPS);
        groups
    }

    /// Pairs that meet in a value still missed; with none missed, pairs that might undo a change.
    fn pairs(&mut self, from: &Point) -> BTreeSet<[usize; 2]> {
        let costs = self.land.unit_costs(&from.candidate, &self.land.all_units()).unwrap_or_default();
        let missed = self.land.units.iter().zip(costs).filter(|(_, cost)| *cost > 0 || from.cost == 0);
        let mut pairs = BTreeSet::new();
        for axes in missed.map(|(unit, _)| &unit.axes).collect::<BTreeSet<_>>() {
            let mut axes = axes.clone();
            if axes.len() > PAIRED_AXES {
                self.random.shuffle(&mut axes);
                axes.truncate(GROUPS.isqrt() * 2);
            }
            pairs.extend(axes.iter().flat_map(|a| axes.iter().filter(move |b| a < *b).map(|b| [*a, *b])));
        }
        pairs
    }

    /// Tries ever wider moves, up to `widest`, and starts again from the narrowest after each gain.
    pub fn polish(&mut self, mut point: Point, objective: Objective, widest: Move) -> Point {
        let mut kind = Move::Single;
        while self.room() > 0 {
            let next = self.pass(&point, kind, objective);
            kind = match kind {
                _ if next.candidate != point.candidate => Move::Single,
                _ if kind == widest => break,
                Move::Single => Move::Group,
                Move::Group | Move::Pair => Move::Pair,
            };
            point = next;
        }
        point
    }

    fn pass(&mut self, from: &Point, kind: Move, objective: Objective) -> Point {
        // A few single changes all start from one point, so that the one that does most is made first.
        let starts_afresh =
            kind == Move::Single && objective == Objective::Score && self.land.axes.len() <= 30;
        let mut best = from.clone();
        for group in self.groups(from, kind) {
            let origin = if starts_afresh { from } else { &best };
            let neighbourhood = self.together(origin, &group);
            if let Some(found) = self.explore(origin, &neighbourhood, objective)
                && self.is_better(
                    objective,
                    (found.cost, found.loss),
                    || self.land.changes(&found.candidate),
                    &best,
                )
            {
                best = found;
            }
        }
        best
    }

    /// Polishes the best so far by its score.
    pub fn finish(&mut self, widest: Move) {
        if let Some(best) = self.leaders.best().cloned().and_then(|best| self.score_one(best)) {
            self.polish(best, Objective::Score, widest);
        }
    }

    /// Where constants trade off, the answer is one narrow dip in a long valley. This walks each constant
    /// away from the best so far, with the others following, and looks closely at the lowest place passed.
    pub fn walk_valleys(&mut self) {
        let (numeric, _) = self.axes_by_kind();
        let Some(best) = self.leaders.best().cloned() else { return };
        if !(2..=5).contains(&numeric.len()) {
            return;
        }
        for (&led, direction) in numeric.iter().flat_map(|axis| [(axis, 1), (axis, -1)]) {
            let passed = self.walk(best.clone(), led, direction);
            if let Some(lowest) = passed.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss)) {
                self.polish(lowest, Objective::SmallErrors, Move::Group);
            }
        }
    }

    fn walk(&mut self, mut candidate: Candidate, led: usize, direction: i64) -> Vec<Point> {
        let (mut followers, others) = self.axes_by_kind();
        followers.retain(|axis| *axis != led);
        let (start, mut passed) = (candidate[led], Vec::new());
        for stride in 1..=STRIDES {
            let setting = self.land.axes[led].shifted(start, direction * stride);
            if setting == candidate[led] || self.leaders.cost == 0 || self.room() == 0 {
                break;
            }
            candidate[led] = setting;
            let Some(stepped) = self.score_one(candidate) else { break };
            let point = self.follow(stepped, &followers);
            candidate = point.candidate.clone();
            if !others.is_empty() {
                let choices = self.together(&point, &others[..others.len().min(2)]);
                passed.extend(self.explore(&point, &choices, Objective::SmallErrors));
            }
            passed.push(point);
        }
        passed
    }

    /// Moves each of these axes in turn, near and far, for as long as the errors shrink.
    pub fn descend(&mut self, mut point: Point, axes: &[usize]) -> Point {
        loop {
            let before = point.loss;
            for axis in axes {
                let near = vec![(*axis, self.around(*axis, point.candidate[*axis], 36))];
                point = self.explore(&point, &near, Objective::SmallErrors).unwrap_or(point);
            }
            if point.loss > before - 0.001 {
                return point;
            }
        }
    }

    /// Small steps of these axes together, for as long as the errors shrink.
    fn follow(&mut self, mut point: Point, axes: &[usize]) -> Point {
        let most = if axes.len() > 3 { 3 } else { 5 };
        loop {
            let near =
                axes.iter().map(|axis| (*axis, self.around(*axis, point.candidate[*axis], most))).collect();
            match self.explore(&point, &near, Objective::SmallErrors) {
                Some(better) => point = better,
                None => return point,
            }
        }
    }
}

/// About `most / 2` distances on a grid: the nearest, and where there is room ever further ones.
fn shifts(most: usize, grid: u64) -> Vec<i64> {
    if most <= 32 {
        return (0..=most as i64 / 2).collect();
    }
    let reach = most as i64 / 4;
    let growth = (grid as f64 / reach as f64).powf(1.0 / reach as f64);
    (0..=reach).chain((1..=reach).map(|power| (reach as f64 * growth.powi(power as i32)) as i64)).collect()
}
