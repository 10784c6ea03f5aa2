//! Finding the array of readings in a JSON file, and going through its items.

use super::cursor::Cursor;
use crate::set::Set;
use engine::base::problem::Problem;
use engine::base::wording::{joined, listed, quoted};

/// How deep inside other objects an array is looked for.
const DEPTH: usize = 32;
const ARRAYS_KEPT: usize = 20;

struct Array {
    /// The parts of its pointer, as they are written there.
    path: Vec<String>,
    offset: usize,
    holds_objects: bool,
}

impl Array {
    fn pointer(&self) -> String {
        joined(self.path.iter().map(|part| format!("/{part}")), "")
    }
}

/// A walk through a whole file, which notes the arrays of objects and the one that was asked for.
struct Search<'a> {
    cursor: &'a mut Cursor,
    wanted: Option<Vec<String>>,
    path: Vec<String>,
    arrays: Vec<Array>,
}

impl Search<'_> {
    fn value(&mut self) -> Result<(), Problem> {
        match self.cursor.peek()? {
            Some(b'{') if self.path.len() < DEPTH => self.object(),
            Some(b'[') if self.path.len() < DEPTH => self.array(),
            _ => self.cursor.value().map(drop),
        }
    }

    fn inside(&mut self, part: String) -> Result<(), Problem> {
        self.path.push(part);
        self.value()?;
        self.path.pop();
        Ok(())
    }

    fn object(&mut self) -> Result<(), Problem> {
        self.cursor.expect(b'{')?;
        let mut has_next = !self.cursor.take(b'}')?;
        while has_next {
            let key = serde_json::from_str::<String>(&String::from_utf8_lossy(self.cursor.value()?));
            let key = key.map_err(|_| {
                self.cursor.problem(0, "this is not valid JSON: a key must be text in quotes")
            })?;
            self.cursor.expect(b':')?;
            self.inside(key.replace('~', "~0").replace('/', "~1"))?;
            has_next = self.cursor.has_next(b'}')?;
        }
        Ok(())
    }

    /// What lies inside an array is looked at only on the way to the one asked for, since a reading may have lists of its own.
    fn array(&mut self) -> Result<(), Problem> {
        let offset = self.cursor.offset();
        self.cursor.expect(b'[')?;
        let holds_objects = self.cursor.peek()? == Some(b'{');
        if self.wanted.as_ref() == Some(&self.path) || (holds_objects && self.arrays.len() < ARRAYS_KEPT) {
            self.arrays.push(Array { path: self.path.clone(), offset, holds_objects });
        }
        let next_part = self
            .wanted
            .as_ref()
            .and_then(|wanted| wanted.strip_prefix(&self.path[..])?.first()?.parse::<usize>().ok());
        let (mut has_next, mut index) = (!self.cursor.take(b']')?, 0);
        while has_next {
            if next_part == Some(index) {
                self.inside(index.to_string())?
            } else {
                self.cursor.value().map(drop)?
            }
            (has_next, index) = (self.cursor.has_next(b']')?, index + 1);
        }
        Ok(())
    }
}

fn expect_end(cursor: &mut Cursor) -> Result<(), Problem> {
    if cursor.peek()?.is_none() {
        return Ok(());
    }
    Err(cursor
        .problem(0, "this is not valid JSON: more follows its end")
        .help("for one object on each line, name the file .jsonl"))
}

/// The offset of the array of readings.
fn locate(set: &Set, cursor: &mut Cursor) -> Result<usize, Problem> {
    let wanted: Option<Vec<String>> = set
        .facts
        .rows
        .as_ref()
        .map(|pointer| pointer.split('/').filter(|part| !part.is_empty()).map(String::from).collect());
    let mut search = Search { cursor, wanted, path: Vec::new(), arrays: Vec::new() };
    search.value()?;
    expect_end(search.cursor)?;
    let chosen: Vec<&Array> = search
        .arrays
        .iter()
        .filter(|array| search.wanted.as_ref().is_none_or(|wanted| *wanted == array.path))
        .collect();
    let others = listed(
        search.arrays.iter().filter(|array| array.holds_objects).map(|array| quoted(&array.pointer())),
        "or",
    );
    let problem = match (&chosen[..], &set.facts.rows) {
        ([only], _) => return Ok(only.offset),
        ([first, second, ..], _) if first.path == second.path => {
            Problem::new(format!("this file has {} twice", quoted(&first.pointer())))
        }
        ([], None) => {
            Problem::new("a .json file of readings holds an array of objects, as in [{...}, {...}]")
                .help("put the readings in [ ], or one on each line of a file named .jsonl")
        }
        ([], Some(pointer)) => Problem::new(format!("there is no array at {}", quoted(pointer)))
            .maybe_help((!others.is_empty()).then(|| format!("did you mean {others}?"))),
        (_, _) => Problem::new("this file has several arrays of objects")
            .help(format!("say where the readings are, with --rows or the set's `rows`: {others}")),
    };
    Err(problem.at(set.place().at(1)))
}

pub struct Item {
    /// In the file, as UTF-8.
    pub offset: usize,
    pub line: u64,
    pub text: String,
}

/// Ends after its first problem.
pub struct Items {
    cursor: Cursor,
    /// The offset just inside the array's bracket.
    pub start: usize,
    is_whole_file: bool,
    has_begun: bool,
    has_ended: bool,
}

impl Items {
    pub fn open(set: &Set) -> Result<Self, Problem> {
        let mut cursor = Cursor::open(set)?;
        let is_whole_file = cursor.peek()? == Some(b'[') && set.facts.rows.is_none();
        if !is_whole_file {
            let offset = locate(set, &mut cursor)?;
            cursor = Cursor::open(set)?;
            cursor.skip_to(offset)?;
        }
        cursor.expect(b'[')?;
        Ok(Self { start: cursor.offset(), cursor, is_whole_file, has_begun: false, has_ended: false })
    }

    fn item(&mut self) -> Result<Option<Item>, Problem> {
        let has_next = if std::mem::replace(&mut self.has_begun, true) {
            self.cursor.has_next(b']')?
        } else {
            !self.cursor.take(b']')?
        };
        if !has_next {
            return if self.is_whole_file { expect_end(&mut self.cursor).map(|()| None) } else { Ok(None) };
        }
        self.cursor.peek()?;
        let (offset, line) = (self.cursor.offset(), self.cursor.line);
        Ok(Some(Item { offset, line, text: String::from_utf8_lossy(self.cursor.value()?).into_owned() }))
    }
}

impl Iterator for Items {
    type Item = Result<Item, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.has_ended { None } else { self.item().transpose() };
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}
