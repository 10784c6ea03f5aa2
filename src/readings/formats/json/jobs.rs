//! Cutting a JSON file into groups of objects, and making a job of each.

use super::array::JsonItem;
use super::items::{ItemGroup, RowSource};
use super::members::{Members, holds_output};
use super::objects::ObjectReader;
use crate::formats::Needs;
use crate::formats::shared::{CommaCells, Job, Jobs, Piece, file_has_decimal_comma};
use crate::rows::{RowReader, summary_clues};
use crate::sets::Set;
use crate::summaries::{Statistic, Summaries, SummaryFinder, find_summaries};
use engine::base::json::Json;
use engine::base::problem::Problems;
use std::sync::{Arc, OnceLock};

pub(crate) fn jobs(set: Arc<Set>, mut reader: RowReader) -> Result<Jobs, Problems> {
    let source = RowSource::find(&set, Some(&|key| holds_output(&reader, key)))?;
    let groups = source.groups(&set, &|key| reader.is_output(key))?;
    reader.style.has_decimal_comma = file_has_decimal_comma(&set, CommaCells::QuotedOnly);
    let file = Arc::new(JsonFile { set, source, reader, summaries: OnceLock::new() });
    Ok(Box::new(groups.map(move |group| -> Job {
        let file = file.clone();
        Box::new(move || match group {
            Ok(group) => vec![file.read(group)],
            Err(problem) => vec![Piece::with_problems(&file.set, problem)],
        })
    })))
}

/// Everything needed to read any group of one file's items.
struct JsonFile {
    set: Arc<Set>,
    source: RowSource,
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
        let Ok(groups) = self.source.groups(&self.set, &|key| self.reader.is_output(key)) else { return };
        for item in groups.flatten().flat_map(ItemGroup::into_items) {
            if let Ok(object) = Json::parse(&item.text)
                && let Ok(members) = Members::of(&object, &self.reader)
            {
                finder.add_row(item.offset as u64, summary_clues(&self.reader, &members.cells()));
            }
        }
    }
}
