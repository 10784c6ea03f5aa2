//! Which of a file's columns `init` declares.

use engine::base::names::fold_name;
use readings::{GuessedColumn, Preview, Wanted};

#[derive(Default)]
pub(super) struct SortedColumns {
    /// The columns that can be inputs or outputs.
    pub usable: Vec<GuessedColumn>,
    /// The columns of free text, e-mail addresses or timestamps. They are not read, since they may be private.
    pub private: Vec<GuessedColumn>,
    /// The titles that several columns have. None of those can be read.
    pub repeated: Vec<String>,
    /// The JSON keys that hold objects or irregular lists.
    pub nested: Vec<String>,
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
        sorted
    }
}
