//! Writing the rows of sets and tables.

use engine::base::escape::csv_cell;
use engine::base::names::tidy;
use engine::base::wording::joined;
use engine::number::Number;

/// One row, with its line end. Every line break in it is a `\n`.
pub fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    joined(cells.into_iter().map(|text| cell(text.as_ref())), ",") + "\n"
}

fn cell(text: &str) -> String {
    let mut text = tidy(text);
    // A space in front keeps a spreadsheet from running the text as a formula, and `check` trims it off again.
    if text.starts_with(['=', '+', '-', '@']) && text.parse::<Number>().is_err() {
        text.insert(0, ' ');
    }
    csv_cell(&text, b',').into_owned()
}
