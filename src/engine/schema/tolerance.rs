//! How far off is still lenient.

use crate::number::Number;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tolerance {
    /// Where none is set: 3 for whole numbers, and less for fractions.
    #[default]
    Default,
    Absolute(Number),
    /// Of the observed value.
    Percent(Number),
}

/// What a miss of a whole number may be, and the most that the default ever allows.
const WHOLE_MISS: i64 = 3;

fn three_percent() -> Number {
    Number::ratio(3, 100)
}

impl Tolerance {
    /// How far from this observed value a prediction is still lenient. `step` is what its last digit stands for,
    /// where the cell said so.
    pub fn around(&self, observed: &Number, step: Option<&Number>) -> Number {
        match self {
            Self::Absolute(most) => most.clone(),
            Self::Percent(most) => &(most * &observed.abs()) * &Number::ratio(1, 100),
            Self::Default if observed.is_whole() => WHOLE_MISS.into(),
            Self::Default => {
                let places = || observed.decimal_places().map(|places| Number::power_of_ten(-places));
                let last_digits = &step.cloned().or_else(places).unwrap_or(Number::ZERO) * &WHOLE_MISS.into();
                (&observed.abs() * &three_percent()).max(last_digits).min(WHOLE_MISS.into())
            }
        }
    }

    /// Whether a value seen may be a rate that came out whole, such as 0 or 100%. Then a prediction that is a rate too
    /// gets less than `around` says.
    pub fn may_narrow_at(&self, observed: &Number) -> bool {
        *self == Self::Default && observed.is_whole() && observed.abs() <= Number::ONE
    }

    pub fn allows(&self, observed: &Number, step: Option<&Number>, predicted: &Number) -> bool {
        let is_rate = self.may_narrow_at(observed) && !predicted.is_whole() && predicted.abs() < Number::ONE;
        (predicted - observed).abs() <= if is_rate { three_percent() } else { self.around(observed, step) }
    }

    /// What it allows between any two whole numbers, unless that depends on their size.
    pub fn for_wholes(&self) -> Option<Number> {
        match self {
            Self::Default => Some(WHOLE_MISS.into()),
            Self::Absolute(most) => Some(most.clone()),
            Self::Percent(_) => None,
        }
    }
}

impl std::str::FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let percent = text.trim().strip_suffix('%');
        let amount =
            percent.unwrap_or(text).trim().parse::<Number>().ok().filter(|amount| !amount.is_negative());
        let amount = amount
            .ok_or("a tolerance is a number of 0 or more, such as 3 or 0.01, or a share such as \"1%\"")?;
        Ok(if percent.is_some() { Self::Percent(amount) } else { Self::Absolute(amount) })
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
