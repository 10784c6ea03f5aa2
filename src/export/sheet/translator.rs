//! What is kept while one version becomes cell formulas, and how its inputs, steps and variables get their values.

use super::book::{Book, Content, Row};
use super::layout::Layout;
use super::outcomes::{
    DrawCells, DrawOwner, Listing, NOT_NEEDED, NeedId, Needs, Purpose, Redrawing, ShownValue, Unknowns,
    is_typable,
};
use super::scalar::{Accuracy, Scalar};
use crate::spellings::Spellings;
use engine::base::advice::advice;
use engine::base::problem::Problems;
use engine::base::wording::{joined, shortened};
use engine::formula::syntax::Span;
use engine::formula::{Checked, Function, Node, NodeKind, Replaced};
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
            _ => Self::Scalar(Scalar::no_answer()),
        }
    }
}

/// The step's text, on one line.
fn note_of_step(tree: &Checked, step: usize) -> String {
    let text = tree.formula.text(tree.formula.definitions[step].span);
    shortened(&joined(text.split_whitespace(), " "), LONGEST_NOTE)
}

/// What stands for each input in formulas, by the input's name.
pub(super) type InputValues = FxHashMap<String, Scalar>;

/// The steps that have been translated, each with when it is needed.
pub(super) type Steps = FxHashMap<usize, (Value, NeedId)>;

pub(super) struct Translator<'a> {
    pub book: &'a mut Book,
    pub spellings: &'a mut Spellings,
    pub draw_cells: &'a mut DrawCells,
    pub tree: &'a Checked,
    pub inputs: &'a InputValues,
    pub unknowns: &'a Unknowns,
    /// What goes before the names of steps and tables. It names the version, where there are several.
    pub prefix: String,
    pub variables: FxHashMap<usize, Value>,
    /// The steps that have been translated under the present replacements.
    steps: Steps,
    /// The new values, while a step such as `damage(roll = 100)` is being translated.
    replacements: FxHashMap<Replaced, Value>,
    /// The calculator's row of each step that varies with the outcome.
    drawn_rows: FxHashMap<usize, usize>,
    pub listing: Listing,
    pub needs: Needs,
    /// When the node that is being translated is needed.
    pub need: NeedId,
    pub draw_owner: DrawOwner,
    pub redrawing: Option<Redrawing>,
    /// Whether the node is in a step that `again`, `chance` or `mean` translates anew.
    pub is_in_redrawn_step: bool,
}

impl<'a> Translator<'a> {
    pub fn new(layout: &'a mut Layout, tree: &'a Checked, unknowns: &'a Unknowns, prefix: String) -> Self {
        Self {
            listing: Listing::new(&mut layout.book, Purpose::OneValue),
            book: &mut layout.book,
            spellings: &mut layout.spellings,
            draw_cells: &mut layout.draw_cells,
            tree,
            inputs: &layout.inputs,
            unknowns,
            prefix,
            variables: FxHashMap::default(),
            steps: Steps::default(),
            replacements: FxHashMap::default(),
            drawn_rows: FxHashMap::default(),
            needs: Needs::default(),
            need: NeedId::ALWAYS,
            draw_owner: DrawOwner::default(),
            redrawing: None,
            is_in_redrawn_step: false,
        }
    }

    /// The problem that a sheet cannot have `what`, which is written at the node.
    pub fn refusal(&self, node: &Node, what: &str) -> Problems {
        let problem =
            self.tree.formula.problem(node.span, format!("an export to a sheet cannot have {what}"));
        problem.help("export to Lua, Python or JavaScript").into()
    }

    /// The same, for draws. Only JavaScript can run every kind of those.
    pub fn refusal_of_draws(&self, span: Span, what: &str) -> Problems {
        let problem = self.tree.formula.problem(span, format!("an export to a sheet cannot have {what}"));
        problem.help(advice("export to JavaScript, or make a calculator with `theorycheck check --format html -o page.html`", "download the calculator page or the JavaScript instead")).into()
    }

