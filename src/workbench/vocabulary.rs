//! The words of the formula language, for the editor's colours and completions.

use engine::base::names::RESERVED_WORDS;
use engine::formula::builtins::BUILTINS;
use engine::formula::syntax::KEYWORDS;
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct Vocabulary {
    keywords: Vec<&'static str>,
    functions: Vec<BuiltinFunction>,
}

#[derive(Serialize, Tsify)]
pub struct BuiltinFunction {
    name: &'static str,
    parameters: &'static str,
    summary: &'static str,
}

pub fn vocabulary() -> Vocabulary {
    let functions = BUILTINS.iter().map(|builtin| BuiltinFunction {
        name: builtin.name,
        parameters: builtin.parameters,
        summary: builtin.summary,
    });
    Vocabulary {
        keywords: RESERVED_WORDS.into_iter().chain(KEYWORDS).chain(["by", "step"]).collect(),
        functions: functions.collect(),
    }
}
