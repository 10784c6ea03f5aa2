//! The places where `fit` may vary a formula. Each becomes a column, so one program runs every candidate.

use super::calls::Arguments;
use super::{Callee, Compiler, Value};
use crate::formula::builtins::{self, Action};
use crate::formula::ir::{Id, Kind, Shape};
use crate::formula::syntax::{Call, Comparison, Expr, ExprKind, Name, Span};
use crate::number::{Model, Number, Rounding, Steps};
use crate::schema::{Cell, Choices};
use rustc_hash::FxHashMap;

/// A pipeline longer than this has more orders than can be counted.
const ORDERED_STAGES: usize = 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Freedom {
    pub rounding: bool,
    pub order: bool,
    pub cells: Vec<VariedCell>,
    /// The definitions that may vary; all, where this is empty.
    pub only: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VariedCell {
    pub table: String,
    pub row: usize,
    pub column: usize,
    pub start: Number,
    pub choices: Choices,
}

#[derive(Clone, Debug)]
pub(crate) struct Knob {
    pub name: String,
    /// The text that a new setting replaces or wraps.
    pub span: Span,
    pub kind: KnobKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum KnobKind {
    /// The column holds the value.
    Param {
        start: Number,
        choices: Choices,
    },
    Cell(VariedCell),
    /// The column holds an index into these texts.
    Pick {
        start: usize,
        options: Vec<String>,
    },
    /// The column holds an index into `Rounding::ALL`.
    Rounding(Rounding),
    /// The same, for a rounding to put round a step or a function's result.
    Result,
    /// Each column holds the stage that comes at that place.
    Order(Vec<Span>),
}

#[derive(Default)]
pub(super) struct Knobs {
    pub all: Vec<Knob>,
    columns: usize,
    /// By span and kind of knob; a cell's row and column stand in for its span.
    known: FxHashMap<(Span, std::mem::Discriminant<KnobKind>), usize>,
}

impl<'a> Compiler<'a> {
    fn owner(&self) -> &'a str {
        &self.formula.definitions[self.scope.definition].name.text
    }

    fn may_vary(&self, name: &str) -> bool {
        self.options
            .freedom
            .is_some_and(|freedom| freedom.only.is_empty() || freedom.only.iter().any(|only| only == name))
    }

    fn knob(&mut self, name: String, span: Span, kind: KnobKind) -> Vec<Id> {
        let width = if let KnobKind::Order(stages) = &kind { stages.len() } else { 1 };
        let whole = match &kind {
            KnobKind::Param { start, choices: Choices::Steps(steps) } => {
                [start, &steps.low, &steps.step].iter().all(|n| n.is_whole())
            }
            _ => false,
        };
        let Knobs { all, columns, known } = &mut self.knobs;
        let column = *known.entry((span, std::mem::discriminant(&kind))).or_insert_with(|| {
            all.push(Knob { name, span, kind });
            std::mem::replace(columns, *columns + width)
        });
        (column..column + width)
            .map(|column| self.graph.input(self.schema.inputs.len() + column, whole))
            .collect()
    }

    pub(super) fn rounding_knob(&mut self, span: Span, start: Rounding) -> Option<Id> {
        let free = self.options.freedom?.rounding && self.may_vary(self.owner());
        free.then(|| {
            self.knob(
                format!("{} in {}", self.formula.text(span), self.owner()),
                span,
                KnobKind::Rounding(start),
            )[0]
        })
    }

    pub(super) fn order_knob(&mut self, stages: &[Call], span: Span) -> Option<Vec<Id>> {
        let free = self.options.freedom?.order
            && self.may_vary(self.owner())
            && (2..=ORDERED_STAGES).contains(&stages.len());
        free.then(|| {
            self.knob(
                format!("order in {}", self.owner()),
                span,
                KnobKind::Order(stages.iter().map(|stage| stage.span).collect()),
            )
        })
    }

    /// A step's or a function's value, with a rounding to try where it might have a fraction.
    pub(super) fn body(&mut self, expr: &'a Expr) -> Value {
        let value = self.expr(expr);
        let last_call = match &expr.kind {
            ExprKind::Call(call) if call.arguments.len() == 1 => Some(&call.name.text),
            _ => None,
        };
        let builtin = last_call
            .filter(|name| !self.formula.definitions.contains_key(*name))
            .and_then(|name| builtins::find(name));
        let is_rounded = builtin.is_some_and(|builtin| matches!(builtin.action, Action::Round(_)));
        let free =
            self.options.freedom.is_some_and(|freedom| freedom.rounding) && self.may_vary(self.owner());
        match value {
            Value::Node(id, Shape::Number)
                if free && !is_rounded && !self.graph.is_whole(id) && self.graph.value_of(id).is_none() =>
            {
                let way = self.knob(format!("result of {}", self.owner()), expr.span, KnobKind::Result)[0];
                Value::Node(self.graph.emit(Kind::RoundBy, &[id, way]), Shape::Number)
            }
            other => other,
        }
    }

    pub(super) fn pick(&mut self, which: Id, mut options: Arguments) -> Value {
        let Some(last) = options.pop() else { return self.unknown() };
        let mut is_picked = |index: usize| {
            let code = self.graph.code(index as i64);
            self.graph.emit(Kind::Compare(Comparison::Equal), &[which, code])
        };
        let branches =
            options.into_iter().enumerate().map(|(index, option)| (is_picked(index), option)).collect();
        self.first_of(branches, last)
    }

    /// A number as written, before any float model has rounded it.
    fn exact_constant(&mut self, expr: &'a Expr) -> Option<Number> {
        let mut exact = Compiler::new(
            self.formula,
            self.schema,
            super::Options { model: Some(Model::Exact), ..Default::default() },
        );
        exact.scope.definition = self.scope.definition;
        let id = exact.typed(expr, &Shape::Number);
        exact.graph.number_of(id)
    }

    fn is_constant(&self, value: &Value) -> bool {
        match value {
            Value::Node(id, _) => self.graph.value_of(*id).is_some(),
            Value::Range(parts) => parts.iter().all(|id| self.graph.value_of(*id).is_some()),
            Value::Cell { row, .. } => self.graph.value_of(*row).is_some(),
            Value::Function(_) | Value::Table(_) => true,
        }
    }

    pub(super) fn param(&mut self, name: &Name, start: &'a Expr, choices: Option<&'a Expr>) -> Value {
        let value = self.spanned(start);
        let options: Arguments = match choices.map(|choices| (choices, &choices.kind)) {
            None => Vec::new(),
            Some((_, ExprKind::List(items))) if !items.is_empty() => {
                items.iter().map(|item| self.spanned(item)).collect()
            }
            Some((range, ExprKind::Range { .. })) => vec![self.spanned(range)],
            Some((other, _)) => {
                return self.complain(
                    other.span,
                    "a param varies over a range, such as 0..40, or a list, such as [floor, ceil]",
                    None,
                );
            }
        };
        if self.options.traced || self.options.freedom.is_some() {
            return choices
                .filter(|_| self.may_vary(&name.text))
                .and_then(|choices| self.param_knob(name, start, choices, &value, options))
                .unwrap_or(value.0);
        }
        for (option, span) in std::iter::once(&value).chain(&options) {
            if !self.is_constant(option) {
                return self.complain(
                    *span,
                    "a param and its choices are constants, so they cannot use an input",
                    None,
                );
            }
            match (option, &value.0) {
                (Value::Range([.., step]), _)
                    if self.graph.number_of(*step).is_none_or(|step| step <= Number::ZERO) =>
                {
                    self.complain(*span, "the step of a param's range must be above 0", None);
                }
                (Value::Range([low, high, _]), _)
                    if self.graph.number_of(*low) > self.graph.number_of(*high) =>
                {
                    self.complain(*span, "this range is empty", Some("write the lower end first".into()));
                }
                (Value::Range(_), start) => drop(self.coerce(start.clone(), &Shape::Number, value.1)),
                (Value::Function(_), Value::Function(_)) => {}
                _ => drop(self.agree((Self::loosened(value.0.clone()), value.1), (option.clone(), *span))),
            }
        }
        value.0
    }

    fn param_knob(
        &mut self,
        name: &Name,
        start: &'a Expr,
        choices: &'a Expr,
        value: &(Value, Span),
        mut options: Arguments,
    ) -> Option<Value> {
        if let Some(number) = self
            .exact_constant(start)
            .filter(|_| matches!(value.0, Value::Node(_, Shape::Number) | Value::Cell { .. }))
        {
            let numbers: Vec<Number> = choices
                .children()
                .into_iter()
                .map(|part| self.exact_constant(part))
                .collect::<Option<_>>()?;
            let choices = match (&choices.kind, &numbers[..]) {
                (ExprKind::Range { .. }, [low, high, step @ ..]) => {
                    Choices::Steps(Steps::new(low, high, step.first().unwrap_or(&Number::ONE))?)
                }
                _ => Choices::Listed(
                    numbers
                        .into_iter()
                        .collect::<std::collections::BTreeSet<_>>()
                        .into_iter()
                        .map(Cell::Number)
                        .collect(),
                ),
            };
            return Some(Value::Node(
                self.knob(name.text.clone(), start.span, KnobKind::Param { start: number, choices })[0],
                Shape::Number,
            ));
        }
        let is_start = |(option, span): &(Value, Span)| match (option, &value.0) {
            (Value::Node(a, _), Value::Node(b, _)) => a == b,
            (Value::Function(a), Value::Function(b))
                if let (Callee::Builtin(a), Callee::Builtin(b)) = (&**a, &**b) =>
            {
                a.action == b.action
            }
            _ => self.formula.text(*span) == self.formula.text(value.1),
        };
        let position = options.iter().position(is_start).unwrap_or(options.len());
        options.extend((position == options.len()).then(|| value.clone()));
        let texts = options.iter().map(|(_, span)| self.formula.text(*span).to_owned()).collect();
        let which =
            self.knob(name.text.clone(), start.span, KnobKind::Pick { start: position, options: texts })[0];
        Some(self.pick(which, options))
    }

    /// The cell's knob where its row is varied, found by halving, and otherwise the cell itself.
    pub(super) fn varied_cell(&mut self, table: usize, column: usize, row: Id, cell: Id) -> Id {
        let name = &self.tables.bound[table].name;
        let cells = self.options.freedom.iter().flat_map(|freedom| &freedom.cells);
        let mut cells: Vec<&VariedCell> =
            cells.filter(|cell| cell.table == *name && cell.column == column).collect();
        cells.sort_by_key(|cell| cell.row);
        self.among(&cells, table, row, cell)
    }

    fn among(&mut self, cells: &[&VariedCell], table: usize, row: Id, otherwise: Id) -> Id {
        let Some(&middle) = cells.get(cells.len() / 2) else { return otherwise };
        let (comparison, yes, no) = if cells.len() == 1 {
            let bound = self.bound(table);
            let name =
                format!("{}.{}", bound.row_name(middle.row), bound.table.heading.names[middle.column].trim());
            let span = Span { file: table, start: middle.row, end: middle.column };
            (Comparison::Equal, self.knob(name, span, KnobKind::Cell(middle.clone()))[0], otherwise)
        } else {
            let (before, after) = cells.split_at(cells.len() / 2);
            (
                Comparison::Less,
                self.among(before, table, row, otherwise),
                self.among(after, table, row, otherwise),
            )
        };
        let code = self.graph.code(middle.row as i64);
        let condition = self.graph.emit(Kind::Compare(comparison), &[row, code]);
        self.graph.select(condition, yes, no)
    }
}
