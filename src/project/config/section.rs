//! Typed access to TOML that notes each mistake, with its place, and goes on.

use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::files::Fence;
use engine::schema::{Field, Kind, Raw, Style};
use std::cell::RefCell;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;
use toml_edit::{Item, TableLike, Value};

pub(super) struct Reader<'a> {
    pub source: &'a Source,
    pub fence: &'a Fence,
    problems: RefCell<Problems>,
    /// The tables that the suite in hand has named.
    pub tables: RefCell<Vec<PathBuf>>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source, fence: &'a Fence) -> Self {
        Self { source, fence, problems: RefCell::default(), tables: RefCell::default() }
    }

    pub fn note_table(&self, path: Option<&PathBuf>) {
        self.tables.borrow_mut().extend(path.cloned());
    }

    pub fn root(&'a self, item: &'a Item) -> Entry<'a> {
        Entry { reader: self, key: "", key_span: 0..0, node: Node::from(item) }
    }

    pub fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    pub fn finish(&self) -> Result<(), Problems> {
        let mut problems = self.problems.take();
        problems.sort();
        problems.or(())
    }
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Value(&'a Value),
    Table(&'a toml_edit::Table),
    Tables(&'a toml_edit::ArrayOfTables),
    Nothing,
}

impl<'a> From<&'a Item> for Node<'a> {
    fn from(item: &'a Item) -> Self {
        match item {
            Item::Value(value) => Self::Value(value),
            Item::Table(table) => Self::Table(table),
            Item::ArrayOfTables(tables) => Self::Tables(tables),
            Item::None => Self::Nothing,
        }
    }
}

/// A key and its value.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub reader: &'a Reader<'a>,
    pub key: &'a str,
    key_span: Range<usize>,
    node: Node<'a>,
}

impl<'a> Entry<'a> {
    fn span(&self) -> Range<usize> {
        match self.node {
            Node::Value(value) => value.span(),
            Node::Table(table) => table.span().filter(|span| !span.is_empty()),
            _ => None,
        }
        .unwrap_or(self.key_span.clone())
    }

    pub fn line(&self) -> u64 {
        self.reader.source.place(self.span().start).line.unwrap_or(1)
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        self.reader.source.problem(self.span(), message)
    }

    pub fn reject<T>(&self, problem: Problem) -> Option<T> {
        self.reader.report(self.reader.source.locate(self.span(), problem));
        None
    }

    pub fn complain(&self, message: impl Into<String>) {
        self.reader.report(self.problem(message));
    }

    pub fn complain_of_key(&self, problem: Problem) {
        self.reader.report(self.reader.source.locate(self.key_span.clone(), problem));
    }

    fn expected<T>(&self, what: &str) -> Option<T> {
        self.reject(Problem::new(format!("`{}` must be {what}", self.key)))
    }

