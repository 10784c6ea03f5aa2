//! A whole formula as a function, and as an ES module around that.

use super::expressions::input_member;
use super::expressions::{Writer, replacement_key};
use super::fields::field_json;
use super::literals::{comment, identifier, text};
use super::tables::table_statements;
use crate::source::ExportSource;
use engine::base::escape::script_json;
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::Formula;
use engine::formula::builtins::Law;
use engine::formula::{Checked, Instance, Node, NodeKind};
use std::collections::{BTreeMap, BTreeSet};

const RUNTIME: [&str; 8] = [
    include_str!("../runtime/ratio.js"),
    include_str!("../runtime/arithmetic.js"),
    include_str!("../runtime/functions.js"),
    include_str!("../runtime/odds.js"),
    include_str!("../runtime/draws.js"),
    include_str!("../runtime/language.js"),
    include_str!("../runtime/inputs.js"),
    include_str!("../runtime/predict.js"),
];

/// Modules as one script. They share no top-level name, and each import is on one line.
pub fn bundled(modules: &[&str]) -> String {
    let lines = modules
        .iter()
        .flat_map(|module| module.lines().chain([""]))
        .filter(|line| !line.starts_with("import ") && !line.starts_with("/** @typedef {import("));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

pub fn runtime() -> String {
    bundled(&RUNTIME)
}

/// The runtime's `Version`, but for its inputs.
pub fn version_code(tree: &Checked, outputs: &[&str], with_comments: bool) -> Result<String, Problems> {
    let formula = formula_function(tree, with_comments)?;
    Ok(format!(
        "{{ numbers: \"{}\", outputs: {}, formula: {formula} }}",
        tree.formula.model.name(),
        script_json(&outputs)
    ))
}

const ENTRIES: &str =
    "/** The outputs for one set of inputs. Throws a RangeError for an input that is wrong. */
export const predict = (inputs) => predictWith(versionFor(VERSIONS, INPUTS, inputs), inputs);

/** For each output, its possible values with their chances. */
export const chances = (inputs) => chancesWith(versionFor(VERSIONS, INPUTS, inputs), inputs);
";

pub fn module(source: &ExportSource) -> Result<String, Problems> {
    let mut versions = String::new();
    for part in &source.parts {
        let outputs: Vec<&str> = part.outputs.iter().map(|(name, _)| *name).collect();
        let applies =
            part.applies.map(|tree| version_code(tree, &[Formula::CONDITION], false)).transpose()?;
        versions += &format!(
            "{{ version: {}, applies: {} }},\n",
            version_code(part.tree, &outputs, true)?,
            applies.as_deref().unwrap_or("undefined")
        );
    }
    let inputs: String = source
        .inputs
        .iter()
        .map(|input| format!("  {},\n", script_json(&field_json(source.subject, *input))))
        .collect();
    Ok(format!(
        "{}\n\n{ENTRIES}\nconst VERSIONS = [\n{versions}];\n\nconst INPUTS = [\n{inputs}];\n\n// What follows is the same for every formula.\n\n{}\n",
        joined(source.heading().iter().map(|line| comment(line)), "\n"),
        runtime().trim_end(),
    ))
}

/// The last argument of `$.step`, for one that draws.
fn about_step(tree: &Checked, writer: &Writer, step: usize) -> Option<String> {
    let value = tree.steps[step].as_ref().filter(|value| writer.drawing.draws(value))?;
    let home = writer.drawing.home_of(step).map(|home| format!("home: {}", text(tree.definition_name(home))));
    let is_random = tree.laws_within(value).iter().any(|law| *law != Law::Any);
    let members = home.into_iter().chain(is_random.then(|| "isRandom: true".to_owned()));
    Some(format!("{{{}}}", joined(members, ", ")))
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
    let about = about_step(tree, writer, step).map(|about| format!(", {about}"));
    format!("$.step({}, () => {value}{})", text(name), about.unwrap_or_default())
}

/// The function that the runtime's `Version` calls `formula`.
fn formula_function(tree: &Checked, with_comments: bool) -> Result<String, Problems> {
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
