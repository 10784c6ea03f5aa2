//! Works out a sheet's formulas. The file must store each one's value, since a viewer that cannot calculate, such as
//! a preview, shows only that.

use super::excel_functions::{BAD_NUMBER, BAD_REFERENCE, SheetValue, evaluate};
use engine::base::stack::with_enough_stack;
use engine::schema::Cell;
use rustc_hash::FxHashMap;

/// The operators of each level of precedence, the loosest first. `<=` must be tried before the `<` it starts with.
const OPERATORS: [&[&str]; 5] =
    [&["<>", "<=", ">=", "=", "<", ">"], &["&"], &["+", "-"], &["*", "/"], &["^"]];

/// A workbook's cells and ranges, each under the very text by which formulas refer to it.
#[derive(Default)]
pub(super) struct Evaluator<'a> {
    /// The formulas that have not been worked out yet.
    formulas: FxHashMap<String, &'a str>,
    values: FxHashMap<String, SheetValue>,
}

fn sheet_value(cell: &Cell) -> SheetValue {
    match cell {
        Cell::Number(number) => SheetValue::Number(number.to_f64()),
        Cell::Bool(flag) => SheetValue::Flag(*flag),
        Cell::Text(text) if !text.is_empty() => SheetValue::Text(text.to_string()),
        _ => SheetValue::Empty,
    }
}

/// Whether the text is spelt like a number, an error or a flag.
fn looks_like_another_kind(text: &str) -> bool {
    text.parse::<f64>().is_ok() || text.starts_with('#') || text == "TRUE" || text == "FALSE"
}

impl<'a> Evaluator<'a> {
    pub fn add_formula(&mut self, reference: String, formula: &'a str) {
        self.formulas.insert(reference, formula);
    }

    pub fn add_value(&mut self, address: String, cell: &Cell) {
        self.values.insert(address, sheet_value(cell));
    }

    /// `first_row` is counted from 1.
    pub fn add_column(&mut self, range: String, first_row: usize, cells: &[Cell]) {
        let cells = cells.iter().map(sheet_value).collect();
        self.values.insert(range, SheetValue::Column { first_row, cells });
    }

    fn value_at(&mut self, reference: &str) -> SheetValue {
        if let Some(formula) = self.formulas.remove(reference) {
            let value = with_enough_stack(|| Parser { evaluator: self, rest: formula }.expression());
            self.values.insert(reference.to_owned(), value);
        }
        self.values.get(reference).cloned().unwrap_or(BAD_REFERENCE)
    }

    /// The cell's value as the text that rust_xlsxwriter takes.
    ///
    /// That library tells the kind of a value from its spelling, so it would store the text `12` as a number, which a
    /// spreadsheet would trust. Such a text gets no stored value, and a spreadsheet then works it out.
    pub fn result_at(&mut self, address: &str) -> String {
        match self.value_at(address) {
            SheetValue::Error(name) => name.to_owned(),
            SheetValue::Text(text) if looks_like_another_kind(&text) => String::new(),
            value => value.text().unwrap_or_default(),
        }
    }
}

/// Works out a formula as it reads it. An error is a value like any other, so no branch needs to be skipped.
struct Parser<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    /// The part of the formula that has not been read yet.
    rest: &'a str,
}

impl<'a> Parser<'_, 'a> {
    /// Reads past the sign if it comes next, and returns whether it did.
    fn skip(&mut self, sign: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn expression(&mut self) -> SheetValue {
        self.operations(&OPERATORS)
    }

    /// Reads operands that are joined by the operators of these levels.
    fn operations(&mut self, levels: &[&[&str]]) -> SheetValue {
        let Some((signs, tighter)) = levels.split_first() else {
            return with_enough_stack(|| self.operand());
        };
        let mut value = self.operations(tighter);
        while let Some(sign) = signs.iter().find(|sign| self.skip(sign)) {
            value = evaluate(sign, &[value, self.operations(tighter)]);
        }
        value
    }

    fn operand(&mut self) -> SheetValue {
        if self.skip("-") {
            return evaluate("-", &[self.operand()]);
        }
        if self.skip("(") {
            let value = self.expression();
            self.skip(")");
            return value;
        }
        if self.skip("\"") {
            return self.rest_of_string();
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        let name = self.name();
        if self.skip("(") { evaluate(name, &self.rest_of_arguments()) } else { self.evaluator.value_at(name) }
    }

    fn rest_of_arguments(&mut self) -> Vec<SheetValue> {
        let mut arguments = Vec::new();
        if !self.rest.starts_with(')') {
            arguments.push(self.expression());
        }
        while self.skip(",") {
            arguments.push(self.expression());
        }
        self.skip(")");
        arguments
    }

    /// A quote inside a string is written twice.
    fn rest_of_string(&mut self) -> SheetValue {
        let mut text = String::new();
        loop {
            text += self.take_while(|c| c != '"');
            self.skip("\"");
            if !self.skip("\"") {
                return SheetValue::Text(text);
            }
            text.push('"');
        }
    }

    fn number(&mut self) -> SheetValue {
        let mut numeral = self.take_while(|c| c.is_ascii_digit() || c == '.' || c == 'E').to_owned();
        if numeral.ends_with('E') && self.skip("-") {
            numeral.push('-');
            numeral += self.take_while(|c| c.is_ascii_digit());
        }
        numeral.parse().map_or(BAD_NUMBER, SheetValue::Number)
    }

    /// Reads the name of a function or a cell, or an address such as `'1 skills'!$A$2:$A$9`.
    fn name(&mut self) -> &'a str {
        let start = self.rest;
        if self.skip("'") {
            self.take_while(|c| c != '\'');
            self.skip("'");
        }
        self.take_while(|c| c.is_ascii_alphanumeric() || "_!$:".contains(c));
        &start[..start.len() - self.rest.len()]
    }
}
