//! What all the versions of a module share: its names, its literals and its kind of numbers.

use super::helper_library::HelperLibrary;
use super::language::Language;
use super::snippet::{Code, call};
use crate::shared_syntax::{DIGITS_OF_A_DOUBLE, ascii_identifier, first_free, is_among};
use crate::spellings::Spellings;
use engine::formula::Type;
use engine::formula::syntax::{Comparison, Operator};
use engine::number::{Number, NumberModel};
use engine::schema::Cell;
use rustc_hash::FxHashSet;

pub(super) struct ModuleContext<'a> {
    pub language: &'a dyn Language,
    pub helpers: &'a HelperLibrary,
    pub model: NumberModel,
    pub spellings: Spellings,
    /// The names of the fields of records that may be blank.
    pub optional_fields: Vec<String>,
    /// The names that have been given to versions and tables.
    pub globals: FxHashSet<String>,
}

impl ModuleContext<'_> {
    pub fn is_taken(&self, name: &str) -> bool {
        self.helpers.has(name)
            || self.globals.contains(name)
            || is_among(name, self.language.facts().reserved_names)
    }

    /// Takes a name like `wanted` for something at the top level of the module.
    pub fn declare_global(&mut self, wanted: &str) -> String {
        let name = first_free(ascii_identifier(wanted), |name| self.is_taken(name));
        self.globals.insert(name.clone());
        name
    }

    pub fn flag(&self, flag: bool) -> Code {
        let facts = self.language.facts();
        Code::atom(if flag { facts.true_word } else { facts.false_word })
    }

    pub fn null(&self) -> Code {
        Code::atom(self.language.facts().null_word)
    }

    /// A text that is a value, in its one spelling. A name keeps its own, and is written by [`Language::string`].
    pub fn text(&mut self, text: &str) -> Code {
        self.language.string(&self.spellings.spell(text))
    }

    /// The number as briefly as it can be written without loss, which is often as a native number.
    pub fn number(&self, number: &Number) -> Code {
        let text = number.to_string();
        let is_short = text.len() <= DIGITS_OF_A_DOUBLE && !text.contains('/');
        if self.model == NumberModel::Exact {
            let can_be_native =
                is_short && (number.is_whole() || self.language.facts().reads_decimals_exactly);
            return if can_be_native { Code::native_number(text) } else { self.fraction_from_digits(&text) };
        }
        let float = self.model.nearest_float(number);
        if !is_short {
            Code::native_number(format!("{float:e}"))
        } else if float == number.to_f64() {
            Code::native_number(text)
        } else {
            call("single", &[Code::native_number(text)])
        }
    }

    /// Passes the digits of `1.15` or `4/3` in strings, so that none is lost.
    fn fraction_from_digits(&self, text: &str) -> Code {
        let parsed = |digits: &str| self.language.fraction(&self.language.string(digits), self.model);
        match text.split_once('/') {
            Some((numerator, denominator)) => self.language.arithmetic(
                Operator::Divide,
                &parsed(numerator),
                &parsed(denominator),
                self.model,
            ),
            None => parsed(text),
        }
    }

    pub fn cell(&mut self, cell: &Cell) -> Code {
        match cell {
            Cell::Number(number) => self.storable(self.number(number)),
            Cell::Bool(flag) => self.flag(*flag),
            Cell::Text(text) => self.text(text),
            Cell::List(items) => {
                let items: Vec<Code> = items.iter().map(|item| self.cell(item)).collect();
                self.language.list(&items)
            }
            Cell::Record(fields) => {
                let members: Vec<(String, Code)> =
                    fields.iter().map(|(name, value)| (name.clone(), self.cell(value))).collect();
                self.language.mapping(&members)
            }
            _ => self.null(),
        }
    }

    /// The form in which a value is kept or passed on. A number is then never native and never infinite, so that
    /// whatever takes it can do exact arithmetic with it.
    pub fn storable(&self, value: Code) -> Code {
        if value.is_native {
            self.language.fraction(&value, self.model)
        } else {
            value.checked_for_overflow()
        }
    }

    /// Like [`Self::storable`], for the helpers that in some languages take native numbers too.
    pub fn storable_or_native(&self, value: Code) -> Code {
        if self.language.facts().helpers_take_native_numbers {
            value.checked_for_overflow()
        } else {
            self.storable(value)
        }
    }

    /// Marks the result of arithmetic, in a language whose doubles overflow without an error.
    pub fn marked_as_unchecked(&self, result: Code) -> Code {
        Code { may_overflow: self.model == NumberModel::F64 && self.helpers.has("finite"), ..result }
    }

    /// The languages work in doubles, so under `numbers f32` each result must be rounded to single precision.
    pub fn rounded_to_model(&self, result: Code) -> Code {
        if self.model == NumberModel::F32 { call("single", &[result]) } else { result }
    }

    /// Applies one of `+ - * / %`.
    pub fn arithmetic(&self, operator: Operator, mut left: Code, mut right: Code) -> Code {
        // An operator needs a fraction on one side or the other, and a method needs one on the left.
        if left.is_native && (right.is_native || !self.language.facts().has_operators_for_fractions) {
            left = self.storable(left);
        }
        // Dividing by infinity gives 0, which would hide the overflow.
        if matches!(operator, Operator::Divide | Operator::Remainder) {
            right = right.checked_for_overflow();
        }
        let result = self.language.arithmetic(operator, &left, &right, self.model);
        self.marked_as_unchecked(self.rounded_to_model(result))
    }

    pub fn compare(&self, comparison: Comparison, left: &Code, right: &Code, ty: &Type) -> Code {
        self.language.compare(comparison, left, right, ty, self.model)
    }
}
