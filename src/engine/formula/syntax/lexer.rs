//! Text to tokens. A mistake becomes a token too, so that parsing can go on past it.

use super::tree::Span;
use crate::base::limits::TOO_LARGE;
use crate::base::names::{continues_identifier, starts_identifier};
use crate::base::problem::Problem;
use crate::number::Number;
use num_bigint::BigInt;
use unicode_normalization::UnicodeNormalization;
use winnow::ascii::digit1;
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_till, take_while};

type Lexed<T> = Result<T, EmptyError>;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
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
    pub kind: Kind,
    pub span: Span,
    pub starts_line: bool,
}

/// Longest first.
const SYMBOLS: [&str; 26] = [
    "|>", "=>", "==", "!=", "<=", ">=", "..", "//", "=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", "{", "}", ",", ";", ".",
];

/// What people write from habit, and what to write here.
const HABITS: [(&str, &str); 20] = [
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("<>", "!="),
    ("&", "and, or bit_and(a, b)"),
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
    ("?", "if … then … else …"),
];

fn mistake(message: impl Into<String>, help: Option<String>) -> Kind {
    Kind::Mistake(Problem::new(message).maybe_help(help))
}

fn blank<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let space = take_while(1.., |c: char| c.is_whitespace() || c == '\u{feff}').void();
    repeat::<_, _, (), _, _>(0.., alt((space, ('#', take_till(0.., ['\n', '\r'])).void())))
        .take()
        .parse_next(input)
}

/// `0x343FD` or `0b101`.
fn number_in_base(input: &mut &str) -> Lexed<Kind> {
    let (base, name) = preceded(
        '0',
        alt((one_of(['x', 'X']).value((16, "hexadecimal")), one_of(['b', 'B']).value((2, "binary")))),
    )
    .parse_next(input)?;
    let digits = take_while(1.., continues_identifier).parse_next(input)?;
    Ok(match BigInt::parse_bytes(digits.as_bytes(), base).map(|whole| Number::from(whole).within_limit()) {
        Some(Ok(number)) => Kind::Number(number),
        Some(Err(_)) => mistake(TOO_LARGE, None),
        None => mistake(format!("`{digits}` is not a {name} number"), None),
    })
}

fn number(input: &mut &str) -> Lexed<Kind> {
    let mantissa = alt(((digit1, opt(('.', digit1))).void(), ('.', digit1).void()));
    let text =
        (mantissa, opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1))).take().parse_next(input)?;
    let Ok(value) = text.parse::<Number>() else { return Ok(mistake(TOO_LARGE, None)) };
    let starts_operand = |c: char| continues_identifier(c) || matches!(c, '(' | '.');
    Ok(if opt(('.', not('.'))).parse_next(input)?.is_some() {
        mistake("a number cannot end in a point", Some(format!("write {text}")))
    } else if opt(('%', not(one_of(starts_operand)))).parse_next(input)?.is_some() {
        mistake(
            "`%` is the remainder, not a percentage",
            Some(format!("write {}", &value * &Number::ratio(1, 100))),
        )
    } else if let Some(name) = opt(take_while(1.., continues_identifier)).parse_next(input)? {
        mistake(
            format!("`{text}{name}` is neither a number nor a name"),
            Some(format!("to multiply, write {text} * {name}")),
        )
    } else {
        Kind::Number(value)
    })
}

fn text(input: &mut &str) -> Lexed<Kind> {
    let quote = one_of(['"', '\'']).parse_next(input)?;
    let character = alt((preceded('\\', one_of([quote, '\\'])), none_of([quote, '\n', '\r'])));
    let closed: Option<String> = opt(delimited("", repeat(0.., character), quote)).parse_next(input)?;
    Ok(closed.map_or_else(|| mistake("this quote is not closed on its line", None), Kind::Text))
}

fn word(input: &mut &str) -> Lexed<Kind> {
    let word = (one_of(starts_identifier), take_while(0.., continues_identifier)).take().parse_next(input)?;
    Ok(crate::base::names::RESERVED
        .into_iter()
        .find(|keyword| *keyword == word)
        .map_or_else(|| Kind::Name(word.nfc().collect()), Kind::Symbol))
}

fn symbol(input: &mut &str) -> Lexed<Kind> {
    if let Some((habit, right)) = HABITS.into_iter().find(|(habit, _)| input.starts_with(habit)) {
        *input = &input[habit.len()..];
        return Ok(mistake(format!("`{habit}` is not part of the language"), Some(format!("write {right}"))));
    }
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| input.starts_with(symbol)) {
        *input = &input[symbol.len()..];
        return Ok(Kind::Symbol(symbol));
    }
    let other = any.parse_next(input)?;
    Ok(mistake(
        format!("`{other}` is not part of the language"),
        (other == '!').then(|| "write not".to_owned()),
    ))
}

/// Always ends with `Kind::End`.
pub(super) fn tokens(source: &str, file: usize) -> Vec<Token> {
    let mut input = source;
    let mut tokens: Vec<Token> = Vec::new();
    loop {
        let starts_line =
            blank(&mut input).is_ok_and(|blank| blank.contains(['\n', '\r'])) || tokens.is_empty();
        let start = source.len() - input.len();
        let Ok(kind) = alt((number_in_base, number, text, word, symbol)).parse_next(&mut input) else {
            let end = tokens.last().map_or(start, |last| last.span.end);
            tokens.push(Token { kind: Kind::End, span: Span { file, start: end, end }, starts_line: true });
            return tokens;
        };
        tokens.push(Token { kind, span: Span { file, start, end: source.len() - input.len() }, starts_line });
    }
}
