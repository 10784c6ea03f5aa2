//! Snapshots that record less than today's lines do, mostly because an earlier release wrote them.

use crate::change::Change;
use crate::change_kind::ChangeKind;
use crate::input::{BaseLines, GateInput};
use crate::pairing::pair;
use crate::snapshot::{Detail, Line, SetLines};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The versions with a snapshot that is too old to record today's draws or unknowns, each with the least detail among
/// those snapshots.
pub(crate) fn outdated_versions(input: &GateInput) -> BTreeMap<String, Detail> {
    let mut outdated = BTreeMap::new();
    for snapshot in input.accepted.iter().filter(|snapshot| snapshot.detail < Detail::Full) {
        let today = input.today.get(&snapshot.version, &snapshot.set);
        if today.is_some_and(|today| today.has_draws_or_unknowns()) {
            let least = outdated.entry(snapshot.version.clone()).or_insert(snapshot.detail);
            *least = snapshot.detail.min(*least);
        }
    }
    outdated
}

/// Brings the accepted lines up to full detail where that can be worked out. No file is changed.
pub(crate) fn fill_in_missing_detail(input: &mut GateInput) {
    // Even in the latest format, a snapshot's unknowns may have been solved from fewer readings than are accepted now.
    let may_lack_detail =
        |snapshot: &&Arc<SetLines>| snapshot.detail < Detail::Full || snapshot.has_unknowns();
    let snapshots: Vec<Arc<SetLines>> = input.accepted.iter().filter(may_lack_detail).cloned().collect();
    for snapshot in snapshots {
        if let Some(base) = &mut input.base
            && let Some(filled_in) = filled_in_from_base(base, &snapshot).map(Arc::new)
        {
            // The base's copy is replaced too, or this branch would seem to have rewritten the snapshot.
            base.accepted.insert(filled_in.clone());
            input.accepted.insert(filled_in);
        } else if let Some(today) = input.today.get(&snapshot.version, &snapshot.set)
            && !today.has_draws_or_unknowns()
            && !snapshot.has_draws_or_unknowns()
        {
            // This version has no draws or unknowns to record, so a successor can be compared with it in full.
            input.accepted.insert(Arc::new(SetLines { detail: Detail::Full, ..SetLines::clone(&snapshot) }));
        }
    }
}

/// The snapshot's readings as the base's formula grades them, in full detail. Returns `None` unless the base has the
/// same snapshot, and its formula still predicts everything that the snapshot records.
fn filled_in_from_base(base: &BaseLines, snapshot: &Arc<SetLines>) -> Option<SetLines> {
    if !base.accepted.get(&snapshot.version, &snapshot.set)?.is_same_as(snapshot) {
        return None;
    }
    let old: Vec<Line> = snapshot.lines().collect();
    let at_base: Vec<Line> = base.graded.get(&snapshot.version, &snapshot.set)?.lines().collect();
    let mut full_lines = Vec::new();
    for (line, partner) in old.iter().zip(pair(&at_base, &old)) {
        let full_line = &at_base[partner?];
        if Change::between(line, full_line).is_some() {
            return None;
        }
        full_lines.push(full_line);
    }
    Some(SetLines { detail: Detail::Full, ..snapshot.with_lines(full_lines) })
}

/// The sets with a snapshot from the first release, which read only the first try of each row.
pub(crate) fn sets_with_first_tries_only(input: &GateInput) -> BTreeSet<Arc<str>> {
    let oldest = input.accepted.iter().filter(|snapshot| snapshot.detail == Detail::Grades);
    oldest.map(|snapshot| snapshot.set.clone()).collect()
}

/// In such a set the later tries of an accepted row look added. They were in the file all along, so they are excused.
pub(crate) fn excuse_later_tries(changes: &mut [Change], first_tries_only: &BTreeSet<Arc<str>>) {
    let added_line = |change: &Change| {
        let line = change.new_line()?;
        (change.kind == ChangeKind::Added && first_tries_only.contains(line.set())).then(|| line.clone())
    };
    let row_of = |line: &Line| (line.set_lines.set.clone(), line.line_number());

    // A row is really new if even its first try was added.
    let added_first_tries = changes.iter().filter_map(added_line).filter(|line| !line.is_later_try());
    let new_rows: BTreeSet<_> = added_first_tries.map(|line| row_of(&line)).collect();
    for change in changes {
        if added_line(change).is_some_and(|line| !new_rows.contains(&row_of(&line))) {
            change.is_excused = true;
            change.is_excused_later_try = true;
        }
    }
}
