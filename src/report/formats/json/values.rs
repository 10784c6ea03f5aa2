//! Numbers, cells and objects, as reports write them.

use engine::number::Number;
use engine::schema::{AsJson, Cell};
use serde::{Serialize, Serializer};

/// A cell whose numbers keep every digit. A blank is `null`.
pub struct CellJson(pub Cell);

impl CellJson {
    pub fn of(cell: &Cell) -> Self {
        Self(cell.clone())
    }

    pub fn number(number: &Number) -> Self {
        Self(Cell::Number(number.clone()))
    }

    /// An object with a key for each of the cells that is not blank.
    pub fn record(cells: &[(String, Cell)]) -> Self {
        Self(Cell::Record(cells.into()))
    }
}

impl Serialize for CellJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AsJson(&self.0).serialize(serializer)
    }
}

/// A float cut to 13 significant digits, since those after them depend on the order of additions.
#[derive(Clone, Copy)]
pub struct Float(pub f64);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        format!("{:.12e}", self.0).parse::<f64>().ok().serialize(serializer)
    }
}

/// An object whose keys come from the user, such as the names of outputs. They stay in their order.
pub struct Object<T>(Vec<(String, T)>);

impl<T> Object<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<K: Into<String>, T> FromIterator<(K, T)> for Object<T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(members: I) -> Self {
        Self(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

impl<T: Serialize> Serialize for Object<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// For `skip_serializing_if`.
pub fn is_false(flag: &bool) -> bool {
    !flag
}

/// For `skip_serializing_if`.
pub fn is_zero(count: &u64) -> bool {
    *count == 0
}
