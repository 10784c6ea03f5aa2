//! Battle logs: lines of text read through a suite's patterns.

use super::chunks::Chunks;
use super::piece::{Jobs, LogCount, Piece, ready};
use super::rows::RowReader;
use super::set::Set;
use crate::base::limits::{RECORD_BYTES, RECORD_TOO_LONG};
use crate::base::names::{fold, fold_text, tidy};
use crate::base::problem::{Problem, Problems};
use crate::base::source::{BAD_TEXT, find_bad_text};
use crate::config::{Pattern, Patterns};
use crate::schema::{Kind, Raw, parse_flag};
use crate::tables::{ENCODING_HELP, lines};
use regex::Captures;
use std::collections::HashMap;
use std::sync::Arc;

const DOUBTFUL_LINES_SHOWN: u64 = 10;

type Values = HashMap<usize, Raw<'static>>;

struct Log {
    reader: RowReader,
    patterns: Arc<Patterns>,
    /// For each reading pattern, the words that it spells out.
    words: Vec<Vec<String>>,
    carried: Values,
    /// Values that are someone's own, by the group that names them and then by the name.
    owned: HashMap<(String, String), Values>,
    count: LogCount,
}

pub(super) fn jobs(set: Arc<Set>, reader: RowReader, patterns: Arc<Patterns>) -> Result<Jobs, Problems> {
    let words = patterns.readings.iter().map(|pattern| literal_words(pattern.regex.as_str())).collect();
    let mut log = Log {
        reader,
        patterns,
        words,
        carried: Values::new(),
        owned: HashMap::new(),
        count: LogCount::default(),
    };
    // Context runs from line to line, so a log is read here, in order, and only graded in parallel.
    Ok(Box::new(Chunks::open(&set)?.map(move |chunk| {
        let mut piece = Piece::new(&set);
        if let Some(chunk) = piece.problems.keep(chunk) {
            piece.bytes = chunk.bytes.len() as u64;
            lines(&chunk.text(), chunk.first_line)
                .for_each(|(line, text)| log.read(&tidy(text), line, &mut piece));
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

/// Whether a group ends, or starts, inside a number that the pattern does not cover, as `\d+` does in `1,234`.
fn splits_number(text: &str, group: regex::Match, whole: regex::Match) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let (before, after) = (&text[..group.start()], &text[group.end()..]);
    let goes_on = after.strip_prefix(['.', ',']).unwrap_or(after).starts_with(is_digit);
    let went_before = before.strip_suffix(['.', ',']).unwrap_or(before).ends_with(is_digit);
    (group.as_str().ends_with(is_digit) && goes_on && whole.end() <= group.end() + 1)
        || (group.as_str().starts_with(is_digit) && went_before && whole.start() + 1 >= group.start())
}

/// Whether the group can match nothing but this text, as `(?<crit>Critical! )?` can.
fn is_fixed_text(pattern: &Pattern, group: &str, text: &str) -> bool {
    let source = fold(&pattern.regex.as_str().replace("\\s", " ").replace('\\', ""));
    !text.trim().is_empty() && source.contains(&fold(&format!("<{group}>{text})")))
}

impl Log {
    fn read(&mut self, text: &str, line: u64, piece: &mut Piece) {
        if text.is_empty() {
            return;
        }
        self.count.lines += 1;
        let place = piece.set.place().at(line);
        let locate = |problem: Problem, span| problem.at(place.clone()).quoting(text, span);
        if text.len() > RECORD_BYTES {
            return piece.problems.push(locate(Problem::new(RECORD_TOO_LONG), 0..1));
        }
        if let Some(at) = find_bad_text(text) {
            return piece.problems.push(locate(Problem::new(BAD_TEXT).help(ENCODING_HELP), at..at + 3));
        }
        let patterns = self.patterns.clone();
        let matching = patterns.readings.iter().find(|pattern| pattern.regex.is_match(text));
        for (pattern, captures) in
            matching.iter().flat_map(|p| p.regex.captures_iter(text).map(move |c| (p, c)))
        {
            let Some(own) = piece.problems.keep(self.values(pattern, &captures, text, &locate)) else {
                continue;
            };
            let owners = self.owners(pattern, &captures, &own);
            let sources = || std::iter::once(&own).chain(owners.iter().copied()).chain([&self.carried]);
            let raw = |slot| sources().find_map(|values| values.get(&slot)).cloned().unwrap_or(Raw::BLANK);
            match self.reader.read(&raw) {
                Ok(row) => piece.push(&self.reader.schema, line, row),
                Err(faults) => {
                    for (_, problem) in faults {
                        piece.problems.push(locate(problem, captures.get_match().range()));
                    }
                }
            }
        }
        let mut is_context = false;
        for (pattern, captures) in patterns.context.iter().filter_map(|p| Some((p, p.regex.captures(text)?)))
        {
            is_context = true;
            let Some(values) = piece.problems.keep(self.values(pattern, &captures, text, &locate)) else {
                continue;
            };
            match pattern.by.as_ref().and_then(|by| Some((fold(by), fold_text(captures.name(by)?.as_str()))))
            {
                Some(owner) => self.owned.entry(owner).or_default().extend(values),
                None => self.carried.extend(values),
            }
        }
        if matching.is_some() {
            self.count.readings += 1;
        } else if is_context {
            self.count.context += 1;
        } else if self.looks_like_reading(text) {
            self.count.doubtful += 1;
            if self.count.doubtful <= DOUBTFUL_LINES_SHOWN {
                let problem =
                    Problem::new("this line looks like a reading, but no pattern matches it").warning();
                piece.problems.push(locate(problem, 0..text.len()));
            }
        }
    }

    fn values(
        &self,
        pattern: &Pattern,
        captures: &Captures,
        text: &str,
        locate: &dyn Fn(Problem, std::ops::Range<usize>) -> Problem,
    ) -> Result<Values, Problem> {
        let mut values = Values::new();
        for (name, raw) in &pattern.set {
            values.extend(self.reader.slots_called(name).iter().map(|slot| (*slot, raw.clone())));
        }
        for (name, group) in
            pattern.regex.capture_names().flatten().filter_map(|name| Some((name, captures.name(name)?)))
        {
            if splits_number(text, group, captures.get_match()) {
                let problem = Problem::new(format!("the group `{name}` matches only part of this number"));
                return Err(locate(
                    problem.help(r"let the pattern take all of it, as [\d,.]*\d does"),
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
        let shares_words = |words: &Vec<String>| {
            let shared = words.iter().filter(|word| text.contains(word.as_str())).count();
            shared > 0 && 2 * shared >= words.len()
        };
        text.contains(|c: char| c.is_ascii_digit()) && self.words.iter().any(shares_words)
    }
}
