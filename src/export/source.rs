//! What is to be exported, whatever the target.

use engine::base::escape::plain;
use engine::base::problem::Problem;
use engine::base::wording::{joined, listed};
use engine::formula::{BoundTable, Checked, Node, NodeKind, Type};
use engine::number::Model;
use engine::schema::{Cell, Field};
use project::plan::Subject;

/// One version.
pub struct Part<'a> {
    pub name: &'a str,
    pub tree: &'a Checked,
    /// Only where there are several versions to choose from.
    pub applies: Option<&'a Checked>,
    pub outputs: Vec<(&'a str, &'a Node)>,
}

pub struct ExportSource<'a> {
    pub subject: &'a Subject,
    pub parts: Vec<Part<'a>>,
    /// Each after those that its lookup takes as keys.
    pub inputs: Vec<usize>,
}

/// An input's lookup table: its keys, and for each row their values and its own.
pub(super) struct Roster<'a> {
    pub by: Vec<&'a Field>,
    pub rows: Vec<Vec<Cell>>,
}

/// On one line, and safe inside a page's `<script>`.
pub(super) fn comment_text(text: &str) -> String {
    plain(text).replace("</", "< /").replace("<!", "< !")
}

/// What a table's column is called where it is read as this type.
pub(super) fn view_name(bound: &BoundTable, column: usize, ty: &Type) -> String {
    match bound.column_name(column) {
        "" => "key".to_owned(),
        name if *ty == bound.type_as_written(column) => name.to_owned(),
        name => format!(
            "{name}_{}",
            match ty {
                Type::Number => "number",
                Type::Bool => "flag",
                Type::Text(_) => "text",
                Type::List(item) if **item == Type::Number => "numbers",
                Type::List(item) if **item == Type::Bool => "flags",
                _ => "list",
            }
        ),
    }
}

/// The value that a condition's one step has.
pub(super) fn condition_of(tree: &Checked) -> &Node {
    match tree.results[0].kind {
        NodeKind::Step(step) => tree.steps[step].as_ref().unwrap_or(&tree.results[0]),
        _ => &tree.results[0],
    }
}

impl<'a> ExportSource<'a> {
    pub(super) fn of(subject: &'a Subject) -> Result<Self, Problem> {
        let (versions, schema, mut parts) = (&subject.versions, subject.schema(), Vec::new());
        if versions.len() > 1 && versions.iter().any(|version| version.applies.is_none()) {
            let choices = listed(versions.iter().map(|version| format!("-f {}", version.name)), "or");
            return Err(Problem::new("`export` works on one version at a time, unless each has `applies`")
                .help(format!("give only {choices}")));
        }
        let mut in_order: Vec<_> = versions.iter().collect();
        in_order.sort_by_key(|version| subject.precedence(version));
        for version in in_order {
            let compiled = version.formula_for("export")?;
            let tree: &Checked = &compiled.program.tree;
            let outputs = schema
                .output_names()
                .zip(&compiled.results)
                .filter_map(|(name, result)| Some((name, &tree.results[(*result)?])));
            let applies = if versions.len() > 1 {
                version.applies.as_ref().map(|applies| &*applies.program().tree)
            } else {
                None
            };
            parts.push(Part { name: &version.name, tree, applies, outputs: outputs.collect() });
        }
        let is_wanted = |input: &usize| {
            !schema.inputs[*input].role.is_derived() || versions.iter().any(|version| version.reads(*input))
        };
        let plain_inputs = (0..schema.inputs.len()).filter(|input| schema.inputs[*input].lookup.is_none());
        Ok(Self {
            subject,
            parts,
            inputs: plain_inputs.chain(schema.lookup_order().unwrap_or_default()).filter(is_wanted).collect(),
        })
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = (usize, &'a Field)> {
        let schema = self.subject.schema();
        self.inputs.iter().map(move |input| (*input, &schema.inputs[*input]))
    }

    /// Every node that the outputs and the conditions may need, each with its tree.
    pub(super) fn nodes(&self) -> impl Iterator<Item = (&'a Checked, &'a Node)> {
        let trees = self.parts.iter().flat_map(|part| part.applies.into_iter().chain([part.tree]));
        trees.flat_map(|tree| tree.reached(&tree.results).into_iter().map(move |node| (tree, node)))
    }

    pub(super) fn model(&self) -> Result<Model, Problem> {
        let model = self.parts[0].tree.formula.model;
        match self.parts.iter().find(|part| part.tree.formula.model != model) {
            Some(other) => Err(Problem::new(format!(
                "`{}` and `{}` have different `numbers`",
                self.parts[0].name, other.name
            ))
            .help("export each with -f")),
            None => Ok(model),
        }
    }

    pub(super) fn roster(&self, input: usize) -> Option<Roster<'a>> {
        let (_, by, cells) = self.subject.reader.rows.lookups().find(|(own, ..)| *own == input)?;
        let mut rows: Vec<Vec<Cell>> =
            cells.iter().map(|(keys, cell)| keys.iter().chain([cell]).cloned().collect()).collect();
        rows.sort();
        Some(Roster { by: by.iter().map(|key| &self.subject.schema().inputs[*key]).collect(), rows })
    }

    /// The lines that an export starts with.
    pub(super) fn heading(&self) -> Vec<String> {
        let names = joined(
            self.subject.name().into_iter().chain([joined(self.parts.iter().map(|part| part.name), ", ")]),
            " ",
        );
        let mut lines = vec![joined([&names].into_iter().chain(&self.subject.suite.title), ": ")];
        for version in &self.subject.versions {
            lines.extend(
                version
                    .applies
                    .as_ref()
                    .map(|applies| format!("{} applies only where {}.", version.name, applies.text())),
            );
        }
        lines.push("Written by `theorycheck export`: change the formula, not this file.".to_owned());
        lines
    }
}
