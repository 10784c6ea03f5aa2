//! Rows that are already cut into cells: a workbook's sheet, or a table pasted from elsewhere.

use std::ops::Range;
use std::sync::Arc;

use super::header::{IsKnown, refuse_sideways, score, widen};
use super::layout::{Layout, above_header};
use super::piece::Piece;
use super::preview::Preview;
use super::row_kind::{RowCells, RowKind};
use super::rows::RowReader;
use super::set::Set;
use super::statistics::Statistic;
use super::summaries::{Summaries, SummaryFinder, find_summaries};
use engine::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use engine::base::problem::{Place, Problem, Problems};
use engine::base::wording::{counted, listed, quoted};
use engine::schema::{Raw, has_decimal_comma};
use engine::tables::HEADER_SEARCH_ROWS;

const HIDDEN_ROWS_NAMED: usize = 10;

#[derive(Default)]
pub(super) struct GridRow<'a> {
    /// Its line in its file, or its row in its sheet, from 1.
    pub line: u64,
    /// How many more lines a wiki's row runs over.
    pub further_lines: u64,
    /// Those that hold anything, by column from 0.
    pub cells: Vec<(u32, Raw<'a>)>,
    /// The columns of each cell that is merged across several. Its value stands in the first.
    pub spans: Vec<Range<u32>>,
    /// The columns whose cell is a formula that sums up its own column.
    pub aggregates: Vec<u32>,
    pub is_hidden: bool,
    pub follows_gap: bool,
    /// Why it could not be cut into cells.
    pub fault: Option<Problem>,
}

pub(super) type GridRows<'r, 'a> = &'r mut dyn Iterator<Item = GridRow<'a>>;

impl GridRow<'_> {
    pub fn of_texts(line: u64, texts: impl IntoIterator<Item = String>) -> Self {
        let cells = (0..).zip(texts).map(|(column, text)| (column, Raw::Text(text.into())));
        Self { line, cells: cells.filter(|(_, cell)| !cell.is_blank()).collect(), ..Self::default() }
    }

    pub fn texts(&self) -> Vec<String> {
        let width = self.cells.iter().map(|(column, _)| *column as usize + 1).max().unwrap_or(0);
        let mut texts = vec![String::new(); width.min(1 << 14)];
        for (column, raw) in &self.cells {
            if let Some(text) = texts.get_mut(*column as usize) {
                *text = raw.as_displayed().to_text().unwrap_or_default();
            }
        }
        texts
    }

    pub fn has_decimal_comma(&self) -> bool {
        self.cells.iter().any(|(_, raw)| matches!(raw, Raw::Text(text) if has_decimal_comma(text)))
    }

    fn refusal(&self) -> Option<Problem> {
        let size: usize =
            self.cells.iter().map(|(_, raw)| if let Raw::Text(text) = raw { text.len() } else { 0 }).sum();
        self.fault.clone().or((size > RECORD_BYTES).then(|| Problem::new(RECORD_TOO_LONG)))
    }
}

/// The score of the row that is likeliest to be the header.
pub(super) fn best_score(rows: &[GridRow], is_known: IsKnown) -> usize {
    rows.iter().take(HEADER_SEARCH_ROWS).map(|row| score(&row.texts(), is_known)).max().unwrap_or(0)
}

/// The first rows of a grid, with its header found.
pub(super) struct Top<'a> {
    /// Up to the header's last row.
    above: Vec<GridRow<'a>>,
    below: Vec<GridRow<'a>>,
    names: Vec<String>,
    pub score: usize,
    sideways: Result<(), Problem>,
}

impl<'a> Top<'a> {
    pub fn find(set: &Set, rows: GridRows<'_, 'a>, is_known: IsKnown) -> Option<Self> {
        let mut above: Vec<GridRow> = rows.take(HEADER_SEARCH_ROWS).collect();
        let texts: Vec<Vec<String>> = above.iter().map(GridRow::texts).collect();
        let best = (0..texts.len()).rev().max_by_key(|row| score(&texts[*row], is_known))?;
        let (last, names) = widen(&texts, best, is_known);
        let place = set.place().at(above[best].line);
        let sideways =
            if names == texts[best] { refuse_sideways(&texts[best..], is_known, place) } else { Ok(()) };
        Some(Self {
            below: above.split_off(last + 1),
            above,
            score: score(&names, is_known),
            names,
            sideways,
        })
    }

