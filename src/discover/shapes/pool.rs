//! The shapes that have been fitted, and which of them to go on from.
//!
//! A shape's score is the bits of its errors plus the bits of its length times a weight. A low weight favours the
//! shapes that fit best, and a high one the short shapes that are easier to build on. The pool uses several.

use crate::columns::Samples;
use crate::constants::{Estimate, FitOptions, Fitted, fit_constants};
use crate::polish::mean_error_doublings;
use crate::tree::{Mode, Tree, length_in_bits};
use crate::workspace::Workspace;
use research::quantile;
use rustc_hash::FxHashMap;

/// A round goes on from the best shape at each of these weights of length. Their number is fixed, so that the result
/// does not depend on the number of threads.
const WEIGHTS_IN_A_ROUND: [f64; 8] = [1.0, 1.0, 1.5, 2.0, 3.0, 5.0, 9.0, 20.0];
/// The weight at which one shape is chosen as the best. It is high, since a long approximation is only noise.
const WEIGHT_FOR_THE_BEST: f64 = 5.0;
/// The weight at which shapes are ranked for other stages to build on.
const WEIGHT_FOR_RANKING: f64 = 3.0;
/// Each change to an author's formula counts as this much more length.
const BITS_PER_EDIT: f64 = 8.0;
/// Shapes whose errors fall in one band of this many bits are probably one formula in different forms.
const BAND_BITS: f64 = 2.0;
/// So each shape of a band that has been gone on from counts as this much more length for the rest.
const BITS_PER_REPEAT: f64 = 6.0;
/// A form that was fitted before is kept again only if it now scores this much better.
const LEAST_GAIN_OF_A_REFIT: f64 = 3.0;
/// A form is fitted again only up to this many times, and only if it scored this much worse than its new parent.
const MOST_FITS_OF_A_FORM: u8 = 3;
const BITS_OF_A_POOR_FIT: f64 = 30.0;
/// With more shapes than this, only those are kept that are in the best share at one of these weights.
const MOST_SHAPES: usize = 12_000;
const SHARE_KEPT: f64 = 0.12;
const WEIGHTS_FOR_KEEPING: [f64; 3] = [1.0, 3.0, 12.0];
/// A shape survives snapping if its typical error grows by fewer doublings than this.
const MOST_DOUBLINGS_FROM_SNAPPING: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Shape {
    pub fitted: Fitted,
    /// The same tree with plain constants.
    pub snapped: Tree,
    /// In bits, with the digits of those constants.
    length: f64,
    /// How many changes to the author's formula led to it.
    pub edits: u32,
    was_gone_on_from: bool,
}

impl Shape {
    /// Fits the tree and snaps its constants. None if that fails, or its errors do not beat those in the options.
    pub fn fit(
        workspace: &mut Workspace,
        tree: &Tree,
        options: FitOptions,
        mode: Mode,
        edits: u32,
    ) -> Option<Self> {
        let fitted = fit_constants(workspace, tree, options)
            .filter(|fitted| fitted.error_bits < options.bits_to_beat)?;
        let estimate = Estimate::new(workspace, &fitted)?.snapped(1).pop()?;
        let snapped = mode.tidied(&estimate.applied_to(&fitted.tree));
        // The length is that of the fitted tree. A constant that snaps to 1 or 0 is not written, but it still has to
        // cost a little, or such constants would pile up.
        let length = length_in_bits(&fitted.tree, workspace.samples) + estimate.bits;
        length.is_finite().then_some(Self { fitted, snapped, length, edits, was_gone_on_from: false })
    }

    pub fn edit_bits(&self) -> f64 {
        f64::from(self.edits) * BITS_PER_EDIT
    }

    /// The bits for the shape and its errors together.
    pub fn bits(&self) -> f64 {
        self.score(1.0)
    }

    fn score(&self, weight_of_length: f64) -> f64 {
        self.fitted.error_bits + weight_of_length * (self.length + self.edit_bits())
    }

    fn band(&self) -> i64 {
        (self.fitted.error_bits / BAND_BITS) as i64
    }

    /// A shape whose constants the readings hardly pin down can snap to anything, and only seems short.
    fn survives_snapping(&self, samples: &Samples) -> bool {
        mean_error_doublings(&self.snapped, samples)
            < mean_error_doublings(&self.fitted.tree, samples) + MOST_DOUBLINGS_FROM_SNAPPING
    }
}

