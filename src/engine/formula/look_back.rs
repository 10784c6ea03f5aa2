//! A look back is a call of `previous` or `since`. The rest of the formula sees it as one more input, which is
//! filled in from the earlier rows as a set is read.

use super::builtins::LookBackKind;
use super::load::Formula;
use super::syntax::{Body, Definition, Expr, Name};
use crate::base::names::stable_hash;
use crate::base::wording::joined;
use crate::number::NumberModel;
use crate::schema::{Field, FieldKind, Role, Schema};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct LookBack {
    /// The name of its input, such as `since(stars == 5)`. Snapshots store it.
    pub name: String,
    pub kind: LookBackKind,
    /// The column that `previous` reads, or the condition that `since` looks for.
    pub subject: Expr,
}

impl LookBack {
    pub(super) fn new(kind: LookBackKind, subject: &Expr, formula: &Formula, schema: &Schema) -> Self {
        // The name uses single quotes, since a snapshot holds it between double ones.
        let written = subject.to_string().replace('"', "'");
        let name = match kind {
            LookBackKind::Previous => format!("previous({written})"),
            LookBackKind::Since => format!("since({written}){}", fingerprint(subject, formula, schema)),
        };
        Self { name, kind, subject: subject.clone() }
    }

    /// The input or output that `previous` reads, with its position among a batch's columns.
    pub fn column<'a>(&self, schema: &'a Schema) -> Option<(usize, &'a Field)> {
        let name = self.subject.to_string();
        schema.fields().enumerate().find(|(_, field)| field.name == name && !field.role.is_derived())
    }

    /// The input that holds what was found. It has `fallback_kind` if the schema lacks the column to be read.
    pub(super) fn input_field(&self, schema: &Schema, fallback_kind: FieldKind) -> Field {
        let field = match (self.kind, self.column(schema)) {
            (LookBackKind::Since, _) => {
                Field { min: Some(1.into()), ..Field::new(&self.name, FieldKind::Int) }
            }
            (LookBackKind::Previous, Some((_, column))) => Field {
                min: column.min.clone(),
                max: column.max.clone(),
                unit: column.unit.clone(),
                ..Field::new(&self.name, column.kind.clone())
            },
            (LookBackKind::Previous, None) => Field::new(&self.name, fallback_kind),
        };
        Field { role: Role::LookBack, optional: true, inferred: true, ..field }
    }

    /// The names that the subject uses, directly or through definitions.
    pub fn names<'a>(&'a self, formula: &'a Formula, schema: &Schema) -> BTreeSet<&'a str> {
        names_needed(&self.subject, formula, &steps_read_from_rows(&self.subject, formula, schema))
    }
}

/// The names in `expr`, then those in the definition of each name that `is_followed`, and so on.
fn names_reached<'a>(
    expr: &'a Expr,
    formula: &'a Formula,
    is_followed: impl Fn(&str) -> bool,
) -> Vec<&'a Name> {
    let mut waiting = expr.names();
    let mut visited = BTreeSet::new();
    let mut reached = Vec::new();
    while let Some(name) = waiting.pop() {
        if visited.insert(name.text.as_str())
            && is_followed(&name.text)
            && let Some(definition) = formula.definitions.get(&name.text)
        {
            waiting.extend(definition.body.expressions().into_iter().flat_map(Expr::names));
        }
        reached.push(name);
    }
    reached
}

fn names_needed<'a>(
    subject: &'a Expr,
    formula: &'a Formula,
    read_from_rows: &BTreeSet<&str>,
) -> BTreeSet<&'a str> {
    let reached = names_reached(subject, formula, |name| !read_from_rows.contains(name));
    reached.into_iter().map(|name| name.text.as_str()).collect()
}

/// The steps whose names stand, in this subject, for the value that an earlier row recorded. Their definitions
/// play no part in it.
fn steps_read_from_rows<'a>(
    subject: &'a Expr,
    formula: &'a Formula,
    schema: &'a Schema,
) -> BTreeSet<&'a str> {
    // With no config, a formula is first checked before its outputs are known. Any step may be one.
    if schema.outputs.is_empty() {
        return formula.steps().collect();
    }
    let mut steps: BTreeSet<&str> = schema.output_names().collect();
    // With no readings either, only the last steps are outputs. But a step that itself depends on this look back
    // cannot be worked out for it, so that step must have been recorded too.
    for name in subject.names() {
        if depends_on_subject(&name.text, subject, formula, schema) {
            steps.insert(&name.text);
        }
    }
    steps
}

fn depends_on_subject(step: &str, subject: &Expr, formula: &Formula, schema: &Schema) -> bool {
    let Some(definition) = formula.definitions.get(step) else { return false };
    let Body::Step(value) = &definition.body else { return false };
    let is_no_output = |name: &str| schema.output_names().all(|output| output != name);
    names_reached(value, formula, is_no_output).iter().any(|name| subject.span.contains(name.span))
}

/// A suffix such as `@3fa9c1`. It tells apart conditions that are written alike but use different definitions
/// or kinds of numbers, as those of two versions may. It is empty if the condition uses no definition and the
/// numbers are exact. Snapshots store it, so the way it is worked out must never change.
fn fingerprint(condition: &Expr, formula: &Formula, schema: &Schema) -> String {
    const SIX_HEX_DIGITS: i64 = 0xff_ffff;
    let mut hash = None;
    if formula.model != NumberModel::Exact {
        hash = Some(stable_hash(&format!("{:?}", formula.model)));
    }
    let read_from_rows = steps_read_from_rows(condition, formula, schema);
    for name in names_needed(condition, formula, &read_from_rows) {
        if !read_from_rows.contains(name)
            && let Some(definition) = formula.definitions.get(name)
        {
            let text = text_to_hash(definition, formula);
            hash = Some(stable_hash(&format!("{}:{name}:{text}", hash.unwrap_or(0))));
        }
    }
    hash.map(|hash| format!("@{:06x}", hash & SIX_HEX_DIGITS)).unwrap_or_default()
}

/// The definition without its comments and layout, or a table with its rows.
fn text_to_hash(definition: &Definition, formula: &Formula) -> String {
    let with_commas = |names: &[Name]| joined(names.iter().map(|name| &name.text), ",");
    match &definition.body {
        Body::Function(parameters, body) => format!("{}={body}", with_commas(parameters)),
        Body::Table { keys, .. } => {
            let table = formula.tables.get(&definition.name.text);
            let rows = table.map(|table| table.source.text.replace('\r', ""));
            format!("{}={}", with_commas(keys), rows.unwrap_or_default())
        }
        Body::Step(value) | Body::Param { value, .. } | Body::Unknown { values: value, .. } => {
            value.to_string()
        }
    }
}
