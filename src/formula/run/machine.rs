//! Steps through a block, and runs loop bodies over all their items at once.

use super::roots::Roots;
use super::tapes::Tapes;
use crate::base::limits::OPERATIONS;
use crate::base::stack::deeper;
use crate::formula::ir::{Block, Id, Kind, Op, apply};
use crate::formula::lanes::{Cause, Fault, Lanes, lists, width};
use crate::number::{Model, Steps};
use std::collections::HashMap;
use std::sync::Arc;

/// The most items that the lanes of a run may hold between them.
const ITEMS: usize = 1 << 19;

/// The run would take too much memory, and must be done in halves.
#[derive(Debug)]
pub(super) struct TooWide;

/// Every register of a block, kept for a trace.
#[derive(Default)]
pub(super) struct Frame {
    pub registers: Vec<Arc<Lanes>>,
    /// For each loop, each run of its body, with the lane outside that each lane inside belongs to.
    pub loops: HashMap<Id, Vec<(Vec<u32>, Frame)>>,
}

pub(super) struct Machine<'a> {
    model: Model,
    pub tapes: Tapes<'a>,
    /// For each outermost lane, the operations spent in loops; empty until there are any.
    pub work: Vec<u64>,
    lanes: usize,
    allowance: u64,
    pub keeps_frames: bool,
    /// What numbers past machine integers have cost, in the units of `Block::effort`.
    pub big_effort: u64,
}

impl<'a> Machine<'a> {
    pub fn new(model: Model, block: &Block, lanes: usize, tapes: Tapes<'a>) -> Self {
        Self {
            model,
            tapes,
            work: Vec::new(),
            lanes,
            allowance: OPERATIONS.saturating_sub(block.cost),
            keeps_frames: false,
            big_effort: 0,
        }
    }

    pub fn run(
        &mut self,
        block: &Block,
        arguments: &[Option<Arc<Lanes>>],
        roots: Roots,
    ) -> Result<(Vec<Arc<Lanes>>, Frame), TooWide> {
        let mut frame = Frame::default();
        let mut registers: Vec<Option<Arc<Lanes>>> = Vec::with_capacity(block.ops.len());
        let missing = || Arc::new(Lanes::codes(vec![0]));
        for (id, op) in block.ops.iter().enumerate() {
            let result = match &op.kind {
                Kind::Constant(lanes) => lanes.0.clone(),
                Kind::Argument(index) => arguments[*index].clone().unwrap_or_else(missing),
                Kind::Mark(_) => registers[op.arguments[0]].clone().unwrap_or_else(missing),
                _ => {
                    let read = |id: &Id| registers[*id].as_deref();
                    let mut runs = Vec::new();
                    // On the stack for the usual one to three arguments: this is the innermost loop of `fit`.
                    let result = match op.arguments[..] {
                        [a] if let Some(a) = read(&a) => self.step(op, &[a], roots, &mut runs),
                        [a, b] if let (Some(a), Some(b)) = (read(&a), read(&b)) => {
                            self.step(op, &[a, b], roots, &mut runs)
                        }
                        _ => self.step(
                            op,
                            &op.arguments.iter().filter_map(read).collect::<Vec<_>>(),
                            roots,
                            &mut runs,
                        ),
                    };
                    if self.keeps_frames {
                        frame.loops.insert(id, runs);
                    }
                    let result = result?;
                    self.big_effort += result.big_effort();
                    Arc::new(result)
                }
            };
            registers.push(Some(result));
            if !self.keeps_frames {
                for id in &op.frees {
                    registers[*id] = None;
                }
            }
        }
        let results = block.results.iter().filter_map(|id| registers[*id].clone()).collect();
        if self.keeps_frames {
            frame.registers = registers.into_iter().flatten().collect();
        }
        Ok((results, frame))
    }

    fn step(
        &mut self,
        op: &Op,
        arguments: &[&Lanes],
        roots: Roots,
        runs: &mut Vec<(Vec<u32>, Frame)>,
    ) -> Result<Lanes, TooWide> {
        Ok(match &op.kind {
            Kind::Range => self.range(arguments, roots, op.origin)?,
            Kind::Map(body) | Kind::Fold(body) => {
                deeper(|| self.repeat(op, &body.0, arguments, roots, runs))?
            }
            Kind::Draw(ty) => self.tapes.draw(arguments, roots, (op.origin, &ty.0), self.model),
            kind => apply(kind, arguments, self.model, op.origin)
                .unwrap_or_else(|| unreachable!("{kind:?} has a rule")),
        })
    }

    /// Spends operations of a lane's reading, unless that would pass the limit.
    fn spend(&mut self, roots: Roots, lane: usize, amount: u64, origin: u32) -> Result<(), Fault> {
        self.work.resize(self.lanes, 0);
        let spent = &mut self.work[roots.get(lane)];
        *spent = spent
            .checked_add(amount)
            .filter(|total| *total <= self.allowance)
            .ok_or(Fault::new(Cause::TooMuchWork, origin))?;
        Ok(())
    }

    fn make_room(&self, items: usize) -> Result<(), TooWide> {
        if items > ITEMS && self.lanes > 1 { Err(TooWide) } else { Ok(()) }
    }

