//! One file or sheet of readings, and what is known about it.

use crate::facts::Facts;
use engine::base::problem::Place;
use engine::files::Files;
use engine::files::extension;
use engine::files::open_text;
use std::path::{Path, PathBuf};

pub(super) const CHUNK_BYTES: usize = 256 << 10;
pub(super) const MARKUP_EXTENSIONS: [&str; 5] = ["md", "markdown", "wiki", "wikitext", "mediawiki"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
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
    pub fn by_extension(path: &Path) -> Option<Self> {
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
pub struct Set {
    pub files: Files,
    pub path: PathBuf,
    /// The path as reports show it.
    pub name: String,
    pub sheet: Option<String>,
    /// The path under the suite's folder; none for a file from elsewhere.
    pub key: Option<String>,
    pub format: Format,
    pub facts: Facts,
    pub bytes: u64,
}

impl Set {
    /// In a suite that has patterns, a file with no known extension is a log.
    pub fn new(files: &Files, path: PathBuf, name: String, has_patterns: bool) -> Self {
        let format = match Format::by_extension(&path) {
            Some(format) => format,
            None if MARKUP_EXTENSIONS.contains(&extension(&path).as_str()) => Format::Pasted,
            None if has_patterns => Format::Log,
            None => Format::Delimited,
        };
        let bytes = files.size(&path);
        Self {
            files: files.clone(),
            path,
            name,
            sheet: None,
            key: None,
            format,
            facts: Facts::default(),
            bytes,
        }
    }

    /// The file's text, as UTF-8.
    pub(crate) fn open_text(&self) -> std::io::Result<impl std::io::Read + Send + use<>> {
        open_text(&*self.files, &self.path, self.facts.encoding)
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

    /// The same set, but safe to read twice even if it comes through a pipe.
    pub fn rereadable(self) -> std::io::Result<Self> {
        let path = self.files.rereadable(&self.path)?;
        Ok(Self { bytes: self.files.size(&path), path, ..self })
    }
}
