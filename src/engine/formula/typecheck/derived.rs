//! Checking what a formula needs beyond its own reading: unknowns, `previous` and `since`.

use super::checker::{Checker, InputTypes};
use crate::formula::builtins::Looking;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::look_back::LookBack;
use crate::formula::syntax::{Body, Call, Expr, ExprKind};
use crate::formula::types::Type;
use crate::schema::{Field, Kind, Role};

impl Checker<'_> {
    pub(super) fn unknown(&mut self, values: &Expr) -> Node {
        let values = self.expr(values);
        let (values, ty) =
            if values.ty == Type::Range { (values, Type::Number) } else { self.looped_over(values) };
        if matches!(self.open_types.known(&ty), Type::List(_) | Type::Record(_) | Type::Row(_)) {
            return self.complain(values.span, "an unknown is a number, a condition or text", None);
        }
        values.within(NodeKind::Unknown, ty)
    }

    /// A key that nothing else gives a type is text, as a name is.
    pub(super) fn check_keys(&mut self) {
        for definition in self.formula.definitions.values() {
            let Body::Unknown { by, .. } = &definition.body else { continue };
            for key in by {
                let node = self.name(key);
                match self.type_of(&node) {
                    Type::Open(_) => _ = self.convert(node, &Type::TEXT),
                    Type::List(_) => _ = self.complain(key.span, "a list cannot tell groups apart", None),
                    _ => {}
                }
            }
        }
    }

    pub(super) fn look_back(&mut self, looking: Looking, call: &Call) -> Node {
        match (looking, &call.arguments[..]) {
            (Looking::Since, [condition]) => self.since(condition, call),
            (Looking::Previous, [column, first]) => self.previous(column, first, call),
            // This reports the wrong number of arguments, without looking at them.
            _ => {
                let arguments = call.arguments.iter().map(|argument| self.invalid(argument.span)).collect();
                self.call_named(call, arguments)
            }
        }
    }

    fn since(&mut self, condition: &Expr, call: &Call) -> Node {
        let look_back = LookBack::new(Looking::Since, condition, self.formula, self.schema);
        let is_param = |name: &&str| {
            matches!(self.formula.definitions.get(*name).map(|own| &own.body), Some(Body::Param { .. }))
        };
        if let Some(param) = look_back.names(self.formula, self.schema).into_iter().find(is_param) {
            let message =
                format!("this condition uses the param `{param}`, which `fit` could not vary in it");
            return self.complain(condition.span, message, Some("make it a plain step".into()));
        }
        self.history(look_back, Type::Number, call)
    }

    /// Whether a `since` that has been checked uses this step.
    pub(super) fn is_looked_back_at(&self, step: &str) -> bool {
        self.look_backs.values().any(|(own, _)| {
            own.looking == Looking::Since && own.names(self.formula, self.schema).contains(step)
        })
    }

    fn history(&mut self, look_back: LookBack, ty: Type, call: &Call) -> Node {
        let name = look_back.name.clone();
        let (_, ty) = self.look_backs.entry(name.clone()).or_insert((look_back, ty));
        Node::leaf(NodeKind::History(name), ty.clone(), call.span)
    }

    /// Its input is blank in a set's first row.
    fn previous(&mut self, column: &Expr, first: &Expr, call: &Call) -> Node {
        let look_back = LookBack::new(Looking::Previous, column, self.formula, self.schema);
        let ty = look_back
            .column(self.schema)
            .map_or_else(|| self.open_types.fresh(), |(_, field)| Type::of_field(field));
        if !matches!(column.kind, ExprKind::Name(_)) || matches!(ty, Type::List(_)) {
            return self.complain(
                column.span,
                "`previous` takes the bare name of an input or an output that is no list",
                Some("work with its result, as in 2 * previous(health, 0)".into()),
            );
        }
        let recorded = self.history(look_back, ty, call);
        let (first, ty) = (self.typed(first, &recorded.ty), recorded.ty.clone());
        Node::new(
            NodeKind::If,
            vec![recorded.clone().within(NodeKind::Given, Type::Bool), recorded, first],
            ty,
            call.span,
        )
    }

    /// With no config, what is looked for in the earlier rows tells of inputs too.
    pub(super) fn infer_from_look_backs(&mut self) {
        let mut next = 0;
        while self.input_types == InputTypes::Inferred
            && let Some((_, (look_back, ty))) = self.look_backs.get_index(next)
        {
            let wanted = if look_back.looking == Looking::Since { Type::Bool } else { ty.clone() };
            self.typed(&look_back.subject.clone(), &wanted);
            next += 1;
        }
    }

    /// An input for each unknown and each look back.
    pub(super) fn derived_inputs(&self) -> Vec<Field> {
        let kind = |ty: &Type| self.open_types.settled(ty).cell_kind().unwrap_or(Kind::Number);
        let mut inputs: Vec<Field> =
            self.look_backs.values().map(|(look_back, ty)| look_back.field(self.schema, kind(ty))).collect();
        for (name, value) in self.formula.definitions.keys().zip(&self.values) {
            if let Some(Node { kind: NodeKind::Unknown, ty, .. }) = value {
                inputs.push(Field {
                    role: Role::Unknown,
                    optional: true,
                    inferred: true,
                    ..Field::new(name, kind(ty))
                });
            }
        }
        inputs
    }
}
