//! What the unknowns allow, at the end of a line:
//! `; (unknowns) 3 allowed #5d0c11a7 by 2 readings of #0b7ff68d at 3.03 bits`.

use super::draws::{parse_bits, parse_digest, written_bits};
use engine::grade::Allowance;

/// No output can have this name, and no quoted text holds a bare `;`.
const START: &str = "; (unknowns) ";

pub(super) fn written(allowance: &Allowance) -> String {
    let Allowance { combinations, values_digest, groups_digest, readings, bits } = allowance;
    let noun = if *readings == 1 { "reading" } else { "readings" };
    format!(
        "{START}{combinations} allowed #{values_digest:08x} by {readings} {noun} of #{groups_digest:08x} at {} bits",
        written_bits(*bits)
    )
}

pub(super) fn is_in(text: &str) -> bool {
    text.contains(START)
}

/// A line's values, and the text of its allowance if it has one.
pub(super) fn split(values: &str) -> (&str, Option<&str>) {
    values.split_once(START).map_or((values, None), |(values, allowance)| (values, Some(allowance)))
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
