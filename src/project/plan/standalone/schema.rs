//! Matches the formulas' inputs and steps with the sets' columns, to make the schema.

use super::inference::{Inferred, InferredInput};
use super::needs::{Need, input_needs};
use super::other_columns::{add_other_columns, add_tally_headings};
use crate::plan::request::Request;
use engine::base::names::closest;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{listed, quoted};
use engine::schema::{Field, FieldKind, Output, REMARK_COLUMNS, Schema};
use indexmap::IndexSet;
use readings::guess::{column_unit, identifier};
use readings::{Preview, Set, Wanted, is_column_of, list_of_columns, preview};
use std::sync::Arc;

/// The most steps that one message names.
const STEPS_LISTED: usize = 8;

/// A set is also given the decimal mark that its numbers show.
pub(super) fn infer_schema(
    inferred: &mut Inferred,
    sets: &mut [Set],
    request: &Request,
) -> Result<Schema, Problems> {
    let wanted = wanted_columns(inferred, request)?;
    let previews = read_previews(inferred, sets, &wanted)?;
    let columns = Vec::from_iter(previews.iter().flat_map(Preview::titles).collect::<IndexSet<_>>());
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

    add_other_columns(&mut schema, &previews, request);
    if let Some(times) = &request.times {
        add_tally_headings(&mut schema, &columns, times);
    }
    problems.into_result(schema)
}

fn has_column(field: &Field, columns: &[String]) -> bool {
    columns.iter().any(|column| field.is_called(column))
}

/// A grid has no heading for its output, so that is the step that no other uses.
fn wanted_columns(inferred: &Inferred, request: &Request) -> Result<Wanted, Problem> {
    let tally = request.times.iter().map(|times| Field::new(times, FieldKind::Int));
    let inputs = inferred.input_fields().cloned().chain(tally).collect();
    let steps = if request.facts.across.is_some() {
        final_results(inferred)
    } else {
        inferred.step_fields().collect()
    };
    if request.facts.across.is_some() && steps.len() > 1 {
        let names = listed(steps.iter().map(|step| quoted(&step.name)), "and");
        return Err(Problem::new(format!(
            "a grid holds values of one output, but {names} could each be that"
        ))
        .help("leave just one step that no other step uses"));
    }
    Ok(Wanted::new(inputs, steps.into_iter().cloned().collect(), request.reads_all_columns))
}

/// Returns the first readings of each set, and gives the inputs and steps the units of their columns.
fn read_previews(
    inferred: &mut Inferred,
    sets: &mut [Set],
    wanted: &Wanted,
) -> Result<Vec<Preview>, Problems> {
    let mut previews = Vec::new();
    let mut problems = Problems::default();
    for set in sets.iter_mut() {
        let Some(preview) = problems.ok_or_record(preview(set, wanted)) else { continue };
        set.facts.decimal = preview.decimal;
        for field in inferred.fields_mut().filter(|field| field.kind.is_numeric()) {
            take_unit_from_column(field, &preview);
        }
        previews.push(preview);
    }
    // If only some sets cannot be read, grading reports them and goes on with the others.
    if let Some(set) = sets.first()
        && previews.iter().all(|preview| preview.titles().is_empty())
    {
        problems.into_result(())?;
        return Err(set
            .pointing_to_inspect(Problem::new("there are no readings in this file").in_file(&set.name))
            .into());
    }
    Ok(previews)
}

/// Gives a number field the unit that its column is written with, as in `10m`. The first set with a unit decides,
/// except that durations in any set make the unit seconds for all of them.
fn take_unit_from_column(field: &mut Field, preview: &Preview) {
    let Some(column) = preview.names.iter().position(|name| is_column_of(field, name)) else { return };
    let unit = column_unit(&preview.cells(column), preview.style()).map(String::from);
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
    set.pointing_to_inspect(
        formula
            .problem(input.span, message)
            .maybe_help(formula.with_help_from_context(input.span, Some(help))),
    )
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
    let message =
        format!("there is no column {names}, so there is nothing to compare the formula's result with");
    sets[0].pointing_to_inspect(Problem::new(message).at(sets[0].place().at(1)).help(help))
}
