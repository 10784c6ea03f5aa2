//! Giving some parts of a formula steps of their own, such as `crit_factor = if crit then 1.5 else 1`.

use super::syntax::{SyntaxBuilder, variable};
use crate::tree::{Op, Tree};
use engine::base::names::fold_name;
use engine::formula::syntax::{Expr, ExprKind};

/// An expression with more characters than this has its inner roundings and limits named.
const LONGEST_LINE: usize = 48;
/// Such a part gets a name only if it has at least this many nodes, and leaves at least as many behind.
const FEWEST_NODES: usize = 4;

pub struct NewStep {
    pub name: String,
    pub value: Expr,
}

pub struct StepWriter<'a> {
    syntax: SyntaxBuilder<'a>,
    /// The names that a new step must not have.
    taken_names: Vec<String>,
    /// Each comes after the steps that it uses.
    pub new_steps: Vec<NewStep>,
}

impl<'a> StepWriter<'a> {
    pub fn new(syntax: SyntaxBuilder<'a>, taken_names: Vec<String>) -> Self {
        Self { syntax, taken_names, new_steps: Vec::new() }
    }

    /// The tree's expression, once its branches, its draws, and if need be its inner roundings have steps of their own.
    pub fn expr(&mut self, tree: &Tree) -> Expr {
        self.name_parts(tree, &|part| {
            matches!(part.op, Op::Choice(_) | Op::Threshold(_)) || part.op.is_draw()
        });
        if is_long(&self.syntax.expr(tree)) {
            let sizes = FEWEST_NODES..=tree.size().saturating_sub(FEWEST_NODES);
            self.name_parts(tree, &|part| {
                matches!(part.op, Op::Round(_) | Op::Min | Op::Max) && sizes.contains(&part.size())
            });
        }
        self.syntax.expr(tree)
    }

    fn name_parts(&mut self, tree: &Tree, deserves_a_name: &dyn Fn(&Tree) -> bool) {
        for part in &tree.parts {
            if self.syntax.known_expr(part).is_some() {
                continue;
            }
            let is_else_if = matches!((tree.op, part.op), (Op::Threshold(_), Op::Threshold(_)));
            // `round(x, 2)` is written as a whole, so its rounding cannot be a step.
            let is_rounded_to_places = super::syntax::places_of(tree).is_some();
            if deserves_a_name(part) && !is_else_if && !is_rounded_to_places {
                self.add_step(part, tree.op);
            } else {
                self.name_parts(part, deserves_a_name);
            }
        }
    }

    fn add_step(&mut self, part: &Tree, parent: Op) {
        let value = self.expr(part);
        let name = untaken(&self.name_for(part, parent), &self.taken_names);
        self.syntax.known_trees.push((part.clone(), variable(&name)));
        self.taken_names.push(name.clone());
        self.new_steps.push(NewStep { name, value });
    }

    /// A step is named after its role, and after the input that it depends on if there is just one.
    fn name_for(&self, part: &Tree, parent: Op) -> String {
        let heading = match (part.op, &part.columns()[..]) {
            (Op::Choice(column), _) | (_, &[column]) => Some(&self.syntax.columns.headings[column]),
            _ => None,
        };
        let input = heading.filter(|heading| heading.input().is_some());
        let role = match (part.op, parent) {
            (Op::Roll(..) | Op::Dice(..) | Op::RollBetween(_), _) => return "roll".to_owned(),
            (Op::Happens(_) | Op::HappensWith(_), _) => return "luck".to_owned(),
            (Op::Choice(_) | Op::Threshold(_), Op::Product) => "factor",
            (Op::Choice(_) | Op::Threshold(_), Op::Sum) => "bonus",
            (Op::Choice(_) | Op::Threshold(_), Op::Round(_)) => return "unrounded".to_owned(),
            _ if input.is_some() => "part",
            _ => "subtotal",
        };
        match input {
            Some(heading) => format!("{}_{role}", heading.text),
            None => role.to_owned(),
        }
    }
}

/// The name itself if it is free, and otherwise with the first number that makes it so.
pub fn untaken(wanted: &str, taken_names: &[String]) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while taken_names.iter().any(|taken| fold_name(taken) == fold_name(&name)) {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name
}

/// A `match` is read arm by arm, so only the length of each arm counts.
fn is_long(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Match(_, arms) => arms.iter().any(|arm| is_long(&arm.value)),
        _ => expr.to_string().len() > LONGEST_LINE,
    }
}
