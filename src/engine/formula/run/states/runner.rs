//! What a run of stages keeps: the rules, and the work that it may still do.

use super::table::{Pairs, Pile, SLICE, States};
use super::weights::{Stop, Weights};
use crate::formula::ir::{Block, Id};
use crate::formula::lanes::{Lanes, Limit};
use crate::formula::run::machine::{Rules, Spent, run_plainly};
use std::ops::Range;
use std::sync::Arc;

/// A block's arguments; none for those that it does not read.
pub(in crate::formula::run) type Arguments = Vec<Option<Arc<Lanes>>>;

pub(in crate::formula::run) struct Runner {
    pub(super) rules: Rules,
    allowance: u64,
    /// Operations on one lane each.
    pub work: u64,
    pub on_big_numbers: u64,
    /// The outermost stage's operation.
    pub(super) outermost: Id,
}

impl Runner {
    pub fn new(rules: Rules, allowance: u64) -> Self {
        Self { rules, allowance, work: 0, on_big_numbers: 0, outermost: 0 }
    }

    /// Work is paid for before it is done, so that a refusal is quick.
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Stop> {
        let total = self.work.checked_add(work).filter(|total| *total <= self.allowance);
        self.work = total.ok_or(Stop::Past(Limit::OperationsOverDraws))?;
        Ok(())
    }

    /// Runs a block that draws nothing, and whose own operations have been paid for.
    pub(super) fn compute(
        &mut self,
        block: &Block,
        arguments: &[Option<Arc<Lanes>>],
        lanes: usize,
    ) -> Result<Vec<Arc<Lanes>>, Stop> {
        let (rules, mut spent) =
            (Rules { for_means: self.allowance - self.work, ..self.rules }, Spent::default());
        let results = run_plainly(rules, block, arguments, lanes, &mut spent);
        self.on_big_numbers += spent.on_big_numbers;
        self.spend(spent.in_loops.saturating_add(spent.in_means))?;
        Ok(results)
    }

    /// Pairs each of these lanes on the left with its stretch of lanes on the right, and piles up the
    /// states that `columns` makes of the pairs.
    pub(super) fn pair_up<W: Weights>(
        &mut self,
        tables: [&States<W>; 2],
        partners: impl Iterator<Item = (usize, Range<usize>)>,
        pile: &mut Pile<W>,
        mut columns: impl FnMut(&mut Self, &Pairs) -> Result<Vec<Lanes>, Stop>,
    ) -> Result<(), Stop> {
        let (mut partners, mut pairs) = (partners.peekable(), Pairs::default());
        while let Some((lane, stretch)) = partners.next() {
            pairs.left.resize(pairs.left.len() + stretch.len(), lane as u32);
            pairs.right.extend(stretch.start as u32..stretch.end as u32);
            if pairs.left.len() >= SLICE || partners.peek().is_none() {
                pile.push(States::of_pairs(tables, &pairs, columns(self, &pairs)?, pile.merges)?)?;
                pairs.left.clear();
                pairs.right.clear();
            }
        }
        Ok(())
    }
}
