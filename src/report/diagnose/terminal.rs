//! What `diagnose` prints in a terminal.

use super::{clues, conditions, onsets, ratios};
use crate::formats::diff;
use crate::formats::table::{Column, Table};
use crate::formats::terminal::{DIM, PLAIN, Screen, style_of};
use crate::phrases::odds::{OddsSection, whole_count};
use crate::phrases::readings::{self, ValuesShown};
use crate::phrases::{commands, features, unknowns};
use engine::base::advice::flag_hint;
use engine::base::problem::Place;
use engine::base::wording::{counted, percent, with_commas};
use research::Feature;
use research::diagnose::{Claim, Correction, Diagnosis, DrawCounts, Onset, Outlier, Overview};
use std::io;

const GROUPS_SHOWN: usize = 10;
const PLACES_SHOWN: usize = 6;

pub fn table(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    let label = match &diagnosis.suite {
        Some(suite) => format!("{suite} {}", diagnosis.version),
        None => diagnosis.version.clone(),
    };
    screen.say(&format!("{label}: {}.", totals(diagnosis)))?;
    if let Some(place) = &diagnosis.unknowns_solved_before {
        let remark = format!(
            "The unknowns are solved from the readings that come before {place}, so `check` may count other misses."
        );
        screen.text(DIM, 0, &remark)?;
    }
    for onset in &diagnosis.onsets {
        onsets::show(screen, onset)?;
    }
    for grid in &diagnosis.grids {
        ratios::show_grid(screen, grid)?;
    }
    ratios::show(screen, "The choices that explain most of the error", &diagnosis.ratios)?;
    ratios::show_grid_command(screen, &diagnosis.ratios)?;
    for pattern in clues::random_patterns(diagnosis) {
        screen.gap()?;
        screen.say(&pattern)?;
    }
    OddsSection::new(&label, &diagnosis.odds, diagnosis.has_observed_readings).show(screen)?;
    unknowns::show(screen, &label, &diagnosis.unknowns, GROUPS_SHOWN)?;
    show_outliers(screen, &diagnosis.outliers)?;
    for draw in &diagnosis.draw_counts {
        show_draw(screen, draw)?;
    }
    if let Some(overview) = &diagnosis.overview {
        show_overview(screen, overview)?;
    }
    let edit = diagnosis.overview.as_ref().and_then(|overview| overview.edit.as_ref());
    // Once one edit makes every value exact, further clues could only lead away from it.
    if edit.is_none_or(|edit| edit.exact < diagnosis.counts.graded()) {
        show_clues(screen, diagnosis)?;
    }
    if let Some(unused) = &diagnosis.unexercised {
        show_unused_features(screen, unused)?;
    }
    Ok(())
}

fn show_clues(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    // Where most readings miss, the formula is the likelier cause, so its clues come before the readings'.
    if diagnosis.is_mostly_missed() {
        show_separators(screen, diagnosis)?;
    }
    show_misses(screen, diagnosis)?;
    // With a random output, it is normal for readings to repeat or contradict each other.
    if !diagnosis.has_draws && diagnosis.randomness.is_empty() {
        show_repeats(screen, diagnosis)?;
    }
    if diagnosis.miss_count > 0 && !diagnosis.is_mostly_missed() {
        show_separators(screen, diagnosis)?;
    }
    Ok(())
}

fn totals(diagnosis: &Diagnosis) -> String {
    let counts = diagnosis.counts;
    let missed = match diagnosis.miss_count {
        0 => "there are no misses".to_owned(),
        count => format!("{} of {} missed", with_commas(count), counted(diagnosis.reading_count, "reading")),
    };
    format!("{} of {} exact; {missed}", with_commas(counts.exact), counted(counts.graded(), "value"))
}

fn show_outliers(screen: &mut Screen, outliers: &[Outlier]) -> io::Result<()> {
    if !outliers.is_empty() {
        screen.heading("Readings that contradict their group")?;
    }
    outliers.iter().try_for_each(|outlier| screen.text(PLAIN, 2, &clues::outlier(outlier)))
}

/// How often a draw gave each of its values.
fn show_draw(screen: &mut Screen, draw: &DrawCounts) -> io::Result<()> {
    let name = features::code_in(&draw.text, draw.owner.as_deref());
    screen.heading(&format!("How often {name} gave each value, judging by the exact readings"))?;
    let total_seen: f64 = draw.counts.values().map(|[seen, _]| seen).sum();
    let total_expected: f64 = draw.counts.values().map(|[_, expected]| expected).sum();
    let mut table = Table::new(["value", "times", "seen"].map(Column::numeric));
    if draw.is_random {
        table.columns.push(Column::numeric("predicted"));
    }
    for (value, [seen, expected]) in &draw.counts {
        let mut row = vec![value.brief(), whole_count(*seen), percent(seen / total_seen)];
        if draw.is_random {
            row.push(percent(expected / total_expected));
        }
        table.rows.push(row);
    }
    screen.table(&table)
}

fn show_overview(screen: &mut Screen, overview: &Overview) -> io::Result<()> {
    screen.heading("Most readings miss, so look at the formula first")?;
    for sentence in clues::overview(overview) {
        screen.text(PLAIN, 2, &sentence)?;
    }
    let Some(edit) = &overview.edit else {
        let command = commands::with_same_options("discover", "Mend");
        return screen.text(PLAIN, 2, &format!("To search for a fix, run {command}."));
    };
    screen.text(
        PLAIN,
        2,
        &format!("With this one edit to the formula, it is exact on {}:", counted(edit.exact, "value")),
    )?;
    diff::show(screen, &diff::lines(&edit.before, &edit.after))
}

