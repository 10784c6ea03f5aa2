//! What a browser shows of a cell that has HTML tags in it.

use engine::base::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// These tags only change how their text looks. Any other may strike a value out or raise a digit, so it stays in the
/// cell, and the cell is then refused.
const STYLING_TAGS: [&str; 19] = [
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
const LINE_BREAKING_TAGS: [&str; 4] = ["br", "center", "div", "p"];

/// Captures a closing tag's slash, the name, and the attributes.
pub(super) static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"<(/?)([A-Za-z][A-Za-z0-9]*)([^<>]*)>"));

/// An element whose text is not shown, while its end is being looked for.
struct HiddenElement {
    name: String,
    /// How many elements of this name are open, since they may be nested.
    depth: usize,
}

pub(super) fn visible_text(cell: &str) -> String {
    static HIDING_ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|\shidden(\s|=|$)|sortkey"));
    let mut visible = String::new();
    let mut position = 0;
    let mut hidden: Option<HiddenElement> = None;
    for captures in TAG.captures_iter(cell) {
        let (tag, [slash, name, attributes]) = captures.extract();
        let name = name.to_ascii_lowercase();
        let text_before = &cell[position..captures.get_match().start()];
        position = captures.get_match().end();
        if let Some(element) = &mut hidden {
            if element.name == name {
                element.depth = if slash.is_empty() { element.depth + 1 } else { element.depth - 1 };
            }
            if element.depth == 0 {
                hidden = None;
            }
            continue;
        }
        push_keeping_digits_apart(&mut visible, text_before);
        if HIDING_ATTRIBUTE.is_match(attributes) && !attributes.ends_with('/') {
            hidden = Some(HiddenElement { name, depth: 1 });
        } else if LINE_BREAKING_TAGS.contains(&name.as_str()) {
            visible.push('\n');
        } else if !STYLING_TAGS.contains(&name.as_str()) || attributes.contains("line-through") {
            visible.push_str(tag);
        }
    }
    if hidden.is_some() {
        // The element is never closed, so nobody can tell what it was meant to hide.
        return cell.to_owned();
    }
    push_keeping_digits_apart(&mut visible, &cell[position..]);
    visible
}

/// Digits on the two sides of a tag are not one number, since a style sheet may hide either or set it apart.
fn push_keeping_digits_apart(visible: &mut String, text: &str) {
    if visible.ends_with(|c: char| c.is_ascii_digit()) && text.starts_with(|c: char| c.is_ascii_digit()) {
        visible.push('\n');
    }
    visible.push_str(text);
}
