//! Which versions, changes and values a report for people lists.

use crate::phrases::readings::ValuesShown;
use crate::view::{SCREENFUL, View};
use gate::{Change, ChangeKind};
use project::check::{Report, VersionReport};

/// The results of the versions that are current or were asked for.
pub fn main_results(report: &Report) -> impl Iterator<Item = &VersionReport> {
    report.results.iter().filter(|result| result.can_fail_run)
}

/// The results that have changes to show, those with regressions first.
pub fn changed_results(report: &Report) -> Vec<&VersionReport> {
    let mut changed: Vec<&VersionReport> = report
        .results
        .iter()
        .filter(|result| !result.diff.changed.is_empty() || result.diff.switch.is_some())
        .collect();
    changed.sort_by_key(|result| (result.diff.counts.regressed == 0, !result.can_fail_run));
    changed
}

pub fn results_worse_than_base(report: &Report) -> impl Iterator<Item = &VersionReport> {
    report.results.iter().filter(|result| !result.diff.worse_than_base.is_empty())
}

/// Without `--all` or `--limit`, picks up to `most_of_a_kind` changes of each kind. Readings that were only
/// added, removed or moved say less about the formula, so just a few of those are picked.
pub fn shown_changes<'a>(changes: &'a [Change], view: &View, most_of_a_kind: usize) -> Vec<&'a Change> {
    if view.all || view.limit.is_some() {
        return view.limited(changes).iter().collect();
    }
    let mut shown = Vec::new();
    for same_kind in changes.chunk_by(|before, after| before.kind == after.kind) {
        let most = match same_kind[0].kind {
            ChangeKind::Added | ChangeKind::Removed | ChangeKind::Moved => SCREENFUL,
            _ => most_of_a_kind,
        };
        shown.extend(same_kind.iter().take(most));
    }
    shown
}

pub fn values_shown(view: &View) -> ValuesShown {
    if view.all { ValuesShown::All } else { ValuesShown::NotExact }
}
