//! Fills in the unknowns that the command line left out, with every value that the readings allow.

use super::assignments::Assignments;
use engine::base::advice::advice;
use engine::base::problem::Problem;
use engine::base::wording::{joined, listed, with_commas};
use engine::schema::Cell;
use engine::unknowns::{AllowedRow, AllowedTable};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

const MOST_KEYS_NAMED: usize = 3;

/// The warnings for a calculator that takes values from these rows.
pub fn doubts_about_rows(version: &str, rows: &[&AllowedRow]) -> Vec<Problem> {
    let mut doubts = Vec::from_iter(misfit_warning(version, rows.iter().copied()));
    if rows.iter().any(|row| row.lacks_joint_rows) {
        let message = format!(
            "under {version}, the unknowns depend on each other in too many ways to list, so the results may include values that the readings rule out"
        );
        let help = "pin one of them down in the formula, or make its range narrower";
        doubts.push(Problem::new(message).help(help).into_warning());
    }
    doubts
}

/// For the rows whose values only fit their readings best, and do not fit them all.
fn misfit_warning<'a>(version: &str, rows: impl Iterator<Item = &'a AllowedRow>) -> Option<Problem> {
    let keys = rows.filter(|row| row.has_misses).map(|row| joined(row.key.iter().map(Cell::brief), " "));
    let mut keys: Vec<String> = keys.collect::<IndexSet<_>>().into_iter().collect();
    if keys.is_empty() {
        return None;
    }
    keys.retain(|key| !key.is_empty());
    if keys.len() > MOST_KEYS_NAMED {
        let others = keys.split_off(MOST_KEYS_NAMED);
        keys.push(format!("{} more", with_commas(others.len())));
    }
    let whose = if keys.is_empty() { String::new() } else { format!(" of {}", listed(keys, "and")) };
    let message = format!(
        "under {version}, no value of the unknowns fits all the readings{whose}, so the best fit is used"
    );
    Some(
        Problem::new(message)
            .help(advice(
                "`theorycheck check` lists the readings that miss",
                "the misses are listed under Readings",
            ))
            .into_warning(),
    )
}

/// A version's tables of allowed values, without those whose unknowns are all given.
pub(super) struct Filler<'a> {
    tables: Vec<IndexedTable<'a>>,
    keys_from_readings: Vec<usize>,
}

struct IndexedTable<'a> {
    table: &'a AllowedTable,
    by_folded_key: HashMap<Vec<Cell>, &'a AllowedRow>,
    /// For each key input, the values that it has in some row.
    folded_key_values: Vec<HashSet<Cell>>,
}

impl<'a> IndexedTable<'a> {
    fn new(table: &'a AllowedTable) -> Self {
        let with_key = |row: &'a AllowedRow| (row.key.iter().map(Cell::folded).collect(), row);
        let values_at = |position: usize| table.rows.iter().map(|row| row.key[position].folded()).collect();
        Self {
            table,
            by_folded_key: table.rows.iter().map(with_key).collect(),
            folded_key_values: (0..table.key_inputs.len()).map(values_at).collect(),
        }
    }

    fn row_for(&self, reading: &[Cell]) -> Option<&'a AllowedRow> {
        let key: Vec<Cell> = self.table.key_inputs.iter().map(|input| reading[*input].folded()).collect();
        self.by_folded_key.get(&key).copied()
    }
}

/// The ways to fill in one reading. There is one way if nothing is filled in.
#[derive(Default)]
pub(super) struct Fillings<'a> {
    parts: Vec<Part<'a>>,
}

/// What one table gives.
struct Part<'a> {
    /// Each input that is filled in, with its position in a combination.
    blanks: Vec<(usize, usize)>,
    combinations: Vec<&'a Vec<Cell>>,
    row: &'a AllowedRow,
}

