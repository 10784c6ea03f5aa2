//! From a tree to text, by the grammar in `expressions.rs`.

use super::tree::Loop;
use super::tree::{Call, Each, Expr, ExprKind, Name, Operator, PRODUCTS, RELATIONS, SUMS};
use crate::base::stack::deeper;
use std::fmt;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Pipeline,
    If,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Negation,
    Power,
    Atom,
}

/// A stretch of an expression's text.
pub(super) enum Piece<'a> {
    Text(String),
    Name(&'a Name),
    /// An expression that needs brackets unless it holds together at least this tightly.
    Inner(&'a Expr, Binding),
    Stage(&'a Call),
}

#[derive(Default)]
struct Pieces<'a>(Vec<Piece<'a>>);

impl<'a> Pieces<'a> {
    fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.0.push(Piece::Text(text.into()));
        self
    }

    fn name(&mut self, name: &'a Name) -> &mut Self {
        self.0.push(Piece::Name(name));
        self
    }

    fn inner(&mut self, expr: &'a Expr, least: Binding) -> &mut Self {
        self.0.push(Piece::Inner(expr, least));
        self
    }

    fn separated(&mut self, all: &'a [Expr], separator: &str, least: Binding) -> &mut Self {
        for (index, expr) in all.iter().enumerate() {
            self.text(if index == 0 { "" } else { separator }).inner(expr, least);
        }
        self
    }

    fn items(&mut self, open: &str, items: &'a [Expr], close: &str) -> &mut Self {
        self.text(open).separated(items, ", ", Binding::Pipeline).text(close)
    }

    fn chain<T: PartialEq>(
        &mut self,
        (first, rest): (&'a Expr, &'a [(T, Expr)]),
        symbols: &[(&str, T)],
        least: Binding,
    ) -> &mut Self {
        self.inner(first, least);
        for (operator, operand) in rest {
            let symbol = symbols.iter().find(|(_, own)| own == operator).map_or("", |(symbol, _)| symbol);
            self.text(format!(" {} ", if symbol == "not" { "not in" } else { symbol })).inner(operand, least);
        }
        self
    }

    fn each(&mut self, each: &'a Each) -> &mut Self {
        self.text("[").inner(&each.item, Binding::Pipeline);
        for Loop { variable, list, filter } in &each.loops {
            self.text(" for ").name(variable).text(" in ").inner(list, Binding::Or);
            if let Some(filter) = filter {
                self.text(" if ").inner(filter, Binding::Pipeline);
            }
        }
        self.text("]")
    }

    fn named_values(&mut self, open: &str, values: &'a [(Name, Expr)], close: &str) -> &mut Self {
        for (index, (name, value)) in values.iter().enumerate() {
            self.text(if index == 0 { open } else { ", " }).name(name);
            self.text(" = ").inner(value, Binding::Pipeline);
        }
        self.text(close)
    }

    fn expression(&mut self, expr: &'a Expr) -> &mut Self {
        match &expr.kind {
            ExprKind::Number(number) => self.text(number.to_string()),
            ExprKind::Text(text) => self.text(quoted_literal(text)),
            ExprKind::Bool(flag) => self.text(flag.to_string()),
            ExprKind::Name(name) => self.name(name),
            ExprKind::List(items) => self.items("[", items, "]"),
            ExprKind::Each(each) => self.each(each),
            ExprKind::Range { low, high, step } => {
                self.inner(low, Binding::Sum).text("..").inner(high, Binding::Sum);
                if let Some(step) = step {
                    self.text(" step ").inner(step, Binding::Sum);
                }
                self
            }
            ExprKind::Negate(inner) => self.text("-").inner(inner, Binding::Negation),
            ExprKind::Not(inner) => self.text("not ").inner(inner, Binding::Not),
            ExprKind::Arithmetic(first, rest) if is_sum(rest) => {
                self.chain((first, rest), &SUMS, Binding::Product)
            }
            ExprKind::Arithmetic(first, rest) => self.chain((first, rest), &PRODUCTS, Binding::Negation),
            ExprKind::Power(base, exponents) => {
                self.inner(base, Binding::Atom);
                for (is_negated, exponent) in exponents {
                    self.text(if *is_negated { " ^ -" } else { " ^ " }).inner(exponent, Binding::Atom);
                }
                self
            }
            ExprKind::Compare(first, rest) => self.chain((first, rest), &RELATIONS, Binding::Range),
            ExprKind::And(all) => self.separated(all, " and ", Binding::Not),
            ExprKind::Or(all) => self.separated(all, " or ", Binding::And),
            ExprKind::If(branches, otherwise) => {
                for (condition, value) in branches {
                    self.text("if ").inner(condition, Binding::Pipeline);
                    self.text(" then ").inner(value, Binding::Pipeline).text(" else ");
                }
                self.inner(otherwise, Binding::Or)
            }
            ExprKind::Match(subject, arms) => {
                self.text("match ").inner(subject, Binding::Or);
                for (index, arm) in arms.iter().enumerate() {
                    self.text(if index == 0 { " { " } else { "; " });
                    self.separated(&arm.patterns, ", ", Binding::Range);
                    self.text(if arm.patterns.is_empty() { "_ => " } else { " => " });
                    self.inner(&arm.value, Binding::Pipeline);
                }
                self.text(" }")
            }
            ExprKind::Pipeline(first, stages) => {
                self.inner(first, Binding::If);
                for stage in stages {
                    self.text(" |> ").0.push(Piece::Stage(stage));
                }
                self
            }
            ExprKind::Call(call) => self.name(&call.name).items("(", &call.arguments, ")"),
            ExprKind::Replace(step, replacements) => self.name(step).named_values("(", replacements, ")"),
            ExprKind::Record(fields) => self.named_values("{ ", fields, " }"),
            ExprKind::Index(owner, keys) => self.inner(owner, Binding::Atom).items("[", keys, "]"),
            ExprKind::Field(owner, name) => self.inner(owner, Binding::Atom).text(".").name(name),
        }
    }
}

