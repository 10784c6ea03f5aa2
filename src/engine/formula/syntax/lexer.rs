//! Cuts text into tokens. A mistake becomes a token too, so that parsing can go on past it.

use super::tree::Span;
use crate::base::limits::NUMBER_TOO_LARGE;
use crate::base::names::{RESERVED_WORDS, continues_identifier, starts_identifier};
use crate::base::problem::Problem;
use crate::number::Number;
use num_bigint::BigInt;
use std::fmt::Display;
use unicode_normalization::UnicodeNormalization;
use winnow::ascii::digit1;
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_till, take_while};

type Lexed<T> = Result<T, EmptyError>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    Number(Number),
    Text(String),
    Name(String),
    /// Punctuation, or a word that is never a name.
    Symbol(&'static str),
    Mistake(Problem),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub starts_line: bool,
}

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Longer symbols come first, so that `<=` is not read as `<` and `=`.
const SYMBOLS: [&str; 26] = [
    "|>", "=>", "==", "!=", "<=", ">=", "..", "//", "=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", "{", "}", ",", ";", ".",
];

/// Symbols from other languages and from word processors, each with what to write in its place.
const FOREIGN_SYMBOLS: [(&str, &str); 20] = [
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("<>", "!="),
    ("&", "`and` between conditions, or bit_and(a, b) for the bits of numbers"),
    ("<<", "shift_left(a, b)"),
    (">>", "shift_right(a, b)"),
    ("~=", "!="),
    ("===", "=="),
    ("...", ".."),
    ("×", "*"),
    ("÷", "/"),
    ("−", "-"),
    ("–", "-"),
    ("≤", "<="),
    ("≥", ">="),
    ("“", "\""),
    ("”", "\""),
    ("->", "=>"),
    ("?", "if … then … else … to choose between two values; if the `?` is part of a name, leave it out"),
];

fn mistake(message: impl Into<String>) -> TokenKind {
    TokenKind::Mistake(Problem::new(message))
}

fn mistake_with_help(message: impl Into<String>, help: impl Into<String>) -> TokenKind {
    TokenKind::Mistake(Problem::new(message).help(help))
}

fn spaces_and_comments<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let spaces = take_while(1.., |c: char| c.is_whitespace() || c == BYTE_ORDER_MARK).void();
    let comment = ('#', take_till(0.., ['\n', '\r'])).void();
    repeat::<_, _, (), _, _>(0.., alt((spaces, comment))).take().parse_next(input)
}

/// `0x343FD` or `0b101`.
fn number_in_base(input: &mut &str) -> Lexed<TokenKind> {
    let hexadecimal = one_of(['x', 'X']).value((16, "hexadecimal"));
    let binary = one_of(['b', 'B']).value((2, "binary"));
    let (base, base_name) = preceded('0', alt((hexadecimal, binary))).parse_next(input)?;
    let digits = take_while(1.., continues_identifier).parse_next(input)?;
    let Some(whole) = BigInt::parse_bytes(digits.as_bytes(), base) else {
        return Ok(mistake(format!("`{digits}` is not a {base_name} number")));
    };
    Ok(match Number::from(whole).within_limit() {
        Ok(number) => TokenKind::Number(number),
        Err(_) => mistake(NUMBER_TOO_LARGE),
    })
}