    fn table(&self) -> Option<&'a dyn TableLike> {
        match self.node {
            Node::Table(table) => Some(table),
            Node::Value(Value::InlineTable(table)) => Some(table),
            _ => None,
        }
    }

    pub fn is_table(&self) -> bool {
        self.table().is_some()
    }

    pub fn entries(&self) -> Vec<Self> {
        let Some(table) = self.table().or_else(|| self.expected("a table, as in { key = value }")) else {
            return Vec::new();
        };
        table.iter().filter_map(|(key, _)| self.get(key)).collect()
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        let (key, item) = self.table()?.get_key_value(key)?;
        Some(Self {
            reader: self.reader,
            key: key.get(),
            key_span: key.span().unwrap_or(self.span()),
            node: item.into(),
        })
    }

    pub fn require(&self, key: &str, example: &str) -> Option<Self> {
        let missing =
            || Problem::new(format!("`{}` needs `{key}`", self.key)).help(format!("add {key} = {example}"));
        self.get(key).or_else(|| if self.is_table() { self.reject(missing()) } else { None })
    }

    pub fn children(&self, key: &str) -> Vec<Self> {
        self.get(key).map(|entry| entry.entries()).unwrap_or_default()
    }

    pub fn allow(&self, keys: &[&str]) {
        for entry in self.entries().iter().filter(|entry| !keys.contains(&entry.key)) {
            let problem = Problem::new(format!("unknown key `{}`", entry.key));
            entry.complain_of_key(problem.maybe_help(suggestion(entry.key, keys.iter().copied())));
        }
    }

    /// The items of an array; anything else is a list of one.
    pub fn items(&self) -> Vec<Self> {
        let item = |node| Self { node, ..self.clone() };
        match self.node {
            Node::Value(Value::Array(array)) => array.iter().map(Node::Value).map(item).collect(),
            Node::Tables(tables) => tables.iter().map(Node::Table).map(item).collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn items_of(&self, key: &str) -> Vec<Self> {
        self.get(key).map(|entry| entry.items()).unwrap_or_default()
    }

    fn value(&self) -> Option<&'a Value> {
        if let Node::Value(value) = self.node { Some(value) } else { None }
    }

    pub fn string(&self) -> Option<&'a str> {
        self.value().and_then(Value::as_str).or_else(|| self.expected("text in quotes"))
    }

    pub fn string_of(&self, key: &str) -> Option<String> {
        self.get(key)?.string().map(str::to_owned)
    }

    pub fn strings_of(&self, key: &str) -> Vec<String> {
        self.items_of(key).iter().filter_map(Self::string).map(str::to_owned).collect()
    }

    pub fn flag_of(&self, key: &str) -> Option<bool> {
        let entry = self.get(key)?;
        entry.value().and_then(Value::as_bool).or_else(|| entry.expected("true or false"))
    }

    pub fn integer(&self) -> Option<i64> {
        self.value().and_then(Value::as_integer).or_else(|| self.expected("a whole number"))
    }

    /// The value as a cell. A decimal is taken from the file's text, since TOML's own is a float.
    pub fn raw(&self) -> Raw<'static> {
        match self.value() {
            Some(Value::String(text)) => Raw::Text(text.value().clone().into()),
            Some(Value::Integer(whole)) => Raw::Number(whole.value().to_string().into()),
            Some(Value::Float(_)) => {
                Raw::Number(self.reader.source.text[self.span()].replace('_', "").into())
            }
            Some(Value::Boolean(flag)) => Raw::Bool(*flag.value()),
            Some(Value::Datetime(date)) => Raw::Text(date.value().to_string().into()),
            _ if self.is_table() => {
                Raw::Object(self.entries().iter().map(|e| (e.key.to_owned(), e.raw())).collect())
            }
            _ if matches!(self.node, Node::Nothing) => Raw::BLANK,
            _ => Raw::List(self.items().iter().map(Self::raw).collect()),
        }
    }

    pub fn text(&self) -> Option<String> {
        self.raw().to_text().map_or_else(|problem| self.reject(problem), Some)
    }

    pub fn cell(&self, field: &Field) -> Option<engine::schema::Cell> {
        field.read(&self.raw(), Style::AUTHORED).map_or_else(|problem| self.reject(problem), Some)
    }

    pub fn number(&self, kind: Kind, unit: Option<String>) -> Option<engine::number::Number> {
        self.cell(&Field { unit, ..Field::new(self.key, kind) })?
            .number()
            .or_else(|| self.expected("a number"))
    }

    pub fn parsed<T: FromStr<Err = String>>(&self) -> Option<T> {
        self.text()?.parse().map_or_else(|cause| self.reject(Problem::new(cause)), Some)
    }

    pub fn one_of<T: Copy>(&self, all: &[T], name: impl Fn(T) -> &'static str) -> Option<T> {
        let names: Vec<&str> = all.iter().map(|choice| name(*choice)).collect();
        self.position_in(&names, &format!("a choice for `{}`", self.key)).map(|index| all[index])
    }

    pub fn position_in(&self, names: &[&str], what: &str) -> Option<usize> {
        let text = self.string()?;
        names.iter().position(|name| *name == text).or_else(|| {
            let help = suggestion(text, names.iter().copied());
            self.reject(Problem::new(format!("`{text}` is not {what}")).maybe_help(help))
        })
    }

    /// A file of the project.
    pub fn path(&self) -> Option<PathBuf> {
        let text = self.string()?;
        match self.reader.fence.admit(&self.reader.fence.root().join(text)) {
            Ok(path) if self.reader.fence.files.is_file(&path) => Some(path),
            Ok(_) => self.reject(
                Problem::new(format!("there is no file `{text}`"))
                    .help("paths start from the folder of this config"),
            ),
            Err(problem) => self.reject(problem),
        }
    }
}
