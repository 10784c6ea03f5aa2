//! The simplest conditions that separate misses from exact readings.
//!
//! A condition scores by how much better it explains the misses than one rate for all readings (the
//! log of the likelihood ratio), less a price for how many like it were tried.

use super::observations::{Observation, Topic};
use engine::number::Number;
use engine::schema::Cell;
use indexmap::IndexMap;
use std::collections::{BTreeMap, HashSet};

const SHOWN: usize = 6;
/// The best single conditions, which are also tried in pairs.
const PAIRED: usize = 60;
/// A condition that scores no better than this is no use even in a pair.
const HOPELESS: f64 = -10.0;
const THRESHOLDS: usize = 200;
/// A name with more different values than this is not tested for each.
const CATEGORIES: usize = 40;

pub struct Separator {
    pub condition: Predicate,
    /// Misses and exact readings where it holds, and where it does not.
    pub inside: [usize; 2],
    pub outside: [usize; 2],
}

#[derive(Clone)]
pub enum Predicate {
    Simple(Topic, Test),
    And(Box<[Predicate; 2]>),
    Or(Box<[Predicate; 2]>),
}

#[derive(Clone)]
pub enum Test {
    Is(Cell),
    AtMost(Number),
    AtLeast(Number),
    HasFraction,
    Remainder { modulus: i64, rest: i64, is_equal: bool },
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Bits(Vec<u64>);

impl Bits {
    fn of(size: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut words = vec![0; size.div_ceil(64)];
        for member in members {
            words[member / 64] |= 1 << (member % 64);
        }
        Self(words)
    }

    fn with(&self, other: &Self, join: fn(u64, u64) -> u64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| join(*a, *b)).collect())
    }

    fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// A condition, with the readings that it holds for.
#[derive(Clone)]
struct Hypothesis {
    predicate: Predicate,
    holds: Bits,
    price: f64,
}

/// Each value of a topic, with the readings that have it.
type ByValue = BTreeMap<Cell, Vec<usize>>;

fn hypotheses_on(topic: &Topic, values: &ByValue, size: usize) -> Vec<Hypothesis> {
    let numbers: Vec<(&Number, &Vec<usize>)> = values
        .iter()
        .filter_map(
            |(cell, readings)| if let Cell::Number(number) = cell { Some((number, readings)) } else { None },
        )
        .collect();
    let mut tests = Vec::new();
    if values.len() <= CATEGORIES || numbers.is_empty() {
        for (value, readings) in values {
            let price = match value {
                Cell::Blank | Cell::Bool(_) => 0.0,
                Cell::Text(_) => 0.1,
                _ => 1.0 + (values.len() as f64).ln(),
            };
            tests.push((Test::Is(value.clone()), Bits::of(size, readings.iter().copied()), price));
        }
    }
    tests.extend(thresholds(numbers.clone(), Test::AtMost, size));
    tests.extend(thresholds(numbers.iter().rev().copied().collect(), Test::AtLeast, size));
    tests.extend(divisibility(&numbers, size));
    let hypothesis = |(test, holds, price): (Test, Bits, f64)| Hypothesis {
        predicate: Predicate::Simple(topic.clone(), test),
        holds,
        price: topic.price() + price,
    };
    tests.into_iter().map(hypothesis).collect()
}

/// Tests that take in ever more of the numbers, in the order given.
fn thresholds(
    numbers: Vec<(&Number, &Vec<usize>)>,
    test: fn(Number) -> Test,
    size: usize,
) -> Vec<(Test, Bits, f64)> {
    let price = 0.5 + (numbers.len() as f64).ln();
    let (mut holds, mut tests) = (Bits::of(size, []), Vec::new());
    for chunk in numbers.chunks(numbers.len().div_ceil(THRESHOLDS).max(1)) {
        holds = holds
            .with(&Bits::of(size, chunk.iter().flat_map(|(_, readings)| *readings).copied()), |a, b| a | b);
        tests.push((test(chunk[chunk.len() - 1].0.clone()), holds.clone(), price));
    }
    tests
}

fn divisibility(numbers: &[(&Number, &Vec<usize>)], size: usize) -> Vec<(Test, Bits, f64)> {
    let among = |test: &dyn Fn(&Number) -> bool| {
        Bits::of(
            size,
            numbers.iter().filter(|(number, _)| test(number)).flat_map(|(_, readings)| *readings).copied(),
        )
    };
    if numbers.iter().any(|(number, _)| !number.is_whole()) {
        return vec![(Test::HasFraction, among(&|number| !number.is_whole()), 1.0)];
    }
    let mut tests = Vec::new();
    if numbers.len() > 5 {
        for (modulus, rest) in (2..=5).flat_map(|modulus| (0..modulus).map(move |rest| (modulus, rest))) {
            for (is_equal, price) in [(true, 3.0), (false, 3.2)] {
                let holds =
                    among(&|number| (number.remainder(&modulus.into()) == Some(rest.into())) == is_equal);
                tests.push((Test::Remainder { modulus, rest, is_equal }, holds, price));
            }
        }
    }
    tests
}

