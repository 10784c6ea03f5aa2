//! A formula whole: its own definitions, those of the files it extends, and its tables.

use super::syntax::{Body, Definition, Name, Span, parse_expression, parse_file};
use crate::base::files::Fence;
use crate::base::limits::SOURCE_BYTES;
use crate::base::names::fold;
use crate::base::problem::{Place, Problem, Problems};
use crate::base::source::Source;
use crate::number::Model;
use crate::readings::Table;
use crate::schema::Field;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub source: Arc<Source>,
    pub path: Option<PathBuf>,
    /// Its `extends` and `numbers` statements.
    pub extends: Option<Span>,
    pub numbers: Option<Span>,
    /// Those that a later file replaces too.
    pub definitions: Vec<Arc<Definition>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Formula {
    /// The file itself, then the one that it extends, and so on.
    pub parts: Vec<Part>,
    pub definitions: IndexMap<String, Arc<Definition>>,
    pub tables: HashMap<String, Arc<Table>>,
    pub model: Model,
    /// With no config: inputs that only steps outside the outputs use, and that are therefore never read.
    pub idle_inputs: Vec<Field>,
}

impl Formula {
    /// The name of the step that `with_condition` adds. No formula can spell it.
    pub const CONDITION: &str = "the condition";

    pub fn from_file(path: &Path, name: &str, fence: &Fence) -> Result<Self, Problems> {
        let source = Source::read(path, name, SOURCE_BYTES)?;
        Self::from_source(source, Some(crate::base::files::real_path(path)), fence)
    }

    /// Without a path, the files that it names are found from the working folder.
    pub fn from_source(
        mut source: Source,
        mut path: Option<PathBuf>,
        fence: &Fence,
    ) -> Result<Self, Problems> {
        let mut formula = Self::default();
        let mut model = None;
        loop {
            let file = parse_file(&source, formula.parts.len())?;
            model = model.or(file.numbers.map(|(model, _)| model));
            formula.parts.push(Part {
                source: Arc::new(source),
                path,
                extends: file.extends.as_ref().map(|(_, span)| *span),
                numbers: file.numbers.map(|(_, span)| span),
                definitions: file.definitions.into_iter().map(Arc::new).collect(),
            });
            let Some((base, _)) = file.extends else { break };
            let base_path = formula.file_named(&base, fence)?;
            if formula.parts.iter().any(|part| part.path.as_ref() == Some(&base_path)) {
                return Err(formula.problem(base.span, "these files extend each other in a circle").into());
            }
            source = Source::read(&base_path, &fence.name(&base_path), SOURCE_BYTES)?;
            path = Some(base_path);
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
            let file = self.file_named(path, fence)?;
            let table = Table::load(&file, &fence.name(&file), &|name| {
                keys.iter().any(|key| fold(&key.text) == fold(name))
            })?;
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

    fn file_named(&self, name: &Name, fence: &Fence) -> Result<PathBuf, Problem> {
        let part = &self.parts[name.span.file];
        let folder = part.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("."));
        let path = fence
            .admit(&folder.join(&name.text))
            .map_err(|problem| part.source.locate(name.span.range(), problem))?;
        if !path.is_file() {
            let problem = self.problem(name.span, format!("there is no file `{}`", name.text));
            return Err(problem.help("the path starts from the folder of this formula"));
        }
        Ok(path)
    }

    /// This formula with one more step, which can use all its others.
    pub fn with_condition(mut self, source: Arc<Source>) -> Result<Self, Problem> {
        let value = parse_expression(&source, self.parts.len())?;
        let name = Name { text: Self::CONDITION.to_owned(), span: value.span };
        let definition = Definition { name, span: value.span, body: Body::Step(value) };
        self.definitions.insert(Self::CONDITION.to_owned(), Arc::new(definition));
        self.parts.push(Part { source, path: None, extends: None, numbers: None, definitions: Vec::new() });
        Ok(self)
    }

    pub fn without_condition(&self, idle_inputs: Vec<Field>) -> Self {
        let mut formula = Self { idle_inputs, ..self.clone() };
        if formula.definitions.shift_remove(Self::CONDITION).is_some() {
            formula.parts.pop();
        }
        formula
    }

    pub fn steps(&self) -> impl Iterator<Item = &str> {
        let steps = self.definitions.values().filter(|definition| matches!(definition.body, Body::Step(_)));
        steps.map(|step| step.name.text.as_str()).filter(|name| *name != Self::CONDITION)
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.definitions
            .get(name)
            .is_some_and(|definition| matches!(definition.body, Body::Step(_) | Body::Param { .. }))
    }

    /// Every file that the formula was read from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.parts
            .iter()
            .filter_map(|part| part.path.as_ref())
            .chain(self.tables.values().map(|table| &table.path))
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
