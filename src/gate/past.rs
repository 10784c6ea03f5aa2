//! What one version said of today's readings before: in its snapshots, or else on the base branch.

use super::input::{BaseLines, GateInput};
use super::pairing::{pair, pair_by_place};
use crate::snapshot::Line;
use std::collections::BTreeSet;

pub(super) struct Past {
    /// For each of today's readings.
    pub answers: Vec<Option<Line>>,
    /// The old lines that are none of today's readings.
    pub left_over: Vec<Line>,
}

impl Past {
    pub fn of(input: &GateInput, version: &str, today: &[Line]) -> Self {
        let mut old = input.accepted.lines(version);
        if let Some(base) = &input.base {
            old.extend(stand_ins(input, base, version));
        }
        let partners = pair(&old, today);
        let mut old: Vec<Option<Line>> = old.into_iter().map(Some).collect();
        let mut answers: Vec<Option<Line>> =
            partners.into_iter().map(|partner| old[partner?].take()).collect();
        if let Some(base) = &input.base {
            let regraded = base.regraded.lines(version);
            for ((answer, line), partner) in
                answers.iter_mut().zip(today).zip(pair_by_place(&regraded, today))
            {
                if answer.is_none()
                    && let Some(before) = partner.map(|index| &regraded[index])
                    && line.seen().all(|seen| before.seen().any(|own| own == seen))
                {
                    *answer = Some(before.clone());
                }
            }
        }
        Self { answers, left_over: old.into_iter().flatten().collect() }
    }
}

/// The base's readings of which today's snapshots say nothing.
fn stand_ins(input: &GateInput, base: &BaseLines, version: &str) -> Vec<Line> {
    let lines = base.graded.lines(version);
    let is_retired =
        lines.first().is_some_and(|line| line.set_lines.is_current) && !input.current.contains(version);
    // The versions whose snapshots can speak for this one's lines.
    let mut heirs = vec![version];
    if is_retired {
        heirs.extend(input.current.iter().map(String::as_str));
    }
    let mut is_spoken_for = vec![false; lines.len()];
    for heir in &heirs {
        for (is_spoken_for, partner) in
            is_spoken_for.iter_mut().zip(pair(&input.accepted.lines(heir), &lines))
        {
            *is_spoken_for |= partner.is_some();
        }
    }
    let rewritten: BTreeSet<&str> = heirs
        .iter()
        .flat_map(|heir| input.accepted.under(heir))
        .filter(|now| base.accepted.get(&now.version, &now.set).is_none_or(|then| !then.is_same_as(now)))
        .map(|now| &*now.set)
        .collect();
    // Deleting a snapshot accepts that its readings are gone, but only along with all of the set's.
    let is_cleared = |set: &str| {
        !input.is_accept_pending
            && !input.has_readings(set)
            && heirs.iter().all(|heir| input.accepted.get(heir, set).is_none())
    };
    let was_accepted = pair(&base.accepted.lines(version), &lines);
    let stands_in = |(index, line): &(usize, Line)| {
        let is_accepted_as_gone = was_accepted[*index].is_some() && is_cleared(line.set());
        !is_spoken_for[*index] && !rewritten.contains(line.set()) && !is_accepted_as_gone
    };
    lines.into_iter().enumerate().filter(stands_in).map(|(_, line)| line).collect()
}
