//! `--vary 'rules.divisor in 1..8 step 0.01'`

use engine::base::names::{fold_text, suggestion};
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::base::wording::joined;
use engine::formula::syntax::{Expr, ExprKind, Relation, parse_expression};
use engine::formula::{BoundTable, CellAddress, Checked, VariedCell};
use engine::number::{Number, Steps};
use engine::schema::{Cell, Choices, Field, Kind, parse_flag};
use std::collections::BTreeSet;

const EXAMPLE: &str = "write it as in 'rules.divisor in 1..8 step 0.01', or for one cell 'rules[\"Water\"].divisor in [2, 3, 4]'";

/// The cells that one `--vary` names.
pub(super) fn varied_cells(text: &str, tree: &Checked) -> Result<Vec<VariedCell>, Problems> {
    let source = Source::new("--vary", text);
    let expr = parse_expression(&source, 0)?;
    let refuse = |at: &Expr, message: &str| source.problem(at.span.range(), message);
    let (cell, range) = match &expr.kind {
        ExprKind::Compare(cell, rest) if let [(Relation::In, range)] = &rest[..] => (cell, range),
        _ => return Err(refuse(&expr, "this does not say what values to try").help(EXAMPLE).into()),
    };
    let (name, keys, column) = match &cell.kind {
        ExprKind::Field(owner, column) if let ExprKind::Name(table) = &owner.kind => {
            (&table.text, None, column)
        }
        ExprKind::Field(owner, column)
            if let ExprKind::Index(table, keys) = &owner.kind
                && let ExprKind::Name(table) = &table.kind =>
        {
            (&table.text, Some(keys), column)
        }
        _ => {
            return Err(refuse(cell, "this is not a table's column; to vary a constant, make it a `param`")
                .help(EXAMPLE)
                .into());
        }
    };
    let Some(table) = tree.tables.iter().position(|table| table.name == *name) else {
        let help = suggestion(name, tree.tables.iter().map(|table| table.name.as_str()));
        return Err(refuse(cell, &format!("the formula has no table `{name}`")).maybe_help(help).into());
    };
    let (bound, choices) = (&tree.tables[table], choices(range, &source)?);
    let field = Field::new(&column.text, Kind::Number);
    let column =
        bound.table.column_for(&field).map_err(|problem| source.locate(column.span.range(), problem))?;
    let mut cells = Vec::new();
    for (row, start) in bound.table.read_column(column, &field)?.iter().enumerate() {
        if let Some(start) = start.number()
            && keys.is_none_or(|keys| has_keys(bound, row, keys))
        {
            cells.push(VariedCell {
                address: CellAddress { table, column, row },
                start,
                choices: choices.clone(),
            });
        }
    }
    if cells.is_empty() {
        let keys = joined(bound.key_columns.iter().map(|column| bound.column_name(*column)), ", ");
        return Err(refuse(cell, &format!("`{name}` has no such cell"))
            .help(format!("its keys are {keys}"))
            .into());
    }
    Ok(cells)
}

fn choices(range: &Expr, source: &Source) -> Result<Choices, Problem> {
    let number = |at: &Expr| {
        at.literal_number().ok_or_else(|| source.problem(at.span.range(), "a plain number is needed here"))
    };
    let numbers = range.children().into_iter().map(number).collect::<Result<Vec<_>, _>>()?;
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
        source.problem(range.span.range(), "a range or a list with some values is needed here").help(EXAMPLE)
    })
}

fn has_keys(bound: &BoundTable, row: usize, keys: &[Expr]) -> bool {
    let fits = |(key, column): (&Expr, &usize)| {
        let text = bound.table.text(row, *column);
        match &key.kind {
            ExprKind::Text(own) => fold_text(own) == fold_text(text),
            ExprKind::Bool(flag) => parse_flag(text) == Some(*flag),
            _ => key.literal_number().is_some_and(|number| text.parse() == Ok(number)),
        }
    };
    keys.len() == bound.key_columns.len() && keys.iter().zip(&bound.key_columns).all(fits)
}
