//! Steps through a block, and runs loop bodies over all their items at once.

use super::roots::Roots;
use super::tapes::{Chooser, Spot};
use crate::base::limits::{OPERATIONS, OPERATIONS_OVER_DRAWS};
use crate::base::stack::deeper;
use crate::formula::ir::{Block, Draw, Id, Kind, Op, apply};
use crate::formula::lanes::{Alike, Cause, Fault, Lanes, Limit, Offers, lists, width};
use crate::number::{Model, Number, Steps};
use std::collections::HashMap;
use std::ops::Range;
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

/// The mean of a body's result for one lane's captures, within so many operations; and how many it took.
pub(super) type Mean<'a> = Box<dyn Fn(&[Lanes], u64) -> (Result<Number, Fault>, u64) + 'a>;

/// How a machine is to work.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub model: Model,
    /// Makes a `Mean` of a body at an origin. It is handed in, since that runs machines in its turn.
    pub mean_of: fn(&Block, Model, u32) -> Mean<'_>,
    /// The operations that the means of all lanes may take between them.
    pub for_means: u64,
}

/// What a run took beyond its block's own operations.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    pub in_loops: u64,
    pub in_means: u64,
    /// On numbers past machine integers, in the units of `Block::effort`.
    pub on_big_numbers: u64,
}

pub(super) struct Machine {
    rules: Rules,
    pub chooser: Chooser,
    /// For each outermost lane, the operations spent in loops and in means; empty until there are any.
    work: Vec<[u64; 2]>,
    lanes: usize,
    allowance: u64,
    /// The operation of the outermost block that is being run.
    outermost: Id,
    pub keeps_frames: bool,
    pub spent: Spent,
}

/// The results of a block that draws nothing, in as many parts as memory asks for. Each has a lane for
/// every lane of the arguments, or one for them all.
pub(super) fn run_plainly(
    rules: Rules,
    block: &Block,
    arguments: &[Option<Arc<Lanes>>],
    lanes: usize,
    spent: &mut Spent,
) -> Vec<Arc<Lanes>> {
    let mut machine = Machine { spent: *spent, ..Machine::new(rules, block, lanes, Chooser::None) };
    let run = machine.run(block, arguments, Roots::Themselves(lanes));
    *spent = machine.spent;
    if let Ok((results, _)) = run {
        return results;
    }
    let mut run_half = |half: Range<u32>| {
        let own = picked(arguments, &half.clone().collect::<Vec<_>>());
        let results = run_plainly(rules, block, &own, half.len(), spent);
        results.into_iter().map(move |lanes| Arc::unwrap_or_clone(lanes).widened(half.len()))
    };
    let (first, second) = (run_half(0..lanes as u32 / 2), run_half(lanes as u32 / 2..lanes as u32));
    first.zip(second).map(|(first, second)| Arc::new(Lanes::concat(&[&first, &second]))).collect()
}

/// These lanes of each argument.
pub(super) fn picked(arguments: &[Option<Arc<Lanes>>], lanes: &[u32]) -> Vec<Option<Arc<Lanes>>> {
    let lanes = if lanes.iter().all(|lane| *lane == lanes[0]) { &lanes[..lanes.len().min(1)] } else { lanes };
    let pick =
        |column: &Arc<Lanes>| if column.len() == 1 { column.clone() } else { Arc::new(column.gather(lanes)) };
    arguments.iter().map(|column| column.as_ref().map(pick)).collect()
}

impl Machine {
    pub fn new(rules: Rules, block: &Block, lanes: usize, chooser: Chooser) -> Self {
        Self {
            rules,
            chooser,
            work: Vec::new(),
            lanes,
            allowance: OPERATIONS.saturating_sub(block.cost),
            outermost: 0,
            keeps_frames: false,
            spent: Spent::default(),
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
            if matches!(roots, Roots::Themselves(_)) {
                self.outermost = id;
            }
            let result = match &op.kind {
                Kind::Constant(lanes) => lanes.0.clone(),
                Kind::Argument(index) => arguments[*index].clone().unwrap_or_else(missing),
                Kind::Mark(_) | Kind::Held => registers[op.arguments[0]].clone().unwrap_or_else(missing),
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
                    self.spent.on_big_numbers += result.big_effort();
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
            Kind::Draw(draw) => self.draw(&draw.0, arguments, roots, op.origin),
            Kind::Mean(body) => deeper(|| self.mean(&body.0, arguments, roots, op.origin)),
            kind => apply(kind, arguments, self.rules.model, op.origin)
                .unwrap_or_else(|| unreachable!("{kind:?} has a rule")),
        })
    }

