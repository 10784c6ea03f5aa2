//! Writes and reads a whole `.snap` file, which looks like this:
//!
//! ```text
//! ---
//! description: "theorycheck grades of hits.csv under v1, with no draws or unknowns"
//! ---
//! format: 1
//! current: true
//! # id | inputs | output seen -> predicted grade
//! no id | STR=110 | damage 452 -> 452 exact
//! end
//! ```
//!
//! The header is that of the insta library. Its reader accepts a truncated file, so the file is read here instead.
//! There is no count of the lines, so that git can merge two additions to one set.

use super::detail::Detail;
use super::packed_texts::PackedTexts;
use super::parsed_line::{Outcome, ParsedLine};
use super::set_lines::{LineParts, SetLines};
use engine::base::problem::{Place, Problem};
use engine::base::wording::joined;
use std::collections::BTreeSet;

const HEADER_FENCE: &str = "---";
const REJECTED: &str = "rejected: ";
const END: &str = "end";
const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];
/// How far down a file to look for a format number that is too new.
const LINES_SEARCHED_FOR_FORMAT: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// Lines with no draws or unknowns are still written in this format, which every release can read.
    Plain = 1,
    WithDraws = 2,
    WithDrawsAndUnknowns = 3,
}

impl Format {
    const ALL: [Self; 3] = [Self::Plain, Self::WithDraws, Self::WithDrawsAndUnknowns];
    const LATEST: Self = Self::WithDrawsAndUnknowns;

    fn for_lines(set_lines: &SetLines) -> Self {
        if !set_lines.has_draws_or_unknowns() {
            Self::Plain
        } else if set_lines.detail == Detail::Full {
            Self::WithDrawsAndUnknowns
        } else {
            Self::WithDraws
        }
    }

    fn number(self) -> u64 {
        self as u64
    }

    /// The comment above the lines, which tells a person how to read them.
    fn legend(self) -> &'static str {
        match self {
            Self::Plain => "# id | inputs | output seen -> predicted grade",
            Self::WithDraws => {
                "# id | inputs | output seen -> predicted grade of possible values from least to most #digest at surprise"
            }
            Self::WithDrawsAndUnknowns => {
                "# id | inputs | output seen -> predicted grade of possible values from least to most #digest at surprise, kind of draw; (unknowns)"
            }
        }
    }

    /// How much a file in this format records, given its whole text.
    fn detail(self, text: &str) -> Detail {
        match self {
            Self::Plain => described_detail(text),
            Self::WithDraws => Detail::Draws,
            Self::WithDrawsAndUnknowns => Detail::Full,
        }
    }
}

/// In the plain format the lines cannot show whether there were no draws, or the release did not yet record them.
/// So the end of the description says which.
fn description_ending(detail: Detail) -> &'static str {
    match detail {
        Detail::Grades => "",
        Detail::Draws => ", with no draws",
        Detail::Full => ", with no draws or unknowns",
    }
}

/// The detail that the ending of a file's description stands for.
fn described_detail(text: &str) -> Detail {
    let description = text.lines().nth(1).unwrap_or_default().trim_end().trim_end_matches('"');
    let has_its_ending = |detail: &Detail| description.ends_with(description_ending(*detail));
    [Detail::Full, Detail::Draws].into_iter().find(has_its_ending).unwrap_or(Detail::Grades)
}

/// Everything above the lines. `described` chooses the ending of the description, which only the plain format has.
fn heading(set_lines: &SetLines, described: Detail) -> String {
    let SetLines { set, version, is_current, rejected_odds, .. } = set_lines;
    let format = Format::for_lines(set_lines);
    let ending = if format == Format::Plain { description_ending(described) } else { "" };
    let description = serde_json::Value::from(format!("theorycheck grades of {set} under {version}{ending}"));

    // The header must not start with `source:`, or `cargo insta test --unreferenced` would delete the file.
    let mut heading = format!("{HEADER_FENCE}\ndescription: {description}\n{HEADER_FENCE}\n");
    heading += &format!("format: {}\ncurrent: {is_current}\n", format.number());
    if format != Format::Plain && !rejected_odds.is_empty() {
        heading += &format!("{REJECTED}{}\n", joined(rejected_odds, ", "));
    }
    heading + format.legend() + "\n"
}

/// The file's text, as slices that give it when they are joined.
fn slices<'a>(heading: &'a str, sorted: &'a [LineParts<'a>]) -> impl Iterator<Item = &'a str> {
    let lines = sorted.iter().flat_map(|line| [line.reading, " | ", line.values, "\n"]);
    [heading].into_iter().chain(lines).chain([END, "\n"])
}

/// The text of the snapshot file.
pub fn render(set_lines: &SetLines) -> String {
    let heading = heading(set_lines, set_lines.detail);
    let sorted = set_lines.sorted();
    let mut text = String::with_capacity(slices(&heading, &sorted).map(str::len).sum());
    text.extend(slices(&heading, &sorted));
    text
}

