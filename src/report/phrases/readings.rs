//! A graded reading and its values, in words.

use engine::base::wording::{self, joined, shortened, with_commas};
use engine::columns::Remarks;
use engine::grade::Grade;
use engine::number::{Number, Rounding};
use engine::schema::Cell;
use indexmap::IndexMap;
use project::check::{ListedReading, ListedValue};

const LONGEST_HIDDEN_VALUES: usize = 120;
const LONGEST_REMARK: usize = 300;

/// Which of a reading's values a report lists.
#[derive(Clone, Copy, PartialEq)]
pub enum ValuesShown {
    All,
    NotExact,
}

pub fn shown_values(listed: &ListedReading, shown: ValuesShown) -> impl Iterator<Item = &ListedValue> {
    listed.values.iter().filter(move |value| shown == ValuesShown::All || !value.grade.is_exact())
}

pub fn grade_with_symbol(grade: Grade) -> &'static str {
    match grade {
        Grade::Exact => "✅ exact",
        Grade::Unchanged => "➖ exact (starting value)",
        Grade::Lenient => "☑️ lenient",
        Grade::Failed => "❌ failed",
        Grade::Error => "💥 error",
        Grade::Skipped | Grade::Unseen => "⏭️ skipped",
    }
}

fn signed(number: &Number) -> String {
    let plus = if number.is_negative() { "" } else { "+" };
    format!("{plus}{}", number.brief())
}

/// `-1 (-0.22%)`, or nothing where there is no difference.
pub fn off_by(value: &ListedValue) -> String {
    let Some(difference) = value.difference.as_ref().filter(|difference| !difference.is_zero()) else {
        return String::new();
    };
    let Some(percent) = &value.percent else {
        return signed(difference);
    };
    format!("{} ({}%)", signed(difference), signed(&rounded_percent(percent)))
}

/// Every report rounds an error's percentage in this way, so that one miss has one percentage.
pub fn rounded_percent(percent: &Number) -> Number {
    if percent.abs() < Number::ONE {
        percent.significant(2)
    } else {
        percent.rounded_to(Rounding::HalfAway, 1)
    }
}

pub fn predicted(value: &ListedValue) -> String {
    value.predicted.as_ref().map(Cell::brief).unwrap_or_default()
}

/// `damage: seen 455, predicted 454, off by -1 (-0.22%), lenient`
pub fn value_sentence(value: &ListedValue) -> String {
    let seen = format!("{}: seen {}", value.name, value.observed.brief());
    if let Some(error) = &value.error {
        return format!("{seen}, error: {error}");
    }
    let grade = value.grade.name();
    match &value.predicted {
        Some(Cell::Text(text)) if value.grade.is_miss() => format!("{seen}, predicted {text}, {grade}"),
        Some(number) if value.grade.is_miss() => {
            format!("{seen}, predicted {}, off by {}, {grade}", number.brief(), off_by(value))
        }
        _ => format!("{seen}, {grade}"),
    }
}

/// `STR=120`
pub fn assignment(name: &str, cell: &Cell) -> String {
    format!("{name}={}", cell.brief())
}

/// `STR=120 crit`. A flag that is true needs only its name.
pub fn inputs<'a>(cells: impl IntoIterator<Item = &'a (String, Cell)>) -> String {
    let words = cells.into_iter().map(|(name, cell)| match cell {
        Cell::Bool(true) => name.clone(),
        _ => assignment(name, cell),
    });
    joined(words, " ")
}

/// `"third"  STR=120`, or the inputs alone where there is no id.
pub fn with_id(id: Option<&String>, inputs: &str) -> String {
    match id {
        Some(id) => format!("\"{id}\"  {inputs}"),
        None => inputs.to_owned(),
    }
}

pub fn id_and_inputs(listed: &ListedReading) -> String {
    with_id(listed.remarks.id.as_ref(), &inputs(listed.identifying_inputs()))
}

/// `a.csv:4  "third"`, or `a.csv:4 (try 2)`. An id already says which try it is.
pub fn place_and_id(listed: &ListedReading) -> String {
    match (&listed.remarks.id, listed.remarks.later_try) {
        (Some(id), _) => format!("{}  \"{id}\"", listed.place),
        (None, Some(number)) => format!("{} (try {number})", listed.place),
        (None, None) => listed.place.to_string(),
    }
}

/// What grading found beyond the grades, a line each: why values have no answer, and what was drawn.
pub fn grading_notes(listed: &ListedReading, shown: ValuesShown) -> Vec<String> {
    let mut notes: Vec<String> = listed.values.iter().filter_map(|value| value.error.clone()).collect();
    notes.dedup();
    let mut about_draws = Vec::from_iter(hidden_values(listed));
    about_draws.extend(shown_values(listed, shown).filter_map(possible_values));
    if !about_draws.is_empty() {
        notes.push(about_draws.join("; "));
    }
    notes
}

fn hidden_values(listed: &ListedReading) -> Option<String> {
    if listed.hidden.is_empty() {
        return None;
    }
    let mut cells_by_name: IndexMap<&str, Vec<String>> = IndexMap::new();
    for (name, cell) in &listed.hidden {
        cells_by_name.entry(name).or_default().push(cell.brief());
    }
    let mut parts = Vec::new();
    for (name, cells) in cells_by_name {
        // A draw is named after the step that it is in. `base=3` would pass it off as the value of that step.
        parts.push(match &cells[..] {
            [cell] if is_hidden_input_or_unknown(listed, name) => format!("{name}={cell}"),
            _ => format!("{} drawn in {name}", wording::listed(cells, "and")),
        });
    }
    let values = joined(parts, ", ");
    let how = if listed.grade.is_exact() { "exact" } else { "closest" };
    Some(format!("{how} with {}", shortened(&values, LONGEST_HIDDEN_VALUES)))
}

fn is_hidden_input_or_unknown(listed: &ListedReading, name: &str) -> bool {
    match listed.inputs.iter().find(|(input, _)| input == name) {
        Some((_, cell)) => cell.is_hidden(),
        // An unknown is an input that is never recorded, and whose default is a blank.
        None => listed.defaulted.iter().any(|input| input == name),
    }
}

fn possible_values(value: &ListedValue) -> Option<String> {
    let count = value.spread.as_ref()?.count;
    let name = &value.name;
    Some(match value.ends() {
        _ if count == 1 => format!("{name} has 1 possible value"),
        None => format!("{name} has {} possible values", with_commas(count)),
        Some([least, most]) => {
            format!(
                "{name} has {} possible values, from {} to {}",
                with_commas(count),
                least.brief(),
                most.brief()
            )
        }
    })
}

/// What the player wrote about the reading, a line each.
pub fn remark_notes(remarks: &Remarks) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(times) = remarks.times
        && times != 1
    {
        notes.push(format!("seen {} times", with_commas(times)));
    }
    let Remarks { disputed, note, by, link, .. } = remarks;
    for (column, text) in [("disputed", disputed), ("note", note), ("by", by), ("link", link)] {
        if let Some(text) = text {
            notes.push(format!("{column}: {}", shortened(text, LONGEST_REMARK)));
        }
    }
    notes
}
