//! Finds one version's old line for each of today's readings: in its snapshots, or else on the base branch.

use crate::input::{BaseLines, GateInput};
use crate::pairing::{pair, pair_by_line_number};
use crate::snapshot::Line;
use std::collections::BTreeSet;

/// One version's old lines, matched with today's readings.
pub(crate) struct Past {
    /// For each of today's readings, its old line if it has one.
    pub paired: Vec<Option<Line>>,
    /// The old lines that match none of today's readings.
    pub unpaired: Vec<Line>,
}

impl Past {
    pub fn of(input: &GateInput, version: &str, today: &[Line]) -> Self {
        let mut old_lines = input.accepted.lines_under(version);
        if let Some(base) = &input.base {
            old_lines.extend(unaccepted_base_lines(input, base, version));
        }
        let partners = pair(&old_lines, today);
        let mut unclaimed: Vec<Option<Line>> = old_lines.into_iter().map(Some).collect();
        let mut paired: Vec<Option<Line>> =
            partners.into_iter().map(|partner| unclaimed[partner?].take()).collect();
        if let Some(base) = &input.base {
            pair_new_readings(&mut paired, today, &base.todays_readings.lines_under(version));
        }
        Self { paired, unpaired: unclaimed.into_iter().flatten().collect() }
    }
}

/// Pairs each reading that has no old line with what the base's formula makes of it.
fn pair_new_readings(paired: &mut [Option<Line>], today: &[Line], under_base_formula: &[Line]) {
    for (index, partner) in pair_by_line_number(under_base_formula, today).into_iter().enumerate() {
        if paired[index].is_none()
            && let Some(at_base) = partner.map(|partner| &under_base_formula[partner])
            && has_every_value_seen(at_base, &today[index])
        {
            paired[index] = Some(at_base.clone());
        }
    }
}

/// The base's config may lack one of today's outputs, or read its value differently.
fn has_every_value_seen(at_base: &Line, today: &Line) -> bool {
    today.values_seen().all(|seen| at_base.values_seen().any(|base_seen| base_seen == seen))
}

/// The lines of the base's readings about which today's snapshots say nothing. They take the place of snapshot lines,
/// since contributors add readings without running `accept`.
fn unaccepted_base_lines(input: &GateInput, base: &BaseLines, version: &str) -> Vec<Line> {
    let base_lines = base.graded.lines_under(version);

    // The snapshots that count are the version's own, and those of its successors if it is no longer current.
    let mut versions = vec![version];
    if base_lines.first().is_some_and(Line::is_current) && !input.is_current(version) {
        versions.extend(input.current_versions.iter().map(String::as_str));
    }
    let is_in_a_snapshot = are_in_snapshots(input, &versions, &base_lines);
    let rewritten_sets = rewritten_sets(input, base, &versions);
    let partners_in_base_snapshots = pair(&base.accepted.lines_under(version), &base_lines);

    let mut unaccepted = Vec::new();
    for (index, line) in base_lines.into_iter().enumerate() {
        let is_accepted_as_removed =
            partners_in_base_snapshots[index].is_some() && is_removal_accepted(input, &versions, line.set());
        if !is_in_a_snapshot[index] && !rewritten_sets.contains(line.set()) && !is_accepted_as_removed {
            unaccepted.push(line);
        }
    }
    unaccepted
}

/// For each line, whether its reading is in today's snapshots of any of these versions.
fn are_in_snapshots(input: &GateInput, versions: &[&str], lines: &[Line]) -> Vec<bool> {
    let mut is_in_a_snapshot = vec![false; lines.len()];
    for version in versions {
        let partners = pair(&input.accepted.lines_under(version), lines);
        for (is_found, partner) in is_in_a_snapshot.iter_mut().zip(partners) {
            *is_found |= partner.is_some();
        }
    }
    is_in_a_snapshot
}

/// The sets whose snapshot under any of these versions is new or different since the base.
fn rewritten_sets<'a>(input: &'a GateInput, base: &BaseLines, versions: &[&'a str]) -> BTreeSet<&'a str> {
    let mut sets = BTreeSet::new();
    for snapshot in versions.iter().flat_map(|version| input.accepted.sets_under(version)) {
        let at_base = base.accepted.get(&snapshot.version, &snapshot.set);
        if at_base.is_none_or(|at_base| !at_base.is_same_as(snapshot)) {
            sets.insert(&*snapshot.set);
        }
    }
    sets
}

/// Deleting a set's snapshots accepts that its readings are gone, but only if all of its readings are.
fn is_removal_accepted(input: &GateInput, versions: &[&str], set: &str) -> bool {
    !input.is_accept_pending
        && !input.has_readings_today(set)
        && versions.iter().all(|version| input.accepted.get(version, set).is_none())
}
