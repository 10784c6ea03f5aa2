//! Runs a stage that is a single draw. Every state meets every outcome of the draw.

use super::progress::{Caveats, OpenDraw, Progress};
use super::runner::StageRunner;
use super::stages::Stage;
use super::table::{Merging, Pairs, STATES_PER_SLICE, States, StatesBuilder, for_slices_of_pairs};
use super::weights::{Stop, Weights};
use crate::base::limits::MAX_DRAWS;
use crate::formula::builtins::Law;
use crate::formula::ir::Draw;
use crate::formula::lanes::{DrawOptions, LaneOptions, Lanes, Limit, Pick};
use crate::formula::run::chooser::DrawSite;
use crate::formula::run::machine::is_skipped;
use std::ops::Range;

/// A last draw is left open only if no case has more states than this, since their ranges of values may overlap.
const MOST_STATES_BEFORE_OPEN_DRAW: usize = 1000;
/// What each weight or rate costs, in the units of `Block::effort`. They are fractions, which are slow.
const EFFORT_PER_FRACTION: u64 = 2000;
/// The options of a draw in a branch that is not taken.
static NOT_DRAWN: DrawOptions = DrawOptions::Wholes { first: 0, count: 1 };

/// A stage's draw, with a lane for each state.
struct StageDraw<'a> {
    options: LaneOptions<'a>,
    guard: &'a Lanes,
    site: DrawSite,
}

/// The outcomes of a draw for some of the states.
struct DrawOutcomes<W> {
    /// Its one column holds the values drawn. It has no cases.
    table: States<W>,
    /// For each of those states, the lanes of the table that are its outcomes.
    ranges: Vec<Range<usize>>,
}

impl StageDraw<'_> {
    fn options_of(&self, lane: usize) -> &DrawOptions {
        if is_skipped(self.guard, lane) { &NOT_DRAWN } else { self.options.get(lane) }
    }

    fn outcome_count(&self, lane: usize) -> u64 {
        let choices = self.options_of(lane).choices_to_try();
        choices.end - choices.start
    }

    fn fraction_count(&self) -> u64 {
        let fractions_in = |options: &DrawOptions| match options {
            DrawOptions::Weighted(items) => items.len() as u64,
            DrawOptions::Successes { .. } => 1,
            _ => 0,
        };
        self.options.by_lane.iter().map(fractions_in).sum()
    }

    fn can_stay_open(&self, cases: &[u32]) -> bool {
        let is_consecutive =
            |options: &DrawOptions| options.first_and_last().is_some() || options.fault().is_some();
        self.options.law != Law::Happens
            && self.options.by_lane.iter().all(is_consecutive)
            && cases.chunk_by(|a, b| a == b).all(|states| states.len() <= MOST_STATES_BEFORE_OPEN_DRAW)
    }

    /// Notes each case's caveats, and returns how many outcomes all the states have between them.
    fn survey<W>(&self, progress: &mut Progress<W>, stays_open: bool) -> Result<u64, Stop> {
        let law = self.options.law;
        let mut total: u64 = 0;
        for (lane, case) in progress.states.cases.iter().enumerate() {
            let outcome_count = self.outcome_count(lane);
            if outcome_count > MAX_DRAWS && !(stays_open && law == Law::Successes) {
                return Err(Stop::OverLimit(Limit::ValuesOfOneDraw));
            }
            progress.caveats[*case as usize].add(Caveats {
                has_any: law == Law::Any && outcome_count > 1,
                skips_unlikely_values: !stays_open && outcome_count < self.options_of(lane).count(),
            });
            total = total.saturating_add(outcome_count);
        }
        Ok(total)
    }

    /// The states from `first` on whose outcomes together make about one slice.
    fn next_slice(&self, first: usize, state_count: usize) -> Range<usize> {
        let mut end = first;
        let mut outcome_count = 0;
        while end < state_count && outcome_count < STATES_PER_SLICE as u64 {
            outcome_count += self.outcome_count(end);
            end += 1;
        }
        first..end
    }

    fn outcomes<W: Weights>(&self, lanes: Range<usize>) -> Result<DrawOutcomes<W>, Stop> {
        let mut listed_options = Vec::new();
        let mut picks = Vec::new();
        let mut add_outcomes = |lane: usize| {
            let options = self.options_of(lane);
            let start = picks.len();
            listed_options.push(options);
            picks.extend(options.choices_to_try().map(|choice| Pick { lane: lane as u32, choice }));
            start..picks.len()
        };
        // The lanes that make no draw share their one outcome. The others share theirs too, if all have the same
        // options.
        let mut when_skipped = None;
        let mut when_drawn = None;
        let mut ranges = Vec::new();
        for lane in lanes {
            ranges.push(if is_skipped(self.guard, lane) {
                when_skipped.get_or_insert_with(|| add_outcomes(lane)).clone()
            } else if self.options.by_lane.len() == 1 {
                when_drawn.get_or_insert_with(|| add_outcomes(lane)).clone()
            } else {
                add_outcomes(lane)
            });
        }
        let weights = W::of_choices(&listed_options, self.options.law, self.site)?;
        let table = States { cases: Vec::new(), columns: vec![self.options.values(&picks)], weights };
        Ok(DrawOutcomes { table, ranges })
    }
}

