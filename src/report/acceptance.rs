//! What `accept` and `review` print.

use super::terminal::{DOUBTFUL, PLAIN, Screen};
use super::{phrases, table};
use engine::base::wording::{counted, grouped, joined};
use gate::Change;
use project::check::{Report, SetUpdates, Update};
use std::io;

const FILES_NAMED: usize = 20;

pub fn summary(screen: &mut Screen, report: &Report) -> io::Result<()> {
    if report.updates.is_empty() {
        return Ok(());
    }
    for result in report.results.iter().filter(|result| !result.ruling.counts.present().is_empty()) {
        screen.say(&format!("{}: {}", result.label(), phrases::change_summary(result)))?;
    }
    Ok(())
}

pub fn done(screen: &mut Screen, report: &Report, done: &[&Update]) -> io::Result<()> {
    for update in done.iter().take(FILES_NAMED) {
        screen.line(
            PLAIN,
            &format!("{} {}", if update.lines.is_some() { "wrote" } else { "removed" }, update.name),
        )?;
    }
    if done.len() > FILES_NAMED {
        screen.say(&format!("… and {} more", grouped(done.len() - FILES_NAMED)))?;
    }
    for summary in
        report.suites.iter().flat_map(|suite| &suite.tally.sets).filter(|summary| !summary.is_sound)
    {
        screen.text(DOUBTFUL, 0, &format!("{} has problems, and was not accepted.", summary.set.place()))?;
    }
    match done.len() {
        0 if report.problems.any() || !report.updates.is_empty() => screen.say("No snapshot was changed."),
        0 => screen.say("The snapshots are up to date."),
        count => screen.say(&format!("{} changed; commit the snapshots folder.", counted(count, "snapshot"))),
    }
}

/// The changes to the set at this index of the report's updates.
pub fn set_to_review(screen: &mut Screen, report: &Report, index: usize) -> io::Result<()> {
    let SetUpdates { suite, set, updates } = &report.updates[index];
    screen.heading(&format!("Set {} of {}: fixtures/{suite}/{set}", index + 1, report.updates.len()))?;
    for result in report.results_of(Some(suite)) {
        let changes: Vec<&Change> =
            result.ruling.changed.iter().filter(|change| change.set() == set).collect();
        if !changes.is_empty() || result.ruling.switch.is_some() {
            table::changes(screen, result, &changes)?;
        }
    }
    screen.gap()?;
    let each = |update: &Update| match &update.lines {
        Some(lines) => format!("write {} ({})", update.name, counted(lines.len(), "reading")),
        None => format!("remove {}", update.name),
    };
    screen.say(&format!("Accepting would {}.", joined(updates.iter().map(each), ", ")))
}
