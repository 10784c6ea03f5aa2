//! Cutting a JSON file into groups of objects, and making a job of each.

use super::array::{JsonItem, JsonItems};
use super::members::{Members, to_raw};
use super::objects::{ObjectReader, parse};
use crate::formats::shared::{Chunk, Chunks, CommaCells, Job, Jobs, Piece, file_has_decimal_comma};
use crate::preview::Preview;
use crate::rows::{RowReader, summary_clues};
use crate::sets::{Format, Set};
use crate::summaries::{Statistic, Summaries, SummaryFinder, find_summaries};
use engine::base::json::{Json, Value};
use engine::base::problem::{Problem, Problems};
use engine::columns::BATCH_ROWS;
use engine::tables::lines;
use std::sync::{Arc, OnceLock};

pub(crate) fn jobs(set: Arc<Set>, mut reader: RowReader) -> Result<Jobs, Problems> {
    let groups = item_groups(&set)?;
    reader.style.has_decimal_comma = file_has_decimal_comma(&set, CommaCells::QuotedOnly);
    let file = Arc::new(JsonFile { set, reader, summaries: OnceLock::new() });
    Ok(Box::new(groups.map(move |group| -> Job {
        let file = file.clone();
        Box::new(move || match group {
            Ok(group) => vec![file.read(group)],
            Err(problem) => vec![Piece::with_problems(&file.set, problem)],
        })
    })))
}

/// Problems are returned only if they leave nothing to look at.
pub(crate) fn preview(set: &Set) -> Result<Preview, Problems> {
    let mut preview = Preview::default();
    let mut problems = Problems::default();
    for group in item_groups(set)? {
        let Some(group) = problems.ok_or_record(group) else { continue };
        for item in group.into_items() {
            if let Some(Json { value: Value::Object(members), .. }) = problems.ok_or_record(parse(set, &item))
            {
                preview.add_row(members.iter().map(|(key, value)| (key, as_text(value))));
            }
        }
        if preview.rows.len() >= Preview::MOST_ROWS {
            break;
        }
    }
    if preview.names.is_empty() { problems.into_result(preview) } else { Ok(preview) }
}

/// A list or an object is given as its JSON.
fn as_text(value: &Json) -> String {
    to_raw(value).to_text().unwrap_or_else(|_| value.text.to_owned())
}

/// Some consecutive items of a file.
enum ItemGroup {
    /// A chunk of JSON Lines. It is cut into lines later, on the thread that reads it.
    Lines(Chunk),
    Items(Vec<JsonItem>),
}

impl ItemGroup {
    fn into_items(self) -> Vec<JsonItem> {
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

fn item_groups(set: &Set) -> Result<ItemGroups, Problem> {
    if set.format == Format::JsonLines {
        return Ok(Box::new(Chunks::open(set)?.map(|chunk| chunk.map(ItemGroup::Lines))));
    }
    let mut items = JsonItems::open(set)?.peekable();
    Ok(Box::new(std::iter::from_fn(move || {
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
    })))
}

/// Everything needed to read any group of one file's items.
struct JsonFile {
    set: Arc<Set>,
    reader: RowReader,
    /// The summaries by their offsets. They are searched for when an object first looks like one, and in most files
    /// none does.
    summaries: OnceLock<Summaries>,
}

impl JsonFile {
    fn read(&self, group: ItemGroup) -> Piece {
        let items = group.into_items();
        let mut objects = ObjectReader::new(&self.set, &self.reader);
        for item in &items {
            objects.read(item, &|| self.summary_at(item));
        }
        Piece { bytes: items.iter().map(|item| item.text.len() as u64).sum(), ..objects.part }
    }

    fn summary_at(&self, item: &JsonItem) -> Option<Statistic> {
        let search = || find_summaries(|finder| self.add_all_rows(finder));
        self.summaries.get_or_init(search).get(&(item.offset as u64)).copied()
    }

    /// Whatever cannot be read is skipped here, and is reported when its own group is read.
    fn add_all_rows(&self, finder: &mut SummaryFinder) {
        let Ok(groups) = item_groups(&self.set) else { return };
        for item in groups.flatten().flat_map(ItemGroup::into_items) {
            if let Ok(object) = Json::parse(&item.text)
                && let Ok(members) = Members::of(&object, &self.reader)
            {
                finder.add_row(item.offset as u64, summary_clues(&self.reader, &members.cells()));
            }
        }
    }
}
