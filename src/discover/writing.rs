//! A term as the steps of a formula.

use super::sheet::Sheet;
use crate::numeric::{Names, Op, Printer, Term, Text};
use engine::base::names::fold;

/// A step longer than this has its inner roundings named.
const LONG_STEP: usize = 48;

/// The sheet's names, and a text for some terms.
pub(super) struct Glossary<'a> {
    pub sheet: &'a Sheet,
    pub known: Vec<(Term, Text)>,
    /// The names of the author's steps.
    pub steps: &'a [String],
}

impl Names for Glossary<'_> {
    fn column(&self, column: usize) -> Text {
        self.sheet.column(column)
    }

    fn choice(&self, column: usize, branches: Vec<Text>) -> Text {
        self.sheet.choice(column, branches)
    }

    fn is_whole(&self, column: usize) -> bool {
        self.sheet.is_whole(column)
    }

    fn known(&self, term: &Term) -> Option<Text> {
        match term.op {
            Op::Step(step) => self.steps.get(step).cloned().map(Text::atom),
            _ => self.known.iter().find(|(known, _)| known == term).map(|(_, text)| text.clone()),
        }
    }
}

pub(super) struct Writer<'a> {
    pub glossary: Glossary<'a>,
    /// The names that a new step must not have.
    pub taken: Vec<String>,
    /// The new steps, a line each.
    pub lines: String,
}

impl Writer<'_> {
    fn name_for(&self, term: &Term, parent: Op) -> String {
        let heading =
            |column: usize| Some(&self.glossary.sheet.headings[column]).filter(|own| own.input.is_some());
        let subject = match (term.op, &term.columns()[..]) {
            (Op::Choice(column), _) | (_, &[column]) => heading(column).map(|own| own.text.0.as_str()),
            _ => None,
        };
        let role = match (term.op, parent) {
            (Op::Roll(..), _) => "roll",
            (Op::Happens(_), _) => "luck",
            (Op::Choice(_) | Op::From(_), Op::Product) => "factor",
            (Op::Choice(_) | Op::From(_), Op::Sum) => "bonus",
            _ if subject.is_some() => "part",
            _ => "subtotal",
        };
        let name = subject.map_or(role.to_owned(), |subject| format!("{subject}_{role}"));
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let is_free = |name: &String| self.taken.iter().all(|taken| fold(taken) != fold(name));
        [name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(name)
    }

    fn name_parts(&mut self, term: &Term, is_wanted: &dyn Fn(&Term) -> bool) {
        for part in &term.parts {
            if self.glossary.known(part).is_some() {
                continue;
            }
            // An `else if` stays in its chain.
            if !is_wanted(part) || matches!((term.op, part.op), (Op::From(_), Op::From(_))) {
                self.name_parts(part, is_wanted);
                continue;
            }
            let (text, name) = (self.text(part), self.name_for(part, term.op));
            self.lines += &format!("{name} = {}\n", text.0);
            self.taken.push(name.clone());
            self.glossary.known.push((part.clone(), Text::atom(name)));
        }
    }

    /// The term's text, once its branches, its draws and if need be its inner roundings have steps of their own.
    pub fn text(&mut self, term: &Term) -> Text {
        let is_branching =
            |part: &Term| matches!(part.op, Op::Choice(_) | Op::From(_) | Op::Roll(..) | Op::Happens(_));
        let is_long =
            |writer: &Self| Printer(&writer.glossary).text(term).0.lines().any(|line| line.len() > LONG_STEP);
        self.name_parts(term, &is_branching);
        if is_long(self) {
            let whole = term.size();
            self.name_parts(term, &|part| {
                matches!(part.op, Op::Round(_) | Op::Min | Op::Max) && (4..whole - 3).contains(&part.size())
            });
        }
        Printer(&self.glossary).text(term)
    }
}
