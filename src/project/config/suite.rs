//! One `[suites.NAME]` table.

use super::fields::{self, input_values};
use super::model::{SetRule, Suite, is_plain_name};
use super::section::Entry;
use super::{patterns, versions};
use engine::base::names::caseless;
use engine::base::problem::Problem;
use engine::files::encoding_named;
use engine::schema::{Schema, Tolerance};
use globset::{GlobBuilder, GlobSetBuilder};
use readings::{Evidence, Facts};
use std::sync::Arc;

const KEYS: [&str; 13] = [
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

pub(super) fn read(entry: &Entry, tolerance: &Tolerance) -> Option<Suite> {
    entry.allow(&KEYS);
    if !is_plain_name(entry.key) {
        let problem = Problem::new(format!("`{}` cannot be the name of a folder", entry.key));
        entry.complain_of_key(problem.help("name a suite with letters, digits, `-` and `_`"));
    }
    if !entry.is_table() || !is_plain_name(entry.key) {
        return None;
    }
    let own_tolerance = entry.get("tolerance").and_then(|entry| entry.parsed());
    let schema = fields::read(entry, own_tolerance.as_ref().unwrap_or(tolerance));
    Some(Suite {
        name: entry.key.to_owned(),
        title: entry.string_of("title"),
        snapshots: entry.flag_of("snapshots").unwrap_or(true),
        versions: versions::read(entry),
        sets: entry.items_of("sets").iter().filter_map(|set| set_rule(set, &schema)).collect(),
        patterns: patterns::read(entry, &schema).map(Arc::new),
        schema: Arc::new(schema),
        publish: entry.strings_of("publish"),
        tables: entry.reader.tables.take(),
    })
}

fn set_rule(entry: &Entry, schema: &Schema) -> Option<SetRule> {
    entry.allow(&["files", "evidence", "credit", "inputs", "encoding", "decimal", "rows", "summaries"]);
    let encoding = entry.get("encoding").and_then(|encoding| {
        encoding_named(encoding.string()?).map_or_else(|cause| encoding.reject(Problem::new(cause)), Some)
    });
    let facts = Facts {
        evidence: entry.get("evidence").and_then(|evidence| evidence.one_of(&Evidence::ALL, Evidence::name)),
        credit: entry.string_of("credit"),
        rows: entry.string_of("rows"),
        decimal: entry.get("decimal").and_then(|decimal| decimal.parsed()),
        inputs: input_values(&entry.children("inputs"), schema),
        summaries: entry.flag_of("summaries"),
        encoding,
    };
    let files = entry.require("files", "\"fixtures/SUITE/*.csv\"")?;
    let (mut globs, mut patterns) = (GlobSetBuilder::new(), Vec::new());
    for pattern in files.items() {
        let text = &caseless(pattern.string()?.trim_start_matches("./"));
        patterns.push(text.clone());
        // Also as it stands, for a file with brackets in its name.
        for text in [text, &globset::escape(text)] {
            match GlobBuilder::new(text).literal_separator(true).build() {
                Ok(glob) => drop(globs.add(glob)),
                Err(error) => pattern.complain(format!("this is not a file pattern: {}", error.kind())),
            }
        }
    }
    let unused =
        files.problem("this matches none of the suite's sets, so its facts apply to nothing").warning();
    let globs = globs.build().map_or_else(|error| files.reject(Problem::new(error.to_string())), Some)?;
    Some(SetRule {
        files: globs,
        patterns,
        facts,
        unused: unused.help("write the path from the folder of this config"),
    })
}
