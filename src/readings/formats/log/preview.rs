//! Looking at the first lines of a log that the templates of `--line` match, as if they were rows of a table.

use super::kinds::no_match;
use super::patterns::Pattern;
use super::template_match::{Captured, TemplateMatch};
use crate::formats::shared::Chunks;
use crate::preview::{Preview, Wanted};
use crate::sets::Set;
use crate::templates::{Holds, Template};
use engine::base::names::tidy;
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use engine::tables::lines;

pub(crate) fn preview(set: &Set, wanted: &Wanted) -> Result<Preview, Problem> {
    let mut preview = Preview { is_log: true, ..Preview::default() };
    for template in &set.facts.lines {
        let (pattern, matched) = typed_pattern(set, template, wanted)?;
        add_matches(&mut preview, &pattern, template, &matched);
    }
    Ok(preview)
}

/// Adds a row for each of the lines that the template's pattern matches.
pub(super) fn add_matches(preview: &mut Preview, pattern: &Pattern, template: &Template, lines: &[String]) {
    for line in lines {
        let Some(captures) = pattern.regex.captures(line) else { continue };
        let found = TemplateMatch { template, captures: &captures, line, is_alone: true };
        preview.add_row(found.values().map(|(name, captured)| match captured {
            Captured::Value(text) => (name, text.to_owned()),
            Captured::Flag(flag) => (name, if flag { "yes" } else { "no" }.to_owned()),
        }));
    }
}

/// How many lines of the whole log some template matches.
pub(crate) fn matching_line_count(set: &Set, wanted: &Wanted) -> Result<u64, Problem> {
    let patterns: Vec<Pattern> = set
        .facts
        .lines
        .iter()
        .map(|template| Ok(typed_pattern(set, template, wanted)?.0))
        .collect::<Result<_, Problem>>()?;
    let is_matched = |line: &str| patterns.iter().any(|pattern| pattern.regex.is_match(&tidy(line)));
    Ok(Chunks::open(set)?
        .flatten()
        .map(|chunk| lines(&chunk.text(), 1).filter(|(_, line)| is_matched(line)).count() as u64)
        .sum())
}

/// The template with a type for each name, and the first lines that those types were learnt from.
fn typed_pattern(set: &Set, template: &Template, wanted: &Wanted) -> Result<(Pattern, Vec<String>), Problem> {
    let matched = matching_lines(set, &pattern_for(template, wanted, &[])?)?;
    if matched.is_empty() {
        let message = format!("no line of this file matches the template {}", quoted(template.text()));
        return Err(no_match(set, Problem::new(message)));
    }
    Ok((pattern_for(template, wanted, &number_names(template, wanted, &matched)?)?, matched))
}

/// `numbers` are the names that take numbers although the command does not know them.
fn pattern_for(template: &Template, wanted: &Wanted, numbers: &[&str]) -> Result<Pattern, Problem> {
    let holds = |name: &str| {
        if numbers.contains(&name) {
            Holds::Number { unit: None }
        } else {
            Holds::of(wanted.field_called(name))
        }
    };
    Pattern::of_template(template, &holds)
}

/// A name that the command does not know takes a number if most of the lines still match when it must.
fn number_names<'t>(
    template: &'t Template,
    wanted: &Wanted,
    matched: &[String],
) -> Result<Vec<&'t str>, Problem> {
    let mut numbers = Vec::new();
    for name in template.names().filter(|name| wanted.field_called(name).is_none()) {
        numbers.push(name);
        let pattern = pattern_for(template, wanted, &numbers)?;
        if 2 * matched.iter().filter(|line| pattern.regex.is_match(line)).count() <= matched.len() {
            numbers.pop();
        }
    }
    Ok(numbers)
}

fn matching_lines(set: &Set, pattern: &Pattern) -> Result<Vec<String>, Problem> {
    let mut matched = Vec::new();
    // A line that is too long is reported when the log is read.
    for chunk in Chunks::open(set)?.flatten() {
        let text = chunk.text();
        matched
            .extend(lines(&text, 1).map(|(_, line)| tidy(line)).filter(|line| pattern.regex.is_match(line)));
        if matched.len() >= Preview::MOST_ROWS {
            break;
        }
    }
    Ok(matched)
}
