//! Runs a block's stages one after another, and counts the work that they take.

use super::progress::{Caveats, Progress};
use super::stages::{Stage, StageSource, Stages};
use super::table::{Merging, Pairs, States};
use super::weights::{Stop, Weights};
use crate::base::stack::with_enough_stack;
use crate::formula::builtins::Law;
use crate::formula::ir::{Block, OpId};
use crate::formula::lanes::{Lanes, Limit};
use crate::formula::run::machine::{Settings, WorkDone, run_without_draws};
use std::sync::Arc;

/// What it costs to start a stage or a round of a loop, in operations on one lane.
pub(super) const STARTING_COST: u64 = 50;

/// A block's arguments. One that it does not read may be None.
pub(super) type Arguments = Vec<Option<Arc<Lanes>>>;

/// Whether a last draw may be left open.
#[derive(Clone, Copy)]
pub(in crate::formula::run) enum MayStayOpen {
    Never,
    OnlyForAny,
    Always,
}

impl MayStayOpen {
    fn allows(self, law: Law) -> bool {
        match self {
            Self::Never => false,
            Self::OnlyForAny => law == Law::Any,
            Self::Always => true,
        }
    }
}

/// Which block is being run.
#[derive(Clone, Copy)]
pub(in crate::formula::run) enum Level {
    /// The program's own block. Nothing follows its last stage, so equal outcomes need not be merged there.
    Outermost(MayStayOpen),
    /// The body of a loop or a mean.
    Body,
}

pub(in crate::formula::run) struct StageRunner {
    pub(super) settings: Settings,
    /// The most that `work` may come to.
    allowance: u64,
    /// The operations so far, each on one lane.
    pub work: u64,
    /// This is in the units of `Block::effort`.
    pub effort_on_big_numbers: u64,
    /// The operation that draws in the present stage of the outermost block.
    pub(super) outermost_op: OpId,
}

impl StageRunner {
    pub fn new(settings: Settings, allowance: u64) -> Self {
        Self { settings, allowance, work: 0, effort_on_big_numbers: 0, outermost_op: 0 }
    }

    /// Runs all the stages. In the end, the columns of the states are the block's results.
    pub fn run<W: Weights>(
        &mut self,
        stages: &Stages,
        arguments: &[Option<Arc<Lanes>>],
        case_count: usize,
        level: Level,
    ) -> Result<Progress<W>, Stop> {
        let stage_count = stages.stages.len();
        self.spend(
            case_count as u64 * stages.before_draws.operation_count
                + STARTING_COST * (1 + stage_count as u64),
        )?;
        let mut progress = Progress {
            before_draws: self.compute(&stages.before_draws, arguments, case_count)?,
            states: States::certain(case_count, Vec::new()),
            caveats: vec![Caveats::default(); case_count],
            open_draw: None,
        };
        for (index, stage) in stages.stages.iter().enumerate() {
            let mut merging = if stage.forgets_a_value { Merging::Always } else { Merging::OnlyIfLarge };
            let mut may_stay_open = MayStayOpen::Never;
            if let Level::Outermost(last_may_stay_open) = level {
                self.outermost_op = stage.op;
                if index + 1 == stage_count {
                    merging = Merging::OnlyIfLarge;
                    may_stay_open = last_may_stay_open;
                }
            }
            match &stage.source {
                StageSource::Draw(draw) => {
                    // The test of odds takes open successes for so many tries, which holds only if nothing else
                    // was drawn.
                    let is_later_successes = draw.law == Law::Successes && index > 0;
                    let may_stay_open = may_stay_open.allows(draw.law) && !is_later_successes;
                    self.run_draw_stage(&mut progress, stage, draw, merging, may_stay_open)?;
                }
                StageSource::Loop(drawing_loop) => {
                    with_enough_stack(|| self.run_loop_stage(&mut progress, stage, drawing_loop, merging))?;
                }
            }
        }
        let state_count = progress.states.len();
        progress.states.columns =
            stages.results.iter().map(|location| progress.column(*location).widened(state_count)).collect();
        Ok(progress)
    }

    /// Counts work. That is done before the work itself, so that a refusal is quick.
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Stop> {
        match self.work.checked_add(work) {
            Some(total) if total <= self.allowance => self.work = total,
            _ => return Err(Stop::OverLimit(Limit::OperationsOverDraws)),
        }
        Ok(())
    }

    /// Counts the work of making a next state from each of so many pairs of a state and an outcome.
    pub(super) fn spend_on_pairs(&mut self, pair_count: u64, stage: &Stage) -> Result<(), Stop> {
        self.spend(pair_count.saturating_mul(1 + stage.next_state.operation_count))
    }

    /// Runs a block that draws nothing. The caller has counted its own operations, but not those of its loops.
    fn compute(
        &mut self,
        block: &Block,
        arguments: &[Option<Arc<Lanes>>],
        lane_count: usize,
    ) -> Result<Vec<Arc<Lanes>>, Stop> {
        let settings = Settings { allowance_for_means: self.allowance - self.work, ..self.settings };
        let mut work = WorkDone::default();
        let results = run_without_draws(settings, block, arguments, lane_count, &mut work);
        self.effort_on_big_numbers += work.on_big_numbers;
        self.spend(work.in_loops.saturating_add(work.in_means))?;
        Ok(results)
    }

    /// The columns of the next states, with a lane for each pair of a state and a lane of `drawn`.
    pub(super) fn next_columns<W>(
        &mut self,
        progress: &Progress<W>,
        stage: &Stage,
        drawn: &Lanes,
        pairs: &Pairs,
    ) -> Result<Vec<Lanes>, Stop> {
        let before_draws = &progress.before_draws;
        let state = &progress.states.columns;
        let cases = progress.states.cases_of(&pairs.left);
        let mut arguments: Arguments = vec![None; before_draws.len() + state.len() + 1];
        for index in stage.next_state.arguments() {
            arguments[index] = Some(if let Some(by_case) = before_draws.get(index) {
                if by_case.len() == 1 { by_case.clone() } else { Arc::new(by_case.gather(&cases)) }
            } else if let Some(by_state) = state.get(index - before_draws.len()) {
                Arc::new(by_state.gather_unless_single(&pairs.left))
            } else {
                Arc::new(drawn.gather_unless_single(&pairs.right))
            });
        }
        let results = self.compute(&stage.next_state, &arguments, cases.len())?;
        // A result may be one of the arguments, which then need not be copied.
        drop(arguments);
        Ok(results.into_iter().map(Arc::unwrap_or_clone).collect())
    }
}
