//! Cutting a line into words, numbers, times and names.

use engine::base::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// Small words that may stand before a name or inside it, as in `the Eye of Doom`.
const ARTICLES: [&str; 3] = ["the", "a", "an"];
const JOINING_WORDS: [&str; 2] = ["of", "the"];
/// Two words, and the space between them.
const MOST_TOKENS_IN_REMARK: usize = 3;
/// A line with this many commas that no space follows is a row of cells, so its numbers have none.
const COMMAS_IN_ROW_OF_CELLS: usize = 4;
/// A whole number of this many digits at the start of a line is a clock's count of seconds.
const DIGITS_IN_CLOCK: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Word,
    /// Punctuation, or `'s`.
    Mark,
    Space,
    Number,
    /// A date, a time of day, or a block of JSON. A template skips it.
    Skipped,
    Name,
    /// Capitalised words that are a sentence or a bracket by themselves, as in `Critical!`.
    Remark,
}

#[derive(Clone)]
pub(super) struct Token {
    pub class: Class,
    pub text: String,
}

impl Token {
    fn new(class: Class, text: &str) -> Self {
        Self { class, text: text.to_owned() }
    }

    fn is_among(&self, words: &[&str]) -> bool {
        self.class == Class::Word && words.contains(&self.text.as_str())
    }
}

pub(super) fn is_row_of_cells(line: &str) -> bool {
    static COMMA_BETWEEN_CELLS: LazyLock<Regex> = LazyLock::new(|| pattern(r",(?:[^\s\d]|\d\d?\b|\d{4})"));
    COMMA_BETWEEN_CELLS.find_iter(line).count() >= COMMAS_IN_ROW_OF_CELLS
}

pub(super) fn tokens_of(line: &str) -> Vec<Token> {
    let words = with_stamp_joined(split(line));
    let with_names = with_names_joined(&words);
    if with_names.iter().any(|token| token.class == Class::Word) {
        return with_names;
    }
    // In `Damage Dealt: 5` every word has a capital, and none is a name.
    let as_word =
        |token: Token| if token.class == Class::Name { Token { class: Class::Word, ..token } } else { token };
    words.into_iter().map(as_word).collect()
}

/// Each word of a name is a token by itself so far.
fn split(line: &str) -> Vec<Token> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        let clock = r"\d\d?:\d\d(?::\d\d)?(?:[.,:]\d+)?(?:Z|[-+]\d\d:?\d\d| ?[AP]M\b)?";
        pattern(&format!(
            r"^(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}\b|\d{{4}}-\d\d-\d\dT{clock}|(?:\d\d?/\d\d? +)?{clock})"
        ))
    });
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[-+−]?[$€£]?\d(?:[.,]?\d)*[A-Za-z]{0,3}%?"));
    static NUMBER_IN_ROW: LazyLock<Regex> = LazyLock::new(|| pattern(r"^-?\d(?:\.?\d)*%?"));
    static SPACED_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\d{1,3}(?:[ \u{202f}]\d{3}\b)+(?:[.,]\d+)?"));
    // Scripts with no spaces are cut where the script changes.
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let letter = r"[\w&&[^\p{Han}\p{Hiragana}\p{Katakana}ー]]";
        pattern(&format!(
            r"^(?:\p{{Han}}+|\p{{Hiragana}}+|[\p{{Katakana}}ー]+|{letter}+(?:-{letter}+|['’]{letter}{{2,}})*)"
        ))
    });
    static MARKUP_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"^<(?:/?[biu]|/[a-z]+|[a-z ]+=[^<>]*)>"));
    static QUOTED_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^"([^"]*[\p{Lu}<][^"]*)""#));

    let number = if is_row_of_cells(line) { &NUMBER_IN_ROW } else { &NUMBER };
    let mut tokens: Vec<Token> = Vec::new();
    let mut is_in_quotes = false;
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let before = &line[..line.len() - rest.len()];
        let follows_letter = before.ends_with(|c: char| c.is_ascii_alphanumeric());
        let whole = |regex: &Regex| {
            let found = regex.find(rest)?.as_str();
            (!follows_letter && !rest[found.len()..].starts_with(|c: char| c.is_ascii_alphanumeric()))
                .then_some(found)
        };
        let follows_word = before.trim_end().ends_with(char::is_alphabetic);
        let taken = if first.is_whitespace() {
            tokens.push(Token::new(Class::Space, " "));
            &rest[..rest.len() - rest.trim_start().len()]
        } else if let Some(tag) = MARKUP_TAG.find(rest) {
            tokens.push(Token::new(Class::Mark, tag.as_str()));
            tag.as_str()
        } else if let Some(block) = json_object_at(rest) {
            tokens.push(Token::new(Class::Skipped, block));
            block
        } else if let Some(time) = whole(&TIME) {
            // A skipped part ends at the first space, so `4/9 7:35` needs two.
            for word in time.split_whitespace() {
                tokens.extend([Token::new(Class::Skipped, word), Token::new(Class::Space, " ")]);
            }
            tokens.pop();
            time
        } else if let Some(digits) = whole(&SPACED_NUMBER).filter(|_| follows_word).or_else(|| whole(number))
        {
            let is_clock =
                before.is_empty() && digits.bytes().take_while(u8::is_ascii_digit).count() >= DIGITS_IN_CLOCK;
            tokens.push(Token::new(if is_clock { Class::Skipped } else { Class::Number }, digits));
            digits
        } else if let Some(word) = WORD.find(rest).map(|word| word.as_str()) {
            tokens.push(Token::new(if is_name(word) { Class::Name } else { Class::Word }, word));
            word
        } else if !is_in_quotes
            && let Some((quoted, [name])) = QUOTED_NAME.captures(rest).map(|found| found.extract())
        {
            tokens.extend([
                Token::new(Class::Mark, "\""),
                Token::new(Class::Name, name),
                Token::new(Class::Mark, "\""),
            ]);
            quoted
        } else {
            let is_possessive = matches!(first, '\'' | '’') && rest[first.len_utf8()..].starts_with("s ");
            let mark = &rest[..first.len_utf8() + usize::from(is_possessive)];
            is_in_quotes ^= first == '"';
            tokens.push(Token::new(Class::Mark, mark));
            mark
        };
        rest = &rest[taken.len()..];
    }
    tokens
}

