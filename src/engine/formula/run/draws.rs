//! A program that draws, run for its readings' outcomes.

use super::inputs::{Extra, Loaded};
use super::machine::Rules;
use super::machine::picked;
use super::outcomes::{Outcomes, Part, Sink};
use super::states::loops::Nesting;
use super::states::paths::{Throw, Trail};
use super::states::runner::Runner;
use super::states::stages::{Stages, unaliased};
use super::states::weights::{Stop, Weights};
use super::tapes::Tape;
use crate::base::limits::OPERATIONS_OVER_DRAWS;
use crate::base::no_answer::NoAnswer;
use crate::formula::builtins::Law;
use crate::formula::ir::{Block, Drawing, Id, Kind};
use crate::number::Number;
use std::collections::BTreeMap;

/// Readings are run together for about this many operations.
const WORK_AT_ONCE: u64 = 40_000;
/// Throws are never merged, so they get less.
const WORK_FOR_THROWS: u64 = 2_000_000;

/// A block made ready for its outcomes to be worked out.
pub struct Staged {
    /// Results that share no draw are apart.
    parts: Vec<(Vec<usize>, Stages)>,
    /// For each result.
    pub drawing: Vec<Drawing>,
}

impl Staged {
    pub fn new(block: &Block) -> Self {
        // Each register points toward the first draw that it is tied to.
        let mut leaders: Vec<Option<Id>> = Vec::with_capacity(block.ops.len());
        let leader = |leaders: &[Option<Id>], id: Id| {
            std::iter::successors(leaders[id], |id| leaders[*id].filter(|next| next != id)).last()
        };
        for (id, op) in block.ops.iter().enumerate() {
            let arguments = op.arguments.iter().take(if op.kind.is_alias() { 1 } else { usize::MAX });
            let tied: Vec<Id> = arguments.filter_map(|argument| leader(&leaders, *argument)).collect();
            let first = tied.iter().min().copied().or(op.kind.draws().then_some(id));
            tied.iter().for_each(|other| leaders[*other] = first);
            leaders.push(first);
        }
        let mut parts: BTreeMap<Option<Id>, Vec<usize>> = BTreeMap::new();
        for (index, result) in block.results.iter().enumerate() {
            parts.entry(leader(&leaders, *result)).or_default().push(index);
        }
        let staged = |results: Vec<usize>| {
            let stages =
                Stages::new(block, &results.iter().map(|index| block.results[*index]).collect::<Vec<_>>());
            (results, stages)
        };
        let dependence = block.dependence();
        Self {
            parts: parts.into_values().map(staged).collect(),
            drawing: block.results.iter().map(|id| dependence[unaliased(block, *id)]).collect(),
        }
    }

    /// The results, in groups that have no draw in common.
    pub fn result_groups(&self) -> impl Iterator<Item = &[usize]> {
        let groups = self.parts.iter().map(|(results, _)| &results[..]);
        groups.flat_map(|results| results.chunk_by(|result, _| self.drawing[*result].draws()))
    }
}

/// Which last draws stay open.
#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    Open,
    WrittenOut,
}

