//! An outside version's answers as they come in, kept in a temporary file.

use super::protocol::read_answer;
use engine::base::wording::counted;
use engine::files::ScratchFile;
use engine::formula::Symbols;
use engine::schema::Schema;
use readings::BatchKey;
use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug)]
pub(super) struct Spool {
    pub schema: Arc<Schema>,
    pub file: io::BufWriter<Box<dyn ScratchFile>>,
    length: u64,
    /// For each batch not yet answered in full, how many answers it still needs.
    owed: VecDeque<(BatchKey, u64)>,
    pub batches: HashMap<BatchKey, Range<u64>>,
    asked: u64,
    answered: u64,
    failure: Option<String>,
}

impl Spool {
    pub fn new(schema: Arc<Schema>, file: Box<dyn ScratchFile>) -> Self {
        let file = io::BufWriter::new(file);
        Self {
            schema,
            file,
            length: 0,
            owed: VecDeque::new(),
            batches: HashMap::new(),
            asked: 0,
            answered: 0,
            failure: None,
        }
    }

    /// Notes that this many more answers are due, for this batch.
    pub fn expect(&mut self, key: BatchKey, answers: usize) {
        self.asked += answers as u64;
        self.owed.push_back((key, answers as u64));
    }

    pub fn push(&mut self, line: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.store(line).err();
        }
    }

    fn store(&mut self, line: &[u8]) -> Result<(), String> {
        let line = String::from_utf8_lossy(line);
        read_answer(&line, &self.schema, &mut Symbols::default())
            .map_err(|cause| format!("as answer {}, {cause}", self.answered + 1))?;
        self.answered += 1;
        let Some((key, owed)) = self.owed.front_mut() else { return Err(self.miscount("at least ")) };
        writeln!(self.file, "{line}").map_err(|error| format!("its answers cannot be stored: {error}"))?;
        let range = self.batches.entry(*key).or_insert(self.length..self.length);
        self.length += line.len() as u64 + 1;
        range.end = self.length;
        *owed -= 1;
        if *owed == 0 {
            self.owed.pop_front();
        }
        Ok(())
    }

    fn miscount(&self, qualifier: &str) -> String {
        format!(
            "it gave {qualifier}{} for {}",
            counted(self.answered, "answer"),
            counted(self.asked, "reading")
        )
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// What is wrong if no more answers come.
    pub fn shortfall(&self) -> Option<String> {
        (self.answered < self.asked).then(|| self.miscount(""))
    }
}