/// How one form of tree has done, whatever constants it started from.
struct History {
    fewest_bits: f64,
    times_fitted: u8,
}

#[derive(Default)]
pub struct ShapePool {
    shapes: Vec<Shape>,
    /// By the key of each form.
    histories: FxHashMap<u64, History>,
    /// For each band, how many of its shapes have been gone on from.
    repeats: FxHashMap<i64, u32>,
}

impl ShapePool {
    fn history(&mut self, key: u64) -> &mut History {
        self.histories.entry(key).or_insert(History { fewest_bits: f64::MAX, times_fitted: 0 })
    }

    pub fn add(&mut self, shape: Shape) {
        let history = self.history(shape.fitted.tree.key());
        if shape.bits() < history.fewest_bits - LEAST_GAIN_OF_A_REFIT {
            history.fewest_bits = shape.bits();
            self.shapes.push(shape);
        }
    }

    /// Notes that the form with this key was fitted. `bits` is None if that came to nothing.
    pub fn record_fit(&mut self, key: u64, bits: Option<f64>) {
        let history = self.history(key);
        history.fewest_bits = history.fewest_bits.min(bits.unwrap_or(f64::MAX));
        history.times_fitted = history.times_fitted.saturating_add(1);
    }

    /// A form that fitted poorly may only have started from bad constants, so another parent gets another try.
    pub fn is_worth_fitting(&self, key: u64, parent: &Shape) -> bool {
        self.histories.get(&key).is_none_or(|history| {
            history.times_fitted < MOST_FITS_OF_A_FORM
                && history.fewest_bits >= parent.bits() + BITS_OF_A_POOR_FIT
        })
    }

    /// The shapes for the next round to go on from. No shape is given twice.
    pub fn take_most_promising(&mut self) -> Vec<Shape> {
        let mut chosen = Vec::new();
        for weight in WEIGHTS_IN_A_ROUND {
            let score = |shape: &Shape| {
                let repeats = self.repeats.get(&shape.band()).copied().unwrap_or(0);
                shape.score(weight) + weight * BITS_PER_REPEAT * f64::from(repeats)
            };
            let unused = self.shapes.iter_mut().filter(|shape| !shape.was_gone_on_from);
            let scored = unused.map(|shape| (score(shape), shape));
            if let Some((_, shape)) = scored.min_by(|(a, _), (b, _)| a.total_cmp(b)) {
                shape.was_gone_on_from = true;
                *self.repeats.entry(shape.band()).or_default() += 1;
                chosen.push(shape.clone());
            }
        }
        if self.shapes.len() > MOST_SHAPES {
            self.drop_the_worst();
        }
        chosen
    }

    fn drop_the_worst(&mut self) {
        let worst_scores_kept = WEIGHTS_FOR_KEEPING.map(|weight| {
            let scores: Vec<f64> = self.shapes.iter().map(|shape| shape.score(weight)).collect();
            quantile(&scores, SHARE_KEPT)
        });
        self.shapes.retain(|shape| {
            WEIGHTS_FOR_KEEPING
                .iter()
                .zip(worst_scores_kept)
                .any(|(weight, worst)| shape.score(*weight) <= worst)
        });
    }

    fn best_at(&self, weight: f64, samples: &Samples) -> Option<&Shape> {
        let mut shapes: Vec<&Shape> = self.shapes.iter().collect();
        shapes.sort_by(|a, b| a.score(weight).total_cmp(&b.score(weight)));
        shapes.iter().find(|shape| shape.survives_snapping(samples)).or(shapes.first()).copied()
    }

    /// `samples` are those that the shapes were fitted to.
    pub fn best(&self, samples: &Samples) -> Option<&Shape> {
        self.best_at(WEIGHT_FOR_THE_BEST, samples)
    }

    /// Every shape, the best first.
    pub fn ranked(&self) -> Vec<&Shape> {
        let mut shapes: Vec<&Shape> = self.shapes.iter().collect();
        shapes.sort_by(|a, b| a.score(WEIGHT_FOR_RANKING).total_cmp(&b.score(WEIGHT_FOR_RANKING)));
        shapes
    }
}
