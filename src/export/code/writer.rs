//! What is kept while one version is written out, and how its variables get their values.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::longest_chain;
use super::language::{Code, Language, call, identifier};
use super::laziness::Laziness;
use super::library::Library;
use super::merge_plan::MergePlan;
use crate::spellings::Spellings;
use engine::base::problem::Problem;
use engine::base::wording::joined;
use engine::formula::{Checked, Node, NodeKind, Type};
use engine::number::Model;
use engine::schema::Cell;

/// A longer value that is used twice gets a variable, and is not written twice.
const LONGEST_REPEATED: usize = 40;

pub(super) type Written<T = Code> = Result<T, Problem>;

/// What all the versions of a module share.
pub(super) struct Context<'a> {
    pub language: &'a dyn Language,
    pub library: &'a Library,
    pub model: Model,
    pub spellings: Spellings,
    /// The fields of records that may be blank.
    pub optional_fields: Vec<String>,
    /// The names at the top of the module.
    pub globals: FxHashSet<String>,
}

impl Context<'_> {
    pub fn is_taken(&self, name: &str) -> bool {
        self.library.has(name)
            || self.globals.contains(name)
            || self.language.words().reserved.split_whitespace().any(|word| word == name)
    }

    pub fn global(&mut self, name: &str) -> String {
        let name = identifier(name, |name| self.is_taken(name));
        self.globals.insert(name.clone());
        name
    }

    pub fn flag(&self, flag: bool) -> Code {
        let words = self.language.words();
        Code::atom(if flag { words.yes } else { words.no })
    }

    pub fn nothing(&self) -> Code {
        Code::atom(self.language.words().nothing)
    }

    /// A name, which unlike a value keeps its spelling.
    pub fn label(&self, text: &str) -> Code {
        Code::atom(self.language.text(text))
    }

    pub fn text(&mut self, text: &str) -> Code {
        let spelt = self.spellings.spell(text);
        self.label(&spelt)
    }

    pub fn list(&self, items: &[Code]) -> Code {
        let [open, close] = self.language.words().list;
        Code::atom(format!("{open}{}{close}", joined(items.iter().map(|item| &item.text), ", ")))
    }

    pub fn cell(&mut self, cell: &Cell) -> Code {
        match cell {
            Cell::Number(number) => self.stored(self.number(number)),
            Cell::Bool(flag) => self.flag(*flag),
            Cell::Text(text) => self.text(text),
            Cell::List(items) => {
                let items: Vec<Code> = items.iter().map(|item| self.cell(item)).collect();
                self.list(&items)
            }
            Cell::Record(fields) => {
                let members: Vec<_> =
                    fields.iter().map(|(name, own)| (name.clone(), self.cell(own))).collect();
                self.language.mapping(&members)
            }
            _ => self.nothing(),
        }
    }
}

pub(super) struct Writer<'a, 'c> {
    pub context: &'c mut Context<'a>,
    pub language: &'a dyn Language,
    pub tree: &'a Checked,
    pub laziness: Laziness<'a>,
    /// None where the code tries every way for the draws to fall.
    pub merging: Option<MergePlan<'a>>,
    pub longest_chain: usize,
    /// Of what holds the version's definitions.
    pub version: String,
    pub table_names: Vec<String>,
    /// For each table, the columns that are read, each with its type.
    pub views: Vec<IndexSet<(usize, Type)>>,
    /// What stands for each variable.
    pub variables: FxHashMap<usize, Code>,
    /// The variables' names in the definition in hand.
    pub locals: FxHashSet<String>,
}

impl<'a, 'c> Writer<'a, 'c> {
    pub fn new(context: &'c mut Context<'a>, tree: &'a Checked, version: &str) -> Self {
        let laziness = Laziness::of(tree);
        Self {
            merging: if context.library.has("merged") { MergePlan::of(tree, &laziness) } else { None },
            longest_chain: longest_chain(tree),
            table_names: tree.tables.iter().map(|table| context.global(&table.name)).collect(),
            views: vec![IndexSet::new(); tree.tables.len()],
            language: context.language,
            context,
            tree,
            laziness,
            version: version.to_owned(),
            variables: FxHashMap::default(),
            locals: FxHashSet::default(),
        }
    }

