//! Reading an option such as `--vary 'rules.divisor in 1..8 step 0.01'`.

use engine::base::names::{fold_text, suggestion};
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::base::wording::joined;
use engine::formula::syntax::{Expr, ExprKind, Name, Relation, parse_expression};
use engine::formula::{BoundTable, CellAddress, Checked, VariedCell};
use engine::number::{Number, Steps};
use engine::schema::{Cell, Choices, Field, FieldKind, parse_flag};
use std::collections::BTreeSet;

const EXAMPLE: &str = "write it as in 'rules.divisor in 1..8 step 0.01', or for one cell 'rules[\"Water\"].divisor in [2, 3, 4]'";

/// What stands before `in`: `table.column`, or `table[keys].column`.
struct NamedCells<'a> {
    table: &'a str,
    /// None for every row.
    keys: Option<&'a [Expr]>,
    column: &'a Name,
}

impl<'a> NamedCells<'a> {
    fn of(expr: &'a Expr) -> Option<Self> {
        let ExprKind::Field(owner, column) = &expr.kind else { return None };
        match &owner.kind {
            ExprKind::Name(table) => Some(Self { table: &table.text, keys: None, column }),
            ExprKind::Index(table, keys) if let ExprKind::Name(table) = &table.kind => {
                Some(Self { table: &table.text, keys: Some(keys), column })
            }
            _ => None,
        }
    }
}

/// The cells that one `--vary` names, each with the values to try.
pub fn varied_cells(text: &str, tree: &Checked) -> Result<Vec<VariedCell>, Problems> {
    let source = Source::new("--vary", text);
    let whole = parse_expression(&source, 0)?;
    let problem_at = |expr: &Expr, message: &str| source.problem(expr.span.range(), message);
    let (left, range) = match &whole.kind {
        ExprKind::Compare(left, rest) if let [(Relation::In, range)] = &rest[..] => (left, range),
        _ => return Err(problem_at(&whole, "this does not say what values to try").help(EXAMPLE).into()),
    };
    let Some(named) = NamedCells::of(left) else {
        let message = "this is not a table's column; to vary a constant, make it a `param`";
        return Err(problem_at(left, message).help(EXAMPLE).into());
    };
    let name = named.table;
    let Some(table) = tree.tables.iter().position(|table| table.name == name) else {
        let help = suggestion(name, tree.tables.iter().map(|table| table.name.as_str()));
        return Err(problem_at(left, &format!("the formula has no table `{name}`")).maybe_help(help).into());
    };
    let bound = &tree.tables[table];
    let choices = values_to_try(range, &source)?;
    let field = Field::new(&named.column.text, FieldKind::Number);
    let column = bound
        .table
        .column_for(&field)
        .map_err(|problem| source.locate(named.column.span.range(), problem))?;

    let mut cells = Vec::new();
    for (row, cell) in bound.table.read_column(column, &field)?.iter().enumerate() {
        if let Some(start) = cell.number()
            && named.keys.is_none_or(|keys| row_has_keys(bound, row, keys))
        {
            let address = CellAddress { table, column, row };
            cells.push(VariedCell { address, start, choices: choices.clone() });
        }
    }
    if cells.is_empty() {
        let keys = joined(bound.key_columns.iter().map(|column| bound.column_name(*column)), ", ");
        let problem = problem_at(left, &format!("the table `{name}` has no such cell"));
        return Err(problem.help(format!("its rows are looked up by {keys}")).into());
    }
    Ok(cells)
}

/// What stands after `in`: a range or a list.
fn values_to_try(range: &Expr, source: &Source) -> Result<Choices, Problem> {
    let mut numbers = Vec::new();
    for item in range.children() {
        let not_a_number = || source.problem(item.span.range(), "a plain number is needed here");
        numbers.push(item.literal_number().ok_or_else(not_a_number)?);
    }
    let choices = match (&range.kind, &numbers[..]) {
        (ExprKind::Range { .. }, [low, high]) => Steps::new(low, high, &Number::ONE).map(Choices::Steps),
        (ExprKind::Range { .. }, [low, high, step]) if !step.is_negative() => {
            Steps::new(low, high, step).map(Choices::Steps)
        }
        (ExprKind::List(_), _) => {
            Some(Choices::Listed(BTreeSet::from_iter(numbers).into_iter().map(Cell::Number).collect()))
        }
        _ => None,
    };
    choices.filter(|choices| choices.count() > 0).ok_or_else(|| {
        source
            .problem(range.span.range(), "this must be a range or a list, with at least one value in it")
            .help(EXAMPLE)
    })
}

fn row_has_keys(bound: &BoundTable, row: usize, keys: &[Expr]) -> bool {
    let is_in_column = |(key, column): (&Expr, &usize)| {
        let cell = bound.table.text(row, *column);
        match &key.kind {
            ExprKind::Text(text) => fold_text(text) == fold_text(cell),
            ExprKind::Bool(flag) => parse_flag(cell) == Some(*flag),
            _ => key.literal_number().is_some_and(|number| cell.parse() == Ok(number)),
        }
    };
    keys.len() == bound.key_columns.len() && keys.iter().zip(&bound.key_columns).all(is_in_column)
}
