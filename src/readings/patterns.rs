//! The patterns that turn a battle log's lines into readings.

use engine::schema::Raw;
use regex::Regex;

#[derive(Debug)]
pub struct Patterns {
    /// A line that matches one of these is a reading.
    pub readings: Vec<Pattern>,
    /// A line that matches one of these sets values for the lines after it.
    pub context: Vec<Pattern>,
}

#[derive(Debug)]
pub struct Pattern {
    pub regex: Regex,
    /// For a record of several lines: whether one starts on the first line of a text.
    pub starts_record: Option<Regex>,
    /// Inputs that a match sets without naming them.
    pub set: Vec<(String, Raw<'static>)>,
    /// The groups of flags that are no where the line lacks them.
    pub flags: Vec<String>,
    /// For context: the group that says whose values these are.
    pub by: Option<String>,
}

/// Where a pattern first asks for a new line. A class that takes more than line ends does not, nor does the layout of a verbose pattern.
pub fn first_line_break(pattern: &str) -> Option<usize> {
    let (mut chars, mut is_in_class) = (pattern.char_indices(), false);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' if chars.next()?.1 == 'n' && !is_in_class => return Some(at),
            '\n' if !is_in_class && !pattern.contains("(?x") => return Some(at),
            '[' if [r"[\n]", r"[\r\n]", r"[\n\r]"].iter().any(|class| pattern[at..].starts_with(class)) => {
                return Some(at);
            }
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            _ => {}
        }
    }
    None
}
