//! With no config: the inputs are the names left undefined, each typed by how the formula uses it.

use super::{Compiler, Options, Value};
use crate::base::problem::Problems;
use crate::formula::Formula;
use crate::formula::ir::Shape;
use crate::formula::resolve::resolve;
use crate::formula::syntax::Span;
use crate::schema::{Cell, Field, Kind, Schema};

pub(crate) struct Inference {
    /// Each with where the formula first uses it.
    pub inputs: Vec<(Field, Span)>,
    /// The steps that could be outputs, each with whether another definition uses it.
    pub steps: Vec<(Field, bool)>,
}

pub(crate) fn infer_inputs(formula: &Formula) -> Result<Inference, Problems> {
    let resolved = resolve(formula, None)?;
    let schema = Schema::default();
    let mut compiler = Compiler {
        inferred: Some(Default::default()),
        ..Compiler::new(formula, &schema, Options::default())
    };
    let names: Vec<&str> = formula.steps().collect();
    let condition = formula.has_value(Formula::CONDITION).then_some((Formula::CONDITION, Some(&Kind::Bool)));
    let shapes = compiler
        .everything(&resolved, &names.iter().map(|name| (*name, None)).chain(condition).collect::<Vec<_>>());

    let mut inputs = Vec::new();
    for (name, (shape, span)) in compiler.inferred.take().unwrap_or_default() {
        let span = resolved.undefined.get(&name).copied().unwrap_or(span);
        match field_for(&name, &compiler.types.resolved(&shape), 0) {
            Some(field) => inputs.push((field, span)),
            None => drop(compiler.complain(
                span,
                format!("`{name}` is not defined, and is used as something that no input can be"),
                None,
            )),
        }
    }
    inputs.sort_by_key(|(_, span)| *span);
    let step = |(name, (_, shape)): (&&str, (_, Shape))| {
        let kind = match shape {
            Shape::Open(usize::MAX) => return None,
            other => field_for(name, &compiler.types.resolved(&other), 0)?.kind,
        };
        let is_used = resolved.used[formula.definitions.get_index_of(*name)?];
        matches!(kind, Kind::Number | Kind::Bool).then(|| (Field::new(*name, kind), is_used))
    };
    let steps = names.iter().zip(shapes).filter_map(step).collect();
    compiler.problems.sort();
    compiler.problems.or(Inference { inputs, steps })
}

/// `depth` is 1 for a list's item and 2 for a record's field.
fn field_for(name: &str, shape: &Shape, depth: usize) -> Option<Field> {
    let kind = match (shape, depth) {
        (Shape::Number, _) => Kind::Number,
        (Shape::Bool, _) => Kind::Bool,
        (Shape::Text(_), _) => Kind::Text,
        (Shape::List(element), 0) => Kind::List(Box::new(field_for(name, element, 1)?)),
        (Shape::Record(fields), 1) => {
            let mut fields: Vec<Field> =
                fields.iter().map(|(name, shape)| field_for(name, shape, 2)).collect::<Option<_>>()?;
            // In a cell the name comes first, as in `Light 10`.
            fields.sort_by_key(|field| field.kind != Kind::Text);
            Kind::Record(fields)
        }
        _ => return None,
    };
    Some(Field {
        inferred: true,
        default: (kind == Kind::Bool).then_some(Cell::Bool(false)),
        ..Field::new(name, kind)
    })
}

impl Compiler<'_> {
    pub(super) fn inferred_input(&mut self, name: &str, span: Span) -> Value {
        let Some(inferred) = &mut self.inferred else { return self.unknown() };
        let entry = inferred.entry(name.to_owned());
        let index = entry.index();
        let (shape, _) = entry.or_insert_with(|| (self.types.fresh(), span));
        Value::Node(self.graph.input(index, false), shape.clone())
    }
}
