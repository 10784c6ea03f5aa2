//! A random roll or a critical hit on top of a smooth shape, read off how the values seen scatter around it.

use super::algebra::{scaled, short};
use super::exactness::Candidate;
use super::fitting::{Bench, Fitted, Start};
use super::plain;
use super::reshaping::rewritten;
use super::samples::Samples;
use super::style::Style;
use super::term::{Op, Term, number, product, sum};
use engine::number::Rounding;
use research::quantile;

/// With fewer readings, the ends of a roll cannot be told.
pub(super) const FEWEST_FOR_DICE: usize = 60;
/// The most values of a roll, and how far its ends may lie from where they seem to, as a share of its width.
const WIDEST_ROLL: i32 = 101;
const SLACK: f64 = 0.2;

/// Rolls in percent with round ends, and those of games that count in 256ths.
fn plain_rolls() -> impl Iterator<Item = (i32, i32, f64)> {
    let ends = || (0..=200).filter(|end| end % 5 == 0);
    let percents = ends()
        .flat_map(move |low| ends().map(move |high| (low, high)))
        .filter(|(low, high)| *low == 100 || *high == 100 || low + high == 200);
    let even = [1, 2, 3, 4, 6, 7, 8, 12]
        .into_iter()
        .flat_map(|by| [(100 - by, 100 + by), (100 - by, 100), (100, 100 + by)]);
    let bytes =
        [(217, 255, 255.0), (224, 255, 256.0), (240, 255, 256.0), (224, 256, 256.0), (240, 272, 256.0)];
    percents
        .chain(even)
        .map(|(low, high)| (low, high, 100.0))
        .chain(bytes)
        .filter(|(low, high, _)| (1..WIDEST_ROLL).contains(&(high - low)))
}

/// A second cluster of ratios apart from the main one: how many times as large it is, and its share of them all.
fn second_cluster(ratios: &[f64]) -> Option<(f64, f64)> {
    let mut sorted = ratios.to_vec();
    sorted.sort_by(f64::total_cmp);
    let least = (sorted.len() / 60).max(4);
    let gap = |cut: &usize| sorted[*cut + 1] - sorted[*cut - 2];
    let cut = (least..sorted.len() - least).max_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let (low, high) = sorted.split_at(cut);
    let typical =
        (quantile(low, 0.75) - quantile(low, 0.25)).min(quantile(high, 0.75) - quantile(high, 0.25));
    (gap(&cut) > 0.04 && gap(&cut) > 0.7 * typical).then(|| {
        (quantile(high, 0.5) / quantile(low, 0.5).max(1e-9), high.len() as f64 / sorted.len() as f64)
    })
}

/// The ends of evenly spread values, from where their body lies, so that slips do not count.
fn ends(values: &[f64]) -> [f64; 2] {
    let [low, high] = [0.04, 0.96].map(|share| quantile(values, share));
    [low - (high - low) * 0.04 / 0.92, high + (high - low) * 0.04 / 0.92]
}

/// A way to roll, and what the shape must be multiplied by to stand at its middle.
struct Rolling {
    wrap: Box<dyn Fn(Term) -> Term>,
    /// The mean of the roll is the shape times the first, plus the second.
    mean: (f64, f64),
}

fn rollings(ratios: &[f64], errors: &[f64]) -> Vec<Rolling> {
    let mut all = vec![Rolling { wrap: Box::new(|base| base), mean: (1.0, 0.0) }];
    let [low, high] = ends(ratios);
    for (first, last, whole) in plain_rolls() {
        let (width, seen_width) =
            (f64::from(last - first + 1) / f64::from(last + first), (high - low) / (high + low));
        if (seen_width / width - 1.0).abs() < SLACK {
            let wrap = move |base| product([base, Term::leaf(Op::Roll(first, last)), number(1.0 / whole)]);
            all.push(Rolling { wrap: Box::new(wrap), mean: (f64::from(first + last) / 2.0 / whole, 0.0) });
        }
    }
    let [low, high] = ends(errors);
    let span = (high - low).round().min(1e6) as i32;
    for span in (span - 1..=span + 1).filter(|span| (1..WIDEST_ROLL).contains(span)) {
        let firsts = [0, 1].into_iter().chain((span % 2 == 0).then_some(-span / 2));
        for first in firsts {
            let wrap = move |base| sum([base, Term::leaf(Op::Roll(first, first + span))]);
            all.push(Rolling { wrap: Box::new(wrap), mean: (1.0, f64::from(first) + f64::from(span) / 2.0) });
        }
    }
    all
}

