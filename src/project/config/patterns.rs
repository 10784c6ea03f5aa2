//! A suite's `lines`, `patterns`, `context` and `ignore`: the templates and regular expressions that find readings in a log.

use super::schema::read_input_values;
use super::templates::{check_reading_template, pattern_of};
use super::toml_entry::Entry;
use engine::base::names::{fold_name, suggestion};
use engine::base::problem::Problem;
use engine::schema::{FieldKind, REMARK_COLUMNS, Schema};
use readings::{Pattern, Patterns, Template, first_line_break};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

#[derive(Clone, Copy, PartialEq)]
enum PatternKind {
    /// One of `lines` or `patterns`. A line that matches it is a reading.
    Reading,
    /// One of `context`. A line that matches it sets inputs for the readings that follow.
    Context,
}

pub(super) fn read_patterns(suite: &Entry, schema: &Schema) -> Option<Patterns> {
    let line_entries = suite.items_of("lines");
    let regex_entries = suite.items_of("patterns");
    let context_entries = suite.items_of("context");
    if line_entries.is_empty() && regex_entries.is_empty() {
        for entry in ["context", "ignore"].into_iter().filter_map(|key| suite.get(key)) {
            let key = entry.key;
            entry.report_message(format!(
                "`{key}` needs `lines` or `patterns`, which say which lines of a log are readings"
            ));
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
        readings: read_all(&[regex_entries, line_entries].concat(), PatternKind::Reading),
        ignored: suite.items_of("ignore").iter().filter_map(|entry| read_template(entry, schema)).collect(),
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

/// Reads a pattern. It is a table with a template under `line` or a regular expression under `match`, or else just the
/// text: a template in `lines`, and a regular expression elsewhere.
fn read_pattern(entry: &Entry, kind: PatternKind, schema: &Schema, columns: &[&str]) -> Option<Pattern> {
    let mut text = entry.clone();
    if entry.is_table() {
        let key = if entry.key == "lines" || (entry.get("line").is_some() && entry.get("match").is_none()) {
            "line"
        } else {
            "match"
        };
        match kind {
            PatternKind::Reading => entry.allow_only(&[key, "set"]),
            PatternKind::Context => entry.allow_only(&[key, "set", "by"]),
        }
        text = entry
            .require(key, if key == "line" { "'hits for {damage}'" } else { r"'hits for (?<damage>\d+)'" })?;
    }
    let mut pattern = if ["line", "lines"].contains(&text.key) {
        read_template(&text, schema)?
    } else {
        read_regex(&text, kind, schema, columns)?
    };
    let groups: Vec<&str> = pattern.groups().into_iter().map(|(_, name)| name).collect();
    let is_output = |group: &&str| schema.outputs.iter().any(|output| output.field.is_called(group));
    match (kind, &pattern.template) {
        (PatternKind::Context, _) if groups.iter().any(is_output) => {
            text.report_message(
                "a context pattern cannot capture an output; put it under `lines` or `patterns`",
            );
        }
        (PatternKind::Reading, Some(template)) => {
            _ = text.ok_or_report(check_reading_template(template, schema))
        }
        (PatternKind::Reading, None) if !groups.iter().any(is_output) => {
            text.report_message("this pattern captures no output; name one of its groups after an output, as in (?<damage>...)");
        }
        _ => {}
    }
    let by = entry.get("by").and_then(|by| by.position_in(&groups, "a group of this pattern"));
    pattern.by = by.map(|index| groups[index].to_owned());
    pattern.set = read_input_values(&entry.entries_of("set"), schema);
    Some(pattern)
}

fn read_template(entry: &Entry, schema: &Schema) -> Option<Pattern> {
    let template: Template = entry.ok_or_report(entry.string()?.parse().map_err(Problem::new))?;
    entry.ok_or_report(pattern_of(&template, schema))
}

fn read_regex(regex_entry: &Entry, kind: PatternKind, schema: &Schema, columns: &[&str]) -> Option<Pattern> {
    let source = regex_entry.string()?;
    let spans_lines = first_line_break(source).is_some();
    let compiled = RegexBuilder::new(source).multi_line(spans_lines).build();
    let regex = regex_entry.ok_or_report(compiled.map_err(invalid_regex))?;

    let groups: Vec<&str> = regex.capture_names().flatten().collect();
    report_unknown_groups(regex_entry, &groups, columns);
    Some(Pattern {
        by: None,
        template: None,
        starts_record: if spans_lines { starting_on_first_line(source) } else { None },
        flags: flag_groups(source, &groups, kind, schema)?,
        set: Vec::new(),
        regex,
    })
}

fn invalid_regex(error: regex::Error) -> Problem {
    // The library's message quotes the pattern first, and gives the cause on its last line.
    let message = error.to_string();
    let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
    Problem::new(format!("this is not a valid regular expression: {cause}"))
}

fn report_unknown_groups(entry: &Entry, groups: &[&str], columns: &[&str]) {
    for group in groups {
        if !columns.iter().any(|column| fold_name(column) == fold_name(group)) {
            let problem =
                Problem::new(format!("the group `{group}` does not match any column of this suite"));
            entry.report(problem.maybe_help(suggestion(group, columns.iter().copied())));
        }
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
