//! A block cut into stages: each makes one draw, computes what that allows, and forgets what is no longer needed.

use crate::base::stack::deeper;
use crate::formula::ir::{Block, Draw, Id, Kind, Op, Shared};
use crate::formula::syntax::Operator;
use rustc_hash::FxHashMap;

/// Where a value is between two stages.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// Among the results of `Stages::settled`.
    Settled(usize),
    /// Among the columns of the running state.
    State(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoopKind {
    Fold,
    List,
    /// A comprehension that is only reduced, by the operation at this origin.
    Total(Operator, u32),
}

pub(super) struct Loop {
    pub kind: LoopKind,
    pub body: Stages,
    pub reads_item: bool,
}

pub(super) enum DrawSource {
    Draw(Shared<Draw>),
    Loop(Box<Loop>),
}

pub(super) struct Stage {
    pub source: DrawSource,
    /// Of the operation that draws.
    pub id: Id,
    pub origin: u32,
    pub arguments: Vec<Slot>,
    /// From the settled values, the state and the value drawn, in that order, to the next state.
    pub then: Block,
    /// Whether something is forgotten, so that states may become equal.
    pub forgets: bool,
    /// The result that the value drawn is, if it is nothing more.
    pub is_result: Option<usize>,
}

pub(in crate::formula::run) struct Stages {
    /// All that no draw touches.
    pub settled: Block,
    pub(super) stages: Vec<Stage>,
    pub(super) results: Vec<Slot>,
}

/// The register whose value this one has.
pub(in crate::formula::run) fn unaliased(block: &Block, mut id: Id) -> Id {
    while block.ops[id].kind.is_alias() {
        id = block.ops[id].arguments[0];
    }
    id
}

/// What the results need of a block, without aliases.
struct Needed<'a> {
    block: &'a Block,
    /// In order.
    ids: Vec<Id>,
    arguments: FxHashMap<Id, Vec<Id>>,
    uses: FxHashMap<Id, usize>,
    /// For each reduction that is worked out as its list is made, that list.
    totals: FxHashMap<Id, Id>,
}

impl<'a> Needed<'a> {
    fn new(block: &'a Block, results: &[Id]) -> Self {
        let (mut arguments, mut uses) = (FxHashMap::<Id, Vec<Id>>::default(), FxHashMap::default());
        let mut waiting = results.to_vec();
        while let Some(id) = waiting.pop() {
            *uses.entry(id).or_insert(0) += 1;
            arguments.entry(id).or_insert_with(|| {
                let own: Vec<Id> = block.ops[id].arguments.iter().map(|id| unaliased(block, *id)).collect();
                waiting.extend(&own);
                own
            });
        }
        let mut totals = FxHashMap::default();
        for (id, own) in arguments.iter().filter(|(id, _)| matches!(block.ops[**id].kind, Kind::Reduce(_))) {
            let list = &block.ops[own[0]].kind;
            if matches!(list, Kind::Map(_)) && list.draws() && uses[&own[0]] == 1 {
                totals.insert(*id, own[0]);
            }
        }
        for (total, list) in &totals {
            let of_list = arguments.remove(list).unwrap_or_default();
            arguments.insert(*total, of_list);
        }
        let mut ids: Vec<Id> = arguments.keys().copied().collect();
        ids.sort_unstable();
        Self { block, ids, arguments, uses, totals }
    }

    fn draws(&self, id: Id) -> bool {
        self.totals.contains_key(&id) || self.block.ops[id].kind.draws()
    }

    /// The operations of each stage, its draw first; before them all, those that no draw touches.
    fn by_stage(&self) -> Vec<Vec<Id>> {
        let (mut stages, mut stage_of) = (vec![Vec::new()], FxHashMap::default());
        for &id in &self.ids {
            let mut stage = self.arguments[&id].iter().map(|argument| stage_of[argument]).max().unwrap_or(0);
            if self.draws(id) {
                stage = stages.len();
                stages.push(Vec::new());
            }
            stage_of.insert(id, stage);
            stages[stage].push(id);
        }
        stages
    }

