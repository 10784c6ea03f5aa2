//! Checks records and their fields.

use super::checker::{Bindings, Checker};
use super::open_types::field_type;
use crate::base::names::suggestion;
use crate::base::wording::joined;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Expr, Name, Span};
use crate::formula::types::Type;

impl Checker<'_> {
    pub(super) fn record(&mut self, fields: &[(Name, Expr)], span: Span) -> Node {
        let mut values = Vec::new();
        let mut types = Vec::new();
        for (name, value) in fields {
            let value = self.expr(value);
            let value = self.expect_data(value);
            types.push((name.text.clone(), value.ty.general()));
            values.push(value);
        }
        Node::new(NodeKind::Record, values, Type::Record(types.into()), span)
    }

    /// `owner.name`, which is a table's column, a row's cell, or a record's field.
    pub(super) fn field(&mut self, owner: &Expr, name: &Name) -> Node {
        let owner = self.expr(owner);
        if let Type::Table(table) = owner.ty {
            return self.whole_column(table, name);
        }
        let owner = self.expect_data(owner);
        let field = NodeKind::Field(name.text.clone());
        match owner.ty.clone() {
            Type::Row(table) => self.cell(table, owner, name),
            // This record is known only by its use. It is an item of an inferred input or of an empty list.
            Type::Open(record) => owner.wrapped_in(field, self.open_types.require_field(record, &name.text)),
            Type::Record(fields) => match field_type(&fields, &name.text) {
                Some(ty) => owner.wrapped_in(field, ty.clone()),
                None => {
                    let help = suggestion(&name.text, field_names(&fields));
                    self.report_with_any_help(
                        name.span,
                        format!("this record has no field `{}`", name.text),
                        help,
                    )
                }
            },
            ty => {
                let message = format!("{} has no `{}`", self.describe(&ty), name.text);
                let help = match ty {
                    Type::List(_) => Some(format!(
                        "to use that field of each item, write something like sum(item.{} for item in list)",
                        name.text
                    )),
                    _ => None,
                };
                self.report_with_any_help(name.span, message, help)
            }
        }
    }

    /// Puts the record's `fields` in the wanted order, and converts each to its wanted type.
    pub(super) fn convert_record(
        &mut self,
        record: Node,
        fields: &[(String, Type)],
        wanted: &[(String, Type)],
    ) -> Node {
        let mut reordered = Vec::new();
        for name in field_names(wanted) {
            if let Some(ty) = field_type(fields, name) {
                reordered.push((name.to_owned(), ty.clone()));
            }
        }
        if reordered.len() != fields.len() || reordered.len() != wanted.len() {
            let expected = joined(field_names(wanted), ", ");
            let found = joined(field_names(fields), ", ");
            return self.report(
                record.span,
                format!("expected a record with the fields {expected}, but this one has {found}"),
            );
        }
        let wanted_type = Type::Record(wanted.into());
        if reordered == fields && self.open_types.unify(&record.ty, &wanted_type) {
            return record;
        }
        let span = record.span;
        let mut bindings = Bindings::default();
        let record = self.share(record, &mut bindings);
        let mut values = Vec::new();
        for ((name, ty), (_, wanted_field_type)) in reordered.into_iter().zip(wanted) {
            values
                .push(self.convert(record.clone().wrapped_in(NodeKind::Field(name), ty), wanted_field_type));
        }
        bindings.around(Node::new(NodeKind::Record, values, wanted_type, span))
    }
}

fn field_names(fields: &[(String, Type)]) -> impl Iterator<Item = &str> {
    fields.iter().map(|(name, _)| name.as_str())
}
