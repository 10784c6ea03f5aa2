//! With no config: the inputs are the names left undefined, each typed by how the formula uses it.

use super::checker::{Checker, InputTypes};
use super::definitions::Goal;
use crate::base::problem::Problems;
use crate::formula::checked::Node;
use crate::formula::load::Formula;
use crate::formula::resolve::resolve;
use crate::formula::syntax::Span;
use crate::formula::types::Type;
use crate::schema::Schema;
use crate::schema::{Cell, Field, Kind};

pub struct Inference {
    /// Each with where the formula first uses it.
    pub inputs: Vec<(Field, Span)>,
    /// The steps that could be outputs, each with whether another definition uses it.
    pub steps: Vec<(Field, bool)>,
}

pub fn infer_inputs(formula: &Formula) -> Result<Inference, Problems> {
    let names = resolve(formula, None)?;
    let no_columns = Schema::default();
    let mut checker =
        Checker::new(formula, &no_columns, &names, vec![None; names.inputs.len()], InputTypes::Inferred);
    let mut goals: Vec<Goal> = formula.steps().map(|name| (name, None)).collect();
    goals.extend(formula.questions().map(|name| (name, (name == Formula::CONDITION).then_some(Type::Bool))));
    let results = checker.everything(&goals);
    let Checker { inputs: types, open_types, mut problems, .. } = checker;

    let mut inputs = Vec::new();
    for ((name, span), ty) in names.inputs.iter().zip(types) {
        let Some(ty) = ty else { continue };
        match field_for(name, &open_types.settled(&ty), 0) {
            Some(field) => inputs.push((field, *span)),
            None => {
                let message =
                    format!("`{name}` is not defined, and is used as something that no input can be");
                problems.push(formula.problem(*span, message));
            }
        }
    }
    inputs.sort_by_key(|(_, span)| *span);
    let step = |(name, result): (&str, Node)| {
        let kind =
            open_types.settled(&result.ty).cell_kind().filter(|kind| !matches!(kind, Kind::List(_)))?;
        Some((Field::new(name, kind), names.used[formula.definitions.get_index_of(name)?]))
    };
    let steps = formula.steps().zip(results).filter_map(step).collect();
    problems.sort();
    problems.or(Inference { inputs, steps })
}

/// `depth` is 1 for a list's item and 2 for a record's field.
fn field_for(name: &str, ty: &Type, depth: usize) -> Option<Field> {
    let kind = match (ty, depth) {
        (Type::Number, _) => Kind::Number,
        (Type::Bool, _) => Kind::Bool,
        (Type::Text(_), _) => Kind::Text,
        (Type::List(element), 0) => Kind::List(Box::new(field_for(name, element, 1)?)),
        (Type::Record(fields), 1) => {
            let mut fields: Vec<Field> =
                fields.iter().map(|(name, ty)| field_for(name, ty, 2)).collect::<Option<_>>()?;
            // In a cell the name comes first, as in `Light 10`.
            fields.sort_by_key(|field| field.kind != Kind::Text);
            Kind::Record(fields)
        }
        _ => return None,
    };
    Some(Field {
        inferred: true,
        needs_column: true,
        default: (kind == Kind::Bool).then_some(Cell::Bool(false)),
        ..Field::new(name, kind)
    })
}
