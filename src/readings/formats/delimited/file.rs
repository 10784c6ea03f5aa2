//! Reading the rows of a delimited file, a record at a time.

use crate::formats::shared::{Chunks, CommaCells, Piece, file_has_decimal_comma};
use crate::headers::{Layout, reading_above_header};
use crate::rows::{RowCells, RowKind, RowReader, classify_row, is_untouched, may_be_summary, summary_clues};
use crate::sets::Set;
use crate::summaries::{Statistic, Summaries, SummaryFinder, find_summaries};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::counted;
use engine::columns::Row;
use engine::schema::RawCell;
use engine::tables::{Record, Records, TableHeader, cell_span};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// Everything needed to read any chunk of one file.
#[derive(Clone)]
pub(super) struct DelimitedFile {
    pub set: Arc<Set>,
    pub reader: RowReader,
    pub heading: TableHeader,
    pub layout: Layout,
    whole_file: Arc<WholeFileFacts>,
}

/// What only a pass over the whole file can tell. Each is worked out when a chunk first needs it, and in most files
/// no chunk does.
#[derive(Default)]
struct WholeFileFacts {
    summaries: OnceLock<Summaries>,
    has_decimal_comma: OnceLock<bool>,
}

impl DelimitedFile {
    pub fn new(set: Arc<Set>, reader: &RowReader, heading: TableHeader, layout: Layout) -> Self {
        Self {
            set,
            reader: reader.for_columns(layout.columns()),
            heading,
            layout,
            whole_file: Arc::default(),
        }
    }

    /// Moves freshly opened chunks past the header.
    pub fn below_header(&self, mut chunks: Chunks) -> Chunks {
        chunks.skip_to_line(self.heading.next_line);
        chunks.separator = Some(self.heading.separator);
        chunks
    }

    /// The file, set up to read this text. A point in the text is in doubt if any chunk has a decimal comma.
    pub fn with_style_for(&self, text: &str) -> Cow<'_, Self> {
        let has_point = memchr::memchr(b'.', text.as_bytes()).is_some();
        if !has_point || !self.has_decimal_comma() {
            return Cow::Borrowed(self);
        }
        let mut file = self.clone();
        file.reader.style.has_decimal_comma = true;
        Cow::Owned(file)
    }

    fn has_decimal_comma(&self) -> bool {
        let cells = if self.heading.separator == b',' { CommaCells::QuotedOnly } else { CommaCells::Any };
        *self.whole_file.has_decimal_comma.get_or_init(|| file_has_decimal_comma(&self.set, cells))
    }

    pub fn refuse_readings_above_header(&self, head: &str, problems: &mut Problems) {
        let mut records = Records::new(&head[..self.heading.start], 0, 1, self.heading.separator);
        while let Some(record) = records.next_record() {
            let Ok(cells) = record.cells else { continue };
            if self.classify(&cells, &self.arrange(&cells), None).has_input_and_value_seen(&self.reader) {
                let problem = reading_above_header(&self.set).at(self.set.place().at(record.line));
                problems.push(problem.quoting(record.text, 0..record.text.len()));
            }
        }
    }

    /// The ordinary way through a chunk, which works for any text.
    pub fn read_record_by_record(&self, text: &str, first_line: u64) -> Piece {
        let separator = self.heading.separator;
        let width = self.heading.names.len();
        let mut part = Piece::new(&self.set);
        let mut records = Records::new(text, 0, first_line, separator);
        while let Some(mut record) = records.next_record() {
            // Two stray quotes can pair up and make one cell of the rows between them. Those rows are read after all.
            if record.cells.as_ref().is_ok_and(|cells| record.swallows_rows(cells, separator, width)) {
                let quote = record.text.lines().next().and_then(|line| line.rfind('"')).unwrap_or(0);
                record.cells = Err((Record::swallowed_rows_problem(), quote..quote + 1));
                records.resume_inside(&record);
            }
            for reading in self.read_record(&record, &mut part) {
                part.push(&self.reader.schema, record.line, reading);
            }
        }
        part
    }

    /// Returns the record's readings. If it is anything else, that is noted in `part`.
    pub fn read_record(&self, record: &Record, part: &mut Piece) -> Vec<Row> {
        let locate =
            |problem: Problem, span| problem.at(self.set.place().at(record.line)).quoting(record.text, span);
        let cells = match &record.cells {
            Ok(cells) => cells,
            Err((problem, span)) => {
                part.problems.push(locate(problem.clone(), span.clone()));
                return Vec::new();
            }
        };
        let arranged = self.arrange(cells);
        let summary =
            if may_be_summary(&self.reader, &arranged) { self.summary_at(record.line) } else { None };
        part.readings_of(record.line, self.classify(cells, &arranged, summary), |cell, problem| {
            let span = match cell.and_then(|cell| self.layout.column_of(cell)) {
                Some(column) => cell_span(record.text, self.heading.separator, column),
                None => 0..record.text.len(),
            };
            locate(problem, span)
        })
    }

    fn arrange<'a>(&self, cells: &'a [Cow<str>]) -> RowCells<'a> {
        self.layout.arrange(cells.iter().map(|cell| RawCell::text(cell)).enumerate())
    }

    /// Like `classify_row`, but it also refuses a row whose cells may not be under their names.
    fn classify(&self, cells: &[Cow<str>], arranged: &RowCells, summary: Option<Statistic>) -> RowKind {
        let kind = classify_row(&self.reader, arranged, summary);
        let is_remark = |column| {
            self.layout.slot_of(column).is_some_and(|slot| self.reader.remark_slots().contains(&slot))
        };
        match kind {
            _ if self.heading.fits(cells, &is_remark) => kind,
            RowKind::Summary(_) => kind,
            RowKind::Template if cells.len() < self.heading.names.len() && is_only_numbered(cells) => kind,
            _ => RowKind::invalid(self.wrong_width(cells.len())),
        }
    }

    fn wrong_width(&self, cell_count: usize) -> Problem {
        let width = self.heading.names.len();
        let separator = char::from(self.heading.separator).escape_default();
        let help = if cell_count > width {
            format!("if a cell contains `{separator}`, put double quotes around that cell")
        } else {
            format!("write a `{separator}` between every two cells, even if they are empty")
        };
        let message = format!("this row has {}, and the header has {width}", counted(cell_count, "cell"));
        self.set.pointing_to_inspect(Problem::new(message).help(help))
    }

    fn summary_at(&self, line: u64) -> Option<Statistic> {
        let search = || find_summaries(|finder| self.add_all_rows(finder));
        self.whole_file.summaries.get_or_init(search).get(&line).copied()
    }

    /// Whatever cannot be read is skipped here, and is reported when its own chunk is read.
    fn add_all_rows(&self, finder: &mut SummaryFinder) {
        let Ok(mut chunks) = Chunks::open(&self.set) else { return };
        if chunks.head().is_err() {
            return;
        }
        for chunk in self.below_header(chunks).flatten() {
            let text = chunk.text();
            let file = self.with_style_for(&text);
            let mut records = Records::new(&text, 0, chunk.first_line, self.heading.separator);
            while let Some(record) = records.next_record() {
                if let Ok(cells) = &record.cells {
                    finder.add_row(record.line, summary_clues(&file.reader, &self.arrange(cells)));
                }
            }
        }
    }
}

/// Whether somebody has only numbered the row in advance, as in `17,,`. Such a row may stop short.
fn is_only_numbered(cells: &[Cow<str>]) -> bool {
    cells.iter().all(|cell| is_untouched(&RawCell::text(cell)) || cell.trim().parse::<u64>().is_ok())
}
