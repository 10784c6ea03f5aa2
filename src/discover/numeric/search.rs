//! The search. It keeps every smooth shape that it has fitted, and goes on from the most promising ones: those
//! that explain the most for their length, at several prices of length. Each is also finished and judged exactly.

use super::exactness::{Candidate, log_error};
use super::features::{Feature, features};
use super::fitting::{Bench, Fitted, Start};
use super::growing::Proposal;
use super::length::length;
use super::noise::Growths;
use super::polishing::freed;
use super::reshaping::{everywhere, lessened, repinned, rewritten, swapped};
use super::samples::Samples;
use super::slips::{Misses, misses_of};
use super::style::Style;
use super::term::{Op, Term, free};
use engine::base::progress::Progress;
use rayon::prelude::*;
use research::quantile;
use rustc_hash::{FxHashMap, FxHashSet};

/// For each shape that a round goes on from, what a bit of length counts for. There are always as many, so that the
/// result does not depend on the number of threads.
const PRICES: [f64; 8] = [1.0, 1.0, 1.5, 2.0, 3.0, 5.0, 9.0, 20.0];
const MOST_NODES: usize = 70;
/// What it counts against a shape that another with the same errors has been gone on from.
const REPEAT_BITS: f64 = 6.0;
/// What each change to an author's formula counts for.
const EDIT_BITS: f64 = 8.0;
const KEPT_SHAPES: usize = 4000;
const KEPT_CANDIDATES: usize = 60;
/// How many more rounds look for a shorter formula once one is exact.
const PATIENCE: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    /// Formulas that were fitted.
    pub tried: u64,
    /// Simple operations. No clock is read, so results repeat.
    pub effort: u64,
}

impl Spent {
    pub fn times(self, share: f64) -> Self {
        Self { tried: (self.tried as f64 * share).ceil() as u64, effort: (self.effort as f64 * share) as u64 }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { tried: self.tried + other.tried, effort: self.effort + other.effort }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub fitted: Fitted,
    /// With plain constants.
    pub snapped: Term,
    pub length: f64,
    edits: f64,
    is_open: bool,
}

impl Shape {
    pub fn score(&self, price: f64) -> f64 {
        self.fitted.bits + price * (self.length + self.edits * EDIT_BITS)
    }
}

#[derive(Default)]
struct Harvest {
    shapes: Vec<Shape>,
    /// The key of each shape that was fitted, and its score.
    scores: Vec<(u64, f64)>,
    candidates: Vec<Candidate>,
    polished: Option<u64>,
    effort: u64,
}

pub(super) struct Search<'a> {
    samples: &'a Samples,
    growths: Growths,
    features: Vec<Feature>,
    style: Style,
    pub shapes: Vec<Shape>,
    /// By key: a shape's best score, and how often it has been fitted.
    known: FxHashMap<u64, (f64, u8)>,
    /// By their errors' bits, how many shapes have been gone on from.
    repeats: FxHashMap<i64, f64>,
    polished: FxHashSet<u64>,
    /// The best first.
    pub candidates: Vec<Candidate>,
    pub spent: Spent,
    /// Since the best candidate last changed.
    idle_rounds: usize,
    patience: usize,
}

impl<'a> Search<'a> {
    pub fn new(samples: &'a Samples, style: Style, seeds: &[Term]) -> Self {
        let (shapes, known, repeats, polished, candidates, spent) = Default::default();
        let (growths, features) = (Growths::new(samples), features(samples));
        let mut search = Self {
            samples,
            growths,
            features,
            style,
            shapes,
            known,
            repeats,
            polished,
            candidates,
            spent,
            idle_rounds: 0,
            patience: PATIENCE,
        };
        let (mut bench, mut harvest) = (search.bench(), Harvest::default());
        for (seed, growth) in seeds.iter().flat_map(|seed| [(seed, 0), (seed, 2)]) {
            let start = Start { growth, is_blunt: true, to_beat: f64::MAX };
            harvest.shapes.extend(search.shape(&mut bench, &style.to_fit(seed), start, 0.0));
        }
        harvest.shapes.dedup_by(|a, b| {
            (a.fitted.bits - b.fitted.bits).abs() < 1.0 && a.fitted.term.key() == b.fitted.term.key()
        });
        search.gather(harvest);
        search
    }

