//! A whole text file in memory, able to point at its own lines.

use super::problem::{Place, Problem};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where it was read from, with links followed; none for text from elsewhere.
    pub path: Option<PathBuf>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), path: None, line_starts: OnceLock::new() }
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

pub const BAD_TEXT: &str = "this line has bytes that are not text in the file's encoding";

pub const BAD_TEXT_HELP: &str = "save the file as UTF-8";

/// Where lossily decoded text first shows damage. NUL is what UTF-16 without its mark looks like.
pub fn find_bad_text(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(0, 0xef, bytes).find(|&at| bytes[at] == 0 || text[at..].starts_with('\u{fffd}'))
}
