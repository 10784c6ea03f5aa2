//! A set with one more reading, written in the set's own style.

use super::header::find_heading;
use super::json;
use super::layout::Layout;
use super::rows::RowReader;
use super::set::{Format, Set};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use engine::base::escape::csv_cell;
use engine::base::problem::{Problem, Problems};
use engine::base::source::find_bad_text;
use engine::base::wording::joined;
use engine::columns::{Remarks, Row};
use engine::files::cannot;
use engine::number::Number;
use engine::schema::as_displayed;
use engine::schema::{AsJson, Cell, Decimal, Style, has_decimal_comma, list_text, parse_flag};
use engine::tables::Records;
use std::io::Read;

/// The whole of the new file. `id_parts` holds the id's own columns, by slot.
pub fn appended(
    set: &Set,
    reader: &RowReader,
    row: &Row,
    id_parts: Vec<(usize, String)>,
) -> Result<Vec<u8>, Problems> {
    let old = if set.files.exists(&set.path) {
        set.files.read(&set.path).map_err(|error| cannot("read", &set.name, &error))?
    } else {
        Vec::new()
    };
    let mut text = String::new();
    if !old.is_empty() {
        let read = set.open_text().and_then(|mut decoded| decoded.read_to_string(&mut text));
        if read.is_err() || find_bad_text(&text).is_some() {
            return Err(Problem::new("this file has bytes that are not text in its encoding")
                .in_file(&set.name)
                .help(engine::tables::ENCODING_HELP)
                .into());
        }
    }
    let newline = if text.contains("\r\n") {
        "\r\n"
    } else if text.contains('\r') && !text.contains('\n') {
        "\r"
    } else {
        "\n"
    };
    let values = values(reader, row, id_parts);
    let text = match set.format {
        Format::Json => json_array(set, &text, &object(reader, &values), newline)?,
        Format::JsonLines => ended(text, newline) + &object(reader, &values) + newline,
        _ => delimited(set, reader, text, &values, newline)?,
    };
    let (encoding, mark) = Encoding::for_bom(&old).unwrap_or((set.facts.encoding.unwrap_or(UTF_8), 0));
    let mut bytes = old[..mark].to_vec();
    // encoding_rs reads UTF-16 but does not write it.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        }));
        return Ok(bytes);
    }
    let (encoded, _, has_losses) = encoding.encode(&text);
    if has_losses {
        return Err(Problem::new(format!("the reading has letters that {} cannot hold", encoding.name()))
            .in_file(&set.name)
            .into());
    }
    bytes.extend(&*encoded);
    Ok(bytes)
}

/// Each slot that was given a value.
fn values(reader: &RowReader, row: &Row, id_parts: Vec<(usize, String)>) -> Vec<(usize, Cell)> {
    let typed = row.cells.iter().enumerate().filter(|(_, (cell, filled))| !filled && !cell.is_empty());
    let Remarks { disputed, note, by, link, .. } = &row.remarks;
    let remarks = reader
        .remark_slots()
        .zip([disputed, note, by, link])
        .filter_map(|(slot, text)| Some((slot, text.clone()?)));
    let texts = id_parts.into_iter().chain(remarks).filter(|(_, text)| !text.is_empty());
    typed
        .map(|(slot, (cell, _))| (slot, cell.clone()))
        .chain(texts.map(|(slot, text)| (slot, Cell::Text(text.into()))))
        .chain(reader.times_slot().zip(row.remarks.times.map(|times| Cell::Number((times as i64).into()))))
        .collect()
}

fn ended(text: String, newline: &str) -> String {
    if text.is_empty() || text.ends_with(['\n', '\r']) { text } else { text + newline }
}

fn object(reader: &RowReader, values: &[(usize, Cell)]) -> String {
    let member = |(slot, cell): &(usize, Cell)| {
        let value = match cell {
            Cell::Padded(padded) => as_displayed(&padded.value, &padded.step),
            other => serde_json::to_string(&AsJson(other)).unwrap_or_default(),
        };
        format!("{}: {value}", serde_json::Value::from(reader.slot_name(*slot)))
    };
    format!("{{{}}}", joined(values.iter().map(member), ", "))
}

fn json_array(set: &Set, text: &str, object: &str, newline: &str) -> Result<String, Problem> {
    if text.trim().is_empty() {
        return Ok(format!("[{newline}  {object}{newline}]{newline}"));
    }
    let items = json::Items::open(set)?;
    let start = items.start;
    let Some(last) = items.last().transpose()? else {
        return Ok(format!("{}{newline}  {object}{newline}{}", &text[..start], text[start..].trim_start()));
    };
    let (before, end) = (&text[..last.offset], last.offset + last.text.len());
    Ok(format!("{},{}{object}{}", &text[..end], &before[before.trim_end().len()..], &text[end..]))
}

