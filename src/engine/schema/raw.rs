//! A cell before it is read.

use super::field::FieldKind;
use crate::base::names::{tidy, trim};
use crate::base::problem::Problem;
use std::borrow::Cow;

/// A cell as its file has it.
#[derive(Clone, Debug)]
pub enum RawCell<'a> {
    Text(Cow<'a, str>),
    /// The file stores this as a number, so its point is surely a decimal point. It may end in `%`.
    Number(Cow<'a, str>),
    Bool(bool),
    List(Vec<RawCell<'a>>),
    Object(Vec<(String, RawCell<'a>)>),
    /// The cell has no value to read, for this reason.
    Unusable(String),
    /// A workbook's cell whose format says more than its value does. The first form is for a field that wants a name,
    /// and the second is for one that wants a quantity.
    Formatted(Box<[RawCell<'a>; 2]>),
}

impl<'a> RawCell<'a> {
    pub const BLANK: RawCell<'static> = RawCell::Text(Cow::Borrowed(""));

    pub fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if trim(text).is_empty())
    }

    /// The form of the cell to read as a quantity.
    pub fn as_quantity(&self) -> &Self {
        self.for_kind(&FieldKind::Number)
    }

    /// The form of the cell to read for a field of this kind. Only a formatted cell has more than one.
    pub(super) fn for_kind(&self, kind: &FieldKind) -> &Self {
        let Self::Formatted(forms) = self else { return self };
        let [as_name, as_quantity] = &**forms;
        if kind.is_numeric() { as_quantity } else { as_name }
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
            Self::Formatted(_) => self.for_kind(&FieldKind::Text).to_text(),
        }
    }
}
