//! Mistakes in what the user gave us, as data. Only the reports print them.

use super::limits::PROBLEMS_LISTED;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// Where a reading or a mistake is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub sheet: Option<String>,
    pub line: Option<u64>,
    /// The column of a sheet, from 0.
    pub column: Option<u32>,
}

impl Place {
    pub fn file(file: impl Into<String>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    pub fn at(&self, line: u64) -> Self {
        Self { line: Some(line), ..self.clone() }
    }

    /// `C7`, where the place is a cell of a sheet.
    pub fn cell(&self) -> Option<String> {
        let (mut letters, mut rest) = (String::new(), u64::from(self.column?) + 1);
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        Some(format!("{letters}{}", self.line?))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file)?;
        match (&self.sheet, self.line) {
            (Some(sheet), Some(line)) => write!(f, ":{sheet}!{}", self.cell().unwrap_or(line.to_string())),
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Details {
    pub message: String,
    pub place: Option<Place>,
    pub excerpt: Option<Excerpt>,
    pub help: Option<String>,
    pub is_warning: bool,
}

/// Something in a config, formula, set or snapshot that cannot be used, with its place and cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem(pub Box<Details>);

impl Problem {
    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line at fault, from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.0.place.as_ref()?.line
    }

    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { message, place: None, excerpt: None, help: None, is_warning: false }))
    }

    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub fn in_file(self, file: impl Into<String>) -> Self {
        self.at(Place::file(file))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help.or(self.0.help.take());
        self
    }

    /// Says which field or column the cause is about.
    pub fn about(mut self, name: &str) -> Self {
        self.0.message = format!("{name}: {}", self.0.message);
        self
    }

    pub fn warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    /// Quotes the line of `text` on which `span` starts, cut down to the part around it.
    pub fn quoting(mut self, text: &str, span: Range<usize>) -> Self {
        const REACH: usize = 300;
        let start = text.floor_char_boundary(span.start);
        let from = text[..start].rfind(['\n', '\r']).map_or(0, |index| index + 1);
        let to = text[start..].find(['\n', '\r']).map_or(text.len(), |index| start + index);
        let from = text.floor_char_boundary(from.max(start.saturating_sub(REACH)));
        let to = text.floor_char_boundary(to.min(start + REACH));
        let end = text.floor_char_boundary(span.end.clamp(start, to));
        self.0.excerpt = Some(Excerpt { text: text[from..to].to_owned(), span: start - from..end - from });
        self
    }

    /// The cause and the advice as one sentence.
    pub fn full_message(&self) -> String {
        match &self.0.help {
            Some(help) => format!("{}; {help}", self.0.message),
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

/// The first hundred problems of a run, and a count of the rest.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    pub errors: Capped,
    pub warnings: Capped,
}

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
    /// The problems, in the order found.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.errors.listed.iter()
    }

    pub fn push(&mut self, problem: Problem) {
        let list = if problem.0.is_warning { &mut self.warnings } else { &mut self.errors };
        if list.listed.len() == PROBLEMS_LISTED {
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

    pub fn absorb(&mut self, other: impl Into<Problems>) {
        let other = other.into();
        self.extend(other.errors.listed.into_iter().chain(other.warnings.listed));
        self.errors.unlisted += other.errors.unlisted;
        self.warnings.unlisted += other.warnings.unlisted;
    }

    pub fn any(&self) -> bool {
        !self.errors.listed.is_empty()
    }

    /// The value, with any failure kept here so that the work can go on.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|failure| self.absorb(failure)).ok()
    }

    pub fn or<T>(self, value: T) -> Result<T, Problems> {
        if self.any() { Err(self) } else { Ok(value) }
    }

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
        f.write_str(&super::wording::joined(self.iter(), "\n"))
    }
}

impl std::error::Error for Problems {}
