//! A checked tree's expressions as calls to the JavaScript runtime.

use super::literals::{identifier, number, text};
use super::tables::view_name;
use crate::drawing::Drawing;
use engine::base::stack::deeper;
use engine::base::wording::joined;
use engine::formula::builtins::{Action, BUILTINS, Law, Unary};
use engine::formula::syntax::Operator;
use engine::formula::{Cases, Side};
use engine::formula::{Checked, Node, NodeKind, Replaced, Type};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::cell::Cell;

/// A longer chain of operators is written as a list, since a deep nest of calls overflows a JavaScript parser.
const NESTED_OPERATORS: usize = 20;
/// One that draws is nested for longer, since only then are its draws merged.
const NESTED_DRAWS: usize = 100;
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

fn builtin_name(action: Action) -> &'static str {
    BUILTINS.iter().find(|builtin| builtin.action == action).map_or("", |builtin| builtin.name)
}

/// The member of `input` that gives a step another value.
pub(super) fn replacement_key(step: &str) -> String {
    text(&format!("step {step}"))
}

pub(super) fn input_member(name: &str) -> String {
    if identifier(name) == name { format!("input.{name}") } else { format!("input[{}]", text(name)) }
}

fn operator_name(operator: Operator) -> &'static str {
    ["$.add", "$.sub", "$.mul", "$.div", "$.floorDiv", "$.mod", "$.pow", "$.min", "$.max"][operator as usize]
}