impl Loaded<'_> {
    fn outcomes_together<W>(
        &self,
        staged: &Staged,
        rows: &[usize],
        allowance: u64,
        leaves_open: fn(Law) -> bool,
    ) -> Outcomes<W>
    where
        Vec<W>: Weights,
    {
        let arguments = picked(&self.columns, &rows.iter().map(|row| *row as u32).collect::<Vec<_>>());
        let mut runner = Runner::new(Rules::new(self.program.model), allowance);
        let part = |(results, stages): &(Vec<usize>, Stages)| {
            let ended =
                runner.run::<Vec<W>>(stages, &arguments, rows.len(), Nesting::Outermost(leaves_open))?;
            let table = ended.table;
            Ok(Part {
                results: results.clone(),
                columns: table.columns.iter().map(|column| self.values(column, table.len())).collect(),
                starts: table.starts(rows.len()),
                weights: table.weights,
                caveats: ended.caveats,
                open: ended.open,
            })
        };
        let parts = staged.parts.iter().map(part).collect::<Result<_, Stop>>().map_err(|stop| match stop {
            Stop::Past(limit) => limit.describe(),
            Stop::Inexact => unreachable!("only `mean` keeps exact chances"),
        });
        self.extra.update(|extra| Extra {
            draws: extra.draws + runner.work,
            effort: extra.effort + runner.on_big_numbers,
        });
        Outcomes { rows: rows.to_vec(), parts, work: runner.work }
    }

    /// Gives the sink the outcomes of these rows, in order, a few at a time. A limit stops only a row
    /// that passes it by itself.
    pub fn outcomes(&self, staged: &Staged, mut rows: &[usize], runs: Runs, sink: Sink) {
        let leaves_open: fn(Law) -> bool = if runs == Runs::Open { |_| true } else { |_| false };
        let mut at_once = 8;
        while !rows.is_empty() {
            let (some, rest) = rows.split_at(at_once.min(rows.len()));
            let allowance = if some.len() == 1 { OPERATIONS_OVER_DRAWS } else { 50 * WORK_AT_ONCE };
            let outcomes = self.outcomes_together(staged, some, allowance, leaves_open);
            if outcomes.parts.is_err() && some.len() > 1 {
                at_once = some.len().div_ceil(8);
                continue;
            }
            at_once = if outcomes.parts.is_err() {
                1
            } else {
                (WORK_AT_ONCE * some.len() as u64 / outcomes.work.max(1)).max(1) as usize
            };
            rows = rest;
            if !sink(outcomes) {
                return;
            }
        }
    }

    /// The numbers that the draws work on, as columns of numerators and denominators. Rows that have the same have the
    /// same outcomes, whichever batch they are in. None where the draws work on anything but such numbers.
    pub fn likeness(&self, staged: &Staged) -> Option<Vec<Vec<i64>>> {
        let mut columns = Vec::new();
        for settled in staged.parts.iter().map(|(_, stages)| &stages.settled) {
            let is_constant = |id: &Id| matches!(settled.ops[*id].kind, Kind::Constant(_));
            for (_, lanes) in settled.results.iter().zip(self.run(settled)).filter(|(id, _)| !is_constant(id))
            {
                let (numerators, denominator) = lanes.numerators().filter(|_| lanes.faults.is_none())?;
                columns.extend([numerators.to_vec(), vec![denominator]]);
            }
        }
        Some(columns)
    }

    /// The outcomes of these rows with the throw of the dice behind each; past a small limit, none.
    pub fn throws(&self, staged: &Staged, rows: &[usize]) -> Option<Vec<Part<Throw>>> {
        self.outcomes_together(staged, rows, WORK_FOR_THROWS, |law| law == Law::Any).parts.ok()
    }

    /// A draw under which the row has these results; none stands for any result.
    pub fn tape_to(&self, staged: &Staged, row: usize, results: &[Option<Result<Number, NoAnswer>>]) -> Tape {
        let mut tape = Tape::default();
        let outcomes = self.outcomes_together::<Trail>(staged, &[row], OPERATIONS_OVER_DRAWS, |_| true);
        for part in outcomes.parts.iter().flatten() {
            let wanted = || {
                part.results
                    .iter()
                    .enumerate()
                    .filter_map(|(column, result)| Some((column, results[*result].as_ref()?)))
            };
            let fits = |lane: &usize| wanted().all(|(column, value)| part.holds(column, *lane, value));
            let Some(lane) = part.lanes(0).find(fits) else { continue };
            tape.0.extend(part.weights[lane].iter());
            for (column, value) in wanted() {
                if let (Some(open), Some([first, _]), Ok(value)) = (&part.open, part.run(column, lane), value)
                {
                    tape.0.push((open.spot, value.to_i64().map_or(0, |whole| whole.abs_diff(first))));
                }
            }
        }
        tape
    }
}
