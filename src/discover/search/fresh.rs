//! A search from the readings alone, and what it tries in turn.

use super::finalists::{conclude, finalists, rejudged};
use super::found::Found;
use super::rounds::Rounds;
use super::work::Work;
use crate::claim::{Approximation, MissPattern, Rivals, Status, status_if_inexact};
use crate::constants::ErrorModel;
use crate::dice::{FEWEST_ROWS_FOR_DICE, RollKind, with_dice};
use crate::polish::{Candidate, misses, predictions, sort_by_bits};
use crate::readings::{MOST_ROWS_FOR_SHAPES, SampleSets};
use crate::rounding::rounded_to_grid;
use crate::shapes::{Shape, seeds};
use crate::tree::{Mode, Tree, unrounded};
use crate::workspace::Workspace;
use engine::base::progress::Progress;
use engine::number::Rounding;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// At each of these shares of its limit, the search pauses and tests its best formula on all the readings.
const PAUSES: [f64; 4] = [0.01, 0.08, 0.3, 1.0];
/// A roll would also cover up a term that is not found yet. So dice wait for this share, unless readings with the
/// same inputs disagree.
const SHARE_BEFORE_DICE: f64 = 0.3;
/// This many formulas are polished for each kind of roll.
const MOST_FORMULAS_WITH_DICE: usize = 2;
/// A second look comes no earlier than this share, and has the next as its own limit.
const SHARE_BEFORE_A_SECOND_LOOK: f64 = 0.08;
const SHARE_FOR_A_SECOND_LOOK: f64 = 0.65;
/// Its sample starts with up to this many missed rows, and has each of its rows up to this many times.
const MOST_MISSES_IN_A_SECOND_LOOK: usize = MOST_ROWS_FOR_SHAPES / 40;
const MOST_COPIES_OF_A_ROW: usize = 4;
/// Two errors are the same if they agree to one part in this many of a step of the grid.
const PARTS_OF_A_STEP: f64 = 1e6;

pub struct FreshSearch<'a> {
    sets: &'a SampleSets<'a>,
    progress: &'a Progress,
    /// There is only one second look, and only where shapes were fitted to a part of the rows shown.
    may_look_again: bool,
}

impl<'a> FreshSearch<'a> {
    pub fn new(sets: &'a SampleSets, progress: &'a Progress) -> Self {
        Self { sets, progress, may_look_again: sets.shown.len() > MOST_ROWS_FOR_SHAPES }
    }

    /// The shape of `hint` is added to the seeds.
    pub fn run(&self, hint: Option<&Tree>, limit: Work) -> Found {
        let mut seeds = seeds(&self.sets.for_shapes);
        seeds.extend(hint.map(unrounded));
        let mut rounds = Rounds::new(&self.sets.for_shapes, Mode::Fresh, &seeds, self.progress);
        let mut latest_finalists = Vec::new();
        for share in PAUSES {
            rounds.run(limit.times(share));
            latest_finalists = finalists(&rounds, self.sets, self.progress);
            let Some(best) = latest_finalists.first() else { continue };
            match MissPattern::of_tree(&best.tree, self.sets.all) {
                MissPattern::Scattered if rounds.is_settled() => {
                    return self.conclude(&latest_finalists, &rounds);
                }
                MissPattern::ScatteredButNear
                    if self.may_look_again && share >= SHARE_BEFORE_A_SECOND_LOOK =>
                {
                    return self.after_a_second_look(self.conclude(&latest_finalists, &rounds), limit);
                }
                MissPattern::TooMany
                    if (share >= SHARE_BEFORE_DICE || self.sets.all.contradict_each_other())
                        && let Some(rolled) = self.exact_with_dice(&rounds) =>
                {
                    let without_draws = Some(self.approximation(&rounds, Some(best)));
                    return Found { without_draws, ..self.conclude(&rolled, &rounds) };
                }
                _ => rounds.unsettle(),
            }
        }
        self.best_at_the_limit(&latest_finalists, &rounds)
    }

    fn conclude(&self, finalists: &[Candidate], rounds: &Rounds) -> Found {
        conclude(finalists, self.sets, Mode::Fresh, rounds.spent, self.progress)
    }

    fn is_exact(&self, tree: &Tree) -> bool {
        MissPattern::of_tree(tree, self.sets.all).may_be_mistakes()
    }

    /// The result of a search that has spent its limit without settling.
    fn best_at_the_limit(&self, finalists: &[Candidate], rounds: &Rounds) -> Found {
        let best = finalists.first();
        if best.is_some_and(|best| best.is_exact_in_half_of(&self.sets.shown)) {
            let found = self.conclude(finalists, rounds);
            let status = if self.is_exact(&found.tree) {
                Status::Exact
            } else {
                status_if_inexact(&found.tree, self.sets)
            };
            if status != Status::None {
                return Found { status, ..found };
            }
        }
        let Approximation { tree, status } = self.approximation(rounds, best);
        Found {
            tree,
            status,
            mode: Mode::Fresh,
            held_out_rows: self.sets.held_out_rows.clone(),
            without_draws: None,
            rivals: Rivals::default(),
            spent: rounds.spent,
        }
    }

