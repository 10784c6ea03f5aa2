//! The columns of a file that `init` is given, and their lines in the config.

use std::collections::HashSet;

use crate::base::names::{fold, tidy};
use crate::base::wording::joined;
use crate::readings::Preview;
use crate::readings::guess::{Guess, Guessed, guess, identifier, toml_text};
use crate::readings::personal::{is_comment, is_personal, is_timestamp};
use crate::schema::{Decimal, REMARK_COLUMNS, has_magnitude};

pub(super) struct Column {
    pub title: String,
    guess: Guess,
    pub names_readings: bool,
    /// Its numbers are cut short, as in `8.5M`.
    is_abbreviated: bool,
}

/// Whether the user, typing `name`, means the column with this title.
pub(super) fn is_called(title: &str, name: &str) -> bool {
    fold(title) == fold(name) || fold(&identifier(title)) == fold(name)
}

/// The values of cells that may hold several tries.
fn each_try(cells: &[String]) -> Vec<String> {
    cells
        .iter()
        .flat_map(|cell| {
            cell.trim_start_matches('[').trim_end_matches(']').split(if cell.starts_with('[') {
                ','
            } else {
                ';'
            })
        })
        .map(tidy)
        .collect()
}

/// The columns that may be inputs or outputs, and the titles of those that are left out as personal.
pub(super) fn columns(
    mut preview: Preview,
    outputs: &[String],
    decimal: Option<Decimal>,
) -> (Vec<Column>, Vec<String>) {
    let is_output = |title: &str| outputs.iter().any(|name| is_called(title, name));
    let last_tried = preview.names.len().checked_sub(1).and_then(|last| preview.try_stem(last)).map(fold);
    preview.merge_tries(
        &|stem| if outputs.is_empty() { last_tried == Some(fold(stem)) } else { is_output(stem) },
        &is_output,
    );
    let all = 0..preview.names.len();
    let seen: Vec<usize> = all.clone().filter(|column| is_output(&preview.names[*column])).collect();
    let labelled = preview.keep_readings(&if seen.is_empty() { all.collect() } else { seen });
    let is_form = preview.names.first().is_some_and(|title| is_timestamp(title, &preview.cells(0)));
    let (mut columns, mut personal) = (Vec::new(), Vec::new());
    for (index, title) in preview.names.iter().map(|title| tidy(title)).enumerate() {
        let cells = if is_output(&title) { each_try(&preview.cells(index)) } else { preview.cells(index) };
        let mut guess = guess(&cells, preview.style(decimal));
        let is_free_text = is_form && is_comment(&title) && !guess.is_numeric();
        if REMARK_COLUMNS.contains(&fold(&title).as_str()) {
            continue;
        }
        if !is_output(&title) && is_personal(&title, &cells) {
            personal.push(title);
        } else if !title.is_empty() && !is_free_text {
            if is_form || (labelled.contains(&index) && matches!(guess.kind, Guessed::Choice(_))) {
                guess.loosen();
            }
            let named: Vec<&String> = cells.iter().filter(|cell| !cell.is_empty()).collect();
            let is_unique = named.iter().collect::<HashSet<_>>().len() == named.len();
            let names_readings = !is_form && is_unique && ["id", "name"].contains(&fold(&title).as_str());
            columns.push(Column {
                is_abbreviated: cells.iter().any(|cell| has_magnitude(cell)),
                title,
                guess,
                names_readings,
            });
        }
    }
    (if preview.rows.is_empty() { Vec::new() } else { columns }, personal)
}

impl Guess {
    fn is_numeric(&self) -> bool {
        matches!(self.kind, Guessed::Whole | Guessed::Number)
    }

    /// For a column that may yet be given values unlike those so far.
    fn loosen(&mut self) {
        match self.kind {
            Guessed::Whole => self.kind = Guessed::Number,
            Guessed::Choice(_) => self.kind = Guessed::Text,
            _ => {}
        }
        self.has_blanks = true;
    }
}

impl Column {
    pub fn is_numeric(&self) -> bool {
        self.guess.is_numeric()
    }

    pub fn can_be_output(&self) -> bool {
        self.is_numeric() || self.guess.kind == Guessed::Flag
    }

    fn unit(&self) -> Option<String> {
        self.guess.unit.map(|unit| format!("unit = \"{unit}\""))
    }

    pub fn input_keys(&self) -> Vec<String> {
        let optional = self.guess.has_blanks.then(|| "optional = true".to_owned());
        let (kind, more) = match &self.guess.kind {
            Guessed::Flag => ("bool", [Some("default = false".to_owned()), None]),
            Guessed::List(items) => ("list", [Some(items.clone()), None]),
            Guessed::Whole => ("int", [self.unit(), optional]),
            Guessed::Number => ("number", [self.unit(), optional]),
            Guessed::Choice(values) => (
                "choice",
                [
                    Some(format!("values = [{}]", joined(values.iter().map(|value| toml_text(value)), ", "))),
                    optional,
                ],
            ),
            Guessed::Text => ("text", [optional, None]),
        };
        std::iter::once(format!("type = \"{kind}\"")).chain(more.into_iter().flatten()).collect()
    }

    pub fn output_keys(&self) -> Vec<String> {
        let (kind, tolerance) = match self.guess.kind {
            Guessed::Flag => return vec!["type = \"bool\"".to_owned()],
            Guessed::Whole => (Some("type = \"int\"".to_owned()), "0"),
            _ => (None, "\"1%\""),
        };
        let tolerance = self.guess.is_small.then(|| format!("tolerance = {tolerance}"));
        [kind, self.unit(), tolerance, self.is_abbreviated.then(|| "shown = true".to_owned())]
            .into_iter()
            .flatten()
            .collect()
    }
}
