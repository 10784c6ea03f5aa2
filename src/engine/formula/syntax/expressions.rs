//! Parses expressions. The rules go from the operators that bind most loosely to those that bind most tightly.
//!
//! ```text
//! expression = or { "|>" name [ arguments ] }
//! or         = and { "or" and }
//! and        = not { "and" not }
//! not        = "not" not | range { ("==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" "in") range }
//! range      = sum [ ".." sum [ "step" sum ] ]
//! sum        = product { ("+" | "-") product }
//! product    = unary { ("*" | "/" | "//" | "%") unary }
//! unary      = "-" unary | atom { "^" [ "-" ] atom }
//! atom       = (number | text | "true" | "false" | "(" expression ")" | "[" items "]"
//!            | name [ "(" items ")" | "(" name "=" expression { "," ... } ")" ]
//!            | "{" { name "=" expression ("," | newline | ";") } "}"
//!            | "if" expression "then" expression "else" or
//!            | "match" or "{" { ("_" | range { "," range }) "=>" expression (newline | ";") } "}"
//!           ) { "." name | "[" items "]" }
//! items      = [ expression { "," expression } ] | expression loop { loop }
//! loop       = "for" name "in" or [ "if" expression ]
//! ```

use super::cursor::{Parsed, Parser};
use super::lexer::TokenKind;
use super::tree::{Arm, Call, Each, Expr, ExprKind, Layout, Loop, Name, PRODUCTS, RELATIONS, SUMS, Span};
use crate::base::limits::MAX_NESTING;
use crate::base::problem::Problem;
use crate::base::source::Source;
use crate::formula::undefined_names::HOW_TO_WRITE_IF;

/// Parses a text that is one expression. `file` is the index that the spans are to carry.
pub fn parse_expression(source: &Source, file: usize) -> Result<Expr, Problem> {
    let mut parser = Parser::new(source, file);
    parser.in_brackets = true;
    let expr = parser.expression()?;
    if parser.at_end() { Ok(expr) } else { Err(parser.unexpected_after_value("an operator")) }
}

