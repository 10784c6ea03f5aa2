//! Making values agree with the types that their use needs.

use super::{Callee, Compiler, Value};
use crate::base::names::{fold, suggestion};
use crate::formula::deeper;
use crate::formula::ir::{Id, Kind, Shape, Texts};
use crate::formula::syntax::Span;
use crate::schema;
use std::rc::Rc;
use std::sync::Arc;

pub(super) fn shape_of(name: &str, kind: &schema::Kind) -> Shape {
    match kind {
        schema::Kind::Int | schema::Kind::Number => Shape::Number,
        schema::Kind::Bool => Shape::Bool,
        schema::Kind::Text => Shape::Text(Texts::Any),
        schema::Kind::Choice(values) => Shape::Text(Texts::Choice(name.into(), values.clone())),
        schema::Kind::List(element) => Shape::List(Arc::new(shape_of(name, &element.kind))),
        schema::Kind::Record(fields) => Shape::Record(
            fields.iter().map(|field| (field.name.clone(), shape_of(&field.name, &field.kind))).collect(),
        ),
    }
}

#[derive(Clone)]
enum Variable {
    Free,
    Bound(Shape),
    /// A record, known so far by the fields that were asked of it.
    Fields(Vec<(String, Shape)>),
}

/// What is known of the types that nothing declared.
#[derive(Default)]
pub(super) struct Variables(Vec<Variable>);

impl Variables {
    pub fn fresh(&mut self) -> Shape {
        self.0.push(Variable::Free);
        Shape::Open(self.0.len() - 1)
    }

    /// With its outermost variable replaced, if that is bound.
    pub fn known(&self, shape: &Shape) -> Shape {
        let mut shape = shape;
        while let Shape::Open(index) = shape
            && let Variable::Bound(bound) = &self.0[*index]
        {
            shape = bound;
        }
        shape.clone()
    }

    /// With every variable replaced; one that nothing constrains is a number.
    pub fn resolved(&self, shape: &Shape) -> Shape {
        deeper(|| match self.known(shape) {
            Shape::Open(index) => match &self.0[index] {
                Variable::Fields(fields) => Shape::Record(
                    fields.iter().map(|(name, own)| (name.clone(), self.resolved(own))).collect(),
                ),
                _ => Shape::Number,
            },
            Shape::List(element) => Shape::List(Arc::new(self.resolved(&element))),
            other => other,
        })
    }

    pub fn field(&mut self, index: usize, name: &str) -> Shape {
        let mut fields = self.fields_of(index);
        if let Some((_, shape)) = fields.iter().find(|(own, _)| own == name) {
            return shape.clone();
        }
        let shape = self.fresh();
        fields.push((name.to_owned(), shape.clone()));
        self.0[index] = Variable::Fields(fields);
        shape
    }

    fn fields_of(&self, index: usize) -> Vec<(String, Shape)> {
        if let Variable::Fields(fields) = &self.0[index] { fields.clone() } else { Vec::new() }
    }

    fn holds(&self, shape: &Shape, variable: usize) -> bool {
        deeper(|| match self.known(shape) {
            Shape::Open(index) => {
                index == variable || self.fields_of(index).iter().any(|(_, own)| self.holds(own, variable))
            }
            Shape::List(element) => self.holds(&element, variable),
            _ => false,
        })
    }

    fn unify(&mut self, first: &Shape, second: &Shape) -> bool {
        deeper(|| match (self.known(first), self.known(second)) {
            (Shape::Open(a), Shape::Open(b)) if a == b => true,
            (Shape::Open(a), Shape::Open(b)) if self.holds(first, b) || self.holds(second, a) => false,
            (Shape::Open(index), other) | (other, Shape::Open(index)) => {
                if self.holds(&other, index) {
                    return false;
                }
                let fits = self.fields_of(index).iter().all(|(name, shape)| match &other {
                    Shape::Open(record) => {
                        let theirs = self.field(*record, name);
                        self.unify(shape, &theirs)
                    }
                    _ => false,
                });
                if fits {
                    self.0[index] = Variable::Bound(general(&other));
                }
                fits
            }
            (Shape::List(a), Shape::List(b)) => self.unify(&a, &b),
            (Shape::Record(a), Shape::Record(b)) => {
                a.len() == b.len()
                    && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && self.unify(&a.1, &b.1))
            }
            (Shape::Text(_), Shape::Text(_)) => true,
            (a, b) => a == b,
        })
    }

    pub fn describe(&self, shape: &Shape) -> String {
        match self.resolved(shape) {
            Shape::Number | Shape::Open(_) => "a number".to_owned(),
            Shape::Bool => "a condition".to_owned(),
            Shape::Text(_) => "text".to_owned(),
            Shape::Row(_) => "a table's row".to_owned(),
            Shape::Record(_) => "a record".to_owned(),
            Shape::List(element) => match *element {
                Shape::Text(_) => "a list of texts".to_owned(),
                Shape::Bool => "a list of conditions".to_owned(),
                Shape::Record(_) => "a list of records".to_owned(),
                Shape::Number => "a list of numbers".to_owned(),
                _ => "a list".to_owned(),
            },
        }
    }
}

/// The shape without what was known of one value's texts.
pub(super) fn general(shape: &Shape) -> Shape {
    match shape {
        Shape::Text(_) => Shape::Text(Texts::Any),
        Shape::List(element) if matches!(**element, Shape::Text(_)) => {
            Shape::List(Arc::new(general(element)))
        }
        other => other.clone(),
    }
}

