//! Changes to a formula's tree. Whatever they leave alone is printed as its author wrote it, comments
//! and line breaks included.

use super::print::{Fragment, Precedence};
use super::tree::{Body, Call, Definition, Expr, ExprKind, Layout, Name, Span};
use crate::base::stack::with_enough_stack;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A set of changes, each stored under the span of what it changes.
#[derive(Clone, Default)]
pub struct Edits {
    replaced: FxHashMap<Span, Expr>,
    renamed: BTreeMap<Span, String>,
    /// For each reordered pipeline, the indexes of its stages in their new order.
    reordered: FxHashMap<Span, Vec<usize>>,
}

impl Edits {
    /// `new` may hold any expressions of the same file, the old one included.
    pub fn replace(&mut self, old: &Expr, new: Expr) {
        self.replaced.insert(old.span, new);
    }

    /// Replaces `expr` by `function(expr)`.
    pub fn wrap(&mut self, expr: &Expr, function: &str) {
        let name = Name { text: function.to_owned(), span: Span::default() };
        let call = Call { name, arguments: vec![expr.clone()], span: Span::default() };
        self.replace(expr, Expr::made(ExprKind::Call(call)));
    }

    pub fn rename(&mut self, name: Span, new: &str) {
        self.renamed.insert(name, new.to_owned());
    }

    /// `order` holds the indexes of the pipeline's stages in their new order.
    pub fn reorder(&mut self, pipeline: Span, order: Vec<usize>) {
        self.reordered.insert(pipeline, order);
    }

    /// The definition's text with the changes made. `source` is the text of its file.
    pub fn print(&self, definition: &Definition, source: &str) -> String {
        let printer = Printer { edits: self, source, being_replaced: None };
        let splices = match &definition.body {
            Body::Step(value) | Body::Function(_, value) => vec![printer.splice(value, Precedence::Pipeline)],
            Body::Param { value, choices: None } => vec![printer.splice(value, Precedence::Sum)],
            Body::Param { value, choices: Some(choices) } => {
                vec![printer.splice(value, Precedence::Sum), printer.splice(choices, Precedence::Range)]
            }
            Body::Unknown { values, .. } => vec![printer.splice(values, Precedence::Range)],
            Body::Table { .. } => Vec::new(),
        };
        printer.source_with(definition.span, splices)
    }
}

/// Text that is to be printed in place of the source at `span`.
struct Splice {
    span: Span,
    text: String,
}

/// Wherever a method takes `lowest`, that is the lowest precedence that may stand there without brackets.
#[derive(Clone, Copy)]
struct Printer<'a> {
    edits: &'a Edits,
    source: &'a str,
    /// The expression whose replacement is being printed. If the replacement contains it, as `floor(x)`
    /// contains `x`, it must not be replaced again there.
    being_replaced: Option<Span>,
}

impl Printer<'_> {
    /// The source at `span`, with the splices and the new names put in.
    fn source_with(&self, span: Span, splices: Vec<Splice>) -> String {
        let mut text = String::new();
        let mut position = span.start;
        for splice in splices {
            text += &self.source_with_new_names(Span { start: position, end: splice.span.start, ..span });
            text += &splice.text;
            position = splice.span.end;
        }
        text + &self.source_with_new_names(Span { start: position, ..span })
    }

    fn source_with_new_names(&self, span: Span) -> String {
        let mut text = String::new();
        let mut position = span.start;
        let renamed_from_here = self.edits.renamed.range(Span { end: span.start, ..span }..);
        for (old, new) in renamed_from_here.take_while(|(old, _)| span.contains(**old)) {
            text += &self.source[position..old.start];
            text += new;
            position = old.end;
        }
        text + &self.source[position..span.end]
    }

    fn replacement(&self, expr: &Expr) -> Option<&Expr> {
        if expr.layout == Layout::Made || self.being_replaced == Some(expr.span) {
            return None;
        }
        self.edits.replaced.get(&expr.span)
    }

    fn splice(&self, expr: &Expr, lowest: Precedence) -> Splice {
        Splice { span: expr.span, text: self.print_in_place(expr, lowest) }
    }

    /// Prints an expression that stands where its author put it, and so needs no more brackets than it has.
    fn print_in_place(&self, expr: &Expr, lowest: Precedence) -> String {
        match self.replacement(expr) {
            Some(new) => Self { being_replaced: Some(expr.span), ..*self }.print_in_new_place(new, lowest),
            None if expr.layout == Layout::Made => with_enough_stack(|| self.print_made(expr.fragments())),
            None => with_enough_stack(|| self.print_written(expr)),
        }
    }

    /// Prints an expression that an edit has made or moved, with brackets if it needs them there.
    fn print_in_new_place(&self, expr: &Expr, lowest: Precedence) -> String {
        let needs_brackets = match (expr.layout, &expr.kind) {
            // The replacement gets brackets of its own.
            _ if self.replacement(expr).is_some() => false,
            (Layout::Bracketed, _) => false,
            // A comprehension such as that in `sum(x for x in y)` was written inside a call's brackets.
            (Layout::Written, ExprKind::Each(_)) => true,
            _ => expr.precedence() < lowest,
        };
        let text = self.print_in_place(expr, lowest);
        if needs_brackets { format!("({text})") } else { text }
    }

    /// Prints an expression from the source, which keeps its comments and layout.
    fn print_written(&self, expr: &Expr) -> String {
        let mut splices = self.inner_splices(expr.fragments());
        if let Some(order) = self.edits.reordered.get(&expr.span) {
            // The first splice is the value that enters the pipeline.
            let stages = &mut splices[1..];
            let new_texts: Vec<String> = order.iter().map(|stage| stages[*stage].text.clone()).collect();
            for (stage, new_text) in stages.iter_mut().zip(new_texts) {
                stage.text = new_text;
            }
        }
        self.source_with(expr.span, splices)
    }

    /// A splice for each inner expression and each stage among the fragments.
    fn inner_splices(&self, fragments: Vec<Fragment>) -> Vec<Splice> {
        let mut splices = Vec::new();
        for fragment in fragments {
            match fragment {
                Fragment::Inner(inner, lowest) => splices.push(self.splice(inner, lowest)),
                Fragment::Stage(stage) => {
                    let text = self.source_with(stage.span, self.inner_splices(stage.fragments()));
                    splices.push(Splice { span: stage.span, text });
                }
                Fragment::Text(_) | Fragment::Name(_) => {}
            }
        }
        splices
    }

    /// Prints something that an edit made, and that has no source.
    fn print_made(&self, fragments: Vec<Fragment>) -> String {
        let print = |fragment| match fragment {
            Fragment::Text(text) => text,
            Fragment::Name(name) => self.edits.renamed.get(&name.span).unwrap_or(&name.text).clone(),
            Fragment::Inner(inner, lowest) => self.print_in_new_place(inner, lowest),
            Fragment::Stage(stage) => self.print_made(stage.fragments()),
        };
        fragments.into_iter().map(print).collect()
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
