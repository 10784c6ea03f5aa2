//! Arithmetic in a sheet. Each result carries what is known of its size and its accuracy, so that it can later be
//! rounded or compared as the true value would be.

use super::book::Book;
use super::irrational::{
    both_zero, root_as_fraction_or_twelve_digits, snapped_to_short_decimal, to_twelve_digits,
};
use super::rounding::{round_to_whole, without_float_error};
use super::scalar::{Accuracy, NO_ANSWER, Precedence, Scalar};
use engine::formula::syntax::{Comparison, Operator};
use engine::number::{Number, Rounding};

/// A longer formula for an error scale gets a working cell.
const LONGEST_ERROR_SCALE: usize = 60;
/// A whole number that is divided by another must leave one of its 15 digits spare, for the quotient's fraction.
const MARGIN_FOR_DIVIDEND: f64 = 10.0;
/// Excel's `MOD` fails once the quotient is a little over 1E12.
const MARGIN_FOR_MOD: f64 = 1e3;

pub(super) fn apply(book: &mut Book, operator: Operator, left: Scalar, right: Scalar) -> Scalar {
    let error_scale = error_scale_of(operator, &left, &right);
    let result = match operator {
        Operator::Add => sum(&left, "+", &right),
        Operator::Subtract => sum(&left, "-", &right),
        Operator::Multiply => product(&left, &right),
        Operator::Divide => quotient(left, &right),
        Operator::FloorDivide => {
            let quotient = apply(book, Operator::Divide, left, right);
            round_to_whole(book, Rounding::Floor, quotient)
        }
        Operator::Remainder => remainder(book, left, right),
        Operator::Power if right.is_whole() => power(book, left, right),
        Operator::Power => fractional_power(book, left, right),
        Operator::Min => extreme("MIN", &left, &right),
        Operator::Max => extreme("MAX", &left, &right),
    };
    match error_scale {
        Some(scale) if !result.is_whole() => with_error_scale(book, result, scale),
        _ => result,
    }
}

/// Terms that cancel leave their error behind, and later operations carry it on. None where the result's error is in
/// proportion to its own size.
fn error_scale_of(operator: Operator, left: &Scalar, right: &Scalar) -> Option<String> {
    let left_size = left.size();
    let right_size = right.size();
    let left_is_less = || left.compared(Comparison::Less, right).text;
    Some(match operator {
        Operator::Add | Operator::Subtract => format!("MAX({left_size},{right_size})"),
        _ if left.error_scale.is_none() && right.error_scale.is_none() => return None,
        Operator::Min => format!("IF({},{left_size},{right_size})", left_is_less()),
        Operator::Max => format!("IF({},{right_size},{left_size})", left_is_less()),
        Operator::Multiply => format!("MAX({left_size}*ABS({}),{right_size}*ABS({}))", right.text, left.text),
        Operator::Divide => {
            let dividend = left.as_operand(Precedence::Product);
            let divisor = right.as_operand(Precedence::Atom);
            format!("(MAX({left_size},{right_size}*ABS({dividend}/{divisor}))/ABS({divisor}))")
        }
        Operator::Power if right.is_whole() => {
            format!("IFERROR({left_size}*ABS({})^({}-1),0)", left.text, right.text)
        }
        Operator::Power | Operator::FloorDivide | Operator::Remainder => return None,
    })
}

pub(super) fn with_error_scale(book: &mut Book, value: Scalar, scale: String) -> Scalar {
    let scale = if scale.len() > LONGEST_ERROR_SCALE { book.working_cell(scale) } else { scale };
    Scalar { error_scale: Some(scale), ..value }
}

/// `sign` is one of `+ - * /`.
fn infix(left: &Scalar, sign: &str, right: &Scalar) -> Scalar {
    let (precedence, needed_on_right) = match sign {
        "+" | "-" => (Precedence::Sum, Precedence::Product),
        _ => (Precedence::Product, Precedence::Atom),
    };
    let text = format!("{}{sign}{}", left.as_operand(precedence), right.as_operand(needed_on_right));
    Scalar::built_from(&[left, right], precedence, text)
}

pub(super) fn negated(value: &Scalar) -> Scalar {
    if let Some(constant) = &value.constant {
        return Scalar::number(&-constant);
    }
    let text = format!("-{}", value.as_operand(Precedence::Atom));
    Scalar::built_from(&[value], Precedence::Sum, text).sized_like(value)
}

fn sum(left: &Scalar, sign: &str, right: &Scalar) -> Scalar {
    let accuracy = left.accuracy.common(right.accuracy);
    infix(left, sign, right).known_as(accuracy, left.max_size + right.max_size).size_checked()
}

fn product(left: &Scalar, right: &Scalar) -> Scalar {
    let accuracy = match (left.accuracy, right.accuracy) {
        (Accuracy::Denominator(a), Accuracy::Denominator(b)) => Accuracy::with_denominator(a * b),
        _ => Accuracy::Unknown,
    };
    infix(left, "*", right).known_as(accuracy, left.max_size * right.max_size).size_checked()
}

