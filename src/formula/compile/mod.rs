//! Checks types and lowers to operations in one walk. Functions are expanded where they are called,
//! so they need no declared types, and a constant argument is known inside them.

mod calls;
mod expressions;
mod infer;
mod knobs;
mod lists;
mod size;
mod tables;
mod types;

pub(crate) use infer::infer_inputs;
pub(crate) use knobs::{Freedom, Knob, KnobKind, VariedCell};

use super::Formula;
use super::builtins::{self, Builtin};
use super::ir::{BoundTable, Graph, Id, Kind, Mark, MarkKind, Origin, Program, Shape, Shared};
use super::resolve::{Resolved, resolve};
use super::run::Symbols;
use super::syntax::{Body, Expr, Name, Span};
use crate::base::names::suggestion;
use crate::base::problem::{Problem, Problems};
use crate::number::Model;
use crate::schema::{self, Schema};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'a> {
    /// Keeps every step, call and rounding visible to a trace.
    pub traced: bool,
    /// Turns what may vary into knobs, which are columns after the inputs.
    pub freedom: Option<&'a Freedom>,
    /// In place of the formula's own.
    pub model: Option<Model>,
}

#[derive(Clone)]
enum Value {
    Node(Id, Shape),
    /// Not read yet: the use that is made of a table's column decides its type.
    Cell {
        table: usize,
        column: usize,
        row: Id,
    },
    /// Low, high and step; not written out unless it must be.
    Range([Id; 3]),
    Function(Rc<Callee>),
    Table(usize),
}

enum Callee {
    /// A definition's index.
    Defined(usize),
    Builtin(&'static Builtin),
    Either(Id, Rc<Callee>, Rc<Callee>),
}

/// The inputs as some steps see them, and those steps' values.
#[derive(Default)]
struct Context<'a> {
    replaced: FxHashMap<&'a str, Value>,
    steps: FxHashMap<usize, Value>,
    draw_depth: usize,
}

/// Where an expression stands.
#[derive(Clone, Default)]
struct Scope<'a> {
    locals: Vec<(&'a str, Value)>,
    context: usize,
    definition: usize,
}

struct Compiler<'a> {
    formula: &'a Formula,
    schema: &'a Schema,
    options: Options<'a>,
    /// With no config: the inputs met so far, and where.
    inferred: Option<IndexMap<String, (Shape, Span)>>,
    graph: Graph,
    symbols: Symbols,
    origins: Vec<Origin>,
    known_origins: FxHashMap<(Span, bool), u32>,
    types: types::Variables,
    tables: tables::Tables,
    knobs: knobs::Knobs,
    contexts: Vec<Context<'a>>,
    scope: Scope<'a>,
    called: Vec<bool>,
    open_calls: Vec<usize>,
    visits: u64,
    /// A limit was passed, so nothing more is expanded.
    gave_up: bool,
    problems: Problems,
}

/// A program whose results are the named steps. Each must be of the kind given, if one is.
pub(crate) fn compile(
    formula: &Arc<Formula>,
    schema: &Arc<Schema>,
    results: &[(&str, Option<&schema::Kind>)],
    options: Options,
) -> Result<(Program, Vec<Knob>), Problems> {
    // With no config, what one formula takes as an input another may define.
    let inputs = schema.inputs.iter().chain(&formula.idle_inputs);
    let inputs = inputs.filter(|input| !(input.inferred && formula.definitions.contains_key(&input.name)));
    let resolved = resolve(formula, Some(&inputs.map(|input| input.name.as_str()).collect::<Vec<_>>()))?;
    let mut compiler = Compiler::new(formula, schema, options);
    let results: Vec<Id> = compiler.everything(&resolved, results).into_iter().map(|(id, _)| id).collect();
    compiler.problems.sort();
    std::mem::take(&mut compiler.problems).or(())?;
    let program = Program {
        formula: formula.clone(),
        schema: schema.clone(),
        model: compiler.graph.model,
        block: compiler.graph.finish(&results),
        symbols: compiler.symbols,
        origins: compiler.origins,
        tables: compiler.tables.bound,
    };
    size::check(&program)?;
    Ok((program, compiler.knobs.all))
}

impl<'a> Compiler<'a> {
    fn new(formula: &'a Formula, schema: &'a Schema, options: Options<'a>) -> Self {
        Self {
            formula,
            schema,
            options,
            inferred: None,
            graph: Graph::new(options.model.unwrap_or(formula.model)),
            symbols: Symbols::default(),
            origins: vec![Origin::default()],
            known_origins: FxHashMap::default(),
            types: types::Variables::default(),
            tables: tables::Tables::default(),
            knobs: knobs::Knobs::default(),
            contexts: vec![Context::default()],
            scope: Scope::default(),
            called: vec![false; formula.definitions.len()],
            open_calls: vec![0; formula.definitions.len()],
            visits: 0,
            gave_up: false,
            problems: Problems::default(),
        }
    }