fn is_sum(chain: &[(Operator, Expr)]) -> bool {
    matches!(chain, [(Operator::Add | Operator::Subtract, _), ..])
}

/// Text as a formula writes it.
pub fn quoted_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Expr {
    pub(super) fn binding(&self) -> Binding {
        match &self.kind {
            ExprKind::Pipeline(..) => Binding::Pipeline,
            ExprKind::If(..) => Binding::If,
            ExprKind::Or(_) => Binding::Or,
            ExprKind::And(_) => Binding::And,
            ExprKind::Not(_) => Binding::Not,
            ExprKind::Compare(..) => Binding::Comparison,
            ExprKind::Range { .. } => Binding::Range,
            ExprKind::Arithmetic(_, rest) if is_sum(rest) => Binding::Sum,
            ExprKind::Arithmetic(..) => Binding::Product,
            ExprKind::Number(number) if number.decimal_places().is_none() => Binding::Product,
            ExprKind::Number(number) if number.is_negative() => Binding::Negation,
            ExprKind::Negate(_) => Binding::Negation,
            ExprKind::Power(..) => Binding::Power,
            _ => Binding::Atom,
        }
    }

    pub(super) fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Pieces::default();
        pieces.expression(self);
        pieces.0
    }
}

impl Call {
    /// As a stage of a pipeline.
    pub(super) fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Pieces::default();
        pieces.name(&self.name);
        if !self.arguments.is_empty() {
            pieces.items("(", &self.arguments, ")");
        }
        pieces.0
    }
}

fn write_pieces(f: &mut fmt::Formatter, pieces: Vec<Piece>) -> fmt::Result {
    pieces.into_iter().try_for_each(|piece| match piece {
        Piece::Text(text) => f.write_str(&text),
        Piece::Name(name) => f.write_str(&name.text),
        Piece::Inner(inner, least) if inner.binding() < least => write!(f, "({inner})"),
        Piece::Inner(inner, _) => write!(f, "{inner}"),
        Piece::Stage(stage) => write_pieces(f, stage.pieces()),
    })
}

/// On one line, with only the brackets that it needs.
impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        deeper(|| write_pieces(f, self.pieces()))
    }
}

#[cfg(test)]
mod tests {
    use crate::base::source::Source;
    use crate::formula::syntax::parse_expression;

    fn printed(text: &str) -> String {
        parse_expression(&Source::new("test", text), 0).unwrap().to_string()
    }

    #[test]
    fn brackets_stay_only_where_they_matter() {
        assert_eq!(printed("((a*b)) + (c) # why\n - (d ^ 2)"), "a * b + c - d ^ 2");
        assert_eq!(printed("1 + if a then b else c + 2"), "1 + (if a then b else c + 2)");
        assert_eq!(printed(r#"sum(x for x in y) == 'a"b'"#), r#"sum([x for x in y]) == "a\"b""#);
    }

    #[test]
    fn every_construct_comes_back_as_it_was() {
        for text in [
            "a - (b - c) * -(d + 1) / (e // 2 % 3)",
            "(-2) ^ -x ^ (y ^ 2) + -2 ^ 2",
            "not (a or b) and (1 < c <= 3) == true or d not in (1..9 step 2).x",
            "if a then b |> f else if c then (if d then 1 else 2) + 1 else (e |> g(1, 2))",
            "match (if a then b else c) { 1, 2..3 => t[k, \"x\"].y; _ => s(a = 1, b = []) }",
            "[{ a = x[i][j], b = sort(y)[1] }.a for i in 1..3 if i > 1 for j in z]",
            "[e.x * 2 for e in (if a then b else c) if e.y > 0] |> sum |> round(2)",
        ] {
            assert_eq!(printed(text), text);
        }
    }
}
