//! How long a formula is, in bits. Whatever it adds must save more than that in telling the values seen.

use super::plain;
use super::samples::Samples;
use super::term::{Op, Term};
use super::vectors::quick_log2;
use engine::number::Rounding;

/// A free constant counts only for its place. Its digits are known once it is snapped.
pub(super) fn length(term: &Term, samples: &Samples) -> f64 {
    let (naming, joins) = (quick_log2(samples.columns.len() as f64), term.parts.len() as f64 - 1.0);
    let own = match term.op {
        Op::Number(value) => 1.0 + plain::bits(value),
        Op::Free(_) => 1.0,
        Op::Input(_) => 2.0 + naming,
        Op::Sum => 2.0 * joins,
        // A minus sign is next to free.
        Op::Product if term.parts[0].op == Op::Number(-1.0) => joins - 2.0,
        Op::Product => joins,
        Op::Power(-1.0) => 1.0,
        Op::Power(exponent) => 2.0 + plain::bits(exponent),
        Op::Raise | Op::Log => 6.0,
        Op::Round(Rounding::Floor) => 3.0,
        Op::Round(Rounding::HalfUp) => 4.5,
        Op::Round(Rounding::Ceil | Rounding::Trunc) => 6.0,
        Op::Round(_) => 8.0,
        Op::Min | Op::Max => 4.0,
        Op::From(threshold) => 7.0 + plain::bits(threshold).min(1.0 + plain::bits(threshold - 1.0)),
        Op::Choice(_) => 2.0 + naming + joins,
        Op::Step(_) => 0.0,
        Op::Roll(low, high) => 8.0 + plain::bits(low.into()) + plain::bits(high.into()),
        Op::Happens(chance) => 8.0 + plain::bits(chance),
    };
    own + term.parts.iter().map(|part| length(part, samples)).sum::<f64>()
}
