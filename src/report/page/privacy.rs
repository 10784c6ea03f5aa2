//! Keeping what is private off a page that is to be published.

use crate::plan::Plan;
use crate::readings::personal::ADDRESS;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

pub(super) fn rewrite_texts(value: &mut Value, rewrite: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = rewrite(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite_texts(item, rewrite)),
        Value::Object(members) => members.values_mut().for_each(|member| rewrite_texts(member, rewrite)),
        _ => {}
    }
}

/// Takes out e-mail addresses, and the folders of files that were named by a path of the maintainer's own machine.
pub(super) fn redact(value: &mut Value, plan: &Plan) {
    let sets = plan.subjects.iter().flat_map(|subject| &subject.sets).map(|set| &set.name);
    let formulas =
        plan.subjects.iter().flat_map(|subject| &subject.versions).filter_map(|version| version.compiled());
    let names = sets.chain(
        formulas.flat_map(|compiled| &compiled.program.tree.formula.parts).map(|part| &part.source.name),
    );
    let is_private = |name: &&String| Path::new(name).is_absolute() || name.starts_with("..");
    let folders: BTreeSet<&str> = names
        .filter(is_private)
        .filter_map(|name| Some(&name[..=name.rfind('/').filter(|at| *at > 0)?]))
        .collect();
    // A folder sorts before those inside it, which must go first.
    let without_folders =
        |text: &str| folders.iter().rfold(text.to_owned(), |text, folder| text.replace(folder, ""));
    rewrite_texts(value, &|text| ADDRESS.replace_all(&without_folders(text), "(an address)").into_owned());
}
