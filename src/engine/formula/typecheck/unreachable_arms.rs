//! Finds the arms of a `match` whose values are all taken by earlier arms.

use crate::base::limits::MAX_OPERATIONS;
use crate::base::names::fold_text;
use crate::formula::syntax::{Arm, Expr, ExprKind};
use crate::number::{Number, Steps};
use crate::schema::{Cell, Choices};
use rustc_hash::FxHashSet;

/// A longer range is not gone through value by value.
const LONGEST_RANGE: u64 = 10_000;

pub(super) fn unreachable_arms(arms: &[Arm]) -> Vec<&Arm> {
    let mut taken = TakenValues::default();
    let mut unreachable = Vec::new();
    for arm in arms.iter().filter(|arm| !arm.patterns.is_empty()) {
        let patterns: Vec<Option<Vec<Choices>>> = arm.patterns.iter().map(literal_values).collect();
        let are_all_literal = patterns.iter().all(Option::is_some);
        let values: Vec<Choices> = patterns.into_iter().flatten().flatten().collect();
        if are_all_literal && values.iter().all(|choices| taken.covers(choices)) {
            unreachable.push(arm);
        }
        for choices in values {
            taken.add(choices);
        }
    }
    unreachable
}

/// The values that a pattern takes, if it is made only of literals.
fn literal_values(pattern: &Expr) -> Option<Vec<Choices>> {
    let single = |cell| Some(vec![Choices::Listed(vec![cell])]);
    match &pattern.kind {
        ExprKind::Text(text) => single(Cell::Text(fold_text(text).into())),
        ExprKind::Bool(flag) => single(Cell::Bool(*flag)),
        ExprKind::List(items) => Some(items.iter().map(literal_values).collect::<Option<Vec<_>>>()?.concat()),
        ExprKind::Range { low, high, step } => {
            let step = match step {
                Some(step) => step.literal_number()?,
                None => Number::ONE,
            };
            let steps = Steps::new(&low.literal_number()?, &high.literal_number()?, &step)?;
            Some(vec![Choices::Steps(steps)])
        }
        _ => single(Cell::Number(pattern.literal_number()?)),
    }
}

/// The values that the arms so far have taken.
#[derive(Default)]
struct TakenValues {
    values: FxHashSet<Cell>,
    long_ranges: Vec<Choices>,
}

impl TakenValues {
    fn contains(&self, cell: &Cell) -> bool {
        self.values.contains(cell) || self.long_ranges.iter().any(|range| range.position(cell).is_some())
    }

    fn covers(&self, choices: &Choices) -> bool {
        self.long_ranges.contains(choices)
            || (choices.count() <= LONGEST_RANGE && choices.all().all(|cell| self.contains(&cell)))
    }

    fn add(&mut self, choices: Choices) {
        if choices.count() <= LONGEST_RANGE && self.values.len() < MAX_OPERATIONS as usize {
            self.values.extend(choices.all());
        } else {
            self.long_ranges.push(choices);
        }
    }
}
