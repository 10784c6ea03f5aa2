//! A whole formula as a function, and as an ES module around that.

use super::expressions::input_member;
use super::expressions::{Writer, replacement_key};
use super::fields::field_json;
use super::literals::{comment, identifier, text};
use super::tables::table_statements;
use crate::base::escape::script_json;
use crate::base::problem::Problems;
use crate::base::wording::joined;
use crate::formula::{Checked, Instance, Node, NodeKind};
use crate::plan::Subject;
use crate::versions::ReadyVersion;
use std::collections::{BTreeMap, BTreeSet};

const RUNTIME: [&str; 8] = [
    include_str!("runtime/ratio.js"),
    include_str!("runtime/arithmetic.js"),
    include_str!("runtime/functions.js"),
    include_str!("runtime/odds.js"),
    include_str!("runtime/draws.js"),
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

pub(crate) fn module(subject: &Subject, version: &ReadyVersion) -> Result<String, Problems> {
    let compiled = version.formula_for("export")?;
    let (schema, program) = (subject.schema(), &compiled.program);
    let title = joined(subject.name().iter().chain([&version.name]), " ")
        + &subject.suite.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
    let applies = version
        .applies
        .iter()
        .map(|applies| format!("{}\n", comment(&format!("It applies only where {}.", applies.text()))));
    let inputs: String = (0..schema.inputs.len())
        .filter(|input| !schema.inputs[*input].role.is_derived() || program.reads(*input))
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
         * @param {{Record<string, unknown>}} inputs\n * @returns {{Record<string, number | string | (number | string)[] | null>}}\n */\n\
         export function predict(inputs) {{\n  return predictWith({{ numbers: \"{}\", inputs: INPUTS, outputs: [{}], formula: FORMULA }}, inputs);\n}}\n\n\
         const FORMULA = {};\n\nconst INPUTS = [\n{inputs}];\n\n// What follows is the same for every formula.\n\n{}",
        comment(&title),
        applies.collect::<String>(),
        program.model.name(),
        joined(outputs, ", "),
        formula_function(&program.tree, true)?,
        runtime().trim_end().to_owned() + "\n",
    ))
}

fn step_code(tree: &Checked, writer: &Writer, step: usize) -> String {
    let name = tree.definition_name(step);
    let mut value = match tree.stand_in(step) {
        Some(_) => input_member(name),
        None => joined(tree.steps[step].iter().map(|value| writer.expr(value, 2)), ""),
    };
    if writer.drawing.replaced_steps.contains(&step) {
        value = format!("input[{}] ?? {value}", replacement_key(name));
    }
    let about = writer.drawing.about_step(step).map(|about| format!(", {about}"));
    format!("$.step({}, () => {value}{})", text(name), about.unwrap_or_default())
}

/// The function that the runtime's `Version` calls `formula`.
pub(crate) fn formula_function(tree: &Checked, with_comments: bool) -> Result<String, Problems> {
    let (writer, nodes) = (Writer::new(tree), tree.reached(&tree.results));
    // For each definition that the results need, the values that stand for it, by name.
    let mut needed: BTreeMap<usize, BTreeMap<String, String>> = BTreeMap::new();
    let mut steps = BTreeSet::new();
    for node in &nodes {
        match node.kind {
            NodeKind::Step(step) | NodeKind::Replace { step, .. } if steps.insert(step) => {
                needed
                    .entry(step)
                    .or_default()
                    .insert(identifier(tree.definition_name(step)), step_code(tree, &writer, step));
            }
            NodeKind::Call(index) => {
                let Instance { definition, parameters, body } = &tree.instances[index];
                needed
                    .entry(*definition)
                    .or_default()
                    .entry(writer.instance_names[index].clone())
                    .or_insert_with(|| {
                        let parameters =
                            joined(parameters.iter().map(|(variable, _)| writer.variable(*variable)), ", ");
                        format!(
                            "$.function({}, ({parameters}) => {})",
                            text(tree.definition_name(*definition)),
                            writer.expr(body, 2)
                        )
                    });
            }
            _ => {}
        }
    }
    let mut code =
        format!("($) => {{\n{}  return function steps(input) {{\n", table_statements(tree, &nodes)?);
    for (definition, values) in needed {
        if with_comments {
            let written = tree.formula.text(tree.formula.definitions[definition].span);
            code.extend(written.lines().map(|line| format!("    {}\n", comment(line))));
        }
        code.extend(values.iter().map(|(name, value)| format!("    const {name} = {value};\n")));
        code += if with_comments { "\n" } else { "" };
    }
    let member = |step: usize| match tree.definition_name(step) {
        name if identifier(name) == name => name.to_owned(),
        name => format!("[{}]: {}", text(name), identifier(name)),
    };
    // A step that is a table's cell has no type until it is used, here as an output.
    let output = |result: &Node| {
        let NodeKind::Step(step) = result.operands.first()?.kind else { return None };
        let key = text(&format!("output {}", tree.definition_name(step)));
        Some(format!("{key}: () => {}", writer.expr(result, 2)))
    };
    let members = steps.into_iter().map(member).chain(tree.results.iter().filter_map(output));
    Ok(code + &format!("    return {{ {} }};\n  }};\n}}", joined(members, ", ")))
}
