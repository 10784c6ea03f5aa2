//! Every outcome of a batch of readings, a run of lanes at a time.

use super::inputs::{Extra, Loaded};
use super::machine::Machine;
use super::reach::{FormulaPart, parts_reached};
use super::roots::Roots;
use super::tapes::{Group, Tapes};
use super::values::Values;
use crate::base::limits::{DRAWS, OPERATIONS_OVER_DRAWS, TOO_MANY_DRAWS, TOO_MUCH_DRAWING};
use crate::columns::BATCH_ROWS;
use crate::formula::ir::Block;
use crate::formula::lanes::Lanes;
use crate::schema::Cell;
use std::sync::Arc;

/// The lanes of one run: the groups in order, and a column of values for each result.
pub(crate) struct Outcomes<'a> {
    pub groups: &'a [Group],
    pub values: &'a [Values],
}

pub(crate) trait Sink {
    fn outcomes(&mut self, outcomes: &Outcomes);

    /// Every outcome of the row has been given, after this many operations; or a limit stopped it.
    fn finished(&mut self, row: usize, end: Result<u64, &'static str>);

    fn wants_more(&self) -> bool {
        true
    }

    /// Whether `part_reached` is to be called, which takes a traced program.
    fn wants_parts(&self) -> bool {
        false
    }

    /// Some draw of this row reaches this part of the formula.
    fn part_reached(&mut self, _row: usize, _part: FormulaPart) {}
}

#[derive(Clone, Copy, Default)]
struct Account {
    draws: u64,
    waiting: u64,
    work: u64,
    refused: bool,
}

impl Account {
    /// Notes that a group has run, and says how its row ended if it has.
    fn settle(&mut self, group: &Group, block: &Block) -> Option<Result<u64, &'static str>> {
        self.waiting -= group.len() as u64;
        let work = self.draws.saturating_mul(block.cost).saturating_add(self.work);
        let end = if self.refused {
            return None;
        } else if self.draws > DRAWS {
            Err(TOO_MANY_DRAWS)
        } else if work > OPERATIONS_OVER_DRAWS {
            Err(TOO_MUCH_DRAWING)
        } else if self.waiting == 0 {
            Ok(work)
        } else {
            return None;
        };
        self.refused = end.is_err();
        Some(end)
    }
}

/// Each draw that a lane met past the end of its tape took its first choice. This queues the others.
fn queue_other_choices(
    mut tapes: Tapes,
    groups: &[Group],
    accounts: &mut [Account],
    waiting: &mut Vec<Group>,
) {
    tapes.fresh.sort_by_key(|(lane, _)| *lane);
    for draws in tapes.fresh.chunk_by(|a, b| a.0 == b.0).rev() {
        let cursor = tapes.cursors[draws[0].0 as usize];
        let group = &groups[cursor.group as usize];
        let account = &mut accounts[group.row as usize];
        let prefix = Arc::<[u32]>::from(group.tape(cursor.offset as usize));
        for (zeros, (_, count)) in draws.iter().enumerate() {
            account.draws = account.draws.saturating_add(count - 1);
            if account.draws <= DRAWS {
                account.waiting += count - 1;
                waiting.push(Group {
                    row: group.row,
                    prefix: Some(prefix.clone()),
                    zeros: zeros as u32,
                    choices: 1..*count as u32,
                });
            }
        }
    }
}

