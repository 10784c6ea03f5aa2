//! Stepping through a JSON file that may be too large to hold. serde_json reads each value, and this only moves
//! between them.

use crate::sets::{CHUNK_BYTES, Set};
use engine::base::json::JsonError;
use engine::base::limits::{MAX_TABLE_BYTES, RECORD_TOO_LONG};
use engine::base::problem::{Place, Problem};
use engine::base::source::{BAD_TEXT, find_bad_text};
use engine::files::cannot;
use engine::tables::{ENCODING_HELP, count_lines};
use serde::de::IgnoredAny;
use std::io::Read;

/// How much an error quotes on each side of its place. That much of what has been passed stays in the buffer.
const QUOTED_BYTES: usize = 300;

pub(super) struct JsonCursor {
    reader: Box<dyn Read + Send>,
    file_name: String,
    buffer: Vec<u8>,
    /// Where the cursor is in the buffer.
    position: usize,
    /// Where the buffer starts in the file.
    buffer_offset: usize,
    pub line: u64,
}

impl JsonCursor {
    pub fn open(set: &Set) -> Result<Self, Problem> {
        let reader = set.open_text().map_err(|error| cannot("read", &set.name, &error))?;
        Ok(Self {
            reader: Box::new(reader),
            file_name: set.name.clone(),
            buffer: Vec::new(),
            position: 0,
            buffer_offset: 0,
            line: 1,
        })
    }

    /// Where the cursor is in the file's text, once that is decoded to UTF-8.
    pub fn offset(&self) -> usize {
        self.buffer_offset + self.position
    }

    /// Returns false if the file has no more.
    fn read_more(&mut self) -> Result<bool, Problem> {
        let dropped = self.position.saturating_sub(QUOTED_BYTES);
        self.buffer.drain(..dropped);
        self.buffer_offset += dropped;
        self.position -= dropped;
        // The buffer doubles, so that a long value is not parsed again for every chunk.
        let wanted = CHUNK_BYTES.max(self.buffer.len()) as u64;
        let count = self.reader.by_ref().take(wanted).read_to_end(&mut self.buffer);
        Ok(count.map_err(|error| cannot("read", &self.file_name, &error))? > 0)
    }

    fn advance(&mut self, count: usize) {
        let passed = &self.buffer[self.position..self.position + count];
        let is_inside_crlf = passed.starts_with(b"\n") && self.buffer[..self.position].ends_with(b"\r");
        self.line += count_lines(passed) - u64::from(is_inside_crlf);
        self.position += count;
    }

    pub fn skip_to(&mut self, offset: usize) -> Result<(), Problem> {
        loop {
            self.advance((offset - self.offset()).min(self.buffer.len() - self.position));
            if self.offset() == offset || !self.read_more()? {
                return Ok(());
            }
        }
    }

    pub fn skip_spaces(&mut self) -> Result<(), Problem> {
        loop {
            let spaces = self.buffer[self.position..].iter().take_while(|byte| byte.is_ascii_whitespace());
            self.advance(spaces.count());
            if self.position < self.buffer.len() || !self.read_more()? {
                return Ok(());
            }
        }
    }

    /// Moves to the next byte that is no space, and returns it.
    pub fn peek(&mut self) -> Result<Option<u8>, Problem> {
        self.skip_spaces()?;
        Ok(self.buffer.get(self.position).copied())
    }

    /// Steps past this mark if it is next, and returns whether it was.
    pub fn skip_if(&mut self, mark: u8) -> Result<bool, Problem> {
        let is_next = self.peek()? == Some(mark);
        if is_next {
            self.advance(1);
        }
        Ok(is_next)
    }

    pub fn expect(&mut self, mark: u8) -> Result<(), Problem> {
        if !self.skip_if(mark)? {
            return Err(self.problem(format!("this is not valid JSON: expected `{}`", char::from(mark))));
        }
        Ok(())
    }

    pub fn expect_end(&mut self) -> Result<(), Problem> {
        if self.peek()?.is_some() {
            let problem =
                self.problem("this is not valid JSON: there is more text after the end of the data");
            return Err(problem.help("put all the objects in one array, or each on a line by itself"));
        }
        Ok(())
    }

    /// Call this after an item or a member. It steps past a comma and returns true, or past `closing` and returns false.
    pub fn has_next(&mut self, closing: u8) -> Result<bool, Problem> {
        if self.skip_if(closing)? {
            return Ok(false);
        }
        if !self.skip_if(b',')? {
            let closing = char::from(closing);
            return Err(self.problem(format!("this is not valid JSON: expected `,` or `{closing}`")));
        }
        if self.peek()? == Some(closing) {
            return Err(self.problem("this is not valid JSON: trailing comma"));
        }
        Ok(true)
    }

    /// Steps past the next value, and returns its text.
    pub fn take_value(&mut self) -> Result<&[u8], Problem> {
        self.skip_spaces()?;
        let length = self.length_of_value()?;
        self.advance(length);
        Ok(&self.buffer[self.position - length..self.position])
    }

    /// Reads on until the buffer holds the whole of the next value.
    fn length_of_value(&mut self) -> Result<usize, Problem> {
        loop {
            let available = self.buffer.len() - self.position;
            let mut values =
                serde_json::Deserializer::from_slice(&self.buffer[self.position..]).into_iter::<IgnoredAny>();
            let outcome = values.next();
            let length = values.byte_offset();
            let may_go_on = match &outcome {
                Some(Err(error)) => error.is_eof(),
                // A number that reaches the end of the buffer may have more digits.
                _ => length == available,
            };
            if may_go_on && available > MAX_TABLE_BYTES {
                return Err(self.problem(RECORD_TOO_LONG));
            }
            if may_go_on && self.read_more()? {
                continue;
            }
            return match outcome {
                Some(Ok(_)) => Ok(length),
                Some(Err(error)) => {
                    let rest = String::from_utf8_lossy(&self.buffer[self.position..]);
                    let error = JsonError::from_serde(&rest, &error);
                    Err(self.problem_at(self.position + error.span.start, error.message))
                }
                None => Err(self.problem("this is not valid JSON: it ends too soon")),
            };
        }
    }

    /// A problem at the cursor.
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        self.problem_at(self.position, message)
    }

    fn problem_at(&self, position: usize, message: impl Into<String>) -> Problem {
        let at = position.min(self.buffer.len());
        let place = Place::file(&self.file_name).at(self.line + count_lines(&self.buffer[self.position..at]));
        let before = String::from_utf8_lossy(&self.buffer[at.saturating_sub(QUOTED_BYTES)..at]);
        let after = String::from_utf8_lossy(&self.buffer[at..self.buffer.len().min(at + QUOTED_BYTES)]);
        // If the text is damaged just here, the real mistake is a wrong encoding.
        let problem = match find_bad_text(&after) {
            Some(0 | 1) => Problem::new(BAD_TEXT).help(ENCODING_HELP),
            _ => Problem::new(message),
        };
        problem.at(place).quoting(&format!("{before}{after}"), before.len()..before.len() + 1)
    }
}
