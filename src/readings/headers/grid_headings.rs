//! What the headings of a grid mean, whatever the suite. Both the preview of a grid and its reader go by this.

use crate::summaries::{Label, Statistic};
use engine::base::names::{fold_name, trim};
use engine::base::pattern::pattern;
use engine::schema::REMARK_COLUMNS;
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// The input that a grid's first column becomes, if it has no heading and no formula names it.
pub(crate) const UNNAMED_FIRST_COLUMN: &str = "row";
/// The preview and the reader look at this many rows, so that they decide alike.
const ROWS_LOOKED_AT: usize = 4;
const OTHER_REMARKS: [&str; 6] = ["notes", "comment", "comments", "remark", "remarks", "source"];

/// A heading such as `2x G` or `Lv. 5`, cut at its one number.
pub(crate) struct NumberedHeading<'h> {
    pub before: &'h str,
    pub number: &'h str,
    pub after: &'h str,
}

impl<'h> NumberedHeading<'h> {
    pub fn of(heading: &'h str) -> Option<Self> {
        // A dash or a point that follows a word, as in `Lv-5` and `Lv.5`, is not part of the number.
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?:(?:^|[\s(=])([-−+]?\.?\d)|(\d))(?:[\d.,]*\d)?(?:%|[kKMBT]\b)?"));
        let mut numbers = NUMBER.captures_iter(heading);
        let (Some(only), None) = (numbers.next(), numbers.next()) else { return None };
        let start = only.get(1).or(only.get(2))?.start();
        let end = only.get_match().end();
        Some(Self { before: &heading[..start], number: &heading[start..end], after: &heading[end..] })
    }

    /// One of the headings that are the same but for their numbers, if there are several and they are most of them.
    pub fn shared_by_most(headings: &'h [String]) -> Option<Self> {
        let numbered = || headings.iter().filter_map(|heading| Self::of(heading));
        let mut counts: HashMap<String, usize> = HashMap::new();
        for heading in numbered() {
            *counts.entry(heading.stem()).or_default() += 1;
        }
        let may_be_value = |heading: &&String| {
            !heading.is_empty() && !is_remark(heading) && Label::of(heading, &|_| true).is_none()
        };
        let total = headings.iter().filter(may_be_value).count();
        numbered().find(|heading| counts[&heading.stem()] >= 2 && 2 * counts[&heading.stem()] > total)
    }

    /// What the headings of one grid share: `xg` for both `2x G` and `3xG`.
    pub fn stem(&self) -> String {
        fold_name(&format!("{}{}", self.before, self.after)).replace('.', "")
    }
}

/// What a corner such as `ATK \ DEF` calls the rows, and what it calls the columns.
pub(crate) fn split_corner(corner: &str) -> Option<(&str, &str)> {
    let (rows, columns) = corner.split_once('\\').or(corner.split_once(" / "))?;
    Some((trim(rows), trim(columns))).filter(|(rows, columns)| !rows.is_empty() && !columns.is_empty())
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HeadingRole {
    Value,
    /// A remark, or a summary such as `Total`.
    Aside,
    /// A word such as `Max` among names, over cells that are that statistic in the first rows.
    LikelySummary,
    /// A word such as `Max` among numbered headings, over cells that are not that statistic.
    FalseSummary,
}

/// The role of each of `headings`, which are those that name no input. `rows` comes from `cells_under`.
///
/// `Link` may be a hero and `Average` a size, so such a heading is a value if its cells show that it is no aside.
pub(crate) fn heading_roles(
    headings: &[String],
    rows: &[Vec<String>],
    is_column: &dyn Fn(&str) -> bool,
) -> Vec<HeadingRole> {
    let are_numbered = NumberedHeading::shared_by_most(headings).is_some();
    let labels: Vec<Option<Label>> = headings.iter().map(|heading| Label::of(heading, is_column)).collect();
    let is_plain_value = |column: &usize| labels[*column].is_none() && !is_remark(&headings[*column]);
    let holds_statistic = |column: usize, statistic: Statistic| {
        rows.iter().all(|row| {
            let others =
                (0..headings.len()).filter(is_plain_value).filter_map(|other| number_in(&row[other]));
            number_in(&row[column]).is_none_or(|(value, precision)| {
                statistic.is_of(others.map(|(other, _)| other), value, precision)
            })
        })
    };
    let holds_only_numbers = |column: usize| {
        let mut cells = rows.iter().map(|row| &row[column]).filter(|cell| !cell.is_empty()).peekable();
        cells.peek().is_some() && cells.all(|cell| number_in(cell).is_some())
    };
    let role_of = |column: usize| match labels[column].as_ref().map(|label| label.statistic) {
        Some(statistic @ (Statistic::Mean | Statistic::Median | Statistic::Minimum | Statistic::Maximum)) => {
            match (holds_statistic(column, statistic), are_numbered) {
                (true, true) => HeadingRole::Aside,
                (true, false) => HeadingRole::LikelySummary,
                (false, true) => HeadingRole::FalseSummary,
                (false, false) => HeadingRole::Value,
            }
        }
        Some(_) => HeadingRole::Aside,
        None if !is_remark(&headings[column]) => HeadingRole::Value,
        None if !are_numbered && holds_only_numbers(column) => HeadingRole::Value,
        None => HeadingRole::Aside,
    };
    (0..headings.len()).map(role_of).collect()
}

fn is_remark(heading: &str) -> bool {
    REMARK_COLUMNS.iter().chain(&OTHER_REMARKS).any(|remark| *remark == fold_name(heading))
}

/// A number without its unit or its commas, and what its last digit stands for.
pub(super) fn number_in(cell: &str) -> Option<(f64, f64)> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[$€£]?(-?\d[\d,]*(?:\.(\d+))?)\s?[^\d\s]{0,3}$"));
    let parts = NUMBER.captures(trim(cell))?;
    let places = parts.get(2).map_or(0, |decimals| decimals.len());
    Some((parts[1].replace(',', "").parse().ok()?, 0.1_f64.powi(places as i32)))
}

/// The cells of these columns in the first rows that hold anything.
pub(crate) fn cells_under(columns: &[usize], rows: impl Iterator<Item = Vec<String>>) -> Vec<Vec<String>> {
    let pick = |row: Vec<String>| {
        columns.iter().map(|column| row.get(*column).cloned().unwrap_or_default()).collect()
    };
    rows.filter(|row| !row.is_empty()).take(ROWS_LOOKED_AT).map(pick).collect()
}
