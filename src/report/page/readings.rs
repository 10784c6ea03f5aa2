//! The readings that the page lists.

use super::listed_sets::ListedSets;
use super::privacy::public_reading;
use crate::phrases::readings::{ValuesShown, grading_notes, predicted, remark_notes};
use engine::base::escape::script_json;
use engine::base::problem::Place;
use engine::base::wording::{listed, shortened, with_commas};
use engine::columns::Remarks;
use engine::grade::Grade;
use engine::number::Number;
use engine::schema::{Cell, REMARK_COLUMNS, Role, Schema, as_displayed};
use indexmap::IndexSet;
use project::check::{ListedReading, ListedValue, SampleClass, Sampled, SuiteReport};
use project::plan::{Published, ReadySuite};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const LONGEST_TEXT: usize = 300;
const LONGEST_INPUT: usize = 2000;

/// One reading as each version graded it, in the order of the versions.
type ByVersion = [Option<ListedReading>];

pub struct Readings {
    pub listed: Vec<Value>,
    /// A `ListedSet` of `view/model.js` for each set that they come from.
    pub sets: Vec<Value>,
    /// A `Sample` of `view/model.js`, if not all the readings are listed.
    pub sample: Option<Value>,
    /// The columns that they show besides the id, the inputs and the outputs.
    pub other_columns: IndexSet<String>,
}

/// As many of the suite's readings as fit in `room` bytes, which is reduced by what they take.
pub fn readings(
    suite: &ReadySuite,
    published: &Published,
    suite_report: &SuiteReport,
    room: &mut usize,
) -> Readings {
    let by_priority = suite_report.sample.by_priority();
    let places = by_priority.iter().filter_map(|sampled| place_of(sampled.by_version)).collect();
    let unread_cells = suite.unread_cells(&places);
    let mut other_columns = IndexSet::new();
    let mut kept = Vec::new();
    let mut kept_by_class = BTreeMap::new();
    let mut sets = ListedSets::new(&suite_report.totals);
    for Sampled { class, position, by_version } in by_priority {
        let Some(first) = by_version.iter().flatten().next() else { continue };
        let other_cells = unread_cells.get(&first.place).map_or(&[][..], Vec::as_slice);
        let mut reading = reading_json(suite, published, first, by_version, other_cells);
        reading["class"] = (class as usize).into();
        // The 1 is for the comma after it.
        let bytes = script_json(&reading).len() + 1 + sets.bytes_to_add(position);
        let Some(room_left) = room.checked_sub(bytes) else { break };
        *room = room_left;
        sets.add(position);
        *kept_by_class.entry(class).or_default() += 1;
        other_columns.extend(remark_columns(&first.remarks));
        other_columns.extend(other_cells.iter().map(|(column, _)| column.clone()));
        kept.push((position, reading));
    }
    kept.sort_by_key(|(position, _)| *position);
    Readings {
        listed: kept.into_iter().map(|(_, reading)| reading).collect(),
        sets: sets.json(),
        sample: sample_json(suite_report, &kept_by_class, suite.versions.len()),
        other_columns,
    }
}

fn place_of(by_version: &ByVersion) -> Option<&Place> {
    by_version.iter().flatten().map(|listed| &listed.place).next()
}

/// The names of the remarks that this reading has.
fn remark_columns(remarks: &Remarks) -> impl Iterator<Item = String> {
    let Remarks { disputed, note, by, link, .. } = remarks;
    let columns = REMARK_COLUMNS.into_iter().zip([disputed, note, by, link]);
    columns.filter(|(_, text)| text.is_some()).map(|(name, _)| name.to_owned())
}

fn sample_json(
    suite_report: &SuiteReport,
    kept_by_class: &BTreeMap<SampleClass, u64>,
    version_count: usize,
) -> Option<Value> {
    let total = |class| suite_report.sample.total(class);
    let kept = |class| kept_by_class.get(&class).copied().unwrap_or(0);
    if SampleClass::ALL.into_iter().all(|class| kept(class) == total(class)) {
        return None;
    }
    let parts = SampleClass::ALL.into_iter().filter(|class| total(*class) > 0).map(|class| {
        let share = if kept(class) == total(class) {
            "all".to_owned()
        } else {
            format!("{} of the", with_commas(kept(class)))
        };
        format!("{share} {} {}", with_commas(total(class)), class_in_words(class, version_count))
    });
    let sentence = format!(
        "There are too many readings to list, so this is a random sample. It has {}. The scores count every reading.",
        listed(parts, "and")
    );
    let weights = SampleClass::ALL.map(|class| total(class) as f64 / kept(class).max(1) as f64);
    Some(json!({ "sentence": sentence, "weights": weights }))
}

fn class_in_words(class: SampleClass, version_count: usize) -> &'static str {
    match class {
        SampleClass::FailedUnderAll if version_count == 1 => "that failed",
        SampleClass::FailedUnderAll => "that failed under every version",
        SampleClass::FailedUnderCurrent => "that failed under the current version but not under all",
        SampleClass::FailedUnderAnother => "that failed only under a version that is not current",
        SampleClass::Lenient => "that are lenient",
        SampleClass::NoMiss => "with no miss",
    }
}

