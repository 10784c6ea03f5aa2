//! Unknowns as inputs of the page's calculator, which each version fills in from its own solution.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use engine::schema::Role;
use project::check::VersionReport;
use project::plan::Subject;
use project::versions::ReadyVersion;

/// For each of the suite's unknowns, a lookup by its keys that gives a value where the readings allow only one.
/// It is null where this version solved nothing for it.
pub(super) fn solved_lookups<'a>(
    subject: &'a Subject,
    result: Option<&VersionReport>,
) -> BTreeMap<&'a str, Value> {
    let inputs = &subject.schema().inputs;
    let unknowns = inputs.iter().filter(|input| input.role == Role::Unknown);
    let mut lookups: BTreeMap<&str, Value> =
        unknowns.map(|input| (input.name.as_str(), Value::Null)).collect();
    for group in result.into_iter().flat_map(|result| result.unknowns.iter()) {
        for allowed in group.allowed() {
            let lookup = lookups.entry(&inputs[allowed.unknown.input].name).or_default();
            if lookup.is_null() {
                let by: Vec<&String> = group.key.iter().map(|(name, _)| name).collect();
                *lookup = json!({ "by": by, "rows": [] });
            }
            let only = if allowed.positions.len() == 1 { allowed.cells().next() } else { None };
            let keys = group.key.iter().map(|(_, cell)| Some(cell.to_string()));
            if let Some(rows) = lookup["rows"].as_array_mut() {
                rows.push(keys.chain([only.map(|cell| cell.to_string())]).collect());
            }
        }
    }
    lookups
}

/// The boxes, which all versions share: they show what `shown` solved, and take a value that any version declares.
pub(super) fn describe_unknowns(inputs: &mut [Value], subject: &Subject, shown: Option<&VersionReport>) {
    let mut lookups = solved_lookups(subject, shown);
    let programs = || subject.versions.iter().filter_map(ReadyVersion::compiled).map(|own| &own.program);
    for (input, (field, json)) in subject.schema().inputs.iter().zip(inputs).enumerate() {
        let Some(lookup) = lookups.remove(field.name.as_str()) else { continue };
        if !lookup.is_null() {
            json["lookup"] = lookup;
        }
        json["help"] = "An unknown. Each version fills it in where the readings allow only one value.".into();
        let declarations = programs().flat_map(|program| &program.unknowns).filter(|own| own.input == input);
        let ends: Vec<_> = declarations.flat_map(|own| own.values.ends()).flatten().collect();
        if let (Some(least), Some(most), true) =
            (ends.iter().min(), ends.iter().max(), field.kind.is_numeric())
        {
            json["min"] = least.to_string().into();
            json["max"] = most.to_string().into();
        }
    }
}
