//! Running stages, and the loops among them. A loop's outcomes are worked out once for each different set
//! of its arguments, with its states merged after every round, and are then met like those of one draw.

use super::draws::{Finish, Partway};
use super::runner::{Arguments, Runner};
use super::stages::{DrawSource, Loop, LoopKind, Stage, Stages};
use super::table::{Caveats, Pile, SLICE, States};
use super::totals::dense_sums;
use super::weights::{Stop, Weights};
use crate::base::stack::deeper;
use crate::formula::builtins::Law;
use crate::formula::lanes::{Alike, Lanes, arithmetic, lists};
use crate::formula::run::machine::is_skipped;
use crate::formula::syntax::Operator;
use std::ops::Range;
use std::sync::Arc;

/// What starting a stage or a round costs, in operations on one lane.
const OVERHEAD: u64 = 50;

/// Whose results these are.
#[derive(Clone, Copy)]
pub(in crate::formula::run) enum Nesting {
    /// A reading's. Equal outcomes need not be merged, and a last draw of some laws may be left open.
    Outermost(fn(Law) -> bool),
    Inner,
}

/// A loop with its arguments, which have a lane for each case or one for them all.
struct Cases<'a> {
    looped: &'a Loop,
    list: &'a Lanes,
    captures: &'a [Lanes],
    /// Each case's items; none where the loop is not run.
    spans: Vec<Range<usize>>,
    caveats: Vec<Caveats>,
}

impl Cases<'_> {
    fn goes_round(&self, case: u32, round: usize) -> bool {
        self.spans[case as usize].len() > round
    }

    fn rounds(&self) -> usize {
        self.spans.iter().map(ExactSizeIterator::len).max().unwrap_or(0)
    }
}

/// The outcomes of a body for some lanes. Each other lane has one outcome, which is not used.
struct Round<W> {
    table: States<W>,
    stretches: Vec<Range<usize>>,
    /// For each outcome, whether the body made it.
    is_made: Vec<i64>,
}

impl Runner {
    /// In the end, the table's columns are the results.
    pub fn run<W: Weights>(
        &mut self,
        stages: &Stages,
        arguments: &[Option<Arc<Lanes>>],
        cases: usize,
        level: Nesting,
    ) -> Result<Partway<W>, Stop> {
        self.spend(cases as u64 * stages.settled.cost + OVERHEAD * (1 + stages.stages.len() as u64))?;
        let mut partway = Partway {
            settled: self.compute(&stages.settled, arguments, cases)?,
            table: States::certain(cases, Vec::new()),
            caveats: vec![Caveats::default(); cases],
            open: None,
        };
        for (number, stage) in stages.stages.iter().enumerate() {
            let mut finish = Finish { merges: stage.forgets, leaves_open: |_| false };
            if let Nesting::Outermost(leaves_open) = level {
                self.outermost = stage.id;
                if number + 1 == stages.stages.len() {
                    finish = Finish { merges: false, leaves_open };
                }
            }
            match &stage.source {
                // The odds take open successes as so many tries, which holds only if nothing else was drawn.
                DrawSource::Draw(draw) if draw.0.law == Law::Successes && number > 0 => {
                    self.draw(&mut partway, stage, &draw.0, Finish { leaves_open: |_| false, ..finish })?;
                }
                DrawSource::Draw(draw) => self.draw(&mut partway, stage, &draw.0, finish)?,
                DrawSource::Loop(looped) => {
                    deeper(|| self.meet_loop(&mut partway, stage, looped, finish.merges))?
                }
            }
        }
        let states = partway.table.len();
        partway.table.columns =
            stages.results.iter().map(|place| partway.column(*place).widened(states)).collect();
        Ok(partway)
    }

