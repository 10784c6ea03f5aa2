//! Larger formulas from a smaller one: a further term, factor, cap or branch, wherever the errors call for it.

use super::algebra::{coefficient, is_same};
use super::features::{Feature, cuts};
use super::fitting::{Bench, Fitted};
use super::length::length;
use super::screen::Screen;
use super::tape::Tape;
use super::term::{Op, Term, free, input, number, product, sum};
use super::vectors::times;
use research::quantile;

/// How many of the screened changes are tried, under each weighting.
const TRIED: [usize; 2] = [16, 6];
/// How many of them may be of one kind at one place.
const ALIKE: usize = 3;

/// A term to be fitted.
pub(super) struct Proposal {
    pub term: Term,
    /// Whether it is meant for errors that look like slips so far.
    pub is_blunt: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Add,
    Multiply,
    /// A cap, a minimum or a bend in the node's own value.
    Bend,
    Power,
}

enum With<'a> {
    Feature(&'a Term),
    /// A column, and for each of its values the best multiple.
    Choice(usize, Vec<f64>),
    Cut(f64),
    Nothing,
}

struct Change<'a> {
    place: usize,
    kind: Kind,
    with: With<'a>,
    multiple: f64,
    worth: f64,
}

impl Change<'_> {
    /// What may stand in the node's place. They all start out in the same direction.
    fn nodes(&self, node: &Term) -> Vec<Term> {
        let (own, multiple) = (|| node.clone(), self.multiple);
        let choice = |column: usize, multiples: &[f64], first: f64| {
            let others = multiples[1..].iter().map(|multiple| free(first + multiple));
            Term::new(Op::Choice(column), [number(first)].into_iter().chain(others).collect::<Vec<_>>())
        };
        match (self.kind, &self.with) {
            (Kind::Add, With::Feature(feature)) => vec![sum([own(), stretched(feature, 0.0, multiple)])],
            (Kind::Add, With::Choice(column, multiples)) => {
                vec![sum([own(), choice(*column, multiples, 0.0)])]
            }
            (Kind::Multiply, With::Choice(column, multiples)) => {
                vec![product([own(), choice(*column, multiples, 1.0)])]
            }
            (Kind::Multiply, With::Feature(feature)) => {
                let mut factors = vec![stretched(feature, 1.0, multiple)];
                match feature.op {
                    Op::Number(_) | Op::From(_) => {}
                    Op::Log => {
                        factors = vec![Term::new(Op::Raise, [feature.parts[0].clone(), free(multiple)])]
                    }
                    _ => factors.push(stretched(feature, 1.0, -multiple).power(-1.0)),
                }
                if matches!(feature.op, Op::Input(_) | Op::Sum | Op::Round(_)) {
                    factors.push(Term::new(Op::Raise, [free(libm::exp(multiple)), (*feature).clone()]));
                }
                factors.into_iter().map(|factor| product([own(), factor])).collect()
            }
            (Kind::Bend, With::Cut(cut)) => {
                let past = Term::new(Op::Max, [number(0.0), sum([own(), free(-cut)])]);
                let limits = [Op::Min, Op::Max].map(|op| Term::new(op, [own(), free(*cut)]));
                limits.into_iter().chain([sum([own(), product([free(multiple), past])])]).collect()
            }
            _ => vec![Term::new(Op::Raise, [own(), free(1.0 + multiple)])],
        }
    }
}

/// `start + multiple * feature`
fn stretched(feature: &Term, start: f64, multiple: f64) -> Term {
    match feature.op {
        Op::Number(_) => free(start + multiple),
        Op::From(_) => {
            Term::new(feature.op, [feature.parts[0].clone(), number(start), free(start + multiple)])
        }
        _ if start == 0.0 => product([free(multiple), feature.clone()]),
        _ => sum([number(start), product([free(multiple), feature.clone()])]),
    }
}

/// The places at which each kind of change is tried. Those that would do just the same as another are left out.
fn sites(term: &Term) -> Vec<(usize, Kind)> {
    let mut sites = Vec::new();
    for (place, (node, parent)) in term.nodes().into_iter().zip(term.parents()).enumerate() {
        let is_branch =
            matches!(parent, None | Some(Op::Min | Op::Max | Op::Choice(_) | Op::From(_) | Op::Step(_)));
        let is_constant = node.constant().is_some();
        if matches!(node.op, Op::Step(_)) || (is_constant && !is_branch) {
            continue;
        }
        if parent != Some(Op::Sum) {
            sites.push((place, Kind::Add));
        }
        if !is_constant || parent.is_none() {
            sites.extend((parent != Some(Op::Product)).then_some((place, Kind::Multiply)));
        }
        if !is_constant {
            sites.extend([(place, Kind::Bend), (place, Kind::Power)]);
        }
    }
    sites
}

