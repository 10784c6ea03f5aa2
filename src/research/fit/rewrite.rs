//! A candidate as text: the formula with its changes made, in one file that stands by itself.

use super::axis::permutation;
use super::landscape::{Candidate, Landscape};
use crate::base::files::{real_path, slashed};
use crate::base::problem::Place;
use crate::formula::syntax::{Body, Definition, Span};
use crate::formula::{Formula, KnobKind};
use crate::number::{Model, Rounding};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// In the order in which they nest, where they cover the same text.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Edit {
    Wrap(&'static str),
    MoveHere(Span),
    Replace(String),
}

/// Some lines as they were, and as they would be.
pub(crate) struct Hunk {
    pub place: Place,
    pub before: String,
    pub after: String,
}

pub(super) struct Rewrite<'a> {
    formula: &'a Formula,
    model: Model,
    /// Outermost first.
    edits: Vec<(Span, Edit)>,
    /// By table, the new text of each changed cell, by row and column.
    cells: BTreeMap<String, BTreeMap<(usize, usize), String>>,
}

/// A setting as the formula would spell it.
pub(super) fn spelling(land: &Landscape, axis: usize, setting: u64) -> String {
    let axis = &land.axes[axis];
    match &axis.knob.kind {
        KnobKind::Pick { options, .. } => options[setting as usize].clone(),
        KnobKind::Rounding(_) | KnobKind::Result => Rounding::ALL[setting as usize].name().to_owned(),
        KnobKind::Order(stages) => crate::base::wording::joined(
            permutation(setting, stages.len())
                .iter()
                .map(|stage| land.program.formula.snippet(stages[*stage])),
            " |> ",
        ),
        KnobKind::Param { .. } | KnobKind::Cell(_) => {
            axis.number(setting).map(|number| number.to_string()).unwrap_or_default()
        }
    }
}

impl<'a> Rewrite<'a> {
    pub fn new(land: &'a Landscape, candidate: &Candidate) -> Self {
        let mut rewrite = Self {
            formula: &land.program.formula,
            model: land.program.model,
            edits: Vec::new(),
            cells: BTreeMap::new(),
        };
        for (index, (axis, &setting)) in
            land.axes.iter().zip(candidate).enumerate().filter(|(_, (axis, setting))| axis.start != **setting)
        {
            let (span, text) = (axis.knob.span, spelling(land, index, setting));
            match &axis.knob.kind {
                KnobKind::Cell(cell) => drop(
                    rewrite
                        .cells
                        .entry(cell.table.clone())
                        .or_default()
                        .insert((cell.row, cell.column), text),
                ),
                KnobKind::Result => {
                    rewrite.edits.push((span, Edit::Wrap(Rounding::ALL[setting as usize].name())))
                }
                KnobKind::Order(stages) => {
                    rewrite.edits.extend(
                        stages
                            .iter()
                            .zip(permutation(setting, stages.len()))
                            .map(|(place, stage)| (*place, Edit::MoveHere(stages[stage]))),
                    );
                }
                _ => rewrite.edits.push((span, Edit::Replace(text))),
            }
        }
        rewrite
            .edits
            .sort_by_key(|(span, edit)| (span.file, span.start, std::cmp::Reverse(span.end), edit.clone()));
        rewrite
    }

    /// The text at `span` with its edits made, but for those on the whole span that nest outside `inside`.
    fn render(&self, span: Span, inside: Option<&Edit>) -> String {
        let source = &self.formula.parts[span.file].source.text;
        let (mut text, mut position) = (String::new(), span.start);
        for (at, edit) in &self.edits {
            let is_done = *at == span
                && inside.is_some_and(|done| {
                    edit <= done || std::mem::discriminant(edit) == std::mem::discriminant(done)
                });
            if at.file == span.file && at.start >= position && at.end <= span.end && !is_done {
                text += &source[position..at.start];
                text += &match edit {
                    Edit::Wrap(rounding) => format!("{rounding}({})", self.render(*at, Some(edit))),
                    Edit::MoveHere(from) => self.render(*from, Some(edit)),
                    Edit::Replace(new) => new.clone(),
                };
                position = at.end;
            }
        }
        text + &source[position..span.end]
    }

