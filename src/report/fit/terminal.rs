//! What `fit` prints in a terminal.

use super::changes::{self, RegradedValue};
use super::constants;
use crate::check::scores::{GradeColumn, grade_columns};
use crate::formats::diff;
use crate::formats::table::{Column, Table};
use crate::formats::terminal::{BAD, DIM, DOUBTFUL, PLAIN, Screen};
use crate::phrases::odds::{self, OddsSection};
use crate::phrases::{commands, readings};
use engine::base::advice::flag_hint;
use engine::base::wording::{counted, joined, listed, with_commas};
use engine::formula::Site;
use engine::grade::Counts;
use engine::number::Rounding;
use research::compare::Fate;
use research::fit::{BeforeAndAfter, Fit, Regraded, Setting};
use std::io;

/// The number of candidates is a float, whose digits can all be trusted below this.
const LARGEST_EXACT_COUNT: f64 = 1e15;
const MOST_TIES_COUNTED: u64 = 1_000_000_000;

/// `saved` names the files that `--save` wrote.
pub fn table(screen: &mut Screen, fit: &Fit, limit: usize, saved: &[String]) -> io::Result<()> {
    screen.say(&search_summary(fit))?;
    if fit.is_by_error_size {
        screen.text(DOUBTFUL, 0, &why_few_are_exact(fit))?;
    }
    screen.gap()?;
    screen.table(&scores(fit))?;
    if fit.is_by_surprise {
        screen.text(DIM, 0, "The surprise says how unlikely the values seen are. Lower is better.")?;
    }
    show_changes(screen, fit)?;
    show_regraded(screen, fit, limit)?;
    show_constants(screen, fit)?;
    OddsSection::new("the best candidate", &fit.grades.odds, fit.grades.has_observed_readings)
        .show(screen)?;
    show_ties(screen, fit, limit)?;
    suggest_wider_ranges(screen, fit)?;
    screen.gap()?;
    if screen.is_terminal() && saved.is_empty() && !fit.hunks.is_empty() {
        screen.say("Add --save PATH to write the best candidate to a formula file.")?;
    }
    saved.iter().try_for_each(|file| screen.line(PLAIN, &format!("Saved {file}")))
}

fn search_summary(fit: &Fit) -> String {
    let is_counted_exactly = fit.space < LARGEST_EXACT_COUNT;
    let candidates = if is_counted_exactly {
        counted(fit.space, "candidate")
    } else if fit.space.is_finite() {
        format!("about {:.0e} candidates", fit.space)
    } else {
        "over 1e308 candidates".to_owned()
    };
    if fit.was_interrupted {
        return format!("Interrupted while searching {candidates}. This is the best one so far.");
    }
    if fit.is_complete {
        let every = if is_counted_exactly { "all" } else { "every one of" };
        return format!("Searched {every} {candidates}. This is the best one.");
    }
    let mut text = format!(
        "Tried {} of {candidates}, with a budget of {}.",
        with_commas(fit.tried),
        with_commas(fit.budget)
    );
    if let Some(size) = fit.sample {
        text += &format!(
            " The search used a sample of {}, and so do the ranges and ties below. The table counts every reading.",
            counted(size, "reading")
        );
    }
    text + " A better candidate may exist."
        + flag_hint(" To search further, use a larger --budget or another --seed.")
}

/// Whether the best candidate is within the tolerance on most values, without being exact on them.
fn is_mostly_lenient(fit: &Fit) -> bool {
    let counts = fit.grades.searched.after;
    2 * counts.lenient > counts.graded()
}

fn why_few_are_exact(fit: &Fit) -> String {
    let counts = fit.grades.searched.after;
    let advice = if is_mostly_lenient(fit) {
        format!(
            "It is close on {} of {}. The game may round the inputs that it shows, or the formula may lack a rounding.",
            with_commas(counts.lenient),
            counted(counts.graded(), "value")
        )
    } else {
        format!(
            "Try wider ranges. If that does not help, the formula needs more than new numbers. To look for what to change, run {}.",
            commands::with_same_options("discover", "Mend")
        )
    };
    format!("No candidate makes many values exact, so the best is the one with the smallest errors. {advice}")
}

