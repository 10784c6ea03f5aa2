//! Lets a person see which columns a new suite will read, and overrule that.

use super::init::SuiteBuilder;
use engine::base::names::fold_name;
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use readings::GuessedColumn;

pub struct ColumnSummary<'a> {
    pub column: &'a GuessedColumn,
    /// What formulas will call it. A column that is not read has no name.
    pub name: Option<String>,
    /// Why it is not read, unless that was the user's choice.
    pub reason: Option<&'static str>,
}

impl SuiteBuilder {
    /// The columns that could be read, in the file's order.
    pub fn column_summaries(&self) -> Vec<ColumnSummary<'_>> {
        let columns = &self.columns;
        let read = |(column, name)| ColumnSummary { column, name: Some(name), reason: None };
        let unread = |column, reason| ColumnSummary { column, name: None, reason };
        let mut summaries: Vec<_> =
            columns.usable.iter().zip(columns.names_in_formulas()).map(read).collect();
        for column in &columns.private {
            let reason = if column.is_personal {
                "it holds e-mail addresses or times"
            } else {
                "it looks like names or comments"
            };
            summaries.push(unread(column, Some(reason)));
        }
        summaries
            .extend(columns.derived.iter().map(|(column, derived)| unread(column, Some(derived.reason()))));
        summaries.extend(columns.unused.iter().map(|column| unread(column, None)));
        let titles = self.preview.titles();
        summaries.sort_by_key(|summary| titles.iter().position(|title| *title == summary.column.title));
        summaries
    }

    /// The titles that several columns have, and those of nested JSON. Such columns cannot be read.
    pub fn unreadable_columns(&self) -> impl Iterator<Item = &String> {
        self.columns.repeated.iter().chain(&self.columns.nested)
    }

    /// Reads the column even if it looks private, or seems to follow from an output.
    pub fn read_column(&mut self, title: &str) {
        let columns = &mut self.columns;
        columns.usable.extend(columns.private.extract_if(.., |column| column.title == title));
        let derived = columns.derived.extract_if(.., |(column, _)| column.title == title);
        columns.usable.extend(derived.map(|(column, _)| column));
    }

    pub fn leave_column_unused(&mut self, title: &str) {
        self.read_column(title);
        let columns = &mut self.columns;
        columns.unused.extend(columns.usable.extract_if(.., |column| column.title == title));
    }

    /// Refuses the title of another column, since both would then answer to it.
    pub fn name_column(&mut self, title: &str, name: &str) -> Result<(), Problem> {
        let is_taken = |other: &String| other != title && fold_name(other) == fold_name(name);
        if self.preview.titles().iter().chain(self.columns.chosen_names.values()).any(is_taken) {
            return Err(Problem::new(format!("another column is called {}", quoted(name))));
        }
        self.columns.chosen_names.insert(title.to_owned(), name.to_owned());
        Ok(())
    }
}
