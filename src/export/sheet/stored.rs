//! Works out a sheet's formulas, since a viewer shows only the values that the file stores.

use rustc_hash::FxHashMap;

use super::functions::{Shown, applied};
use engine::base::stack::deeper;
use engine::schema::Cell;

/// Loosest first. A sign comes before any that it starts with.
const OPERATORS: [&[&str]; 5] =
    [&["<>", "<=", ">=", "=", "<", ">"], &["&"], &["+", "-"], &["*", "/"], &["^"]];

/// A workbook's cells, each under every name or address by which a formula refers to it.
#[derive(Default)]
pub(super) struct Cells<'a> {
    formulas: FxHashMap<String, &'a str>,
    values: FxHashMap<String, Shown>,
}

fn shown(cell: &Cell) -> Shown {
    match cell {
        Cell::Number(number) => Shown::Number(number.to_f64()),
        Cell::Bool(flag) => Shown::Flag(*flag),
        Cell::Text(text) if !text.is_empty() => Shown::Text(text.to_string()),
        _ => Shown::Empty,
    }
}

impl<'a> Cells<'a> {
    pub fn add_formula(&mut self, reference: String, formula: &'a str) {
        self.formulas.insert(reference, formula);
    }

    pub fn add_value(&mut self, address: String, cell: &Cell) {
        self.values.insert(address, shown(cell));
    }

    pub fn add_column(&mut self, range: String, first_row: usize, cells: &[Cell]) {
        self.values.insert(range, Shown::Column(first_row, cells.iter().map(shown).collect()));
    }

    fn value_at(&mut self, reference: &str) -> Shown {
        if let Some(formula) = self.formulas.remove(reference) {
            let value = deeper(|| Reader { cells: self, rest: formula }.expression(0));
            self.values.insert(reference.to_owned(), value);
        }
        self.values.get(reference).cloned().unwrap_or(Shown::Error("#REF!"))
    }

    /// The cell's value as rust_xlsxwriter takes it. It tells the kind from the spelling, so a text such as `12` gets
    /// none: a spreadsheet works out a cell with no value, but would trust the number.
    pub fn result_at(&mut self, address: &str) -> String {
        match self.value_at(address) {
            Shown::Error(name) => name.to_owned(),
            Shown::Text(text)
                if text.parse::<f64>().is_ok()
                    || text.starts_with('#')
                    || text == "TRUE"
                    || text == "FALSE" =>
            {
                String::new()
            }
            value => value.text().unwrap_or_default(),
        }
    }
}

/// Works out a formula as it reads it. An error is a value like any other, so no branch needs to be skipped.
struct Reader<'r, 'a> {
    cells: &'r mut Cells<'a>,
    rest: &'a str,
}

impl<'a> Reader<'_, 'a> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn expression(&mut self, level: usize) -> Shown {
        let Some(signs) = OPERATORS.get(level) else { return deeper(|| self.operand()) };
        let mut value = self.expression(level + 1);
        while let Some(sign) = signs.iter().find(|sign| self.eat(sign)) {
            value = applied(sign, &[value, self.expression(level + 1)]);
        }
        value
    }

    fn operand(&mut self) -> Shown {
        if self.eat("-") {
            return applied("-", &[self.operand()]);
        }
        if self.eat("(") {
            let value = self.expression(0);
            self.eat(")");
            return value;
        }
        if self.eat("\"") {
            return self.text();
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        let name = self.name();
        if !self.eat("(") {
            return self.cells.value_at(name);
        }
        let mut arguments = Vec::new();
        if !self.rest.starts_with(')') {
            arguments.push(self.expression(0));
        }
        while self.eat(",") {
            arguments.push(self.expression(0));
        }
        self.eat(")");
        applied(name, &arguments)
    }

    fn text(&mut self) -> Shown {
        let mut text = String::new();
        loop {
            text += self.take_while(|c| c != '"');
            self.eat("\"");
            if !self.eat("\"") {
                return Shown::Text(text);
            }
            text.push('"');
        }
    }

    fn number(&mut self) -> Shown {
        let mut digits = self.take_while(|c| c.is_ascii_digit() || c == '.' || c == 'E').to_owned();
        if digits.ends_with('E') && self.eat("-") {
            digits = format!("{digits}-{}", self.take_while(|c| c.is_ascii_digit()));
        }
        digits.parse().map_or(Shown::Error("#NUM!"), Shown::Number)
    }

    /// Of a function, a cell or a range.
    fn name(&mut self) -> &'a str {
        let start = self.rest;
        if self.eat("'") {
            self.take_while(|c| c != '\'');
            self.eat("'");
        }
        self.take_while(|c| c.is_ascii_alphanumeric() || "_!$:".contains(c));
        &start[..start.len() - self.rest.len()]
    }
}
