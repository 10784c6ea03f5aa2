//! A term as a person would write it.

use super::algebra::coefficient;
use super::plain;
use super::term::{Op, Term, number, product};
use engine::number::Rounding;

/// How tightly a text holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Binding {
    If,
    Sum,
    Product,
    Power,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Text(pub String, pub Binding);

impl Text {
    pub fn atom(text: String) -> Self {
        Self(text, Binding::Atom)
    }

    /// With brackets, unless it holds together at least this tightly.
    pub fn within(self, least: Binding) -> String {
        if self.1 < least { format!("({})", self.0) } else { self.0 }
    }
}

/// What the columns are called, and what else has a name or a text already.
pub trait Names {
    fn column(&self, column: usize) -> Text;

    /// A choice by this column among these branches.
    fn choice(&self, column: usize, branches: Vec<Text>) -> Text;

    fn is_whole(&self, column: usize) -> bool;

    fn known(&self, _term: &Term) -> Option<Text> {
        None
    }
}

/// A positive constant as a multiplier and a divisor, of which one is usually 1.
fn spelt(size: f64) -> [String; 2] {
    let Some(fraction @ (top, bottom)) = plain::fraction(size).filter(|(_, bottom)| *bottom < 1_000_000_000)
    else {
        return [format!("{size:.11e}").parse::<f64>().unwrap_or(size).to_string(), "1".to_owned()];
    };
    match plain::spellings(fraction) {
        [as_fraction, as_decimal] if as_decimal <= as_fraction + 1.5 && top > 1 => {
            [(top as f64 / bottom as f64).to_string(), "1".to_owned()]
        }
        _ => [top.to_string(), bottom.to_string()],
    }
}

fn constant(value: f64) -> Text {
    let is_short_decimal =
        plain::fraction(value).and_then(plain::decimal).is_some_and(|(_, places)| places <= 3);
    let (sign, [top, bottom]) = (if value < 0.0 { "-" } else { "" }, spelt(value.abs()));
    match bottom.as_str() {
        "1" => Text(format!("{sign}{top}"), if value < 0.0 { Binding::Product } else { Binding::Atom }),
        _ if is_short_decimal => Text(
            format!("{}", (value * 1000.0).round() / 1000.0),
            if value < 0.0 { Binding::Product } else { Binding::Atom },
        ),
        _ => Text(format!("{sign}{top} / {bottom}"), Binding::Product),
    }
}

/// The term without its minus sign, if it has one.
fn negated(term: &Term) -> Option<Term> {
    let (factor, rest) = coefficient(term);
    let size = -factor.constant().filter(|value| *value < 0.0)?;
    Some(product((size != 1.0 || rest.is_empty()).then(|| number(size)).into_iter().chain(rest.to_vec())))
}

struct Quotient {
    dividend: String,
    divisors: Vec<String>,
}

impl Quotient {
    /// With `last` as the sign of the last division.
    fn text(mut self, last: &str) -> Text {
        for (index, divisor) in self.divisors.iter().enumerate() {
            self.dividend +=
                &format!(" {} {divisor}", if index + 1 == self.divisors.len() { last } else { "/" });
        }
        Text(self.dividend, Binding::Product)
    }
}

pub struct Printer<'a>(pub &'a dyn Names);

