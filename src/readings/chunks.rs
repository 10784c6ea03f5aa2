//! Cutting a stream of text into pieces that end between records, so that threads can share it.

use super::set::{CHUNK_BYTES, Set};
use engine::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use engine::base::problem::{Place, Problem};
use engine::files::cannot;
use engine::tables::{Scan, count_lines, line_end, scan_record};
use memchr::{memchr, memrchr2};
use std::io::Read;

pub(super) struct Chunk {
    pub bytes: Vec<u8>,
    pub first_line: u64,
    pub is_last: bool,
}

impl Chunk {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        // The strict check is several times as fast as the lossy one.
        std::str::from_utf8(&self.bytes).map_or_else(|_| String::from_utf8_lossy(&self.bytes), Into::into)
    }
}

pub(super) struct Chunks {
    reader: Box<dyn Read + Send>,
    name: String,
    pending: Vec<u8>,
    line: u64,
    ended: bool,
    /// Set for delimited text, where quotes can hold line breaks.
    pub separator: Option<u8>,
}

impl Chunks {
    pub fn open(set: &Set) -> Result<Self, Problem> {
        let reader = set.open_text().map_err(|error| cannot("read", &set.name, &error))?;
        let name = set.name.clone();
        let mut chunks = Self {
            reader: Box::new(reader),
            name,
            pending: Vec::new(),
            line: 1,
            ended: false,
            separator: None,
        };
        chunks.fill(CHUNK_BYTES.min(set.bytes as usize + 64))?;
        Ok(chunks)
    }

    /// The start of the file, before anything is taken.
    pub fn head(&mut self) -> Result<&[u8], Problem> {
        while !self.ended && self.pending.len() < CHUNK_BYTES {
            self.fill(CHUNK_BYTES - self.pending.len())?;
        }
        Ok(&self.pending)
    }

    fn fill(&mut self, amount: usize) -> Result<(), Problem> {
        let mut length = self.pending.len();
        self.pending.resize(length + amount, 0);
        while !self.ended && length < self.pending.len() {
            match self.reader.read(&mut self.pending[length..]) {
                Ok(read) => (length, self.ended) = (length + read, read == 0),
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(error) => {
                    (self.pending, self.ended) = (Vec::new(), true);
                    return Err(cannot("read", &self.name, &error));
                }
            }
        }
        self.pending.truncate(length);
        Ok(())
    }

    /// Passes over whole lines, up to the one with this number.
    pub fn skip_to_line(&mut self, line: u64) {
        let mut start = 0;
        for _ in self.line..line {
            start = line_end(&self.pending, start).map_or(self.pending.len(), |(_, next)| next);
        }
        self.pending.drain(..start);
        self.line = line;
    }

    fn last_boundary(&self) -> usize {
        // The last byte waits: a final CR may be half of a CRLF, and the last chunk must not be empty.
        let bytes = &self.pending[..self.pending.len().saturating_sub(1)];
        let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
        let after_last_line = |bytes: &[u8]| memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1);
        let mut start = 0;
        while let Some((separator, quote)) =
            self.separator.and_then(|s| Some((s, memchr(b'"', &bytes[start..])?)))
        {
            start += after_last_line(&bytes[start..start + quote]);
            match scan_record(bytes, start, separator, false, &mut |_| {}) {
                Scan::Unfinished => return start,
                Scan::Record { next, .. } | Scan::Broken { next, .. } => start = next,
            }
        }
        start + after_last_line(&bytes[start..])
    }

    fn drop_long_line(&mut self) -> Result<Chunk, Problem> {
        let problem = Problem::new(RECORD_TOO_LONG).at(Place::file(&self.name).at(self.line));
        while !self.ended && line_end(&self.pending, 0).is_none_or(|(end, _)| end + 1 == self.pending.len()) {
            self.pending.drain(..self.pending.len() - 1);
            self.fill(CHUNK_BYTES)?;
        }
        self.skip_to_line(self.line + 1);
        Err(problem)
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut wanted = CHUNK_BYTES;
        let end = loop {
            if !self.ended
                && self.pending.len() < wanted
                && let Err(problem) = self.fill(wanted - self.pending.len())
            {
                return Some(Err(problem));
            }
            match if self.ended { self.pending.len() } else { self.last_boundary() } {
                0 if self.ended => return None,
                0 if self.pending.len() > RECORD_BYTES + 3 => {
                    return Some(self.drop_long_line());
                }
                0 => wanted = self.pending.len() + CHUNK_BYTES,
                end => break end,
            }
        };
        let rest = self.pending.split_off(end);
        let chunk = Chunk {
            bytes: std::mem::replace(&mut self.pending, rest),
            first_line: self.line,
            is_last: self.ended,
        };
        self.line += count_lines(&chunk.bytes);
        Some(Ok(chunk))
    }
}
