//! From the graph to flat blocks: only what is needed, in order, with each draw and loop guarded.

use super::graph::Graph;
use super::ops::{Block, Id, Kind, Op, Shared};
use rustc_hash::{FxHashMap, FxHashSet};

/// Past this much work, operations go unguarded. That wastes work and repeats outcomes, but changes none.
const GUARD_EFFORT: usize = 4_000_000;

/// When a value uses a guarded operation.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Never,
    Always,
    When(Id),
}

impl Graph {
    /// Starts a loop's body, and returns what `close_loop` must restore.
    pub fn open_loop(&mut self) -> usize {
        self.open_loops += 1;
        std::mem::replace(&mut self.draw_depth, self.open_loops)
    }

    /// Ends the body with `result`: a map over `list`, or with a `start` a fold.
    pub fn close_loop(&mut self, outer: usize, list: Id, start: Option<Id>, result: Id) -> Id {
        let (body, captures) = self.extract(&[result], 1 + usize::from(start.is_some()));
        (self.open_loops, self.draw_depth) = (self.open_loops - 1, outer);
        let arguments: Vec<Id> = [self.code(1), list].into_iter().chain(start).chain(captures).collect();
        let body = Shared::new(body);
        self.emit(if start.is_some() { Kind::Fold(body) } else { Kind::Map(body) }, &arguments)
    }

    /// Ends a body that has no variables, as the mean of `result`.
    pub fn close_mean(&mut self, outer: usize, result: Id) -> Id {
        let (body, captures) = self.extract(&[result], 0);
        (self.open_loops, self.draw_depth) = (self.open_loops - 1, outer);
        let arguments = [vec![self.code(1)], captures].concat();
        self.emit(Kind::Mean(Shared::new(body)), &arguments)
    }

    pub fn finish(&mut self, results: &[Id]) -> Block {
        self.extract(results, 0).0
    }

    fn is_captured(&self, id: Id) -> bool {
        self.vertices[id].depth < self.open_loops && self.value_of(id).is_none()
    }

    /// What `results` need, each after its arguments. Captures are listed but not entered.
    fn needed(&self, results: &[Id]) -> Vec<Id> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        let mut stack: Vec<(Id, bool)> = results.iter().rev().map(|id| (*id, false)).collect();
        while let Some((id, entered)) = stack.pop() {
            if entered {
                order.push(id);
            } else if seen.insert(id) {
                stack.push((id, true));
                if !self.is_captured(id) {
                    stack.extend(self.vertices[id].arguments.iter().rev().map(|id| (*id, false)));
                }
            }
        }
        order
    }

    /// Fills in the guards, and returns what the results then need.
    fn guarded_order(&mut self, results: &[Id]) -> Vec<Id> {
        let mut order = self.needed(results);
        let mut guarded: Vec<Id> = order
            .iter()
            .copied()
            .filter(|id| self.vertices[*id].kind.is_guarded() && !self.is_captured(*id))
            .collect();
        guarded.sort_by_key(|id| !self.vertices[*id].kind.draws());
        guarded.truncate(GUARD_EFFORT / order.len().max(1));
        for id in guarded {
            if let Need::When(guard) = self.need_of(id, &order, results) {
                self.vertices[id].arguments[0] = guard;
                order = self.needed(results);
            }
        }
        order
    }

    fn extract(&mut self, results: &[Id], variables: usize) -> (Block, Vec<Id>) {
        let order = self.guarded_order(results);
        let registers: FxHashMap<Id, Id> =
            order.iter().enumerate().map(|(register, id)| (*id, register)).collect();
        let (mut captures, mut ops) = (Vec::new(), Vec::new());
        for id in order {
            let vertex = &self.vertices[id];
            let (kind, arguments) = if self.is_captured(id) {
                captures.push(id);
                (Kind::Argument(variables + captures.len() - 1), Vec::new())
            } else {
                (vertex.kind.clone(), vertex.arguments.iter().map(|id| registers[id]).collect())
            };
            ops.push(Op { kind, arguments, origin: vertex.origin, frees: Vec::new() });
        }
        (Block::new(ops, results.iter().map(|id| registers[id]).collect()), captures)
    }

    /// The condition under which some result takes a path through `guarded`.
    fn need_of(&mut self, guarded: Id, order: &[Id], results: &[Id]) -> Need {
        let mut needs = FxHashMap::from_iter([(guarded, Need::Always)]);
        let of = |needs: &FxHashMap<Id, Need>, id: &Id| needs.get(id).copied().unwrap_or(Need::Never);
        for &id in order.iter().skip_while(|id| **id != guarded).skip(1) {
            if !self.vertices[id].arguments.iter().any(|argument| needs.contains_key(argument)) {
                continue;
            }
            let (kind, arguments) = (self.vertices[id].kind.clone(), self.vertices[id].arguments.clone());
            let need = match (kind, &arguments[..]) {
                // A condition cannot guard what it needs itself.
                (Kind::Select | Kind::Matched, &[condition, yes, no]) if !needs.contains_key(&condition) => {
                    // Where no arm fits, the subject is needed for the error.
                    let otherwise = of(&needs, &no);
                    self.need_if(condition, of(&needs, &yes), otherwise)
                }
                _ => arguments
                    .iter()
                    .fold(Need::Never, |need, argument| self.either(need, of(&needs, argument))),
            };
            if need != Need::Never {
                needs.insert(id, need);
            }
        }
        results.iter().fold(Need::Never, |need, result| self.either(need, of(&needs, result)))
    }

    fn either(&mut self, first: Need, second: Need) -> Need {
        match first {
            Need::Never => second,
            Need::When(condition) if first != second && second != Need::Never => {
                self.need_if(condition, Need::Always, second)
            }
            _ => first,
        }
    }

    fn need_if(&mut self, condition: Id, yes: Need, no: Need) -> Need {
        if yes == no {
            return yes;
        }
        let [yes, no] = [yes, no].map(|need| match need {
            Need::When(id) => id,
            other => self.code(i64::from(other == Need::Always)),
        });
        Need::When(self.select(condition, yes, no))
    }
}
