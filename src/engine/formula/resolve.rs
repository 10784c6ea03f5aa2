//! What each name means. This is the only place where a name is looked up.

use super::builtins::{self, BUILTINS, Builtin};
use super::builtins::{Action, Looking};
use super::load::Formula;
use super::syntax::Call;
use super::syntax::{Body, Definition, Expr, ExprKind, Name, Span};
use super::syntax::{Each, Loop};
use crate::base::names::closest;
use crate::base::problem::{Problem, Problems};
use crate::base::stack::deeper;
use crate::base::wording::{joined, shortened};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// A parameter or a comprehension's variable, by where it is introduced.
    Local(Span),
    Definition(usize),
    Input(usize),
    Builtin(&'static Builtin),
}

#[derive(Debug, Default)]
pub struct Resolved {
    /// For every name, by its span.
    pub meanings: FxHashMap<Span, Meaning>,
    /// The inputs that were declared, or else the names left undefined; each with where it first stands.
    pub inputs: IndexMap<String, Span>,
    /// Indexes of definitions, each after those that it uses.
    pub order: Vec<usize>,
    /// For each definition, whether another one uses it.
    pub used: Vec<bool>,
}

impl Resolved {
    /// Where the call is of `previous` or `since`.
    pub fn looking(&self, call: &Call) -> Option<Looking> {
        match self.meanings.get(&call.name.span)? {
            Meaning::Builtin(Builtin { action: Action::LookBack(looking), .. }) => Some(*looking),
            _ => None,
        }
    }
}

/// How a name is used, which decides between an input and a built-in that are spelt alike.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Value,
    /// Followed by brackets, or as a pipeline's stage.
    Applied,
}

struct Resolver<'a> {
    formula: &'a Formula,
    /// None where the inputs are whatever is left undefined.
    declared: Option<&'a [&'a str]>,
    locals: Vec<&'a Name>,
    /// The definitions that the one being read uses, and where.
    uses: Vec<(usize, Span)>,
    resolved: Resolved,
    problems: Problems,
}

pub fn resolve(formula: &Formula, declared: Option<&[&str]>) -> Result<Resolved, Problems> {
    let inputs =
        declared.unwrap_or_default().iter().map(|name| ((*name).to_owned(), Span::default())).collect();
    let mut resolver = Resolver {
        formula,
        declared,
        locals: Vec::new(),
        uses: Vec::new(),
        resolved: Resolved { inputs, used: vec![false; formula.definitions.len()], ..Resolved::default() },
        problems: Problems::default(),
    };
    let mut uses = Vec::new();
    for (index, definition) in formula.definitions.values().enumerate() {
        resolver.definition(index, definition);
        if !Formula::is_question(&definition.name.text) {
            for (other, _) in &resolver.uses {
                resolver.resolved.used[*other] = true;
            }
        }
        uses.push(std::mem::take(&mut resolver.uses));
    }
    let Resolver { mut resolved, mut problems, .. } = resolver;
    resolved.order = dependency_order(formula, &uses, &mut problems);
    problems.sort();
    problems.or(resolved)
}

/// A depth-first walk with a stack of its own, since steps may chain by the thousand.
fn dependency_order(formula: &Formula, uses: &[Vec<(usize, Span)>], problems: &mut Problems) -> Vec<usize> {
    const CIRCLES_LISTED: usize = 20;
    let (mut is_seen, mut is_on_path) = (vec![false; uses.len()], vec![false; uses.len()]);
    let mut order = Vec::new();
    for root in 0..uses.len() {
        if is_seen[root] {
            continue;
        }
        let mut path = vec![(root, uses[root].iter())];
        while let Some((index, rest)) = path.last_mut() {
            (is_seen[*index], is_on_path[*index]) = (true, true);
            match rest.next() {
                None => {
                    is_on_path[*index] = false;
                    order.push(*index);
                    path.pop();
                }
                Some(&(other, span))
                    if is_on_path[other] && problems.errors.listed.len() < CIRCLES_LISTED =>
                {
                    let circle = path.iter().map(|(index, _)| *index).skip_while(|index| *index != other);
                    problems.push(circle_problem(formula, circle.chain([other]), span));
                }
                Some(&(other, _)) if !is_seen[other] => path.push((other, uses[other].iter())),
                Some(_) => {}
            }
        }
    }
    order
}

