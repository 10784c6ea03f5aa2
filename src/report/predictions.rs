//! What an output can be, in words, as a cell, as JSON and as a chart.

use super::json::Node;
use super::terminal::{PLAIN, Screen, fitted};
use engine::base::wording::{grouped, joined, percent, rough};
use engine::number::{Number, SIGNIFICANT_DIGITS};
use engine::schema::{Cell, Field, Kind};
use project::calculator::{Possible, Prediction};
use std::io;
use unicode_width::UnicodeWidthStr;

const BARS: usize = 24;
const BAR_WIDTH: f64 = 40.0;
/// Where values share bars, the tails beyond this chance go into the bars at the ends.
const TAIL: f64 = 0.0005;

pub(super) fn label(field: &Field, prediction: &Prediction, index: usize) -> String {
    match (&prediction.values[index], prediction.texts.get(index)) {
        (_, Some(text)) => text.to_string(),
        (flag, _) if field.kind == Kind::Bool => (!flag.is_zero()).to_string(),
        (number, _) => number.brief(),
    }
}

pub(super) fn brief(field: &Field, possible: &Possible) -> String {
    let Ok(prediction) = possible else { return "error".to_owned() };
    if !field.kind.is_numeric() {
        return joined((0..prediction.values.len()).map(|index| label(field, prediction, index)), ", ");
    }
    match (&prediction.values[..], runs(&prediction.values)) {
        (all @ [first, .., last], text) if text.len() > 400 => {
            format!("{} values from {} to {}", grouped(all.len()), first.brief(), last.brief())
        }
        (_, text) => text,
    }
}

/// Sorted numbers, with three or more in a row as a range: `1, 5..9`.
fn runs(numbers: &[Number]) -> String {
    let each = |run: &[Number]| match run {
        [first, _, .., last] => format!("{}..{}", first.brief(), last.brief()),
        few => joined(few.iter().map(Number::brief), ", "),
    };
    joined(numbers.chunk_by(|a, b| &(a + &Number::ONE) == b).map(each), ", ")
}

fn cells(prediction: &Prediction) -> Vec<Cell> {
    if prediction.texts.is_empty() {
        prediction.values.iter().cloned().map(Cell::Number).collect()
    } else {
        prediction.texts.iter().cloned().map(Cell::Text).collect()
    }
}

pub(super) fn cell(possible: &Possible) -> Cell {
    match possible.as_ref().map(cells) {
        Ok(mut only) if only.len() == 1 => only.remove(0),
        Ok(several) => Cell::List(several.into()),
        Err(_) => Cell::Blank,
    }
}

/// The one value as a fraction, if it is not whole.
pub(super) fn fraction(prediction: &Prediction) -> Option<String> {
    let [only] = &prediction.values[..] else { return None };
    // A chance that was too long to keep exact has been rounded, and is no true fraction.
    let is_rounded =
        only.significant(SIGNIFICANT_DIGITS) == *only && only.significant(SIGNIFICANT_DIGITS - 2) != *only;
    (!only.is_whole() && !is_rounded).then(|| only.big().to_string())
}

/// `outputs`, and for those that have them `errors`, `chances`, `means` and `fractions`.
pub fn with_outputs<'a>(node: Node<'a>, fields: &[&Field], outputs: &[Possible]) -> Node<'a> {
    let members = |member: &dyn Fn(&Possible) -> Option<Node<'a>>| -> Vec<(String, Node<'a>)> {
        fields
            .iter()
            .zip(outputs)
            .filter_map(|(field, possible)| Some((field.name.clone(), member(possible)?)))
            .collect()
    };
    let if_any = |member: &dyn Fn(&Possible) -> Option<Node<'a>>| {
        Some(members(member)).filter(|own| !own.is_empty()).map(Node::Object)
    };
    let chances = |possible: &Possible| {
        let prediction = possible.as_ref().ok()?;
        let each = |(value, chance): (Cell, &f64)| {
            Node::object().node("value", Node::Cell(value)).node("chance", Node::float(*chance))
        };
        Some(Node::list(cells(prediction).into_iter().zip(prediction.chances.as_ref()?), each))
    };
    node.node("outputs", Node::Object(members(&|possible| Some(Node::Cell(cell(possible))))))
        .maybe_node("errors", if_any(&|possible| Some(Node::of(possible.as_ref().err()?.to_string()))))
        .maybe_node("chances", if_any(&chances))
        .maybe_node("means", if_any(&|possible| possible.as_ref().ok()?.mean().map(Node::float)))
        .maybe_node("fractions", if_any(&|possible| fraction(possible.as_ref().ok()?).map(Node::of)))
}

pub(super) fn mean(field: &Field, prediction: &Prediction) -> Option<String> {
    let mean = prediction.mean().filter(|_| prediction.values.len() > 1)?;
    Some(if field.kind == Kind::Bool {
        format!("true {}", percent(mean))
    } else {
        format!("mean {}", rough(mean, 6))
    })
}

/// The index of the first value of each bar. Where values share bars, these span equal widths.
fn bar_starts(prediction: &Prediction, chances: &[f64]) -> Vec<usize> {
    let values = &prediction.values;
    if values.len() <= BARS || !prediction.texts.is_empty() {
        return (0..values.len()).collect();
    }
    let in_tail = |chances: &mut dyn Iterator<Item = &f64>| {
        let mut so_far = 0.0;
        chances
            .take_while(|chance| {
                so_far += **chance;
                so_far < TAIL
            })
            .count()
    };
    let (first, last) = (in_tail(&mut chances.iter()), values.len() - 1 - in_tail(&mut chances.iter().rev()));
    let (low, span) = (values[first].to_f64(), values[last].to_f64() - values[first].to_f64());
    let width = if values.iter().all(Number::is_whole) {
        ((span + 1.0) / BARS as f64).ceil()
    } else {
        span / (BARS as f64 - 0.5)
    };
    let bar = |index: usize| ((values[index.clamp(first, last)].to_f64() - low) / width) as usize;
    (0..values.len()).filter(|index| *index == 0 || bar(*index) != bar(index - 1)).collect()
}

pub(super) fn chart(screen: &mut Screen, field: &Field, prediction: &Prediction) -> io::Result<()> {
    let Some(chances) = prediction.chances.as_ref().filter(|chances| chances.len() > 1) else {
        return Ok(());
    };
    let starts = bar_starts(prediction, chances);
    let ends = starts[1..].iter().copied().chain([chances.len()]);
    let bar = |(start, end): (usize, usize)| {
        let [first, last] = [start, end - 1].map(|index| label(field, prediction, index));
        let name = if start + 1 == end { first } else { format!("{first}..{last}") };
        (fitted(&name, 28), chances[start..end].iter().sum::<f64>())
    };
    let bars: Vec<(String, f64)> = starts.iter().copied().zip(ends).map(bar).collect();
    let tallest = bars.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
    let widest = bars.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    for (name, chance) in &bars {
        let (indent, bar) = (
            " ".repeat(2 + widest - name.width()),
            "█".repeat((chance / tallest * BAR_WIDTH).round() as usize),
        );
        screen.line(PLAIN, &format!("{indent}{name} {:>7} {bar}", percent(*chance)))?;
    }
    Ok(())
}
