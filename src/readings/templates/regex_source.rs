//! Writing a template as a regular expression.

use super::syntax::{Part, Template};
use engine::schema::Field;

const WORD_EDGE: &str = r"(?-u:\b)";
const NO_WORD_EDGE: &str = r"(?-u:\B)";
/// What may stand between the digits of one number. The last ones join a time, a fraction or a range.
const MARKS_IN_NUMBER: [char; 7] = ['.', ',', '\'', '’', ':', '/', '-'];
/// What may stand before a number's first digit.
const SIGNS: &str = "[-+−$€£.]";

/// What a `{name}` takes.
#[derive(Clone, Copy)]
pub enum Holds<'f> {
    Text,
    Number { unit: Option<&'f str> },
}

impl<'f> Holds<'f> {
    /// A name that is no field takes text.
    pub fn of(field: Option<&'f Field>) -> Self {
        match field {
            Some(field) if field.kind.is_numeric() => Self::Number { unit: field.unit.as_deref() },
            _ => Self::Text,
        }
    }
}

impl Template {
    /// It has one group for each of `names`, in that order, and no other.
    pub(crate) fn regex_source<'f>(&self, holds: &dyn Fn(&str) -> Holds<'f>) -> String {
        let writer = Writer { parts: &self.parts, holds };
        let mut source: String = (0..self.parts.len()).map(|index| writer.part(index)).collect();
        let mut without_flags = self.parts.iter().filter(|part| !matches!(part, Part::Flag { .. }));
        let is_free_text = |part: Option<&Part>| match part {
            Some(Part::Value(name)) => matches!(holds(name), Holds::Text),
            _ => part == Some(&Part::Skip),
        };
        if is_free_text(without_flags.clone().next()) {
            source.insert(0, '^');
        }
        if is_free_text(without_flags.next_back()) {
            source.push('$');
        }
        source
    }
}

/// Any run of spaces and tabs matches any other, since games pad their lines to keep them in columns.
fn escaped(text: &str) -> String {
    let mut source = String::new();
    for (index, word) in text.split([' ', '\t']).enumerate() {
        const SPACES: &str = r"[ \t]+";
        if index > 0 && !source.ends_with(SPACES) {
            source += SPACES;
        }
        source += &regex::escape(word);
    }
    source
}

struct Writer<'w, 'f> {
    parts: &'w [Part],
    holds: &'w dyn Fn(&str) -> Holds<'f>,
}

impl Writer<'_, '_> {
    fn part(&self, index: usize) -> String {
        let before = index.checked_sub(1);
        let follows_skip = before.is_some_and(|before| self.parts[before] == Part::Skip);
        match &self.parts[index] {
            // In `for {damage}.`, the full stop must not match the point of `12.5`.
            Part::Fixed(text)
                if before.is_some_and(|before| {
                    self.is_number(before) && self.marks(before).contains(text.as_str())
                }) =>
            {
                escaped(text) + NO_WORD_EDGE
            }
            Part::Fixed(text) => escaped(text),
            // The skipped part must be as long as it takes to reach the flag, so the two are written together.
            Part::Skip if matches!(self.parts.get(index + 1), Some(Part::Flag { .. })) => String::new(),
            Part::Flag { text, .. } if follows_skip => format!("(?:.*?({})|.*?)", escaped(text)),
            Part::Flag { text, .. } => format!("({})?", escaped(text)),
            Part::Skip => ".*?".to_owned(),
            Part::Value(name) => match (self.holds)(name) {
                Holds::Text => "(.+?)".to_owned(),
                Holds::Number { unit } => self.number(index, unit),
            },
        }
    }

    fn is_number(&self, index: usize) -> bool {
        matches!(self.parts.get(index), Some(Part::Value(name)) if matches!((self.holds)(name), Holds::Number { .. }))
    }

    fn fixed_text(&self, index: Option<usize>) -> &str {
        match index.and_then(|index| self.parts.get(index)) {
            Some(Part::Fixed(text)) => text,
            _ => "",
        }
    }

    /// The marks that the number at this index may hold. A mark that the template puts between two numbers, as in `{a},{b}`, is left out.
    fn marks(&self, index: usize) -> String {
        let before = self.fixed_text(index.checked_sub(1));
        let after = self.fixed_text(Some(index + 1));
        let is_separator = |mark: &char| {
            let is_alone = |text: &str| text.chars().eq([*mark]);
            (*mark == ',' && before.ends_with(','))
                || (is_alone(before) && index >= 2 && self.is_number(index - 2))
                || (['/', '-'].contains(mark) && after.starts_with(*mark))
                || (is_alone(after) && self.is_number(index + 2))
        };
        MARKS_IN_NUMBER.iter().filter(|mark| !is_separator(mark)).collect()
    }

    /// It takes every digit and letter that is joined to the number, so that `1.2.3` or `5Qa` is refused and not cut short.
    fn number(&self, index: usize, unit: Option<&str>) -> String {
        let before = self.fixed_text(index.checked_sub(1));
        let start = if before.is_empty() {
            format!("(?:{NO_WORD_EDGE}{SIGNS}{{1,2}}|{WORD_EDGE})")
        } else {
            format!("{SIGNS}{{0,2}}")
        };
        // `1 234` is one number only where no other number could be its neighbour.
        let has_number_after =
            self.fixed_text(Some(index + 1)).trim().is_empty() && self.is_number(index + 2);
        let has_spaced_groups = before.contains(char::is_alphabetic) && !has_number_after;
        let spaced_group =
            if has_spaced_groups { format!("|[ \u{202f}][0-9]{{3}}{WORD_EDGE}") } else { String::new() };
        let marks = self.marks(index);
        let unit =
            unit.map(|unit| format!("(?: ?{}{WORD_EDGE}|{0})?", regex::escape(unit))).unwrap_or_default();
        format!("({start}[0-9](?:[{marks}]?[0-9]{spaced_group})*(?:[eE][-+]?[0-9]+)?[A-Za-z]*%?{unit})")
    }
}
