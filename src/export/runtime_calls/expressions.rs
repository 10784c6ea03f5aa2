//! Writes expressions as calls to the runtime's functions, which `runtime/language.js` defines.
//!
//! Every `depth` here is how deeply the code is nested. It decides only the indents and the line breaks.

use super::literals::{identifier, number, string};
use super::tables::{column_key, searched_columns};
use crate::draw_analysis::{DrawAnalysis, can_repeat_draws};
use crate::shared_syntax::builtin_name;
use crate::typed_column::TypedColumn;
use engine::base::stack::with_enough_stack;
use engine::base::wording::joined;
use engine::formula::builtins::{Action, Law, Unary};
use engine::formula::syntax::{Comparison, Operator};
use engine::formula::{Cases, Checked, Function, Node, NodeKind, Replaced, Side, Type};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::cell::Cell;

/// A longer chain of operators is written as a list, since a deep nest of calls overflows a JavaScript parser.
const LONGEST_NESTED_CHAIN: usize = 20;
/// A chain that draws stays nested for longer, since only then are its draws merged.
const LONGEST_NESTED_CHAIN_THAT_DRAWS: usize = 100;
/// Once more operands of a chain than this have drawn, the value so far is merged before each further draw.
const MOST_UNMERGED_DRAWS: usize = 2;
const LINE_WIDTH: usize = 80;
const INDENT: &str = "  ";
const DEEPEST_INDENT: usize = 20;

/// `function(arguments)`, on one line if that fits, and otherwise with a line for each argument.
fn call(function: &str, arguments: Vec<String>, depth: usize) -> String {
    let line = arguments.join(", ");
    let fits = line.len() + INDENT.len() * depth <= LINE_WIDTH && !line.contains('\n');
    if fits || arguments.len() == 1 {
        return format!("{function}({line})");
    }
    let indent = INDENT.repeat(depth.min(DEEPEST_INDENT));
    let lines: String = arguments.iter().map(|argument| format!("{indent}{INDENT}{argument},\n")).collect();
    format!("{function}(\n{lines}{indent})")
}

/// The key under which `input` holds the value that replaces a step, as in `damage(roll = 100)`.
pub(super) fn replacement_key(step: &str) -> String {
    string(&format!("step {step}"))
}

pub(super) fn input_member(name: &str) -> String {
    if identifier(name) == name { format!("input.{name}") } else { format!("input[{}]", string(name)) }
}

fn builtin_function(action: Action) -> String {
    format!("$.{}", builtin_name(action))
}

fn operator_function(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "$.add",
        Operator::Subtract => "$.sub",
        Operator::Multiply => "$.mul",
        Operator::Divide => "$.div",
        Operator::FloorDivide => "$.floorDiv",
        Operator::Remainder => "$.mod",
        Operator::Power => "$.pow",
        Operator::Min => "$.min",
        Operator::Max => "$.max",
    }
}

fn comparison_function(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "$.eq",
        Comparison::NotEqual => "$.ne",
        Comparison::Less => "$.lt",
        Comparison::LessOrEqual => "$.le",
        Comparison::Greater => "$.gt",
        Comparison::GreaterOrEqual => "$.ge",
    }
}

/// For each instance of a function, the name of its constant. Instances with the same types share one. The first
/// keeps the function's name, and the next of `scale` is `scale$$2`.
fn function_names(tree: &Checked) -> Vec<String> {
    let mut signatures_by_definition: FxHashMap<usize, IndexSet<Vec<&Type>>> = FxHashMap::default();
    let mut names = Vec::new();
    for instance in &tree.instances {
        let signature = instance.parameters.iter().map(|(_, ty)| ty).chain([&instance.body.ty]).collect();
        let (position, _) =
            signatures_by_definition.entry(instance.definition).or_default().insert_full(signature);
        let name = identifier(tree.definition_name(instance.definition));
        names.push(if position == 0 { name } else { format!("{name}$${}", position + 1) });
    }
    names
}

