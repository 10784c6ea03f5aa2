//! One file or sheet of readings, and its format.

use super::facts::Facts;
use engine::base::problem::Place;
use engine::files::{Files, extension, open_text};
use std::path::{Path, PathBuf};

/// How much of a text file one thread reads at a time.
pub(crate) const CHUNK_BYTES: usize = 256 * 1024;
/// A file of more chunks than this can keep every thread busy with a chunk of its own.
const CHUNKS_IN_LARGE_FILE: u64 = 16;
const MARKUP_EXTENSIONS: [&str; 5] = ["md", "markdown", "wiki", "wikitext", "mediawiki"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text with a separator between its cells, such as CSV.
    Delimited,
    Json,
    JsonLines,
    Xlsx,
    Ods,
    /// A battle log, which is read through the suite's patterns.
    Log,
    /// Markdown or wiki text with tables in it.
    Pasted,
}

impl Format {
    /// The format of a file whose extension shows that it holds data. Logs and pasted text have no such extension.
    pub fn by_extension(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "csv" | "tsv" => Some(Self::Delimited),
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "xlsx" | "xlsm" => Some(Self::Xlsx),
            "ods" => Some(Self::Ods),
            _ => None,
        }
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
    /// The path under the suite's folder. A file from elsewhere has none.
    pub key: Option<String>,
    pub format: Format,
    pub facts: Facts,
    /// The size of the whole file.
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

    /// Opens the file, and decodes its text to UTF-8.
    pub(crate) fn open_text(&self) -> std::io::Result<impl std::io::Read + Send + use<>> {
        open_text(&*self.files, &self.path, self.facts.encoding)
    }

    /// The set that one sheet of this workbook makes.
    pub(crate) fn for_sheet(&self, sheet: &str) -> Self {
        Self { sheet: Some(sheet.to_owned()), ..self.clone() }
    }

    /// Whether the file has a chunk for every thread. Sharing one chunk's batches among threads would then gain
    /// nothing, and would only move them between the processor's caches.
    pub fn is_large(&self) -> bool {
        self.bytes > CHUNKS_IN_LARGE_FILE * CHUNK_BYTES as u64 && !self.format.is_workbook()
    }

    /// The set's part of its snapshots' file names, such as `hits.xlsx#Bosses`. A file from outside the suite has none.
    pub fn snapshot_key(&self) -> Option<String> {
        let key = self.key.clone()?;
        match &self.sheet {
            Some(sheet) => Some(format!("{key}#{}", escape_for_file_name(sheet))),
            None => Some(key),
        }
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

/// `a/b` becomes `a%2Fb`.
fn escape_for_file_name(sheet: &str) -> String {
    let mut escaped = String::new();
    for c in sheet.chars() {
        if c.is_ascii_control() || r#"%/\:*?"<>|#"#.contains(c) {
            escaped += &format!("%{:02X}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
