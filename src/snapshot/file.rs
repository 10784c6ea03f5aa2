//! A whole `.snap` file. insta's reader takes a truncated file without complaint, so the shape is checked here.

use super::entry::{Entry, Outcome};
use super::set_lines::{SetLines, Texts};
use crate::base::problem::{Place, Problem};
use crate::base::wording::joined;

/// The latest. Lines that record no draws are written in format 1.
const FORMAT: u64 = 2;
/// By format.
const LEGENDS: [&str; 2] = [
    "# id | inputs | output seen -> predicted grade",
    "# id | inputs | output seen -> predicted grade of possible values from least to most #digest at surprise",
];
/// Ends the description in format 1. A snapshot without it is older, and its readings may have had draws.
const NO_DRAWS: &str = ", with no draws";
const REJECTED: &str = "rejected: ";
const END: &str = "end";

fn heading(set_lines: &SetLines, is_silent_on_draws: bool) -> String {
    // It must not start with `source:`, or `cargo insta test --unreferenced` would delete the file.
    let format = if set_lines.has_draws() { FORMAT } else { 1 };
    let draws = if format == 1 && !is_silent_on_draws { NO_DRAWS } else { "" };
    let description = serde_json::Value::from(format!(
        "theorycheck grades of {} under {}{draws}",
        set_lines.set, set_lines.version
    ));
    let rejected = if format == 1 || set_lines.rejected.is_empty() {
        String::new()
    } else {
        format!("{REJECTED}{}\n", joined(&set_lines.rejected, ", "))
    };
    format!(
        "---\ndescription: {description}\n---\nformat: {format}\ncurrent: {}\n{rejected}{}\n",
        set_lines.is_current,
        LEGENDS[format as usize - 1]
    )
}

/// The lines are sorted. There is no count of them, so that git can merge two additions to one set.
fn pieces<'a>(heading: &'a str, sorted: &'a [[&'a str; 2]]) -> impl Iterator<Item = &'a str> {
    let lines = sorted.iter().flat_map(|[reading, values]| [*reading, " | ", *values, "\n"]);
    [heading].into_iter().chain(lines).chain([END, "\n"])
}

pub(crate) fn render(set_lines: &SetLines) -> String {
    let (heading, sorted) = (heading(set_lines, set_lines.is_silent_on_draws), set_lines.sorted());
    let mut text = String::with_capacity(pieces(&heading, &sorted).map(str::len).sum());
    text.extend(pieces(&heading, &sorted));
    text
}

fn says_no_draws(text: &str) -> bool {
    text.lines()
        .nth(1)
        .is_some_and(|description| description.trim_end().trim_end_matches('"').ends_with(NO_DRAWS))
}

/// Whether `render` would give this text, or its older form, without the memory that it takes.
pub(crate) fn renders_as(set_lines: &SetLines, text: &str) -> bool {
    pieces(&heading(set_lines, set_lines.is_silent_on_draws || !says_no_draws(text)), &set_lines.sorted())
        .try_fold(text, |rest, piece| rest.strip_prefix(piece))
        == Some("")
}

/// Whether a newer theorycheck wrote the text, which must then not be overwritten.
pub(crate) fn is_newer(text: &str) -> bool {
    text.lines()
        .take(10)
        .filter_map(|line| line.strip_prefix("format: ")?.parse::<u64>().ok())
        .any(|format| format > FORMAT)
}

/// Fills empty lines from the text of its snapshot.
pub(crate) fn parse(text: &str, file: &str, empty: SetLines) -> Result<SetLines, Problem> {
    if is_newer(text) {
        return Err(Problem::new("this snapshot is in a later format")
            .in_file(file)
            .help("it needs a newer theorycheck"));
    }
    let lines: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
    let damaged = |index: usize, cause: &str, help: &str| {
        let line = lines.get(index).copied().unwrap_or_default();
        let problem =
            Problem::new(format!("this snapshot {cause}")).at(Place::file(file).at(index as u64 + 1));
        problem.quoting(line, 0..line.len()).help(help)
    };
    if let Some(index) = lines
        .iter()
        .position(|line| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)))
    {
        let help = "finish merging the sets and formulas, then run `theorycheck accept` to write it afresh";
        return Err(damaged(index, "has merge-conflict markers", help));
    }
    let damaged = |index, cause: &str| {
        damaged(
            index,
            &format!("is damaged: {cause}"),
            "restore it from git, or run `theorycheck accept` to write it afresh",
        )
    };
    let header_end =
        lines.strip_prefix(&["---"]).and_then(|rest| rest.iter().position(|line| *line == "---"));
    let start = header_end.ok_or_else(|| damaged(0, "it has no header"))? + 2;
    let format = (1..=FORMAT).find(|format| lines.get(start) == Some(&format!("format: {format}").as_str()));
    let format = format.ok_or_else(|| damaged(start, "it has no format number"))?;
    let current = lines.get(start + 1).and_then(|line| line.strip_prefix("current: ")?.parse().ok());
    let current =
        current.ok_or_else(|| damaged(start + 1, "it does not say whether its version is current"))?;
    if lines.last() != Some(&END) {
        return Err(damaged(lines.len() - 1, "it is cut short"));
    }

    let rejected = lines[start + 2].strip_prefix(REJECTED);
    let first = start + 2 + usize::from(rejected.is_some());
    let rejected = rejected.into_iter().flat_map(|outputs| outputs.split(", ")).map(String::from).collect();
    let is_reading = |(reading, values): &(&str, &str)| {
        Entry::parse(reading, values)
            .is_some_and(|entry| entry.values.iter().all(|value| value.outcome != Outcome::Uncovered))
    };
    let (mut readings, mut values) = (Texts::with_capacity(text.len()), Texts::default());
    for index in (first..lines.len() - 1).filter(|index| !LEGENDS.contains(&lines[*index])) {
        let parts = lines[index].rsplit_once(" | ").filter(is_reading);
        let (reading, own_values) = parts.ok_or_else(|| damaged(index, "this line is not a reading"))?;
        readings.push(reading);
        values.push(own_values);
    }
    Ok(SetLines {
        is_current: current,
        rejected,
        is_silent_on_draws: format == 1 && !says_no_draws(text),
        readings: readings.into(),
        values: values.into(),
        ..empty
    })
}
