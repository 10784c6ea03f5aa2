//! From a fitted shape to finished formulas, which have plain constants and a rounding of the result.

use crate::constants::{Estimate, Fitted, squeezed};
use crate::math::sorted;
use crate::tree::{Mode, Op, Tree, number, product, sum, under_one_root};
use crate::workspace::Workspace;
use engine::number::Rounding;
use research::plain_numbers::plainest_between;
use research::small_changes::USUAL_ROUNDINGS;
use std::ops::Range;

const WAYS_TO_SNAP: usize = 10;
/// Past this many steps of the grid, a double no longer holds the fraction of an offset.
const LARGEST_OFFSET: f64 = 1e14;
// These shares of a step keep rounding errors from deciding which side of an end a value is on.
const JUST_UNDER_A_STEP: f64 = 1.0 - 1e-7;
const MARGIN_AT_THE_START: f64 = 1e-9;
const MARGIN_AT_THE_END: f64 = 1e-6;

/// The tree rounded to a multiple of the grid.
pub fn rounded_to_grid(tree: &Tree, rounding: Rounding, grid: f64) -> Tree {
    if grid == 1.0 {
        return tree.clone().wrapped_in(Op::Round(rounding));
    }
    product([number(grid), product([number(1.0 / grid), tree.clone()]).wrapped_in(Op::Round(rounding))])
}

/// The shape with each likely choice of plain constants, and each likely rounding.
pub fn finished_formulas(workspace: &mut Workspace, fitted: &Fitted, mode: Mode) -> Vec<Tree> {
    let mut formulas = Vec::new();
    for tree in with_plain_constants(workspace, fitted, mode) {
        formulas.extend(with_outer_roundings(workspace, &tree).iter().map(|formula| mode.tidied(formula)));
    }
    formulas
}

fn with_plain_constants(workspace: &mut Workspace, fitted: &Fitted, mode: Mode) -> Vec<Tree> {
    let Some(estimate) = Estimate::new(workspace, fitted) else { return Vec::new() };
    workspace.spend(estimate.effort_of_snapping(WAYS_TO_SNAP));
    let snappings = estimate.clone().snapped(WAYS_TO_SNAP);
    let mut trees: Vec<Tree> =
        snappings.iter().map(|snapped| mode.tidied(&snapped.applied_to(&fitted.tree))).collect();
    trees.extend(squeezed(workspace, fitted, estimate).map(|tree| mode.tidied(&tree)));

    // A constant such as 0.7071 is plain only under a root.
    let Some(likeliest) = trees.first() else { return trees };
    let under_roots = likeliest.with_each_replacement(|_, node| match node.op {
        Op::Product => Vec::from_iter(under_one_root(&node.parts)),
        _ => Vec::new(),
    });
    trees.extend(under_roots.iter().map(|tree| mode.tidied(&tree.with_constants_fixed())));
    trees
}

/// The tree as it is, rounded in each usual way, and rounded with the constant term that suits the most rows.
fn with_outer_roundings(workspace: &mut Workspace, tree: &Tree) -> Vec<Tree> {
    let grid = workspace.samples.grid;
    let mut formulas = vec![tree.clone()];
    formulas.extend(USUAL_ROUNDINGS.map(|rounding| rounded_to_grid(tree, rounding, grid)));

    let bare = sum(tree.terms().iter().filter(|term| !term.is_constant()).cloned());
    let Some(Range { start: low, end: high }) = best_offsets(workspace, &bare) else { return formulas };
    for rounding in USUAL_ROUNDINGS {
        let built_in = offset_from_floor(rounding);
        let whole_steps = (low - built_in - MARGIN_AT_THE_START).ceil();
        if whole_steps + built_in < high {
            formulas.push(sum([rounded_to_grid(&bare, rounding, grid), number(whole_steps * grid)]));
        }
    }
    let with_plain_fraction =
        low.floor() + plainest_between(low - low.floor(), high - low.floor() - MARGIN_AT_THE_END);
    let plain_as_a_whole = plainest_between(low, high - MARGIN_AT_THE_END);
    for offset in [with_plain_fraction, plain_as_a_whole] {
        formulas.push(rounded_to_grid(&sum([bare.clone(), number(offset * grid)]), Rounding::Floor, grid));
    }
    formulas
}

/// Each usual rounding is a floor of the value plus an offset.
fn offset_from_floor(rounding: Rounding) -> f64 {
    match rounding {
        Rounding::HalfUp => 0.5,
        Rounding::Ceil => JUST_UNDER_A_STEP,
        _ => 0.0,
    }
}

/// The offsets, in steps of the grid, for which `floor(tree + offset)` is exact in the most rows.
///
/// Each row allows a stretch of offsets that is one step long, so this is where the most of those stretches overlap.
fn best_offsets(workspace: &mut Workspace, tree: &Tree) -> Option<Range<f64>> {
    let samples = workspace.samples;
    let rows = workspace.evaluate(tree).iter().zip(&samples.seen);
    let starts: Vec<f64> = rows.map(|(predicted, seen)| (seen - predicted) / samples.grid).collect();
    if !starts.iter().all(|start| start.abs() < LARGEST_OFFSET) {
        return None;
    }
    let starts = sorted(&starts);
    let last_overlapping = |first: usize| {
        let after = starts.partition_point(|start| *start < starts[first] + JUST_UNDER_A_STEP);
        after - 1
    };
    let first = (0..starts.len()).max_by_key(|first| last_overlapping(*first) - first)?;
    Some(starts[last_overlapping(first)]..starts[first] + 1.0)
}
