//! The parser's position among the tokens, and the errors for a token that it did not expect.
//! The grammar itself is in `statements.rs` and `expressions.rs`.

use super::lexer::{Token, TokenKind, tokenize};
use super::tree::{Name, Span};
use crate::base::limits::MAX_NESTING;
use crate::base::problem::Problem;
use crate::base::source::Source;
use crate::base::stack::with_enough_stack;
use crate::base::wording::quoted;

/// How far `at_definition` looks ahead for the `=`.
const MOST_TOKENS_BEFORE_EQUALS: usize = 100;

pub(super) type Parsed<T> = Result<T, Problem>;

pub(super) struct Parser<'a> {
    source: &'a Source,
    tokens: Vec<Token>,
    /// The index of the next token.
    pub position: usize,
    /// Whether the parser is inside `()` or `[]`, where a line break means nothing.
    pub in_brackets: bool,
    /// How many expressions the parser is inside.
    pub nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, file: usize) -> Self {
        Self { source, tokens: tokenize(&source.text, file), position: 0, in_brackets: false, nesting: 0 }
    }

    /// The token that comes `count` places after the next one, or the end if there is none.
    pub fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.position + count).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    /// Moves past the next token, and returns its span.
    pub fn advance(&mut self) -> Span {
        let span = self.peek().span;
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        span
    }

    pub fn previous(&self) -> &Token {
        &self.tokens[self.position.saturating_sub(1)]
    }

    pub fn previous_span(&self) -> Span {
        self.previous().span
    }

    pub fn text(&self, span: Span) -> &str {
        &self.source.text[span.range()]
    }

    pub fn text_before(&self, span: Span) -> &str {
        &self.source.text[..span.start]
    }

    /// The span from `start` to the last token taken.
    pub fn span_since(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    /// Whether the next token is this symbol or word.
    pub fn at(&self, wanted: &str) -> bool {
        match &self.peek().kind {
            TokenKind::Symbol(symbol) => *symbol == wanted,
            TokenKind::Name(name) => name == wanted,
            _ => false,
        }
    }

    /// Moves past this symbol or word if it is next, and says whether it was.
    pub fn take(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        if found {
            self.advance();
        }
        found
    }

    /// Whether the next token may continue the expression before it.
    pub fn on_same_line(&self) -> bool {
        self.in_brackets || !self.peek().starts_line
    }

    pub fn take_on_same_line(&mut self, symbol: &str) -> bool {
        self.on_same_line() && self.take(symbol)
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    /// Whether the next tokens are the start of an unindented definition, such as `f(a, b) =`.
    pub fn at_definition(&self) -> bool {
        let first = self.peek();
        let is_unindented = self.source.text[..first.span.start].ends_with(['\n', '\r']);
        if !is_unindented || !matches!(first.kind, TokenKind::Name(_)) {
            return false;
        }
        let continues_head = |token: &&Token| {
            !token.starts_line
                && matches!(token.kind, TokenKind::Name(_) | TokenKind::Symbol("(" | ")" | ","))
        };
        let following = self.tokens[self.position..].iter().take(MOST_TOKENS_BEFORE_EQUALS).skip(1);
        let head_length = 1 + following.take_while(continues_head).count();
        self.ahead(head_length).kind == TokenKind::Symbol("=")
    }

    pub fn name(&mut self) -> Parsed<Name> {
        let TokenKind::Name(text) = self.peek().kind.clone() else { return Err(self.missing("a name")) };
        Ok(Name { text, span: self.advance() })
    }

    /// One item or more, with commas between them. A comma may also stand before a closing bracket.
    pub fn comma_separated<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take_on_same_line(",") && !self.at(")") && !self.at("]") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Counts one more level of nesting. The caller must restore `nesting` afterwards.
    pub fn enter_level(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self
                .nested_too_deeply(self.peek().span)
                .help("move an inner part to a step of its own, and use its name here"));
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.enter_level()?;
        let parsed = with_enough_stack(|| inner(self))?;
        self.nesting -= 1;
        Ok(parsed)
    }

    /// Parses the opening bracket that is next, then `inner`, then `closer`.
    pub fn bracketed<T>(&mut self, closer: &str, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let opener = self.advance();
        let was_in_brackets = std::mem::replace(&mut self.in_brackets, closer != "}");
        let parsed = self.nested(inner)?;
        self.in_brackets = was_in_brackets;
        if !self.at(closer) && (self.at_end() || self.at_definition()) {
            return Err(self
                .problem(opener, "this bracket is never closed")
                .help(format!("add the missing `{closer}`")));
        }
        if !self.take(closer) {
            return Err(self.unexpected_after_value(&format!("`{closer}`")));
        }
        Ok(parsed)
    }

    pub fn problem(&self, span: Span, message: impl Into<String>) -> Problem {
        self.source.problem(span.range(), message)
    }

    pub fn nested_too_deeply(&self, span: Span) -> Problem {
        self.problem(span, format!("this is nested too deeply: it is over the limit of {MAX_NESTING} levels"))
    }

    /// Like `missing`, for a place where someone who wrote `=` may have meant `==`.
    pub fn unexpected(&self, wanted: &str) -> Problem {
        let found_equals = &self.source.text[self.peek().span.range()] == "=" && self.position > 0;
        let problem = self.missing(wanted);
        if found_equals { problem.help("to compare, write ==") } else { problem }
    }

    /// The error for a next token that is not what was `wanted`.
    pub fn missing(&self, wanted: &str) -> Problem {
        let token = self.peek();
        let found = &self.source.text[token.span.range()];
        match &token.kind {
            TokenKind::Mistake(problem) => self.source.locate(token.span.range(), problem.clone()),
            TokenKind::End => self.problem(token.span, format!("expected {wanted}, but the text ends here")),
            _ => {
                let message = format!("expected {wanted}, found {}", quoted(found));
                self.problem(token.span, message).maybe_help(self.help_for_slip())
            }
        }
    }
}
