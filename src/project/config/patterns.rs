//! A suite's `patterns` and `context`.

use super::fields::input_values;
use super::section::Entry;
use engine::base::names::{fold, suggestion};
use engine::base::problem::Problem;
use engine::schema::{Kind, REMARK_COLUMNS, Schema};
use readings::{Pattern, Patterns, first_line_break};
use regex::RegexBuilder;
use regex_syntax::hir::{Hir, HirKind};

pub(super) fn read(suite: &Entry, schema: &Schema) -> Option<Patterns> {
    let (readings, context) = (suite.items_of("patterns"), suite.items_of("context"));
    if readings.is_empty() {
        suite.get("context")?.complain("`context` needs `patterns`, which say what lines are readings");
        return None;
    }
    let keys: Vec<String> = context.iter().filter_map(|entry| entry.string_of("by")).collect();
    let read_all = |entries: &[Entry], is_context| {
        entries.iter().filter_map(|entry| pattern(entry, schema, &keys, is_context)).collect()
    };
    Some(Patterns { readings: read_all(&readings, false), context: read_all(&context, true) })
}

fn pattern(entry: &Entry, schema: &Schema, keys: &[String], is_context: bool) -> Option<Pattern> {
    let text = if entry.is_table() {
        entry.allow(if is_context { &["match", "set", "by"] } else { &["match", "set"] });
        entry.require("match", r"'hits for (?<damage>\d+)'")?
    } else {
        entry.clone()
    };
    let source = text.string()?;
    let spans_lines = first_line_break(source).is_some();
    let compile = |source: &str| RegexBuilder::new(source).multi_line(spans_lines).build();
    let regex = compile(source).map_or_else(
        |error| {
            let cause = error.to_string();
            let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            text.reject(Problem::new(format!("this is not a regular expression: {cause}")))
        },
        Some,
    )?;
    let groups: Vec<&str> = regex.capture_names().flatten().collect();
    let others = schema
        .id
        .iter()
        .chain(keys)
        .chain(schema.times.iter().map(|times| &times.column))
        .map(String::as_str)
        .chain(REMARK_COLUMNS);
    let known: Vec<&str> = schema.fields().flat_map(|field| field.names()).chain(others).collect();
    for group in groups.iter().filter(|group| !known.iter().any(|name| fold(name) == fold(group))) {
        let problem = Problem::new(format!("the group `{group}` is no column of this suite"));
        text.reject::<()>(problem.maybe_help(suggestion(group, known.iter().copied())));
    }
    let sees_output =
        groups.iter().any(|group| schema.outputs.iter().any(|output| output.field.answers_to(group)));
    if sees_output == is_context {
        text.complain(if is_context {
            "a context pattern cannot capture an output; put it under `patterns`"
        } else {
            "this pattern captures no output; name a group after one, as in (?<damage>...)"
        });
    }
    let by = entry.get("by").and_then(|by| by.position_in(&groups, "a group of this pattern"));
    let by = by.map(|index| groups[index].to_owned());
    // A verbose pattern may end in a comment, which only a new line closes.
    let end = if source.contains("(?x") { "\n" } else { "" };
    let starts_record =
        if spans_lines { compile(&format!(r"\A[^\n]*?(?:{source}{end})")).ok() } else { None };
    let is_flag =
        |group: &&&str| schema.fields().any(|field| field.kind == Kind::Bool && field.answers_to(group));
    // `(?<rally>Rally)|(?<haste>Haste)` as context tells of one flag, and leaves the other as it was.
    let syntax = regex_syntax::parse(source).ok()?;
    let is_decided = |group: &&&str| !is_context || !is_in_alternative(&syntax, group, false);
    let flags = groups.iter().filter(is_flag).filter(is_decided).map(|group| (*group).to_owned()).collect();
    Some(Pattern { flags, starts_record, set: input_values(&entry.children("set"), schema), by, regex })
}

/// Whether the group stands on one side of a `|`. `is_inside` says whether this part of the pattern does.
fn is_in_alternative(part: &Hir, group: &str, is_inside: bool) -> bool {
    match part.kind() {
        HirKind::Capture(capture) if capture.name.as_deref() == Some(group) => is_inside,
        kind => {
            let is_inside = is_inside || matches!(kind, HirKind::Alternation(_));
            kind.subs().iter().any(|inner| is_in_alternative(inner, group, is_inside))
        }
    }
}
