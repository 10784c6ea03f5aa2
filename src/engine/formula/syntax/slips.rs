//! Help for what people write out of habit from school, spreadsheets and other languages.

use super::cursor::Parser;
use super::lexer::{Token, TokenKind};
use crate::base::names::RESERVED_WORDS;
use crate::base::problem::Problem;

/// A comma before this many digits may separate thousands.
const DIGITS_IN_A_GROUP: usize = 3;
/// What starts a comment in C and in Lua. Here they are operators, so the comment's first word is read as a name.
const FOREIGN_COMMENT_MARKS: [&str; 2] = ["//", "--"];

fn starts_value(token: &Token) -> bool {
    !token.starts_line
        && matches!(token.kind, TokenKind::Number(_) | TokenKind::Name(_) | TokenKind::Symbol("("))
}

impl Parser<'_> {
    /// Help for an unexpected next token, if it is part of a well-known slip.
    pub(super) fn help_for_slip(&self) -> Option<String> {
        let found = self.text(self.peek().span);
        if self.peek().starts_line {
            return match found {
                "+" | "-" | "*" | "/" | "and" | "or" if self.position > 0 => {
                    Some("to continue a line, put the operator at the end of the line before".to_owned())
                }
                "//" => Some("a comment starts with #".to_owned()),
                _ => None,
            };
        }
        let previous = self.text(self.previous().span);
        let before_previous = self.text_before(self.previous().span).trim_end();
        let follows_name = matches!(self.previous().kind, TokenKind::Name(_));
        if follows_name && FOREIGN_COMMENT_MARKS.iter().any(|mark| before_previous.ends_with(mark)) {
            return Some("a comment starts with #".to_owned());
        }
        for word in [previous, found] {
            let small = word.to_lowercase();
            if small != word && RESERVED_WORDS.contains(&small.as_str()) {
                return Some(format!("write `{small}` in small letters"));
            }
        }
        match found {
            "x" | "X" if starts_value(self.ahead(1)) => {
                Some(format!("to multiply, write * in place of {found}"))
            }
            "(" if before_previous.to_lowercase().ends_with("math.") => {
                Some("write the function's name alone, as in floor(x)".to_owned())
            }
            "," => self.help_for_comma_in_number(),
            _ => None,
        }
    }

    /// For `1,5` and `1,000`, where the comma is next.
    fn help_for_comma_in_number(&self) -> Option<String> {
        let (before, after) = self.text(self.previous().span.to(self.ahead(1).span)).split_once(',')?;
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        if !is_digits(before) || !is_digits(after) {
            return None;
        }
        Some(if after.len() == DIGITS_IN_A_GROUP {
            "write a number with no commas, as in 1200, or with a decimal point, as in 1.2".to_owned()
        } else {
            format!("for a decimal number, write {before}.{after}")
        })
    }

    /// Like `unexpected`, for the place after an expression, where a second value means that an operator is missing.
    pub(super) fn unexpected_after_value(&self, wanted: &str) -> Problem {
        let problem = self.unexpected(wanted);
        if !starts_value(self.peek()) {
            return problem;
        }
        let mut help = "to multiply, write * between the two values".to_owned();
        if let (TokenKind::Name(first), TokenKind::Name(second)) = (&self.previous().kind, &self.peek().kind)
        {
            help += &format!("; if the two words are one name, write {first}_{second}");
        }
        problem.or_help(help)
    }
}
