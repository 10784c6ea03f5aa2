//! Which of a file's columns `init` declares.

use engine::base::names::fold_name;
use engine::schema::REMARK_COLUMNS;
use readings::guess::identifier;
use readings::{Derived, GuessedColumn, Preview, Wanted};
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct SortedColumns {
    /// The columns that can be inputs or outputs.
    pub usable: Vec<GuessedColumn>,
    /// The columns of free text, e-mail addresses or timestamps. They are not read, since they may be private.
    pub private: Vec<GuessedColumn>,
    /// The columns that follow from an output, such as its average. They are not read.
    pub derived: Vec<(GuessedColumn, Derived)>,
    /// The titles that several columns have. None of those can be read.
    pub repeated: Vec<String>,
    /// The JSON keys that hold objects or irregular lists.
    pub nested: Vec<String>,
    /// The columns that the user has marked as unused.
    pub unused: Vec<GuessedColumn>,
    /// The names that the user has chosen for columns, by their titles.
    pub chosen_names: HashMap<String, String>,
}

impl SortedColumns {
    /// A file with no readings has no columns.
    pub fn of(preview: &Preview, wanted: &Wanted) -> Self {
        let mut sorted = Self::default();
        if preview.rows.is_empty() {
            return sorted;
        }
        for column in preview.guessed_columns(wanted).into_iter().filter(|column| !column.is_remark()) {
            let has_title = |other: &String| fold_name(other) == fold_name(&column.title);
            if wanted.outputs.iter().any(|output| column.is_called(&output.name)) {
                // An output that is there twice is declared once, and is refused when the file is read.
                if !sorted.usable.iter().any(|other| has_title(&other.title)) {
                    sorted.usable.push(column);
                }
            } else if column.is_repeated {
                if !sorted.repeated.iter().any(has_title) {
                    sorted.repeated.push(column.title);
                }
            } else if column.is_nested {
                sorted.nested.push(column.title);
            } else if column.is_personal
                || (column.guess.is_free_text && !column.is_id && !column.is_named_by_user)
            {
                sorted.private.push(column);
            } else {
                sorted.usable.push(column);
            }
        }
        sorted.set_derived_columns_aside(preview, wanted);
        sorted
    }

    /// The name that formulas are to use for each usable column. If it would match another column, it gets a number,
    /// as in `hp_2`.
    pub fn names_in_formulas(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for column in &self.usable {
            let titles = self.usable.iter().map(|column| fold_name(&column.title));
            let mut taken: Vec<String> = titles.filter(|title| *title != fold_name(&column.title)).collect();
            taken.extend(names.iter().map(|name| fold_name(name)));
            taken.extend(REMARK_COLUMNS.map(fold_name));

            let plain_name = identifier(self.chosen_names.get(&column.title).unwrap_or(&column.title));
            let mut name = plain_name.clone();
            let mut number = 1;
            while taken.contains(&fold_name(&name)) {
                number += 1;
                name = format!("{plain_name}_{number}");
            }
            names.push(name);
        }
        names
    }

    fn set_derived_columns_aside(&mut self, preview: &Preview, wanted: &Wanted) {
        let is_output =
            |column: &GuessedColumn| wanted.outputs.iter().any(|output| column.is_called(&output.name));
        let may_be_derived =
            |column: &GuessedColumn| !is_output(column) && !column.is_named_by_user && !column.is_id;
        let inputs: Vec<&GuessedColumn> =
            self.usable.iter().filter(|column| may_be_derived(column)).collect();
        let mut reasons = vec![None; inputs.len()];
        for output in self.usable.iter().filter(|column| is_output(column) && column.guess.is_numeric()) {
            // The other outputs may be tries of the same thing.
            let other_outputs =
                self.usable.iter().filter(|other| is_output(other) && other.title != output.title);
            let columns: Vec<&GuessedColumn> = inputs.iter().copied().chain(other_outputs).collect();
            for (reason, derived) in reasons.iter_mut().zip(preview.derived_from(output, &columns)) {
                *reason = reason.or(derived);
            }
        }
        // A suite needs some input.
        if reasons.iter().all(Option::is_some) {
            return;
        }
        let mut reasons = reasons.into_iter();
        for column in std::mem::take(&mut self.usable) {
            match if may_be_derived(&column) { reasons.next().flatten() } else { None } {
                Some(derived) => self.derived.push((column, derived)),
                None => self.usable.push(column),
            }
        }
    }
}
