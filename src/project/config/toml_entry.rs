//! Typed access to the config's TOML. A mistake is noted with its place and reading goes on, so that one run reports
//! them all. That is why the methods here return `None` or an empty list, and not an `Err`.

use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::files::Fence;
use engine::number::Number;
use engine::schema::{Cell, Field, FieldKind, NumberStyle, RawCell};
use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use toml_edit::{ArrayOfTables, Item, Table, TableLike, Value};

/// What all the entries of one config share.
pub(super) struct ConfigReader<'a> {
    source: &'a Source,
    pub fence: &'a Fence,
    problems: RefCell<Problems>,
    /// The table files that the suite being read has named so far.
    table_files: RefCell<Vec<PathBuf>>,
}

impl<'a> ConfigReader<'a> {
    pub fn new(source: &'a Source, fence: &'a Fence) -> Self {
        Self { source, fence, problems: RefCell::default(), table_files: RefCell::default() }
    }

    pub fn root(&'a self, item: &'a Item) -> Entry<'a> {
        Entry { reader: self, key: "", key_span: 0..0, node: Node::from(item) }
    }

    pub fn note_table_file(&self, path: &Path) {
        self.table_files.borrow_mut().push(path.to_owned());
    }

    pub fn take_table_files(&self) -> Vec<PathBuf> {
        self.table_files.take()
    }

    pub fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    /// Fails if any mistake was reported.
    pub fn finish(&self) -> Result<(), Problems> {
        let mut problems = self.problems.take();
        problems.sort();
        problems.into_result(())
    }
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Value(&'a Value),
    Table(&'a Table),
    Tables(&'a ArrayOfTables),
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

/// A key of the config and its value. An item of an array has the array's key.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub reader: &'a ConfigReader<'a>,
    pub key: &'a str,
    key_span: Range<usize>,
    node: Node<'a>,
}

/// Reporting mistakes.
impl Entry<'_> {
    /// Where the value is written, or the key if the value has no place of its own.
    fn span(&self) -> Range<usize> {
        let value_span = match self.node {
            Node::Value(value) => value.span(),
            Node::Table(table) => table.span().filter(|span| !span.is_empty()),
            Node::Tables(_) | Node::Nothing => None,
        };
        value_span.unwrap_or(self.key_span.clone())
    }

    pub fn line(&self) -> u64 {
        self.reader.source.place(self.span().start).line.unwrap_or(1)
    }

    /// A problem that points at the value. It is not reported.
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        self.reader.source.problem(self.span(), message)
    }

    /// Reports a problem at the value.
    pub fn report(&self, problem: Problem) {
        self.reader.report(self.reader.source.locate(self.span(), problem));
    }

    pub fn report_message(&self, message: impl Into<String>) {
        self.reader.report(self.problem(message));
    }

    pub fn report_at_key(&self, problem: Problem) {
        self.reader.report(self.reader.source.locate(self.key_span.clone(), problem));
    }

    pub fn ok_or_report<T>(&self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    /// Passes the value on. If there is none, reports that the entry must be `expected`, such as "a number".
    fn must_be<T>(&self, value: Option<T>, expected: &str) -> Option<T> {
        self.ok_or_report(value.ok_or_else(|| Problem::new(format!("`{}` must be {expected}", self.key))))
    }
}

/// A setting that is added at the end of the file lands in whichever table is last.
fn help_for_misplaced_key(key: &str) -> Option<String> {
    let place = match key {
        "tolerance" | "fail-on" => {
            "for the whole project, move it to the top of the file, above the first [heading]"
        }
        "current" => "for a suite, move it to just below that suite's [suites.NAME]",
        _ => return None,
    };
    Some(format!("to set `{key}` {place}"))
}

/// Tables and arrays.
impl<'a> Entry<'a> {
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

    fn entries(&self) -> Vec<Self> {
        let Some(table) = self.table() else {
            let message = format!("`{}` must be a table, as in {{ key = value }}", self.key);
            self.report(Problem::new(message).maybe_help(help_for_misplaced_key(self.key)));
            return Vec::new();
        };
        table.iter().filter_map(|(key, _)| self.get(key)).collect()
    }

    /// The entries of the table under this key. There are none if the key is missing.
    pub fn entries_of(&self, key: &str) -> Vec<Self> {
        self.get(key).map(|entry| entry.entries()).unwrap_or_default()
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

    /// Like [`Self::get`], but reports a missing key, with an example of a value for it.
    pub fn require(&self, key: &str, example: &str) -> Option<Self> {
        let entry = self.get(key);
        if entry.is_none() && self.is_table() {
            self.report(
                Problem::new(format!("`{}` needs `{key}`", self.key)).help(format!("add {key} = {example}")),
            );
        }
        entry
    }

    /// Reports every key of this table that is not among `keys`.
    pub fn allow_only(&self, keys: &[&str]) {
        for entry in self.entries().iter().filter(|entry| !keys.contains(&entry.key)) {
            let problem = Problem::new(format!("unknown key `{}`", entry.key));
            let help =
                help_for_misplaced_key(entry.key).or_else(|| suggestion(entry.key, keys.iter().copied()));
            entry.report_at_key(problem.maybe_help(help));
        }
    }

    /// The items of an array. Any other value counts as an array of one item.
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
}

/// Single values. A method that ends in `_of` reads the value under a key, and says nothing if the key is missing.
impl<'a> Entry<'a> {
    fn value(&self) -> Option<&'a Value> {
        if let Node::Value(value) = self.node { Some(value) } else { None }
    }

    pub fn string(&self) -> Option<&'a str> {
        self.must_be(self.value().and_then(Value::as_str), "text in quotes")
    }

    pub fn string_of(&self, key: &str) -> Option<String> {
        self.get(key)?.string().map(str::to_owned)
    }

    pub fn strings_of(&self, key: &str) -> Vec<String> {
        self.items_of(key).iter().filter_map(Self::string).map(str::to_owned).collect()
    }

    pub fn flag_of(&self, key: &str) -> Option<bool> {
        let entry = self.get(key)?;
        entry.must_be(entry.value().and_then(Value::as_bool), "true or false")
    }

    pub fn integer(&self) -> Option<i64> {
        self.must_be(self.value().and_then(Value::as_integer), "a whole number")
    }

    /// The value in the form in which a cell of readings is read.
    pub fn raw(&self) -> RawCell<'static> {
        match self.node {
            Node::Value(Value::String(text)) => RawCell::Text(text.value().clone().into()),
            Node::Value(Value::Integer(whole)) => RawCell::Number(whole.value().to_string().into()),
            // A decimal is taken from the file's text, since TOML's parser has already rounded it to a float.
            Node::Value(Value::Float(_)) => {
                RawCell::Number(self.reader.source.text[self.span()].replace('_', "").into())
            }
            Node::Value(Value::Boolean(flag)) => RawCell::Bool(*flag.value()),
            Node::Value(Value::Datetime(date)) => RawCell::Text(date.value().to_string().into()),
            Node::Value(Value::InlineTable(_)) | Node::Table(_) => RawCell::Object(
                self.entries().iter().map(|entry| (entry.key.to_owned(), entry.raw())).collect(),
            ),
            Node::Value(Value::Array(_)) | Node::Tables(_) => {
                RawCell::List(self.items().iter().map(Self::raw).collect())
            }
            Node::Nothing => RawCell::BLANK,
        }
    }

    /// Unlike [`Self::string`], this also takes a value that is not in quotes, such as a number.
    pub fn as_text(&self) -> Option<String> {
        self.ok_or_report(self.raw().to_text())
    }

    /// Reads the value as a cell of this field.
    pub fn cell(&self, field: &Field) -> Option<Cell> {
        self.ok_or_report(field.read(&self.raw(), NumberStyle::AUTHORED))
    }

    pub fn number(&self, kind: FieldKind, unit: Option<String>) -> Option<Number> {
        let cell = self.cell(&Field { unit, ..Field::new(self.key, kind) })?;
        self.must_be(cell.number(), "a number")
    }

    pub fn parse_of<T: FromStr<Err = String>>(&self, key: &str) -> Option<T> {
        let entry = self.get(key)?;
        entry.ok_or_report(entry.as_text()?.parse().map_err(Problem::new))
    }

    /// The one of `choices` whose name is the value.
    pub fn one_of<T: Copy>(&self, choices: &[T], name_of: impl Fn(T) -> &'static str) -> Option<T> {
        let names: Vec<&str> = choices.iter().map(|choice| name_of(*choice)).collect();
        self.position_in(&names, &format!("an allowed value for `{}`", self.key)).map(|index| choices[index])
    }

    /// The value's index in `names`. If it is not there, reports that it is not `expected`, such as "an input".
    pub fn position_in(&self, names: &[&str], expected: &str) -> Option<usize> {
        let text = self.string()?;
        let position = names.iter().position(|name| *name == text);
        if position.is_none() {
            let help = suggestion(text, names.iter().copied());
            self.report(Problem::new(format!("`{text}` is not {expected}")).maybe_help(help));
        }
        position
    }

    /// The file that the value names, which must exist and be inside the project.
    pub fn path(&self) -> Option<PathBuf> {
        let text = self.string()?;
        let fence = self.reader.fence;
        let path = self.ok_or_report(fence.real_path_inside(&fence.root().join(text)))?;
        if !fence.files.is_file(&path) {
            let problem = Problem::new(format!("there is no file `{text}`"));
            self.report(problem.help("paths start from the folder of this config"));
            return None;
        }
        Some(path)
    }
}
