//! The trait that Lua, commands and library users' own Rust all implement.

use super::answer_log::AnswerLog;
use engine::schema::{AsJson, Cell};
use std::fmt::Display;

/// A formula version that is not a `.formula` file.
///
/// It is given a suite's readings in batches, in file order, and gives one answer for each, in the
/// same order. A hidden input, such as `30..33`, arrives as one reading for each of its values.
pub trait Version: Send {
    /// Answers a batch. Answers may lag behind their readings, as long as `finish` gives the rest.
    ///
    /// An `Err` stops the whole version, and is reported as a problem. For one reading that has no
    /// answer, use [`Answers::push_error`].
    fn predict(&mut self, readings: &[Inputs], answers: &mut Answers) -> Result<(), String>;

    /// Called after the last batch, to give any answers still owed.
    fn finish(&mut self, _answers: &mut Answers) -> Result<(), String> {
        Ok(())
    }
}

/// The inputs of one reading, or the fields of one item of a list, with defaults and lookups filled in.
///
/// Each getter gives `None` where the name is unknown, blank, or of another type.
#[derive(Clone, Debug)]
pub struct Inputs(pub(crate) Vec<(String, Cell)>);

impl Inputs {
    fn get(&self, name: &str) -> Option<&Cell> {
        self.0.iter().find(|(input, _)| input == name).map(|(_, cell)| cell)
    }

    /// Appends the reading as a line of JSON, which is how a command version receives it.
    #[doc(hidden)]
    pub fn write_line(&self, line: &mut Vec<u8>) {
        // Writing to memory cannot fail.
        let _ = serde_json::to_writer(&mut *line, &AsJson(&self.0[..]));
        line.push(b'\n');
    }

    /// A number, as the nearest `f64`.
    pub fn number(&self, name: &str) -> Option<f64> {
        if let Cell::Number(number) = self.get(name)? { Some(number.to_f64()) } else { None }
    }

    /// A whole number.
    pub fn integer(&self, name: &str) -> Option<i64> {
        if let Cell::Number(number) = self.get(name)? { number.to_i64() } else { None }
    }

    /// A `bool` input.
    pub fn flag(&self, name: &str) -> Option<bool> {
        if let Cell::Bool(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    /// A text, or a choice as the config spells it.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Cell::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    /// The items of a list. An item that is not a record has its value under the name `"value"`.
    pub fn list(&self, name: &str) -> Option<Vec<Inputs>> {
        let item = |cell: &Cell| match cell {
            Cell::Record(fields) => Self(fields.to_vec()),
            _ => Self(vec![("value".to_owned(), cell.clone())]),
        };
        if let Cell::List(items) = self.get(name)? { Some(items.iter().map(item).collect()) } else { None }
    }
}

/// Where a [`Version`] puts its answers.
#[derive(Debug)]
pub struct Answers(pub(super) AnswerLog);

impl Answers {
    /// Answers the next reading with a value for each output.
    ///
    /// A value is read from the text that it displays as, so integers, floats, `bool`s and exact
    /// fractions such as `"1/3"` all work.
    pub fn push<N: AsRef<str>, V: Display>(&mut self, outputs: impl IntoIterator<Item = (N, V)>) {
        let members =
            outputs.into_iter().map(|(name, value)| (name.as_ref().to_owned(), value.to_string().into()));
        self.0.push(serde_json::Value::Object(members.collect()).to_string().as_bytes());
    }

    /// Answers the next reading with the reason why it has no values. It is graded error.
    pub fn push_error(&mut self, reason: impl Display) {
        self.push([("error", reason)]);
    }
}

/// These methods are for versions that run as other programs, and are not part of the public interface.
#[doc(hidden)]
impl Answers {
    /// Takes a line of JSON that the program wrote.
    pub fn push_line(&mut self, line: &[u8]) {
        self.0.push(line);
    }

    /// Why an answer was refused, if one was.
    pub fn failure(&self) -> Option<&str> {
        self.0.failure()
    }

    /// If some answers are still owed, the message to give should no more of them come.
    pub fn shortfall(&self) -> Option<String> {
        self.0.shortfall()
    }
}