impl Printer<'_> {
    pub fn text(&self, term: &Term) -> Text {
        if let Some(known) = self.0.known(term) {
            return known;
        }
        let part = |index: usize| self.text(&term.parts[index]);
        let call = |name: &str| {
            Text::atom(format!(
                "{name}({})",
                term.parts.iter().map(|part| self.text(part).0).collect::<Vec<_>>().join(", ")
            ))
        };
        match term.op {
            Op::Number(value) | Op::Free(value) => constant(value),
            Op::Input(column) => self.0.column(column),
            Op::Sum => self.sum(&term.parts),
            Op::Product => self.to_places(term).unwrap_or_else(|| self.quotient(&term.parts).text("/")),
            Op::Power(exponent) if exponent < 0.0 => self.quotient(std::slice::from_ref(term)).text("/"),
            Op::Power(0.5) => call("sqrt"),
            Op::Power(exponent) => Text(
                format!("{} ^ {}", part(0).within(Binding::Atom), constant(exponent).within(Binding::Atom)),
                Binding::Power,
            ),
            Op::Raise => Text(
                format!("{} ^ {}", part(0).within(Binding::Atom), part(1).within(Binding::Atom)),
                Binding::Power,
            ),
            Op::Log => call("ln"),
            Op::Round(Rounding::Floor)
                if term.parts[0].op == Op::Product && self.0.known(&term.parts[0]).is_none() =>
            {
                let quotient = self.quotient(&term.parts[0].parts);
                if quotient.divisors.is_empty() { call("floor") } else { quotient.text("//") }
            }
            Op::Round(rounding) => call(rounding.name()),
            Op::Min => call("min"),
            Op::Max => call("max"),
            Op::From(threshold) => Text(
                format!(
                    "if {} then {} else {}",
                    self.is_below(&term.parts[0], threshold),
                    part(1).within(Binding::Sum),
                    part(2).0
                ),
                Binding::If,
            ),
            Op::Choice(column) => {
                self.0.choice(column, term.parts.iter().map(|part| self.text(part)).collect())
            }
            Op::Step(_) => part(0),
            Op::Roll(low, high) => Text::atom(format!("random({low}..{high})")),
            Op::Happens(chance) => Text(
                format!(
                    "if happens({}) then {} else {}",
                    constant(chance).0,
                    part(1).within(Binding::Sum),
                    part(0).0
                ),
                Binding::If,
            ),
        }
    }

    fn is_below(&self, subject: &Term, threshold: f64) -> String {
        let is_whole = subject.columns().into_iter().all(|column| self.0.is_whole(column))
            && threshold.fract() == 0.0
            && !subject.has(|op| {
                matches!(op, Op::Power(_)) || matches!(op, Op::Number(value) if value.fract() != 0.0)
            });
        let (sign, bound) = if is_whole && plain::bits(threshold - 1.0) < plain::bits(threshold) {
            ("<=", threshold - 1.0)
        } else {
            ("<", threshold)
        };
        format!("{} {sign} {}", self.text(subject).within(Binding::Sum), constant(bound).0)
    }

    fn sum(&self, terms: &[Term]) -> Text {
        let first = terms.iter().position(|term| negated(term).is_none()).unwrap_or(0);
        let mut text = self.text(&terms[first]).within(Binding::Sum);
        for (_, term) in terms.iter().enumerate().filter(|(index, _)| *index != first) {
            text += &match negated(term) {
                Some(size) => format!(" - {}", self.text(&size).within(Binding::Product)),
                None => format!(" + {}", self.text(term).within(Binding::Sum)),
            };
        }
        Text(text, Binding::Sum)
    }

    /// `round(x, 2)`, for a hundredth of the rounded hundredfold.
    fn to_places(&self, term: &Term) -> Option<Text> {
        let [grid, Term { op: op @ Op::Round(rounding), parts }] = &term.parts[..] else { return None };
        let places = (1..=9).find(|places| {
            grid.constant().is_some_and(|grid| (grid * 10_f64.powi(*places) - 1.0).abs() < 1e-12)
        })?;
        let inside = super::algebra::scaled(&parts[0], 10_f64.powi(-places));
        (*op != Op::Round(Rounding::Keep))
            .then(|| Text::atom(format!("{}({}, {places})", rounding.name(), self.text(&inside).0)))
    }

    fn quotient(&self, factors: &[Term]) -> Quotient {
        let (mut above, mut below, mut scale) = (Vec::new(), Vec::new(), 1.0);
        for factor in factors {
            match (self.0.known(factor), factor.constant(), factor.base_and_exponent()) {
                (None, Some(value), _) => scale *= value,
                (None, None, (base, exponent)) if exponent < 0.0 => {
                    below.push(self.text(&base.clone().power(-exponent)).within(Binding::Power))
                }
                _ => above.push(self.text(factor)),
            }
        }
        let [top, bottom] = spelt(scale.abs());
        // A whole multiplier reads best in front, and a rate at the end.
        let is_rate = top.contains('.') && scale > 0.0 && above.len() > 1;
        if top != "1" || above.is_empty() {
            above.insert(if is_rate { above.len() } else { 0 }, Text::atom(top));
        }
        below.extend((bottom != "1").then_some(bottom));
        let factors = above.into_iter().enumerate().map(|(index, own)| {
            own.within(if index == 0 && scale > 0.0 { Binding::Product } else { Binding::Power })
        });
        let sign = if scale < 0.0 { "-" } else { "" };
        Quotient { dividend: format!("{sign}{}", factors.collect::<Vec<_>>().join(" * ")), divisors: below }
    }
}