/// `12`, `.5` or `1.5e3`.
fn decimal_number(input: &mut &str) -> Lexed<TokenKind> {
    let mantissa = alt(((digit1, opt(('.', digit1))).void(), ('.', digit1).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let text = (mantissa, opt(exponent)).take().parse_next(input)?;
    let Ok(value) = text.parse::<Number>() else { return Ok(mistake(NUMBER_TOO_LARGE)) };

    // `5.`, but not the `5..` of a range.
    if opt(('.', not('.'))).parse_next(input)?.is_some() {
        return Ok(mistake_with_help("a number cannot end in a decimal point", format!("write {text}")));
    }
    // `25%`, but not the remainder `25%4`.
    let starts_operand = |c: char| continues_identifier(c) || matches!(c, '(' | '.');
    if opt(('%', not(one_of(starts_operand)))).parse_next(input)?.is_some() {
        let fraction = &value * &Number::ratio(1, 100);
        let factor = &Number::ONE + &fraction;
        return Ok(mistake_with_help(
            "in a formula, `%` means the remainder of a division, and not a percentage",
            format!(
                "write {fraction} for {text}%; but to add {text}% to a value, multiply the value by {factor}"
            ),
        ));
    }
    // `4STR` or `2d6`.
    if let Some(name) = opt(take_while(1.., continues_identifier)).parse_next(input)? {
        let message = format!("`{text}{name}` is neither a number nor a name");
        let help = match name.strip_prefix(['d', 'D']).and_then(|sides| sides.parse::<u32>().ok()) {
            Some(sides) => format!(
                "write random(1..{sides}) to roll one die, or sum(random(1..{sides}) for i in 1..{text}) to roll {text}{name}"
            ),
            None => format!("to multiply, write {text} * {name}"),
        };
        return Ok(mistake_with_help(message, help));
    }
    Ok(TokenKind::Number(value))
}

fn quoted_text(input: &mut &str) -> Lexed<TokenKind> {
    let quote = one_of(['"', '\'']).parse_next(input)?;
    let character = alt((preceded('\\', one_of([quote, '\\'])), none_of([quote, '\n', '\r'])));
    let closed: Option<String> = opt(delimited("", repeat(0.., character), quote)).parse_next(input)?;
    Ok(closed.map_or_else(|| mistake("this quote is not closed on its line"), TokenKind::Text))
}

fn word(input: &mut &str) -> Lexed<TokenKind> {
    let word = (one_of(starts_identifier), take_while(0.., continues_identifier)).take().parse_next(input)?;
    Ok(match RESERVED_WORDS.into_iter().find(|keyword| *keyword == word) {
        Some(keyword) => TokenKind::Symbol(keyword),
        None => TokenKind::Name(word.nfc().collect()),
    })
}

/// Takes at least one character, so it fails only at the end of the text.
fn symbol(input: &mut &str) -> Lexed<TokenKind> {
    if let Some((foreign, correct)) =
        FOREIGN_SYMBOLS.into_iter().find(|(foreign, _)| input.starts_with(foreign))
    {
        *input = &input[foreign.len()..];
        return Ok(mistake_with_help(not_in_the_language(foreign), format!("write {correct}")));
    }
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| input.starts_with(symbol)) {
        *input = &input[symbol.len()..];
        return Ok(TokenKind::Symbol(symbol));
    }
    Ok(match any.parse_next(input)? {
        '!' => mistake_with_help(not_in_the_language('!'), "write the word `not`"),
        character => mistake(not_in_the_language(character)),
    })
}

fn not_in_the_language(symbol: impl Display) -> String {
    format!("`{symbol}` is not part of the language")
}

/// The last token is always `TokenKind::End`.
pub(super) fn tokenize(source: &str, file: usize) -> Vec<Token> {
    let mut input = source;
    let mut tokens: Vec<Token> = Vec::new();
    loop {
        let skipped = spaces_and_comments(&mut input).unwrap_or_default();
        let starts_line = skipped.contains(['\n', '\r']) || tokens.is_empty();
        let start = source.len() - input.len();
        let mut token = alt((number_in_base, decimal_number, quoted_text, word, symbol));
        let Ok(kind) = token.parse_next(&mut input) else {
            let end = tokens.last().map_or(start, |last| last.span.end);
            tokens.push(Token {
                kind: TokenKind::End,
                span: Span { file, start: end, end },
                starts_line: true,
            });
            return tokens;
        };
        let end = source.len() - input.len();
        tokens.push(Token { kind, span: Span { file, start, end }, starts_line });
    }
}
