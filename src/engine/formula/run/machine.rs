//! Steps through a block with one value in each lane. A loop's body is run over all its items at once.

use super::chooser::{Chooser, DrawSite, DrawnValue};
use super::frame::{BodyRun, Frame};
use super::owners::Owners;
use crate::base::limits::{MAX_OPERATIONS, MAX_OPERATIONS_OVER_DRAWS};
use crate::base::stack::with_enough_stack;
use crate::formula::ir::{Block, Draw, Op, OpId, OpKind, apply};
use crate::formula::lanes::{
    Cause, Fault, LaneGroups, LaneOptions, Lanes, Limit, OriginId, Pick, common_width, lists,
};
use crate::number::{Number, NumberModel, Steps};
use std::ops::Range;
use std::sync::Arc;

/// The most items that the lists of one register may hold between them, unless they are all for one reading.
const MOST_ITEMS: u64 = 1 << 19;

/// The run would take too much memory, and must be done with fewer lanes at a time.
#[derive(Debug)]
pub(super) struct TooManyLanes;

pub(super) struct MeanResult {
    pub value: Result<Number, Fault>,
    /// How many operations it took.
    pub work: u64,
}

/// Works out the mean of one body. It is given one lane of each capture, and how many operations it may take.
pub(super) type MeanFunction<'a> = Box<dyn Fn(&[Lanes], u64) -> MeanResult + 'a>;

#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub model: NumberModel,
    /// Makes the function for a mean's body. It is passed in because `states`, which has it, uses machines in turn.
    pub prepare_mean: fn(&Block, NumberModel, OriginId) -> MeanFunction<'_>,
    /// How many operations the means of all lanes may take between them.
    pub allowance_for_means: u64,
}

/// What a run took beyond its block's own operations.
#[derive(Clone, Copy, Default)]
pub(super) struct WorkDone {
    /// Operations in loops and ranges.
    pub in_loops: u64,
    /// Operations in means.
    pub in_means: u64,
    /// The work on numbers that are too big for machine integers, in the units of `Block::effort`.
    pub on_big_numbers: u64,
}

/// The operations spent so far on one lane of the outermost block. Each count has a limit of its own.
#[derive(Clone, Copy, Default)]
struct LaneWork {
    in_loops: u64,
    in_means: u64,
}

pub(super) struct Machine {
    settings: Settings,
    pub chooser: Chooser,
    /// How many lanes the outermost block has.
    lane_count: usize,
    /// This stays empty until a loop or a mean is met.
    work_by_lane: Vec<LaneWork>,
    /// How many operations each outermost lane may spend in loops.
    allowance_for_loops: u64,
    /// The operation of the outermost block that is being run.
    outermost_op: OpId,
    /// Whether to keep every register in a `Frame`, where otherwise each is freed after its last use.
    pub keeps_frames: bool,
    work: WorkDone,
}

/// The results of a block that draws nothing. Each has a lane for every lane of the arguments, or one for them all.
/// If memory would not hold all the lanes at once, they are run in halves.
pub(super) fn run_without_draws(
    settings: Settings,
    block: &Block,
    arguments: &[Option<Arc<Lanes>>],
    lane_count: usize,
    work: &mut WorkDone,
) -> Vec<Arc<Lanes>> {
    let mut machine = Machine { work: *work, ..Machine::new(settings, block, lane_count, Chooser::None) };
    let run = machine.run(block, arguments, Owners::Outermost { lane_count });
    *work = machine.work;
    if let Ok((results, _)) = run {
        return results;
    }
    let mut run_half = |half: Range<u32>| {
        let arguments = gather_arguments(arguments, &half.clone().collect::<Vec<_>>());
        let results = run_without_draws(settings, block, &arguments, half.len(), work);
        results.into_iter().map(move |lanes| Arc::unwrap_or_clone(lanes).widened(half.len()))
    };
    let middle = lane_count as u32 / 2;
    let first_half = run_half(0..middle);
    let second_half = run_half(middle..lane_count as u32);
    first_half.zip(second_half).map(|(first, second)| Arc::new(Lanes::concat(&[&first, &second]))).collect()
}

/// These lanes of each argument. If they are all the same lane, that becomes one value for them all.
pub(super) fn gather_arguments(arguments: &[Option<Arc<Lanes>>], lanes: &[u32]) -> Vec<Option<Arc<Lanes>>> {
    let lanes = match lanes {
        [first, rest @ ..] if rest.iter().all(|lane| lane == first) => &lanes[..1],
        _ => lanes,
    };
    let gather =
        |column: &Arc<Lanes>| if column.len() == 1 { column.clone() } else { Arc::new(column.gather(lanes)) };
    arguments.iter().map(|column| column.as_ref().map(gather)).collect()
}

