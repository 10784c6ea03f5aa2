//! Makes values agree with the types that their use needs.

use super::checker::{Checker, InputMode};
use crate::base::names::{fold_text, suggestion};
use crate::base::stack::with_enough_stack;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Name, Span};
use crate::formula::types::{Function, KnownText, Type};
use indexmap::IndexSet;
use std::sync::Arc;

impl Checker<'_> {
    /// The value as data of any type. A range becomes a list, and a cell is read as its column suggests.
    /// A table, a column or a function is an error.
    pub(super) fn expect_data(&mut self, node: Node) -> Node {
        match self.type_of(&node) {
            Type::Range => node.wrapped_in(NodeKind::RangeAsList, Type::list_of(Type::Number)),
            Type::Cell { table, column } => {
                node.wrapped_in(NodeKind::Read, self.tables[table].default_type(column))
            }
            Type::Table(table) => {
                let name = &self.tables[table].name;
                let message = format!("`{name}` is a table, not a value");
                self.report_with_help(
                    node.span,
                    message,
                    format!("pick a row and a column, as in {name}[key].column"),
                )
            }
            Type::Column { table, column } => {
                let name = &self.tables[table].name;
                let column = self.tables[table].column_name(column);
                let message = format!("`{name}.{column}` is a whole column, which only `interpolate` takes");
                self.report_with_help(
                    node.span,
                    message,
                    format!("for the value in one row, write {name}[key].{column}"),
                )
            }
            Type::Function(functions) => match self.input_named_like(&functions, node.span) {
                Some(input) => input,
                None => self.report_with_help(
                    node.span,
                    "this is a function, not a value",
                    "give it its arguments in brackets, as in floor(x)",
                ),
            },
            ty => Node { ty, ..node },
        }
    }

    /// Whether each function is a built-in whose name has been taken for an input elsewhere.
    pub(super) fn are_used_as_inputs(&self, functions: &[Function]) -> bool {
        functions.iter().all(|function| {
            self.input_with_name_of(function).is_some_and(|input| self.input_types[input].is_some())
        })
    }

    /// With no config, a built-in's name that is used as data is an input, as `count` is in `2 * count`.
    pub(super) fn input_named_like(&mut self, functions: &[Function], span: Span) -> Option<Node> {
        if self.input_mode == InputMode::Declared {
            return None;
        }
        let mut inputs = Vec::new();
        for function in functions {
            inputs.push(self.use_of_input(self.input_with_name_of(function)?, span));
        }
        let (mut inputs, _) = self.with_common_type(inputs);
        inputs.pop()
    }

    fn input_with_name_of(&self, function: &Function) -> Option<usize> {
        match function {
            Function::Builtin(builtin) => self.names.inputs.get_index_of(builtin.name),
            Function::Defined(_) => None,
        }
    }

    /// The value as the wanted type. If it cannot be that, this reports it.
    pub(super) fn convert(&mut self, node: Node, wanted: &Type) -> Node {
        let wanted = self.open_types.known_so_far(wanted);
        if matches!(node.ty, Type::Cell { .. }) && !matches!(wanted, Type::Open(_)) {
            let ty = self.open_types.finalized(&wanted);
            if ty.cell_kind().is_some() {
                self.open_types.unify(&ty, &wanted);
                return node.wrapped_in(NodeKind::Read, ty.general());
            }
        }
        let node = self.expect_data(node);
        if let (Type::Record(fields), Type::Record(wanted_fields)) = (node.ty.clone(), &wanted) {
            return self.convert_record(node, &fields, wanted_fields);
        }
        if self.open_types.unify(&node.ty, &wanted) {
            self.check_choices(&node.ty, &wanted);
            return node;
        }
        let help = match (&node.ty, &wanted) {
            (Type::Bool, Type::Number) => {
                Some("to turn a condition into a number, write `if condition then 1 else 0`")
            }
            (Type::Number, Type::Bool) => Some("compare it with something, as in `x > 0`"),
            (Type::Row(_), _) => Some("pick one of its columns, as in `.power`"),
            (Type::Record(_), _) => Some("pick one of its fields, as in `.health`"),
            _ => None,
        };
        let message = format!("expected {}, found {}", self.describe(&wanted), self.describe(&node.ty));
        self.report_with_any_help(node.span, message, help.map(Into::into))
    }

    pub(super) fn convert_all(&mut self, nodes: Vec<Node>, wanted: &Type) -> Vec<Node> {
        nodes.into_iter().map(|node| self.convert(node, wanted)).collect()
    }

    /// Gives two values the same type. A table's cell takes the type of the other value.
    pub(super) fn with_same_type(&mut self, first: Node, second: Node) -> [Node; 2] {
        if matches!(first.ty, Type::Cell { .. }) && !matches!(second.ty, Type::Cell { .. }) {
            let [second, first] = self.with_same_type(second, first);
            return [first, second];
        }
        let first = self.expect_data(first);
        let second = self.convert(second, &first.ty);
        [first, second]
    }

    /// Converts values of which only one will be taken, such as the branches of an `if`, to a type that they can
    /// share. Returns that type too.
    pub(super) fn with_common_type(&mut self, mut nodes: Vec<Node>) -> (Vec<Node>, Type) {
        if let [only] = &nodes[..] {
            let ty = only.ty.general();
            return (nodes, ty);
        }
        if nodes.iter().all(|node| node.ty == Type::Range) {
            return (nodes, Type::Range);
        }
        if let Some(functions) = possible_functions(&nodes) {
            return (nodes, Type::Function(functions.into_iter().collect()));
        }
        // The first value that is not a cell sets the type, so that a mistake is reported at the one that differs.
        // If all are cells, the last but one sets it.
        let first_not_a_cell = nodes.iter().position(|node| !matches!(node.ty, Type::Cell { .. }));
        let position = first_not_a_cell.unwrap_or(nodes.len() - 2);
        let sets_type = self.expect_data(nodes.remove(position));
        let ty = sets_type.ty.general();
        nodes.insert(position, sets_type);
        (self.convert_all(nodes, &ty), ty)
    }

    /// The value as a list, and the type of its items. A table's cell is read as a list of `likely_item`, if that
    /// is a number or text.
    pub(super) fn expect_list(&mut self, node: Node, likely_item: Option<&Type>) -> (Node, Type) {
        if let Type::Cell { table, column } = node.ty {
            let item_type = match likely_item {
                Some(ty @ (Type::Number | Type::Text(_))) => ty.general(),
                _ => self.tables[table].default_item_type(column),
            };
            return (node.wrapped_in(NodeKind::Read, Type::list_of(item_type.clone())), item_type);
        }
        let node = self.expect_data(node);
        if let Type::List(item_type) = &node.ty {
            let item_type = self.open_types.known_so_far(item_type);
            return (node, item_type);
        }
        let item_type = self.open_types.fresh();
        if matches!(node.ty, Type::Open(_)) {
            return (self.convert(node, &Type::list_of(item_type.clone())), item_type);
        }
        let message = format!("expected a list or a range, found {}", self.describe(&node.ty));
        (self.report(node.span, message), item_type)
    }

    /// Where a written text meets an input that has choices, reports a text that is none of them.
    fn check_choices(&mut self, first: &Type, second: &Type) {
        use KnownText::{Choice, Written};
        match (first, second) {
            (Type::List(first), Type::List(second)) => {
                with_enough_stack(|| self.check_choices(first, second))
            }
            (Type::Text(Choice { input, choices }), Type::Text(Written(texts)))
            | (Type::Text(Written(texts)), Type::Text(Choice { input, choices })) => {
                for text in texts.iter() {
                    self.check_is_a_choice(text, input, choices);
                }
            }
            _ => {}
        }
    }

    fn check_is_a_choice(&mut self, Name { text, span }: &Name, input: &str, choices: &[Arc<str>]) {
        let folded = fold_text(text);
        if !choices.iter().any(|choice| fold_text(choice) == folded) {
            let help = suggestion(text, choices.iter().map(AsRef::as_ref));
            self.report_with_any_help(
                *span,
                format!("`{text}` is not one of the choices of `{input}`"),
                help,
            );
        }
    }
}

/// Every function that any of the nodes may be, or None if one of them is not a function.
fn possible_functions(nodes: &[Node]) -> Option<IndexSet<Function>> {
    let mut possible = IndexSet::new();
    for node in nodes {
        let Type::Function(functions) = &node.ty else { return None };
        possible.extend(functions.iter());
    }
    Some(possible)
}
