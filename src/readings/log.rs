//! Battle logs: lines of text read through a suite's patterns.

use super::chunks::Chunks;
use super::decimal_commas::log_has_decimal_comma;
use super::log_window::{Lines, Window};
use super::piece::{Jobs, LogCount, Piece, ready};
use super::rows::RowReader;
use super::set::Set;
use crate::{Pattern, Patterns, first_line_break};
use engine::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use engine::base::names::{fold, fold_text};
use engine::base::problem::{Problem, Problems};
use engine::base::source::{BAD_TEXT, find_bad_text};
use engine::schema::{Cell, Kind, Raw, parse_flag};
use engine::tables::ENCODING_HELP;
use regex::Captures;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

const DOUBTFUL_LINES_SHOWN: u64 = 10;
/// The most lines that one record may have.
const RECORD_LINES: usize = 100;

type Values = HashMap<usize, Raw<'static>>;

struct Log {
    reader: RowReader,
    patterns: Arc<Patterns>,
    /// For each reading pattern, the words that its first line spells out.
    words: Vec<Vec<String>>,
    carried: Values,
    /// Values that are someone's own, by the group that names them and then by the name.
    owned: HashMap<(String, String), Values>,
    /// The last line of the latest record.
    record_end: u64,
    count: LogCount,
}

pub(super) fn jobs(set: Arc<Set>, mut reader: RowReader, patterns: Arc<Patterns>) -> Result<Jobs, Problems> {
    reader.style.has_decimal_comma = log_has_decimal_comma(&set, &patterns);
    let first_line =
        |pattern: &str| literal_words(&pattern[..first_line_break(pattern).unwrap_or(pattern.len())]);
    let words = patterns.readings.iter().map(|pattern| first_line(pattern.regex.as_str())).collect();
    let spans_lines =
        patterns.readings.iter().chain(&patterns.context).any(|pattern| pattern.starts_record.is_some());
    let mut window = Window::new(if spans_lines { RECORD_LINES } else { 1 });
    let mut log = Log {
        reader,
        patterns,
        words,
        carried: Values::new(),
        owned: HashMap::new(),
        count: LogCount::default(),
        record_end: 0,
    };
    // Context runs from line to line, so a log is read here, in order, and only graded in parallel.
    Ok(Box::new(Chunks::open(&set)?.map(move |chunk| {
        let mut piece = Piece::new(&set);
        if let Some(chunk) = piece.problems.keep(chunk) {
            piece.bytes = chunk.bytes.len() as u64;
            window.advance(&chunk, |lines| log.read(&lines, &mut piece));
        }
        ready(Piece { log: Some(log.count), ..piece })
    })))
}

/// The words outside a pattern's groups, classes and escapes.
fn literal_words(pattern: &str) -> Vec<String> {
    let (mut literal, mut depth, mut chars) = (String::new(), 0_usize, pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        literal.push(if depth == 0 && c.is_alphabetic() { c } else { ' ' });
    }
    literal.to_lowercase().split_whitespace().filter(|word| word.len() >= 3).map(str::to_owned).collect()
}

/// Whether a group ends, or starts, inside a number that the pattern does not cover, as `\d+` does in `1,234` and `12k`.
fn splits_number(text: &str, group: regex::Match, whole: regex::Match) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let (before, after) = (&text[..group.start()], &text[group.end()..]);
    let goes_on = after.strip_prefix(['.', ',']).unwrap_or(after).starts_with(is_digit);
    let has_magnitude = after
        .strip_prefix(['k', 'K', 'M', 'B', 'T'])
        .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    let went_before = before.strip_suffix(['.', ',']).unwrap_or(before).ends_with(is_digit);
    (group.as_str().ends_with(is_digit)
        && ((goes_on && whole.end() <= group.end() + 1) || (has_magnitude && whole.end() == group.end())))
        || (group.as_str().starts_with(is_digit) && went_before && whole.start() + 1 >= group.start())
}

/// Whether the group can match nothing but this text, as `(?<crit>Critical! )?` can.
fn is_fixed_text(pattern: &Pattern, group: &str, text: &str) -> bool {
    let source = fold(&pattern.regex.as_str().replace("\\s", " ").replace('\\', ""));
    !text.trim().is_empty() && source.contains(&fold(&format!("<{group}>{text})")))
}

impl Log {
    fn read(&mut self, lines: &Lines, piece: &mut Piece) {
        if lines.first.is_empty() {
            return;
        }
        self.count.lines += 1;
        let place = piece.set.place().at(lines.number);
        let locate = |problem: Problem, span| problem.at(place.clone()).quoting(lines.first, span);
        if lines.first.len() > RECORD_BYTES {
            return piece.problems.push(locate(Problem::new(RECORD_TOO_LONG), 0..1));
        }
        if let Some(at) = find_bad_text(lines.first) {
            return piece.problems.push(locate(Problem::new(BAD_TEXT).help(ENCODING_HELP), at..at + 3));
        }
        let is_in_record = lines.number <= self.record_end;
        if is_in_record
            && self
                .patterns
                .readings
                .iter()
                .any(|own| own.starts_record.is_some() && lines.matching(own).is_some())
        {
            let problem = Problem::new("a record starts on this line, but the one before it has not ended");
            piece.problems.push(locate(
                problem.help("let the pattern cross only the lines of one record"),
                0..lines.first.len(),
            ));
        }
        let is_reading = is_in_record || self.take_readings(lines, piece);
        let is_context = self.take_context(lines, piece);
        if is_reading {
            self.count.readings += 1;
        } else if is_context {
            self.count.context += 1;
        } else if self.looks_like_reading(lines.first) {
            self.count.doubtful += 1;
            if self.count.doubtful <= DOUBTFUL_LINES_SHOWN {
                let problem =
                    Problem::new("this line looks like a reading, but no pattern matches it").warning();
                piece.problems.push(locate(problem, 0..lines.first.len()));
            }
        }
    }

