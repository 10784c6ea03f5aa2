//! Rounds in a sheet just as the engine does.
//!
//! A float may land just beside the true value: `100 * 1.15` gives 114.99999999999999, whose floor is not 115. So
//! before a value is rounded or compared, it is first rounded to the finest decimal place that can matter.

use super::book::Book;
use super::scalar::{Accuracy, Precedence, Scalar};
use engine::number::Rounding;

/// Where the denominator is not known, the value must be small enough to leave three decimal places, by which a
/// fraction can be told from a whole number.
const MARGIN_FOR_UNKNOWN_DENOMINATOR: f64 = 1e4;

/// Rounds away the error of floats, so that the value is whole, or ends in .5, just when the true value does.
pub(super) fn without_float_error(book: &mut Book, value: Scalar) -> Scalar {
    let (places, margin) = match value.accuracy {
        Accuracy::WHOLE | Accuracy::QuotientOfWholes | Accuracy::Clean => return value,
        Accuracy::Denominator(denominator) => {
            // Any other such fraction is at least 1 / (2 * denominator) away from a whole number or a half.
            let places = (2 * denominator).ilog10() + 1;
            (places.to_string(), 10_f64.powi(places as i32 + 1))
        }
        Accuracy::Unknown => {
            // This keeps twelve digits of the largest term, or up to fourteen if it takes that to keep nine places.
            let magnitude = book.working_cell(format!("IFERROR(INT(LOG10({})),0)", value.size()));
            let places = book.working_cell(format!("MIN(13-{magnitude},MAX(9,11-{magnitude}))"));
            (places, MARGIN_FOR_UNKNOWN_DENOMINATOR)
        }
    };
    let value = value.size_checked_with_margin(margin);
    Scalar::call("ROUND", &[&value, &Scalar::atom(places)]).known_as(Accuracy::Clean, value.max_size)
}

pub(super) fn round_to_whole(book: &mut Book, rounding: Rounding, value: Scalar) -> Scalar {
    if value.is_whole() || rounding == Rounding::Keep {
        return value;
    }
    let max_size = value.max_size + 1.0;
    let mut value = without_float_error(book, value);
    if rounding == Rounding::HalfEven {
        value = book.reusable(value);
    }
    let text = &value.text;
    let term = value.as_operand(Precedence::Product);
    let (precedence, formula) = match rounding {
        Rounding::Floor | Rounding::Keep => (Precedence::Atom, format!("INT({text})")),
        Rounding::Ceil => (Precedence::Sum, format!("-INT(-{})", value.as_operand(Precedence::Atom))),
        Rounding::Trunc => (Precedence::Atom, format!("ROUNDDOWN({text},0)")),
        Rounding::Away => (Precedence::Atom, format!("ROUNDUP({text},0)")),
        Rounding::HalfUp => (Precedence::Atom, format!("INT({term}+0.5)")),
        Rounding::HalfDown => (Precedence::Sum, format!("-INT(0.5-{term})")),
        Rounding::HalfAway => (Precedence::Atom, format!("ROUND({text},0)")),
        Rounding::HalfEven => {
            (Precedence::Atom, format!("IF(MOD({text},2)=0.5,INT({text}),INT({term}+0.5))"))
        }
    };
    Scalar::built_from(&[&value], precedence, formula).known_as(Accuracy::WHOLE, max_size)
}
