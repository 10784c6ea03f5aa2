//! An author's formula as a term that the search can change, and those changes as edits to the author's text.
//! What a term cannot say, such as a loop or a table's cell, becomes a column that the engine fills.

use super::sheet::{Heading, Sheet};
use super::writing::Writer;
use crate::numeric::{Binding, Op, Term, Text};
use engine::base::source::Source;
use engine::formula::Formula;
use engine::formula::builtins::{self, Action};
use engine::formula::syntax::{Body, Call, Expr, ExprKind, Operator, Span};
use engine::grade::Compiled;
use engine::number::Rounding;

use engine::schema::{Cell, Field, Kind, Output, Schema, Tolerance};
use research::study::Study;
use std::sync::Arc;

/// A formula that is deeper or larger than this is not mended as a term.
const DEEPEST: usize = 24;
const MOST_NODES: usize = 60;

/// A term, each node with where it is written if it has a text of its own.
pub(super) struct Lifted {
    op: Op,
    parts: Vec<Lifted>,
    written: Option<Written>,
}

#[derive(Clone, Copy)]
struct Written {
    span: Span,
    /// How tightly the text holds together, and how tightly another in its place must.
    binding: Binding,
    least: Binding,
}

fn node(op: Op, parts: impl Into<Vec<Lifted>>) -> Lifted {
    Lifted { op, parts: parts.into(), written: None }
}

fn binding_of(expr: &Expr, text: &str) -> Binding {
    let has_brackets = text.starts_with('(')
        && expr.children().first().is_none_or(|first| first.span.start > expr.span.start);
    match &expr.kind {
        _ if has_brackets => Binding::Atom,
        ExprKind::Arithmetic(_, rest) if matches!(rest[0].0, Operator::Add | Operator::Subtract) => {
            Binding::Sum
        }
        ExprKind::Arithmetic(..) | ExprKind::Negate(_) => Binding::Product,
        ExprKind::Power(..) => Binding::Power,
        ExprKind::If(..) | ExprKind::Pipeline(..) => Binding::If,
        _ => Binding::Atom,
    }
}

pub(super) struct Lifter<'a> {
    pub formula: &'a Formula,
    pub schema: &'a Schema,
    pub study: &'a Study,
    pub sheet: &'a mut Sheet,
    /// The name of each step that has been lifted.
    pub steps: Vec<String>,
}

