//! Finds the table rows, arms and branches that the lanes of a run went through.
//!
//! A run computes every branch. So this walks back from the results, and follows only the branches that were taken.

use super::frame::{BodyRun, Frame};
use crate::base::stack::with_enough_stack;
use crate::formula::ir::{Block, MarkKind, Op, OpId, OpKind};
use crate::formula::syntax::Span;

/// A part of a formula that a reading may or may not reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FormulaPart {
    Row { table: usize, row: usize },
    Branch(Span),
}

/// Takes a reading's row, and a part that it reaches.
type Note<'a> = &'a mut dyn FnMut(usize, FormulaPart);

pub(super) fn note_parts_reached(block: &Block, frame: &Frame, row_of_lane: &[u32], note: Note) {
    let all_lanes: Vec<usize> = (0..row_of_lane.len()).collect();
    walk_block(block, frame, row_of_lane, &all_lanes, note);
}

/// The lanes in which some result needs each register.
struct NeededLanes {
    /// For each register, a flag for each lane. The flags are made only once some lane needs the register.
    by_register: Vec<Vec<bool>>,
    lane_count: usize,
}

impl NeededLanes {
    fn add(&mut self, register: OpId, lanes: impl IntoIterator<Item = usize>) {
        for lane in lanes {
            self.by_register[register].resize(self.lane_count, false);
            self.by_register[register][lane] = true;
        }
    }

    /// The register's lanes in rising order.
    fn take(&mut self, register: OpId) -> Vec<usize> {
        let is_needed = std::mem::take(&mut self.by_register[register]);
        (0..is_needed.len()).filter(|lane| is_needed[*lane]).collect()
    }
}

/// One of a block's arguments, and the lanes that need it.
struct NeededArgument {
    index: usize,
    lanes: Vec<usize>,
}

/// Walks back from the block's results in the `wanted_lanes`.
fn walk_block(
    block: &Block,
    frame: &Frame,
    row_of_lane: &[u32],
    wanted_lanes: &[usize],
    note: Note,
) -> Vec<NeededArgument> {
    let mut needed =
        NeededLanes { by_register: vec![Vec::new(); block.ops.len()], lane_count: row_of_lane.len() };
    for result in &block.results {
        needed.add(*result, wanted_lanes.iter().copied());
    }
    let mut needed_arguments = Vec::new();
    for (id, op) in block.ops.iter().enumerate().rev() {
        let lanes = needed.take(id);
        match (&op.kind, &op.arguments[..]) {
            (OpKind::Argument(index), _) => needed_arguments.push(NeededArgument { index: *index, lanes }),
            (OpKind::Select | OpKind::Matched, &[condition, yes, no]) => {
                let conditions = &frame.registers[condition];
                for &lane in lanes.iter().filter(|lane| conditions.fault(**lane).is_none()) {
                    needed.add(if conditions.code(lane) != 0 { yes } else { no }, [lane]);
                }
                needed.add(condition, lanes);
            }
            (OpKind::Map(body) | OpKind::Fold(body), _) => {
                with_enough_stack(|| {
                    walk_loop(op, body, &frame.body_runs[&id], row_of_lane, &lanes, &mut needed, note)
                });
            }
            _ => {
                note_operation(op, id, frame, row_of_lane, &lanes, note);
                for argument in op.arguments_after_guard() {
                    needed.add(*argument, lanes.iter().copied());
                }
            }
        }
    }
    needed_arguments
}

/// Notes the branch or the table's row that the operation stands for in these lanes, if it stands for one.
fn note_operation(op: &Op, id: OpId, frame: &Frame, row_of_lane: &[u32], lanes: &[usize], note: Note) {
    // Neighbouring lanes are often draws of one reading that reach the same part, which is then noted once.
    let mut last_noted = None;
    let mut note_lane = |lane: usize, part| {
        let row = row_of_lane[lane] as usize;
        if last_noted != Some((row, part)) {
            last_noted = Some((row, part));
            note(row, part);
        }
    };
    match &op.kind {
        OpKind::Mark(mark) if let MarkKind::Branch(span) = mark.kind => {
            for &lane in lanes {
                note_lane(lane, FormulaPart::Branch(span));
            }
        }
        OpKind::Lookup(index) => {
            let found = &frame.registers[id];
            for &lane in lanes.iter().filter(|lane| found.fault(**lane).is_none()) {
                note_lane(lane, FormulaPart::Row { table: index.table, row: found.code(lane) as usize });
            }
        }
        _ => {}
    }
}

/// `lanes` are those of the enclosing block that need the loop's result.
fn walk_loop(
    op: &Op,
    body: &Block,
    body_runs: &[BodyRun],
    row_of_lane: &[u32],
    lanes: &[usize],
    needed: &mut NeededLanes,
    note: Note,
) {
    // These line up with the body's arguments: the list, a fold's start, and then the captures.
    let arguments = op.arguments_after_guard();
    let variable_count = op.kind.loop_variable_count();
    for argument in &arguments[..variable_count] {
        needed.add(*argument, lanes.iter().copied());
    }
    for BodyRun { parents, frame } in body_runs {
        let parent_of = |inner_lane: usize| parents[inner_lane] as usize;
        let inner_rows: Vec<u32> = parents.iter().map(|parent| row_of_lane[*parent as usize]).collect();
        let wanted: Vec<usize> = (0..parents.len())
            .filter(|inner_lane| lanes.binary_search(&parent_of(*inner_lane)).is_ok())
            .collect();
        for argument in walk_block(body, frame, &inner_rows, &wanted, note) {
            if argument.index >= variable_count {
                needed.add(arguments[argument.index], argument.lanes.into_iter().map(parent_of));
            }
        }
    }
}