pub(super) struct Writer<'a> {
    tree: &'a Checked,
    /// The name of each instance. Instances that take the same types share one.
    pub instance_names: Vec<String>,
    pub drawing: Drawing<'a>,
    /// How many places that draw have been given a number.
    places: Cell<usize>,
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
        Self { tree, instance_names, drawing: Drawing::new(tree), places: Cell::new(0) }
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
        deeper(|| self.write_drawing(node, depth).unwrap_or_else(|| self.write(node, depth)))
    }

    /// Gives a piece that draws a number of its own, which tells its draws from all others.
    fn placed(&self, code: &str) -> String {
        format!("$.at({}, () => {code})", self.places.replace(self.places.get() + 1))
    }

    /// None for a node that is written as if it drew nothing.
    fn write_drawing(&self, node: &Node, depth: usize) -> Option<String> {
        let operands = &node.operands[..];
        let total = |action| {
            let Node { kind: NodeKind::Each(variable), operands: parts, .. } =
                self.drawing.inlined(&operands[0])
            else {
                return None;
            };
            let head = [text(builtin_name(action)), self.expr(&parts[0], depth + 1)];
            let bodies = parts[1..].iter().map(|body| self.function(&[*variable], body, depth));
            Some(call("$.total", head.into_iter().chain(bodies).collect(), depth))
        };
        let code = match &node.kind {
            NodeKind::Draw(Law::Any) if self.drawing.keeps_any => {
                call("$.keptAny", self.all(operands, depth), depth)
            }
            NodeKind::Draw(_) | NodeKind::Afresh(_) => self.write(node, depth),
            NodeKind::Call(_) | NodeKind::Replace { .. } | NodeKind::Each(_) | NodeKind::Fold { .. }
                if self.drawing.draws(node) =>
            {
                self.write(node, depth)
            }
            NodeKind::Reduce(operator) if self.drawing.draws(node) => total(Action::Reduce(*operator))?,
            NodeKind::Count if self.drawing.draws(node) => total(Action::Count)?,
            _ => return None,
        };
        Some(self.placed(&code))
    }

    fn write(&self, node: &Node, depth: usize) -> String {
        let (tree, operands) = (self.tree, &node.operands[..]);
        let strictly = |head: &str| call(head, self.all(operands, depth), depth);
        let lazily = |head: &str| call(head, self.lazy(operands, depth), depth);
        let first = || self.expr(&operands[0], depth + 1);
        let first_and = |head: &str, rest: Vec<String>| call(head, [vec![first()], rest].concat(), depth);
        let built_in = |action: Action| strictly(&format!("$.{}", builtin_name(action)));
        match &node.kind {
            NodeKind::Number(own) => number(own),
            NodeKind::Text(own) => text(own),
            NodeKind::Bool(flag) => flag.to_string(),
            NodeKind::Function(function) => text(tree.function_name(*function)),
            NodeKind::Table | NodeKind::Invalid => text(node.ty.describe()),
            NodeKind::Input(input) => input_member(tree.input_name(*input)),
            NodeKind::History(name) => input_member(name),
            NodeKind::Unknown => unreachable!("an input stands in for every unknown"),
            NodeKind::Variable(variable) if self.drawing.lazy_variables.contains(variable) => {
                self.variable(*variable) + "()"
            }
            NodeKind::Variable(variable) => self.variable(*variable),
            NodeKind::Step(step) => identifier(tree.definition_name(*step)) + "()",
            NodeKind::Replace { step, replaced } => {
                let values = replaced.iter().zip(self.all(operands, depth));
                let members = values.map(|(own, value)| match own {
                    Replaced::Input(_) => format!("[{}]: {value}", text(tree.replaced_name(*own))),
                    Replaced::Step(_) => format!("{}: {value}", replacement_key(tree.replaced_name(*own))),
                });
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
            NodeKind::Pair(pair) => built_in(Action::Pair(*pair)),
            NodeKind::Pi => built_in(Action::Pi),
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
            NodeKind::Match(Cases::Arms) => call("$.match", self.lazy(&operands[1..], depth), depth),
            NodeKind::Match(Cases::Columns) => call("$.column", self.lazy(&operands[1..], depth), depth),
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
            NodeKind::Pipeline(variables)
                if variables.iter().any(|own| self.drawing.lazy_variables.contains(own)) =>
            {
                variables.iter().zip(&operands[1..]).fold(first(), |so_far, (variable, stage)| {
                    let piped = if self.drawing.lazy_variables.contains(variable) {
                        format!("() => {so_far}")
                    } else {
                        so_far
                    };
                    call("$.with", vec![piped, self.function(&[*variable], stage, depth)], depth)
                })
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
                first_and(
                    if self.drawing.draws(&operands[2]) { "$.drawnFold" } else { "$.fold" },
                    vec![next, self.expr(&operands[1], depth + 1)],
                )
            }
            NodeKind::Reduce(operator) => built_in(Action::Reduce(*operator)),
            NodeKind::Count => built_in(Action::Count),
            NodeKind::Draw(law) => built_in(Action::Draw(*law)),
            NodeKind::Afresh(afresh) => lazily(&format!("$.{}", builtin_name(Action::Afresh(*afresh)))),
            NodeKind::Given => built_in(Action::Given),
            NodeKind::Item => strictly("$.item"),
            NodeKind::Sort => built_in(Action::Sort),
            NodeKind::Reverse => built_in(Action::Reverse),
            NodeKind::Flatten => strictly("$.flatten"),
            NodeKind::Record => {
                let Type::Record(fields) = &node.ty else { unreachable!("a record has the type of one") };
                let members = fields.iter().zip(self.all(operands, depth));
                call(
                    "$.record",
                    members.map(|((name, _), value)| format!("[{}, {value}]", text(name))).collect(),
                    depth,
                )
            }
            NodeKind::Field(name) => first_and("$.field", vec![text(name)]),
            NodeKind::NearestRow(table, Side::Below) => self.look_up("$.rowBelow", *table, operands, depth),
            NodeKind::NearestRow(table, Side::Above) => self.look_up("$.rowAbove", *table, operands, depth),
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
        let is_shallow = operators.len() <= NESTED_OPERATORS
            || (operators.len() <= NESTED_DRAWS && operands.iter().any(|own| self.drawing.draws(own)));
        if !is_shallow {
            let stages =
                steps.map(|(name, operand)| format!("($x) => {name}($x, {})", self.expr(operand, depth + 1)));
            return format!("$.pipe({}, ...[{}])", self.expr(&operands[0], depth + 1), joined(stages, ", "));
        }
        let mut depth = depth + operators.len();
        let mut so_far = self.expr(&operands[0], depth);
        let mut drawing_terms = usize::from(self.drawing.draws(&operands[0]));
        for (name, operand) in steps {
            // Merged before each further draw, or a sum of dice would go through every path.
            if self.drawing.draws(operand) {
                drawing_terms += 1;
                if drawing_terms > 2 {
                    so_far = self.placed(&format!("$.merged(() => {so_far})"));
                }
            }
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
