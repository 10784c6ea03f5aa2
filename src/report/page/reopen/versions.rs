//! Chooses the versions that the project can have, and those of them that are current.

use super::data::{Field, Suite, Version};
use super::formulas::{ParsedFile, edited, parsed};
use super::sets::SetFiles;
use super::{plan_of, project_files};
use engine::base::wording::{counted, listed, quoted};
use engine::formula::syntax::{Definition, quoted_literal};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

pub fn keep_those_that_load(suite: &mut Suite, notes: &mut Vec<String>) {
    leave_out(suite, notes, |suite, version| {
        if version.files.is_empty() {
            return Some(
                version.why.clone().unwrap_or_else(|| "the page does not have its formula".to_owned()),
            );
        }
        let cut_table = suite.tables_of(version).find(|table| table.rows.len() < table.row_count)?;
        Some(format!("the page has only part of its table {}", quoted(&cut_table.name)))
    });

    let mut failing = failing_versions(suite);
    if !failing.is_empty() {
        // A step that no output uses may read a column or a table that the page does not publish.
        let outputs: Vec<&str> = suite.outputs.iter().map(|output| output.field.name.as_str()).collect();
        let mut removals = Vec::new();
        for version in suite.versions.iter_mut().filter(|version| failing.contains(&version.name)) {
            removals.push((version.name.clone(), remove_unused_definitions(version, &outputs)));
        }
        failing = failing_versions(suite);
        for (version, removed) in removals.iter().filter(|(version, _)| !failing.contains(version)) {
            notes.push(format!(
                "The version {} lacks {}. No output uses that part of it, and the page does not have all that it needs.",
                quoted(version),
                listed(removed.iter().map(|name| quoted(name)), "and")
            ));
        }
        leave_out(suite, notes, |_, version| {
            failing.contains(&version.name).then(|| "it needs something that is not on the page".to_owned())
        });
    }

    if suite.versions.is_empty() {
        suite.versions.push(placeholder(suite));
        notes.push(
            "The page has no formula that can run here. Write your own in the version `placeholder`."
                .to_owned(),
        );
    }
}

/// Leaves out each version that there is a reason to.
fn leave_out(
    suite: &mut Suite,
    notes: &mut Vec<String>,
    reason: impl Fn(&Suite, &Version) -> Option<String>,
) {
    for version in std::mem::take(&mut suite.versions) {
        match reason(suite, &version) {
            Some(reason) => {
                notes.push(format!("The version {} is left out, because {reason}.", quoted(&version.name)))
            }
            None => suite.versions.push(version),
        }
    }
}

/// There are none if the config itself cannot be loaded. That is reported when the readings are graded.
fn failing_versions(suite: &mut Suite) -> HashSet<String> {
    // The config must name some version as current, and the real ones are not chosen yet.
    let Some(first) = suite.versions.first_mut() else { return HashSet::new() };
    let was_current = std::mem::replace(&mut first.current, true);
    let plan = plan_of(&project_files(suite, &SetFiles::default()));
    suite.versions[0].current = was_current;

    let Some(loaded) = plan.suites.first() else { return HashSet::new() };
    let names = suite.versions.iter().map(|version| version.name.clone());
    names.filter(|name| loaded.versions.iter().all(|version| version.name != *name)).collect()
}

/// Returns their names.
fn remove_unused_definitions(version: &mut Version, outputs: &[&str]) -> IndexSet<String> {
    let files: Vec<ParsedFile> = version.files.iter().map(|(_, text)| parsed(text)).collect();
    // A file's definitions replace those of the files that it extends.
    let definitions = files.iter().rev().flat_map(|file| &file.definitions);
    let mut unused: HashMap<&str, &Definition> =
        definitions.map(|definition| (definition.name.text.as_str(), definition)).collect();
    let mut needed = outputs.to_vec();
    while let Some(name) = needed.pop() {
        let expressions =
            unused.remove(name).into_iter().flat_map(|definition| definition.body.expressions());
        needed.extend(expressions.flat_map(|expression| expression.names()).map(|name| name.text.as_str()));
    }

    let mut removed = IndexSet::new();
    for ((_, text), file) in version.files.iter_mut().zip(&files) {
        let mut edits = Vec::new();
        for definition in
            file.definitions.iter().filter(|definition| unused.contains_key(&*definition.name.text))
        {
            removed.insert(definition.name.text.clone());
            edits.push((definition.span, String::new()));
        }
        *text = edited(text, edits);
    }
    removed
}

/// A suite must have a formula, and the readings are of use even without the real one.
fn placeholder(suite: &Suite) -> Version {
    let step = |output: &Field| {
        let value = match (output.kind.as_str(), output.values.as_deref()) {
            ("choice", Some([first, ..])) => quoted_literal(first),
            ("text", _) => quoted_literal("unknown"),
            ("bool", _) => "false".to_owned(),
            _ => "0".to_owned(),
        };
        format!("\n{} = {value}", output.name)
    };
    let steps: String = suite.outputs.iter().map(|output| step(&output.field)).collect();
    let text = format!("# This is not the game's formula. Write your own here.{steps}");
    Version {
        name: "placeholder".to_owned(),
        current: true,
        files: vec![(String::new(), text)],
        ..Version::default()
    }
}

/// `check` needs a current version for every reading. The page's may have been left out, and with no project it has none.
pub fn choose_current(suite: &mut Suite, notes: &mut Vec<String>) {
    let Suite { versions, sets, .. } = suite;
    let mut made_current = Vec::new();
    let mut make_current = |version: &mut Version| {
        version.current = true;
        made_current.push(quoted(&version.name));
    };
    if !versions.iter().any(|version| version.current) {
        make_current(&mut versions[0]);
    }
    let mut without_version = 0;
    for reading in sets.iter_mut().flat_map(|set| &mut set.readings) {
        let has_current_version =
            versions.iter().any(|version| version.current && !reading.is_skipped_by(version));
        if has_current_version || reading.is_set_aside() {
            continue;
        }
        if let Some(version) = versions.iter_mut().find(|version| !reading.is_skipped_by(version)) {
            make_current(version);
        } else {
            reading.new_dispute = Some("none of the versions from the page applies to it");
            without_version += 1;
        }
    }
    if !made_current.is_empty() && versions.len() > 1 {
        let names = listed(made_current, "and");
        notes.push(format!(
            "Every reading needs a current version, so this project counts {names} as current."
        ));
    }
    if without_version > 0 {
        let readings = counted(without_version, "reading");
        notes.push(format!(
            "This project marks {readings} as disputed, because none of its versions applies there."
        ));
    }
}
