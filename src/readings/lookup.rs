//! Filling a blank input from a table, such as an enemy's DEF from its name.

use engine::base::limits::TABLE_BYTES;
use engine::base::names::closest;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{joined, quoted};
use engine::files::FileSystem;
use engine::files::read_source;
use engine::schema::{Cell, Schema};
use engine::tables::Table;
use indexmap::IndexSet;
use std::collections::HashMap;

pub(super) struct Roster {
    pub input: usize,
    pub by: Vec<usize>,
    name: String,
    pub cells: HashMap<Vec<Cell>, Cell>,
    /// For each key, the different values that the rows have, as they are written.
    pub keys: Vec<Vec<Cell>>,
}

impl Roster {
    /// In the order in which they must be applied.
    pub fn load_all(files: &dyn FileSystem, schema: &Schema) -> Result<Vec<Self>, Problems> {
        let mut problems = Problems::default();
        let order = schema.lookup_order().unwrap_or_default();
        let rosters = order
            .into_iter()
            .filter_map(|input| problems.keep(Self::load(files, schema, input)).flatten())
            .collect();
        problems.or(rosters)
    }

    fn load(files: &dyn FileSystem, schema: &Schema, input: usize) -> Result<Option<Self>, Problems> {
        let field = &schema.inputs[input];
        let Some(lookup) = &field.lookup else { return Ok(None) };
        let keys: Vec<_> = lookup.by.iter().map(|key| &schema.inputs[*key]).collect();
        let is_known = |name: &str| field.answers_to(name) || keys.iter().any(|key| key.answers_to(name));
        let table = Table::parse(read_source(files, &lookup.path, &lookup.name, TABLE_BYTES)?, &is_known)?;
        let key_columns = keys.iter().map(|key| table.column_for(key)).collect::<Result<Vec<_>, _>>()?;
        let rows = table.index(&key_columns, &keys)?;
        let values = table.read_column(table.column_for(field)?, field)?;
        let mut written = Vec::new();
        for (column, key) in key_columns.iter().zip(&keys) {
            written.push(IndexSet::<Cell>::from_iter(table.read_column(*column, key)?).into_iter().collect());
        }
        Ok(Some(Self {
            input,
            by: lookup.by.clone(),
            name: lookup.name.clone(),
            cells: rows.into_iter().map(|(key, row)| (key, values[row].clone())).collect(),
            keys: written,
        }))
    }

    /// Blank where a key is blank. A key that the table lacks is a mistake, not a reason to use a default.
    pub fn find(&self, keys: &[&Cell]) -> Result<Cell, Problem> {
        if keys.iter().any(|key| **key == Cell::Blank) {
            return Ok(Cell::Blank);
        }
        if keys.iter().any(|key| key.is_hidden()) {
            return Err(Problem::new(format!("it cannot be looked up in {} by a hidden value", self.name)));
        }
        let folded: Vec<Cell> = keys.iter().map(|key| key.folded()).collect();
        self.cells.get(&folded).cloned().ok_or_else(|| {
            let typed = joined(keys, ", ");
            let known: Vec<String> = self.keys[0].iter().take(5000).map(Cell::to_string).collect();
            let near = closest(&typed, known.iter().map(String::as_str));
            let help = near.map_or("add the row, or fill the cell in".to_owned(), |near| {
                format!("did you mean `{near}`?")
            });
            Problem::new(format!("{} has no row for {}", self.name, quoted(&typed))).help(help)
        })
    }
}
