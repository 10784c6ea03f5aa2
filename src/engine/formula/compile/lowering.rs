//! What the compiler keeps while it walks a checked tree.

use crate::base::limits::PROBLEMS_LISTED;
use crate::base::problem::Problems;
use crate::formula::checked::{Checked, Replaced};
use crate::formula::ir::{Graph, Id, Kind, KnownTexts, Origin, Shared};
use crate::formula::knobs::{Freedom, Knob, Site};
use crate::formula::lanes::lists::Index;
use crate::formula::lanes::lists::Side;
use crate::formula::lanes::{Lanes, Symbols};
use crate::formula::syntax::Span;
use crate::formula::types::{Function, Type};
use crate::number::Model;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Keeps every step, call and rounding visible to a trace.
    pub traced: bool,
    /// Turns what may vary into knobs, which are columns after the inputs.
    pub freedom: Option<&'a Freedom>,
    /// In place of the formula's own.
    pub model: Option<Model>,
}

/// Conditions, texts, rows and functions are whole numbers in a register, and a cell is its row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value {
    Register(Id),
    /// Low, high and step.
    Range([Id; 3]),
}

impl Value {
    pub fn registers(&self) -> &[Id] {
        match self {
            Self::Register(id) => std::slice::from_ref(id),
            Self::Range(parts) => parts,
        }
    }

    pub fn registers_mut(&mut self) -> &mut [Id] {
        match self {
            Self::Register(id) => std::slice::from_mut(id),
            Self::Range(parts) => parts,
        }
    }
}

/// The inputs as some steps see them, and those steps' values.
#[derive(Default)]
pub(super) struct Context {
    pub replaced: FxHashMap<Replaced, Value>,
    pub steps: FxHashMap<usize, Value>,
    pub draw_depth: usize,
}

/// A table's rows by their keys, and for each key that is a text, the texts that it has.
pub(super) type Keyed = (Shared<Index>, KnownTexts);

pub(super) struct Lowering<'a> {
    pub tree: &'a Checked,
    pub options: Options<'a>,
    pub graph: Graph,
    pub symbols: Symbols,
    pub origins: Vec<Origin>,
    plain_origins: FxHashMap<Span, u32>,
    /// The reading's own context, then one for each replacement of inputs that is being lowered.
    pub contexts: Vec<Context>,
    /// The definition being lowered.
    pub definition: usize,
    pub variables: Vec<Value>,
    /// The random values that the open calls, loops and replacements were given.
    pub held: Vec<Id>,
    pub draws_afresh: bool,
    /// A function's code is its position here.
    pub functions: IndexSet<Function>,
    /// By table, column and what it is read as.
    pub columns: FxHashMap<(usize, usize, Type), Shared<Lanes>>,
    /// By table and the keys' types.
    pub indexes: FxHashMap<(usize, Vec<Type>), Keyed>,
    pub nearest_indexes: FxHashMap<(usize, Side), Shared<Index>>,
    /// Each with its first column.
    pub knobs: IndexMap<Site, (Knob, usize)>,
    pub visits: u64,
    /// A limit was passed, so nothing more is expanded.
    pub gave_up: bool,
    pub problems: Problems,
}

impl<'a> Lowering<'a> {
    pub fn new(tree: &'a Checked, options: Options<'a>) -> Self {
        Self {
            tree,
            options,
            graph: Graph::new(options.model.unwrap_or(tree.formula.model)),
            symbols: Symbols::default(),
            origins: vec![Origin::default()],
            plain_origins: FxHashMap::default(),
            contexts: vec![Context::default()],
            definition: 0,
            variables: vec![Value::Register(0); tree.variables.len()],
            held: Vec::new(),
            draws_afresh: tree.draws_afresh(),
            functions: IndexSet::new(),
            columns: FxHashMap::default(),
            indexes: FxHashMap::default(),
            nearest_indexes: FxHashMap::default(),
            knobs: IndexMap::new(),
            visits: 0,
            gave_up: false,
            problems: Problems::default(),
        }
    }

    pub fn complain(&mut self, span: Span, message: impl Into<String>, help: Option<String>) {
        if !self.gave_up && self.problems.errors.listed.len() < PROBLEMS_LISTED {
            self.problems.push(self.tree.formula.problem(span, message).maybe_help(help));
        }
    }

    /// Says where the operations that follow were written.
    pub fn locate(&mut self, span: Span) {
        match self.plain_origins.get(&span) {
            Some(origin) => self.graph.origin = *origin,
            None => {
                self.locate_search(span, KnownTexts::default());
                self.plain_origins.insert(span, self.graph.origin);
            }
        }
    }

    /// The same for a lookup or a match, whose error can suggest one of the texts that it knows.
    pub fn locate_search(&mut self, span: Span, known_texts: KnownTexts) {
        self.graph.origin = self.origins.len() as u32;
        self.origins.push(Origin { span, within: Some(self.definition), known_texts, ..Origin::default() });
    }

    pub fn emit(&mut self, kind: Kind, arguments: &[Id], span: Span) -> Id {
        self.locate(span);
        self.graph.emit(kind, arguments)
    }

    pub fn inside<T>(&mut self, definition: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.definition, definition);
        let result = work(self);
        self.definition = outer;
        result
    }

    pub fn function_code(&mut self, function: Function) -> Id {
        self.graph.code(self.functions.insert_full(function).0 as i64)
    }

    pub fn is_constant(&self, value: Value) -> bool {
        value.registers().iter().all(|id| self.graph.value_of(*id).is_some())
    }
}
