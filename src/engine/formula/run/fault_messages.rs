//! Puts a fault into words.

use super::loaded::LoadedProgram;
use crate::base::limits::{NUMBER_TOO_LARGE, USE_FLOATS};
use crate::base::no_answer::NoAnswer;
use crate::formula::checked::Cases;
use crate::formula::ir::Origin;
use crate::formula::lanes::{Cause, Fault, MissingKey};
use crate::number::{NumberModel, Undefined};

pub(super) fn explain_fault(loaded: &LoadedProgram, fault: Fault) -> NoAnswer {
    Explainer { loaded, origin: loaded.program.origin(fault.origin) }.explain(fault.cause)
}

struct Explainer<'a> {
    loaded: &'a LoadedProgram<'a>,
    origin: &'a Origin,
}

impl Explainer<'_> {
    fn explain(&self, cause: Cause) -> NoAnswer {
        match cause {
            Cause::Blank(name) => NoAnswer::blank(self.loaded.text(name)),
            Cause::Unrecorded(name) => {
                let name = self.loaded.text(name);
                format!("`{name}` has no value, because in the row before that column is blank or holds no single value").into()
            }
            Cause::Undefined(Undefined::TooLarge) if self.loaded.program.model == NumberModel::Exact => {
                format!("{}; {USE_FLOATS}", self.with_place(NUMBER_TOO_LARGE)).into()
            }
            Cause::Undefined(undefined) => self.error(undefined.describe()),
            Cause::NoRow(key) => self.not_found(&format!("`{}` has no row", self.snippet()), key),
            Cause::NoArm(subject) => match self.origin.cases {
                Cases::Arms => self.not_found("the match has no arm", subject),
                Cases::Columns => self.not_found(&format!("`{}` has no column", self.snippet()), subject),
            },
            Cause::BelowKeys(sought) => {
                let sought = sought.map_or("the number".into(), |key| key.code.to_string());
                self.error(&format!("`{}` has no row: {sought} is below the first key", self.snippet()))
            }
            Cause::BadIndex(bad_index) => {
                self.error(&format!("`{}`: {}", self.snippet(), bad_index.describe()))
            }
            Cause::EmptyList => self.error(&format!("the list is empty in `{}`", self.snippet())),
            Cause::ZeroStep => self.error("a range has a step of 0"),
            Cause::BadOdds(bad_odds) => self.error(&format!("`{}`: {}", self.snippet(), bad_odds.describe())),
            Cause::OverLimit(limit) => NoAnswer::refusal(self.with_place(limit.describe())),
        }
    }

    /// The text of the expression that made the fault.
    fn snippet(&self) -> String {
        self.loaded.program.formula().snippet(self.origin.span)
    }

    fn with_place(&self, message: &str) -> String {
        let Some(definition) = self.origin.definition else { return message.to_owned() };
        let tree = &self.loaded.program.tree;
        format!(
            "{message}, in `{}` ({})",
            tree.definition_name(definition),
            tree.formula.place(self.origin.span)
        )
    }

    fn error(&self, message: &str) -> NoAnswer {
        self.with_place(message).into()
    }

    /// Adds the key to the message. For a text, the error can also suggest one that would have been found.
    fn not_found(&self, message: &str, key: Option<MissingKey>) -> NoAnswer {
        let Some(MissingKey { position, code }) = key else { return self.error(message) };
        let Some(Some(known_texts)) = self.origin.known_texts.get(usize::from(position)) else {
            return self.error(&format!("{message} for {code}"));
        };
        let text = self.loaded.text(code);
        NoAnswer::unknown_text(
            self.with_place(&format!("{message} for \"{text}\"")),
            text,
            known_texts.clone(),
        )
    }
}
