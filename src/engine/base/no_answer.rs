//! Why a version has no value for a reading.

use super::names::closest;
use std::fmt;
use std::sync::Arc;

/// Looking for the closest text among more than this many would slow a long report down.
const MAX_TEXTS_COMPARED: usize = 5000;

/// An error of the formula, such as a division by zero, or a refusal to go over a limit. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct NoAnswer(Arc<Reason>);

#[derive(Debug, PartialEq)]
enum Reason {
    Error(String),
    /// The input, field or table's cell of this name is blank.
    Blank(Arc<str>),
    /// The text is none of those expected. The closest of them is looked for only if the error is shown.
    UnknownText {
        message: String,
        text: Arc<str>,
        expected: Arc<[Arc<str>]>,
    },
    /// The formula is not at fault, but working the value out would go over a limit.
    Refusal(String),
}

impl NoAnswer {
    /// `limit` is the message that names the limit.
    pub fn refusal(limit: impl Into<String>) -> Self {
        Self(Arc::new(Reason::Refusal(limit.into())))
    }

    pub fn unknown_text(message: String, text: Arc<str>, expected: Arc<[Arc<str>]>) -> Self {
        Self(Arc::new(Reason::UnknownText { message, text, expected }))
    }

    pub fn blank(name: Arc<str>) -> Self {
        Self(Arc::new(Reason::Blank(name)))
    }

    /// The name of what is blank, if that is the reason.
    pub fn blank_name(&self) -> Option<&str> {
        if let Reason::Blank(name) = &*self.0 { Some(name) } else { None }
    }

    pub fn is_refusal(&self) -> bool {
        matches!(*self.0, Reason::Refusal(_))
    }
}

impl<T: Into<String>> From<T> for NoAnswer {
    fn from(message: T) -> Self {
        Self(Arc::new(Reason::Error(message.into())))
    }
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &*self.0 {
            Reason::Error(message) | Reason::Refusal(message) => f.write_str(message),
            Reason::Blank(name) => write!(f, "`{name}` is blank"),
            Reason::UnknownText { message, text, expected } => {
                match closest(text, expected.iter().take(MAX_TEXTS_COMPARED).map(AsRef::as_ref)) {
                    Some(near) => write!(f, "{message}; did you mean \"{near}\"?"),
                    None => f.write_str(message),
                }
            }
        }
    }
}
