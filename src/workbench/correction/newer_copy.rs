//! Taking a newer copy of the user's file, and making their corrections again in it.

use super::carry_over::{Need, Replaced};
use super::{ORIGINALS, PastCorrection};
use crate::setup::{ReadOptions, Setup};
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{counted, listed};
use std::collections::{BTreeMap, BTreeSet};

impl Workspace {
    /// The formulas stay. So do the user's choices, unless the file cannot be read with them.
    pub(crate) fn replace_source(&mut self, name: String, bytes: &[u8]) -> Result<(), Problems> {
        let mut setup =
            self.focus.setup.clone().ok_or_else(|| Problem::new("this project has no file to replace"))?;
        let count_before = self.rows().readings.len();
        let replaced = Replaced {
            table: self.table(0).map(|table| table.text.clone()).unwrap_or_default(),
            corrections: std::mem::take(&mut setup.corrections),
        };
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
        self.correct_again(&replaced);
        let readings = counted(self.rows().readings.len(), "reading");
        self.notes.insert(0, format!("You now have {readings}. Before, you had {count_before}."));
        Ok(())
    }

    fn correct_again(&mut self, replaced: &Replaced) {
        let (mut made, mut already_made, mut not_made) = (Vec::new(), Vec::new(), Vec::new());
        // The next copy may be readable again, so what could not be tried is kept for it.
        let mut untried = Vec::new();
        let mut taken = Vec::new();
        for past in replaced.corrections_in_order() {
            let need =
                self.table(0).map_or(Need::ColumnNotFound, |table| replaced.need(past, &table, &taken));
            let mut corrected = self.copy();
            match need {
                Need::Correct(correction) if corrected.correct(&correction).is_ok() => {
                    *self = corrected;
                    let remembered = self.focus.setup.as_ref().and_then(|setup| setup.corrections.last());
                    taken.extend(remembered.filter(|last| !last.is_removed).map(|last| last.place.clone()));
                    made.push(past);
                }
                Need::AlreadyMade(place) => {
                    taken.extend(place);
                    already_made.push(past);
                }
                Need::RowNotFound => not_made.push(past),
                Need::Correct(_) | Need::ColumnNotFound => {
                    not_made.push(past);
                    untried.push(PastCorrection {
                        twins_when_set_aside: Some(replaced.twins(past)),
                        ..past.clone()
                    });
                }
            }
        }
        if let Some(setup) = &mut self.focus.setup {
            setup.corrections.append(&mut untried);
        }
        if !made.is_empty() {
            self.notes.push(format!("What you changed in {} is changed in this file too.", rows(&made)));
        }
        if !already_made.is_empty() {
            self.notes.push(format!("This file already has what you changed in {}.", rows(&already_made)));
        }
        if !not_made.is_empty() {
            let rows = rows(&not_made);
            self.notes.push(format!(
                "What you changed in {rows} could not be changed in this file. Please check it."
            ));
        }
    }
}

/// `the old rows 3 and 7`, or `the old row 3 of Monday`
fn rows(corrections: &[&PastCorrection]) -> String {
    let mut lines_by_sheet: BTreeMap<Option<&str>, BTreeSet<u64>> = BTreeMap::new();
    for past in corrections {
        lines_by_sheet.entry(past.place.sheet.as_deref()).or_default().insert(past.place.line);
    }
    let rows_of_sheet = |(sheet, lines): (&Option<&str>, &BTreeSet<u64>)| {
        let of_sheet = sheet.map(|sheet| format!(" of {sheet}")).unwrap_or_default();
        format!(
            "the old {} {}{of_sheet}",
            if lines.len() == 1 { "row" } else { "rows" },
            listed(lines, "and")
        )
    };
    listed(lines_by_sheet.iter().map(rows_of_sheet), "and")
}
