//! Checking records and their fields.

use super::checker::{Bindings, Checker};
use crate::base::names::suggestion;
use crate::base::wording::joined;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Expr, Name, Span};
use crate::formula::types::Type;

impl Checker<'_> {
    pub(super) fn record(&mut self, fields: &[(Name, Expr)], span: Span) -> Node {
        let (mut values, mut types) = (Vec::new(), Vec::new());
        for (name, value) in fields {
            let value = self.expr(value);
            let value = self.plain(value);
            types.push((name.text.clone(), value.ty.general()));
            values.push(value);
        }
        Node::new(NodeKind::Record, values, Type::Record(types.into()), span)
    }

    pub(super) fn field(&mut self, owner: &Expr, name: &Name) -> Node {
        let owner = self.expr(owner);
        if let Type::Table(table) = owner.ty {
            return self.whole_column(table, name);
        }
        let (owner, field) = (self.plain(owner), NodeKind::Field(name.text.clone()));
        match owner.ty.clone() {
            Type::Row(table) => self.cell(table, owner, name),
            // A record that is known only by its use: an inferred input's item, or that of an empty list.
            Type::Open(record) => owner.within(field, self.open_types.field(record, &name.text)),
            Type::Record(fields) => match fields.iter().find(|(own, _)| *own == name.text) {
                Some((_, ty)) => owner.within(field, ty.clone()),
                None => {
                    let help = suggestion(&name.text, fields.iter().map(|(own, _)| own.as_str()));
                    self.complain(name.span, format!("this item has no `{}`", name.text), help)
                }
            },
            other => {
                let help = format!("go through its items: sum(e.{} for e in ...)", name.text);
                let message = format!("{} has no `{}`", self.describe(&other), name.text);
                self.complain(name.span, message, matches!(other, Type::List(_)).then_some(help))
            }
        }
    }

    /// The record with the wanted fields, in their order.
    pub(super) fn rearranged(
        &mut self,
        record: Node,
        own: &[(String, Type)],
        wanted: &[(String, Type)],
    ) -> Node {
        let field = |name: &String| own.iter().find(|(other, _)| other == name).cloned();
        let fields: Vec<(String, Type)> = wanted.iter().filter_map(|(name, _)| field(name)).collect();
        if fields.len() != own.len() || fields.len() != wanted.len() {
            let [own, wanted] = [own, wanted].map(|fields| joined(fields.iter().map(|(name, _)| name), ", "));
            let message = format!("expected a record of {wanted}, found one of {own}");
            return self.complain(record.span, message, None);
        }
        if fields == own && self.open_types.unify(&record.ty, &Type::Record(wanted.into())) {
            return record;
        }
        let (mut bindings, span) = (Bindings::default(), record.span);
        let record = self.share(record, &mut bindings);
        let mut values = Vec::new();
        for ((name, ty), (_, wanted)) in fields.into_iter().zip(wanted) {
            values.push(self.convert(record.clone().within(NodeKind::Field(name), ty), wanted));
        }
        bindings.around(Node::new(NodeKind::Record, values, Type::Record(wanted.into()), span))
    }
}
