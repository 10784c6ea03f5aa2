//! What a config or the command line says about a file of readings.

use encoding_rs::Encoding;
use engine::schema::{DateOrder, DecimalMark, RawCell};
use serde::{Deserialize, Serialize};

/// The settings of one set. A field is `None` where nobody has set it.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub evidence: Option<Evidence>,
    pub credit: Option<String>,
    pub encoding: Option<&'static Encoding>,
    pub decimal: Option<DecimalMark>,
    pub dates: Option<DateOrder>,
    /// Where a JSON file has its array of readings, such as `/data/heroes`.
    pub rows: Option<String>,
    /// Whether a row may be skipped as a summary of the rows above it. By default it may.
    pub summaries: Option<bool>,
    /// Values for inputs that the file leaves blank, by name. If a name comes twice, the first value is used.
    pub inputs: Vec<(String, RawCell<'static>)>,
}

impl Facts {
    /// Replaces each setting that `later` has too, and keeps the others.
    pub fn overlay(&mut self, later: &Self) {
        self.evidence = later.evidence.or(self.evidence);
        self.credit = later.credit.clone().or(self.credit.take());
        self.encoding = later.encoding.or(self.encoding);
        self.decimal = later.decimal.or(self.decimal);
        self.dates = later.dates.or(self.dates);
        self.summaries = later.summaries.or(self.summaries);
        self.rows = later.rows.clone().or(self.rows.take());
        self.inputs.splice(..0, later.inputs.iter().cloned());
    }
}

/// Where a set's values come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Somebody saw them in the game.
    #[default]
    Observed,
    /// They were copied from a source such as a guide or a wiki.
    Documented,
    /// They were computed or made up.
    Synthetic,
}

impl Evidence {
    pub const ALL: [Self; 3] = [Self::Observed, Self::Documented, Self::Synthetic];

    pub fn name(self) -> &'static str {
        match self {
            Self::Observed => "observed",
            Self::Documented => "documented",
            Self::Synthetic => "synthetic",
        }
    }
}
