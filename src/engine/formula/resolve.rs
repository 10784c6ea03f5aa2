//! Finds what each name means. This is the only place where a name is looked up.

use super::builtins::{self, Action, BUILTINS, Builtin, LookBackKind};
use super::load::Formula;
use super::syntax::{Body, Call, Definition, Each, Expr, ExprKind, Loop, Name, Span};
use super::undefined_names::help_for_foreign_function;
use crate::base::names::closest;
use crate::base::problem::{Problem, Problems};
use crate::base::stack::with_enough_stack;
use crate::base::wording::{joined, shortened};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// A circle of definitions is reported only while there are fewer errors than this.
const CIRCLES_LISTED: usize = 20;
/// The most characters of a circle that its error spells out.
const CIRCLE_LENGTH: usize = 200;
/// An undefined name is compared with only this many definitions to find one that is spelt like it.
const COMPARED_DEFINITIONS: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// A parameter or a comprehension's variable, known by the span where it is introduced.
    Local(Span),
    /// An index into the formula's definitions.
    Definition(usize),
    /// An index into `ResolvedNames::inputs`.
    Input(usize),
    Builtin(&'static Builtin),
}

#[derive(Debug, Default)]
pub struct ResolvedNames {
    /// The meaning of every name, by the name's span.
    pub meanings: FxHashMap<Span, Meaning>,
    /// The inputs that were declared. If none were, the names left undefined, each with where it is first used.
    pub inputs: IndexMap<String, Span>,
    /// The indexes of the definitions, each after those that it uses.
    pub order: Vec<usize>,
    /// For each definition, whether another one uses it.
    pub used: Vec<bool>,
}

impl ResolvedNames {
    /// Whether the call is of `previous`, of `since`, or of neither.
    pub(super) fn look_back_kind(&self, call: &Call) -> Option<LookBackKind> {
        match self.meanings.get(&call.name.span)? {
            Meaning::Builtin(Builtin { action: Action::LookBack(kind), .. }) => Some(*kind),
            _ => None,
        }
    }
}

/// How a name is used, which decides between an input and a built-in that are spelt alike.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Value,
    /// The name is followed by brackets, or is a pipeline's stage.
    Called,
}

/// A place where one definition names another.
#[derive(Clone, Copy)]
struct Dependency {
    /// The definition that is named.
    definition: usize,
    span: Span,
}

struct Resolver<'a> {
    formula: &'a Formula,
    declared_inputs: Option<&'a [&'a str]>,
    /// The parameters and loop variables in scope, the innermost last.
    locals: Vec<&'a Name>,
    /// What the definition being read depends on.
    dependencies: Vec<Dependency>,
    resolved: ResolvedNames,
    problems: Problems,
}

/// If `declared_inputs` is None, as it is with no config, every name left undefined becomes an input.
pub fn resolve(formula: &Formula, declared_inputs: Option<&[&str]>) -> Result<ResolvedNames, Problems> {
    let mut resolved = ResolvedNames { used: vec![false; formula.definitions.len()], ..Default::default() };
    for name in declared_inputs.unwrap_or_default() {
        resolved.inputs.insert((*name).to_owned(), Span::default());
    }
    let mut resolver = Resolver {
        formula,
        declared_inputs,
        locals: Vec::new(),
        dependencies: Vec::new(),
        resolved,
        problems: Problems::default(),
    };
    let mut dependencies = Vec::new();
    for (index, definition) in formula.definitions.values().enumerate() {
        resolver.definition(index, definition);
        if !Formula::is_question(&definition.name.text) {
            for dependency in &resolver.dependencies {
                resolver.resolved.used[dependency.definition] = true;
            }
        }
        dependencies.push(std::mem::take(&mut resolver.dependencies));
    }
    let Resolver { mut resolved, mut problems, .. } = resolver;
    resolved.order = dependency_order(formula, &dependencies, &mut problems);
    problems.sort();
    problems.into_result(resolved)
}

/// Puts each definition after those that it uses, and reports circles. The walk is depth first, and keeps a
/// stack of its own, since steps may chain by the thousand.
fn dependency_order(
    formula: &Formula,
    dependencies: &[Vec<Dependency>],
    problems: &mut Problems,
) -> Vec<usize> {
    let mut is_seen = vec![false; dependencies.len()];
    let mut is_on_path = vec![false; dependencies.len()];
    let mut order = Vec::new();
    for root in 0..dependencies.len() {
        if is_seen[root] {
            continue;
        }
        let mut path = vec![(root, dependencies[root].iter())];
        while let Some((current, unvisited)) = path.last_mut() {
            is_seen[*current] = true;
            is_on_path[*current] = true;
            let Some(&Dependency { definition: next, span }) = unvisited.next() else {
                is_on_path[*current] = false;
                order.push(*current);
                path.pop();
                continue;
            };
            if is_on_path[next] && problems.errors.listed.len() < CIRCLES_LISTED {
                let circle = path.iter().map(|(index, _)| *index).skip_while(|index| *index != next);
                problems.push(circle_problem(formula, circle.chain([next]), span));
            } else if !is_seen[next] {
                path.push((next, dependencies[next].iter()));
            }
        }
    }
    order
}

