//! The objects of a JSON file in groups, whether they are its lines, one array, or the arrays of several parents.

use super::array::{JsonItem, JsonItems};
use super::array_search::{find_array, no_array_at_pointer};
use super::cursor::JsonCursor;
use super::nested::nested_items;
use crate::formats::shared::{Chunk, Chunks};
use crate::headers::IsKnownName;
use crate::sets::{Format, Set};
use engine::base::json::{Json, Value};
use engine::base::problem::Problem;
use engine::columns::BATCH_ROWS;
use engine::tables::lines;

/// Where a JSON file has its readings.
#[derive(Clone)]
pub(crate) enum RowSource {
    Lines,
    /// The file is just this array.
    WholeFile,
    /// The array at this offset.
    Array(usize),
    /// The arrays at this path, which has a `*`.
    Nested(Vec<String>),
}

/// Some consecutive items of a file.
pub(super) enum ItemGroup {
    /// A chunk of JSON Lines. It is cut into lines later, on the thread that reads it.
    Lines(Chunk),
    Items(Vec<JsonItem>),
}

impl ItemGroup {
    pub fn into_items(self) -> Vec<JsonItem> {
        match self {
            Self::Items(items) => items,
            Self::Lines(chunk) => lines(&chunk.text(), chunk.first_line)
                .filter(|(_, text)| !text.trim().is_empty())
                .map(|(line, text)| JsonItem { offset: line as usize, line, text: text.to_owned() })
                .collect(),
        }
    }
}

type ItemGroups = Box<dyn Iterator<Item = Result<ItemGroup, Problem>> + Send>;

impl RowSource {
    /// `is_output` tells the keys of outputs, if the command knows them.
    pub fn find(set: &Set, is_output: Option<IsKnownName>) -> Result<Self, Problem> {
        if set.format == Format::JsonLines {
            return Ok(Self::Lines);
        }
        if set.facts.rows.is_none()
            && JsonCursor::open(set)?.peek()? == Some(b'[')
            && !may_be_wrapper(set, is_output)?
        {
            return Ok(Self::WholeFile);
        }
        let array = find_array(set, is_output)?;
        Ok(if array.has_many_parents() { Self::Nested(array.path) } else { Self::Array(array.offset) })
    }

    pub(super) fn groups(&self, set: &Set, is_output: IsKnownName) -> Result<ItemGroups, Problem> {
        match self {
            Self::Lines => Ok(Box::new(Chunks::open(set)?.map(|chunk| chunk.map(ItemGroup::Lines)))),
            Self::WholeFile => Ok(in_groups(JsonItems::open(set, None)?)),
            Self::Array(offset) => Ok(in_groups(JsonItems::open(set, Some(*offset))?)),
            Self::Nested(path) => match nested_items(set, path, is_output)? {
                items if items.is_empty() => Err(no_array_at_pointer(set)),
                items => Ok(in_groups(items.into_iter().map(Ok))),
            },
        }
    }
}

/// Whether the first item of a file that is one array has no output, and has something that could hold one.
fn may_be_wrapper(set: &Set, is_output: Option<IsKnownName>) -> Result<bool, Problem> {
    let Some(Ok(first)) = JsonItems::open(set, None)?.next() else { return Ok(false) };
    let members = match Json::parse(&first.text).map(|json| json.value) {
        Ok(Value::Object(members)) => members,
        Ok(Value::Array(items)) => {
            return Ok(items.iter().any(|item| matches!(item.value, Value::Object(_))));
        }
        _ => return Ok(false),
    };
    let has_output = members
        .iter()
        .any(|(key, json)| is_output.map_or(matches!(json.value, Value::Number), |is_output| is_output(key)));
    Ok(!has_output
        && members.iter().any(|(_, json)| matches!(json.value, Value::Array(_) | Value::Object(_))))
}

fn in_groups(items: impl Iterator<Item = Result<JsonItem, Problem>> + Send + 'static) -> ItemGroups {
    let mut items = items.peekable();
    Box::new(std::iter::from_fn(move || {
        let mut group = match items.next()? {
            Ok(item) => vec![item],
            Err(problem) => return Some(Err(problem)),
        };
        // A problem is left for the next call, so that the items before it are still read.
        while group.len() < BATCH_ROWS
            && let Some(Ok(item)) = items.next_if(Result::is_ok)
        {
            group.push(item);
        }
        Some(Ok(ItemGroup::Items(group)))
    }))
}
