//! Lowering of operators and branches.

use super::{Compiler, Value};
use crate::base::limits::{OPERATIONS, TOO_LARGE, TOO_MANY_OPERATIONS};
use crate::formula::builtins::Unary;
use crate::formula::deeper;
use crate::formula::ir::{Id, Kind, MarkKind, Shape, Texts};
use crate::formula::run::Cause;
use crate::formula::syntax::{Arm, Comparison, Expr, ExprKind, Name, Operator, Relation, Span};
use crate::number::{Number, Undefined};

/// Expanding a function may cost no operation and still take time.
const VISITS: u64 = 8 * OPERATIONS;

impl<'a> Compiler<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Value {
        if self.is_exhausted(expr.span) {
            return self.unknown();
        }
        deeper(|| self.lower(expr))
    }

    pub(super) fn is_exhausted(&mut self, span: Span) -> bool {
        self.visits += 1;
        let allowed =
            if self.options.traced || self.options.freedom.is_some() { 4 * OPERATIONS } else { OPERATIONS };
        if !self.gave_up && (self.graph.asked > allowed || self.visits > VISITS) {
            self.complain(
                span,
                format!("with its functions expanded, this formula is {TOO_MANY_OPERATIONS}"),
                None,
            );
            self.gave_up = true;
        }
        self.gave_up
    }

    pub(super) fn typed(&mut self, expr: &'a Expr, shape: &Shape) -> Id {
        let value = self.expr(expr);
        self.coerce(value, shape, expr.span)
    }

    pub(super) fn spanned(&mut self, expr: &'a Expr) -> (Value, Span) {
        (self.expr(expr), expr.span)
    }

    fn lower(&mut self, expr: &'a Expr) -> Value {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number(number) => {
                self.locate(span, false);
                Value::Node(self.graph.number(number), Shape::Number)
            }
            ExprKind::Text(text) => Value::Node(
                self.graph.code(self.symbols.intern(text)),
                Shape::Text(Texts::Written([span].into())),
            ),
            ExprKind::Bool(flag) => Value::Node(self.graph.code(i64::from(*flag)), Shape::Bool),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::List(items) => {
                let items = items.iter().map(|item| self.spanned(item)).collect();
                self.list(items, span)
            }
            ExprKind::Each(each) => self.each(each, span),
            ExprKind::Range { low, high, step } => {
                let [low, high] = [low, high].map(|end| self.typed(end, &Shape::Number));
                let step = step.as_ref().map(|step| self.typed(step, &Shape::Number));
                Value::Range([low, high, step.unwrap_or_else(|| self.graph.number(&Number::ONE))])
            }
            ExprKind::Negate(inner) => {
                let inner = self.typed(inner, &Shape::Number);
                Value::Node(self.emit(Kind::Unary(Unary::Negate), &[inner], span), Shape::Number)
            }
            ExprKind::Not(inner) => {
                let inner = self.typed(inner, &Shape::Bool);
                Value::Node(self.not(inner), Shape::Bool)
            }
            ExprKind::Arithmetic(first, rest) => {
                let mut so_far = self.typed(first, &Shape::Number);
                for (operator, operand) in rest {
                    let right = self.typed(operand, &Shape::Number);
                    so_far = self.emit(Kind::Binary(*operator), &[so_far, right], operand.span);
                }
                Value::Node(so_far, Shape::Number)
            }
            ExprKind::Power(base, exponents) => Value::Node(self.power(base, exponents, span), Shape::Number),
            ExprKind::Compare(first, rest) => Value::Node(self.comparisons(first, rest), Shape::Bool),
            ExprKind::And(all) | ExprKind::Or(all) => {
                let all = all.iter().map(|operand| self.typed(operand, &Shape::Bool)).collect();
                Value::Node(self.connect(matches!(expr.kind, ExprKind::And(_)), all), Shape::Bool)
            }
            ExprKind::If(branches, otherwise) => {
                let each = |(condition, value): &'a (Expr, Expr)| {
                    (self.typed(condition, &Shape::Bool), self.branch(value, value.span))
                };
                let branches = branches.iter().map(each).collect();
                let otherwise = self.branch(otherwise, otherwise.span);
                self.first_of(branches, otherwise)
            }
            ExprKind::Match(subject, arms) => self.matching(subject, arms, span),
            ExprKind::Pipeline(first, stages) => self.pipeline(first, stages, span),
            ExprKind::Call(call) => {
                let arguments = call.arguments.iter().map(|argument| self.spanned(argument)).collect();
                self.call_named(&call.name, arguments, span)
            }
            ExprKind::Replace(step, replacements) => self.replace(step, replacements, span),
            ExprKind::Row(table, keys) => self.row(table, keys, span),
            ExprKind::Field(owner, name) => self.field(owner, name),
        }
    }

    fn not(&mut self, condition: Id) -> Id {
        let no = self.graph.code(0);
        self.graph.emit(Kind::Compare(Comparison::Equal), &[condition, no])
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

    fn power(&mut self, base: &'a Expr, exponents: &'a [(bool, Expr)], span: Span) -> Id {
        let mut terms = vec![(false, self.typed(base, &Shape::Number))];
        terms.extend(
            exponents
                .iter()
                .map(|(negated, exponent)| (*negated, self.typed(exponent, &Shape::Number)))
                .collect::<Vec<_>>(),
        );
        let mut power = None;
        for (negated, term) in terms.into_iter().rev() {
            let raised = power
                .map_or(term, |exponent| self.emit(Kind::Binary(Operator::Power), &[term, exponent], span));
            power =
                Some(if negated { self.emit(Kind::Unary(Unary::Negate), &[raised], span) } else { raised });
        }
        self.refuse_huge(power.unwrap_or_default(), span)
    }

    /// A constant that cannot be held is the formula's mistake, and no one reading's.
    pub(super) fn refuse_huge(&mut self, id: Id, span: Span) -> Id {
        let fault = self.graph.value_of(id).and_then(|lanes| lanes.fault(0));
        if fault.is_some_and(|fault| fault.cause == Cause::Undefined(Undefined::TooLarge)) {
            self.complain(span, TOO_LARGE, None);
            return self.graph.number(&Number::ONE);
        }
        id
    }

    fn comparisons(&mut self, first: &'a Expr, rest: &'a [(Relation, Expr)]) -> Id {
        let mut left = self.spanned(first);
        let mut links = Vec::new();
        for (relation, operand) in rest {
            let right = self.spanned(operand);
            let left = std::mem::replace(&mut left, right.clone());
            links.push(match relation {
                Relation::Is(comparison) => self.compare(*comparison, left, right),
                Relation::In => self.contains(right, left),
                Relation::NotIn => {
                    let contains = self.contains(right, left);
                    self.not(contains)
                }
            });
        }
        self.connect(true, links)
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: (Value, Span),
        right: (Value, Span),
    ) -> Id {
        let span = left.1;
        let operands = if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let (left, right, shape) = self.agree(left, right);
            if matches!(shape, Shape::List(_) | Shape::Record(_)) {
                self.complain(
                    span,
                    format!("{} cannot be compared", self.types.describe(&shape)),
                    Some("to look for an item, use `in`".into()),
                );
            }
            [left, right]
        } else {
            [left, right].map(|(value, span)| self.coerce(value, &Shape::Number, span))
        };
        self.emit(Kind::Compare(comparison), &operands, span)
    }

    fn branch(&mut self, value: &'a Expr, span: Span) -> (Value, Span) {
        let lowered = self.expr(value);
        (self.marked(lowered, &[], span, || MarkKind::Branch(span)), value.span)
    }

    /// The value of the first branch whose condition holds.
    pub(super) fn first_of(
        &mut self,
        mut branches: Vec<(Id, (Value, Span))>,
        mut otherwise: (Value, Span),
    ) -> Value {
        // The first branch sets the type, so that a mistake is reported at the one that differs.
        if let Some((_, (Value::Node(_, shape), _))) = branches.first() {
            let shape = super::types::general(shape);
            for (value, span) in branches.iter_mut().map(|(_, branch)| branch).chain([&mut otherwise]) {
                *value =
                    Value::Node(self.coerce(Self::loosened(value.clone()), &shape, *span), shape.clone());
            }
        }
        branches
            .into_iter()
            .rev()
            .fold(otherwise, |rest, (condition, value)| {
                (self.select(condition, value.clone(), rest), value.1)
            })
            .0
    }

    fn matching(&mut self, subject: &'a Expr, arms: &'a [Arm], span: Span) -> Value {
        let subject = self.spanned(subject);
        let mut branches = Vec::new();
        for arm in arms {
            let mut fits = |pattern: &'a Expr| match self.spanned(pattern) {
                list @ (Value::Range(_) | Value::Node(_, Shape::List(_)), _) => {
                    self.contains(list, subject.clone())
                }
                value => self.compare(Comparison::Equal, subject.clone(), value),
            };
            let fits: Vec<Id> = arm.patterns.iter().map(&mut fits).collect();
            branches.push((self.connect(fits.is_empty(), fits), self.branch(&arm.value, arm.span)));
        }
        let fits = self.connect(false, branches.iter().map(|(fits, _)| *fits).collect());
        let Some((_, last)) = branches.pop() else { return self.unknown() };
        let value = self.first_of(branches, last);
        if arms.last().is_some_and(|arm| arm.patterns.is_empty()) {
            return value;
        }
        let (subject, shape) = self.settle(subject.0, subject.1);
        let require = |compiler: &mut Self, id| {
            compiler.locate(span, matches!(shape, Shape::Text(_)));
            compiler.graph.emit(Kind::Matched, &[fits, id, subject])
        };
        match value {
            Value::Cell { table, column, row } => Value::Cell { table, column, row: require(self, row) },
            Value::Range(range) => Value::Range(range.map(|part| require(self, part))),
            Value::Function(callee)
                if self.inferred.is_none() || !matches!(*callee, super::Callee::Builtin(_)) =>
            {
                let yes = self.graph.code(1);
                // A choice between it and itself, which fails wherever no arm fits.
                Value::Function(super::Callee::Either(require(self, yes), callee.clone(), callee).into())
            }
            Value::Function(callee) => Value::Function(callee),
            other => {
                let (id, shape) = self.settle(other, span);
                Value::Node(require(self, id), shape)
            }
        }
    }

    fn field(&mut self, owner: &'a Expr, name: &Name) -> Value {
        let value = self.expr(owner);
        match self.settle(value, owner.span) {
            (row, Shape::Row(table)) => self.column(table, row, name),
            (id, Shape::Open(record)) => Value::Node(id, self.types.field(record, &name.text)),
            (id, Shape::Record(fields)) => match fields.iter().position(|(own, _)| *own == name.text) {
                Some(index) => {
                    Value::Node(self.emit(Kind::Field(index), &[id], name.span), fields[index].1.clone())
                }
                None => self.field_missing(
                    name,
                    "this item",
                    &fields.iter().map(|(own, _)| own.as_str()).collect::<Vec<_>>(),
                ),
            },
            (_, shape) => {
                let help = matches!(shape, Shape::List(_))
                    .then(|| format!("go through its items: sum(e.{} for e in ...)", name.text));
                self.complain(
                    name.span,
                    format!("{} has no `{}`", self.types.describe(&shape), name.text),
                    help,
                )
            }
        }
    }
}
