//! What the readings allow for each unknown, in words.

use std::collections::HashMap;
use std::io;

use super::terminal::{DIM, PLAIN, Screen};
use engine::base::wording::{counted, grouped, joined, listed};
use engine::schema::{Cell, Choices};
use engine::unknowns::{Allowed, Group};
use research::diagnose::Outlier;

const STRETCHES_SHOWN: usize = 8;
const COMBINATIONS_SHOWN: u64 = 12;
pub(super) const GROUPS_SHOWN: usize = 20;

/// `30..32`, `10 or 90`.
fn values(allowed: &Allowed) -> String {
    let (declared, mut stretches) = (&allowed.unknown.values, Vec::new());
    let text = |position: &u64| declared.nth(*position).brief();
    for run in allowed.positions.chunk_by(|before, after| before + 1 == *after) {
        match (declared, run) {
            (Choices::Steps(steps), [first, _, .., last]) => {
                let step =
                    if steps.step == 1.into() { String::new() } else { format!(" step {}", steps.step) };
                stretches.push(format!("{}..{}{step}", text(first), text(last)));
            }
            _ => stretches.extend(run.iter().map(text)),
        }
    }
    match &allowed.positions[..] {
        [first, .., last] if stretches.len() > STRETCHES_SHOWN => {
            format!("{} from {} to {}", counted(allowed.positions.len(), "value"), text(first), text(last))
        }
        _ => listed(stretches, "or"),
    }
}

fn each_unknown(group: &Group) -> String {
    joined(group.allowed().iter().map(|own| format!("{} {}", own.unknown.name, values(own))), "; ")
}

/// `Rat: DEF 30..32`
pub(super) fn allowed(group: &Group) -> String {
    let part = |(name, cell): &(String, Cell)| {
        if matches!(cell, Cell::Text(_)) { cell.brief() } else { format!("{name} {}", cell.brief()) }
    };
    match &group.key[..] {
        [] => each_unknown(group),
        key => format!("{}: {}", joined(key.iter().map(part), ", "), each_unknown(group)),
    }
}

/// As `allowed`, with how far that can be trusted.
fn sentence(group: &Group) -> String {
    let has_choices = group.allowed().iter().filter(|own| own.positions.len() > 1).count() > 1;
    let fit = match group.misses {
        0 => None,
        misses if misses == group.values => {
            Some("the nearest, though no value seen is exact under any".to_owned())
        }
        misses => Some(format!("at best, missing {} of {}", grouped(misses), counted(group.values, "value"))),
    };
    let remarks: Vec<String> =
        has_choices.then(|| counted(group.combinations(), "combination")).into_iter().chain(fit).collect();
    if remarks.is_empty() { allowed(group) } else { format!("{} ({})", allowed(group), remarks.join("; ")) }
}

/// Where several unknowns are open and the combinations are few, since not every pairing of their values fits.
fn combinations(group: &Group) -> Vec<String> {
    let all = group.allowed();
    let open: Vec<&Allowed> = all.iter().filter(|own| own.positions.len() > 1).collect();
    let pairings = open.iter().fold(1_u64, |count, own| count.saturating_mul(own.positions.len() as u64));
    if group.combinations() > COMBINATIONS_SHOWN || group.combinations() == pairings {
        return Vec::new();
    }
    let line = |number: u64| {
        let cells: HashMap<usize, Cell> = group.combination(number).into_iter().collect();
        joined(
            open.iter().map(|own| format!("{} {}", own.unknown.name, cells[&own.unknown.input].brief())),
            ", ",
        )
    };
    (0..group.combinations()).map(line).collect()
}

/// One for each of the first groups, those with misses first, and one for the rest.
pub(super) fn sentences(groups: &[Group], limit: usize) -> Vec<String> {
    let mut shown: Vec<&Group> = groups.iter().collect();
    shown.sort_by_key(|group| group.misses == 0);
    let more = (groups.len() > limit).then(|| {
        format!("… and {}; --format json lists them all", counted(groups.len() - limit, "more group"))
    });
    shown.into_iter().take(limit).map(sentence).chain(more).collect()
}

pub(super) fn show(screen: &mut Screen, version: &str, groups: &[Group], limit: usize) -> io::Result<()> {
    if !groups.is_empty() {
        screen.heading(&format!("Unknowns under {version}"))?;
    }
    for (index, line) in sentences(groups, limit).iter().enumerate() {
        screen.text(if index < limit { PLAIN } else { DIM }, 2, line)?;
    }
    if let [only] = groups {
        for line in combinations(only) {
            screen.text(DIM, 4, &line)?;
        }
    }
    Ok(())
}

pub(super) fn outlier(outlier: &Outlier) -> String {
    let all = joined(outlier.groups.iter().map(allowed), ", and ");
    let alone = joined(outlier.alone.iter().map(each_unknown), ", and ");
    format!("{} alone allows {alone}, but is graded with the others under {all}", outlier.place)
}
