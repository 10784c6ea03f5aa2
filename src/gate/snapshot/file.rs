//! A whole `.snap` file. insta's reader takes a truncated file without complaint, so the shape is checked here.

use super::detail::Detail;
use super::entry::{Entry, Outcome};
use super::set_lines::{SetLines, Texts};
use engine::base::problem::{Place, Problem};
use engine::base::wording::joined;

/// The latest. Lines with no draws and no unknowns are written in format 1, which every release can read.
const FORMAT: u64 = 3;
/// By format.
const LEGENDS: [&str; 3] = [
    "# id | inputs | output seen -> predicted grade",
    "# id | inputs | output seen -> predicted grade of possible values from least to most #digest at surprise",
    "# id | inputs | output seen -> predicted grade of possible values from least to most #digest at surprise, kind of draw; (unknowns)",
];
const REJECTED: &str = "rejected: ";
const END: &str = "end";

/// Ends the description in format 1, where the lines alone cannot show what their release would have recorded.
fn assurance(detail: Detail) -> &'static str {
    match detail {
        Detail::Grades => "",
        Detail::Draws => ", with no draws",
        Detail::Full => ", with no draws or unknowns",
    }
}

/// What the description at the top of a file in format 1 says that it would have recorded.
fn assured_detail(text: &str) -> Detail {
    let description = text.lines().nth(1).unwrap_or_default().trim_end().trim_end_matches('"');
    let is_assured = |detail: &Detail| description.ends_with(assurance(*detail));
    [Detail::Full, Detail::Draws].into_iter().find(is_assured).unwrap_or(Detail::Grades)
}

fn detail_of(format: u64, text: &str) -> Detail {
    match format {
        1 => assured_detail(text),
        2 => Detail::Draws,
        _ => Detail::Full,
    }
}

/// `assured` matters only for lines with no draws or unknowns.
fn heading(set_lines: &SetLines, assured: Detail) -> String {
    let format = match set_lines.detail {
        _ if !set_lines.has_draws_or_unknowns() => 1,
        Detail::Full => FORMAT,
        Detail::Grades | Detail::Draws => 2,
    };
    let ending = if format == 1 { assurance(assured) } else { "" };
    // It must not start with `source:`, or `cargo insta test --unreferenced` would delete the file.
    let description = serde_json::Value::from(format!(
        "theorycheck grades of {} under {}{ending}",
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

pub fn render(set_lines: &SetLines) -> String {
    let heading = heading(set_lines, set_lines.detail);
    let sorted = set_lines.sorted();
    let mut text = String::with_capacity(pieces(&heading, &sorted).map(str::len).sum());
    text.extend(pieces(&heading, &sorted));
    text
}

/// Whether `render` would give this text, without the memory that it takes. An older description is no reason to
/// write a file again.
pub fn renders_as(set_lines: &SetLines, text: &str) -> bool {
    pieces(&heading(set_lines, assured_detail(text).min(set_lines.detail)), &set_lines.sorted())
        .try_fold(text, |rest, piece| rest.strip_prefix(piece))
        == Some("")
}

/// Whether a newer theorycheck wrote the text, which must then not be overwritten.
pub fn is_newer(text: &str) -> bool {
    text.lines()
        .take(10)
        .filter_map(|line| line.strip_prefix("format: ")?.parse::<u64>().ok())
        .any(|format| format > FORMAT)
}

/// Fills empty lines from the text of its snapshot.
pub fn parse(text: &str, file: &str, empty: SetLines) -> Result<SetLines, Problem> {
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
        detail: detail_of(format, text),
        readings: readings.into(),
        values: values.into(),
        ..empty
    })
}