pub(super) struct CallWriter<'a> {
    pub tree: &'a Checked,
    /// For each instance of a function, the name of its constant.
    pub function_names: Vec<String>,
    pub analysis: DrawAnalysis<'a>,
    /// The number for the next place that draws.
    next_place: Cell<usize>,
}

impl<'a> CallWriter<'a> {
    pub fn new(tree: &'a Checked) -> Self {
        Self {
            tree,
            function_names: function_names(tree),
            analysis: DrawAnalysis::of(tree),
            next_place: Cell::new(0),
        }
    }

    /// A variable must not hide a definition of the same name, since a call through an argument may need that.
    pub fn variable(&self, variable: usize) -> String {
        match &self.tree.variables[variable] {
            Some(name) if self.tree.formula.definitions.contains_key(name) => identifier(name) + "$$",
            Some(name) => identifier(name),
            None => format!("${variable}"),
        }
    }

    pub fn expression(&self, node: &Node, depth: usize) -> String {
        with_enough_stack(|| match self.drawing_expression(node, depth) {
            Some(code) => self.at_new_place(&code),
            None => self.by_kind(node, depth),
        })
    }

    fn arguments(&self, nodes: &[Node], depth: usize) -> Vec<String> {
        nodes.iter().map(|node| self.expression(node, depth + 1)).collect()
    }

    fn lambda(&self, variables: &[usize], body: &Node, depth: usize) -> String {
        let variables = joined(variables.iter().map(|variable| self.variable(*variable)), ", ");
        format!("({variables}) => {}", self.expression(body, depth + 1))
    }

    /// Arguments that are worked out only if they are needed.
    fn lazy_arguments(&self, nodes: &[Node], depth: usize) -> Vec<String> {
        nodes.iter().map(|node| self.lambda(&[], node, depth)).collect()
    }

    /// Calls the function with `first`, and then with arguments that are already written.
    fn call_on(&self, function: &str, first: &Node, mut further: Vec<String>, depth: usize) -> String {
        further.insert(0, self.expression(first, depth + 1));
        call(function, further, depth)
    }

    /// Gives code that draws a number of its own, by which the runtime tells its draws from all others.
    fn at_new_place(&self, code: &str) -> String {
        let place = self.next_place.get();
        self.next_place.set(place + 1);
        format!("$.at({place}, () => {code})")
    }

    /// The code of a node that makes, repeats or merges draws, and so needs a place. None for any other node.
    fn drawing_expression(&self, node: &Node, depth: usize) -> Option<String> {
        let draws = || self.analysis.draws(node);
        match &node.kind {
            NodeKind::Draw(Law::Any) if self.analysis.draws_afresh => {
                Some(call("$.keptAny", self.arguments(&node.operands, depth), depth))
            }
            NodeKind::Draw(_) | NodeKind::Afresh(_) => Some(self.by_kind(node, depth)),
            NodeKind::Reduce(operator) if draws() => {
                self.merged_reduction(Action::Reduce(*operator), &node.operands[0], depth)
            }
            NodeKind::Count if draws() => self.merged_reduction(Action::Count, &node.operands[0], depth),
            _ if can_repeat_draws(node) && draws() => Some(self.by_kind(node, depth)),
            _ => None,
        }
    }

    /// A sum or the like that is merged after each item. None unless the list is a comprehension.
    fn merged_reduction(&self, action: Action, list: &Node, depth: usize) -> Option<String> {
        let list = self.analysis.inlined(list);
        let NodeKind::Each(variable) = list.kind else { return None };
        let mut arguments = vec![string(builtin_name(action)), self.expression(&list.operands[0], depth + 1)];
        arguments.extend(self.item_and_filter(list, variable, depth));
        Some(call("$.total", arguments, depth))
    }

    /// The functions of a comprehension's variable: one that gives the item, and perhaps a filter.
    fn item_and_filter(&self, comprehension: &Node, variable: usize, depth: usize) -> Vec<String> {
        comprehension.operands[1..].iter().map(|body| self.lambda(&[variable], body, depth)).collect()
    }

