//! Writes a whole formula as the function that the runtime's `Version` calls `formula`:
//!
//! ```js
//! ($) => {
//!   const skills = $.table(...);
//!   return function steps(input) {
//!     const damage = $.step("damage", () => $.mul($.n(4), input.STR));
//!     return { damage };
//!   };
//! }
//! ```

use super::expressions::{CallWriter, input_member, replacement_key};
use super::literals::{comment, identifier, string};
use super::tables::table_statements;
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::builtins::Law;
use engine::formula::{Checked, Node, NodeKind};
use std::collections::{BTreeMap, BTreeSet};

/// The definitions stand inside two functions, so they are indented twice.
const DEFINITION_DEPTH: usize = 2;

/// Whether the formula's own text stands as a comment above each definition.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comments {
    Included,
    LeftOut,
}

/// The steps and functions that a formula's results need.
#[derive(Default)]
struct Definitions {
    /// For each definition, the code of each of its constants, by name. A function has a constant for each set of
    /// argument types.
    constants: BTreeMap<usize, BTreeMap<String, String>>,
    steps: BTreeSet<usize>,
}

impl Definitions {
    fn used_by(nodes: &[&Node], writer: &CallWriter) -> Self {
        let tree = writer.tree;
        let mut definitions = Self::default();
        for node in nodes {
            match node.kind {
                NodeKind::Step(step) | NodeKind::Replace { step, .. } => {
                    definitions.steps.insert(step);
                    definitions.add(step, identifier(tree.definition_name(step)), || step_code(writer, step));
                }
                NodeKind::Call(instance) => {
                    let name = writer.function_names[instance].clone();
                    definitions
                        .add(tree.instances[instance].definition, name, || function_code(writer, instance));
                }
                _ => {}
            }
        }
        definitions
    }

    fn add(&mut self, definition: usize, name: String, write: impl FnOnce() -> String) {
        self.constants.entry(definition).or_default().entry(name).or_insert_with(write);
    }
}

pub(super) fn formula_function(tree: &Checked, comments: Comments) -> Result<String, Problems> {
    let writer = CallWriter::new(tree);
    let nodes = tree.reached(&tree.results);
    let definitions = Definitions::used_by(&nodes, &writer);
    let mut code =
        format!("($) => {{\n{}  return function steps(input) {{\n", table_statements(tree, &nodes)?);
    for (definition, constants) in definitions.constants {
        if comments == Comments::Included {
            let text = tree.formula.text(tree.formula.definitions[definition].span);
            code.extend(text.lines().map(|line| format!("    {}\n", comment(line))));
        }
        code.extend(constants.iter().map(|(name, value)| format!("    const {name} = {value};\n")));
        if comments == Comments::Included {
            code.push('\n');
        }
    }
    let steps = definitions.steps.iter().map(|step| step_member(tree.definition_name(*step)));
    let outputs = tree.results.iter().filter_map(|result| cell_output_member(&writer, result));
    Ok(code + &format!("    return {{ {} }};\n  }};\n}}", joined(steps.chain(outputs), ", ")))
}

fn step_code(writer: &CallWriter, step: usize) -> String {
    let tree = writer.tree;
    let name = tree.definition_name(step);
    let mut value = match &tree.steps[step] {
        Some(value) if tree.column_for_step(step).is_none() => writer.expression(value, DEFINITION_DEPTH),
        _ => input_member(name),
    };
    if writer.analysis.replaced_steps.contains(&step) {
        value = format!("input[{}] ?? {value}", replacement_key(name));
    }
    let mut arguments = vec![string(name), format!("() => {value}")];
    arguments.extend(about_drawing_step(writer, step));
    format!("$.step({})", arguments.join(", "))
}

/// The last argument of `$.step`, which tells the runtime where to make the step's draws. None if it draws nothing.
fn about_drawing_step(writer: &CallWriter, step: usize) -> Option<String> {
    let tree = writer.tree;
    let value = tree.steps[step].as_ref().filter(|value| writer.analysis.draws(value))?;
    let mut members = Vec::new();
    if let Some(user) = writer.analysis.sole_user_of(step) {
        members.push(format!("home: {}", string(tree.definition_name(user))));
    }
    if tree.laws_within(value).iter().any(|law| *law != Law::Any) {
        members.push("isRandom: true".to_owned());
    }
    Some(format!("{{{}}}", members.join(", ")))
}

fn function_code(writer: &CallWriter, instance: usize) -> String {
    let instance = &writer.tree.instances[instance];
    let name = string(writer.tree.definition_name(instance.definition));
    let parameters = joined(instance.parameters.iter().map(|(variable, _)| writer.variable(*variable)), ", ");
    format!("$.function({name}, ({parameters}) => {})", writer.expression(&instance.body, DEFINITION_DEPTH))
}

/// The member of the returned object that gives a step under its name in the formula.
fn step_member(name: &str) -> String {
    let constant = identifier(name);
    if constant == name { constant } else { format!("[{}]: {constant}", string(name)) }
}

/// A step that is a bare cell of a table has no type until it is used. If it is an output, the result is a node
/// around the step that reads the cell, and gets a member of its own. None for any other result.
fn cell_output_member(writer: &CallWriter, result: &Node) -> Option<String> {
    let NodeKind::Step(step) = result.operands.first()?.kind else { return None };
    let key = string(&format!("output {}", writer.tree.definition_name(step)));
    Some(format!("{key}: () => {}", writer.expression(result, DEFINITION_DEPTH)))
}
