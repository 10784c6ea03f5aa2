//! How much a snapshot records. Each format added something, and a snapshot is compared only on what it records.

use super::allowance;
use super::draws::Draws;
use engine::base::wording::joined;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Only predictions and grades.
    Grades,
    /// Also the values that were possible, and the chance of the value seen.
    Draws,
    /// Also whether a draw is `random` or `any`, and what the unknowns allow.
    #[default]
    Full,
}

impl Detail {
    /// The values part of a line, without whatever this level of detail does not record.
    pub(super) fn reduce(self, values: &str) -> String {
        if self == Self::Full {
            return values.to_owned();
        }
        joined(allowance::strip(values).split("; ").map(|value| self.reduce_value(value)), "; ")
    }

    fn reduce_value(self, value: &str) -> String {
        let Some(arrow) = value.find(" -> ") else { return value.to_owned() };
        let (seen, rest) = value.split_at(arrow);
        let (outcome, draws) = Draws::split_off(rest);
        let draws = if self == Self::Draws { Draws::strip_claim(draws) } else { "" };
        [seen, outcome, draws].concat()
    }
}
