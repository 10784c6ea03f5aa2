//! A whole text file in memory, able to point at its own lines.

use super::files::{self, BAD_TEXT, BAD_TEXT_HELP};
use super::limits::MIB;
use super::problem::{Place, Problem};
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), line_starts: OnceLock::new() }
    }

    pub fn check_size(path: &Path, name: &str, limit: usize) -> Result<(), Problem> {
        if path.metadata().is_ok_and(|metadata| metadata.len() > limit as u64) {
            Err(too_large(name, limit))
        } else {
            Ok(())
        }
    }

    pub fn read(path: &Path, name: &str, limit: usize) -> Result<Self, Problem> {
        Self::check_size(path, name, limit)?;
        let mut bytes = Vec::new();
        files::open_text(path, None)
            .and_then(|reader| reader.take(limit as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| files::cannot("read", name, &error))?;
        if bytes.len() > limit {
            return Err(too_large(name, limit));
        }
        let source = Self::new(name, String::from_utf8_lossy(&bytes));
        match files::find_bad_text(&source.text) {
            Some(at) => Err(source.problem(at..at + 3, BAD_TEXT).help(BAD_TEXT_HELP)),
            None => Ok(source),
        }
    }

    pub fn place(&self, offset: usize) -> Place {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
            ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1).collect()
        });
        Place::file(&self.name).at(starts.partition_point(|&start| start <= offset) as u64 + 1)
    }

    pub fn problem(&self, span: Range<usize>, message: impl Into<String>) -> Problem {
        self.locate(span, Problem::new(message))
    }

    pub fn locate(&self, span: Range<usize>, problem: Problem) -> Problem {
        problem.at(self.place(span.start)).quoting(&self.text, span)
    }
}

fn too_large(name: &str, limit: usize) -> Problem {
    Problem::new(format!("this file is past the limit of {} MiB", limit / MIB)).in_file(name)
}
