//! Names and values as JavaScript writes them.

use crate::source::comment_text;
use engine::base::escape::script_json;
use engine::base::wording::joined;
use engine::number::Number;
use engine::schema::Cell;

const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do enum eval \
    export extends finally function implements import input instanceof interface let new null package private \
    protected public return static steps super switch this throw try typeof undefined var void while with yield";

/// No formula's name has a `$`, so adding one makes no clash.
pub(super) fn identifier(name: &str) -> String {
    let is_safe = |c: char| {
        c.is_ascii_alphanumeric()
            || c == '_'
            || matches!(c, 'À'..='ʯ' | 'Α'..='ω' | 'А'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿐' | '가'..='힣')
    };
    let name: String = name
        .chars()
        .map(|c| if is_safe(c) { c.to_string() } else { format!("${:x}$", u32::from(c)) })
        .collect();
    if RESERVED.split_whitespace().any(|word| word == name) { name + "$" } else { name }
}

pub(super) fn text(text: &str) -> String {
    script_json(&text)
}

pub(super) fn number(number: &Number) -> String {
    let written = number.to_string();
    // Only these come back unchanged from a JavaScript number.
    if written.len() <= 15 && !written.contains('/') {
        format!("$.n({written})")
    } else {
        format!("$.n(\"{written}\")")
    }
}

pub(super) fn comment(text: &str) -> String {
    format!("// {}", comment_text(text)).trim_end().to_owned()
}

pub(super) fn literal(cell: &Cell) -> String {
    match cell {
        Cell::Number(own) => number(own),
        Cell::Text(own) => text(own),
        Cell::List(items) => format!("[{}]", joined(items.iter().map(literal), ", ")),
        Cell::Bool(flag) => flag.to_string(),
        _ => "null".to_owned(),
    }
}
