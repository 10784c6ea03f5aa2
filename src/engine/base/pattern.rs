//! Regular expressions that are written in this code, and so cannot be wrong at run time.

use regex::Regex;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}
