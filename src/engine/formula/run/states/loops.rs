//! Runs a stage that is a loop whose body draws.
//!
//! The loop's outcomes are worked out once for each different set of its arguments, and its states are merged after
//! every round. The stage's own states then meet those outcomes as they would meet those of a single draw.

use super::dense_sums::dense_sums;
use super::progress::{Caveats, Progress};
use super::runner::{Arguments, Level, STARTING_COST, StageRunner};
use super::stages::{DrawingLoop, LoopKind, Stage};
use super::table::{Merging, STATES_PER_SLICE, States, StatesBuilder, for_slices_of_pairs};
use super::weights::{Stop, Weights};
use crate::formula::lanes::{LaneGroups, Lanes, arithmetic, lists};
use crate::formula::run::machine::is_skipped;
use crate::formula::syntax::Operator;
use std::ops::Range;
use std::sync::Arc;

/// A fold first sends this many states through its body, to learn how many of them make a slice.
const FIRST_STATES_AT_ONCE: usize = 16;
/// The operations that it takes to join one value to a total or a list, apart from copying the list's items.
const COST_OF_JOINING: u64 = 2;

/// A loop with its arguments, which have a lane for each case or one for them all.
struct LoopCases<'a> {
    drawing_loop: &'a DrawingLoop,
    list: &'a Lanes,
    captures: &'a [Lanes],
    /// Each case's items. A case in which the loop is not run has none.
    item_ranges: Vec<Range<usize>>,
    /// Each case's caveats so far.
    caveats: Vec<Caveats>,
}

impl LoopCases<'_> {
    fn count(&self) -> usize {
        self.item_ranges.len()
    }

    fn has_item(&self, case: u32, round: usize) -> bool {
        self.item_ranges[case as usize].len() > round
    }

    fn round_count(&self) -> usize {
        self.item_ranges.iter().map(ExactSizeIterator::len).max().unwrap_or(0)
    }
}

/// The outcomes of one round of a loop's body, for some lanes. The lanes whose lists have ended all share one dummy
/// outcome, which comes last.
struct RoundOutcomes<W> {
    /// Its one column holds the body's results.
    table: States<W>,
    /// For each of those lanes, the lanes of the table that are its outcomes.
    ranges: Vec<Range<usize>>,
    /// For each outcome, 1 if the body made it, and 0 for the dummy.
    is_real: Vec<i64>,
}

impl<W> RoundOutcomes<W> {
    /// For each of these outcomes: `next` if it is real, and for the dummy the value as it was `before`.
    fn next_or_unchanged(&self, outcomes: &[u32], next: Lanes, before: impl FnOnce() -> Lanes) -> Lanes {
        let has_dummy = self.is_real.last() != Some(&1);
        if !has_dummy {
            return next;
        }
        let is_real = Lanes::codes(outcomes.iter().map(|outcome| self.is_real[*outcome as usize]).collect());
        arithmetic::select(&is_real, &next, &before())
    }
}

impl StageRunner {
    pub(super) fn run_loop_stage<W: Weights>(
        &mut self,
        progress: &mut Progress<W>,
        stage: &Stage,
        drawing_loop: &DrawingLoop,
        merging: Merging,
    ) -> Result<(), Stop> {
        // States that give the loop the same arguments are one case of it.
        let arguments = progress.arguments_of(stage);
        let mut loop_cases = LaneGroups::all_in_one(progress.states.len());
        for argument in &arguments {
            loop_cases.split_by(argument);
        }
        let first_lanes = loop_cases.renumber();
        let arguments: Vec<Lanes> =
            arguments.iter().map(|argument| argument.gather_unless_single(&first_lanes)).collect();
        let (outcomes, caveats) = self.loop_outcomes(drawing_loop, &arguments, first_lanes.len())?;

        let starts = outcomes.case_starts(first_lanes.len());
        let ranges = loop_cases.of_lane.iter().map(|case| starts[*case as usize]..starts[*case as usize + 1]);
        self.spend_on_pairs(ranges.clone().map(|range| range.len() as u64).sum(), stage)?;
        let mut next_states = StatesBuilder::new(merging);
        for_slices_of_pairs(ranges.enumerate(), |pairs| {
            let columns = self.next_columns(progress, stage, &outcomes.columns[0], pairs)?;
            next_states.add_pairs(&progress.states, &outcomes, pairs, columns)
        })?;
        for (case, loop_case) in progress.states.cases.iter().zip(&loop_cases.of_lane) {
            progress.caveats[*case as usize].add(caveats[*loop_case as usize]);
        }
        progress.states = next_states.finish()?;
        Ok(())
    }

