//! The report of `check` for a terminal.

use super::cards::{VALUE_COLUMNS, change_card, reading_card};
use super::verdict::{self, Advice};
use super::{caveats, scores, selection};
use crate::formats::terminal::{ALIGNED_AT_ONCE, BAD, Card, DIM, GOOD, PLAIN, Screen};
use crate::phrases::odds::OddsSection;
use crate::phrases::{changes, unknowns};
use crate::view::{Format, View};
use engine::base::wording::{counted, with_commas};
use gate::Change;
use project::check::{Report, VersionReport};
use std::io::{self, Write};

/// How many changes of one kind, and how many groups of unknowns, are listed without `--all` or `--limit`.
const CHANGES_OF_A_KIND: usize = 100;
const GROUPS_SHOWN: usize = 20;

pub fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    if report.results.is_empty() {
        return Ok(());
    }
    let screen = &mut Screen::new(out, view.color);
    show_scores(screen, report, view)?;
    for result in selection::main_results(report).filter(|result| result.listing.count > 0) {
        show_readings(screen, result, view)?;
    }
    let group_limit = if view.all { usize::MAX } else { view.limit.unwrap_or(GROUPS_SHOWN) };
    for result in selection::main_results(report) {
        OddsSection::in_check(result, view).show(screen)?;
        unknowns::show(screen, &result.label(), &result.unknowns, group_limit)?;
    }
    for result in selection::changed_results(report) {
        let changed = &result.diff.changed;
        let shown = selection::shown_changes(changed, view, CHANGES_OF_A_KIND);
        show_changes(screen, result, &shown)?;
        count_unlisted_changes(screen, changed.len() - shown.len(), Format::Csv)?;
    }
    for result in selection::results_worse_than_base(report) {
        let worse = &result.diff.worse_than_base;
        let shown = selection::shown_changes(worse, view, CHANGES_OF_A_KIND);
        screen.heading(&changes::worse_than_base_heading(result))?;
        show_change_cards(screen, &shown)?;
        count_unlisted_changes(screen, worse.len() - shown.len(), Format::Json)?;
    }
    show_verdict(screen, report, view)
}

/// What the counts of grades would hide: the caveats, the verdicts on the odds, and the values of the unknowns.
pub fn show_remarks(screen: &mut Screen, report: &Report) -> io::Result<()> {
    for caveat in caveats::shown(report, false) {
        screen.text(DIM, 0, &caveat)?;
    }
    for result in &report.results {
        OddsSection::in_check(result, &View { all: true, ..View::default() }).show(screen)?;
        unknowns::show(screen, &result.label(), &result.unknowns, GROUPS_SHOWN)?;
    }
    Ok(())
}

fn show_scores(screen: &mut Screen, report: &Report, view: &View) -> io::Result<()> {
    screen.table(&scores::table(report, scores::CURRENT_STAR))?;
    if report.results.iter().any(|result| result.is_current) {
        screen.line(DIM, "* current")?;
    }
    for caveat in caveats::shown(report, view.all) {
        screen.text(DIM, 0, &caveat)?;
    }
    Ok(())
}

fn show_readings(screen: &mut Screen, result: &VersionReport, view: &View) -> io::Result<()> {
    let title = if view.all {
        "Readings"
    } else if result.counts.misses() == 0 {
        "Disputed readings"
    } else {
        "Misses"
    };
    screen.heading(&format!("{title} under {}", result.label()))?;
    match view.limit_for(Format::Table) {
        Some(limit) => show_worst_readings(screen, result, view, limit),
        None => show_every_reading(screen, result, view),
    }
}

fn show_worst_readings(
    screen: &mut Screen,
    result: &VersionReport,
    view: &View,
    limit: usize,
) -> io::Result<()> {
    let values = selection::values_shown(view);
    let cards: Vec<Card> =
        result.listing.worst(limit)?.iter().map(|listed| reading_card(listed, values)).collect();
    screen.cards(&VALUE_COLUMNS, &cards)?;
    let count = result.listing.count;
    if count > limit as u64 {
        let more = counted(count - limit as u64, "more reading");
        screen.text(
            DIM,
            0,
            &format!("… and {more}, none with a worse grade. Add --limit {count} to list them all."),
        )?;
    }
    Ok(())
}

fn show_every_reading(screen: &mut Screen, result: &VersionReport, view: &View) -> io::Result<()> {
    let mut cards = Vec::new();
    result.listing.for_each(None, |listed| {
        cards.push(reading_card(&listed, selection::values_shown(view)));
        if cards.len() == ALIGNED_AT_ONCE {
            screen.cards(&VALUE_COLUMNS, &cards)?;
            cards.clear();
        }
        Ok(())
    })?;
    screen.cards(&VALUE_COLUMNS, &cards)
}

/// A heading that counts all of the version's changes, and then the ones given.
pub fn show_changes(screen: &mut Screen, result: &VersionReport, shown: &[&Change]) -> io::Result<()> {
    let mut heading = format!("Changes under {}", result.label());
    if result.is_removed {
        heading += ", which no longer exists";
    }
    let counts = changes::counts_by_kind(result);
    if !counts.is_empty() {
        heading += &format!(": {counts}");
    }
    screen.heading(&heading)?;
    for sentence in changes::overall(result) {
        screen.say(&format!("{sentence}."))?;
    }
    show_change_cards(screen, shown)
}

fn show_change_cards(screen: &mut Screen, shown: &[&Change]) -> io::Result<()> {
    for chunk in shown.chunks(ALIGNED_AT_ONCE) {
        let cards: Vec<Card> = chunk.iter().copied().map(change_card).collect();
        screen.cards(&changes::VALUE_CHANGE_COLUMNS, &cards)?;
    }
    Ok(())
}

fn count_unlisted_changes(screen: &mut Screen, count: usize, full_format: Format) -> io::Result<()> {
    if count == 0 {
        return Ok(());
    }
    let more = with_commas(count);
    let format = full_format.name();
    screen.line(DIM, &format!("… and {more} more. Add --all or --format {format} to list them all."))
}

fn show_verdict(screen: &mut Screen, report: &Report, view: &View) -> io::Result<()> {
    let advice = verdict::advice(report, view)?;
    let style = if report.passed() { GOOD } else { BAD };
    screen.gap()?;
    screen.text(style.bold(), 0, &verdict::headline(report))?;
    for Advice { sentence, command } in advice {
        screen.say(&sentence)?;
        if let Some(command) = command {
            screen.line(PLAIN, &format!("  {command}"))?;
        }
    }
    Ok(())
}
