//! A suite's `patterns` and `context`: the regular expressions that find readings in a log.

use super::schema::read_input_values;
use super::toml_entry::Entry;
use engine::base::names::{fold_name, suggestion};
use engine::base::problem::Problem;
use engine::schema::{FieldKind, REMARK_COLUMNS, Schema};
use readings::{Pattern, Patterns, first_line_break};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

#[derive(Clone, Copy, PartialEq)]
enum PatternKind {
    /// One of `patterns`. A line that matches it is a reading.
    Reading,
    /// One of `context`. A line that matches it sets inputs for the readings that follow.
    Context,
}

pub(super) fn read_patterns(suite: &Entry, schema: &Schema) -> Option<Patterns> {
    let reading_entries = suite.items_of("patterns");
    let context_entries = suite.items_of("context");
    if reading_entries.is_empty() {
        if let Some(context) = suite.get("context") {
            context.report_message("`context` needs `patterns`, which say which lines of a log are readings");
        }
        return None;
    }
    let context_keys: Vec<String> =
        context_entries.iter().filter_map(|entry| entry.string_of("by")).collect();
    let columns = column_names(schema, &context_keys);
    let read_all = |entries: &[Entry], kind| {
        entries.iter().filter_map(|entry| read_pattern(entry, kind, schema, &columns)).collect()
    };
    Some(Patterns {
        readings: read_all(&reading_entries, PatternKind::Reading),
        context: read_all(&context_entries, PatternKind::Context),
    })
}

/// Every name that a pattern's group may have.
fn column_names<'a>(schema: &'a Schema, context_keys: &'a [String]) -> Vec<&'a str> {
    let mut names: Vec<&str> = schema.fields().flat_map(|field| field.names()).collect();
    names.extend(schema.id.iter().chain(context_keys).map(String::as_str));
    names.extend(schema.times.as_ref().map(|times| times.column.as_str()));
    names.extend(schema.date_columns());
    names.extend(REMARK_COLUMNS);
    names
}

/// Reads a pattern, which is either a bare regular expression or a table with one under `match`.
fn read_pattern(entry: &Entry, kind: PatternKind, schema: &Schema, columns: &[&str]) -> Option<Pattern> {
    let regex_entry = if entry.is_table() {
        entry.allow_only(match kind {
            PatternKind::Reading => &["match", "set"],
            PatternKind::Context => &["match", "set", "by"],
        });
        entry.require("match", r"'hits for (?<damage>\d+)'")?
    } else {
        entry.clone()
    };
    let source = regex_entry.string()?;
    let spans_lines = first_line_break(source).is_some();
    let compiled = RegexBuilder::new(source).multi_line(spans_lines).build();
    let regex = regex_entry.ok_or_report(compiled.map_err(invalid_regex))?;

    let groups: Vec<&str> = regex.capture_names().flatten().collect();
    report_bad_groups(&regex_entry, &groups, kind, schema, columns);
    let by = entry.get("by").and_then(|by| by.position_in(&groups, "a group of this pattern"));
    Some(Pattern {
        by: by.map(|index| groups[index].to_owned()),
        starts_record: if spans_lines { starting_on_first_line(source) } else { None },
        flags: flag_groups(source, &groups, kind, schema)?,
        set: read_input_values(&entry.entries_of("set"), schema),
        regex,
    })
}

fn invalid_regex(error: regex::Error) -> Problem {
    // The library's message quotes the pattern first, and gives the cause on its last line.
    let message = error.to_string();
    let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
    Problem::new(format!("this is not a valid regular expression: {cause}"))
}

fn report_bad_groups(entry: &Entry, groups: &[&str], kind: PatternKind, schema: &Schema, columns: &[&str]) {
    for group in groups {
        if !columns.iter().any(|column| fold_name(column) == fold_name(group)) {
            let problem =
                Problem::new(format!("the group `{group}` does not match any column of this suite"));
            entry.report(problem.maybe_help(suggestion(group, columns.iter().copied())));
        }
    }
    let captures_output =
        groups.iter().any(|group| schema.outputs.iter().any(|output| output.field.is_called(group)));
    match kind {
        PatternKind::Context if captures_output => {
            entry.report_message("a context pattern cannot capture an output; put it under `patterns`");
        }
        PatternKind::Reading if !captures_output => {
            entry.report_message(
                "this pattern captures no output; name one of its groups after an output, as in (?<damage>...)",
            );
        }
        _ => {}
    }
}

/// For a pattern that spans lines: the same pattern, but only where it starts on the first line of the text.
fn starting_on_first_line(source: &str) -> Option<Regex> {
    // A verbose pattern may end in a comment, which only a new line closes.
    let end = if source.contains("(?x") { "\n" } else { "" };
    RegexBuilder::new(&format!(r"\A[^\n]*?(?:{source}{end})")).multi_line(true).build().ok()
}

/// The groups for `bool` fields that every match of the pattern decides, by capturing something or not.
fn flag_groups(source: &str, groups: &[&str], kind: PatternKind, schema: &Schema) -> Option<Vec<String>> {
    let syntax = regex_syntax::parse(source).ok()?;
    let mut flags = Vec::new();
    for &group in groups {
        let is_flag = schema.fields().any(|field| field.kind == FieldKind::Bool && field.is_called(group));
        // As context, `(?<rally>Rally)|(?<haste>Haste)` sets one flag and leaves the other as it was.
        if is_flag && (kind == PatternKind::Reading || !is_in_alternative(&syntax, group)) {
            flags.push(group.to_owned());
        }
    }
    Some(flags)
}

/// Whether the group is on one side of a `|`.
fn is_in_alternative(pattern: &Hir, group: &str) -> bool {
    match pattern.kind() {
        HirKind::Alternation(_) => contains_group(pattern, group),
        kind => kind.subs().iter().any(|part| is_in_alternative(part, group)),
    }
}

fn contains_group(pattern: &Hir, group: &str) -> bool {
    match pattern.kind() {
        HirKind::Capture(capture) if capture.name.as_deref() == Some(group) => true,
        kind => kind.subs().iter().any(|part| contains_group(part, group)),
    }
}
