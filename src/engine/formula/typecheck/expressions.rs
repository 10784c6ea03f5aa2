//! Checking operators, branches and replaced inputs.

use super::arms::unreachable_arms;
use super::checker::{Bindings, Checker};
use crate::base::limits::{OPERATIONS, TOO_LARGE_EXPANDED};

use crate::base::stack::deeper;
use crate::formula::builtins::Unary;
use crate::formula::checked::Cases;
use crate::formula::checked::{Node, NodeKind, Replaced};
use crate::formula::syntax::{Arm, Comparison, Expr, ExprKind, Name, Relation, Span};
use crate::formula::types::{Texts, Type};
use crate::number::Number;

/// A function is checked again for each way in which it is called, and those may multiply.
const VISITS: u64 = 4 * OPERATIONS;

impl Checker<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Node {
        self.visits += 1;
        if self.visits > VISITS {
            self.complain(expr.span, TOO_LARGE_EXPANDED, None);
            self.gave_up = true;
        }
        if self.gave_up {
            return self.invalid(expr.span);
        }
        Node { span: expr.span, ..deeper(|| self.by_kind(expr)) }
    }

    pub(super) fn all(&mut self, exprs: &[Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn typed(&mut self, expr: &Expr, ty: &Type) -> Node {
        let node = self.expr(expr);
        self.convert(node, ty)
    }

    /// A node whose operands, the expression's children, all have its own type.
    fn uniform(&mut self, expr: &Expr, kind: NodeKind, ty: Type) -> Node {
        let operands = expr.children().into_iter().map(|child| self.typed(child, &ty)).collect();
        Node::new(kind, operands, ty, expr.span)
    }

    fn by_kind(&mut self, expr: &Expr) -> Node {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number(number) => Node::leaf(NodeKind::Number(number.clone()), Type::Number, span),
            ExprKind::Text(text) => {
                let written = Texts::Written([Name { text: text.clone(), span }].into());
                Node::leaf(NodeKind::Text(text.clone()), Type::Text(written), span)
            }
            ExprKind::Bool(flag) => Node::leaf(NodeKind::Bool(*flag), Type::Bool, span),
            ExprKind::Name(name) => self.name(name),
            ExprKind::List(items) => self.list(items, span),
            ExprKind::Each(each) => self.each(each, span),
            ExprKind::Range { step, .. } => {
                let mut range = self.uniform(expr, NodeKind::Range, Type::Number);
                if step.is_none() {
                    range.operands.push(Node::leaf(NodeKind::Number(Number::ONE), Type::Number, span));
                }
                Node { ty: Type::Range, ..range }
            }
            ExprKind::Negate(_) => self.uniform(expr, NodeKind::Unary(Unary::Negate), Type::Number),
            ExprKind::Not(_) => self.uniform(expr, NodeKind::Not, Type::Bool),
            ExprKind::Arithmetic(_, rest) => {
                let operators = rest.iter().map(|(operator, _)| *operator).collect();
                self.uniform(expr, NodeKind::Arithmetic(operators), Type::Number)
            }
            ExprKind::Power(_, exponents) => {
                let signs = std::iter::once(false).chain(exponents.iter().map(|(is_negated, _)| *is_negated));
                self.uniform(expr, NodeKind::Power(signs.collect()), Type::Number)
            }
            ExprKind::Compare(first, rest) => self.comparisons(first, rest, span),
            ExprKind::And(_) => self.uniform(expr, NodeKind::And, Type::Bool),
            ExprKind::Or(_) => self.uniform(expr, NodeKind::Or, Type::Bool),
            ExprKind::If(branches, otherwise) => self.conditional(branches, otherwise, span),
            ExprKind::Match(subject, arms) => self.matching(subject, arms, span),
            ExprKind::Pipeline(first, stages) => self.pipeline(first, stages, span),
            ExprKind::Call(call) if let Some(looking) = self.names.looking(call) => {
                self.look_back(looking, call)
            }
            ExprKind::Call(call) => {
                let arguments = self.all(&call.arguments);
                self.call_named(call, arguments)
            }
            ExprKind::Replace(step, replacements) => self.replace(step, replacements, span),
            ExprKind::Index(owner, keys) => self.index(owner, keys, span),
            ExprKind::Record(fields) => self.record(fields, span),
            ExprKind::Field(owner, name) => self.field(owner, name),
        }
    }

    fn comparisons(&mut self, first: &Expr, rest: &[(Relation, Expr)], span: Span) -> Node {
        let mut operands = vec![self.expr(first)];
        operands.extend(rest.iter().map(|(_, operand)| self.expr(operand)));
        if let [(relation, _)] = rest {
            let right = operands.remove(1);
            return self.relate(*relation, operands.remove(0), right);
        }
        let mut bindings = Bindings::default();
        let operands: Vec<Node> = operands.into_iter().map(|node| self.share(node, &mut bindings)).collect();
        let pairs = rest.iter().zip(operands.windows(2));
        let links =
            pairs.map(|((relation, _), pair)| self.relate(*relation, pair[0].clone(), pair[1].clone()));
        bindings.around(Node::new(NodeKind::And, links.collect(), Type::Bool, span))
    }

    fn relate(&mut self, relation: Relation, left: Node, right: Node) -> Node {
        match relation {
            Relation::Is(comparison) => self.compare(comparison, left, right),
            Relation::In => self.contains(left, right),
            Relation::NotIn => self.contains(left, right).within(NodeKind::Not, Type::Bool),
        }
    }

    fn compare(&mut self, comparison: Comparison, left: Node, right: Node) -> Node {
        let span = left.span;
        let operands = if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            self.comparable(left, right)
        } else {
            [left, right].map(|node| self.convert(node, &Type::Number))
        };
        Node::new(NodeKind::Compare(comparison), operands.into(), Type::Bool, span)
    }

    fn comparable(&mut self, left: Node, right: Node) -> [Node; 2] {
        let [left, right] = self.agree(left, right);
        if let ty @ (Type::List(_) | Type::Record(_)) = self.type_of(&left) {
            let message = format!("{} cannot be compared", self.describe(&ty));
            self.complain(left.span, message, Some("to look for an item, use `in`".into()));
        }
        [left, right]
    }

    fn contains(&mut self, wanted: Node, list: Node) -> Node {
        let span = wanted.span;
        let operands = if list.ty == Type::Range {
            vec![self.convert(wanted, &Type::Number), list]
        } else {
            let (list, item) = self.items(list, Some(&self.type_of(&wanted)));
            let [wanted, _] = self.comparable(wanted, Node::leaf(NodeKind::Invalid, item, list.span));
            vec![wanted, list]
        };
        Node::new(NodeKind::Contains, operands, Type::Bool, span)
    }

    fn branch(&mut self, value: &Expr, span: Span) -> Node {
        let value = self.expr(value);
        let ty = value.ty.clone();
        value.within(NodeKind::Branch(span), ty)
    }

    fn conditional(&mut self, branches: &[(Expr, Expr)], otherwise: &Expr, span: Span) -> Node {
        let (mut conditions, mut values) = (Vec::new(), Vec::new());
        for (condition, value) in branches {
            conditions.push(self.typed(condition, &Type::Bool));
            values.push(self.branch(value, value.span));
        }
        values.push(self.branch(otherwise, otherwise.span));
        let (values, ty) = self.of_one_type(values);
        Node::new(NodeKind::If, by_turns(conditions, values), ty, span)
    }

    fn matching(&mut self, subject: &Expr, arms: &[Arm], span: Span) -> Node {
        let (subject, mut bindings) = (self.expr(subject), Bindings::default());
        let subject = self.share(subject, &mut bindings);
        let (mut conditions, mut values) = (Vec::new(), Vec::new());
        for arm in arms {
            if !arm.patterns.is_empty() {
                let tests = arm.patterns.iter().map(|pattern| self.fits(&subject, pattern)).collect();
                conditions.push(Node::new(NodeKind::Or, tests, Type::Bool, arm.span));
            }
            values.push(self.branch(&arm.value, arm.span));
        }
        for arm in unreachable_arms(arms) {
            let problem = self.formula.problem(arm.span, "this arm is never reached");
            self.problems.push(problem.help("the arms before it take all of its values").warning());
        }
        let (values, ty) = self.of_one_type(values);
        if conditions.len() < values.len() {
            return bindings.around(Node::new(NodeKind::If, by_turns(conditions, values), ty, span));
        }
        let mut operands = vec![self.plain(subject)];
        operands.extend(by_turns(conditions, values));
        bindings.around(Node::new(NodeKind::Match(Cases::Arms), operands, ty, span))
    }

    fn fits(&mut self, subject: &Node, pattern: &Expr) -> Node {
        let pattern = self.expr(pattern);
        match self.type_of(&pattern) {
            Type::Range | Type::List(_) => self.contains(subject.clone(), pattern),
            _ => self.compare(Comparison::Equal, subject.clone(), pattern),
        }
    }

    /// `damage(skill = "Scratch")`
    fn replace(&mut self, name: &Name, replacements: &[(Name, Expr)], span: Span) -> Node {
        let Node { kind: NodeKind::Step(step), ty, .. } = self.name(name) else {
            let message = format!("`{}` is not a step, so it has no inputs to replace", name.text);
            let help = "a function takes its arguments in order, without names";
            return self.complain(name.span, message, Some(help.into()));
        };
        let (mut replaced, mut values) = (Vec::new(), Vec::new());
        for (name, value) in replacements {
            let target = self.name(name);
            let own = match target.kind {
                NodeKind::Input(input) => Replaced::Input(input),
                NodeKind::Step(step) if matches!(target.ty, Type::Cell { .. }) => {
                    let message = format!("`{}` is a table's cell, which cannot be replaced", name.text);
                    let help = format!(
                        "make it a number, as in {} + 0",
                        self.formula
                            .snippet(self.values[step].as_ref().map_or(name.span, |value| value.span))
                    );
                    self.complain(name.span, message, Some(help));
                    continue;
                }
                NodeKind::Step(_)
                    if self.is_looked_back_at(&name.text)
                        && !self.schema.output_names().any(|own| own == name.text) =>
                {
                    let message = format!("`{}` is used by `since`, and so cannot be replaced", name.text);
                    self.complain(name.span, message, None);
                    continue;
                }
                NodeKind::Step(step) => Replaced::Step(step),
                _ => continue,
            };
            if replaced.contains(&own) {
                self.complain(name.span, format!("`{}` is replaced twice", name.text), None);
            }
            replaced.push(own);
            values.push(self.replacement(value, &target.ty));
        }
        Node::new(NodeKind::Replace { step, replaced }, values, ty, span)
    }

    fn replacement(&mut self, value: &Expr, ty: &Type) -> Node {
        let node = self.expr(value);
        match ty {
            Type::Range | Type::Function(_) if node.ty == *ty => node,
            // The texts that a step is written with are not the only ones that it may be given.
            Type::Text(Texts::Written(_)) => self.convert(node, &Type::TEXT),
            _ => self.convert(node, ty),
        }
    }
}

/// The first condition, the first value, and so on; a spare value comes last.
fn by_turns(conditions: Vec<Node>, values: Vec<Node>) -> Vec<Node> {
    let mut conditions = conditions.into_iter();
    values.into_iter().flat_map(|value| conditions.next().into_iter().chain([value])).collect()
}
