//! Finds the outcomes of readings under a program that draws.

use super::chooser::{RecordedChoice, Tape};
use super::loaded::{ExtraWork, LoadedProgram};
use super::machine::gather_arguments;
use super::outcomes::{JointOutcomes, Outcomes, Sink};
use super::states::{ChoicePath, Level, MayStayOpen, Progress, StageRunner, Stages, Stop, Throw, Weights};
use crate::base::limits::MAX_OPERATIONS_OVER_DRAWS;
use crate::base::no_answer::NoAnswer;
use crate::formula::ir::{Block, DrawKind, OpId};
use crate::number::Number;
use std::collections::BTreeMap;

/// So many rows are run together at first, before anything is known of their cost.
const FIRST_ROWS_AT_ONCE: usize = 8;
/// After that, as many rows are run together as take about this many operations.
const WORK_AT_ONCE: u64 = 40_000;
/// A run of several rows is given up once it takes this many operations.
const MOST_WORK_AT_ONCE: u64 = 50 * WORK_AT_ONCE;
/// It is then tried again with this many times fewer rows.
const RETRY_DIVISOR: usize = 8;
/// States that came of different throws are never merged, so finding throws has a lower limit.
const MOST_WORK_FOR_THROWS: u64 = 2_000_000;

/// A block that has been cut into stages, ready for its outcomes to be worked out.
pub struct Staged {
    groups: Vec<ResultGroup>,
    /// For each result, the kinds of draw that it depends on.
    pub draw_kinds: Vec<DrawKind>,
}

/// Results that share draws, or else all the results that draw nothing.
struct ResultGroup {
    /// Indexes into the block's results.
    results: Vec<usize>,
    stages: Stages,
}

impl Staged {
    pub fn new(block: &Block) -> Self {
        let links = DrawLinks::new(block);
        let mut results_by_first_draw: BTreeMap<Option<OpId>, Vec<usize>> = BTreeMap::new();
        for (index, result) in block.results.iter().enumerate() {
            results_by_first_draw.entry(links.first_draw(*result)).or_default().push(index);
        }
        let mut groups = Vec::new();
        for results in results_by_first_draw.into_values() {
            let registers: Vec<OpId> = results.iter().map(|index| block.results[*index]).collect();
            groups.push(ResultGroup { results, stages: Stages::new(block, &registers) });
        }
        let draws_behind = block.draws_behind_registers();
        let drawing = block.results.iter().map(|id| draws_behind[block.behind_aliases(*id)]).collect();
        Self { groups, draw_kinds: drawing }
    }

    /// The results, in groups that have no draw in common. One that draws nothing is a group by itself.
    pub fn result_groups(&self) -> impl Iterator<Item = &[usize]> {
        self.groups
            .iter()
            .flat_map(|group| group.results.chunk_by(|result, _| self.draw_kinds[*result].draws()))
    }
}

/// Which registers are tied together by draws. Two draws are tied if some operation depends on both.
struct DrawLinks {
    /// For each register, a draw that it is tied to. Following these links ends at the first of all those draws.
    links: Vec<Option<OpId>>,
}

impl DrawLinks {
    fn new(block: &Block) -> Self {
        let mut draw_links = Self { links: Vec::with_capacity(block.ops.len()) };
        for (id, op) in block.ops.iter().enumerate() {
            // A mark's other arguments are only shown, and play no part in its value.
            let arguments = if op.kind.is_alias() { &op.arguments[..1] } else { &op.arguments[..] };
            let tied: Vec<OpId> =
                arguments.iter().filter_map(|argument| draw_links.first_draw(*argument)).collect();
            let first = tied.iter().min().copied().or(op.kind.draws().then_some(id));
            for draw in tied {
                draw_links.links[draw] = first;
            }
            draw_links.links.push(first);
        }
        draw_links
    }

    /// The first of the draws that the register is tied to, or None if it depends on no draw.
    fn first_draw(&self, register: OpId) -> Option<OpId> {
        let mut draw = self.links[register]?;
        while let Some(earlier) = self.links[draw]
            && earlier != draw
        {
            draw = earlier;
        }
        Some(draw)
    }
}

/// What becomes of a last draw of consecutive whole numbers, such as `random(1..1000)`.
#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    /// One lane stands for all the numbers, where that is possible.
    Open,
    /// Each number has a lane of its own.
    WrittenOut,
}

