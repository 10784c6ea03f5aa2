//! What the writer of plain code must be told about a language.

use super::helper_library::HelperLibrary;
use super::parts::Module;
use super::snippet::{Code, Precedence, call, comma_separated};
use crate::shared_syntax::comment_text;
use engine::formula::Type;
use engine::formula::syntax::{Comparison, Operator};
use engine::number::NumberModel;

pub(crate) struct LanguageFacts {
    /// The language's name, for messages.
    pub title: &'static str,
    pub comment_mark: &'static str,
    /// The texts of its files of helpers. A file may use the helpers of those before it.
    pub helper_files: &'static [&'static str],
    /// The usual name of a helper and the name to call instead, where the language has its own use for the usual one.
    pub renamed_helpers: &'static [(&'static str, &'static str)],
    /// The names that a variable cannot have, beside those of the helpers. They are separated by spaces.
    pub reserved_names: &'static str,
    /// The variable that holds a reading's inputs and steps.
    pub reading: &'static str,
    pub true_word: &'static str,
    pub false_word: &'static str,
    pub null_word: &'static str,
    pub or: &'static str,
    pub and: &'static str,
    pub not: &'static str,
    pub list_start: &'static str,
    pub list_end: &'static str,
    /// Whether the helpers make an exact fraction of a native `1.15`, so that it can be written just so.
    pub reads_decimals_exactly: bool,
    /// Whether fractions work with `+` and the other operators. If not, they have methods.
    pub has_operators_for_fractions: bool,
    /// Whether helpers such as `min` take native numbers as well as fractions.
    pub helpers_take_native_numbers: bool,
    /// Whether the helpers can wrap a whole number to 64 bits.
    pub has_64_bits: bool,
    /// How many steps and functions can be waiting for each other before the stack is full.
    pub deepest_calls: usize,
}

pub(crate) trait Language {
    fn facts(&self) -> &'static LanguageFacts;

    /// The whole file, with those of the helpers that it needs.
    fn lay_out(&self, module: &Module, helpers: &HelperLibrary) -> String;

    fn comment(&self, line: &str) -> String {
        format!("{} {}", self.facts().comment_mark, comment_text(line)).trim_end().to_owned()
    }

    fn string(&self, text: &str) -> Code;

    /// Turns a native number, or a string of digits, into the kind of number that the helpers work on.
    fn fraction(&self, native: &Code, model: NumberModel) -> Code;

    /// Applies one of `+ - * / %`. `left` is a fraction, unless the language has operators and `right` is one.
    fn arithmetic(&self, operator: Operator, left: &Code, right: &Code, model: NumberModel) -> Code;

    fn negated(&self, number: &Code) -> Code {
        Code::new(Precedence::Sign, format!("-{}", number.as_operand(Precedence::Atom)))
    }

    /// `ty` is the type of both sides.
    fn compare(
        &self,
        comparison: Comparison,
        left: &Code,
        right: &Code,
        ty: &Type,
        model: NumberModel,
    ) -> Code;

    /// `ty` is the type of both values.
    fn conditional(&self, condition: &Code, if_true: &Code, if_false: &Code, ty: &Type) -> Code;

    fn lambda(&self, parameters: &[&str], body: &Code) -> Code;

    /// A function with no parameters, which puts off working out the value until it is called.
    fn delayed(&self, value: &Code) -> Code {
        self.lambda(&[], value)
    }

    fn list(&self, items: &[Code]) -> Code {
        let facts = self.facts();
        Code::atom(format!("{}{}{}", facts.list_start, comma_separated(items), facts.list_end))
    }

    fn list_of_strings(&self, texts: &[String]) -> Code {
        let strings: Vec<Code> = texts.iter().map(|text| self.string(text)).collect();
        self.list(&strings)
    }

    /// The formula's `[item for variable in list if filter]`.
    fn comprehension(&self, list: &Code, variable: &str, item: &Code, filter: Option<&Code>) -> Code;

    /// An object, table or dictionary with these keys and values.
    fn mapping(&self, members: &[(String, Code)]) -> Code;

    fn record(&self, members: &[(String, Code)], _ty: &Type) -> Code {
        self.mapping(members)
    }

    /// Reads a field of a record, or a cell of a table's row.
    fn field(&self, record: &Code, name: &str) -> Code;

    /// Refers to one of the formula's tables.
    fn table(&self, name: &str) -> Code {
        Code::atom(name)
    }

    /// The name under which a reading has an input, a step or a function.
    fn member_name(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Reads an input or a step of a reading.
    fn member(&self, reading: &Code, name: &str) -> Code {
        self.field(reading, name)
    }

    /// Calls a function that the formula defines. `version` is the name of what holds the definitions.
    fn call_defined(&self, version: &str, name: &str, arguments: &[Code]) -> Code {
        let function = self.field(&Code::atom(version), name);
        let reading = Code::atom(self.facts().reading);
        call(&function.text, &[&[reading], arguments].concat())
    }

    /// One entry of the list `INPUTS`. `reader` is the function that reads a typed value.
    fn input_entry(&self, name: Code, reader: Code, options: &[(String, Code)]) -> Code {
        let mut arguments = vec![name, reader];
        if !options.is_empty() {
            arguments.push(self.mapping(options));
        }
        call("input", &arguments)
    }
}
