//! The checked tree: a formula with every name resolved, every type known, and every conversion and
//! draw spelt out. The compiler, the export, the inference of inputs and `fit` all start from it.

use super::bound_table::BoundTable;
use super::builtins::{Afresh, Builtin, Law, Unary};
use super::lanes::Side;
use super::load::Formula;
use super::look_back::LookBack;
use super::resolve::ResolvedNames;
use super::syntax::{Comparison, Operator, Span};
use super::types::{Function, Type};
use crate::base::problem::Problem;
use crate::number::{BinaryFunction, Number, Rounding};
use crate::schema::{Role, Schema};
use rustc_hash::FxHashSet;
use std::sync::Arc;

#[derive(Debug)]
pub struct Checked {
    pub formula: Arc<Formula>,
    /// The schema that was given, with a further input for each unknown and look back that it lacked.
    pub schema: Arc<Schema>,
    pub names: ResolvedNames,
    /// For each of the inputs in `names`, its column in the schema, or None if no reading gives it.
    pub columns: Vec<Option<usize>>,
    /// For each definition, its value if it is a step, a param or an unknown.
    pub steps: Vec<Option<Node>>,
    pub instances: Vec<Instance>,
    /// The name of each variable. One that the checker made, to avoid working a value out twice, has none.
    pub variables: Vec<Option<String>>,
    pub tables: Vec<BoundTable>,
    pub look_backs: Vec<LookBack>,
    /// The steps that were asked for.
    pub results: Vec<Node>,
    pub warnings: Vec<Problem>,
}

/// A function's body, checked for one set of argument types. A function declares no types, so it has an
/// instance for each way in which it is called.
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

/// What a node does. Each variant's comment ends with the node's operands, unless they are obvious.
#[derive(Clone, Debug)]
pub enum NodeKind {
    Number(Number),
    Text(String),
    Bool(bool),
    Function(Function),
    /// A table or one of its columns. The node's type says which.
    Table,
    /// An input, by its index in the inputs of `Checked::names`.
    Input(usize),
    /// A variable, by its index in `Checked::variables`.
    Variable(usize),
    /// A step, a param or an unknown, by the index of its definition.
    Step(usize),
    /// The step worked out again with other values, as in `damage(roll = 100)`.
    /// Operands: a value for each of `replaced`.
    Replace {
        step: usize,
        replaced: Vec<Replaced>,
    },
    /// Operands: the value as written, then the values and ranges that `fit` may try.
    Param,
    /// An unknown, whose value comes from the input of its name. Operand: the range or list of what it may be.
    Unknown,
    /// The input of this name, which holds what `previous` or `since` found.
    LookBack(String),
    /// Gives values to these variables. Operands: a value for each, then the expression that uses them.
    Let(Vec<usize>),

    Unary(Unary),
    Pair(BinaryFunction),
    Pi,
    /// A chain that is worked out from left to right. Operands: the first number, then one for each operator.
    Arithmetic(Vec<Operator>),
    /// A chain of powers, with whether a minus stands before each operand. `a ^ -b ^ c` means `a ^ -(b ^ c)`.
    /// Operands: the base, then the exponents.
    Power(Vec<bool>),
    /// Operands: the number, and perhaps the decimal places.
    Round {
        function: &'static Builtin,
        rounding: Rounding,
        /// Where the function's name is written, if the call names it directly.
        name: Option<Span>,
    },
    Compare(Comparison),
    /// `in`. Operands: the item, and the list or range.
    Contains,
    Not,
    And,
    Or,
    /// Operands: a condition and a value for each branch, then the value for when no condition holds.
    If,
    /// Like `If`, but there is no answer when no condition holds.
    /// Operands: the subject, then a condition and a value for each case.
    Match(Cases),
    /// Marks its operand as the value of the branch or arm that is written at this span.
    Branch(Span),

    /// A call, by its index in `Checked::instances`. Operands: the arguments.
    Call(usize),
    /// A call of a function that may be any of these. Operands: the function, then a call of each candidate.
    Dispatch(Vec<Function>),
    /// A pipeline, with the variable in which each stage finds the value before it.
    /// Operands: the first value, then the stages.
    Pipeline(Vec<usize>),

    List,
    /// Operands: the low end, the high end and the step.
    Range,
    /// The items of a range, as a list. Operand: the range.
    RangeAsList,
    /// A comprehension whose item is in this variable.
    /// Operands: the list, what each item becomes, and perhaps a filter.
    Each(usize),
    /// A `fold`, with its two variables. Operands: the start, the list, and the next value from the variables.
    Fold {
        so_far: usize,
        item: usize,
    },
    /// `sum`, `product`, `min` or `max`. Operand: the list.
    Reduce(Operator),
    /// Operands: the list, and the position of the item.
    Item,
    Sort,
    Reverse,
    /// Joins lists end to end. Operand: a list of lists.
    Flatten,
    /// Counts a list's items, or those that hold if they are conditions.
    Count,
    /// Operands: what the law draws from.
    Draw(Law),
    /// Operand: the expression whose random draws are made afresh.
    Afresh(Afresh),
    /// Operands: a value for each field of the node's type.
    Record,
    /// The field of this name. Operand: the record.
    Field(String),
    /// Whether its operand is neither blank nor an empty list.
    Given,

