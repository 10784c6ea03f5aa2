//! The readings that are one edit away from a reading: one input, or one field of one list's item.

use engine::number::Number;
use engine::schema::{Cell, Field, Kind, Schema};
use std::collections::{BTreeMap, BTreeSet};

/// Where in a reading a single value stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub input: usize,
    /// For a list: the item, and for a record its field.
    pub item: Option<(usize, Option<usize>)>,
}

impl Spot {
    pub fn all(reading: &[Cell]) -> Vec<Self> {
        let of_item = |(item, cell): (usize, &Cell)| match cell {
            Cell::Record(fields) => (0..fields.len()).map(|field| Some((item, Some(field)))).collect(),
            _ => vec![Some((item, None))],
        };
        let of_input = |(input, cell): (usize, &Cell)| {
            let items: Vec<_> = if let Cell::List(items) = cell {
                items.iter().enumerate().flat_map(of_item).collect()
            } else {
                vec![None]
            };
            items.into_iter().map(move |item| Self { input, item })
        };
        reading.iter().enumerate().flat_map(of_input).collect()
    }

    /// The same for every item of a list.
    pub fn column(self) -> (usize, Option<usize>) {
        (self.input, self.item.and_then(|(_, field)| field))
    }

    pub fn field(self, schema: &Schema) -> &Field {
        match (&schema.inputs[self.input].kind, self.column().1) {
            (Kind::List(element), Some(field)) if let Kind::Record(fields) = &element.kind => &fields[field],
            (Kind::List(element), _) => element,
            _ => &schema.inputs[self.input],
        }
    }

    /// The whole input, or for a list the whole item.
    pub fn holder(self, reading: &[Cell]) -> &Cell {
        match (&reading[self.input], self.item) {
            (Cell::List(items), Some((item, _))) => &items[item],
            (whole, _) => whole,
        }
    }

    pub fn get(self, reading: &[Cell]) -> &Cell {
        match (self.holder(reading), self.column().1) {
            (Cell::Record(fields), Some(field)) => &fields[field].1,
            (whole, _) => whole,
        }
    }

    pub fn with(self, reading: &[Cell], value: Cell) -> Vec<Cell> {
        let mut edited = reading.to_vec();
        edited[self.input] = match (&reading[self.input], self.item) {
            (Cell::List(items), Some((item, field))) => {
                let mut items = items.to_vec();
                match (&mut items[item], field) {
                    (Cell::Record(fields), Some(field)) => std::sync::Arc::make_mut(fields)[field].1 = value,
                    (whole, _) => *whole = value,
                }
                Cell::List(items.into())
            }
            _ => value,
        };
        edited
    }
}

/// The values that readings have, by column.
pub(super) struct Seen(BTreeMap<(usize, Option<usize>), BTreeSet<Cell>>);

impl Seen {
    const EACH: usize = 300;

    pub fn of<'a>(readings: impl Iterator<Item = &'a Vec<Cell>>) -> Self {
        let mut seen: BTreeMap<_, BTreeSet<Cell>> = BTreeMap::new();
        for reading in readings {
            for (spot, cell) in Spot::all(reading).into_iter().map(|spot| (spot, spot.get(reading))) {
                let values = seen.entry(spot.column()).or_default();
                if values.len() < Self::EACH && !cell.is_empty() && !cell.is_hidden() {
                    values.insert(cell.clone());
                }
            }
        }
        Self(seen)
    }

    /// Other values that the spot could hold: every choice, and numbers that were seen, are near, or are slips.
    pub fn alternatives(&self, spot: Spot, field: &Field, current: &Cell, reach: i64) -> Vec<Cell> {
        let mut values = self.0.get(&spot.column()).cloned().unwrap_or_default();
        if let Some(declared) = field
            .declared()
            .filter(|declared| !field.kind.is_numeric() || declared.count() as i64 <= 4 * reach)
        {
            values.extend((0..declared.count()).map(|index| declared.nth(index)));
        }
        if let Cell::Number(number) = current {
            let unit = Number::power_of_ten(-number.decimal_places().unwrap_or(0));
            let near = (-reach..=reach).map(|steps| number + &(&unit * &steps.into()));
            let keeps_sign =
                |other: &Number| other.is_negative() <= number.is_negative() || field.min.is_some();
            values.extend(
                near.filter(keeps_sign)
                    .chain(slips(number).into_iter().map(|(slip, _)| slip))
                    .map(Cell::Number),
            );
        }
        values
            .into_iter()
            .filter(|value| {
                value != current && !matches!(value, Cell::Number(number) if field.admit(number).is_err())
            })
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    Swapped,
    Dropped,
    Extra,
    Sign,
    Mistyped,
}

impl Slip {
    pub fn between(typed: &Number, meant: &Number) -> Option<Self> {
        slips(typed).into_iter().filter(|(number, _)| number == meant).map(|(_, slip)| slip).min()
    }
}

/// What may have been meant by a number that was typed wrongly.
fn slips(typed: &Number) -> Vec<(Number, Slip)> {
    let text: Vec<char> = typed.to_string().chars().collect();
    let mut texts = vec![((-typed).to_string(), Slip::Sign)];
    // A longer number was pasted, not typed.
    let places = if text.len() <= 12 { text.len() + 1 } else { 0 };
    for at in 0..places {
        let around = |skipped: usize, middle: &[char]| {
            text.get(at + skipped..)
                .map(|rest| [&text[..at], middle, rest].concat().into_iter().collect::<String>())
        };
        texts.extend(
            text.get(at + 1).and_then(|next| around(2, &[*next, text[at]])).map(|text| (text, Slip::Swapped)),
        );
        texts.extend(around(1, &[]).map(|text| (text, Slip::Extra)));
        for digit in '0'..='9' {
            texts.extend(around(0, &[digit]).map(|text| (text, Slip::Dropped)));
            texts.extend(around(1, &[digit]).map(|text| (text, Slip::Mistyped)));
        }
    }
    texts
        .into_iter()
        .filter_map(|(text, slip)| Some((text.parse().ok().filter(|number| number != typed)?, slip)))
        .collect()
}

/// How unlike two values are: 0 for the same, and about 1 for each part that differs.
pub(super) fn distance(a: &Cell, b: &Cell) -> f64 {
    match (a, b) {
        _ if a == b => 0.0,
        (Cell::Number(a), Cell::Number(b)) => {
            let (a, b) = (a.to_f64(), b.to_f64());
            0.6 + 0.4 * ((a - b).abs() / (a.abs() + b.abs())).min(1.0)
        }
        (Cell::List(a), Cell::List(b)) => {
            a.iter().zip(b.iter()).map(|(a, b)| distance(a, b)).sum::<f64>()
                + a.len().abs_diff(b.len()) as f64
        }
        (Cell::Record(a), Cell::Record(b)) => {
            a.iter().zip(b.iter()).map(|((_, a), (_, b))| distance(a, b)).sum()
        }
        _ => 1.0,
    }
}

pub(super) fn reading_distance(a: &[Cell], b: &[Cell]) -> f64 {
    a.iter().zip(b).map(|(a, b)| distance(a, b)).sum()
}