    /// Spends operations of a lane's reading, unless that would pass the limit.
    fn spend(&mut self, roots: Roots, lane: usize, amount: u64, origin: u32) -> Result<(), Fault> {
        self.work.resize(self.lanes, [0; 2]);
        let spent = &mut self.work[roots.get(lane)][0];
        *spent = spent
            .checked_add(amount)
            .filter(|total| *total <= self.allowance)
            .ok_or(Fault::new(Cause::Past(Limit::Operations), origin))?;
        self.spent.in_loops += amount;
        Ok(())
    }

    fn draw(&mut self, draw: &Draw, arguments: &[&Lanes], roots: Roots, origin: u32) -> Lanes {
        let (guard, spot) = (arguments[0], Spot::new(self.outermost, draw));
        let offers = Offers::new(draw.law, &arguments[1..], self.rules.model, origin);
        let pick = |lane: usize| {
            let count = if is_skipped(guard, lane) { 1 } else { offers.get(lane).count() };
            (lane as u32, self.chooser.choose(spot, roots.get(lane), count))
        };
        let values = offers.values(&(0..roots.len()).map(pick).collect::<Vec<_>>());
        if let Chooser::Replay { drawn, .. } = &mut self.chooser {
            let lanes = (0..roots.len()).filter(|lane| !is_skipped(guard, *lane));
            drawn.extend(lanes.map(|lane| (origin, draw.ty.clone(), values.gather(&[lane as u32]))));
        }
        values
    }

    /// Worked out once for each different set of captures.
    fn mean(&mut self, body: &Block, arguments: &[&Lanes], roots: Roots, origin: u32) -> Lanes {
        let (guard, captures) = (arguments[0], &arguments[1..]);
        let mut alike = Alike::new((0..roots.len()).map(|lane| u32::from(is_skipped(guard, lane))).collect());
        captures.iter().for_each(|capture| alike.split(capture));
        let mean_of = (self.rules.mean_of)(body, self.rules.model, origin);
        self.work.resize(self.lanes, [0; 2]);
        let mut means = Vec::new();
        for lane in alike.firsts() {
            if is_skipped(guard, lane as usize) {
                means.push(Ok(Number::ZERO));
                continue;
            }
            let spent = &mut self.work[roots.get(lane as usize)][1];
            let allowance = OPERATIONS_OVER_DRAWS
                .saturating_sub(*spent)
                .min(self.rules.for_means.saturating_sub(self.spent.in_means));
            let own: Vec<Lanes> = captures.iter().map(|capture| capture.gather(&[lane])).collect();
            let (mean, work) = mean_of(&own, allowance);
            *spent = spent.saturating_add(work);
            self.spent.in_means = self.spent.in_means.saturating_add(work);
            means.push(mean);
        }
        let numbers = means.iter().map(|mean| mean.clone().unwrap_or(Number::ZERO)).collect();
        let means = Lanes::from_numbers(numbers, self.rules.model, origin)
            .failing(|group| means[group].as_ref().err().copied());
        means.picked(&alike.groups)
    }

    fn make_room(&self, items: usize) -> Result<(), TooWide> {
        if items > ITEMS && self.lanes > 1 { Err(TooWide) } else { Ok(()) }
    }

    fn range(&mut self, arguments: &[&Lanes], roots: Roots, origin: u32) -> Result<Lanes, TooWide> {
        let (guard, range) = (arguments[0], &arguments[1..]);
        let each = |lane| {
            let steps = lists::steps(range, lane, self.rules.model, origin)?;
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
        Ok(lists::ranges(&ranges, self.rules.model, origin))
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
        // A tape has the draws of one item before those of the next.
        let at_once =
            if body.draws() && matches!(self.chooser, Chooser::Replay { .. }) { 1 } else { usize::MAX };
        let mut run_body = |parents: Vec<u32>, items: &[u32], so_far: Option<Lanes>| {
            let captures = arguments[2 + usize::from(is_fold)..].iter();
            let captures = captures.map(|capture| capture.picked(&parents));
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
            let parts = parents.chunks(at_once).zip(items.chunks(at_once));
            let parts = parts.map(|(parents, items)| run_body(parents.to_vec(), items, None));
            let mut parts = parts.collect::<Result<Vec<Lanes>, TooWide>>()?;
            let results = if parts.len() == 1 {
                parts.remove(0)
            } else {
                Lanes::concat(&parts.iter().collect::<Vec<_>>())
            };
            Lanes::lists(spans.iter().map(ExactSizeIterator::len), results)
        };
        Ok(result.failing(|lane| faults[lane]))
    }
}

/// A guard with no answer may hide one that is true.
pub(super) fn is_skipped(guard: &Lanes, lane: usize) -> bool {
    guard.code(lane) == 0 && guard.fault(lane).is_none()
}

type RunBody<'a> = &'a mut dyn FnMut(Vec<u32>, &[u32], Option<Lanes>) -> Result<Lanes, TooWide>;

/// Goes round once for each position, with the lanes whose lists are that long.
fn fold(spans: &[Range<usize>], start: &Lanes, run_body: RunBody) -> Result<Lanes, TooWide> {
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
