//! Expressions, loosest first.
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

use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::tree::Loop;
use super::tree::{Arm, Call, Each, Expr, ExprKind, Layout, Name, PRODUCTS, RELATIONS, SUMS, Span};
use crate::base::limits::NESTING;
use crate::base::stack::deeper;

impl Parser<'_> {
    fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start), layout: Layout::Written }
    }

    fn enter(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > NESTING {
            let problem = self
                .problem(self.peek().span, format!("this is past the limit of {NESTING} levels of nesting"));
            return Err(problem.help("give an inner part a name of its own"));
        }
        Ok(())
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.enter()?;
        let parsed = deeper(|| inner(self))?;
        self.nesting -= 1;
        Ok(parsed)
    }

    /// Parses from the opening bracket that is next, through `closer`.
    pub(super) fn bracketed<T>(
        &mut self,
        closer: &str,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let opener = self.advance();
        let outer = std::mem::replace(&mut self.in_brackets, closer != "}");
        let parsed = self.nested(inner)?;
        self.in_brackets = outer;
        if !self.is(closer) && (self.peek().kind == Kind::End || self.at_definition()) {
            return Err(self.problem(opener, "this bracket is never closed").help(format!("add `{closer}`")));
        }
        self.expect(closer)?;
        Ok(parsed)
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let first = self.or()?;
        let mut stages = Vec::new();
        while self.take("|>") {
            let name = self.name()?;
            let arguments = if self.on_same_line() && self.is("(") {
                self.bracketed(")", Self::items)?
            } else {
                Vec::new()
            };
            stages.push(Call { span: self.since(name.span), name, arguments });
        }
        Ok(if stages.is_empty() { first } else { self.node(start, ExprKind::Pipeline(first.into(), stages)) })
    }

    fn chain<T: Copy>(
        &mut self,
        operators: &[(&str, T)],
        operand: fn(&mut Self) -> Parsed<Expr>,
        build: fn(Box<Expr>, Vec<(T, Expr)>) -> ExprKind,
    ) -> Parsed<Expr> {
        let start = self.peek().span;
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some((symbol, operator)) = operators.iter().find(|(symbol, _)| self.take_infix(symbol)) {
            if *symbol == "not" {
                self.expect("in")?;
            }
            rest.push((*operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { self.node(start, build(first.into(), rest)) })
    }

    fn or(&mut self) -> Parsed<Expr> {
        self.chain(&[("or", ())], Self::and, |first, rest| ExprKind::Or(operands(*first, rest)))
    }

    fn and(&mut self) -> Parsed<Expr> {
        self.chain(&[("and", ())], Self::not, |first, rest| ExprKind::And(operands(*first, rest)))
    }

    fn not(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        if self.take("not") {
            let inner = self.nested(Self::not)?;
            return Ok(self.node(start, ExprKind::Not(inner.into())));
        }
        self.chain(&RELATIONS, Self::range, ExprKind::Compare)
    }

    pub(super) fn range(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let low = self.sum()?;
        if !self.take_infix("..") {
            return Ok(low);
        }
        let high = self.sum()?.into();
        let step = self.take_infix("step").then(|| self.sum()).transpose()?.map(Box::new);
        Ok(self.node(start, ExprKind::Range { low: low.into(), high, step }))
    }

    pub(super) fn sum(&mut self) -> Parsed<Expr> {
        self.chain(
            &SUMS,
            |parser| parser.chain(&PRODUCTS, Self::unary, ExprKind::Arithmetic),
            ExprKind::Arithmetic,
        )
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        if self.take("-") {
            let inner = self.nested(Self::unary)?;
            return Ok(self.node(start, ExprKind::Negate(inner.into())));
        }
        let base = self.atom()?;
        let mut exponents = Vec::new();
        while self.take_infix("^") {
            let mut negated = false;
            while self.take("-") {
                negated = !negated;
            }
            exponents.push((negated, self.atom()?));
        }
        Ok(if exponents.is_empty() {
            base
        } else {
            self.node(start, ExprKind::Power(base.into(), exponents))
        })
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let (start, nesting) = (self.peek().span, self.nesting);
        let layout = if self.is("(") || self.is("[") { Layout::Bracketed } else { Layout::Written };
        let kind = self.bare_atom()?;
        let mut atom = Expr { layout, ..self.node(start, kind) };
        while self.on_same_line() && (self.is(".") || self.is("[")) {
            self.enter()?;
            let kind = if self.take(".") {
                ExprKind::Field(atom.into(), self.name()?)
            } else {
                ExprKind::Index(atom.into(), self.bracketed("]", Self::items)?)
            };
            atom = self.node(start, kind);
        }
        self.nesting = nesting;
        Ok(atom)
    }

    fn bare_atom(&mut self) -> Parsed<ExprKind> {
        let literal = match self.peek().kind.clone() {
            Kind::Number(number) => ExprKind::Number(number),
            Kind::Text(text) => ExprKind::Text(text),
            Kind::Symbol(word @ ("true" | "false")) => ExprKind::Bool(word == "true"),
            Kind::Name(_) if !self.in_brackets && self.at_definition() => {
                return Err(self.problem(self.previous(), "this line ends too soon: a value is missing"));
            }
            Kind::Name(_) => return self.named(),
            Kind::Symbol("(") => return Ok(self.bracketed(")", |parser| parser.item())?.kind),
            Kind::Symbol("[") => {
                let mut items = self.bracketed("]", Self::items)?;
                let is_each = matches!(&items[..], [Expr { kind: ExprKind::Each(_), .. }]);
                return Ok(if is_each { items.remove(0).kind } else { ExprKind::List(items) });
            }
            Kind::Symbol("{") => return Ok(ExprKind::Record(self.bracketed("}", Self::fields)?)),
            Kind::Symbol("if") => return self.nested(Self::conditional),
            Kind::Symbol("match") => return self.matching(),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(literal)
    }

    fn named(&mut self) -> Parsed<ExprKind> {
        let name = self.name()?;

        if !(self.on_same_line() && self.is("(")) {
            return Ok(ExprKind::Name(name));
        }
        if self.ahead(2).kind == Kind::Symbol("=") {
            return Ok(ExprKind::Replace(
                name,
                self.bracketed(")", |parser| parser.separated(Self::named_value))?,
            ));
        }
        let arguments = self.bracketed(")", Self::items)?;
        Ok(ExprKind::Call(Call { span: self.since(name.span), name, arguments }))
    }

    fn fields(&mut self) -> Parsed<Vec<(Name, Expr)>> {
        let mut fields: Vec<(Name, Expr)> = Vec::new();
        while fields.is_empty() || !(self.is("}") || self.peek().kind == Kind::End) {
            let (name, value) = self.named_value()?;
            if fields.iter().any(|(earlier, _)| earlier.text == name.text) {
                return Err(self.problem(name.span, format!("this record already has a `{}`", name.text)));
            }
            fields.push((name, value));
            if !(self.take(",") || self.take(";") || self.is("}") || self.peek().starts_line) {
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
        if self.is(")") || self.is("]") { Ok(Vec::new()) } else { self.separated(Self::item) }
    }

    fn item(&mut self) -> Parsed<Expr> {
        let item = self.expression()?;
        let mut loops: Vec<Loop> = Vec::new();
        while self.take("for") {
            let variable = self.name()?;
            if loops.len() >= NESTING {
                return Err(self.problem(
                    variable.span,
                    format!("this is past the limit of {NESTING} levels of nesting"),
                ));
            }
            if loops.iter().any(|earlier| earlier.variable.text == variable.text) {
                return Err(
                    self.problem(variable.span, format!("two loops here are over `{}`", variable.text))
                );
            }
            self.expect("in")?;
            let list = self.or()?;
            let filter = self.take("if").then(|| self.expression()).transpose()?;
            loops.push(Loop { variable, list, filter });
        }
        Ok(if loops.is_empty() {
            item
        } else {
            self.node(item.span, ExprKind::Each(Each { item, loops }.into()))
        })
    }

    fn conditional(&mut self) -> Parsed<ExprKind> {
        let mut branches = Vec::new();
        while self.take("if") {
            let condition = self.expression()?;
            self.expect("then")?;
            branches.push((condition, self.expression()?));
            self.expect("else").map_err(|problem| problem.help("every `if` needs an `else`"))?;
        }
        Ok(ExprKind::If(branches, self.or()?.into()))
    }

    fn matching(&mut self) -> Parsed<ExprKind> {
        self.advance();
        let subject = self.nested(Self::or)?;
        if !self.is("{") {
            return Err(self.unexpected("`{`"));
        }
        Ok(ExprKind::Match(subject.into(), self.bracketed("}", Self::arms)?))
    }

    fn arms(&mut self) -> Parsed<Vec<Arm>> {
        let mut arms: Vec<Arm> = Vec::new();
        while arms.is_empty() || !(self.is("}") || self.peek().kind == Kind::End || self.at_definition()) {
            let start = self.peek().span;
            if arms.last().is_some_and(|arm| arm.patterns.is_empty()) {
                return Err(self.problem(start, "this arm comes after `_`, and so is never reached"));
            }
            let patterns = if self.take("_") { Vec::new() } else { self.separated(Self::range)? };
            self.expect("=>")?;
            arms.push(Arm { patterns, value: self.expression()?, span: self.since(start) });
            if !(self.take(";") || self.take(",") || self.is("}") || self.peek().starts_line) {
                return Err(self.unexpected("a new line or `;` before the next arm"));
            }
        }
        Ok(arms)
    }
}

fn operands(first: Expr, rest: Vec<((), Expr)>) -> Vec<Expr> {
    std::iter::once(first).chain(rest.into_iter().map(|((), expr)| expr)).collect()
}
