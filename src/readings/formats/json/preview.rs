//! Looking at a JSON file's first objects, with no schema.

use super::array_search::arrays_in;
use super::items::{ItemGroup, RowSource};
use super::members::to_raw;
use super::objects::parse;
use crate::formats::Needs;
use crate::headers::IsKnownName;
use crate::preview::{Preview, TablePreview, Wanted};
use crate::sets::{Format, Set};
use engine::base::json::{Json, Value};
use engine::base::problem::Problems;

/// Problems are returned only if they leave nothing to look at.
pub(crate) fn preview(set: &Set, wanted: &Wanted) -> Result<Preview, Problems> {
    let is_output = |key: &str| wanted.is_output(key);
    let is_output: Option<IsKnownName> = (!wanted.outputs.is_empty()).then_some(&is_output);
    let source = RowSource::find(set, is_output)?;
    // Lines of other kinds would add their keys as columns.
    let readings = first_objects(set, &source, is_output.filter(|_| set.format == Format::JsonLines))?;
    if readings.rows.is_empty() { first_objects(set, &source, None) } else { Ok(readings) }
}

/// One table for each array whose objects have numbers.
pub(crate) fn tables(set: &Set) -> Result<Vec<TablePreview>, Problems> {
    let mut pointers = Vec::new();
    if set.format == Format::Json && set.facts.rows.is_none() {
        pointers.extend(
            arrays_in(set)?.iter().filter(|array| array.has_numbers).map(|array| Some(array.pointer())),
        );
    }
    if pointers.is_empty() || pointers == [Some("/".to_owned())] {
        pointers = vec![set.facts.rows.clone()];
    }
    let mut tables = Vec::new();
    for pointer in pointers {
        let mut set = set.clone();
        set.facts.rows = pointer.clone();
        let source = RowSource::find(&set, None)?;
        let row_count =
            source.groups(&set, &|_| false)?.flatten().map(|group| group.into_items().len() as u64).sum();
        tables.push(TablePreview { preview: first_objects(&set, &source, None)?, row_count, pointer });
    }
    Ok(tables)
}

/// With `is_output`, only the objects that have an output are taken.
fn first_objects(set: &Set, source: &RowSource, is_output: Option<IsKnownName>) -> Result<Preview, Problems> {
    let mut preview = Preview::default();
    let mut problems = Problems::default();
    for group in source.groups(set, &|_| false)? {
        for item in problems.ok_or_record(group).into_iter().flat_map(ItemGroup::into_items) {
            if let Some(Json { value: Value::Object(members), .. }) = problems.ok_or_record(parse(set, &item))
                && is_output.is_none_or(|is_output| members.iter().any(|(key, _)| is_output(key)))
            {
                preview.add_row(members.iter().map(|(key, value)| (key.as_str(), as_text(value))));
            }
        }
        if preview.rows.len() >= Preview::MOST_ROWS {
            break;
        }
    }
    if preview.names.is_empty() && is_output.is_none() { problems.into_result(preview) } else { Ok(preview) }
}

/// A list or an object is given as its JSON.
fn as_text(value: &Json) -> String {
    to_raw(value).to_text().unwrap_or_else(|_| value.text.to_owned())
}
