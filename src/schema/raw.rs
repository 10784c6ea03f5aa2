//! A cell before it is read.

use crate::base::names::{tidy, trim};
use crate::base::problem::Problem;
use std::borrow::Cow;

/// A cell as its file has it.
#[derive(Clone, Debug)]
pub(crate) enum Raw<'a> {
    Text(Cow<'a, str>),
    /// Stored as a number, so that its point is surely a decimal point. It may end in `%`.
    Number(Cow<'a, str>),
    Bool(bool),
    List(Vec<Raw<'a>>),
    Object(Vec<(String, Raw<'a>)>),
    /// Why the cell has no value to read.
    Unusable(String),
}

impl<'a> Raw<'a> {
    pub const BLANK: Raw<'static> = Raw::Text(Cow::Borrowed(""));

    pub fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if trim(text).is_empty())
    }

    /// The cell as a name or a remark.
    pub fn to_text(&self) -> Result<String, Problem> {
        match self {
            Self::Text(text) | Self::Number(text) => Ok(tidy(text)),
            Self::Bool(flag) => Ok(flag.to_string()),
            Self::List(_) | Self::Object(_) => {
                Err(Problem::new("one value is needed here, not a list or an object"))
            }
            Self::Unusable(reason) => Err(Problem::new(reason)),
        }
    }
}
