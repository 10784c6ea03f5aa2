//! Exact arithmetic in a spreadsheet's floats.
//!
//! A float may land just beside the whole number that the true value is, as `100 * 1.15` does. So before a value is
//! rounded or compared, it is first rounded to the finest place that can matter.

use super::book::Book;
use super::scalar::{Grain, Rank, Scalar};
use crate::formula::syntax::{Comparison, Operator};
use crate::number::{Number, Rounding};

/// Where the denominator is not known, at least three decimal places must be left to tell a fraction by.
const MARGIN_OF_UNKNOWN: f64 = 1e4;

fn whole(value: i64) -> Scalar {
    Scalar::number(&value.into())
}

fn infix(left: &Scalar, sign: &str, right: &Scalar) -> Scalar {
    let (rank, tighter) =
        if matches!(sign, "+" | "-") { (Rank::Sum, Rank::Product) } else { (Rank::Product, Rank::Atom) };
    Scalar::of(rank, format!("{}{sign}{}", left.at(rank), right.at(tighter)), &[left, right])
}

pub(super) fn negated(value: &Scalar) -> Scalar {
    match &value.constant {
        Some(constant) => Scalar::number(&-constant),
        None => Scalar::of(Rank::Sum, format!("-{}", value.at(Rank::Atom)), &[value])
            .known_as(value.grain, value.bound),
    }
}

fn quotient(left: Scalar, right: &Scalar) -> Scalar {
    let divisor = right.constant.as_ref().and_then(Number::parts).filter(|(numerator, _)| *numerator != 0);
    let (grain, bound) = match (left.grain, right.grain, divisor) {
        // Over at least 2, since a divisor such as 0.2 brings an error even where the result is whole.
        (Grain::Over(own), _, Some((numerator, _))) => {
            (Grain::over(own.saturating_mul(numerator.unsigned_abs()).max(2)), left.bound / right.bound)
        }
        (_, _, Some(_)) => (Grain::Unknown, left.bound / right.bound),
        (Grain::Over(1), Grain::Over(1), _) => (Grain::Quotient, left.bound),
        (_, Grain::Over(others), _) => (Grain::Unknown, left.bound * others as f64),
        _ => (Grain::Unknown, f64::INFINITY),
    };
    infix(&if grain == Grain::Quotient { left.checked(10.0) } else { left }, "/", right)
        .known_as(grain, bound)
}

fn power(base: &Scalar, exponent: &Scalar) -> Scalar {
    let raised = Scalar::of(
        Rank::Product,
        format!("{}^{}", base.at(Rank::Atom), exponent.at(Rank::Atom)),
        &[base, exponent],
    );
    match (
        base.grain,
        exponent.constant.as_ref().and_then(Number::to_i64).and_then(|times| u32::try_from(times).ok()),
    ) {
        (Grain::Over(own), Some(times)) => {
            raised.known_as(Grain::over(own.saturating_pow(times)), base.bound.powf(times.into()))
        }
        _ => raised,
    }
}

impl Book {
    pub fn arithmetic(&mut self, operator: Operator, left: Scalar, right: Scalar) -> Scalar {
        let (shared, larger) = (left.grain.shared(right.grain), left.bound.max(right.bound));
        match operator {
            Operator::Add => {
                infix(&left, "+", &right).known_as(shared, left.bound + right.bound).checked(1.0)
            }
            Operator::Subtract => {
                infix(&left, "-", &right).known_as(shared, left.bound + right.bound).checked(1.0)
            }
            Operator::Multiply => {
                let grain = if let (Grain::Over(a), Grain::Over(b)) = (left.grain, right.grain) {
                    Grain::over(a * b)
                } else {
                    Grain::Unknown
                };
                infix(&left, "*", &right).known_as(grain, left.bound * right.bound).checked(1.0)
            }
            Operator::Divide => quotient(left, &right),
            Operator::FloorDivide => self.round(Rounding::Floor, quotient(left, &right)),
            Operator::Remainder if shared == Grain::Over(1) => {
                Scalar::call("MOD", &[&left.checked(1e3), &right]).known_as(shared, right.bound)
            }
            Operator::Remainder => {
                let (left, right) = (self.shared(left), self.shared(right));
                let times = self.arithmetic(Operator::FloorDivide, left.clone(), right.clone());
                let taken = self.arithmetic(Operator::Multiply, right, times);
                self.arithmetic(Operator::Subtract, left, taken)
            }
            Operator::Power if right.is_whole() => power(&left, &right).checked(1.0),
            Operator::Power => self.irrational_power(left, right),
            Operator::Min => Scalar::call("MIN", &[&left, &right]).known_as(shared, larger),
            Operator::Max => Scalar::call("MAX", &[&left, &right]).known_as(shared, larger),
        }
    }

