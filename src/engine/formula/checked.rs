//! The checked tree: a formula with every name resolved, every type known, and every conversion and
//! draw spelt out. The compiler, the export, the inference of inputs and `fit` all start from it.

use super::bound_table::BoundTable;
use super::builtins::{Afresh, Builtin, Law, Unary};
use super::lanes::lists::Side;
use super::load::Formula;
use super::look_back::LookBack;
use super::resolve::Resolved;
use super::syntax::{Comparison, Operator, Span};
use super::types::{Function, Type};
use crate::base::problem::Problem;
use crate::number::Pair;
use crate::number::{Number, Rounding};
use crate::schema::Role;
use crate::schema::Schema;
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Debug)]
pub struct Checked {
    pub formula: Arc<Formula>,
    /// The one that was given, with a further input for each unknown and look back that it lacked.
    pub schema: Arc<Schema>,
    pub names: Resolved,
    /// For each of the inputs in `names`, its column in the schema; none if no reading gives it.
    pub columns: Vec<Option<usize>>,
    /// For each definition that is a step or a param, its value.
    pub steps: Vec<Option<Node>>,
    pub instances: Vec<Instance>,
    /// The name of each variable; none for one that only keeps a value from being worked out twice.
    pub variables: Vec<Option<String>>,
    pub tables: Vec<BoundTable>,
    pub look_backs: Vec<LookBack>,
    /// The steps that were asked for.
    pub results: Vec<Node>,
    pub warnings: Vec<Problem>,
}

/// A function declares no types, so it is checked once for each way in which it is called.
#[derive(Debug)]
pub struct Instance {
    pub definition: usize,
    /// The variables that hold the arguments, and their types.
    pub parameters: Vec<(usize, Type)>,
    pub body: Node,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub operands: Vec<Node>,
    pub ty: Type,
    pub span: Span,
}

/// Each variant's comment gives its operands.
#[derive(Clone, Debug)]
pub enum NodeKind {
    Number(Number),
    Text(String),
    Bool(bool),
    Function(Function),
    /// A table or a column of one; its type says which.
    Table,
    /// An index into the inputs of `Checked::names`.
    Input(usize),
    Variable(usize),
    /// A step or a param, by the index of its definition.
    Step(usize),
    /// A value for each of these, under which the step is worked out afresh.
    Replace {
        step: usize,
        replaced: Vec<Replaced>,
    },
    /// The value as written, then the values and ranges that `fit` may try.
    Param,
    /// The range or list of what it may be. Its value comes from the input of its name.
    Unknown,
    /// The input of this name, which holds what `previous` or `since` found.
    History(String),
    /// A value for each of these variables, then what uses them.
    Let(Vec<usize>),

    Unary(Unary),
    Pair(Pair),
    Pi,
    /// The first number, then one for each operator.
    Arithmetic(Vec<Operator>),
    /// The base, then the exponents; each with whether a minus stands before it and all that follows.
    Power(Vec<bool>),
    /// The number, and perhaps the places. `name` is where the function is named, if it is named here.
    Round {
        function: &'static Builtin,
        rounding: Rounding,
        name: Option<Span>,
    },
    Compare(Comparison),
    /// The item, and the list or range.
    Contains,
    Not,
    And,
    Or,
    /// Conditions and values by turns, and last the value where none holds.
    If,
    /// The subject, then conditions and values by turns. Where none holds there is no answer.
    Match(Cases),
    /// The value of the branch or arm that is written at this span.
    Branch(Span),

    /// The arguments of this instance.
    Call(usize),
    /// A function, then for each of these that it may be, the call of it.
    Dispatch(Vec<Function>),
    /// The first value, then the stages. Each finds the value before it in its variable.
    Pipeline(Vec<usize>),

    List,
    /// Low, high and step.
    Range,
    /// A range, to be written out as a list.
    Items,
    /// The list, what each item in this variable becomes, and perhaps a filter.
    Each(usize),
    /// The start, the list, and the next value from the two variables.
    Fold {
        so_far: usize,
        item: usize,
    },
    Reduce(Operator),
    /// The list, and the position of the item.
    Item,
    Sort,
    Reverse,
    /// A list of lists.
    Flatten,
    /// A list; of a list of conditions, those that hold are counted.
    Count,
    /// What the law draws from.
    Draw(Law),
    /// The expression whose random draws are made afresh.
    Afresh(Afresh),
    /// A value for each field of the node's type.
    Record,
    /// The record.
    Field(String),
    Given,

    /// The keys into this table.
    Row(usize),
    Has(usize),
    /// A number. Gives the row of this table whose key is the nearest on that side of it, or equal.
    NearestRow(usize, Side),
    /// The row; the node's type says which of its cells.
    Cell,
    /// A cell, to be read as the node's type.
    Read,

    /// Stands for a mistake. A formula that has one is never run.
    Invalid,
}

/// What the cases of a `Match` were written as.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cases {
    #[default]
    Arms,
    /// Those of a grid.
    Columns,
}

