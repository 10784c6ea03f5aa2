//! The text of one expression, with what must be known to put it inside another.

use engine::base::escape::is_unsafe;
use engine::base::wording::joined;
use engine::formula::syntax::Operator;

/// How tightly an expression holds together, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Precedence {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

#[derive(Clone)]
pub(crate) struct Code {
    pub text: String,
    pub precedence: Precedence,
    /// Whether it is a number of the language's own, such as `4`. Such a number must be made a fraction before it
    /// can do exact arithmetic.
    pub is_native: bool,
    /// Whether it is a double that may be infinite. A sum or a product stays infinite, so it needs no check of its
    /// own. Anything else must check the value first.
    pub may_overflow: bool,
    /// Whether its draws are already merged into one.
    pub is_merged: bool,
}

impl Code {
    pub fn new(precedence: Precedence, text: String) -> Self {
        Self { text, precedence, is_native: false, may_overflow: false, is_merged: false }
    }

    /// Code that never needs brackets, such as a name or a call.
    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Precedence::Atom, text.into())
    }

    pub fn native_number(text: String) -> Self {
        let precedence = if text.starts_with('-') { Precedence::Sign } else { Precedence::Atom };
        Self { is_native: true, ..Self::new(precedence, text) }
    }

    /// Its text, in brackets unless it holds together at least as tightly as `needed`.
    pub fn as_operand(&self, needed: Precedence) -> String {
        if self.precedence >= needed { self.text.clone() } else { format!("({})", self.text) }
    }

    /// Joins the two with one of `+ - * / %`.
    pub fn infix(&self, operator: Operator, right: &Self) -> Self {
        let (sign, precedence, needed_on_right) = match operator {
            Operator::Add => ("+", Precedence::Sum, Precedence::Product),
            Operator::Subtract => ("-", Precedence::Sum, Precedence::Product),
            Operator::Multiply => ("*", Precedence::Product, Precedence::Sign),
            Operator::Divide => ("/", Precedence::Product, Precedence::Sign),
            _ => ("%", Precedence::Product, Precedence::Sign),
        };
        let text = format!("{} {sign} {}", self.as_operand(precedence), right.as_operand(needed_on_right));
        Self::new(precedence, text)
    }

    /// Joins the two with a sign such as `<=`.
    pub fn compared(&self, sign: &str, right: &Self) -> Self {
        let text =
            format!("{} {sign} {}", self.as_operand(Precedence::Sum), right.as_operand(Precedence::Sum));
        Self::new(Precedence::Comparison, text)
    }

    /// The same value, but with no answer if it has overflowed.
    pub fn checked_for_overflow(self) -> Self {
        if self.may_overflow { call("finite", &[self]) } else { self }
    }

    /// Reads a value from a place that may hold a failure instead. If it does, the failure is raised here.
    pub fn unwrapped_if(self, may_hold_failure: bool) -> Self {
        if may_hold_failure { call("usable", &[self]) } else { self }
    }

    pub fn marked_as_merged(self) -> Self {
        Self { is_merged: true, ..self }
    }
}

pub(super) fn comma_separated(items: &[Code]) -> String {
    joined(items.iter().map(|item| &item.text), ", ")
}

/// The items of a long list, each on its own line with a comma after it.
pub(crate) fn one_per_line(indent: &str, items: &[Code]) -> String {
    items.iter().map(|item| format!("{indent}{},\n", item.text)).collect()
}

pub(crate) fn call(name: &str, arguments: &[Code]) -> Code {
    Code::atom(format!("{name}({})", comma_separated(arguments)))
}

/// A string literal. `escape` writes each character that is invisible, or that could end a page's `<script>`.
pub(crate) fn double_quoted(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            _ if c == '<' || is_unsafe(c) => literal += &escape(c),
            _ => literal.push(c),
        }
    }
    literal + "\""
}
