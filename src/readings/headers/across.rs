//! The header of a grid, whose headings are values of one input and whose cells are values of the one output.

use super::grid_headings::{
    HeadingRole, NumberedHeading, UNNAMED_FIRST_COLUMN, cells_under, heading_roles, number_in, split_corner,
};
use super::layout::{HeaderMatch, HeaderProblem, Layout, assign_columns, missing_column};
use crate::rows::RowReader;
use engine::base::names::{suggestion, tidy};
use engine::base::problem::Problem;
use engine::base::wording::{counted, quoted};
use engine::schema::{Cell, RawCell};
use std::collections::HashSet;

const LEAVE_IT_OUT: &str = "if its column is not part of the grid, leave it out of the range";

/// A grid's header, with the first rows below it.
pub(crate) struct GridHeader<'h> {
    pub names: &'h [String],
    pub first_column: usize,
    pub first_rows: Vec<Vec<String>>,
}

/// `across` names the input whose values the headings are.
pub(crate) fn match_grid_header(header: &GridHeader, across: &str, reader: &RowReader) -> HeaderMatch {
    let across = match across_slot(across, reader) {
        Ok(slot) => slot,
        Err(problem) => {
            return HeaderMatch { layout: None, problems: vec![HeaderProblem { column: None, problem }] };
        }
    };
    let mut matcher = GridMatcher { header, across, reader, problems: Vec::new() };
    let layout = matcher.lay_out();
    let is_usable = matcher.problems.iter().all(|found| found.problem.0.is_warning);
    HeaderMatch { layout: is_usable.then_some(layout), problems: matcher.problems }
}

pub(crate) fn across_slot(across: &str, reader: &RowReader) -> Result<usize, Problem> {
    let schema = &reader.schema;
    if schema.outputs.len() != 1 {
        let message = format!(
            "a grid holds values of one output, but there are {}",
            counted(schema.outputs.len(), "output")
        );
        return Err(Problem::new(message).help("read it with a suite or a formula that has just that output"));
    }
    schema.input_called(across).ok_or_else(|| {
        Problem::new(format!(
            "the grid's headings cannot be values of {}, since that is not an input",
            quoted(across)
        ))
        .maybe_help(suggestion(across, schema.input_names()))
    })
}

struct GridMatcher<'m> {
    header: &'m GridHeader<'m>,
    across: usize,
    reader: &'m RowReader,
    problems: Vec<HeaderProblem>,
}

