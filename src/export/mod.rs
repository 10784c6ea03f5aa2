//! A formula as JavaScript: for calculator sites, and for the page's own calculator.

mod expressions;
mod fields;

pub(crate) use fields::{field_json, plain_field_json};

use crate::base::escape::{plain, script_json};
use crate::base::problem::Problem;
use crate::base::wording::joined;
use crate::check::Subject;
use crate::formula::syntax::Body;
use crate::formula::{BoundTable, Program};
use crate::schema::{Cell, Field, Kind};
use crate::versions::Contender;
use expressions::{Writer, identifier, text};

const RUNTIME: [&str; 5] = [
    include_str!("runtime/ratio.js"),
    include_str!("runtime/arithmetic.js"),
    include_str!("runtime/language.js"),
    include_str!("runtime/inputs.js"),
    include_str!("runtime/predict.js"),
];

/// Modules as one script. They share no top-level name, and each import is on one line.
pub(crate) fn bundled(modules: &[&str]) -> String {
    let lines = modules
        .iter()
        .flat_map(|module| module.lines().chain([""]))
        .filter(|line| !line.starts_with("import ") && !line.starts_with("/** @typedef {import("));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

pub(crate) fn runtime() -> String {
    bundled(&RUNTIME)
}

fn comment(text: &str) -> String {
    format!("// {}", plain(text).replace("</", "< /").replace("<!", "< !")).trim_end().to_owned()
}

fn literal(cell: &Cell) -> String {
    match cell {
        Cell::Number(number) => expressions::number(number),
        Cell::Text(own) => text(own),
        Cell::List(items) => format!("[{}]", joined(items.iter().map(literal), ", ")),
        Cell::Bool(flag) => flag.to_string(),
        _ => "null".to_owned(),
    }
}

fn table(bound: &BoundTable) -> Result<String, Problem> {
    let (data, names) = (&bound.table, &bound.table.heading.names);
    let mixed = |what: &str| {
        Problem::new(format!(
            "the formula uses {what} of `{}` as two different types, which cannot be exported",
            bound.name
        ))
    };
    if bound.key_kinds.len() > 1 {
        return Err(mixed("a key"));
    }
    let kind_of =
        |column: usize| match &bound.reads.iter().filter(|(own, _)| *own == column).collect::<Vec<_>>()[..] {
            [] => Ok((column, Kind::Text)),
            [read] => Ok((*read).clone()),
            _ => Err(mixed(&format!("the column `{}`", names[column].trim()))),
        };
    let keys =
        bound.key_columns.iter().enumerate().map(|(at, column)| {
            (*column, bound.key_kinds.first().map_or(Kind::Text, |kinds| kinds[at].clone()))
        });
    let is_needed = |column: &usize| !names[*column].trim().is_empty();
    let columns = (0..names.len()).filter(is_needed).map(kind_of).collect::<Result<Vec<_>, _>>()?;
    let all: Vec<(usize, Field)> =
        keys.chain(columns.iter().cloned()).map(|(column, kind)| (column, Field::new("", kind))).collect();
    let cell = |row, (column, field): &(usize, Field)| match data.read_cell(row, *column, field)? {
        Cell::Blank if field.kind == Kind::Bool => Ok("false".to_owned()),
        cell => Ok(literal(&cell)),
    };
    let row = |row| {
        Ok(format!(
            "    [{}],\n",
            joined(all.iter().map(|own| cell(row, own)).collect::<Result<Vec<_>, Problem>>()?, ", ")
        ))
    };
    let rows = (0..data.row_count()).map(row).collect::<Result<String, Problem>>()?;
    let titles = joined(columns.iter().map(|(column, _)| text(names[*column].trim())), ", ");
    Ok(format!(
        "  // Each row is its keys, and then every column.\n  const {} = $.table({}, [{titles}], {}, [\n{rows}  ]);\n",
        identifier(&bound.name),
        text(&bound.name),
        bound.key_columns.len()
    ))
}

/// The function that the runtime's `Version` calls `formula`.
pub(crate) fn formula_function(program: &Program, with_comments: bool) -> Result<String, Problem> {
    let formula = &program.formula;
    let mut code = format!(
        "($) => {{\n{}  return function steps(input) {{\n",
        program.tables.iter().map(table).collect::<Result<String, _>>()?
    );
    let mut names = Vec::new();
    for definition in formula.definitions.values() {
        let (name, mut writer) = (&definition.name.text, Writer::new(program));
        let value = match &definition.body {
            Body::Table { .. } => continue,
            Body::Step(value) | Body::Param { value, .. } => {
                names.push(if identifier(name) == *name {
                    name.clone()
                } else {
                    format!("[{}]: {}", text(name), identifier(name))
                });
                format!("$.step({}, () => {})", text(name), writer.expr(value, 2))
            }
            Body::Function(parameters, value) => {
                writer.locals.extend(parameters.iter().map(|parameter| parameter.text.as_str()));
                format!(
                    "$.function({}, ({}) => {})",
                    text(name),
                    joined(writer.locals.iter().map(|own| identifier(own)), ", "),
                    writer.expr(value, 2)
                )
            }
        };
        code.extend(
            formula
                .text(definition.span)
                .lines()
                .filter(|_| with_comments)
                .map(|line| format!("    {}\n", comment(line))),
        );
        code +=
            &format!("    const {} = {value};\n{}", identifier(name), if with_comments { "\n" } else { "" });
    }
    Ok(code + &format!("    return {{ {} }};\n  }};\n}}", names.join(", ")))
}

pub(crate) fn module(subject: &Subject, version: &Contender) -> Result<String, Problem> {
    let compiled = version.formula_for("export")?;
    let (schema, program) = (subject.schema(), &compiled.program);
    let title = joined(subject.name().iter().chain([&version.name]), " ")
        + &subject.suite.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
    let applies = version
        .applies
        .iter()
        .map(|applies| format!("{}\n", comment(&format!("It applies only where {}.", applies.text()))));
    let inputs: String = (0..schema.inputs.len())
        .map(|input| format!("  {},\n", script_json(&field_json(subject, input))))
        .collect();
    let outputs = schema
        .output_names()
        .zip(&compiled.results)
        .filter(|(_, result)| result.is_some())
        .map(|(name, _)| text(name));
    Ok(format!(
        "{}\n{}// Written by `theorycheck export`: change the formula, not this file.\n\n\
         /**\n * The outputs for one set of inputs. An output that is drawn at random is the sorted array of its\n \
         * possible values, and one with no answer is null. Throws a RangeError for an input that is wrong.\n \
         * @param {{Record<string, unknown>}} inputs\n * @returns {{Record<string, number | number[] | null>}}\n */\n\
         export function predict(inputs) {{\n  return predictWith({{ numbers: \"{}\", inputs: INPUTS, outputs: [{}], formula: FORMULA }}, inputs);\n}}\n\n\
         const FORMULA = {};\n\nconst INPUTS = [\n{inputs}];\n\n// What follows is the same for every formula.\n\n{}",
        comment(&title),
        applies.collect::<String>(),
        program.model.name(),
        joined(outputs, ", "),
        formula_function(program, true)?,
        runtime().trim_end().to_owned() + "\n",
    ))
}
