//! Escaping users' text, so that whatever displays it treats it as text.
//!
//! Anything printed may land in a terminal or in a CI log. There, control codes, a line that starts with `::`, and
//! `##[` anywhere in a line are all commands.

use std::borrow::Cow;
use std::io;

/// An invisible character, as an HTML entity. GitHub makes no link or mention out of text that it splits.
const WORD_JOINER: &str = "&#8288;";

/// Whether the character is a control code, or a mark that reorders or breaks a line.
pub fn is_unsafe(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let is_noncharacter = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || reorders_text || breaks_line || is_noncharacter
}

/// Text that is safe to print in a terminal. Each line break becomes a space.
pub fn terminal_safe(text: &str) -> String {
    escape_for_terminal(text, ' ')
}

/// Text that is safe to print in a terminal, with its line breaks kept.
pub fn terminal_safe_lines(text: &str) -> String {
    escape_for_terminal(text, '\n')
}

fn escape_for_terminal(text: &str, line_break: char) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => escaped.push(line_break),
            '\t' | '\r' => escaped.push(' '),
            _ if is_unsafe(c) => escaped.extend(c.escape_unicode()),
            _ => escaped.push(c),
        }
    }
    without_ci_commands(escaped)
}

fn without_ci_commands(text: String) -> String {
    if text.contains("::") || text.contains("##[") {
        // Colons are replaced twice, because one pass over `:::` leaves a pair behind.
        text.replace("::", ": :").replace("::", ": :").replace("##[", "## [")
    } else {
        text
    }
}

/// Text for a Markdown paragraph or table cell.
pub fn markdown(text: &str) -> String {
    let text = terminal_safe(text);
    let mut escaped = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + c.len_utf8()..];
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // An underscore inside a word, as in `max_hp`, starts no emphasis.
            '_' if before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric) => {
                escaped.push(c)
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '!' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
        if needs_word_joiner(before, c, after) {
            escaped.push_str(WORD_JOINER);
        }
    }
    escaped
}

/// Whether GitHub would make a mention, a link or an emoji out of `c` and the text around it.
fn needs_word_joiner(before: &str, c: char, after: &str) -> bool {
    match c {
        // `@name` and `#12`
        '@' | '#' => true,
        // `https://` and `:smile:`
        ':' => after.starts_with("//") || starts_with_emoji_name(after),
        // `www.`
        'w' | 'W' => ends_with_ignoring_case(before, "ww") && after.starts_with('.'),
        // `GH-12`
        '-' => ends_with_ignoring_case(before, "gh") && after.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    }
}

/// Whether the text starts as `smile:` does.
fn starts_with_emoji_name(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '+' | '-'));
    rest.len() < text.len() && rest.starts_with(':')
}

fn ends_with_ignoring_case(text: &str, suffix: &str) -> bool {
    let start = text.len().saturating_sub(suffix.len());
    text.get(start..).is_some_and(|end| end.eq_ignore_ascii_case(suffix))
}

/// Text for a cell of a MediaWiki table. Whatever could start a link, a template, a tag or emphasis becomes an entity.
pub fn wikitext(text: &str) -> String {
    let mut escaped = String::new();
    for c in terminal_safe(text).chars() {
        if "&<>[]{}|!'~_:".contains(c) {
            escaped.push_str(&format!("&#{};", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Text for a CSV cell, which a spreadsheet must not take for a formula.
pub fn csv_text(text: &str) -> String {
    let text = terminal_safe_lines(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A cell of delimited text, in quotes if it needs them.
///
/// A `;` or a tab always needs them. A spreadsheet may split there whatever the file's separator is, and could take
/// what follows for a formula.
pub fn csv_cell(text: &str, separator: u8) -> Cow<'_, str> {
    if text.contains([char::from(separator), ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}

/// Text for a GitHub Actions workflow command: for its message, or with `is_property` for a property such as `file=`.
pub fn workflow(text: &str, is_property: bool) -> String {
    let text = terminal_safe_lines(text).replace('%', "%25").replace('\n', "%0A");
    if is_property { text.replace(':', "%3A").replace(',', "%2C") } else { text }
}

/// Wraps a JSON formatter so that its output is safe in a log and inside a `<script>` element. Risky characters are
/// written as `\u` escapes, so the JSON means the same.
pub struct SafeJson<F>(pub F);

macro_rules! delegate {
    ($($method:ident($($argument:ident: $kind:ty)?))*) => {$(
        fn $method<W: ?Sized + io::Write>(&mut self, writer: &mut W $(, $argument: $kind)?) -> io::Result<()> {
            self.0.$method(writer $(, $argument)?)
        }
    )*};
}

impl<F: serde_json::ser::Formatter> serde_json::ser::Formatter for SafeJson<F> {
    delegate! {
        begin_array() end_array() begin_array_value(first: bool) end_array_value()
        begin_object() end_object() begin_object_key(first: bool) begin_object_value() end_object_value()
    }

    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (offset, c) in fragment.char_indices() {
            let end = offset + c.len_utf8();
            if needs_json_escape(c, &fragment[end..]) {
                write!(writer, "{}\\u{:04x}", &fragment[written..offset], u32::from(c))?;
                written = end;
            }
        }
        writer.write_all(&fragment.as_bytes()[written..])
    }
}

fn needs_json_escape(c: char, after: &str) -> bool {
    match c {
        ':' => after.starts_with(':'),
        '#' => after.starts_with('['),
        // `<=` and `< ` cannot start a tag, so they stay readable.
        '<' => after.starts_with(|next: char| next != '=' && next != ' '),
        _ => is_unsafe(c),
    }
}

/// The value as compact JSON that is safe inside a `<script>` element.
pub fn script_json(value: &impl serde::Serialize) -> String {
    let mut bytes = Vec::new();
    let formatter = SafeJson(serde_json::ser::CompactFormatter);
    // Writing to memory cannot fail.
    let _ = value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter));
    String::from_utf8(bytes).unwrap_or_default()
}