impl StageRunner {
    pub(super) fn run_draw_stage<W: Weights>(
        &mut self,
        progress: &mut Progress<W>,
        stage: &Stage,
        draw: &Draw,
        merging: Merging,
        may_stay_open: bool,
    ) -> Result<(), Stop> {
        let arguments = progress.arguments_of(stage);
        let after_guard: Vec<&Lanes> = arguments[1..].iter().collect();
        let stage_draw = StageDraw {
            options: LaneOptions::new(draw.law, &after_guard, self.settings.model, stage.origin),
            guard: &arguments[0],
            site: DrawSite::new(self.outermost_op, draw),
        };
        self.effort_on_big_numbers += EFFORT_PER_FRACTION * stage_draw.fraction_count();

        let stays_open = may_stay_open
            && stage.result_column.is_some()
            && stage_draw.can_stay_open(&progress.states.cases);
        let pair_count = stage_draw.survey(progress, stays_open)?;
        if stays_open && let Some(column) = stage.result_column {
            return self.leave_open(progress, stage, &stage_draw, column);
        }
        if draw.law == Law::Any && pair_count > MAX_DRAWS {
            return Err(Stop::OverLimit(Limit::Draws));
        }
        self.spend_on_pairs(pair_count, stage)?;
        progress.states = self.states_after_draw(progress, stage, &stage_draw, merging)?;
        Ok(())
    }

    fn states_after_draw<W: Weights>(
        &mut self,
        progress: &Progress<W>,
        stage: &Stage,
        draw: &StageDraw,
        merging: Merging,
    ) -> Result<States<W>, Stop> {
        let states = &progress.states;
        let mut next_states = StatesBuilder::new(merging);
        let mut first = 0;
        while first < states.len() {
            let lanes = draw.next_slice(first, states.len());
            first = lanes.end;
            let DrawOutcomes { table: outcomes, ranges } = draw.outcomes(lanes.clone())?;
            for_slices_of_pairs(lanes.zip(ranges), |pairs| {
                let columns = self.next_columns(progress, stage, &outcomes.columns[0], pairs)?;
                next_states.add_pairs(states, &outcomes, pairs, columns)
            })?;
        }
        next_states.finish()
    }

    /// Gives each state only the first value that it can draw, and keeps its options to stand for the rest.
    fn leave_open<W>(
        &mut self,
        progress: &mut Progress<W>,
        stage: &Stage,
        draw: &StageDraw,
        column: usize,
    ) -> Result<(), Stop> {
        let state_count = progress.states.len();
        self.spend(state_count as u64)?;
        let options_by_lane = (0..state_count).map(|lane| draw.options_of(lane).clone()).collect();
        progress.open_draw = Some(OpenDraw { column, site: draw.site, options_by_lane });

        let lanes: Vec<u32> = (0..state_count as u32).collect();
        let first_picks: Vec<Pick> = lanes.iter().map(|lane| Pick { lane: *lane, choice: 0 }).collect();
        let first_values = draw.options.values(&first_picks);
        let columns =
            self.next_columns(progress, stage, &first_values, &Pairs { left: lanes.clone(), right: lanes })?;
        progress.states.columns = columns.into_iter().map(|column| column.widened(state_count)).collect();
        Ok(())
    }
}
