//! The chances of a random output, as a bar chart in a terminal.

use crate::formats::terminal::{PLAIN, Screen, cut_to_width};
use crate::phrases::predictions::value_at;
use engine::base::wording::percent;
use engine::number::Number;
use engine::schema::Field;
use project::calculator::Prediction;
use std::io;
use unicode_width::UnicodeWidthStr;

/// With more numbers than this, several share a bar.
const MOST_BARS: usize = 24;
const LONGEST_BAR: f64 = 40.0;
const WIDEST_LABEL: usize = 28;
/// Where numbers share bars, a tail with less than this chance in all goes into the bar at its end.
const TAIL_CHANCE: f64 = 0.0005;

struct Bar {
    label: String,
    chance: f64,
}

pub fn show(screen: &mut Screen, field: &Field, prediction: &Prediction) -> io::Result<()> {
    let Some(chances) = prediction.chances.as_ref().filter(|chances| chances.len() > 1) else {
        return Ok(());
    };
    let bars = bars(field, prediction, chances);
    let best_chance = bars.iter().map(|bar| bar.chance).fold(0.0, f64::max);
    let label_width = bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
    for Bar { label, chance } in &bars {
        let padding = " ".repeat(label_width - label.width());
        let blocks = "█".repeat((chance / best_chance * LONGEST_BAR).round() as usize);
        screen.line(PLAIN, &format!("  {padding}{label} {:>7} {blocks}", percent(*chance)))?;
    }
    Ok(())
}

fn bars(field: &Field, prediction: &Prediction, chances: &[f64]) -> Vec<Bar> {
    let starts = bar_starts(prediction, chances);
    let ends = starts[1..].iter().copied().chain([chances.len()]);
    let mut bars = Vec::new();
    for (start, end) in starts.iter().copied().zip(ends) {
        let mut label = value_at(field, prediction, start);
        if end - start > 1 {
            label += &format!("..{}", value_at(field, prediction, end - 1));
        }
        bars.push(Bar {
            label: cut_to_width(&label, WIDEST_LABEL),
            chance: chances[start..end].iter().sum(),
        });
    }
    bars
}

/// The index of the first value of each bar. Where numbers share bars, the bars cover equal ranges.
fn bar_starts(prediction: &Prediction, chances: &[f64]) -> Vec<usize> {
    let values = &prediction.values;
    if values.len() <= MOST_BARS || !prediction.texts.is_empty() {
        return (0..values.len()).collect();
    }
    let first = tail_length(chances.iter());
    let last = values.len() - 1 - tail_length(chances.iter().rev());
    let low = values[first].to_f64();
    let span = values[last].to_f64() - low;
    let range_of_a_bar = if values.iter().all(Number::is_whole) {
        ((span + 1.0) / MOST_BARS as f64).ceil()
    } else {
        // The half puts the highest value in the middle of the last bar, and not just past it.
        span / (MOST_BARS as f64 - 0.5)
    };
    let bar_of = |index: usize| ((values[index.clamp(first, last)].to_f64() - low) / range_of_a_bar) as usize;
    (0..values.len()).filter(|index| *index == 0 || bar_of(*index) != bar_of(index - 1)).collect()
}

/// How many of the first chances add up to less than `TAIL_CHANCE`.
fn tail_length<'a>(chances: impl Iterator<Item = &'a f64>) -> usize {
    let mut total = 0.0;
    chances
        .take_while(|chance| {
            total += **chance;
            total < TAIL_CHANCE
        })
        .count()
}