impl Lifter<'_> {
    /// The step's own expression, which a change may also wrap.
    pub fn output(&mut self, name: &str) -> Option<Lifted> {
        self.step(name, 0)?.parts.pop()
    }

    fn step(&mut self, name: &str, depth: usize) -> Option<Lifted> {
        let (Body::Step(value) | Body::Param { value, choices: None }) =
            &self.formula.definitions.get(name)?.body
        else {
            return None;
        };
        let body = self.expr(value, Binding::If, depth + 1)?;
        self.steps.push(name.to_owned());
        Some(node(Op::Step(self.steps.len() - 1), [body])).filter(|step| step.term().size() <= MOST_NODES)
    }

    /// A change to a step that is used twice would have to be made in both places.
    fn is_used_once(&self, name: &str) -> bool {
        let mut waiting: Vec<&Expr> =
            self.formula.definitions.values().flat_map(|own| own.body.expressions()).collect();
        let mut uses = usize::from(self.schema.output_names().any(|output| output == name));
        while let Some(expr) = waiting.pop() {
            uses += usize::from(
                matches!(&expr.kind, ExprKind::Name(own) | ExprKind::Replace(own, _) if own.text == name),
            );
            waiting.extend(expr.children());
        }
        uses == 1
    }

    fn expr(&mut self, expr: &Expr, least: Binding, depth: usize) -> Option<Lifted> {
        let binding = binding_of(expr, self.formula.text(expr.span));
        let lifted = (depth < DEEPEST)
            .then(|| self.structure(expr, depth + 1))
            .flatten()
            .or_else(|| self.column(expr, binding))?;
        Some(Lifted { written: Some(Written { span: expr.span, binding, least }), ..lifted })
    }

    fn structure(&mut self, expr: &Expr, depth: usize) -> Option<Lifted> {
        match &expr.kind {
            ExprKind::Number(number) => Some(node(Op::Number(number.to_f64()), [])),
            ExprKind::Name(name) if self.is_used_once(&name.text) => self.step(&name.text, depth),
            ExprKind::Negate(inner) => Some(node(
                Op::Product,
                [node(Op::Number(-1.0), []), self.expr(inner, Binding::Power, depth)?],
            )),
            ExprKind::Arithmetic(first, rest) => self.chain(first, rest, depth),
            ExprKind::Power(base, rest) if let [(false, exponent)] = &rest[..] => {
                let base = self.expr(base, Binding::Atom, depth)?;
                Some(match exponent.literal_number() {
                    Some(number) => node(Op::Power(number.to_f64()), [base]),
                    None => node(Op::Raise, [base, self.expr(exponent, Binding::Atom, depth)?]),
                })
            }
            ExprKind::Call(call) if !self.formula.definitions.contains_key(&call.name.text) => {
                self.call(call, depth)
            }
            ExprKind::If(branches, otherwise)
                if let [(Expr { kind: ExprKind::Name(flag), .. }, then)] = &branches[..] =>
            {
                let column = self.sheet.headings.iter().position(|own| {
                    own.text.0 == flag.text && own.choices.first() == Some(&Cell::Bool(false))
                })?;
                Some(node(
                    Op::Choice(column),
                    [self.expr(otherwise, Binding::If, depth)?, self.expr(then, Binding::Sum, depth)?],
                ))
            }
            _ => None,
        }
    }

    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)], depth: usize) -> Option<Lifted> {
        let is_sum = matches!(rest[0].0, Operator::Add | Operator::Subtract);
        let [of_first, of_others] =
            if is_sum { [Binding::Sum, Binding::Product] } else { [Binding::Product, Binding::Power] };
        let mut parts = vec![self.expr(first, of_first, depth)?];
        for (operator, next) in rest {
            let next = self.expr(next, of_others, depth)?;
            parts.push(match operator {
                Operator::Add | Operator::Multiply => next,
                Operator::Subtract => node(Op::Product, [node(Op::Number(-1.0), []), next]),
                Operator::Divide | Operator::FloorDivide => node(Op::Power(-1.0), [next]),
                _ => return None,
            });
            if *operator == Operator::FloorDivide {
                parts = vec![node(Op::Round(Rounding::Floor), [node(Op::Product, parts)])];
            }
        }
        if parts.len() == 1 {
            parts.pop()
        } else {
            Some(node(if is_sum { Op::Sum } else { Op::Product }, parts))
        }
    }

    fn call(&mut self, call: &Call, depth: usize) -> Option<Lifted> {
        let op =
            match (&builtins::find(&call.name.text)?.action, call.name.text.as_str(), call.arguments.len()) {
                (Action::Round(rounding), _, 1) if *rounding != Rounding::Keep => Op::Round(*rounding),
                (_, "min", 2) => Op::Min,
                (_, "max", 2) => Op::Max,
                (_, "sqrt", 1) => Op::Power(0.5),
                (_, "ln", 1) => Op::Log,
                _ => return None,
            };
        let parts: Option<Vec<Lifted>> =
            call.arguments.iter().map(|argument| self.expr(argument, Binding::If, depth)).collect();
        Some(node(op, parts?))
    }

    /// None unless it is a number for every row, with no draw in it.
    fn column(&mut self, expr: &Expr, binding: Binding) -> Option<Lifted> {
        const PART: &str = "a part";
        let text = self.formula.text(expr.span);
        if let Some(column) =
            self.sheet.headings.iter().position(|own| own.text.0 == text && own.choices.is_empty())
        {
            return Some(node(Op::Input(column), []));
        }
        let formula = self
            .formula
            .clone()
            .with_question(PART, Arc::new(Source::new(PART, format!("({text})"))))
            .ok()?;
        let outputs = vec![Output::new(Field::new(PART, Kind::Number), Tolerance::default())];
        let compiled =
            Compiled::new(&Arc::new(formula), &Arc::new(Schema { outputs, ..self.schema.clone() }), true)
                .ok()?;
        let mut values = Vec::new();
        for (_, batch) in &self.study.batches {
            let own = compiled.certain(batch.inputs(), batch.len())?.pop()?;
            values
                .extend((0..batch.len()).map(|row| own.get(row).map_or(f64::NAN, |number| number.to_f64())));
        }
        let heading = Heading { text: Text(text.to_owned(), binding), input: None, choices: Vec::new() };
        self.sheet
            .picked(&values)
            .iter()
            .all(|value| value.is_finite())
            .then(|| node(Op::Input(self.sheet.add(heading, &values)), []))
    }
}

impl Lifted {
    pub fn term(&self) -> Term {
        Term::new(self.op, self.parts.iter().map(Self::term).collect::<Vec<_>>())
    }

    fn nodes(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.parts.iter().flat_map(Self::nodes)).collect()
    }

    /// Each part with the author's own text for it.
    pub fn texts(&self, formula: &Formula) -> Vec<(Term, Text)> {
        let text = |own: &Self| {
            own.written
                .map(|written| (own.term(), Text(formula.text(written.span).to_owned(), written.binding)))
        };
        self.nodes().into_iter().filter(|own| !own.parts.is_empty()).filter_map(text).collect()
    }

    /// The smallest spans to write anew, for the text to say `new`. None where only a span around this node will do.
    fn changes<'a>(&self, new: &'a Term) -> Option<Vec<(Written, &'a Term)>> {
        let is_alike = self.op == new.op && self.parts.len() == new.parts.len();
        if is_alike && matches!(self.op, Op::Step(_)) {
            return Some(Vec::new());
        }
        let inner = is_alike.then(|| {
            self.parts.iter().zip(&new.parts).map(|(old, new)| old.changes(new)).collect::<Option<Vec<_>>>()
        });
        inner.flatten().map(|all| all.concat()).or_else(|| Some(vec![(self.written?, new)]))
    }

    /// The edits to this expression, and to every step that `new` still has.
    pub fn edits(&self, new: &Term, writer: &mut Writer) -> Vec<(Span, String)> {
        let new_nodes = new.nodes();
        let steps = self.nodes().into_iter().filter(|own| matches!(own.op, Op::Step(_)));
        let bodies = steps.filter_map(|step| {
            Some((&step.parts[0], &new_nodes.iter().find(|own| own.op == step.op)?.parts[0]))
        });
        let changes =
            [(self, new)].into_iter().chain(bodies).filter_map(|(old, new)| old.changes(new)).flatten();
        changes.map(|(written, term)| (written.span, writer.text(term).within(written.least))).collect()
    }
}
