//! Sharing a JSON file's objects out.

use std::sync::{Arc, OnceLock};

use super::array::{Item, Items};
use super::objects::{Objects, parse, sorted, to_raw};
use crate::chunks::{Chunk, Chunks};
use crate::decimal_commas::{CellStart, file_has_decimal_comma};
use crate::piece::{Job, Jobs, Piece};
use crate::preview::Preview;
use crate::rows::RowReader;
use crate::set::{Format, Set};
use crate::summaries::{Summaries, SummaryFinder, find_summaries};
use engine::base::json::{Json, Value};
use engine::base::problem::{Problem, Problems};
use engine::columns::BATCH_ROWS;
use engine::tables::lines;

/// Some objects of a file, in order.
enum Stretch {
    Lines(Chunk),
    Items(Vec<Item>),
}

type Stretches = Box<dyn Iterator<Item = Result<Stretch, Problem>> + Send>;

impl Stretch {
    /// In JSON Lines, the line stands for the offset.
    fn into_items(self) -> Vec<Item> {
        match self {
            Self::Items(items) => items,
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
    let mut all = Items::open(set)?.peekable();
    Ok(Box::new(std::iter::from_fn(move || {
        let items: Vec<Item> =
            std::iter::from_fn(|| all.next_if(Result::is_ok)?.ok()).take(BATCH_ROWS).collect();
        if items.is_empty() { all.next()?.err().map(Err) } else { Some(Ok(Stretch::Items(items))) }
    })))
}

/// Everything needed to read any stretch of one file.
struct File {
    set: Arc<Set>,
    reader: RowReader,
    /// By offset. They are searched for when the first object may be one, which in most files none is.
    summaries: OnceLock<Summaries>,
}

impl File {
    /// Whatever cannot be read is left to the stretch that holds it to report.
    fn show_rows(&self, finder: &mut SummaryFinder) {
        for item in stretches(&self.set).into_iter().flatten().flatten().flat_map(Stretch::into_items) {
            if let Ok(json) = Json::parse(&item.text)
                && let Some(cells) = sorted(&json, &self.reader)
            {
                finder.take(item.offset as u64, self.reader.figures(&cells));
            }
        }
    }

    fn read(&self, stretch: Stretch) -> Piece {
        let items = stretch.into_items();
        let search = || find_summaries(|finder| self.show_rows(finder));
        let mut objects = Objects::new(&self.set, &self.reader);
        for item in &items {
            objects.read(item, &|| self.summaries.get_or_init(search).get(&(item.offset as u64)).copied());
        }
        Piece { bytes: items.iter().map(|item| item.text.len() as u64).sum(), ..objects.piece }
    }
}

pub fn jobs(set: Arc<Set>, mut reader: RowReader) -> Result<Jobs, Problems> {
    let stretches = stretches(&set)?;
    reader.style.has_decimal_comma = file_has_decimal_comma(&set, CellStart::Quote);
    let file = Arc::new(File { set, reader, summaries: OnceLock::new() });
    Ok(Box::new(stretches.map(move |stretch| {
        let file = file.clone();
        Box::new(move || {
            vec![
                stretch
                    .map_or_else(|problem| Piece::failed(&file.set, problem), |stretch| file.read(stretch)),
            ]
        }) as Job
    })))
}

/// A problem is told only if it leaves nothing to look at.
pub fn preview(set: &Set) -> Result<Preview, Problems> {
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