    /// The outcomes of the whole loop, with its result as their one column, and the caveats of each case.
    fn loop_outcomes<W: Weights>(
        &mut self,
        drawing_loop: &DrawingLoop,
        arguments: &[Lanes],
        case_count: usize,
    ) -> Result<(States<W>, Vec<Caveats>), Stop> {
        let guard = &arguments[0];
        let list = &arguments[1];
        let captures = if drawing_loop.kind == LoopKind::Fold { &arguments[3..] } else { &arguments[2..] };
        let items_of = |case| {
            if is_skipped(guard, case) || list.fault(case).is_some() { 0..0 } else { list.item_range(case) }
        };
        let item_ranges = (0..case_count).map(items_of).collect();
        let caveats = vec![Caveats::default(); case_count];
        let mut cases = LoopCases { drawing_loop, list, captures, item_ranges, caveats };

        let empty_list = Lanes::lists([0].into_iter(), Lanes::codes(Vec::new()));
        let mut outcomes = match drawing_loop.kind {
            LoopKind::Fold => self.fold(&mut cases, &arguments[2])?,
            LoopKind::List => self.accumulate(&mut cases, empty_list)?,
            LoopKind::Total { operator, origin } => self
                .accumulate(&mut cases, lists::reduce(operator, &empty_list, self.settings.model, origin))?,
        };
        let results =
            outcomes.columns.remove(0).with_faults(|lane| list.fault(outcomes.cases[lane] as usize));
        outcomes.columns.push(results);
        Ok((outcomes, cases.caveats))
    }

    /// Runs the body once in each lane whose case has an item in this round. A fold's lanes are states, and each
    /// has a value `so_far`.
    fn run_round<W: Weights>(
        &mut self,
        cases: &mut LoopCases,
        round: usize,
        case_of_lane: &[u32],
        so_far: Option<&Lanes>,
    ) -> Result<RoundOutcomes<W>, Stop> {
        let active_lanes: Vec<u32> = (0..case_of_lane.len() as u32)
            .filter(|lane| cases.has_item(case_of_lane[*lane as usize], round))
            .collect();
        let mut tables = Vec::new();
        let mut starts = vec![0];
        if !active_lanes.is_empty() {
            let active_cases: Vec<u32> =
                active_lanes.iter().map(|lane| case_of_lane[*lane as usize]).collect();
            let so_far = so_far.map(|so_far| so_far.gather_unless_single(&active_lanes));
            let outcomes = self.run_body(cases, round, &active_cases, so_far)?;
            starts = outcomes.case_starts(active_lanes.len());
            tables.push(outcomes);
        }
        let real_count = starts[active_lanes.len()];
        let dummy = real_count..real_count + 1;
        let mut ranges = vec![dummy; case_of_lane.len()];
        for (index, lane) in active_lanes.iter().enumerate() {
            ranges[*lane as usize] = starts[index]..starts[index + 1];
        }
        let mut is_real = vec![1; real_count];
        if active_lanes.len() < case_of_lane.len() {
            // The dummy copies a real value where there is one, so that the column keeps one type.
            let value = tables.first().map_or(Lanes::codes(vec![0]), |real| real.columns[0].gather(&[0]));
            tables.push(States::certain(1, vec![value]));
            is_real.push(0);
        }
        Ok(RoundOutcomes { table: States::concat(tables)?, ranges, is_real })
    }

    /// Runs the body on this round's item of each of the `active_cases`, among which a case may come several times.
    fn run_body<W: Weights>(
        &mut self,
        cases: &mut LoopCases,
        round: usize,
        active_cases: &[u32],
        so_far: Option<Lanes>,
    ) -> Result<States<W>, Stop> {
        let items: Vec<u32> = active_cases
            .iter()
            .map(|case| (cases.item_ranges[*case as usize].start + round) as u32)
            .collect();
        let variables = std::iter::once(cases.list.items().gather_unless_single(&items)).chain(so_far);
        let captures = cases.captures.iter().map(|capture| capture.gather_unless_single(active_cases));
        let arguments: Arguments = variables.chain(captures).map(|lanes| Some(Arc::new(lanes))).collect();
        let finished = self.run(&cases.drawing_loop.body, &arguments, active_cases.len(), Level::Body)?;
        for (case, caveats) in active_cases.iter().zip(finished.caveats) {
            cases.caveats[*case as usize].add(caveats);
        }
        Ok(finished.states)
    }