impl Compiler<'_> {
    /// The value as a register, of whatever type it has by nature.
    pub(super) fn settle(&mut self, value: Value, span: Span) -> (Id, Shape) {
        let fallback = match value {
            Value::Node(id, shape) => return (id, self.types.known(&shape)),
            Value::Range(range) => {
                return (self.emit(Kind::Range, &range, span), Shape::List(Arc::new(Shape::Number)));
            }
            Value::Cell { table, column, row } => {
                let shape = self.natural_shape(table, column);
                return (self.cell(table, column, row, &shape, span), shape);
            }
            Value::Table(table) => {
                let name = self.bound(table).name.clone();
                self.complain(
                    span,
                    format!("`{name}` is a table, not a value"),
                    Some(format!("write {name}[key].column")),
                )
            }
            Value::Function(callee) => match &*callee {
                Callee::Builtin(builtin) if self.inferred.is_some() => self.input(builtin.name, span),
                Callee::Either(condition, yes, no) if self.inferred.is_some() => {
                    let [yes, no] =
                        [yes, no].map(|callee| deeper(|| self.settle(Value::Function(callee.clone()), span)));
                    self.select(
                        *condition,
                        (Value::Node(yes.0, yes.1), span),
                        (Value::Node(no.0, no.1), span),
                    )
                }
                _ => self.complain(
                    span,
                    "this is a function, not a value",
                    Some("call it, as in f(x)".to_owned()),
                ),
            },
        };
        self.settle(fallback, span)
    }

    pub(super) fn coerce(&mut self, value: Value, wanted: &Shape, span: Span) -> Id {
        let wanted = self.types.known(wanted);
        if let Value::Cell { table, column, row } = value
            && super::tables::kind_for(&self.types.resolved(&wanted)).is_some()
            && !matches!(wanted, Shape::Open(_))
        {
            let shape = self.types.resolved(&wanted);
            self.types.unify(&shape, &wanted);
            return self.cell(table, column, row, &shape, span);
        }
        let (id, found) = self.settle(value, span);
        if self.types.unify(&found, &wanted) {
            self.check_choices(&found, &wanted);
            return id;
        }
        let help = match (&found, &wanted) {
            (Shape::Bool, Shape::Number) => Some("write `if condition then 1 else 0`"),
            (Shape::Number, Shape::Bool) => Some("compare it with something, as in `x > 0`"),
            (Shape::Row(_), _) => Some("pick one of its columns, as in `.power`"),
            _ => None,
        };
        let message =
            format!("expected {}, found {}", self.types.describe(&wanted), self.types.describe(&found));
        self.complain(span, message, help.map(Into::into));
        self.graph.input(usize::MAX, false)
    }

    /// Two values as registers of one type.
    pub(super) fn agree(&mut self, first: (Value, Span), second: (Value, Span)) -> (Id, Id, Shape) {
        if matches!(first.0, Value::Cell { .. }) && !matches!(second.0, Value::Cell { .. }) {
            let (second, first, shape) = self.agree(second, first);
            return (first, second, shape);
        }
        let (id, shape) = self.settle(first.0, first.1);
        (id, self.coerce(second.0, &shape, second.1), self.types.known(&shape))
    }

    /// A written text that is none of an input's choices could never match it.
    fn check_choices(&mut self, first: &Shape, second: &Shape) {
        match (first, second) {
            (Shape::List(first), Shape::List(second)) => deeper(|| self.check_choices(first, second)),
            (Shape::Text(Texts::Written(_)), Shape::Text(Texts::Choice(..))) => {
                self.check_choices(second, first)
            }
            (Shape::Text(Texts::Choice(input, values)), Shape::Text(Texts::Written(spans))) => {
                for span in spans.iter() {
                    let written =
                        self.formula.text(*span).trim_start_matches(['(', ' ']).trim_end_matches([')', ' ']);
                    let text = written.get(1..written.len() - 1).unwrap_or_default().replace('\\', "");
                    if !values.iter().any(|value| fold(&value.replace('\\', "")) == fold(&text)) {
                        let help = suggestion(&text, values.iter().map(|value| &**value));
                        self.complain(
                            *span,
                            format!("`{text}` is not one of the choices of `{input}`"),
                            help,
                        );
                    }
                }
            }
            _ => {}
        }
    }

    /// The value with nothing known of its texts, so that it may differ from an input's choices.
    pub(super) fn loosened(value: Value) -> Value {
        if let Value::Node(id, shape) = &value { Value::Node(*id, general(shape)) } else { value }
    }

    pub(super) fn select(&mut self, condition: Id, yes: (Value, Span), no: (Value, Span)) -> Value {
        match (&yes.0, &no.0) {
            (Value::Function(yes), Value::Function(no)) => {
                Value::Function(Rc::new(Callee::Either(condition, yes.clone(), no.clone())))
            }
            (Value::Range(yes), Value::Range(no)) => {
                Value::Range([0, 1, 2].map(|part| self.graph.select(condition, yes[part], no[part])))
            }
            _ => {
                let (yes, no, shape) =
                    self.agree((Self::loosened(yes.0), yes.1), (Self::loosened(no.0), no.1));
                Value::Node(self.graph.select(condition, yes, no), shape)
            }
        }
    }
}