impl Bench<'_> {
    /// The values seen with any critical hits scaled back down; and those hits, as a multiplier and a chance.
    fn without_crits(&mut self, fitted: &Fitted) -> (Vec<f64>, Option<(f64, f64)>) {
        let ratios: Vec<f64> = self
            .tape
            .evaluate(&fitted.term, self.samples)
            .iter()
            .zip(&self.samples.seen)
            .map(|(own, seen)| seen / own.max(1e-9))
            .collect();
        let Some((size, share)) = second_cluster(&ratios) else { return (self.samples.seen.clone(), None) };
        let (size, cut) = (
            plain::between(size * 0.975, size * 1.025),
            quantile(&ratios, 1.0 - share - 0.5 / ratios.len() as f64),
        );
        let reach = 1.5 * (share * (1.0 - share) / ratios.len() as f64).sqrt();
        let seen = self
            .samples
            .seen
            .iter()
            .zip(ratios)
            .map(|(seen, ratio)| if ratio > cut { seen / size } else { *seen });
        (
            seen.collect(),
            Some((
                size,
                plain::between((share - reach).max(share / 2.0), (share + reach).min(share.midpoint(1.0))),
            )),
        )
    }

    pub fn with_dice(&mut self, fitted: &Fitted) -> Vec<Candidate> {
        let (seen, crit) = self.without_crits(fitted);
        let calm = Samples { seen, ..self.samples.clone() };
        let mut bench = Bench::new(&calm, self.growths);
        let start = Start { growth: fitted.noise.growth, is_blunt: true, to_beat: f64::MAX };
        let Some(fitted) = bench.fit(&fitted.term, start) else { return Vec::new() };
        let predicted = bench.tape.evaluate(&fitted.term, &calm).to_vec();
        let against = |compare: fn(f64, f64) -> f64| {
            calm.seen.iter().zip(&predicted).map(|(seen, own)| compare(*seen, *own)).collect::<Vec<_>>()
        };
        let mut terms = Vec::new();
        for Rolling { wrap, mean: (times, plus) } in rollings(
            &against(|seen, own| (seen + 0.5) / (own + 0.5).max(1e-9)),
            &against(|seen, own| seen - own),
        ) {
            let base = Samples {
                seen: calm.seen.iter().map(|seen| (seen - plus) / times).collect(),
                ..calm.clone()
            };
            let mut bench = Bench::new(&base, self.growths);
            let shape = scaled(&fitted.term, 1.0 / times);
            // Constants that are plain in one spelling may not be in another.
            for spelling in [shape.clone()].into_iter().chain(rewritten(&short(&shape)).into_iter().take(1)) {
                let Some(fitted) = bench.fit(&Style::Fresh.to_fit(&spelling), start) else { continue };
                for belief in bench.belief(&fitted).map(|belief| belief.snapped(4)).unwrap_or_default() {
                    terms.extend(arrangements(short(&belief.applied(&fitted.term)), &wrap, crit));
                }
            }
        }
        let mut keys = rustc_hash::FxHashSet::default();
        terms.retain(|term| term.draws() && keys.insert(term.key()));
        let mut candidates: Vec<Candidate> = terms.into_iter().map(|term| self.judged(term)).collect();
        candidates.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        candidates
    }
}

/// The usual orders of a roll, a critical hit and the roundings between them.
fn arrangements(base: Term, roll: &dyn Fn(Term) -> Term, crit: Option<(f64, f64)>) -> Vec<Term> {
    let critical = |term: Term| match crit {
        Some((size, chance)) => product([term, Term::new(Op::Happens(chance), [number(1.0), number(size)])]),
        None => term,
    };
    let mut all = Vec::new();
    for rounding in [Rounding::Floor, Rounding::HalfUp] {
        let round = |term: Term| term.within(Op::Round(rounding));
        for base in [base.clone(), round(base.clone())] {
            all.push(round(critical(roll(base.clone()))));
            if crit.is_some() {
                all.extend([round(critical(round(roll(base.clone())))), round(roll(round(critical(base))))]);
            }
        }
    }
    all.iter().map(short).collect()
}
