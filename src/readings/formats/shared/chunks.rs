//! Cutting a stream of text into chunks that end between records, so that threads can share it.

use crate::sets::{CHUNK_BYTES, Set};
use engine::base::limits::{MAX_RECORD_BYTES, RECORD_TOO_LONG};
use engine::base::problem::{Place, Problem};
use engine::files::cannot;
use engine::tables::{Scan, count_lines, line_end, scan_record};
use memchr::{memchr, memrchr2};
use std::borrow::Cow;
use std::io::{ErrorKind, Read};

/// The first read asks for a little more than a small file holds, so that it also finds the file's end.
const BYTES_PAST_END: u64 = 64;
/// A record of the largest size is seen to end only with its CRLF and the byte after that.
const MOST_BYTES_WITHOUT_BOUNDARY: usize = MAX_RECORD_BYTES + 3;

pub(crate) struct Chunk {
    pub bytes: Vec<u8>,
    pub first_line: u64,
    pub is_last: bool,
}

impl Chunk {
    pub fn text(&self) -> Cow<'_, str> {
        // The strict check is several times as fast as the lossy one.
        match std::str::from_utf8(&self.bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => String::from_utf8_lossy(&self.bytes),
        }
    }
}

/// The chunks of one file, in order.
pub(crate) struct Chunks {
    reader: Box<dyn Read + Send>,
    file_name: String,
    /// What has been read from the file, and is in no chunk yet.
    pending: Vec<u8>,
    /// The line on which `pending` starts.
    line: u64,
    is_at_end: bool,
    /// Must be set for delimited text, where a line break inside quotes ends no record.
    pub separator: Option<u8>,
}

impl Chunks {
    pub fn open(set: &Set) -> Result<Self, Problem> {
        let reader = set.open_text().map_err(|error| cannot("read", &set.name, &error))?;
        let mut chunks = Self {
            reader: Box::new(reader),
            file_name: set.name.clone(),
            pending: Vec::new(),
            line: 1,
            is_at_end: false,
            separator: None,
        };
        chunks.fill_to((set.bytes + BYTES_PAST_END).min(CHUNK_BYTES as u64) as usize)?;
        Ok(chunks)
    }

    /// The start of the file, a chunk long. Call this before taking any chunk.
    pub fn head(&mut self) -> Result<&[u8], Problem> {
        self.fill_to(CHUNK_BYTES)?;
        Ok(&self.pending)
    }

    /// Skips whole lines, up to the one with this number. They must have been read already, as by `head`.
    pub fn skip_to_line(&mut self, line: u64) {
        let mut start = 0;
        for _ in self.line..line {
            start = line_end(&self.pending, start).map_or(self.pending.len(), |(_, next)| next);
        }
        self.pending.drain(..start);
        self.line = line;
    }

    /// Reads until this many bytes are pending, or the file ends.
    fn fill_to(&mut self, wanted: usize) -> Result<(), Problem> {
        let mut length = self.pending.len();
        if self.is_at_end || length >= wanted {
            return Ok(());
        }
        self.pending.resize(wanted, 0);
        while !self.is_at_end && length < wanted {
            match self.reader.read(&mut self.pending[length..]) {
                Ok(0) => self.is_at_end = true,
                Ok(count) => length += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    self.pending = Vec::new();
                    self.is_at_end = true;
                    return Err(cannot("read", &self.file_name, &error));
                }
            }
        }
        self.pending.truncate(length);
        Ok(())
    }

    /// Reads on until a record is known to end, and returns the length of the next chunk. That is 0 after the last.
    fn next_length(&mut self) -> Result<usize, Problem> {
        self.fill_to(CHUNK_BYTES)?;
        while !self.is_at_end {
            let boundary = self.last_boundary();
            if boundary > 0 {
                return Ok(boundary);
            }
            if self.pending.len() > MOST_BYTES_WITHOUT_BOUNDARY {
                let place = Place::file(&self.file_name).at(self.line);
                self.skip_long_line()?;
                return Err(Problem::new(RECORD_TOO_LONG).at(place));
            }
            self.fill_to(self.pending.len() + CHUNK_BYTES)?;
        }
        Ok(self.pending.len())
    }

    /// Where the last whole record among the pending bytes ends, or 0 if none does.
    fn last_boundary(&self) -> usize {
        // The last byte is left out, so that the last chunk is never empty. So is a CR, which may be half of a CRLF.
        let bytes = &self.pending[..self.pending.len().saturating_sub(1)];
        let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
        let mut start = 0;
        // Only the records that have a quote need to be parsed. In all others, a line break ends the record.
        while let Some(separator) = self.separator
            && let Some(quote) = memchr(b'"', &bytes[start..])
        {
            start += start_of_last_line(&bytes[start..start + quote]);
            match scan_record(bytes, start, separator, false, &mut |_| {}) {
                Scan::Unfinished => return start,
                Scan::Record { next, .. } | Scan::Broken { next, .. } => start = next,
            }
        }
        start + start_of_last_line(&bytes[start..])
    }

    /// Skips the first pending line, without ever holding all of it.
    fn skip_long_line(&mut self) -> Result<(), Problem> {
        // A line break in the very last byte may be half of a CRLF, so that byte is kept for the next round.
        while !self.is_at_end
            && line_end(&self.pending, 0).is_none_or(|(end, _)| end + 1 == self.pending.len())
        {
            self.pending.drain(..self.pending.len() - 1);
            self.fill_to(self.pending.len() + CHUNK_BYTES)?;
        }
        self.skip_to_line(self.line + 1);
        Ok(())
    }
}

fn start_of_last_line(bytes: &[u8]) -> usize {
    memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1)
}

impl Iterator for Chunks {
    type Item = Result<Chunk, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let length = match self.next_length() {
            Ok(0) => return None,
            Ok(length) => length,
            Err(problem) => return Some(Err(problem)),
        };
        let rest = self.pending.split_off(length);
        let bytes = std::mem::replace(&mut self.pending, rest);
        let chunk = Chunk { bytes, first_line: self.line, is_last: self.is_at_end };
        self.line += count_lines(&chunk.bytes);
        Some(Ok(chunk))
    }
}
