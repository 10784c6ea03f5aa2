//! Going through the items of a JSON file's array of readings.

use super::cursor::JsonCursor;
use crate::sets::Set;
use engine::base::problem::Problem;

/// The text of one item of the array, or of one line of JSON Lines.
pub(crate) struct JsonItem {
    /// Where it starts in the file's text, once that is decoded to UTF-8. In JSON Lines, the line stands in for this.
    pub offset: usize,
    pub line: u64,
    pub text: String,
}

/// The items of the array. The iterator ends after its first problem.
pub(crate) struct JsonItems {
    cursor: JsonCursor,
    /// The offset just inside the array's opening bracket.
    pub start: usize,
    /// Whether the file is just this array. If not, the search for the array has checked the rest of the file.
    is_whole_file: bool,
    has_begun: bool,
    has_ended: bool,
}

impl JsonItems {
    /// `offset` is where the array starts, unless it is the whole file.
    pub fn open(set: &Set, offset: Option<usize>) -> Result<Self, Problem> {
        let mut cursor = JsonCursor::open(set)?;
        let is_whole_file = offset.is_none();
        cursor.skip_to(offset.unwrap_or(0))?;
        cursor.expect(b'[')?;
        Ok(Self { start: cursor.offset(), cursor, is_whole_file, has_begun: false, has_ended: false })
    }

    fn read_item(&mut self) -> Result<Option<JsonItem>, Problem> {
        let has_item =
            if self.has_begun { self.cursor.has_next(b']')? } else { !self.cursor.skip_if(b']')? };
        self.has_begun = true;
        if !has_item {
            if self.is_whole_file {
                self.cursor.expect_end()?;
            }
            return Ok(None);
        }
        self.cursor.skip_spaces()?;
        let offset = self.cursor.offset();
        let line = self.cursor.line;
        let text = String::from_utf8_lossy(self.cursor.take_value()?).into_owned();
        Ok(Some(JsonItem { offset, line, text }))
    }
}

impl Iterator for JsonItems {
    type Item = Result<JsonItem, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let item = self.read_item().transpose();
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}
