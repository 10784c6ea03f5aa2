//! A place in a JSON file that is too large to hold. serde_json reads each value; this only steps between them.

use std::io::Read;

use serde::de::IgnoredAny;

use crate::set::{CHUNK_BYTES, Set};
use engine::base::json::JsonError;
use engine::base::limits::{RECORD_TOO_LONG, TABLE_BYTES};
use engine::base::problem::{Place, Problem};
use engine::base::source::{BAD_TEXT, find_bad_text};
use engine::files::cannot;
use engine::tables::{ENCODING_HELP, count_lines};

/// How much of what has been passed is kept, for an error to quote.
const KEPT_BYTES: usize = 300;

pub(super) struct Cursor {
    reader: Box<dyn Read + Send>,
    name: String,
    buffer: Vec<u8>,
    /// In the buffer.
    position: usize,
    /// How many bytes have left the buffer.
    dropped: usize,
    pub line: u64,
}

impl Cursor {
    pub fn open(set: &Set) -> Result<Self, Problem> {
        let reader = set.open_text().map_err(|error| cannot("read", &set.name, &error))?;
        Ok(Self {
            reader: Box::new(reader),
            name: set.name.clone(),
            buffer: Vec::new(),
            position: 0,
            dropped: 0,
            line: 1,
        })
    }

    /// In the file, as UTF-8.
    pub fn offset(&self) -> usize {
        self.dropped + self.position
    }

    /// False at the end of the file.
    fn fill(&mut self) -> Result<bool, Problem> {
        let passed = self.position.saturating_sub(KEPT_BYTES);
        self.buffer.drain(..passed);
        (self.dropped, self.position) = (self.dropped + passed, self.position - passed);
        let amount = CHUNK_BYTES.max(self.buffer.len()) as u64;
        let read = self.reader.by_ref().take(amount).read_to_end(&mut self.buffer);
        Ok(read.map_err(|error| cannot("read", &self.name, &error))? > 0)
    }

    fn advance(&mut self, count: usize) {
        let passed = &self.buffer[self.position..self.position + count];
        let splits_line_end = passed.starts_with(b"\n") && self.buffer[..self.position].ends_with(b"\r");
        self.line += count_lines(passed) - u64::from(splits_line_end);
        self.position += count;
    }

    pub fn skip_to(&mut self, offset: usize) -> Result<(), Problem> {
        loop {
            self.advance((offset - self.offset()).min(self.buffer.len() - self.position));
            if self.offset() == offset || !self.fill()? {
                return Ok(());
            }
        }
    }

    /// The next byte that is no space.
    pub fn peek(&mut self) -> Result<Option<u8>, Problem> {
        loop {
            self.advance(
                self.buffer[self.position..].iter().take_while(|byte| byte.is_ascii_whitespace()).count(),
            );
            if self.position < self.buffer.len() || !self.fill()? {
                return Ok(self.buffer.get(self.position).copied());
            }
        }
    }

    /// Steps past this mark, if it is next.
    pub fn take(&mut self, mark: u8) -> Result<bool, Problem> {
        let is_next = self.peek()? == Some(mark);
        self.advance(usize::from(is_next));
        Ok(is_next)
    }

    pub fn expect(&mut self, mark: u8) -> Result<(), Problem> {
        if self.take(mark)? {
            Ok(())
        } else {
            Err(self.problem(0, format!("this is not valid JSON: expected `{}`", char::from(mark))))
        }
    }

    /// After an item or a member: whether another follows, or else `close`.
    pub fn has_next(&mut self, close: u8) -> Result<bool, Problem> {
        if self.take(close)? {
            return Ok(false);
        }
        if !self.take(b',')? {
            return Err(
                self.problem(0, format!("this is not valid JSON: expected `,` or `{}`", char::from(close)))
            );
        }
        if self.peek()? == Some(close) {
            Err(self.problem(0, "this is not valid JSON: trailing comma"))
        } else {
            Ok(true)
        }
    }

    /// The text of the next value.
    pub fn value(&mut self) -> Result<&[u8], Problem> {
        self.peek()?;
        let length = loop {
            let rest = &self.buffer[self.position..];
            let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
            let (outcome, length, room) = (values.next(), values.byte_offset(), rest.len());
            // A number may go on past the end of the buffer.
            let may_go_on = match &outcome {
                Some(Err(error)) => error.is_eof(),
                _ => length == room,
            };
            if may_go_on && room > TABLE_BYTES {
                return Err(self.problem(0, RECORD_TOO_LONG));
            }
            if may_go_on && self.fill()? {
                continue;
            }
            match outcome {
                Some(Ok(_)) => break length,
                Some(Err(error)) => {
                    let error = JsonError::from_serde(
                        &String::from_utf8_lossy(&self.buffer[self.position..]),
                        &error,
                    );
                    return Err(self.problem(error.span.start, error.message));
                }
                None => return Err(self.problem(0, "this is not valid JSON: it ends too soon")),
            }
        };
        self.advance(length);
        Ok(&self.buffer[self.position - length..self.position])
    }

    /// About what lies this many bytes ahead.
    pub fn problem(&self, ahead: usize, message: impl Into<String>) -> Problem {
        let at = (self.position + ahead).min(self.buffer.len());
        let place = Place::file(&self.name).at(self.line + count_lines(&self.buffer[self.position..at]));
        let before = String::from_utf8_lossy(&self.buffer[at.saturating_sub(KEPT_BYTES)..at]);
        let after = String::from_utf8_lossy(&self.buffer[at..self.buffer.len().min(at + KEPT_BYTES)]);
        let problem = match find_bad_text(&after) {
            Some(0 | 1) => Problem::new(BAD_TEXT).help(ENCODING_HELP),
            _ => Problem::new(message),
        };
        problem.at(place).quoting(&format!("{before}{after}"), before.len()..before.len() + 1)
    }
}
