//! Compares typed texts in a sheet as the engine would, to which `Fire-Ball` is `fire ball` but `A-` is not `A`.

use super::book::Book;
use super::scalar::{NO_ANSWER, Scalar};
use super::tables::{SearchKey, row_number};
use engine::base::names::fold_text;
use engine::base::wording::joined;
use engine::schema::Cell;
use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

/// Characters that pasted text often has, each with what it stands for: a space that does not break, a space with
/// no width, a dash and a minus sign.
const LOOKALIKES: [(&str, &str); 4] =
    [("\u{a0}", " "), ("\u{200b}", ""), ("\u{2013}", "-"), ("\u{2212}", "-")];

/// A formula for the text with each of these replacements made.
fn substituted(text: &str, replacements: &[(&str, &str)]) -> String {
    let mut formula = text.to_owned();
    for (from, to) in replacements {
        formula = format!("SUBSTITUTE({formula},\"{from}\",\"{to}\")");
    }
    formula
}

/// The addresses of the working cells that hold a text in the forms in which it is compared.
struct TextForms {
    /// The text trimmed, in small letters, and without lookalikes.
    lowered: String,
    /// The same with no separators, which are spaces, hyphens and underscores.
    without_separators: String,
    /// Whether the text has a digit, or a hyphen at one end. Otherwise its separators only join words, and mean nothing.
    separators_may_matter: String,
}

impl TextForms {
    fn add(book: &mut Book, text: &str) -> Self {
        let lowered = book.working_cell(format!("LOWER(TRIM({}))", substituted(text, &LOOKALIKES)));
        let without_separators = book.working_cell(substituted(&lowered, &[(" ", ""), ("-", ""), ("_", "")]));
        let has_digit =
            joined(('0'..='9').map(|digit| format!("ISNUMBER(FIND(\"{digit}\",{lowered}))")), ",");
        let separators_may_matter =
            book.working_cell(format!("OR(LEFT({lowered},1)=\"-\",RIGHT({lowered},1)=\"-\",{has_digit})"));
        Self { lowered, without_separators, separators_may_matter }
    }
}

/// A formula for whether two texts are the same, where neither need be one that the formula knows. It has no answer
/// if they differ only in separators that may matter, since a sheet cannot tell whether those do.
pub(super) fn are_same_text(book: &mut Book, left: &str, right: &str) -> String {
    let left = TextForms::add(book, left);
    let right = TextForms::add(book, right);
    let are_identical = format!("{}={}", left.lowered, right.lowered);
    let have_same_letters = format!("{}={}", left.without_separators, right.without_separators);
    let is_in_doubt = format!("OR({},{})", left.separators_may_matter, right.separators_may_matter);
    format!("IF({are_identical},TRUE(),IF({have_same_letters},IF({is_in_doubt},{NO_ANSWER},TRUE()),FALSE()))")
}

/// The ways in which a player may type the text, in small letters.
fn ways_to_type(text: &str) -> IndexSet<String> {
    let mut lowered = text.to_lowercase();
    for (from, to) in LOOKALIKES {
        lowered = lowered.replace(from, to);
    }
    let mut ways = IndexSet::new();
    for form in
        [lowered.clone(), lowered.nfc().collect(), lowered.nfd().collect(), lowered.replace('ß', "ss")]
    {
        ways.insert(form.clone());
        ways.extend([" ", "-", "_", ""].map(|separator| form.replace([' ', '-', '_'], separator)));
    }
    ways.retain(|way| fold_text(way) == fold_text(text));
    ways
}

/// A formula that gives the one of the `known` texts that was typed at this address, or else `otherwise`. The ways
/// to type each go onto the sheet of `table`.
pub(super) fn known_spelling(
    book: &mut Book,
    address: &str,
    known: &[String],
    table: &str,
    otherwise: &str,
) -> String {
    let mut as_typed = Vec::new();
    let mut as_meant = Vec::new();
    for text in known {
        for way in ways_to_type(text) {
            as_typed.push(Cell::Text(way.into()));
            as_meant.push(Cell::Text(text.as_str().into()));
        }
    }
    if as_typed.is_empty() {
        return otherwise.to_owned();
    }
    let as_typed = book.table_column(table, "as typed", as_typed);
    let as_meant = book.table_column(table, "as meant", as_meant);
    let forms = TextForms::add(book, address);
    let row_of = |form: &str| row_number(&[SearchKey { range: as_typed.clone(), value: Scalar::atom(form) }]);
    let first_try = book.working_cell(row_of(&forms.lowered));
    let second_try = row_of(&forms.without_separators);
    let row = book.working_cell(format!(
        "IF(OR({first_try}>0,{}),{first_try},{second_try})",
        forms.separators_may_matter
    ));
    format!("IF({row}>0,INDEX({as_meant},{row}),{otherwise})")
}
