//! Matches the formulas' inputs and steps with the sets' columns, to make the schema.

use super::inference::{Inferred, InferredInput};
use super::needs::{Need, input_needs};
use super::other_columns::{add_other_columns, add_tally_headings};
use crate::plan::request::Request;
use engine::base::names::{closest, fold_name, trim};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{listed, quoted};
use engine::schema::{Field, NumberStyle, Output, REMARK_COLUMNS, Schema};
use indexmap::IndexSet;
use readings::guess::{column_unit, identifier};
use readings::{Preview, Set, list_of_columns, preview, split_number};
use std::sync::Arc;

/// The most steps that one message names.
const STEPS_LISTED: usize = 8;

pub(super) fn infer_schema(
    inferred: &mut Inferred,
    sets: &[Set],
    request: &Request,
) -> Result<Schema, Problems> {
    let columns = read_headers(inferred, sets, request)?;
    add_aliases(inferred, &columns);
    let output_steps =
        if sets.is_empty() { final_results(inferred) } else { steps_with_columns(inferred, &columns) };
    if output_steps.is_empty() {
        return Err(no_outputs(inferred, sets, &columns).into());
    }
    let tolerance = request.tolerance.clone().unwrap_or_default();
    let outputs = output_steps.into_iter().map(|step| Output::new(step.clone(), tolerance.clone())).collect();
    let mut schema = Schema { inputs: Vec::new(), outputs, id: Vec::new(), times: None };

    let with_every_input = Schema { inputs: inferred.input_fields().cloned().collect(), ..schema.clone() };
    let needs = input_needs(&inferred.formulas, &Arc::new(with_every_input), sets)?;
    let mut problems = Problems::default();
    for (input, need) in inferred.inputs.iter().zip(needs) {
        let mut field = Field { optional: need < Need::Always, ..input.field.clone() };
        match need {
            Need::Never => continue,
            Need::UnderOtherParams => field.needs_column = false,
            Need::InSomeBranch | Need::Always => {
                if !sets.is_empty() && !has_column(&field, &columns) {
                    problems.push(no_column(inferred, input, &sets[0], &columns));
                }
            }
        }
        schema.inputs.push(field);
    }

    if request.reads_all_columns || request.by.is_some() {
        add_other_columns(&mut schema, sets, &columns, request);
    }
    if let Some(times) = &request.times {
        add_tally_headings(&mut schema, &columns, times);
    }
    problems.into_result(schema)
}

fn has_column(field: &Field, columns: &[String]) -> bool {
    columns.iter().any(|column| field.is_called(column))
}

/// Returns the column names in all the sets' headers, and gives the inputs and steps the units of their columns.
fn read_headers(inferred: &mut Inferred, sets: &[Set], request: &Request) -> Result<Vec<String>, Problems> {
    let mut columns = IndexSet::new();
    let mut problems = Problems::default();
    for mut set in sets.iter().cloned() {
        set.facts.overlay(&request.facts);
        let preview = problems.ok_or_record(preview_readings(inferred, &set, request)).unwrap_or_default();
        let style = preview.style(set.facts.decimal);
        for field in inferred.fields_mut().filter(|field| field.kind.is_numeric()) {
            take_unit_from_column(field, &preview, style);
        }
        columns
            .extend(preview.names.iter().map(|name| trim(name).to_owned()).filter(|name| !name.is_empty()));
    }
    // If only some sets cannot be read, grading reports them and goes on with the others.
    if columns.is_empty() && !sets.is_empty() {
        problems.into_result(())?;
        return Err(Problem::new("there are no readings in this file").in_file(&sets[0].name).into());
    }
    Ok(columns.into_iter().collect())
}

/// The set's first readings. Columns of tries, such as `damage 1` and `damage 2`, are merged into one.
fn preview_readings(inferred: &Inferred, set: &Set, request: &Request) -> Result<Preview, Problems> {
    let is_tally = |name: &str| request.times.iter().any(|times| fold_name(times) == fold_name(name));
    let is_field = |name: &str| {
        inferred.input_fields().chain(inferred.step_fields()).any(|field| {
            field.is_called(name) || (!name.trim().is_empty() && field.is_called(&identifier(name)))
        })
    };
    let is_column = |name: &str| is_tally(name) || is_field(name);
    let is_step = |name: &str| inferred.step_fields().any(|step| step.is_called(name));
    let is_try = |name: &str| split_number(name).is_some_and(|(stem, _)| is_step(stem));

    let mut preview = preview(set, &|name| is_column(name) || is_try(name))?;
    preview.keep_readings(&|name| is_step(name) || is_step(&identifier(name)));
    preview.merge_tries(&is_step, &is_column);
    Ok(preview)
}

