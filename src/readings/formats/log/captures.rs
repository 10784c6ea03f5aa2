//! Turning what a pattern's groups captured into cells.

use super::patterns::Pattern;
use super::template_match::{Captured, TemplateMatch};
use crate::rows::RowReader;
use engine::base::names::fold_name;
use engine::base::problem::Problem;
use engine::schema::{Cell, FieldKind, RawCell, parse_flag};
use regex::{Captures, Match};
use std::collections::HashMap;
use std::ops::Range;

/// Cells by their slots.
pub(super) type SlotCells = HashMap<usize, RawCell<'static>>;

/// The cells that one match gives. `text` is what the pattern was run on, and `is_alone` says that it has no other
/// match. `locate` gives a problem its place from a span of that text.
pub(super) fn captured_cells(
    reader: &RowReader,
    pattern: &Pattern,
    captures: &Captures,
    text: &str,
    is_alone: bool,
    locate: &dyn Fn(Problem, Range<usize>) -> Problem,
) -> Result<SlotCells, Problem> {
    let mut cells = SlotCells::new();
    for name in &pattern.flags {
        for &slot in reader.slots_called(name) {
            cells.insert(slot, absent_flag(reader, slot));
        }
    }
    for (name, raw) in &pattern.set {
        for &slot in reader.slots_called(name) {
            cells.insert(slot, raw.clone());
        }
    }
    if let Some(template) = &pattern.template {
        let found = TemplateMatch { template, captures, line: text, is_alone };
        if let Some((problem, span)) = found.doubtful_number() {
            return Err(locate(problem, span));
        }
        for (name, captured) in found.values() {
            for &slot in reader.slots_called(name) {
                cells.insert(slot, template_cell(reader, slot, &captured));
            }
        }
        return Ok(cells);
    }
    for name in pattern.regex.capture_names().flatten() {
        let Some(group) = captures.name(name) else { continue };
        let captured = group.as_str();
        if pattern.flags.iter().any(|flag| flag == name) && captured.trim().is_empty() {
            continue;
        }
        let whole = captures.get_match();
        if ends_inside_number(text, group, whole) || starts_inside_number(text, group, whole) {
            let problem = Problem::new(format!("the group `{name}` matches only part of this number"))
                .help(r"change the group to match the whole number, for example with [\d,.]*\d[kMBT]?");
            return Err(locate(problem, group.range()));
        }
        for &slot in reader.slots_called(name) {
            // A group such as `(?<crit>Critical! )?` says yes just by matching.
            let is_flag = reader.field(slot).is_some_and(|field| field.kind == FieldKind::Bool);
            let means_yes =
                is_flag && parse_flag(captured).is_none() && is_fixed_text(pattern, name, captured);
            cells.insert(
                slot,
                if means_yes { RawCell::Bool(true) } else { RawCell::Text(captured.to_owned().into()) },
            );
        }
    }
    Ok(cells)
}

fn template_cell(reader: &RowReader, slot: usize, captured: &Captured) -> RawCell<'static> {
    let is_number = reader.field(slot).is_some_and(|field| field.kind.is_numeric());
    match *captured {
        Captured::Value(text) => RawCell::Text(text.to_owned().into()),
        Captured::Flag(flag) if is_number => RawCell::Number(u8::from(flag).to_string().into()),
        Captured::Flag(true) => RawCell::Bool(true),
        Captured::Flag(false) => absent_flag(reader, slot),
    }
}

/// The cell for a flag whose group captured nothing. If a blank already means no, the cell stays blank, so that the
/// snapshots record only what the log says.
fn absent_flag(reader: &RowReader, slot: usize) -> RawCell<'static> {
    let blank_means_no = reader.field(slot).is_none()
        || matches!(reader.read_cell(slot, &RawCell::BLANK), Ok((Cell::Bool(false), _)));
    if blank_means_no { RawCell::BLANK } else { RawCell::Bool(false) }
}

/// Whether the group can match nothing but this text.
fn is_fixed_text(pattern: &Pattern, group: &str, text: &str) -> bool {
    let unescaped = fold_name(&pattern.regex.as_str().replace("\\s", " ").replace('\\', ""));
    !text.trim().is_empty() && unescaped.contains(&fold_name(&format!("<{group}>{text})")))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Whether the number goes on past the whole match, as it does where `\d+` is run on `1,234` or `12k`.
fn ends_inside_number(text: &str, group: Match, whole: Match) -> bool {
    if !group.as_str().ends_with(is_digit) {
        return false;
    }
    let after = &text[group.end()..];
    let has_more_digits = after.strip_prefix(['.', ',']).unwrap_or(after).starts_with(is_digit);
    let has_magnitude = after
        .strip_prefix(['k', 'K', 'M', 'B', 'T'])
        .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    // A pattern that ends in a full stop also matches the point of `12.5`, so one more byte proves nothing.
    let matched_after = whole.end() - group.end();
    (has_more_digits && matched_after <= 1) || (has_magnitude && matched_after == 0)
}

/// Whether the number began before the whole match, as it does where `\d+ damage` is run on `1,234 damage`.
fn starts_inside_number(text: &str, group: Match, whole: Match) -> bool {
    let before = &text[..group.start()];
    let has_earlier_digits = before.strip_suffix(['.', ',']).unwrap_or(before).ends_with(is_digit);
    let matched_before = group.start() - whole.start();
    group.as_str().starts_with(is_digit) && has_earlier_digits && matched_before <= 1
}
