//! What the user chose for a file, and what came of that. The app stores this, so a change needs a new format.

use super::options::ReadOptions;
use crate::correction::PastCorrection;
use crate::notices::Notice;
use engine::base::names::fold_name;
use readings::Evidence;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    /// The file's own name.
    pub name: String,
    /// Where it is in the project.
    pub path: String,
    pub options: ReadOptions,
    #[tsify(type = r#""observed" | "documented" | "synthetic""#)]
    pub evidence: Evidence,
    /// Whether the game rounds the outputs for display.
    pub is_shown: bool,
    /// Only the user's own choices. The other columns are guessed.
    pub marks: Vec<Mark>,
    /// The suite's name on the page.
    pub title: Option<String>,
    /// The edits to rows, to make again in a newer copy of the file.
    pub corrections: Vec<PastCorrection>,
    /// How the file was read before the first of them made it plain.
    pub original_options: Option<ReadOptions>,

    /// How each column is read. This and the fields below are results.
    pub columns: Vec<Column>,
    /// The titles of the columns that cannot be read, since they are repeated or hold nested JSON.
    pub unreadable_columns: Vec<String>,
    /// Why there is no project yet.
    pub notices: Vec<Notice>,
    /// The formula that was written for the user to replace.
    pub placeholder: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    Input,
    Output,
    Unused,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Mark {
    pub title: String,
    pub role: Option<Use>,
    pub name: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    pub title: String,
    pub role: Use,
    /// What formulas call it.
    pub name: Option<String>,
    /// Its type, as a config names it.
    pub kind: String,
    pub examples: Vec<String>,
    pub can_be_output: bool,
    /// Whether the sheet works it out, so that it may be its author's theory.
    pub is_computed: bool,
    /// Why it was left unused, or why to think twice about it.
    pub remark: Option<String>,
}

impl Setup {
    pub fn for_file(name: String, evidence: Evidence) -> Self {
        Self { path: format!("fixtures/{name}"), name, evidence, ..Self::default() }
    }

    pub fn outputs(&self) -> Vec<String> {
        let outputs = self.marks.iter().filter(|mark| mark.role == Some(Use::Output));
        outputs.map(|mark| mark.title.clone()).collect()
    }

    pub fn leaves_unused(&self, heading: &str) -> bool {
        self.columns
            .iter()
            .any(|column| column.role == Use::Unused && fold_name(&column.title) == fold_name(heading))
    }

    pub(super) fn mark_of(&self, title: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| fold_name(&mark.title) == fold_name(title))
    }

    /// Turns today's guesses into choices, so that they hold for a file that is laid out otherwise.
    pub fn keep_guesses(&mut self) {
        let mark = |column: &Column| Mark {
            title: column.title.clone(),
            role: Some(column.role),
            name: self.mark_of(&column.title).and_then(|mark| mark.name.clone()),
        };
        if !self.columns.is_empty() {
            self.marks = self.columns.iter().map(mark).collect();
        }
    }
}
