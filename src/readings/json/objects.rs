//! One JSON object as a row.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::array::Item;
use crate::piece::Piece;
use crate::row_kind::{RowCells, RowKind, Spot};
use crate::rows::RowReader;
use crate::set::Set;
use crate::statistics::Statistic;
use engine::base::json::{Json, Value, offset_in};
use engine::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use engine::base::names::{closest, fold};
use engine::base::problem::Problem;
use engine::base::source::{BAD_TEXT, find_bad_text};
use engine::schema::Raw;
use engine::tables::{ENCODING_HELP, count_lines};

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

fn locate(set: &Set, item: &Item, problem: Problem, span: Range<usize>) -> Problem {
    let line = item.line + count_lines(&item.text.as_bytes()[..span.start]);
    problem.at(set.place().at(line)).quoting(&item.text, span)
}

pub(super) fn parse<'a>(set: &Set, item: &'a Item) -> Result<Json<'a>, Problem> {
    match find_bad_text(&item.text) {
        _ if item.text.len() > RECORD_BYTES => Err(locate(set, item, Problem::new(RECORD_TOO_LONG), 0..1)),
        Some(at) => Err(locate(set, item, Problem::new(BAD_TEXT).help(ENCODING_HELP), at..at + 3)),
        None => Json::parse(&item.text)
            .map_err(|error| locate(set, item, Problem::new(error.message), error.span)),
    }
}

/// An object's members, matched to the reader's slots.
struct Members<'j> {
    /// For each try, by slot.
    tries: Vec<Vec<Option<&'j Json<'j>>>>,
    unknown: Vec<&'j (String, Json<'j>)>,
}

impl<'j> Members<'j> {
    /// A problem comes with the value at fault.
    fn of(json: &'j Json<'j>, reader: &RowReader) -> Result<Self, (Problem, &'j Json<'j>)> {
        let Value::Object(members) = &json.value else {
            return Err((Problem::new("a reading is an object, as in {\"name\": 1}"), json));
        };
        let pointer = |slot| reader.field(slot).and_then(|field| field.from.as_deref());
        let mut found: Vec<_> = (0..reader.slot_count()).map(|slot| follow(json, pointer(slot)?)).collect();
        let (mut unknown, mut numbered) = (Vec::new(), BTreeMap::new());
        for member @ (key, value) in members {
            let leads_to = |slot| pointer(slot).is_some_and(|pointer| fold(&pointer[0]) == fold(key));
            let slots = reader.slots_called(key);
            if slots.is_empty() && !(0..found.len()).any(leads_to) {
                unknown.push(member);
                numbered.extend(reader.numbered(key).map(|own| (own, value)));
            }
            for &slot in slots {
                match found[slot] {
                    Some(_) if leads_to(slot) => {}
                    Some(other) if other.text != value.text => {
                        return Err((
                            Problem::new(format!("this reading gives `{}` twice", reader.slot_name(slot))),
                            value,
                        ));
                    }
                    _ => found[slot] = Some(value),
                }
            }
        }
        if numbered.is_empty() {
            return Ok(Self { tries: vec![found], unknown });
        }
        let tries = reader.place_tries(found, &numbered);
        unknown.retain(|(_, value)| !tries.iter().flatten().flatten().any(|own| std::ptr::eq(*own, value)));
        Ok(Self { tries, unknown })
    }

    fn cells(&self) -> RowCells<'j> {
        let tries = self
            .tries
            .iter()
            .map(|own| own.iter().map(|json| json.map_or(Raw::BLANK, to_raw)).collect())
            .collect();
        let texts = self.unknown.iter().filter(|(_, value)| matches!(value.value, Value::String(_)));
        RowCells { tries, others: texts.map(|(_, value)| to_raw(value)).collect() }
    }

    /// Whether the slot has no member, and this unknown key may be a slip for it.
    fn is_slip_for(&self, slot: usize, key: &str, reader: &RowReader) -> bool {
        self.tries[0][slot].is_none() && closest(key, reader.slot_names(slot)).is_some()
    }
}

pub(super) fn sorted<'j>(json: &'j Json<'j>, reader: &RowReader) -> Option<RowCells<'j>> {
    Members::of(json, reader).ok().map(|members| members.cells())
}

pub(super) struct Objects<'a> {
    set: &'a Set,
    reader: &'a RowReader,
    pub piece: Piece,
    /// Unknown keys that have been looked at for a likely slip.
    considered: HashSet<String>,
}

impl<'a> Objects<'a> {
    pub fn new(set: &'a Arc<Set>, reader: &'a RowReader) -> Self {
        Self { set, reader, piece: Piece::new(set), considered: HashSet::new() }
    }

    /// `summary` tells whether the object sums up those before it.
    pub fn read(&mut self, item: &Item, summary: &dyn Fn() -> Option<Statistic>) {
        let (set, reader) = (self.set, self.reader);
        let Some(json) = self.piece.problems.keep(parse(set, item)) else { return };
        let about = |problem, at: &Json| locate(set, item, problem, offset_in(&item.text, at.text));
        let members = Members::of(&json, reader).map_err(|(problem, at)| about(problem, at));
        let Some(members) = self.piece.problems.keep(members) else { return };
        let cells = members.cells();
        let kind = match reader.kind_of(&cells, if reader.may_be_summary(&cells) { summary() } else { None })
        {
            // There is no header to say that these keys are all wrong.
            RowKind::Template if members.tries[0].iter().all(Option::is_none) => RowKind::Unseen,
            other => other,
        };
        if !matches!(kind, RowKind::Faulty(_)) {
            for (key, value) in members.unknown.iter().filter(|(key, _)| self.considered.insert(key.clone()))
            {
                let slots = (0..reader.slot_count()).filter(|slot| members.is_slip_for(*slot, key, reader));
                self.piece.problems.extend(
                    slots
                        .filter_map(|slot| reader.near_miss(slot, key))
                        .chain(reader.unread_try(key))
                        .map(|warning| about(warning, value)),
                );
            }
        }
        let place = |spot: Option<Spot>, problem: Problem| {
            let Some(Spot { try_index, slot }) = spot else { return about(problem, &json) };
            let slip = members.unknown.iter().find(|(key, _)| members.is_slip_for(slot, key, reader));
            let help = slip.map(|(key, _)| format!("did you mean `{}` by `{key}`?", reader.slot_name(slot)));
            about(problem.maybe_help(help), members.tries[try_index][slot].unwrap_or(&json))
        };
        for row in self.piece.settle(item.line, kind, place) {
            self.piece.push(&reader.schema, item.line, row);
        }
    }
}
