//! The checker's state while it walks a formula, and the helpers that all its rules use.

use super::open_types::OpenTypes;
use crate::base::limits::MAX_PROBLEMS_LISTED;
use crate::base::problem::Problems;
use crate::formula::bound_table::BoundTable;
use crate::formula::checked::{Instance, Node, NodeKind};
use crate::formula::load::Formula;
use crate::formula::look_back::LookBack;
use crate::formula::resolve::{Meaning, ResolvedNames};
use crate::formula::syntax::{Body, Name, Span};
use crate::formula::types::{Function, Type};
use crate::schema::Schema;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// Where the inputs' types come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum InputMode {
    /// The schema gives them.
    Declared,
    /// There is no config, so they are worked out from how the formula uses the inputs.
    Inferred,
}

/// A function, and one way of calling it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct InstanceKey {
    pub definition: usize,
    pub argument_types: Vec<Type>,
}

pub(super) struct Checker<'a> {
    pub formula: &'a Formula,
    pub schema: &'a Schema,
    pub names: &'a ResolvedNames,
    pub input_mode: InputMode,
    /// The type of each input. An inferred input has none until something uses it.
    pub input_types: Vec<Option<Type>>,
    pub open_types: OpenTypes,
    /// For each definition that is not a function, its value once it has been checked.
    pub values: Vec<Option<Node>>,
    pub instances: Vec<Instance>,
    /// The indexes of the instances that further calls may use.
    pub reusable_instances: FxHashMap<InstanceKey, usize>,
    /// For each definition, how many calls of it the checker is inside.
    pub calls_in_progress: Vec<usize>,
    /// The name of each variable, if it has one.
    pub variables: Vec<Option<String>>,
    /// The variable that each local name stands for and its type, by where the name is introduced.
    pub locals: FxHashMap<Span, (usize, Type)>,
    pub tables: Vec<BoundTable>,
    /// While a function that nothing calls is checked, its parameters may be anything.
    pub in_uncalled_function: bool,
    /// The look backs by name, each with the type of its value.
    pub look_backs: IndexMap<String, (LookBack, Type)>,
    pub expressions_visited: u64,
    /// Whether a limit was passed, after which nothing more is checked.
    pub gave_up: bool,
    pub problems: Problems,
}

/// Values that are used more than once, each with the variable that holds it.
#[derive(Default)]
pub(super) struct Bindings {
    variables: Vec<usize>,
    values: Vec<Node>,
}

impl Bindings {
    pub fn bind(&mut self, variable: usize, value: Node) {
        self.variables.push(variable);
        self.values.push(value);
    }

    /// A node that gives the variables their values, and then works out `body`.
    pub fn around(self, body: Node) -> Node {
        if self.variables.is_empty() {
            return body;
        }
        let ty = body.ty.clone();
        let span = body.span;
        let mut operands = self.values;
        operands.push(body);
        Node::new(NodeKind::Let(self.variables), operands, ty, span)
    }
}

impl<'a> Checker<'a> {
    pub fn new(
        formula: &'a Formula,
        schema: &'a Schema,
        names: &'a ResolvedNames,
        input_types: Vec<Option<Type>>,
        input_mode: InputMode,
    ) -> Self {
        Self {
            formula,
            schema,
            names,
            input_mode,
            input_types,
            open_types: OpenTypes::default(),
            values: vec![None; formula.definitions.len()],
            instances: Vec::new(),
            reusable_instances: FxHashMap::default(),
            calls_in_progress: vec![0; formula.definitions.len()],
            variables: Vec::new(),
            locals: FxHashMap::default(),
            tables: Vec::new(),
            in_uncalled_function: false,
            look_backs: IndexMap::new(),
            expressions_visited: 0,
            gave_up: false,
            problems: Problems::default(),
        }
    }

    /// Reports an error, and returns a node that stands for the mistaken expression.
    pub fn report(&mut self, span: Span, message: impl Into<String>) -> Node {
        self.report_with_any_help(span, message, None)
    }

