//! The readings that the page lists.

use super::privacy::public_reading;
use crate::phrases;
use engine::base::escape::script_json;
use engine::base::wording::{counted, grouped, shortened};
use engine::columns::Remarks;
use engine::grade::Grade;
use engine::schema::{Cell, REMARK_COLUMNS, Role};
use indexmap::IndexSet;
use project::check::{Listed, SuiteReport};
use project::plan::{Published, Subject};
use serde_json::{Value, json};

use engine::schema::as_displayed;

const LONGEST_TEXT: usize = 300;

/// `85e5` as `8.5e6`.
fn in_scientific_form(text: String) -> String {
    let Some((digits, exponent)) = text.split_once('e') else { return text };
    let (first, rest) = digits.split_at(1 + usize::from(digits.starts_with('-')));
    match exponent.parse::<usize>() {
        Ok(exponent) if !rest.is_empty() => format!("{first}.{rest}e{}", exponent + rest.len()),
        _ => text,
    }
}

/// A value that the game only displayed keeps its last digit, which says how near a prediction must be.
fn as_typed(seen: &Cell) -> String {
    match seen {
        Cell::Shown(shown) | Cell::Padded(shown) => {
            in_scientific_form(as_displayed(&shown.value, &shown.step))
        }
        other => other.to_string(),
    }
}

fn reading(
    subject: &Subject,
    published: &Published,
    across: &[Option<Listed>],
    others: &[(String, String)],
) -> Option<Value> {
    let across: Vec<Option<Listed>> =
        across.iter().map(|listed| Some(public_reading(listed.as_ref()?, subject, published))).collect();
    let first = across.iter().flatten().next()?;
    let schema = subject.schema();
    let value_of =
        |listed: &Listed, name: &str| listed.values.iter().find(|value| value.name == name).cloned();
    let unknowns_of = |listed: &Listed| -> Vec<(String, Cell)> {
        let is_unknown =
            |name: &str| schema.input(name).is_some_and(|own| schema.inputs[own].role == Role::Unknown);
        listed.hidden.iter().filter(|(name, _)| is_unknown(name)).cloned().collect()
    };
    let under = |listed: &Listed| {
        let values = schema.output_names().map(|name| {
            let value = value_of(listed, name)?;
            let grade = if value.grade == Grade::Unchanged { "unchanged" } else { value.grade.name() };
            let sizes = [&value.difference, &value.percent]
                .map(|size| size.as_ref().map(engine::number::Number::to_f64));
            Some(json!([grade, phrases::predicted(&value), sizes[0], sizes[1]]))
        });
        let bare = Listed { remarks: Default::default(), ..listed.clone() };
        let mut marks = json!({ "values": values.collect::<Vec<_>>(), "notes": phrases::notes(&bare, true) });
        for (name, cell) in unknowns_of(listed) {
            marks["unknowns"][name] = cell.to_string().into();
        }
        marks
    };
    let input = |name: &str| {
        first
            .inputs
            .iter()
            .find(|(own, _)| own == name && !first.defaulted.contains(own))
            .map(|(_, cell)| shortened(&cell.to_string(), 2000))
    };
    let matched = first
        .hidden
        .iter()
        .filter(|(name, _)| first.inputs.iter().any(|(own, cell)| own == name && cell.is_hidden()));
    // A value in a box counts for every version, so an unknown goes there only if they all took the same.
    let solved: Vec<_> = across.iter().flatten().flat_map(unknowns_of).collect();
    let is_agreed =
        |(name, cell): &&(String, Cell)| solved.iter().all(|own| own.0 != *name || own.1 == *cell);
    let matched = matched.chain(solved.iter().filter(is_agreed));
    let remarks = Listed { values: Vec::new(), hidden: Vec::new(), ..first.clone() };
    Some(json!({
        "place": first.place.to_string().trim_start_matches(&format!("fixtures/{}/", subject.suite.name)),
        "id": first.remarks.id.as_ref().map(|id| shortened(id, LONGEST_TEXT)),
        "evidence": first.evidence,
        "inputs": published.inputs.iter().map(|index| input(&schema.inputs[*index].name).unwrap_or_default()).collect::<Vec<_>>(),
        "matched": matched.map(|(name, cell)| [name.clone(), cell.to_string()]).collect::<Vec<_>>(),
        "others": others.iter().map(|(name, text)| [name, text].map(|own| shortened(own, LONGEST_TEXT))).collect::<Vec<_>>(),
        "seen": schema.output_names().map(|name| value_of(first, name).map(|value| as_typed(&value.observed)).unwrap_or_default()).collect::<Vec<_>>(),
        "notes": phrases::notes(&remarks, true),
        "versions": across.iter().map(|listed| listed.as_ref().map(under)).collect::<Vec<_>>(),
    }))
}

pub(super) struct Readings {
    pub listed: Vec<Value>,
    /// Which they are, if they are not all.
    pub note: Option<String>,
    /// The columns that they show beside the id, the inputs and the outputs.
    pub other_columns: IndexSet<String>,
}

fn remark_columns(listed: &Listed) -> impl Iterator<Item = String> {
    let Remarks { disputed, note, by, link, .. } = &listed.remarks;
    let all = REMARK_COLUMNS.into_iter().zip([disputed, note, by, link]);
    all.filter(|(_, text)| text.is_some()).map(|(name, _)| name.to_owned())
}

/// As many readings as there is room for.
pub(super) fn readings<'a>(
    subject: &Subject,
    published: &Published,
    suite: &'a SuiteReport,
    room: &mut usize,
) -> Readings {
    let mut other_columns = IndexSet::new();
    let (mut kept, mut misses) = (Vec::new(), 0);
    let place_of = |across: &'a [Option<Listed>]| across.iter().flatten().map(|listed| &listed.place).next();
    let unread = subject
        .unread_cells(&suite.sample.by_priority().filter_map(|(.., across)| place_of(across)).collect());
    for (position, is_miss, across) in suite.sample.by_priority() {
        let others = place_of(across).and_then(|place| unread.get(place)).map_or(&[][..], Vec::as_slice);
        let Some(reading) = reading(subject, published, across, others) else { continue };
        let Some(left) = room.checked_sub(script_json(&reading).len() + 1) else { break };
        (*room, misses) = (left, misses + usize::from(is_miss));
        other_columns.extend(across.iter().flatten().take(1).flat_map(remark_columns));
        other_columns.extend(others.iter().map(|(name, _)| name.clone()));
        kept.push((position, reading));
    }
    kept.sort_by_key(|(position, _)| *position);
    let [all_misses, others] = suite.sample.totals;
    let note = ((kept.len() as u64) < all_misses + others).then(|| {
        format!(
            "The list and plots show a random sample: {} of the {} that some version misses, and {} of the other {}. The scores count every reading.",
            grouped(misses), counted(all_misses, "reading"), grouped(kept.len() - misses), grouped(others)
        )
    });
    Readings { listed: kept.into_iter().map(|(_, reading)| reading).collect(), note, other_columns }
}
