//! Values as other programs get them: plain JSON, with every digit kept.

use super::cell::Cell;
use crate::number::Number;
use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

/// Serializes a number, a cell or a record as ordinary JSON. Their own `Serialize` is for our temporary files.
pub struct AsJson<'a, T: ?Sized>(pub &'a T);

impl Serialize for AsJson<'_, Number> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_i64() {
            Some(whole) => serializer.serialize_i64(whole),
            None => {
                RawValue::from_string(self.0.to_decimal()).map_err(S::Error::custom)?.serialize(serializer)
            }
        }
    }
}

impl Serialize for AsJson<'_, Cell> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Cell::Blank => serializer.serialize_none(),
            Cell::Number(number) => AsJson(number).serialize(serializer),
            Cell::Shown(written) | Cell::NumberWithTrailingZero(written) => {
                AsJson(&written.value).serialize(serializer)
            }
            Cell::Bool(flag) => serializer.serialize_bool(*flag),
            Cell::List(items) => serializer.collect_seq(items.iter().map(AsJson)),
            Cell::Record(fields) => AsJson(&fields[..]).serialize(serializer),
            Cell::Text(_) | Cell::Between(..) | Cell::Unknown => serializer.collect_str(self.0),
        }
    }
}

/// Writes an object, without the members that are blank.
impl Serialize for AsJson<'_, [(String, Cell)]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let members = self.0.iter().filter(|(_, cell)| *cell != Cell::Blank);
        serializer.collect_map(members.map(|(name, cell)| (name, AsJson(cell))))
    }
}
