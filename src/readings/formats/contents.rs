//! Looking into a file of any format with no schema: at all its tables, or at the one that a command would read.

use super::detection::{check_flags_suit_format, true_format};
use super::grid::{BestPreview, GridRow, Needs, TextTable, VisitGrid, could_be_name, previews_of_tables};
use super::shared::Chunks;
use super::{delimited, json, log, pasted, workbook};
use crate::headers::list_of_columns;
use crate::preview::{Preview, TablePreview, Wanted};
use crate::sets::{Format, NamedColumn, Set, TableName, list_of_tables};
use engine::base::advice::{IS_WORKBENCH, advice};
use engine::base::names::{fold_name, suggestion};
use engine::base::problem::{Problem, Problems};
use engine::base::source::{BAD_TEXT, Source, bad_text_span, find_bad_text};
use engine::base::wording::quoted;
use engine::files::extension;
use engine::tables::{ENCODING_HELP, TableHeader, lines};

/// A file that has been opened far enough to know its format.
pub(crate) struct OpenedFile {
    pub set: Set,
    wanted: Wanted,
    /// The start of a text file.
    head: String,
}

impl OpenedFile {
    pub fn open(set: &Set, wanted: &Wanted) -> Result<Self, Problem> {
        let mut file = Self { set: set.clone(), wanted: wanted.with_facts(&set.facts), head: String::new() };
        let has_templates = set.format == Format::Log && !set.facts.lines.is_empty();
        if !set.format.is_workbook() {
            file.head = String::from_utf8_lossy(Chunks::open(set)?.head()?).into_owned();
        }
        if !set.format.is_workbook() && !has_templates {
            file.set.format = true_format(set, file.head.as_bytes(), None, &|name| file.is_name(name));
        }
        check_flags_suit_format(&file.set)?;
        Ok(file)
    }

    fn is_name(&self, text: &str) -> bool {
        self.wanted.is_known(text) || (self.wanted.takes_every_column && could_be_name(text))
    }

    /// What stands between the cells, if the file is delimited text.
    fn separator(&self) -> Result<Option<u8>, Problem> {
        if self.set.format != Format::Delimited {
            return Ok(None);
        }
        Ok(Some(TableHeader::find(&self.head, &|name| self.is_name(name), &self.set.name)?.separator))
    }

    fn visit_grids(&self, visit: VisitGrid) -> Result<(), Problem> {
        if let Some(separator) = self.separator()? {
            // A row that is too long is reported when the file is read.
            visit(&self.set, &mut delimited::rows_of(&self.set, separator)?.flatten());
            Ok(())
        } else if self.set.format.is_workbook() {
            workbook::visit_grids(&self.set, visit)
        } else {
            pasted::visit_grids(&self.set, &|name| self.is_name(name), visit)
        }
    }

    /// The table that the command would read, just as the file has it.
    fn best_table(&self) -> Result<Preview, Problems> {
        match self.set.format {
            Format::Log => Ok(log::preview(&self.set, &self.wanted)?),
            Format::Json | Format::JsonLines => json::preview(&self.set, &self.wanted),
            _ => {
                let mut best = BestPreview::new(&self.wanted);
                self.visit_grids(&mut |set, rows| best.add_grid(set, rows))?;
                Ok(Preview { separator: self.separator()?, ..best.finish(&self.set)? })
            }
        }
    }

    pub fn tables(&self) -> Result<Vec<TablePreview>, Problems> {
        let mut tables = Vec::new();
        match self.set.format {
            Format::Log => {}
            Format::Json | Format::JsonLines => tables = json::tables(&self.set)?,
            format => {
                let separator = self.separator()?;
                self.visit_grids(&mut |set, rows| {
                    tables.extend(previews_of_tables(set, rows, !format.is_workbook()))
                })?;
                if tables.is_empty() && format.is_workbook() {
                    self.visit_grids(&mut |set, rows| tables.extend(previews_of_tables(set, rows, true)))?;
                }
                for table in &mut tables {
                    table.preview.separator = separator;
                }
            }
        }
        Ok(tables)
    }

    /// Refuses text in the wrong encoding, whose names and numbers would be shown wrongly.
    pub fn check_encoding(&self) -> Result<(), Problem> {
        // The head may end in the middle of a character.
        let head = self.head.trim_end_matches(char::REPLACEMENT_CHARACTER);
        let Some(at) = find_bad_text(head) else { return Ok(()) };
        Err(Source::new(&self.set.name, head).problem(bad_text_span(at), BAD_TEXT).help(ENCODING_HELP))
    }

    /// Whether this is text with no markup, in which most lines with a number are no rows of a table.
    pub fn looks_like_log(&self) -> bool {
        let is_plain_text = matches!(self.set.format, Format::Delimited | Format::Pasted)
            && Format::by_extension(&self.set.path).is_none()
            && !["md", "markdown"].contains(&extension(&self.set.path).as_str())
            && !pasted::has_marked_up_table(&self.head);
        if !is_plain_text {
            return self.set.format == Format::Log;
        }
        let is_name = |name: &str| could_be_name(name);
        let mut grids = pasted::find_tables(&self.head, &is_name);
        if let Ok(header) = TableHeader::find(&self.head, &is_name, "") {
            grids.push(delimited::first_rows_as_grid(&self.head, header.separator));
        }
        let rows_in_tables = |rows: Vec<GridRow>| {
            let rows_with_cells = rows.into_iter().filter(|row| row.cells.len() >= 2);
            let tables = previews_of_tables(&self.set, &mut rows_with_cells.into_iter(), false);
            tables
                .iter()
                .take_while(|table| has_real_header(&table.preview))
                .map(|table| table.row_count)
                .sum::<u64>()
        };
        let most_rows = grids.into_iter().map(rows_in_tables).max().unwrap_or(0);
        let lines_with_digits =
            lines(&self.head, 1).filter(|(_, line)| line.contains(|c: char| c.is_ascii_digit()));
        2 * most_rows < lines_with_digits.count() as u64
    }
}