/// The conditions that hold for the misses but not for the exact readings.
fn show_separators(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    let patterns = clues::patterns(diagnosis);
    let is_explained = diagnosis.has_cause();
    let lacks_condition =
        diagnosis.separators.is_empty() && diagnosis.miss_count < diagnosis.reading_count && !is_explained;
    if patterns.is_empty() && diagnosis.separators.is_empty() && !lacks_condition {
        return Ok(());
    }
    screen.heading("Is the formula wrong? What the misses have in common")?;
    for pattern in patterns {
        screen.text(PLAIN, 2, &pattern)?;
    }
    let is_after_patch = diagnosis.patches().next().is_some_and(Onset::begins_misses);
    if lacks_condition {
        return screen.text(PLAIN, 2, "No simple condition separates the misses from the exact readings.");
    }
    let readings = if is_after_patch { "Readings since the patch" } else { "Readings" };
    let counts =
        |[missed, exact]: [usize; 2]| format!("{} missed, {} exact", with_commas(missed), with_commas(exact));
    for separator in &diagnosis.separators {
        let condition = conditions::in_words(&separator.condition);
        screen.text(PLAIN, 2, &format!("{readings} where {condition}: {}.", counts(separator.inside)))?;
        screen.text(DIM, 4, &format!("All others: {}.", counts(separator.outside)))?;
    }
    Ok(())
}

/// Each miss, with the edits to the reading that would make it exact.
fn show_misses(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    if diagnosis.misses.is_empty() {
        return Ok(());
    }
    screen.heading("Is a reading mistyped? Corrections that would make it exact, likeliest first")?;
    for (listed, edits) in &diagnosis.misses {
        screen.line(PLAIN, &readings::place_and_id(listed))?;
        for value in readings::shown_values(listed, ValuesShown::NotExact) {
            screen.text(style_of(value.grade), 2, &readings::value_sentence(value))?;
        }
        for edit in edits {
            screen.text(PLAIN, 4, &edit_sentence(edit))?;
        }
        if edits.is_empty() {
            screen.text(DIM, 4, "no single correction was found that makes it exact")?;
        }
    }
    let more = diagnosis.miss_count - diagnosis.explained_miss_count - diagnosis.misses.len();
    if more > 0 {
        screen.line(
            DIM,
            &format!("… and {} more.{}", with_commas(more), flag_hint(" Add --limit N to look at more.")),
        )?;
    }
    Ok(())
}

/// `change STR from 102 to 120 (swapped digits)`
fn edit_sentence(edit: &Correction) -> String {
    let mut reason = clues::why_mistyped(&edit.reason);
    if edit.other_values > 0 {
        reason += &format!("; {} would also work", counted(edit.other_values, "other value"));
    }
    format!("change {} from {} to {} ({reason})", edit.name, edit.from.brief(), edit.to.brief())
}

fn show_repeats(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    let repeats = &diagnosis.repeats;
    // With no config, only the columns that the formula uses are read, so the readings may differ in the others.
    let [contradictions, duplicates] = if diagnosis.suite.is_some() {
        ["The same inputs with different outputs", "Duplicates"]
    } else {
        [
            "Different outputs, though the columns that the formula uses are the same",
            "The same in every column that the formula uses",
        ]
    };
    let with_values = |(place, seen): &Claim| format!("{place} ({})", clues::values_seen(seen));
    show_groups(screen, contradictions, &repeats.contradictions, with_values)?;
    if diagnosis.suite.is_none() && !repeats.contradictions.is_empty() {
        screen.text(DIM, 2, "If they differ in another column, the formula may need that column.")?;
    }
    show_groups(screen, duplicates, &repeats.duplicates, Place::to_string)
}

/// A line for each group of readings.
fn show_groups<T>(
    screen: &mut Screen,
    title: &str,
    groups: &[Vec<T>],
    describe: impl Fn(&T) -> String,
) -> io::Result<()> {
    if groups.is_empty() {
        return Ok(());
    }
    screen.heading(&format!("{title} ({})", counted(groups.len(), "group")))?;
    for group in groups.iter().take(GROUPS_SHOWN) {
        let mut members: Vec<String> = group.iter().take(PLACES_SHOWN).map(&describe).collect();
        if group.len() > PLACES_SHOWN {
            members.push(format!("{} more", group.len() - PLACES_SHOWN));
        }
        screen.text(PLAIN, 2, &members.join(", "))?;
    }
    Ok(())
}

fn show_unused_features(screen: &mut Screen, unused: &[Feature]) -> io::Result<()> {
    if unused.is_empty() {
        return screen.heading(
            "The readings test every `if` branch, `match` case and table row that the formula reads.",
        );
    }
    let rows = unused.iter().filter(|feature| features::is_table_row(feature)).count();
    let mut kinds = Vec::new();
    if rows > 0 {
        kinds.push(counted(rows, "table row"));
    }
    match unused.len() - rows {
        0 => {}
        1 => kinds.push("1 case or branch".to_owned()),
        count => kinds.push(format!("{count} cases or branches")),
    }
    screen.heading(&format!("Not tested by any reading: {}", kinds.join(" and ")))?;
    features::show(screen, unused)
}
