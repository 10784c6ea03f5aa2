//! Adding one reading to a set, written in the set's own style.

use crate::formats::{JsonItems, RowSource, holds_output, true_format};
use crate::headers::{find_heading, match_header};
use crate::rows::RowReader;
use crate::sets::{Format, Set};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use engine::base::escape::csv_cell;
use engine::base::problem::{Problem, Problems};
use engine::base::source::find_bad_text;
use engine::base::wording::joined;
use engine::columns::{Remarks, Row};
use engine::files::{cannot, extension};
use engine::number::Number;
use engine::schema::{
    AsJson, Cell, DecimalMark, NumberStyle, as_displayed, has_decimal_comma, list_text, parse_flag,
};
use engine::tables::{ENCODING_HELP, Records, TableHeader};
use std::borrow::Cow;
use std::io::Read;

/// A value that the new reading was given.
struct SlotValue {
    slot: usize,
    cell: Cell,
}

/// Returns the whole of the set's file with the reading added. `id_parts` has the text of each column of the id, with
/// its slot.
pub fn appended(
    set: &Set,
    reader: &RowReader,
    row: &Row,
    id_parts: Vec<(usize, String)>,
) -> Result<Vec<u8>, Problems> {
    let old_bytes = if set.files.exists(&set.path) {
        set.files.read(&set.path).map_err(|error| cannot("read", &set.name, &error))?
    } else {
        Vec::new()
    };
    let old_text = if old_bytes.is_empty() { String::new() } else { read_text(set)? };
    let newline = newline_of(&old_text);
    let values = given_values(reader, row, id_parts);
    let new_text = match true_format(set, old_text.as_bytes(), None, &|name| reader.is_heading(name)) {
        Format::Json => append_to_json_array(set, reader, &old_text, &json_object(reader, &values), newline)?,
        Format::JsonLines => {
            with_last_line_ended(old_text, newline) + &json_object(reader, &values) + newline
        }
        _ => append_to_delimited(set, reader, old_text, &values, newline)?,
    };
    Ok(encode_like(&old_bytes, &new_text, set)?)
}

fn read_text(set: &Set) -> Result<String, Problem> {
    let mut text = String::new();
    let outcome = set.open_text().and_then(|mut decoded| decoded.read_to_string(&mut text));
    if outcome.is_err() || find_bad_text(&text).is_some() {
        return Err(Problem::new("some of this file is not valid text in the encoding that it is read with")
            .in_file(&set.name)
            .help(ENCODING_HELP));
    }
    Ok(text)
}

/// Encodes the text as the old file was encoded, with the same byte-order mark.
fn encode_like(old_bytes: &[u8], text: &str, set: &Set) -> Result<Vec<u8>, Problem> {
    let declared_encoding = set.facts.encoding.unwrap_or(UTF_8);
    let (encoding, mark_length) = Encoding::for_bom(old_bytes).unwrap_or((declared_encoding, 0));
    let mut bytes = old_bytes[..mark_length].to_vec();
    // encoding_rs reads UTF-16 but does not write it.
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        let (encoded, _, has_losses) = encoding.encode(text);
        if has_losses {
            let message = format!(
                "the reading has characters that cannot be written in this file's encoding, {}",
                encoding.name()
            );
            return Err(Problem::new(message).in_file(&set.name));
        }
        bytes.extend(&*encoded);
    }
    Ok(bytes)
}

fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") {
        "\r\n"
    } else if text.contains('\r') && !text.contains('\n') {
        "\r"
    } else {
        "\n"
    }
}

fn with_last_line_ended(text: String, newline: &str) -> String {
    if text.is_empty() || text.ends_with(['\n', '\r']) { text } else { text + newline }
}

/// The values that were typed, without those that were filled in from a default or a lookup.
fn given_values(reader: &RowReader, row: &Row, id_parts: Vec<(usize, String)>) -> Vec<SlotValue> {
    let mut values = Vec::new();
    for (slot, (cell, is_filled_in)) in row.cells.iter().enumerate() {
        if !is_filled_in && !cell.is_empty() {
            values.push(SlotValue { slot, cell: cell.clone() });
        }
    }
    let Remarks { disputed, note, by, link, times, .. } = &row.remarks;
    let remarks = [disputed, note, by, link].map(|remark| remark.clone().unwrap_or_default());
    for (slot, text) in id_parts.into_iter().chain(reader.remark_slots().zip(remarks)) {
        if !text.is_empty() {
            values.push(SlotValue { slot, cell: Cell::Text(text.into()) });
        }
    }
    if let Some(slot) = reader.tally_slot()
        && let Some(times) = times
    {
        values.push(SlotValue { slot, cell: Cell::Number((*times as i64).into()) });
    }
    values
}

