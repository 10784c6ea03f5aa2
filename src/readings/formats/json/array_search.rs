//! Finding the array of readings in a JSON file that holds more than that array.

use super::cursor::JsonCursor;
use crate::sets::Set;
use engine::base::problem::Problem;
use engine::base::wording::{joined, listed, quoted};

/// An array that is nested more deeply than this is not found.
const MOST_DEPTH: usize = 32;
/// A message offers at most this many arrays to choose from.
const MOST_ARRAYS_NOTED: usize = 20;

/// Returns the offset of the array that the set's `rows` names, or else of the file's only array of objects.
pub(super) fn find_array(set: &Set, cursor: &mut JsonCursor) -> Result<usize, Problem> {
    let wanted_pointer = set.facts.rows.as_deref();
    let wanted_path: Option<Vec<String>> = wanted_pointer
        .map(|pointer| pointer.split('/').filter(|part| !part.is_empty()).map(String::from).collect());
    let mut search =
        ArraySearch { cursor, wanted_path: wanted_path.as_deref(), path: Vec::new(), found: Vec::new() };
    search.walk_value()?;
    search.cursor.expect_end()?;

    let is_candidate = |array: &&FoundArray| wanted_path.as_ref().is_none_or(|wanted| *wanted == array.path);
    let candidates: Vec<&FoundArray> = search.found.iter().filter(is_candidate).collect();
    let arrays_of_objects = search.found.iter().filter(|array| array.holds_objects);
    let choices = listed(arrays_of_objects.map(|array| quoted(&array.pointer())), "or");
    let problem = match (&candidates[..], wanted_pointer) {
        ([only], _) => return Ok(only.offset),
        ([first, second, ..], _) if first.path == second.path => {
            Problem::new(format!("this file has {} twice", quoted(&first.pointer())))
        }
        ([], None) => {
            Problem::new("a .json file of readings must hold an array of objects, as in [{...}, {...}]")
                .help("put [ and ] around the readings, or put one on each line and end the file's name with .jsonl")
        }
        ([], Some(pointer)) => Problem::new(format!("there is no array at {}", quoted(pointer)))
            .maybe_help((!choices.is_empty()).then(|| format!("did you mean {choices}?"))),
        _ => Problem::new("this file has several arrays of objects")
            .help(format!("say which one holds the readings, with --rows or with `rows` for this set in the config: {choices}")),
    };
    Err(problem.at(set.place().at(1)))
}

struct FoundArray {
    /// The parts of its JSON pointer, escaped as they are there.
    path: Vec<String>,
    offset: usize,
    holds_objects: bool,
}

impl FoundArray {
    fn pointer(&self) -> String {
        joined(self.path.iter().map(|part| format!("/{part}")), "")
    }
}

/// A walk through a whole file. It notes the arrays of objects, and the array that was asked for.
struct ArraySearch<'a> {
    cursor: &'a mut JsonCursor,
    wanted_path: Option<&'a [String]>,
    /// Where the walk is now.
    path: Vec<String>,
    found: Vec<FoundArray>,
}

impl ArraySearch<'_> {
    fn walk_value(&mut self) -> Result<(), Problem> {
        match self.cursor.peek()? {
            Some(b'{') if self.path.len() < MOST_DEPTH => self.walk_object(),
            Some(b'[') if self.path.len() < MOST_DEPTH => self.walk_array(),
            _ => self.skip_value(),
        }
    }

    fn skip_value(&mut self) -> Result<(), Problem> {
        self.cursor.take_value()?;
        Ok(())
    }

    fn walk_child(&mut self, path_part: String) -> Result<(), Problem> {
        self.path.push(path_part);
        self.walk_value()?;
        self.path.pop();
        Ok(())
    }

    fn walk_object(&mut self) -> Result<(), Problem> {
        self.cursor.expect(b'{')?;
        let mut has_next = !self.cursor.skip_if(b'}')?;
        while has_next {
            let key_text = String::from_utf8_lossy(self.cursor.take_value()?);
            let Ok(key) = serde_json::from_str::<String>(&key_text) else {
                return Err(self.cursor.problem("this is not valid JSON: a key must be text in quotes"));
            };
            self.cursor.expect(b':')?;
            // A JSON pointer escapes these two characters.
            self.walk_child(key.replace('~', "~0").replace('/', "~1"))?;
            has_next = self.cursor.has_next(b'}')?;
        }
        Ok(())
    }

    /// An item is entered only on the way to the array that was asked for, since a reading may have lists of its own.
    fn walk_array(&mut self) -> Result<(), Problem> {
        let offset = self.cursor.offset();
        self.cursor.expect(b'[')?;
        let holds_objects = self.cursor.peek()? == Some(b'{');
        let is_wanted = self.wanted_path == Some(&self.path[..]);
        if is_wanted || (holds_objects && self.found.len() < MOST_ARRAYS_NOTED) {
            self.found.push(FoundArray { path: self.path.clone(), offset, holds_objects });
        }
        let wanted_index = self.wanted_index();
        let mut index = 0;
        let mut has_next = !self.cursor.skip_if(b']')?;
        while has_next {
            if wanted_index == Some(index) {
                self.walk_child(index.to_string())?;
            } else {
                self.skip_value()?;
            }
            has_next = self.cursor.has_next(b']')?;
            index += 1;
        }
        Ok(())
    }

    /// The item of the current array through which the wanted path leads.
    fn wanted_index(&self) -> Option<usize> {
        let rest_of_path = self.wanted_path?.strip_prefix(&self.path[..])?;
        rest_of_path.first()?.parse().ok()
    }
}
