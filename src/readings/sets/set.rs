//! One file or sheet of readings, and its format.

use super::facts::Facts;
use crate::Patterns;
use engine::base::advice::IS_WORKBENCH;
use engine::base::names::{caseless, tidy};
use engine::base::problem::{Place, Problem};
use engine::base::wording::{joined, shell_word};
use engine::files::{Files, extension, open_text};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

    /// In a suite that has patterns, a file with no known extension is a log.
    pub fn of_path(path: &Path, has_patterns: bool) -> Self {
        match Self::by_extension(path) {
            Some(format) => format,
            None if MARKUP_EXTENSIONS.contains(&extension(path).as_str()) => Self::Pasted,
            None if has_patterns => Self::Log,
            None => Self::Delimited,
        }
    }

    pub fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Ods)
    }
}

/// A file of readings, or one sheet or range of it.
#[derive(Clone, Debug)]
pub struct Set {
    pub files: Files,
    pub path: PathBuf,
    /// The path as reports show it.
    pub name: String,
    pub sheet: Option<String>,
    /// The path under the suite's folder. A file from elsewhere has none.
    pub key: Option<String>,
    /// The patterns of the other suites that read this log, by suite. It may have lines only for them.
    pub other_suites: Vec<(String, Arc<Patterns>)>,
    pub format: Format,
    pub facts: Facts,
    /// The size of the whole file.
    pub bytes: u64,
}

impl Set {
    pub fn new(files: &Files, path: PathBuf, name: String, has_patterns: bool) -> Self {
        let format = Format::of_path(&path, has_patterns);
        let bytes = files.size(&path);
        Self {
            files: files.clone(),
            path,
            name,
            sheet: None,
            key: None,
            other_suites: Vec::new(),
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

    /// Applies what the command line says about the files.
    pub fn with_flags(mut self, flags: &Facts) -> Self {
        // The snapshots are of the readings that the config picks, and say nothing of others.
        if (flags.range.is_some() && flags.range != self.facts.range)
            || (flags.across.is_some() && flags.across != self.facts.across)
            || !flags.lines.is_empty()
            || !flags.columns.is_empty()
        {
            self.key = None;
        }
        self.facts.overlay(flags);
        if !flags.lines.is_empty() && matches!(self.format, Format::Delimited | Format::Pasted) {
            self.format = Format::Log;
        }
        self
    }

    /// The set's part of its snapshots' file names, such as `hits.xlsx#Bosses`. A range adds its corner, as in
    /// `hits.xlsx#Bosses!B10` and `hits.csv#B10`. A file from outside the suite has none.
    pub fn snapshot_key(&self) -> Option<String> {
        let key = self.key.clone()?;
        Some(match (&self.sheet, self.facts.range) {
            (Some(sheet), Some(range)) => format!("{key}#{}!{}", escape_for_file_name(sheet), range.corner()),
            (Some(sheet), None) => format!("{key}#{}", escape_for_file_name(sheet)),
            (None, Some(range)) if !self.format.is_workbook() => format!("{key}#{}", range.corner()),
            (None, _) => key,
        })
    }

    /// Adds to the help of a problem with this file's shape.
    pub fn pointing_to_inspect(&self, mut problem: Problem) -> Problem {
        if IS_WORKBENCH {
            return problem.about_whole_file();
        }
        let pointer = format!("`theorycheck inspect {}` shows what the file holds", shell_word(&self.name));
        let help = problem.0.help.take().into_iter().chain([pointer]);
        problem.help(joined(help, "\n")).about_whole_file()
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

/// A spreadsheet does not let two sheets differ only in case, so case is ignored.
pub fn is_same_sheet(a: &str, b: &str) -> bool {
    caseless(&tidy(a)) == caseless(&tidy(b))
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
