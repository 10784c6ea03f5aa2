//! The text after a value's grade that says what else was possible:
//! ` of 16 from 87 to 103 #5d0c11a7 at 4 bits, random`.

use engine::base::wording::rough;
use engine::number::Number;
use engine::odds::{OddsClaim, Spread};
use engine::schema::Cell;
use std::fmt;

/// In the values part of a line this occurs only before a digest, and only draws and unknowns have digests.
pub(super) const DIGEST_MARK: &str = " #";
const START: &str = " of ";
const BEFORE_CLAIM: &str = ", ";

/// How many significant digits of a surprise are written.
const BITS_DIGITS: usize = 9;
/// Two surprises are the same if they differ by no more than this share of the larger, plus `BITS_MARGIN`.
const BITS_MARGIN_SHARE: f64 = 1e-7;
const BITS_MARGIN: f64 = 1e-12;

pub(super) fn format_bits(bits: f64) -> String {
    rough(bits, BITS_DIGITS)
}

pub(super) fn parse_bits(text: &str) -> Option<f64> {
    text.parse().ok().filter(|bits: &f64| bits.is_finite() && *bits >= 0.0)
}

/// Ignores the last digits, since they depend on the order in which chances were added up.
pub(crate) fn are_same_bits(first: f64, second: f64) -> bool {
    (first - second).abs() <= BITS_MARGIN + BITS_MARGIN_SHARE * first.max(second)
}

pub(super) fn parse_digest(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix('#')?, 16).ok()
}

fn format_claim(claim: OddsClaim) -> String {
    match claim {
        OddsClaim::AllOdds => "random".to_owned(),
        OddsClaim::SomeOdds { open: Some(open) } => format!("random with any of {open}"),
        OddsClaim::SomeOdds { open: None } => "random with any".to_owned(),
        OddsClaim::NoOdds => "any".to_owned(),
    }
}

fn parse_claim(text: &str) -> Option<OddsClaim> {
    Some(match text {
        "random" => OddsClaim::AllOdds,
        "random with any" => OddsClaim::SomeOdds { open: None },
        "any" => OddsClaim::NoOdds,
        _ => OddsClaim::SomeOdds { open: Some(text.strip_prefix("random with any of ")?.parse().ok()?) },
    })
}

/// What a snapshot records about a value that had more than one possible prediction.
#[derive(Clone, Debug)]
pub struct Draws {
    /// How many values were possible.
    pub count: u64,
    /// The least and the greatest of them. Text has neither.
    pub ends: Option<[Number; 2]>,
    /// A hash of the possible values, which tells apart two lists with the same count and ends.
    digest: u32,
    /// The surprise of the value seen, if it was one of the possible values.
    pub bits: Option<f64>,
    /// Whether the draw is `random` or `any`. A snapshot in format 2 does not say.
    pub claim: Option<OddsClaim>,
}

impl Draws {
    /// Returns `None` if only one value was possible.
    pub(super) fn new(spread: &Spread, observed: &Cell, bits: Option<f64>, claim: OddsClaim) -> Option<Self> {
        if spread.count <= 1 {
            return None;
        }
        let ends = match observed {
            Cell::Text(_) => None,
            _ => Some([spread.least.clone(), spread.most.clone()]),
        };
        Some(Self { count: spread.count, ends, digest: spread.digest, bits, claim: Some(claim) })
    }

    /// Splits an outcome's text where its draws start. The second part is empty if it has none.
    pub(super) fn split_off(outcome: &str) -> (&str, &str) {
        // A predicted text may itself contain " of ", so the search starts at its closing quote.
        let last_quote = outcome.rfind('"').unwrap_or(0);
        match outcome[last_quote..].find(START) {
            Some(offset) => outcome.split_at(last_quote + offset),
            None => (outcome, ""),
        }
    }

    pub(super) fn strip_claim(text: &str) -> &str {
        text.split_once(BEFORE_CLAIM).map_or(text, |(before, _)| before)
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (text, claim) = match text.split_once(BEFORE_CLAIM) {
            Some((before, claim)) => (before, Some(parse_claim(claim)?)),
            None => (text, None),
        };
        let words: Vec<&str> = text.strip_prefix(START)?.split(' ').collect();
        let (count, rest) = words.split_first()?;
        let (ends, rest) = match rest {
            ["from", least, "to", most, rest @ ..] => (Some([least.parse().ok()?, most.parse().ok()?]), rest),
            _ => (None, rest),
        };
        let (digest, bits) = match rest {
            [digest] => (digest, None),
            [digest, "at", bits, "bits"] => (digest, Some(parse_bits(bits)?)),
            _ => return None,
        };
        Some(Self { count: count.parse().ok()?, ends, digest: parse_digest(digest)?, bits, claim })
    }

    pub fn has_same_values(&self, other: &Self) -> bool {
        self.count == other.count && self.ends == other.ends && self.digest == other.digest
    }

    /// Whether this says less than `old` about how often each value comes, as when `random` has become `any`.
    pub(crate) fn claims_less_than(&self, old: &Self) -> bool {
        match (self.claim, old.claim) {
            (Some(claim), Some(old_claim)) => claim.is_weaker_than(old_claim, self.has_same_values(old)),
            _ => false,
        }
    }
}

impl PartialEq for Draws {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_values(other)
            && self.claim == other.claim
            && are_same_bits(self.bits.unwrap_or_default(), other.bits.unwrap_or_default())
    }
}

impl fmt::Display for Draws {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { count, ends, digest, bits, claim } = self;
        write!(out, "{START}{count}")?;
        if let Some([least, most]) = ends {
            write!(out, " from {least} to {most}")?;
        }
        write!(out, "{DIGEST_MARK}{digest:08x}")?;
        if let Some(bits) = bits {
            write!(out, " at {} bits", format_bits(*bits))?;
        }
        if let Some(claim) = claim {
            write!(out, "{BEFORE_CLAIM}{}", format_claim(*claim))?;
        }
        Ok(())
    }
}
