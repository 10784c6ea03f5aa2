//! What a file holds, for a person who has not yet said what to read from it.

use crate::formats::{LineKind, OpenedFile, kinds_of_line, matching_line_count, preview};
use crate::preview::{GuessedColumn, Preview, TablePreview, UNNAMED_OUTPUT, Wanted, likeliest_output};
use crate::rows::split_number;
use crate::sets::{CellRange, Facts, Set};
use engine::base::problem::{Problem, Problems};
use engine::schema::DecimalMark;

#[derive(Default)]
pub struct Inspection {
    pub tables: Vec<InspectedTable>,
    pub lines: Vec<InspectedLine>,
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
pub struct Suggestion {
    pub flags: Facts,
    /// A table with no numbers has none.
    pub output: Option<String>,
}

impl Inspection {
    /// The commonest kind of line, or the table with the most numbers that were typed.
    pub fn likeliest(&self) -> Option<&Suggestion> {
        let typed_numbers = |table: &&InspectedTable| {
            let columns =
                table.columns.iter().filter(|column| column.guess.is_numeric() && !column.is_computed);
            table.row_count * columns.count() as u64
        };
        let tables = self.tables.iter().rev().filter(|table| table.reading.output.is_some());
        tables
            .max_by_key(typed_numbers)
            .map(|table| &table.reading)
            .or(self.lines.first().map(|line| &line.reading))
    }
}

pub fn inspect(set: &Set) -> Result<Inspection, Problems> {
    let wanted = Wanted::everything();
    let file = OpenedFile::open(set, &wanted)?;
    let mut inspection = Inspection::default();
    if set.facts.across.is_some() || !set.facts.lines.is_empty() {
        // These flags make a table that the file does not have, so it is shown as it will be read.
        let preview = preview(set, &wanted)?;
        let row_count =
            if preview.is_log { matching_line_count(set, &wanted)? } else { preview.rows.len() as u64 };
        inspection.tables.push(inspected_table(
            set,
            TablePreview { preview, row_count, pointer: None },
            set.facts.clone(),
        ));
    } else if file.looks_like_log() && !set.facts.picks_readings() {
        for kind in kinds_of_line(set)? {
            let flags = Facts { lines: vec![kind.template.clone()], ..set.facts.clone() };
            let output = Some(kind.likeliest_output.clone());
            inspection.lines.push(InspectedLine { kind, reading: Suggestion { flags, output } });
        }
    } else {
        let tables = file.tables()?;
        let sheets: Vec<Option<String>> = tables.iter().map(|table| table.preview.sheet.clone()).collect();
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
            if table.preview.decimal.is_none() && table.preview.has_thousands(&|_| true) {
                table.preview.decimal = Some(DecimalMark::Point);
                flags.decimal = Some(DecimalMark::Point);
            }
            flags.across = table.preview.range.and_then(|_| table.preview.suggested_across());
            inspection.tables.push(inspected_table(set, table, flags));
        }
    }
    if inspection.tables.is_empty() && inspection.lines.is_empty() {
        // A flag that is wrong has a better message.
        preview(set, &wanted)?;
        let problem =
            Problem::new("there is no table in this file, and no line with a number").in_file(&set.name);
        return Err(problem.help("a table needs a row of column names, then a row for each reading").into());
    }
    Ok(inspection)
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
