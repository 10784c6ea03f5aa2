//! The compiler's state while it walks a checked tree, and the helpers that all its rules use.

use crate::base::limits::MAX_PROBLEMS_LISTED;
use crate::base::problem::Problems;
use crate::formula::checked::{Checked, Replaced};
use crate::formula::ir::{ByAddress, Graph, KnownTexts, OpId, OpKind, Origin};
use crate::formula::knobs::{Freedom, Knob, Site};
use crate::formula::lanes::{Lanes, OriginId, Side, Symbols, TableIndex};
use crate::formula::syntax::Span;
use crate::formula::types::{Function, Type};
use crate::number::NumberModel;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Whether to mark every step, call, rounding and branch, so that a trace can show them.
    pub traced: bool,
    /// What `fit` may vary. Each such thing becomes a knob, whose columns come after the inputs.
    pub freedom: Option<&'a Freedom>,
    /// A kind of numbers to use in place of the formula's own.
    pub model: Option<NumberModel>,
}

/// What a node compiles to. Conditions, texts, rows and functions are whole numbers in a register, and a cell
/// that has not been read is its row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value {
    Register(OpId),
    /// The low end, the high end and the step, in the order in which operations take them.
    Range([OpId; 3]),
}

impl Value {
    /// The register of a value that is not a range.
    pub fn register(self) -> OpId {
        self.registers()[0]
    }

    pub fn registers(&self) -> &[OpId] {
        match self {
            Self::Register(id) => std::slice::from_ref(id),
            Self::Range(parts) => parts,
        }
    }

    pub fn registers_mut(&mut self) -> &mut [OpId] {
        match self {
            Self::Register(id) => std::slice::from_mut(id),
            Self::Range(parts) => parts,
        }
    }
}

/// The circumstances in which steps are worked out: those of the reading itself, or those inside a replacement
/// such as `damage(roll = 100)`.
#[derive(Default)]
pub(super) struct Context {
    pub replaced: FxHashMap<Replaced, Value>,
    /// The steps that have been compiled in this context, by definition.
    pub steps: FxHashMap<usize, Value>,
    /// The graph's `draw_depth` when the context began. Its steps draw there.
    pub draw_depth: usize,
}

/// A table's rows by their keys, and the texts that an error may suggest for each key.
#[derive(Clone)]
pub(super) struct KeyIndex {
    pub index: ByAddress<TableIndex>,
    pub known_texts: KnownTexts,
}

pub(super) struct PlacedKnob {
    pub knob: Knob,
    pub first_column: usize,
}

pub(super) struct Compiler<'a> {
    pub tree: &'a Checked,
    pub options: Options<'a>,
    pub graph: Graph,
    pub symbols: Symbols,
    pub origins: Vec<Origin>,
    /// The origins that hold no more than a place, and so can be used again.
    origin_by_span: FxHashMap<Span, OriginId>,
    /// The reading's own context, then one for each replacement that the compiler is inside.
    pub contexts: Vec<Context>,
    /// The definition being compiled.
    pub definition: usize,
    /// The present value of each of the tree's variables.
    pub variables: Vec<Value>,
    /// The random values that the calls, loops and replacements in progress were given. `again`, `chance` and
    /// `mean` do not draw them afresh.
    pub not_redrawn: Vec<OpId>,
    /// Whether the formula has an `again`, a `chance` or a `mean`.
    pub draws_afresh: bool,
    /// The functions that are used as values. Each one's code is its position here.
    pub functions: IndexSet<Function>,
    /// The cells of the columns that have been read, by table, column and the type that they were read as.
    pub columns: FxHashMap<(usize, usize, Type), ByAddress<Lanes>>,
    /// By table and the types of the keys.
    pub key_indexes: FxHashMap<(usize, Vec<Type>), KeyIndex>,
    /// By table and the side to look on.
    pub nearest_indexes: FxHashMap<(usize, Side), ByAddress<TableIndex>>,
    pub knobs: IndexMap<Site, PlacedKnob>,
    pub nodes_visited: u64,
    /// Whether a limit was passed, after which nothing more is expanded.
    pub gave_up: bool,
    pub problems: Problems,
}

impl<'a> Compiler<'a> {
    pub fn new(tree: &'a Checked, options: Options<'a>) -> Self {
        Self {
            tree,
            options,
            graph: Graph::new(options.model.unwrap_or(tree.formula.model)),
            symbols: Symbols::default(),
            origins: vec![Origin::default()],
            origin_by_span: FxHashMap::default(),
            contexts: vec![Context::default()],
            definition: 0,
            variables: vec![Value::Register(0); tree.variables.len()],
            not_redrawn: Vec::new(),
            draws_afresh: tree.draws_afresh(),
            functions: IndexSet::new(),
            columns: FxHashMap::default(),
            key_indexes: FxHashMap::default(),
            nearest_indexes: FxHashMap::default(),
            knobs: IndexMap::new(),
            nodes_visited: 0,
            gave_up: false,
            problems: Problems::default(),
        }
    }

    /// A compiler for working out constants as they are written, before any float has rounded them.
    pub fn with_exact_numbers(tree: &'a Checked) -> Self {
        Self::new(tree, Options { model: Some(NumberModel::Exact), ..Options::default() })
    }

    pub fn report(&mut self, span: Span, message: impl Into<String>, help: Option<&str>) {
        if !self.gave_up && self.problems.errors.listed.len() < MAX_PROBLEMS_LISTED {
            self.problems.push(self.tree.formula.problem(span, message).maybe_help(help.map(Into::into)));
        }
    }

    /// The origin of something that is written at `span`, in the definition being compiled.
    pub fn origin_at(&self, span: Span) -> Origin {
        Origin { span, definition: Some(self.definition), ..Origin::default() }
    }

    /// Gives this origin to the operations that follow.
    pub fn set_origin(&mut self, origin: Origin) {
        self.graph.origin = self.origins.len() as OriginId;
        self.origins.push(origin);
    }

    /// Says where the operations that follow were written.
    pub fn set_span(&mut self, span: Span) {
        if let Some(origin) = self.origin_by_span.get(&span) {
            self.graph.origin = *origin;
        } else {
            self.set_origin(self.origin_at(span));
            self.origin_by_span.insert(span, self.graph.origin);
        }
    }

    pub fn emit(&mut self, kind: OpKind, arguments: &[OpId], span: Span) -> OpId {
        self.set_span(span);
        self.graph.emit(kind, arguments)
    }

    pub fn in_definition<T>(&mut self, definition: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer_definition = std::mem::replace(&mut self.definition, definition);
        let result = work(self);
        self.definition = outer_definition;
        result
    }

    pub fn text_code(&mut self, text: &str) -> OpId {
        self.graph.code(self.symbols.intern(text))
    }

    pub fn function_code(&mut self, function: Function) -> OpId {
        let (position, _) = self.functions.insert_full(function);
        self.graph.code(position as i64)
    }

    pub fn is_constant(&self, value: Value) -> bool {
        value.registers().iter().all(|id| self.graph.constant_value(*id).is_some())
    }
}
