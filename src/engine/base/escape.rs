//! Keeping users' text as text. Anything printed may land in a terminal or in a CI log, where control
//! codes, a line that starts with `::`, and `##[` anywhere are commands.

use std::borrow::Cow;

/// Control codes, and the marks that reorder or break a line.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

fn visible(text: &str, keeps_lines: bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' if keeps_lines => shown.push(c),
            '\n' | '\t' | '\r' => shown.push(' '),
            _ if is_unsafe(c) => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown
}

fn without_commands(text: String) -> String {
    if text.contains("::") || text.contains("##[") {
        text.replace("::", ": :").replace("::", ": :").replace("##[", "## [")
    } else {
        text
    }
}

/// For a terminal, on one line.
pub fn plain(text: &str) -> String {
    without_commands(visible(text, false))
}

/// For a terminal, with its line breaks.
pub fn plain_lines(text: &str) -> String {
    without_commands(visible(text, true))
}

/// For a paragraph or a table's cell.
pub fn markdown(text: &str) -> String {
    let text = plain(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '_' if before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric) => {
                escaped.push(c)
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '!' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
        if starts_something_live(before, c, after) {
            escaped.push_str("&#8288;");
        }
    }
    escaped
}

/// Whether GitHub would make a mention, a link or an emoji here, unless an invisible joiner came after `c`.
fn starts_something_live(before: &str, c: char, after: &str) -> bool {
    let follows = |word: &str| {
        before
            .get(before.len().saturating_sub(word.len())..)
            .is_some_and(|end| end.eq_ignore_ascii_case(word))
    };
    match c {
        '@' | '#' => true,
        ':' => {
            let rest =
                after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '+' | '-'));
            after.starts_with("//") || (rest.len() < after.len() && rest.starts_with(':'))
        }
        'w' | 'W' => follows("ww") && after.starts_with('.'),
        '-' => follows("gh") && after.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    }
}

/// For a cell of a MediaWiki table. Whatever could start a link, a template, a tag or emphasis becomes an entity.
pub fn wikitext(text: &str) -> String {
    let one =
        |c: char| if "&<>[]{}|!'~_:".contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() };
    plain(text).chars().map(one).collect()
}

/// For a CSV cell that holds text, which a spreadsheet must not take for a formula.
pub fn csv_text(text: &str) -> String {
    let text = plain_lines(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A cell of delimited text. A spreadsheet may split at `;` or a tab whatever the file's own separator is,
/// and would take what follows for a formula.
pub fn csv_cell(text: &str, separator: u8) -> Cow<'_, str> {
    if text.contains([char::from(separator), ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}

/// For the message of a workflow command, or with `is_property` for one of its properties.
pub fn workflow(text: &str, is_property: bool) -> String {
    let text = plain_lines(text).replace('%', "%25").replace('\n', "%0A");
    if is_property { text.replace(':', "%3A").replace(',', "%2C") } else { text }
}

/// JSON that means the same, and is safe in a log and inside a `<script>` element.
pub struct SafeJson<F>(pub F);

macro_rules! delegate {
    ($($method:ident($($argument:ident: $kind:ty)?))*) => {$(
        fn $method<W: ?Sized + std::io::Write>(&mut self, writer: &mut W $(, $argument: $kind)?) -> std::io::Result<()> {
            self.0.$method(writer $(, $argument)?)
        }
    )*};
}

impl<F: serde_json::ser::Formatter> serde_json::ser::Formatter for SafeJson<F> {
    delegate! {
        begin_array() end_array() begin_array_value(first: bool) end_array_value()
        begin_object() end_object() begin_object_key(first: bool) begin_object_value() end_object_value()
    }

    fn write_string_fragment<W: ?Sized + std::io::Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> std::io::Result<()> {
        let mut from = 0;
        for (at, c) in fragment.char_indices() {
            let rest = &fragment[at + c.len_utf8()..];
            let starts_command = (c == ':' && rest.starts_with(':')) || (c == '#' && rest.starts_with('['));
            if is_unsafe(c)
                || starts_command
                || (c == '<' && rest.starts_with(|next: char| next != '=' && next != ' '))
            {
                write!(writer, "{}\\u{:04x}", &fragment[from..at], u32::from(c))?;
                from = at + c.len_utf8();
            }
        }
        writer.write_all(&fragment.as_bytes()[from..])
    }
}

pub fn script_json(value: &impl serde::Serialize) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    let _ = value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes,
        SafeJson(serde_json::ser::CompactFormatter),
    ));
    String::from_utf8(bytes).unwrap_or_default()
}