fn circle_problem(formula: &Formula, circle: impl Iterator<Item = usize>, span: Span) -> Problem {
    let circle = joined(circle.map(|index| &formula.definitions[index].name.text), " -> ");
    let message =
        format!("`{}` depends on itself: {}", formula.text(span), shortened(&circle, CIRCLE_LENGTH));
    formula
        .problem(span, message)
        .help("a definition cannot use itself, even through others; to repeat a calculation, use `fold`")
}

impl<'a> Resolver<'a> {
    fn infers_inputs(&self) -> bool {
        self.declared_inputs.is_none()
    }

    fn is_declared_input(&self, name: &str) -> bool {
        !self.infers_inputs() && self.resolved.inputs.contains_key(name)
    }

    fn local(&self, name: &Name) -> Option<&'a Name> {
        self.locals.iter().copied().rfind(|local| local.text == name.text)
    }

    fn definition(&mut self, index: usize, definition: &'a Definition) {
        let Name { text, span } = &definition.name;
        if self.is_declared_input(text) {
            let message = format!("`{text}` is an input, so it cannot also be defined");
            self.problems
                .push(self.formula.problem(*span, message).help("give this definition another name"));
        }
        self.resolved.meanings.insert(*span, Meaning::Definition(index));
        self.locals.clear();
        match &definition.body {
            Body::Function(parameters, _) => parameters.iter().for_each(|name| self.parameter(name)),
            Body::Unknown { by, .. } => by.iter().for_each(|name| self.group_key(name)),
            _ => {}
        }
        for expr in definition.body.expressions() {
            self.expr(expr);
        }
    }

    fn parameter(&mut self, name: &'a Name) {
        if self.local(name).is_some() {
            let message = format!("this function has two parameters called `{}`", name.text);
            self.problems.push(self.formula.problem(name.span, message));
        }
        self.introduce_local(name);
    }

    fn introduce_local(&mut self, name: &'a Name) {
        self.resolved.meanings.insert(name.span, Meaning::Local(name.span));
        self.locals.push(name);
    }

    /// A name after the `by` of an unknown.
    fn group_key(&mut self, name: &Name) {
        if self.formula.definitions.contains_key(&name.text) {
            let message =
                format!("only inputs can come after `by`, and `{}` is defined in the formula", name.text);
            self.problems.push(self.formula.problem(name.span, message));
        } else if let Some(input) = self.as_input(name) {
            self.resolved.meanings.insert(name.span, input);
        } else {
            self.report_undefined(name, Usage::Value);
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.name(name, Usage::Value),
            ExprKind::Call(call) => {
                self.name(&call.name, Usage::Called);
                if self.resolved.look_back_kind(call).is_some() {
                    with_enough_stack(|| self.look_back_arguments(call));
                    return;
                }
            }
            ExprKind::Pipeline(_, stages) => {
                for stage in stages {
                    self.name(&stage.name, Usage::Called);
                }
            }
            ExprKind::Replace(step, replacements) => {
                self.name(step, Usage::Called);
                for (name, _) in replacements {
                    self.replaced_name(name);
                }
            }
            ExprKind::Each(comprehension) => {
                with_enough_stack(|| self.comprehension(comprehension));
                return;
            }
            _ => {}
        }
        for child in expr.children() {
            with_enough_stack(|| self.expr(child));
        }
    }

    /// The first argument of `previous` or `since` is worked out separately, on the earlier rows. There an
    /// output's name stands for the value that was seen, so using it makes no circle.
    fn look_back_arguments(&mut self, call: &'a Call) {
        let Some((subject, other_arguments)) = call.arguments.split_first() else { return };
        if let Some(local) = subject.names().into_iter().find(|name| self.local(name).is_some()) {
            let message = format!(
                "`{}` looks at other rows, so it cannot use the parameter or loop variable `{}`",
                call.name.text, local.text
            );
            self.problems.push(self.formula.problem(local.span, message));
        }
        // The subject is read here only for the inputs that it names.
        if self.infers_inputs() {
            let dependencies_before = self.dependencies.len();
            self.expr(subject);
            self.dependencies.truncate(dependencies_before);
        }
        for argument in other_arguments {
            self.expr(argument);
        }
    }

    fn comprehension(&mut self, comprehension: &'a Each) {
        let locals_before = self.locals.len();
        for Loop { variable, list, filter } in &comprehension.loops {
            self.expr(list);
            self.introduce_local(variable);
            if let Some(filter) = filter {
                self.expr(filter);
            }
        }
        self.expr(&comprehension.item);
        self.locals.truncate(locals_before);
    }

    /// The input of this name. Where inputs are inferred, asking for one adds it.
    fn as_input(&mut self, name: &Name) -> Option<Meaning> {
        if self.infers_inputs() {
            self.resolved.inputs.entry(name.text.clone()).or_insert(name.span);
        }
        self.resolved.inputs.get_index_of(&name.text).map(Meaning::Input)
    }

    /// The `roll` of `damage(roll = 100)`.
    fn replaced_name(&mut self, name: &Name) {
        let meaning = match self.formula.definitions.get_index_of(&name.text) {
            Some(definition) if self.formula.has_value(&name.text) => {
                self.dependencies.push(Dependency { definition, span: name.span });
                Some(Meaning::Definition(definition))
            }
            Some(_) => None,
            None => self.as_input(name),
        };
        if let Some(meaning) = meaning {
            self.resolved.meanings.insert(name.span, meaning);
            return;
        }
        let inputs = self.declared_inputs.unwrap_or_default().iter().copied();
        let similar = closest(&name.text, inputs.chain(self.formula.steps()));
        let help = similar.map(|similar| format!("did you mean `{similar}`?"));
        let message = format!("`{}` is not an input or a step, and only those can be replaced", name.text);
        self.problems.push(self.formula.problem(name.span, message).maybe_help(help));
    }

    fn name(&mut self, name: &Name, usage: Usage) {
        if let Some(meaning) = self.meaning(name, usage) {
            self.resolved.meanings.insert(name.span, meaning);
        } else {
            self.report_undefined(name, usage);
        }
    }

    fn meaning(&mut self, name: &Name, usage: Usage) -> Option<Meaning> {
        if let Some(local) = self.local(name) {
            return Some(Meaning::Local(local.span));
        }
        if let Some(definition) = self.formula.definitions.get_index_of(&name.text) {
            // An input that is also defined has been reported already, and needs no circle reported too.
            if !self.is_declared_input(&name.text) {
                self.dependencies.push(Dependency { definition, span: name.span });
            }
            return Some(Meaning::Definition(definition));
        }
        let builtin = builtins::find(&name.text)
            .filter(|builtin| usage == Usage::Called || builtin.can_be_passed())
            .map(Meaning::Builtin);
        match usage {
            Usage::Called if self.infers_inputs() => builtin,
            Usage::Called => builtin.or_else(|| self.as_input(name)),
            // A name such as `count` or `exp` may be either, so the input is added in any case. The checker
            // switches to the input once it sees that the name is used as data.
            Usage::Value if self.infers_inputs() => {
                let input = self.as_input(name);
                builtin.or(input)
            }
            Usage::Value => self.as_input(name).or(builtin),
        }
    }

    fn report_undefined(&mut self, name: &Name, usage: Usage) {
        // Once the list of errors is full, nobody will see the help, which is slow to find.
        let is_list_full = self.problems.errors.unlisted > 0;
        let help = if is_list_full { None } else { self.help_for_undefined(name, usage) };
        let message = match builtins::find(&name.text) {
            Some(_) => format!("`{}` is not an input or a step", name.text),
            None => format!("`{}` is not defined", name.text),
        };
        self.problems.push(self.formula.problem(name.span, message).maybe_help(help));
    }

    fn help_for_undefined(&self, name: &Name, usage: Usage) -> Option<String> {
        let inputs = self.declared_inputs.unwrap_or_default();
        let mut candidates: Vec<&str> = self.locals.iter().map(|local| local.text.as_str()).collect();
        candidates.extend(inputs);
        candidates.extend(self.formula.definitions.keys().map(String::as_str).take(COMPARED_DEFINITIONS));
        let did_you_mean = |similar: &str| format!("did you mean `{similar}`?");
        if usage == Usage::Called {
            let differs_only_in_case = candidates.iter().any(|known| known.eq_ignore_ascii_case(&name.text));
            if !differs_only_in_case && let Some(help) = help_for_foreign_function(&name.text) {
                return Some(help.to_owned());
            }
            candidates.extend(BUILTINS.iter().map(|builtin| builtin.name));
            return closest(&name.text, candidates).map(did_you_mean);
        }
        let help = match (closest(&name.text, candidates), builtins::find(&name.text)) {
            (Some(similar), _) => Some(did_you_mean(similar)),
            (None, Some(builtin)) if !builtin.can_be_passed() => Some(builtin.help_for_passing()),
            _ if inputs.is_empty() => None,
            _ => Some(format!("the inputs are {}", inputs.join(", "))),
        };
        self.formula.with_help_from_context(name.span, help)
    }
}
