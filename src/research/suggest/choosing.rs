//! Chooses a few of the useful readings, which between them meet every goal.
//!
//! A goal is whatever a reading is wanted for: a part of the formula to reach, or a pair of versions to tell apart.

use crate::neighbours::reading_distance;
use engine::schema::Cell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// The effort of recording even the most familiar reading. Its unfamiliarity is added to this.
const BASE_EFFORT: f64 = 2.0;
/// Two readings that are nearer than this differ in just one number, and count as repeats of each other.
const REPEAT_DISTANCE: f64 = 1.0;

pub(super) struct UsefulReading<Goal> {
    pub inputs: Vec<Cell>,
    /// The goals that it meets, each with how well it does so, from 0 to 1.
    pub goals: Vec<(Goal, f64)>,
    /// How far it is from the recorded readings and from the defaults. A familiar reading is easier to record.
    pub unfamiliarity: f64,
}

/// How good a choice a reading is, after those that have been chosen.
struct Worth {
    meets_new_goal: bool,
    use_per_effort: f64,
}

impl Worth {
    fn compare(&self, second: &Self) -> Ordering {
        self.meets_new_goal
            .cmp(&second.meets_new_goal)
            .then(self.use_per_effort.total_cmp(&second.use_per_effort))
    }
}

impl<Goal: Ord> UsefulReading<Goal> {
    fn worth(&self, goals_met: &BTreeSet<Goal>, chosen: &[Self]) -> Worth {
        let new_goals = self.goals.iter().filter(|(goal, _)| !goals_met.contains(goal));
        let for_new_goals: f64 = new_goals.map(|(_, strength)| strength).sum();
        let for_best_goal = self.goals.iter().map(|(_, strength)| *strength).fold(0.0, f64::max);
        let repeats = chosen
            .iter()
            .filter(|earlier| reading_distance(&earlier.inputs, &self.inputs) < REPEAT_DISTANCE)
            .count();
        let effort = BASE_EFFORT + self.unfamiliarity + repeats as f64;
        Worth {
            meets_new_goal: for_new_goals > 0.0,
            use_per_effort: (for_new_goals + for_best_goal) / effort,
        }
    }
}

/// Chooses the best reading again and again, until every goal is met and there are at least `fewest`, or until there
/// are `most`.
pub(super) fn choose<Goal: Ord + Copy>(
    mut readings: Vec<UsefulReading<Goal>>,
    fewest: usize,
    most: usize,
) -> Vec<UsefulReading<Goal>> {
    let mut chosen = Vec::new();
    let mut goals_met = BTreeSet::new();
    while chosen.len() < most {
        let worths = readings.iter().map(|reading| reading.worth(&goals_met, &chosen)).enumerate();
        // `max_by` takes the last of those that tie, so going backwards gives the first.
        let Some((best, worth)) = worths.rev().max_by(|(_, a), (_, b)| a.compare(b)) else { break };
        if !worth.meets_new_goal && chosen.len() >= fewest {
            break;
        }
        let reading = readings.remove(best);
        goals_met.extend(reading.goals.iter().map(|(goal, _)| *goal));
        chosen.push(reading);
    }
    chosen
}

/// Every goal that some of these readings meets.
pub(super) fn goals_met_by<Goal: Ord + Copy>(readings: &[UsefulReading<Goal>]) -> BTreeSet<Goal> {
    readings.iter().flat_map(|reading| &reading.goals).map(|(goal, _)| *goal).collect()
}
