//! Translates what reads a formula's tables. A row is known by its number, from 1, and each column that is read goes
//! onto the table's sheet.

use super::rounding::without_float_error;
use super::scalar::{Accuracy, NO_ANSWER, Precedence, Scalar};
use super::translator::Translator;
use crate::typed_column::TypedColumn;
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::{Node, NodeKind, Side, Type};
use engine::schema::Cell;

/// A value that is looked for in a column.
pub(super) struct SearchKey {
    /// The range of the column's cells.
    pub range: String,
    pub value: Scalar,
}

/// A formula for the number of the row that has these keys, or 0 if none has. It does not use `MATCH`, which would
/// take a `*` in a text for a wildcard.
pub(super) fn row_number(keys: &[SearchKey]) -> String {
    let matches = keys.iter().map(|key| format!("({}={})", key.range, key.value.as_operand(Precedence::Sum)));
    format!("SUMPRODUCT({}*(ROW({})-1))", joined(matches, "*"), keys[0].range)
}

struct SheetColumn {
    range: String,
    cells: Vec<Cell>,
}

/// A value that is one of these cells has the accuracy that they all have, and is no larger than the largest.
fn known_as_one_of(value: Scalar, cells: &[Cell]) -> Scalar {
    let mut accuracy = Accuracy::WHOLE;
    let mut max_size = 0.0_f64;
    for number in cells.iter().filter_map(Cell::number) {
        let literal = Scalar::number(&number);
        accuracy = accuracy.common(literal.accuracy);
        max_size = max_size.max(literal.max_size);
    }
    value.known_as(accuracy, max_size)
}

impl Translator<'_> {
    /// Puts the column on its table's sheet, unless it is there already.
    fn column(&mut self, table: usize, column: TypedColumn) -> Result<SheetColumn, Problems> {
        let table = &self.tree.tables[table];
        let cells = self.spellings.spell_cells(table.read(column.index, &column.ty)?);
        let table_name = format!("{}{}", self.prefix, table.name);
        let range = self.book.table_column(&table_name, &column.title(table), cells.clone());
        Ok(SheetColumn { range, cells })
    }

    /// Prepares a number to be compared with a table's keys. They may have any denominator, so the number's own does
    /// not say how many places matter.
    fn as_numeric_key(&mut self, number: Scalar) -> Scalar {
        if number.is_whole() || number.accuracy == Accuracy::Clean {
            return number;
        }
        without_float_error(self.book, Scalar { accuracy: Accuracy::Unknown, ..number })
    }

    /// The address of a working cell that has the number of the row with these keys, or 0.
    fn search(&mut self, table: usize, keys: &[Node]) -> Result<String, Problems> {
        let mut search_keys = Vec::new();
        for (column, key) in self.tree.tables[table].key_columns.iter().zip(keys) {
            let mut value = self.scalar(key)?;
            if key.ty == Type::Number {
                value = self.as_numeric_key(value);
            }
            let range = self.column(table, TypedColumn::new(*column, &key.ty))?.range;
            search_keys.push(SearchKey { range, value: self.book.reusable(value) });
        }
        Ok(self.book.working_cell(row_number(&search_keys)))
    }

    pub fn row(&mut self, table: usize, keys: &[Node]) -> Result<Scalar, Problems> {
        let row = self.search(table, keys)?;
        Ok(Scalar::atom(format!("IF({row}>0,{row},{NO_ANSWER})")))
    }

    /// `has` is false for a blank key. Any other error in a key stays an error.
    pub fn has_row(&mut self, table: usize, node: &Node) -> Result<Scalar, Problems> {
        let row = self.search(table, &node.operands)?;
        let blank_tests: Vec<String> =
            self.tree.reached([node]).into_iter().filter_map(|part| self.blank_test(part)).collect();
        if blank_tests.is_empty() {
            return Ok(Scalar::new(Precedence::Comparison, format!("{row}>0")));
        }
        Ok(Scalar::atom(format!("IF(AND(ISNA({row}),OR({})),FALSE(),{row}>0)", blank_tests.join(","))))
    }

    /// If the node is an optional input, a formula for whether it is blank.
    fn blank_test(&self, node: &Node) -> Option<String> {
        let NodeKind::Input(input) = node.kind else { return None };
        let field = &self.tree.schema.inputs[self.tree.columns[input]?];
        let value = self.inputs.get(self.tree.input_name(input))?;
        field.optional.then(|| format!("ISNA({})", value.text))
    }

    pub fn nearest_row(&mut self, table: usize, side: Side, number: &Node) -> Result<Scalar, Problems> {
        let key_column = self.tree.tables[table].key_columns[0];
        let keys = self.column(table, TypedColumn::new(key_column, &Type::Number))?.range;
        let number = self.scalar(number)?;
        let number = self.as_numeric_key(number);
        let number = self.book.reusable(number).text;
        Ok(Scalar::atom(match side {
            Side::Below => format!("MATCH({number},{keys},1)"),
            Side::Above => format!("(SUMPRODUCT(1*({keys}<{number}))+1)"),
        }))
    }

    /// A formula for the cell that a `Read` reads, and all the cells of its column.
    fn cell_and_column(&mut self, read: &Node) -> Result<(String, Vec<Cell>), Problems> {
        let cell = &read.operands[0];
        let (table, column) = match cell.ty {
            Type::Cell { table, column } if !matches!(read.ty, Type::List(_)) => (table, column),
            _ => return Err(self.refusal(read, "a table's cell that is a list")),
        };
        let row = self.scalar(cell)?;
        let SheetColumn { range, cells } = self.column(table, TypedColumn::new(column, &read.ty))?;
        Ok((format!("INDEX({range},{})", self.book.reusable(row).text), cells))
    }

    pub fn read_cell(&mut self, read: &Node) -> Result<Scalar, Problems> {
        let (mut formula, column) = self.cell_and_column(read)?;
        if column.contains(&Cell::Blank) {
            formula = format!("IF(ISBLANK({formula}),{NO_ANSWER},{formula})");
        }
        Ok(known_as_one_of(Scalar::atom(formula), &column))
    }

    /// `given` of a table's cell.
    pub fn is_cell_filled(&mut self, read: &Node) -> Result<Scalar, Problems> {
        let (cell, _) = self.cell_and_column(read)?;
        Ok(Scalar::new(Precedence::Comparison, format!("{cell}<>\"\"")))
    }
}
