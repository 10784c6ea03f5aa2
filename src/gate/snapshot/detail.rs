//! How much a snapshot records. Each format added something, and a snapshot is compared only on what it has.

use super::allowance;
use super::draws::Draws;
use engine::base::wording::joined;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Predictions and grades.
    Grades,
    /// Also the values that were possible, and the chance of the one seen.
    Draws,
    /// Also whether the chances are claimed, and what the unknowns allow.
    #[default]
    Full,
}

impl Detail {
    /// A line's values, without what this does not record.
    pub(super) fn cut(self, values: &str) -> String {
        if self == Self::Full {
            return values.to_owned();
        }
        let cut_value = |value: &str| {
            let Some(arrow) = value.find(" -> ") else { return value.to_owned() };
            let (outcome, draws) = Draws::split(&value[arrow..]);
            let draws = if self == Self::Draws { Draws::without_claim(draws) } else { "" };
            [&value[..arrow], outcome, draws].concat()
        };
        joined(allowance::split(values).0.split("; ").map(cut_value), "; ")
    }
}
