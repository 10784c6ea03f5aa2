//! Accepting only some readings, or only some versions.

use super::pairing::pair;
use crate::snapshot::{Line, SetLines};
use std::sync::Arc;

/// The covered readings as they are today, and the rest as they were accepted; none if nothing is covered.
pub fn partly_accepted(accepted: Option<&Arc<SetLines>>, today: &Arc<SetLines>) -> Option<SetLines> {
    let old: Vec<Line> = accepted.into_iter().flat_map(SetLines::lines).collect();
    let new: Vec<Line> = today.lines().collect();
    let mut kept: Vec<Option<&Line>> = old.iter().map(Some).collect();
    for (line, partner) in new.iter().zip(pair(&old, &new)).filter(|(line, _)| line.is_covered()) {
        if let Some(index) = partner {
            kept[index] = None;
        }
        kept.push(Some(line));
    }
    // A line that is kept from an older snapshot must not come to say that it had no draws or unknowns.
    let detail = kept.iter().flatten().map(|line| line.set_lines.detail).min()?;
    (kept.len() > old.len()).then(|| today.with_lines(kept.into_iter().flatten()).cut_to(detail))
}

/// Whether accepting today's lines would leave a reading that the version answered for with no snapshot
/// that answers for it. Its successor would then have nothing to be held against.
pub fn would_orphan(accepted: &Arc<SetLines>, today: &Arc<SetLines>, others: &[&Arc<SetLines>]) -> bool {
    let new: Vec<Line> = today.lines().collect();
    let answered_in = |snapshot: &Arc<SetLines>| -> Vec<bool> {
        let old: Vec<Line> = snapshot.lines().collect();
        pair(&old, &new)
            .into_iter()
            .map(|partner| partner.is_some_and(|index| old[index].answers()))
            .collect()
    };
    let (by_itself, by_others): (_, Vec<_>) =
        (answered_in(accepted), others.iter().map(|other| answered_in(other)).collect());
    new.iter().enumerate().any(|(index, line)| {
        line.is_covered()
            && !line.answers()
            && by_itself[index]
            && !by_others.iter().any(|other| other[index])
    })
}