/// A word with a capital, a digit or a `_` is taken for a name. But `SPELL_DAMAGE` is an event, and `You` is nobody's name.
fn is_name(word: &str) -> bool {
    let is_event = word.contains('_') && !word.contains(char::is_lowercase);
    let is_reader = ["you", "your"].iter().any(|pronoun| pronoun.eq_ignore_ascii_case(word));
    word.contains(|c: char| c.is_uppercase() || c.is_ascii_digit() || c == '_') && !is_event && !is_reader
}

fn json_object_at(text: &str) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    (text.starts_with("{\"") && values.next()?.is_ok()).then(|| &text[..values.byte_offset()])
}

/// Makes one token of all that is in a line's first brackets, as in `[Mon Jan 05 12:00:00 2026]`.
fn with_stamp_joined(mut tokens: Vec<Token>) -> Vec<Token> {
    let closing = match tokens.first().map(|token| token.text.as_str()) {
        Some("[") => "]",
        Some("(") => ")",
        _ => return tokens,
    };
    let Some(end) = tokens.iter().position(|token| token.text == closing) else { return tokens };
    let inside = &tokens[1..end];
    if inside.iter().any(|token| token.class == Class::Skipped)
        || matches!(inside, [Token { class: Class::Number, .. }])
    {
        tokens.splice(1..end, [Token::new(Class::Skipped, "")]);
    }
    tokens
}

fn with_names_joined(tokens: &[Token]) -> Vec<Token> {
    let mut joined = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let Some(end) = end_of_name(tokens, start) else {
            joined.push(tokens[start].clone());
            start += 1;
            continue;
        };
        let text: String = tokens[start..end].iter().map(|token| token.text.as_str()).collect();
        let mark_before = tokens[..start]
            .iter()
            .rfind(|token| token.class != Class::Space)
            .map_or(".", |token| &token.text);
        let mark_after = tokens.get(end).map_or(".", |token| &token.text);
        let is_remark = end - start <= MOST_TOKENS_IN_REMARK
            && matches!(
                (mark_before, mark_after),
                ("(", ")") | ("*", "*") | ("." | "!" | "]" | ":", "!") | ("." | "!", ".")
            );
        joined.push(Token { class: if is_remark { Class::Remark } else { Class::Name }, text });
        start = end;
    }
    joined
}

/// If a name starts at this token, the index just past it.
fn end_of_name(tokens: &[Token], start: usize) -> Option<usize> {
    if tokens[start].class != Class::Name && !tokens[start].is_among(&ARTICLES) {
        return None;
    }
    let mut end = None;
    for (index, token) in tokens.iter().enumerate().skip(start) {
        if token.class == Class::Name {
            end = Some(index + 1);
        } else if index > start && token.class != Class::Space && !token.is_among(&JOINING_WORDS) {
            break;
        }
    }
    end
}
