//! A candidate as text: the formula with its changes made, in one file that stands by itself.

use super::axis::{Axis, permutation};
use super::candidates::Candidate;
use super::space::Space;
use engine::base::problem::{Place, Problems};
use engine::base::source::Source;
use engine::files::Fence;
use engine::formula::syntax::{Body, Edits, Expr, ExprKind, Span, quoted_literal};
use engine::formula::{CellAddress, Checked, Formula, KnobSettings, Meaning, Site};
use engine::grade::Compiled;
use engine::number::{Model, Number};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

/// Some lines as they were, and as they would be.
pub struct Hunk {
    pub place: Place,
    pub before: String,
    pub after: String,
}

#[derive(Clone)]
pub(super) struct Rewrite {
    tree: Arc<Checked>,
    model: Model,
    edits: Edits,
    /// By table, the new number in each changed cell, by row and column.
    cells: BTreeMap<usize, BTreeMap<(usize, usize), Number>>,
}

/// The formula as one text, and the name and text of each of its tables.
pub(crate) fn standing_alone(compiled: &Compiled, stem: &str) -> (String, Vec<(String, String)>) {
    let (tree, model) = (compiled.program.tree.clone(), compiled.program.model);
    Rewrite { tree, model, edits: Edits::default(), cells: BTreeMap::new() }.texts(stem, |_| None)
}

impl Rewrite {
    pub fn new(space: &Space, candidate: &Candidate) -> Self {
        let program = &space.compiled.program;
        let mut rewrite = Self {
            tree: program.tree.clone(),
            model: program.model,
            edits: Edits::default(),
            cells: BTreeMap::new(),
        };
        let mut roundings: BTreeMap<&str, Vec<Span>> = BTreeMap::new();
        for (axis, &setting) in
            space.axes.iter().zip(candidate).filter(|(axis, setting)| axis.start != **setting)
        {
            rewrite.set(axis, setting);
            if let (Some(rounding), Site::Rounding(span) | Site::Result(span)) =
                (axis.rounding(setting), axis.knob.site)
            {
                roundings.entry(rounding.name()).or_default().push(span);
            }
        }
        for (name, calls) in roundings {
            rewrite.unhide(name, &calls);
        }
        rewrite
    }

    fn set(&mut self, axis: &Axis, setting: u64) -> Option<()> {
        let formula = &self.tree.formula;
        match (axis.knob.site, &axis.knob.settings) {
            (Site::Cell(CellAddress { table, column, row }), _) => {
                self.cells.entry(table).or_default().insert((row, column), axis.number(setting)?);
            }
            (Site::Param(span), KnobSettings::Options { options, .. }) => {
                let option = formula.expression_at(options[setting as usize])?;
                self.edits.replace(formula.expression_at(span)?, option.clone());
            }
            (Site::Param(span), _) => {
                self.edits.replace(
                    formula.expression_at(span)?,
                    Expr::made(ExprKind::Number(axis.number(setting)?)),
                );
            }
            (Site::Rounding(name), _) => self.edits.rename(name, axis.rounding(setting)?.name()),
            (Site::Result(span), _) => {
                self.edits.wrap(formula.expression_at(span)?, axis.rounding(setting)?.name())
            }
            (Site::Pipeline(span), _) => self.edits.reorder(span, permutation(setting, axis.knob.width())),
        }
        Some(())
    }

    /// Gives another name to whatever of the author's would hide this built-in at these new calls of it.
    fn unhide(&mut self, builtin: &str, calls: &[Span]) {
        let (tree, formula) = (&self.tree, &self.tree.formula);
        let is_taken = |name: &String| {
            tree.names.inputs.contains_key(name)
                || formula.parts.iter().any(|file| file.source.text.contains(name))
        };
        let mut new_name = format!("my_{builtin}");
        while is_taken(&new_name) {
            new_name.push('_');
        }
        for (span, meaning) in tree.names.meanings.iter().filter(|(span, _)| formula.text(**span) == builtin)
        {
            let hides = match meaning {
                Meaning::Definition(_) => true,
                Meaning::Local(_) => formula
                    .owner_of(*span)
                    .is_some_and(|owner| calls.iter().any(|call| owner.span.contains(*call))),
                Meaning::Input(_) | Meaning::Builtin(_) => false,
            };
            if hides {
                self.edits.rename(*span, &new_name);
            }
        }
    }

    pub fn hunks(&self) -> Vec<Hunk> {
        let (formula, mut hunks) = (&self.tree.formula, Vec::new());
        if self.model != formula.model {
            let [before, after] =
                [formula.model, self.model].map(|model| format!("numbers {}", model.name()));
            hunks.push(Hunk { place: Place::file(&formula.parts[0].source.name), before, after });
        }
        for definition in formula.definitions.values() {
            let (before, after) = (formula.text(definition.span), formula.edited(definition, &self.edits));
            if before != after {
                hunks.push(Hunk { place: formula.place(definition.span), before: before.to_owned(), after });
            }
        }
        for (table, cells) in &self.cells {
            let table = &self.tree.tables[*table].table;
            for row in cells.keys().map(|(row, _)| *row).collect::<BTreeSet<_>>() {
                let span = table.row_span(row);
                hunks.push(Hunk {
                    place: table.source.place(span.start),
                    before: table.source.text[span.clone()].to_owned(),
                    after: table.with_numbers(span, cells.range((row, 0)..(row + 1, 0))),
                });
            }
        }
        hunks
    }

    /// The formula's text, and the name and text of each table that is copied. `beside` gives the path of
    /// a table that can stay where it is if it is unchanged.
    pub fn texts(
        &self,
        stem: &str,
        beside: impl Fn(&Path) -> Option<String>,
    ) -> (String, Vec<(String, String)>) {
        let (formula, mut edits, mut copies) = (&self.tree.formula, self.edits.clone(), Vec::new());
        for (index, bound) in self.tree.tables.iter().enumerate() {
            let (name, table) = (&bound.name, &bound.table);
            let Body::Table { path: written, .. } = &formula.definitions[name].body else { continue };
            let cells = self.cells.get(&index);
            let path = match (cells, table.source.path.as_deref().and_then(&beside)) {
                (None, Some(path)) => path,
                _ => {
                    let path = format!("{stem}-{name}.csv");
                    copies.push((
                        path.clone(),
                        table.with_numbers(0..table.source.text.len(), cells.into_iter().flatten()),
                    ));
                    path
                }
            };
            edits.rename(written.span, &quoted_literal(&path));
        }
        (formula.flattened(&edits, self.model), copies)
    }

    /// The text read back, just as `check` would read what `--save` writes.
    pub fn compiled(&self) -> Result<Compiled, Problems> {
        let (text, tables) = self.texts("fitted", |_| None);
        let mut formula =
            Formula::load(Source::new("the fitted formula", text), &Fence::around_texts(tables))?;
        formula.idle_inputs = self.tree.formula.idle_inputs.clone();
        Compiled::new(&Arc::new(formula), &self.tree.schema, false)
    }
}
