//! Summing up what each group allows, for snapshots. Snapshots hold the hashes made here, so those must never change.

use super::group::{Group, Variable};
use crate::base::names::stable_hash;
use crate::formula::Unknown;
use crate::grade::Allowance;
use crate::schema::Cell;

/// The allowance of a reading that is in only this group. `readings` also counts those of every group that this one is
/// linked to.
pub(super) fn of_group(group: &Group, readings: u64) -> Allowance {
    let ranked = ranked_unknowns(group);
    let hash_key = |(name, cell): &(String, Cell)| hash_in_order([stable_hash(name) as u64, hash_cell(cell)]);
    let key = hash_in_any_order(group.key.iter().map(hash_key));
    let declared = hash_in_order(ranked.iter().map(|unknown| unknown.values.count()));
    let values =
        hash_in_any_order(group.variables.iter().map(|variable| hash_combinations(variable, &ranked)));
    Allowance {
        combinations: group.combinations(),
        values_digest: to_32_bits(hash_in_order([key, values])),
        groups_digest: to_32_bits(hash_in_order([key, declared])),
        readings,
        bits: group.bits_per_reading(),
    }
}

/// The allowance of a reading that is in two groups. The reading links them, so both have the same count of readings.
pub(super) fn of_both(first: Allowance, second: Allowance) -> Allowance {
    Allowance {
        combinations: first.combinations.saturating_mul(second.combinations),
        values_digest: first.values_digest.wrapping_add(second.values_digest),
        groups_digest: first.groups_digest.wrapping_add(second.groups_digest),
        readings: first.readings,
        bits: first.bits + second.bits,
    }
}

/// The group's unknowns, sorted by their values. The hashes know an unknown by its place in this list, so that neither
/// renaming it nor moving its declaration changes a snapshot.
fn ranked_unknowns(group: &Group) -> Vec<&Unknown> {
    let mut unknowns: Vec<&Unknown> =
        group.variables.iter().flat_map(|variable| &variable.bundle.unknowns).collect();
    unknowns.sort_by_cached_key(|unknown| {
        (unknown.values.count(), hash_values_of(unknown, group), &unknown.name)
    });
    unknowns
}

/// A hash of the value that one unknown has in each allowed combination.
fn hash_values_of(unknown: &Unknown, group: &Group) -> u64 {
    let cells = group.variables.iter().flat_map(|variable| {
        variable.allowed.iter().flat_map(|combination| variable.bundle.cells(*combination))
    });
    let values = cells.filter(|(input, _)| *input == unknown.input);
    hash_in_any_order(values.map(|(_, cell)| hash_in_order([hash_cell(&cell)])))
}

/// A hash of a variable's allowed combinations.
fn hash_combinations(variable: &Variable, ranked: &[&Unknown]) -> u64 {
    let hash_value = |(input, cell): (usize, Cell)| {
        let rank = ranked.iter().position(|unknown| unknown.input == input).unwrap_or_default();
        hash_in_order([rank as u64, hash_cell(&cell)])
    };
    let hash_combination = |combination: &u32| {
        let values = hash_in_any_order(variable.bundle.cells(*combination).map(hash_value));
        // The sum is scrambled, or it would be lost which values go together.
        hash_in_order([values])
    };
    hash_in_any_order(variable.allowed.iter().map(hash_combination))
}

fn hash_cell(cell: &Cell) -> u64 {
    let whole = cell.number().and_then(|number| number.to_i64());
    whole.unwrap_or_else(|| stable_hash(&cell.folded().to_string())) as u64
}

fn hash_in_order(words: impl IntoIterator<Item = u64>) -> u64 {
    // The constants only scramble the bits.
    words.into_iter().fold(1, |hash: u64, word| {
        let mixed = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
        (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
    })
}

fn hash_in_any_order(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0, u64::wrapping_add)
}

fn to_32_bits(hash: u64) -> u32 {
    (hash ^ (hash >> 32)) as u32
}
