//! A checked tree's expressions as calls to the JavaScript runtime.

use super::literals::{identifier, number, text};
use super::tables::view_name;
use crate::base::stack::deeper;
use crate::base::wording::joined;
use crate::formula::builtins::{Action, BUILTINS, Unary};
use crate::formula::syntax::Operator;
use crate::formula::{Checked, Node, NodeKind, Type};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// A longer chain of operators is written as a list, since a deep nest of calls overflows a JavaScript parser.
const NESTED_OPERATORS: usize = 20;
const LINE: usize = 80;

/// `head(parts)`, on one line where that fits.
fn call(head: &str, parts: Vec<String>, depth: usize) -> String {
    let line = parts.join(", ");
    if line.len() + 2 * depth <= LINE && !line.contains('\n') || parts.len() == 1 {
        return format!("{head}({line})");
    }
    let indent = "  ".repeat(depth.min(20));
    format!(
        "{head}(\n{}{indent})",
        parts.iter().map(|part| format!("{indent}  {part},\n")).collect::<String>()
    )
}

fn operator_name(operator: Operator) -> &'static str {
    ["$.add", "$.sub", "$.mul", "$.div", "$.floorDiv", "$.mod", "$.pow", "$.min", "$.max"][operator as usize]
}

pub(super) struct Writer<'a> {
    tree: &'a Checked,
    /// The name of each instance. Instances that take the same types share one.
    pub instance_names: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(tree: &'a Checked) -> Self {
        let mut signatures: FxHashMap<usize, IndexSet<Vec<&Type>>> = FxHashMap::default();
        let mut instance_names = Vec::new();
        for instance in &tree.instances {
            let types = instance.parameters.iter().map(|(_, ty)| ty).chain([&instance.body.ty]).collect();
            let name = identifier(tree.definition_name(instance.definition));
            instance_names.push(
                match signatures.entry(instance.definition).or_default().insert_full(types).0 {
                    0 => name,
                    earlier => format!("{name}$${}", earlier + 1),
                },
            );
        }
        Self { tree, instance_names }
    }

    /// A variable never hides a definition here, since a call through an argument may need that one.
    pub fn variable(&self, variable: usize) -> String {
        match &self.tree.variables[variable] {
            Some(name) if self.tree.formula.definitions.contains_key(name) => identifier(name) + "$$",
            Some(name) => identifier(name),
            None => format!("${variable}"),
        }
    }

    fn all(&self, nodes: &[Node], depth: usize) -> Vec<String> {
        nodes.iter().map(|node| self.expr(node, depth + 1)).collect()
    }

    fn function(&self, variables: &[usize], body: &Node, depth: usize) -> String {
        let variables = joined(variables.iter().map(|variable| self.variable(*variable)), ", ");
        format!("({variables}) => {}", self.expr(body, depth + 1))
    }

    /// Operands that are worked out only if they are needed.
    fn lazy(&self, nodes: &[Node], depth: usize) -> Vec<String> {
        nodes.iter().map(|node| self.function(&[], node, depth)).collect()
    }

    pub fn expr(&self, node: &Node, depth: usize) -> String {
        deeper(|| self.write(node, depth))
    }

    fn write(&self, node: &Node, depth: usize) -> String {
        let (tree, operands) = (self.tree, &node.operands[..]);
        let strictly = |head: &str| call(head, self.all(operands, depth), depth);
        let lazily = |head: &str| call(head, self.lazy(operands, depth), depth);
        let first = || self.expr(&operands[0], depth + 1);
        let first_and = |head: &str, rest: Vec<String>| call(head, [vec![first()], rest].concat(), depth);
        let built_in = |action: Action| {
            let builtin = BUILTINS.iter().find(|builtin| builtin.action == action);
            strictly(&format!("$.{}", builtin.map_or("", |builtin| builtin.name)))
        };
        match &node.kind {
            NodeKind::Number(own) => number(own),
            NodeKind::Text(own) => text(own),
            NodeKind::Bool(flag) => flag.to_string(),
            NodeKind::Function(function) => text(tree.function_name(*function)),
            NodeKind::Table | NodeKind::Invalid => text(node.ty.describe()),
            NodeKind::Input(input) => match tree.input_name(*input) {
                name if identifier(name) == name => format!("input.{name}"),
                name => format!("input[{}]", text(name)),
            },
            NodeKind::Variable(variable) => self.variable(*variable),
            NodeKind::Step(step) => identifier(tree.definition_name(*step)) + "()",
            NodeKind::Replace { step, replaced } => {
                let values = replaced.iter().zip(self.all(operands, depth));
                let members =
                    values.map(|(own, value)| format!("[{}]: {value}", text(tree.replaced_name(*own))));
                format!(
                    "steps({{ ...input, {} }})[{}]()",
                    joined(members, ", "),
                    text(tree.definition_name(*step))
                )
            }
            NodeKind::Param | NodeKind::Branch(_) | NodeKind::Items => self.expr(&operands[0], depth),
            NodeKind::Let(variables) => {
                let mut parts = self.all(&operands[..variables.len()], depth);
                parts.push(self.function(variables, &operands[variables.len()], depth));
                call("$.with", parts, depth)
            }
            NodeKind::Unary(Unary::Negate) => strictly("$.neg"),
            NodeKind::Unary(unary) => built_in(Action::Unary(*unary)),
            NodeKind::Arithmetic(operators) => self.arithmetic(operands, operators, depth),
            NodeKind::Power(signs) => self.power(operands, signs, depth),
            NodeKind::Round { rounding, .. } => built_in(Action::Round(*rounding)),
            NodeKind::Compare(comparison) => {
                strictly(["$.eq", "$.ne", "$.lt", "$.le", "$.gt", "$.ge"][*comparison as usize])
            }
            NodeKind::Contains => strictly("$.in"),
            NodeKind::Not => strictly("$.not"),
            NodeKind::Or if operands.len() == 1 => self.expr(&operands[0], depth),
            NodeKind::And => lazily("$.and"),
            NodeKind::Or => lazily("$.or"),
            NodeKind::If => lazily("$.if"),
            NodeKind::Match => call("$.match", self.lazy(&operands[1..], depth), depth),
            NodeKind::Call(instance) => strictly(&self.instance_names[*instance]),
            NodeKind::Dispatch(functions) => {
                let calls = functions.iter().zip(self.lazy(&operands[1..], depth));
                first_and(
                    "$.call",
                    calls
                        .map(|(function, call)| format!("[{}, {call}]", text(tree.function_name(*function))))
                        .collect(),
                )
            }
            NodeKind::Pipeline(variables) => {
                let stages = variables.iter().zip(&operands[1..]);
                first_and(
                    "$.pipe",
                    stages.map(|(variable, stage)| self.function(&[*variable], stage, depth)).collect(),
                )
            }
            NodeKind::List => format!("[{}]", self.all(operands, depth).join(", ")),
            NodeKind::Range => strictly("$.range"),
            NodeKind::Each(variable) => first_and(
                "$.each",
                operands[1..].iter().map(|body| self.function(&[*variable], body, depth)).collect(),
            ),
            NodeKind::Fold { so_far, item } => {
                let next = self.function(&[*so_far, *item], &operands[2], depth);
                first_and("$.fold", vec![next, self.expr(&operands[1], depth + 1)])
            }
            NodeKind::Reduce(operator) => built_in(Action::Reduce(*operator)),
            NodeKind::Count => built_in(Action::Count),
            NodeKind::Draw(law) => built_in(Action::Draw(*law)),
            NodeKind::Afresh(afresh) => built_in(Action::Afresh(*afresh)),
            NodeKind::Given => built_in(Action::Given),
            NodeKind::Field(index) => {
                let Type::Record(fields) = &operands[0].ty else { return first() };
                first_and("$.field", vec![text(&fields[*index].0)])
            }
            NodeKind::Row(table) => self.look_up("$.row", *table, operands, depth),
            NodeKind::Has(table) => self.look_up("$.has", *table, operands, depth),
            NodeKind::Cell => first_and("$.cell", vec![self.view(&node.ty, None)]),
            NodeKind::Read => {
                let cell = &operands[0];
                let row = if matches!(cell.kind, NodeKind::Cell) { &cell.operands[0] } else { cell };
                call("$.read", vec![self.expr(row, depth + 1), self.view(&cell.ty, Some(&node.ty))], depth)
            }
        }
    }

    /// The name of a cell's column, read as a type or else as written.
    fn view(&self, cell: &Type, read_as: Option<&Type>) -> String {
        let Type::Cell { table, column } = *cell else { unreachable!("only a cell is read") };
        let bound = &self.tree.tables[table];
        text(&view_name(bound, column, read_as.unwrap_or(&bound.type_as_written(column))))
    }

    fn look_up(&self, head: &str, table: usize, keys: &[Node], depth: usize) -> String {
        let bound = &self.tree.tables[table];
        let views =
            bound.key_columns.iter().zip(keys).map(|(column, key)| text(&view_name(bound, *column, &key.ty)));
        call(
            head,
            [vec![identifier(&bound.name), format!("[{}]", joined(views, ", "))], self.all(keys, depth)]
                .concat(),
            depth,
        )
    }

    fn arithmetic(&self, operands: &[Node], operators: &[Operator], depth: usize) -> String {
        let steps = operators.iter().map(|operator| operator_name(*operator)).zip(&operands[1..]);
        if operators.len() > NESTED_OPERATORS {
            let stages =
                steps.map(|(name, operand)| format!("($x) => {name}($x, {})", self.expr(operand, depth + 1)));
            return format!("$.pipe({}, ...[{}])", self.expr(&operands[0], depth + 1), joined(stages, ", "));
        }
        let mut depth = depth + operators.len();
        let mut so_far = self.expr(&operands[0], depth);
        for (name, operand) in steps {
            so_far = call(name, vec![so_far, self.expr(operand, depth)], depth - 1);
            depth -= 1;
        }
        so_far
    }

    fn power(&self, operands: &[Node], signs: &[bool], depth: usize) -> String {
        let mut power = String::new();
        for (term, is_negated) in self.all(operands, depth).into_iter().zip(signs).rev() {
            power = if power.is_empty() { term } else { format!("$.pow({term}, {power})") };
            if *is_negated {
                power = format!("$.neg({power})");
            }
        }
        power
    }
}