/// Whether [`render`] would give this text, found without building a second copy of it. The text may have an earlier
/// release's description, since that is no reason to write the file again.
pub fn renders_as(set_lines: &SetLines, text: &str) -> bool {
    let heading = heading(set_lines, described_detail(text).min(set_lines.detail));
    let sorted = set_lines.sorted();
    let left_over = slices(&heading, &sorted).try_fold(text, |rest, slice| rest.strip_prefix(slice));
    left_over == Some("")
}

/// Whether a newer theorycheck wrote the text. Such a file must not be overwritten.
pub fn is_from_newer_release(text: &str) -> bool {
    text.lines()
        .take(LINES_SEARCHED_FOR_FORMAT)
        .filter_map(|line| line.strip_prefix("format: ")?.parse::<u64>().ok())
        .any(|number| number > Format::LATEST.number())
}

/// Reads a snapshot's text. `file` names it in problems, and `empty` supplies what the text does not say, such as the
/// set and the version.
pub fn parse(text: &str, file: &str, empty: SetLines) -> Result<SetLines, Problem> {
    if is_from_newer_release(text) {
        return Err(Problem::new("this snapshot was written by a newer theorycheck")
            .in_file(file)
            .help("update theorycheck to read it"));
    }
    let parser = Parser { file, lines: text.trim_end().lines().map(str::trim_end).collect() };
    parser.refuse_conflict_markers()?;
    let heading = parser.heading()?;
    let end = parser.lines.len() - 1;
    if parser.lines[end] != END {
        return Err(parser.damaged(end, "its last line should be `end`, so part of it may be missing"));
    }

    let mut readings = PackedTexts::with_capacity(text.len());
    let mut values = PackedTexts::default();
    for index in heading.line_count..end {
        let is_legend = Format::ALL.iter().any(|format| format.legend() == parser.lines[index]);
        if !is_legend {
            let line = parser.reading_line(index)?;
            readings.push(line.reading);
            values.push(line.values);
        }
    }
    Ok(SetLines {
        is_current: heading.is_current,
        rejected_odds: heading.rejected_odds,
        detail: heading.format.detail(text),
        readings: readings.into(),
        values: values.into(),
        ..empty
    })
}

/// What a file says above its legend.
struct Heading {
    format: Format,
    is_current: bool,
    rejected_odds: BTreeSet<String>,
    /// How many of the file's lines it takes up.
    line_count: usize,
}

struct Parser<'a> {
    file: &'a str,
    lines: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    /// The line at this index, which is empty past the end of the file.
    fn line(&self, index: usize) -> &'a str {
        self.lines.get(index).copied().unwrap_or_default()
    }

    fn problem(&self, index: usize, message: impl Into<String>) -> Problem {
        let line = self.line(index);
        Problem::new(message).at(Place::file(self.file).at(index as u64 + 1)).quoting(line, 0..line.len())
    }

    fn damaged(&self, index: usize, cause: &str) -> Problem {
        self.problem(index, format!("this snapshot is damaged: {cause}"))
            .help("restore it from git, or run `theorycheck accept` to write it again")
    }

    fn refuse_conflict_markers(&self) -> Result<(), Problem> {
        let is_marker = |line: &&str| CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker));
        match self.lines.iter().position(is_marker) {
            Some(index) => Err(self.problem(index, "this snapshot has merge-conflict markers").help(
                "finish merging the sets and formulas, then run `theorycheck accept` to write it again",
            )),
            None => Ok(()),
        }
    }

    /// The index of the `---` that closes the header.
    fn header_end(&self) -> Option<usize> {
        if self.line(0) != HEADER_FENCE {
            return None;
        }
        (1..self.lines.len()).find(|index| self.lines[*index] == HEADER_FENCE)
    }

    fn heading(&self) -> Result<Heading, Problem> {
        let mut next = self.header_end().ok_or_else(|| self.damaged(0, "it has no header"))? + 1;

        let is_stated = |format: &Format| self.line(next) == format!("format: {}", format.number());
        let format = Format::ALL.into_iter().find(is_stated);
        let format = format.ok_or_else(|| self.damaged(next, "it has no format number"))?;
        next += 1;

        let is_current = match self.line(next) {
            "current: true" => true,
            "current: false" => false,
            _ => return Err(self.damaged(next, "it does not say whether its version is current")),
        };
        next += 1;

        let mut rejected_odds = BTreeSet::new();
        if let Some(outputs) = self.line(next).strip_prefix(REJECTED) {
            rejected_odds.extend(outputs.split(", ").map(String::from));
            next += 1;
        }
        Ok(Heading { format, is_current, rejected_odds, line_count: next })
    }

    fn reading_line(&self, index: usize) -> Result<LineParts<'a>, Problem> {
        if let Some((reading, values)) = self.line(index).rsplit_once(" | ")
            && let Some(parsed) = ParsedLine::parse(reading, values)
            && parsed.values.iter().all(|value| value.outcome != Outcome::LeftOut)
        {
            return Ok(LineParts { reading, values });
        }
        Err(self.damaged(index, "this line cannot be read"))
    }
}