/// The cell as this file would have it. `others` are the cells above it.
fn written(cell: &Cell, style: Style, uses_comma: bool, others: &[&str]) -> String {
    let digits = |text: String| {
        // Three decimals would read two ways; a fourth settles it.
        let is_in_doubt = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3)
            && style.decimal.is_none()
            && (uses_comma || style.semicolons || style.has_decimal_comma);
        (text + if is_in_doubt { "0" } else { "" }).replace('.', if uses_comma { "," } else { "." })
    };
    let number = |number: &Number| digits(number.to_decimal());
    match cell {
        Cell::Number(value) => number(value),
        Cell::Padded(padded) => digits(as_displayed(&padded.value, &padded.step)),
        Cell::Shown(shown) => {
            as_displayed(&shown.value, &shown.step).replace('.', if uses_comma { "," } else { "." })
        }
        Cell::Between(Some(low), Some(high)) => format!("{}..{}", number(low), number(high)),
        Cell::Between(low, high) => joined(
            low.iter()
                .map(|low| format!(">={}", number(low)))
                .chain(high.iter().map(|high| format!("<={}", number(high)))),
            "",
        ),
        Cell::Bool(flag) => others
            .iter()
            .find(|other| parse_flag(other) == Some(*flag))
            .map_or(if *flag { "yes" } else { "no" }, |other| other.trim())
            .to_owned(),
        Cell::List(items) => {
            list_text(items.iter().map(|item| written(item, style, uses_comma, &[])).collect())
        }
        Cell::Record(fields) => joined(
            fields
                .iter()
                .filter(|(_, cell)| !cell.is_empty())
                .map(|(_, cell)| written(cell, style, uses_comma, &[])),
            " ",
        ),
        // The space keeps a spreadsheet from taking it for a formula, and is trimmed when it is read.
        Cell::Text(text) if text.starts_with(['=', '+', '-', '@']) => format!(" {text}"),
        other => other.to_string(),
    }
}

fn record(cells: &[String], separator: u8) -> String {
    joined(cells.iter().map(|cell| csv_cell(cell, separator)), &char::from(separator).to_string())
}

fn delimited(
    set: &Set,
    reader: &RowReader,
    mut text: String,
    values: &[(usize, Cell)],
    newline: &str,
) -> Result<String, Problems> {
    if text.trim().is_empty() {
        let names: Vec<String> = reader
            .schema
            .fields()
            .filter(|field| !field.role.is_derived())
            .map(|field| field.name.clone())
            .collect();
        text = record(&names, if engine::files::extension(&set.path) == "tsv" { b'\t' } else { b',' });
    }
    let text = ended(text, newline);
    let heading = find_heading(&text, &|name| reader.is_heading(name), &set.name)?;
    let (layout, objections) = Layout::of(&heading.names, reader);
    let Some(mut columns) = layout.map(|layout| layout.columns().to_vec()) else {
        let mut problems = Problems::default();
        problems.extend(objections.into_iter().map(|(_, problem)| problem.at(set.place().at(heading.line))));
        return Err(problems);
    };
    let lacking: Vec<usize> =
        values.iter().map(|(slot, _)| *slot).filter(|slot| columns[*slot].is_none()).collect();
    for (index, slot) in lacking.iter().enumerate() {
        columns[*slot] = Some(heading.names.len() + index);
    }
    let (width, separator) = (heading.names.len() + lacking.len(), char::from(heading.separator).to_string());

    let (mut widened, mut position, mut rows) = (String::new(), 0, Vec::new());
    let mut records = Records::new(&text, heading.start, heading.line, heading.separator);
    while let Some(own) = records.next_record() {
        let (Ok(cells), false) = (own.cells, own.text.trim().is_empty()) else { continue };
        widened += &text[position..own.start + own.text.len()];
        position = own.start + own.text.len();
        if own.start == heading.start {
            widened.extend(lacking.iter().flat_map(|slot| {
                [separator.clone(), record(&[reader.slot_name(*slot).to_owned()], heading.separator)]
            }));
        } else {
            let filler = |slot: &usize| if reader.times_slot() == Some(*slot) { "1" } else { "" };
            widened.extend(lacking.iter().flat_map(|slot| [separator.as_str(), filler(slot)]));
            rows.push(cells);
        }
    }
    let style = Style {
        has_decimal_comma: rows.iter().flatten().any(|cell| has_decimal_comma(cell)),
        ..reader.style.separated_by(heading.separator)
    };
    let has_mark = |mark: char| {
        rows.iter()
            .flatten()
            .any(|cell| cell.contains(mark) && cell.replace(mark, ".").trim().parse::<f64>().is_ok())
    };
    let uses_comma = style.decimal.map_or_else(
        || style.semicolons && (has_mark(',') || !has_mark('.')),
        |decimal| decimal == Decimal::Comma,
    );
    let mut cells = vec![String::new(); width];
    if let Some(column) = reader.times_slot().and_then(|slot| columns[slot]) {
        cells[column] = "1".to_owned();
    }
    for (column, cell) in values.iter().filter_map(|(slot, cell)| Some((columns[*slot]?, cell))) {
        cells[column] = written(
            cell,
            style,
            uses_comma,
            &rows.iter().filter_map(|row| Some(&**row.get(column)?)).collect::<Vec<_>>(),
        );
    }
    Ok(widened + &text[position..] + &record(&cells, heading.separator) + newline)
}
