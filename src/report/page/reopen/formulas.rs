//! The files of the versions: their formulas, the files that those extend, and their tables.
//!
//! The page does not say where these were, so each path in a formula is written anew. Versions share a file if they
//! need the same text in it. They may not, since each has only the columns of a table that it reads itself.

use super::csv;
use super::data::{Suite, Table, Version};
use super::names::FileNames;
use engine::base::source::Source;
use engine::formula::syntax::{Body, Definition, Span, parse_file, quoted_literal};
use std::collections::HashMap;

/// A file that is extended but is no version goes here. Beside the versions, it would become one.
const BASES: &str = "bases";

pub fn files(suite: &Suite) -> Vec<(String, String)> {
    let mut folder = Folder::default();
    // A version that others extend comes before them, so that they can share its file.
    let mut versions: Vec<&Version> = suite.versions.iter().collect();
    versions.sort_by_key(|version| version.files.len());
    for version in versions {
        folder.add_version(suite, version);
    }
    folder.files.into_iter().map(|(path, text)| (format!("formulas/{}/{path}", suite.name), text)).collect()
}

/// The suite's folder under `formulas`. Every path here starts from it.
#[derive(Default)]
struct Folder {
    files: Vec<(String, String)>,
    /// The path of each file, by the text that it would have at the top of the folder.
    paths_by_text: HashMap<String, String>,
    table_names: FileNames,
    base_names: FileNames,
}

impl Folder {
    fn add_version(&mut self, suite: &Suite, version: &Version) {
        let Some(((_, own_text), bases)) = version.files.split_first() else { return };
        let tables =
            suite.tables_of(version).map(|table| (table.name.as_str(), self.add_table(table))).collect();
        let mut paths = Paths { tables, base: None };
        for (name, text) in bases.iter().rev() {
            paths.base = Some(self.add_base(name, text, &paths));
        }
        let path = format!("{}.formula", version.name);
        let text = paths.written_into(own_text, "");
        self.paths_by_text.entry(text.clone()).or_insert_with(|| path.clone());
        self.files.push((path, text));
    }

    fn add_table(&mut self, table: &Table) -> String {
        let text: String = [&table.columns].into_iter().chain(&table.rows).map(csv::row).collect();
        let path = self.paths_by_text.entry(text.clone()).or_insert_with(|| {
            let path = format!("{}.csv", self.table_names.unique(&table.name));
            self.files.push((path.clone(), text));
            path
        });
        path.clone()
    }

    fn add_base(&mut self, name: &str, text: &str, paths: &Paths) -> String {
        let path = self.paths_by_text.entry(paths.written_into(text, "")).or_insert_with(|| {
            let path =
                format!("{BASES}/{}.formula", self.base_names.unique(name.trim_end_matches(".formula")));
            self.files.push((path.clone(), paths.written_into(text, "../")));
            path
        });
        path.clone()
    }
}

/// Where the files that a formula names are now.
struct Paths<'a> {
    tables: HashMap<&'a str, String>,
    base: Option<String>,
}

impl Paths<'_> {
    /// `way_up` leads from the formula's own folder to the suite's.
    fn written_into(&self, text: &str, way_up: &str) -> String {
        let file = parsed(text);
        let literal = |path: &String| quoted_literal(&format!("{way_up}{path}"));
        let mut edits = Vec::new();
        if let (Some(written), Some(base)) = (file.base_path, &self.base) {
            edits.push((written, literal(base)));
        }
        for definition in &file.definitions {
            if let Body::Table { path: written, .. } = &definition.body
                && let Some(path) = self.tables.get(definition.name.text.as_str())
            {
                edits.push((written.span, literal(path)));
            }
        }
        edited(text, edits) + "\n"
    }
}

pub struct ParsedFile {
    /// Where the path after `extends` is.
    base_path: Option<Span>,
    pub definitions: Vec<Definition>,
}

/// A text with a mistake counts as empty. The mistake shows when the version is loaded.
pub fn parsed(text: &str) -> ParsedFile {
    let file = parse_file(&Source::new("", text), 0).unwrap_or_default();
    ParsedFile { base_path: file.extends.map(|(path, _)| path.span), definitions: file.definitions }
}

/// Replaces the text at each span. The spans must not overlap.
pub fn edited(text: &str, mut edits: Vec<(Span, String)>) -> String {
    edits.sort();
    let mut result = String::new();
    let mut position = 0;
    for (span, new_text) in edits {
        result.push_str(&text[position..span.start]);
        result.push_str(&new_text);
        position = span.end;
    }
    result + &text[position..]
}
