//! The report for a terminal.

use super::phrases;
use super::terminal::{BAD, Card, DIM, DOUBTFUL, GOOD, Grid, PLAIN, Screen, style_of};
use super::unknowns;
use super::verdict::verdict;
use super::view::{CHANGES_OF_A_KIND, Format, View};
use engine::base::wording::{counted, grouped};
use gate::{Change, ChangeKind};
use project::check::{Listed, Report, VersionReport};
use std::io::{self, Write};

/// A long list is aligned this many readings at a time, so that it need not be held whole.
const PAGE: usize = 1000;

pub(super) fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    if report.results.is_empty() {
        return Ok(());
    }
    let screen = &mut Screen::new(out, view.color);
    let (headers, rows) = phrases::scores(report, " *");
    let mut grid = Grid::new(headers);
    rows.iter().for_each(|row| grid.row(row));
    screen.grid(grid)?;
    if report.results.iter().any(|result| result.current) {
        screen.line(DIM, "* current")?;
    }
    phrases::caveats(report).iter().try_for_each(|caveat| screen.text(DIM, 0, caveat))?;
    for result in report.results.iter().filter(|result| result.matters && result.listing.count > 0) {
        misses(screen, result, view)?;
    }
    for result in report.results.iter().filter(|result| result.matters) {
        super::odds::show(screen, &result.label(), &result.odds, |odds| {
            phrases::odds_sentence(result, odds)
        })?;
        let limit = if view.all { usize::MAX } else { view.limit.unwrap_or(unknowns::GROUPS_SHOWN) };
        unknowns::show(screen, &result.label(), &result.unknowns, limit)?;
    }
    for result in phrases::changed_results(report) {
        let shown = phrases::shown_changes(result, view, CHANGES_OF_A_KIND);
        changes(screen, result, &shown)?;
        more_changes(screen, result.ruling.changed.len() - shown.len(), "csv")?;
    }
    for result in phrases::worsened_results(report) {
        let worse = &result.ruling.worse_than_base;
        let shown = phrases::shown_among(worse, view, CHANGES_OF_A_KIND);
        screen.heading(&phrases::worsened_heading(result))?;
        change_cards(screen, &shown)?;
        more_changes(screen, worse.len() - shown.len(), "json")?;
    }
    let verdict = verdict(report, view)?;
    screen.gap()?;
    screen.text(if report.passed() { GOOD } else { BAD }.bold(), 0, &verdict.headline)?;
    for (sentence, command) in &verdict.advice {
        screen.say(sentence)?;
        command.iter().try_for_each(|command| screen.line(PLAIN, &format!("  {command}")))?;
    }
    Ok(())
}

fn more_changes(screen: &mut Screen, count: usize, format: &str) -> io::Result<()> {
    if count == 0 {
        return Ok(());
    }
    screen.line(
        DIM,
        &format!("… and {} more; --all lists every one, and so does --format {format}", grouped(count)),
    )
}

pub const VALUE_HEADERS: [&str; 5] = ["output", ">seen", ">predicted", ">off by", "grade"];

pub fn reading_card(listed: &Listed, all: bool) -> Card {
    let row = |value: &project::check::ListedValue| {
        let cells = [
            value.name.clone(),
            value.observed.brief(),
            phrases::predicted(value),
            phrases::off_by(value),
            phrases::marked(value.grade).into(),
        ];
        (style_of(value.grade), cells.into())
    };
    Card {
        title: listed.place.to_string(),
        detail: phrases::identity(listed.remarks.id.as_ref(), &phrases::assignments(listed.telling_inputs())),
        rows: phrases::shown_values(listed, all).map(row).collect(),
        notes: phrases::notes(listed, all),
    }
}

fn misses(screen: &mut Screen, result: &VersionReport, view: &View) -> io::Result<()> {
    let (count, limit) = (result.listing.count, view.limit_for(Format::Table));
    let what = if view.all {
        "Readings"
    } else if result.counts.misses() == 0 {
        "Disputed readings"
    } else {
        "Misses"
    };
    screen.heading(&format!("{what} under {}", result.label()))?;
    let mut page = Vec::new();
    match limit {
        Some(limit) => {
            page.extend(result.listing.worst(limit)?.iter().map(|listed| reading_card(listed, view.all)))
        }
        None => result.listing.for_each(None, |listed| {
            page.push(reading_card(&listed, view.all));
            if page.len() == PAGE { screen.cards(&VALUE_HEADERS, &std::mem::take(&mut page)) } else { Ok(()) }
        })?,
    }
    screen.cards(&VALUE_HEADERS, &page)?;
    match limit.filter(|limit| count > *limit as u64) {
        Some(limit) => screen.text(
            DIM,
            0,
            &format!(
                "… and {}, none worse; --limit {count} lists them all",
                counted(count - limit as u64, "more reading")
            ),
        ),
        None => Ok(()),
    }
}

pub fn changes(screen: &mut Screen, result: &VersionReport, changes: &[&Change]) -> io::Result<()> {
    let summary = Some(phrases::change_summary(result))
        .filter(|summary| !summary.is_empty())
        .map(|summary| format!(": {summary}"));
    let gone = if result.is_gone { ", which is gone" } else { "" };
    screen.heading(&format!("Changes under {}{gone}{}", result.label(), summary.unwrap_or_default()))?;
    phrases::overall_changes(result).try_for_each(|sentence| screen.say(&format!("{sentence}.")))?;
    change_cards(screen, changes)
}

fn change_cards(screen: &mut Screen, changes: &[&Change]) -> io::Result<()> {
    let card = |change: &&Change| {
        let style = match change.kind {
            ChangeKind::Improved => GOOD,
            ChangeKind::Regressed => BAD,
            ChangeKind::Added if !change.is_excused => style_of(change.grade),
            _ => DOUBTFUL,
        };
        let values = change.values().into_iter().map(|value| Vec::from(phrases::value_change(&value)));
        Card {
            title: format!("{} {}", change.kind.name(), change.place()),
            detail: phrases::change_identity(change, usize::MAX),
            rows: values.map(|row| (style, row)).collect(),
            notes: phrases::change_notes(change),
        }
    };
    changes.chunks(PAGE).try_for_each(|page| {
        screen.cards(&["output", ">seen", "was", "now"], &page.iter().map(card).collect::<Vec<_>>())
    })
}
