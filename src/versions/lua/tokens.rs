//! Lua source as tokens, just well enough to see what it calls.

use std::sync::LazyLock;

use regex::Regex;

pub(super) struct Token<'a> {
    /// A dotted name, such as `table.unpack`, is one token. A text keeps its quotes.
    pub text: &'a str,
    pub offset: usize,
}

/// Without comments and long texts.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let kinds = [
            r"(?:--)?\[=*\[",
            r"--[^\r\n]*",
            r#""(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\(?s:.))*'"#,
            r"[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*)*",
            r"\.?[0-9](?:[eE][-+]|[A-Za-z0-9.])*",
            r"[=~<>]=|\S",
        ];
        Regex::new(&kinds.join("|")).expect("a valid pattern")
    });
    let (mut all, mut position) = (Vec::new(), 0);
    while let Some(found) = TOKEN.find_at(source, position) {
        let (text, bare) = (found.as_str(), found.as_str().trim_start_matches('-'));
        position = found.end();
        if bare.len() >= 2
            && bare.starts_with('[')
            && bare.ends_with('[')
            && bare[1..bare.len() - 1].bytes().all(|byte| byte == b'=')
        {
            let close = bare.replace('[', "]");
            position = source[position..].find(&close).map_or(source.len(), |at| position + at + close.len());
        } else if !text.starts_with("--") {
            all.push(Token { text, offset: found.start() });
        }
    }
    all
}

/// How many arguments the call has whose bracket is the first of these tokens.
pub(super) fn argument_count(tokens: &[Token]) -> usize {
    let (mut depth, mut count) = (0, 1);
    for token in tokens {
        match token.text {
            "(" | "{" | "[" | "function" | "if" | "do" => depth += 1,
            ")" | "}" | "]" | "end" => depth -= 1,
            "," if depth == 1 => count += 1,
            _ => {}
        }
        if depth == 0 {
            break;
        }
    }
    count
}
