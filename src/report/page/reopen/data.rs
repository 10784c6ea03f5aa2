//! The parts of a `Suite` of `view/model.js` that a project is made from.

use super::names::{FileNames, plain_name};
use engine::base::names::is_identifier;
use engine::base::problem::Problem;
use indexmap::IndexSet;
use readings::Evidence;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use std::collections::BTreeMap;

/// A whole page is under 5 MB.
const MOST_BYTES: usize = 10_000_000;
/// Each reading gets a cell in each of its set's other columns. Made-up data could make that far larger than the JSON.
const MOST_OTHER_CELLS: usize = 5_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    pub name: String,
    pub title: Option<String>,
    pub inputs: Vec<Field>,
    pub outputs: Vec<Output>,
    pub times: Option<String>,
    pub id_columns: Vec<String>,
    pub versions: Vec<Version>,
    pub tables: Vec<Table>,
    /// `parse` moves these into `sets`.
    readings: Vec<Reading>,
    pub sets: Vec<Set>,
    pub sample: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub label: Option<String>,
    pub help: Option<String>,
    pub unit: Option<String>,
    pub min: Option<String>,
    pub max: Option<String>,
    pub values: Option<Vec<String>>,
    pub aliases: Option<Vec<String>>,
    pub spellings: Option<BTreeMap<String, String>>,
    pub default: Option<Value>,
    pub optional: Option<bool>,
    pub shown: Option<bool>,
    pub item: Option<Box<Field>>,
    pub fields: Option<Vec<Field>>,
    pub lookup: Option<Lookup>,
    #[serde(rename = "use")]
    pub use_in_calculator: Option<String>,
    unknown_by: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Lookup {
    pub by: Vec<String>,
    /// Each has its keys, and then its value.
    pub rows: Vec<Vec<Value>>,
}

#[derive(Deserialize)]
pub struct Output {
    pub field: Field,
    pub tolerance: String,
    pub baseline: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Version {
    pub name: String,
    pub current: bool,
    pub precedence: usize,
    /// Why the page does not have its files.
    pub why: Option<String>,
    pub applies: Option<String>,
    /// The name and the text of its file, then of the one that it extends, and so on.
    pub files: Vec<(String, String)>,
    /// Indexes into the suite's tables.
    pub tables: Vec<usize>,
    /// Its index in each reading's `versions`. A placeholder has none.
    #[serde(skip)]
    pub index_on_page: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub row_count: usize,
}

#[derive(Deserialize)]
pub struct Set {
    pub name: String,
    pub credit: Option<String>,
    size: usize,
    #[serde(skip)]
    pub readings: Vec<Reading>,
}

#[derive(Deserialize)]
pub struct Reading {
    pub place: String,
    pub id: Option<String>,
    pub evidence: Evidence,
    pub inputs: Vec<String>,
    pub others: Vec<(String, String)>,
    pub seen: Vec<String>,
    /// What `remark_notes` wrote.
    notes: Vec<String>,
    versions: Vec<Option<Marks>>,
    /// Why it must be disputed here, although it is not on the page.
    #[serde(skip)]
    pub new_dispute: Option<&'static str>,
}

#[derive(Deserialize)]
struct Marks {
    values: Vec<Option<Mark>>,
}

/// A grade and a prediction. The two differences follow from those.
#[derive(Deserialize)]
pub struct Mark(pub String, pub String, pub IgnoredAny, pub IgnoredAny);

impl Suite {
    /// After this, every index is in range, and the suite, its versions and its sets have names that are safe in a path.
    pub fn parse(json: &str) -> Result<Self, Problem> {
        if json.len() > MOST_BYTES {
            return Err(unreadable("it is larger than any page"));
        }
        let mut suite: Self = serde_json::from_str(json).map_err(|error| unreadable(&error.to_string()))?;
        suite.check_sizes()?;

        suite.name = plain_name(&suite.name);
        let mut version_names = FileNames::default();
        for (index, version) in suite.versions.iter_mut().enumerate() {
            version.name = version_names.unique(&version.name);
            version.index_on_page = Some(index);
        }
        let mut set_names = FileNames::default();
        let mut readings = std::mem::take(&mut suite.readings).into_iter();
        for set in &mut suite.sets {
            set.name = set_names.unique(&set.name);
            set.readings = readings.by_ref().take(set.size).collect();
        }
        Ok(suite)
    }

