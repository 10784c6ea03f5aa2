//! Finding the arrays of objects in a JSON file, and which of them holds the readings.

use super::cursor::JsonCursor;
use crate::headers::IsKnownName;
use crate::sets::Set;
use engine::base::advice::advice;
use engine::base::problem::Problem;
use engine::base::wording::{joined, listed, quoted, shell_word};
use std::collections::HashSet;

/// In a pointer, this stands for every item of an array, or every member of an object.
pub(super) const ANY_KEY: &str = "*";
/// An array that is nested more deeply than this is not found.
const MOST_DEPTH: usize = 32;
const MOST_ARRAYS_NOTED: usize = 200;
const MOST_ARRAYS_OFFERED: usize = 12;
/// Only the first items of an array are searched for keys and for further arrays.
const MOST_ITEMS_ENTERED: usize = 20;

/// A JSON pointer escapes two characters.
pub(super) fn escaped_key(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

#[derive(Clone)]
pub(super) struct FoundArray {
    /// The parts of its JSON pointer, escaped as they are there.
    pub path: Vec<String>,
    pub offset: usize,
    /// The keys of its first objects.
    keys: HashSet<String>,
    pub has_numbers: bool,
}

impl FoundArray {
    pub fn pointer(&self) -> String {
        format!("/{}", joined(&self.path, "/"))
    }

    pub fn has_many_parents(&self) -> bool {
        self.path.iter().any(|part| part == ANY_KEY)
    }

    fn is_inside(&self, other: &Self) -> bool {
        self.path.len() > other.path.len() && self.path.starts_with(&other.path)
    }
}

/// The arrays that the set's `rows` could name.
pub(super) fn arrays_in(set: &Set) -> Result<Vec<FoundArray>, Problem> {
    Ok(with_siblings_joined(&search(set, None)?))
}

/// The array that the set's `rows` names, or else the only one whose objects have an output. If the outputs are not
/// known yet, any number will do.
pub(super) fn find_array(set: &Set, is_output: Option<IsKnownName>) -> Result<FoundArray, Problem> {
    let wanted_path: Option<Vec<String>> = set
        .facts
        .rows
        .as_ref()
        .map(|pointer| pointer.split('/').filter(|part| !part.is_empty()).map(String::from).collect());
    if let Some(path) = wanted_path.clone().filter(|path| path.iter().any(|part| part == ANY_KEY)) {
        return Ok(FoundArray { path, offset: 0, keys: HashSet::new(), has_numbers: true });
    }
    let found = search(set, wanted_path.as_deref())?;
    let suits = |array: &&FoundArray| match (&wanted_path, is_output) {
        (Some(path), _) => array.path == *path,
        (None, Some(is_output)) => array.keys.iter().any(|key| is_output(key)),
        (None, None) => array.has_numbers,
    };
    let mut candidates: Vec<&FoundArray> = found.iter().filter(suits).collect();
    if candidates.is_empty() && wanted_path.is_none() {
        candidates = found.iter().collect();
    }
    let outermost: Vec<FoundArray> = candidates
        .iter()
        .filter(|array| !candidates.iter().any(|other| array.is_inside(other)))
        .map(|array| (*array).clone())
        .collect();
    let problem = match &outermost[..] {
        [only] => return Ok(only.clone()),
        [first, second, ..] if first.path == second.path => {
            Problem::new(format!("this file has {} twice", quoted(&first.pointer())))
        }
        [] if wanted_path.is_some() => return Err(no_array_at_pointer(set)),
        [] => return Err(Problem::new("a .json file of readings must hold an array of objects, as in [{...}, {...}]")
            .at(set.place().at(1)).help(advice("put [ and ] around the readings, or put one on each line; if each key of the file holds one reading, add --rows '/*'", "put [ and ] around the readings, or put one on each line"))),
        _ => {
            let mut choices = with_siblings_joined(&outermost);
            choices.retain(FoundArray::has_many_parents);
            choices.extend(outermost.iter().filter(|array| !array.has_many_parents()).cloned());
            Problem::new("this file has several arrays of objects").help(format!(
                "say which one holds the readings, with {}, or with `rows` for this set in the config",
                as_flags(&choices)
            ))
        }
    };
    Err(set.pointing_to_inspect(problem.at(set.place().at(1))))
}

pub(super) fn no_array_at_pointer(set: &Set) -> Problem {
    let arrays = arrays_in(set).unwrap_or_default();
    let problem = Problem::new(format!(
        "there is no array at {}",
        quoted(set.facts.rows.as_deref().unwrap_or_default())
    ))
    .maybe_help((!arrays.is_empty()).then(|| format!("did you mean {}?", as_flags(&arrays))));
    set.pointing_to_inspect(problem.at(set.place().at(1)))
}

fn as_flags(arrays: &[FoundArray]) -> String {
    listed(
        arrays
            .iter()
            .take(MOST_ARRAYS_OFFERED)
            .map(|array| format!("--rows {}", shell_word(&array.pointer()))),
        "or",
    )
}

/// Makes `/heroes/*/stats` of `/heroes/Ann/stats` and `/heroes/Bob/stats`, if their objects have the same keys.
fn with_siblings_joined(arrays: &[FoundArray]) -> Vec<FoundArray> {
    let mut joined: Vec<FoundArray> = Vec::new();
    for array in arrays {
        let differences = |other: &FoundArray| -> Vec<usize> {
            (0..array.path.len()).filter(|part| other.path[*part] != array.path[*part]).collect()
        };
        let is_sibling = |other: &&mut FoundArray| {
            other.path.len() == array.path.len() && other.keys == array.keys && differences(other).len() == 1
        };
        match joined.iter_mut().find(is_sibling) {
            Some(sibling) => {
                let part = differences(sibling)[0];
                sibling.path[part] = ANY_KEY.to_owned();
            }
            None => joined.push(array.clone()),
        }
    }
    joined
}

fn search(set: &Set, wanted_path: Option<&[String]>) -> Result<Vec<FoundArray>, Problem> {
    let mut search =
        ArraySearch { cursor: JsonCursor::open(set)?, wanted_path, path: Vec::new(), found: Vec::new() };
    search.walk_value(None)?;
    search.cursor.expect_end()?;
    Ok(search.found)
}

/// A walk through a whole file. It notes the arrays of objects, and the array that was asked for.
struct ArraySearch<'a> {
    cursor: JsonCursor,
    wanted_path: Option<&'a [String]>,
    /// Where the walk is now.
    path: Vec<String>,
    found: Vec<FoundArray>,
}

