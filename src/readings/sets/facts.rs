//! What a config or the command line says about a file of readings.

use super::range::CellRange;
use crate::templates::Template;
use encoding_rs::Encoding;
use engine::base::names::{fold_name, tidy};
use engine::base::wording::shell_word;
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
    /// The only sheet to read.
    pub sheet: Option<String>,
    /// The only cells to read.
    pub range: Option<CellRange>,
    /// The ranges that the config reads from the same sheet as further sets.
    pub other_ranges: Vec<CellRange>,
    /// If the table is a grid, the input whose values its headings are.
    pub across: Option<String>,
    /// From `--column`. A config has a field's `aliases` for this.
    pub columns: Vec<NamedColumn>,
    /// From `--line`. A config has a suite's `lines` for this.
    pub lines: Vec<Template>,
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
        self.sheet = later.sheet.clone().or(self.sheet.take());
        self.range = later.range.or(self.range);
        self.across = later.across.clone().or(self.across.take());
        self.columns.extend_from_slice(&later.columns);
        self.lines.extend_from_slice(&later.lines);
    }

    /// The headings that `--column` gives this name.
    pub fn headings_of(&self, name: &str) -> Vec<String> {
        let columns = self.columns.iter().filter(|column| fold_name(&column.name) == fold_name(name));
        columns.map(|column| column.heading.clone()).collect()
    }

    /// Whether these pick out other rows or lines than the config does, so that some readings may be left out.
    pub fn picks_readings(&self) -> bool {
        self.sheet.is_some() || self.range.is_some() || self.across.is_some() || !self.lines.is_empty()
    }

    /// The flags that give these settings, each with a space before it.
    pub fn as_flags(&self) -> String {
        let mut flags = vec![
            ("--encoding", self.encoding.map(|encoding| encoding.name().to_lowercase())),
            ("--decimal", self.decimal.map(|decimal| decimal.mark().to_owned())),
            ("--rows", self.rows.clone()),
            ("--sheet", self.sheet.clone()),
            ("--range", self.range.map(|range| range.to_string())),
            ("--across", self.across.clone()),
        ];
        flags.extend(self.lines.iter().map(|template| ("--line", Some(template.text().to_owned()))));
        flags.extend(
            self.columns
                .iter()
                .map(|column| ("--column", Some(format!("{}={}", column.name, column.heading)))),
        );
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some(format!(" {flag} {}", shell_word(&value?))))
            .collect()
    }
}

/// Says that the column with this heading is the input or output of this name.
#[derive(Clone, Debug)]
pub struct NamedColumn {
    pub name: String,
    pub heading: String,
}

impl std::str::FromStr for NamedColumn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=').map(|(name, heading)| (tidy(name), tidy(heading))) {
            Some((name, heading)) if !name.is_empty() && !heading.is_empty() => Ok(Self { name, heading }),
            _ => Err("write NAME=HEADING, as in damage='Dmg dealt'".to_owned()),
        }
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
