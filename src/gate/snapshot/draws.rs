//! What else was possible, after a value's grade: ` of 16 from 87 to 103 #5d0c11a7 at 4 bits, random`.

use engine::base::wording::rough;
use engine::number::Number;
use engine::odds::{Claim, Spread};
use engine::schema::Cell;
use std::fmt;

/// It stands in a line only before a digest, so it tells the lines that record draws or unknowns.
pub(super) const DIGEST_MARK: &str = " #";
const START: &str = " of ";
const BEFORE_CLAIM: &str = ", ";
const BITS_DIGITS: usize = 9;

pub(super) fn written_bits(bits: f64) -> String {
    rough(bits, BITS_DIGITS)
}

pub(super) fn parse_bits(text: &str) -> Option<f64> {
    text.parse().ok().filter(|bits: &f64| bits.is_finite() && *bits >= 0.0)
}

/// The last digits depend on the order in which chances were added, and so do not count.
pub fn are_same_bits(first: f64, second: f64) -> bool {
    (first - second).abs() <= 1e-12 + 1e-7 * first.max(second)
}

pub(super) fn parse_digest(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix('#')?, 16).ok()
}

fn written_claim(claim: Claim) -> String {
    match claim {
        Claim::Whole => "random".to_owned(),
        Claim::Part { open: Some(open) } => format!("random with any of {open}"),
        Claim::Part { open: None } => "random with any".to_owned(),
        Claim::Nothing => "any".to_owned(),
    }
}

fn parse_claim(text: &str) -> Option<Claim> {
    Some(match text {
        "random" => Claim::Whole,
        "random with any" => Claim::Part { open: None },
        "any" => Claim::Nothing,
        _ => Claim::Part { open: Some(text.strip_prefix("random with any of ")?.parse().ok()?) },
    })
}

#[derive(Clone, Debug)]
pub struct Draws {
    pub count: u64,
    /// The least and the most; none for text.
    pub ends: Option<[Number; 2]>,
    digest: u32,
    /// The surprise of the value seen, if that was possible.
    pub bits: Option<f64>,
    /// None in format 2.
    pub claim: Option<Claim>,
}

impl Draws {
    /// None where only one value was possible.
    pub(super) fn new(spread: &Spread, observed: &Cell, bits: Option<f64>, claim: Claim) -> Option<Self> {
        let Spread { count, least, most, digest, .. } = spread.clone();
        let ends = (!matches!(observed, Cell::Text(_))).then_some([least, most]);
        (count > 1).then_some(Self { count, ends, digest, bits, claim: Some(claim) })
    }

    /// An outcome's text, cut where its draws start.
    pub(super) fn split(outcome: &str) -> (&str, &str) {
        let after_text = outcome.rfind('"').unwrap_or(0);
        outcome.split_at(outcome[after_text..].find(START).map_or(outcome.len(), |start| after_text + start))
    }

    pub(super) fn without_claim(text: &str) -> &str {
        text.split_once(BEFORE_CLAIM).map_or(text, |(rest, _)| rest)
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (text, claim) = match text.split_once(BEFORE_CLAIM) {
            Some((rest, claim)) => (rest, Some(parse_claim(claim)?)),
            None => (text, None),
        };
        let words: Vec<&str> = text.strip_prefix(START)?.split(' ').collect();
        let (count, ends, digest, rest) = match &words[..] {
            [count, "from", least, "to", most, digest, rest @ ..] => {
                (count, Some([least.parse().ok()?, most.parse().ok()?]), digest, rest)
            }
            [count, digest, rest @ ..] => (count, None, digest, rest),
            _ => return None,
        };
        let bits = match rest {
            [] => None,
            ["at", bits, "bits"] => Some(parse_bits(bits)?),
            _ => return None,
        };
        Some(Self { count: count.parse().ok()?, ends, digest: parse_digest(digest)?, bits, claim })
    }

    pub fn has_same_values(&self, other: &Self) -> bool {
        (self.count, &self.ends, self.digest) == (other.count, &other.ends, other.digest)
    }

    /// Whether it says less of how often each value comes, as when `random` has become `any`.
    pub fn claims_less_than(&self, other: &Self) -> bool {
        let claims = self.claim.zip(other.claim);
        claims.is_some_and(|(claim, other_claim)| {
            claim.is_weaker_than(other_claim, self.has_same_values(other))
        })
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
            write!(out, " at {} bits", written_bits(*bits))?;
        }
        claim.map_or(Ok(()), |claim| write!(out, "{BEFORE_CLAIM}{}", written_claim(claim)))
    }
}
