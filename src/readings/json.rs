//! JSON arrays and JSON Lines. Values stay as text, so that no number passes through a float.

use super::chunks::Chunks;
use super::piece::{Job, Jobs, Piece};
use super::rows::RowReader;
use super::set::Set;
use crate::base::json::{Json, JsonError, Value, offset_in};
use crate::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use crate::base::names::{closest, fold};
use crate::base::problem::{Problem, Problems};
use crate::base::source::{BAD_TEXT, Source, find_bad_text};
use crate::columns::BATCH_ROWS;
use crate::schema::Raw;
use crate::system::files::{cannot, open_text};
use crate::tables::{ENCODING_HELP, count_lines, lines};
use std::collections::HashSet;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

pub(super) fn line_jobs(set: Arc<Set>, reader: RowReader) -> Result<Jobs, Problems> {
    let reader = Arc::new(reader);
    Ok(Box::new(Chunks::open(&set)?.map(move |chunk| {
        let (set, reader) = (set.clone(), reader.clone());
        Box::new(move || {
            let chunk = match chunk {
                Ok(chunk) => chunk,
                Err(problem) => return vec![Piece::failed(&set, problem)],
            };
            let mut objects = Objects::new(&set, &reader);
            for (line, text) in
                lines(&chunk.text(), chunk.first_line).filter(|(_, text)| !text.trim().is_empty())
            {
                objects.read(text, 0..text.len(), line);
            }
            vec![Piece { bytes: chunk.bytes.len() as u64, ..objects.piece }]
        }) as Job
    })))
}

/// The file, and where each item of its array lies.
pub(super) fn array(set: &Set) -> Result<(Source, Vec<Range<usize>>), Problem> {
    let mut bytes = Vec::new();
    let read = open_text(&set.path, set.facts.encoding).and_then(|mut reader| reader.read_to_end(&mut bytes));
    read.map_err(|error| cannot("read", &set.name, &error))?;
    let source = Source::new(&set.name, String::from_utf8_lossy(&bytes));
    let text = &source.text;
    let items: Vec<&serde_json::value::RawValue> = serde_json::from_str(text).map_err(|error| {
        let error = JsonError::from_serde(text, &error);
        match find_bad_text(text) {
            Some(at) => source.problem(at..at + 1, BAD_TEXT).help(ENCODING_HELP),
            None if text.trim_start().starts_with('[') => source.problem(error.span, error.message),
            None => source
                .problem(
                    0..text.len(),
                    "a .json file of readings holds an array of objects, as in [{...}, {...}]",
                )
                .help("for one object on each line, name the file .jsonl"),
        }
    })?;
    let spans = items.iter().map(|item| offset_in(text, item.get())).collect();
    Ok((source, spans))
}

pub(super) fn array_jobs(set: Arc<Set>, reader: RowReader) -> Result<Jobs, Problems> {
    let shared = Arc::new((array(&set)?, reader));
    let count = shared.0.1.len();
    Ok(Box::new((0..count.max(1)).step_by(BATCH_ROWS).map(move |first| {
        let (set, shared) = (set.clone(), shared.clone());
        Box::new(move || {
            let ((source, spans), reader) = &*shared;
            let mut objects = Objects::new(&set, reader);
            for span in spans[first..].iter().take(BATCH_ROWS) {
                objects.read(&source.text, span.clone(), source.place(span.start).line.unwrap_or(1));
                objects.piece.bytes += span.len() as u64;
            }
            vec![objects.piece]
        }) as Job
    })))
}

pub(super) fn to_raw<'a>(json: &'a Json) -> Raw<'a> {
    match &json.value {
        Value::Null => Raw::BLANK,
        Value::Bool(flag) => Raw::Bool(*flag),
        Value::Number => Raw::Number(json.text.into()),
        Value::String(text) => Raw::text(text),
        Value::Array(items) => Raw::List(items.iter().map(to_raw).collect()),
        Value::Object(members) => {
            Raw::Object(members.iter().map(|(key, value)| (key.clone(), to_raw(value))).collect())
        }
        Value::TooDeep => Raw::Unusable("this value is nested too deeply".to_owned()),
    }
}

