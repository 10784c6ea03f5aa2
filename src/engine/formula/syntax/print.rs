//! Prints a tree as text, by the grammar in `expressions.rs`.
//!
//! An expression is first cut into fragments. `Display` joins them as they are, and `Edits` makes its changes first.

use super::tree::{Arm, Call, Each, Expr, ExprKind, Loop, Name, Operator, PRODUCTS, RELATIONS, SUMS};
use crate::base::stack::with_enough_stack;
use std::fmt;

/// How tightly an operator binds, from the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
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
pub(super) enum Fragment<'a> {
    Text(String),
    Name(&'a Name),
    /// An expression that needs brackets if its precedence is below this one.
    Inner(&'a Expr, Precedence),
    /// A stage of a pipeline, without the `|>` before it.
    Stage(&'a Call),
}

/// Collects the fragments of one expression, in the order in which they are written.
#[derive(Default)]
struct Fragments<'a>(Vec<Fragment<'a>>);

impl<'a> Fragments<'a> {
    fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.0.push(Fragment::Text(text.into()));
        self
    }

    fn name(&mut self, name: &'a Name) -> &mut Self {
        self.0.push(Fragment::Name(name));
        self
    }

    fn inner(&mut self, expr: &'a Expr, lowest: Precedence) -> &mut Self {
        self.0.push(Fragment::Inner(expr, lowest));
        self
    }

    fn separated(&mut self, exprs: &'a [Expr], separator: &str, lowest: Precedence) -> &mut Self {
        for (index, expr) in exprs.iter().enumerate() {
            self.text(if index == 0 { "" } else { separator }).inner(expr, lowest);
        }
        self
    }

    fn items(&mut self, open: &str, items: &'a [Expr], close: &str) -> &mut Self {
        self.text(open).separated(items, ", ", Precedence::Pipeline).text(close)
    }

    fn chain<T: PartialEq>(
        &mut self,
        first: &'a Expr,
        rest: &'a [(T, Expr)],
        symbols: &[(&str, T)],
        lowest: Precedence,
    ) -> &mut Self {
        self.inner(first, lowest);
        for (operator, operand) in rest {
            let symbol =
                symbols.iter().find(|(_, listed)| listed == operator).map_or("", |(symbol, _)| symbol);
            self.text(format!(" {} ", if symbol == "not" { "not in" } else { symbol }))
                .inner(operand, lowest);
        }
        self
    }

    fn comprehension(&mut self, comprehension: &'a Each) -> &mut Self {
        self.text("[").inner(&comprehension.item, Precedence::Pipeline);
        for Loop { variable, list, filter } in &comprehension.loops {
            self.text(" for ").name(variable).text(" in ").inner(list, Precedence::Or);
            if let Some(filter) = filter {
                self.text(" if ").inner(filter, Precedence::Pipeline);
            }
        }
        self.text("]")
    }

    fn named_values(&mut self, open: &str, values: &'a [(Name, Expr)], close: &str) -> &mut Self {
        for (index, (name, value)) in values.iter().enumerate() {
            self.text(if index == 0 { open } else { ", " }).name(name);
            self.text(" = ").inner(value, Precedence::Pipeline);
        }
        self.text(close)
    }

    fn range(&mut self, low: &'a Expr, high: &'a Expr, step: Option<&'a Expr>) -> &mut Self {
        self.inner(low, Precedence::Sum).text("..").inner(high, Precedence::Sum);
        if let Some(step) = step {
            self.text(" step ").inner(step, Precedence::Sum);
        }
        self
    }

    fn power(&mut self, base: &'a Expr, exponents: &'a [(bool, Expr)]) -> &mut Self {
        self.inner(base, Precedence::Atom);
        for (is_negated, exponent) in exponents {
            self.text(if *is_negated { " ^ -" } else { " ^ " }).inner(exponent, Precedence::Atom);
        }
        self
    }

    fn if_expression(&mut self, branches: &'a [(Expr, Expr)], otherwise: &'a Expr) -> &mut Self {
        for (condition, value) in branches {
            self.text("if ").inner(condition, Precedence::Pipeline);
            self.text(" then ").inner(value, Precedence::Pipeline).text(" else ");
        }
        self.inner(otherwise, Precedence::Or)
    }

    fn match_expression(&mut self, subject: &'a Expr, arms: &'a [Arm]) -> &mut Self {
        self.text("match ").inner(subject, Precedence::Or);
        for (index, arm) in arms.iter().enumerate() {
            self.text(if index == 0 { " { " } else { "; " });
            self.separated(&arm.patterns, ", ", Precedence::Range);
            self.text(if arm.patterns.is_empty() { "_ => " } else { " => " });
            self.inner(&arm.value, Precedence::Pipeline);
        }
        self.text(" }")
    }

    fn pipeline(&mut self, first: &'a Expr, stages: &'a [Call]) -> &mut Self {
        self.inner(first, Precedence::If);
        for stage in stages {
            self.text(" |> ");
            self.0.push(Fragment::Stage(stage));
        }
        self
    }

    fn expression(&mut self, expr: &'a Expr) -> &mut Self {
        match &expr.kind {
            ExprKind::Number(number) => self.text(number.to_string()),
            ExprKind::Text(text) => self.text(quoted_literal(text)),
            ExprKind::Bool(flag) => self.text(flag.to_string()),
            ExprKind::Name(name) => self.name(name),
            ExprKind::List(items) => self.items("[", items, "]"),
            ExprKind::Each(comprehension) => self.comprehension(comprehension),
            ExprKind::Range { low, high, step } => self.range(low, high, step.as_deref()),
            ExprKind::Negate(inner) => self.text("-").inner(inner, Precedence::Negation),
            ExprKind::Not(inner) => self.text("not ").inner(inner, Precedence::Not),
            ExprKind::Arithmetic(first, rest) if is_sum(rest) => {
                self.chain(first, rest, &SUMS, Precedence::Product)
            }
            ExprKind::Arithmetic(first, rest) => self.chain(first, rest, &PRODUCTS, Precedence::Negation),
            ExprKind::Power(base, exponents) => self.power(base, exponents),
            ExprKind::Compare(first, rest) => self.chain(first, rest, &RELATIONS, Precedence::Range),
            ExprKind::And(operands) => self.separated(operands, " and ", Precedence::Not),
            ExprKind::Or(operands) => self.separated(operands, " or ", Precedence::And),
            ExprKind::If(branches, otherwise) => self.if_expression(branches, otherwise),
            ExprKind::Match(subject, arms) => self.match_expression(subject, arms),
            ExprKind::Pipeline(first, stages) => self.pipeline(first, stages),
            ExprKind::Call(call) => self.name(&call.name).items("(", &call.arguments, ")"),
            ExprKind::Replace(step, replacements) => self.name(step).named_values("(", replacements, ")"),
            ExprKind::Record(fields) => self.named_values("{ ", fields, " }"),
            ExprKind::Index(owner, keys) => self.inner(owner, Precedence::Atom).items("[", keys, "]"),
            ExprKind::Field(owner, name) => self.inner(owner, Precedence::Atom).text(".").name(name),
        }
    }
}

