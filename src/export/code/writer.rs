//! What is kept while one version is written, and how its variables get their names and values.

use super::call_depth::call_depth;
use super::context::ModuleContext;
use super::language::Language;
use super::laziness::{Binding, Laziness};
use super::merge_plan::MergePlan;
use super::snippet::{Code, call};
use crate::shared_syntax::{ascii_identifier, first_free};
use crate::typed_column::TypedColumn;
use engine::base::problem::Problem;
use engine::formula::{Checked, Node, NodeKind};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// A value with more characters than this gets a variable if it is used twice.
const LONGEST_REPEATED: usize = 40;

/// What becomes of a value that has no answer, when it is put into a list, a record or the like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnFailure {
    /// The failure is raised at once.
    Raise,
    /// The failure takes the value's place, and is raised only if the value is used.
    Hold,
}

impl OnFailure {
    pub fn hold_if(can_hold: bool) -> Self {
        if can_hold { Self::Hold } else { Self::Raise }
    }
}

pub(super) struct Writer<'a, 'c> {
    pub context: &'c mut ModuleContext<'a>,
    pub language: &'a dyn Language,
    pub tree: &'a Checked,
    pub laziness: Laziness<'a>,
    /// None where the code merges no draws, and simply tries every way for them to fall.
    pub merge_plan: Option<MergePlan<'a>>,
    /// Whether draws are merged, and the node that is being written is an operand of one with several that draw.
    pub is_among_draws: bool,
    pub call_depth: usize,
    /// The name of the object, table or class that holds the version's definitions.
    pub version_name: String,
    pub table_names: Vec<String>,
    /// For each table, the columns that the code reads.
    pub columns_read: Vec<IndexSet<TypedColumn>>,
    /// For each variable, the code that reads it.
    pub variables: FxHashMap<usize, Code>,
    /// The names that variables have taken in the definition that is being written.
    pub local_names: FxHashSet<String>,
}

impl<'a, 'c> Writer<'a, 'c> {
    pub fn new(context: &'c mut ModuleContext<'a>, tree: &'a Checked, version_name: &str) -> Self {
        let laziness = Laziness::of(tree);
        let can_merge = context.helpers.has("merged");
        Self {
            merge_plan: if can_merge { MergePlan::of(tree, &laziness) } else { None },
            is_among_draws: false,
            call_depth: call_depth(tree),
            table_names: tree.tables.iter().map(|table| context.declare_global(&table.name)).collect(),
            columns_read: vec![IndexSet::new(); tree.tables.len()],
            language: context.language,
            context,
            tree,
            laziness,
            version_name: version_name.to_owned(),
            variables: FxHashMap::default(),
            local_names: FxHashSet::default(),
        }
    }

    /// The problem that this language cannot have `what`, which is written at the node.
    pub fn refusal(&self, node: &Node, what: &str) -> Problem {
        let message = format!("an export to {} cannot have {what}", self.language.facts().title);
        self.tree
            .formula
            .problem(node.span, message)
            .help("export to JavaScript, which can run every formula")
    }

    /// Calls a helper on behalf of the node, or refuses the node if the language has no such helper.
    pub fn call_helper(&self, name: &str, arguments: &[Code], node: &Node) -> Result<Code, Problem> {
        match self.language.facts().renamed_helpers.iter().find(|(usual, _)| *usual == name) {
            Some((_, renamed)) => Ok(call(renamed, arguments)),
            None if self.context.helpers.has(name) => Ok(call(name, arguments)),
            None => Err(self.refusal(node, &format!("`{name}`"))),
        }
    }

    pub fn reading(&self) -> Code {
        Code::atom(self.language.facts().reading)
    }

    /// Gives the variable a name that nothing else has, and returns the name.
    pub fn declare(&mut self, variable: usize) -> String {
        let wanted = ascii_identifier(self.tree.variables[variable].as_deref().unwrap_or("value"));
        let name = first_free(wanted, |name| self.context.is_taken(name) || self.local_names.contains(name));
        self.local_names.insert(name.clone());
        self.variables.insert(variable, Code::atom(&name));
        name
    }

