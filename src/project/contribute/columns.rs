//! Guesses what each column holds in the file that `init` is given.

use engine::base::names::{fold_name, tidy};
use engine::schema::{DecimalMark, REMARK_COLUMNS, has_magnitude};
use readings::Preview;
use readings::guess::{Guess, Guessed, guess, identifier};
use readings::personal::{are_timestamps, is_personal};
use std::collections::HashSet;

pub(super) struct GuessedColumn {
    /// The column's name as the file's header has it.
    pub title: String,
    pub guess: Guess,
    /// Whether the column is called `id`, and no two rows have the same value in it.
    pub is_id: bool,
    /// Whether some of its numbers are shortened, as in `8.5M`.
    pub is_abbreviated: bool,
}

impl GuessedColumn {
    pub fn can_be_output(&self) -> bool {
        self.guess.is_numeric() || self.guess.kind == Guessed::Flag
    }
}

#[derive(Default)]
pub(super) struct GuessedColumns {
    /// The columns that can be inputs or outputs.
    pub usable: Vec<GuessedColumn>,
    /// The columns of free text, e-mail addresses or timestamps. They are not read, since they may be private.
    pub private: Vec<GuessedColumn>,
    /// How many readings the guesses were made from. For a long file, these are only the first ones.
    pub reading_count: usize,
}

/// Whether a user who types `name` means the column with this title.
pub(super) fn is_called(title: &str, name: &str) -> bool {
    fold_name(title) == fold_name(name) || fold_name(&identifier(title)) == fold_name(name)
}

/// `outputs` are the names that the user gave for the outputs, if any. A file with no readings has no columns.
pub(super) fn guess_columns(
    mut preview: Preview,
    outputs: &[String],
    decimal: Option<DecimalMark>,
) -> GuessedColumns {
    let is_output = |title: &str| outputs.iter().any(|name| is_called(title, name));
    // If no outputs are named yet, numbered columns at the end of the header are taken to be tries of one.
    let last_column = preview.names.len().checked_sub(1);
    let last_stem = last_column.and_then(|column| preview.try_stem(column)).map(fold_name);
    let has_tries =
        |stem: &str| if outputs.is_empty() { last_stem == Some(fold_name(stem)) } else { is_output(stem) };
    preview.keep_readings(&|title| outputs.is_empty() || is_output(title));
    preview.merge_tries(&has_tries, &is_output);

    let mut columns = GuessedColumns { reading_count: preview.rows.len(), ..GuessedColumns::default() };
    if preview.rows.is_empty() {
        return columns;
    }
    // The responses to an online form start with a column of timestamps.
    let is_from_form = are_timestamps(&preview.cells(0));
    for (index, title) in preview.names.iter().map(|title| tidy(title)).enumerate() {
        if title.is_empty() || REMARK_COLUMNS.contains(&fold_name(&title).as_str()) {
            continue;
        }
        let mut cells = preview.cells(index);
        if is_output(&title) {
            cells = cells.iter().flat_map(|cell| split_tries(cell)).collect();
        }
        let mut guess = guess(&cells, preview.style(decimal));
        if is_from_form {
            guess.loosen();
        }
        let is_id = !is_from_form && fold_name(&title) == "id" && has_no_repeats(&cells);
        let may_be_private = !is_output(&title) && (is_personal(&cells) || (guess.is_free_text && !is_id));
        let is_abbreviated = cells.iter().any(|cell| has_magnitude(cell));
        let column = GuessedColumn { title, guess, is_id, is_abbreviated };
        if may_be_private {
            columns.private.push(column);
        } else {
            columns.usable.push(column);
        }
    }
    columns
}

/// The values in a cell that may hold several tries, as `12; 14` and `[12, 14]` do.
fn split_tries(cell: &str) -> impl Iterator<Item = String> {
    let separator = if cell.starts_with('[') { ',' } else { ';' };
    cell.trim_start_matches('[').trim_end_matches(']').split(separator).map(tidy)
}

/// Blank cells do not count as repeats.
fn has_no_repeats(cells: &[String]) -> bool {
    let mut seen = HashSet::new();
    cells.iter().filter(|cell| !cell.is_empty()).all(|cell| seen.insert(cell))
}
