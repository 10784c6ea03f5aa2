//! Unknowns as inputs of the page's calculator, which each version fills in from its own solution.

use engine::number::Number;
use engine::schema::Role;
use project::check::VersionReport;
use project::plan::ReadySuite;
use project::versions::ReadyVersion;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// What one version solved for one unknown, as a lookup table by the keys of its groups.
#[derive(Serialize)]
pub struct Lookup {
    by: Vec<String>,
    /// Each row has a group's keys and then the value, which is null unless the readings allow only one.
    rows: Vec<Vec<Option<String>>>,
}

/// Has an entry for each of the suite's unknowns, which is `None` if this version solved nothing for it.
pub fn solved_lookups<'a>(
    suite: &'a ReadySuite,
    result: Option<&VersionReport>,
) -> BTreeMap<&'a str, Option<Lookup>> {
    let inputs = &suite.schema().inputs;
    let unknowns = inputs.iter().filter(|input| input.role == Role::Unknown);
    let mut lookups: BTreeMap<&str, Option<Lookup>> =
        unknowns.map(|input| (input.name.as_str(), None)).collect();
    for group in result.into_iter().flat_map(|result| &result.unknowns) {
        for allowed in group.allowed() {
            let lookup =
                lookups.entry(&inputs[allowed.unknown.input].name).or_default().get_or_insert_with(|| {
                    Lookup { by: group.key.iter().map(|(name, _)| name.clone()).collect(), rows: Vec::new() }
                });
            let only_value = if allowed.positions.len() == 1 { allowed.cells().next() } else { None };
            let mut row: Vec<Option<String>> =
                group.key.iter().map(|(_, cell)| Some(cell.to_string())).collect();
            row.push(only_value.map(|cell| cell.to_string()));
            lookup.rows.push(row);
        }
    }
    lookups
}

/// Adds to the JSON of each unknown among the inputs. All versions share its box, so the box shows what `shown`
/// solved, and takes any value that some version declares.
pub fn describe_unknowns(inputs: &mut [Value], suite: &ReadySuite, shown: Option<&VersionReport>) {
    let mut lookups = solved_lookups(suite, shown);
    for (input, (field, description)) in suite.schema().inputs.iter().zip(inputs).enumerate() {
        let Some(lookup) = lookups.remove(field.name.as_str()) else { continue };
        if let Some(lookup) = lookup {
            description["lookup"] = json!(lookup);
        }
        description["help"] =
            "The game hides this value. If you leave it blank, it is filled in wherever the readings allow only one value.".into();
        let ends = declared_ends(suite, input);
        if field.kind.is_numeric()
            && let (Some(least), Some(most)) = (ends.iter().min(), ends.iter().max())
        {
            description["min"] = least.to_string().into();
            description["max"] = most.to_string().into();
        }
    }
}

/// The least and the most that each version declares for the unknown at this index of the inputs.
fn declared_ends(suite: &ReadySuite, input: usize) -> Vec<Number> {
    let formulas = suite.versions.iter().filter_map(ReadyVersion::compiled);
    let unknowns =
        formulas.flat_map(|compiled| &compiled.program.unknowns).filter(|unknown| unknown.input == input);
    unknowns.flat_map(|unknown| unknown.values.ends()).flatten().collect()
}
