//! Finds a table's row for each lane's keys.

use super::fault::{Cause, Fault, MissingKey, OriginId};
use super::register::{Lanes, common_width};
use crate::number::{Number, NumberModel};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where to look for a row when no key equals the number sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Below,
    Above,
}

#[derive(Debug)]
pub struct TableIndex {
    /// An index into the checked tree's tables.
    pub table: usize,
    search: Search,
}

#[derive(Debug)]
enum Search {
    Exact(RowsByKeys),
    /// The table has one key, which rises from row to row.
    Nearest {
        keys: Vec<Number>,
        side: Side,
    },
}

#[derive(Debug)]
struct RowsByKeys {
    rows: FxHashMap<Vec<Number>, u32>,
    /// The same rows, faster to find, if the table has one key and that is always a whole number or a text.
    rows_by_code: Option<FxHashMap<i64, u32>>,
    /// Each key's position, paired with each value that some row has for that key.
    key_values: FxHashSet<(usize, Number)>,
}

impl TableIndex {
    /// A key that is a text is given as its code.
    pub fn by_keys(table: usize, rows: FxHashMap<Vec<Number>, u32>) -> Self {
        let key_values = rows.keys().flat_map(|keys| keys.iter().cloned().enumerate()).collect();
        let rows_by_code = rows
            .iter()
            .map(|(keys, row)| if let [key] = &keys[..] { Some((key.to_i64()?, *row)) } else { None })
            .collect();
        Self { table, search: Search::Exact(RowsByKeys { rows, rows_by_code, key_values }) }
    }

    /// `keys` holds each row's key, and must rise.
    pub fn by_nearest_key(table: usize, keys: Vec<Number>, side: Side) -> Self {
        Self { table, search: Search::Nearest { keys, side } }
    }

    /// Each lane's row, or a fault where there is none.
    pub fn look_up(&self, sought: &[&Lanes], model: NumberModel, origin: OriginId) -> Lanes {
        match &self.search {
            Search::Exact(rows) => rows.look_up(sought, model, origin),
            Search::Nearest { keys, side } => nearest_rows(keys, *side, sought[0], model, origin),
        }
    }
}

impl RowsByKeys {
    fn look_up(&self, keys: &[&Lanes], model: NumberModel, origin: OriginId) -> Lanes {
        let found_or_fault = |row: Option<&u32>, lane| match row {
            Some(row) => Ok(i64::from(*row)),
            None => Err(Fault::new(Cause::NoRow(self.missing_key(keys, lane, model)), origin)),
        };
        if let (Some(rows), Some((codes, 1))) = (&self.rows_by_code, keys[0].numerators()) {
            let in_lane = |lane: usize| found_or_fault(rows.get(&codes[lane]), lane);
            return Lanes::lane_by_lane(codes.len(), 0, in_lane, Lanes::codes);
        }
        let in_lane = |lane| {
            let lanes_keys: Vec<Number> = keys.iter().map(|key| key.number(lane, model)).collect();
            found_or_fault(self.rows.get(&lanes_keys), lane)
        };
        Lanes::lane_by_lane(common_width(keys), 0, in_lane, Lanes::codes)
    }

    /// The first of the lane's keys that no row has. There is none if only their combination is missing.
    fn missing_key(&self, keys: &[&Lanes], lane: usize, model: NumberModel) -> Option<MissingKey> {
        let mut lanes_keys = keys.iter().map(|key| key.number(lane, model)).enumerate();
        let (position, value) = lanes_keys.find(|key| !self.key_values.contains(key))?;
        MissingKey::new(position, &value)
    }
}

fn nearest_rows(keys: &[Number], side: Side, sought: &Lanes, model: NumberModel, origin: OriginId) -> Lanes {
    let in_lane = |lane| {
        let number = sought.number(lane, model);
        let row = match side {
            Side::Below => keys.partition_point(|key| *key <= number).checked_sub(1),
            Side::Above => Some(keys.partition_point(|key| *key < number).min(keys.len().saturating_sub(1))),
        };
        match row {
            Some(row) => Ok(row as i64),
            None => Err(Fault::new(Cause::BelowKeys(MissingKey::new(0, &number)), origin)),
        }
    };
    Lanes::lane_by_lane(sought.len(), 0, in_lane, Lanes::codes)
}
