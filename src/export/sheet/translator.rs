//! What is kept while one version becomes cell formulas, and how its inputs, steps and variables get their values.

use super::book::{Book, Content};
use super::scalar::{Accuracy, NO_ANSWER, Scalar};
use crate::spellings::Spellings;
use engine::base::problem::Problems;
use engine::base::wording::{joined, shortened};
use engine::formula::{Checked, Function, Node, Replaced, Type};
use rustc_hash::FxHashMap;

/// The note beside a step shows this many characters of its text.
const LONGEST_NOTE: usize = 1000;

/// A sheet has no lists, records or functions. They exist only while a formula is translated, and their parts are
/// written out where they are used.
#[derive(Clone)]
pub(super) enum Value {
    /// A number, a condition or a text. A table's row, and a cell that is not read yet, are the number of the row.
    Scalar(Scalar),
    /// The items of a list, or the fields of a record.
    Several(Vec<Value>),
    Function(Function),
}

impl Value {
    /// A value of the same shape in which no part has an answer.
    pub fn with_no_answer(&self) -> Self {
        match self {
            Self::Several(parts) => Self::Several(parts.iter().map(Self::with_no_answer).collect()),
            // It counts as 0, so that a choice between it and a number has the size and accuracy of that number.
            _ => Self::Scalar(Scalar::integer(0).rewritten_as(NO_ANSWER.to_owned())),
        }
    }
}

/// What stands for each input in formulas, by the input's name.
pub(super) type InputValues = FxHashMap<String, Scalar>;

pub(super) struct Translator<'a> {
    pub book: &'a mut Book,
    pub spellings: &'a mut Spellings,
    pub tree: &'a Checked,
    pub inputs: &'a InputValues,
    /// What goes before the names of steps and tables. It names the version, where there are several.
    pub prefix: String,
    pub variables: FxHashMap<usize, Value>,
    /// The steps that have been translated under the present replacements.
    steps: FxHashMap<usize, Value>,
    /// The new values, while a step such as `damage(roll = 100)` is being translated.
    replacements: FxHashMap<Replaced, Value>,
}

impl<'a> Translator<'a> {
    pub fn new(
        book: &'a mut Book,
        spellings: &'a mut Spellings,
        inputs: &'a InputValues,
        tree: &'a Checked,
        prefix: String,
    ) -> Self {
        Self {
            book,
            spellings,
            tree,
            inputs,
            prefix,
            variables: FxHashMap::default(),
            steps: FxHashMap::default(),
            replacements: FxHashMap::default(),
        }
    }

    /// The problem that a sheet cannot have `what`, which is written at the node.
    pub fn refusal(&self, node: &Node, what: &str) -> Problems {
        let problem =
            self.tree.formula.problem(node.span, format!("an export to a sheet cannot have {what}"));
        problem.help("export to Lua, Python or JavaScript").into()
    }

    /// The value with every part short enough to be written several times.
    fn reusable(&mut self, value: Value) -> Value {
        match value {
            Value::Scalar(scalar) => Value::Scalar(self.book.reusable(scalar)),
            Value::Several(parts) => {
                Value::Several(parts.into_iter().map(|part| self.reusable(part)).collect())
            }
            Value::Function(_) => value,
        }
    }

    pub fn bind(&mut self, variable: usize, value: Value) {
        let value = self.reusable(value);
        self.variables.insert(variable, value);
    }

    pub fn input(&self, input: usize, node: &Node) -> Result<Value, Problems> {
        match self.replacements.get(&Replaced::Input(input)) {
            Some(replacement) => Ok(replacement.clone()),
            None => self.input_named(self.tree.input_name(input), node),
        }
    }

    /// Only an input that is a list has no cell.
    pub fn input_named(&self, name: &str, node: &Node) -> Result<Value, Problems> {
        let scalar = self.inputs.get(name).ok_or_else(|| self.refusal(node, "an input that is a list"))?;
        Ok(Value::Scalar(scalar.clone()))
    }

    pub fn step(&mut self, step: usize, node: &Node) -> Result<Value, Problems> {
        if let Some(value) = self.replacements.get(&Replaced::Step(step)).or(self.steps.get(&step)) {
            return Ok(value.clone());
        }
        let tree = self.tree;
        let body = match &tree.steps[step] {
            Some(body) if tree.column_for_step(step).is_none() => body,
            _ => return self.input_named(tree.definition_name(step), node),
        };
        let name = format!("{}{}", self.prefix, tree.definition_name(step));
        let outer_label = std::mem::replace(&mut self.book.working_label, name.clone());
        let gets_a_row =
            self.replacements.is_empty() && matches!(body.ty, Type::Number | Type::Bool | Type::Text(_));
        let value = match self.value(body)? {
            Value::Scalar(scalar) if gets_a_row => Value::Scalar(self.add_step_row(step, &name, scalar)),
            value => self.reusable(value),
        };
        self.book.working_label = outer_label;
        self.steps.insert(step, value.clone());
        Ok(value)
    }

    /// Gives the step a row of the calculator, and returns the name of its cell.
    fn add_step_row(&mut self, step: usize, name: &str, value: Scalar) -> Scalar {
        let formula = &self.tree.formula;
        let text_on_one_line = joined(formula.text(formula.definitions[step].span).split_whitespace(), " ");
        let content = Content::Step(self.book.with_checks_applied(value.clone()).text);
        let address = self.book.add_row(name, content, shortened(&text_on_one_line, LONGEST_NOTE));
        let named = value.rewritten_as(self.book.names.reserve(name));
        self.book.define_name(&named.text, address);
        if named.constant.is_none() {
            return named;
        }
        // Whoever has the sheet may type another number over a constant, so nothing may rely on its value.
        Scalar { constant: None, ..named }.known_as(Accuracy::Clean, f64::INFINITY)
    }

    /// `damage(roll = 100)` translates the step again, and all that it needs, with the new values.
    pub fn step_with_replacements(
        &mut self,
        step: usize,
        targets: &[Replaced],
        node: &Node,
    ) -> Result<Value, Problems> {
        let mut replacements = self.replacements.clone();
        for (target, value) in targets.iter().zip(&node.operands) {
            let value = self.value(value)?;
            replacements.insert(*target, self.reusable(value));
        }
        let outer_replacements = std::mem::replace(&mut self.replacements, replacements);
        let outer_steps = std::mem::take(&mut self.steps);
        let value = self.step(step, node);
        self.replacements = outer_replacements;
        self.steps = outer_steps;
        value
    }
}
