//! Changing one thing in a formula, and keeping the change if it is better.
//!
//! Three searches do this, each on its own kind of formula: `edits` on text, `fit` on the settings of params and
//! roundings, and `discover` on trees of doubles. The changes that they try are in [`crate::small_changes`].

use engine::base::progress::Progress;

/// What a climb is after.
pub trait Goal<T> {
    fn is_better(&self, candidate: &T, than: &T) -> bool;

    /// Whether the step from `current` to `next` is worth taking.
    fn gains_enough(&self, next: &T, current: &T) -> bool {
        self.is_better(next, current)
    }
}

/// The usual goal: a lower cost, in steps that each save at least `least_gain`.
pub struct LowerCost<T> {
    pub cost: fn(&T) -> f64,
    pub least_gain: f64,
}

impl<T> Goal<T> for LowerCost<T> {
    fn is_better(&self, candidate: &T, than: &T) -> bool {
        (self.cost)(candidate) < (self.cost)(than)
    }

    fn gains_enough(&self, next: &T, current: &T) -> bool {
        self.is_better(next, current) && (self.cost)(next) + self.least_gain <= (self.cost)(current)
    }
}

/// For `most_steps`, where something else ends the climb, such as a budget.
pub const NO_STEP_LIMIT: usize = usize::MAX;

/// Moves to the best neighbour again and again, until that gains too little, the steps run out or the user
/// interrupts. Among equally good neighbours the first wins.
///
/// A search that scores thousands of neighbours at once may hand over only the best of them.
pub fn climb<T, Neighbours: IntoIterator<Item = T>>(
    start: T,
    goal: &impl Goal<T>,
    most_steps: usize,
    progress: &Progress,
    mut neighbours_of: impl FnMut(&T) -> Neighbours,
) -> T {
    let mut current = start;
    for _ in 0..most_steps {
        if progress.is_interrupted() {
            break;
        }
        let neighbours = neighbours_of(&current).into_iter();
        match neighbours.reduce(|best, next| if goal.is_better(&next, &best) { next } else { best }) {
            Some(best) if goal.gains_enough(&best, &current) => current = best,
            _ => break,
        }
    }
    current
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_climb_stops_at_a_small_gain_at_its_limit_and_on_an_interrupt() {
        let progress = Progress::default();
        let goal = LowerCost { cost: |value: &f64| *value, least_gain: 2.0 };
        let climbed = |most_steps| climb(16.0, &goal, most_steps, &progress, |at| [at * 2.0, at / 2.0]);
        assert_eq!(climbed(NO_STEP_LIMIT), 2.0);
        assert_eq!(climbed(1), 8.0);
        progress.interrupt();
        assert_eq!(climbed(NO_STEP_LIMIT), 16.0);
    }
}
