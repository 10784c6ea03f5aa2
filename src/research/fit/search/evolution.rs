//! Differential evolution. A population of candidates moves by the differences between its members, which shifts
//! constants together in the directions where they trade off.

use super::searcher::{Scored, Searcher, with_least_loss};
use crate::fit::space::{Axis, Candidate, Measure};
use engine::base::seeded::Seeded;

const LARGEST_POPULATION: u64 = 192;
const SMALLEST_POPULATION: u64 = 4;
/// The population is made small enough for the budget to pay for this many generations.
const FEWEST_GENERATIONS: u64 = 8;
/// This many generations may pass without a gain.
const PATIENCE: usize = 20;
/// One part in this many of the budget is left for the climb that follows.
const PARTS_FOR_ONE_KEPT_BACK: u64 = 3;
/// The best one in this many members are the elite.
const MEMBERS_PER_ELITE: usize = 6;
/// A generation gains if its loss falls by this share.
const LEAST_SHARE_GAINED: f64 = 0.001;
/// A surprise is large even at its least, so there a gain is measured in bits.
const LEAST_BITS_GAINED: f64 = 1.0;
/// A difference between members is scaled by a random amount, from the least up to the least plus the spread.
const LEAST_SCALE: f64 = 0.3;
const SCALE_SPREAD: f64 = 0.6;
/// One child in this many changes only some of its parent's axes, each with the chance below.
const CHILDREN_PER_PARTIAL_CHILD: u64 = 4;
const CHANCE_OF_CHANGE_IN_A_PARTIAL_CHILD: f64 = 0.4;

/// What a child's constants start from.
#[derive(Clone, Copy, PartialEq)]
pub enum Breeding {
    /// Its parent's constants, moved toward those of one of the elite.
    TowardBest,
    /// The constants of any member.
    Random,
}

/// The members that one child is made from.
struct Relatives<'a> {
    parent: &'a Candidate,
    elite: &'a Candidate,
    /// The child is moved by the difference from `minus` to `plus`.
    plus: &'a Candidate,
    minus: &'a Candidate,
    stranger: &'a Candidate,
}

/// Returns the best of the last generation. In the first, each axis has the setting of `from` with the chance
/// `likeness`, and otherwise a random one. None if the budget is too small, or after Ctrl-C.
pub fn evolve(
    searcher: &mut Searcher,
    from: &Candidate,
    likeness: f64,
    breeding: Breeding,
) -> Option<Scored> {
    let size =
        (searcher.candidates_left() / FEWEST_GENERATIONS).clamp(SMALLEST_POPULATION, LARGEST_POPULATION);
    if size > searcher.candidates_left() {
        return None;
    }
    let members = (0..size).map(|_| first_member(searcher, from, likeness)).collect();
    let mut population = searcher.score(members)?;
    let kept_back = (searcher.candidates_left() / PARTS_FOR_ONE_KEPT_BACK).max(size);
    let mut lowest_level = f64::MAX;
    let mut generations_without_gain = 0;
    while generations_without_gain < PATIENCE
        && !searcher.has_a_perfect_candidate()
        && searcher.candidates_left() > kept_back
    {
        let mut ranked: Vec<&Scored> = population.iter().collect();
        ranked.sort_by(|a, b| a.loss.total_cmp(&b.loss));
        // The level falls when either the best member or the middle one gets better.
        let level = ranked[ranked.len() / 2].loss + ranked[0].loss;
        let least_gain = match searcher.component.measure() {
            Measure::Surprise => LEAST_BITS_GAINED,
            Measure::Misses | Measure::ErrorSize => lowest_level * LEAST_SHARE_GAINED,
        };
        if level < lowest_level - least_gain {
            lowest_level = level;
            generations_without_gain = 0;
        } else {
            generations_without_gain += 1;
        }

        let elite = &ranked[..ranked.len().div_ceil(MEMBERS_PER_ELITE)];
        let children =
            population.iter().map(|parent| child_of(searcher, parent, &population, elite, breeding));
        let children: Vec<Candidate> = children.collect();
        for (parent, child) in population.iter_mut().zip(searcher.score(children)?) {
            if child.loss <= parent.loss {
                *parent = child;
            }
        }
    }
    with_least_loss(population)
}

fn first_member(searcher: &mut Searcher, from: &Candidate, likeness: f64) -> Candidate {
    let random = &mut searcher.random;
    let setting = |(axis, setting): (&&Axis, &u64)| {
        if random.f64() < likeness { *setting } else { random.u64(..axis.setting_count()) }
    };
    searcher.component.axes.iter().zip(from).map(setting).collect()
}

fn child_of(
    searcher: &mut Searcher,
    parent: &Scored,
    population: &[Scored],
    elite: &[&Scored],
    breeding: Breeding,
) -> Candidate {
    let random = &mut searcher.random;
    let relatives = Relatives {
        parent: &parent.candidate,
        plus: &population[random.index(population.len())].candidate,
        minus: &population[random.index(population.len())].candidate,
        stranger: &population[random.index(population.len())].candidate,
        elite: &elite[random.index(elite.len())].candidate,
    };
    let scale = LEAST_SCALE + SCALE_SPREAD * random.f64();
    let is_partial = random.u64(..CHILDREN_PER_PARTIAL_CHILD) == 0;
    let chance_of_change = if is_partial { CHANCE_OF_CHANGE_IN_A_PARTIAL_CHILD } else { 1.0 };

    let mut child = parent.candidate.clone();
    for (index, axis) in searcher.component.axes.iter().enumerate() {
        if random.f64() >= chance_of_change {
            continue;
        }
        child[index] = if axis.is_numeric() {
            relatives.number_for(axis, index, scale, breeding, random)
        } else {
            relatives.option_for(axis, index, random)
        };
    }
    child
}

impl Relatives<'_> {
    fn number_for(
        &self,
        axis: &Axis,
        index: usize,
        scale: f64,
        breeding: Breeding,
        random: &mut Seeded,
    ) -> u64 {
        let position = |candidate: &Candidate| axis.on_grid(candidate[index]) as f64;
        let parent = position(self.parent);
        let base = match breeding {
            Breeding::TowardBest => parent + scale * (position(self.elite) - parent),
            Breeding::Random => position(self.stranger),
        };
        // The random part rounds it up or down in proportion to its fraction.
        let aim = base + scale * (position(self.plus) - position(self.minus)) + random.f64() - 0.5;

        // A step that would leave the grid goes halfway to its edge.
        let last = axis.last_on_grid() as f64;
        let setting = if aim < -0.5 {
            parent / 2.0
        } else if aim > last + 0.5 {
            (parent + last + 1.0) / 2.0
        } else {
            aim.round()
        };
        (setting as u64).min(axis.last_on_grid())
    }

    /// Roundings, orders and options have no differences to move by, so a 16-sided die picks where the setting comes from.
    fn option_for(&self, axis: &Axis, index: usize, random: &mut Seeded) -> u64 {
        let parent = self.parent[index];
        match random.u64(..16) {
            0 => random.u64(..axis.setting_count()),
            1 | 2 if axis.is_order() => random.choice(axis.reorderings(parent)).unwrap_or(parent),
            1 => axis.start,
            3..7 => self.plus[index],
            7..10 => self.elite[index],
            _ => parent,
        }
    }
}