    pub fn preview(self, rest: GridRows<'_, 'a>) -> Result<Preview, Problem> {
        self.sideways?;
        let mut rows = Vec::new();
        for row in self.below.into_iter().chain(rest).take(Preview::ROWS) {
            if row.follows_gap || !row.aggregates.is_empty() {
                rows.push(Vec::new());
            }
            if row.aggregates.is_empty() {
                rows.push(row.texts());
            }
        }
        Ok(Preview { names: self.names, rows, separator: None })
    }

    /// Why a grid that is not the suite's is worth a word: it has rows of numbers under names.
    fn unrecognised(&self, set: &Set) -> Problems {
        let numbers = |row: &GridRow| row.texts().iter().filter(|text| text.parse::<f64>().is_ok()).count();
        let rows: Vec<&GridRow> = self.above.iter().chain(&self.below).collect();
        let is_table =
            |pair: &&[&GridRow]| pair[0].cells.len() >= 2 && numbers(pair[0]) == 0 && numbers(pair[1]) >= 2;
        let Some([header, _]) = rows.windows(2).find(is_table) else { return Problems::default() };
        let names = listed(
            header.texts().iter().filter(|name| !name.is_empty()).take(8).map(|name| quoted(name)),
            "and",
        );
        let problem = Problem::new(format!("its columns, {names}, are not the suite's"))
            .at(set.place().at(header.line));
        problem.help("if it holds readings, rename them, or give the config `aliases`").into()
    }
}

struct GridReader<'a> {
    set: &'a Set,
    reader: &'a RowReader,
    layout: &'a Layout,
    hidden: Vec<u64>,
}

fn place(set: &Set, row: &GridRow, column: Option<usize>) -> Place {
    let column = if set.format.is_workbook() { column.map(|column| column as u32) } else { None };
    Place { column, ..set.place().at(row.line) }
}

impl GridReader<'_> {
    /// A cell that is merged across columns counts for each input and output under it, unless it is alone in its
    /// row, as a title is.
    fn sorted<'r>(&self, row: &GridRow<'r>) -> RowCells<'r> {
        let mut cells: Vec<(usize, Raw)> =
            row.cells.iter().map(|(column, raw)| (*column as usize, raw.clone())).collect();
        let is_field = |column: &usize| {
            self.layout.slot_of(*column).is_some_and(|slot| self.reader.field(slot).is_some())
        };
        for span in &row.spans {
            if row.cells.len() > 1
                && let Some((_, raw)) = row.cells.iter().find(|(column, _)| *column == span.start)
            {
                let covered = span.start as usize + 1..self.layout.width().min(span.end as usize);
                cells.extend(covered.filter(is_field).map(|column| (column, raw.clone())));
            }
        }
        self.layout.sort(cells.into_iter())
    }

    fn survey(&self, row: &GridRow, finder: &mut SummaryFinder) {
        let is_output = |column: &u32| {
            self.layout
                .slot_of(*column as usize)
                .is_some_and(|slot| self.reader.output_slots().contains(&slot))
        };
        if row.follows_gap {
            finder.note_gap();
        }
        if row.aggregates.iter().any(is_output) {
            finder.note_summary(row.line, Statistic::Formula);
        } else {
            finder.take(row.line, self.reader.figures(&self.sorted(row)));
        }
    }

    fn read(&mut self, row: &GridRow, summaries: &Summaries, piece: &mut Piece) {
        let kind = match row.refusal() {
            Some(problem) => RowKind::Faulty(vec![(None, problem)]),
            None => self.reader.kind_of(&self.sorted(row), summaries.get(&row.line).copied()),
        };
        let readings = piece.settle(row.line, kind, |spot, problem| {
            problem.at(place(self.set, row, self.layout.column_of(spot)))
        });
        if row.is_hidden && !readings.is_empty() {
            self.hidden.push(row.line);
        }
        for reading in readings {
            piece.push(&self.reader.schema, row.line, reading);
        }
    }

    fn read_all(&mut self, rows: Vec<GridRow>, piece: &mut Piece) {
        let summaries = match self.reader.has_summaries {
            true => find_summaries(|finder| rows.iter().for_each(|row| self.survey(row, finder))),
            false => Summaries::new(),
        };
        for row in rows {
            self.read(&row, &summaries, piece);
        }
        if let Some(first) = self.hidden.first() {
            let more =
                self.hidden.len().checked_sub(HIDDEN_ROWS_NAMED + 1).map(|more| format!("{} more", more + 1));
            let named =
                listed(self.hidden.iter().take(HIDDEN_ROWS_NAMED).map(u64::to_string).chain(more), "and");
            let message = format!(
                "this sheet has {}, graded like the rest: {named}",
                counted(self.hidden.len(), "hidden row")
            );
            piece.problems.push(
                Problem::new(message)
                    .at(self.set.place().at(*first))
                    .help("to leave one out, delete it or give it a `disputed` remark")
                    .warning(),
            );
        }
    }
}