    fn meet_loop<W: Weights>(
        &mut self,
        partway: &mut Partway<W>,
        stage: &Stage,
        looped: &Loop,
        merges: bool,
    ) -> Result<(), Stop> {
        let arguments: Vec<Lanes> = stage.arguments.iter().map(|place| partway.column(*place)).collect();
        let mut alike = Alike::new(vec![0; partway.table.len()]);
        arguments.iter().for_each(|argument| alike.split(argument));
        let firsts = alike.firsts();
        let arguments: Vec<Lanes> = arguments.iter().map(|argument| argument.picked(&firsts)).collect();
        let (outcomes, caveats) = self.repeat(looped, &arguments, firsts.len())?;

        let starts = outcomes.starts(firsts.len());
        let stretches = alike.groups.iter().map(|case| starts[*case as usize]..starts[*case as usize + 1]);
        let pairs: u64 = stretches.clone().map(|stretch| stretch.len() as u64).sum();
        self.spend(pairs.saturating_mul(1 + stage.then.cost))?;
        let mut pile = Pile::new(merges);
        self.pair_up([&partway.table, &outcomes], stretches.enumerate(), &mut pile, |runner, pairs| {
            partway.next_columns(runner, stage, &outcomes.columns[0], pairs)
        })?;
        for (case, own) in partway.table.cases.iter().zip(&alike.groups) {
            partway.caveats[*case as usize].add(caveats[*own as usize]);
        }
        partway.table = pile.finish()?;
        Ok(())
    }

    fn repeat<W: Weights>(
        &mut self,
        looped: &Loop,
        arguments: &[Lanes],
        count: usize,
    ) -> Result<(States<W>, Vec<Caveats>), Stop> {
        let (guard, list) = (&arguments[0], &arguments[1]);
        let span =
            |case| if is_skipped(guard, case) || list.fault(case).is_some() { 0..0 } else { list.span(case) };
        let mut cases = Cases {
            looped,
            list,
            captures: &arguments[2 + usize::from(looped.kind == LoopKind::Fold)..],
            spans: (0..count).map(span).collect(),
            caveats: vec![Caveats::default(); count],
        };
        let no_items = Lanes::lists([0].into_iter(), Lanes::codes(Vec::new()));
        let mut table = match looped.kind {
            LoopKind::Fold => self.fold(&mut cases, &arguments[2])?,
            LoopKind::List => self.gather(&mut cases, no_items)?,
            LoopKind::Total(operator, origin) => {
                self.gather(&mut cases, lists::reduce(operator, &no_items, self.rules.model, origin))?
            }
        };
        let values = table.columns.remove(0);
        table.columns.push(values.failing(|lane| list.fault(table.cases[lane] as usize)));
        Ok((table, cases.caveats))
    }

    /// Runs the body for each of these lanes whose case has an item in this round.
    fn round<W: Weights>(
        &mut self,
        cases: &mut Cases,
        round: usize,
        of_lanes: &[u32],
        so_far: Option<&Lanes>,
    ) -> Result<Round<W>, Stop> {
        let lanes: Vec<u32> = (0..of_lanes.len() as u32)
            .filter(|lane| cases.goes_round(of_lanes[*lane as usize], round))
            .collect();
        let own_cases: Vec<u32> = lanes.iter().map(|lane| of_lanes[*lane as usize]).collect();
        let (mut parts, mut starts) = (Vec::new(), vec![0]);
        if !lanes.is_empty() {
            let items: Vec<u32> =
                own_cases.iter().map(|case| (cases.spans[*case as usize].start + round) as u32).collect();
            let variables = [cases.list.items().picked(&items)]
                .into_iter()
                .chain(so_far.map(|so_far| so_far.picked(&lanes)));
            let captures = cases.captures.iter().map(|capture| capture.picked(&own_cases));
            let arguments: Arguments = variables.chain(captures).map(|lanes| Some(Arc::new(lanes))).collect();
            let ended = self.run::<W>(&cases.looped.body, &arguments, lanes.len(), Nesting::Inner)?;
            for (case, caveats) in own_cases.iter().zip(ended.caveats) {
                cases.caveats[*case as usize].add(caveats);
            }
            starts = ended.table.starts(lanes.len());
            parts.push(ended.table);
        }
        let made = starts[lanes.len()];
        let mut stretches = vec![made..made + 1; of_lanes.len()];
        for (index, lane) in lanes.iter().enumerate() {
            stretches[*lane as usize] = starts[index]..starts[index + 1];
        }
        let mut is_made = vec![1; made];
        if lanes.len() < of_lanes.len() {
            let filler = parts.first().map_or(Lanes::codes(vec![0]), |part| part.columns[0].gather(&[0]));
            parts.push(States::certain(1, vec![filler]));
            is_made.push(0);
        }
        Ok(Round { table: States::concat(parts)?, stretches, is_made })
    }

