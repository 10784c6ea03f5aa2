//! Mending the author's formula, starting afresh, and choosing between the two.

use super::finalists::{conclude, finalists};
use super::found::Found;
use super::fresh::FreshSearch;
use super::rounds::Rounds;
use super::work::Work;
use crate::claim::{MissPattern, Status};
use crate::columns::Samples;
use crate::readings::SampleSets;
use crate::rounding::with_narrow_roundings;
use crate::tree::{Mode, Op, Tree, length_in_bits};
use engine::base::progress::Progress;

/// Mending gets this share of the limit.
const SHARE_FOR_MENDING: f64 = 0.1;
/// A mend that adds no more bits than this is taken at once.
const BITS_OF_A_SMALL_MEND: f64 = 16.0;
/// Many patches can be exact too, and are then seldom the game's own formula. So after a larger mend, a fresh search
/// gets this share of the limit to find something shorter.
const SHARE_AFTER_A_LARGE_MEND: f64 = 0.3;
/// The mended formula is still kept if it costs at most this many bits more. Named steps are worth more to an author
/// than a single expression is.
const BITS_TO_KEEP_AN_EXPRESSION: f64 = 6.0;
const BITS_TO_KEEP_NAMED_STEPS: f64 = 25.0;

#[derive(Clone, Copy)]
pub struct SearchSettings {
    pub limit: Work,
    pub seed: u64,
    /// The share of the readings to hold out. None for the usual share.
    pub holdout: Option<f64>,
    /// Otherwise a formula that cannot be mended is left as it is.
    pub may_start_afresh: bool,
}

/// Mends the author's formula if there is one, and otherwise starts afresh. None if mending fails and nothing else may
/// be tried.
pub fn find_formula(
    samples: &Samples,
    authored: Option<&Tree>,
    settings: &SearchSettings,
    progress: &Progress,
) -> Option<Found> {
    let sets = SampleSets::new(samples, settings.holdout, settings.seed);
    let afresh = |share: f64| {
        let found = FreshSearch::new(&sets, progress).run(authored, settings.limit.times(share));
        Found { tree: Mode::Fresh.tidied(&with_narrow_roundings(&found.tree, samples, &[])), ..found }
    };
    let Some(authored) = authored else { return settings.may_start_afresh.then(|| afresh(1.0)) };

    let mut rounds = Rounds::new(&sets.for_shapes, Mode::Mending, std::slice::from_ref(authored), progress);
    rounds.run(settings.limit.times(SHARE_FOR_MENDING));
    let mended = exact_mend(&rounds, authored, &sets, progress);
    let is_small = |mended: &Found| {
        length_in_bits(&mended.tree, samples) - length_in_bits(authored, samples) <= BITS_OF_A_SMALL_MEND
    };
    if !settings.may_start_afresh || mended.as_ref().is_some_and(is_small) {
        return mended;
    }

    let fresh = afresh(if mended.is_some() { SHARE_AFTER_A_LARGE_MEND } else { 1.0 - SHARE_FOR_MENDING });
    let spent = rounds.spent + fresh.spent;
    let chosen = match mended {
        Some(mended) if !is_worth_starting_afresh(&fresh, &mended, authored, samples, progress) => mended,
        _ => fresh,
    };
    Some(Found { spent, ..chosen })
}

/// The best formula that the rounds of mending have found, if it is exact.
fn exact_mend(rounds: &Rounds, authored: &Tree, sets: &SampleSets, progress: &Progress) -> Option<Found> {
    let finalists = finalists(rounds, sets, progress);
    if !MissPattern::of_tree(&finalists.first()?.tree, sets.all).may_be_mistakes() {
        return None;
    }
    let found = conclude(&finalists, sets, Mode::Mending, rounds.spent, progress);
    Some(Found { tree: with_narrow_roundings(&found.tree, sets.all, &authored.nodes()), ..found })
}

fn is_worth_starting_afresh(
    fresh: &Found,
    mended: &Found,
    authored: &Tree,
    samples: &Samples,
    progress: &Progress,
) -> bool {
    let has_named_steps = authored.has(|op| matches!(op, Op::Step(_)));
    let allowance = if has_named_steps { BITS_TO_KEEP_NAMED_STEPS } else { BITS_TO_KEEP_AN_EXPRESSION };
    fresh.status == Status::Exact
        && !fresh.tree.has_draws()
        && fresh.bits(samples, progress) + allowance < mended.bits(samples, progress)
}
