//! Choosing the reader for a set's format.

use super::detection::{check_flags_suit_format, true_format};
use super::log::Patterns;
use super::shared::{Chunks, Jobs, Piece, finished_job, single_job};
use super::{delimited, json, log, pasted, workbook};
use crate::rows::RowReader;
use crate::sets::{Format, Set};
use engine::base::problem::Problems;
use std::sync::Arc;

/// The jobs that together read the set, in order.
pub(crate) fn jobs(set: &Arc<Set>, reader: RowReader, patterns: Option<&Arc<Patterns>>) -> Jobs {
    let mut set = set.clone();
    let opened = if set.format.is_workbook() {
        workbook_jobs(&set, reader)
    } else {
        text_jobs(&mut set, reader, patterns)
    };
    opened.unwrap_or_else(|problems| single_job(finished_job(Piece::with_problems(&set, problems))))
}

fn workbook_jobs(set: &Arc<Set>, reader: RowReader) -> Result<Jobs, Problems> {
    check_flags_suit_format(set)?;
    let set = set.clone();
    Ok(single_job(Box::new(move || workbook::read(&set, &reader))))
}

/// `set` is given the format that the file turns out to have.
fn text_jobs(
    set: &mut Arc<Set>,
    reader: RowReader,
    patterns: Option<&Arc<Patterns>>,
) -> Result<Jobs, Problems> {
    let mut chunks = Chunks::open(set)?;
    let format = true_format(set, chunks.head()?, patterns.map(Arc::as_ref), &|name| reader.is_heading(name));
    if format != set.format {
        Arc::make_mut(set).format = format;
    }
    check_flags_suit_format(set)?;
    let jobs = match (format, patterns) {
        (Format::Log, Some(patterns)) => log::jobs(set.clone(), reader, patterns.clone())?,
        (Format::Json | Format::JsonLines, _) => json::jobs(set.clone(), reader)?,
        (Format::Pasted, _) => single_job(finished_job(pasted::read(set, &reader)?)),
        _ => delimited::jobs(set.clone(), chunks, reader)?,
    };
    // An empty part comes first, so that the caller hears of a set even if it has no rows.
    Ok(Box::new(std::iter::once(finished_job(Piece::new(set))).chain(jobs)))
}