    fn by_kind(&self, node: &Node, depth: usize) -> String {
        let tree = self.tree;
        let operands = &node.operands[..];
        let eagerly = |function: &str| call(function, self.arguments(operands, depth), depth);
        let lazily =
            |function: &str, nodes: &[Node]| call(function, self.lazy_arguments(nodes, depth), depth);
        let builtin = |action: Action| eagerly(&builtin_function(action));
        match &node.kind {
            NodeKind::Number(value) => number(value),
            NodeKind::Text(text) => string(text),
            NodeKind::Bool(flag) => flag.to_string(),
            NodeKind::Function(function) => string(tree.function_name(*function)),
            NodeKind::Table | NodeKind::Invalid => string(node.ty.describe()),
            NodeKind::Input(input) => input_member(tree.input_name(*input)),
            NodeKind::LookBack(name) => input_member(name),
            NodeKind::Unknown => unreachable!("an input stands in for every unknown"),
            NodeKind::Variable(variable) if self.is_lazy(*variable) => self.variable(*variable) + "()",
            NodeKind::Variable(variable) => self.variable(*variable),
            NodeKind::Step(step) => identifier(tree.definition_name(*step)) + "()",
            NodeKind::Replace { step, replaced } => {
                self.step_with_replacements(*step, replaced, operands, depth)
            }
            NodeKind::Param | NodeKind::Branch(_) | NodeKind::RangeAsList => {
                self.expression(&operands[0], depth)
            }
            NodeKind::Let(variables) => self.with_variables(variables, operands, depth),
            NodeKind::Call(instance) => eagerly(&self.function_names[*instance]),
            NodeKind::Dispatch(functions) => self.dispatch(functions, operands, depth),
            NodeKind::Pipeline(variables) => self.pipeline(variables, operands, depth),

            NodeKind::Unary(Unary::Negate) => eagerly("$.neg"),
            NodeKind::Unary(unary) => builtin(Action::Unary(*unary)),
            NodeKind::Pair(pair) => builtin(Action::Pair(*pair)),
            NodeKind::Pi => builtin(Action::Pi),
            NodeKind::Arithmetic(operators) => self.chain_of_operators(operators, operands, depth),
            NodeKind::Power(has_minus) => self.power(has_minus, operands, depth),
            NodeKind::Round { rounding, .. } => builtin(Action::Round(*rounding)),

            NodeKind::Compare(comparison) => eagerly(comparison_function(*comparison)),
            NodeKind::Not => eagerly("$.not"),
            NodeKind::And => lazily("$.and", operands),
            NodeKind::Or if operands.len() == 1 => self.expression(&operands[0], depth),
            NodeKind::Or => lazily("$.or", operands),
            NodeKind::If => lazily("$.if", operands),
            NodeKind::Match(Cases::Arms) => lazily("$.match", &operands[1..]),
            NodeKind::Match(Cases::Columns) => lazily("$.column", &operands[1..]),
            NodeKind::Given => builtin(Action::Given),

            NodeKind::List => format!("[{}]", self.arguments(operands, depth).join(", ")),
            NodeKind::Range => eagerly("$.range"),
            NodeKind::Contains => eagerly("$.in"),
            NodeKind::Each(variable) => {
                self.call_on("$.each", &operands[0], self.item_and_filter(node, *variable, depth), depth)
            }
            NodeKind::Fold { so_far, item } => self.fold(*so_far, *item, operands, depth),
            NodeKind::Reduce(operator) => builtin(Action::Reduce(*operator)),
            NodeKind::Count => builtin(Action::Count),
            NodeKind::Item => eagerly("$.item"),
            NodeKind::Sort => builtin(Action::Sort),
            NodeKind::Reverse => builtin(Action::Reverse),
            NodeKind::Flatten => eagerly("$.flatten"),
            NodeKind::Record => self.record(node, depth),
            NodeKind::Field(name) => self.call_on("$.field", &operands[0], vec![string(name)], depth),

            NodeKind::Draw(law) => builtin(Action::Draw(*law)),
            NodeKind::Afresh(afresh) => lazily(&builtin_function(Action::Afresh(*afresh)), operands),

            NodeKind::NearestRow(table, Side::Below) => self.search("$.rowBelow", *table, operands, depth),
            NodeKind::NearestRow(table, Side::Above) => self.search("$.rowAbove", *table, operands, depth),
            NodeKind::Row(table) => self.search("$.row", *table, operands, depth),
            NodeKind::Has(table) => self.search("$.has", *table, operands, depth),
            NodeKind::Cell => self.call_on("$.cell", &operands[0], vec![self.column_of(node, None)], depth),
            NodeKind::Read => self.read_cell(&operands[0], &node.ty, depth),
        }
    }