impl ArraySearch<'_> {
    /// `array` is the index in `found` of the array that the value is an item of.
    fn walk_value(&mut self, array: Option<usize>) -> Result<(), Problem> {
        match self.cursor.peek()? {
            Some(b'{') if self.path.len() < MOST_DEPTH => self.walk_object(array),
            Some(b'[') if self.path.len() < MOST_DEPTH => self.walk_array(),
            _ => self.cursor.take_value().map(|_| ()),
        }
    }

    fn walk_child(&mut self, path_part: String, array: Option<usize>) -> Result<(), Problem> {
        self.path.push(path_part);
        self.walk_value(array)?;
        self.path.pop();
        Ok(())
    }

    fn walk_object(&mut self, array: Option<usize>) -> Result<(), Problem> {
        self.cursor.expect(b'{')?;
        let mut has_next = !self.cursor.skip_if(b'}')?;
        while has_next {
            let key_text = String::from_utf8_lossy(self.cursor.take_value()?);
            let Ok(key) = serde_json::from_str::<String>(&key_text) else {
                return Err(self.cursor.problem("this is not valid JSON: a key must be text in quotes"));
            };
            self.cursor.expect(b':')?;
            if let Some(array) = array {
                self.found[array].has_numbers |= matches!(self.cursor.peek()?, Some(b'-' | b'0'..=b'9'));
                self.found[array].keys.insert(key.clone());
            }
            self.walk_child(escaped_key(&key), None)?;
            has_next = self.cursor.has_next(b'}')?;
        }
        Ok(())
    }

    fn walk_array(&mut self) -> Result<(), Problem> {
        let array = self.note_array()?;
        let wanted_index = self.wanted_index();
        let mut index = 0;
        let mut has_next = !self.cursor.skip_if(b']')?;
        while has_next {
            if wanted_index == Some(index) {
                self.walk_child(index.to_string(), None)?;
            } else if index < MOST_ITEMS_ENTERED && self.wanted_path.is_none() {
                self.walk_child(ANY_KEY.to_owned(), array)?;
            } else {
                self.cursor.take_value()?;
            }
            has_next = self.cursor.has_next(b']')?;
            index += 1;
        }
        Ok(())
    }

    /// Steps into an array, and returns its index in `found` if it is worth noting.
    fn note_array(&mut self) -> Result<Option<usize>, Problem> {
        let offset = self.cursor.offset();
        self.cursor.expect(b'[')?;
        if let Some(same) =
            self.found.iter().position(|array| array.has_many_parents() && array.path == self.path)
        {
            return Ok(Some(same));
        }
        let holds_objects = self.cursor.peek()? == Some(b'{');
        if self.wanted_path != Some(&self.path[..])
            && !(holds_objects && self.found.len() < MOST_ARRAYS_NOTED)
        {
            return Ok(None);
        }
        self.found.push(FoundArray {
            path: self.path.clone(),
            offset,
            keys: HashSet::new(),
            has_numbers: false,
        });
        Ok(Some(self.found.len() - 1))
    }

    /// The item of the current array through which the wanted path leads.
    fn wanted_index(&self) -> Option<usize> {
        let rest_of_path = self.wanted_path?.strip_prefix(&self.path[..])?;
        rest_of_path.first()?.parse().ok()
    }
}
