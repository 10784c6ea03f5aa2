//! Snapshots of format 1 say nothing of draws. The base branch's formula can say what they were.

use super::input::{BaseLines, GateInput};
use super::pairing::pair;
use crate::snapshot::{Line, SetLines};
use std::sync::Arc;

/// Fills in the draws where it can. Returns the snapshots of judged versions that lack today's.
pub(crate) fn fill_in_draws(input: &mut GateInput) -> Vec<Arc<SetLines>> {
    let (mut outdated, mut filled) = (Vec::new(), Vec::new());
    for accepted in input.accepted.all().filter(|accepted| accepted.is_silent_on_draws) {
        let has_draws =
            |version: &String| input.today.get(version, &accepted.set).is_some_and(|today| today.has_draws());
        // With none today, `accept` would write the same file again, and so could not settle a change.
        if input.judged.iter().any(has_draws) {
            filled.extend(input.base.as_ref().and_then(|base| with_draws_of(base, accepted)));
        }
        if has_draws(&accepted.version) {
            outdated.push(accepted.clone());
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