    fn fold<W: Weights>(&mut self, cases: &mut Cases, start: &Lanes) -> Result<States<W>, Stop> {
        let mut states = States::<W>::certain(cases.spans.len(), vec![start.clone()]);
        // How many states make a slice is known only once some have been through the body.
        let mut at_once = 16;
        for round in 0..cases.rounds() {
            let (mut pile, mut first) = (Pile::new(true), 0);
            while first < states.len() {
                let lanes = first..states.len().min(first + at_once);
                let so_far =
                    states.columns[0].gather(&(lanes.start as u32..lanes.end as u32).collect::<Vec<_>>());
                let next = self.round(cases, round, &states.cases[lanes.clone()], Some(&so_far))?;
                self.spend(next.table.len() as u64)?;
                let partners = lanes.clone().zip(next.stretches.iter().cloned());
                self.pair_up([&states, &next.table], partners, &mut pile, |_, pairs| {
                    let values = next.table.columns[0].gather(&pairs.right);
                    Ok(vec![next.where_made(&pairs.right, values, || states.columns[0].gather(&pairs.left))])
                })?;
                (first, at_once) = (lanes.end, (SLICE * lanes.len() / next.table.len()).max(1));
            }
            states = pile.finish()?;
        }
        Ok(states)
    }

    /// A list of the body's values, or their total. `empty` is that of no items.
    fn gather<W: Weights>(&mut self, cases: &mut Cases, empty: Lanes) -> Result<States<W>, Stop> {
        let (count, kind, model) = (cases.spans.len(), cases.looped.kind, self.rules.model);
        let (all, rounds): (Vec<u32>, _) = ((0..count as u32).collect(), cases.rounds());
        let mut states = States::<W>::certain(count, vec![empty]);
        let mut known: Option<Round<W>> = None;
        for round in 0..rounds {
            let has_same_terms =
                !cases.looped.reads_item && cases.spans.iter().all(|span| span.len() != round);
            let terms = match known.take() {
                Some(terms) if has_same_terms => terms,
                _ => self.round(cases, round, &all, None)?,
            };
            if round == 0 && !cases.looped.reads_item {
                terms.table.weights.foresee_power(rounds)?;
            }
            let adds = round > 0 && matches!(kind, LoopKind::Total(Operator::Add, _));
            let dense = if adds {
                dense_sums(self, &states, &terms.table, &terms.stretches, &terms.is_made)?
            } else {
                None
            };
            states = match dense {
                Some(sums) => sums,
                None => {
                    let partners = states.cases.iter().map(|case| terms.stretches[*case as usize].clone());
                    let cost = if kind == LoopKind::List { 2 + round as u64 } else { 2 };
                    self.spend(
                        OVERHEAD + cost * partners.clone().map(|stretch| stretch.len() as u64).sum::<u64>(),
                    )?;
                    let mut pile = Pile::new(true);
                    self.pair_up([&states, &terms.table], partners.enumerate(), &mut pile, |_, pairs| {
                        let (so_far, term) = (
                            states.columns[0].gather(&pairs.left),
                            terms.table.columns[0].gather(&pairs.right),
                        );
                        let next = match kind {
                            LoopKind::Total(..) if round == 0 => term,
                            LoopKind::Total(operator, origin) => {
                                arithmetic::binary(operator, &so_far, &term, model, origin)
                                    .after(&[&so_far, &term])
                            }
                            _ => lists::appended(&so_far, &term),
                        };
                        Ok(vec![terms.where_made(&pairs.right, next, || so_far)])
                    })?;
                    pile.finish()?
                }
            };
            known = Some(terms);
        }
        Ok(states)
    }
}

impl<W> Round<W> {
    /// For these outcomes: `next` where the body made it, and elsewhere the state as it was.
    fn where_made(&self, outcomes: &[u32], next: Lanes, before: impl FnOnce() -> Lanes) -> Lanes {
        if self.is_made.last() == Some(&1) {
            return next;
        }
        let is_made = Lanes::codes(outcomes.iter().map(|outcome| self.is_made[*outcome as usize]).collect());
        arithmetic::select(&is_made, &next, &before())
    }
}
