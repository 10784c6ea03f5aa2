//! Lowering of operators and branches.

use super::lowering::{Lowering, Value};
use crate::base::limits::{OPERATIONS, TOO_LARGE, TOO_LARGE_EXPANDED, USE_FLOATS};
use crate::base::stack::deeper;
use crate::formula::builtins::{Builtin, Unary};
use crate::formula::checked::Cases;
use crate::formula::checked::{Node, NodeKind};
use crate::formula::ir::{Draw, Id, Kind, MarkKind, Shared};
use crate::formula::lanes::Cause;
use crate::formula::syntax::{Operator, Span};
use crate::formula::types::Type;
use crate::number::Pair;
use crate::number::{Number, Rounding, Undefined};
use std::sync::Arc;

/// Expanding a function may cost no operation and still take time.
const VISITS: u64 = 12 * OPERATIONS;

impl Lowering<'_> {
    pub(super) fn value(&mut self, node: &Node) -> Value {
        self.visits += 1;
        let is_instrumented = self.options.traced || self.options.freedom.is_some();
        if self.graph.asked > OPERATIONS * if is_instrumented { 4 } else { 1 } || self.visits > VISITS {
            self.complain(node.span, TOO_LARGE_EXPANDED, None);
            self.gave_up = true;
        }
        if self.gave_up {
            let nothing = self.graph.code(0);
            return if node.ty == Type::Range {
                Value::Range([nothing; 3])
            } else {
                Value::Register(nothing)
            };
        }
        deeper(|| self.by_kind(node))
    }

    /// For a node that is no range.
    pub(super) fn register(&mut self, node: &Node) -> Id {
        self.value(node).registers()[0]
    }

    pub(super) fn operands(&mut self, node: &Node) -> Vec<Id> {
        node.operands.iter().map(|operand| self.register(operand)).collect()
    }

    /// One operation on the node's operands.
    fn operation(&mut self, kind: Kind, node: &Node) -> Id {
        let operands = self.operands(node);
        self.emit(kind, &operands, node.span)
    }

    fn by_kind(&mut self, node: &Node) -> Value {
        Value::Register(match &node.kind {
            NodeKind::Number(number) => {
                self.locate(node.span);
                self.graph.number(number)
            }
            NodeKind::Text(text) => self.graph.code(self.symbols.intern(text)),
            NodeKind::Bool(flag) => self.graph.code(i64::from(*flag)),
            NodeKind::Function(function) => self.function_code(*function),
            NodeKind::Table | NodeKind::Invalid => self.graph.code(0),
            NodeKind::Input(input) => return self.input(*input, node.span),
            NodeKind::Variable(variable) => return self.variables[*variable],
            NodeKind::Step(step) => return self.step(*step),
            NodeKind::Replace { step, replaced } => return self.replace(node, *step, replaced),
            NodeKind::Param => return self.param(node),
            NodeKind::Unknown => unreachable!("an input stands in for every unknown"),
            NodeKind::History(name) => self.history(name),
            NodeKind::Let(variables) => {
                for (variable, value) in variables.iter().zip(&node.operands) {
                    self.variables[*variable] = self.value(value);
                }
                return self.value(&node.operands[variables.len()]);
            }
            NodeKind::Unary(unary) => self.operation(Kind::Unary(*unary), node),
            NodeKind::Pair(pair) => self.operation(Kind::Pair(*pair), node),
            NodeKind::Pi => {
                let leftward = [0, -1].map(|whole| self.graph.number(&whole.into()));
                self.emit(Kind::Pair(Pair::Atan2), &leftward, node.span)
            }
            NodeKind::Arithmetic(operators) => self.arithmetic(node, operators),
            NodeKind::Power(signs) => self.power(node, signs),
            NodeKind::Round { function, rounding, name } => {
                return self.round(node, function, *rounding, *name);
            }
            NodeKind::Compare(comparison) => self.operation(Kind::Compare(*comparison), node),
            NodeKind::Contains => self.contains(node),
            NodeKind::Not => {
                let (condition, no) = (self.register(&node.operands[0]), self.graph.code(0));
                self.graph.equal(condition, no)
            }
            NodeKind::And | NodeKind::Or => {
                let operands = self.operands(node);
                self.connect(matches!(node.kind, NodeKind::And), operands)
            }
            NodeKind::If => {
                let branches = self.branches(&node.operands);
                let otherwise = self.value(&node.operands[node.operands.len() - 1]);
                return self.first_of(branches, otherwise);
            }
            NodeKind::Match(cases) => return self.matching(node, *cases),
            NodeKind::Branch(span) => {
                let value = self.value(&node.operands[0]);
                return self.marked((value, &node.ty), &[], *span, || MarkKind::Branch(*span));
            }
            NodeKind::Call(instance) => return self.call(node, *instance),
            NodeKind::Dispatch(functions) => return self.dispatch(node, functions),
            NodeKind::Pipeline(variables) => return self.pipeline(node, variables),
            NodeKind::List => self.operation(Kind::List, node),
            NodeKind::Range => {
                return Value::Range([0, 1, 2].map(|part| self.register(&node.operands[part])));
            }
            NodeKind::Items => self.guarded(Kind::Range, node),
            NodeKind::Each(variable) => self.each(node, *variable),
            NodeKind::Fold { so_far, item } => self.fold(node, *so_far, *item),
            NodeKind::Reduce(operator) => self.reduce(node, *operator),
            NodeKind::Item => self.operation(Kind::Item, node),
            NodeKind::Sort => self.operation(Kind::Sort, node),
            NodeKind::Reverse => self.operation(Kind::Reverse, node),
            NodeKind::Flatten => self.operation(Kind::Flatten, node),
            NodeKind::Count => self.count(node),
            NodeKind::Draw(law) => {
                self.guarded(Kind::Draw(Shared::new(Draw { law: *law, ty: node.ty.clone() })), node)
            }
            NodeKind::Afresh(afresh) => self.afresh(node, *afresh),
            NodeKind::Record => self.operation(Kind::Record, node),
            NodeKind::Field(name) => self.operation(Kind::Field(node.operands[0].ty.position_of(name)), node),
            NodeKind::Given => self.given(node),
            NodeKind::Row(table) => self.look_up(node, *table, Kind::Lookup),
            NodeKind::Has(table) => self.look_up(node, *table, Kind::Has),
            NodeKind::NearestRow(table, side) => self.nearest_row(node, *table, *side),
            NodeKind::Cell => self.register(&node.operands[0]),
            NodeKind::Read => self.read(node),
        })
    }

    fn arithmetic(&mut self, node: &Node, operators: &[Operator]) -> Id {
        let mut so_far = self.register(&node.operands[0]);
        for (operator, operand) in operators.iter().zip(&node.operands[1..]) {
            let right = self.register(operand);
            so_far = self.emit(Kind::Binary(*operator), &[so_far, right], operand.span);
        }
        so_far
    }

    fn power(&mut self, node: &Node, signs: &[bool]) -> Id {
        let mut power = None;
        for (term, is_negated) in self.operands(node).into_iter().zip(signs).rev() {
            let raised = match power {
                Some(exponent) => self.emit(Kind::Binary(Operator::Power), &[term, exponent], node.span),
                None => term,
            };
            power = Some(if *is_negated {
                self.emit(Kind::Unary(Unary::Negate), &[raised], node.span)
            } else {
                raised
            });
        }
        self.refuse_huge(power.unwrap_or_default(), node.span, Some(USE_FLOATS))
    }

    /// A constant that cannot be held is the formula's mistake, and no one reading's.
    fn refuse_huge(&mut self, id: Id, span: Span, help: Option<&str>) -> Id {
        let fault = self.graph.value_of(id).and_then(|lanes| lanes.fault(0));
        if fault.is_some_and(|fault| fault.cause == Cause::Undefined(Undefined::TooLarge)) {
            self.complain(span, TOO_LARGE, help.map(Into::into));
            return self.graph.number(&Number::ONE);
        }
        id
    }

    fn round(&mut self, node: &Node, function: &Builtin, rounding: Rounding, name: Option<Span>) -> Value {
        let operands = self.operands(node);
        let value = operands[0];
        let scales = node.operands.get(1).map(|places| self.scales(operands[1], places.span));
        let scaled = self.rescaled(value, scales, node.span);
        let scales_back = scales.map(|[up, down]| [down, up]);
        let knob = match name {
            Some(name) if !self.graph.is_whole(scaled) => self.rounding_knob(name, rounding),
            _ => None,
        };
        let result = match knob {
            Some(way) => {
                let rounded = self.graph.emit(Kind::RoundBy, &[scaled, way]);
                let (rounded, keep) =
                    (self.rescaled(rounded, scales_back, node.span), self.graph.code(Rounding::Keep as i64));
                let keeps = self.graph.equal(way, keep);
                if scaled == value { rounded } else { self.graph.select(keeps, value, rounded) }
            }
            None if rounding == Rounding::Keep => value,
            None => {
                let rounded = self.graph.emit(Kind::Round(rounding), &[scaled]);
                self.rescaled(rounded, scales_back, node.span)
            }
        };
        let before = [(Value::Register(value), &Type::Number)];
        self.marked((Value::Register(result), &Type::Number), &before, node.span, || {
            MarkKind::Rounding(function.name.to_owned())
        })
    }

    /// The powers of ten to multiply and to divide by, one of which is 1. A game has both, since 0.01 is no float.
    fn scales(&mut self, places: Id, span: Span) -> [Id; 2] {
        let (negated, zero) =
            (self.graph.emit(Kind::Unary(Unary::Negate), &[places]), self.graph.number(&Number::ZERO));
        [places, negated].map(|places| {
            let places = self.graph.binary(Operator::Max, places, zero);
            let scale = self.emit(Kind::Unary(Unary::Scale), &[places], span);
            self.refuse_huge(scale, span, None)
        })
    }

    fn rescaled(&mut self, value: Id, scales: Option<[Id; 2]>, span: Span) -> Id {
        let Some([times, over]) = scales else { return value };
        let product = self.emit(Kind::Binary(Operator::Multiply), &[value, times], span);
        self.emit(Kind::Binary(Operator::Divide), &[product, over], span)
    }

    /// `and` or `or`, each operand counting only if those before it have not settled the answer.
    pub(super) fn connect(&mut self, is_and: bool, operands: Vec<Id>) -> Id {
        let settled = self.graph.code(i64::from(!is_and));
        let join = |rest, first| {
            if is_and {
                self.graph.select(first, rest, settled)
            } else {
                self.graph.select(first, settled, rest)
            }
        };
        let joined = operands.into_iter().rev().reduce(join);
        joined.unwrap_or_else(|| self.graph.code(i64::from(is_and)))
    }

    /// From conditions and values by turns.
    fn branches(&mut self, operands: &[Node]) -> Vec<(Id, Value)> {
        operands.chunks_exact(2).map(|pair| (self.register(&pair[0]), self.value(&pair[1]))).collect()
    }

    /// The value of the first branch whose condition holds.
    pub(super) fn first_of(&mut self, branches: Vec<(Id, Value)>, otherwise: Value) -> Value {
        branches.into_iter().rfold(otherwise, |rest, (condition, value)| match (value, rest) {
            (Value::Range(yes), Value::Range(no)) => {
                Value::Range([0, 1, 2].map(|part| self.graph.select(condition, yes[part], no[part])))
            }
            _ => Value::Register(self.graph.select(condition, value.registers()[0], rest.registers()[0])),
        })
    }

    fn matching(&mut self, node: &Node, cases: Cases) -> Value {
        let subject = self.register(&node.operands[0]);
        let mut branches = self.branches(&node.operands[1..]);
        let fits = self.connect(false, branches.iter().map(|(fits, _)| *fits).collect());
        let (_, last) = branches.remove(branches.len() - 1);
        let value = self.first_of(branches, last);
        let is_text = matches!(node.operands[0].ty, Type::Text(_));
        self.locate_search(node.span, [is_text.then(|| texts_of_arms(node))].into());
        self.origins[self.graph.origin as usize].cases = cases;
        let mut require = |id| self.graph.emit(Kind::Matched, &[fits, id, subject]);
        match value {
            Value::Register(id) => Value::Register(require(id)),
            Value::Range(parts) => Value::Range(parts.map(require)),
        }
    }
}

/// The texts that stand in the patterns of a `match`.
fn texts_of_arms(node: &Node) -> Arc<[Arc<str>]> {
    let (mut waiting, mut texts): (Vec<&Node>, _) =
        (node.operands[1..].iter().step_by(2).collect(), Vec::new());
    while let Some(node) = waiting.pop() {
        if let NodeKind::Text(text) = &node.kind {
            texts.push(text.as_str().into());
        }
        waiting.extend(&node.operands);
    }
    texts.into()
}