fn circle_problem(formula: &Formula, circle: impl Iterator<Item = usize>, span: Span) -> Problem {
    let circle = joined(circle.map(|index| &formula.definitions[index].name.text), " -> ");
    let message = format!("`{}` depends on itself: {}", formula.text(span), shortened(&circle, 200));
    formula.problem(span, message).help("there is no recursion; `fold` repeats a function")
}

impl<'a> Resolver<'a> {
    fn is_declared(&self, name: &str) -> bool {
        self.declared.is_some() && self.resolved.inputs.contains_key(name)
    }

    fn definition(&mut self, index: usize, definition: &'a Definition) {
        let Name { text, span } = &definition.name;
        if self.is_declared(text) {
            let problem =
                self.formula.problem(*span, format!("`{text}` is an input, so it cannot also be defined"));
            self.problems.push(problem.help("give this another name"));
        }
        self.resolved.meanings.insert(*span, Meaning::Definition(index));
        self.locals.clear();
        if let Body::Function(parameters, _) = &definition.body {
            for parameter in parameters {
                if self.locals.iter().any(|local| local.text == parameter.text) {
                    let message = format!("two parameters are called `{}`", parameter.text);
                    self.problems.push(self.formula.problem(parameter.span, message));
                }
                self.introduce(parameter);
            }
        }
        if let Body::Unknown { by, .. } = &definition.body {
            by.iter().for_each(|key| self.key(key));
        }
        for expr in definition.body.expressions() {
            self.expr(expr);
        }
    }

