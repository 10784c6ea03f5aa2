//! A whole search: which readings it sees, what it tries in turn, and what may be claimed of the result.

use super::algebra::unrounded;
use super::dice::FEWEST_FOR_DICE;
use super::exactness::{Candidate, log_error, missed, outcomes};
use super::finishing::on_grid;
use super::fitting::Bench;
use super::length::length;
use super::noise::Growths;
use super::rivals::{Rivals, rivals};
use super::samples::Samples;
use super::search::{Search, Spent};
use super::seeds::seeds;
use super::slips::{Misses, misses_of};
use super::style::Style;
use super::tape::Tape;
use super::wholeness::with_narrow_roundings;
use engine::base::seeded::Seeded;
use research::quantile;

use super::term::{Op, Term, number};
use engine::base::progress::Progress;
use engine::number::Rounding;
use rayon::prelude::*;

/// With fewer readings, none is kept from the search unless that is asked for.
const FEWEST_TO_HOLD_OUT: usize = 20;
const USUAL_HOLDOUT: f64 = 0.15;
/// The most readings that shapes are fitted to, and that a formula is polished on.
const SEARCHED: usize = 320;
const POLISHED: usize = 2000;
const BITS_FOR_A_MISS: f64 = 25.0;
/// A mend that adds no more than this is taken at once.
const SMALL_MEND_BITS: f64 = 16.0;
/// How much longer than a new formula a mended one may be: where it is one expression, and where it has named steps.
const LOYALTY_BITS: [f64; 2] = [6.0, 25.0];
const MENDING_SHARE: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Settings {
    pub limit: Spent,
    pub seed: u64,
    pub holdout: Option<f64>,
    /// Otherwise a formula that cannot be mended is left as it is.
    pub may_start_afresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Exact,
    Approximate,
    None,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Approximate => "approximate",
            Self::None => "none",
        }
    }
}

pub struct Found {
    pub term: Term,
    pub status: Status,
    /// Whether it is the formula that was to be mended, with some changes.
    pub is_mended: bool,
    /// The rows that were kept from the search.
    pub held_out: Vec<usize>,
    /// If a formula with draws is not wanted after all, the best one without.
    pub without_draws: Option<(Term, Status)>,
    pub rivals: Rivals,
    pub spent: Spent,
}

struct Finder<'a> {
    /// Every reading, and those that the search may see, in a shuffled order.
    all: &'a Samples,
    known: Samples,
    known_rows: &'a [usize],
    held_out_rows: &'a [usize],
    held_out: Samples,
    searched: Samples,
    /// Only once, and only where the search sees a sample.
    may_look_again: bool,
    progress: &'a Progress,
}

/// Rows with the same inputs stay together, or the score on those held out would flatter.
fn divide(samples: &Samples, settings: &Settings) -> [Vec<usize>; 2] {
    let mut groups: std::collections::BTreeMap<Vec<u64>, Vec<usize>> = Default::default();
    for row in 0..samples.len() {
        groups
            .entry(samples.columns.iter().map(|column| column.values[row].to_bits()).collect())
            .or_default()
            .push(row);
    }
    let (mut groups, mut random): (Vec<Vec<usize>>, _) =
        (groups.into_values().collect(), Seeded::new(settings.seed));
    random.shuffle(&mut groups);
    let share =
        settings.holdout.unwrap_or(if groups.len() < FEWEST_TO_HOLD_OUT { 0.0 } else { USUAL_HOLDOUT });
    let held = ((groups.len() as f64 * share).round() as usize).min(groups.len().saturating_sub(3));
    let mut known = groups[held..].concat();
    random.shuffle(&mut known);
    [known, groups[..held].concat()]
}

fn first_rows(samples: &Samples, most: usize) -> Samples {
    samples.select(&(0..samples.len().min(most)).collect::<Vec<_>>())
}

