//! What a config or the command line says about a file of readings.

use encoding_rs::Encoding;
use engine::schema::{Decimal, Raw};
use serde::{Deserialize, Serialize};

/// What the config says about a file of readings.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub evidence: Option<Evidence>,
    pub credit: Option<String>,
    pub encoding: Option<&'static Encoding>,
    pub decimal: Option<Decimal>,
    /// A JSON pointer to the array of readings.
    pub rows: Option<String>,
    /// False where no row is to be passed over as a summary.
    pub summaries: Option<bool>,
    pub inputs: Vec<(String, Raw<'static>)>,
}

impl Facts {
    /// Lets what `later` says win.
    pub fn overlay(&mut self, later: &Self) {
        self.evidence = later.evidence.or(self.evidence);
        self.credit = later.credit.clone().or(self.credit.take());
        self.encoding = later.encoding.or(self.encoding);
        self.decimal = later.decimal.or(self.decimal);
        self.summaries = later.summaries.or(self.summaries);
        self.rows = later.rows.clone().or(self.rows.take());
        self.inputs.splice(..0, later.inputs.iter().cloned());
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    #[default]
    Observed,
    Documented,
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