fn follow<'a, 'j>(json: &'a Json<'j>, pointer: &[String]) -> Option<&'a Json<'j>> {
    pointer.iter().try_fold(json, |json, part| match &json.value {
        Value::Array(items) => items.get(part.parse::<usize>().ok()?),
        Value::Object(members) => {
            let exact = members.iter().find(|(key, _)| key == part);
            exact.or_else(|| members.iter().find(|(key, _)| fold(key) == fold(part))).map(|(_, value)| value)
        }
        _ => None,
    })
}

struct Objects<'a> {
    reader: &'a RowReader,
    piece: Piece,
    /// Unknown keys that have been looked at for a likely slip.
    considered: HashSet<String>,
}

impl<'a> Objects<'a> {
    fn new(set: &Arc<Set>, reader: &'a RowReader) -> Self {
        Self { reader, piece: Piece::new(set), considered: HashSet::new() }
    }

    fn read(&mut self, file: &str, span: Range<usize>, line: u64) {
        let (text, place) = (&file[span.clone()], self.piece.set.place());
        let locate = |problem: Problem, within: Range<usize>| {
            let line = line + count_lines(&text.as_bytes()[..within.start]);
            problem.at(place.at(line)).quoting(file, span.start + within.start..span.start + within.end)
        };
        let parsed = match find_bad_text(text) {
            _ if text.len() > RECORD_BYTES => Err(locate(Problem::new(RECORD_TOO_LONG), 0..1)),
            Some(at) => Err(locate(Problem::new(BAD_TEXT).help(ENCODING_HELP), at..at + 3)),
            None => Json::parse(text).map_err(|error| locate(Problem::new(error.message), error.span)),
        };
        let Some(json) = self.piece.problems.keep(parsed) else { return };
        let refuse = |problem, at: &Json| locate(problem, offset_in(text, at.text));
        let found = self.find_slots(&json).map_err(|(problem, at)| refuse(problem, at));
        let Some((found, unknown)) = self.piece.problems.keep(found) else { return };

        let slip_for = |slot: usize, key: &str| {
            found[slot].is_none() && closest(key, self.reader.slot_names(slot)).is_some()
        };
        match self.reader.read(&|slot| found[slot].map_or(Raw::BLANK, to_raw)) {
            Ok(row) => {
                for (key, value) in unknown.iter().filter(|(key, _)| self.considered.insert(key.clone())) {
                    let slots = (0..found.len()).filter(|slot| slip_for(*slot, key));
                    let warnings = slots.filter_map(|slot| self.reader.near_miss(slot, key));
                    warnings.for_each(|warning| self.piece.problems.push(refuse(warning, value)));
                }
                self.piece.push(&self.reader.schema, line, row);
            }
            Err(faults) => {
                for (slot, problem) in faults {
                    let slip = unknown.iter().find(|(key, _)| slip_for(slot, key));
                    let help = slip.map(|(key, _)| {
                        format!("did you mean `{}` by `{key}`?", self.reader.slot_name(slot))
                    });
                    self.piece.problems.push(refuse(problem.maybe_help(help), found[slot].unwrap_or(&json)));
                }
            }
        }
    }

    /// The value for each slot, and the members that are for none.
    fn find_slots<'j>(&self, json: &'j Json<'j>) -> Result<Found<'j>, (Problem, &'j Json<'j>)> {
        let Value::Object(members) = &json.value else {
            return Err((Problem::new("a reading is an object, as in {\"name\": 1}"), json));
        };
        let pointer = |slot| self.reader.field(slot).and_then(|field| field.from.as_deref());
        let mut found: Vec<_> =
            (0..self.reader.slot_count()).map(|slot| follow(json, pointer(slot)?)).collect();
        let mut unknown = Vec::new();
        for member @ (key, value) in members {
            let leads_to = |slot| pointer(slot).is_some_and(|pointer| fold(&pointer[0]) == fold(key));
            let slots = self.reader.slots_called(key);
            if slots.is_empty() && !(0..found.len()).any(leads_to) {
                unknown.push(member);
            }
            for &slot in slots {
                match found[slot] {
                    Some(_) if leads_to(slot) => {}
                    Some(other) if other.text != value.text => {
                        let message = format!("this reading gives `{}` twice", self.reader.slot_name(slot));
                        return Err((Problem::new(message), value));
                    }
                    _ => found[slot] = Some(value),
                }
            }
        }
        Ok((found, unknown))
    }
}

type Found<'j> = (Vec<Option<&'j Json<'j>>>, Vec<&'j (String, Json<'j>)>);
