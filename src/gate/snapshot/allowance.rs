//! The end of a line, which records what the reading's unknowns allow:
//! `; (unknowns) 3 allowed #5d0c11a7 by 2 readings of #0b7ff68d at 3.03 bits`.

use super::draws::{format_bits, parse_bits, parse_digest};
use engine::grade::Allowance;

/// This cannot occur anywhere else in a line: no output can have such a name, and quoted text holds no bare `;`.
const START: &str = "; (unknowns) ";

pub(super) fn format(allowance: &Allowance) -> String {
    let Allowance { combinations, values_digest, groups_digest, readings, bits } = allowance;
    let noun = if *readings == 1 { "reading" } else { "readings" };
    format!(
        "{START}{combinations} allowed #{values_digest:08x} by {readings} {noun} of #{groups_digest:08x} at {} bits",
        format_bits(*bits)
    )
}

pub(super) fn occurs_in(text: &str) -> bool {
    text.contains(START)
}

/// The values part of a line, without its allowance.
pub(super) fn strip(values: &str) -> &str {
    values.split_once(START).map_or(values, |(before, _)| before)
}

/// The text of the allowance in the values part of a line, if it has one.
pub(super) fn find(values: &str) -> Option<&str> {
    values.split_once(START).map(|(_, allowance)| allowance)
}

pub(super) fn parse(text: &str) -> Option<Allowance> {
    let words: Vec<&str> = text.split(' ').collect();
    let [combinations, "allowed", values, "by", readings, _, "of", groups, "at", bits, "bits"] = words[..]
    else {
        return None;
    };
    Some(Allowance {
        combinations: combinations.parse().ok()?,
        values_digest: parse_digest(values)?,
        groups_digest: parse_digest(groups)?,
        readings: readings.parse().ok()?,
        bits: parse_bits(bits)?,
    })
}
