//! Matching the members of one JSON object to the suite's slots.

use crate::formats::Needs;
use crate::rows::{RowCells, RowReader, group_into_tries};
use engine::base::json::{Json, Value};
use engine::base::names::{closest, fold_name};
use engine::base::problem::Problem;
use engine::schema::RawCell;
use std::collections::BTreeMap;

/// Whether the member with this key is an output, or has one inside it.
pub(crate) fn holds_output(reader: &RowReader, key: &str) -> bool {
    let mut paths = reader.schema.outputs.iter().filter_map(|output| output.field.from.as_ref());
    reader.is_output(key) || paths.any(|path| fold_name(&path[0]) == fold_name(key))
}

pub(super) struct Members<'j> {
    /// For each try, the value in each slot.
    pub tries: Vec<Vec<Option<&'j Json<'j>>>>,
    /// The keys and values of the members that fill no slot.
    pub unmatched: Vec<&'j (String, Json<'j>)>,
}

impl<'j> Members<'j> {
    /// A problem comes with the value at fault.
    pub fn of(object: &'j Json<'j>, reader: &RowReader) -> Result<Self, (Problem, &'j Json<'j>)> {
        let Value::Object(members) = &object.value else {
            return Err((Problem::new("a reading must be an object, as in {\"name\": 1}"), object));
        };
        // The config may give a field a path into the object, such as `stats/STR`.
        let path_of = |slot| reader.field(slot).and_then(|field| field.from.as_deref());
        let mut by_slot: Vec<_> =
            (0..reader.slot_count()).map(|slot| follow_path(object, path_of(slot)?)).collect();
        let mut unmatched = Vec::new();
        let mut numbered = BTreeMap::new();
        for member in members {
            let (key, value) = member;
            let starts_path_of =
                |slot| path_of(slot).is_some_and(|path| fold_name(&path[0]) == fold_name(key));
            let slots = reader.slots_called(key);
            if slots.is_empty() && !(0..by_slot.len()).any(starts_path_of) {
                unmatched.push(member);
                if let Some(numbered_slot) = reader.numbered_slot(key) {
                    numbered.insert(numbered_slot, value);
                }
            }
            for &slot in slots {
                match by_slot[slot] {
                    // The path leads through this member, and has already found the value inside it.
                    Some(_) if starts_path_of(slot) => {}
                    Some(earlier) if earlier.text != value.text => {
                        let message = format!("this reading gives `{}` twice", reader.slot_name(slot));
                        return Err((Problem::new(message), value));
                    }
                    _ => by_slot[slot] = Some(value),
                }
            }
        }
        if numbered.is_empty() {
            return Ok(Self { tries: vec![by_slot], unmatched });
        }
        let tries = group_into_tries(reader, by_slot, &numbered);
        let is_in_a_try =
            |value: &Json| tries.iter().flatten().flatten().any(|used| std::ptr::eq(*used, value));
        unmatched.retain(|(_, value)| !is_in_a_try(value));
        Ok(Self { tries, unmatched })
    }

    /// Whether the object has no key for an output, and so tells of some other event. Where a formula looks back, one
    /// that has every input still counts as a row.
    pub fn is_of_other_kind(&self, reader: &RowReader) -> bool {
        let has_member = |slot: usize| self.tries.iter().any(|values| values[slot].is_some());
        let has_misspelt =
            |slot: usize| self.unmatched.iter().any(|(key, _)| self.is_misspelling_of(slot, key, reader));
        let inputs = 0..reader.schema.inputs.len();
        let has_inputs = inputs.clone().any(has_member)
            && inputs.filter(|slot| reader.needs_column(*slot)).all(has_member);
        let may_be_row =
            || has_inputs && (reader.schema.looks_back() || reader.output_slots().any(has_misspelt));
        !reader.output_slots().any(has_member) && !may_be_row()
    }

    pub fn cells(&self) -> RowCells<'j> {
        let cells_of = |values: &Vec<Option<&'j Json<'j>>>| {
            values.iter().map(|value| value.map_or(RawCell::BLANK, to_raw)).collect()
        };
        let texts = self.unmatched.iter().filter(|(_, json)| matches!(json.value, Value::String(_)));
        RowCells {
            tries: self.tries.iter().map(cells_of).collect(),
            unmatched: texts.map(|(_, json)| to_raw(json)).collect(),
        }
    }

    /// Whether the slot has no member, and this unmatched key may be a misspelling of its name.
    pub fn is_misspelling_of(&self, slot: usize, key: &str, reader: &RowReader) -> bool {
        self.tries[0][slot].is_none() && closest(key, reader.slot_names(slot)).is_some()
    }
}

fn follow_path<'a, 'j>(mut json: &'a Json<'j>, path: &[String]) -> Option<&'a Json<'j>> {
    for part in path {
        json = match &json.value {
            Value::Array(items) => items.get(part.parse::<usize>().ok()?)?,
            Value::Object(members) => {
                let exact = members.iter().find(|(key, _)| key == part);
                let (_, value) =
                    exact.or_else(|| members.iter().find(|(key, _)| fold_name(key) == fold_name(part)))?;
                value
            }
            _ => return None,
        };
    }
    Some(json)
}

pub(super) fn to_raw<'a>(json: &'a Json) -> RawCell<'a> {
    match &json.value {
        Value::Null => RawCell::BLANK,
        Value::Bool(flag) => RawCell::Bool(*flag),
        Value::Number => RawCell::Number(json.text.into()),
        Value::String(text) => RawCell::text(text),
        Value::Array(items) => RawCell::List(items.iter().map(to_raw).collect()),
        Value::Object(members) => {
            RawCell::Object(members.iter().map(|(key, value)| (key.clone(), to_raw(value))).collect())
        }
        Value::TooDeep => RawCell::Unusable("this value is nested too deeply".to_owned()),
    }
}
