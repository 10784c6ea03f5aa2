//! A sheet's cells and rows, the same for every kind of workbook.

use crate::number::Number;
use crate::schema::Raw;
use calamine::Data;

/// The cells of one row that hold anything, by column. Rows and columns count from 0.
pub(super) struct SheetRow<'a> {
    pub number: u32,
    pub cells: Vec<(u32, Raw<'a>)>,
}

impl<'a> SheetRow<'a> {
    pub fn get(&self, column: usize) -> Raw<'a> {
        self.cells.iter().find(|(own, _)| *own as usize == column).map_or(Raw::BLANK, |(_, raw)| raw.clone())
    }

    pub fn texts(&self) -> Vec<String> {
        let width = self.cells.iter().map(|(column, _)| *column as usize + 1).max().unwrap_or(0);
        let mut texts = vec![String::new(); width.min(1 << 14)];
        for (column, raw) in &self.cells {
            texts
                .get_mut(*column as usize)
                .into_iter()
                .for_each(|text| *text = raw.to_text().unwrap_or_default());
        }
        texts
    }
}

/// Cells merged down a column: they show one value beside several rows.
pub(super) struct Merge {
    pub column: u32,
    pub rows: std::ops::RangeInclusive<u32>,
}

pub(super) type SheetRows<'r, 'a> = &'r mut dyn Iterator<Item = SheetRow<'a>>;

/// How a sheet shows a number, as far as that changes what it means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Shown {
    #[default]
    Plain,
    Percent,
    /// With at least this many decimal places, as the patch `5.0` is.
    Places(usize),
}

pub(super) fn to_raw(data: Data, shown: Shown) -> Raw<'static> {
    let number = |value: f64| {
        // A spreadsheet shows 15 digits; the rest is the noise of binary fractions.
        let Ok(number) = format!("{value:.14e}").parse::<Number>() else {
            return Raw::Text(value.to_string().into());
        };
        let places = number.decimal_places().unwrap_or(0) as usize;
        Raw::Number(match shown {
            Shown::Percent => format!("{}%", &number * &100.into()).into(),
            Shown::Places(least) if places < least => {
                format!("{number}{}{}", if places == 0 { "." } else { "" }, "0".repeat(least - places)).into()
            }
            _ => number.to_string().into(),
        })
    };
    match data {
        Data::Int(whole) => number(whole as f64),
        Data::Float(value) => number(value),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Raw::Text(text.into()),
        Data::Bool(flag) => Raw::Bool(flag),
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let time = if (hour, minute, second) == (0, 0, 0) {
                String::new()
            } else {
                format!("T{hour:02}:{minute:02}:{second:02}")
            };
            Raw::Text(format!("{year}-{month:02}-{day:02}{time}").into())
        }
        Data::Error(error) => Raw::Unusable(format!("the spreadsheet left the error `{error}` here")),
        Data::Empty => Raw::BLANK,
    }
}

pub(super) fn never_calculated() -> Raw<'static> {
    Raw::Unusable(
        "this cell has a formula and no stored value; open the workbook in a spreadsheet and save it"
            .to_owned(),
    )
}

/// Groups cells, which come in order, into rows, and repeats merged cells down their rows.
pub(super) fn into_rows<'a>(
    cells: impl Iterator<Item = (u32, u32, Raw<'a>)>,
    merges: Vec<Merge>,
) -> impl Iterator<Item = SheetRow<'a>> {
    let ends: std::collections::HashMap<_, _> =
        merges.iter().map(|m| ((*m.rows.start(), m.column), *m.rows.end())).collect();
    let mut open: Vec<(u32, u32, Raw)> = Vec::new();
    let mut cells = cells.filter(|(_, _, raw)| !raw.is_blank()).peekable();
    std::iter::from_fn(move || {
        let number = cells.peek()?.0;
        open.retain(|(last, ..)| *last >= number);
        let mut row =
            SheetRow { number, cells: open.iter().map(|(_, column, raw)| (*column, raw.clone())).collect() };
        while let Some((_, column, raw)) = cells.next_if(|(own, ..)| *own == number) {
            open.extend(ends.get(&(number, column)).map(|last| (*last, column, raw.clone())));
            row.cells.push((column, raw));
        }
        row.cells.sort_by_key(|(column, _)| *column);
        Some(row)
    })
}
