//! What is known about how a file writes its numbers.

/// The mark between a number's whole part and its decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn mark(self) -> &'static str {
        match self {
            Self::Point => ".",
            Self::Comma => ",",
        }
    }
}

impl std::str::FromStr for DecimalMark {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "." | "point" | "dot" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => Err("the decimal mark must be \".\" or \",\"".to_owned()),
        }
    }
}

/// The hints that decide how a number is read. Most are about `1.234`, which is 1234 where decimals follow a comma.
#[derive(Clone, Copy, Debug, Default)]
pub struct NumberStyle {
    /// The decimal mark, if it is known for certain.
    pub decimal: Option<DecimalMark>,
    /// The cells are separated by semicolons. That is a sign of a decimal comma, so `1.234` is ambiguous.
    pub separator_is_semicolon: bool,
    /// Some cell of the table has a decimal comma, so `1.234` is ambiguous.
    pub has_decimal_comma: bool,
    /// The cells are not separated by commas, as with tabs or in a workbook. That is no sign either way, so `1.234` is
    /// ambiguous only where a whole number is expected.
    pub separator_is_not_comma: bool,
    /// The text is a game's log, read by a template. A game may print a thousand as `1.000`, so `1.234` is ambiguous.
    pub is_from_template: bool,
    /// A researcher wrote the text, so it may hold `4/3` or `2x`. In a set, `4/3` is more likely a date or "4 out of 3".
    pub is_authored: bool,
}

impl NumberStyle {
    /// For text that a researcher wrote: a table, the config or the command line.
    pub const AUTHORED: Self = Self {
        decimal: None,
        separator_is_semicolon: false,
        has_decimal_comma: false,
        separator_is_not_comma: false,
        is_from_template: false,
        is_authored: true,
    };

    /// Adds what the separator between a file's cells tells.
    pub fn separated_by(self, separator: u8) -> Self {
        Self { separator_is_semicolon: separator == b';', separator_is_not_comma: separator != b',', ..self }
    }
}
