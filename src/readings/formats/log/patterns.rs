//! The patterns that turn a battle log's lines into readings.

use crate::templates::{Holds, Template};
use engine::base::names::fold_name;
use engine::base::problem::Problem;
use engine::schema::RawCell;
use regex::{Captures, Regex};

#[derive(Clone, Debug, Default)]
pub struct Patterns {
    /// A line that matches one of these is a reading.
    pub readings: Vec<Pattern>,
    /// A line that matches one of these sets values for the lines after it.
    pub context: Vec<Pattern>,
    /// A line that matches one of these is passed over.
    pub ignored: Vec<Pattern>,
}

impl Patterns {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Pattern> {
        self.readings.iter().chain(&self.context)
    }
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub regex: Regex,
    /// What the regular expression was made from. Its groups then have no names, and stand for the template's in order.
    pub template: Option<Template>,
    /// Only a pattern of several lines has this. It matches a text if a record starts on that text's first line.
    pub starts_record: Option<Regex>,
    /// Values that every match gives to inputs, by name, without capturing them.
    pub set: Vec<(String, RawCell<'static>)>,
    /// The groups that stand for flags, and that mean no where they capture nothing.
    pub flags: Vec<String>,
    /// For a context pattern, the group that says whose values these are, such as `hero`.
    pub by: Option<String>,
}

impl Pattern {
    /// `holds` says what each of the template's names takes.
    pub fn of_template<'f>(template: &Template, holds: &dyn Fn(&str) -> Holds<'f>) -> Result<Self, Problem> {
        let regex = Regex::new(&template.regex_source(holds))
            .map_err(|_| Problem::new("this template is too long"))?;
        Ok(Self {
            regex,
            template: Some(template.clone()),
            starts_record: None,
            set: Vec::new(),
            flags: Vec::new(),
            by: None,
        })
    }

    /// The name of each group that has one, with the group's index.
    pub fn groups(&self) -> Vec<(usize, &str)> {
        match &self.template {
            Some(template) => (1..).zip(template.names()).collect(),
            None => self
                .regex
                .capture_names()
                .enumerate()
                .filter_map(|(index, name)| Some((index, name?)))
                .collect(),
        }
    }

    /// What the group of this name has captured.
    pub(super) fn captured<'t>(&self, captures: &Captures<'t>, wanted: &str) -> Option<&'t str> {
        let (index, _) = self.groups().into_iter().find(|(_, name)| fold_name(name) == fold_name(wanted))?;
        Some(captures.get(index)?.as_str())
    }

    pub(super) fn spans_lines(&self) -> bool {
        self.starts_record.is_some()
    }
}

/// The offset at which a pattern first asks for a new line. A class such as `[^\n]`, which is about more than line
/// ends, does not ask for one. Nor does a line break in the layout of a verbose pattern.
pub fn first_line_break(pattern: &str) -> Option<usize> {
    const LINE_END_CLASSES: [&str; 3] = [r"[\n]", r"[\r\n]", r"[\n\r]"];
    let is_verbose = pattern.contains("(?x");
    let mut is_in_class = false;
    let mut chars = pattern.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => {
                let (_, escaped) = chars.next()?;
                if escaped == 'n' && !is_in_class {
                    return Some(at);
                }
            }
            '\n' if !is_in_class && !is_verbose => return Some(at),
            '[' if LINE_END_CLASSES.iter().any(|class| pattern[at..].starts_with(class)) => return Some(at),
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            _ => {}
        }
    }
    None
}