impl Loaded<'_> {
    fn arguments_for(&self, rows: &[u32]) -> Vec<Option<Arc<Lanes>>> {
        let rows = if rows.iter().all(|row| *row == rows[0]) { &rows[..1] } else { rows };
        let pick = |column: &Arc<Lanes>| {
            if column.len() == 1 { column.clone() } else { Arc::new(column.gather(rows)) }
        };
        self.columns.iter().map(|column| column.as_ref().map(pick)).collect()
    }

    /// The results of a block that draws nothing. Each has a lane for every row, or one for them all.
    pub fn run(&self, block: &Block) -> Vec<Arc<Lanes>> {
        self.run_rows(block, 0..self.rows as u32)
    }

    fn run_rows(&self, block: &Block, rows: std::ops::Range<u32>) -> Vec<Arc<Lanes>> {
        let part = (rows.len() < self.rows).then(|| self.arguments_for(&rows.clone().collect::<Vec<_>>()));
        let mut machine = Machine::new(self.program.model, block, rows.len(), Tapes::default());
        let run = machine.run(block, part.as_ref().unwrap_or(&self.columns), Roots::Themselves(rows.len()));
        self.note_extra(&machine, 0);
        if let Ok((results, _)) = run {
            return results;
        }
        let middle = rows.start.midpoint(rows.end);
        let [first, second] = [rows.start..middle, middle..rows.end].map(|half| {
            let results = self.run_rows(block, half.clone());
            results.into_iter().map(move |lanes| Arc::unwrap_or_clone(lanes).widened(half.len()))
        });
        first.zip(second).map(|(first, second)| Arc::new(Lanes::concat(&[&first, &second]))).collect()
    }

    fn note_extra(&self, machine: &Machine, draws: usize) {
        const PER_LOOP_OPERATION: u64 = 20;
        let effort = machine.big_effort + PER_LOOP_OPERATION * machine.work.iter().sum::<u64>();
        self.extra.update(|extra| Extra { draws: extra.draws + draws as u64, effort: extra.effort + effort });
    }

    /// Gives the sink every outcome of these rows. A row's draws come together, so that few rows are
    /// unfinished at any time.
    pub fn enumerate(&self, block: &Block, rows: &[usize], sink: &mut dyn Sink) {
        let mut accounts = vec![Account { draws: 1, waiting: 1, ..Account::default() }; self.rows];
        let mut waiting: Vec<Group> = rows.iter().rev().map(|row| Group::first(*row)).collect();
        let mut width = BATCH_ROWS;
        loop {
            let groups = take_lanes(&mut waiting, width, |group| accounts[group.row as usize].refused);
            let lanes: Vec<u32> =
                groups.iter().flat_map(|group| std::iter::repeat_n(group.row, group.len())).collect();
            if lanes.is_empty() || !sink.wants_more() {
                return;
            }
            let mut machine = Machine::new(self.program.model, block, lanes.len(), Tapes::new(&groups));
            machine.keeps_frames = sink.wants_parts();
            let Ok((results, frame)) =
                machine.run(block, &self.arguments_for(&lanes), Roots::Themselves(lanes.len()))
            else {
                width = lanes.len() / 2;
                waiting.extend(groups.into_iter().rev());
                continue;
            };
            self.note_extra(&machine, lanes.len());
            let values: Vec<Values> = results.iter().map(|result| self.values(result, lanes.len())).collect();
            sink.outcomes(&Outcomes { groups: &groups, values: &values });
            if sink.wants_parts() {
                parts_reached(block, &frame, &lanes, &mut |row, part| sink.part_reached(row, part));
            }
            for (work, row) in machine.work.iter().zip(&lanes) {
                accounts[*row as usize].work += work;
            }
            queue_other_choices(machine.tapes, &groups, &mut accounts, &mut waiting);
            for group in &groups {
                if let Some(end) = accounts[group.row as usize].settle(group, block) {
                    sink.finished(group.row as usize, end);
                }
            }
        }
    }

    pub(super) fn replay<'g>(
        &self,
        group: &'g [Group; 1],
        keeps_frames: bool,
    ) -> (Machine<'g>, super::machine::Frame) {
        let block = &self.program.block;
        let mut machine = Machine::new(self.program.model, block, 1, Tapes::new(group));
        (machine.keeps_frames, machine.tapes.drawn) = (keeps_frames, Some(Vec::new()));
        let frame = machine
            .run(block, &self.arguments_for(&[group[0].row]), Roots::Themselves(1))
            .map(|(_, frame)| frame);
        (machine, frame.unwrap_or_default())
    }

    /// The hidden values of one draw, each named after the definition that it is in.
    pub fn drawn(&self, row: usize, tape: &[u32]) -> Vec<(String, Cell)> {
        let group = [Group::replaying(row, tape)];
        let named = |(origin, ty, value): (u32, _, Lanes)| {
            let within = self.program.origins[origin as usize].within?;
            Some((
                self.program.formula().definitions[within].name.text.clone(),
                self.cell(&value, 0, &ty).ok()?,
            ))
        };
        self.replay(&group, false).0.tapes.drawn.into_iter().flatten().filter_map(named).collect()
    }
}

/// Up to `width` lanes from the top of the stack.
fn take_lanes(waiting: &mut Vec<Group>, mut width: usize, is_dropped: impl Fn(&Group) -> bool) -> Vec<Group> {
    let mut groups = Vec::new();
    while width > 0 {
        let Some(mut group) = waiting.pop() else { break };
        if is_dropped(&group) {
            continue;
        }
        if group.len() > width {
            let middle = group.choices.start + width as u32;
            waiting.push(Group { choices: middle..group.choices.end, ..group.clone() });
            group.choices.end = middle;
        }
        width -= group.len();
        groups.push(group);
    }
    groups
}
