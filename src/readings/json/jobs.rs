//! Sharing a JSON file's objects out.

use std::sync::Arc;

use super::array::{Item, Items};
use super::objects::{Objects, parse, sorted, to_raw};
use crate::base::json::{Json, Value};
use crate::base::problem::{Problem, Problems};
use crate::columns::BATCH_ROWS;
use crate::readings::chunks::{Chunk, Chunks};
use crate::readings::piece::{Job, Jobs, Piece};
use crate::readings::preview::Preview;
use crate::readings::row_kind::RowCells;
use crate::readings::rows::RowReader;
use crate::readings::set::{Format, Set};
use crate::readings::summaries::{Summaries, SummaryFinder, TAIL_ROWS, may_end_in_summary};
use crate::tables::lines;

/// Some objects of a file, in order.
enum Stretch {
    Lines(Chunk),
    Items { items: Vec<Item>, is_first: bool, is_last: bool },
}

type Stretches = Box<dyn Iterator<Item = Result<Stretch, Problem>> + Send>;

impl Stretch {
    /// Whether it is the file's first, and whether its last.
    fn ends(&self) -> (bool, bool) {
        match self {
            Self::Lines(Chunk { is_first, is_last, .. }) | Self::Items { is_first, is_last, .. } => {
                (*is_first, *is_last)
            }
        }
    }

    /// In JSON Lines, the line stands for the offset.
    fn into_items(self) -> Vec<Item> {
        match self {
            Self::Items { items, .. } => items,
            Self::Lines(chunk) => {
                let item =
                    |(line, text): (u64, &str)| Item { offset: line as usize, line, text: text.to_owned() };
                lines(&chunk.text(), chunk.first_line)
                    .filter(|(_, text)| !text.trim().is_empty())
                    .map(item)
                    .collect()
            }
        }
    }
}

fn stretches(set: &Set) -> Result<Stretches, Problem> {
    if set.format == Format::JsonLines {
        return Ok(Box::new(Chunks::open(set)?.map(|chunk| chunk.map(Stretch::Lines))));
    }
    let (mut all, mut waiting, mut has_begun) = (Items::open(set)?.peekable(), Vec::new(), false);
    Ok(Box::new(std::iter::from_fn(move || {
        // Some are held back, so that the last stretch has whatever sums the file up.
        while waiting.len() < BATCH_ROWS + TAIL_ROWS
            && let Some(Ok(item)) = all.next_if(Result::is_ok)
        {
            waiting.push(item);
        }
        if waiting.is_empty() {
            return all.next()?.err().map(Err);
        }
        let is_last = !matches!(all.peek(), Some(Ok(_)));
        let items = waiting.drain(..if is_last { waiting.len() } else { BATCH_ROWS }).collect();
        Some(Ok(Stretch::Items { items, is_first: !std::mem::replace(&mut has_begun, true), is_last }))
    })))
}

fn search(items: &[Item], reader: &RowReader, finder: &mut SummaryFinder) {
    for item in items {
        if let Ok(json) = Json::parse(&item.text)
            && let Some(cells) = sorted(&json, reader)
        {
            finder.take(item.offset as u64, &cells);
        }
    }
}

/// By offset. Only a file's last stretch has any, since each is read without waiting for the others.
fn summaries(set: &Set, reader: &RowReader, items: &[Item], (is_first, is_last): (bool, bool)) -> Summaries {
    let is_worth_a_search = || {
        let tail: Vec<Json> = items[items.len().saturating_sub(TAIL_ROWS)..]
            .iter()
            .filter_map(|item| Json::parse(&item.text).ok())
            .collect();
        may_end_in_summary(
            reader,
            &tail.iter().filter_map(|json| sorted(json, reader)).collect::<Vec<RowCells>>(),
        )
    };
    let mut finder = SummaryFinder::new(reader);
    if is_last && is_first {
        search(items, reader, &mut finder);
    } else if is_last && is_worth_a_search() {
        for stretch in stretches(set).into_iter().flatten().flatten() {
            search(&stretch.into_items(), reader, &mut finder);
        }
    }
    finder.summaries().clone()
}

fn read(set: &Arc<Set>, reader: &RowReader, stretch: Stretch) -> Piece {
    let (ends, items) = (stretch.ends(), stretch.into_items());
    let (summaries, mut objects) = (summaries(set, reader, &items, ends), Objects::new(set, reader));
    for item in &items {
        objects.read(item, summaries.get(&(item.offset as u64)).copied());
    }
    Piece { bytes: items.iter().map(|item| item.text.len() as u64).sum(), ..objects.piece }
}

pub(crate) fn jobs(set: Arc<Set>, reader: RowReader) -> Result<Jobs, Problems> {
    let reader = Arc::new(reader);
    Ok(Box::new(stretches(&set)?.map(move |stretch| {
        let (set, reader) = (set.clone(), reader.clone());
        Box::new(move || {
            vec![
                stretch.map_or_else(
                    |problem| Piece::failed(&set, problem),
                    |stretch| read(&set, &reader, stretch),
                ),
            ]
        }) as Job
    })))
}

/// A problem is told only if it leaves nothing to look at.
pub(crate) fn preview(set: &Set) -> Result<Preview, Problems> {
    let (mut preview, mut problems) = (Preview::default(), Problems::default());
    let mut stretches = stretches(set)?;
    while preview.rows.len() < Preview::ROWS
        && let Some(stretch) = stretches.next()
    {
        for item in problems.keep(stretch).map(Stretch::into_items).unwrap_or_default() {
            if let Some(Json { value: Value::Object(members), .. }) = problems.keep(parse(set, &item)) {
                preview.add_row(members.iter().map(|(key, value)| {
                    (key, to_raw(value).to_text().unwrap_or_else(|_| value.text.to_owned()))
                }));
            }
        }
    }
    if preview.names.is_empty() { problems.or(preview) } else { Ok(preview) }
}