    /// Lowers every definition, used or not, so that all are checked.
    fn everything(
        &mut self,
        resolved: &Resolved,
        results: &[(&str, Option<&schema::Kind>)],
    ) -> Vec<(Id, Shape)> {
        // In order, so that a long chain needs no recursion. Steps that draw wait until they are
        // reached, since a draw can be guarded only by conditions that come before it.
        for &index in resolved.order.iter().filter(|index| !resolved.draws[**index]) {
            self.definition(index);
        }
        let results = results.iter().map(|(name, kind)| self.result(name, *kind)).collect();
        for &index in resolved.order.iter().rev() {
            let definition = &self.formula.definitions[index];
            match &definition.body {
                Body::Function(parameters, _) if !self.called[index] => {
                    let arguments =
                        parameters.iter().map(|parameter| (self.unknown(), parameter.span)).collect();
                    let unused = std::mem::take(&mut self.options.freedom);
                    self.call(&Callee::Defined(index), arguments, &definition.name, definition.name.span);
                    self.options.freedom = unused;
                }
                _ => drop(self.definition(index)),
            }
        }
        results
    }

    fn result(&mut self, name: &str, kind: Option<&schema::Kind>) -> (Id, Shape) {
        let Some((index, _, definition)) = self.formula.definitions.get_full(name) else {
            let near = crate::base::names::closest(name, self.formula.steps())
                .map(|near| &self.formula.definitions[near].name);
            let message = format!("this formula does not define the output `{name}`");
            self.problems.push(match near {
                Some(near) => {
                    self.formula.problem(near.span, message).help(format!("did you mean `{name}`?"))
                }
                None => Problem::new(message)
                    .at(self.formula.parts[0].source.place(0))
                    .help(format!("add a line {name} = ...")),
            });
            return (self.graph.code(0), Shape::Number);
        };
        self.scope = Scope { definition: index, ..Scope::default() };
        let (value, span) = (self.definition(index), definition.name.span);
        match kind.map(|kind| types::shape_of(name, kind)) {
            Some(shape) => (self.coerce(value, &shape, span), shape),
            None if matches!(value, Value::Function(_) | Value::Table(_)) => {
                (self.graph.code(0), Shape::Open(usize::MAX))
            }
            None => self.settle(value, span),
        }
    }

    fn complain(&mut self, span: Span, message: impl Into<String>, help: Option<String>) -> Value {
        // An expanded function repeats its mistakes at each call.
        if !self.gave_up && self.problems.errors.listed.len() < crate::base::limits::PROBLEMS_LISTED {
            self.problems.push(self.formula.problem(span, message).maybe_help(help));
        }
        self.unknown()
    }

    /// A value of no type yet, which fits wherever it is used.
    fn unknown(&mut self) -> Value {
        Value::Node(self.graph.input(usize::MAX, false), self.types.fresh())
    }

    fn locate(&mut self, span: Span, of_text: bool) {
        self.graph.origin = *self.known_origins.entry((span, of_text)).or_insert_with(|| {
            self.origins.push(Origin { span, within: Some(self.scope.definition), of_text });
            self.origins.len() as u32 - 1
        });
    }

    fn emit(&mut self, kind: Kind, arguments: &[Id], span: Span) -> Id {
        self.locate(span, false);
        self.graph.emit(kind, arguments)
    }

