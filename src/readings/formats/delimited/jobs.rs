//! Opening a delimited file, and making a job of each chunk.

use super::fast;
use super::file::DelimitedFile;
use super::grid::{all_rows, first_rows_as_grid, is_plain_table};
use crate::formats::grid::{self, Selection, no_grid_errors};
use crate::formats::shared::{Chunk, Chunks, Job, Jobs, Piece, finished_job, single_job};
use crate::headers::{Layout, find_heading, match_header};
use crate::rows::RowReader;
use crate::sets::{CHUNK_BYTES, Set};
use engine::base::problem::Problems;
use engine::tables::{HEADER_SEARCH_ROWS, Records, TableHeader, cell_span};
use std::sync::Arc;

pub(crate) fn jobs(set: Arc<Set>, mut chunks: Chunks, mut reader: RowReader) -> Result<Jobs, Problems> {
    let head = String::from_utf8_lossy(chunks.head()?);
    let first_guess = TableHeader::find(&head, &|name| reader.is_heading(name), &set.name)?;
    let separator = first_guess.separator;
    reader.style = reader.style.separated_by(separator);
    if set.facts.range.is_some()
        || set.facts.across.is_some()
        || is_one_table_of_several(&set, &head, &first_guess, &reader)
    {
        let part = grid::read(&set, &reader, all_rows(&set, separator)?)
            .map_err(|reasons| no_grid_errors(&set, &reader, "table", reasons))?;
        return Ok(single_job(finished_job(Piece { bytes: set.bytes, ..part })));
    }
    let heading = find_heading(&head, first_guess, &|name| reader.is_heading(name), &set)?;

    let mut problems = Problems::default();
    let Some(layout) = read_header(&set, &head, &heading, &reader, &mut problems) else {
        return Err(problems);
    };
    let file = Arc::new(DelimitedFile::new(set, &reader, heading, layout));
    file.refuse_readings_above_header(&head, &mut problems);

    let header_job = finished_job(Piece::with_problems(&file.set, problems));
    let chunk_jobs = file.below_header(chunks).map(move |chunk| -> Job {
        let file = file.clone();
        Box::new(move || match chunk {
            Ok(chunk) => vec![read_chunk(&file, &chunk)],
            Err(problem) => vec![Piece::with_problems(&file.set, problem)],
        })
    });
    Ok(Box::new(std::iter::once(header_job).chain(chunk_jobs)))
}

/// Whether the table must be cut out of the file. A large file is not cut for the sake of a table beside the chosen one, since
/// it can then be read in chunks.
fn is_one_table_of_several(set: &Set, head: &str, heading: &TableHeader, reader: &RowReader) -> bool {
    if is_plain_table(head, heading) {
        return false;
    }
    let rows = first_rows_as_grid(head, heading.separator);
    let selection = Selection::of(set, &rows, reader);
    let runs_to_end =
        matches!(&selection.chosen[..], [only] if only.range.bottom == rows.last().map(|row| row.number));
    let can_stream = set.bytes > CHUNK_BYTES as u64
        && runs_to_end
        && match_header(&heading.names, reader).layout.is_some();
    !selection.is_whole_grid() && !can_stream
}

/// Returns `None` if the header has an error. `head` is the start of the file.
fn read_header(
    set: &Set,
    head: &str,
    heading: &TableHeader,
    reader: &RowReader,
    problems: &mut Problems,
) -> Option<Layout> {
    let mut header = match_header(&heading.names, reader);
    if let Some(layout) = &header.layout {
        header.problems.extend(layout.unnamed_try_warning(
            &heading.names,
            &first_rows(head, heading),
            reader,
        ));
    }
    let text = head[heading.start..heading.end].trim_end_matches(['\n', '\r']);
    for found in header.problems {
        let span = found.column.map_or(0..text.len(), |column| cell_span(text, heading.separator, column));
        problems.push(found.into_problem(set).at(set.place().at(heading.line)).quoting(text, span));
    }
    header.layout
}

/// Of the first rows below the header, those that are as wide as it is.
fn first_rows(head: &str, heading: &TableHeader) -> Vec<Vec<String>> {
    let mut records = Records::new(head, heading.end, heading.next_line, heading.separator);
    let mut rows = Vec::new();
    for record in std::iter::from_fn(|| records.next_record()).take(HEADER_SEARCH_ROWS) {
        if let Ok(cells) = record.cells
            && cells.len() == heading.names.len()
        {
            rows.push(cells.into_iter().map(String::from).collect());
        }
    }
    rows
}

fn read_chunk(file: &DelimitedFile, chunk: &Chunk) -> Piece {
    let text = chunk.text();
    let file = file.with_style_for(&text);
    let part = match fast::read(&file, &text, chunk.first_line) {
        Some(part) => part,
        None => file.read_record_by_record(&text, chunk.first_line),
    };
    Piece { bytes: chunk.bytes.len() as u64, ..part }
}
