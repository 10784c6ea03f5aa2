//! Roundings around no more than they need to be: `a + b // 2` for `floor(a + b / 2)`.

use super::samples::Samples;
use super::term::{Op, Term, sum};
use engine::number::Rounding;

fn is_always_whole(term: &Term, samples: &Samples) -> bool {
    let all = |parts: &[Term]| parts.iter().all(|part| is_always_whole(part, samples));
    match term.op {
        Op::Number(value) | Op::Free(value) => value.fract() == 0.0,
        Op::Input(column) => samples.columns[column].values.iter().all(|value| value.fract() == 0.0),
        Op::Round(_) | Op::Roll(..) => true,
        Op::Power(exponent) => exponent > 0.0 && exponent.fract() == 0.0 && all(&term.parts),
        Op::Raise | Op::Log => false,
        _ => all(&term.parts),
    }
}

/// The `kept` nodes are the author's, and stay as they are.
pub(super) fn with_narrow_roundings(term: &Term, samples: &Samples, kept: &[&Term]) -> Term {
    if kept.contains(&term) {
        return term.clone();
    }
    let term = term.map_parts(|part| with_narrow_roundings(part, samples, kept));
    let Op::Round(Rounding::Floor | Rounding::Ceil | Rounding::HalfUp) = term.op else { return term };
    let (whole, rest): (Vec<Term>, Vec<Term>) =
        term.parts[0].operands(Op::Sum).iter().cloned().partition(|part| is_always_whole(part, samples));
    let rounded = (!rest.is_empty()).then(|| sum(rest).within(term.op));
    let (constants, others): (Vec<Term>, Vec<Term>) =
        whole.into_iter().partition(|part| part.constant().is_some());
    sum(others.into_iter().chain(rounded).chain(constants))
}
