//! What else was possible, after a value's grade: ` of 16 from 87 to 103 #5d0c11a7 at 4 bits`.

use crate::base::wording::rough;
use crate::number::Number;
use crate::odds::Spread;
use crate::schema::Cell;
use std::fmt;

/// It stands in a line only before a digest, so it tells the lines that record draws.
pub(super) const DIGEST_MARK: &str = " #";
const START: &str = " of ";
const BITS_DIGITS: usize = 9;

#[derive(Clone, Debug)]
pub(crate) struct Draws {
    pub count: u64,
    /// The least and the most; none for text.
    pub ends: Option<[Number; 2]>,
    digest: u32,
    /// The surprise of the value seen, if that was possible.
    pub bits: Option<f64>,
}

impl Draws {
    /// None where only one value was possible.
    pub(super) fn new(spread: &Spread, observed: &Cell, bits: Option<f64>) -> Option<Self> {
        let Spread { count, least, most, digest, .. } = spread.clone();
        let ends = (!matches!(observed, Cell::Text(_))).then_some([least, most]);
        (count > 1).then_some(Self { count, ends, digest, bits })
    }

    /// An outcome's text, cut where its draws start.
    pub(super) fn split(outcome: &str) -> (&str, &str) {
        let after_text = outcome.rfind('"').unwrap_or(0);
        outcome.split_at(outcome[after_text..].find(START).map_or(outcome.len(), |start| after_text + start))
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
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
            ["at", bits, "bits"] => {
                Some(bits.parse().ok().filter(|bits: &f64| bits.is_finite() && *bits >= 0.0)?)
            }
            _ => return None,
        };
        let digest = u32::from_str_radix(digest.strip_prefix('#')?, 16).ok()?;
        Some(Self { count: count.parse().ok()?, ends, digest, bits })
    }

    pub fn has_same_values(&self, other: &Self) -> bool {
        (self.count, &self.ends, self.digest) == (other.count, &other.ends, other.digest)
    }
}

/// The last digits of the bits depend on the order in which chances were added, and so do not count.
impl PartialEq for Draws {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self.bits, other.bits].map(Option::unwrap_or_default);
        self.has_same_values(other) && (own - others).abs() <= 1e-12 + 1e-7 * own.max(others)
    }
}

impl fmt::Display for Draws {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { count, ends, digest, bits } = self;
        write!(out, "{START}{count}")?;
        if let Some([least, most]) = ends {
            write!(out, " from {least} to {most}")?;
        }
        write!(out, "{DIGEST_MARK}{digest:08x}")?;
        bits.map_or(Ok(()), |bits| write!(out, " at {} bits", rough(bits, BITS_DIGITS)))
    }
}