    pub fn report_with_help(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Node {
        self.report_with_any_help(span, message, Some(help.into()))
    }

    pub fn report_with_any_help(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) -> Node {
        if !self.gave_up && self.problems.errors.listed.len() < MAX_PROBLEMS_LISTED {
            self.problems.push(self.formula.problem(span, message).maybe_help(help));
        }
        self.invalid(span)
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.problems.push(self.formula.problem(span, message).help(help).into_warning());
    }

    /// A value of no type yet. It fits wherever it is used, so that one mistake is reported only once.
    pub fn invalid(&mut self, span: Span) -> Node {
        Node::leaf(NodeKind::Invalid, self.open_types.fresh(), span)
    }

    /// Whether the value's type is unknown for a reason that needs no further error: it may come from a mistake
    /// that has been reported, or from a parameter of a function that nothing calls.
    pub fn may_be_anything(&self, node: &Node) -> bool {
        let may_come_from_mistake = self.problems.has_errors() && !matches!(node.kind, NodeKind::Input(_));
        (self.in_uncalled_function || may_come_from_mistake) && matches!(self.type_of(node), Type::Open(_))
    }

    /// The node's type, as far as it is known by now.
    pub fn type_of(&self, node: &Node) -> Type {
        self.open_types.known_so_far(&node.ty)
    }

    pub fn describe(&self, ty: &Type) -> &'static str {
        self.open_types.finalized(ty).describe()
    }

    /// The value that a name stands for.
    pub fn name(&mut self, name: &Name) -> Node {
        let span = name.span;
        match self.names.meanings[&span] {
            Meaning::Local(introduced_at) => {
                let (variable, ty) = self.locals[&introduced_at].clone();
                Node::leaf(NodeKind::Variable(variable), ty, span)
            }
            Meaning::Definition(definition) => self.use_of_definition(definition, span),
            Meaning::Input(input) => self.use_of_input(input, span),
            Meaning::Builtin(builtin) => function_node(Function::Builtin(builtin), span),
        }
    }

    pub fn use_of_definition(&mut self, definition: usize, span: Span) -> Node {
        match (&self.formula.definitions[definition].body, &self.values[definition]) {
            (Body::Function(..), _) => function_node(Function::Defined(definition), span),
            (Body::Table { .. }, Some(table)) => Node { span, ..table.clone() },
            (_, Some(value)) => Node::leaf(NodeKind::Step(definition), value.ty.clone(), span),
            (_, None) => self.invalid(span),
        }
    }

    pub fn use_of_input(&mut self, input: usize, span: Span) -> Node {
        let ty = self.input_types[input].get_or_insert_with(|| self.open_types.fresh());
        Node::leaf(NodeKind::Input(input), ty.clone(), span)
    }

    /// A new variable that no name stands for, and a node that reads it.
    pub fn unnamed_variable(&mut self, ty: Type, span: Span) -> (usize, Node) {
        let variable = self.variables.len();
        self.variables.push(None);
        (variable, Node::leaf(NodeKind::Variable(variable), ty, span))
    }

    /// A new variable for a parameter or for a loop's item.
    pub fn named_variable(&mut self, name: &Name, ty: Type) -> usize {
        let variable = self.variables.len();
        self.variables.push(Some(name.text.clone()));
        self.locals.insert(name.span, (variable, ty));
        variable
    }

    /// A node for the same value that can be copied without working the value out, or drawing it, again.
    /// Whatever uses the copies must be wrapped by `bindings.around`.
    pub fn share(&mut self, node: Node, bindings: &mut Bindings) -> Node {
        if node.operands.is_empty() && !matches!(node.kind, NodeKind::Call(_)) {
            return node;
        }
        let (variable, variable_node) = self.unnamed_variable(node.ty.clone(), node.span);
        bindings.bind(variable, node);
        variable_node
    }

    pub fn share_all(&mut self, nodes: Vec<Node>, bindings: &mut Bindings) -> Vec<Node> {
        nodes.into_iter().map(|node| self.share(node, bindings)).collect()
    }
}

fn function_node(function: Function, span: Span) -> Node {
    Node::leaf(NodeKind::Function(function), Type::Function([function].into()), span)
}
