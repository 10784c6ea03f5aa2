//! How far off is still lenient.

use crate::number::Number;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tolerance {
    Absolute(Number),
    /// Of the observed value.
    Percent(Number),
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::Absolute(3.into())
    }
}

impl Tolerance {
    /// How far from this observed value is still lenient.
    pub fn around(&self, observed: &Number) -> Number {
        match self {
            Self::Absolute(most) => most.clone(),
            Self::Percent(most) => &(most * &observed.abs()) * &Number::ratio(1, 100),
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
            Self::Absolute(amount) => write!(f, "{amount}"),
            Self::Percent(amount) => write!(f, "{amount}%"),
        }
    }
}