impl LoadedProgram<'_> {
    /// Gives the sink the outcomes of these rows, in order and a few at a time. A limit stops only a row that is over
    /// it by itself.
    pub fn outcomes(&self, staged: &Staged, mut rows: &[usize], last_draw: Runs, sink: Sink) {
        let may_stay_open = match last_draw {
            Runs::Open => MayStayOpen::Always,
            Runs::WrittenOut => MayStayOpen::Never,
        };
        let mut rows_at_once = FIRST_ROWS_AT_ONCE;
        while !rows.is_empty() {
            let (these_rows, later_rows) = rows.split_at(rows_at_once.min(rows.len()));
            let allowance = if these_rows.len() == 1 { MAX_OPERATIONS_OVER_DRAWS } else { MOST_WORK_AT_ONCE };
            let outcomes = self.outcomes_in_one_run(staged, these_rows, allowance, may_stay_open);
            if outcomes.parts.is_ok() {
                let affordable = WORK_AT_ONCE * these_rows.len() as u64 / outcomes.work.max(1);
                rows_at_once = affordable.clamp(1, rows.len() as u64) as usize;
            } else if these_rows.len() > 1 {
                rows_at_once = these_rows.len().div_ceil(RETRY_DIVISOR);
                continue;
            } else {
                rows_at_once = 1;
            }
            rows = later_rows;
            if !sink(outcomes) {
                return;
            }
        }
    }

    /// `allowance` is how many operations all the rows may take between them.
    fn outcomes_in_one_run<W>(
        &self,
        staged: &Staged,
        rows: &[usize],
        allowance: u64,
        may_stay_open: MayStayOpen,
    ) -> Outcomes<W>
    where
        Vec<W>: Weights,
    {
        let lanes: Vec<u32> = rows.iter().map(|row| *row as u32).collect();
        let arguments = gather_arguments(&self.columns, &lanes);
        let mut runner = StageRunner::new(self.settings(), allowance);
        let run_group = |group: &ResultGroup| match runner.run(
            &group.stages,
            &arguments,
            rows.len(),
            Level::Outermost(may_stay_open),
        ) {
            Ok(progress) => Ok(self.finished_part(group, progress, rows.len())),
            Err(Stop::OverLimit(limit)) => Err(limit.describe()),
            Err(Stop::TooLongToBeExact) => unreachable!("only `mean` keeps exact chances"),
        };
        let parts = staged.groups.iter().map(run_group).collect();
        self.add_extra_work(ExtraWork { draws: runner.work, effort: runner.effort_on_big_numbers });
        Outcomes { rows: rows.to_vec(), parts, work: runner.work }
    }

    fn finished_part<W>(
        &self,
        group: &ResultGroup,
        progress: Progress<Vec<W>>,
        row_count: usize,
    ) -> JointOutcomes<W> {
        let Progress { states, caveats, open_draw, .. } = progress;
        JointOutcomes {
            results: group.results.clone(),
            columns: states.columns.iter().map(|column| self.values(column, states.len())).collect(),
            starts: states.case_starts(row_count),
            weights: states.weights,
            caveats,
            open_draw,
        }
    }

    /// The numbers that the draws start from, as columns of numerators and denominators. Two rows that agree in these
    /// have the same outcomes, whichever batches they are in. None if the draws start from anything but such numbers.
    pub fn draw_inputs(&self, staged: &Staged) -> Option<Vec<Vec<i64>>> {
        let mut columns = Vec::new();
        for group in &staged.groups {
            let block = &group.stages.before_draws;
            for (id, lanes) in block.results.iter().zip(self.run(block)) {
                if block.constant(*id).is_some() {
                    continue;
                }
                if lanes.faults.is_some() {
                    return None;
                }
                let (numerators, denominator) = lanes.numerators()?;
                columns.extend([numerators.to_vec(), vec![denominator]]);
            }
        }
        Some(columns)
    }

    /// The outcomes of these rows, each with the throw of the dice behind it. None if that takes too much work.
    pub fn throws(&self, staged: &Staged, rows: &[usize]) -> Option<Vec<JointOutcomes<Throw>>> {
        self.outcomes_in_one_run(staged, rows, MOST_WORK_FOR_THROWS, MayStayOpen::OnlyForAny).parts.ok()
    }

    /// A draw under which the row has the wanted results. Where `wanted` has None, any value will do.
    pub fn tape_to(&self, staged: &Staged, row: usize, wanted: &[Option<Result<Number, NoAnswer>>]) -> Tape {
        let outcomes =
            self.outcomes_in_one_run(staged, &[row], MAX_OPERATIONS_OVER_DRAWS, MayStayOpen::Always);
        let parts = outcomes.parts.iter().flatten();
        Tape(parts.flat_map(|part| choices_leading_to(part, wanted)).collect())
    }
}

/// The choices that lead to the first outcome with the wanted results, or none if there is no such outcome.
fn choices_leading_to(
    part: &JointOutcomes<ChoicePath>,
    wanted: &[Option<Result<Number, NoAnswer>>],
) -> Vec<RecordedChoice> {
    let wanted_in = |column: usize| wanted[part.results[column]].as_ref();
    let has_wanted_results = |lane: &usize| {
        (0..part.columns.len())
            .all(|column| wanted_in(column).is_none_or(|value| part.includes(column, *lane, value)))
    };
    let Some(lane) = part.lanes(0).find(has_wanted_results) else { return Vec::new() };
    let mut choices = part.weights[lane].to_vec();
    // A draw that was left open has made no choice yet.
    if let Some(open_draw) = &part.open_draw
        && let Some(Ok(value)) = wanted_in(open_draw.column)
        && let Some([first, _]) = part.open_range(open_draw.column, lane)
    {
        let choice = value.to_i64().map_or(0, |whole| whole.abs_diff(first));
        choices.push(RecordedChoice { site: open_draw.site, choice });
    }
    choices
}
