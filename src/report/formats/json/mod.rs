//! JSON for programs, and the parts that several commands' JSON shares. Keys are only ever added.
//!
//! A field with `#[serde(flatten)]` puts its keys straight into the object that holds it.

mod odds;
mod outputs;
mod problems;
mod readings;
mod values;

pub use odds::{GroupJson, OddsJson};
pub use outputs::OutputsJson;
pub use problems::ProblemsJson;
pub use readings::{
    GradeJson, ObservedJson, PlaceJson, PossibleValuesJson, ReadingJson, ValueJson, counts_by_evidence,
};
pub use values::{CellJson, Float, Object, is_false};

use engine::base::escape::SafeJson;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use std::io::{self, Write};

/// The version of the JSON's layout, which every document gives as its first key.
pub const FORMAT: u32 = 1;

/// Writes an object that has `"format"` and then the keys of `body`.
pub fn write(body: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        format: u32,
        #[serde(flatten)]
        body: T,
    }

    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, SafeJson(PrettyFormatter::new()));
    Document { format: FORMAT, body }.serialize(&mut serializer)?;
    writeln!(out)
}

type WriteBody<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// The whole JSON of any command, ready to be written.
pub struct JsonDocument<'a>(WriteBody<'a>);

impl<'a> JsonDocument<'a> {
    pub(crate) fn new(body: impl Serialize + 'a) -> Self {
        Self(Box::new(move |out| write(&body, out)))
    }

    /// A document whose only key after `"format"` is `"results"`.
    pub(crate) fn of_results<T: Serialize + 'a>(results: Vec<T>) -> Self {
        #[derive(Serialize)]
        struct Results<T> {
            results: Vec<T>,
        }

        Self::new(Results { results })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        (self.0)(out)
    }
}
