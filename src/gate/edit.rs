//! Edits: changes to a reading itself, as opposed to changes in what is predicted for it.

use crate::snapshot::{Line, Origin, ParsedLine};
use std::collections::{BTreeMap, BTreeSet};

/// One thing that somebody changed in a reading. `old` or `new` is `None` where that line has no such value.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Input { name: String, old: Option<String>, new: Option<String> },
    Seen { name: String, old: Option<String>, new: Option<String> },
    Disputed,
    NoLongerDisputed,
}

type TextsByName = BTreeMap<String, String>;

/// An input or a value seen that is not the same in two lines.
struct Difference {
    name: String,
    old: Option<String>,
    new: Option<String>,
}

pub(crate) fn is_edited(old: &Line, new: &Line) -> bool {
    // Such a line was made from today's own row, even if the base's config writes the row differently.
    if old.origin() == Origin::BaseFormula {
        return false;
    }
    if old.is_disputed() != new.is_disputed() {
        return true;
    }
    // Most lines have the very same text, which is much quicker to test than their content.
    let has_same_text = old.reading() == new.reading() && old.values_seen().eq(new.values_seen());
    !has_same_text && records_something_else(old, new)
}

fn records_something_else(old: &Line, new: &Line) -> bool {
    old.times() != new.times() || old.content() != new.content() || old.has_other_history(new)
}

pub(crate) fn edits_between(old: &Line, new: &Line) -> Vec<Edit> {
    let mut edits = Vec::new();
    if records_something_else(old, new) {
        let before = old.parse();
        let after = new.parse();
        for Difference { name, old, new } in differences(&inputs(&before), &inputs(&after)) {
            edits.push(Edit::Input { name, old, new });
        }
        for Difference { name, old, new } in differences(&values_seen(&before), &values_seen(&after)) {
            edits.push(Edit::Seen { name, old, new });
        }
    }
    if old.is_disputed() != new.is_disputed() {
        edits.push(if new.is_disputed() { Edit::Disputed } else { Edit::NoLongerDisputed });
    }
    edits
}

fn inputs(line: &ParsedLine) -> TextsByName {
    line.inputs.iter().cloned().collect()
}

fn values_seen(line: &ParsedLine) -> TextsByName {
    line.values.iter().map(|value| (value.name.clone(), value.observed.to_string())).collect()
}

fn differences(old: &TextsByName, new: &TextsByName) -> Vec<Difference> {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    names
        .into_iter()
        .map(|name| Difference {
            name: name.clone(),
            old: old.get(name).cloned(),
            new: new.get(name).cloned(),
        })
        .filter(|difference| difference.old != difference.new)
        .collect()
}
