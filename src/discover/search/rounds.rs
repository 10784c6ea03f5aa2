//! The main loop. Each round goes on from the most promising shapes: it fits the shapes that are one step from them,
//! and it finishes and polishes them into candidates.

use super::work::Work;
use crate::claim::MissPattern;
use crate::columns::Samples;
use crate::constants::{ErrorModel, FitOptions, Growth};
use crate::polish::{Candidate, judged, polished, sort_by_bits};
use crate::rounding::finished_formulas;
use crate::shapes::{Feature, Proposal, Shape, ShapePool, Vocabulary, features, proposals};
use crate::tree::{Mode, Tree, length_in_bits};
use crate::workspace::Workspace;
use engine::base::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

const MOST_NODES: usize = 70;
/// A new shape is dropped if its errors take more bits than its parent's, by this much plus this much for each row.
const BITS_WORSE_THAN_PARENT: f64 = 25.0;
const BITS_WORSE_PER_ROW: f64 = 0.15;
/// The effort of preparing one node of a proposal.
const EFFORT_PER_NODE: u64 = 600;
const MOST_CANDIDATES: usize = 60;
const MOST_CANDIDATES_PER_SHAPE: usize = 8;
/// A candidate is polished only if its bits are below this multiple of the best one's, plus this many.
const MULTIPLE_WORTH_POLISHING: f64 = 1.15;
const BITS_WORTH_POLISHING: f64 = 15.0;
/// A round is idle unless it takes more bits than this off the best candidate.
const LEAST_GAIN_OF_A_ROUND: f64 = 1.0;
/// Once a formula is exact, this many idle rounds look for a shorter one.
const FIRST_PATIENCE: u64 = 4;
/// The patience is this many times longer while the formula is long, or near misses hint at a wrong rounding.
const PATIENCE_IN_DOUBT: u64 = 5;
const BITS_PER_ROW_OF_A_LONG_FORMULA: f64 = 2.0;
/// It grows this many times longer each time that other readings tell against the best.
const PATIENCE_AFTER_A_SETBACK: u64 = 4;
/// Two fits of one seed are the same if their errors differ by fewer bits than this.
const BITS_OF_THE_SAME_FIT: f64 = 1.0;

/// All that going on from one shape yields. Threads only make these, and they are taken in afterwards in a fixed
/// order, so the result does not depend on the number of threads.
#[derive(Default)]
struct Offspring {
    shapes: Vec<Shape>,
    /// The key of each proposal that was fitted, and its bits unless it came to nothing.
    fits: Vec<(u64, Option<f64>)>,
    candidates: Vec<Candidate>,
    /// The key of the candidate that was polished.
    polished_key: Option<u64>,
    effort: u64,
}

pub struct Rounds<'a> {
    samples: &'a Samples,
    error_model: ErrorModel,
    features: Vec<Feature>,
    pub mode: Mode,
    vocabulary: Vocabulary,
    progress: &'a Progress,
    pub shapes: ShapePool,
    polished_keys: FxHashSet<u64>,
    /// The best come first. Their bits include those for edits.
    pub candidates: Vec<Candidate>,
    pub spent: Work,
    idle_rounds: u64,
    has_run_out_of_shapes: bool,
    patience: u64,
}

impl<'a> Rounds<'a> {
    pub fn new(
        samples: &'a Samples,
        mode: Mode,
        vocabulary: Vocabulary,
        seeds: &[Tree],
        progress: &'a Progress,
    ) -> Self {
        let mut rounds = Self {
            samples,
            error_model: ErrorModel::new(samples),
            features: features(samples)
                .into_iter()
                .filter(|feature| vocabulary.allows(&feature.tree))
                .collect(),
            mode,
            vocabulary,
            progress,
            shapes: ShapePool::default(),
            polished_keys: FxHashSet::default(),
            candidates: Vec::new(),
            spent: Work::default(),
            idle_rounds: 0,
            has_run_out_of_shapes: false,
            patience: FIRST_PATIENCE,
        };
        for shape in rounds.fitted_seeds(seeds) {
            rounds.shapes.add(shape);
        }
        rounds
    }

