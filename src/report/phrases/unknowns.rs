//! What the readings allow for each unknown, in words.

use crate::formats::markdown::Markdown;
use crate::formats::table::Column;
use crate::formats::terminal::{DIM, PLAIN, Screen};
use engine::base::advice::flag_hint;
use engine::base::wording::{counted, joined, listed, with_commas};
use engine::number::Number;
use engine::schema::{Cell, Choices};
use engine::unknowns::{Allowed, Group};
use std::collections::HashMap;
use std::io;

/// Allowed values that take more than this many ranges or single values to list are only counted.
const RANGES_SHOWN: usize = 8;
const COMBINATIONS_SHOWN: u64 = 12;
const GROUPS_IN_MARKDOWN: usize = 50;

/// What follows a range such as `10..50`: ` step 5`, or nothing for a step of 1.
pub fn step_suffix(step: &Number) -> String {
    if *step == Number::ONE { String::new() } else { format!(" step {step}") }
}

/// `30..32`, or `10 or 90`.
fn allowed_values(allowed: &Allowed) -> String {
    let declared = &allowed.unknown.values;
    let value_at = |position: &u64| declared.nth(*position).brief();
    let mut ranges = Vec::new();
    for run in allowed.positions.chunk_by(|before, after| before + 1 == *after) {
        match (declared, run) {
            (Choices::Steps(steps), [first, _, .., last]) => {
                ranges.push(format!("{}..{}{}", value_at(first), value_at(last), step_suffix(&steps.step)));
            }
            _ => ranges.extend(run.iter().map(value_at)),
        }
    }
    match &allowed.positions[..] {
        [first, .., last] if ranges.len() > RANGES_SHOWN => {
            let count = counted(allowed.positions.len(), "value");
            format!("is one of {count} from {} to {}", value_at(first), value_at(last))
        }
        _ => listed(ranges, "or"),
    }
}

/// `DEF 30..32; RES 5`
pub fn values(group: &Group) -> String {
    let allowed = group.allowed();
    joined(
        allowed.iter().map(|allowed| format!("{} {}", allowed.unknown.name, allowed_values(allowed))),
        "; ",
    )
}

/// `Rat: DEF 30..32`
pub fn key_and_values(group: &Group) -> String {
    if group.key.is_empty() {
        return values(group);
    }
    let key = group.key.iter().map(|(name, cell)| match cell {
        Cell::Text(_) => cell.brief(),
        _ => format!("{name} {}", cell.brief()),
    });
    format!("{}: {}", joined(key, ", "), values(group))
}

/// The unknowns for which the readings still allow more than one value.
fn open_unknowns(group: &Group) -> Vec<Allowed<'_>> {
    group.allowed().into_iter().filter(|allowed| allowed.positions.len() > 1).collect()
}

/// The key and the values, with how far they can be trusted.
fn sentence(group: &Group) -> String {
    let mut remarks = Vec::new();
    if open_unknowns(group).len() > 1 {
        remarks.push(counted(group.combinations(), "possible combination"));
    }
    if group.misses > 0 {
        remarks.push(if group.misses == group.values {
            "this comes closest, but nothing makes any value exact".to_owned()
        } else {
            format!(
                "this fits best, but still misses {} of {}",
                with_commas(group.misses),
                counted(group.values, "value")
            )
        });
    }
    let has_range = group.allowed().iter().any(|allowed| matches!(allowed.unknown.values, Choices::Steps(_)));
    if has_range && group.misses > 0 && group.misses == group.values {
        remarks.push("the range in the formula may be too narrow".to_owned());
    }
    if remarks.is_empty() {
        key_and_values(group)
    } else {
        format!("{} ({})", key_and_values(group), remarks.join("; "))
    }
}

/// A line for each combination that fits, where they are few and the unknowns' values do not all go together.
fn combinations(group: &Group) -> Vec<String> {
    let open = open_unknowns(group);
    let pairings =
        open.iter().fold(1_u64, |count, allowed| count.saturating_mul(allowed.positions.len() as u64));
    if group.combinations() > COMBINATIONS_SHOWN || group.combinations() == pairings {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for number in 0..group.combinations() {
        let by_input: HashMap<usize, Cell> = group.combination(number).into_iter().collect();
        let unknowns = open.iter().map(|allowed| allowed.unknown);
        let values = unknowns.map(|unknown| format!("{} {}", unknown.name, by_input[&unknown.input].brief()));
        lines.push(joined(values, ", "));
    }
    lines
}

/// A sentence for each of the first `limit` groups, those with misses first, and then one for any that are left.
pub fn sentences(groups: &[Group], limit: usize) -> Vec<String> {
    let mut sorted: Vec<&Group> = groups.iter().collect();
    sorted.sort_by_key(|group| group.misses == 0);
    let mut sentences: Vec<String> = sorted.into_iter().take(limit).map(sentence).collect();
    if groups.len() > limit {
        let more = counted(groups.len() - limit, "more group");
        sentences.push(format!("… and {more}.{}", flag_hint(" Add --format json to list them all.")));
    }
    sentences
}

fn heading(version: &str) -> String {
    format!("Unknowns under {version}")
}

pub fn show(screen: &mut Screen, version: &str, groups: &[Group], limit: usize) -> io::Result<()> {
    if groups.is_empty() {
        return Ok(());
    }
    screen.heading(&heading(version))?;
    for (index, sentence) in sentences(groups, limit).iter().enumerate() {
        screen.text(if index < limit { PLAIN } else { DIM }, 2, sentence)?;
    }
    if let [only_group] = groups {
        for line in combinations(only_group) {
            screen.text(DIM, 4, &line)?;
        }
    }
    Ok(())
}

pub fn add_to(markdown: &mut Markdown, version: &str, groups: &[Group]) {
    if groups.is_empty() {
        return;
    }
    markdown.subheading(&heading(version));
    let rows = sentences(groups, GROUPS_IN_MARKDOWN).into_iter().map(|sentence| vec![sentence]);
    markdown.long_table(&[Column::text("what the readings allow")], rows);
}