    pub fn refusal(&self, node: &Node, what: &str) -> Problem {
        self.tree
            .formula
            .problem(node.span, format!("an export to {} cannot have {what}", self.language.words().title))
    }

    /// Refuses what the language's helpers lack.
    pub fn helper(&self, name: &str, arguments: &[Code], node: &Node) -> Written {
        match self.language.words().renamed.iter().find(|(own, _)| *own == name) {
            Some((_, other)) => Ok(call(other, arguments)),
            None if self.context.library.has(name) => Ok(call(name, arguments)),
            None => Err(self.refusal(node, &format!("`{name}`"))),
        }
    }

    pub fn reading(&self) -> Code {
        Code::atom(self.language.words().reading)
    }

    /// Gives the variable a name of its own.
    pub fn declare(&mut self, variable: usize, is_lazy: bool) -> String {
        let name = identifier(self.tree.variables[variable].as_deref().unwrap_or("value"), |name| {
            self.context.is_taken(name) || self.locals.contains(name)
        });
        self.locals.insert(name.clone());
        self.variables.insert(variable, Code::atom(if is_lazy { format!("{name}()") } else { name.clone() }));
        name
    }

    /// `value` is the node's code. Only one that may draw takes a place among a piece's draws: a step that draws nothing
    /// runs just once, so a place that it took would be another draw's in the next run.
    pub fn deferred(&self, node: &Node, value: Code) -> Code {
        call(
            if self.merges_within(node) { "merged_lazy" } else { "lazy" },
            &[self.language.function(&[], &value)],
        )
    }

    /// Whether working it out twice would draw twice. A step is worked out only once, unless it is called.
    pub fn draws_itself(&self, node: &Node) -> bool {
        let is_draw = |part: &&Node| matches!(part.kind, NodeKind::Draw(_));
        node.written().into_iter().any(|part| match part.kind {
            NodeKind::Draw(_) => true,
            NodeKind::Step(step) => self.is_called(step),
            NodeKind::Call(_) | NodeKind::Replace { .. } => self.tree.reached([part]).iter().any(is_draw),
            _ => false,
        })
    }

    /// Lets the value stand wherever the variable does, if that is as good as a name. `code` is that of `value`.
    pub fn inline(&mut self, variable: usize, (value, code): (&Node, &Code), user: &Node) -> bool {
        let uses = user
            .written()
            .iter()
            .filter(|own| matches!(own.kind, NodeKind::Variable(used) if used == variable))
            .count();
        let is_argument =
            user.operands.iter().any(|own| matches!(own.kind, NodeKind::Variable(used) if used == variable));
        let is_as_good = (uses == 1 && is_argument)
            || ((uses <= 1 || code.text.len() <= LONGEST_REPEATED) && !self.draws_itself(value));
        if is_as_good {
            self.variables.insert(variable, code.clone());
        }
        is_as_good
    }

    /// What `write` gives, with the variable standing for the value.
    pub fn binding(
        &mut self,
        variable: usize,
        (value, code): (&Node, Code),
        user: &Node,
        write: &mut dyn FnMut(&mut Self) -> Written,
    ) -> Written {
        if self.inline(variable, (value, &code), user) {
            return write(self);
        }
        let is_lazy = self.laziness.is_doubtful(variable) && !self.laziness.needs(user).contains(&variable);
        let (name, code) = (self.declare(variable, is_lazy), self.context.stored(code));
        let body = write(self)?;
        let function = self.language.function(&[name], &self.context.stored(body));
        Ok(call("bind", &[if is_lazy { self.deferred(value, code) } else { code }, function]))
    }

    /// The first keeps the function's name, and those for other types get a number.
    pub fn instance_name(&self, instance: usize) -> String {
        let (first, definition) =
            (self.laziness.written_as[instance], self.tree.instances[instance].definition);
        let is_earlier = |other: &usize| {
            self.laziness.written_as[*other] == *other && self.tree.instances[*other].definition == definition
        };
        let mut name = self.tree.definition_name(definition).to_owned();
        if let earlier @ 1.. = (0..first).filter(is_earlier).count() {
            name += &format!("_{}", earlier + 1);
            while self.tree.formula.definitions.contains_key(&name) || self.tree.schema.input(&name).is_some()
            {
                name.push('_');
            }
        }
        name
    }
}