    fn range(&mut self, arguments: &[&Lanes], roots: Roots, origin: u32) -> Result<Lanes, TooWide> {
        let (guard, range) = (arguments[0], &arguments[1..]);
        let each = |lane| {
            let steps = lists::steps(range, lane, self.model, origin)?;
            let count = if is_skipped(guard, lane) { 0 } else { steps.count };
            self.spend(roots, lane, count, origin).map(|()| Steps { count, ..steps })
        };
        let mut ranges: Vec<_> = (0..roots.len()).map(each).collect();
        // One range serves all lanes where it is the same for all that need it.
        if width(range) == 1 && ranges.iter().all(Result::is_ok) {
            ranges =
                ranges.into_iter().flatten().max_by_key(|steps| steps.count).map(Ok).into_iter().collect();
        }
        self.make_room(ranges.iter().flatten().map(|steps| steps.count as usize).sum())?;
        Ok(lists::ranges(&ranges, self.model, origin))
    }

    fn repeat(
        &mut self,
        op: &Op,
        body: &Block,
        arguments: &[&Lanes],
        roots: Roots,
        runs: &mut Vec<(Vec<u32>, Frame)>,
    ) -> Result<Lanes, TooWide> {
        let (guard, list) = (arguments[0], arguments[1]);
        let mut faults = Vec::new();
        let span = |lane| {
            let span = if is_skipped(guard, lane) { 0..0 } else { list.span(lane) };
            let cost = span.len() as u64 * body.cost.max(1);
            let fault = list.fault(lane).or_else(|| self.spend(roots, lane, cost, op.origin).err());
            faults.push(fault);
            if fault.is_some() { 0..0 } else { span }
        };
        let spans: Vec<_> = (0..roots.len()).map(span).collect();
        let is_fold = matches!(op.kind, Kind::Fold(_));
        if !is_fold {
            self.make_room(spans.iter().map(ExactSizeIterator::len).sum())?;
        }
        let mut run_body = |parents: Vec<u32>, items: &[u32], so_far: Option<Lanes>| {
            let captures = arguments[2 + usize::from(is_fold)..].iter();
            let captures =
                captures.map(
                    |capture| if capture.len() == 1 { (*capture).clone() } else { capture.gather(&parents) },
                );
            let inner: Vec<_> = [list.items().gather(items)]
                .into_iter()
                .chain(so_far)
                .chain(captures)
                .map(Arc::new)
                .map(Some)
                .collect();
            let inner_roots: Vec<u32> =
                parents.iter().map(|parent| roots.get(*parent as usize) as u32).collect();
            let (mut results, frame) = self.run(body, &inner, Roots::Of(&inner_roots))?;
            let result = Arc::unwrap_or_clone(results.swap_remove(0)).widened(parents.len());
            if self.keeps_frames {
                runs.push((parents, frame));
            }
            Ok(result)
        };
        let result = if is_fold {
            fold(&spans, arguments[2], &mut run_body)?
        } else {
            let parents: Vec<u32> = spans
                .iter()
                .enumerate()
                .flat_map(|(lane, span)| span.clone().map(move |_| lane as u32))
                .collect();
            let items: Vec<u32> = spans.iter().cloned().flatten().map(|item| item as u32).collect();
            let results =
                if items.is_empty() { Lanes::codes(Vec::new()) } else { run_body(parents, &items, None)? };
            Lanes::lists(spans.iter().map(ExactSizeIterator::len), results)
        };
        Ok(result.failing(|lane| faults[lane]))
    }
}

/// A guard with no answer may hide one that is true.
fn is_skipped(guard: &Lanes, lane: usize) -> bool {
    guard.code(lane) == 0 && guard.fault(lane).is_none()
}

type RunBody<'a> = &'a mut dyn FnMut(Vec<u32>, &[u32], Option<Lanes>) -> Result<Lanes, TooWide>;

/// Goes round once for each position, with the lanes whose lists are that long.
fn fold(spans: &[std::ops::Range<usize>], start: &Lanes, run_body: RunBody) -> Result<Lanes, TooWide> {
    let mut active: Vec<u32> = (0..spans.len() as u32).collect();
    let mut so_far = start.clone().widened(spans.len());
    let (mut finished, mut places, mut placed) = (Vec::new(), vec![0; spans.len()], 0);
    for position in 0.. {
        let goes_on = |lane: &u32| spans[*lane as usize].len() > position;
        if !active.iter().all(goes_on) {
            let (staying, leaving): (Vec<u32>, Vec<u32>) =
                (0..active.len() as u32).partition(|at| goes_on(&active[*at as usize]));
            for at in &leaving {
                places[active[*at as usize] as usize] = placed;
                placed += 1;
            }
            finished.push(so_far.gather(&leaving));
            so_far = so_far.gather(&staying);
            active.retain(goes_on);
        }
        if active.is_empty() {
            break;
        }
        let items: Vec<u32> =
            active.iter().map(|lane| (spans[*lane as usize].start + position) as u32).collect();
        so_far = run_body(active.clone(), &items, Some(so_far))?;
    }
    Ok(Lanes::concat(&finished.iter().collect::<Vec<_>>()).gather(&places))
}
