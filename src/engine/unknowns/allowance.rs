//! A short record of what each group allows, for snapshots. They hold its digests, so those must never change.

use super::group::{Group, Variable};
use crate::base::names::stable_hash;
use crate::formula::Unknown;
use crate::grade::Allowance;
use crate::schema::Cell;

/// The order of the words counts.
fn chained(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, |digest: u64, word| {
        let mixed = (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
        (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
    })
}

/// The order of the words does not count.
fn summed(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, u64::wrapping_add)
}

fn cell_digest(cell: &Cell) -> u64 {
    let whole = cell.number().and_then(|number| number.to_i64());
    whole.unwrap_or_else(|| stable_hash(&cell.folded().to_string())) as u64
}

fn shortened(digest: u64) -> u32 {
    (digest ^ (digest >> 32)) as u32
}

/// An unknown goes by its rank, so that neither a new name nor another order of the declarations is a change.
fn values_digest(variable: &Variable, ranked: &[&Unknown]) -> u64 {
    let value = |(input, cell): (usize, Cell)| {
        let rank = ranked.iter().position(|unknown| unknown.input == input).unwrap_or_default();
        chained([rank as u64, cell_digest(&cell)])
    };
    summed(variable.allowed.iter().map(|number| chained([summed(variable.bundle.cells(*number).map(value))])))
}

/// Of the values that one unknown may take, whatever the others do.
fn digest_of_one(group: &Group, unknown: &Unknown) -> u64 {
    let cells = group
        .variables
        .iter()
        .flat_map(|variable| variable.allowed.iter().flat_map(|number| variable.bundle.cells(*number)));
    summed(cells.filter(|(input, _)| *input == unknown.input).map(|(_, cell)| chained([cell_digest(&cell)])))
}

/// `readings` counts those of every group that this one is linked to as well.
pub(super) fn of_group(group: &Group, readings: u64) -> Allowance {
    let mut ranked: Vec<&Unknown> =
        group.variables.iter().flat_map(|variable| &variable.bundle.unknowns).collect();
    ranked
        .sort_by_cached_key(|unknown| (unknown.values.count(), digest_of_one(group, unknown), &unknown.name));
    let key =
        summed(group.key.iter().map(|(name, cell)| chained([stable_hash(name) as u64, cell_digest(cell)])));
    let declared = chained(ranked.iter().map(|unknown| unknown.values.count()));
    let values = summed(group.variables.iter().map(|variable| values_digest(variable, &ranked)));
    Allowance {
        combinations: group.combinations(),
        values_digest: shortened(chained([key, values])),
        groups_digest: shortened(chained([key, declared])),
        readings,
        bits: group.bits_for_each_reading(),
    }
}

/// For a reading that is in both groups. That links them, so they have the same count of readings.
pub(super) fn of_both(first: Allowance, second: Allowance) -> Allowance {
    Allowance {
        combinations: first.combinations.saturating_mul(second.combinations),
        values_digest: first.values_digest.wrapping_add(second.values_digest),
        groups_digest: first.groups_digest.wrapping_add(second.groups_digest),
        readings: first.readings,
        bits: first.bits + second.bits,
    }
}