fn quotient(left: Scalar, right: &Scalar) -> Scalar {
    if let Some((numerator, _)) = right.constant.as_ref().and_then(Number::small_parts)
        && numerator != 0
    {
        let accuracy = match left.accuracy {
            // The denominator is at least 2, since a divisor such as 0.2 brings an error even to a whole result.
            Accuracy::Denominator(denominator) => {
                Accuracy::with_denominator(denominator.saturating_mul(numerator.unsigned_abs()).max(2))
            }
            _ => Accuracy::Unknown,
        };
        return infix(&left, "/", right).known_as(accuracy, left.max_size / right.max_size);
    }
    if left.is_whole() && right.is_whole() {
        let left = left.size_checked_with_margin(MARGIN_FOR_DIVIDEND);
        return infix(&left, "/", right).known_as(Accuracy::QuotientOfWholes, left.max_size);
    }
    let max_size = match right.accuracy {
        // The smallest such divisor is 1 / denominator.
        Accuracy::Denominator(denominator) => left.max_size * denominator as f64,
        _ => f64::INFINITY,
    };
    infix(&left, "/", right).known_as(Accuracy::Unknown, max_size)
}

fn remainder(book: &mut Book, left: Scalar, right: Scalar) -> Scalar {
    if left.is_whole() && right.is_whole() {
        let left = left.size_checked_with_margin(MARGIN_FOR_MOD);
        return Scalar::call("MOD", &[&left, &right]).known_as(Accuracy::WHOLE, right.max_size);
    }
    let left = book.reusable(left);
    let right = book.reusable(right);
    let times = apply(book, Operator::FloorDivide, left.clone(), right.clone());
    let taken = apply(book, Operator::Multiply, right, times);
    apply(book, Operator::Subtract, left, taken)
}

/// `function` is `MIN` or `MAX`.
fn extreme(function: &str, left: &Scalar, right: &Scalar) -> Scalar {
    let accuracy = left.accuracy.common(right.accuracy);
    Scalar::call(function, &[left, right]).known_as(accuracy, left.max_size.max(right.max_size))
}

/// The spreadsheet's own `^`.
fn caret(base: &Scalar, exponent: &Scalar) -> Scalar {
    let text = format!("{}^{}", base.as_operand(Precedence::Atom), exponent.as_operand(Precedence::Atom));
    let raised = Scalar::built_from(&[base, exponent], Precedence::Product, text);
    if let Accuracy::Denominator(denominator) = base.accuracy
        && let Some(times) = exponent.constant.as_ref().and_then(Number::to_i64)
        && let Ok(times) = u32::try_from(times)
    {
        let accuracy = Accuracy::with_denominator(denominator.saturating_pow(times));
        return raised.known_as(accuracy, base.max_size.powf(times.into()));
    }
    raised
}

/// `0 ^ 0` is 1 in the engine, and an error in Excel.
fn power(book: &mut Book, base: Scalar, exponent: Scalar) -> Scalar {
    let is_never_zero = |value: &Scalar| value.constant.as_ref().is_some_and(|constant| !constant.is_zero());
    if is_never_zero(&base) || is_never_zero(&exponent) {
        return caret(&base, &exponent).size_checked();
    }
    let base = book.reusable(base);
    let exponent = book.reusable(exponent);
    let raised = caret(&base, &exponent);
    raised.rewritten_as(format!("IF({},1,{})", both_zero(&base, &exponent), raised.text)).size_checked()
}

/// A power whose exponent is not known to be whole, and which may therefore be a root.
fn fractional_power(book: &mut Book, base: Scalar, exponent: Scalar) -> Scalar {
    let base = snapped_to_short_decimal(book, base);
    let exponent = snapped_to_short_decimal(book, exponent);
    let base = book.reusable(base);
    let exponent = book.reusable(exponent);
    let raised = power(book, base.clone(), exponent.clone());
    let raised = book.reusable(raised);
    // A spreadsheet takes an odd root of a negative number, but in the engine that has no answer.
    let is_negative = format!("{}<0", base.as_operand(Precedence::Sum));
    let root = raised.rewritten_as(format!("IF({is_negative},{NO_ANSWER},{})", raised.text));
    let is_root_of_whole =
        base.is_whole() && exponent.constant.as_ref().is_some_and(|constant| !constant.is_negative());
    let root = if is_root_of_whole {
        to_twelve_digits(book, root)
    } else {
        root_as_fraction_or_twelve_digits(book, root)
    };
    if exponent.constant.is_some() {
        return root;
    }
    // The exponent may still turn out to be whole.
    let exponent = exponent.as_operand(Precedence::Sum);
    Scalar::atom(format!("IF({exponent}=INT({exponent}),{},{})", raised.text, root.text))
}

/// To round to decimal places, the value is scaled, rounded and scaled back, as in the engine.
pub(super) fn round_to_places(book: &mut Book, rounding: Rounding, value: Scalar, places: i64) -> Scalar {
    if places == 0 || rounding == Rounding::Keep {
        return round_to_whole(book, rounding, value);
    }
    let factor = Scalar::number(&Number::power_of_ten(places.abs()));
    let scale = if places > 0 { Operator::Multiply } else { Operator::Divide };
    let scale_back = if places > 0 { Operator::Divide } else { Operator::Multiply };
    let scaled = apply(book, scale, value, factor.clone());
    let rounded = round_to_whole(book, rounding, scaled);
    apply(book, scale_back, rounded, factor)
}

/// Compares two numbers as their true values would be compared.
pub(super) fn compare_numbers(
    book: &mut Book,
    comparison: Comparison,
    left: Scalar,
    right: Scalar,
) -> Scalar {
    let has_no_error =
        |side: &Scalar| side.is_whole() || side.constant.is_some() || side.accuracy == Accuracy::Clean;
    if has_no_error(&left) && has_no_error(&right) {
        return left.compared(comparison, &right);
    }
    let difference = apply(book, Operator::Subtract, left, right);
    without_float_error(book, difference).compared(comparison, &Scalar::integer(0))
}