    fn fold<W: Weights>(&mut self, cases: &mut LoopCases, start: &Lanes) -> Result<States<W>, Stop> {
        let mut states = States::<W>::certain(cases.count(), vec![start.clone()]);
        let mut states_at_once = FIRST_STATES_AT_ONCE;
        for round in 0..cases.round_count() {
            let mut next_states = StatesBuilder::new(Merging::Always);
            let mut first = 0;
            while first < states.len() {
                let lanes = first..states.len().min(first.saturating_add(states_at_once));
                let so_far =
                    states.columns[0].gather(&(lanes.start as u32..lanes.end as u32).collect::<Vec<_>>());
                let outcomes = self.run_round(cases, round, &states.cases[lanes.clone()], Some(&so_far))?;
                self.spend(outcomes.table.len() as u64)?;
                for_slices_of_pairs(lanes.clone().zip(outcomes.ranges.iter().cloned()), |pairs| {
                    let results = outcomes.table.columns[0].gather(&pairs.right);
                    let next = outcomes
                        .next_or_unchanged(&pairs.right, results, || states.columns[0].gather(&pairs.left));
                    next_states.add_pairs(&states, &outcomes.table, pairs, vec![next])
                })?;
                first = lanes.end;
                let states_per_slice =
                    STATES_PER_SLICE as u64 * lanes.len() as u64 / outcomes.table.len() as u64;
                states_at_once = usize::try_from(states_per_slice).unwrap_or(usize::MAX).max(1);
            }
            states = next_states.finish()?;
        }
        Ok(states)
    }

    /// The outcomes of a comprehension: the list of the body's values, or their total. `when_empty` is the result
    /// for no items. The body does not depend on the result so far, so it is run once for each case, and not for
    /// each state.
    fn accumulate<W: Weights>(
        &mut self,
        cases: &mut LoopCases,
        when_empty: Lanes,
    ) -> Result<States<W>, Stop> {
        let DrawingLoop { kind, reads_item, .. } = *cases.drawing_loop;
        let round_count = cases.round_count();
        let all_cases: Vec<u32> = (0..cases.count() as u32).collect();
        let mut states = States::<W>::certain(cases.count(), vec![when_empty]);
        let mut previous_values: Option<RoundOutcomes<W>> = None;
        for round in 0..round_count {
            // A body that ignores its item has the same outcomes in every round, until some case's list ends.
            let is_like_previous = !reads_item && cases.item_ranges.iter().all(|items| items.len() != round);
            let values = match previous_values.take() {
                Some(values) if is_like_previous => values,
                _ => self.run_round(cases, round, &all_cases, None)?,
            };
            if round == 0 && !reads_item {
                values.table.weights.check_power(round_count)?;
            }
            let is_adding = round > 0 && matches!(kind, LoopKind::Total { operator: Operator::Add, .. });
            states = if is_adding
                && let Some(sums) = dense_sums(self, &states, &values.table, &values.ranges, &values.is_real)?
            {
                sums
            } else {
                self.join_values(&states, &values, kind, round)?
            };
            previous_values = Some(values);
        }
        Ok(states)
    }

    /// Joins each of a round's values to each list or total so far of the same case.
    fn join_values<W: Weights>(
        &mut self,
        states: &States<W>,
        values: &RoundOutcomes<W>,
        kind: LoopKind,
        round: usize,
    ) -> Result<States<W>, Stop> {
        let ranges = states.cases.iter().map(|case| values.ranges[*case as usize].clone());
        let pair_count: u64 = ranges.clone().map(|range| range.len() as u64).sum();
        let items_to_copy = if kind == LoopKind::List { round as u64 } else { 0 };
        self.spend(STARTING_COST + (COST_OF_JOINING + items_to_copy) * pair_count)?;

        let mut next_states = StatesBuilder::new(Merging::Always);
        for_slices_of_pairs(ranges.enumerate(), |pairs| {
            let so_far = states.columns[0].gather(&pairs.left);
            let value = values.table.columns[0].gather(&pairs.right);
            let joined = match kind {
                LoopKind::Total { .. } if round == 0 => value,
                LoopKind::Total { operator, origin } => {
                    arithmetic::binary(operator, &so_far, &value, self.settings.model, origin)
                        .with_faults_of(&[&so_far, &value])
                }
                _ => lists::appended(&so_far, &value),
            };
            let next = values.next_or_unchanged(&pairs.right, joined, || so_far);
            next_states.add_pairs(states, &values.table, pairs, vec![next])
        })?;
        next_states.finish()
    }
}