    fn is_lazy(&self, variable: usize) -> bool {
        self.analysis.lazy_variables.contains(&variable)
    }

    /// `damage(roll = 100)` makes all the steps anew, from inputs that have the new values.
    fn step_with_replacements(
        &self,
        step: usize,
        targets: &[Replaced],
        values: &[Node],
        depth: usize,
    ) -> String {
        let mut members = Vec::new();
        for (target, value) in targets.iter().zip(self.arguments(values, depth)) {
            let name = self.tree.replaced_name(*target);
            members.push(match target {
                Replaced::Input(_) => format!("[{}]: {value}", string(name)),
                Replaced::Step(_) => format!("{}: {value}", replacement_key(name)),
            });
        }
        format!(
            "steps({{ ...input, {} }})[{}]()",
            members.join(", "),
            string(self.tree.definition_name(step))
        )
    }

    fn with_variables(&self, variables: &[usize], operands: &[Node], depth: usize) -> String {
        let mut arguments = self.arguments(&operands[..variables.len()], depth);
        arguments.push(self.lambda(variables, &operands[variables.len()], depth));
        call("$.with", arguments, depth)
    }

    /// A call of a function that is chosen as the formula runs, with a case for each function that it may be.
    fn dispatch(&self, functions: &[Function], operands: &[Node], depth: usize) -> String {
        let mut cases = Vec::new();
        for (function, its_call) in functions.iter().zip(self.lazy_arguments(&operands[1..], depth)) {
            cases.push(format!("[{}, {its_call}]", string(self.tree.function_name(*function))));
        }
        self.call_on("$.call", &operands[0], cases, depth)
    }

    fn pipeline(&self, variables: &[usize], operands: &[Node], depth: usize) -> String {
        let stages = variables.iter().zip(&operands[1..]);
        if !variables.iter().any(|variable| self.is_lazy(*variable)) {
            let stages = stages.map(|(variable, stage)| self.lambda(&[*variable], stage, depth)).collect();
            return self.call_on("$.pipe", &operands[0], stages, depth);
        }
        // A lazy variable takes all the stages before it as one function, so here the stages are nested.
        let mut so_far = self.expression(&operands[0], depth + 1);
        for (variable, stage) in stages {
            if self.is_lazy(*variable) {
                so_far = format!("() => {so_far}");
            }
            so_far = call("$.with", vec![so_far, self.lambda(&[*variable], stage, depth)], depth);
        }
        so_far
    }

    fn chain_of_operators(&self, operators: &[Operator], operands: &[Node], depth: usize) -> String {
        let draws = || operands.iter().any(|operand| self.analysis.draws(operand));
        let length = operators.len();
        if length <= LONGEST_NESTED_CHAIN || (length <= LONGEST_NESTED_CHAIN_THAT_DRAWS && draws()) {
            self.nested_chain(operators, operands, depth)
        } else {
            self.listed_chain(operators, operands, depth)
        }
    }