    /// The best formula that draws nothing, though it is not exact. Where the best candidate mostly misses, its exact
    /// values are luck, so the best shape is taken in its place.
    fn approximation(&self, rounds: &Rounds, best: Option<&Candidate>) -> Approximation {
        let rounded_shape = || {
            let shape = rounds.shapes.best(&self.sets.for_shapes)?;
            Some(Mode::Fresh.tidied(&rounded_to_grid(&shape.snapped, Rounding::HalfUp, self.sets.all.grid)))
        };
        let tree = match best {
            Some(best) if best.is_exact_in_half_of(&self.sets.shown) => Some(best.tree.clone()),
            _ => rounded_shape().or_else(|| best.map(|best| best.tree.clone())),
        };
        Approximation::new(tree, self.sets)
    }

    /// The leading shapes with draws on top, if the best of those is exact.
    fn exact_with_dice(&self, rounds: &Rounds) -> Option<Vec<Candidate>> {
        if self.sets.shown.len() < FEWEST_ROWS_FOR_DICE {
            return None;
        }
        // Until its constants are polished, a roll that multiplies has many near misses. A wide roll that adds has few,
        // and would crowd it out. So both kinds get polished, unless the best formula is exact already.
        let mut starts =
            [RollKind::Multiplies, RollKind::Adds].map(|kind| self.best_with_dice(rounds, kind)).concat();
        sort_by_bits(&mut starts);
        if self.is_exact(&starts.first()?.tree) {
            starts.truncate(MOST_FORMULAS_WITH_DICE);
        }
        let samples = &self.sets.for_polish;
        let rolled = rejudged(&starts, samples, samples, Mode::Fresh, self.progress);
        let best = &rolled.first()?.tree;
        (best.has_draws() && self.is_exact(best)).then_some(rolled)
    }

    fn best_with_dice(&self, rounds: &Rounds, kind: RollKind) -> Vec<Candidate> {
        let samples = &self.sets.for_polish;
        let error_model = ErrorModel::new(samples);
        let best_of_shape = |shape: &&Shape| {
            let mut workspace = Workspace::new(samples, &error_model, self.progress);
            with_dice(&mut workspace, &shape.fitted, kind).into_iter().take(MOST_FORMULAS_WITH_DICE)
        };
        let leaders = rounds.shapes.leaders(&self.sets.for_shapes);
        let mut rolled: Vec<Candidate> = leaders.par_iter().flat_map_iter(best_of_shape).collect();
        sort_by_bits(&mut rolled);
        rolled.dedup_by_key(|candidate| candidate.tree.key());
        rolled.truncate(MOST_FORMULAS_WITH_DICE);
        rolled
    }

    /// A rare kind of reading may have been missing from the rows for shapes, so the search is run again with the
    /// misses among them. Returns the better of the two results.
    fn after_a_second_look(&self, first: Found, limit: Work) -> Found {
        let varied_rows = self.rows_with_different_errors(&first.tree);
        let count = MOST_ROWS_FOR_SHAPES.min(MOST_COPIES_OF_A_ROW * varied_rows.len());
        let repeated_rows: Vec<usize> = varied_rows.iter().copied().cycle().take(count).collect();
        let sets = self.sets.with_rows_in_front(&repeated_rows);
        let search = FreshSearch { sets: &sets, progress: self.progress, may_look_again: false };
        let mut second = search.run(Some(&first.tree), limit.times(SHARE_FOR_A_SECOND_LOOK));
        second.held_out_rows.retain(|row| !varied_rows.contains(row));

        let spent = first.spent + second.spent;
        let bits = |found: &Found| found.bits(self.sets.all, self.progress);
        let better =
            if second.status == Status::Exact && bits(&second) < bits(&first) { second } else { first };
        Found { spent, ..better }
    }

    /// Some rows of all the samples, with the tree's misses first. Common kinds of reading would drown the rare ones,
    /// so each different error of the unrounded tree comes only once.
    fn rows_with_different_errors(&self, tree: &Tree) -> Vec<usize> {
        let samples = self.sets.all;
        let unrounded_results = predictions(&unrounded(tree), samples);
        let error = |row: usize| {
            ((unrounded_results[row] - samples.seen[row]) / samples.grid * PARTS_OF_A_STEP).round() as i64
        };
        let missed_rows =
            misses(tree, samples).into_iter().map(|miss| miss.row).take(MOST_MISSES_IN_A_SECOND_LOOK);
        let rows = missed_rows.chain(self.sets.shown_rows.iter().copied()).chain(0..samples.len());
        let mut errors_met = FxHashSet::default();
        rows.filter(|row| errors_met.insert(error(*row))).take(MOST_ROWS_FOR_SHAPES).collect()
    }
}
