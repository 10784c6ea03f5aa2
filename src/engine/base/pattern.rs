//! Regular expressions that are written in our own code.

use regex::Regex;

/// Compiles a regular expression, and panics if it is invalid. Never give it a user's text.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}
