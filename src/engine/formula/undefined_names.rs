//! Help for a name that is not defined, and is not a misspelling either.

use super::load::Formula;
use super::syntax::Span;
use crate::base::wording::with_alternative;

pub(super) const HOW_TO_WRITE_IF: &str = "write it as in `if crit then 2 else 1`";
pub(super) const HOW_TO_TEST_FLAG: &str =
    "to test a yes or no, write its name alone, as in `crit` or `not crit`";

/// What to write in place of a function from a spreadsheet or another language. The built-in with the nearest
/// spelling often does something else, as `round` does for `ROUNDDOWN`.
pub(super) fn help_for_foreign_function(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "if" | "ifs" | "iif" => HOW_TO_WRITE_IF,
        "and" => "write it as in `a and b`",
        "or" => "write it as in `a or b`",
        "not" => "write it as in `not crit`",
        "log" => {
            "write log10 for base 10, as in a spreadsheet; ln for the natural logarithm; or log2 for base 2"
        }
        "pow" | "power" => "write a power as in `x ^ 2`",
        "mod" => "write a remainder as in `x % 2`",
        "int" => "write floor to round down, as a spreadsheet's INT does, or trunc to round toward zero",
        "rounddown" => {
            "write trunc to round toward zero, as a spreadsheet's ROUNDDOWN does, or floor to round down"
        }
        "roundup" => {
            "write away to round away from zero, as a spreadsheet's ROUNDUP does, or ceil to round up"
        }
        "rand" | "randint" | "randbetween" => {
            "write a roll as in `random(1..6)`, and a chance as in `happens(0.25)`"
        }
        _ => return None,
    })
}

impl Formula {
    /// Adds to the help for the undefined name at `span`, if the name stands where a text or a comment may be meant.
    pub fn with_help_from_context(&self, span: Span, help: Option<String>) -> Option<String> {
        let text = &self.files[span.file].source.text;
        let before = text[..span.start].trim_end();
        let after = text[span.end..].trim_start();
        let name = self.text(span);
        let is_compared = before.ends_with("==") || before.ends_with("!=");
        if is_compared && matches!(name.to_lowercase().as_str(), "yes" | "no") {
            return Some(format!("{HOW_TO_TEST_FLAG}; only a column of text is compared with \"{name}\""));
        }
        let alternative = if is_compared || after.starts_with("=>") {
            format!("if it is a text, put it in quotes: \"{name}\"")
        } else if before.ends_with("//") {
            "if it is a comment, start it with #".to_owned()
        } else {
            return help;
        };
        Some(with_alternative(help, &alternative))
    }
}