impl Bench<'_> {
    /// Pieces of the formula itself, which it may need a second time.
    fn own_features(&self, term: &Term, known: &[Feature]) -> Vec<Feature> {
        let (tape, mut found) = (&mut Tape::default(), Vec::<Feature>::new());
        for node in term.nodes().into_iter().filter(|node| !node.parts.is_empty() && node.size() <= 12) {
            let piece = product(coefficient(node).1.to_vec());
            if !known.iter().chain(&found).any(|feature| is_same(&feature.term, &piece)) {
                found.extend(Feature::new(piece, self.samples, tape));
            }
        }
        found
    }

    fn changes_at<'a>(
        &mut self,
        screen: &Screen,
        (place, kind): (usize, Kind),
        features: &[&'a Feature],
    ) -> Vec<Change<'a>> {
        let (values, mut reach) = (self.tape.values(place), times(self.tape.slopes(place), &screen.roots));
        if matches!(kind, Kind::Multiply | Kind::Power) {
            reach = times(&reach, values);
        }
        let change = |with, direction: &[f64], bits: f64| {
            let (multiple, share) = screen.gain(&times(&reach, direction));
            Change { place, kind, with, multiple, worth: screen.bits(share) - bits }
        };
        let mut changes: Vec<Change> = match kind {
            Kind::Add | Kind::Multiply => {
                features.iter().map(|own| change(With::Feature(&own.term), &own.values, own.bits)).collect()
            }
            Kind::Bend => {
                let bend = |cut: f64| {
                    change(
                        With::Cut(cut),
                        &values.iter().map(|value| (value - cut).max(0.0)).collect::<Vec<_>>(),
                        8.0,
                    )
                };
                cuts(values).into_iter().map(|[below, from]| bend(below.midpoint(from))).collect()
            }
            Kind::Power if values.iter().all(|value| *value >= 0.0) => {
                vec![change(
                    With::Nothing,
                    &values.iter().map(|value| libm::log(value.max(1e-300))).collect::<Vec<_>>(),
                    6.0,
                )]
            }
            Kind::Power => Vec::new(),
        };
        for (column, count) in
            self.samples.choices().into_iter().filter(|_| matches!(kind, Kind::Add | Kind::Multiply))
        {
            let gain = |choice: usize| {
                let own = reach
                    .iter()
                    .zip(&self.samples.columns[column].values)
                    .map(|(reach, own)| if *own == choice as f64 { *reach } else { 0.0 });
                screen.gain(&own.collect::<Vec<_>>())
            };
            let (multiples, shares): (Vec<f64>, Vec<f64>) = (0..count).map(gain).unzip();
            let worth = screen.bits(shares.iter().sum::<f64>() * (count - 1) as f64 / count as f64)
                - 6.0 * (count - 1) as f64;
            changes.push(Change { place, kind, with: With::Choice(column, multiples), multiple: 0.0, worth });
        }
        self.tape.effort += changes.len() as u64 * screen.cost()
            + if kind == Kind::Add { 0 } else { 150 * reach.len() as u64 };
        changes.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        changes.truncate(if kind == Kind::Bend { 1 } else { ALIKE });
        changes
    }

    pub fn grown(&mut self, fitted: &Fitted, features: &[Feature]) -> Vec<Proposal> {
        let (term, own) = (&fitted.term, self.own_features(&fitted.term, features));
        let features: Vec<&Feature> = features.iter().chain(&own).collect();
        let Some((_, point)) = self.load(term, fitted.shift) else { return Vec::new() };
        self.tape.differentiate(self.samples);
        let weightings = [
            self.growths.weights(&point.errors, fitted.noise),
            self.growths.blunt_weights(&point.errors, fitted.noise),
        ];
        let (nodes, mut proposals) = (term.nodes(), Vec::new());
        for ((weights, tried), is_blunt) in weightings.iter().zip(TRIED).zip([false, true]) {
            let screen = Screen::new(&self.tape, &point.errors, weights);
            let mut changes: Vec<Change> =
                sites(term).into_iter().flat_map(|site| self.changes_at(&screen, site, &features)).collect();
            changes.sort_by(|a, b| b.worth.total_cmp(&a.worth));
            for change in changes.iter().take(tried).filter(|change| change.worth > -6.0) {
                proposals.extend(
                    change
                        .nodes(nodes[change.place])
                        .into_iter()
                        .map(|node| Proposal { term: term.with(change.place, node), is_blunt }),
                );
            }
        }
        proposals.extend(
            self.limits(term)
                .into_iter()
                .chain(self.leaps(term))
                .map(|term| Proposal { term, is_blunt: false }),
        );
        proposals
    }

    /// The whole held to a constant, or to a multiple of an input, that many of the values seen lie on.
    fn limits(&self, term: &Term) -> Vec<Term> {
        let (seen, mut limited) = (&self.samples.seen, Vec::new());
        let bounds = self
            .samples
            .numbers()
            .into_iter()
            .map(|column| (input(column), self.samples.columns[column].values.clone()));
        for (bound, values) in bounds.chain([(number(1.0), vec![1.0; seen.len()])]) {
            let ratios: Vec<f64> = seen
                .iter()
                .zip(&values)
                .filter(|(_, value)| **value > 0.0)
                .map(|(seen, value)| seen / value)
                .collect();
            if 2 * ratios.len() < seen.len() {
                continue;
            }
            for (op, shares) in [(Op::Max, [0.015, 0.05, 0.25]), (Op::Min, [0.985, 0.95, 0.75])] {
                let [edge, near, inner] = shares.map(|share| quantile(&ratios, share));
                if (near - edge).abs() <= 0.08 * (inner - near).abs() || near == inner {
                    limited.push(Term::new(op, [term.clone(), stretched(&bound, 0.0, near)]));
                }
            }
        }
        limited
    }

    /// The whole, or one of its terms, times or over an input. No small change leads there.
    fn leaps(&self, term: &Term) -> Vec<Term> {
        let (nodes, parents, mut leaps) = (term.nodes(), term.parents(), Vec::new());
        let is_small = length(term, self.samples) < 30.0;
        for place in
            (0..nodes.len()).filter(|place| *place == 0 || (is_small && parents[*place] == Some(Op::Sum)))
        {
            for column in self.samples.numbers() {
                let usual = quantile(&self.samples.columns[column].values, 0.5);
                for exponent in [1.0, -1.0].into_iter().filter(|_| usual != 0.0) {
                    leaps.push(term.with(
                        place,
                        product([
                            free(usual.powi(-exponent as i32)),
                            nodes[place].clone(),
                            input(column).power(exponent),
                        ]),
                    ));
                }
            }
        }
        leaps
    }
}