fn scores(fit: &Fit) -> Table<'static> {
    let mut table = Table::new([Column::text("")]);
    let Regraded { searched, held_out, .. } = &fit.grades;
    let columns = grade_columns(&[searched.before, searched.after, held_out.before, held_out.after]);
    table.columns.push(Column::numeric("readings"));
    table.columns.extend(columns.iter().map(|column| Column::numeric(column.title)));
    if fit.is_by_surprise {
        table.columns.push(Column::numeric("surprise"));
    }
    table.rows.extend(score_rows(fit, searched, &columns, ""));
    if held_out.readings > 0 {
        table.rows.extend(score_rows(fit, held_out, &columns, "held out, "));
    }
    table
}

/// A row for the formula as it was, and a row for the best candidate.
fn score_rows(fit: &Fit, grades: &BeforeAndAfter, columns: &[GradeColumn], prefix: &str) -> [Vec<String>; 2] {
    let row = |name: &str, counts: Counts, surprise: f64| {
        let mut row = vec![format!("{prefix}{name}"), with_commas(grades.readings)];
        row.extend(columns.iter().map(|column| column.cell(&counts)));
        if fit.is_by_surprise {
            row.push(odds::bits(surprise));
        }
        row
    };
    let [surprise_before, surprise_after] = grades.surprise;
    [row(&fit.version, grades.before, surprise_before), row("best", grades.after, surprise_after)]
}

fn show_changes(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    if fit.hunks.is_empty() {
        return screen.heading(&format!("No change scores better than {} as it is.", fit.version));
    }
    screen.heading("Changes")?;
    for hunk in &fit.hunks {
        screen.line(DIM, &hunk.place.to_string())?;
        diff::show(screen, &changes::diff_lines(hunk))?;
    }
    for warning in fit.alterations.iter().filter_map(changes::warning) {
        screen.text(DOUBTFUL, 0, &warning)?;
    }
    Ok(())
}

fn show_regraded(screen: &mut Screen, fit: &Fit, limit: usize) -> io::Result<()> {
    let Regraded { fixed, broken, worsened, .. } = fit.grades;
    if fixed + broken == 0 {
        return Ok(());
    }
    let breaks = if broken == 0 { "none".to_owned() } else { with_commas(broken) };
    screen.heading(&format!("The best candidate fixes {} and breaks {breaks}.", counted(fixed, "value")))?;
    if worsened > 0 {
        let values = counted(worsened, "value");
        screen.text(DOUBTFUL, 0, &format!("Of those that still miss, it makes {values} worse."))?;
    }
    if fit.is_by_surprise && broken > 0 {
        screen.text(DOUBTFUL, 0, "Warning: the best candidate treats the broken values as recording mistakes, because a mistake is likelier than such rare luck. If those values are real, narrow a param's range so that they stay possible.")?;
    }
    for (fate, count, style) in [(Fate::Broken, broken, BAD), (Fate::Fixed, fixed, PLAIN)] {
        for value in changes::regraded_values(fit, fate).iter().take(limit) {
            screen.text(style, 0, &regraded_line(fate, value))?;
        }
        if limit > 0 && count > limit as u64 {
            screen.line(DIM, &format!("… and {} more {}", with_commas(count - limit as u64), fate.name()))?;
        }
    }
    Ok(())
}

/// `fixed a.csv:4  damage: seen 455, predicted 454 -> 455`
fn regraded_line(fate: Fate, RegradedValue { reading, old, new }: &RegradedValue) -> String {
    let seen = format!("{}: seen {}", new.name, new.observed.brief());
    let predictions = format!("{} -> {}", readings::predicted(old), readings::predicted(new));
    format!("{} {}  {seen}, predicted {predictions}", fate.name(), reading.place)
}

