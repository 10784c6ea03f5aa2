//! Older snapshots say nothing of draws. The base branch's formula can say what they were.

use super::input::{BaseLines, GateInput};
use super::pairing::pair;
use crate::snapshot::{Line, SetLines};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Fills in the draws where it can. Returns the versions that have a snapshot which lacks today's.
pub(crate) fn fill_in_draws(input: &mut GateInput) -> BTreeSet<String> {
    let (mut outdated, mut filled) = (BTreeSet::new(), Vec::new());
    for accepted in input.accepted.all().filter(|accepted| accepted.is_silent_on_draws) {
        let has_draws =
            |version: &String| input.today.get(version, &accepted.set).map(|today| today.has_draws());
        match has_draws(&accepted.version) {
            // The version draws nothing, so the snapshot is just what `accept` would write.
            Some(false) => filled.push(SetLines { is_silent_on_draws: false, ..SetLines::clone(accepted) }),
            _ => filled.extend(input.base.as_ref().and_then(|base| with_draws_of(base, accepted))),
        }
        if has_draws(&accepted.version) == Some(true) {
            outdated.insert(accepted.version.clone());
        }
    }
    filled.into_iter().for_each(|set_lines| input.accepted.insert(Arc::new(set_lines)));
    outdated
}

/// None unless the snapshot is the base's own, and the base's formula still predicts what it holds.
fn with_draws_of(base: &BaseLines, accepted: &Arc<SetLines>) -> Option<SetLines> {
    base.accepted.get(&accepted.version, &accepted.set).filter(|then| then.is_same_as(accepted))?;
    let (old, graded): (Vec<Line>, Vec<Line>) =
        (accepted.lines().collect(), base.graded.get(&accepted.version, &accepted.set)?.lines().collect());
    let filled = |(line, partner): (&Line, Option<usize>)| {
        Some(&graded[partner?]).filter(|own| own.values_without_draws() == line.values())
    };
    let lines: Vec<&Line> = old.iter().zip(pair(&graded, &old)).map(filled).collect::<Option<_>>()?;
    Some(SetLines { is_silent_on_draws: false, ..accepted.with_lines(lines) })
}
