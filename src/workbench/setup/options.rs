//! The flags of `init` that say how to read a file.

use engine::base::problem::Problem;
use engine::files::encoding_named;
use readings::Facts;
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::str::FromStr;
use tsify::Tsify;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ReadOptions {
    pub encoding: Option<String>,
    pub decimal: Option<String>,
    pub rows: Option<String>,
    pub sheet: Option<String>,
    pub range: Option<String>,
    pub across: Option<String>,
    pub line: Option<String>,
}

impl ReadOptions {
    pub fn of(facts: &Facts) -> Self {
        Self {
            encoding: facts.encoding.map(|encoding| encoding.name().to_lowercase()),
            decimal: facts.decimal.map(|decimal| decimal.mark().to_owned()),
            rows: facts.rows.clone(),
            sheet: facts.sheet.clone(),
            range: facts.range.map(|range| range.to_string()),
            across: facts.across.clone(),
            line: facts.lines.first().map(|template| template.text().to_owned()),
        }
    }

    pub fn facts(&self) -> Result<Facts, Problem> {
        Ok(Facts {
            encoding: self.encoding.as_deref().map(encoding_named).transpose().map_err(Problem::new)?,
            decimal: parsed(&self.decimal)?,
            rows: self.rows.clone(),
            sheet: self.sheet.clone(),
            range: parsed(&self.range)?,
            across: self.across.clone(),
            lines: Vec::from_iter(parsed(&self.line)?),
            ..Facts::default()
        })
    }

    pub fn picks_same_table_as(&self, other: &Self) -> bool {
        (&self.rows, &self.sheet, &self.range, &self.line)
            == (&other.rows, &other.sheet, &other.range, &other.line)
    }
}

fn parsed<T: FromStr<Err: Display>>(text: &Option<String>) -> Result<Option<T>, Problem> {
    text.as_deref().map(str::parse).transpose().map_err(|error: T::Err| Problem::new(error.to_string()))
}