impl Finder<'_> {
    /// The candidates as they do on these samples, the best few of them polished there.
    fn settled(
        &self,
        candidates: &[Candidate],
        samples: &Samples,
        style: Style,
        judged_on: &Samples,
    ) -> Vec<Candidate> {
        let growths = Growths::new(samples);
        let rejudged = |candidate: &Candidate| {
            // Whatever it was charged beyond its length and misses, such as for edits, stays.
            let extra = candidate.bits - Bench::new(judged_on, &growths).judged(candidate.term.clone()).bits;
            (Bench::new(samples, &growths).judged(candidate.term.clone()), extra)
        };
        let mut all: Vec<(Candidate, f64)> = candidates.par_iter().map(rejudged).collect();
        all.sort_by(|a, b| (a.0.bits + a.1).total_cmp(&(b.0.bits + b.1)));
        let polished = all
            .par_iter()
            .take(4)
            .filter(|(own, _)| 2 * own.misses <= samples.len() && !self.progress.is_interrupted());
        let polished: Vec<_> = polished
            .map(|(own, extra)| (Bench::new(samples, &growths).polished(own.clone(), style), *extra))
            .collect();
        let mut all: Vec<Candidate> = polished
            .into_iter()
            .chain(all)
            .map(|(own, extra)| Candidate { bits: own.bits + extra, ..own })
            .collect();
        all.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        all
    }

    fn is_exact(&self, term: &Term) -> bool {
        misses_of(term, self.all).may_be_slips()
    }

    /// The best of the search with draws on top, if some such is exact.
    fn with_dice(&self, search: &Search) -> Option<Vec<Candidate>> {
        if self.known.len() < FEWEST_FOR_DICE {
            return None;
        }
        let samples = first_rows(&self.known, POLISHED);
        let growths = Growths::new(&samples);
        let of_shape =
            |fitted| Bench::new(&samples, &growths).with_dice(fitted).into_iter().take(2).collect::<Vec<_>>();
        let mut rolled: Vec<Candidate> =
            search.leading_shapes().par_iter().flat_map_iter(|shape| of_shape(&shape.fitted)).collect();
        rolled.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        rolled.dedup_by_key(|own| own.term.key());
        rolled.truncate(2);
        let rolled = self.settled(&rolled, &samples, Style::Fresh, &samples);
        rolled.first().is_some_and(|best| best.term.draws() && self.is_exact(&best.term)).then_some(rolled)
    }

    /// What is claimed of a formula that is not exact.
    fn nearness(&self, term: &Term) -> Status {
        let judge = if self.held_out.len() >= 8 { &self.held_out } else { &self.known };
        let constant = number(quantile(&self.known.seen, 0.5));
        let saved = log_error(&constant, judge) - log_error(term, judge);
        let reads_inputs = !term.columns().is_empty();
        if reads_inputs && saved > 0.1 + 2.0 / (judge.len() as f64).sqrt() {
            Status::Approximate
        } else {
            Status::None
        }
    }

    /// The best formula that draws nothing, though it is not exact.
    fn nearest(&self, search: &Search, best: &Candidate) -> (Term, Status) {
        let smooth = search
            .best_shape()
            .map(|shape| Style::Fresh.tidied(&on_grid(&shape.snapped, Rounding::HalfUp, self.all.grid)));
        let term = smooth.filter(|_| 2 * best.misses > self.known.len()).unwrap_or(best.term.clone());
        match self.nearness(&term) {
            Status::None => (number(quantile(&self.all.seen, 0.5)), Status::None),
            status => (term, status),
        }
    }

    /// The search's candidates on all the readings that it may see.
    fn finalists(&self, search: &Search, style: Style) -> Vec<Candidate> {
        self.settled(&search.candidates, &first_rows(&self.known, POLISHED), style, &self.searched)
    }

    /// Once the readings held out have had their say, they help to settle constants and thresholds.
    fn conclude(&self, finalists: &[Candidate], style: Style, spent: Spent) -> Found {
        let mut rows: Vec<usize> = missed(&finalists[0].term, self.all)
            .into_iter()
            .map(|(row, _)| row)
            .take(POLISHED / 10)
            .collect();
        rows.extend((0..self.all.len()).step_by(self.all.len().div_ceil(POLISHED)));
        rows.sort_unstable();
        rows.dedup();
        let samples = self.all.select(&rows);
        let mut all = self.settled(finalists, &samples, style, &first_rows(&self.known, POLISHED));
        let (best, growths) = (all.remove(0), Growths::new(&samples));
        let (mut bench, mut own_rivals) = (Bench::new(&samples, &growths), Rivals::default());
        if style == Style::Fresh && !best.term.draws() {
            all.extend(
                bench
                    .next_to(&Candidate { misses: 1, ..best.clone() }, style)
                    .into_iter()
                    .map(|term| bench.judged(term))
                    .collect::<Vec<_>>(),
            );
            all.sort_by(|a, b| a.bits.total_cmp(&b.bits));
            own_rivals = rivals(&best, &all, &samples);
        }
        Found {
            term: best.term,
            status: Status::Exact,
            is_mended: style == Style::Mending,
            held_out: self.held_out_rows.to_vec(),
            without_draws: None,
            rivals: own_rivals,
            spent,
        }
    }

    fn mend(&self, rough: &Term, limit: Spent) -> (Option<Found>, Spent) {
        let mut search = Search::new(&self.searched, Style::Mending, std::slice::from_ref(rough));
        search.run(limit, self.progress);
        let finalists = self.finalists(&search, Style::Mending);
        let is_exact = finalists.first().is_some_and(|best| self.is_exact(&best.term));
        (is_exact.then(|| self.conclude(&finalists, Style::Mending, search.spent)), search.spent)
    }

    /// A rare kind of reading may be missing from the sample, so the search is run again with the misses in it.
    fn after_another_look(&self, first: Found, limit: Spent) -> Found {
        let missed_rows = missed(&first.term, self.all).into_iter().map(|(row, _)| row).take(SEARCHED / 40);
        // Common kinds of reading would drown the rare ones, so each different error of the smooth shape comes once.
        let errors = outcomes(&unrounded(&first.term), self.all, &mut Tape::default())
            .0
            .into_iter()
            .zip(&self.all.seen)
            .map(|(own, seen)| ((own - seen) / self.all.grid * 1e6).round() as i64);
        let (errors, mut met) = (errors.collect::<Vec<i64>>(), rustc_hash::FxHashSet::default());
        let rows = missed_rows.chain(self.known_rows.iter().copied()).chain(0..self.all.len());
        let kinds: Vec<usize> = rows.filter(|row| met.insert(errors[*row])).take(SEARCHED).collect();
        let spread: Vec<usize> = kinds.iter().copied().cycle().take(SEARCHED.min(4 * kinds.len())).collect();
        let known = self.all.select(&[&spread, self.known_rows].concat());
        let searched = first_rows(&known, spread.len().max(SEARCHED / 2));
        let finder =
            Finder { searched, known, held_out: self.held_out.clone(), may_look_again: false, ..*self };
        let second = finder.search_afresh(Some(&first.term), limit.times(0.65));
        let cost = |found: &Found| {
            length(&found.term, self.all) + BITS_FOR_A_MISS * missed(&found.term, self.all).len() as f64
        };
        let spent = first.spent.plus(second.spent);
        if second.status == Status::Exact && cost(&second) < cost(&first) {
            Found {
                spent,
                held_out: second.held_out.iter().copied().filter(|row| !kinds.contains(row)).collect(),
                ..second
            }
        } else {
            Found { spent, ..first }
        }
    }

    fn search_afresh(&self, rough: Option<&Term>, limit: Spent) -> Found {
        let starts: Vec<Term> = seeds(&self.searched).into_iter().chain(rough.map(unrounded)).collect();
        let mut search = Search::new(&self.searched, Style::Fresh, &starts);
        let mut finalists = Vec::new();
        // A roll would also cover a term that is not found yet, so dice are tried early only where readings disagree.
        for share in [0.01, 0.08, 0.3, 1.0] {
            search.run(limit.times(share), self.progress);
            finalists = self.finalists(&search, Style::Fresh);
            let Some(best) = finalists.first() else { continue };
            match misses_of(&best.term, self.all) {
                Misses::Slips if search.is_settled() => {
                    return self.conclude(&finalists, Style::Fresh, search.spent);
                }
                Misses::TooMany
                    if (share >= 0.3 || self.all.contradict_each_other())
                        && let Some(rolled) = self.with_dice(&search) =>
                {
                    return Found {
                        without_draws: Some(self.nearest(&search, best)),
                        ..self.conclude(&rolled, Style::Fresh, search.spent)
                    };
                }
                Misses::NearSlips if self.may_look_again && share > 0.05 => {
                    return self
                        .after_another_look(self.conclude(&finalists, Style::Fresh, search.spent), limit);
                }
                _ => search.unsettle(),
            }
        }
        let constant = Candidate {
            term: number(quantile(&self.all.seen, 0.5)),
            misses: self.known.len(),
            bits: f64::MAX,
        };
        let best = finalists.first().unwrap_or(&constant);
        if !finalists.is_empty() && 2 * best.misses <= self.known.len() {
            let found = self.conclude(&finalists, Style::Fresh, search.spent);
            let status = if self.is_exact(&found.term) { Status::Exact } else { self.nearness(&found.term) };
            if status != Status::None {
                return Found { status, ..found };
            }
        }
        let (term, status) = self.nearest(&search, best);
        Found {
            term,
            status,
            is_mended: false,
            held_out: self.held_out_rows.to_vec(),
            without_draws: None,
            rivals: Rivals::default(),
            spent: search.spent,
        }
    }
}

