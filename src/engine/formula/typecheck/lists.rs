//! Checks lists, comprehensions and indexing.

use super::checker::{Bindings, Checker};
use crate::base::wording::counted;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::lanes::BadIndex;
use crate::formula::syntax::{Each, Expr, Loop, Span};
use crate::formula::types::{KnownText, Type};

/// One `for` of a comprehension.
struct CheckedLoop {
    list: Node,
    variable: usize,
    item_type: Type,
    filter: Option<Node>,
}

impl CheckedLoop {
    /// The comprehension that works out `body` each time round this loop.
    fn with_body(self, body: Node, span: Span) -> Node {
        let ty = Type::list_of(body.ty.clone());
        let mut operands = vec![self.list, body];
        operands.extend(self.filter);
        Node::new(NodeKind::Each(self.variable), operands, ty, span)
    }
}

impl Checker<'_> {
    pub(super) fn list(&mut self, items: &[Expr], span: Span) -> Node {
        let items = self.exprs(items);
        let mut written_texts = Vec::new();
        for item in &items {
            if let Type::Text(KnownText::Written(texts)) = &item.ty {
                written_texts.extend_from_slice(texts);
            }
        }
        let common_type = self.open_types.fresh();
        let items = self.convert_all(items, &common_type);
        let item_type = if written_texts.is_empty() {
            self.open_types.known_so_far(&common_type)
        } else {
            Type::Text(KnownText::Written(written_texts.into()))
        };
        Node::new(NodeKind::List, items, Type::list_of(item_type), span)
    }

    /// Like `expect_list`, where items are to be taken out. Such an item is not any one of the texts that the list
    /// was written with, so its type forgets them.
    pub(super) fn list_to_go_through(&mut self, list: Node) -> (Node, Type) {
        let (list, item_type) = self.expect_list(list, None);
        match item_type {
            Type::Text(KnownText::Written(_)) => (list, Type::TEXT),
            _ => (list, item_type),
        }
    }

    pub(super) fn comprehension(&mut self, comprehension: &Each, span: Span) -> Node {
        let mut loops: Vec<CheckedLoop> =
            comprehension.loops.iter().map(|written| self.check_loop(written)).collect();
        let body = self.expr(&comprehension.item);
        let body = self.expect_data(body);
        if loops.len() == 1 {
            loops.remove(0).with_body(body, span)
        } else {
            self.nested_loops(loops, body, span)
        }
    }

    fn check_loop(&mut self, Loop { variable, list, filter }: &Loop) -> CheckedLoop {
        let list = self.expr(list);
        let (list, item_type) = self.list_to_go_through(list);
        let variable = self.named_variable(variable, item_type.clone());
        let filter = filter.as_ref().map(|filter| self.expr_of_type(filter, &Type::Bool));
        CheckedLoop { list, variable, item_type, filter }
    }

    /// Rewrites several loops as a single one, over a record for each combination of their variables. What the
    /// body draws is then merged as it is in any other loop.
    fn nested_loops(&mut self, mut loops: Vec<CheckedLoop>, body: Node, span: Span) -> Node {
        let last_filter = loops.last_mut().and_then(|last| last.filter.take());
        let mut variables = Vec::new();
        let mut fields = Vec::new();
        for CheckedLoop { variable, item_type, .. } in &loops {
            variables.push(*variable);
            fields.push((self.variables[*variable].clone().unwrap_or_default(), item_type.clone()));
        }
        let record_type = Type::Record(fields.clone().into());
        let list = combinations(loops, &record_type, span);

        let (record_variable, record) = self.unnamed_variable(record_type.clone(), span);
        let with_record_unpacked = |node: Node| {
            let mut bindings = Bindings::default();
            for (variable, (name, ty)) in variables.iter().zip(&fields) {
                bindings
                    .bind(*variable, record.clone().wrapped_in(NodeKind::Field(name.clone()), ty.clone()));
            }
            bindings.around(node)
        };
        let filter = last_filter.map(with_record_unpacked);
        let single_loop = CheckedLoop { list, variable: record_variable, item_type: record_type, filter };
        single_loop.with_body(with_record_unpacked(body), span)
    }

    /// `owner[keys]`, which is a table's row, a row's cell, or a list's item.
    pub(super) fn index(&mut self, owner: &Expr, written_keys: &[Expr], span: Span) -> Node {
        let owner = self.expr(owner);
        let mut keys = self.exprs(written_keys);
        match (self.type_of(&owner), &keys[..]) {
            (Type::Table(table), _) => self.row(table, keys, span),
            (Type::Row(table), [_]) => self.cell_by_heading(table, owner, keys.remove(0), span),
            _ if self.may_be_anything(&owner) => self.invalid(span),
            (Type::Open(_), [key]) if !matches!(self.type_of(key), Type::Text(_)) => {
                self.item(owner, &written_keys[0], keys.remove(0), span)
            }
            (Type::List(_) | Type::Range | Type::Cell { .. } | Type::Function(_), [_]) => {
                self.item(owner, &written_keys[0], keys.remove(0), span)
            }
            (ty @ (Type::List(_) | Type::Row(_)), _) => {
                let given = counted(keys.len(), "value");
                self.report(
                    span,
                    format!("{} takes one value in [ ], but is given {given}", self.describe(&ty)),
                )
            }
            _ => {
                let message = format!("`{}` is not a table", self.formula.snippet(owner.span));
                self.report_with_help(
                    owner.span,
                    message,
                    "[ ] can follow only a table, as in moves[skill], or a list, as in hits[1]",
                )
            }
        }
    }

    fn item(&mut self, list: Node, written_position: &Expr, position: Node, span: Span) -> Node {
        if let Some(number) = written_position.literal_number()
            && let Some(bad_index) = BadIndex::for_any_list(&number)
        {
            return self.report(written_position.span, bad_index.describe());
        }
        let (list, item_type) = self.list_to_go_through(list);
        Node::new(NodeKind::Item, vec![list, self.convert(position, &Type::Number)], item_type, span)
    }
}

/// A flat list with a record of the loops' variables for each time round the innermost loop.
fn combinations(loops: Vec<CheckedLoop>, record_type: &Type, span: Span) -> Node {
    let mut values = Vec::new();
    for CheckedLoop { variable, item_type, .. } in &loops {
        values.push(Node::leaf(NodeKind::Variable(*variable), item_type.clone(), span));
    }
    let mut node = Node::new(NodeKind::Record, values, record_type.clone(), span);
    for (loops_inside, checked_loop) in loops.into_iter().rev().enumerate() {
        node = checked_loop.with_body(node, span);
        if loops_inside > 0 {
            node = node.wrapped_in(NodeKind::Flatten, Type::list_of(record_type.clone()));
        }
    }
    node
}
