//! Loads a whole formula: its own definitions, those of the files that it extends, and its tables.

use super::syntax::{Body, Definition, Expr, Name, Span, parse_expression, parse_file};
use crate::base::limits::{MAX_SOURCE_BYTES, MAX_TABLE_BYTES};
use crate::base::names::fold_name;
use crate::base::problem::{Place, Problem, Problems};
use crate::base::source::Source;
use crate::base::wording::shortened;
use crate::files::Fence;
use crate::number::NumberModel;
use crate::schema::Field;
use crate::tables::Table;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The most characters of a formula that a message quotes.
const SNIPPET_LENGTH: usize = 60;

/// One of the files of a formula.
#[derive(Clone, Debug)]
pub struct FormulaFile {
    pub source: Arc<Source>,
    /// Where its `extends` and `numbers` statements are.
    pub extends: Option<Span>,
    pub numbers: Option<Span>,
    /// All of its definitions, even those that an extending file replaces.
    pub definitions: Vec<Arc<Definition>>,
}

#[derive(Clone, Debug, Default)]
pub struct Formula {
    /// The file itself, then the one that it extends, and so on.
    pub files: Vec<FormulaFile>,
    /// The definitions in force, by name. Elsewhere a definition is known by its index here.
    pub definitions: IndexMap<String, Arc<Definition>>,
    pub tables: HashMap<String, Arc<Table>>,
    pub model: NumberModel,
    /// Inferred inputs that no output needs. They are never read, but the steps that use them must still check.
    pub unread_inputs: Vec<Field>,
}

impl Formula {
    /// The name of the step that `with_condition` adds.
    pub const CONDITION: &str = "the condition";

    /// Whether the step was added by `with_question`. Its name has a space, so that no formula can spell it.
    pub(super) fn is_question(name: &str) -> bool {
        name.contains(' ')
    }

    pub fn load(mut source: Source, fence: &Fence) -> Result<Self, Problems> {
        let mut formula = Self::default();
        let mut model = None;
        loop {
            let file = parse_file(&source, formula.files.len())?;
            model = model.or(file.numbers.map(|(model, _)| model));
            formula.files.push(FormulaFile {
                source: Arc::new(source),
                extends: file.extends.as_ref().map(|(_, span)| *span),
                numbers: file.numbers.map(|(_, span)| span),
                definitions: file.definitions.into_iter().map(Arc::new).collect(),
            });
            let Some((base, _)) = file.extends else { break };
            source = formula.open(&base, MAX_SOURCE_BYTES, fence)?;
            if formula.files.iter().any(|loaded| loaded.source.path == source.path) {
                return Err(formula.problem(base.span, "these files extend each other in a circle").into());
            }
        }
        formula.model = model.unwrap_or_default();
        let mut problems = formula.merge_definitions();
        formula.tables = formula.load_tables(fence, &mut problems);
        problems.into_result(formula)
    }

    /// A file's definitions replace those of the same name in the files that it extends.
    fn merge_definitions(&mut self) -> Problems {
        let mut problems = Problems::default();
        for definition in self.files.iter().rev().flat_map(|file| &file.definitions) {
            let Name { text, span } = &definition.name;
            if let Some(earlier) = self.definitions.insert(text.clone(), definition.clone())
                && earlier.span.file == span.file
            {
                let message = format!("`{text}` is already defined, at {}", self.place(earlier.span));
                let help = "a name can be defined only once, so give this one another name";
                problems.push(self.problem(*span, message).help(help));
            }
        }
        problems
    }

    fn load_tables(&self, fence: &Fence, problems: &mut Problems) -> HashMap<String, Arc<Table>> {
        let mut tables = HashMap::new();
        for (name, definition) in &self.definitions {
            if let Body::Table { path, keys } = &definition.body
                && let Some(table) = problems.ok_or_record(self.load_table(path, keys, fence))
            {
                tables.insert(name.clone(), Arc::new(table));
            }
        }
        tables
    }

