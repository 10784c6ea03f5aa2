//! Changes to a formula's tree. Whatever they leave alone is printed as its author wrote it, comments
//! and line breaks included.

use super::print::{Binding, Piece};
use super::tree::{Body, Call, Definition, Expr, ExprKind, Layout, Name, Span};
use crate::base::stack::deeper;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Each change is filed under the span of what it changes.
#[derive(Clone, Default)]
pub struct Edits {
    replaced: FxHashMap<Span, Expr>,
    renamed: BTreeMap<Span, String>,
    /// For a pipeline, which of its stages comes at each place.
    reordered: FxHashMap<Span, Vec<usize>>,
}

impl Edits {
    /// `new` may hold any expressions of the same file, the old one included.
    pub fn replace(&mut self, old: &Expr, new: Expr) {
        self.replaced.insert(old.span, new);
    }

    pub fn wrap(&mut self, expr: &Expr, function: &str) {
        let name = Name { text: function.to_owned(), span: Span::default() };
        let call = Call { name, arguments: vec![expr.clone()], span: Span::default() };
        self.replace(expr, Expr::made(ExprKind::Call(call)));
    }

    pub fn rename(&mut self, name: Span, new: &str) {
        self.renamed.insert(name, new.to_owned());
    }

    pub fn reorder(&mut self, pipeline: Span, order: Vec<usize>) {
        self.reordered.insert(pipeline, order);
    }

    /// The definition with the changes made. `source` is the text of its file.
    pub fn print(&self, definition: &Definition, source: &str) -> String {
        let printer = Printer { edits: self, source };
        let bindings = match definition.body {
            Body::Param { .. } => [Binding::Sum, Binding::Range],
            Body::Unknown { .. } => [Binding::Range; 2],
            _ => [Binding::Pipeline; 2],
        };
        let slots = definition.body.expressions().into_iter().zip(bindings);
        printer.spliced(
            definition.span,
            slots.map(|(expr, least)| (expr.span, printer.in_place(expr, least, None))),
        )
    }
}

struct Printer<'a> {
    edits: &'a Edits,
    source: &'a str,
}

impl Printer<'_> {
    /// The source at `span`, with new text in each of these slots.
    fn spliced(&self, span: Span, slots: impl Iterator<Item = (Span, String)>) -> String {
        let (mut text, mut position) = (String::new(), span.start);
        for (slot, inner) in slots {
            text += &self.with_new_names(Span { start: position, end: slot.start, ..span });
            text += &inner;
            position = slot.end;
        }
        text + &self.with_new_names(Span { start: position, ..span })
    }

    fn with_new_names(&self, span: Span) -> String {
        let (mut text, mut position) = (String::new(), span.start);
        let from_here = self.edits.renamed.range(Span { end: span.start, ..span }..);
        for (name, new) in from_here.take_while(|(name, _)| span.contains(**name)) {
            text += &self.source[position..name.start];
            text += new;
            position = name.end;
        }
        text + &self.source[position..span.end]
    }

    /// What has taken an expression's place. Inside its own replacement, `replacing`, it is just itself.
    fn replacement(&self, expr: &Expr, replacing: Option<Span>) -> Option<&Expr> {
        if expr.layout == Layout::Made || replacing == Some(expr.span) {
            return None;
        }
        self.edits.replaced.get(&expr.span)
    }

    /// An expression that stands where its author put it, and so needs no more brackets than it has.
    fn in_place(&self, expr: &Expr, least: Binding, replacing: Option<Span>) -> String {
        match self.replacement(expr, replacing) {
            Some(new) => self.in_new_place(new, least, Some(expr.span)),
            None => deeper(|| self.text(expr, replacing)),
        }
    }

    fn in_new_place(&self, expr: &Expr, least: Binding, replacing: Option<Span>) -> String {
        let needs_brackets = match (expr.layout, &expr.kind) {
            _ if self.replacement(expr, replacing).is_some() => false,
            (Layout::Bracketed, _) => false,
            (Layout::Written, ExprKind::Each(_)) => true,
            _ => expr.binding() < least,
        };
        let text = self.in_place(expr, least, replacing);
        if needs_brackets { format!("({text})") } else { text }
    }

    fn text(&self, expr: &Expr, replacing: Option<Span>) -> String {
        if expr.layout == Layout::Made {
            return self.made(expr.pieces(), replacing);
        }
        let mut slots = self.slots(expr.pieces(), replacing);
        if let Some(order) = self.edits.reordered.get(&expr.span) {
            let stages: Vec<String> = order.iter().map(|stage| slots[1 + stage].1.clone()).collect();
            for ((_, text), stage) in slots[1..].iter_mut().zip(stages) {
                *text = stage;
            }
        }
        self.spliced(expr.span, slots.into_iter())
    }

    /// Where the inner parts of something written stand, each with its text.
    fn slots(&self, pieces: Vec<Piece>, replacing: Option<Span>) -> Vec<(Span, String)> {
        let slot = |piece| match piece {
            Piece::Inner(inner, least) => Some((inner.span, self.in_place(inner, least, replacing))),
            Piece::Stage(stage) => {
                let arguments = self.slots(stage.pieces(), replacing);
                Some((stage.span, self.spliced(stage.span, arguments.into_iter())))
            }
            Piece::Text(_) | Piece::Name(_) => None,
        };
        pieces.into_iter().filter_map(slot).collect()
    }

    fn made(&self, pieces: Vec<Piece>, replacing: Option<Span>) -> String {
        let text = |piece| match piece {
            Piece::Text(text) => text,
            Piece::Name(name) => self.edits.renamed.get(&name.span).unwrap_or(&name.text).clone(),
            Piece::Inner(inner, least) => self.in_new_place(inner, least, replacing),
            Piece::Stage(stage) => self.made(stage.pieces(), replacing),
        };
        pieces.into_iter().map(text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::Source;
    use crate::formula::syntax::{Operator, parse_file};
    use crate::number::Number;

    fn edited(text: &str, edit: impl FnOnce(&mut Edits, &Expr)) -> String {
        let definition = parse_file(&Source::new("test", text), 0).unwrap().definitions.remove(0);
        let mut edits = Edits::default();
        edit(&mut edits, definition.body.expressions()[0]);
        edits.print(&definition, text)
    }

    #[test]
    fn comments_and_layout_outlast_edits_inside_edits() {
        let text = edited("y = (a+b)  # base\n  |> cut( 2 )  # first\n  |> floor", |edits, whole| {
            let ExprKind::Pipeline(_, stages) = &whole.kind else { panic!() };
            edits.wrap(whole, "ceil");
            edits.reorder(whole.span, vec![1, 0]);
            edits.rename(stages[1].name.span, "away");
            edits.replace(&stages[0].arguments[0], Expr::made(ExprKind::Number(3.into())));
        });
        assert_eq!(text, "y = ceil((a+b)  # base\n  |> away  # first\n  |> cut( 3 ))");
    }

    #[test]
    fn what_is_new_gets_the_brackets_that_it_needs() {
        let text = edited("y = a*b / 2 * if c then 1 else 0", |edits, whole| {
            let [a, _, two, _] = whole.children()[..] else { panic!() };
            let one = Expr::made(ExprKind::Number(Number::ONE));
            edits.replace(a, Expr::made(ExprKind::Arithmetic(a.clone().into(), vec![(Operator::Add, one)])));
            edits.replace(two, Expr::made(ExprKind::Number(Number::ratio(4, 3))));
        });
        assert_eq!(text, "y = (a + 1)*b / (4/3) * if c then 1 else 0");
    }
}
