//! Keeps an outside version's answers in a temporary file, one on each line.

use super::protocol::read_answer;
use engine::base::wording::counted;
use engine::files::ScratchFile;
use engine::formula::Symbols;
use engine::schema::Schema;
use readings::BatchKey;
use std::collections::{HashMap, VecDeque};
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;

/// Takes answers as they come in, and works out which batch each is for.
#[derive(Debug)]
pub(super) struct AnswerLog {
    schema: Arc<Schema>,
    file: BufWriter<Box<dyn ScratchFile>>,
    bytes_written: u64,
    /// The batches that have not been answered in full, oldest first.
    waiting: VecDeque<WaitingBatch>,
    /// Where each batch's answers are in the file.
    byte_ranges: HashMap<BatchKey, Range<u64>>,
    asked: u64,
    answered: u64,
    /// Why an answer was refused. All answers after that one are ignored.
    failure: Option<String>,
}

#[derive(Debug)]
struct WaitingBatch {
    key: BatchKey,
    answers_owed: u64,
}

impl AnswerLog {
    pub fn new(schema: Arc<Schema>, file: Box<dyn ScratchFile>) -> Self {
        Self {
            schema,
            file: BufWriter::new(file),
            bytes_written: 0,
            waiting: VecDeque::new(),
            byte_ranges: HashMap::new(),
            asked: 0,
            answered: 0,
            failure: None,
        }
    }

    /// Notes that this many more answers are due for this batch.
    pub fn expect_answers(&mut self, key: BatchKey, count: usize) {
        self.asked += count as u64;
        self.waiting.push_back(WaitingBatch { key, answers_owed: count as u64 });
    }

    pub fn push(&mut self, line: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.store(line).err();
        }
    }

    fn store(&mut self, line: &[u8]) -> Result<(), String> {
        let line = String::from_utf8_lossy(line);
        read_answer(&line, &self.schema, &mut Symbols::default())
            .map_err(|cause| format!("for answer number {}, {cause}", self.answered + 1))?;
        self.answered += 1;
        let Some(batch) = self.waiting.front_mut() else {
            return Err(format!("it gave at least {}", self.answers_for_readings()));
        };
        writeln!(self.file, "{line}").map_err(|error| format!("its answers cannot be stored: {error}"))?;

        let start = self.bytes_written;
        self.bytes_written += line.len() as u64 + 1;
        self.byte_ranges.entry(batch.key).or_insert(start..start).end = self.bytes_written;
        batch.answers_owed -= 1;
        if batch.answers_owed == 0 {
            self.waiting.pop_front();
        }
        Ok(())
    }

    /// A phrase such as "3 answers for 5 readings".
    fn answers_for_readings(&self) -> String {
        format!("{} for {}", counted(self.answered, "answer"), counted(self.asked, "reading"))
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// If some answers are still owed, the message to give should no more of them come.
    pub fn shortfall(&self) -> Option<String> {
        (self.answered < self.asked).then(|| format!("it gave {}", self.answers_for_readings()))
    }

    /// Fails if an answer was refused or is missing.
    pub fn close(self) -> Result<StoredAnswers, String> {
        if let Some(cause) = self.failure.clone().or_else(|| self.shortfall()) {
            return Err(cause);
        }
        let file = self.file.into_inner().map_err(|error| error.to_string())?;
        Ok(StoredAnswers { file, byte_ranges: self.byte_ranges })
    }
}

/// A finished [`AnswerLog`].
pub(super) struct StoredAnswers {
    file: Box<dyn ScratchFile>,
    byte_ranges: HashMap<BatchKey, Range<u64>>,
}

impl StoredAnswers {
    /// The lines of one batch's answers.
    pub fn read(&mut self, key: BatchKey) -> String {
        let range = self.byte_ranges.get(&key).cloned().unwrap_or_default();
        let mut text = String::new();
        // If the file cannot be read, the readings are left without answers, and so are graded error.
        if self.file.seek(SeekFrom::Start(range.start)).is_ok() {
            let _ = (&mut self.file).take(range.end - range.start).read_to_string(&mut text);
        }
        text
    }
}
