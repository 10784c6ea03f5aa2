//! Seen over predicted for each value of a choice.

use crate::compare::{label, ratio_cell, ratio_note, show_in_parts};
use crate::formats::table::{Column, Table};
use crate::formats::terminal::{DIM, PLAIN, Screen};
use crate::phrases::commands;
use engine::base::advice::{advice, flag_hint};
use engine::base::wording::{joined, listed, rough, shell_word, with_commas};
use engine::schema::Cell;
use research::diagnose::{ChoiceRatios, GroupRatio, RatioGrid};
use std::collections::BTreeSet;
use std::io;

const RATIO_DIGITS: usize = 3;
/// A choice with more values than this gets a table.
const MOST_IN_A_SENTENCE: usize = 5;
const MOST_ROWS: usize = 60;

pub fn sentence(ChoiceRatios { output, choice, groups, .. }: &ChoiceRatios) -> String {
    let (exact, others): (Vec<&GroupRatio>, Vec<&GroupRatio>) =
        groups.iter().partition(|group| only_looks_off(group));
    let mut sentences = Vec::new();
    if !others.is_empty() {
        let ratios = joined(others.into_iter().map(ratio_for_value), ", ");
        let choice = if choice == "by" { "the column `by`" } else { choice };
        sentences.push(format!("By {choice}, the median of {output} seen ÷ predicted is {ratios}."));
    }
    if !exact.is_empty() {
        let values = listed(exact.iter().map(|group| label(&group.value)), "and");
        sentences.push(format!("Every value is exact for {values}."));
    }
    sentences.join(" ")
}

/// Draws move the ratio of an exact group away from 1, which would look like a fault.
fn only_looks_off(group: &GroupRatio) -> bool {
    group.misses == 0 && !group.ratio.is_near_one()
}

/// `0.786 (0.714 if right) for jab`
fn ratio_for_value(group: &GroupRatio) -> String {
    let written = |ratio: f64| rough(ratio, RATIO_DIGITS);
    let note = ratio_note(group.ratio, exact_count(group), group.readings as u64, written);
    format!("{}{note} for {}", written(group.ratio.median), label(&group.value))
}

fn exact_count(group: &GroupRatio) -> u64 {
    (group.readings - group.misses) as u64
}

fn cell(group: &GroupRatio) -> String {
    if only_looks_off(group) {
        "exact".to_owned()
    } else {
        ratio_cell(group.ratio, exact_count(group), group.readings as u64)
    }
}

pub fn show_grid(screen: &mut Screen, grid: &RatioGrid) -> io::Result<()> {
    let RatioGrid { output, row_choice, column_choice, rows } = grid;
    screen.heading(&format!("The error of {output} goes by {row_choice} and {column_choice} together"))?;
    screen.text(DIM, 2, "Each cell is the median of seen ÷ predicted, unless all its values are exact.")?;
    let values: BTreeSet<&Cell> =
        rows.iter().flat_map(|(_, groups)| groups).map(|group| &group.value).collect();
    let titles: Vec<String> = values.iter().copied().map(label).collect();
    let mut table = Table::new([Column::text(row_choice)]);
    table.columns.extend(titles.iter().map(|title| Column::numeric(title)));
    for (row_value, groups) in rows {
        let cell_for = |value: &&Cell| match groups.iter().find(|group| group.value == **value) {
            Some(group) if group.misses == 0 => "exact".to_owned(),
            Some(group) => cell(group),
            None => "-".to_owned(),
        };
        table.rows.push(std::iter::once(label(row_value)).chain(values.iter().map(cell_for)).collect());
    }
    show_in_parts(screen, &table)
}

pub fn show(screen: &mut Screen, title: &str, all_ratios: &[ChoiceRatios]) -> io::Result<()> {
    if all_ratios.is_empty() {
        return Ok(());
    }
    screen.heading(title)?;
    for (index, ratios) in all_ratios.iter().enumerate() {
        if index > 0 && all_ratios[index - 1].groups.len() > MOST_IN_A_SENTENCE {
            screen.gap()?;
        }
        if ratios.groups.len() <= MOST_IN_A_SENTENCE {
            screen.text(PLAIN, 2, &sentence(ratios))?;
        } else {
            show_table(screen, ratios)?;
        }
    }
    Ok(())
}

/// Points to the grid of the two choices that explain most, if there are two.
pub fn show_grid_command(screen: &mut Screen, all_ratios: &[ChoiceRatios]) -> io::Result<()> {
    let [first, second, ..] = all_ratios else { return Ok(()) };
    if first.output != second.output || !first.is_known_to_compare || !second.is_known_to_compare {
        return Ok(());
    }
    let command = format!("compare --by {} --by {}", shell_word(&first.choice), shell_word(&second.choice));
    let command = commands::with_same_options(&command, "the grid of ratios, under the plot");
    screen.text(PLAIN, 2, &format!("To see them as a grid, {} {command}.", advice("run", "open")))
}

fn show_table(screen: &mut Screen, ratios: &ChoiceRatios) -> io::Result<()> {
    let ChoiceRatios { output, choice, groups, .. } = ratios;
    let mut shown: Vec<&GroupRatio> = groups.iter().collect();
    let how_far_off = |group: &GroupRatio| match group.misses {
        0 => 0.0,
        _ => (group.ratio.median - group.ratio.if_right.unwrap_or(1.0)).abs(),
    };
    shown.sort_by(|a, b| how_far_off(b).total_cmp(&how_far_off(a)));
    shown.truncate(MOST_ROWS);
    shown.sort_by_key(|group| &group.value);

    let ratio_title = format!("{output} seen ÷ predicted (median)");
    let mut table =
        Table::new([Column::text(choice), Column::numeric(&ratio_title), Column::numeric("missed")]);
    for group in shown {
        let missed = format!("{}/{}", with_commas(group.misses), with_commas(group.readings));
        table.rows.push(vec![label(&group.value), cell(group), missed]);
    }
    screen.table(&table)?;
    if groups.len() > MOST_ROWS {
        let more = with_commas(groups.len() - MOST_ROWS);
        screen.text(
            DIM,
            0,
            &format!(
                "… and {more} more, which are less far off.{}",
                flag_hint(" Add --format json to list them all.")
            ),
        )?;
    }
    Ok(())
}
