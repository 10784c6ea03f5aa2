//! What a reader sees of a cell that has HTML tags in it.

use std::sync::LazyLock;

use regex::Regex;

use engine::base::pattern::pattern;

/// These only change how their text looks. Any other tag, which may strike a value out or raise a digit, stays in the
/// cell, so that the cell is refused.
const STYLING: [&str; 19] = [
    "a",
    "abbr",
    "b",
    "bdi",
    "big",
    "code",
    "data",
    "em",
    "font",
    "i",
    "kbd",
    "mark",
    "noinclude",
    "onlyinclude",
    "small",
    "span",
    "strong",
    "tt",
    "u",
];
const LINE_BREAKS: [&str; 4] = ["br", "center", "div", "p"];

pub(super) static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"<(/?)([A-Za-z][A-Za-z0-9]*)([^<>]*)>"));

pub(super) fn visible_text(cell: &str) -> String {
    static HIDES: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|\shidden(\s|=|$)|sortkey"));
    let mut visible = String::new();
    let mut position = 0;
    // The tag that hides its text, and how many of that name are open.
    let mut hiding: Option<(String, usize)> = None;
    for tag in TAG.captures_iter(cell) {
        let before = &cell[position..tag.get_match().start()];
        position = tag.get_match().end();
        let name = tag[2].to_ascii_lowercase();
        let is_closing = !tag[1].is_empty();
        if let Some((hider, open)) = &mut hiding {
            if *hider == name {
                *open = if is_closing { *open - 1 } else { *open + 1 };
            }
            hiding.take_if(|(_, open)| *open == 0);
            continue;
        }
        push_apart(&mut visible, before);
        if HIDES.is_match(&tag[3]) && !tag[3].ends_with('/') {
            hiding = Some((name, 1));
        } else if LINE_BREAKS.contains(&name.as_str()) {
            visible.push('\n');
        } else if !STYLING.contains(&name.as_str()) || tag[3].contains("line-through") {
            visible.push_str(&tag[0]);
        }
    }
    match hiding {
        // It is never closed, so what it was meant to hide is not known.
        Some(_) => cell.to_owned(),
        None => {
            push_apart(&mut visible, &cell[position..]);
            visible
        }
    }
}

/// Digits on two sides of a tag are not one number: a style sheet may hide either, or set it apart.
fn push_apart(visible: &mut String, text: &str) {
    if visible.ends_with(|c: char| c.is_ascii_digit()) && text.starts_with(|c: char| c.is_ascii_digit()) {
        visible.push('\n');
    }
    visible.push_str(text);
}
