//! A call of `previous` or `since`. To the rest of a formula it is an input, which is filled in as a set is read.

use super::builtins::Looking;
use super::load::Formula;
use super::syntax::Expr;
use super::syntax::{Body, Name};
use crate::base::names::stable_hash;
use crate::base::wording::joined;
use crate::number::Model;
use crate::schema::{Field, Kind, Role, Schema};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct LookBack {
    /// Of its input, as in `since(stars == 5)`.
    pub name: String,
    pub looking: Looking,
    /// The column, or the condition.
    pub subject: Expr,
}

impl LookBack {
    pub(super) fn new(looking: Looking, subject: &Expr, formula: &Formula, schema: &Schema) -> Self {
        // Single quotes, since a snapshot holds the name between double ones.
        let written = subject.to_string().replace('"', "'");
        let name = match looking {
            Looking::Previous => format!("previous({written})"),
            Looking::Since => format!("since({written}){}", fingerprint(subject, formula, schema)),
        };
        Self { name, looking, subject: subject.clone() }
    }

    /// The input or output that `previous` takes, with its position among a batch's columns.
    pub fn column<'a>(&self, schema: &'a Schema) -> Option<(usize, &'a Field)> {
        let name = self.subject.to_string();
        schema.fields().enumerate().find(|(_, field)| field.name == name && !field.role.is_derived())
    }

    /// `kind` is for a column that the schema lacks.
    pub(super) fn field(&self, schema: &Schema, kind: Kind) -> Field {
        let own = match (self.looking, self.column(schema)) {
            (Looking::Since, _) => Field { min: Some(1.into()), ..Field::new(&self.name, Kind::Int) },
            (Looking::Previous, Some((_, like))) => Field {
                min: like.min.clone(),
                max: like.max.clone(),
                unit: like.unit.clone(),
                ..Field::new(&self.name, like.kind.clone())
            },
            (Looking::Previous, None) => Field::new(&self.name, kind),
        };
        Field { role: Role::History, optional: true, inferred: true, ..own }
    }

    /// The names that it needs of the earlier rows, directly or through definitions.
    pub fn names<'a>(&'a self, formula: &'a Formula, schema: &Schema) -> BTreeSet<&'a str> {
        names_behind(&self.subject, formula, schema)
    }
}

/// The names in the expressions, and in the definitions of those that are `is_followed`, and so on.
fn names_reached<'a>(
    expressions: Vec<&'a Expr>,
    formula: &'a Formula,
    is_followed: impl Fn(&str) -> bool,
) -> Vec<&'a Name> {
    let mut waiting: Vec<&Name> = expressions.into_iter().flat_map(Expr::names).collect();
    let mut known = BTreeSet::new();
    let mut reached = Vec::new();
    while let Some(name) = waiting.pop() {
        if known.insert(name.text.as_str())
            && is_followed(&name.text)
            && let Some(definition) = formula.definitions.get(&name.text)
        {
            waiting.extend(definition.body.expressions().into_iter().flat_map(Expr::names));
        }
        reached.push(name);
    }
    reached
}

/// The steps that stand for a value seen in this condition, so that their definitions play no part in it.
fn values_seen<'a>(condition: &'a Expr, formula: &'a Formula, schema: &'a Schema) -> BTreeSet<&'a str> {
    // With no config, a formula is first checked before its outputs are known. Any step may be one.
    if schema.outputs.is_empty() {
        return formula.steps().collect();
    }
    let is_followed = |name: &str| schema.output_names().all(|output| output != name);
    // With no readings either, only the last steps are outputs. One that needs the condition's count was seen too.
    let needs_the_count = |step: &&str| {
        let Some(Body::Step(value)) = formula.definitions.get(*step).map(|definition| &definition.body)
        else {
            return false;
        };
        names_reached(vec![value], formula, is_followed).iter().any(|name| condition.span.contains(name.span))
    };
    let named = condition.names().into_iter().map(|name| name.text.as_str());
    schema.output_names().chain(named.filter(needs_the_count)).collect()
}

fn names_behind<'a>(expr: &'a Expr, formula: &'a Formula, schema: &Schema) -> BTreeSet<&'a str> {
    let seen = values_seen(expr, formula, schema);
    let reached = names_reached(vec![expr], formula, |name| !seen.contains(name));
    reached.into_iter().map(|name| name.text.as_str()).collect()
}

/// Tells apart conditions that read alike but use other definitions or numbers, as two versions' may.
/// Empty for one that uses no definition, with exact numbers.
fn fingerprint(condition: &Expr, formula: &Formula, schema: &Schema) -> String {
    let mut code = (formula.model != Model::Exact).then(|| stable_hash(&format!("{:?}", formula.model)));
    let seen = values_seen(condition, formula, schema);
    for name in names_behind(condition, formula, schema).into_iter().filter(|name| !seen.contains(name)) {
        let Some(definition) = formula.definitions.get(name) else { continue };
        let names = |names: &[Name]| joined(names.iter().map(|own| &own.text), ",");
        let text = match &definition.body {
            Body::Function(parameters, body) => format!("{}={body}", names(parameters)),
            Body::Table { keys, .. } => {
                let rows = formula.tables.get(name).map(|table| table.source.text.replace('\r', ""));
                format!("{}={}", names(keys), rows.unwrap_or_default())
            }
            Body::Step(value) | Body::Param { value, .. } | Body::Unknown { values: value, .. } => {
                value.to_string()
            }
        };
        code = Some(stable_hash(&format!("{}:{name}:{text}", code.unwrap_or(0))));
    }
    code.map(|code| format!("@{:06x}", code & 0xff_ffff)).unwrap_or_default()
}