    /// Declares a variable that holds a function, which gives the value when it is called.
    pub fn declare_lazy(&mut self, variable: usize) -> String {
        let name = self.declare(variable);
        self.variables.insert(variable, call(&name, &[]));
        name
    }

    /// Declares the variable of a loop, which is given a failure if the list holds one.
    pub fn declare_loop_variable(&mut self, variable: usize) -> String {
        let name = self.declare(variable);
        let may_hold_failure = self.laziness.held.variables.contains(&variable);
        self.variables.insert(variable, Code::atom(&name).unwrapped_if(may_hold_failure));
        name
    }

    /// What a lazy variable holds: a function that works out `code`, the code of `value`, when it is first needed.
    pub fn lazy_value(&self, value: &Node, code: Code) -> Code {
        // `merged_lazy` takes one of the numbers by which draws are told apart, so it is only for a value that may
        // draw. A step that draws nothing runs just once, and in the next run its number would go to another draw.
        let helper = if self.has_merged_draws(value) { "merged_lazy" } else { "lazy" };
        call(helper, &[self.language.delayed(&code)])
    }

    /// Lets `code`, the code of the value, stand wherever the variable does, if that is as good as naming it.
    /// Returns whether it did.
    pub fn try_inlining(&mut self, binding: Binding, code: &Code) -> bool {
        let is_the_variable =
            |node: &Node| matches!(node.kind, NodeKind::Variable(variable) if variable == binding.variable);
        let uses = binding.user.subtree().into_iter().filter(|node| is_the_variable(node)).count();
        let is_passed_straight_on = uses == 1 && binding.user.operands.iter().any(is_the_variable);
        // A call is short to write, but may take long to run.
        let has_call = binding.value.subtree().iter().any(|node| matches!(node.kind, NodeKind::Call(_)));
        let is_brief = uses <= 1 || (code.text.len() <= LONGEST_REPEATED && !has_call);
        let can_inline = is_passed_straight_on || (is_brief && !self.draws_each_time(binding.value));
        if can_inline {
            self.variables.insert(binding.variable, code.clone());
        }
        can_inline
    }

    /// The code that `write_user` gives, with the variable standing for `code`, the code of the value.
    pub fn with_variable(
        &mut self,
        binding: Binding,
        code: Code,
        write_user: &mut dyn FnMut(&mut Self) -> Result<Code, Problem>,
    ) -> Result<Code, Problem> {
        if self.try_inlining(binding, &code) {
            return write_user(self);
        }
        let Binding { variable, value, user } = binding;
        let is_lazy =
            self.laziness.is_fallible(variable) && !self.laziness.always_needed_by(user).contains(&variable);
        let name = if is_lazy { self.declare_lazy(variable) } else { self.declare(variable) };
        let code = self.context.storable(code);
        let argument = if is_lazy { self.lazy_value(value, code) } else { code };
        let body = write_user(self)?;
        let function = self.language.lambda(&[&name], &self.context.storable(body));
        Ok(call("bind", &[argument, function]))
    }

    /// A function is written once for each set of argument types. The first keeps its name, and the next of `scale`
    /// is `scale_2`.
    pub fn function_name(&self, instance: usize) -> String {
        let tree = self.tree;
        let written_as = &self.laziness.written_as;
        let definition = tree.instances[instance].definition;
        let earlier_forms = (0..written_as[instance])
            .filter(|earlier| {
                written_as[*earlier] == *earlier && tree.instances[*earlier].definition == definition
            })
            .count();
        let name = tree.definition_name(definition);
        if earlier_forms == 0 {
            return name.to_owned();
        }
        let is_taken =
            |name: &str| tree.formula.definitions.contains_key(name) || tree.schema.input(name).is_some();
        first_free(format!("{name}_{}", earlier_forms + 1), is_taken)
    }
}
