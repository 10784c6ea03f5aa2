//! Accepting only some of a set's readings, or only some of a suite's versions.

use crate::pairing::pair;
use crate::snapshot::{Line, SetLines};
use std::sync::Arc;

/// The snapshot to write when `--where` leaves readings out: today's lines for the readings that it keeps, and the
/// accepted lines for the rest. Returns `None` if it keeps no reading of this set.
pub fn partly_accepted(accepted: Option<&Arc<SetLines>>, today: &Arc<SetLines>) -> Option<SetLines> {
    let old: Vec<Line> = accepted.into_iter().flat_map(SetLines::lines).collect();
    let new: Vec<Line> = today.lines().collect();
    let mut old_kept: Vec<Option<&Line>> = old.iter().map(Some).collect();
    let mut new_kept = Vec::new();
    for (line, partner) in new.iter().zip(pair(&old, &new)) {
        if line.is_left_out() {
            continue;
        }
        if let Some(index) = partner {
            old_kept[index] = None;
        }
        new_kept.push(line);
    }
    if new_kept.is_empty() {
        return None;
    }
    let lines: Vec<&Line> = old_kept.into_iter().flatten().chain(new_kept).collect();
    // In a newer format, a line kept from an older snapshot would wrongly say that it has no draws or unknowns.
    let detail = lines.iter().map(|line| line.set_lines.detail).min()?;
    Some(today.with_lines(lines).reduced_to(detail))
}

/// Whether accepting a version's lines would leave a reading with no snapshot that is responsible for it. The version
/// that takes the reading over would then have nothing to be compared with.
///
/// `other_snapshots` are those of the same set under the current versions that are not being accepted.
pub fn would_abandon_a_reading(
    accepted: &Arc<SetLines>,
    today: &Arc<SetLines>,
    other_snapshots: &[&Arc<SetLines>],
) -> bool {
    let new: Vec<Line> = today.lines().collect();
    let was_responsible = is_responsible_for_each(accepted, &new);
    let others_are_responsible: Vec<Vec<bool>> =
        other_snapshots.iter().map(|snapshot| is_responsible_for_each(snapshot, &new)).collect();
    new.iter().enumerate().any(|(index, line)| {
        let is_given_up = !line.is_left_out() && !line.is_responsible() && was_responsible[index];
        is_given_up && !others_are_responsible.iter().any(|is_responsible| is_responsible[index])
    })
}

/// For each of today's readings, whether the snapshot has a line that is responsible for it.
fn is_responsible_for_each(snapshot: &Arc<SetLines>, today: &[Line]) -> Vec<bool> {
    let old: Vec<Line> = snapshot.lines().collect();
    pair(&old, today)
        .into_iter()
        .map(|partner| partner.is_some_and(|index| old[index].is_responsible()))
        .collect()
}
