//! Checks pipelines, such as `base |> scale(2) |> floor`.

use super::checker::{Bindings, Checker};
use crate::formula::checked::{Node, NodeKind};
use crate::formula::syntax::{Call, Expr, Span};
use crate::formula::types::Type;

/// A stage whose written arguments have been checked.
struct Stage<'a> {
    call: &'a Call,
    arguments: Vec<Node>,
}

impl Checker<'_> {
    pub(super) fn pipeline(&mut self, first: &Expr, calls: &[Call], span: Span) -> Node {
        let first = self.expr(first);
        // The arguments are shared, so that a draw in one stays a single draw wherever `fit` moves its stage.
        let mut bindings = Bindings::default();
        let mut stages = Vec::new();
        for call in calls {
            let arguments = self.exprs(&call.arguments);
            stages.push(Stage { call, arguments: self.share_all(arguments, &mut bindings) });
        }
        let pipeline = match self.try_with_cell_as_number(&first, &stages, span) {
            Some(pipeline) => pipeline,
            None => self.pipe_through(first, &stages, span),
        };
        bindings.around(pipeline)
    }

    /// `fit` can reorder stages only if each takes a number. So if the first value is a cell from a column of
    /// numbers, this tries reading it as a number before the first stage. If that makes an error, as it does when
    /// the stage uses the cell as text, the attempt is undone.
    fn try_with_cell_as_number(&mut self, first: &Node, stages: &[Stage], span: Span) -> Option<Node> {
        let Type::Cell { table, column } = first.ty else { return None };
        if stages.len() < 2 || self.tables[table].type_as_written(column) != Type::Number {
            return None;
        }
        let problems_before = std::mem::take(&mut self.problems);
        let instances_before = self.instances.len();
        let gave_up_before = self.gave_up;
        let pipeline =
            self.pipe_through(first.clone().wrapped_in(NodeKind::Read, Type::Number), stages, span);
        let new_problems = std::mem::replace(&mut self.problems, problems_before);
        if new_problems.has_errors() {
            self.gave_up = gave_up_before;
            self.instances.truncate(instances_before);
            self.reusable_instances.retain(|_, instance| *instance < instances_before);
            return None;
        }
        self.problems.absorb(new_problems);
        Some(pipeline)
    }

    fn pipe_through(&mut self, first: Node, stages: &[Stage], span: Span) -> Node {
        let mut piped_type = first.ty.clone();
        let mut piped_span = first.span;
        let mut variables = Vec::new();
        let mut operands = vec![first];
        for Stage { call, arguments } in stages {
            let (variable, piped) = self.unnamed_variable(piped_type, piped_span);
            let result = self.call_by_name(call, [&[piped], &arguments[..]].concat());
            piped_type = result.ty.clone();
            piped_span = call.span;
            variables.push(variable);
            operands.push(Node { span: call.span, ..result });
        }
        Node::new(NodeKind::Pipeline(variables), operands, piped_type, span)
    }
}