fn json_object(reader: &RowReader, values: &[SlotValue]) -> String {
    let member = |SlotValue { slot, cell }: &SlotValue| {
        let value = match cell {
            Cell::NumberWithTrailingZero(padded) => as_displayed(&padded.value, &padded.step),
            _ => serde_json::to_string(&AsJson(cell)).unwrap_or_default(),
        };
        format!("{}: {value}", serde_json::Value::from(reader.slot_name(*slot)))
    };
    format!("{{{}}}", joined(values.iter().map(member), ", "))
}

fn append_to_json_array(
    set: &Set,
    reader: &RowReader,
    text: &str,
    object: &str,
    newline: &str,
) -> Result<String, Problem> {
    if text.trim().is_empty() {
        return Ok(format!("[{newline}  {object}{newline}]{newline}"));
    }
    let offset = match RowSource::find(set, Some(&|key| holds_output(reader, key)))? {
        RowSource::Array(offset) => Some(offset),
        RowSource::Nested(_) => {
            let problem =
                Problem::new("a reading cannot be added to this file, since its rows have several parents");
            return Err(problem.in_file(&set.name).help("name another file"));
        }
        RowSource::WholeFile | RowSource::Lines => None,
    };
    let items = JsonItems::open(set, offset)?;
    let array_start = items.start;
    let Some(last_item) = items.last().transpose()? else {
        let (before, after) = text.split_at(array_start);
        return Ok(format!("{before}{newline}  {object}{newline}{}", after.trim_start()));
    };
    // The new object gets the same line break and indent as the last one.
    let before_last = &text[..last_item.offset];
    let indent = &before_last[before_last.trim_end().len()..];
    let (before, after) = text.split_at(last_item.offset + last_item.text.len());
    Ok(format!("{before},{indent}{object}{after}"))
}

fn append_to_delimited(
    set: &Set,
    reader: &RowReader,
    old_text: String,
    values: &[SlotValue],
    newline: &str,
) -> Result<String, Problems> {
    let text = if old_text.trim().is_empty() { new_header(set, reader) } else { old_text };
    let text = with_last_line_ended(text, newline);
    let is_known = |name: &str| reader.is_heading(name);
    let heading = find_heading(&text, TableHeader::find(&text, &is_known, &set.name)?, &is_known, set)?;
    let mut columns = columns_by_slot(set, &heading, reader)?;

    // A value that the file has no column for gets a new one at the right.
    let new_slots: Vec<usize> =
        values.iter().map(|value| value.slot).filter(|slot| columns[*slot].is_none()).collect();
    for (column, slot) in (heading.names.len()..).zip(&new_slots) {
        columns[*slot] = Some(column);
    }
    let table = WidenedTable::new(&text, &heading, &new_slots, reader);

    let writer = CellWriter::in_style_of(&table.old_rows, reader.style.separated_by(heading.separator));
    let mut cells = vec![String::new(); heading.names.len() + new_slots.len()];
    if let Some(tally_column) = reader.tally_slot().and_then(|slot| columns[slot]) {
        cells[tally_column] = "1".to_owned();
    }
    for value in values {
        let Some(column) = columns[value.slot] else { continue };
        let cells_above: Vec<&str> =
            table.old_rows.iter().filter_map(|row| row.get(column)).map(AsRef::as_ref).collect();
        cells[column] = writer.write(&value.cell, &cells_above);
    }
    Ok(table.text + &delimited_line(&cells, heading.separator) + newline)
}

fn new_header(set: &Set, reader: &RowReader) -> String {
    let fields = reader.schema.fields().filter(|field| !field.role.is_derived());
    let names: Vec<String> = fields.map(|field| field.name.clone()).collect();
    let separator = if extension(&set.path) == "tsv" { b'\t' } else { b',' };
    delimited_line(&names, separator)
}

fn delimited_line(cells: &[String], separator: u8) -> String {
    joined(cells.iter().map(|cell| csv_cell(cell, separator)), &char::from(separator).to_string())
}

fn columns_by_slot(
    set: &Set,
    heading: &TableHeader,
    reader: &RowReader,
) -> Result<Vec<Option<usize>>, Problems> {
    let header = match_header(&heading.names, reader);
    if let Some(layout) = header.layout {
        return Ok(layout.columns().to_vec());
    }
    let mut problems = Problems::default();
    for found in header.problems {
        problems.push(found.into_problem(set).at(set.place().at(heading.line)));
    }
    Err(problems)
}

