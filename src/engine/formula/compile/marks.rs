//! Adds the marks through which a trace sees steps, calls, roundings and branches.

use super::compiler::{Compiler, Value};
use crate::formula::ir::{ByAddress, Mark, MarkKind, OpId, OpKind};
use crate::formula::syntax::Span;
use crate::formula::types::Type;

#[derive(Clone, Copy)]
pub(super) struct TypedValue<'a> {
    pub value: Value,
    pub ty: &'a Type,
}

impl Compiler<'_> {
    /// In a traced program, wraps the value in a mark that shows it and the `also_shown` values.
    pub(super) fn marked(
        &mut self,
        value: Value,
        ty: &Type,
        also_shown: &[TypedValue],
        span: Span,
        kind: impl FnOnce() -> MarkKind,
    ) -> Value {
        if !self.options.traced || *ty == Type::Range || ty.is_reference() {
            return value;
        }
        let mut arguments = value.registers().to_vec();
        let mut types = Vec::new();
        for shown in [TypedValue { value, ty }].iter().chain(also_shown) {
            let (id, ty) = self.shown_form(shown.value.register(), shown.ty, span);
            arguments.push(id);
            types.push(ty);
        }
        let mark = ByAddress::new(Mark { kind: kind(), types });
        Value::Register(self.emit(OpKind::Mark(mark), &arguments, span))
    }

    /// The register and type that a trace is to show for a value. A cell is read, and what is not data becomes a
    /// text that names it.
    fn shown_form(&mut self, id: OpId, ty: &Type, span: Span) -> (OpId, Type) {
        let tree = self.tree;
        let name = match *ty {
            Type::Cell { table, column } => {
                let ty = tree.tables[table].type_as_written(column);
                return (self.cell(table, column, id, &ty, span), ty);
            }
            Type::Table(table) => &tree.tables[table].name,
            Type::Column { table, column } => tree.tables[table].column_name(column),
            Type::Function(_) => match self.graph.constant_number(id).and_then(|code| code.to_i64()) {
                Some(code) => tree.function_name(self.functions[code as usize]),
                None => ty.describe(),
            },
            Type::Range => ty.describe(),
            _ => return (id, ty.clone()),
        };
        (self.text_code(name), Type::TEXT)
    }
}
