//! Choosing the reader for a set's format.

use super::log::Patterns;
use super::shared::{Jobs, Piece, finished_job, single_job};
use super::{delimited, json, log, pasted, workbook};
use crate::headers::IsKnownName;
use crate::preview::Preview;
use crate::rows::RowReader;
use crate::sets::{Format, Set};
use engine::base::problem::Problems;
use std::sync::Arc;

/// The jobs that together read the set, in order.
pub(crate) fn jobs(set: &Arc<Set>, reader: RowReader, patterns: Option<&Arc<Patterns>>) -> Jobs {
    let opened = match (set.format, patterns) {
        (Format::Log, Some(patterns)) => log::jobs(set.clone(), reader, patterns.clone()),
        (Format::Delimited | Format::Log, _) => delimited::jobs(set.clone(), reader),
        (Format::Json | Format::JsonLines, _) => json::jobs(set.clone(), reader),
        (Format::Pasted, _) => pasted::read(set, &reader).map(|part| single_job(finished_job(part))),
        (Format::Xlsx | Format::Ods, _) => {
            let set = set.clone();
            return single_job(Box::new(move || workbook::read(&set, &reader)));
        }
    };
    match opened {
        // An empty part comes first, so that the caller hears of a set even if it has no rows.
        Ok(jobs) => Box::new(std::iter::once(finished_job(Piece::new(set))).chain(jobs)),
        Err(problems) => single_job(finished_job(Piece::with_problems(set, problems))),
    }
}

/// Reads a file's header and first rows, with no schema.
pub fn preview(set: &Set, is_known: IsKnownName) -> Result<Preview, Problems> {
    match set.format {
        Format::Xlsx | Format::Ods => workbook::preview(set, is_known),
        Format::Json | Format::JsonLines => json::preview(set),
        Format::Pasted => Ok(pasted::preview(set, is_known)?),
        Format::Delimited | Format::Log => Ok(delimited::preview(set, is_known)?),
    }
}
