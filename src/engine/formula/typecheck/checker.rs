//! What the checker keeps while it walks a formula.

use super::open_types::OpenTypes;
use crate::base::limits::PROBLEMS_LISTED;
use crate::base::problem::Problems;
use crate::formula::bound_table::BoundTable;
use crate::formula::checked::{Instance, Node, NodeKind};
use crate::formula::load::Formula;
use crate::formula::look_back::LookBack;
use crate::formula::resolve::{Meaning, Resolved};
use crate::formula::syntax::{Body, Name, Span};
use crate::formula::types::{Function, Type};
use crate::schema::Schema;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// Where the inputs' types come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum InputTypes {
    Declared,
    /// From their use, with no config.
    Inferred,
}

pub(super) struct Checker<'a> {
    pub formula: &'a Formula,
    pub schema: &'a Schema,
    pub names: &'a Resolved,
    pub input_types: InputTypes,
    /// The type of each input; none while nothing has used one that is inferred.
    pub inputs: Vec<Option<Type>>,
    pub open_types: OpenTypes,
    /// For each definition that is a step, a param or a table, once it has been checked.
    pub values: Vec<Option<Node>>,
    pub instances: Vec<Instance>,
    /// By definition and the arguments' types.
    pub known_instances: FxHashMap<(usize, Vec<Type>), usize>,
    /// For each function, how many calls of it are being checked.
    pub open_calls: Vec<usize>,
    pub variables: Vec<Option<String>>,
    /// The variable that each local name stands for, by where the name is introduced.
    pub locals: FxHashMap<Span, (usize, Type)>,
    pub tables: Vec<BoundTable>,
    /// While a function that nothing calls is checked, its parameters may be anything.
    pub is_guessing: bool,
    /// By name, each with the type of its value.
    pub look_backs: IndexMap<String, (LookBack, Type)>,
    pub visits: u64,
    /// A limit was passed, so nothing more is checked.
    pub gave_up: bool,
    pub problems: Problems,
}

/// Values that are used more than once, each with the variable that holds it.
#[derive(Default)]
pub(super) struct Bindings(pub Vec<(usize, Node)>);

impl Bindings {
    pub fn around(self, body: Node) -> Node {
        if self.0.is_empty() {
            return body;
        }
        let (variables, mut operands): (Vec<usize>, Vec<Node>) = self.0.into_iter().unzip();
        let (ty, span) = (body.ty.clone(), body.span);
        operands.push(body);
        Node::new(NodeKind::Let(variables), operands, ty, span)
    }
}

impl<'a> Checker<'a> {
    pub fn new(
        formula: &'a Formula,
        schema: &'a Schema,
        names: &'a Resolved,
        inputs: Vec<Option<Type>>,
        input_types: InputTypes,
    ) -> Self {
        Self {
            formula,
            schema,
            names,
            input_types,
            inputs,
            open_types: OpenTypes::default(),
            values: vec![None; formula.definitions.len()],
            instances: Vec::new(),
            known_instances: FxHashMap::default(),
            open_calls: vec![0; formula.definitions.len()],
            variables: Vec::new(),
            locals: FxHashMap::default(),
            tables: Vec::new(),
            is_guessing: false,
            look_backs: IndexMap::new(),
            visits: 0,
            gave_up: false,
            problems: Problems::default(),
        }
    }

    pub fn complain(&mut self, span: Span, message: impl Into<String>, help: Option<String>) -> Node {
        if !self.gave_up && self.problems.errors.listed.len() < PROBLEMS_LISTED {
            self.problems.push(self.formula.problem(span, message).maybe_help(help));
        }
        self.invalid(span)
    }

    /// A value of no type yet, which fits wherever it is used, so that one mistake is reported once.
    pub fn invalid(&mut self, span: Span) -> Node {
        Node::leaf(NodeKind::Invalid, self.open_types.fresh(), span)
    }

    /// Whether nothing is known of the value for a reason that needs no complaint.
    pub fn may_be_anything(&self, node: &Node) -> bool {
        let is_excused =
            self.is_guessing || (self.problems.any() && !matches!(node.kind, NodeKind::Input(_)));
        is_excused && matches!(self.type_of(node), Type::Open(_))
    }

    pub fn type_of(&self, node: &Node) -> Type {
        self.open_types.known(&node.ty)
    }

    pub fn describe(&self, ty: &Type) -> &'static str {
        self.open_types.settled(ty).describe()
    }

    pub fn name(&mut self, name: &Name) -> Node {
        let span = name.span;
        match self.names.meanings[&span] {
            Meaning::Local(introduced) => {
                let (variable, ty) = self.locals[&introduced].clone();
                Node::leaf(NodeKind::Variable(variable), ty, span)
            }
            Meaning::Definition(index) => self.defined(index, span),
            Meaning::Input(input) => self.input(input, span),
            Meaning::Builtin(builtin) => function_node(Function::Builtin(builtin), span),
        }
    }

    pub fn defined(&mut self, index: usize, span: Span) -> Node {
        match (&self.formula.definitions[index].body, &self.values[index]) {
            (Body::Function(..), _) => function_node(Function::Defined(index), span),
            (Body::Table { .. }, Some(table)) => Node { span, ..table.clone() },
            (_, Some(value)) => Node::leaf(NodeKind::Step(index), value.ty.clone(), span),
            (_, None) => self.invalid(span),
        }
    }

    pub fn input(&mut self, input: usize, span: Span) -> Node {
        let ty = self.inputs[input].get_or_insert_with(|| self.open_types.fresh());
        Node::leaf(NodeKind::Input(input), ty.clone(), span)
    }

    /// A variable that no name stands for, and a use of it.
    pub fn variable(&mut self, ty: Type, span: Span) -> (usize, Node) {
        let variable = self.variables.len();
        self.variables.push(None);
        (variable, Node::leaf(NodeKind::Variable(variable), ty, span))
    }

    pub fn introduce(&mut self, name: &Name, ty: Type) -> usize {
        let variable = self.variables.len();
        self.variables.push(Some(name.text.clone()));
        self.locals.insert(name.span, (variable, ty));
        variable
    }

    /// A node that can be copied without working the value out, or drawing it, again.
    pub fn share(&mut self, node: Node, bindings: &mut Bindings) -> Node {
        if node.operands.is_empty() && !matches!(node.kind, NodeKind::Call(_)) {
            return node;
        }
        let (variable, usage) = self.variable(node.ty.clone(), node.span);
        bindings.0.push((variable, node));
        usage
    }
}

fn function_node(function: Function, span: Span) -> Node {
    Node::leaf(NodeKind::Function(function), Type::Function([function].into()), span)
}
