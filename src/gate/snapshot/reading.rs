//! The first part of a line, cut into its pieces without being parsed.

use engine::base::names::fold_text;

pub(super) const NO_ID: &str = "no id";
pub(super) const NO_INPUTS: &str = "no inputs";
/// The tally stands last among the inputs, under a name that none of them can have. A tally of 1 is left out.
pub const TALLY: &str = "(times)";

pub(super) struct Reading<'a> {
    /// As written, in quotes.
    pub id: Option<&'a str>,
    inputs: &'a str,
    /// What `previous` and `since` found.
    history: &'a str,
    pub times: u64,
}

/// Each output's name with the value seen.
pub(super) fn seen(values: &str) -> impl Iterator<Item = &str> {
    values.split("; ").filter_map(|value| Some(value.split_once(" -> ")?.0))
}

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

/// One input's name and value. Only a name in quotes can hold `=`.
pub(super) fn name_and_value(input: &str) -> Option<(&str, &str)> {
    match input.strip_prefix('"') {
        Some(rest) => rest.split_once("\"="),
        None => input.split_once('='),
    }
}

impl<'a> Reading<'a> {
    pub fn of(text: &'a str) -> Self {
        let (id, all) = text.split_once(" | ").unwrap_or_default();
        let tally = all
            .rsplit_once(TALLY)
            .and_then(|(before, times)| Some((before, times.strip_prefix('=')?.parse().ok()?)));
        let (rest, times) =
            tally.map_or((all, 1), |(before, times)| (before.strip_suffix("; ").unwrap_or(NO_INPUTS), times));
        let (inputs, history) = match rest.find("; \"") {
            _ if rest.starts_with('"') => (NO_INPUTS, rest),
            Some(end) => (&rest[..end], &rest[end + 2..]),
            None => (rest, ""),
        };
        Self { id: (id != NO_ID).then_some(id), inputs, history, times }
    }

    /// The inputs and the values seen, with texts folded.
    pub fn content(&self, values: &str) -> String {
        let mut content = String::with_capacity(self.inputs.len() + values.len());
        push_folded(&mut content, self.inputs);
        for seen in seen(values) {
            content.push('|');
            push_folded(&mut content, seen);
        }
        content
    }

    /// Whether something that both look back at differs. A look back that only one has is the formula's doing.
    pub fn has_other_history(&self, other: &Self) -> bool {
        let found = |reading: &Self| reading.history.split("; ").filter_map(name_and_value);
        found(self).any(|(name, value)| {
            found(other).any(|own| own.0 == name && fold_text(own.1) != fold_text(value))
        })
    }
}