    fn introduce(&mut self, local: &'a Name) {
        self.resolved.meanings.insert(local.span, Meaning::Local(local.span));
        self.locals.push(local);
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.name(name, Use::Value),
            ExprKind::Call(call) => {
                self.name(&call.name, Use::Applied);
                if self.resolved.looking(call).is_some() {
                    return deeper(|| self.look_back(call));
                }
            }

            ExprKind::Pipeline(_, stages) => {
                stages.iter().for_each(|stage| self.name(&stage.name, Use::Applied))
            }
            ExprKind::Replace(step, replacements) => {
                self.name(step, Use::Applied);
                replacements.iter().for_each(|(name, _)| self.replaced(name));
            }
            ExprKind::Each(each) => return deeper(|| self.each(each)),
            _ => {}
        }
        for child in expr.children() {
            deeper(|| self.expr(child));
        }
    }

    /// The first argument is worked out apart, on the earlier rows, where an output is the value seen. So it
    /// makes no circle, and is looked at here only to infer inputs.
    fn look_back(&mut self, call: &'a Call) {
        let Some((subject, rest)) = call.arguments.split_first() else { return };
        if let Some(local) =
            subject.names().into_iter().find(|name| self.locals.iter().any(|local| local.text == name.text))
        {
            let message = format!(
                "`{}` looks at other rows, so it cannot use the parameter or loop variable `{}`",
                call.name.text, local.text
            );
            self.problems.push(self.formula.problem(local.span, message));
        }
        if self.declared.is_none() {
            let uses = self.uses.len();
            self.expr(subject);
            self.uses.truncate(uses);
        }
        rest.iter().for_each(|argument| self.expr(argument));
    }

    /// What tells an unknown's groups apart.
    fn key(&mut self, name: &Name) {
        if self.formula.definitions.contains_key(&name.text) {
            let message = format!("`{}` is defined here, and only an input can tell groups apart", name.text);
            return self.problems.push(self.formula.problem(name.span, message));
        }
        match self.input(name) {
            Some(input) => _ = self.resolved.meanings.insert(name.span, input),
            None => self.undefined(name, Use::Value),
        }
    }

    fn each(&mut self, each: &'a Each) {
        let outer = self.locals.len();
        for Loop { variable, list, filter } in &each.loops {
            self.expr(list);
            self.introduce(variable);
            if let Some(filter) = filter {
                self.expr(filter);
            }
        }
        self.expr(&each.item);
        self.locals.truncate(outer);
    }

    /// With no config, a name becomes an input by being used as one.
    fn input(&mut self, name: &Name) -> Option<Meaning> {
        if self.declared.is_none() {
            self.resolved.inputs.entry(name.text.clone()).or_insert(name.span);
        }
        self.resolved.inputs.get_index_of(&name.text).map(Meaning::Input)
    }

    fn replaced(&mut self, name: &Name) {
        if self.formula.has_value(&name.text) {
            let index = self.formula.definitions.get_index_of(&name.text).unwrap_or_default();
            self.uses.push((index, name.span));
            self.resolved.meanings.insert(name.span, Meaning::Definition(index));
            return;
        }
        if !self.formula.definitions.contains_key(&name.text)
            && let Some(input) = self.input(name)
        {
            self.resolved.meanings.insert(name.span, input);
            return;
        }
        let near = closest(
            &name.text,
            self.declared.unwrap_or_default().iter().copied().chain(self.formula.steps()),
        );
        let message = format!("`{}` is not an input or a step, and only those can be replaced", name.text);
        let help = near.map(|near| format!("did you mean `{near}`?"));
        self.problems.push(self.formula.problem(name.span, message).maybe_help(help));
    }

    fn name(&mut self, name: &Name, how: Use) {
        match self.meaning(name, how) {
            Some(meaning) => _ = self.resolved.meanings.insert(name.span, meaning),
            None => self.undefined(name, how),
        }
    }

    fn meaning(&mut self, name: &Name, how: Use) -> Option<Meaning> {
        if let Some(local) = self.locals.iter().rfind(|local| local.text == name.text) {
            return Some(Meaning::Local(local.span));
        }
        if let Some(index) = self.formula.definitions.get_index_of(&name.text) {
            // An input that is defined too has been reported, and needs no circle on top of that.
            if !self.is_declared(&name.text) {
                self.uses.push((index, name.span));
            }
            return Some(Meaning::Definition(index));
        }
        let builtin = builtins::find(&name.text).map(Meaning::Builtin);
        match (how, self.declared) {
            (Use::Value, _) if builtins::find(&name.text).is_some_and(|builtin| !builtin.can_be_passed()) => {
                self.input(name)
            }
            (Use::Value, Some(_)) => self.input(name).or(builtin),
            // `count` or `exp` may be either. The checker takes it for the input once it is used as a value.
            (Use::Value, None) => builtin.or(self.input(name)),
            (Use::Applied, Some(_)) => builtin.or_else(|| self.input(name)),
            (Use::Applied, None) => builtin,
        }
    }

    fn undefined(&mut self, name: &Name, how: Use) {
        const COMPARED_DEFINITIONS: usize = 2000;
        let problem = self.formula.problem(name.span, format!("`{}` is not defined", name.text));
        if self.problems.errors.unlisted > 0 {
            return self.problems.push(problem);
        }
        let inputs = self.declared.unwrap_or_default();
        let mut known: Vec<&str> = self.locals.iter().map(|local| local.text.as_str()).collect();
        known.extend(inputs);
        known.extend(self.formula.definitions.keys().map(String::as_str).take(COMPARED_DEFINITIONS));
        if how == Use::Applied {
            known.extend(BUILTINS.iter().map(|builtin| builtin.name));
        }
        let help = match closest(&name.text, known) {
            Some(near) => Some(format!("did you mean `{near}`?")),
            None if how == Use::Value && !inputs.is_empty() => {
                Some(format!("the inputs are {}", inputs.join(", ")))
            }
            None => None,
        };
        self.problems.push(problem.maybe_help(help));
    }
}