    fn workspace(&self) -> Workspace<'_> {
        Workspace::new(self.samples, &self.error_model, self.progress)
    }

    fn fitted_seeds(&self, seeds: &[Tree]) -> Vec<Shape> {
        let mut workspace = self.workspace();
        let mut shapes = Vec::new();
        for seed in seeds.iter().filter(|seed| self.vocabulary.allows(seed)) {
            let tree = self.mode.ready_to_fit(seed);
            for growth in [Growth::Flat, Growth::InProportion] {
                shapes.extend(Shape::fit(&mut workspace, &tree, FitOptions::from_afar(growth), self.mode, 0));
            }
        }
        shapes.dedup_by(|a, b| {
            (a.fitted.error_bits - b.fitted.error_bits).abs() < BITS_OF_THE_SAME_FIT
                && a.fitted.tree.key() == b.fitted.tree.key()
        });
        shapes
    }

    /// Goes on until the search is settled, or all that it has spent reaches the limit.
    pub fn run(&mut self, limit: Work) {
        while self.spent.is_within(limit) && !self.is_settled() {
            let parents = self.shapes.take_most_promising();
            if parents.is_empty() {
                self.has_run_out_of_shapes = true;
                break;
            }
            let bits_before = self.best_bits();
            let offspring: Vec<Offspring> =
                parents.par_iter().map(|parent| self.go_on_from(parent)).collect();
            for of_one_parent in offspring {
                self.take_in(of_one_parent);
            }
            let has_gained = self.best_bits() < bits_before - LEAST_GAIN_OF_A_ROUND;
            self.idle_rounds = if has_gained { 0 } else { self.idle_rounds + 1 };
            if self.progress.is_interrupted() {
                break;
            }
        }
    }

    fn best_bits(&self) -> f64 {
        self.candidates.first().map_or(f64::MAX, |best| best.bits)
    }

    /// Whether a formula is exact, and no shorter one has turned up for a while.
    pub fn is_settled(&self) -> bool {
        let has_waited = |rounds: u64| self.has_run_out_of_shapes || self.idle_rounds >= rounds;
        let Some(best) = self.candidates.first() else { return false };
        // A formula that is long beside its rows may be exact only because it bends to fit them.
        let is_long = length_in_bits(&best.tree, self.samples)
            > BITS_PER_ROW_OF_A_LONG_FORMULA * self.samples.len() as f64;
        has_waited(if is_long { PATIENCE_IN_DOUBT * self.patience } else { self.patience })
            && match MissPattern::of_tree(&best.tree, self.samples) {
                MissPattern::Scattered => true,
                MissPattern::Near { .. } => has_waited(PATIENCE_IN_DOUBT * self.patience),
                MissPattern::Together { .. } | MissPattern::TooMany => false,
            }
    }

    /// Makes a settled search look for longer, since other readings have told against its best.
    pub fn unsettle(&mut self) {
        if self.is_settled() {
            self.patience *= PATIENCE_AFTER_A_SETBACK;
        }
    }

    fn go_on_from(&self, parent: &Shape) -> Offspring {
        let mut workspace = self.workspace();
        let mut offspring = Offspring::default();
        self.fit_proposals(&mut workspace, parent, &mut offspring);
        self.finish(&mut workspace, parent, &mut offspring);
        offspring.effort = workspace.tape.effort;
        offspring
    }

    fn fit_proposals(&self, workspace: &mut Workspace, parent: &Shape, offspring: &mut Offspring) {
        let bits_to_beat = parent.fitted.error_bits
            + BITS_WORSE_THAN_PARENT
            + BITS_WORSE_PER_ROW * self.samples.len() as f64;
        let edits = parent.edits + u32::from(self.mode == Mode::Mending);
        let mut already_fitted = FxHashSet::default();
        for Proposal { tree, outliers } in
            proposals(workspace, parent, &self.features, self.mode, self.vocabulary)
        {
            let tree = self.mode.ready_to_fit(&tree);
            let key = tree.key();
            workspace.spend(EFFORT_PER_NODE * tree.size() as u64);
            let is_wanted = tree.size() <= MOST_NODES && self.shapes.is_worth_fitting(key, parent);
            if is_wanted && already_fitted.insert((key, outliers)) {
                let options = FitOptions { growth: parent.fitted.noise.growth, outliers, bits_to_beat };
                let shape = Shape::fit(workspace, &tree, options, self.mode, edits);
                offspring.fits.push((key, shape.as_ref().map(Shape::bits)));
                offspring.shapes.extend(shape);
            }
        }
    }

    /// Makes candidates of the shape, and polishes the best of them if it is promising.
    fn finish(&self, workspace: &mut Workspace, shape: &Shape, offspring: &mut Offspring) {
        let formulas = finished_formulas(workspace, &shape.fitted, self.mode);
        let mut candidates: Vec<Candidate> =
            formulas.into_iter().map(|tree| judged(workspace, tree)).collect();
        sort_by_bits(&mut candidates);
        candidates.truncate(MOST_CANDIDATES_PER_SHAPE);
        if let Some(best) = candidates.first()
            && self.is_worth_polishing(best)
        {
            offspring.polished_key = Some(best.tree.key());
            candidates.push(polished(workspace, best.clone(), self.mode));
        }
        for candidate in &mut candidates {
            candidate.bits += shape.edit_bits();
        }
        offspring.candidates = candidates;
    }

    fn is_worth_polishing(&self, candidate: &Candidate) -> bool {
        let is_near_the_best =
            candidate.bits < MULTIPLE_WORTH_POLISHING * self.best_bits() + BITS_WORTH_POLISHING;
        let is_exact_in_a_third = 3 * candidate.miss_count <= 2 * self.samples.len();
        is_near_the_best && is_exact_in_a_third && !self.polished_keys.contains(&candidate.tree.key())
    }

    fn take_in(&mut self, offspring: Offspring) {
        self.spent = self.spent + Work { tried: offspring.fits.len() as u64, effort: offspring.effort };
        self.progress.advance(offspring.effort);
        for shape in offspring.shapes {
            self.shapes.add(shape);
        }
        for (key, bits) in offspring.fits {
            self.shapes.record_fit(key, bits);
        }
        self.polished_keys.extend(offspring.polished_key);
        self.candidates.extend(offspring.candidates);
        sort_by_bits(&mut self.candidates);
        let mut keys = FxHashSet::default();
        self.candidates.retain(|candidate| keys.len() < MOST_CANDIDATES && keys.insert(candidate.tree.key()));
    }
}
