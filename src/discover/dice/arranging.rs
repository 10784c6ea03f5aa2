//! Putting a shape, a roll, a critical hit and roundings together.

use super::critical_hits::CriticalHit;
use super::rolls::{Roll, RollKind, likely_rolls};
use crate::constants::{Estimate, FitOptions, Fitted, fit_constants};
use crate::polish::{Candidate, judged, sort_by_bits};
use crate::tree::{Mode, Op, Tree, rewritten, scaled, simplified};
use crate::workspace::Workspace;
use research::small_changes::USUAL_ROUNDINGS;
use rustc_hash::FxHashSet;

/// With fewer rows, the ends of a roll cannot be told.
pub const FEWEST_ROWS_FOR_DICE: usize = 60;
const WAYS_TO_SNAP: usize = 4;
/// A formula with draws takes long to judge, so only the commonest roundings are tried. Polishing tries the others.
const ROUNDINGS_TRIED: usize = 2;

/// Formulas that put draws on top of this shape, the best first.
pub fn with_dice(workspace: &mut Workspace, shape: &Fitted, kind: RollKind) -> Vec<Candidate> {
    let samples = workspace.samples;
    let predictions = workspace.evaluate(&shape.tree);
    let critical_hit = CriticalHit::find(predictions, &samples.seen);
    let ordinary_hits = samples.with_seen(match critical_hit {
        Some(critical_hit) => critical_hit.taken_out_of(predictions, &samples.seen),
        None => samples.seen.clone(),
    });

    let mut ordinary = workspace.for_samples(&ordinary_hits);
    let options = FitOptions::from_afar(shape.noise.growth);
    let Some(mean) = fit_constants(&mut ordinary, &shape.tree, options) else { return Vec::new() };
    let mut trees = Vec::new();
    for roll in likely_rolls(kind, ordinary.evaluate(&mean.tree), &ordinary_hits.seen) {
        for base in bases_under(roll, &ordinary, &mean.tree, options) {
            trees.extend(arrangements(base, roll, critical_hit));
        }
    }

    let mut keys = FxHashSet::default();
    trees.retain(|tree| tree.has_draws() && keys.insert(tree.key()));
    let mut candidates: Vec<Candidate> = trees.into_iter().map(|tree| judged(workspace, tree)).collect();
    sort_by_bits(&mut candidates);
    candidates
}

/// Formulas with plain constants for the value before this roll. `mean` is the shape of the values after it.
fn bases_under(roll: Roll, workspace: &Workspace, mean: &Tree, options: FitOptions) -> Vec<Tree> {
    let before_roll = |seen: &f64| (seen - roll.mean_term()) / roll.mean_factor();
    let unrolled = workspace.samples.with_seen(workspace.samples.seen.iter().map(before_roll).collect());
    let mut workspace = workspace.for_samples(&unrolled);
    let shape = scaled(mean, 1.0 / roll.mean_factor());
    // Constants that are plain in one form of the shape may not be in another.
    let second_form = rewritten(&simplified(&shape)).into_iter().next();

    let mut bases = Vec::new();
    for form in [shape].into_iter().chain(second_form) {
        if let Some(fitted) = fit_constants(&mut workspace, &Mode::Fresh.ready_to_fit(&form), options)
            && let Some(estimate) = Estimate::new(&mut workspace, &fitted)
        {
            let snappings = estimate.snapped(WAYS_TO_SNAP);
            bases.extend(snappings.iter().map(|snapped| simplified(&snapped.applied_to(&fitted.tree))));
        }
    }
    bases
}

/// The usual orders of a roll, a critical hit and the roundings between them.
fn arrangements(base: Tree, roll: Roll, critical_hit: Option<CriticalHit>) -> Vec<Tree> {
    let mut trees = Vec::new();
    for rounding in USUAL_ROUNDINGS.into_iter().take(ROUNDINGS_TRIED) {
        let round = |tree: Tree| tree.wrapped_in(Op::Round(rounding));
        for base in [base.clone(), round(base.clone())] {
            let rolled = roll.applied_to(base.clone());
            let Some(critical_hit) = critical_hit else {
                trees.push(round(rolled));
                continue;
            };
            trees.push(round(critical_hit.applied_to(rolled.clone())));
            trees.push(round(critical_hit.applied_to(round(rolled))));
            trees.push(round(roll.applied_to(round(critical_hit.applied_to(base)))));
        }
    }
    trees.iter().map(simplified).collect()
}