fn show_constants(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    if fit.constants.is_empty() {
        return Ok(());
    }
    screen.heading(&constants_heading(fit))?;
    for constant in &fit.constants {
        let style = if constant.is_constrained || constant.only_misses.is_some() { PLAIN } else { DIM };
        let allowed = constants::allowed_values(constant);
        screen.text(style, 2, &format!("{} = {}: {allowed}", constant.name, constant.value))?;
    }
    Ok(())
}

fn constants_heading(fit: &Fit) -> String {
    let has_range = fit.constants.iter().any(|constant| constant.allowed.is_some());
    if !has_range && fit.constants.iter().any(|constant| constant.misfit.is_some()) {
        let heading = if fit.is_by_error_size && is_mostly_lenient(fit) {
            "The numbers that come closest"
        } else {
            "Even the best candidate does not fit the readings, so these numbers may be far off"
        };
        return heading.to_owned();
    }
    let confidence = if fit.is_by_surprise { " (with 95% confidence)" } else { "" };
    format!("What the readings allow{confidence} for each number, if the others stay as they are")
}

fn show_ties(screen: &mut Screen, fit: &Fit, limit: usize) -> io::Result<()> {
    if fit.ties.is_empty() {
        return Ok(());
    }
    let count = fit.tie_count.min(MOST_TIES_COUNTED);
    let shown = &fit.ties[..limit.min(fit.ties.len())];
    let at_least = if fit.is_complete && count == fit.tie_count { "" } else { "At least " };
    let verb = if count == 1 { "gets the same score" } else { "get the same score" };
    let ending = if shown.is_empty() { "." } else { ", with:" };
    screen.heading(&format!("{at_least}{} {verb}{ending}", counted(count, "other candidate")))?;
    for tie in shown {
        screen.text(PLAIN, 2, &settings(tie))?;
    }
    if !shown.is_empty() && count > shown.len() as u64 {
        screen.text(DIM, 2, &format!("… and more.{}", flag_hint(" Add --limit N to list more.")))?;
    }
    if !screen.is_terminal() {
        return Ok(());
    }
    screen.text(DIM, 0, "To look for a reading that would tell them apart, run `theorycheck suggest --ties` with the same options.")
}

fn suggest_wider_ranges(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    let at_an_end = fit.constants.iter().filter(|constant| constant.is_best_at_an_end);
    let names = listed(at_an_end.map(|constant| &constant.name), "and");
    if names.is_empty() || fit.grades.searched.after.misses() == 0 {
        return Ok(());
    }
    screen.gap()?;
    screen.say(&format!(
        "Some values still miss, and the best candidate or a tie lies at an end of the values that were searched. Try a wider range for {names}, or a smaller step, as in `1..3 step 0.01`."
    ))
}

/// For `suggest --ties`, says how each tied candidate differs from the best one.
pub fn ties(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    if fit.ties.is_empty() {
        return screen.say("No other candidate ties with the best one.");
    }
    for (index, tie) in fit.ties.iter().enumerate() {
        screen.text(
            DIM,
            0,
            &format!("tie {} is the best candidate, but with {}", index + 1, settings(tie)),
        )?;
    }
    Ok(())
}

/// `base = 12, scale = 4`
fn settings(tie: &[Setting]) -> String {
    joined(tie.iter().map(setting_in_words), ", ")
}

/// A rounding's name is that of its place in the original formula: `ceil in base`, or `result of base`.
fn setting_in_words(Setting { name, value, site }: &Setting) -> String {
    let is_unrounded = value == Rounding::Keep.name();
    match site {
        Some(Site::Rounding(_)) if is_unrounded => format!("the {name} removed"),
        Some(Site::Rounding(_)) if name.split(' ').next() == Some(value) => format!("the {name} kept"),
        Some(Site::Rounding(_)) => format!("the {name} changed to {value}"),
        Some(Site::Result(_)) if is_unrounded => format!("the {name} not rounded"),
        Some(Site::Result(_)) => format!("the {name} rounded with {value}"),
        _ => format!("{name} = {value}"),
    }
}
