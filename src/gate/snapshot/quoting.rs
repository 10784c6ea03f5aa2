//! Text in quotes. It never holds a bare `"`, `|` or `;`, so a line can be split at those marks without a parser.

/// Characters that would split a line, break it in an editor, or change the direction in which it is shown.
fn needs_escape(c: char) -> bool {
    let is_line_mark = matches!(c, '"' | '|' | ';' | '\\');
    let is_line_break = matches!(c, '\u{2028}' | '\u{2029}');
    let is_direction_mark = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || is_line_mark || is_line_break || is_direction_mark
}

/// Appends the text in quotes, with escapes such as `\u{7c}`.
pub(super) fn push_quoted(line: &mut String, text: &str) {
    push_escaped(line, text, &[]);
}

/// The same for the values part of a line, where `->` and `#` have a meaning too.
pub(super) fn push_quoted_value(line: &mut String, text: &str) {
    push_escaped(line, text, &['>', '#']);
}

fn push_escaped(line: &mut String, text: &str, also_escaped: &[char]) {
    line.push('"');
    for c in text.chars() {
        if needs_escape(c) || also_escaped.contains(&c) {
            line.extend(c.escape_unicode());
        } else {
            line.push(c);
        }
    }
    line.push('"');
}

/// Undoes [`push_quoted`]. Returns `None` if the text is not in quotes, or has a malformed escape.
pub(super) fn unquote(quoted: &str) -> Option<String> {
    let mut parts = quoted.strip_prefix('"')?.strip_suffix('"')?.split("\\u{");
    let mut text = parts.next()?.to_owned();
    for part in parts {
        let (code, rest) = part.split_once('}')?;
        text.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        text.push_str(rest);
    }
    Some(text)
}
