//! Opening a delimited file, and sharing its chunks out.

use super::plain;
use super::sheet::Sheet;
use crate::chunks::{Chunk, Chunks};
use crate::header::find_heading;
use crate::layout::Layout;
use crate::pasted;
use crate::piece::{Job, Jobs, Piece, ready};
use crate::rows::RowReader;
use crate::set::Set;
use engine::base::problem::Problems;
use engine::tables::{HEADER_SEARCH_ROWS, Heading};
use engine::tables::{Record, Records, cell_span};
use std::sync::Arc;

pub fn jobs(set: Arc<Set>, mut reader: RowReader) -> Result<Jobs, Problems> {
    let mut chunks = Chunks::open(&set)?;
    let head = String::from_utf8_lossy(chunks.head()?);
    if pasted::is_pasted(&head, &|name| reader.is_heading(name)) {
        return Ok(Box::new(std::iter::once(ready(pasted::read(&set, &reader)?))));
    }
    let heading = find_heading(&head, &|name| reader.is_heading(name), &set.name)?;
    reader.style = reader.style.separated_by(heading.separator);

    let mut opening = Piece::new(&set);
    let (layout, mut objections) = Layout::of(&heading.names, &reader);
    if let Some(layout) = &layout {
        objections.extend(layout.unnamed_try(&heading.names, &first_rows(&head, &heading), &reader));
    }
    let header = head[heading.start..heading.end].trim_end_matches(['\n', '\r']);
    for (column, problem) in objections {
        let span = column.map_or(0..header.len(), |column| cell_span(header, heading.separator, column));
        opening.problems.push(problem.at(set.place().at(heading.line)).quoting(header, span));
    }
    let Some(layout) = layout else { return Err(opening.problems) };
    let sheet = Arc::new(Sheet {
        set,
        reader: reader.for_columns(layout.columns()),
        heading,
        layout,
        whole_file: Arc::default(),
    });
    sheet.refuse_readings_above(&head, &mut opening.problems);

    let rest = sheet.body(chunks).map(move |chunk| {
        let sheet = sheet.clone();
        Box::new(move || {
            vec![match chunk {
                Ok(chunk) => {
                    let text = chunk.text();
                    sheet.for_text(&text).read(&chunk, &text)
                }
                Err(problem) => Piece::failed(&sheet.set, problem),
            }]
        }) as Job
    });
    Ok(Box::new(std::iter::once(ready(opening)).chain(rest)))
}

fn first_rows(head: &str, heading: &Heading) -> Vec<Vec<String>> {
    let mut records = Records::new(head, heading.end, heading.next_line, heading.separator);
    let rows = std::iter::from_fn(|| records.next_record())
        .take(HEADER_SEARCH_ROWS)
        .filter_map(|record| record.cells.ok());
    rows.filter(|cells| cells.len() == heading.names.len())
        .map(|cells| cells.into_iter().map(String::from).collect())
        .collect()
}

impl Sheet {
    fn read(&self, chunk: &Chunk, text: &str) -> Piece {
        let empty = || Piece { bytes: chunk.bytes.len() as u64, ..Piece::new(&self.set) };
        if let Some(piece) = plain::read(self, text, chunk.first_line, empty()) {
            return piece;
        }
        let mut piece = empty();
        let mut records = Records::new(text, 0, chunk.first_line, self.heading.separator);
        while let Some(mut record) = records.next_record() {
            let (separator, width) = (self.heading.separator, self.heading.names.len());
            if record.cells.as_ref().is_ok_and(|cells| record.swallows_rows(cells, separator, width)) {
                let quote = record.text.lines().next().and_then(|line| line.rfind('"')).unwrap_or(0);
                record.cells = Err((Record::swallowed_rows(), quote..quote + 1));
                records.resume_inside(&record);
            }
            for row in self.rows(&record, &mut piece) {
                piece.push(&self.reader.schema, record.line, row);
            }
        }
        piece
    }
}