    fn table_text(&self, name: &str, span: std::ops::Range<usize>) -> String {
        let table = &self.formula.tables[name];
        let mut text = table.source.text[span.clone()].to_owned();
        for ((row, column), new) in self.cells.get(name).into_iter().flatten().rev() {
            let cell = table.cell_span(*row, *column);
            // Three decimals would read two ways in a file with semicolons.
            let padding = if table.heading.separator == b';'
                && new.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3)
            {
                "0"
            } else {
                ""
            };
            if span.start <= cell.start && cell.end <= span.end {
                text.replace_range(
                    cell.start - span.start..cell.end - span.start,
                    &format!("{new}{padding}"),
                );
            }
        }
        text
    }

    pub fn hunks(&self) -> Vec<Hunk> {
        let formula = self.formula;
        let statement = |model: Model| format!("numbers {}", model.name());
        let numbers = (self.model != formula.model).then(|| Hunk {
            place: Place::file(&formula.parts[0].source.name),
            before: statement(formula.model),
            after: statement(self.model),
        });
        let definitions = formula.definitions.values().map(|own| Hunk {
            place: formula.place(own.span),
            before: formula.text(own.span).to_owned(),
            after: self.render(own.span, None),
        });
        let rows = self.cells.iter().flat_map(|(name, cells)| {
            let (table, rows) = (
                &formula.tables[name],
                cells.keys().map(|(row, _)| *row).collect::<std::collections::BTreeSet<_>>(),
            );
            let hunk = move |span: std::ops::Range<usize>| Hunk {
                place: table.source.place(span.start),
                before: table.source.text[span.clone()].to_owned(),
                after: self.table_text(name, span),
            };
            rows.into_iter().map(move |row| hunk(table.row_span(row)))
        });
        numbers.into_iter().chain(definitions.filter(|hunk| hunk.before != hunk.after)).chain(rows).collect()
    }

    /// The definition with the comment lines directly above it, unless those open the file.
    fn with_comment(&self, definition: &Definition) -> Span {
        let before = &self.formula.parts[definition.span.file].source.text[..definition.span.start];
        let comment: usize =
            before.split_inclusive('\n').rev().take_while(|line| line.starts_with('#')).map(str::len).sum();
        Span {
            start: definition.span.start - if comment < before.len() { comment } else { 0 },
            ..definition.span
        }
    }

    /// Each file to write, the formula last. A table is copied unless it is unchanged and lies beside it.
    pub fn files(&self, path: &Path, heading: &str) -> Vec<(PathBuf, String)> {
        let (formula, folder) = (self.formula, real_path(path.parent().unwrap_or(path).join(".").as_path()));
        let mut files = Vec::new();
        let mut definition_text = |definition: &Definition| {
            let whole = self.with_comment(definition);
            let Body::Table { path: written, .. } = &definition.body else { return self.render(whole, None) };
            let (name, table) = (&definition.name.text, &formula.tables[&definition.name.text]);
            let beside =
                table.path.strip_prefix(&folder).ok().filter(|_| !self.cells.contains_key(name)).map(slashed);
            let file = beside.unwrap_or_else(|| {
                let file = format!("{}-{name}.csv", path.file_stem().unwrap_or_default().to_string_lossy());
                files.push((path.with_file_name(&file), self.table_text(name, 0..table.source.text.len())));
                file
            });
            let quoted = file.replace('\\', "\\\\").replace('"', "\\\"");
            format!(
                "{}\"{quoted}\"{}",
                formula.text(Span { end: written.span.start, ..whole }),
                formula.text(Span { start: written.span.end, ..whole })
            )
        };
        let mut text = format!("# {heading}\n");
        let (mut written, mut bodies) = (HashSet::new(), Vec::new());
        for part in formula.parts.iter().rev() {
            let statements = part.extends.iter().chain(&part.numbers).map(|span| (*span, None));
            let mut pieces: Vec<(Span, Option<&String>)> = statements
                .chain(part.definitions.iter().map(|own| (self.with_comment(own), Some(&own.name.text))))
                .collect();
            pieces.sort();
            let (mut body, mut position) = (String::new(), 0);
            for (span, name) in pieces {
                body += &part.source.text[position..span.start];
                // Each definition stands where the first file had it, as the last file has it.
                body += &name
                    .filter(|name| written.insert(*name))
                    .map(|name| definition_text(&formula.definitions[name]))
                    .unwrap_or_default();
                position = span.end;
            }
            bodies.push(body + &part.source.text[position..]);
        }
        if self.model != Model::Exact {
            text += &format!("numbers {}\n", self.model.name());
        }
        let lines: Vec<&str> = bodies
            .iter()
            .flat_map(|body| {
                [""].into_iter().chain(body.lines().map(|line| line.trim_end().trim_start_matches("; ")))
            })
            .collect();
        let lines = lines.iter().enumerate().filter(|(index, line)| {
            !line.is_empty() || lines.get(index + 1).is_some_and(|next| !next.is_empty())
        });
        text.extend(lines.flat_map(|(_, line)| [*line, "\n"]));
        files.push((path.to_owned(), text));
        files
    }
}