    fn within<T>(&mut self, scope: Scope<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    fn local(&self, name: &str) -> Option<Value> {
        self.scope.locals.iter().rev().find(|(own, _)| *own == name).map(|(_, value)| value.clone())
    }

    /// A name that is called or indexed, and so is no input.
    fn callable(&mut self, name: &str) -> Option<Value> {
        let defined =
            |compiler: &mut Self| Some(compiler.definition(compiler.formula.definitions.get_index_of(name)?));
        let builtin = || Some(Value::Function(Rc::new(Callee::Builtin(builtins::find(name)?))));
        self.local(name).or_else(|| defined(self)).or_else(builtin)
    }

    fn name(&mut self, name: &str, span: Span) -> Value {
        let is_declared =
            self.schema.inputs.iter().chain(&self.formula.idle_inputs).any(|input| input.name == name);
        let is_input = (is_declared || self.contexts[self.scope.context].replaced.contains_key(name))
            && !self.formula.definitions.contains_key(name);
        let other = if is_input { self.local(name) } else { self.callable(name) };
        other.unwrap_or_else(|| self.input(name, span))
    }

    fn input(&mut self, name: &str, span: Span) -> Value {
        let replaced = &self.contexts[self.scope.context].replaced;
        if let Some(value) = replaced.get(name) {
            return value.clone();
        }
        if let Some(idle) = self.formula.idle_inputs.iter().find(|input| input.name == name) {
            return Value::Node(self.graph.input(usize::MAX, false), types::shape_of(name, &idle.kind));
        }
        let Some(index) = self.schema.input(name) else { return self.inferred_input(name, span) };
        let field = &self.schema.inputs[index];
        let keys = field
            .lookup
            .iter()
            .flat_map(|lookup| &lookup.by)
            .map(|key| self.schema.inputs[*key].name.as_str());
        if let Some(key) = keys.into_iter().find(|key| replaced.contains_key(key)) {
            let message =
                format!("`{name}` was looked up by the reading's own `{key}`, which has been replaced here");
            return self.complain(span, message, Some(format!("replace `{name}` too")));
        }
        Value::Node(
            self.graph.input(index, field.kind == schema::Kind::Int),
            types::shape_of(name, &field.kind),
        )
    }

    fn definition(&mut self, index: usize) -> Value {
        let (context, definition) = (self.scope.context, &self.formula.definitions[index]);
        if let Some(value) = self.contexts[context].steps.get(&index) {
            return value.clone();
        }
        let depth = std::mem::replace(&mut self.graph.draw_depth, self.contexts[context].draw_depth);
        let value = self.within(Scope { locals: Vec::new(), context, definition: index }, |compiler| {
            let value = match &definition.body {
                Body::Function(..) => return Value::Function(Rc::new(Callee::Defined(index))),
                Body::Table { keys, .. } => return compiler.table(&definition.name.text, keys),
                Body::Param { value, choices } => compiler.param(&definition.name, value, choices.as_ref()),
                Body::Step(value) => compiler.body(value),
            };
            let kind = || MarkKind::Step { name: definition.name.text.clone(), nested: context != 0 };
            compiler.marked(value, &[], definition.name.span, kind)
        });
        self.graph.draw_depth = depth;
        self.contexts[context].steps.insert(index, value.clone());
        value
    }

    /// `damage(skill = "Scratch")`
    fn replace(&mut self, step: &Name, replacements: &'a [(Name, Expr)], span: Span) -> Value {
        let index = self.formula.definitions.get_index_of(&step.text);
        let Some(index) =
            index.filter(|_| self.formula.has_value(&step.text) && self.local(&step.text).is_none())
        else {
            let help = "a function takes its arguments in order, without names".to_owned();
            return self.complain(
                step.span,
                format!("`{}` is not a step, so it has no inputs to replace", step.text),
                Some(help),
            );
        };
        let mut replaced = self.contexts[self.scope.context].replaced.clone();
        let mut shown = Vec::new();
        for (position, (name, expr)) in replacements.iter().enumerate() {
            if replacements[..position].iter().any(|(earlier, _)| earlier.text == name.text) {
                self.complain(name.span, format!("`{}` is replaced twice", name.text), None);
            }
            let own = self.within(Scope { definition: self.scope.definition, ..Scope::default() }, |c| {
                c.input(&name.text, name.span)
            });
            let (_, shape) = self.settle(own, name.span);
            let value = self.expr(expr);
            let value = Value::Node(self.coerce(value, &shape, expr.span), shape);
            shown.push((value.clone(), expr.span));
            replaced.insert(&name.text, value);
        }
        self.contexts.push(Context {
            replaced,
            steps: FxHashMap::default(),
            draw_depth: self.graph.draw_depth,
        });
        let value = self
            .within(Scope { context: self.contexts.len() - 1, ..Scope::default() }, |c| c.definition(index));
        self.contexts.pop();
        let parameters = || replacements.iter().map(|(name, _)| name.text.clone()).collect();
        self.marked(value, &shown, span, || MarkKind::Call {
            name: step.text.clone(),
            parameters: parameters(),
            replaces: true,
        })
    }

    /// In a traced program, the value wrapped so that a trace can tell of it and of `shown`.
    fn marked(
        &mut self,
        value: Value,
        shown: &[(Value, Span)],
        span: Span,
        kind: impl FnOnce() -> MarkKind,
    ) -> Value {
        let inner = match value {
            Value::Node(id, _) | Value::Cell { row: id, .. } if self.options.traced => id,
            _ => return value,
        };
        let all = std::iter::once((value.clone(), span)).chain(shown.iter().cloned());
        let (ids, shapes): (Vec<Id>, Vec<Shape>) =
            all.map(|(value, span)| self.displayed(value, span)).unzip();
        let id = self.emit(
            Kind::Mark(Shared::new(Mark { kind: kind(), shapes })),
            &[&[inner], &ids[..]].concat(),
            span,
        );
        match value {
            Value::Cell { table, column, .. } => Value::Cell { table, column, row: id },
            Value::Node(_, shape) => Value::Node(id, shape),
            other => other,
        }
    }

    fn displayed(&mut self, value: Value, span: Span) -> (Id, Shape) {
        let name = match &value {
            Value::Node(id, shape) => return (*id, self.types.resolved(shape)),
            Value::Cell { table, column, row } => return self.cell_as_written(*table, *column, *row, span),
            Value::Range(_) => "a range",
            Value::Table(table) => &self.tables.bound[*table].name,
            Value::Function(callee) => match **callee {
                Callee::Defined(index) => &self.formula.definitions[index].name.text,
                Callee::Builtin(builtin) => builtin.name,
                Callee::Either(..) => "a function",
            },
        };
        (self.graph.code(self.symbols.intern(name)), Shape::Text(super::ir::Texts::Any))
    }

    fn field_missing(&mut self, name: &Name, owner: &str, known: &[&str]) -> Value {
        self.complain(
            name.span,
            format!("{owner} has no `{}`", name.text),
            suggestion(&name.text, known.iter().copied()),
        )
    }

    fn bound(&self, table: usize) -> &BoundTable {
        &self.tables.bound[table]
    }
}
