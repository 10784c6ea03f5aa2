//! Roots and angles in a sheet. The engine keeps an irrational result to twelve digits, and so must the sheet.

use super::book::{Book, counting_range};
use super::scalar::{Accuracy, NO_ANSWER, Precedence, Scalar};

/// The engine's `pi()`, which has twelve digits too.
pub(super) const PI: &str = "3.14159265359";

/// A formula for the decimal places that give a number of this size twelve digits.
fn places_for_twelve_digits(size: &str) -> String {
    format!("IFERROR(11-INT(LOG10({size})),0)")
}

pub(super) fn to_twelve_digits(book: &mut Book, value: Scalar) -> Scalar {
    let value = book.with_checks_applied(value);
    let places = book.working_cell(places_for_twelve_digits(&format!("ABS({})", value.text)));
    Scalar::atom(format!("ROUND({},{places})", value.text)).known_as(Accuracy::Unknown, value.max_size)
}

/// Prepares the argument of an irrational function. `70000.01 - 70000` is so far from 0.01 that twelve digits of the
/// result would show it. So a value within its error of a short decimal is taken to be that decimal.
pub(super) fn snapped_to_short_decimal(book: &mut Book, value: Scalar) -> Scalar {
    let Some(scale) = value.error_scale.clone() else { return value };
    let value = book.reusable(value);
    let short = book.working_cell(format!("ROUND({},{})", value.text, places_for_twelve_digits(&scale)));
    let is_within_error = format!("ABS({short}-{})<={scale}*1E-15", value.as_operand(Precedence::Atom));
    let snapped = book.working_cell(format!("IF({is_within_error},{short},{})", value.text));
    value.rewritten_as(snapped)
}

/// The engine keeps a root exact if it is a fraction, and otherwise to twelve digits. To tell which it is, this
/// tries each denominator up to 1,000.
///
/// The root of a whole number needs none of that. If it is a fraction it is whole, and twelve digits leave it so.
pub(super) fn root_as_fraction_or_twelve_digits(book: &mut Book, root: Scalar) -> Scalar {
    let root = book.reusable(root);
    let multiples = format!("{}*ROW({})", root.as_operand(Precedence::Atom), counting_range());
    let are_whole = format!("ABS({multiples}-ROUND({multiples},0))<{multiples}*2E-15");
    let is_fraction = book.working_cell(format!("SUMPRODUCT(1*({are_whole}))>0"));
    let rounded = to_twelve_digits(book, root.clone());
    Scalar::atom(format!("IF({is_fraction},{},{})", root.text, rounded.text))
        .known_as(Accuracy::Unknown, root.max_size)
}

pub(super) fn square_root(book: &mut Book, value: Scalar) -> Scalar {
    let root =
        Scalar::call("SQRT", &[&value]).known_as(Accuracy::Unknown, value.max_size.sqrt()).size_checked();
    if value.is_whole() {
        to_twelve_digits(book, root)
    } else {
        root_as_fraction_or_twelve_digits(book, root)
    }
}

/// `function` is `SIN`, `COS` or `TAN`. As in the engine, an angle such as `30 * pi() / 180` is taken to be just 30
/// degrees, though `pi()` is not exact.
pub(super) fn of_angle(book: &mut Book, function: &str, angle: Scalar) -> Scalar {
    let angle = book.reusable(angle);
    let degrees = book.working_cell(format!("{}*180/{PI}", angle.as_operand(Precedence::Product)));
    let error = format!("{}*180/{PI}*1E-14", angle.size());
    // This is -1 for an angle that is no whole number of degrees.
    let whole_degrees = book.working_cell(format!(
        "IF(ABS({degrees}-ROUND({degrees},0))<={error},MOD(ROUND({degrees},0),360),-1)"
    ));
    let mut by_degrees = format!("ROUND({function}(RADIANS({whole_degrees})),15)");
    if function == "TAN" {
        by_degrees = format!("IF(MOD({whole_degrees},180)=90,{NO_ANSWER},{by_degrees})");
    }
    let result = book.working_cell(format!("IF({whole_degrees}<0,{function}({}),{by_degrees})", angle.text));
    to_twelve_digits(book, Scalar::atom(result))
}

/// A formula for whether both are zero.
pub(super) fn both_zero(a: &Scalar, b: &Scalar) -> String {
    format!("AND({}=0,{}=0)", a.as_operand(Precedence::Sum), b.as_operand(Precedence::Sum))
}

/// As in the engine, an angle along an axis or a diagonal is an exact share of `pi()`.
pub(super) fn atan2(book: &mut Book, y: Scalar, x: Scalar) -> Scalar {
    let y = snapped_to_short_decimal(book, y);
    let x = snapped_to_short_decimal(book, x);
    let y = book.reusable(y);
    let x = book.reusable(x);
    // The angle of the origin is 0 in the engine, and an error in Excel and Google Sheets.
    let angle = book.working_cell(format!("IF({},0,ATAN2({},{}))", both_zero(&x, &y), x.text, y.text));
    let rounded = to_twelve_digits(book, Scalar::atom(&angle)).text;
    let y = y.as_operand(Precedence::Atom);
    let x = x.as_operand(Precedence::Atom);
    let is_on_axis_or_diagonal = format!("OR({y}*{x}=0,ABS({y})=ABS({x}))");
    Scalar::atom(format!("IF({is_on_axis_or_diagonal},{PI}*ROUND(DEGREES({angle}),0)/180,{rounded})"))
}
