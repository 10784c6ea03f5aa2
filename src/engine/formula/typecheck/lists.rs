//! Checking lists, their items and comprehensions.

use super::checker::{Bindings, Checker};
use crate::base::wording::counted;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::lanes::BadIndex;
use crate::formula::syntax::{Each, Expr, Loop, Span};
use crate::formula::types::{Texts, Type};

/// One `for` of a comprehension.
struct CheckedLoop {
    list: Node,
    variable: usize,
    item_type: Type,
    filter: Option<Node>,
}

impl CheckedLoop {
    fn giving(self, item: Node, span: Span) -> Node {
        let ty = Type::list_of(item.ty.clone());
        Node::new(
            NodeKind::Each(self.variable),
            [self.list, item].into_iter().chain(self.filter).collect(),
            ty,
            span,
        )
    }
}

impl Checker<'_> {
    pub(super) fn list(&mut self, items: &[Expr], span: Span) -> Node {
        let (items, item) = (self.all(items), self.open_types.fresh());
        let mut written = Vec::new();
        for node in &items {
            if let Type::Text(Texts::Written(own)) = &node.ty {
                written.extend_from_slice(own);
            }
        }
        let items = items.into_iter().map(|node| self.convert(node, &item)).collect();
        let item = if written.is_empty() {
            self.open_types.known(&item)
        } else {
            Type::Text(Texts::Written(written.into()))
        };
        Node::new(NodeKind::List, items, Type::list_of(item), span)
    }

    /// A list to go through. An item that is one of several written texts is no one of them in particular.
    pub(super) fn looped_over(&mut self, list: Node) -> (Node, Type) {
        match self.items(list, None) {
            (list, Type::Text(Texts::Written(_))) => (list, Type::TEXT),
            other => other,
        }
    }

    pub(super) fn each(&mut self, each: &Each, span: Span) -> Node {
        let mut loops: Vec<CheckedLoop> = each.loops.iter().map(|own| self.one_loop(own)).collect();
        let item = self.expr(&each.item);
        let item = self.plain(item);
        if loops.len() == 1 { loops.remove(0).giving(item, span) } else { self.nested(loops, item, span) }
    }

    fn one_loop(&mut self, Loop { variable, list, filter }: &Loop) -> CheckedLoop {
        let list = self.expr(list);
        let (list, item_type) = self.looped_over(list);
        let variable = self.introduce(variable, item_type.clone());
        let filter = filter.as_ref().map(|filter| self.typed(filter, &Type::Bool));
        CheckedLoop { list, variable, item_type, filter }
    }

    /// One loop over a record for each combination, so that what the item draws is merged as in any other.
    fn nested(&mut self, mut loops: Vec<CheckedLoop>, item: Node, span: Span) -> Node {
        let last_filter = loops.last_mut().and_then(|last| last.filter.take());
        let variables: Vec<usize> = loops.iter().map(|own| own.variable).collect();
        let fields: Vec<(String, Type)> = loops
            .iter()
            .map(|own| (self.variables[own.variable].clone().unwrap_or_default(), own.item_type.clone()))
            .collect();
        let record_type = Type::Record(fields.clone().into());
        let values =
            loops.iter().map(|own| Node::leaf(NodeKind::Variable(own.variable), own.item_type.clone(), span));
        let mut list = Node::new(NodeKind::Record, values.collect(), record_type.clone(), span);
        for (depth, own) in loops.into_iter().rev().enumerate() {
            list = own.giving(list, span);
            if depth > 0 {
                list = list.within(NodeKind::Flatten, Type::list_of(record_type.clone()));
            }
        }
        let (variable, record) = self.variable(record_type.clone(), span);
        let unpacked = |body: Node| {
            let values = fields
                .iter()
                .map(|(name, ty)| record.clone().within(NodeKind::Field(name.clone()), ty.clone()));
            Bindings(variables.iter().copied().zip(values).collect()).around(body)
        };
        CheckedLoop { list, variable, item_type: record_type, filter: last_filter.map(unpacked) }
            .giving(unpacked(item), span)
    }

    /// `owner[keys]`
    pub(super) fn index(&mut self, owner: &Expr, keys: &[Expr], span: Span) -> Node {
        let (owner, mut nodes) = (self.expr(owner), self.all(keys));
        let takes_a_number = |node: &Node| !matches!(self.type_of(node), Type::Text(_));
        match (self.type_of(&owner), &nodes[..]) {
            (Type::Table(table), _) => self.row(table, nodes, span),
            (Type::Row(table), [_]) => self.in_grid(table, owner, nodes.remove(0), span),
            _ if self.may_be_anything(&owner) => self.invalid(span),
            (Type::Open(_), [key]) if takes_a_number(key) => {
                self.item(owner, &keys[0], nodes.remove(0), span)
            }
            (Type::List(_) | Type::Range | Type::Cell { .. } | Type::Function(_), [_]) => {
                self.item(owner, &keys[0], nodes.remove(0), span)
            }
            (ty @ (Type::List(_) | Type::Row(_)), _) => {
                let message = format!(
                    "{} takes one value in [ ], and is given {}",
                    self.describe(&ty),
                    counted(keys.len(), "value")
                );
                self.complain(span, message, None)
            }
            _ => {
                let help = Some("only a table takes keys in [ ], and a list a position".into());
                self.complain(
                    owner.span,
                    format!("`{}` is not a table", self.formula.snippet(owner.span)),
                    help,
                )
            }
        }
    }

    fn item(&mut self, list: Node, written: &Expr, position: Node, span: Span) -> Node {
        if let Some(bad) = written.literal_number().and_then(|number| BadIndex::whatever_the_list(&number)) {
            return self.complain(written.span, bad.describe(), None);
        }
        let (list, item) = self.looped_over(list);
        Node::new(NodeKind::Item, vec![list, self.convert(position, &Type::Number)], item, span)
    }
}
