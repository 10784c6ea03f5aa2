//! The `[[suites.NAME.sets]]` entries, which say what some files hold and which parts of them to read.

use super::schema::read_input_values;
use super::toml_entry::Entry;
use engine::base::names::caseless;
use engine::base::problem::Problem;
use engine::files::encoding_named;
use engine::schema::{DateOrder, Schema};
use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use indexmap::IndexSet;
use readings::{CellRange, Evidence, Facts, is_same_sheet};
use std::collections::BTreeSet;

const SET_KEYS: [&str; 12] = [
    "files",
    "evidence",
    "credit",
    "inputs",
    "encoding",
    "decimal",
    "dates",
    "rows",
    "sheet",
    "range",
    "across",
    "summaries",
];

/// One entry: some facts, and the files that they are about.
#[derive(Clone, Debug)]
pub(super) struct SetRule {
    /// Two for each pattern: the pattern, and the same text taken literally, for a file with brackets in its name.
    globs: Vec<Glob>,
    /// The entry's `files` as they are written, after [`caseless`].
    patterns: Vec<String>,
    /// It has no sheet or range, since an entry may list several.
    facts: Facts,
    sheets: Vec<String>,
    ranges: Vec<CellRange>,
    /// The warning to give if the entry matches no file.
    unused_warning: Problem,
}

impl SetRule {
    fn is_for_sheet(&self, sheet: Option<&String>) -> bool {
        self.sheets.is_empty()
            || sheet.is_some_and(|sheet| self.sheets.iter().any(|named| is_same_sheet(named, sheet)))
    }

    fn is_about(&self, part: &Part) -> bool {
        self.is_for_sheet(part.sheet)
            && (self.ranges.is_empty() || part.range.is_some_and(|range| self.ranges.contains(&range)))
    }
}

/// All of a suite's entries. They are matched against a file at once, since there may be thousands.
#[derive(Clone, Debug, Default)]
pub struct SetRules {
    rules: Vec<SetRule>,
    globs: GlobSet,
    /// For each of `globs`, its entry's index.
    rule_of_glob: Vec<usize>,
    /// The patterns that reach into `fixtures` beyond the suite's own folder.
    shared: GlobSet,
}

impl SetRules {
    pub(super) fn read(suite: &Entry, schema: &Schema) -> Self {
        let rules: Vec<SetRule> =
            suite.items_of("sets").iter().filter_map(|set| read_set_rule(set, schema)).collect();
        let mut globs = GlobSetBuilder::new();
        let mut shared = GlobSetBuilder::new();
        let mut rule_of_glob = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            for glob in &rule.globs {
                globs.add(glob.clone());
                rule_of_glob.push(index);
                if is_outside_folder(glob.glob(), suite.key) {
                    shared.add(glob.clone());
                }
            }
        }
        let build = |builder: GlobSetBuilder| {
            suite
                .ok_or_report(builder.build().map_err(|error| Problem::new(error.to_string())))
                .unwrap_or_default()
        };
        Self { rules, globs: build(globs), rule_of_glob, shared: build(shared) }
    }

    /// The indexes of the entries that match a file, in order. This ignores case and the way that accents are encoded,
    /// since some file systems change both.
    fn indexes_matching(&self, file: &str) -> BTreeSet<usize> {
        self.globs.matches(caseless(file)).into_iter().map(|glob| self.rule_of_glob[glob]).collect()
    }

    pub(super) fn matching(&self, file: &str) -> Vec<&SetRule> {
        self.indexes_matching(file).into_iter().map(|index| &self.rules[index]).collect()
    }

    pub(crate) fn matches(&self, file: &str) -> bool {
        self.globs.is_match(caseless(file))
    }

    /// Whether an entry gives this very file, with no wildcard.
    pub(crate) fn names_exactly(&self, file: &str) -> bool {
        self.matching(file).iter().any(|rule| rule.patterns.contains(&caseless(file)))
    }

    pub(crate) fn has_shared_files(&self) -> bool {
        !self.shared.is_empty()
    }

    /// Whether an entry asks for this file from outside the suite's folder.
    pub fn shares(&self, file: &str) -> bool {
        self.shared.is_match(caseless(file))
    }

    /// The warnings for the entries that match none of these files.
    pub(crate) fn unused_warnings<'a>(&self, files: impl Iterator<Item = &'a str>) -> Vec<&Problem> {
        let used: BTreeSet<usize> = files.flat_map(|file| self.indexes_matching(file)).collect();
        let unused = self.rules.iter().enumerate().filter(|(index, _)| !used.contains(index));
        unused.map(|(_, rule)| &rule.unused_warning).collect()
    }
}