/// A `Reading` of `view/model.js`. `first` is the first of `by_version`, and `other_cells` are the reading's
/// cells in columns that the suite does not read.
fn reading_json(
    suite: &ReadySuite,
    published: &Published,
    first: &ListedReading,
    by_version: &ByVersion,
    other_cells: &[(String, String)],
) -> Value {
    let schema = suite.schema();
    let public = |listed: &ListedReading| public_reading(listed, suite, published);
    let first = public(first);
    let by_version: Vec<Option<ListedReading>> =
        by_version.iter().map(|listed| listed.as_ref().map(public)).collect();

    let inputs: Vec<String> =
        published.inputs.iter().map(|input| typed_input(&first, &schema.inputs[*input].name)).collect();
    let others: Vec<[String; 2]> = other_cells
        .iter()
        .map(|(column, text)| [shortened(column, LONGEST_TEXT), shortened(text, LONGEST_TEXT)])
        .collect();
    let seen: Vec<String> = schema
        .output_names()
        .map(|output| value_of(&first, output).map(|value| as_typed(&value.observed)).unwrap_or_default())
        .collect();
    let versions: Vec<Option<Value>> =
        by_version.iter().map(|listed| listed.as_ref().map(|listed| marks_json(schema, listed))).collect();
    json!({
        "place": first.place.to_string().trim_start_matches(&format!("fixtures/{}/", suite.config.name)),
        "id": first.remarks.id.as_ref().map(|id| shortened(id, LONGEST_TEXT)),
        "evidence": first.evidence,
        "inputs": inputs,
        "matched": hidden_inputs_graded_with(&first),
        "others": others,
        "seen": seen,
        "notes": remark_notes(&first.remarks),
        "versions": versions,
    })
}

fn value_of<'a>(listed: &'a ListedReading, output: &str) -> Option<&'a ListedValue> {
    listed.values.iter().find(|value| value.name == output)
}

/// An input that only has its default is left blank.
pub fn typed_input(listed: &ListedReading, input: &str) -> String {
    let typed = listed.inputs.iter().find(|(name, _)| name == input && !listed.defaulted.contains(name));
    typed.map(|(_, cell)| shortened(&cell.to_string(), LONGEST_INPUT)).unwrap_or_default()
}

/// The name of each hidden input, and the value that it was graded with.
fn hidden_inputs_graded_with(listed: &ListedReading) -> Vec<[String; 2]> {
    let is_hidden_input =
        |name: &str| listed.inputs.iter().any(|(input, cell)| input == name && cell.is_hidden());
    let hidden_inputs = listed.hidden.iter().filter(|(name, _)| is_hidden_input(name));
    hidden_inputs.map(|(name, cell)| [name.clone(), cell.to_string()]).collect()
}

fn unknowns_of<'a>(schema: &Schema, listed: &'a ListedReading) -> impl Iterator<Item = &'a (String, Cell)> {
    let is_unknown =
        |name: &str| schema.input(name).is_some_and(|input| schema.inputs[input].role == Role::Unknown);
    listed.hidden.iter().filter(move |(name, _)| is_unknown(name))
}

/// The `Marks` of `view/model.js`: a reading's grades under one version.
fn marks_json(schema: &Schema, listed: &ListedReading) -> Value {
    let values: Vec<Option<Value>> =
        schema.output_names().map(|output| value_of(listed, output).map(mark_json)).collect();
    let mut marks = json!({ "values": values, "notes": grading_notes(listed, ValuesShown::All) });
    for (name, cell) in unknowns_of(schema, listed) {
        marks["unknowns"][name] = cell.to_string().into();
    }
    marks
}

/// A `Mark` is an array and not an object, since a page holds thousands of them.
fn mark_json(value: &ListedValue) -> Value {
    let difference = value.difference.as_ref().map(Number::to_f64);
    let percent = value.percent.as_ref().map(Number::to_f64);
    json!([grade_name(value.grade), predicted(value), difference, percent])
}

/// A `Grade` of `view/model.js`.
pub fn grade_name(grade: Grade) -> &'static str {
    if grade == Grade::Unchanged { "unchanged" } else { grade.name() }
}

/// A value such as `0.50` keeps its last digit, which says how near a prediction must be.
fn as_typed(seen: &Cell) -> String {
    match seen {
        Cell::Shown(shown) | Cell::NumberWithTrailingZero(shown) => {
            in_scientific_form(as_displayed(&shown.value, &shown.step))
        }
        _ => seen.to_string(),
    }
}

/// Turns `85e5` into `8.5e6`.
fn in_scientific_form(text: String) -> String {
    let Some((digits, exponent)) = text.split_once('e') else { return text };
    let sign_length = usize::from(digits.starts_with('-'));
    let (first, rest) = digits.split_at(sign_length + 1);
    match exponent.parse::<usize>() {
        Ok(exponent) if !rest.is_empty() => format!("{first}.{rest}e{}", exponent + rest.len()),
        _ => text,
    }
}
