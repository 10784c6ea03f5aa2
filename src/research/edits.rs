//! Single edits to a formula's text, judged by the engine. They reach wherever the language does: into functions,
//! loops, conditions and the ends of ranges.

use super::draft::{Draft, Marks};
use super::study::Study;
use engine::base::progress::Progress;
use engine::formula::Formula;
use engine::formula::builtins::{self, Action};
use engine::formula::syntax::{Body, Call, Expr, ExprKind, Operator, Span};
use engine::number::{Number, Rounding};
use project::plan::Subject;
use rayon::prelude::*;

/// At most this many values are graded in looking for one edit.
const MOST_VALUES: usize = 40_000_000;
const MOST_TRIED: usize = 3000;
/// Less than this is too easily luck: one more exact value may be a slip.
const LEAST_VALUES_GAINED: u64 = 2;
const LEAST_BITS_GAINED: f64 = 12.0;
const ROUNDINGS: [Rounding; 3] = [Rounding::Floor, Rounding::HalfUp, Rounding::Ceil];

pub struct Edited {
    pub draft: Draft,
    pub marks: Marks,
}

fn is_rounding(call: &Call) -> bool {
    builtins::find(&call.name.text).is_some_and(|builtin| matches!(builtin.action, Action::Round(_)))
}

/// The number with its last digit one more, and one less.
fn next_numbers(number: &Number) -> Vec<String> {
    let places = number.decimal_places().unwrap_or(0).min(9) as u32;
    let step = Number::ONE.divided_by(&10_i64.pow(places).into()).unwrap_or(Number::ONE);
    [number + &step, number - &step]
        .iter()
        .filter(|own| **own >= Number::ZERO)
        .map(Number::to_string)
        .collect()
}

fn edits_of(formula: &Formula, expr: &Expr, all: &mut Vec<(Span, String)>) {
    let text = formula.text(expr.span);
    let rounded = |text: &str| ROUNDINGS.map(|rounding| format!("{}({text})", rounding.name()));
    match &expr.kind {
        ExprKind::Number(number) => all.extend(next_numbers(number).into_iter().map(|new| (expr.span, new))),
        ExprKind::Call(call) if is_rounding(call) => {
            all.extend(
                Rounding::ALL
                    .into_iter()
                    .filter(|own| *own != Rounding::Keep)
                    .map(|own| (call.name.span, own.name().to_owned())),
            );
            if let [inner] = &call.arguments[..] {
                all.push((expr.span, format!("({})", formula.text(inner.span))));
            }
        }
        ExprKind::Range { low, high, .. } => {
            for end in [low, high].into_iter().filter(|end| end.literal_number().is_none()) {
                all.extend(
                    ["+", "-"].map(|sign| (end.span, format!("({} {sign} 1)", formula.text(end.span)))),
                );
            }
        }
        ExprKind::Compare(first, rest) => {
            let mut end = first.span.end;
            for (_, next) in rest {
                let span = Span { start: end, end: next.span.start, ..expr.span };
                let turned = [("<=", " < "), ("<", " <= "), (">=", " > "), (">", " >= ")]
                    .into_iter()
                    .find(|(old, _)| *old == formula.text(span).trim());
                all.extend(turned.map(|(_, new)| (span, new.to_owned())));
                end = next.span.end;
            }
        }
        ExprKind::Arithmetic(first, rest) => {
            let mut end = first.span.end;
            for (operator, next) in rest {
                all.push((Span { start: end, end: next.span.end, ..expr.span }, String::new()));
                let swaps = [
                    (Operator::Add, " - "),
                    (Operator::Subtract, " + "),
                    (Operator::Divide, " // "),
                    (Operator::FloorDivide, " / "),
                ];
                let swapped = swaps.into_iter().find(|(old, _)| old == operator);
                all.extend(swapped.map(|(_, new)| {
                    (Span { start: end, end: next.span.start, ..expr.span }, new.to_owned())
                }));
                end = next.span.end;
            }
            let has_brackets = expr.span.start < first.span.start;
            all.extend(
                rounded(if has_brackets { &text[1..text.len() - 1] } else { text })
                    .map(|new| (expr.span, new)),
            );
        }
        _ => {}
    }
    expr.children().into_iter().for_each(|child| edits_of(formula, child, all));
}

impl Edited {
    /// Lower is better. Draws are judged by surprise, since a wider range always has more exact values.
    fn cost(&self) -> f64 {
        self.marks.surprise.unwrap_or(self.marks.counts.misses() as f64)
    }

    pub fn gains_on(&self, other: &Self) -> bool {
        let least =
            if other.marks.surprise.is_some() { LEAST_BITS_GAINED } else { LEAST_VALUES_GAINED as f64 };
        self.marks.surprise.is_some() == other.marks.surprise.is_some() && self.cost() + least <= other.cost()
    }

    /// The best formula that is one edit away, if that gains.
    pub fn improved(&self, subject: &Subject, study: &Study, progress: &Progress) -> Option<Self> {
        let (formula, mut edits) = (self.draft.formula().ok()?, Vec::new());
        for definition in formula.definitions.values() {
            if let Body::Step(value) | Body::Function(_, value) | Body::Param { value, choices: None } =
                &definition.body
            {
                edits_of(&formula, value, &mut edits);
            }
        }
        let work = study.readings.len() * if self.marks.surprise.is_some() { 50 } else { 1 };
        edits.truncate((MOST_VALUES / work).min(MOST_TRIED));
        let made = |edit: (Span, String)| {
            let draft = self.draft.spliced(vec![edit]);
            Some(Self { marks: draft.marks(subject, study).ok()?, draft })
        };
        let tried = edits
            .into_par_iter()
            .filter(|_| !progress.is_interrupted())
            .filter_map(made)
            .filter(|own| own.gains_on(self));
        let rank = |own: &Self| (own.cost(), own.draft.text.len());
        tried.reduce_with(|best, next| if rank(&next) < rank(&best) { next } else { best })
    }
}
