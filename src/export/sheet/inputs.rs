//! The cells that a player types in, and the formulas that check them and fill in defaults and lookups.

use rust_xlsxwriter::{DataValidation, Formula};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::book::{Book, Content};
use super::scalar::{Grain, Scalar};
use super::translator::{row_with, spelt};
use crate::source::Roster;
use crate::spellings::Spellings;
use engine::base::names::fold_text;
use engine::base::wording::joined;
use engine::schema::{Cell, Field, Kind};

/// An error that is not `#N/A`, which stands for a blank.
const WRONG: &str = "\"?\"*1";

/// What pasted text often has in place of a space or a hyphen.
const PLAIN_FORMS: [(&str, &str); 4] =
    [("\u{a0}", " "), ("\u{200b}", ""), ("\u{2013}", "-"), ("\u{2212}", "-")];

/// An input whose row is there, and whose formula waits for every text to be known.
pub(super) struct Typed<'a> {
    pub field: &'a Field,
    pub roster: Option<Roster<'a>>,
    address: String,
}

fn note(field: &Field) -> String {
    let limits = match (&field.min, &field.max) {
        (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
        (Some(min), None) => Some(format!("at least {min}")),
        (None, max) => max.as_ref().map(|max| format!("at most {max}")),
    };
    let unit = field
        .unit
        .as_ref()
        .map(|unit| if field.is_percent() { "type 30 for 30%".to_owned() } else { format!("in {unit}") });
    let blank = if field.lookup.is_some() {
        Some("looked up if blank")
    } else {
        field.optional.then_some("may be blank")
    };
    joined(
        [field.label.clone(), field.help.clone(), limits, unit, blank.map(String::from)]
            .into_iter()
            .flatten(),
        "; ",
    )
}

fn literal(cell: &Cell, spellings: &mut Spellings) -> String {
    match cell {
        Cell::Number(number) => Scalar::number(number).text,
        Cell::Bool(flag) => Scalar::flag(*flag).text,
        Cell::Text(text) => Scalar::text(&spellings.spell(text)).text,
        _ => "NA()".to_owned(),
    }
}

/// The ways in which a player may type a text, in small letters.
fn variants(text: &str) -> Vec<String> {
    let lower = PLAIN_FORMS.iter().fold(text.to_lowercase(), |text, (from, to)| text.replace(from, to));
    let letters = [lower.clone(), lower.nfc().collect(), lower.nfd().collect(), lower.replace('ß', "ss")];
    let others = letters.iter().flat_map(|form| {
        [form.clone()].into_iter().chain([" ", "-", "_", ""].map(|mark| form.replace([' ', '-', '_'], mark)))
    });
    let all: indexmap::IndexSet<String> =
        others.filter(|variant| fold_text(variant) == fold_text(text)).collect();
    all.into_iter().collect()
}

fn substituted(formula: &str, pairs: &[(&str, &str)]) -> String {
    pairs
        .iter()
        .fold(formula.to_owned(), |inner, (from, to)| format!("SUBSTITUTE({inner},\"{from}\",\"{to}\")"))
}

/// The cells that hold a text in the forms in which it is compared.
struct Forms {
    /// In small letters.
    plain: String,
    /// With no spaces or hyphens either.
    bare: String,
    /// Spaces and hyphens only join words, but for a hyphen at an end or beside a digit.
    marks_may_count: String,
}

impl Forms {
    fn of(text: &str, book: &mut Book) -> Self {
        let plain = book.work_out(format!("LOWER(TRIM({}))", substituted(text, &PLAIN_FORMS)));
        let bare = book.work_out(substituted(&plain, &[(" ", ""), ("-", ""), ("_", "")]));
        let has_digit = joined((0..10).map(|digit| format!("ISNUMBER(FIND(\"{digit}\",{plain}))")), ",");
        let marks_may_count =
            book.work_out(format!("OR(LEFT({plain},1)=\"-\",RIGHT({plain},1)=\"-\",{has_digit})"));
        Self { plain, bare, marks_may_count }
    }
}

/// For two texts that the formula may not know, and that so have no one spelling. It has no answer where a sheet cannot tell.
pub(super) fn are_same_text(a: &Scalar, b: &Scalar, book: &mut Book) -> Scalar {
    let [a, b] = [a, b].map(|text| Forms::of(&text.text, book));
    let by_marks = format!("IF(OR({},{}),NA(),TRUE())", a.marks_may_count, b.marks_may_count);
    Scalar::atom(format!("IF({}={},TRUE(),IF({}={},{by_marks},FALSE()))", a.plain, b.plain, a.bare, b.bare))
}

fn texts(values: impl IntoIterator<Item = String>) -> Vec<Cell> {
    values.into_iter().map(|value| Cell::Text(value.into())).collect()
}

impl<'a> Typed<'a> {
    /// Adds its row. Also returns what stands for it in formulas, which `finish` must give a cell.
    pub fn new(book: &mut Book, field: &'a Field, roster: Option<Roster<'a>>) -> (Self, Scalar) {
        let list = match &field.kind {
            Kind::Bool => DataValidation::new().allow_list_strings(&["yes", "no"]).ok(),
            Kind::Choice(values) => {
                let range = book.column(
                    &format!("{} choices", field.name),
                    &field.name,
                    texts(values.iter().map(|value| value.to_string())),
                );
                Some(DataValidation::new().allow_list_formula(Formula::new(range)))
            }
            _ => None,
        };
        let start = match &field.default {
            Some(Cell::Bool(flag)) if roster.is_none() => Cell::Text(if *flag { "yes" } else { "no" }.into()),
            Some(default) if roster.is_none() => default.clone(),
            _ if field.kind.is_text() => Cell::Text("".into()),
            _ => Cell::Blank,
        };
        let address = book.push(
            &field.name,
            Content::Typed { start, list: list.map(Box::new), is_percent: field.is_percent() },
            note(field),
        );
        let bound = field
            .min
            .as_ref()
            .zip(field.max.as_ref())
            .map_or(f64::INFINITY, |(min, max)| min.to_f64().abs().max(max.to_f64().abs()));
        let scalar = Scalar::atom(book.reserve_name(&field.name))
            .known_as(if field.kind == Kind::Int { Grain::Over(1) } else { Grain::Typed }, bound);
        (Self { field, roster, address }, Scalar { is_free_text: field.kind == Kind::Text, ..scalar })
    }

    /// The one spelling of what was typed.
    fn spelling(&self, book: &mut Book, known: Vec<String>, otherwise: &str) -> String {
        let pairs: Vec<(String, String)> = known
            .iter()
            .flat_map(|text| variants(text).into_iter().map(move |typed| (typed, text.clone())))
            .collect();
        if pairs.is_empty() {
            return otherwise.to_owned();
        }
        let table = if self.field.kind == Kind::Text {
            "spellings".to_owned()
        } else {
            format!("{} choices", self.field.name)
        };
        let typed = book.column(&table, "as typed", texts(pairs.iter().map(|(typed, _)| typed.clone())));
        let meant = book.column(&table, "as meant", texts(pairs.into_iter().map(|(_, meant)| meant)));
        let Forms { plain, bare, marks_may_count } = Forms::of(&self.address, book);
        let row = book.work_out(row_with(&[(typed.clone(), Scalar::atom(&plain))]));
        let row = book.work_out(format!(
            "IF(OR({row}>0,{marks_may_count}),{row},{})",
            row_with(&[(typed, Scalar::atom(bare))])
        ));
        format!("IF({row}>0,INDEX({meant},{row}),{otherwise})")
    }

    fn checked(&self, book: &mut Book, spellings: &mut Spellings) -> String {
        let (typed, field) = (&self.address, self.field);
        let is_one_of = |words: &[&str]| {
            format!(
                "OR({})",
                joined(words.iter().map(|word| format!("LOWER(TRIM({typed}))=\"{word}\"")), ",")
            )
        };
        match &field.kind {
            Kind::Bool => format!(
                "IF(ISLOGICAL({typed}),{typed},IF({},TRUE(),IF({},FALSE(),{WRONG})))",
                is_one_of(&["yes", "true", "y", "x", "1"]),
                is_one_of(&["no", "false", "n", "0"])
            ),
            Kind::Choice(values) => {
                self.spelling(book, values.iter().map(|value| spellings.spell(value)).collect(), WRONG)
            }
            Kind::Text => {
                self.spelling(book, spellings.all().map(String::from).collect(), &format!("TRIM({typed})"))
            }
            _ => {
                let ends = [(">=", &field.min), ("<=", &field.max)].into_iter().filter_map(|(sign, end)| {
                    Some(format!("{typed}{sign}{}", Scalar::number(end.as_ref()?).text))
                });
                let tests = ends
                    .chain((field.kind == Kind::Int).then(|| format!("{typed}=INT({typed})")))
                    .chain([format!("ABS({typed})<1E15")]);
                format!("IF(ISNUMBER({typed}),IF(AND({}),{typed},{WRONG}),{WRONG})", joined(tests, ","))
            }
        }
    }

    /// `fallback` is for a blank key, and for a blank cell of the table.
    fn looked_up(
        &self,
        roster: &Roster,
        fallback: &str,
        book: &mut Book,
        spellings: &mut Spellings,
        inputs: &FxHashMap<String, Scalar>,
    ) -> String {
        let table = format!("{} lookup", self.field.name);
        let mut column = |index: usize, field: &Field| {
            book.column(
                &table,
                &field.name,
                spelt(roster.rows.iter().map(|row| row[index].clone()).collect(), spellings),
            )
        };
        let keys: Vec<(String, Scalar)> = roster
            .by
            .iter()
            .enumerate()
            .map(|(index, key)| (column(index, key), inputs[&key.name].clone()))
            .collect();
        let values = column(roster.by.len(), self.field);
        let row = book.work_out(row_with(&keys));
        let is_blank = joined(keys.iter().map(|(_, key)| format!("ISNA({})", key.text)), ",");
        format!(
            "IF(OR({is_blank}),{fallback},IF({row}=0,{WRONG},IF(ISBLANK(INDEX({values},{row})),{fallback},INDEX({values},{row}))))"
        )
    }

    pub fn finish(&self, book: &mut Book, spellings: &mut Spellings, inputs: &FxHashMap<String, Scalar>) {
        book.owner = self.field.name.clone();
        let mut when_blank = literal(&self.field.default.clone().unwrap_or(Cell::Blank), spellings);
        if let Some(roster) = &self.roster {
            when_blank = self.looked_up(roster, &when_blank, book, spellings, inputs);
        }
        let checked = self.checked(book, spellings);
        let address = book.work_out(format!("IF(TRIM({})=\"\",{when_blank},{checked})", self.address));
        book.define(&inputs[&self.field.name].text, &address);
    }
}
