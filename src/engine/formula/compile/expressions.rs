//! Compiles a node of any kind, and holds the rules for arithmetic.

use super::compiler::{Compiler, Value};
use crate::base::limits::{MAX_OPERATIONS, NUMBER_TOO_LARGE, TOO_LARGE_EXPANDED, USE_FLOATS};
use crate::base::stack::with_enough_stack;
use crate::formula::builtins::Unary;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::{ByAddress, Draw, OpId, OpKind};
use crate::formula::lanes::Cause;
use crate::formula::syntax::{Operator, Span};
use crate::formula::types::Type;
use crate::number::{BinaryFunction, Number, Undefined};

/// Expanding a function takes time even if it adds no operation, so visits have a limit of their own.
const MOST_VISITS: u64 = 12 * MAX_OPERATIONS;
/// Marks and knobs add operations that the formula's author did not write.
const MOST_OPERATIONS_WITH_MARKS_OR_KNOBS: u64 = 4 * MAX_OPERATIONS;

impl Compiler<'_> {
    pub(super) fn value(&mut self, node: &Node) -> Value {
        self.nodes_visited += 1;
        if self.is_over_a_limit() {
            self.report(node.span, TOO_LARGE_EXPANDED, None);
            self.gave_up = true;
        }
        if self.gave_up {
            let placeholder = self.graph.placeholder();
            return match node.ty {
                Type::Range => Value::Range([placeholder; 3]),
                _ => Value::Register(placeholder),
            };
        }
        with_enough_stack(|| self.by_kind(node))
    }

    fn is_over_a_limit(&self) -> bool {
        let has_marks_or_knobs = self.options.traced || self.options.freedom.is_some();
        let most_operations =
            if has_marks_or_knobs { MOST_OPERATIONS_WITH_MARKS_OR_KNOBS } else { MAX_OPERATIONS };
        self.graph.operations_requested > most_operations || self.nodes_visited > MOST_VISITS
    }

    /// Compiles a node that is not a range.
    pub(super) fn register(&mut self, node: &Node) -> OpId {
        self.value(node).register()
    }

    pub(super) fn operands(&mut self, node: &Node) -> Vec<OpId> {
        node.operands.iter().map(|operand| self.register(operand)).collect()
    }

    fn by_kind(&mut self, node: &Node) -> Value {
        let operands = &node.operands;
        Value::Register(match &node.kind {
            // The value of each of these may be a range.
            NodeKind::Input(input) => return self.input(*input, node.span),
            NodeKind::Variable(variable) => return self.variables[*variable],
            NodeKind::Step(step) => return self.step(*step),
            NodeKind::Replace { step, replaced } => {
                return self.step_with_replacements(node, *step, replaced);
            }
            NodeKind::Param => return self.param(node),
            NodeKind::Let(variables) => return self.let_variables(node, variables),
            NodeKind::If => return self.if_expression(node),
            NodeKind::Match(cases) => return self.match_expression(node, *cases),
            NodeKind::Branch(span) => return self.marked_branch(node, *span),
            NodeKind::Call(instance) => return self.call(node, *instance),
            NodeKind::Dispatch(candidates) => return self.dispatch(node, candidates),
            NodeKind::Pipeline(variables) => return self.pipeline(node, variables),
            NodeKind::Range => {
                return Value::Range(std::array::from_fn(|part| self.register(&operands[part])));
            }

            NodeKind::Number(number) => {
                self.set_span(node.span);
                self.graph.number(number)
            }
            NodeKind::Text(text) => self.text_code(text),
            NodeKind::Bool(flag) => self.graph.condition(*flag),
            NodeKind::Function(function) => self.function_code(*function),
            NodeKind::Table | NodeKind::Invalid => self.graph.placeholder(),
            NodeKind::Unknown => unreachable!("an input stands in for every unknown"),
            NodeKind::LookBack(name) => self.look_back(name),

            NodeKind::Unary(unary) => self.operation(OpKind::Unary(*unary), node),
            NodeKind::Pair(pair) => self.operation(OpKind::Pair(*pair), node),
            NodeKind::Pi => self.pi(node.span),
            NodeKind::Arithmetic(operators) => self.arithmetic(node, operators),
            NodeKind::Power(are_negated) => self.power(node, are_negated),
            NodeKind::Round { function, rounding, name } => self.round(node, function, *rounding, *name),
            NodeKind::Compare(comparison) => self.operation(OpKind::Compare(*comparison), node),
            NodeKind::Contains => self.contains(node),
            NodeKind::Not => self.not(node),
            NodeKind::And => {
                let conditions = self.operands(node);
                self.all_hold(conditions)
            }
            NodeKind::Or => {
                let conditions = self.operands(node);
                self.any_holds(conditions)
            }

            NodeKind::List => self.operation(OpKind::List, node),
            NodeKind::RangeAsList => self.guarded_operation(OpKind::Range, node),
            NodeKind::Each(variable) => self.comprehension(node, *variable),
            NodeKind::Fold { so_far, item } => self.fold(node, *so_far, *item),
            NodeKind::Reduce(operator) => self.reduce(node, *operator),
            NodeKind::Item => self.operation(OpKind::Item, node),
            NodeKind::Sort => self.operation(OpKind::Sort, node),
            NodeKind::Reverse => self.operation(OpKind::Reverse, node),
            NodeKind::Flatten => self.operation(OpKind::Flatten, node),
            NodeKind::Count => self.count(node),
            NodeKind::Draw(law) => {
                let draw = ByAddress::new(Draw { law: *law, ty: node.ty.clone() });
                self.guarded_operation(OpKind::Draw(draw), node)
            }
            NodeKind::Afresh(afresh) => self.afresh(node, *afresh),
            NodeKind::Record => self.operation(OpKind::Record, node),
            NodeKind::Field(name) => self.operation(OpKind::Field(operands[0].ty.position_of(name)), node),
            NodeKind::Given => self.given(node),

            NodeKind::Row(table) => self.look_up(node, *table, OpKind::Lookup),
            NodeKind::Has(table) => self.look_up(node, *table, OpKind::Has),
            NodeKind::NearestRow(table, side) => self.nearest_row(node, *table, *side),
            NodeKind::Cell => self.register(&operands[0]),
            NodeKind::Read => self.read(node),
        })
    }

    /// One operation on the node's operands.
    fn operation(&mut self, kind: OpKind, node: &Node) -> OpId {
        let operands = self.operands(node);
        self.emit(kind, &operands, node.span)
    }

    /// Like `operation`, for one that is skipped in a branch that is not taken. A range counts as three operands.
    fn guarded_operation(&mut self, kind: OpKind, node: &Node) -> OpId {
        let mut arguments = vec![self.graph.placeholder_guard()];
        for operand in &node.operands {
            arguments.extend(self.value(operand).registers());
        }
        self.emit(kind, &arguments, node.span)
    }

    fn let_variables(&mut self, node: &Node, variables: &[usize]) -> Value {
        for (variable, value) in variables.iter().zip(&node.operands) {
            self.variables[*variable] = self.value(value);
        }
        self.value(&node.operands[variables.len()])
    }

    /// π is `atan2(0, -1)`.
    fn pi(&mut self, span: Span) -> OpId {
        let y = self.graph.number(&Number::ZERO);
        let x = self.graph.number(&Number::from(-1));
        self.emit(OpKind::Pair(BinaryFunction::Atan2), &[y, x], span)
    }

    fn arithmetic(&mut self, node: &Node, operators: &[Operator]) -> OpId {
        let mut so_far = self.register(&node.operands[0]);
        for (operator, operand) in operators.iter().zip(&node.operands[1..]) {
            let right = self.register(operand);
            so_far = self.emit(OpKind::Binary(*operator), &[so_far, right], operand.span);
        }
        so_far
    }

    /// A chain of powers is worked out from right to left.
    fn power(&mut self, node: &Node, are_negated: &[bool]) -> OpId {
        let mut so_far = None;
        for (mut value, is_negated) in self.operands(node).into_iter().zip(are_negated).rev() {
            if let Some(exponent) = so_far {
                value = self.emit(OpKind::Binary(Operator::Power), &[value, exponent], node.span);
            }
            if *is_negated {
                value = self.emit(OpKind::Unary(Unary::Negate), &[value], node.span);
            }
            so_far = Some(value);
        }
        self.report_if_too_large(so_far.unwrap_or_default(), node.span, Some(USE_FLOATS))
    }

    /// A constant that is too large is a mistake in the formula, and not an error of any one reading.
    /// Returns the value to go on with.
    pub(super) fn report_if_too_large(&mut self, id: OpId, span: Span, help: Option<&str>) -> OpId {
        let fault = self.graph.constant_value(id).and_then(|lanes| lanes.fault(0));
        if fault.is_some_and(|fault| fault.cause == Cause::Undefined(Undefined::TooLarge)) {
            self.report(span, NUMBER_TOO_LARGE, help);
            return self.graph.number(&Number::ONE);
        }
        id
    }
}
