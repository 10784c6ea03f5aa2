//! Cuts a block into stages. Each stage makes one draw, or runs one loop that draws. It then computes all that it
//! can, and forgets the values that are no longer needed.

use crate::base::stack::with_enough_stack;
use crate::formula::ir::{Block, ByAddress, Draw, Op, OpId, OpKind};
use crate::formula::lanes::{NO_ORIGIN, OriginId};
use crate::formula::syntax::Operator;
use rustc_hash::FxHashMap;

pub(in crate::formula::run) struct Stages {
    /// Computes the values that depend on no draw, and that a stage or a result needs.
    pub before_draws: Block,
    pub(super) stages: Vec<Stage>,
    /// Where each result is after the last stage.
    pub(super) results: Vec<Location>,
}

/// Where a value is kept between two stages.
#[derive(Clone, Copy)]
pub(super) enum Location {
    /// It is this result of `Stages::before_draws`.
    BeforeDraws(usize),
    /// It is this column of the running states.
    InState(usize),
}

pub(super) struct Stage {
    pub source: StageSource,
    /// The operation that draws.
    pub op: OpId,
    pub origin: OriginId,
    /// That operation's arguments.
    pub arguments: Vec<Location>,
    /// Computes the columns of the next state. Its arguments are the results of `before_draws`, then the columns of
    /// the present state, then the value drawn.
    pub next_state: Block,
    /// Whether the next state lacks a value of the present one, or the value drawn. Only then can states become equal.
    pub forgets_a_value: bool,
    /// Which of the results the value drawn is, if it is one and nothing else uses it.
    pub result_column: Option<usize>,
}

/// Where a stage's value drawn comes from.
pub(super) enum StageSource {
    Draw(ByAddress<Draw>),
    Loop(Box<DrawingLoop>),
}

/// A loop whose body draws.
pub(super) struct DrawingLoop {
    pub kind: LoopKind,
    pub body: Stages,
    pub reads_item: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoopKind {
    Fold,
    /// A comprehension.
    List,
    /// A comprehension whose list is used only by a `sum`, `product`, `min` or `max`. A running total is kept in
    /// place of the list, so that far more states are equal.
    Total {
        operator: Operator,
        origin: OriginId,
    },
}

impl Stages {
    /// `results` are registers of the block.
    pub fn new(block: &Block, results: &[OpId]) -> Self {
        let results: Vec<OpId> = results.iter().map(|id| block.behind_aliases(*id)).collect();
        let needed = NeededOps::new(block, &results);
        let ops_by_stage = needed.by_stage();
        let last_use = needed.last_stage_to_use(&ops_by_stage, &results);
        let needed_after = |stage: usize, ids: &[OpId]| -> Vec<OpId> {
            ids.iter().copied().filter(|id| last_use[id] > stage).collect()
        };

        let mut kept = KeptValues { before_draws: needed_after(0, &ops_by_stage[0]), state: Vec::new() };
        let mut stages = Vec::new();
        for (number, ids) in ops_by_stage.iter().enumerate().skip(1) {
            let drawn = ids[0];
            let next_state = needed_after(number, &[&kept.state[..], ids].concat());
            let op = needed.list_of_total.get(&drawn).copied().unwrap_or(drawn);
            stages.push(Stage {
                source: needed.source(drawn),
                op,
                origin: block.ops[op].origin,
                arguments: needed.arguments[&drawn].iter().map(|id| kept.location(*id)).collect(),
                next_state: needed.sub_block(&ids[1..], &next_state, |id| kept.argument_index(id)),
                forgets_a_value: kept.state.iter().chain([&drawn]).any(|id| last_use[id] <= number),
                result_column: results.iter().position(|id| *id == drawn && needed.use_counts[id] == 1),
            });
            kept.state = next_state;
        }
        let no_outside_values = |_| unreachable!("what depends on no draw needs nothing from a stage");
        Self {
            before_draws: needed.sub_block(&ops_by_stage[0], &kept.before_draws, no_outside_values),
            results: results.iter().map(|id| kept.location(*id)).collect(),
            stages,
        }
    }
}

/// The registers whose values are kept between two stages.
struct KeptValues {
    /// These are in rising order.
    before_draws: Vec<OpId>,
    state: Vec<OpId>,
}

impl KeptValues {
    /// The value that a stage draws is in neither list, and counts as one more column of the state.
    fn location(&self, id: OpId) -> Location {
        match self.before_draws.binary_search(&id) {
            Ok(index) => Location::BeforeDraws(index),
            Err(_) => {
                Location::InState(self.state.iter().position(|kept| *kept == id).unwrap_or(self.state.len()))
            }
        }
    }

    /// Which of the arguments of `Stage::next_state` the value is.
    fn argument_index(&self, id: OpId) -> usize {
        match self.location(id) {
            Location::BeforeDraws(index) => index,
            Location::InState(index) => self.before_draws.len() + index,
        }
    }
}

/// The operations of a block that some results need, with marks and other aliases left out.
struct NeededOps<'a> {
    block: &'a Block,
    /// These are in rising order.
    ids: Vec<OpId>,
    arguments: FxHashMap<OpId, Vec<OpId>>,
    /// How often each is an argument or a result.
    use_counts: FxHashMap<OpId, usize>,
    /// The reductions that are to be a `LoopKind::Total`, each with the loop that makes its list. Such a reduction
    /// takes the loop's place and its arguments.
    list_of_total: FxHashMap<OpId, OpId>,
}

