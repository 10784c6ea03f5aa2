//! A formula whole: its own definitions, those of the files it extends, and its tables.

use super::syntax::{Body, Definition, Expr, Name, Span, parse_expression, parse_file};
use crate::base::limits::{SOURCE_BYTES, TABLE_BYTES};
use crate::base::names::fold;
use crate::base::problem::{Place, Problem, Problems};
use crate::base::source::Source;
use crate::files::Fence;
use crate::number::Model;
use crate::schema::Field;
use crate::tables::Table;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// One of the files of a formula.
#[derive(Clone, Debug)]
pub struct FormulaFile {
    pub source: Arc<Source>,
    /// Its `extends` and `numbers` statements.
    pub extends: Option<Span>,
    pub numbers: Option<Span>,
    /// Those that a later file replaces too.
    pub definitions: Vec<Arc<Definition>>,
}

#[derive(Clone, Debug, Default)]
pub struct Formula {
    /// The file itself, then the one that it extends, and so on.
    pub parts: Vec<FormulaFile>,
    pub definitions: IndexMap<String, Arc<Definition>>,
    pub tables: HashMap<String, Arc<Table>>,
    pub model: Model,
    /// With no config: inputs that only steps outside the outputs use, and that are therefore never read.
    pub idle_inputs: Vec<Field>,
}

impl Formula {
    /// The name of a step that holds a condition from outside the formula.
    pub const CONDITION: &str = "the condition";

    /// Whether the step was added by `with_question`. Its name has a space, so that no formula can spell it.
    pub fn is_question(name: &str) -> bool {
        name.contains(' ')
    }

    pub fn load(mut source: Source, fence: &Fence) -> Result<Self, Problems> {
        let mut formula = Self::default();
        let mut model = None;
        loop {
            let file = parse_file(&source, formula.parts.len())?;
            model = model.or(file.numbers.map(|(model, _)| model));
            formula.parts.push(FormulaFile {
                source: Arc::new(source),
                extends: file.extends.as_ref().map(|(_, span)| *span),
                numbers: file.numbers.map(|(_, span)| span),
                definitions: file.definitions.into_iter().map(Arc::new).collect(),
            });
            let Some((base, _)) = file.extends else { break };
            source = formula.open(&base, SOURCE_BYTES, fence)?;
            if formula.parts.iter().any(|part| part.source.path == source.path) {
                return Err(formula.problem(base.span, "these files extend each other in a circle").into());
            }
        }
        formula.model = model.unwrap_or_default();
        let mut problems = formula.merge_definitions();
        formula.tables = formula.load_tables(fence, &mut problems);
        problems.or(formula)
    }

    fn merge_definitions(&mut self) -> Problems {
        let mut problems = Problems::default();
        for definition in self.parts.iter().rev().flat_map(|part| &part.definitions) {
            let Name { text, span } = &definition.name;
            let earlier = self.definitions.insert(text.clone(), definition.clone());
            if let Some(earlier) = earlier.filter(|earlier| earlier.span.file == span.file) {
                let message = format!("`{text}` is already defined, at {}", self.place(earlier.span));
                problems.push(
                    self.problem(*span, message).help("a name has one value; give the new one another name"),
                );
            }
        }
        problems
    }

    fn load_tables(&self, fence: &Fence, problems: &mut Problems) -> HashMap<String, Arc<Table>> {
        let load = |path: &Name, keys: &[Name]| -> Result<Table, Problems> {
            let is_key = |name: &str| keys.iter().any(|key| fold(&key.text) == fold(name));
            let table = Table::parse(self.open(path, TABLE_BYTES, fence)?, &is_key)?;
            if table.row_count() == 0 {
                return Err(self.problem(path.span, format!("`{}` has no rows", path.text)).into());
            }
            Ok(table)
        };
        let tables = self.definitions.iter().filter_map(|(name, definition)| match &definition.body {
            Body::Table { path, keys } => Some((name.clone(), Arc::new(problems.keep(load(path, keys))?))),
            _ => None,
        });
        tables.collect()
    }

    /// A problem that is not inside the file is shown where the formula names it.
    fn open(&self, name: &Name, limit: usize, fence: &Fence) -> Result<Source, Problem> {
        let from = &self.parts[name.span.file].source;
        fence.read_beside(from, &name.text, limit).map_err(|problem| match problem.file() {
            Some(_) => problem,
            None => from.locate(name.span.range(), problem),
        })
    }

    /// This formula with one more step, which can use all its others.
    pub fn with_question(mut self, step: &str, source: Arc<Source>) -> Result<Self, Problem> {
        let value = parse_expression(&source, self.parts.len())?;
        self.parts.push(FormulaFile { source, extends: None, numbers: None, definitions: Vec::new() });
        Ok(self.with_step(step, value))
    }

    /// `value` must be written in one of the formula's files.
    pub fn with_step(mut self, step: &str, value: Expr) -> Self {
        let name = Name { text: step.to_owned(), span: value.span };
        let definition = Definition { name, span: value.span, body: Body::Step(value) };
        self.definitions.insert(step.to_owned(), Arc::new(definition));
        self
    }

    pub fn with_condition(self, source: Arc<Source>) -> Result<Self, Problem> {
        self.with_question(Self::CONDITION, source)
    }

    pub fn questions(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str).filter(|name| Self::is_question(name))
    }

    pub fn without_questions(&self, idle_inputs: Vec<Field>) -> Self {
        let mut formula = Self { idle_inputs, ..self.clone() };
        formula.definitions.retain(|name, _| !Self::is_question(name));
        formula.parts.truncate(self.parts.len() - self.questions().count());
        formula
    }

    pub fn steps(&self) -> impl Iterator<Item = &str> {
        let steps = self.definitions.values().filter(|definition| matches!(definition.body, Body::Step(_)));
        steps.map(|step| step.name.text.as_str()).filter(|name| !Self::is_question(name))
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.definitions.get(name).is_some_and(|definition| {
            matches!(definition.body, Body::Step(_) | Body::Param { .. } | Body::Unknown { .. })
        })
    }

    /// Every file that the formula was read from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let tables = self.tables.values().map(|table| &table.source);
        self.parts.iter().map(|part| &*part.source).chain(tables).filter_map(|source| source.path.as_ref())
    }

    /// The definition that `span` lies in.
    pub fn owner_of(&self, span: Span) -> Option<&Definition> {
        let written = &self.parts[span.file].definitions;
        let owner = written.get(written.partition_point(|definition| definition.span.end < span.end))?;
        owner.span.contains(span).then_some(owner)
    }

    /// The expression that is written at exactly `span`.
    pub fn expression_at(&self, span: Span) -> Option<&Expr> {
        let mut level = self.owner_of(span)?.body.expressions();
        loop {
            let around = level.into_iter().find(|expr| expr.span.contains(span))?;
            if around.span == span {
                return Some(around);
            }
            level = around.children();
        }
    }

    pub fn text(&self, span: Span) -> &str {
        &self.parts[span.file].source.text[span.range()]
    }

    /// The text at `span` on one line, without its comments' line breaks.
    pub fn snippet(&self, span: Span) -> String {
        crate::base::wording::shortened(&self.text(span).split_whitespace().collect::<Vec<_>>().join(" "), 60)
    }

    pub fn place(&self, span: Span) -> Place {
        self.parts[span.file].source.place(span.start)
    }

    pub fn problem(&self, span: Span, message: impl Into<String>) -> Problem {
        self.parts[span.file].source.problem(span.range(), message)
    }
}
