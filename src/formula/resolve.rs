//! Names: each is defined, nothing depends on itself, and the definitions have an order.

use super::builtins::{self, BUILTINS};
use super::syntax::{Body, Definition, Expr, ExprKind, Name, Span};
use super::{Formula, deeper};
use crate::base::names::closest;
use crate::base::problem::Problems;
use crate::base::wording::{joined, shortened};
use indexmap::IndexMap;

pub(crate) struct Resolved {
    /// Indexes of definitions, each after those that it uses.
    pub order: Vec<usize>,
    /// For each definition, whether it reaches an `any`.
    pub draws: Vec<bool>,
    /// For each definition, whether another one uses it.
    pub used: Vec<bool>,
    /// Names with no definition, and where each first stands.
    pub undefined: IndexMap<String, Span>,
}

struct Walk<'a> {
    formula: &'a Formula,
    /// None where the inputs are whatever is left undefined.
    inputs: Option<&'a [&'a str]>,
    locals: Vec<&'a str>,
    uses: Vec<(usize, Span)>,
    draws: bool,
    undefined: IndexMap<String, Span>,
    problems: Problems,
}

pub(crate) fn resolve(formula: &Formula, inputs: Option<&[&str]>) -> Result<Resolved, Problems> {
    let (locals, uses, undefined, problems) = Default::default();
    let mut walk = Walk { formula, inputs, locals, uses, draws: false, undefined, problems };
    let (mut uses, mut draws) = (Vec::new(), Vec::new());
    for definition in formula.definitions.values() {
        walk.definition(definition);
        uses.push(std::mem::take(&mut walk.uses));
        draws.push(std::mem::take(&mut walk.draws));
    }
    let order = order(formula, &uses, &mut walk.problems);
    let mut used = vec![false; uses.len()];
    for &index in &order {
        draws[index] |= uses[index].iter().any(|(other, _)| draws[*other]);
        if formula.definitions[index].name.text != Formula::CONDITION {
            uses[index].iter().for_each(|(other, _)| used[*other] = true);
        }
    }
    walk.problems.sort();
    walk.problems.or(Resolved { order, draws, used, undefined: walk.undefined })
}

fn order(formula: &Formula, uses: &[Vec<(usize, Span)>], problems: &mut Problems) -> Vec<usize> {
    let (mut seen, mut open) = (vec![false; uses.len()], vec![false; uses.len()]);
    let mut order = Vec::new();
    for root in 0..uses.len() {
        let mut path = if seen[root] { continue } else { vec![(root, 0)] };
        while let Some((index, next)) = path.last_mut() {
            (seen[*index], open[*index]) = (true, true);
            *next += 1;
            match uses[*index].get(*next - 1) {
                None => {
                    open[*index] = false;
                    order.push(*index);
                    path.pop();
                }
                Some((other, span)) if open[*other] && problems.errors.listed.len() < 20 => {
                    let circle = path
                        .iter()
                        .map(|(index, _)| index)
                        .skip_while(|index| *index != other)
                        .chain([other]);
                    let circle = joined(circle.map(|index| &formula.definitions[*index].name.text), " -> ");
                    let message =
                        format!("`{}` depends on itself: {}", formula.text(*span), shortened(&circle, 200));
                    problems.push(
                        formula
                            .problem(*span, message)
                            .help("there is no recursion; `fold` repeats a function"),
                    );
                }
                Some((other, _)) if !seen[*other] => path.push((*other, 0)),
                Some(_) => {}
            }
        }
    }
    order
}

impl<'a> Walk<'a> {
    fn definition(&mut self, definition: &'a Definition) {
        let Name { text, span } = &definition.name;
        if self.inputs.is_some_and(|inputs| inputs.contains(&text.as_str())) {
            let problem =
                self.formula.problem(*span, format!("`{text}` is an input, so it cannot also be defined"));
            self.problems.push(problem.help("give this another name"));
        }
        self.locals.clear();
        match &definition.body {
            Body::Step(value) => self.expr(value),
            Body::Function(parameters, value) => {
                for Name { text, span } in parameters {
                    if self.locals.contains(&text.as_str()) {
                        self.problems
                            .push(self.formula.problem(*span, format!("two parameters are called `{text}`")));
                    }
                    self.locals.push(text);
                }
                self.expr(value);
            }
            Body::Param { value, choices } => {
                std::iter::once(value).chain(choices).for_each(|expr| self.expr(expr))
            }
            Body::Table { .. } => {}
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.name(name, expr.span, true),
            ExprKind::Call(call) => self.name(&call.name.text, call.name.span, false),
            ExprKind::Row(name, _) => self.name(&name.text, name.span, false),
            ExprKind::Pipeline(_, stages) => {
                stages.iter().for_each(|stage| self.name(&stage.name.text, stage.name.span, false))
            }
            ExprKind::Replace(step, replaced) => {
                self.name(&step.text, step.span, false);
                replaced.iter().for_each(|(input, _)| self.replaced_input(input));
            }
            ExprKind::Each(each) => {
                deeper(|| self.expr(&each.list));
                self.locals.push(&each.variable.text);
                std::iter::once(&each.item).chain(&each.filter).for_each(|expr| deeper(|| self.expr(expr)));
                self.locals.pop();
                return;
            }
            _ => {}
        }
        expr.children().into_iter().for_each(|child| deeper(|| self.expr(child)));
    }

    fn replaced_input(&mut self, Name { text, span }: &Name) {
        let is_input = self
            .inputs
            .map_or(!self.formula.definitions.contains_key(text), |inputs| inputs.contains(&text.as_str()));
        if !is_input {
            let near = closest(text, self.inputs.unwrap_or_default().iter().copied());
            let problem = self
                .formula
                .problem(*span, format!("`{text}` is not an input, and only inputs can be replaced"));
            self.problems.push(problem.maybe_help(near.map(|near| format!("did you mean `{near}`?"))));
        } else if self.inputs.is_none() {
            self.undefined.entry(text.clone()).or_insert(*span);
        }
    }

    fn name(&mut self, name: &str, span: Span, may_be_input: bool) {
        if self.locals.contains(&name)
            || self.inputs.is_some_and(|inputs| inputs.contains(&name) && may_be_input)
        {
            return;
        }
        if let Some(index) = self.formula.definitions.get_index_of(name) {
            return self.uses.push((index, span));
        }
        let is_builtin = builtins::find(name).is_some();
        self.draws |= name == "any";
        if may_be_input && self.inputs.is_none() {
            // Even a built-in's name: `count` or `exp` may be an input. Its use will tell.
            self.undefined.entry(name.to_owned()).or_insert(span);
        } else if !is_builtin && !self.inputs.is_some_and(|inputs| inputs.contains(&name)) {
            let defined = self.formula.definitions.keys().map(String::as_str).take(2000);
            let own = self.locals.iter().chain(self.inputs.unwrap_or_default()).copied().chain(defined);
            let builtins = BUILTINS.iter().map(|builtin| builtin.name).filter(|_| !may_be_input);
            let is_listed = self.problems.errors.unlisted == 0;
            let near = is_listed.then(|| closest(name, own.chain(builtins))).flatten();
            let help = match (near, self.inputs) {
                (Some(near), _) => Some(format!("did you mean `{near}`?")),
                (None, Some(inputs @ [_, ..])) if may_be_input => {
                    Some(format!("the inputs are {}", inputs.join(", ")))
                }
                (None, _) => None,
            };
            self.problems
                .push(self.formula.problem(span, format!("`{name}` is not defined")).maybe_help(help));
        }
    }
}