    /// The value with every part short enough to be written several times.
    pub fn reusable(&mut self, value: Value) -> Value {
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
        if let Some(value) = self.replacements.get(&Replaced::Step(step)) {
            return Ok(value.clone());
        }
        let tree = self.tree;
        let name = tree.definition_name(step);
        let body = match &tree.steps[step] {
            Some(body) if tree.column_for_step(step).is_none() || self.unknowns.fills(name) => body,
            _ => return self.input_named(name, node),
        };
        if self.redrawing.is_none() {
            return self.step_value(step, body);
        }
        let is_redrawn = self.is_redrawn(body);
        let was_in_redrawn_step = self.is_in_redrawn_step;
        let redrawing = if is_redrawn { None } else { self.redrawing.take() };
        self.is_in_redrawn_step = is_redrawn;
        let value = self.step_value(step, body);
        self.is_in_redrawn_step = was_in_redrawn_step;
        if !is_redrawn {
            self.redrawing = redrawing;
        }
        value
    }

    pub fn is_replaced(&self, step: usize) -> bool {
        self.replacements.contains_key(&Replaced::Step(step))
    }

    fn translated_steps(&mut self) -> &mut Steps {
        self.redrawing.as_mut().map_or(&mut self.steps, |redrawing| &mut redrawing.steps)
    }

    /// The next output has a grid of its own, in which these steps must be translated anew.
    pub fn forget_drawn_steps(&mut self) {
        self.steps.retain(|_, (value, _)| !value.varies());
    }

    /// Translates the step, unless that has been done.
    fn step_value(&mut self, step: usize, body: &Node) -> Result<Value, Problems> {
        if let Some((value, need)) = self.translated_steps().get(&step).cloned() {
            self.needs.add_use(need, self.need);
            return Ok(value);
        }
        let name = format!("{}{}", self.prefix, self.tree.definition_name(step));
        let is_in_calculator = self.replacements.is_empty() && self.redrawing.is_none();
        let need = self.needs.step(self.need);
        let outer_need = std::mem::replace(&mut self.need, need);
        let outer_label = std::mem::replace(&mut self.book.working_label, name.clone());
        let outer_owner =
            is_in_calculator.then(|| std::mem::replace(&mut self.draw_owner, DrawOwner::new(&name)));
        let value = match body.kind {
            NodeKind::Unknown => Value::Scalar(self.filled_unknown(self.tree.definition_name(step))),
            _ => self.value(body)?,
        };
        let is_drawn = value.varies();
        let value = match value {
            Value::Scalar(scalar) if is_in_calculator && is_typable(&body.ty) => Value::Scalar(if is_drawn {
                self.add_drawn_step(step, body, name, scalar)
            } else {
                self.add_step_row(step, &name, scalar)
            }),
            value => self.reusable(value),
        };
        if let Some(outer_owner) = outer_owner {
            self.draw_owner = outer_owner;
        }
        self.book.working_label = outer_label;
        self.need = outer_need;
        self.translated_steps().insert(step, (value.clone(), need));
        Ok(value)
    }

    /// Gives the step a row of the calculator, and returns the name of its cell.
    fn add_step_row(&mut self, step: usize, name: &str, value: Scalar) -> Scalar {
        let content = Content::Step(self.book.with_checks_applied(value.clone()).text);
        let named = value.rewritten_as(self.book.names.reserve(name));
        let row = Row::new(name, content, note_of_step(self.tree, step));
        self.book.rows.push(Row { cell_name: Some(named.text.clone()), ..row });
        if named.constant.is_none() {
            return named;
        }
        // Whoever has the sheet may type another number over a constant, so nothing may rely on its value.
        Scalar { constant: None, ..named }.known_as(Accuracy::Clean, f64::INFINITY)
    }

    /// Gives the step a column of the grid, and a row of the calculator that will sum the column up. A step that is
    /// just a draw needs no such row, since it has one to type in.
    fn add_drawn_step(&mut self, step: usize, body: &Node, mut name: String, value: Scalar) -> Scalar {
        if self.draw_cells.has(&name) {
            return value;
        }
        if matches!(body.kind, NodeKind::Unknown) {
            name += " (as used)";
        }
        let row = *self.drawn_rows.entry(step).or_insert_with(|| {
            self.book.add_row(&name, Content::Step(NOT_NEEDED.to_owned()), note_of_step(self.tree, step));
            self.book.rows.len() - 1
        });
        let value = self.book.in_working_cell(value);
        let shown = ShownValue {
            name,
            value: value.text.clone(),
            ty: body.ty.clone(),
            need: self.need,
            row: Some(row),
        };
        self.listing.shown.push(shown);
        value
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
        let outer_redrawing = self.redrawing.take();
        let value = self.step(step, node);
        self.redrawing = outer_redrawing;
        self.replacements = outer_replacements;
        self.steps = outer_steps;
        value
    }
}