    fn load_table(&self, path: &Name, keys: &[Name], fence: &Fence) -> Result<Table, Problems> {
        let is_key = |heading: &str| keys.iter().any(|key| fold_name(&key.text) == fold_name(heading));
        let table = Table::parse(self.open(path, MAX_TABLE_BYTES, fence)?, &is_key)?;
        if table.row_count() == 0 {
            return Err(self.problem(path.span, format!("`{}` has no rows", path.text)).into());
        }
        Ok(table)
    }

    /// Reads a file that the formula names. If it cannot be opened, the problem points at that name.
    fn open(&self, name: &Name, limit: usize, fence: &Fence) -> Result<Source, Problem> {
        let from = &self.files[name.span.file].source;
        fence.read_beside(from, &name.text, limit).map_err(|problem| match problem.file() {
            Some(_) => problem,
            None => from.locate(name.span.range(), problem),
        })
    }

    /// Adds a question: a step that comes from outside the formula, and that can use all of its steps.
    pub fn with_question(mut self, step: &str, source: Arc<Source>) -> Result<Self, Problem> {
        let value = parse_expression(&source, self.files.len())?;
        self.files.push(FormulaFile { source, extends: None, numbers: None, definitions: Vec::new() });
        Ok(self.with_step(step, value))
    }

    /// Adds a step. `value` must be written in one of the formula's files.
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
        let mut formula = Self { unread_inputs: idle_inputs, ..self.clone() };
        formula.definitions.retain(|name, _| !Self::is_question(name));
        formula.files.truncate(self.files.len() - self.questions().count());
        formula
    }

    /// The names of the formula's own steps, without the questions.
    pub(super) fn steps(&self) -> impl Iterator<Item = &str> {
        let steps = self.definitions.values().filter(|definition| matches!(definition.body, Body::Step(_)));
        steps.map(|step| step.name.text.as_str()).filter(|name| !Self::is_question(name))
    }

    /// Whether the name is that of a step, a param or an unknown.
    pub fn has_value(&self, name: &str) -> bool {
        self.definitions.get(name).is_some_and(|definition| {
            matches!(definition.body, Body::Step(_) | Body::Param { .. } | Body::Unknown { .. })
        })
    }

    /// The path of every file that the formula was read from, its tables included.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let tables = self.definitions.keys().filter_map(|name| Some(&self.tables.get(name)?.source));
        self.files.iter().map(|file| &*file.source).chain(tables).filter_map(|source| source.path.as_ref())
    }

    /// The definition that `span` lies in.
    pub fn definition_at(&self, span: Span) -> Option<&Definition> {
        let definitions = &self.files[span.file].definitions;
        let index = definitions.partition_point(|definition| definition.span.end < span.end);
        let definition = definitions.get(index)?;
        definition.span.contains(span).then_some(definition)
    }

    /// The expression that is written at exactly `span`.
    pub fn expression_at(&self, span: Span) -> Option<&Expr> {
        let mut candidates = self.definition_at(span)?.body.expressions();
        loop {
            let enclosing = candidates.into_iter().find(|expr| expr.span.contains(span))?;
            if enclosing.span == span {
                return Some(enclosing);
            }
            candidates = enclosing.children();
        }
    }

    pub fn text(&self, span: Span) -> &str {
        &self.files[span.file].source.text[span.range()]
    }

    /// The text at `span` on one line, shortened to fit in a message.
    pub fn snippet(&self, span: Span) -> String {
        let words: Vec<&str> = self.text(span).split_whitespace().collect();
        shortened(&words.join(" "), SNIPPET_LENGTH)
    }

    pub fn place(&self, span: Span) -> Place {
        self.files[span.file].source.place(span.start)
    }

    pub fn problem(&self, span: Span, message: impl Into<String>) -> Problem {
        self.files[span.file].source.problem(span.range(), message)
    }
}
