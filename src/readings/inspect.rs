//! What a file holds, for a person who has not yet said what to read from it.

use crate::formats::{LineKind, OpenedFile, kinds_of_line, matching_line_count, preview};
use crate::preview::{GuessedColumn, Preview, TablePreview, UNNAMED_OUTPUT, Wanted, likeliest_output};
use crate::rows::split_number;
use crate::sets::{CellRange, Facts, Set};
use engine::base::names::fold_name;
use engine::base::problem::{Problem, Problems};

#[derive(Default)]
pub struct Inspection {
    pub tables: Vec<InspectedTable>,
    pub lines: Vec<InspectedLine>,
    /// How to read what the user most likely wants.
    pub next: Option<Suggestion>,
}

pub struct InspectedTable {
    pub sheet: Option<String>,
    /// A table of JSON or of a log has none.
    pub range: Option<CellRange>,
    pub row_count: u64,
    pub columns: Vec<GuessedColumn>,
    pub reading: Suggestion,
    /// Whether the suggested `--across` is a guess, and not what the user gave.
    pub is_guessed_to_be_grid: bool,
}

pub struct InspectedLine {
    pub kind: LineKind,
    pub reading: Suggestion,
}

/// How to read one table, or one kind of line.
#[derive(Clone)]
pub struct Suggestion {
    pub flags: Facts,
    /// A table with no numbers has none.
    pub output: Option<String>,
}

pub fn inspect(set: &Set) -> Result<Inspection, Problems> {
    let wanted = Wanted::everything();
    let file = OpenedFile::open(set, &wanted)?;
    file.check_encoding()?;
    let mut found = Inspection::default();
    if set.facts.across.is_some() || !set.facts.lines.is_empty() {
        // These flags make a table that the file does not have, so it is shown as it will be read.
        let preview = preview(set, &wanted)?;
        let row_count =
            if preview.is_log { matching_line_count(set, &wanted)? } else { preview.rows.len() as u64 };
        found.tables.push(inspected_table(
            set,
            TablePreview { preview, row_count, pointer: None },
            set.facts.clone(),
        ));
    } else if file.looks_like_log() && !set.facts.picks_readings() {
        found.lines = kinds_of_line(set)?.into_iter().map(|kind| inspected_line(set, kind)).collect();
    } else {
        found.tables = inspected_tables(set, file.tables()?);
    }
    if found.tables.is_empty() && found.lines.is_empty() {
        // A flag that is wrong has a better message.
        preview(set, &wanted)?;
        let problem =
            Problem::new("there is no table in this file, and no line with a number").in_file(&set.name);
        return Err(problem.help("a table needs a row of column names, then a row for each reading").into());
    }
    found.next =
        found.lines.first().map(|line| line.reading.clone()).or_else(|| largest_table(set, &found.tables));
    Ok(found)
}

/// How to read the table with the most numbers that were typed, along with any others that have the same columns.
fn largest_table(set: &Set, tables: &[InspectedTable]) -> Option<Suggestion> {
    let typed_numbers = |table: &&InspectedTable| {
        let columns = table.columns.iter().filter(|column| column.guess.is_numeric() && !column.is_computed);
        table.row_count * columns.count() as u64
    };
    let largest =
        tables.iter().rev().filter(|table| table.reading.output.is_some()).max_by_key(typed_numbers)?;
    let titles = |table: &InspectedTable| {
        table.columns.iter().map(|column| fold_name(&column.title)).collect::<Vec<_>>()
    };
    let has_twin = tables.iter().filter(|table| titles(table) == titles(largest)).count() > 1;
    let mut suggestion = largest.reading.clone();
    let facts = Facts { sheet: set.facts.sheet.clone(), range: None, ..suggestion.flags.clone() };
    let wanted = Wanted::everything_beside(suggestion.output.as_slice());
    if has_twin
        && facts.across.is_none()
        && preview(&Set { facts: facts.clone(), ..set.clone() }, &wanted).is_ok()
    {
        suggestion.flags = facts;
    }
    Some(suggestion)
}

fn inspected_line(set: &Set, kind: LineKind) -> InspectedLine {
    let flags = Facts {
        lines: vec![kind.template.clone()],
        decimal: set.facts.decimal.or(kind.decimal),
        ..set.facts.clone()
    };
    InspectedLine { reading: Suggestion { flags, output: Some(kind.likeliest_output.clone()) }, kind }
}

/// Each table gets only the flags that it needs.
fn inspected_tables(set: &Set, tables: Vec<TablePreview>) -> Vec<InspectedTable> {
    let sheets: Vec<Option<String>> = tables.iter().map(|table| table.preview.sheet.clone()).collect();
    let mut inspected = Vec::new();
    for mut table in tables {
        let tables_on_sheet = sheets.iter().filter(|sheet| **sheet == table.preview.sheet).count();
        let mut flags = Facts { rows: table.pointer.take(), ..set.facts.clone() };
        if tables_on_sheet < sheets.len() {
            flags.sheet = table.preview.sheet.clone();
        }
        if tables_on_sheet > 1 {
            flags.range = table.preview.range.map(CellRange::open_ended);
        }
        table.preview = table.preview.with_flags(&set.facts);
        flags.decimal = flags.decimal.or(table.preview.suggested_decimal());
        table.preview.decimal = flags.decimal.or(table.preview.decimal);
        flags.across = table.preview.range.and_then(|_| table.preview.suggested_across());
        inspected.push(inspected_table(set, table, flags));
    }
    inspected
}

fn inspected_table(set: &Set, table: TablePreview, flags: Facts) -> InspectedTable {
    let TablePreview { mut preview, row_count, .. } = table;
    preview.keep_readings(&|_| true);
    let columns = preview.guessed_columns(&Wanted::everything());
    let is_guessed_to_be_grid = flags.across != set.facts.across;
    let output = if flags.across.is_some() {
        Some(UNNAMED_OUTPUT.to_owned())
    } else {
        output_among(&preview, &columns)
    };
    InspectedTable {
        sheet: preview.sheet,
        range: preview.range,
        row_count,
        columns,
        is_guessed_to_be_grid,
        reading: Suggestion { flags, output },
    }
}

/// For the tries `damage 1` and `damage 2`, this is `damage`.
fn output_among(preview: &Preview, columns: &[GuessedColumn]) -> Option<String> {
    let title = &likeliest_output(columns)?.title;
    let is_try = (0..preview.names.len())
        .any(|column| preview.names[column] == *title && preview.try_stem(column).is_some());
    Some(split_number(title).filter(|_| is_try).map_or(title.as_str(), |(stem, _)| stem).to_owned())
}