    pub fn bench(&self) -> Bench<'_> {
        Bench::new(self.samples, &self.growths)
    }

    fn shape(&self, bench: &mut Bench, term: &Term, start: Start, edits: f64) -> Option<Shape> {
        let fitted = bench.fit(term, start).filter(|fitted| fitted.bits < start.to_beat)?;
        let belief = bench.belief(&fitted)?.snapped(1).pop()?;
        let snapped = self.style.tidied(&belief.applied(&fitted.term));
        // A constant of 1 or 0 is not written, but still has to be paid for a little, or they would pile up.
        let length = length(&fitted.term, self.samples) + belief.bits;
        length.is_finite().then_some(Shape { fitted, snapped, length, edits, is_open: true })
    }

    fn proposals(&self, bench: &mut Bench, shape: &Shape) -> Vec<Proposal> {
        let (term, parents) = (&shape.fitted.term, shape.fitted.term.parents());
        let mut proposals = bench.grown(&shape.fitted, &self.features);
        let mut terms = bench.with_roundings(&shape.fitted, &shape.snapped);
        bench.tape.evaluate(term, self.samples);
        terms.extend(everywhere(term, |place, node| {
            let usual = |offset: usize| Some(free(quantile(bench.tape.values(place + offset), 0.5)));
            let mut nodes = if self.style.may_lessen(node) { lessened(node, usual) } else { Vec::new() };
            nodes.extend(swapped(node, self.samples));
            match self.style {
                Style::Mending => nodes.extend(freed(node, parents[place])),
                Style::Fresh if matches!(parents[place], Some(Op::Product | Op::Power(_))) => {
                    nodes.extend([rewritten(node), repinned(node)].concat())
                }
                Style::Fresh => nodes.extend(rewritten(node)),
            }
            nodes
        }));
        if self.style == Style::Fresh {
            terms.push(shape.snapped.clone());
            terms.extend(everywhere(&shape.snapped, |_, node| rewritten(node)));
        }
        proposals.extend(terms.into_iter().map(|term| Proposal { term, is_blunt: false }));
        proposals
    }

    fn go_on_from(&self, shape: &Shape) -> Harvest {
        let (mut bench, mut harvest, mut tried) = (self.bench(), Harvest::default(), FxHashSet::default());
        let to_beat = shape.fitted.bits + 25.0 + 0.15 * self.samples.len() as f64;
        for Proposal { term, is_blunt } in self.proposals(&mut bench, shape) {
            let term = self.style.to_fit(&term);
            let is_known = |(score, times): &(f64, u8)| *times >= 3 || *score < shape.score(1.0) + 30.0;
            bench.tape.effort += 600 * term.size() as u64;
            if term.size() > MOST_NODES
                || self.known.get(&term.key()).is_some_and(is_known)
                || !tried.insert((term.key(), is_blunt))
            {
                continue;
            }
            let edits = shape.edits + f64::from(self.style == Style::Mending);
            let child = self.shape(
                &mut bench,
                &term,
                Start { growth: shape.fitted.noise.growth, is_blunt, to_beat },
                edits,
            );
            harvest.scores.push((term.key(), child.as_ref().map_or(f64::MAX, |child| child.score(1.0))));
            harvest.shapes.extend(child);
        }
        self.finish(&mut bench, shape, &mut harvest);
        Harvest { effort: bench.tape.effort, ..harvest }
    }

    fn finish(&self, bench: &mut Bench, shape: &Shape, harvest: &mut Harvest) {
        harvest.candidates = bench.finished(&shape.fitted, self.style);
        harvest.candidates.truncate(8);
        let Some(first) = harvest.candidates.first() else { return };
        let is_promising = self.candidates.first().is_none_or(|best| first.bits < 1.15 * best.bits + 15.0);
        if is_promising
            && 3 * first.misses <= 2 * self.samples.len()
            && !self.polished.contains(&first.term.key())
        {
            harvest.polished = Some(first.term.key());
            harvest.candidates.push(bench.polished(first.clone(), self.style));
        }
        let edits = shape.edits * EDIT_BITS;
        harvest.candidates.iter_mut().for_each(|candidate| candidate.bits += edits);
    }

    fn gather(&mut self, harvest: Harvest) {
        self.spent = Spent {
            tried: self.spent.tried + harvest.scores.len() as u64,
            effort: self.spent.effort + harvest.effort,
        };
        for shape in harvest.shapes {
            let known = self.known.entry(shape.fitted.term.key()).or_insert((f64::MAX, 0));
            if shape.score(1.0) < known.0 - 3.0 {
                known.0 = shape.score(1.0);
                self.shapes.push(shape);
            }
        }
        for (key, score) in harvest.scores {
            let known = self.known.entry(key).or_insert((f64::MAX, 0));
            *known = (known.0.min(score), known.1.saturating_add(1));
        }
        self.polished.extend(harvest.polished);
        self.candidates.extend(harvest.candidates);
        self.candidates.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        let mut keys = FxHashSet::default();
        self.candidates.retain(|candidate| keys.len() < KEPT_CANDIDATES && keys.insert(candidate.term.key()));
    }

    fn choose(&mut self) -> Vec<Shape> {
        let mut chosen = Vec::new();
        let errors = |shape: &Shape| (shape.fitted.bits / 2.0) as i64;
        for price in PRICES {
            let priority = |shape: &Shape| {
                shape.score(price) + price * REPEAT_BITS * self.repeats.get(&errors(shape)).unwrap_or(&0.0)
            };
            let open =
                self.shapes.iter_mut().filter(|shape| shape.is_open).map(|shape| (priority(shape), shape));
            if let Some((_, shape)) = open.min_by(|a, b| a.0.total_cmp(&b.0)) {
                shape.is_open = false;
                *self.repeats.entry(errors(shape)).or_default() += 1.0;
                chosen.push(shape.clone());
            }
        }
        if self.shapes.len() > 3 * KEPT_SHAPES {
            self.forget();
        }
        chosen
    }

    /// Keeps the shapes that are among the best at some price.
    fn forget(&mut self) {
        let worst_kept = |price: f64| {
            quantile(&self.shapes.iter().map(|shape| shape.score(price)).collect::<Vec<_>>(), 0.12)
        };
        let limits = [1.0, 3.0, 12.0].map(|price| (price, worst_kept(price)));
        self.shapes.retain(|shape| limits.iter().any(|(price, limit)| shape.score(*price) <= *limit));
    }

    /// A shape whose constants the readings hardly pin down can snap to anything, and only seems short.
    fn best_at(&self, price: f64) -> Option<&Shape> {
        let mut shapes: Vec<&Shape> = self.shapes.iter().collect();
        shapes.sort_by(|a, b| a.score(price).total_cmp(&b.score(price)));
        let holds = |shape: &&Shape| {
            log_error(&shape.snapped, self.samples) < log_error(&shape.fitted.term, self.samples) + 0.5
        };
        shapes.iter().copied().find(holds).or(shapes.first().copied())
    }

    pub fn best_shape(&self) -> Option<&Shape> {
        self.best_at(1.5)
    }

    /// The best at each of some prices of length.
    pub fn leading_shapes(&self) -> Vec<&Shape> {
        let mut leaders: Vec<&Shape> =
            [1.5, 3.0, 8.0].into_iter().filter_map(|price| self.best_at(price)).collect();
        leaders.dedup_by_key(|shape| shape.fitted.term.key());
        leaders
    }

    /// Whether a formula is exact, and no shorter one has turned up for a while.
    pub fn is_settled(&self) -> bool {
        self.idle_rounds >= self.patience
            && self.candidates.first().is_some_and(|best| match misses_of(&best.term, self.samples) {
                Misses::Slips => true,
                Misses::NearSlips => self.idle_rounds >= 5 * self.patience,
                _ => false,
            })
    }

    /// Makes it look for longer, since other readings have told against its best.
    pub fn unsettle(&mut self) {
        if self.is_settled() {
            self.patience *= 4;
        }
    }

    /// Goes on until it is settled, or either limit is spent.
    pub fn run(&mut self, limit: Spent, progress: &Progress) {
        let best_bits = |search: &Self| search.candidates.first().map_or(f64::MAX, |best| best.bits);
        while self.spent.tried < limit.tried && self.spent.effort < limit.effort && !self.is_settled() {
            let (chosen, effort_before, bits_before) = (self.choose(), self.spent.effort, best_bits(self));
            let harvests: Vec<Harvest> = chosen.par_iter().map(|shape| self.go_on_from(shape)).collect();
            harvests.into_iter().for_each(|harvest| self.gather(harvest));
            progress.advance(self.spent.effort - effort_before);

            self.idle_rounds = if best_bits(self) < bits_before - 1.0 { 0 } else { self.idle_rounds + 1 };
            if chosen.is_empty() {
                self.idle_rounds = usize::MAX / 2;
            }
            if chosen.is_empty() || progress.is_interrupted() {
                break;
            }
        }
    }
}
