//! Placing the threshold of a branch such as `if level < 16`.

use crate::math::distinct;
use crate::tree::{Op, Tree};
use crate::workspace::Workspace;
use research::plain_numbers::{constant_bits, plainest_between};

/// No row costs more than this, so that one with no answer does not spoil the totals.
const MOST_COST_OF_A_ROW: f64 = 1e3;
/// A threshold keeps this share of its gap clear of the value below it.
const CLEARANCE: f64 = 1e-3;
/// The effort, for each row, of placing one threshold.
const EFFORT_OF_PLACING: u64 = 150;

/// Two values that follow each other in a column, so that any threshold between them splits the rows alike.
#[derive(Clone, Copy)]
pub struct Gap {
    pub below: f64,
    pub above: f64,
}

impl Gap {
    pub fn middle(self) -> f64 {
        self.below.midpoint(self.above)
    }

    fn holds(self, threshold: f64) -> bool {
        self.below < threshold && threshold <= self.above
    }

    pub fn plainest_threshold(self) -> f64 {
        let Self { below, above } = self;
        if below.fract() != 0.0 || above.fract() != 0.0 {
            return plainest_between(below + (above - below) * CLEARANCE, above);
        }
        // Between whole numbers, `<= 15` is as plain as `< 15`.
        let first_above = plainest_between(below + 1.0, above).round();
        let last_below = plainest_between(below, above - 1.0).round();
        if constant_bits(last_below) < constant_bits(first_above) { last_below + 1.0 } else { first_above }
    }
}

/// The tree with each threshold where the rows cost least. None if they are all there already.
/// `cost_of_row` is given a row and its error.
pub fn with_better_thresholds(
    workspace: &mut Workspace,
    tree: &Tree,
    cost_of_row: impl Fn(usize, f64) -> f64,
) -> Option<Tree> {
    let mut better: Option<Tree> = None;
    for (place, node) in tree.nodes().into_iter().enumerate() {
        let Op::Threshold(threshold) = node.op else { continue };
        workspace.tape.load(better.as_ref().unwrap_or(tree));
        let mut costs_with_threshold = |threshold: f64| -> Vec<f64> {
            workspace.tape.set(place, Op::Threshold(threshold));
            let rows = workspace.tape.run(workspace.samples).iter().zip(&workspace.samples.seen);
            let errors = rows.map(|(predicted, seen)| seen - predicted);
            errors.enumerate().map(|(row, error)| cost_of_row(row, error).min(MOST_COST_OF_A_ROW)).collect()
        };
        let costs_if_below = costs_with_threshold(f64::MAX);
        let costs_if_above = costs_with_threshold(f64::MIN);
        workspace.spend_per_row(EFFORT_OF_PLACING);

        let subjects = workspace.tape.values(place + 1);
        if let Some(gap) = cheapest_gap(subjects, &costs_if_below, &costs_if_above)
            && !gap.holds(threshold)
        {
            better.get_or_insert_with(|| tree.clone()).node_at_mut(place).op =
                Op::Threshold(gap.plainest_threshold());
        }
    }
    better
}

/// None where the subject has only one value.
fn cheapest_gap(subjects: &[f64], costs_if_below: &[f64], costs_if_above: &[f64]) -> Option<Gap> {
    let values = distinct(subjects);
    // What the total gains as the threshold moves up past each value.
    let mut costs_of_passing = vec![0.0; values.len()];
    for ((subject, if_below), if_above) in subjects.iter().zip(costs_if_below).zip(costs_if_above) {
        costs_of_passing[values.partition_point(|value| value < subject)] += if_below - if_above;
    }
    let mut cheapest = None;
    let mut least_total = f64::INFINITY;
    let mut total = 0.0;
    for (pair, cost) in values.windows(2).zip(costs_of_passing) {
        total += cost;
        if total < least_total {
            least_total = total;
            cheapest = Some(Gap { below: pair[0], above: pair[1] });
        }
    }
    cheapest
}
