//! What is kept while one version becomes a sheet: its steps, its variables and its tables.

use rustc_hash::FxHashMap;

use super::book::{Book, Content};
use super::scalar::{Grain, Scalar};
use crate::source::view_name;
use crate::spellings::Spellings;
use engine::base::problem::Problems;
use engine::formula::Function;
use engine::formula::{Checked, Node, Replaced, Type};
use engine::schema::Cell;

/// A sheet has no lists or records, so these exist only here, and their parts are written where they are used.
#[derive(Clone)]
pub(super) enum Value {
    /// A table's row, or a cell that is not read yet, is the row's number.
    One(Scalar),
    /// The items of a list, or the fields of a record.
    Several(Vec<Value>),
    Function(Function),
}

pub(super) type Translated<T = Scalar> = Result<T, Problems>;

pub(super) struct Translator<'a> {
    pub book: &'a mut Book,
    pub spellings: &'a mut Spellings,
    pub tree: &'a Checked,
    /// By name.
    pub inputs: &'a FxHashMap<String, Scalar>,
    /// Before the names of its steps and tables, where there are several versions.
    pub prefix: String,
    pub variables: FxHashMap<usize, Value>,
    /// The steps that are worked out, and what is replaced.
    pub steps: FxHashMap<usize, Value>,
    pub replaced: FxHashMap<Replaced, Value>,
}

/// What all of these cells have in common.
pub(super) fn like_cells(scalar: Scalar, cells: &[Cell]) -> Scalar {
    let numbers: Vec<Scalar> =
        cells.iter().filter_map(|cell| Some(Scalar::number(&cell.number()?))).collect();
    let grain = numbers.iter().fold(Grain::Over(1), |all, own| all.shared(own.grain));
    scalar.known_as(grain, numbers.iter().map(|own| own.bound).fold(0.0, f64::max))
}

pub(super) fn spelt(cells: Vec<Cell>, spellings: &mut Spellings) -> Vec<Cell> {
    cells
        .into_iter()
        .map(
            |cell| if let Cell::Text(text) = &cell { Cell::Text(spellings.spell(text).into()) } else { cell },
        )
        .collect()
}

/// The number of the row that has these keys, or 0. Unlike `MATCH`, this takes no text for a wildcard.
pub(super) fn row_with(keys: &[(String, Scalar)]) -> String {
    let tests: Vec<String> =
        keys.iter().map(|(column, key)| format!("({column}={})", key.at(super::scalar::Rank::Sum))).collect();
    format!("SUMPRODUCT({}*(ROW({})-1))", tests.join("*"), keys[0].0)
}

impl Translator<'_> {
    pub fn refusal(&self, node: &Node, what: &str) -> Problems {
        self.tree
            .formula
            .problem(node.span, format!("an export to a sheet cannot have {what}"))
            .help("export to Lua, Python or JavaScript")
            .into()
    }

    /// So that no part of it is written twice.
    pub fn shared(&mut self, value: Value) -> Value {
        match value {
            Value::One(scalar) => Value::One(self.book.shared(scalar)),
            Value::Several(parts) => {
                Value::Several(parts.into_iter().map(|part| self.shared(part)).collect())
            }
            function => function,
        }
    }

    /// A step that is one value gets a row of its own.
    pub fn step(&mut self, step: usize, node: &Node) -> Translated<Value> {
        let (tree, name) = (self.tree, self.tree.definition_name(step));
        if let Some(known) = self.replaced.get(&Replaced::Step(step)).or(self.steps.get(&step)) {
            return Ok(known.clone());
        }
        let (None, Some(body)) = (tree.stand_in(step), &tree.steps[step]) else {
            return self.input(name, node);
        };
        let name = format!("{}{name}", self.prefix);
        let outer = std::mem::replace(&mut self.book.owner, name.clone());
        let value = match self.value(body)? {
            Value::One(scalar)
                if self.replaced.is_empty()
                    && matches!(body.ty, Type::Number | Type::Bool | Type::Text(_)) =>
            {
                let written = tree
                    .formula
                    .text(tree.formula.definitions[step].span)
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                let formula = self.book.sealed(scalar.clone()).text;
                let address = self.book.push(
                    &name,
                    Content::Formula(formula),
                    engine::base::wording::shortened(&written, 1000),
                );
                // Whoever has the sheet may change a constant, so nothing relies on its value.
                let named = scalar.called(self.book.reserve_name(&name));
                self.book.define(&named.text, &address);
                Value::One(if scalar.constant.is_some() {
                    Scalar { constant: None, ..named }.known_as(Grain::Typed, f64::INFINITY)
                } else {
                    named
                })
            }
            other => self.shared(other),
        };
        self.book.owner = outer;
        self.steps.insert(step, value.clone());
        Ok(value)
    }

    pub fn input(&self, name: &str, node: &Node) -> Translated<Value> {
        self.inputs
            .get(name)
            .cloned()
            .map(Value::One)
            .ok_or_else(|| self.refusal(node, "an input that is a list"))
    }

    pub fn replace(&mut self, step: usize, replaced: &[Replaced], node: &Node) -> Translated<Value> {
        let mut inner = self.replaced.clone();
        for (own, value) in replaced.iter().zip(&node.operands) {
            let value = self.value(value)?;
            inner.insert(*own, self.shared(value));
        }
        let outer = (std::mem::replace(&mut self.replaced, inner), std::mem::take(&mut self.steps));
        let value = self.step(step, node);
        (self.replaced, self.steps) = outer;
        value
    }

    /// The range of a table's column, and its cells.
    pub fn column(&mut self, table: usize, column: usize, ty: &Type) -> Translated<(String, Vec<Cell>)> {
        let bound = &self.tree.tables[table];
        let cells = spelt(bound.read(column, ty)?, self.spellings);
        Ok((
            self.book.column(
                &format!("{}{}", self.prefix, bound.name),
                &view_name(bound, column, ty),
                cells.clone(),
            ),
            cells,
        ))
    }

    /// The row's number, or 0.
    pub fn look_up(&mut self, table: usize, node: &Node) -> Translated {
        let mut keys = Vec::new();
        for (column, key) in self.tree.tables[table].key_columns.iter().zip(&node.operands) {
            let value = self.scalar(key)?;
            let value = if key.ty == Type::Number { self.sought(value) } else { value };
            keys.push((self.column(table, *column, &key.ty)?.0, self.book.shared(value)));
        }
        Ok(Scalar::atom(self.book.work_out(row_with(&keys))))
    }

    /// A number that is to be held against a table's keys.
    pub fn sought(&mut self, value: Scalar) -> Scalar {
        if value.is_whole() || value.grain == Grain::Typed {
            value
        } else {
            self.book.settled(Scalar { grain: Grain::Unknown, ..value })
        }
    }
}
