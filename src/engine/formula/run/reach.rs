//! The table rows, arms and branches that the lanes of a run went through.

use super::machine::Frame;
use crate::base::stack::deeper;
use crate::formula::ir::{Block, Id, Kind, MarkKind, Op};
use crate::formula::syntax::Span;

/// A part of a formula that a reading may or may not reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FormulaPart {
    Row { table: usize, row: usize },
    Branch(Span),
}

type Note<'a> = &'a mut dyn FnMut(usize, FormulaPart);

/// For each register, the lanes in which some result needs it; empty where none does.
struct Needs {
    masks: Vec<Vec<bool>>,
    width: usize,
}

impl Needs {
    fn add(&mut self, id: Id, lanes: impl IntoIterator<Item = usize>) {
        for lane in lanes {
            self.masks[id].resize(self.width, false);
            self.masks[id][lane] = true;
        }
    }

    fn take(&mut self, id: Id) -> Vec<usize> {
        let mask = std::mem::take(&mut self.masks[id]);
        (0..mask.len()).filter(|lane| mask[*lane]).collect()
    }
}

/// `rows` has the reading of each lane.
pub(super) fn parts_reached(block: &Block, frame: &Frame, rows: &[u32], note: Note) {
    walk(block, frame, rows, &(0..rows.len()).collect::<Vec<_>>(), note);
}

/// Goes back from the results of these lanes, and returns the lanes that need each of the block's arguments.
fn walk(
    block: &Block,
    frame: &Frame,
    rows: &[u32],
    wanted: &[usize],
    note: Note,
) -> Vec<(usize, Vec<usize>)> {
    let mut needs = Needs { masks: vec![Vec::new(); block.ops.len()], width: rows.len() };
    for result in &block.results {
        needs.add(*result, wanted.iter().copied());
    }
    let mut arguments = Vec::new();
    for (id, op) in block.ops.iter().enumerate().rev() {
        let lanes = needs.take(id);
        let all = || lanes.iter().copied();
        let sound = |id: Id| all().filter(move |lane| frame.registers[id].fault(*lane).is_none());
        let mut note_each = |parts: &mut dyn Iterator<Item = (usize, FormulaPart)>| {
            let mut last = None;
            for reached in parts.map(|(lane, part)| (rows[lane] as usize, part)) {
                if last.replace(reached) != Some(reached) {
                    note(reached.0, reached.1);
                }
            }
        };
        match (&op.kind, &op.arguments[..]) {
            (Kind::Argument(index), _) => arguments.push((*index, lanes.clone())),
            (Kind::Select | Kind::Matched, &[condition, yes, no]) => {
                for lane in sound(condition) {
                    needs.add(if frame.registers[condition].code(lane) != 0 { yes } else { no }, [lane]);
                }
                needs.add(condition, all());
                continue;
            }
            (Kind::Map(_) | Kind::Fold(_), _) => {
                deeper(|| walk_loop(op, &frame.loops[&id], rows, &lanes, &mut needs, note));
                continue;
            }
            (Kind::Mark(mark), _) if let MarkKind::Branch(span) = mark.0.kind => {
                note_each(&mut all().map(|lane| (lane, FormulaPart::Branch(span))));
            }
            (Kind::Lookup(index), _) => {
                let row = |lane| FormulaPart::Row {
                    table: index.0.table,
                    row: frame.registers[id].code(lane) as usize,
                };
                note_each(&mut sound(id).map(|lane| (lane, row(lane))));
            }
            _ => {}
        }
        for argument in &op.arguments[usize::from(op.kind.is_guarded())..] {
            needs.add(*argument, all());
        }
    }
    arguments
}

fn walk_loop(
    op: &Op,
    runs: &[(Vec<u32>, Frame)],
    rows: &[u32],
    lanes: &[usize],
    needs: &mut Needs,
    note: Note,
) {
    let Some(body) = op.kind.body() else { return };
    // After the guard come the list, a fold's start, and then the captures.
    let variables = if matches!(op.kind, Kind::Fold(_)) { 2 } else { 1 };
    for argument in &op.arguments[1..=variables] {
        needs.add(*argument, lanes.iter().copied());
    }
    for (parents, frame) in runs {
        let inner_rows: Vec<u32> = parents.iter().map(|parent| rows[*parent as usize]).collect();
        let is_wanted = |lane: &usize| lanes.binary_search(&(parents[*lane] as usize)).is_ok();
        let wanted: Vec<usize> = (0..parents.len()).filter(is_wanted).collect();
        for (index, inner_lanes) in walk(body, frame, &inner_rows, &wanted, note) {
            if index >= variables {
                needs
                    .add(op.arguments[1 + index], inner_lanes.into_iter().map(|lane| parents[lane] as usize));
            }
        }
    }
}
