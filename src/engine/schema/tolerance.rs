//! How far off a prediction may be and still be graded lenient rather than failed.

use crate::number::Number;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tolerance {
    /// Used where none is set. It is 3 for a whole number. For any other number it is 3% of the value or 3 in its last
    /// digit, whichever is more, but never above 3.
    #[default]
    Default,
    Absolute(Number),
    /// A percentage of the value seen.
    Percent(Number),
}

/// By default, a prediction may be off by this much in the last digit of the value seen.
const DEFAULT_MISS: i64 = 3;

fn three_percent() -> Number {
    Number::ratio(3, 100)
}

impl Tolerance {
    /// How far from this value seen a prediction is still lenient. `step` is what the value's last digit stands for,
    /// if the cell recorded that.
    pub(crate) fn distance_allowed(&self, observed: &Number, step: Option<&Number>) -> Number {
        match self {
            Self::Absolute(distance) => distance.clone(),
            Self::Percent(percent) => &(percent * &observed.abs()) * &Number::ratio(1, 100),
            Self::Default if observed.is_whole() => DEFAULT_MISS.into(),
            Self::Default => {
                let step = step.cloned().unwrap_or_else(|| last_digit_step(observed));
                let in_last_digit = &step * &DEFAULT_MISS.into();
                (&observed.abs() * &three_percent()).max(in_last_digit).min(DEFAULT_MISS.into())
            }
        }
    }

    /// Whether the value seen may be a rate that happened to be whole, such as 0 or 100%. A prediction that is a rate
    /// too is then allowed less than [`Self::distance_allowed`] says, or every rate would be lenient.
    pub(crate) fn is_stricter_for_rates(&self, observed: &Number) -> bool {
        *self == Self::Default && observed.is_whole() && observed.abs() <= Number::ONE
    }

    /// Whether the prediction is near enough to the value seen to be no worse than lenient.
    pub fn allows(&self, observed: &Number, step: Option<&Number>, predicted: &Number) -> bool {
        let are_rates =
            self.is_stricter_for_rates(observed) && !predicted.is_whole() && predicted.abs() < Number::ONE;
        let allowed = if are_rates { three_percent() } else { self.distance_allowed(observed, step) };
        (predicted - observed).abs() <= allowed
    }

    /// The distance allowed between any two whole numbers, or `None` if that depends on their size.
    pub(crate) fn distance_between_wholes(&self) -> Option<Number> {
        match self {
            Self::Default => Some(DEFAULT_MISS.into()),
            Self::Absolute(distance) => Some(distance.clone()),
            Self::Percent(_) => None,
        }
    }
}

/// What the number's last decimal stands for, or 0 if its decimals never end.
fn last_digit_step(number: &Number) -> Number {
    number.decimal_places().map_or(Number::ZERO, |places| Number::power_of_ten(-places))
}

impl std::str::FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let before_percent = text.trim().strip_suffix('%');
        match before_percent.unwrap_or(text).trim().parse::<Number>() {
            Ok(amount) if !amount.is_negative() => {
                Ok(if before_percent.is_some() { Self::Percent(amount) } else { Self::Absolute(amount) })
            }
            Ok(_) => Err("a tolerance cannot be negative; it counts in both directions, so leave out the minus sign".to_owned()),
            Err(_) => Err("a tolerance must be a number of 0 or more, such as 3 or 0.01, or a percentage such as \"1%\""
                .to_owned()),
        }
    }
}

impl std::fmt::Display for Tolerance {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::Absolute(amount) => write!(f, "{amount}"),
            Self::Percent(amount) => write!(f, "{amount}%"),
        }
    }
}