/// A delimited file with some columns added at the right.
struct WidenedTable<'a> {
    text: String,
    /// The cells that each row below the header had before.
    old_rows: Vec<Vec<Cow<'a, str>>>,
}

impl<'a> WidenedTable<'a> {
    fn new(old_text: &'a str, heading: &TableHeader, new_slots: &[usize], reader: &RowReader) -> Self {
        let separator = char::from(heading.separator);
        let mut header_ending = String::new();
        let mut row_ending = String::new();
        for &slot in new_slots {
            header_ending += &format!("{separator}{}", csv_cell(reader.slot_name(slot), heading.separator));
            row_ending.push(separator);
            // A tally may not be blank, and each old row stands for one reading.
            if reader.tally_slot() == Some(slot) {
                row_ending.push('1');
            }
        }

        let mut text = String::new();
        let mut old_rows = Vec::new();
        let mut copied_to = 0;
        let mut records = Records::new(old_text, heading.start, heading.line, heading.separator);
        while let Some(record) = records.next_record() {
            let Ok(cells) = record.cells else { continue };
            if record.text.trim().is_empty() {
                continue;
            }
            let record_end = record.start + record.text.len();
            text += &old_text[copied_to..record_end];
            copied_to = record_end;
            if record.start == heading.start {
                text += &header_ending;
            } else {
                text += &row_ending;
                old_rows.push(cells);
            }
        }
        text += &old_text[copied_to..];
        Self { text, old_rows }
    }
}

/// Writes cells as one delimited file would have them.
struct CellWriter {
    decimal_mark: &'static str,
    /// Whether the file could have `1.250` or `1,250` read both as a fraction and as thousands.
    are_three_decimals_ambiguous: bool,
}

impl CellWriter {
    fn in_style_of(rows: &[Vec<Cow<str>>], style: NumberStyle) -> Self {
        let cells = || rows.iter().flatten();
        let has_number_with = |mark: char| {
            cells().any(|cell| cell.contains(mark) && cell.replace(mark, ".").trim().parse::<f64>().is_ok())
        };
        let uses_comma = match style.decimal {
            Some(decimal) => decimal == DecimalMark::Comma,
            None => style.separator_is_semicolon && (has_number_with(',') || !has_number_with('.')),
        };
        let has_sign_of_commas = style.separator_is_semicolon || cells().any(|cell| has_decimal_comma(cell));
        Self {
            decimal_mark: if uses_comma { "," } else { "." },
            are_three_decimals_ambiguous: style.decimal.is_none() && has_sign_of_commas,
        }
    }

    /// A flag is spelt as the same flag is in `cells_above`.
    fn write(&self, cell: &Cell, cells_above: &[&str]) -> String {
        match cell {
            Cell::Number(value) => self.number(value),
            Cell::NumberWithTrailingZero(padded) => self.digits(as_displayed(&padded.value, &padded.step)),
            // A further 0 would claim that the game showed one more digit.
            Cell::Shown(shown) => as_displayed(&shown.value, &shown.step).replace('.', self.decimal_mark),
            Cell::Between(Some(low), Some(high)) => format!("{}..{}", self.number(low), self.number(high)),
            Cell::Between(Some(low), None) => format!(">={}", self.number(low)),
            Cell::Between(None, Some(high)) => format!("<={}", self.number(high)),
            Cell::Between(None, None) => String::new(),
            Cell::Bool(flag) => match cells_above.iter().find(|above| parse_flag(above) == Some(*flag)) {
                Some(spelling) => spelling.trim().to_owned(),
                None if *flag => "yes".to_owned(),
                None => "no".to_owned(),
            },
            Cell::List(items) => list_text(items.iter().map(|item| self.write(item, &[])).collect()),
            Cell::Record(fields) => {
                let given = fields.iter().filter(|(_, field)| !field.is_empty());
                joined(given.map(|(_, field)| self.write(field, &[])), " ")
            }
            // The space keeps a spreadsheet from taking the text for a formula, and is trimmed when it is read.
            Cell::Text(text) if text.starts_with(['=', '+', '-', '@']) => format!(" {text}"),
            _ => cell.to_string(),
        }
    }

    fn number(&self, number: &Number) -> String {
        self.digits(number.to_decimal())
    }

    fn digits(&self, mut text: String) -> String {
        let has_three_decimals = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
        // With a fourth decimal, the mark cannot be taken for a thousands separator.
        if has_three_decimals && self.are_three_decimals_ambiguous {
            text.push('0');
        }
        text.replace('.', self.decimal_mark)
    }
}
