//! What may be brought into a formula: inputs, simple terms of them, and the bends and steps along them.

use super::fitting::plain_cut;
use super::length::length;
use super::samples::{Samples, distinct};
use super::tape::Tape;
use super::term::{Op, Term, free, input, number, product, sum};
use research::quantile;

/// With more numbers than this, they are not taken two at a time.
const PAIRED: usize = 12;
/// Where a bend or a step is tried, as shares of the rows. Fitting moves it from there.
pub(super) const CUTS: [f64; 9] = [0.04, 0.12, 0.24, 0.37, 0.5, 0.63, 0.76, 0.88, 0.96];

#[derive(Clone)]
pub(super) struct Feature {
    pub term: Term,
    pub values: Vec<f64>,
    pub bits: f64,
}

impl Feature {
    /// None unless it has a value in every row.
    pub fn new(term: Term, samples: &Samples, tape: &mut Tape) -> Option<Self> {
        let values = tape.evaluate(&term, samples).to_vec();
        let bits = length(&term, samples) + if term.has_free() { 6.0 } else { 0.0 };
        values.iter().all(|value| value.abs() < 1e30).then_some(Self { term, values, bits })
    }
}

fn differences(samples: &Samples, numbers: &[usize]) -> Vec<Term> {
    let span = |column: usize| [0.1, 0.9].map(|share| quantile(&samples.columns[column].values, share));
    let overlap =
        |[a, b]: [[f64; 2]; 2]| a[1].min(b[1]) - a[0].max(b[0]) > 0.25 * (a[1].max(b[1]) - a[0].min(b[0]));
    let alike = pairs(numbers).into_iter().filter(|(a, b)| overlap([span(*a), span(*b)]));
    alike.map(|(a, b)| sum([input(a), product([number(-1.0), input(b)])])).collect()
}

fn pairs(numbers: &[usize]) -> Vec<(usize, usize)> {
    let paired = if numbers.len() <= PAIRED { numbers } else { &[] };
    paired.iter().flat_map(|a| paired.iter().filter(move |b| a < *b).map(|b| (*a, *b))).collect()
}

/// The inputs, and the differences of those that are on one scale.
pub(super) fn axes(samples: &Samples) -> Vec<Term> {
    let numbers = samples.numbers();
    numbers.iter().map(|column| input(*column)).chain(differences(samples, &numbers)).collect()
}

/// For some cuts through these values, the value before the cut and the one after it.
pub(super) fn cuts(values: &[f64]) -> Vec<[f64; 2]> {
    let all = distinct(values);
    let after = |share: f64| all.partition_point(|value| *value < quantile(values, share)).max(1);
    let mut places: Vec<usize> = CUTS.into_iter().map(after).filter(|place| *place < all.len()).collect();
    places.dedup();
    places.into_iter().map(|place| [all[place - 1], all[place]]).collect()
}

pub(super) fn features(samples: &Samples) -> Vec<Feature> {
    let (numbers, tape, mut terms) = (samples.numbers(), &mut Tape::default(), vec![number(1.0)]);
    for own in numbers.iter().map(|column| input(*column)) {
        terms.extend([1.0, 2.0, 3.0, -1.0, 0.5].map(|exponent| own.clone().power(exponent)));
        terms.push(own.within(Op::Log));
    }
    for (a, b) in pairs(&numbers) {
        terms.extend(
            [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0]]
                .map(|[first, second]| product([input(a).power(first), input(b).power(second)])),
        );
    }
    terms.extend(differences(samples, &numbers));
    for axis in axes(samples) {
        for [below, from] in cuts(tape.evaluate(&axis, samples)) {
            terms.push(Term::new(Op::From(plain_cut(below, from)), [axis.clone(), number(0.0), number(1.0)]));
            terms.extend(
                [Op::Min, Op::Max].map(|op| Term::new(op, [axis.clone(), free(below.midpoint(from))])),
            );
        }
    }
    terms.into_iter().filter_map(|term| Feature::new(term, samples, tape)).collect()
}
