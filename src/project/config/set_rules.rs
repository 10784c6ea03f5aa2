//! The `[[suites.NAME.sets]]` entries, which say what some files hold and which parts of them to read.

use super::schema::read_input_values;
use super::toml_entry::Entry;
use engine::base::names::caseless;
use engine::base::problem::Problem;
use engine::files::encoding_named;
use engine::schema::{DateOrder, Schema};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use indexmap::IndexSet;
use readings::{CellRange, Evidence, Facts, is_same_sheet};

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
pub struct SetRule {
    globs: GlobSet,
    /// The entry's `files` as they are written, after [`caseless`].
    patterns: Vec<String>,
    /// It has no sheet or range, since an entry may list several.
    facts: Facts,
    sheets: Vec<String>,
    ranges: Vec<CellRange>,
    /// The warning to give if the entry matches no file.
    pub unused_warning: Problem,
}

impl SetRule {
    /// Ignores case and the way that accents are encoded, since some file systems change both.
    pub(crate) fn matches(&self, file: &str) -> bool {
        self.globs.is_match(caseless(file))
    }

    /// Whether the entry gives this very file, with no wildcard.
    pub(crate) fn names_exactly(&self, file: &str) -> bool {
        self.patterns.contains(&caseless(file))
    }

    fn is_for_sheet(&self, sheet: Option<&String>) -> bool {
        self.sheets.is_empty()
            || sheet.is_some_and(|sheet| self.sheets.iter().any(|named| is_same_sheet(named, sheet)))
    }

    fn is_about(&self, part: &Part) -> bool {
        self.is_for_sheet(part.sheet)
            && (self.ranges.is_empty() || part.range.is_some_and(|range| self.ranges.contains(&range)))
    }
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

pub(super) fn read_set_rule(entry: &Entry, schema: &Schema) -> Option<SetRule> {
    entry.allow_only(&SET_KEYS);
    let facts = read_facts(entry, schema);
    let sheets = entry.strings_of("sheet");
    let read_range = |range: &Entry| range.ok_or_report(range.string()?.parse().map_err(Problem::new));
    let ranges = entry.items_of("range").iter().filter_map(read_range).collect();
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

fn add_glob(globs: &mut GlobSetBuilder, pattern: &str, entry: &Entry) {
    match GlobBuilder::new(pattern).literal_separator(true).build() {
        Ok(glob) => {
            globs.add(glob);
        }
        Err(error) => entry.report_message(format!("this is not a valid file pattern: {}", error.kind())),
    }
}