    /// Whether a pattern matches. Only the first that does is used.
    fn take_readings(&mut self, lines: &Lines, piece: &mut Piece) -> bool {
        let patterns = self.patterns.clone();
        let Some((pattern, text)) =
            patterns.readings.iter().find_map(|own| Some((own, lines.matching(own)?)))
        else {
            return false;
        };
        let place = piece.set.place();
        let locate = |problem: Problem, span: Range<usize>| {
            problem.at(place.at(lines.number_at(text, span.start))).quoting(text, span)
        };
        let most = if pattern.starts_record.is_some() { 1 } else { usize::MAX };
        for captures in pattern.regex.captures_iter(text).take(most) {
            let span = captures.get_match().range();
            self.record_end = lines.number_at(text, text[..span.end].trim_end().len());
            let Some(own) = piece.problems.keep(self.values(pattern, &captures, text, &locate)) else {
                continue;
            };
            let owners = self.owners(pattern, &captures, &own);
            let sources = || std::iter::once(&own).chain(owners.iter().copied()).chain([&self.carried]);
            match self
                .reader
                .read(&|slot| sources().find_map(|values| values.get(&slot)).cloned().unwrap_or(Raw::BLANK))
            {
                Ok(row) => piece.push(&self.reader.schema, lines.number, row),
                Err(faults) => piece
                    .problems
                    .extend(faults.into_iter().map(|(_, problem)| locate(problem, span.clone()))),
            }
        }
        true
    }

    /// Whether any pattern matches.
    fn take_context(&mut self, lines: &Lines, piece: &mut Piece) -> bool {
        let (patterns, place, mut is_context) = (self.patterns.clone(), piece.set.place(), false);
        for (pattern, text) in patterns.context.iter().filter_map(|own| Some((own, lines.matching(own)?))) {
            let Some(captures) = pattern.regex.captures(text) else { continue };
            is_context = true;
            let locate = |problem: Problem, span: Range<usize>| {
                problem.at(place.at(lines.number_at(text, span.start))).quoting(text, span)
            };
            let Some(values) = piece.problems.keep(self.values(pattern, &captures, text, &locate)) else {
                continue;
            };
            match pattern.by.as_ref().and_then(|by| Some((fold(by), fold_text(captures.name(by)?.as_str()))))
            {
                Some(owner) => self.owned.entry(owner).or_default().extend(values),
                None => self.carried.extend(values),
            }
        }
        is_context
    }

    fn values(
        &self,
        pattern: &Pattern,
        captures: &Captures,
        text: &str,
        locate: &dyn Fn(Problem, Range<usize>) -> Problem,
    ) -> Result<Values, Problem> {
        let mut values = Values::new();
        for name in &pattern.flags {
            values.extend(self.reader.slots_called(name).iter().map(|slot| (*slot, self.absent_flag(*slot))));
        }
        for (name, raw) in &pattern.set {
            values.extend(self.reader.slots_called(name).iter().map(|slot| (*slot, raw.clone())));
        }
        for (name, group) in
            pattern.regex.capture_names().flatten().filter_map(|name| Some((name, captures.name(name)?)))
        {
            if pattern.flags.iter().any(|flag| flag == name) && group.as_str().trim().is_empty() {
                continue;
            }
            if splits_number(text, group, captures.get_match()) {
                let problem = Problem::new(format!("the group `{name}` matches only part of this number"));
                return Err(locate(
                    problem.help(r"let the pattern take all of it, as [\d,.]*\d[kMBT]? does"),
                    group.range(),
                ));
            }
            for &slot in self.reader.slots_called(name) {
                let is_flag = self.reader.field(slot).is_some_and(|field| field.kind == Kind::Bool);
                let is_marker = is_flag
                    && parse_flag(group.as_str()).is_none()
                    && is_fixed_text(pattern, name, group.as_str());
                values.insert(
                    slot,
                    if is_marker { Raw::Bool(true) } else { Raw::Text(group.as_str().to_owned().into()) },
                );
            }
        }
        Ok(values)
    }

    /// Where a blank is no already, it stays blank, so that the snapshots record only what the log says.
    fn absent_flag(&self, slot: usize) -> Raw<'static> {
        match self.reader.field(slot).map(|_| self.reader.read_cell(slot, &Raw::BLANK)) {
            Some(Ok((Cell::Bool(false), _))) | None => Raw::BLANK,
            _ => Raw::Bool(false),
        }
    }

    /// The values kept for whoever this line names.
    fn owners(&self, pattern: &Pattern, captures: &Captures, own: &Values) -> Vec<&Values> {
        let name_for = |by: &str| {
            let group = pattern.regex.capture_names().flatten().find(|group| fold(group) == fold(by));
            let captured = group.and_then(|group| captures.name(group)).map(|name| name.as_str().to_owned());
            let slot = self.reader.slots_called(by).first();
            captured.or_else(|| own.get(slot?).or(self.carried.get(slot?))?.to_text().ok())
        };
        let keys = self.patterns.context.iter().filter_map(|context| context.by.as_deref());
        keys.filter_map(|by| self.owned.get(&(fold(by), fold_text(&name_for(by)?)))).collect()
    }

    fn looks_like_reading(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        self.words.iter().zip(&self.patterns.readings).any(|(words, pattern)| {
            let shared = words.iter().filter(|word| text.contains(word.as_str())).count();
            // The first line of a longer record need have no number, so it must have every word.
            shared > 0
                && if pattern.starts_record.is_some() {
                    shared == words.len()
                } else {
                    has_digit && 2 * shared >= words.len()
                }
        })
    }
}