    /// A block of the operations `ids`. Whatever else they need is its argument with the index that `outside` gives.
    fn part(&self, ids: &[Id], results: &[Id], outside: impl Fn(Id) -> usize) -> Block {
        let (mut ops, mut registers) = (Vec::new(), FxHashMap::default());
        let register = |id: Id, ops: &mut Vec<Op>, registers: &mut FxHashMap<Id, Id>| {
            *registers.entry(id).or_insert_with(|| {
                ops.push(Op {
                    kind: Kind::Argument(outside(id)),
                    arguments: Vec::new(),
                    origin: 0,
                    frees: Vec::new(),
                });
                ops.len() - 1
            })
        };
        for id in ids {
            let arguments =
                self.arguments[id].iter().map(|id| register(*id, &mut ops, &mut registers)).collect();
            let Op { kind, origin, .. } = &self.block.ops[*id];
            registers.insert(*id, ops.len());
            ops.push(Op { kind: kind.clone(), arguments, origin: *origin, frees: Vec::new() });
        }
        let results = results.iter().map(|id| register(*id, &mut ops, &mut registers)).collect();
        Block::new(ops, results)
    }

    fn source(&self, id: Id) -> DrawSource {
        let op = &self.block.ops[id];
        let (kind, body) = match (&op.kind, self.totals.get(&id)) {
            (Kind::Draw(draw), _) => return DrawSource::Draw(draw.clone()),
            (Kind::Reduce(operator), Some(list)) => {
                (LoopKind::Total(*operator, op.origin), self.block.ops[*list].kind.body())
            }
            (Kind::Fold(_), _) => (LoopKind::Fold, op.kind.body()),
            _ => (LoopKind::List, op.kind.body()),
        };
        let Some(body) = body else { unreachable!("what draws is a draw or a loop") };
        let reads_item = body.arguments().any(|index| index == 0);
        DrawSource::Loop(Box::new(Loop {
            kind,
            body: deeper(|| Stages::new(body, &body.results)),
            reads_item,
        }))
    }
}

impl Stages {
    pub fn new(block: &Block, results: &[Id]) -> Self {
        let results: Vec<Id> = results.iter().map(|id| unaliased(block, *id)).collect();
        let needed = Needed::new(block, &results);
        let by_stage = needed.by_stage();
        let mut last_needed: FxHashMap<Id, usize> = FxHashMap::default();
        for (stage, ids) in by_stage.iter().enumerate() {
            last_needed.extend(ids.iter().flat_map(|id| &needed.arguments[id]).map(|id| (*id, stage)));
        }
        last_needed.extend(results.iter().map(|id| (*id, by_stage.len())));
        let outlasting = |ids: &[Id], stage: usize| -> Vec<Id> {
            ids.iter().copied().filter(|id| last_needed[id] > stage).collect()
        };

        let settled = outlasting(&by_stage[0], 0);
        let place = |id: Id, state: &[Id]| match settled.binary_search(&id) {
            Ok(index) => Slot::Settled(index),
            Err(_) => Slot::State(state.iter().position(|own| *own == id).unwrap_or(state.len())),
        };
        let (mut stages, mut state) = (Vec::new(), Vec::new());
        for (number, ids) in by_stage.iter().enumerate().skip(1) {
            let (drawn, next) = (ids[0], outlasting(&[&state[..], ids].concat(), number));
            let index = |id: Id| match place(id, &state) {
                Slot::Settled(index) => index,
                Slot::State(index) => settled.len() + index,
            };
            let id = needed.totals.get(&drawn).copied().unwrap_or(drawn);
            stages.push(Stage {
                source: needed.source(drawn),
                id,
                origin: block.ops[id].origin,
                arguments: needed.arguments[&drawn].iter().map(|id| place(*id, &state)).collect(),
                then: needed.part(&ids[1..], &next, index),
                forgets: state.iter().chain([&drawn]).any(|id| last_needed[id] <= number),
                is_result: results.iter().position(|id| *id == drawn && needed.uses[id] == 1),
            });
            state = next;
        }
        Self {
            settled: needed.part(&by_stage[0], &settled, |_| 0),
            results: results.iter().map(|id| place(*id, &state)).collect(),
            stages,
        }
    }
}