    /// The exponent may still turn out to be whole.
    fn irrational_power(&mut self, base: Scalar, exponent: Scalar) -> Scalar {
        let exponent = self.shared(exponent);
        let raised = self.shared(power(&base, &exponent).checked(1.0));
        let rough = self.twelve_digits(raised.clone());
        if exponent.constant.is_some() {
            rough
        } else {
            Scalar::atom(format!("IF({0}=INT({0}),{1},{2})", exponent.at(Rank::Sum), raised.text, rough.text))
        }
    }

    /// As the engine keeps an irrational result.
    pub fn twelve_digits(&mut self, value: Scalar) -> Scalar {
        let value = self.sealed(value);
        let places = self.work_out(format!("IFERROR(11-INT(LOG10(ABS({}))),0)", value.text));
        Scalar::atom(format!("ROUND({},{places})", value.text)).known_as(Grain::Unknown, value.bound)
    }

    /// Without the error of floats, so that it lies on a whole number or a half just when the true value does.
    pub fn settled(&mut self, value: Scalar) -> Scalar {
        let (places, margin) = match value.grain {
            Grain::Over(1) | Grain::Quotient | Grain::Typed => return value,
            Grain::Over(denominator) => {
                let places = (2 * denominator).ilog10() + 1;
                (places.to_string(), 10_f64.powi(places as i32 + 1))
            }
            Grain::Unknown if value.bound < 1e5 => ("9".to_owned(), 1.0),
            Grain::Unknown => (
                self.work_out(format!("IFERROR(MIN(9,13-INT(LOG10(ABS({})))),9)", value.text)),
                MARGIN_OF_UNKNOWN,
            ),
        };
        let (bound, value) = (value.bound, value.checked(margin));
        Scalar::call("ROUND", &[&value, &Scalar::atom(places)]).known_as(Grain::Typed, bound)
    }

    pub fn round(&mut self, rounding: Rounding, value: Scalar) -> Scalar {
        if value.is_whole() || rounding == Rounding::Keep {
            return value;
        }
        let (bound, value) = (value.bound + 1.0, self.settled(value));
        let value = if rounding == Rounding::HalfEven { self.shared(value) } else { value };
        let (text, term) = (&value.text, value.at(Rank::Product));
        let (rank, text) = match rounding {
            Rounding::Floor | Rounding::Keep => (Rank::Atom, format!("INT({text})")),
            Rounding::Ceil => (Rank::Sum, format!("-INT(-{})", value.at(Rank::Atom))),
            Rounding::Trunc => (Rank::Atom, format!("ROUNDDOWN({text},0)")),
            Rounding::Away => (Rank::Atom, format!("ROUNDUP({text},0)")),
            Rounding::HalfUp => (Rank::Atom, format!("INT({term}+0.5)")),
            Rounding::HalfDown => (Rank::Sum, format!("-INT(0.5-{term})")),
            Rounding::HalfAway => (Rank::Atom, format!("ROUND({text},0)")),
            Rounding::HalfEven => (Rank::Atom, format!("IF(MOD({text},2)=0.5,INT({text}),INT({term}+0.5))")),
        };
        Scalar::of(rank, text, &[&value]).known_as(Grain::Over(1), bound)
    }

    pub fn round_to(&mut self, rounding: Rounding, value: Scalar, places: i64) -> Scalar {
        if places == 0 || rounding == Rounding::Keep {
            return self.round(rounding, value);
        }
        let scale = Scalar::number(&Number::power_of_ten(places.abs()));
        let [there, back] = if places > 0 {
            [Operator::Multiply, Operator::Divide]
        } else {
            [Operator::Divide, Operator::Multiply]
        };
        let scaled = self.arithmetic(there, value, scale.clone());
        let rounded = self.round(rounding, scaled);
        self.arithmetic(back, rounded, scale)
    }

    pub fn compare_numbers(&mut self, comparison: Comparison, left: Scalar, right: Scalar) -> Scalar {
        let is_true =
            |side: &Scalar| side.is_whole() || side.constant.is_some() || side.grain == Grain::Typed;
        if is_true(&left) && is_true(&right) {
            return compare(comparison, &left, &right);
        }
        let difference = self.arithmetic(Operator::Subtract, left, right);
        compare(comparison, &self.settled(difference), &whole(0))
    }
}

pub(super) fn compare(comparison: Comparison, left: &Scalar, right: &Scalar) -> Scalar {
    let sign = ["=", "<>", "<", "<=", ">", ">="][comparison as usize];
    Scalar::of(
        Rank::Comparison,
        format!("{}{sign}{}", left.at(Rank::Sum), right.at(Rank::Sum)),
        &[left, right],
    )
}