/// What is given another value, as in `damage(roll = 100)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Replaced {
    Input(usize),
    Step(usize),
}

impl Node {
    /// The node and all that is written inside it.
    pub fn written(&self) -> Vec<&Self> {
        let (mut nodes, mut next) = (vec![self], 0);
        while let Some(&own) = nodes.get(next) {
            nodes.extend(&own.operands);
            next += 1;
        }
        nodes
    }

    pub fn new(kind: NodeKind, operands: Vec<Self>, ty: Type, span: Span) -> Self {
        Self { kind, operands, ty, span }
    }

    pub fn leaf(kind: NodeKind, ty: Type, span: Span) -> Self {
        Self::new(kind, Vec::new(), ty, span)
    }

    /// This node as the only operand of another.
    pub fn within(self, kind: NodeKind, ty: Type) -> Self {
        let span = self.span;
        Self::new(kind, vec![self], ty, span)
    }
}

impl Checked {
    pub fn definition_name(&self, definition: usize) -> &str {
        &self.formula.definitions[definition].name.text
    }

    pub fn input_name(&self, input: usize) -> &str {
        self.names.inputs.get_index(input).map_or("", |(name, _)| name)
    }

    pub fn replaced_name(&self, replaced: Replaced) -> &str {
        match replaced {
            Replaced::Input(input) => self.input_name(input),
            Replaced::Step(step) => self.definition_name(step),
        }
    }

    /// The input that stands in for a step: an unknown, or one that is given a value.
    pub fn stand_in(&self, step: usize) -> Option<usize> {
        let column = self.schema.input(self.definition_name(step))?;
        let is_unknown = matches!(self.steps[step].as_ref()?.kind, NodeKind::Unknown);
        (is_unknown || self.schema.inputs[column].role == Role::Step).then_some(column)
    }

    /// For a formula that is to run on the columns of `schema`, and can be given no others.
    pub fn require_no_more_than(&self, schema: &Schema) -> Result<(), Problem> {
        let Some(lacking) = self.schema.inputs.get(schema.inputs.len()) else { return Ok(()) };
        Err(Problem::new(format!("`{}` needs a set of readings, and cannot be used here", lacking.name)))
    }

    /// Whether `again`, `chance` or `mean` is written anywhere.
    pub fn draws_afresh(&self) -> bool {
        let nodes = self.reached(self.steps.iter().flatten());
        nodes.iter().any(|node| matches!(node.kind, NodeKind::Afresh(_)))
    }

    /// The laws of the draws that the value may take part in. Those inside `chance` and `mean` are over by then.
    pub fn laws_within(&self, node: &Node) -> FxHashSet<Law> {
        let is_settled = |node: &Node| matches!(node.kind, NodeKind::Afresh(Afresh::Chance | Afresh::Mean));
        let law = |node: &Node| if let NodeKind::Draw(law) = node.kind { Some(law) } else { None };
        self.reached_until([node], is_settled).into_iter().filter_map(law).collect()
    }

    pub fn function_name(&self, function: Function) -> &str {
        match function {
            Function::Defined(definition) => self.definition_name(definition),
            Function::Builtin(builtin) => builtin.name,
        }
    }

    /// Every node that these may need, through steps and calls, whichever branches are taken and
    /// whatever the params are set to.
    pub fn reached<'a>(&'a self, roots: impl IntoIterator<Item = &'a Node>) -> Vec<&'a Node> {
        self.reached_until(roots, |_| false)
    }

    fn reached_until<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Node>,
        stops: impl Fn(&Node) -> bool,
    ) -> Vec<&'a Node> {
        let mut unvisited_steps: Vec<Option<&Node>> = self.steps.iter().map(Option::as_ref).collect();
        let mut unvisited_bodies: Vec<Option<&Node>> =
            self.instances.iter().map(|own| Some(&own.body)).collect();
        let mut nodes: Vec<&Node> = roots.into_iter().collect();
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            if !stops(node) {
                nodes.extend(&node.operands);
            }
            match node.kind {
                NodeKind::Step(step) | NodeKind::Replace { step, .. } => {
                    nodes.extend(unvisited_steps[step].take())
                }
                NodeKind::Call(instance) => nodes.extend(unvisited_bodies[instance].take()),
                _ => {}
            }
            next += 1;
        }
        nodes
    }

    /// The columns of the schema that the results may need. Those that are replaced somewhere are left
    /// out, since only the compiled program shows whether the reading's own value is ever wanted.
    pub fn columns_used(&self) -> impl Iterator<Item = usize> {
        let (nodes, mut replaced) = (self.reached(&self.results), FxHashSet::default());
        for node in &nodes {
            if let NodeKind::Replace { replaced: own, .. } = &node.kind {
                replaced.extend(own.iter().copied());
            }
        }
        nodes.into_iter().filter_map(move |node| match node.kind {
            NodeKind::Input(input) if !replaced.contains(&Replaced::Input(input)) => self.columns[input],
            NodeKind::History(ref name) => self.schema.input(name),
            _ => None,
        })
    }
}
