//! The columns of a file that `init` is given, and their lines in the config.

use std::collections::HashSet;

use engine::base::names::{fold, tidy};
use engine::base::wording::joined;
use engine::schema::{Decimal, REMARK_COLUMNS, has_magnitude};
use readings::Preview;
use readings::guess::{Guess, Guessed, guess, identifier, toml_text};
use readings::personal::{are_timestamps, is_personal};

pub(super) struct Column {
    pub title: String,
    guess: Guess,
    pub names_readings: bool,
    /// Its numbers are cut short, as in `8.5M`.
    is_abbreviated: bool,
}

pub(super) fn toml_key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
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

/// The columns that may be inputs or outputs, and those that are left out since they may be private.
pub(super) fn columns(
    mut preview: Preview,
    outputs: &[String],
    decimal: Option<Decimal>,
) -> (Vec<Column>, Vec<Column>) {
    let is_output = |title: &str| outputs.iter().any(|name| is_called(title, name));
    let last_tried = preview.names.len().checked_sub(1).and_then(|last| preview.try_stem(last)).map(fold);
    preview.keep_readings(&|title| outputs.is_empty() || is_output(title));
    preview.merge_tries(
        &|stem| if outputs.is_empty() { last_tried == Some(fold(stem)) } else { is_output(stem) },
        &is_output,
    );
    let is_form = are_timestamps(&preview.cells(0));
    let (mut columns, mut left_out) = (Vec::new(), Vec::new());
    for (index, title) in preview.names.iter().map(|title| tidy(title)).enumerate() {
        if title.is_empty() || REMARK_COLUMNS.contains(&fold(&title).as_str()) {
            continue;
        }
        let cells = if is_output(&title) { each_try(&preview.cells(index)) } else { preview.cells(index) };
        let mut guess = guess(&cells, preview.style(decimal));
        if is_form {
            guess.loosen();
        }
        let named: Vec<&String> = cells.iter().filter(|cell| !cell.is_empty()).collect();
        let is_unique = named.iter().collect::<HashSet<_>>().len() == named.len();
        let names_readings = !is_form && is_unique && fold(&title) == "id";
        let may_be_private = is_personal(&cells) || (guess.is_free_text && !names_readings);
        let kept = if may_be_private && !is_output(&title) { &mut left_out } else { &mut columns };
        kept.push(Column {
            is_abbreviated: cells.iter().any(|cell| has_magnitude(cell)),
            title,
            guess,
            names_readings,
        });
    }
    (if preview.rows.is_empty() { Vec::new() } else { columns }, left_out)
}

impl Column {
    pub fn is_numeric(&self) -> bool {
        self.guess.is_numeric()
    }

    pub fn can_be_output(&self) -> bool {
        self.is_numeric() || self.guess.kind == Guessed::Flag
    }

    fn unit(&self) -> Option<String> {
        self.guess.unit.as_ref().map(|unit| format!("unit = {}", toml_text(unit)))
    }

    /// Its line in the config, where formulas call it `name`.
    pub fn declaration(&self, name: &str, keys: Vec<String>) -> String {
        let alias =
            (fold(name) != fold(&self.title)).then(|| format!("aliases = [{}]", toml_text(&self.title)));
        format!("{} = {{ {} }}\n", toml_key(name), joined(keys.into_iter().chain(alias), ", "))
            .replace("{  }", "{}")
    }

    /// For a column that is left out: the line that would make it an input.
    pub fn as_text_input(&self) -> String {
        let keys = ["type = \"text\"", "optional = true"].map(String::from).to_vec();
        self.declaration(&identifier(&self.title), keys)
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