impl GridMatcher<'_> {
    fn report(&mut self, column: usize, problem: Problem) {
        self.problems.push(HeaderProblem { column: Some(column), problem });
    }

    fn lay_out(&mut self) -> Layout {
        let (names, mut shared) = self.input_columns();
        let is_input = |column: &usize| shared[..self.reader.remark_slots().start].contains(&Some(*column));
        let others: Vec<usize> =
            (0..names.len()).filter(|column| !names[*column].is_empty() && !is_input(column)).collect();
        let value_columns = self.value_columns(&others);
        for column in &mut shared {
            column.take_if(|column| value_columns.contains(column));
        }
        self.check_for_blank_headings(&value_columns);
        let values = self.values_of(&value_columns);

        let try_for = |column: &usize| {
            let mut columns = shared.clone();
            columns[self.reader.output_slots().start] = Some(*column);
            columns
        };
        Layout::new(value_columns.iter().map(try_for).collect(), names.len())
            .with_value_for_each_try(self.across, values)
    }

    /// The column of each slot that all the cells of a row share. It comes with the header's names, less the corner's.
    fn input_columns(&mut self) -> (Vec<String>, Vec<Option<usize>>) {
        let Self { reader, across, .. } = *self;
        let output = reader.output_slots().start;
        let first_column = self.header.first_column;
        let mut names = self.header.names.to_vec();
        let corner = &mut names[first_column];
        if let Some((rows, _)) = split_corner(corner).filter(|_| !reader.is_column(corner)) {
            *corner = rows.to_owned();
        }
        // People write in the corner what the headings or the cells are, which says nothing of the column below.
        if reader.slots_called(corner).iter().any(|slot| [across, output].contains(slot)) {
            corner.clear();
        }
        let mut shared = assign_columns(&names, reader, &mut self.problems);
        shared[across] = None;
        shared[output] = None;
        let lacks_column = |slot: &usize| *slot != across && shared[*slot].is_none();
        let mut missing: Vec<usize> =
            (0..reader.slot_count()).filter(lacks_column).filter(|slot| reader.needs_column(*slot)).collect();
        if names[first_column].is_empty() {
            let unnamed = reader.schema.input_called(UNNAMED_FIRST_COLUMN).filter(lacks_column);
            if let Some(slot) = if missing.len() == 1 { missing.pop() } else { unnamed } {
                shared[slot] = Some(first_column);
            }
        }
        self.problems
            .extend(missing.iter().map(|slot| missing_column(reader.slot_name(*slot), &names[first_column])));
        if !missing.is_empty() {
            names[first_column].clear();
        }
        (names, shared)
    }

    /// Those of the columns that are no remarks or summaries.
    fn value_columns(&mut self, columns: &[usize]) -> Vec<usize> {
        let reader = self.reader;
        let headings: Vec<String> = columns.iter().map(|column| self.header.names[*column].clone()).collect();
        let rows = cells_under(columns, self.header.first_rows.iter().cloned());
        let roles = heading_roles(&headings, &rows, &|word| reader.is_column(word));
        let mut values = Vec::new();
        for ((column, heading), role) in columns.iter().zip(&headings).zip(roles) {
            if role == HeadingRole::Value || reader.is_known_value(self.across, heading) {
                values.push(*column);
            } else if role == HeadingRole::LikelySummary {
                let message = format!(
                    "the column {} is not graded, because it seems to sum up each row",
                    quoted(heading)
                );
                let help = format!(
                    "if it holds readings, declare it as one of the `values` of `{}`; if not, leave it out of the range",
                    reader.slot_name(self.across)
                );
                self.report(*column, Problem::new(message).help(help).into_warning());
            } else if role == HeadingRole::FalseSummary {
                let message = format!(
                    "the column {} is not graded, because its heading has no number",
                    quoted(heading)
                );
                let help = format!(
                    "if it holds readings, write its value of `{}` in the heading",
                    reader.slot_name(self.across)
                );
                self.report(*column, Problem::new(message).help(help).into_warning());
            }
        }
        if values.is_empty() {
            let message = format!("no heading here is a value of `{}`", reader.slot_name(self.across));
            self.problems.push(HeaderProblem { column: None, problem: Problem::new(message) });
        }
        values
    }

    /// Among the values, a column with no heading is a problem. At either end it may be a total, and gets a warning.
    fn check_for_blank_headings(&mut self, value_columns: &[usize]) {
        let (Some(first), Some(last)) = (value_columns.first(), value_columns.last()) else { return };
        let header = self.header;
        for column in header.first_column + 1..=last + 1 {
            let mut cells = header.first_rows.iter().filter_map(|row| row.get(column));
            if header.names.get(column).is_some_and(|name| !name.is_empty()) {
                continue;
            }
            let problem = Problem::new(format!("column {} of the grid has no heading", column + 1));
            if (*first..*last).contains(&column) && cells.clone().any(|cell| !cell.is_empty()) {
                self.report(column, problem);
            } else if cells.any(|cell| number_in(cell).is_some()) {
                self.report(
                    column,
                    problem.help("it is not graded; if it holds readings, give it a heading").into_warning(),
                );
            }
        }
    }

    fn values_of(&mut self, columns: &[usize]) -> Vec<RawCell<'static>> {
        let reader = self.reader;
        let input = &reader.schema.inputs[self.across];
        let headings: Vec<String> = columns.iter().map(|column| self.header.names[*column].clone()).collect();
        let usual_stem = NumberedHeading::shared_by_most(&headings).map(|heading| heading.stem());
        let read = |text: &str| input.read(&RawCell::text(text), reader.style).map(|cell| (tidy(text), cell));
        let mut seen: HashSet<Cell> = HashSet::new();
        let mut values = Vec::new();
        for (column, heading) in columns.iter().zip(&headings) {
            let value = match NumberedHeading::of(heading).filter(|_| input.kind.is_numeric()) {
                Some(numbered) if usual_stem.as_ref().is_some_and(|stem| *stem != numbered.stem()) => {
                    read(heading).map_err(|_| {
                        Problem::new(format!("{} is not written like the others", quoted(heading)))
                    })
                }
                Some(numbered) => read(heading).or_else(|_| read(numbered.number)),
                None => read(heading),
            };
            match value {
                Ok((text, cell)) if seen.insert(cell.folded()) => values.push(RawCell::Text(text.into())),
                Ok((text, _)) => {
                    let message =
                        format!("two headings of the grid both give {} for `{}`", quoted(&text), input.name);
                    self.report(*column, Problem::new(message).help(LEAVE_IT_OUT));
                }
                Err(mut problem) => {
                    problem.0.message =
                        format!("this heading is not a value of `{}`: {}", input.name, problem.message());
                    self.report(*column, problem.or_help(LEAVE_IT_OUT));
                }
            }
        }
        values
    }
}