impl<'a> Filler<'a> {
    pub fn new(tables: &'a [AllowedTable], assignments: &Assignments) -> Self {
        let has_blank = |table: &&AllowedTable| {
            table.unknown_inputs.iter().any(|input| assignments.given[*input].is_none())
        };
        Self {
            tables: tables.iter().filter(has_blank).map(IndexedTable::new).collect(),
            keys_from_readings: assignments.keys_from_readings.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// The inputs by which this unknown is looked up, if the readings can fill it in.
    pub fn keys_of(&self, unknown: usize) -> Option<&'a [usize]> {
        self.table_of(unknown).map(|table| &table.key_inputs[..])
    }

    /// The unknowns that have the same keys as this one and are solved with it, itself included.
    pub fn solved_with(&self, unknown: usize) -> &'a [usize] {
        self.table_of(unknown).map_or(&[], |table| &table.unknown_inputs)
    }

    fn table_of(&self, unknown: usize) -> Option<&'a AllowedTable> {
        // The table of the unknown's own bundle comes after those that join it to others.
        let mut tables = self.tables.iter().rev().map(|indexed| indexed.table);
        tables.find(|table| table.unknown_inputs.contains(&unknown))
    }

    /// Whether `?` gave this reading a key that this version's readings never have, such as a pair that never met.
    pub fn has_made_up_key(&self, reading: &[Cell]) -> bool {
        let is_asked = |indexed: &&IndexedTable| {
            let keys = &indexed.table.key_inputs;
            let is_from_readings = |key: &usize| self.keys_from_readings.contains(key);
            // A typed key that no reading has may be misspelt, so its rows stay and give an error.
            let is_known = |(key, values): (&usize, &HashSet<Cell>)| {
                reading[*key] != Cell::Blank
                    && (is_from_readings(key) || values.contains(&reading[*key].folded()))
            };
            keys.iter().any(is_from_readings) && keys.iter().zip(&indexed.folded_key_values).all(is_known)
        };
        let mut asked = self.tables.iter().filter(is_asked).peekable();
        asked.peek().is_some() && asked.all(|indexed| indexed.row_for(reading).is_none())
    }

    /// This follows the rule that [`AllowedTable`] states.
    pub fn fillings(&self, reading: &[Cell]) -> Fillings<'a> {
        let mut fillings = Fillings::default();
        for indexed in &self.tables {
            let Some(row) = indexed.row_for(reading) else { continue };
            let table = indexed.table;
            if fillings.inputs().any(|input| table.unknown_inputs.contains(&input)) {
                continue;
            }
            let (blanks, given): (Vec<(usize, usize)>, Vec<_>) = table
                .unknown_inputs
                .iter()
                .copied()
                .zip(0..)
                .partition(|(input, _)| reading[*input] == Cell::Blank);
            let agrees = |cells: &&Vec<Cell>| {
                given.iter().all(|(input, position)| reading[*input].folded() == cells[*position].folded())
            };
            let mut combinations: Vec<&Vec<Cell>> = row.combinations.iter().filter(agrees).collect();
            if combinations.is_empty() {
                combinations = row.combinations.iter().collect();
            }
            fillings.parts.push(Part { blanks, combinations, row });
        }
        fillings
    }
}

impl<'a> Fillings<'a> {
    pub fn count(&self) -> u64 {
        self.parts.iter().fold(1, |count, part| count.saturating_mul(part.combinations.len() as u64))
    }

    /// The unknowns that are filled in.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().flat_map(|part| &part.blanks).map(|(input, _)| *input)
    }

    /// The rows that the values come from.
    pub fn rows(&self) -> impl Iterator<Item = &'a AllowedRow> {
        self.parts.iter().map(|part| part.row)
    }

    /// The reading, filled in one way. `number` must be below [`Self::count`].
    pub fn apply(&self, reading: &[Cell], mut number: u64) -> Vec<Cell> {
        let mut filled = reading.to_vec();
        for Part { blanks, combinations, .. } in &self.parts {
            let count = combinations.len() as u64;
            for (input, position) in blanks {
                filled[*input] = combinations[(number % count) as usize][*position].clone();
            }
            number /= count;
        }
        filled
    }
}