/// A line of a log can pass for a header. But it starts with a time, or has sentences, its own words or no numbers
/// below it.
fn has_real_header(table: &Preview) -> bool {
    const MOST_WORDS_IN_FIRST_CELL: usize = 3;
    let mut after_colons = table.names[table.first_column].split(':').skip(1);
    let starts_with_time = after_colons.any(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    let first_cells = table.cells(table.first_column);
    let sentences =
        first_cells.iter().filter(|cell| cell.split_whitespace().count() > MOST_WORDS_IN_FIRST_CELL);
    let repeats_heading = |(column, heading): (usize, &String)| {
        let repeats = table.cells(column).iter().filter(|cell| *cell == heading).count();
        !heading.is_empty() && 2 * repeats > table.rows.len()
    };
    // A column of hits and misses may be headed `hit`, but a line of a log has its number too.
    let is_like_its_rows = table.names.iter().enumerate().any(repeats_heading)
        && table.names.iter().any(|name| name.starts_with(|c: char| c.is_ascii_digit()));
    !starts_with_time
        && !is_like_its_rows
        && 2 * sentences.count() <= first_cells.len()
        && table.guessed_columns(&Wanted::default()).iter().any(|column| column.guess.is_numeric())
}

/// Reads the header and the first readings of the table that a command would read.
pub fn preview(set: &Set, wanted: &Wanted) -> Result<Preview, Problems> {
    let file = OpenedFile::open(set, wanted)?;
    let table = file.best_table();
    let has_output =
        table.as_ref().is_ok_and(|table| table.names.iter().any(|name| file.wanted.is_output(name)));
    // A line such as `hit for 5 damage` has the output's name in it too.
    let has_header = has_output
        && table.as_ref().is_ok_and(|table| table.titles().iter().all(|title| could_be_name(title)));
    if !has_header && !set.facts.picks_readings() && file.looks_like_log() {
        let problem = Problem::new(advice(
            "this file looks like a log, so --line must say which of its lines are readings",
            "this file looks like a log, so choose which of its lines are readings",
        ));
        return Err(log::no_match(set, problem).into());
    }
    let table = table?;
    if let Some(range) = set.facts.range
        && (table.rows.is_empty() || !(has_output || wanted.outputs.is_empty() || set.facts.across.is_some()))
    {
        let problem = match wanted.outputs.last() {
            Some(output) if !table.rows.is_empty() => {
                Problem::new(format!("the range {range} has no column `{}`", output.name))
                    .help(list_of_columns(&table.titles()))
            }
            _ => Problem::new(format!("the range {range} holds no table")),
        };
        return Err(what_is_there(set, problem).into());
    }
    Ok(table.into_readings(&set.facts, &file.wanted))
}

/// All the rows that a command would read. Returns `None` for JSON and for a log, which are not made of cells.
pub fn text_table(set: &Set, wanted: &Wanted) -> Result<Option<TextTable>, Problem> {
    let file = OpenedFile::open(set, wanted)?;
    if set.format == Format::Log || matches!(file.set.format, Format::Json | Format::JsonLines) {
        return Ok(None);
    }
    let mut table = TextTable { separator: file.separator()?, ..TextTable::default() };
    file.visit_grids(&mut |set, rows| table.add_grid(set, rows, &file.wanted))?;
    Ok(Some(table))
}

/// Refuses a `--column` whose heading is in none of the files, since the field would be left to its default.
pub fn check_named_columns(sets: &[Set], wanted: &Wanted) -> Result<(), Problem> {
    let Some(first) = sets.first().filter(|set| !set.facts.columns.is_empty()) else { return Ok(()) };
    let tables = sets.iter().filter_map(|set| OpenedFile::open(set, wanted).ok()?.best_table().ok());
    let headings: Vec<String> = tables.flat_map(|table| table.titles()).collect();
    for NamedColumn { heading, .. } in &first.facts.columns {
        if !headings.is_empty() && !headings.iter().any(|other| fold_name(other) == fold_name(heading)) {
            let problem = Problem::new(format!("--column: there is no column {}", quoted(heading)))
                .maybe_help(suggestion(heading, headings.iter().map(String::as_str)));
            return Err(first.pointing_to_inspect(problem));
        }
    }
    Ok(())
}

/// Adds to a problem the tables that the file does have.
pub(crate) fn what_is_there(set: &Set, problem: Problem) -> Problem {
    let mut whole = set.clone();
    whole.facts.range = None;
    whole.facts.across = None;
    let tables = OpenedFile::open(&whole, &Wanted::everything()).ok().and_then(|file| file.tables().ok());
    let name = |TablePreview { preview, .. }: &TablePreview| {
        Some(TableName::new(
            &Set { sheet: preview.sheet.clone(), ..whole.clone() },
            preview.range?,
            &preview.names,
        ))
    };
    let names: Vec<TableName> = tables.iter().flatten().filter_map(name).collect();
    let mut help = Vec::from_iter(problem.0.help.clone());
    if !names.is_empty() && !IS_WORKBENCH {
        help.push(format!("these are the tables that could be read:{}", list_of_tables(&names)));
    }
    set.pointing_to_inspect(
        problem.in_file(&set.name).maybe_help((!help.is_empty()).then(|| help.join("\n"))),
    )
}
