//! Why a lane has no value. A fault travels with the lane, and so reaches only what needs it.

use super::Loaded;
use crate::base::limits::TOO_MANY_OPERATIONS;
use crate::number::Undefined;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Undefined(Undefined),
    /// With the symbol of the input's, field's or column's name.
    Blank(u32),
    /// With the key or subject, where that is one text or small whole number.
    NoRow(Option<i32>),
    NoArm(Option<i32>),
    EmptyList,
    ZeroStep,
    /// No error of the formula's, but a refusal to go on.
    TooMuchWork,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub cause: Cause,
    origin: u32,
}

impl Fault {
    pub fn new(cause: Cause, origin: u32) -> Self {
        Self { cause, origin }
    }
}

impl Loaded<'_> {
    pub fn describe(&self, fault: Fault) -> String {
        let formula = &self.program.formula;
        let origin = &self.program.origins[fault.origin as usize];
        let subject = |subject: Option<i32>| match subject {
            Some(symbol) if origin.of_text => format!(" for \"{}\"", self.text(symbol.into())),
            Some(number) => format!(" for {number}"),
            None => String::new(),
        };
        let cause = match fault.cause {
            Cause::Blank(name) => return format!("`{}` is blank", self.text(name.into())),
            Cause::Undefined(undefined) => undefined.describe().to_owned(),
            Cause::NoRow(key) => format!("`{}` has no row{}", formula.snippet(origin.span), subject(key)),
            Cause::NoArm(value) => format!("the match has no arm{}", subject(value)),
            Cause::EmptyList => format!("the list is empty in `{}`", formula.snippet(origin.span)),
            Cause::ZeroStep => "a range has a step of 0".to_owned(),
            Cause::TooMuchWork => TOO_MANY_OPERATIONS.to_owned(),
        };
        match origin.within {
            Some(within) => format!(
                "{cause}, in `{}` ({})",
                formula.definitions[within].name.text,
                formula.place(origin.span)
            ),
            None => cause,
        }
    }
}