impl<'a> NeededOps<'a> {
    fn new(block: &'a Block, results: &[OpId]) -> Self {
        let mut arguments: FxHashMap<OpId, Vec<OpId>> = FxHashMap::default();
        let mut use_counts = FxHashMap::default();
        let mut waiting = results.to_vec();
        while let Some(id) = waiting.pop() {
            *use_counts.entry(id).or_insert(0) += 1;
            arguments.entry(id).or_insert_with(|| {
                let unaliased: Vec<OpId> =
                    block.ops[id].arguments.iter().map(|id| block.behind_aliases(*id)).collect();
                waiting.extend(&unaliased);
                unaliased
            });
        }

        let mut list_of_total = FxHashMap::default();
        for (id, its_arguments) in &arguments {
            if let (OpKind::Reduce(_), &[list]) = (&block.ops[*id].kind, &its_arguments[..])
                && matches!(&block.ops[list].kind, OpKind::Map(body) if body.draws())
                && use_counts[&list] == 1
            {
                list_of_total.insert(*id, list);
            }
        }
        for (total, list) in &list_of_total {
            let arguments_of_loop = arguments.remove(list).unwrap_or_default();
            arguments.insert(*total, arguments_of_loop);
        }

        let mut ids: Vec<OpId> = arguments.keys().copied().collect();
        ids.sort_unstable();
        Self { block, ids, arguments, use_counts, list_of_total }
    }

    fn draws(&self, id: OpId) -> bool {
        self.list_of_total.contains_key(&id) || self.block.ops[id].kind.draws()
    }

    /// First the operations that depend on no draw, which count as stage 0. Then those of each real stage, starting
    /// with its draw. An operation is in the first stage that has all its arguments.
    fn by_stage(&self) -> Vec<Vec<OpId>> {
        let mut stages = vec![Vec::new()];
        let mut stage_of = FxHashMap::default();
        for &id in &self.ids {
            let stage = if self.draws(id) {
                stages.push(Vec::new());
                stages.len() - 1
            } else {
                self.arguments[&id].iter().map(|argument| stage_of[argument]).max().unwrap_or(0)
            };
            stage_of.insert(id, stage);
            stages[stage].push(id);
        }
        stages
    }

    /// For each value, the last stage that reads it. A result counts as read after the last stage.
    fn last_stage_to_use(&self, ops_by_stage: &[Vec<OpId>], results: &[OpId]) -> FxHashMap<OpId, usize> {
        let mut last_use = FxHashMap::default();
        for (stage, ids) in ops_by_stage.iter().enumerate() {
            for argument in ids.iter().flat_map(|id| &self.arguments[id]) {
                last_use.insert(*argument, stage);
            }
        }
        for result in results {
            last_use.insert(*result, ops_by_stage.len());
        }
        last_use
    }

    /// A block of the operations `ids`. Any other value that it needs becomes the argument that `argument_index` says.
    fn sub_block(&self, ids: &[OpId], results: &[OpId], argument_index: impl Fn(OpId) -> usize) -> Block {
        let mut ops = Vec::new();
        let mut new_ids = FxHashMap::default();
        let new_id_of = |id: OpId, ops: &mut Vec<Op>, new_ids: &mut FxHashMap<OpId, OpId>| {
            *new_ids.entry(id).or_insert_with(|| {
                ops.push(Op::new(OpKind::Argument(argument_index(id)), Vec::new(), NO_ORIGIN));
                ops.len() - 1
            })
        };
        for id in ids {
            let arguments =
                self.arguments[id].iter().map(|id| new_id_of(*id, &mut ops, &mut new_ids)).collect();
            let old = &self.block.ops[*id];
            new_ids.insert(*id, ops.len());
            ops.push(Op::new(old.kind.clone(), arguments, old.origin));
        }
        let results = results.iter().map(|id| new_id_of(*id, &mut ops, &mut new_ids)).collect();
        Block::new(ops, results)
    }

    fn source(&self, id: OpId) -> StageSource {
        let op = &self.block.ops[id];
        let (kind, loop_op) = match &op.kind {
            OpKind::Draw(draw) => return StageSource::Draw(draw.clone()),
            OpKind::Reduce(operator) => (
                LoopKind::Total { operator: *operator, origin: op.origin },
                &self.block.ops[self.list_of_total[&id]],
            ),
            OpKind::Fold(_) => (LoopKind::Fold, op),
            _ => (LoopKind::List, op),
        };
        let Some(body) = loop_op.kind.loop_body() else { unreachable!("what draws is a draw or a loop") };
        let reads_item = body.arguments().any(|index| index == 0);
        let body = with_enough_stack(|| Stages::new(body, &body.results));
        StageSource::Loop(Box::new(DrawingLoop { kind, body, reads_item }))
    }
}
