//! A whole text file in memory, which can turn an offset into a line number.

use super::problem::{Place, Problem};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct Source {
    /// What messages call the file.
    pub name: String,
    pub text: String,
    /// The file that the text was read from, with links followed. It is `None` for text that came from no file.
    pub path: Option<PathBuf>,
    /// Where each line but the first starts. This is worked out when a place is first asked for.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), path: None, line_starts: OnceLock::new() }
    }

    /// The file and the line that hold this byte offset.
    pub fn place(&self, offset: usize) -> Place {
        let line_starts = self.line_starts.get_or_init(|| find_line_starts(self.text.as_bytes()));
        let lines_before = line_starts.partition_point(|&start| start <= offset);
        Place::file(&self.name).at(lines_before as u64 + 1)
    }

    /// A new problem that points at this span of the text.
    pub fn problem(&self, span: Range<usize>, message: impl Into<String>) -> Problem {
        self.locate(span, Problem::new(message))
    }

    /// Makes a problem point at this span of the text.
    pub fn locate(&self, span: Range<usize>, problem: Problem) -> Problem {
        problem.at(self.place(span.start)).quoting(&self.text, span)
    }
}

fn find_line_starts(bytes: &[u8]) -> Vec<usize> {
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&offset| !bytes[offset..].starts_with(b"\r\n"))
        .map(|offset| offset + 1)
        .collect()
}

pub const BAD_TEXT: &str = "this line has bytes that are not text in the file's encoding";

/// The offset of the first sign that the text was decoded with the wrong encoding.
///
/// One sign is U+FFFD, which a decoder puts in place of bad bytes. The other is NUL, which comes from reading UTF-16
/// that has no byte-order mark.
pub fn find_bad_text(text: &str) -> Option<usize> {
    const FIRST_BYTE_OF_REPLACEMENT: u8 = "\u{fffd}".as_bytes()[0];
    let bytes = text.as_bytes();
    memchr::memchr2_iter(0, FIRST_BYTE_OF_REPLACEMENT, bytes)
        .find(|&offset| bytes[offset] == 0 || text[offset..].starts_with(char::REPLACEMENT_CHARACTER))
}

/// The span to underline for bad text that was found at this offset.
pub fn bad_text_span(offset: usize) -> Range<usize> {
    offset..offset + char::REPLACEMENT_CHARACTER.len_utf8()
}