/// With a `rough` formula, mending it is tried first. None if that fails, and nothing else may be tried.
pub fn discover(
    samples: &Samples,
    rough: Option<&Term>,
    settings: &Settings,
    progress: &Progress,
) -> Option<Found> {
    let [known_rows, held_out] = divide(samples, settings);
    let known = samples.select(&known_rows);
    let finder = Finder {
        all: samples,
        known_rows: &known_rows,
        held_out_rows: &held_out,
        may_look_again: known.len() > SEARCHED,
        searched: first_rows(&known, SEARCHED),
        known,
        held_out: samples.select(&held_out),
        progress,
    };
    let (mended, spent) =
        rough.map(|rough| finder.mend(rough, settings.limit.times(MENDING_SHARE))).unwrap_or_default();
    let narrowed = |found: Found| {
        let kept = rough.filter(|_| found.is_mended).map(Term::nodes).unwrap_or_default();
        let term = with_narrow_roundings(&found.term, samples, &kept);
        Found { term: if found.is_mended { term } else { Style::Fresh.tidied(&term) }, ..found }
    };
    let mended = mended.map(narrowed);
    let added = mended
        .as_ref()
        .zip(rough)
        .map(|(mended, rough)| length(&mended.term, samples) - length(rough, samples));
    if !settings.may_start_afresh || added.is_some_and(|added| added <= SMALL_MEND_BITS) {
        return mended;
    }
    let share = if mended.is_some() {
        0.3
    } else if rough.is_some() {
        1.0 - MENDING_SHARE
    } else {
        1.0
    };
    let afresh = narrowed(finder.search_afresh(rough, settings.limit.times(share)));
    // Many patches can be exact too, and are then seldom the game's own formula.
    let loyalty = if rough.is_some_and(|rough| rough.has(|op| matches!(op, Op::Step(_)))) {
        LOYALTY_BITS[1]
    } else {
        LOYALTY_BITS[0]
    };
    let cost = |found: &Found| {
        length(&found.term, samples) + BITS_FOR_A_MISS * missed(&found.term, samples).len() as f64
    };
    let spent = afresh.spent.plus(spent);
    let mended = mended.filter(|mended| {
        afresh.status != Status::Exact || afresh.term.draws() || cost(mended) <= cost(&afresh) + loyalty
    });
    Some(Found { spent, ..mended.unwrap_or(afresh) })
}
