//! A roll with fixed ends, at each step of a shape where it could act.

use super::rolls::{Roll, rolls_that_add, rolls_that_multiply};
use crate::columns::Samples;
use crate::constants::{Estimate, FitOptions, Fitted, Growth, fit_constants};
use crate::parts::sites;
use crate::rounding::{is_always_whole, with_narrow_roundings};
use crate::search::Solver;
use crate::tree::{Mode, Op, Tape, Tree, product, scaled, sum};
use crate::workspace::Workspace;
use engine::number::Rounding;
use research::small_changes::USUAL_ROUNDINGS;
use rustc_hash::FxHashSet;

const WAYS_TO_SNAP: usize = 40;
const MOST_SHAPES: usize = 60;

/// Formulas that put a roll into one of these shapes for the mean.
pub fn with_a_roll(solver: &mut Solver, samples: &Samples, means: &[Fitted]) -> Vec<Tree> {
    let mut keys = FxHashSet::default();
    let mut shapes: Vec<Tree> = solver.map(samples, means, rolled_shapes).into_iter().flatten().collect();
    shapes.retain(|shape| keys.insert(shape.key()));
    shapes.truncate(MOST_SHAPES);
    let formulas = solver.map(samples, &shapes, |workspace, shape| {
        let snapped = plain_fits(workspace, shape, WAYS_TO_SNAP)?;
        Some(snapped.iter().flat_map(|tree| with_roundings(tree, samples)).collect::<Vec<_>>())
    });
    formulas.into_iter().flatten().collect()
}

/// The shape fitted to the values seen, with each likely choice of plain constants.
pub fn plain_fits(workspace: &mut Workspace, shape: &Tree, ways: usize) -> Option<Vec<Tree>> {
    let fitted = fit_constants(workspace, shape, FitOptions::from_afar(Growth::Flat))?;
    let estimate = Estimate::new(workspace, &fitted)?;
    workspace.spend(estimate.effort_of_snapping(ways));
    Some(
        estimate
            .snapped_widely(ways)
            .iter()
            .map(|way| Mode::Fresh.tidied(&way.applied_to(&fitted.tree)))
            .collect(),
    )
}

/// The mean with each roll that suits its errors. Its constants are still free.
fn rolled_shapes(workspace: &mut Workspace, mean: &Fitted) -> Option<Vec<Tree>> {
    let errors = mean.errors(workspace)?;
    let mut shapes: Vec<Tree> = Vec::new();
    for roll in rolls_that_add(&errors) {
        shapes.push(sum([mean.tree.clone(), roll]));
    }
    let predictions = workspace.evaluate(&mean.tree).to_vec();
    let mut tape = Tape::default();
    for site in sites(&mean.tree).into_iter().filter(|site| !site.inside.is_leaf()) {
        // How far the result moves as the site grows by all of its value.
        let doubled = site.replaced_in(&mean.tree, scaled(&site.inside, 2.0));
        let effects = tape
            .evaluate(&doubled, workspace.samples)
            .iter()
            .zip(&predictions)
            .map(|(doubled, plain)| doubled - plain);
        let ratios: Vec<f64> =
            errors.iter().zip(effects).map(|(error, effect)| 1.0 + error / effect).collect();
        for roll in rolls_that_multiply(&ratios) {
            let before = Mode::Fresh.ready_to_fit(&scaled(&site.inside, 1.0 / roll.mean_factor()));
            shapes.push(site.replaced_in(&mean.tree, Roll::applied_to(roll, before)));
        }
    }
    workspace.spend(tape.effort);
    Some(shapes)
}

/// The usual roundings of what a roll acts on, and of its result.
fn with_roundings(tree: &Tree, samples: &Samples) -> Vec<Tree> {
    let rounded = |tree: &Tree, rounding: Rounding| {
        if samples.grid < 1.0 || is_always_whole(tree, samples) {
            tree.clone()
        } else {
            tree.clone().wrapped_in(Op::Round(rounding))
        }
    };
    let mut forms = vec![tree.clone()];
    // `x * 5 // 4 * roll // 100` has been tidied into `x * roll / 80`.
    for (place, node) in tree.nodes().into_iter().enumerate().filter(|(_, node)| node.op == Op::Product) {
        let Some(index) = node.parts.iter().position(|part| part.op.is_draw()) else { continue };
        if let Some(roll) = Roll::with_ends(node.parts[index].op) {
            let before = Mode::Fresh.tidied(&scaled(&product(node.parts_without(index)), roll.out_of));
            let before = if let [coefficient, total] = &before.parts[..]
                && let Some(scale) = coefficient.constant()
                && before.op == Op::Product
            {
                scaled(total, scale)
            } else {
                before
            };
            forms.push(tree.with_node_at(place, roll.applied_to(rounded(&before, Rounding::Floor))));
        }
    }
    let finished = |form: &Tree| {
        USUAL_ROUNDINGS[..2]
            .iter()
            .map(|rounding| Mode::Fresh.tidied(&rounded(form, *rounding)))
            .collect::<Vec<_>>()
    };
    forms.iter().flat_map(finished).map(|form| with_narrow_roundings(&form, samples, &[])).collect()
}