    fn check_sizes(&self) -> Result<(), Problem> {
        let has_every_cell = |reading: &Reading| {
            reading.inputs.len() == self.inputs.len()
                && reading.seen.len() == self.outputs.len()
                && reading.versions.len() == self.versions.len()
                && reading.versions.iter().flatten().all(|marks| marks.values.len() == self.outputs.len())
        };
        if !self.readings.iter().all(has_every_cell) {
            return Err(unreadable("a reading does not match the suite's columns and versions"));
        }
        let readings_in_sets = self.sets.iter().map(|set| set.size).fold(0, usize::saturating_add);
        if readings_in_sets != self.readings.len() {
            return Err(unreadable("its sets do not add up to its readings"));
        }
        if self.versions.iter().flat_map(|version| &version.tables).any(|table| *table >= self.tables.len()) {
            return Err(unreadable("a version names a table that is not there"));
        }
        if other_columns(self.readings.iter()).len().saturating_mul(self.readings.len()) > MOST_OTHER_CELLS {
            return Err(unreadable("its readings have too many columns"));
        }
        Ok(())
    }

    /// The inputs that are columns of the readings, each with its index.
    pub fn recorded_inputs(&self) -> impl Iterator<Item = (usize, &Field)> {
        self.inputs.iter().enumerate().filter(|(_, input)| input.unknown_by.is_none() && !input.looks_back())
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.sets.iter().flat_map(|set| &set.readings)
    }

    pub fn tables_of<'a>(&'a self, version: &'a Version) -> impl Iterator<Item = &'a Table> {
        version.tables.iter().map(|table| &self.tables[*table])
    }
}

/// The published columns that the suite does not read.
pub fn other_columns<'a>(readings: impl Iterator<Item = &'a Reading>) -> IndexSet<&'a str> {
    readings.flat_map(|reading| &reading.others).map(|(column, _)| column.as_str()).collect()
}

fn unreadable(cause: &str) -> Problem {
    Problem::new(format!("the page's data cannot be read: {cause}"))
        .help("the page and the workbench must come from the same release of theorycheck")
}

impl Field {
    pub fn is_numeric(&self) -> bool {
        self.kind == "int" || self.kind == "number"
    }

    /// Such an input is named after its call, as in `previous(health)`.
    pub fn looks_back(&self) -> bool {
        !is_identifier(&self.name)
    }
}

impl Reading {
    /// Its text in one of the `REMARK_COLUMNS`.
    pub fn remark(&self, column: &str) -> Option<&str> {
        let on_page = self.notes.iter().find_map(|note| note.strip_prefix(column)?.strip_prefix(": "));
        if column == "disputed" { on_page.or(self.new_dispute) } else { on_page }
    }

    /// The page gives a tally only where it is not 1.
    pub fn tally(&self) -> Option<String> {
        let count = self.notes.iter().find_map(|note| note.strip_prefix("seen ")?.strip_suffix(" times"))?;
        Some(count.replace(',', ""))
    }

    /// A mark for each output, if the page graded the reading under this version.
    pub fn marks(&self, version: &Version) -> Option<&[Option<Mark>]> {
        Some(&self.versions[version.index_on_page?].as_ref()?.values)
    }

    /// Whether every version skips it, whatever its `applies`.
    pub fn is_set_aside(&self) -> bool {
        self.remark("disputed").is_some() || self.tally().as_deref() == Some("0")
    }

    pub fn is_skipped_by(&self, version: &Version) -> bool {
        self.marks(version)
            .is_some_and(|marks| marks.iter().flatten().all(|Mark(grade, ..)| grade == "skipped"))
    }
}
