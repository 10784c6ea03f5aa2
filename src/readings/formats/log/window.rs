//! Going through a log's lines, each with those that follow it, for patterns that span several.

use super::patterns::Pattern;
use crate::formats::shared::Chunk;
use engine::base::names::{tidy, trim};
use engine::tables::{count_lines, lines};

/// One line of a log, with a view of the lines that follow it.
pub(super) struct LogLine<'a> {
    pub number: u64,
    pub text: &'a str,
    /// This line and the following ones, without their indents.
    trimmed_window: &'a str,
    /// The same lines, with their indents.
    indented_window: &'a str,
}

impl<'a> LogLine<'a> {
    /// If the pattern has a match that starts on this line, returns the text in which it has. A pattern of several
    /// lines may spell their indents out, or leave them out.
    pub fn text_matching(&self, pattern: &Pattern) -> Option<&'a str> {
        match &pattern.starts_record {
            None => pattern.regex.is_match(self.text).then_some(self.text),
            Some(start) => {
                [self.indented_window, self.trimmed_window].into_iter().find(|text| start.is_match(text))
            }
        }
    }

    /// The number of the line that holds an offset in a text from `text_matching`.
    pub fn number_at(&self, text: &str, offset: usize) -> u64 {
        self.number + count_lines(&text.as_bytes()[..offset])
    }
}

/// A window that slides down a log a line at a time, and across the ends of its chunks.
pub(super) struct LineWindow {
    /// How many lines it shows at once.
    height: usize,
    /// The last lines of the chunk before, with their numbers. They wait for the lines that follow them.
    waiting: Vec<(u64, String)>,
}

impl LineWindow {
    pub fn new(height: usize) -> Self {
        Self { height, waiting: Vec::new() }
    }

    pub fn slide_over(&mut self, chunk: &Chunk, mut visit: impl FnMut(LogLine)) {
        let text = chunk.text();
        let waiting = std::mem::take(&mut self.waiting);
        let mut numbered_lines: Vec<(u64, &str)> =
            waiting.iter().map(|(number, line)| (*number, line.as_str())).collect();
        numbered_lines.extend(lines(&text, chunk.first_line));

        let mut trimmed = JoinedLines::default();
        let mut indented = JoinedLines::default();
        for (_, line) in &numbered_lines {
            let indent = &line[..line.find(trim(line)).unwrap_or(0)];
            let tidied = tidy(line);
            trimmed.push("", &tidied);
            indented.push(indent, &tidied);
        }

        let held_back = if chunk.is_last { 0 } else { self.height - 1 };
        let (ready, not_ready) = numbered_lines.split_at(numbered_lines.len().saturating_sub(held_back));
        for (index, (number, _)) in ready.iter().enumerate() {
            visit(LogLine {
                number: *number,
                text: trimmed.lines(index, 1).trim_end_matches('\n'),
                trimmed_window: trimmed.lines(index, self.height),
                indented_window: indented.lines(index, self.height),
            });
        }
        self.waiting = not_ready.iter().map(|(number, line)| (*number, line.to_string())).collect();
    }
}

/// Lines in one string, so that any run of them is a slice.
#[derive(Default)]
struct JoinedLines {
    text: String,
    starts: Vec<usize>,
}

impl JoinedLines {
    fn push(&mut self, indent: &str, line: &str) {
        self.starts.push(self.text.len());
        self.text.extend([indent, line, "\n"]);
    }

    fn lines(&self, first: usize, count: usize) -> &str {
        let end = self.starts.get(first + count).copied().unwrap_or(self.text.len());
        &self.text[self.starts[first]..end]
    }
}
