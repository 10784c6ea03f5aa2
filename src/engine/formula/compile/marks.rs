//! The marks through which a trace sees steps, calls, roundings and branches.

use super::lowering::{Lowering, Value};
use crate::formula::ir::{Id, Kind, Mark, MarkKind, Shared};
use crate::formula::syntax::Span;
use crate::formula::types::Type;

impl Lowering<'_> {
    /// In a traced program, the value wrapped so that a trace can tell of it and of `shown`.
    pub(super) fn marked(
        &mut self,
        (value, ty): (Value, &Type),
        shown: &[(Value, &Type)],
        span: Span,
        kind: impl FnOnce() -> MarkKind,
    ) -> Value {
        if !self.options.traced || *ty == Type::Range || ty.is_reference() {
            return value;
        }
        let (mut arguments, mut types) = (value.registers().to_vec(), Vec::new());
        for (value, ty) in [(value, ty)].iter().chain(shown) {
            let (id, ty) = self.displayed(value.registers()[0], ty, span);
            arguments.push(id);
            types.push(ty);
        }
        Value::Register(self.emit(Kind::Mark(Shared::new(Mark { kind: kind(), types })), &arguments, span))
    }

    fn displayed(&mut self, id: Id, ty: &Type, span: Span) -> (Id, Type) {
        let tree = self.tree;
        let name = match *ty {
            Type::Cell { table, column } => {
                let ty = tree.tables[table].type_as_written(column);
                return (self.cell(table, column, id, &ty, span), ty);
            }
            Type::Table(table) => &tree.tables[table].name,
            Type::Column { table, column } => tree.tables[table].column_name(column),
            Type::Function(_) => match self.graph.number_of(id).and_then(|code| code.to_i64()) {
                Some(code) => tree.function_name(self.functions[code as usize]),
                None => ty.describe(),
            },
            Type::Range => ty.describe(),
            _ => return (id, ty.clone()),
        };
        (self.graph.code(self.symbols.intern(name)), Type::TEXT)
    }
}