/// Whether the pattern names a place in `fixtures` other than the suite's folder. One with a wildcard there, such as
/// `fixtures/**`, only describes the suite's own files.
fn is_outside_folder(pattern: &str, suite: &str) -> bool {
    let first_name = pattern.strip_prefix("fixtures/").and_then(|rest| rest.split('/').next());
    first_name.is_some_and(|name| name != caseless(suite) && !name.contains(['*', '?', '[', '{']))
}

/// The part of a file that makes one set.
#[derive(Clone, Copy, Default)]
struct Part<'r> {
    sheet: Option<&'r String>,
    range: Option<CellRange>,
}

/// The facts of each set that a file gives. `rules` are the entries that match it.
pub(super) fn facts_of_sets(rules: &[&SetRule]) -> Vec<Facts> {
    let parts = parts_named(rules);
    let facts_of = |part: &Part| {
        let on_same_sheet =
            parts.iter().filter(|other| other.sheet == part.sheet && other.range != part.range);
        let other_ranges = on_same_sheet.filter_map(|other| other.range).collect();
        let mut facts =
            Facts { sheet: part.sheet.cloned(), range: part.range, other_ranges, ..Facts::default() };
        for rule in rules.iter().filter(|rule| rule.is_about(part)) {
            facts.overlay(&rule.facts);
        }
        facts
    };
    parts.iter().map(facts_of).collect()
}

/// Every sheet and range that some entry names is read, and none twice.
fn parts_named<'r>(rules: &[&'r SetRule]) -> Vec<Part<'r>> {
    let mut sheets: Vec<Option<&String>> = Vec::new();
    for sheet in rules.iter().flat_map(|rule| &rule.sheets) {
        if !sheets.iter().flatten().any(|earlier| is_same_sheet(earlier, sheet)) {
            sheets.push(Some(sheet));
        }
    }
    if sheets.is_empty() {
        sheets.push(None);
    }
    let mut parts = Vec::new();
    for sheet in sheets {
        let ranges: IndexSet<CellRange> = rules
            .iter()
            .filter(|rule| rule.is_for_sheet(sheet))
            .flat_map(|rule| rule.ranges.clone())
            .collect();
        parts.extend(ranges.iter().map(|range| Part { sheet, range: Some(*range) }));
        if ranges.is_empty() {
            parts.push(Part { sheet, range: None });
        }
    }
    parts
}

fn read_set_rule(entry: &Entry, schema: &Schema) -> Option<SetRule> {
    entry.allow_only(&SET_KEYS);
    let facts = read_facts(entry, schema);
    let sheets = entry.strings_of("sheet");
    let read_range = |range: &Entry| range.ok_or_report(range.string()?.parse().map_err(Problem::new));
    let ranges = entry.items_of("range").iter().filter_map(read_range).collect();
    let files = entry.require("files", "\"fixtures/SUITE/*.csv\"")?;
    let mut globs = Vec::new();
    let mut patterns = Vec::new();
    for item in files.items() {
        let pattern = caseless(item.string()?.trim_start_matches("./"));
        globs.extend(glob(&pattern, &item));
        globs.extend(glob(&globset::escape(&pattern), &item));
        patterns.push(pattern);
    }
    let unused_warning =
        files.problem("this matches none of the suite's sets, so this entry has no effect").into_warning();
    Some(SetRule { globs, patterns, facts, sheets, ranges, unused_warning })
}

fn read_facts(entry: &Entry, schema: &Schema) -> Facts {
    let input_names: Vec<&str> = schema.input_names().collect();
    let across = entry.get("across").and_then(|across| across.position_in(&input_names, "an input"));
    Facts {
        encoding: entry
            .get("encoding")
            .and_then(|name| name.ok_or_report(encoding_named(name.string()?).map_err(Problem::new))),
        evidence: entry.get("evidence").and_then(|evidence| evidence.one_of(&Evidence::ALL, Evidence::name)),
        credit: entry.string_of("credit"),
        rows: entry.string_of("rows"),
        decimal: entry.parse_of("decimal"),
        dates: entry.get("dates").and_then(|order| order.one_of(&DateOrder::ALL, DateOrder::name)),
        across: across.map(|input| input_names[input].to_owned()),
        inputs: read_input_values(&entry.entries_of("inputs"), schema),
        summaries: entry.flag_of("summaries"),
        ..Facts::default()
    }
}

fn glob(pattern: &str, entry: &Entry) -> Option<Glob> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    entry.ok_or_report(
        glob.map_err(|error| Problem::new(format!("this is not a valid file pattern: {}", error.kind()))),
    )
}
