//! A log's lines, each with those that follow it, for patterns that span several.

use super::chunks::Chunk;
use crate::Pattern;
use engine::base::names::{tidy, trim};
use engine::tables::{count_lines, lines};

/// A line, and the text from it on.
pub(super) struct Lines<'a> {
    pub number: u64,
    pub first: &'a str,
    trimmed: &'a str,
    indented: &'a str,
}

impl<'a> Lines<'a> {
    /// The text in which the pattern matches from the first line on. A pattern may spell the indents out, or leave them out.
    pub fn matching(&self, pattern: &Pattern) -> Option<&'a str> {
        match &pattern.starts_record {
            None => pattern.regex.is_match(self.first).then_some(self.first),
            Some(start) => [self.indented, self.trimmed].into_iter().find(|text| start.is_match(text)),
        }
    }

    /// The line of an offset in a text that `matching` gave.
    pub fn number_at(&self, text: &str, offset: usize) -> u64 {
        self.number + count_lines(&text.as_bytes()[..offset])
    }
}

/// Lines end to end, and where each starts.
#[derive(Default)]
struct Joined {
    text: String,
    starts: Vec<usize>,
}

impl Joined {
    fn push(&mut self, parts: [&str; 2]) {
        self.starts.push(self.text.len());
        self.text.extend(parts);
        self.text.push('\n');
    }

    fn lines(&self, first: usize, count: usize) -> &str {
        &self.text[self.starts[first]..self.starts.get(first + count).copied().unwrap_or(self.text.len())]
    }
}

pub(super) struct Window {
    /// How many lines each view has.
    height: usize,
    /// The lines that still wait for those that follow them.
    waiting: Vec<(u64, String)>,
}

impl Window {
    pub fn new(height: usize) -> Self {
        Self { height, waiting: Vec::new() }
    }

    pub fn advance(&mut self, chunk: &Chunk, mut visit: impl FnMut(Lines)) {
        let (text, earlier) = (chunk.text(), std::mem::take(&mut self.waiting));
        let all: Vec<(u64, &str)> = earlier
            .iter()
            .map(|(number, line)| (*number, line.as_str()))
            .chain(lines(&text, chunk.first_line))
            .collect();
        let (mut trimmed, mut indented) = (Joined::default(), Joined::default());
        for (_, line) in &all {
            let tidied = tidy(line);
            trimmed.push(["", &tidied]);
            indented.push([&line[..line.find(trim(line)).unwrap_or(0)], &tidied]);
        }
        let ready = if chunk.is_last { all.len() } else { all.len().saturating_sub(self.height - 1) };
        for (index, (number, _)) in all[..ready].iter().enumerate() {
            let first = trimmed.lines(index, 1).trim_end_matches('\n');
            visit(Lines {
                number: *number,
                first,
                trimmed: trimmed.lines(index, self.height),
                indented: indented.lines(index, self.height),
            });
        }
        self.waiting = all[ready..].iter().map(|(number, line)| (*number, (*line).to_owned())).collect();
    }
}
