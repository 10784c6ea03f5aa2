//! The files of readings. Each set keeps a file of its own, since `previous` and `since` start afresh in each.

use super::csv;
use super::data::{Reading, Set, Suite, other_columns};
use super::lookups::LookedUp;
use engine::base::names::fold_name;
use engine::schema::REMARK_COLUMNS;
use indexmap::IndexMap;
use readings::Evidence;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct SetFiles {
    /// One for each set that has readings.
    pub files: Vec<SetFile>,
    pub id_column: Option<String>,
}

pub struct SetFile {
    pub path: String,
    pub text: String,
    /// The line on which each reading starts.
    pub lines: Vec<u64>,
    pub evidence: Evidence,
    pub credit: Option<String>,
    /// The inputs that the config must give, with their values.
    pub given_inputs: Vec<(String, String)>,
}

/// The cells of each column, by its heading.
type Columns<'a> = IndexMap<&'a str, Vec<String>>;

impl SetFiles {
    pub fn of(suite: &Suite) -> Self {
        let id_column = id_column(suite);
        let looked_up: Vec<Option<LookedUp>> =
            suite.inputs.iter().map(|input| LookedUp::of(suite, input)).collect();
        let mut files = Vec::new();
        for set in suite.sets.iter().filter(|set| !set.readings.is_empty()) {
            let mut columns = Columns::new();
            if let Some(heading) = &id_column {
                columns.insert(heading, ids(set));
            }
            let mut given_inputs = Vec::new();
            for (index, input) in suite.recorded_inputs() {
                let mut cells = input_cells(set, index, looked_up[index].as_ref());
                if input.is_numeric() {
                    given_inputs.extend(take_fraction(&mut cells).map(|value| (input.name.clone(), value)));
                }
                columns.insert(&input.name, cells);
            }
            add_outputs_and_remarks(&mut columns, suite, set);
            let (text, lines) = text_and_lines(&columns, set.readings.len());
            files.push(SetFile {
                path: format!("fixtures/{}/{}.csv", suite.name, set.name),
                text,
                lines,
                // All of a set's readings have the same evidence. If they did not, the weakest would be the safe one.
                evidence: set
                    .readings
                    .iter()
                    .map(|reading| reading.evidence)
                    .fold(Evidence::Observed, Ord::max),
                credit: set.credit.clone(),
                given_inputs,
            });
        }
        Self { files, id_column }
    }
}

/// The page has each id as one text, even if several columns made it up. So it needs one column, with no other use.
fn id_column(suite: &Suite) -> Option<String> {
    let wanted = match &suite.id_columns[..] {
        [] => return None,
        [only] => only.as_str(),
        _ => "id",
    };
    let fields = suite.inputs.iter().chain(suite.outputs.iter().map(|output| &output.field));
    let mut taken: HashSet<String> = HashSet::new();
    for field in fields {
        taken.extend(field.aliases.iter().flatten().chain([&field.name]).map(|name| fold_name(name)));
    }
    let others = other_columns(suite.readings());
    taken.extend(others.into_iter().chain(REMARK_COLUMNS).chain(suite.times.as_deref()).map(fold_name));
    // A heading such as `id 2` could be taken for a second try.
    let mut headings =
        [wanted.to_owned()].into_iter().chain((0..).map(|count| "reading ".repeat(count) + "id"));
    headings.find(|heading| !taken.contains(&fold_name(heading)))
}

/// Two ids may have become the same on the page, which shortens them and removes e-mail addresses.
fn ids(set: &Set) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut ids = Vec::new();
    for id in set.readings.iter().map(|reading| reading.id.as_deref().unwrap_or_default()) {
        let count = counts.entry(id).or_default();
        *count += 1;
        ids.push(if *count == 1 || id.is_empty() { id.to_owned() } else { format!("{id} ({count})") });
    }
    ids
}

fn input_cells(set: &Set, input: usize, looked_up: Option<&LookedUp>) -> Vec<String> {
    cells(set, |reading| {
        let text = &reading.inputs[input];
        let is_looked_up = looked_up.is_some_and(|lookup| lookup.gives(text, &reading.inputs));
        if is_looked_up { None } else { Some(text.as_str()) }
    })
}

/// A set cannot hold a fraction such as `4/3`. It came from the config's `inputs` for the set, and must go back there.
fn take_fraction(cells: &mut [String]) -> Option<String> {
    let fraction = cells.iter().find(|cell| cell.contains('/'))?.clone();
    cells.iter_mut().filter(|cell| **cell == fraction).for_each(String::clear);
    Some(fraction)
}

fn add_outputs_and_remarks<'a>(columns: &mut Columns<'a>, suite: &'a Suite, set: &'a Set) {
    for (index, output) in suite.outputs.iter().enumerate() {
        columns.insert(&output.field.name, cells(set, |reading| Some(&reading.seen[index])));
    }
    if let Some(times) = &suite.times
        && set.readings.iter().any(|reading| reading.tally().is_some())
    {
        let tallies = set.readings.iter().map(|reading| reading.tally().unwrap_or_else(|| "1".to_owned()));
        columns.insert(times, tallies.collect());
    }
    for remark in REMARK_COLUMNS {
        if set.readings.iter().any(|reading| reading.remark(remark).is_some()) {
            columns.insert(remark, cells(set, |reading| reading.remark(remark)));
        }
    }
    for heading in other_columns(set.readings.iter()) {
        let texts = cells(set, |reading| {
            reading.others.iter().find(|(column, _)| column == heading).map(|(_, text)| text.as_str())
        });
        columns.entry(heading).or_insert(texts);
    }
}

fn cells<'a>(set: &'a Set, cell_of: impl Fn(&'a Reading) -> Option<&'a str>) -> Vec<String> {
    set.readings.iter().map(|reading| cell_of(reading).unwrap_or_default().to_owned()).collect()
}

fn text_and_lines(columns: &Columns, row_count: usize) -> (String, Vec<u64>) {
    let line_count = |row: &str| row.matches('\n').count() as u64;
    let mut text = csv::row(columns.keys());
    let mut next_line = 1 + line_count(&text);
    let mut lines = Vec::new();
    for index in 0..row_count {
        let row = csv::row(columns.values().map(|cells| &cells[index]));
        lines.push(next_line);
        next_line += line_count(&row);
        text.push_str(&row);
    }
    (text, lines)
}
