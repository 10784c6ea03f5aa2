//! Making values agree with the types that their use needs.

use super::checker::{Checker, InputTypes};
use crate::base::names::{fold_text, suggestion};
use crate::base::stack::deeper;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Name, Span};
use crate::formula::types::{Function, Texts, Type};
use indexmap::IndexSet;

impl Checker<'_> {
    /// The value as data, of whatever type it has by nature.
    pub(super) fn plain(&mut self, node: Node) -> Node {
        match self.type_of(&node) {
            Type::Range => node.within(NodeKind::Items, Type::list_of(Type::Number)),
            Type::Cell { table, column } => {
                node.within(NodeKind::Read, self.tables[table].natural_type(column))
            }
            Type::Table(table) => {
                let name = &self.tables[table].name;
                let help = format!("write {name}[key].column");
                self.complain(node.span, format!("`{name}` is a table, not a value"), Some(help))
            }
            Type::Column { table, column } => {
                let (name, column) = (&self.tables[table].name, self.tables[table].column_name(column));
                let message = format!("`{name}.{column}` is a whole column, which only `interpolate` takes");
                self.complain(node.span, message, Some(format!("for one row's, write {name}[key].{column}")))
            }
            Type::Function(functions) => self.input_named_like(&functions, node.span).unwrap_or_else(|| {
                self.complain(
                    node.span,
                    "this is a function, not a value",
                    Some("call it, as in f(x)".into()),
                )
            }),
            ty => Node { ty, ..node },
        }
    }

    /// Whether each is a built-in whose name has been taken for an input.
    pub(super) fn are_used_as_inputs(&self, functions: &[Function]) -> bool {
        functions.iter().all(|function| match function {
            Function::Builtin(builtin) => {
                self.names.inputs.get_index_of(builtin.name).is_some_and(|input| self.inputs[input].is_some())
            }
            _ => false,
        })
    }

    /// With no config, a built-in's name that is used as a value is an input.
    pub(super) fn input_named_like(&mut self, functions: &[Function], span: Span) -> Option<Node> {
        if self.input_types == InputTypes::Declared {
            return None;
        }
        let mut inputs = Vec::new();
        for function in functions {
            let Function::Builtin(builtin) = function else { return None };
            inputs.push(self.input(self.names.inputs.get_index_of(builtin.name)?, span));
        }
        self.of_one_type(inputs).0.pop()
    }

    pub(super) fn convert(&mut self, node: Node, wanted: &Type) -> Node {
        let wanted = self.open_types.known(wanted);
        if matches!(node.ty, Type::Cell { .. }) && !matches!(wanted, Type::Open(_)) {
            let ty = self.open_types.settled(&wanted);
            if ty.cell_kind().is_some() {
                self.open_types.unify(&ty, &wanted);
                return node.within(NodeKind::Read, ty.general());
            }
        }
        let node = self.plain(node);
        if let (Type::Record(own), Type::Record(fields)) = (node.ty.clone(), &wanted) {
            return self.rearranged(node, &own, fields);
        }
        if self.open_types.unify(&node.ty, &wanted) {
            self.check_choices(&node.ty, &wanted);
            return node;
        }
        let help = match (&node.ty, &wanted) {
            (Type::Bool, Type::Number) => Some("write `if condition then 1 else 0`"),
            (Type::Number, Type::Bool) => Some("compare it with something, as in `x > 0`"),
            (Type::Row(_), _) => Some("pick one of its columns, as in `.power`"),
            (Type::Record(_), _) => Some("pick one of its fields, as in `.health`"),
            _ => None,
        };
        let message = format!("expected {}, found {}", self.describe(&wanted), self.describe(&node.ty));
        self.complain(node.span, message, help.map(Into::into))
    }

    /// Two values of one type. A table's cell takes the type of the other.
    pub(super) fn agree(&mut self, first: Node, second: Node) -> [Node; 2] {
        if matches!(first.ty, Type::Cell { .. }) && !matches!(second.ty, Type::Cell { .. }) {
            let [second, first] = self.agree(second, first);
            return [first, second];
        }
        let first = self.plain(first);
        let second = self.convert(second, &first.ty);
        [first, second]
    }

    /// Values of which only one will be taken, and the type that they share.
    pub(super) fn of_one_type(&mut self, mut nodes: Vec<Node>) -> (Vec<Node>, Type) {
        if let [only] = &nodes[..] {
            let ty = only.ty.general();
            return (nodes, ty);
        }
        if nodes.iter().all(|node| node.ty == Type::Range) {
            return (nodes, Type::Range);
        }
        if let Some(functions) = all_functions(&nodes) {
            return (nodes, Type::Function(functions.into_iter().collect()));
        }
        // The first that has a type of its own sets it, so that a mistake is reported at the one that differs.
        let leader =
            nodes.iter().position(|node| !matches!(node.ty, Type::Cell { .. })).unwrap_or(nodes.len() - 2);
        let plain = self.plain(nodes.remove(leader));
        let ty = plain.ty.general();
        nodes.insert(leader, plain);
        (nodes.into_iter().map(|node| self.convert(node, &ty)).collect(), ty)
    }

    /// The value as a list, and the type of its items. A table's cell is read as items like `example`.
    pub(super) fn items(&mut self, node: Node, example: Option<&Type>) -> (Node, Type) {
        if let Type::Cell { table, column } = node.ty {
            let item = match example {
                Some(ty @ (Type::Number | Type::Text(_))) => ty.general(),
                _ => self.tables[table].natural_item_type(column),
            };
            return (node.within(NodeKind::Read, Type::list_of(item.clone())), item);
        }
        let (node, item) = (self.plain(node), self.open_types.fresh());
        match &node.ty {
            Type::List(own) => {
                let item = self.open_types.known(own);
                (node, item)
            }
            Type::Open(_) => (self.convert(node, &Type::list_of(item.clone())), item),
            other => {
                let message = format!("expected a list or a range, found {}", self.describe(other));
                (self.complain(node.span, message, None), item)
            }
        }
    }

    /// A written text that is none of an input's choices could never match it.
    pub(super) fn check_choices(&mut self, first: &Type, second: &Type) {
        match (first, second) {
            (Type::List(first), Type::List(second)) => deeper(|| self.check_choices(first, second)),
            (Type::Text(Texts::Written(_)), Type::Text(Texts::Choice(..))) => {
                self.check_choices(second, first)
            }
            (Type::Text(Texts::Choice(input, values)), Type::Text(Texts::Written(written))) => {
                for Name { text, span } in written.iter() {
                    let folded = fold_text(text);
                    if !values.iter().any(|value| fold_text(value) == folded) {
                        let help = suggestion(text, values.iter().map(AsRef::as_ref));
                        self.complain(
                            *span,
                            format!("`{text}` is not one of the choices of `{input}`"),
                            help,
                        );
                    }
                }
            }
            _ => {}
        }
    }
}

/// Every function that these may be; none if one of them is no function.
fn all_functions(nodes: &[Node]) -> Option<IndexSet<Function>> {
    let mut all = IndexSet::new();
    for node in nodes {
        let Type::Function(functions) = &node.ty else { return None };
        all.extend(functions.iter());
    }
    Some(all)
}
