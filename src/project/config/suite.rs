//! One `[suites.NAME]` table, with its `[[suites.NAME.sets]]` entries.

use super::model::{SetRule, SuiteConfig, is_plain_name};
use super::patterns::read_patterns;
use super::schema::{read_input_values, read_schema};
use super::toml_entry::Entry;
use super::versions::read_versions;
use engine::base::names::{caseless, closest};
use engine::base::problem::Problem;
use engine::base::wording::with_alternative;
use engine::files::encoding_named;
use engine::schema::{DateOrder, Schema, Tolerance};
use globset::{GlobBuilder, GlobSetBuilder};
use readings::{Evidence, Facts};
use std::sync::Arc;

const SUITE_KEYS: [&str; 13] = [
    "title",
    "current",
    "id",
    "times",
    "snapshots",
    "tolerance",
    "inputs",
    "outputs",
    "versions",
    "sets",
    "patterns",
    "context",
    "publish",
];

const SET_KEYS: [&str; 9] =
    ["files", "evidence", "credit", "inputs", "encoding", "decimal", "dates", "rows", "summaries"];

pub(super) fn read_suite(
    entry: &Entry,
    suite_names: &[&str],
    project_tolerance: &Tolerance,
) -> Option<SuiteConfig> {
    entry.allow_only(&SUITE_KEYS);
    if !is_plain_name(entry.key) {
        let problem = Problem::new(format!(
            "`{}` cannot be the name of a suite, since it is also used as the name of a folder",
            entry.key
        ));
        entry.report_at_key(problem.help("name a suite with letters, digits, `-` and `_`"));
        return None;
    }
    if !entry.is_table() {
        return None;
    }
    let suite_tolerance = entry.parse_of("tolerance");
    let schema = read_schema(entry, suite_tolerance.as_ref().unwrap_or(project_tolerance));
    if schema.outputs.is_empty() {
        entry.report_at_key(no_outputs(entry.key, suite_names));
    }
    Some(SuiteConfig {
        name: entry.key.to_owned(),
        title: entry.string_of("title"),
        keeps_snapshots: entry.flag_of("snapshots").unwrap_or(true),
        versions: read_versions(entry),
        set_rules: entry.items_of("sets").iter().filter_map(|set| read_set_rule(set, &schema)).collect(),
        patterns: read_patterns(entry, &schema).map(Arc::new),
        schema: Arc::new(schema),
        publish: entry.strings_of("publish"),
        tables: entry.reader.take_table_files(),
    })
}

/// A slip in one heading, as in `[suites.hit.inputs]`, makes a second suite, and one of the two has no outputs.
fn no_outputs(name: &str, suite_names: &[&str]) -> Problem {
    let similar = closest(name, suite_names.iter().copied().filter(|other| *other != name));
    let question = similar
        .map(|other| format!("should `{name}` and `{other}` be one suite, spelt the same in every heading?"));
    let addition = format!("add [suites.{name}.outputs] with a line such as damage = {{}}");
    Problem::new(format!("the suite `{name}` has no outputs")).help(with_alternative(question, &addition))
}

fn read_set_rule(entry: &Entry, schema: &Schema) -> Option<SetRule> {
    entry.allow_only(&SET_KEYS);
    let facts = read_facts(entry, schema);
    let files = entry.require("files", "\"fixtures/SUITE/*.csv\"")?;
    let mut globs = GlobSetBuilder::new();
    let mut patterns = Vec::new();
    for item in files.items() {
        let pattern = caseless(item.string()?.trim_start_matches("./"));
        add_glob(&mut globs, &pattern, &item);
        // The pattern is also taken literally, for a file that has brackets in its name.
        add_glob(&mut globs, &globset::escape(&pattern), &item);
        patterns.push(pattern);
    }
    let globs = files.ok_or_report(globs.build().map_err(|error| Problem::new(error.to_string())))?;
    let unused_warning =
        files.problem("this matches none of the suite's sets, so this entry has no effect").into_warning();
    Some(SetRule { globs, patterns, facts, unused_warning })
}

fn read_facts(entry: &Entry, schema: &Schema) -> Facts {
    Facts {
        encoding: entry
            .get("encoding")
            .and_then(|name| name.ok_or_report(encoding_named(name.string()?).map_err(Problem::new))),
        evidence: entry.get("evidence").and_then(|evidence| evidence.one_of(&Evidence::ALL, Evidence::name)),
        credit: entry.string_of("credit"),
        rows: entry.string_of("rows"),
        decimal: entry.parse_of("decimal"),
        inputs: read_input_values(&entry.entries_of("inputs"), schema),
        summaries: entry.flag_of("summaries"),
        dates: entry.get("dates").and_then(|order| order.one_of(&DateOrder::ALL, DateOrder::name)),
    }
}

fn add_glob(globs: &mut GlobSetBuilder, pattern: &str, entry: &Entry) {
    match GlobBuilder::new(pattern).literal_separator(true).build() {
        Ok(glob) => {
            globs.add(glob);
        }
        Err(error) => entry.report_message(format!("this is not a valid file pattern: {}", error.kind())),
    }
}
