//! Errors and warnings about what the user gave us. They are only data here: the reports print them.

use super::limits::MAX_PROBLEMS_LISTED;
use super::wording::{column_letters, joined};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// Where a reading or a mistake is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub sheet: Option<String>,
    /// The line of a file or the row of a sheet, counted from 1.
    pub line: Option<u64>,
    /// The column of a sheet, counted from 0.
    pub column: Option<u32>,
}

impl Place {
    pub fn file(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// The same place, on this line.
    pub fn at(&self, line: u64) -> Self {
        Self { line: Some(line), ..self.clone() }
    }

    /// A name such as `C7`, if the place is a cell of a sheet.
    pub fn cell_name(&self) -> Option<String> {
        Some(format!("{}{}", column_letters(self.column?), self.line?))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file)?;
        match (&self.sheet, self.line) {
            (Some(sheet), Some(line)) => {
                write!(f, ":{sheet}!{}", self.cell_name().unwrap_or(line.to_string()))
            }
            (Some(sheet), None) => write!(f, ":{sheet}"),
            (None, Some(line)) => write!(f, ":{line}"),
            (None, None) => Ok(()),
        }
    }
}

/// A line of a file, and the part of it to underline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Excerpt {
    pub text: String,
    pub span: Range<usize>,
}

impl Excerpt {
    /// A long line is cut to this many bytes on either side of the span's start.
    const CONTEXT_BYTES: usize = 300;

    fn around(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind(['\n', '\r']).map_or(0, |index| index + 1);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |index| start + index);
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(Self::CONTEXT_BYTES)));
        let to = text.floor_char_boundary(line_end.min(start + Self::CONTEXT_BYTES));
        let end = text.floor_char_boundary(span.end.clamp(start, to));
        Self { text: text[from..to].to_owned(), span: start - from..end - from }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemDetails {
    pub message: String,
    pub place: Option<Place>,
    pub excerpt: Option<Excerpt>,
    pub help: Option<String>,
    pub is_warning: bool,
    /// Whether the cause is how the file is laid out or read, so that mending the row at fault would not help.
    pub is_about_whole_file: bool,
}

/// An error or a warning about a config, formula, set or snapshot. It is boxed to keep every `Result` small.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem(pub Box<ProblemDetails>);

impl Problem {
    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.0.place.as_ref()?.line
    }

    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(ProblemDetails {
            message,
            place: None,
            excerpt: None,
            help: None,
            is_warning: false,
            is_about_whole_file: false,
        }))
    }

    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub fn in_file(self, file: impl Into<String>) -> Self {
        self.at(Place::file(file))
    }

    /// Adds advice on what to do next.
    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    /// Replaces the advice, unless `help` is `None`.
    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help.or(self.0.help.take());
        self
    }

    /// Adds advice, unless there is some already.
    pub fn or_help(mut self, help: impl Into<String>) -> Self {
        self.0.help.get_or_insert_with(|| help.into());
        self
    }

    /// Puts the name of the field or column that is at fault in front of the message.
    pub fn about(mut self, name: &str) -> Self {
        self.0.message = format!("{name}: {}", self.0.message);
        self
    }

    pub fn about_whole_file(mut self) -> Self {
        self.0.is_about_whole_file = true;
        self
    }

    /// Makes this a warning in place of an error.
    pub fn into_warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    /// Adds the line of `text` on which `span` starts, to be shown with the span underlined.
    pub fn quoting(mut self, text: &str, span: Range<usize>) -> Self {
        self.0.excerpt = Some(Excerpt::around(text, span));
        self
    }

    /// The cause and the advice as one sentence.
    pub fn full_message(&self) -> String {
        match &self.0.help {
            Some(help) => format!("{}; {}", self.0.message, help.replace(":\n", ": ").replace('\n', "; ")),
            None => self.0.message.clone(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.0.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.full_message())
    }
}

impl std::error::Error for Problem {}

/// The errors and the warnings of a run.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    pub errors: Capped,
    pub warnings: Capped,
}

/// The first problems of one kind, and a count of those that there was no room to list.
#[derive(Clone, Debug, Default)]
pub struct Capped {
    pub listed: Vec<Problem>,
    pub unlisted: u64,
}

impl Capped {
    pub fn total(&self) -> u64 {
        self.listed.len() as u64 + self.unlisted
    }
}

impl Problems {
    /// The errors that are listed, in the order found. Warnings are left out.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.errors.listed.iter()
    }

    /// Adds a problem, unless the same one is listed already.
    pub fn push(&mut self, problem: Problem) {
        let list = if problem.0.is_warning { &mut self.warnings } else { &mut self.errors };
        if list.listed.len() == MAX_PROBLEMS_LISTED {
            list.unlisted += 1;
        } else if !list.listed.contains(&problem) {
            list.listed.push(problem);
        }
    }

    pub fn extend(&mut self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            self.push(problem);
        }
    }

    pub fn absorb(&mut self, more: impl Into<Problems>) {
        let more = more.into();
        self.extend(more.errors.listed.into_iter().chain(more.warnings.listed));
        self.errors.unlisted += more.errors.unlisted;
        self.warnings.unlisted += more.warnings.unlisted;
    }

    /// Whether there is an error. Warnings do not count.
    pub fn has_errors(&self) -> bool {
        !self.errors.listed.is_empty()
    }

    /// As `Result::ok`, but the problems of a failure are added here, so that the work can go on and find more.
    pub fn ok_or_record<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(problems) => {
                self.absorb(problems);
                None
            }
        }
    }

    /// The value if there is no error, and otherwise these problems. With the value, any warnings are lost.
    pub fn into_result<T>(self, value: T) -> Result<T, Problems> {
        if self.has_errors() { Err(self) } else { Ok(value) }
    }

    /// Sorts the errors by their places.
    pub fn sort(&mut self) {
        self.errors.listed.sort_by(|a, b| a.0.place.cmp(&b.0.place));
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        let mut problems = Self::default();
        problems.push(problem);
        problems
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&joined(self.iter(), "\n"))
    }
}

impl std::error::Error for Problems {}