    /// A row of this table. Operands: the keys.
    Row(usize),
    /// Whether this table has a row. Operands: the keys.
    Has(usize),
    /// The row of this table whose key equals a number, or else is the nearest on this side of it.
    /// Operand: the number.
    NearestRow(usize, Side),
    /// A cell, whose column the node's type gives. Operand: the row.
    Cell,
    /// Reads a cell as the node's type. Operand: the cell.
    Read,

    /// Stands for a mistake. A formula that has one is never run.
    Invalid,
}

/// What the cases of a `NodeKind::Match` stand for, which decides the words of its error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cases {
    /// The arms of a `match`.
    #[default]
    Arms,
    /// The columns of a table, as in `chart[attacker][defender]`.
    Columns,
}

/// What is given another value, as in `damage(roll = 100)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Replaced {
    Input(usize),
    Step(usize),
}

impl Node {
    /// The node, its operands, their operands and so on. Steps and calls are not followed.
    pub fn subtree(&self) -> Vec<&Self> {
        let mut nodes = vec![self];
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            nodes.extend(&node.operands);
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

    /// A new node that has this one as its only operand.
    pub(super) fn wrapped_in(self, kind: NodeKind, ty: Type) -> Self {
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

    /// The column that supplies a step's value, if the step is an unknown or the user has given it a value.
    pub fn column_for_step(&self, step: usize) -> Option<usize> {
        let column = self.schema.input(self.definition_name(step))?;
        let is_unknown = matches!(self.steps[step].as_ref()?.kind, NodeKind::Unknown);
        (is_unknown || self.schema.inputs[column].role == Role::Step).then_some(column)
    }

    /// Fails if the formula needs an input that `schema` lacks, as it does for an unknown or a look back.
    pub fn require_no_inputs_beyond(&self, schema: &Schema) -> Result<(), Problem> {
        let Some(lacking) = self.schema.inputs.get(schema.inputs.len()) else { return Ok(()) };
        Err(Problem::new(format!(
            "`{}` cannot be used here, because its value has to be worked out from a whole set of readings",
            lacking.name
        )))
    }

    /// Whether `again`, `chance` or `mean` is written anywhere.
    pub fn draws_afresh(&self) -> bool {
        let nodes = self.reached(self.steps.iter().flatten());
        nodes.iter().any(|node| matches!(node.kind, NodeKind::Afresh(_)))
    }

    /// The laws of the draws that the value may depend on. Draws inside `chance` and `mean` are left out,
    /// since the results of those two are not random.
    pub fn laws_within(&self, node: &Node) -> FxHashSet<Law> {
        let is_average = |node: &Node| matches!(node.kind, NodeKind::Afresh(Afresh::Chance | Afresh::Mean));
        let mut laws = FxHashSet::default();
        for reached in self.reached_until([node], is_average) {
            if let NodeKind::Draw(law) = reached.kind {
                laws.insert(law);
            }
        }
        laws
    }

    pub fn function_name(&self, function: Function) -> &str {
        match function {
            Function::Defined(definition) => self.definition_name(definition),
            Function::Builtin(builtin) => builtin.name,
        }
    }

    /// Every node that the roots may need, through steps and calls, whichever branches are taken and
    /// whatever the params are set to.
    pub fn reached<'a>(&'a self, roots: impl IntoIterator<Item = &'a Node>) -> Vec<&'a Node> {
        self.reached_until(roots, |_| false)
    }

    fn reached_until<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Node>,
        skips_operands: impl Fn(&Node) -> bool,
    ) -> Vec<&'a Node> {
        let mut unvisited_steps: Vec<Option<&Node>> = self.steps.iter().map(Option::as_ref).collect();
        let mut unvisited_bodies: Vec<Option<&Node>> =
            self.instances.iter().map(|instance| Some(&instance.body)).collect();
        let mut nodes: Vec<&Node> = roots.into_iter().collect();
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            if !skips_operands(node) {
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
        let nodes = self.reached(&self.results);
        let mut replaced_anywhere = FxHashSet::default();
        for node in &nodes {
            if let NodeKind::Replace { replaced, .. } = &node.kind {
                replaced_anywhere.extend(replaced.iter().copied());
            }
        }
        nodes.into_iter().filter_map(move |node| match node.kind {
            NodeKind::Input(input) if !replaced_anywhere.contains(&Replaced::Input(input)) => {
                self.columns[input]
            }
            NodeKind::LookBack(ref name) => self.schema.input(name),
            _ => None,
        })
    }
}