fn is_sum(chain: &[(Operator, Expr)]) -> bool {
    matches!(chain, [(Operator::Add | Operator::Subtract, _), ..])
}

/// The text in double quotes, escaped as a formula must write it.
pub fn quoted_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Expr {
    pub(super) fn precedence(&self) -> Precedence {
        match &self.kind {
            ExprKind::Pipeline(..) => Precedence::Pipeline,
            ExprKind::If(..) => Precedence::If,
            ExprKind::Or(_) => Precedence::Or,
            ExprKind::And(_) => Precedence::And,
            ExprKind::Not(_) => Precedence::Not,
            ExprKind::Compare(..) => Precedence::Comparison,
            ExprKind::Range { .. } => Precedence::Range,
            ExprKind::Arithmetic(_, rest) if is_sum(rest) => Precedence::Sum,
            ExprKind::Arithmetic(..) => Precedence::Product,
            // Such a number is printed as a division, as in `4/3`.
            ExprKind::Number(number) if number.decimal_places().is_none() => Precedence::Product,
            ExprKind::Number(number) if number.is_negative() => Precedence::Negation,
            ExprKind::Negate(_) => Precedence::Negation,
            ExprKind::Power(..) => Precedence::Power,
            _ => Precedence::Atom,
        }
    }

    pub(super) fn fragments(&self) -> Vec<Fragment<'_>> {
        let mut fragments = Fragments::default();
        fragments.expression(self);
        fragments.0
    }
}

impl Call {
    /// The call as a stage of a pipeline, where it needs no brackets unless it has arguments.
    pub(super) fn fragments(&self) -> Vec<Fragment<'_>> {
        let mut fragments = Fragments::default();
        fragments.name(&self.name);
        if !self.arguments.is_empty() {
            fragments.items("(", &self.arguments, ")");
        }
        fragments.0
    }
}

fn write_fragments(f: &mut fmt::Formatter, fragments: Vec<Fragment>) -> fmt::Result {
    fragments.into_iter().try_for_each(|fragment| match fragment {
        Fragment::Text(text) => f.write_str(&text),
        Fragment::Name(name) => f.write_str(&name.text),
        Fragment::Inner(inner, lowest) if inner.precedence() < lowest => write!(f, "({inner})"),
        Fragment::Inner(inner, _) => write!(f, "{inner}"),
        Fragment::Stage(stage) => write_fragments(f, stage.fragments()),
    })
}

/// Prints the expression on one line, with only the brackets that it needs.
impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        with_enough_stack(|| write_fragments(f, self.fragments()))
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
