//! Why a version has no value for a reading.

use super::names::closest;
use std::fmt;
use std::sync::Arc;

/// Comparing a text with more than this many would slow a long report down.
const COMPARED_TEXTS: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub struct NoAnswer(Arc<Reason>);

#[derive(Debug, PartialEq)]
enum Reason {
    Error(String),
    /// A text that is none of the known ones. The nearest is looked for only if the error is shown.
    UnknownText {
        message: String,
        text: Arc<str>,
        known: Arc<[Arc<str>]>,
    },
    /// No error of the formula's: working the value out would pass a limit.
    Refusal(String),
}

impl NoAnswer {
    pub fn refusal(limit: impl Into<String>) -> Self {
        Self(Arc::new(Reason::Refusal(limit.into())))
    }

    pub fn unknown_text(message: String, text: Arc<str>, known: Arc<[Arc<str>]>) -> Self {
        Self(Arc::new(Reason::UnknownText { message, text, known }))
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
            Reason::UnknownText { message, text, known } => {
                match closest(text, known.iter().take(COMPARED_TEXTS).map(AsRef::as_ref)) {
                    Some(near) => write!(f, "{message}; did you mean \"{near}\"?"),
                    None => f.write_str(message),
                }
            }
        }
    }
}
