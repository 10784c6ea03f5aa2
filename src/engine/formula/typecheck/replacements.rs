//! Checks a step that is worked out with other values, as in `damage(skill = "Scratch")`.

use super::checker::Checker;
use crate::formula::checked::{Node, NodeKind, Replaced};
use crate::formula::syntax::{Expr, Name, Span};
use crate::formula::types::{KnownText, Type};

impl Checker<'_> {
    pub(super) fn step_with_replacements(
        &mut self,
        step_name: &Name,
        replacements: &[(Name, Expr)],
        span: Span,
    ) -> Node {
        let Node { kind: NodeKind::Step(step), ty, .. } = self.name(step_name) else {
            let message = format!("`{}` is not a step, so it has no inputs to replace", step_name.text);
            let help = "if it is a function, give the arguments in order and without names, as in f(1, 2)";
            return self.report_with_help(step_name.span, message, help);
        };
        let mut replaced = Vec::new();
        let mut values = Vec::new();
        for (name, value) in replacements {
            let old_value = self.name(name);
            let Some(target) = self.replaceable(name, &old_value) else { continue };
            if replaced.contains(&target) {
                self.report(name.span, format!("`{}` is replaced twice", name.text));
            }
            replaced.push(target);
            values.push(self.replacement_value(value, &old_value.ty));
        }
        Node::new(NodeKind::Replace { step, replaced }, values, ty, span)
    }

    /// The input or step that `name` stands for. If it cannot be replaced, this reports why.
    fn replaceable(&mut self, name: &Name, old_value: &Node) -> Option<Replaced> {
        let step = match old_value.kind {
            NodeKind::Input(input) => return Some(Replaced::Input(input)),
            NodeKind::Step(step) => step,
            _ => return None,
        };
        if matches!(old_value.ty, Type::Cell { .. }) {
            let message =
                format!("`{}` cannot be replaced, because it is defined as just a table's cell", name.text);
            let cell = self.formula.snippet(self.values[step].as_ref().map_or(name.span, |value| value.span));
            self.report_with_help(
                name.span,
                message,
                format!("if the cell holds a number, define the step as {cell} + 0"),
            );
            return None;
        }
        // To `since`, an output is the value that an earlier row recorded, which a replacement does not touch.
        if self.is_used_by_since(&name.text) && !self.schema.output_names().any(|output| output == name.text)
        {
            self.report(name.span, format!("`{}` is used by `since`, and so cannot be replaced", name.text));
            return None;
        }
        Some(Replaced::Step(step))
    }

    fn replacement_value(&mut self, value: &Expr, old_type: &Type) -> Node {
        let node = self.expr(value);
        match old_type {
            Type::Range | Type::Function(_) if node.ty == *old_type => node,
            // The texts that a step is written with are not the only ones that it may be given.
            Type::Text(KnownText::Written(_)) => self.convert(node, &Type::TEXT),
            _ => self.convert(node, old_type),
        }
    }
}