/// Gives a number field the unit that its column is written with, as in `10m`. The first set with a unit decides,
/// except that durations in any set make the unit seconds for all of them.
fn take_unit_from_column(field: &mut Field, preview: &Preview, style: NumberStyle) {
    let is_its_column = |name: &String| field.is_called(name) || field.is_called(&identifier(name));
    let Some(column) = preview.names.iter().position(is_its_column) else { return };
    let unit = column_unit(&preview.cells(column), style).map(String::from);
    if field.unit.is_none() || unit.as_deref() == Some("s") {
        field.unit = unit;
    }
}

/// A formula has to write a column such as `Crit?` or `Bonus %` without its symbols, so the column's real name is
/// added as an alias. A step gets one only if no step has a column under its own name.
fn add_aliases(inferred: &mut Inferred, columns: &[String]) {
    for input in &mut inferred.inputs {
        add_alias(&mut input.field, columns);
    }
    if !inferred.step_fields().any(|step| has_column(step, columns)) {
        for step in inferred.steps.iter_mut().filter(|step| step.is_result) {
            add_alias(&mut step.field, columns);
        }
    }
}

fn add_alias(field: &mut Field, columns: &[String]) {
    if has_column(field, columns) {
        return;
    }
    let matching: Vec<&String> =
        columns.iter().filter(|column| field.is_called(&identifier(column))).collect();
    if let [only] = matching[..] {
        field.aliases.push(only.clone());
    }
}

/// The outputs of a run with no sets.
fn final_results(inferred: &Inferred) -> Vec<&Field> {
    inferred.steps.iter().filter(|step| step.is_result).map(|step| &step.field).collect()
}

/// The outputs of a run with sets.
fn steps_with_columns<'a>(inferred: &'a Inferred, columns: &[String]) -> Vec<&'a Field> {
    let mut outputs: Vec<&Field> = Vec::new();
    for step in inferred.step_fields() {
        // In `def = 2 * DEF`, the column belongs to the input and not to the step.
        let is_input = inferred.input_fields().any(|input| input.is_called(&step.name));
        let is_remark = step.kind.is_text() && REMARK_COLUMNS.iter().any(|remark| step.is_called(remark));
        let is_earlier_output = outputs.iter().any(|output| output.is_called(&step.name));
        if has_column(step, columns) && !is_input && !is_remark && !is_earlier_output {
            outputs.push(step);
        }
    }
    outputs
}

fn no_column(inferred: &Inferred, input: &InferredInput, set: &Set, columns: &[String]) -> Problem {
    let name = &input.field.name;
    let formula = &inferred.formulas[input.formula];
    let help = match closest(name, columns.iter().chain(formula.definitions.keys()).map(String::as_str)) {
        Some(similar) => format!("did you mean `{}`?", identifier(similar)),
        None => list_of_columns(columns),
    };
    let message = format!("`{name}` is not defined, and {} has no such column", set.name);
    formula.problem(input.span, message).maybe_help(formula.with_help_from_context(input.span, Some(help)))
}

fn no_outputs(inferred: &Inferred, sets: &[Set], columns: &[String]) -> Problem {
    if sets.is_empty() || inferred.steps.is_empty() {
        return Problem::new("the formula has no step that gives a number or text")
            .help("write one, as in damage = 4 * STR + 12");
    }
    let steps = || inferred.step_fields().map(|step| step.name.as_str());
    let misspelt = steps().find_map(|step| Some((step, closest(step, columns.iter().map(String::as_str))?)));
    let help = match misspelt {
        Some((step, column)) => format!("should the step `{step}` be called `{}`?", identifier(column)),
        None => list_of_columns(columns),
    };
    let names = listed(steps().take(STEPS_LISTED).map(quoted), "or");
    Problem::new(format!(
        "there is no column {names}, so there is nothing to compare the formula's result with"
    ))
    .at(sets[0].place().at(1))
    .help(help)
}
