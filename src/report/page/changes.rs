//! The changes since the snapshots. A snapshot may hold columns that are not published, or that no longer exist.

use serde_json::{Value, json};

use super::table::{MOST_ROWS, table};
use crate::markdown::CHANGE_HEADERS;
use crate::phrases;
use crate::view::View;
use engine::base::wording::{joined, shortened};
use gate::{Change, ChangeKind, Edit};
use project::check::{Report, VersionReport};
use project::plan::{Plan, Published};

const ALL_BYTES: usize = 120_000;
const MARKUP_BYTES_PER_CELL: usize = 30;
const MOST_VERSIONS: usize = 100;
const LONGEST_INPUTS: usize = 80;

fn about(change: &Change, published: &Published) -> String {
    let is_public = |edit: &Edit| match edit {
        Edit::Input { name, .. } | Edit::Seen { name, .. } => published.has(name),
        _ => true,
    };
    let edits = change.edits().into_iter().filter(is_public).map(phrases::edit);
    let entry = change.entry();
    let inputs = entry.inputs.iter().filter(|(name, _)| published.has(name));
    let inputs = joined(inputs.map(|(name, value)| format!("{name}={value}")), " ");
    // Nothing says which column the id of a reading that is gone came from.
    let id = if change.kind == ChangeKind::Removed { None } else { entry.id.as_ref() };
    let identity = phrases::identity(id, &shortened(&inputs, LONGEST_INPUTS));
    joined(edits.chain(phrases::notes_beyond_edits(change)).chain([identity]), "; ")
}

fn rows(change: &Change, published: &Published) -> Vec<Vec<String>> {
    let mut values: Vec<[String; 4]> = change
        .values()
        .iter()
        .filter(|value| published.has(&value.name))
        .map(phrases::value_change)
        .collect();
    if values.is_empty() {
        values.push(Default::default());
    }
    let start = [change.kind.name().to_owned(), change.place().to_string()];
    let about = about(change, published);
    values
        .into_iter()
        .map(|value| start.iter().cloned().chain(value).chain([about.clone()]).collect())
        .collect()
}

pub(super) fn changes(plan: &Plan, report: &Report) -> Vec<Value> {
    let mut room = ALL_BYTES;
    let section = |result: &VersionReport| {
        // A suite that is gone publishes nothing.
        let subject = plan.subjects.iter().find(|subject| subject.name() == result.suite);
        let published = subject.map(Published::of).unwrap_or_default();
        let fits = |row: &&Vec<String>| {
            room = room.saturating_sub(row.iter().map(|cell| cell.len() + MARKUP_BYTES_PER_CELL).sum());
            room > 0
        };
        let shown = phrases::shown_changes(result, &View::default(), MOST_ROWS);
        let all: Vec<_> = shown.iter().flat_map(|change| rows(change, &published)).collect();
        let kept: Vec<Vec<String>> = all.iter().take(MOST_ROWS).take_while(fits).cloned().collect();
        json!({
            "title": format!("{}: {}", result.label(), phrases::change_summary(result)),
            "switch": joined(phrases::overall_changes(result), ". "),
            "is_cut": kept.len() < all.len() || shown.len() < result.ruling.changed.len(),
            "table": table(&CHANGE_HEADERS, kept),
        })
    };
    phrases::changed_results(report).into_iter().take(MOST_VERSIONS).map(section).collect()
}
