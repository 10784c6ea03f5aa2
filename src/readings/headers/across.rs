//! The header of a grid, whose headings are values of one input and whose cells are values of the one output.

use super::layout::{HeaderMatch, HeaderProblem, Layout, assign_columns, missing_column};
use crate::rows::RowReader;
use crate::summaries::Label;
use engine::base::names::{fold_name, suggestion, tidy};
use engine::base::pattern::pattern;
use engine::base::problem::Problem;
use engine::base::wording::{counted, quoted};
use engine::schema::{Field, REMARK_COLUMNS, RawCell};
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// The input that a grid's first column becomes, if it has no heading and no formula names it.
pub(crate) const UNNAMED_FIRST_COLUMN: &str = "row";

const OTHER_REMARKS: [&str; 6] = ["notes", "comment", "comments", "remark", "remarks", "source"];

/// A heading such as `2x G` or `Lv. 5`, cut at its one number.
pub(crate) struct NumberedHeading<'h> {
    pub before: &'h str,
    pub number: &'h str,
    pub after: &'h str,
}

impl<'h> NumberedHeading<'h> {
    pub fn of(heading: &'h str) -> Option<Self> {
        // A dash or a point that follows a word, as in `Lv-5` and `Lv.5`, is not part of the number.
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?:(?:^|[\s(=])([-−]?\.?\d)|(\d))(?:[\d.,]*\d)?(?:%|[kKMBT]\b)?"));
        let mut numbers = NUMBER.captures_iter(heading);
        let (Some(only), None) = (numbers.next(), numbers.next()) else { return None };
        let start = only.get(1).or(only.get(2))?.start();
        let end = only.get_match().end();
        Some(Self { before: &heading[..start], number: &heading[start..end], after: &heading[end..] })
    }

    /// One of the headings that are the same but for their numbers, if there are several and they are most of them.
    pub fn shared_by_most(headings: &'h [String]) -> Option<Self> {
        let numbered = || headings.iter().filter_map(|heading| Self::of(heading));
        let mut counts: HashMap<String, usize> = HashMap::new();
        for heading in numbered() {
            *counts.entry(heading.stem()).or_default() += 1;
        }
        let total = headings
            .iter()
            .filter(|heading| !heading.is_empty() && !is_remark_or_summary(heading, &|_| false))
            .count();
        numbered().find(|heading| counts[&heading.stem()] >= 2 && 2 * counts[&heading.stem()] > total)
    }

    /// What the headings of one grid share: `xg` for both `2x G` and `3xG`.
    fn stem(&self) -> String {
        fold_name(&format!("{}{}", self.before, self.after)).replace('.', "")
    }
}

/// Whether a heading is that of remarks or of a summary such as `Total`, and so is no value.
pub(crate) fn is_remark_or_summary(heading: &str, is_column: &dyn Fn(&str) -> bool) -> bool {
    let folded = fold_name(heading);
    REMARK_COLUMNS.iter().chain(&OTHER_REMARKS).any(|remark| *remark == folded)
        || Label::of(heading, is_column).is_some()
}

/// `across` names the input whose values the headings are.
pub(crate) fn match_grid_header(
    names: &[String],
    first_column: usize,
    across: &str,
    reader: &RowReader,
) -> HeaderMatch {
    let mut problems = Vec::new();
    let layout = match across_slot(across, reader) {
        Ok(slot) => Some(lay_out_grid(names, first_column, slot, reader, &mut problems)),
        Err(problem) => {
            problems.push(HeaderProblem { column: None, problem });
            None
        }
    };
    HeaderMatch { layout: layout.filter(|_| problems.is_empty()), problems }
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

fn lay_out_grid(
    names: &[String],
    first_column: usize,
    across: usize,
    reader: &RowReader,
    problems: &mut Vec<HeaderProblem>,
) -> Layout {
    let output = reader.output_slots().start;
    // People write in the corner what the headings or the cells are, which says nothing of the column below.
    let mut names = names.to_vec();
    if reader.slots_called(&names[first_column]).iter().any(|slot| [across, output].contains(slot)) {
        names[first_column].clear();
    }
    let mut shared = assign_columns(&names, reader, problems);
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
    problems.extend(missing.iter().map(|slot| missing_column(reader.slot_name(*slot), &names[first_column])));

    let mut tries = Vec::new();
    let mut values = Vec::new();
    for (column, name) in names.iter().enumerate() {
        let is_no_value = !reader.is_known_value(across, name)
            && is_remark_or_summary(name, &|word| reader.is_column(word));
        if name.is_empty()
            || shared.contains(&Some(column))
            || is_no_value
            || (column == first_column && !missing.is_empty())
        {
            continue;
        }
        match value_of_heading(name, &reader.schema.inputs[across], reader) {
            Ok(value) => values.push(value),
            Err(problem) => problems.push(HeaderProblem { column: Some(column), problem }),
        }
        let mut columns = shared.clone();
        columns[output] = Some(column);
        tries.push(columns);
    }
    if tries.is_empty() {
        let message = format!("no heading here is a value of `{}`", reader.slot_name(across));
        problems.push(HeaderProblem { column: None, problem: Problem::new(message) });
    }
    Layout::new(tries, names.len()).with_value_for_each_try(across, values)
}

fn value_of_heading(heading: &str, input: &Field, reader: &RowReader) -> Result<RawCell<'static>, Problem> {
    let read =
        |text: &str| input.read(&RawCell::text(text), reader.style).map(|_| RawCell::Text(tidy(text).into()));
    let value = match NumberedHeading::of(heading) {
        Some(numbered) if input.kind.is_numeric() => read(heading).or_else(|_| read(numbered.number)),
        _ => read(heading),
    };
    value.map_err(|problem| {
        let message = format!("this heading is not a value of `{}`: {}", input.name, problem.message());
        let help = problem
            .0
            .help
            .unwrap_or_else(|| "if its column is not part of the grid, leave it out of the range".to_owned());
        Problem::new(message).help(help)
    })
}