fn log_likelihood([misses, exact]: [usize; 2]) -> f64 {
    let part = |count: usize| {
        if count == 0 { 0.0 } else { count as f64 * (count as f64 / (misses + exact) as f64).ln() }
    };
    part(misses) + part(exact)
}

/// The readings that are being explained.
struct Population {
    misses: Bits,
    exact: Bits,
}

type Scored = (f64, Hypothesis);

impl Population {
    fn split(&self, holds: &Bits) -> ([usize; 2], [usize; 2]) {
        let inside = [&self.misses, &self.exact].map(|side| side.with(holds, |a, b| a & b).count());
        (inside, [self.misses.count() - inside[0], self.exact.count() - inside[1]])
    }

    fn score(&self, hypothesis: &Hypothesis) -> f64 {
        let (inside, outside) = self.split(&hypothesis.holds);
        let gain = log_likelihood(inside) + log_likelihood(outside)
            - log_likelihood([inside[0] + outside[0], inside[1] + outside[1]]);
        // One miss alone can be singled out in a hundred ways, and says nothing of the formula.
        if inside[0] >= 2 && inside[0] * outside[1] > outside[0] * inside[1] {
            gain - hypothesis.price
        } else {
            f64::MIN
        }
    }

    /// Those that score above `least`, best first, without any that holds for the same readings as a better one.
    fn ranked(&self, hypotheses: impl IntoIterator<Item = Hypothesis>, least: f64) -> Vec<Scored> {
        let mut ranked: Vec<Scored> = hypotheses
            .into_iter()
            .map(|own| (self.score(&own), own))
            .filter(|(score, _)| *score > least)
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut known = HashSet::new();
        ranked.retain(|(_, own)| known.insert(own.holds.clone()));
        ranked
    }

    /// Of one topic's many thresholds, the best in each direction are enough.
    fn best_on(&self, topic: &Topic, values: &ByValue, size: usize) -> Vec<Hypothesis> {
        let (mut best, mut directions) = (Vec::new(), HashSet::new());
        for (_, own) in self.ranked(hypotheses_on(topic, values, size), HOPELESS) {
            match &own.predicate {
                Predicate::Simple(_, test @ (Test::AtMost(_) | Test::AtLeast(_)))
                    if !directions.insert(std::mem::discriminant(test)) => {}
                _ => best.push(own),
            }
        }
        best
    }

    /// The pairs that are clearly better than their better half.
    fn pairs(&self, singles: &[Scored]) -> Vec<Hypothesis> {
        let mut pairs = Vec::new();
        for (index, (score, a)) in singles.iter().enumerate() {
            for (_, b) in &singles[index + 1..] {
                let (both, price) = (
                    Box::new([a.predicate.clone(), b.predicate.clone()]),
                    a.price + b.price + (PAIRED as f64).ln(),
                );
                let and = Hypothesis {
                    predicate: Predicate::And(both.clone()),
                    holds: a.holds.with(&b.holds, |a, b| a & b),
                    price,
                };
                let or = Hypothesis {
                    predicate: Predicate::Or(both),
                    holds: a.holds.with(&b.holds, |a, b| a | b),
                    price,
                };
                pairs.extend([and, or].into_iter().filter(|pair| self.score(pair) > score + 1.0));
            }
        }
        pairs
    }
}

/// `observations` has each reading's index with something that is true of it.
pub(super) fn separators(
    observations: impl Iterator<Item = (usize, Observation)>,
    is_miss: &[bool],
) -> Vec<Separator> {
    let size = is_miss.len();
    let mut topics: IndexMap<Topic, ByValue> = IndexMap::new();
    for (reading, (topic, value)) in observations {
        topics.entry(topic).or_default().entry(value).or_default().push(reading);
    }
    let [misses, exact] =
        [true, false].map(|wanted| Bits::of(size, (0..size).filter(|own| is_miss[*own] == wanted)));
    let population = Population { misses, exact };
    let singles = population
        .ranked(topics.iter().flat_map(|(topic, values)| population.best_on(topic, values, size)), HOPELESS);
    let best_single = singles.first().map_or(0.0, |(score, _)| score.max(0.0));
    let mut all = population.ranked(population.pairs(&singles[..singles.len().min(PAIRED)]), best_single);
    all.truncate(2);
    all.extend(singles.into_iter().filter(|(score, _)| *score > 1.0));
    let least = all.first().map_or(0.0, |(best, _)| best / 3.0);
    let separator = |(_, own): Scored| {
        let (inside, outside) = population.split(&own.holds);
        Separator { condition: own.predicate, inside, outside }
    };
    all.into_iter().filter(|(score, _)| *score >= least).take(SHOWN).map(separator).collect()
}
