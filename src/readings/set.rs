//! One file or sheet of readings, and what is known about it.

use crate::base::problem::Place;
use crate::config::{Facts, Suite};
use crate::system::files::extension;
use std::path::{Path, PathBuf};

pub(super) const CHUNK_BYTES: usize = 256 << 10;
pub(super) const MARKUP_EXTENSIONS: [&str; 5] = ["md", "markdown", "wiki", "wikitext", "mediawiki"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited,
    Json,
    JsonLines,
    Xlsx,
    Ods,
    Log,
    /// Markdown or wiki text with tables in it.
    Pasted,
}

impl Format {
    pub(super) fn by_extension(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "csv" | "tsv" => Self::Delimited,
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "xlsx" | "xlsm" => Self::Xlsx,
            "ods" => Self::Ods,
            _ => return None,
        })
    }

    pub fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Ods)
    }
}

/// A file of readings, or one sheet of it.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub path: PathBuf,
    /// The path as reports show it.
    pub name: String,
    pub sheet: Option<String>,
    /// The path under the suite's folder; none for a file from elsewhere.
    pub key: Option<String>,
    pub format: Format,
    pub facts: Facts,
    pub bytes: u64,
    /// Holds what came through a pipe, which could otherwise be read only once.
    pub(super) copy: Option<std::sync::Arc<tempfile::TempPath>>,
}

impl Set {
    pub fn new(path: PathBuf, name: String, suite: Option<&Suite>) -> Self {
        let has_patterns = suite.is_some_and(|suite| suite.patterns.is_some());
        let format = match Format::by_extension(&path) {
            Some(format) => format,
            None if MARKUP_EXTENSIONS.contains(&extension(&path).as_str()) => Format::Pasted,
            None if has_patterns => Format::Log,
            None => Format::Delimited,
        };
        let mut facts = Facts::default();
        for rule in suite.iter().flat_map(|suite| &suite.sets).filter(|rule| rule.matches(&name)) {
            facts.overlay(&rule.facts);
        }
        let bytes = path.metadata().map_or(0, |metadata| metadata.len());
        Self { path, name, sheet: None, key: None, format, facts, bytes, copy: None }
    }

    pub(super) fn sheet_of(workbook: &Self, sheet: &str) -> Self {
        Self { sheet: Some(sheet.to_owned()), ..workbook.clone() }
    }

    /// Whether it has chunks enough for every thread, so that sharing one out would only move it between caches.
    pub fn is_large(&self) -> bool {
        self.bytes > 16 * CHUNK_BYTES as u64 && !self.format.is_workbook()
    }

    /// Its part of its snapshots' names; none for a file from outside the suite.
    pub fn snapshot_key(&self) -> Option<String> {
        let key = self.key.clone()?;
        let Some(sheet) = &self.sheet else { return Some(key) };
        let safe = |c: char| {
            if c.is_ascii_control() || r#"%/\:*?"<>|#"#.contains(c) {
                format!("%{:02X}", u32::from(c))
            } else {
                c.into()
            }
        };
        Some(format!("{key}#{}", sheet.chars().map(safe).collect::<String>()))
    }

    pub fn place(&self) -> Place {
        Place { sheet: self.sheet.clone(), ..Place::file(&self.name) }
    }

    pub(super) fn rereadable(mut self) -> std::io::Result<Self> {
        if self.path.metadata()?.is_file() {
            return Ok(self);
        }
        let mut copy = tempfile::NamedTempFile::new()?;
        self.bytes = std::io::copy(&mut std::fs::File::open(&self.path)?, &mut copy)?;
        self.path = copy.path().to_owned();
        self.copy = Some(copy.into_temp_path().into());
        Ok(self)
    }
}