impl Parser<'_> {
    /// An expression that is written from `start` to the last token taken.
    fn expr_since(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_since(start), layout: Layout::Written }
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let first = self.or()?;
        let mut stages = Vec::new();
        while self.take("|>") {
            let name = self.name()?;
            let arguments = if self.on_same_line() && self.at("(") {
                self.bracketed(")", Self::items)?
            } else {
                Vec::new()
            };
            stages.push(Call { span: self.span_since(name.span), name, arguments });
        }
        Ok(if stages.is_empty() {
            first
        } else {
            self.expr_since(start, ExprKind::Pipeline(first.into(), stages))
        })
    }

    /// Operands with any of these operators between them, as in `a + b - c`.
    fn chain<T: Copy>(
        &mut self,
        operators: &[(&str, T)],
        operand: fn(&mut Self) -> Parsed<Expr>,
        build: fn(Box<Expr>, Vec<(T, Expr)>) -> ExprKind,
    ) -> Parsed<Expr> {
        let start = self.peek().span;
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some((symbol, operator)) =
            operators.iter().find(|(symbol, _)| self.take_on_same_line(symbol))
        {
            if *symbol == "not" {
                self.expect("in")?;
            }
            rest.push((*operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { self.expr_since(start, build(first.into(), rest)) })
    }

    /// Operands with `word` between them, as in `a or b or c`.
    fn joined_by(
        &mut self,
        word: &str,
        operand: fn(&mut Self) -> Parsed<Expr>,
        build: fn(Vec<Expr>) -> ExprKind,
    ) -> Parsed<Expr> {
        let start = self.peek().span;
        let mut operands = vec![operand(self)?];
        while self.take_on_same_line(word) {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { self.expr_since(start, build(operands)) })
    }

    fn or(&mut self) -> Parsed<Expr> {
        self.joined_by("or", Self::and, ExprKind::Or)
    }

    fn and(&mut self) -> Parsed<Expr> {
        self.joined_by("and", Self::not, ExprKind::And)
    }

    fn not(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        if self.take("not") {
            let inner = self.nested(Self::not)?;
            return Ok(self.expr_since(start, ExprKind::Not(inner.into())));
        }
        self.chain(&RELATIONS, Self::range, ExprKind::Compare)
    }

    pub(super) fn range(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let low = self.sum()?;
        if !self.take_on_same_line("..") {
            return Ok(low);
        }
        let high = self.sum()?.into();
        let step = if self.take_on_same_line("step") { Some(self.sum()?.into()) } else { None };
        Ok(self.expr_since(start, ExprKind::Range { low: low.into(), high, step }))
    }

    pub(super) fn sum(&mut self) -> Parsed<Expr> {
        self.chain(&SUMS, Self::product, ExprKind::Arithmetic)
    }

    fn product(&mut self) -> Parsed<Expr> {
        self.chain(&PRODUCTS, Self::unary, ExprKind::Arithmetic)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        if self.take("-") {
            let inner = self.nested(Self::unary)?;
            return Ok(self.expr_since(start, ExprKind::Negate(inner.into())));
        }
        self.power()
    }

    fn power(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let base = self.atom()?;
        let mut exponents = Vec::new();
        while self.take_on_same_line("^") {
            let mut negated = false;
            while self.take("-") {
                negated = !negated;
            }
            exponents.push((negated, self.atom()?));
        }
        Ok(if exponents.is_empty() {
            base
        } else {
            self.expr_since(start, ExprKind::Power(base.into(), exponents))
        })
    }

    /// An atom with any fields and indexes after it, as in `moves[skill].power`.
    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let outer_nesting = self.nesting;
        let layout = if self.at("(") || self.at("[") { Layout::Bracketed } else { Layout::Written };
        let kind = self.bare_atom()?;
        let mut atom = Expr { layout, ..self.expr_since(start, kind) };
        while self.on_same_line() && (self.at(".") || self.at("[")) {
            self.enter_level()?;
            let kind = if self.take(".") {
                ExprKind::Field(atom.into(), self.name()?)
            } else {
                ExprKind::Index(atom.into(), self.bracketed("]", Self::items)?)
            };
            atom = self.expr_since(start, kind);
        }
        self.nesting = outer_nesting;
        Ok(atom)
    }

    fn bare_atom(&mut self) -> Parsed<ExprKind> {
        let literal = match self.peek().kind.clone() {
            TokenKind::Number(number) => ExprKind::Number(number),
            TokenKind::Text(text) => ExprKind::Text(text),
            TokenKind::Symbol(word @ ("true" | "false")) => ExprKind::Bool(word == "true"),
            TokenKind::Name(_) if !self.in_brackets && self.at_definition() => {
                return Err(self.problem(self.previous_span(), "this line ends too soon: a value is missing"));
            }
            TokenKind::Name(_) => return self.name_or_call(),
            TokenKind::Symbol("(") => return Ok(self.bracketed(")", Self::item)?.kind),
            TokenKind::Symbol("[") => {
                let mut items = self.bracketed("]", Self::items)?;
                let is_comprehension = matches!(&items[..], [Expr { kind: ExprKind::Each(_), .. }]);
                return Ok(if is_comprehension { items.remove(0).kind } else { ExprKind::List(items) });
            }
            TokenKind::Symbol("{") => return Ok(ExprKind::Record(self.bracketed("}", Self::record_fields)?)),
            TokenKind::Symbol("if") => return self.nested(Self::if_expression),
            TokenKind::Symbol("match") => return self.match_expression(),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(literal)
    }

    /// `damage`, `damage(roll = 100)` or `floor(x)`.
    fn name_or_call(&mut self) -> Parsed<ExprKind> {
        let name = self.name()?;
        if !(self.on_same_line() && self.at("(")) {
            return Ok(ExprKind::Name(name));
        }
        let has_named_arguments = self.ahead(2).kind == TokenKind::Symbol("=");
        if has_named_arguments {
            let replacements = self.bracketed(")", |parser| parser.comma_separated(Self::named_value))?;
            return Ok(ExprKind::Replace(name, replacements));
        }
        let arguments = self.bracketed(")", Self::items)?;
        Ok(ExprKind::Call(Call { span: self.span_since(name.span), name, arguments }))
    }

    fn record_fields(&mut self) -> Parsed<Vec<(Name, Expr)>> {
        let mut fields: Vec<(Name, Expr)> = Vec::new();
        while fields.is_empty() || !(self.at("}") || self.at_end()) {
            let (name, value) = self.named_value()?;
            if fields.iter().any(|(earlier, _)| earlier.text == name.text) {
                return Err(self
                    .problem(name.span, format!("this record already has a field called `{}`", name.text)));
            }
            fields.push((name, value));
            if !(self.take(",") || self.take(";") || self.at("}") || self.peek().starts_line) {
                return Err(self.unexpected("`,` or `}`"));
            }
        }
        Ok(fields)
    }

    fn named_value(&mut self) -> Parsed<(Name, Expr)> {
        let name = self.name()?;
        self.expect("=")?;
        Ok((name, self.expression()?))
    }

    fn items(&mut self) -> Parsed<Vec<Expr>> {
        if self.at(")") || self.at("]") { Ok(Vec::new()) } else { self.comma_separated(Self::item) }
    }

    /// An expression, or a comprehension such as `2 * x for x in list`.
    fn item(&mut self) -> Parsed<Expr> {
        let item = self.expression()?;
        let mut loops = Vec::new();
        while self.take("for") {
            loops.push(self.loop_inside(&loops)?);
        }
        if loops.is_empty() {
            return Ok(item);
        }
        Ok(self.expr_since(item.span, ExprKind::Each(Each { item, loops }.into())))
    }

    /// What follows a `for`.
    fn loop_inside(&mut self, outer_loops: &[Loop]) -> Parsed<Loop> {
        let variable = self.name()?;
        if outer_loops.len() >= MAX_NESTING {
            return Err(self.nested_too_deeply(variable.span));
        }
        if outer_loops.iter().any(|outer| outer.variable.text == variable.text) {
            let message =
                format!("two `for` loops here both call their item `{}`; rename one of them", variable.text);
            return Err(self.problem(variable.span, message));
        }
        self.expect("in")?;
        let list = self.or()?;
        let filter = if self.take("if") { Some(self.expression()?) } else { None };
        Ok(Loop { variable, list, filter })
    }

    fn if_expression(&mut self) -> Parsed<ExprKind> {
        let mut branches = Vec::new();
        while self.take("if") {
            let looks_like_call = self.at("(") && self.previous_span().end == self.peek().span.start;
            let condition = self.expression().map_err(|problem| {
                // A spreadsheet's `if(crit, 2, 1)` stops at its first comma.
                if looks_like_call && self.at(",") { problem.help(HOW_TO_WRITE_IF) } else { problem }
            })?;
            self.expect("then")?;
            branches.push((condition, self.expression()?));
            self.expect("else").map_err(|problem| problem.or_help("every `if` needs an `else`"))?;
        }
        Ok(ExprKind::If(branches, self.or()?.into()))
    }

    fn match_expression(&mut self) -> Parsed<ExprKind> {
        self.advance();
        let subject = self.nested(Self::or)?;
        if !self.at("{") {
            return Err(self.unexpected("`{`"));
        }
        Ok(ExprKind::Match(subject.into(), self.bracketed("}", Self::arms)?))
    }

    fn arms(&mut self) -> Parsed<Vec<Arm>> {
        let mut arms: Vec<Arm> = Vec::new();
        while arms.is_empty() || !(self.at("}") || self.at_end() || self.at_definition()) {
            let start = self.peek().span;
            if arms.last().is_some_and(|arm| arm.patterns.is_empty()) {
                return Err(self.problem(start, "this arm of the `match` is never reached, because the `_` before it takes every value; put `_` last"));
            }
            let patterns = if self.take("_") { Vec::new() } else { self.comma_separated(Self::range)? };
            self.expect("=>")?;
            arms.push(Arm { patterns, value: self.expression()?, span: self.span_since(start) });
            if !(self.take(";") || self.take(",") || self.at("}") || self.peek().starts_line) {
                return Err(self.unexpected("a new line or `;` before the next arm of the `match`"));
            }
        }
        Ok(arms)
    }
}