/// An error is a grid that is something else, with the reason where it came close.
pub(super) fn read(set: &Arc<Set>, reader: &RowReader, rows: GridRows) -> Result<Piece, Problems> {
    let top = Top::find(set, rows, &|name| reader.is_heading(name)).ok_or_else(Problems::default)?;
    top.sideways.clone()?;
    let (Some((header, titles)), 1..) = (top.above.split_last(), top.score) else {
        return Err(top.unrecognised(set));
    };
    let mut piece = Piece::new(set);
    let (layout, objections) = Layout::of(&top.names, reader);
    let has_slip = objections.iter().any(|(column, _)| column.is_some());
    piece
        .problems
        .extend(objections.into_iter().map(|(column, problem)| problem.at(place(set, header, column))));
    let Some(layout) = layout else {
        let has_output = top
            .names
            .iter()
            .flat_map(|name| reader.slots_called(name))
            .any(|slot| reader.output_slots().contains(slot));
        return match piece.problems.errors.listed.len() {
            _ if !has_output && !has_slip => Err(top.unrecognised(set)),
            missing if top.score >= 2 * missing => Ok(piece),
            _ => Err(piece.problems),
        };
    };
    let first_rows: Vec<Vec<String>> = top.below.iter().map(GridRow::texts).collect();
    if let Some((column, warning)) = layout.unnamed_try(&top.names, &first_rows, reader) {
        piece.problems.push(warning.at(place(set, header, column)));
    }
    let rows: Vec<GridRow> = top.below.into_iter().chain(rows).collect();
    let mut reader = reader.for_columns(layout.columns());
    reader.style.has_decimal_comma |= rows.iter().any(GridRow::has_decimal_comma);
    let mut grid = GridReader { set, reader: &reader, layout: &layout, hidden: Vec::new() };
    for title in
        titles.iter().filter(|title| reader.is_reading(&grid.reader.kind_of(&grid.sorted(title), None)))
    {
        piece.problems.push(above_header().at(place(set, title, None)));
    }
    grid.read_all(rows, &mut piece);
    Ok(piece)
}

/// What to say of the grids of a file that are not the suite's. `noun` is what a grid is called there.
pub(super) fn passed_over(
    set: &Set,
    reader: &RowReader,
    noun: &str,
    reasons: Problems,
    has_others: bool,
) -> Problems {
    let mut problems = Problems::default();
    for mut problem in reasons.errors.listed {
        problem.0.message = format!(
            "this {noun} {}, since {}",
            if has_others { "is passed over" } else { "cannot be read" },
            problem.0.message
        );
        problems.push(if has_others { problem.warning() } else { problem });
    }
    if !has_others && !problems.any() {
        let names = listed(reader.schema.fields().map(|field| &field.name), "and");
        problems.push(
            Problem::new(format!("no {noun} has this suite's columns"))
                .in_file(&set.name)
                .help(format!("they are {names}")),
        );
    }
    problems
}
