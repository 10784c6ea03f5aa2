//! What `discover` prints in a terminal.

use super::sentences;
use crate::check::scores::{GradeColumn, grade_columns};
use crate::formats::diff;
use crate::formats::table::{Column, Table};
use crate::formats::terminal::{BOLD, DIM, DOUBTFUL, PLAIN, Screen};
use crate::phrases::odds::OddsSection;
use crate::phrases::readings;
use discover::Status;
use discover::{Discovery, Finding};
use engine::base::advice::flag_hint;
use engine::base::wording::{joined, with_commas};
use engine::grade::Counts;
use std::io;

/// Misses are listed only where fewer than one reading in this many misses.
const READINGS_PER_LISTED_MISS: u64 = 4;

/// `saved` names the files that `--save` wrote.
pub fn table(screen: &mut Screen, found: &Discovery, saved: &[String]) -> io::Result<()> {
    if found.was_interrupted {
        screen.say("The search was interrupted. This is the best formula so far.")?;
    }
    show_formula(screen, found)?;
    for finding in &found.findings {
        show_finding(screen, finding)?;
    }
    for (input, reason) in &found.unfit_inputs {
        screen.say(&format!("{input} {}.", sentences::why_set_aside(*reason)))?;
    }
    OddsSection::new("this formula", &found.odds, found.has_observed_readings).show(screen)?;
    if screen.is_terminal() && saved.is_empty() && found.has_news() {
        screen.gap()?;
        screen.say("Add --save PATH to write the formula to a file.")?;
    }
    saved.iter().try_for_each(|file| screen.line(PLAIN, &format!("Saved {file}")))
}

/// A new formula is shown whole. One that improves on a version is shown as changes to it.
fn show_formula(screen: &mut Screen, found: &Discovery) -> io::Result<()> {
    let text = &found.draft.text;
    let Some((version, old_text, old_counts)) = &found.start else {
        return text.lines().try_for_each(|line| screen.code(PLAIN, line));
    };
    let mut table = Table::new([Column::text("")]);
    let grades = grade_columns(&[*old_counts, found.counts]);
    table.columns.extend(grades.iter().map(|grade| Column::numeric(grade.title)));
    table.rows =
        vec![counts_row(version, old_counts, &grades), counts_row("improved", &found.counts, &grades)];
    screen.table(&table)?;
    if !found.has_news() {
        return screen.heading(&format!("No change was found that improves on {version}."));
    }
    screen.heading("Changes")?;
    diff::show(screen, &sentences::changes(found, old_text))
}

fn counts_row(name: &str, counts: &Counts, grades: &[GradeColumn]) -> Vec<String> {
    let mut row = vec![name.to_owned()];
    row.extend(grades.iter().map(|grade| grade.cell(counts)));
    row
}

fn show_finding(screen: &mut Screen, finding: &Finding) -> io::Result<()> {
    let style = if finding.status == Status::Exact { BOLD } else { DOUBTFUL };
    screen.gap()?;
    screen.text(style, 0, &sentences::summary(finding))?;
    if READINGS_PER_LISTED_MISS * (finding.miss_count as u64) < finding.readings as u64 {
        show_misses(screen, finding)?;
    }
    for remark in sentences::remarks(finding) {
        screen.say(&remark)?;
    }
    show_rivals(screen, finding)
}

fn show_misses(screen: &mut Screen, finding: &Finding) -> io::Result<()> {
    for miss in &finding.misses {
        let values = joined(miss.values.iter().map(readings::value_sentence), "; ");
        screen.text(PLAIN, 2, &format!("{}  {values}", miss.place))?;
    }
    if finding.miss_count > finding.misses.len() {
        let more = with_commas(finding.miss_count - finding.misses.len());
        screen.text(DIM, 2, &format!("… and {more} more.{}", flag_hint(" Add --limit N to list more.")))?;
    }
    Ok(())
}

fn show_rivals(screen: &mut Screen, finding: &Finding) -> io::Result<()> {
    if finding.rivals.is_empty() {
        return Ok(());
    }
    screen.heading("Other formulas that fit these readings equally well")?;
    for rival in &finding.rivals {
        for line in format!("{} = {rival}\n", finding.output).lines() {
            screen.code(PLAIN, &format!("  {line}"))?;
        }
    }
    screen
        .say(&format!("A reading with {} would tell them apart.", readings::inputs(&finding.telling_reading)))
}
