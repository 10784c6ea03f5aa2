//! The format that a text file really has, which its extension may not tell.

use super::log::Patterns;
use super::pasted;
use crate::headers::{IsKnownName, count_known_names};
use crate::sets::{Format, Set};
use engine::base::names::{tidy, trim};
use engine::base::problem::Problem;
use engine::tables::{TableHeader, lines};

/// A file in a suite's folder of logs is a table only if its header has this many of the suite's columns.
const FEWEST_NAMES_IN_TABLE_AMONG_LOGS: usize = 2;

/// `head` is the start of the file.
pub(crate) fn true_format(
    set: &Set,
    head: &[u8],
    patterns: Option<&Patterns>,
    is_known: IsKnownName,
) -> Format {
    let head = String::from_utf8_lossy(head);
    if set.format == Format::Log
        && let Some(patterns) = patterns
    {
        let has_match = || {
            lines(&head, 1)
                .any(|(_, line)| patterns.readings.iter().any(|pattern| pattern.regex.is_match(&tidy(line))))
        };
        let names_if_delimited = || {
            TableHeader::find(&head, is_known, "")
                .map_or(0, |header| count_known_names(&header.names, is_known))
        };
        let is_table = || {
            names_if_delimited().max(pasted::most_known_names_in(&head, is_known))
                >= FEWEST_NAMES_IN_TABLE_AMONG_LOGS
        };
        if has_match() || !(is_json_lines(set, &head) || is_table()) {
            return Format::Log;
        }
    }
    match set.format {
        _ if is_json_lines(set, &head) => Format::JsonLines,
        Format::Delimited | Format::Log if pasted::is_pasted(&head, is_known) => Format::Pasted,
        // The prose around a table has commas, so it could pass for a header.
        Format::Delimited
            if Format::by_extension(&set.path).is_none() && pasted::has_marked_up_table(&head) =>
        {
            Format::Pasted
        }
        Format::Log => Format::Delimited,
        format => format,
    }
}

/// Whether the first line is a whole JSON object. A `.json` file must have another after it.
fn is_json_lines(set: &Set, head: &str) -> bool {
    let mut lines = lines(head, 1).map(|(_, line)| trim(line)).filter(|line| !line.is_empty());
    let is_object =
        |line: &str| line.starts_with('{') && serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok();
    trim(head).starts_with('{')
        && lines.next().is_some_and(is_object)
        && (set.format != Format::Json || lines.next().is_some_and(|line| line.starts_with('{')))
}

/// A flag that cannot apply is refused, since the user expects it to leave something out.
pub(crate) fn check_flags_suit_format(set: &Set) -> Result<(), Problem> {
    let has_cells = !matches!(set.format, Format::Json | Format::JsonLines | Format::Log);
    let message = if let Some(sheet) = set.facts.sheet.as_ref().filter(|_| !set.format.is_workbook()) {
        format!("this file is not a workbook, so it has no sheet `{sheet}`")
    } else if set.facts.range.is_some() && !has_cells {
        "this file is not made of cells, so no range of it can be read".to_owned()
    } else if set.facts.across.is_some() && !has_cells {
        "this file is not made of cells, so it cannot be read as a grid".to_owned()
    } else {
        return Ok(());
    };
    Err(set.pointing_to_inspect(Problem::new(message).in_file(&set.name)))
}
