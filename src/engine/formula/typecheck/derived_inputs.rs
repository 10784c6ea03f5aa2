//! Checks unknowns, `previous` and `since`. Their values come from beyond the reading itself, and reach the formula
//! as further inputs.

use super::checker::{Checker, InputMode};
use crate::formula::builtins::LookBackKind;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::look_back::LookBack;
use crate::formula::syntax::{Body, Call, Expr, ExprKind};
use crate::formula::types::Type;
use crate::schema::{Field, FieldKind, Role};

impl Checker<'_> {
    pub(super) fn unknown(&mut self, values: &Expr) -> Node {
        let values = self.expr(values);
        if values.ty == Type::Range {
            return values.wrapped_in(NodeKind::Unknown, Type::Number);
        }
        let (values, ty) = self.list_to_go_through(values);
        if matches!(self.open_types.known_so_far(&ty), Type::List(_) | Type::Record(_) | Type::Row(_)) {
            return self.report(values.span, "an unknown's values must be numbers, conditions or texts");
        }
        values.wrapped_in(NodeKind::Unknown, ty)
    }

    /// Checks the inputs after the `by` of each unknown. One that has no type yet is taken to be text.
    pub(super) fn check_group_keys(&mut self) {
        for definition in self.formula.definitions.values() {
            let Body::Unknown { by, .. } = &definition.body else { continue };
            for key in by {
                let node = self.name(key);
                let ty = self.type_of(&node);
                if matches!(ty, Type::Open(_)) {
                    self.convert(node, &Type::TEXT);
                } else if matches!(ty, Type::List(_)) {
                    self.report(key.span, "this input is a list, and a list cannot come after `by`");
                }
            }
        }
    }

    pub(super) fn look_back(&mut self, kind: LookBackKind, call: &Call) -> Node {
        match (kind, &call.arguments[..]) {
            (LookBackKind::Since, [condition]) => self.since(condition, call),
            (LookBackKind::Previous, [column, first]) => self.previous(column, first, call),
            // An ordinary call reports the wrong number of arguments. They are not looked at.
            _ => {
                let arguments = call.arguments.iter().map(|argument| self.invalid(argument.span)).collect();
                self.call_by_name(call, arguments)
            }
        }
    }

    fn since(&mut self, condition: &Expr, call: &Call) -> Node {
        let look_back = LookBack::new(LookBackKind::Since, condition, self.formula, self.schema);
        let names = look_back.names(self.formula, self.schema);
        if let Some(param) = names.into_iter().find(|name| self.is_param(name)) {
            let message = format!(
                "the condition of `since` cannot use the param `{param}`, because `fit` could not vary it there"
            );
            return self.report_with_help(
                condition.span,
                message,
                "make it an ordinary step, by taking away the word `param` and any `in` part",
            );
        }
        self.look_back_input(look_back, Type::Number, call)
    }

    fn is_param(&self, name: &str) -> bool {
        self.formula
            .definitions
            .get(name)
            .is_some_and(|definition| matches!(definition.body, Body::Param { .. }))
    }

    /// Whether a `since` that has been checked uses this step.
    pub(super) fn is_used_by_since(&self, step: &str) -> bool {
        self.look_backs.values().any(|(look_back, _)| {
            look_back.kind == LookBackKind::Since && look_back.names(self.formula, self.schema).contains(step)
        })
    }

    /// Becomes `if given(recorded) then recorded else first`, since the input is blank in a set's first row.
    fn previous(&mut self, column: &Expr, first: &Expr, call: &Call) -> Node {
        let look_back = LookBack::new(LookBackKind::Previous, column, self.formula, self.schema);
        let column_type = match look_back.column(self.schema) {
            Some((_, field)) => Type::of_field(field),
            None => self.open_types.fresh(),
        };
        if !matches!(column.kind, ExprKind::Name(_)) || matches!(column_type, Type::List(_)) {
            let message = "the first argument of `previous` must be just the name of an input or an output, and not of one that is a list";
            let help = "do any arithmetic outside the brackets, as in 2 * previous(health, 0)";
            return self.report_with_help(column.span, message, help);
        }
        let recorded = self.look_back_input(look_back, column_type, call);
        let ty = recorded.ty.clone();
        let first = self.expr_of_type(first, &ty);
        let is_recorded = recorded.clone().wrapped_in(NodeKind::Given, Type::Bool);
        Node::new(NodeKind::If, vec![is_recorded, recorded, first], ty, call.span)
    }

    /// A node that reads the look back's input. Look backs of the same name share one.
    fn look_back_input(&mut self, look_back: LookBack, ty: Type, call: &Call) -> Node {
        let name = look_back.name.clone();
        let (_, ty) = self.look_backs.entry(name.clone()).or_insert((look_back, ty));
        Node::leaf(NodeKind::LookBack(name), ty.clone(), call.span)
    }

    /// With no config, the subjects of look backs also tell which inputs there are, and of what types.
    pub(super) fn infer_from_look_backs(&mut self) {
        if self.input_mode != InputMode::Inferred {
            return;
        }
        // A subject may hold further look backs, so the list can grow as it is gone through.
        let mut next = 0;
        while let Some((_, (look_back, ty))) = self.look_backs.get_index(next) {
            let wanted = if look_back.kind == LookBackKind::Since { Type::Bool } else { ty.clone() };
            self.expr_of_type(&look_back.subject.clone(), &wanted);
            next += 1;
        }
    }

    /// An input for each look back and each unknown.
    pub(super) fn derived_inputs(&self) -> Vec<Field> {
        let kind_of = |ty: &Type| self.open_types.finalized(ty).cell_kind().unwrap_or(FieldKind::Number);
        let mut inputs = Vec::new();
        for (look_back, ty) in self.look_backs.values() {
            inputs.push(look_back.input_field(self.schema, kind_of(ty)));
        }
        for (name, value) in self.formula.definitions.keys().zip(&self.values) {
            if let Some(Node { kind: NodeKind::Unknown, ty, .. }) = value {
                let field = Field::new(name, kind_of(ty));
                inputs.push(Field { role: Role::Unknown, optional: true, inferred: true, ..field });
            }
        }
        inputs
    }
}