    /// `a + b + c` as `$.add($.add(a, b), c)`.
    fn nested_chain(&self, operators: &[Operator], operands: &[Node], outer_depth: usize) -> String {
        let mut depth = outer_depth + operators.len();
        let mut so_far = self.expression(&operands[0], depth);
        let mut draws = usize::from(self.analysis.draws(&operands[0]));
        for (operator, operand) in operators.iter().zip(&operands[1..]) {
            // Without merging, a sum of dice would go through every way for them to fall.
            if self.analysis.draws(operand) {
                draws += 1;
                if draws > MOST_UNMERGED_DRAWS {
                    so_far = self.at_new_place(&format!("$.merged(() => {so_far})"));
                }
            }
            let right = self.expression(operand, depth);
            depth -= 1;
            so_far = call(operator_function(*operator), vec![so_far, right], depth);
        }
        so_far
    }

    /// `a + b + c` as `$.pipe(a, ...[($x) => $.add($x, b), ($x) => $.add($x, c)])`.
    fn listed_chain(&self, operators: &[Operator], operands: &[Node], depth: usize) -> String {
        let operands = self.arguments(operands, depth);
        let stages = operators
            .iter()
            .zip(&operands[1..])
            .map(|(operator, right)| format!("($x) => {}($x, {right})", operator_function(*operator)));
        format!("$.pipe({}, ...[{}])", operands[0], joined(stages, ", "))
    }

    /// Powers are applied from right to left. `has_minus` says for each operand whether a minus stands before it.
    fn power(&self, has_minus: &[bool], operands: &[Node], depth: usize) -> String {
        let mut so_far = String::new();
        for (base, is_negated) in self.arguments(operands, depth).into_iter().zip(has_minus).rev() {
            so_far = if so_far.is_empty() { base } else { format!("$.pow({base}, {so_far})") };
            if *is_negated {
                so_far = format!("$.neg({so_far})");
            }
        }
        so_far
    }

    fn fold(&self, so_far: usize, item: usize, operands: &[Node], depth: usize) -> String {
        let [start, list, next] = operands else { unreachable!("a fold has three operands") };
        let function = if self.analysis.draws(next) { "$.drawnFold" } else { "$.fold" };
        let further = vec![self.lambda(&[so_far, item], next, depth), self.expression(list, depth + 1)];
        self.call_on(function, start, further, depth)
    }

    fn record(&self, node: &Node, depth: usize) -> String {
        let Type::Record(fields) = &node.ty else { unreachable!("a record has the type of one") };
        let members = fields.iter().zip(self.arguments(&node.operands, depth));
        let entries = members.map(|((name, _), value)| format!("[{}, {value}]", string(name)));
        call("$.record", entries.collect(), depth)
    }

    /// Calls a function that looks for these keys in a table.
    fn search(&self, function: &str, table: usize, keys: &[Node], depth: usize) -> String {
        let table = &self.tree.tables[table];
        let columns =
            joined(searched_columns(table, keys).iter().map(|column| column_key(table, column)), ", ");
        let mut arguments = vec![identifier(&table.name), format!("[{columns}]")];
        arguments.extend(self.arguments(keys, depth));
        call(function, arguments, depth)
    }

    fn read_cell(&self, cell: &Node, read_as: &Type, depth: usize) -> String {
        // A cell that is read at once needs no `$.cell` around its row.
        let row = if matches!(cell.kind, NodeKind::Cell) { &cell.operands[0] } else { cell };
        self.call_on("$.read", row, vec![self.column_of(cell, Some(read_as))], depth)
    }

    /// The key of the cell's column. With no type to read it as, this is the column as written.
    fn column_of(&self, cell: &Node, read_as: Option<&Type>) -> String {
        let Type::Cell { table, column } = cell.ty else { unreachable!("only a cell is read") };
        let table = &self.tree.tables[table];
        let column = match read_as {
            Some(ty) => TypedColumn::new(column, ty),
            None => TypedColumn::as_written(table, column),
        };
        column_key(table, &column)
    }
}
