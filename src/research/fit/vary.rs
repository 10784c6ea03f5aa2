//! `--vary 'rules.divisor in 1..8 step 0.01'`

use crate::base::names::{fold, suggestion};
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::formula::syntax::{Body, Expr, ExprKind, Relation, parse_expression};
use crate::formula::{Formula, VariedCell};
use crate::number::{Number, Steps};
use crate::schema::{Cell, Choices, Field, Kind};

const EXAMPLE: &str = "write it as in 'rules.divisor in 1..8 step 0.01', or for one cell 'rules[\"Water\"].divisor in [2, 3, 4]'";

pub(super) fn cells(text: &str, formula: &Formula) -> Result<Vec<VariedCell>, Problems> {
    let source = Source::new("--vary", text);
    let expr = parse_expression(&source, 0)?;
    let refuse = |at: &Expr, message: &str| source.problem(at.span.range(), message);
    let (cell, range) = match &expr.kind {
        ExprKind::Compare(cell, rest) if let [(Relation::In, range)] = &rest[..] => (cell, range),
        _ => return Err(refuse(&expr, "this does not say what values to try").help(EXAMPLE).into()),
    };
    let (name, keys, column) = match &cell.kind {
        ExprKind::Field(owner, column) if let ExprKind::Name(table) = &owner.kind => (table, None, column),
        ExprKind::Field(owner, column) if let ExprKind::Row(table, keys) = &owner.kind => {
            (&table.text, Some(keys), column)
        }
        _ => {
            return Err(refuse(cell, "this is not a table's column; to vary a constant, make it a `param`")
                .help(EXAMPLE)
                .into());
        }
    };
    let (Some(table), Some(Body::Table { keys: key_names, .. })) =
        (formula.tables.get(name), formula.definitions.get(name).map(|own| &own.body))
    else {
        let tables =
            formula.definitions.keys().filter(|own| formula.tables.contains_key(*own)).map(String::as_str);
        return Err(refuse(cell, &format!("the formula has no table `{name}`"))
            .maybe_help(suggestion(name, tables))
            .into());
    };
    let number = |at: &Expr| {
        source.text[at.span.range()]
            .replace([' ', '(', ')'], "")
            .parse::<Number>()
            .map_err(|_| refuse(at, "a plain number is needed here"))
    };
    let numbers = range.children().into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
    let choices = match (&range.kind, &numbers[..]) {
        (ExprKind::Range { .. }, [low, high, step @ ..]) => {
            Steps::new(low, high, step.first().unwrap_or(&Number::ONE))
                .filter(|steps| !steps.step.is_negative())
                .map(Choices::Steps)
        }
        (ExprKind::List(_), _) => Some(Choices::Listed(
            numbers
                .into_iter()
                .map(Cell::Number)
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect(),
        )),
        _ => None,
    };
    let choices = choices
        .filter(|choices| choices.count() > 0)
        .ok_or_else(|| refuse(range, "a range or a list with some values is needed here").help(EXAMPLE))?;

    let field = Field::new(&column.text, Kind::Number);
    let index = table.column_for(&field).map_err(|problem| source.locate(column.span.range(), problem))?;
    let key_columns = key_names
        .iter()
        .map(|key| table.column_for(&Field::new(&key.text, Kind::Text)))
        .collect::<Result<Vec<_>, Problem>>()?;
    let fits = |row: usize, key: &Expr, column: usize| match &key.kind {
        ExprKind::Text(text) => fold(text) == fold(table.text(row, column)),
        ExprKind::Bool(flag) => crate::schema::parse_flag(table.text(row, column)) == Some(*flag),
        _ => number(key).is_ok_and(|number| table.text(row, column).parse() == Ok(number)),
    };
    let is_meant = |row: usize| {
        keys.is_none_or(|keys| {
            keys.len() == key_columns.len()
                && keys.iter().zip(&key_columns).all(|(key, column)| fits(row, key, *column))
        })
    };
    let starts = table.read_column(index, &field)?.into_iter().enumerate().filter(|(row, _)| is_meant(*row));
    let cells: Vec<VariedCell> = starts
        .filter_map(|(row, start)| {
            Some(VariedCell {
                table: name.clone(),
                row,
                column: index,
                start: start.number()?,
                choices: choices.clone(),
            })
        })
        .collect();
    if cells.is_empty() {
        let keys = crate::base::wording::joined(key_names.iter().map(|key| &key.text), ", ");
        return Err(refuse(cell, &format!("`{name}` has no such cell"))
            .help(format!("its keys are {keys}"))
            .into());
    }
    Ok(cells)
}
