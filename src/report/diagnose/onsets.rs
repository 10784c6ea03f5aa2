//! A patch: where it first shows, and what it changed.

use super::{conditions, ratios};
use crate::compare::label;
use crate::formats::terminal::{DIM, PLAIN, Screen};
use engine::base::advice::flag_hint;
use engine::base::wording::{listed, quoted, rough, with_commas};
use engine::schema::Cell;
use research::diagnose::{Boundary, Change, Division, MissCount, Onset, Predicate, Size, Test, Topic};
use std::io;

const MOST_CHANGES_SHOWN: usize = 20;
const MOST_DIVISIONS_SHOWN: usize = 5;
const PERCENT_DIGITS: usize = 2;
const RATIO_DECIMALS: usize = 2;
const DIFFERENCE_DIGITS: usize = 6;
const ESTIMATE_DIGITS: usize = 2;
/// A ratio that is nearer to 1 than this would be written as 1.00, so it is given only as a percentage.
const LEAST_SHARE_IN_A_RATIO: f64 = 0.005;

pub fn show(screen: &mut Screen, onset: &Onset) -> io::Result<()> {
    screen.heading(&headline(onset))?;
    for change in onset.changes.iter().take(MOST_CHANGES_SHOWN) {
        screen.text(PLAIN, 2, &format!("{}: {}.", subject(change, onset), size(change, &onset.output)))?;
        let [before, after] = [change.before, change.after].map(misses_of_readings);
        screen.text(DIM, 4, &format!("Missed before: {before}. From then on: {after}."))?;
    }
    if onset.changes.len() > MOST_CHANGES_SHOWN {
        let more = with_commas(onset.changes.len() - MOST_CHANGES_SHOWN);
        screen.text(DIM, 2, &format!("… and {more} more{}", flag_hint(", which --format json lists.")))?;
    }
    for division in onset.divisions.iter().take(MOST_DIVISIONS_SHOWN) {
        let place = if division.is_exact { "where" } else { "about where" };
        screen.text(PLAIN, 2, &format!("That is also {place} {}.", boundary(division)))?;
    }
    if !onset.is_patch {
        let causes = onset.divisions.iter().filter(|division| !division.is_clock());
        let columns =
            listed(causes.take(MOST_DIVISIONS_SHOWN).map(|division| quoted(&division.column)), "or");
        screen.text(
            PLAIN,
            2,
            &format!("Either the result depends on {columns}, or the game was patched there."),
        )?;
    } else if onset.divisions.is_empty() {
        screen.text(DIM, 2, "It could also be a change in how the readings were made.")?;
    }
    ratios::show(screen, "From then on, the error goes by these choices", &onset.ratios_after)
}

fn headline(onset: &Onset) -> String {
    let Onset { output, place, date, changes, .. } = onset;
    let verb = if onset.begins_misses() {
        "begin"
    } else if changes.iter().any(Change::misses_more_often) {
        "change"
    } else {
        "end"
    };
    let when = match date {
        Some(date) => format!("on {date}, at {place}"),
        None => format!("at {place}"),
    };
    let question = if onset.is_patch { "Was the game patched? " } else { "" };
    format!("{question}The misses of {output} {verb} {when}")
}

/// `` `level` rises to 41 or more``
pub fn boundary(Division { column, boundary, is_in_seconds, .. }: &Division) -> String {
    let column = quoted(column);
    let shown = |value: &Cell| match value {
        Cell::Text(_) => format!("\"{}\"", value.brief()),
        Cell::Number(seconds) if *is_in_seconds => {
            as_on_a_clock(seconds.to_f64()).unwrap_or_else(|| label(value))
        }
        _ => label(value),
    };
    match boundary {
        Boundary::AtLeast(least @ Cell::Number(_)) => format!("{column} rises to {} or more", shown(least)),
        Boundary::AtMost(most @ Cell::Number(_)) => format!("{column} falls to {} or less", shown(most)),
        Boundary::AtLeast(value) | Boundary::AtMost(value) => format!("{column} reaches {}", shown(value)),
        Boundary::Change(from, to) => format!("{column} changes from {} to {}", shown(from), shown(to)),
    }
}

/// `18:00` or `1:05:30`. None for less than a minute, or for a fraction of a second.
fn as_on_a_clock(seconds: f64) -> Option<String> {
    if seconds < 60.0 || seconds.fract() != 0.0 {
        return None;
    }
    let seconds = seconds as u64;
    Some(match [seconds / 3600, seconds / 60 % 60, seconds % 60] {
        [0, minutes, seconds] => format!("{minutes}:{seconds:02}"),
        [hours, minutes, seconds] => format!("{hours}:{minutes:02}:{seconds:02}"),
    })
}

/// `Where skill == "Bite"`
fn subject(change: &Change, onset: &Onset) -> String {
    match &change.choice {
        Some((name, value)) if value.is_empty() => format!("Where {name} is blank"),
        Some((name, value)) => {
            let condition = Predicate::Simple(Topic::Input(name.clone()), Test::Is(value.clone()));
            format!("Where {}", conditions::in_words(&condition))
        }
        None if onset.changes.len() > 1 => "In the other readings that changed".to_owned(),
        None => "In the readings that changed".to_owned(),
    }
}

/// `damage is about 1.20 times what it was (+20%)`
fn size(change: &Change, output: &str) -> String {
    match change.size {
        Some(Size::Times(times)) => {
            let sign = if times < 1.0 { '-' } else { '+' };
            let share = (times - 1.0).abs();
            let percent = format!("{sign}{}%", rough(100.0 * share, PERCENT_DIGITS));
            if share < LEAST_SHARE_IN_A_RATIO {
                format!("{output} changed, but on average only by {percent}")
            } else {
                format!("{output} is about {times:.RATIO_DECIMALS$} times what it was ({percent})")
            }
        }
        Some(Size::Plus(amount)) => format!("{output} is {}", higher_or_lower(amount, DIFFERENCE_DIGITS)),
        Some(Size::AboutPlus(amount)) => {
            format!("{output} is about {}", higher_or_lower(amount, ESTIMATE_DIGITS))
        }
        None if change.is_of_quantity => format!("{output} changed, but by no clear amount or factor"),
        None => format!("{output} changed"),
    }
}

fn higher_or_lower(amount: f64, digits: usize) -> String {
    let direction = if amount < 0.0 { "lower" } else { "higher" };
    format!("{} {direction} than it was", rough(amount.abs(), digits))
}

fn misses_of_readings(MissCount { misses, readings }: MissCount) -> String {
    format!("{} of {}", with_commas(misses), with_commas(readings))
}
