//! Filling a blank input from a table, such as an enemy's DEF from its name.

use engine::base::limits::MAX_TABLE_BYTES;
use engine::base::names::closest;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{joined, quoted};
use engine::files::{FileSystem, read_source};
use engine::schema::{Cell, Schema};
use engine::tables::Table;
use indexmap::IndexSet;
use std::collections::HashMap;

/// Only this many of a table's keys are searched for one that a mistyped key may have meant.
const MOST_KEYS_FOR_SUGGESTION: usize = 5000;

/// The table from which one input is filled in.
pub(super) struct LookupTable {
    /// The input that is filled in, such as DEF.
    pub input: usize,
    /// The inputs that pick the row, such as the enemy's name.
    pub key_inputs: Vec<usize>,
    file_name: String,
    /// The value in each row, by the row's folded keys.
    pub values: HashMap<Vec<Cell>, Cell>,
    /// For each of `key_inputs`, the different keys that the rows have, as they are written.
    written_keys: Vec<Vec<Cell>>,
}

impl LookupTable {
    /// Returns the tables in the order in which they must be applied, since one may fill in a key of another.
    pub fn load_all(files: &dyn FileSystem, schema: &Schema) -> Result<Vec<Self>, Problems> {
        let mut problems = Problems::default();
        let mut tables = Vec::new();
        for input in schema.lookup_order().unwrap_or_default() {
            if let Some(Some(table)) = problems.ok_or_record(Self::load(files, schema, input)) {
                tables.push(table);
            }
        }
        problems.into_result(tables)
    }

    /// Returns `None` for an input that has no lookup.
    fn load(files: &dyn FileSystem, schema: &Schema, input: usize) -> Result<Option<Self>, Problems> {
        let field = &schema.inputs[input];
        let Some(lookup) = &field.lookup else { return Ok(None) };
        let key_fields: Vec<_> = lookup.by.iter().map(|key| &schema.inputs[*key]).collect();
        let is_known = |name: &str| field.is_called(name) || key_fields.iter().any(|key| key.is_called(name));
        let table =
            Table::parse(read_source(files, &lookup.path, &lookup.name, MAX_TABLE_BYTES)?, &is_known)?;
        let key_columns =
            key_fields.iter().map(|key| table.column_for(key)).collect::<Result<Vec<_>, _>>()?;
        let rows_by_key = table.index(&key_columns, &key_fields)?;
        let values = table.read_column(table.column_for(field)?, field)?;
        let mut written_keys = Vec::new();
        for (column, key_field) in key_columns.iter().zip(&key_fields) {
            let distinct: IndexSet<Cell> = table.read_column(*column, key_field)?.into_iter().collect();
            written_keys.push(distinct.into_iter().collect());
        }
        Ok(Some(Self {
            input,
            key_inputs: lookup.by.clone(),
            file_name: lookup.name.clone(),
            values: rows_by_key.into_iter().map(|(key, row)| (key, values[row].clone())).collect(),
            written_keys,
        }))
    }

    /// The values of this input that the table has rows for, if the input is one of its keys.
    pub fn keys_of(&self, input: usize) -> Option<&[Cell]> {
        let position = self.key_inputs.iter().position(|key_input| *key_input == input)?;
        Some(&self.written_keys[position])
    }

    /// A blank key gives a blank value. A key that the table lacks is a mistake, so no default is used.
    pub fn find(&self, keys: &[&Cell]) -> Result<Cell, Problem> {
        if keys.iter().any(|key| **key == Cell::Blank) {
            return Ok(Cell::Blank);
        }
        if keys.iter().any(|key| key.is_hidden()) {
            let message = format!(
                "this cannot be looked up in {}, because the value to look it up by is not known exactly",
                self.file_name
            );
            return Err(Problem::new(message));
        }
        let folded: Vec<Cell> = keys.iter().map(|key| key.folded()).collect();
        self.values.get(&folded).cloned().ok_or_else(|| self.missing_row(keys))
    }

    fn missing_row(&self, keys: &[&Cell]) -> Problem {
        let typed = joined(keys, ", ");
        let candidates: Vec<String> =
            self.written_keys[0].iter().take(MOST_KEYS_FOR_SUGGESTION).map(Cell::to_string).collect();
        let help = match closest(&typed, candidates.iter().map(String::as_str)) {
            Some(similar) => format!("did you mean `{similar}`?"),
            None => format!("add that row to {}, or type the value into this reading", self.file_name),
        };
        Problem::new(format!("{} has no row for {}", self.file_name, quoted(&typed))).help(help)
    }
}
