//! What else was possible, after a value's grade: ` of 16 from 87 to 103 #5d0c11a7 at 4 bits`.

use crate::base::wording::rough;
use crate::number::Number;
use crate::odds::Spread;
use std::fmt;

/// It stands in a line only before a digest, so it tells the lines that record draws.
pub(super) const DIGEST_MARK: &str = " #";
const START: &str = " of ";
const BITS_DIGITS: usize = 9;

#[derive(Clone, Debug)]
pub(crate) struct Draws {
    pub count: u64,
    pub least: Number,
    pub most: Number,
    digest: u32,
    /// The surprise of the value seen, if that was possible.
    pub bits: Option<f64>,
}

impl Draws {
    /// None where only one value was possible.
    pub(super) fn new(spread: &Spread, bits: Option<f64>) -> Option<Self> {
        let Spread { count, least, most, digest, .. } = spread.clone();
        (count > 1).then_some(Self { count, least, most, digest, bits })
    }

    /// An outcome's text, cut where its draws start.
    pub(super) fn split(outcome: &str) -> (&str, &str) {
        outcome.split_at(outcome.find(START).unwrap_or(outcome.len()))
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.strip_prefix(START)?.split(' ').collect();
        let [count, "from", least, "to", most, digest, rest @ ..] = &words[..] else { return None };
        let bits = match rest {
            [] => None,
            ["at", bits, "bits"] => {
                Some(bits.parse().ok().filter(|bits: &f64| bits.is_finite() && *bits >= 0.0)?)
            }
            _ => return None,
        };
        let digest = u32::from_str_radix(digest.strip_prefix('#')?, 16).ok()?;
        Some(Self {
            count: count.parse().ok()?,
            least: least.parse().ok()?,
            most: most.parse().ok()?,
            digest,
            bits,
        })
    }

    pub fn has_same_values(&self, other: &Self) -> bool {
        (self.count, &self.least, &self.most, self.digest)
            == (other.count, &other.least, &other.most, other.digest)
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
        let Self { count, least, most, digest, bits } = self;
        write!(out, "{START}{count} from {least} to {most}{DIGEST_MARK}{digest:08x}")?;
        bits.map_or(Ok(()), |bits| write!(out, " at {} bits", rough(bits, BITS_DIGITS)))
    }
}
