//! Taking a newer copy of the user's file, and making their corrections again in it.

use super::{ORIGINALS, PastCorrection};
use crate::setup::{ReadOptions, Setup};
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{counted, listed};
use std::collections::BTreeSet;

impl Workspace {
    /// The formulas stay. So do the user's choices, unless the file cannot be read with them.
    pub(crate) fn replace_source(&mut self, name: String, bytes: &[u8]) -> Result<(), Problems> {
        let mut setup =
            self.focus.setup.clone().ok_or_else(|| Problem::new("this project has no file to replace"))?;
        let count_before = self.rows().readings.len();
        let corrections = std::mem::take(&mut setup.corrections);
        // They may hold what the user has since taken out, such as a private column.
        self.contents.retain(|path, _| !path.starts_with(ORIGINALS));
        self.set_file(setup.path.clone(), None);
        if let Some(original) = setup.original_options.take() {
            // These two can also be changed after the file was made plain.
            let ReadOptions { across, decimal, .. } = setup.options;
            setup.options = ReadOptions { across, decimal: decimal.or(original.decimal.clone()), ..original };
        }
        let setup = Setup { path: format!("fixtures/{name}"), name, ..setup };
        self.write(&setup.path, bytes);

        let mut as_before = self.copy();
        as_before.set_up(setup.clone())?;
        if as_before.suite().is_some() {
            *self = as_before;
        } else {
            self.set_up_afresh(setup)?;
            self.notes.push(
                "This file is not laid out as the old one was. Check its table and columns.".to_owned(),
            );
        }
        self.correct_again(&corrections);
        let readings = counted(self.rows().readings.len(), "reading");
        self.notes.insert(0, format!("You now have {readings}. Before, you had {count_before}."));
        Ok(())
    }

    fn correct_again(&mut self, corrections: &[PastCorrection]) {
        let mut made = BTreeSet::new();
        let mut not_made = BTreeSet::new();
        for past in corrections {
            let correction = self.table(0).ok().and_then(|table| past.for_table(&table));
            let mut corrected = self.copy();
            if correction.is_some_and(|correction| corrected.correct(&correction).is_ok()) {
                *self = corrected;
                made.insert(past.line);
            } else {
                not_made.insert(past.line);
            }
        }
        if !made.is_empty() {
            self.notes.push(format!("What you changed in {} is changed in this file too.", rows(&made)));
        }
        if !not_made.is_empty() {
            self.notes.push(format!(
                "What you changed in {} was not changed again. This file has that change already, or has other values there.",
                rows(&not_made)
            ));
        }
    }
}

/// `the old rows 3 and 7`
fn rows(lines: &BTreeSet<u64>) -> String {
    format!("the old {} {}", if lines.len() == 1 { "row" } else { "rows" }, listed(lines, "and"))
}
