//! Works out a formula's inputs where there is no config. They are the names that it leaves undefined, and each
//! gets its type from how the formula uses it.

use super::checker::{Checker, InputMode};
use super::definitions::Goal;
use crate::base::problem::Problems;
use crate::formula::load::Formula;
use crate::formula::resolve::resolve;
use crate::formula::syntax::Span;
use crate::formula::types::Type;
use crate::schema::{Cell, Field, FieldKind, Schema};

pub struct Inference {
    /// The inputs, each with where the formula first uses it.
    pub inputs: Vec<(Field, Span)>,
    /// The steps that could be outputs, each with whether another definition uses it.
    pub steps: Vec<(Field, bool)>,
}

pub fn infer_inputs(formula: &Formula) -> Result<Inference, Problems> {
    let names = resolve(formula, None)?;
    let no_columns = Schema::default();
    let no_types = vec![None; names.inputs.len()];
    let mut checker = Checker::new(formula, &no_columns, &names, no_types, InputMode::Inferred);
    let results = checker.check_formula(&every_goal(formula));
    let Checker { input_types, open_types, mut problems, .. } = checker;

    let mut inputs = Vec::new();
    for ((name, span), ty) in names.inputs.iter().zip(input_types) {
        // A name with no type was never used as data. It is the built-in of that name.
        let Some(ty) = ty else { continue };
        if let Some(field) = input_field(name, &open_types.finalized(&ty), Level::Input) {
            inputs.push((field, *span));
        } else {
            let message = format!("`{name}` is not defined, and a column cannot be used in this way");
            let help =
                "if a column's name has dots or spaces, join its words with _: `Sp. Atk` is written `Sp_Atk`";
            problems.push(formula.problem(*span, message).help(help));
        }
    }
    inputs.sort_by_key(|(_, span)| *span);

    let mut steps = Vec::new();
    for (name, result) in formula.steps().zip(results) {
        if let Some(kind) = open_types.finalized(&result.ty).cell_kind()
            && !matches!(kind, FieldKind::List(_))
            && let Some(definition) = formula.definitions.get_index_of(name)
        {
            steps.push((Field::new(name, kind), names.used[definition]));
        }
    }
    problems.sort();
    problems.into_result(Inference { inputs, steps })
}

/// The steps, then the questions.
fn every_goal(formula: &Formula) -> Vec<Goal<'_>> {
    let mut goals: Vec<Goal> = formula.steps().map(|name| (name, None)).collect();
    for question in formula.questions() {
        let wanted = if question == Formula::CONDITION { Some(Type::Bool) } else { None };
        goals.push((question, wanted));
    }
    goals
}

/// Where a field is within an input. An input may be a list, and its items may be records, but no more.
#[derive(Clone, Copy)]
enum Level {
    Input,
    ListItem,
    RecordField,
}

/// None if a cell cannot hold a value of this type.
fn input_field(name: &str, ty: &Type, level: Level) -> Option<Field> {
    let kind = match (ty, level) {
        (Type::Number, _) => FieldKind::Number,
        (Type::Bool, _) => FieldKind::Bool,
        (Type::Text(_), _) => FieldKind::Text,
        (Type::List(item), Level::Input) => {
            FieldKind::List(Box::new(input_field(name, item, Level::ListItem)?))
        }
        (Type::Record(field_types), Level::ListItem) => {
            let mut fields = Vec::new();
            for (name, ty) in field_types.iter() {
                fields.push(input_field(name, ty, Level::RecordField)?);
            }
            // In a cell the text comes first, as in `Light 10`.
            fields.sort_by_key(|field| field.kind != FieldKind::Text);
            FieldKind::Record(fields)
        }
        _ => return None,
    };
    let default = if kind == FieldKind::Bool { Some(Cell::Bool(false)) } else { None };
    Some(Field { inferred: true, needs_column: true, default, ..Field::new(name, kind) })
}
