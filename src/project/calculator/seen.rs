//! Rewrites a `--seen damage=134` as a condition in the formula language, such as `damage == 134`.

use crate::words::split_assignment;
use engine::base::names::trim;
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use engine::formula::syntax::quoted_literal;
use engine::grade::displayed_span;
use engine::schema::{Cell, DecimalMark, Field, FieldKind, NumberStyle, RawCell, Schema, parse_flag};

/// `word` is like `damage=134` or `damage>=134`. Its value is read in the same way as a value seen in a set.
pub(super) fn condition_text(word: &str, schema: &Schema) -> Result<String, Problem> {
    let malformed = || {
        Problem::new(format!("--seen: {} is not in the form name=value", quoted(word)))
            .help("write it as in damage=134")
    };
    let (name, value) = split_assignment(word).ok_or_else(malformed)?;
    let field = match schema.outputs.iter().find(|output| output.field.is_called(name)) {
        Some(output) => output.field.clone(),
        None => Field::new(trim(name), kind_of_step(value)),
    };
    if value.contains(',') && !field.kind.is_text() {
        return Err(Problem::new(format!("--seen: {} has a comma", quoted(word)))
            .help("write one plain number, and repeat --seen for each try"));
    }
    let style = NumberStyle { decimal: Some(DecimalMark::Point), ..NumberStyle::AUTHORED };
    let seen = field
        .read_observed(&RawCell::text(value), style)
        .map_err(|problem| problem.about(&format!("--seen {}", field.name)))?;
    comparison(&field, seen).ok_or_else(malformed)
}

/// A name that is not an output may be a step, whose type is guessed from the value.
fn kind_of_step(value: &str) -> FieldKind {
    let is_yes_or_no = parse_flag(value).is_some() && !value.contains(['0', '1']);
    if is_yes_or_no { FieldKind::Bool } else { FieldKind::Number }
}

/// The condition that holds where the field has the value seen.
fn comparison(field: &Field, seen: Cell) -> Option<String> {
    let name = &field.name;
    Some(match seen {
        Cell::Number(flag) if field.kind == FieldKind::Bool => format!("{name} == {}", !flag.is_zero()),
        Cell::Number(number) => format!("{name} == {}", number.to_big()),
        Cell::Shown(shown) => {
            let [low, high] = displayed_span(&shown.value, &shown.step);
            format!("{name} >= {} and {name} <= {}", low.to_big(), high.to_big())
        }
        Cell::Text(text) => format!("{name} == {}", quoted_literal(&text)),
        Cell::Between(low, high) => {
            let mut bounds = Vec::new();
            bounds.extend(low.map(|low| format!("{name} >= {}", low.to_big())));
            bounds.extend(high.map(|high| format!("{name} <= {}", high.to_big())));
            bounds.join(" and ")
        }
        _ => return None,
    })
}
