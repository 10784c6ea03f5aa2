//! The reading part of a line, split into slices. This is much quicker than parsing it.

use engine::base::names::fold_text;

pub(super) const NO_ID: &str = "no id";
pub(super) const NO_INPUTS: &str = "no inputs";
/// A tally is written as the last input, under this name, which no real input can have. A tally of 1 is not written.
pub const TALLY: &str = "(times)";

/// The pieces of a text such as `"third" | DEF=30; "previous(crit)"=true; (times)=4`.
pub(super) struct ReadingText<'a> {
    /// The id as it is written, in quotes.
    pub id: Option<&'a str>,
    inputs: &'a str,
    /// What `previous` and `since` found.
    look_backs: &'a str,
    pub times: u64,
}

impl<'a> ReadingText<'a> {
    pub fn split(text: &'a str) -> Self {
        let (id, rest) = text.split_once(" | ").unwrap_or_default();
        let (rest, times) = split_off_tally(rest).unwrap_or((rest, 1));
        let (inputs, look_backs) = split_off_look_backs(rest);
        Self { id: (id != NO_ID).then_some(id), inputs, look_backs, times }
    }

    /// The inputs and the values seen as one text, in which quoted texts are folded so that their spelling is ignored.
    pub fn content(&self, values: &str) -> String {
        let mut content = String::with_capacity(self.inputs.len() + values.len());
        push_folded(&mut content, self.inputs);
        for seen in values_seen(values) {
            content.push('|');
            push_folded(&mut content, seen);
        }
        content
    }

    /// Whether a look back that both lines have found different values. If only one line has a look back, it is the
    /// formula that changed and not the readings.
    pub fn has_other_history(&self, other: &Self) -> bool {
        self.look_back_values().any(|(name, value)| {
            other.look_back_values().any(|(other_name, other_value)| {
                other_name == name && fold_text(other_value) != fold_text(value)
            })
        })
    }

    fn look_back_values(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.look_backs.split("; ").filter_map(name_and_value)
    }
}

/// The text before the tally, and the tally. Returns `None` if no tally is written.
fn split_off_tally(text: &str) -> Option<(&str, u64)> {
    let (before, after) = text.rsplit_once(TALLY)?;
    let times = after.strip_prefix('=')?.parse().ok()?;
    Some((before.strip_suffix("; ").unwrap_or(NO_INPUTS), times))
}

/// The plain inputs, and the look backs. The look backs start at the first name that is in quotes.
fn split_off_look_backs(text: &str) -> (&str, &str) {
    if text.starts_with('"') {
        return (NO_INPUTS, text);
    }
    match text.find("; \"") {
        Some(end) => (&text[..end], &text[end + "; ".len()..]),
        None => (text, ""),
    }
}

/// Each output's name and value seen, such as `damage 452`, from the values part of a line.
pub(super) fn values_seen(values: &str) -> impl Iterator<Item = &str> {
    values.split("; ").filter_map(|value| value.split_once(" -> ")).map(|(seen, _)| seen)
}

/// Splits `DEF=30`. A name can hold a `=` only if it is in quotes.
pub(super) fn name_and_value(input: &str) -> Option<(&str, &str)> {
    match input.strip_prefix('"') {
        Some(rest) => rest.split_once("\"="),
        None => input.split_once('='),
    }
}

/// Appends the text, with whatever it has in quotes folded.
fn push_folded(content: &mut String, text: &str) {
    for (index, part) in text.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            content.extend(["\"", &fold_text(part), "\""]);
        } else {
            content.push_str(part);
        }
    }
}
