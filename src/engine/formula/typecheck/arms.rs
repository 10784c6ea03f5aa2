//! The arms of a `match` that can never be reached.

use crate::base::limits::OPERATIONS;
use crate::base::names::fold_text;
use crate::formula::syntax::{Arm, Expr, ExprKind};
use crate::number::{Number, Steps};
use crate::schema::{Cell, Choices};
use rustc_hash::FxHashSet;

/// A longer range is not followed value by value.
const LONGEST_RANGE: u64 = 10_000;

/// The values of a pattern that is written out in full.
fn values_of(pattern: &Expr) -> Option<Vec<Choices>> {
    let single = |cell| Some(vec![Choices::Listed(vec![cell])]);
    match &pattern.kind {
        ExprKind::Text(text) => single(Cell::Text(fold_text(text).into())),
        ExprKind::Bool(flag) => single(Cell::Bool(*flag)),
        ExprKind::List(items) => Some(items.iter().map(values_of).collect::<Option<Vec<_>>>()?.concat()),
        ExprKind::Range { low, high, step } => {
            let step = step.as_ref().map_or(Some(Number::ONE), |step| step.literal_number())?;
            Some(vec![Choices::Steps(Steps::new(&low.literal_number()?, &high.literal_number()?, &step)?)])
        }
        _ => single(Cell::Number(pattern.literal_number()?)),
    }
}

/// What the arms so far have taken.
#[derive(Default)]
struct Taken {
    values: FxHashSet<Cell>,
    long_ranges: Vec<Choices>,
}

impl Taken {
    fn covers(&self, choices: &Choices) -> bool {
        let has = |cell: &Cell| {
            self.values.contains(cell) || self.long_ranges.iter().any(|range| range.position(cell).is_some())
        };
        self.long_ranges.contains(choices)
            || (choices.count() <= LONGEST_RANGE && choices.all().all(|cell| has(&cell)))
    }

    fn add(&mut self, choices: Choices) {
        if choices.count() <= LONGEST_RANGE && self.values.len() < OPERATIONS as usize {
            self.values.extend(choices.all());
        } else {
            self.long_ranges.push(choices);
        }
    }
}

pub(super) fn unreachable_arms(arms: &[Arm]) -> Vec<&Arm> {
    let (mut taken, mut unreachable) = (Taken::default(), Vec::new());
    for arm in arms.iter().filter(|arm| !arm.patterns.is_empty()) {
        let patterns: Vec<Option<Vec<Choices>>> = arm.patterns.iter().map(values_of).collect();
        if patterns
            .iter()
            .all(|values| values.as_ref().is_some_and(|all| all.iter().all(|own| taken.covers(own))))
        {
            unreachable.push(arm);
        }
        for choices in patterns.into_iter().flatten().flatten() {
            taken.add(choices);
        }
    }
    unreachable
}