/// Whether the guard rules the lane out. A guard with no answer does not, since it might have been true.
pub(super) fn is_skipped(guard: &Lanes, lane: usize) -> bool {
    guard.code(lane) == 0 && guard.fault(lane).is_none()
}

/// What a loop's body needs besides its variables.
struct LoopInputs<'a> {
    body: &'a Block,
    list: &'a Lanes,
    captures: &'a [&'a Lanes],
    /// The owners of the lanes of the enclosing block.
    owners: Owners<'a>,
    /// For each of those lanes, the items to go through.
    item_ranges: Vec<Range<usize>>,
}

impl Machine {
    pub fn new(settings: Settings, block: &Block, lane_count: usize, chooser: Chooser) -> Self {
        Self {
            settings,
            chooser,
            lane_count,
            work_by_lane: Vec::new(),
            allowance_for_loops: MAX_OPERATIONS.saturating_sub(block.operation_count),
            outermost_op: 0,
            keeps_frames: false,
            work: WorkDone::default(),
        }
    }

    /// Returns the block's results, and a frame that is empty unless the machine `keeps_frames`.
    pub fn run(
        &mut self,
        block: &Block,
        arguments: &[Option<Arc<Lanes>>],
        owners: Owners,
    ) -> Result<(Vec<Arc<Lanes>>, Frame), TooManyLanes> {
        let mut frame = Frame::default();
        let mut registers: Vec<Option<Arc<Lanes>>> = Vec::with_capacity(block.ops.len());
        let placeholder = || Arc::new(Lanes::codes(vec![0]));
        for (id, op) in block.ops.iter().enumerate() {
            if matches!(owners, Owners::Outermost { .. }) {
                self.outermost_op = id;
            }
            let result = match &op.kind {
                OpKind::Constant(lanes) => lanes.to_arc(),
                OpKind::Argument(index) => arguments[*index].clone().unwrap_or_else(placeholder),
                OpKind::Mark(_) | OpKind::NoRedraw => {
                    registers[op.arguments[0]].clone().unwrap_or_else(placeholder)
                }
                _ => {
                    let mut body_runs = Vec::new();
                    let result = self.compute_from_registers(op, &registers, owners, &mut body_runs)?;
                    if self.keeps_frames {
                        frame.body_runs.insert(id, body_runs);
                    }
                    self.work.on_big_numbers += result.effort_on_big_numbers();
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

    #[inline]
    fn compute_from_registers(
        &mut self,
        op: &Op,
        registers: &[Option<Arc<Lanes>>],
        owners: Owners,
        body_runs: &mut Vec<BodyRun>,
    ) -> Result<Lanes, TooManyLanes> {
        let read = |id: &OpId| registers[*id].as_deref();
        // The usual one or two arguments need no vector, which matters since this is the innermost loop of `fit`.
        match op.arguments[..] {
            [only] if let Some(only) = read(&only) => self.compute(op, &[only], owners, body_runs),
            [left, right] if let (Some(left), Some(right)) = (read(&left), read(&right)) => {
                self.compute(op, &[left, right], owners, body_runs)
            }
            _ => {
                let arguments: Vec<&Lanes> = op.arguments.iter().filter_map(read).collect();
                self.compute(op, &arguments, owners, body_runs)
            }
        }
    }

    /// If the operation is a loop and the machine `keeps_frames`, the runs of its body are added to `body_runs`.
    fn compute(
        &mut self,
        op: &Op,
        arguments: &[&Lanes],
        owners: Owners,
        body_runs: &mut Vec<BodyRun>,
    ) -> Result<Lanes, TooManyLanes> {
        Ok(match &op.kind {
            OpKind::Range => self.range(arguments, owners, op.origin)?,
            OpKind::Map(body) | OpKind::Fold(body) => {
                with_enough_stack(|| self.run_loop(op, body, arguments, owners, body_runs))?
            }
            OpKind::Draw(draw) => self.draw(draw, arguments, owners, op.origin),
            OpKind::Mean(body) => with_enough_stack(|| self.mean(body, arguments, owners, op.origin)),
            kind => apply(kind, arguments, self.settings.model, op.origin)
                .unwrap_or_else(|| unreachable!("{kind:?} has a rule")),
        })
    }

    /// Counts operations against a lane of the outermost block, unless that would take it over the limit.
    fn spend(&mut self, owner: usize, operations: u64, origin: OriginId) -> Result<(), Fault> {
        self.work_by_lane.resize(self.lane_count, LaneWork::default());
        let spent = &mut self.work_by_lane[owner].in_loops;
        match spent.checked_add(operations) {
            Some(total) if total <= self.allowance_for_loops => *spent = total,
            _ => return Err(Fault::new(Cause::OverLimit(Limit::Operations), origin)),
        }
        self.work.in_loops += operations;
        Ok(())
    }

    fn require_room_for(&self, items: u64) -> Result<(), TooManyLanes> {
        if items > MOST_ITEMS && self.lane_count > 1 { Err(TooManyLanes) } else { Ok(()) }
    }

    fn draw(&mut self, draw: &Draw, arguments: &[&Lanes], owners: Owners, origin: OriginId) -> Lanes {
        let guard = arguments[0];
        let site = DrawSite::new(self.outermost_op, draw);
        let options = LaneOptions::new(draw.law, &arguments[1..], self.settings.model, origin);
        let pick = |lane: usize| {
            let count = if is_skipped(guard, lane) { 1 } else { options.get(lane).count() };
            Pick { lane: lane as u32, choice: self.chooser.choose(site, owners.of(lane), count) }
        };
        let picks: Vec<Pick> = (0..owners.lane_count()).map(pick).collect();
        let values = options.values(&picks);
        if let Chooser::Replay { drawn, .. } = &mut self.chooser {
            for lane in (0..owners.lane_count()).filter(|lane| !is_skipped(guard, *lane)) {
                drawn.push(DrawnValue { origin, ty: draw.ty.clone(), value: values.gather(&[lane as u32]) });
            }
        }
        values
    }

    /// The mean is worked out once for each group of lanes that have the same captures.
    fn mean(&mut self, body: &Block, arguments: &[&Lanes], owners: Owners, origin: OriginId) -> Lanes {
        let guard = arguments[0];
        let captures = &arguments[1..];
        let are_skipped = (0..owners.lane_count()).map(|lane| u32::from(is_skipped(guard, lane)));
        let mut groups = LaneGroups::new(are_skipped.collect());
        for capture in captures {
            groups.split_by(capture);
        }
        let mean_function = (self.settings.prepare_mean)(body, self.settings.model, origin);
        self.work_by_lane.resize(self.lane_count, LaneWork::default());
        let mut means = Vec::new();
        for lane in groups.renumber() {
            if is_skipped(guard, lane as usize) {
                means.push(Ok(Number::ZERO));
                continue;
            }
            let spent_by_owner = &mut self.work_by_lane[owners.of(lane as usize)].in_means;
            let left_for_owner = MAX_OPERATIONS_OVER_DRAWS.saturating_sub(*spent_by_owner);
            let left_for_all = self.settings.allowance_for_means.saturating_sub(self.work.in_means);
            let lanes_captures: Vec<Lanes> = captures.iter().map(|capture| capture.gather(&[lane])).collect();
            let MeanResult { value, work } = mean_function(&lanes_captures, left_for_owner.min(left_for_all));
            *spent_by_owner = spent_by_owner.saturating_add(work);
            self.work.in_means = self.work.in_means.saturating_add(work);
            means.push(value);
        }
        let numbers = means.iter().map(|mean| mean.clone().unwrap_or(Number::ZERO)).collect();
        Lanes::from_numbers(numbers, self.settings.model, origin)
            .with_faults(|group| means[group].as_ref().err().copied())
            .gather_unless_single(&groups.of_lane)
    }

    fn range(
        &mut self,
        arguments: &[&Lanes],
        owners: Owners,
        origin: OriginId,
    ) -> Result<Lanes, TooManyLanes> {
        let guard = arguments[0];
        let parts = &arguments[1..];
        let in_lane = |lane| {
            let steps = lists::range_in_lane(parts, lane, self.settings.model, origin)?;
            let count = if is_skipped(guard, lane) { 0 } else { steps.count };
            self.spend(owners.of(lane), count, origin)?;
            Ok(Steps { count, ..steps })
        };
        let mut ranges: Vec<Result<Steps, Fault>> = (0..owners.lane_count()).map(in_lane).collect();
        // If the range is the same in all the lanes that need it, one copy serves them all.
        if common_width(parts) == 1 && ranges.iter().all(Result::is_ok) {
            let longest = ranges.into_iter().flatten().max_by_key(|steps| steps.count);
            ranges = longest.into_iter().map(Ok).collect();
        }
        self.require_room_for(ranges.iter().flatten().map(|steps| steps.count).sum())?;
        Ok(lists::from_ranges(&ranges, self.settings.model, origin))
    }

    fn run_loop(
        &mut self,
        op: &Op,
        body: &Block,
        arguments: &[&Lanes],
        owners: Owners,
        body_runs: &mut Vec<BodyRun>,
    ) -> Result<Lanes, TooManyLanes> {
        let guard = arguments[0];
        let list = arguments[1];
        let mut item_ranges = Vec::with_capacity(owners.lane_count());
        let mut faults = Vec::with_capacity(owners.lane_count());
        for lane in 0..owners.lane_count() {
            let items = if is_skipped(guard, lane) { 0..0 } else { list.item_range(lane) };
            let operations = items.len() as u64 * body.operation_count.max(1);
            let fault = list.fault(lane).or_else(|| self.spend(owners.of(lane), operations, op.origin).err());
            item_ranges.push(if fault.is_some() { 0..0 } else { items });
            faults.push(fault);
        }
        let captures = &arguments[1 + op.kind.loop_variable_count()..];
        let inputs = LoopInputs { body, list, captures, owners, item_ranges };
        let result = match op.kind {
            OpKind::Fold(_) => self.fold(&inputs, arguments[2], body_runs)?,
            _ => self.map(&inputs, body_runs)?,
        };
        Ok(result.with_faults(|lane| faults[lane]))
    }

    /// Runs the body with a lane for each of these items. `parents` has the enclosing block's lane for each.
    fn run_body(
        &mut self,
        inputs: &LoopInputs,
        parents: Vec<u32>,
        items: &[u32],
        so_far: Option<Lanes>,
        body_runs: &mut Vec<BodyRun>,
    ) -> Result<Lanes, TooManyLanes> {
        let variables = std::iter::once(inputs.list.items().gather(items)).chain(so_far);
        let captures = inputs.captures.iter().map(|capture| capture.gather_unless_single(&parents));
        let arguments: Vec<_> = variables.chain(captures).map(|lanes| Some(Arc::new(lanes))).collect();
        let owners: Vec<u32> =
            parents.iter().map(|parent| inputs.owners.of(*parent as usize) as u32).collect();
        let (mut results, frame) = self.run(inputs.body, &arguments, Owners::InBody(&owners))?;
        let result = Arc::unwrap_or_clone(results.swap_remove(0)).widened(parents.len());
        if self.keeps_frames {
            body_runs.push(BodyRun { parents, frame });
        }
        Ok(result)
    }

    fn map(&mut self, inputs: &LoopInputs, body_runs: &mut Vec<BodyRun>) -> Result<Lanes, TooManyLanes> {
        let lengths = || inputs.item_ranges.iter().map(ExactSizeIterator::len);
        let item_count = lengths().map(|length| length as u64).sum();
        self.require_room_for(item_count)?;
        let mut parents = Vec::with_capacity(item_count as usize);
        let mut items = Vec::with_capacity(item_count as usize);
        for (lane, range) in inputs.item_ranges.iter().enumerate() {
            parents.extend(std::iter::repeat_n(lane as u32, range.len()));
            items.extend(range.start as u32..range.end as u32);
        }
        // A tape has all the draws of one item before those of the next, so a replay must go item by item.
        let is_replaying_draws = inputs.body.draws() && matches!(self.chooser, Chooser::Replay { .. });
        let items_at_once = if is_replaying_draws { 1 } else { usize::MAX };
        let mut parts = Vec::new();
        for (parents, items) in parents.chunks(items_at_once).zip(items.chunks(items_at_once)) {
            parts.push(self.run_body(inputs, parents.to_vec(), items, None, body_runs)?);
        }
        let results = if parts.len() == 1 { parts.remove(0) } else { Lanes::concat_owned(&parts) };
        Ok(Lanes::lists(lengths(), results))
    }

    /// Goes round once for each position in the lists, with those lanes whose lists are that long.
    fn fold(
        &mut self,
        inputs: &LoopInputs,
        start: &Lanes,
        body_runs: &mut Vec<BodyRun>,
    ) -> Result<Lanes, TooManyLanes> {
        let ranges = &inputs.item_ranges;
        let mut active_lanes: Vec<u32> = (0..ranges.len() as u32).collect();
        // This has a value for each of the active lanes.
        let mut so_far = start.clone().widened(ranges.len());
        // The results in the order in which their lanes finished, and each lane's position among them.
        let mut finished = Vec::new();
        let mut finished_count = 0;
        let mut finishing_order = vec![0; ranges.len()];
        for round in 0.. {
            let has_item = |lane: &u32| ranges[*lane as usize].len() > round;
            if !active_lanes.iter().all(has_item) {
                let (staying, leaving): (Vec<u32>, Vec<u32>) = (0..active_lanes.len() as u32)
                    .partition(|index| has_item(&active_lanes[*index as usize]));
                for index in &leaving {
                    finishing_order[active_lanes[*index as usize] as usize] = finished_count;
                    finished_count += 1;
                }
                finished.push(so_far.gather(&leaving));
                so_far = so_far.gather(&staying);
                active_lanes.retain(has_item);
            }
            if active_lanes.is_empty() {
                break;
            }
            let items: Vec<u32> =
                active_lanes.iter().map(|lane| (ranges[*lane as usize].start + round) as u32).collect();
            so_far = self.run_body(inputs, active_lanes.clone(), &items, Some(so_far), body_runs)?;
        }
        Ok(Lanes::concat_owned(&finished).gather(&finishing_order))
    }
}
