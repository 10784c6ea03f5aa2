//! One stage: every state meets every outcome of the stage's draw.

use super::runner::{Arguments, Runner};
use super::stages::{Slot, Stage};
use super::table::{Caveats, Pairs, Pile, SLICE, States};
use super::weights::{Stop, Weights};
use crate::base::limits::DRAWS;
use crate::formula::builtins::Law;
use crate::formula::ir::Draw;
use crate::formula::lanes::{Lanes, Limit, Offer, Offers};
use crate::formula::run::machine::is_skipped;
use crate::formula::run::tapes::Spot;
use std::ops::Range;
use std::sync::Arc;

/// A last draw is left open only where a case has no more states than this, since their runs may overlap.
const STATES_BEFORE_OPEN: usize = 1000;
const EFFORT_PER_FRACTION: u64 = 2000;
/// Stands for a draw in a branch that is not taken.
static NOT_DRAWN: Offer = Offer::Wholes { first: 0, count: 1 };

/// The cases of a block, part of the way through its stages.
pub(in crate::formula::run) struct Partway<W> {
    pub(super) settled: Vec<Arc<Lanes>>,
    pub table: States<W>,
    /// For each case.
    pub caveats: Vec<Caveats>,
    pub open: Option<Open>,
}

/// A result that is itself a draw of whole numbers, which are not written out: its column has the first of each run.
pub(in crate::formula::run) struct Open {
    pub result: usize,
    pub spot: Spot,
    /// For each lane.
    pub offers: Vec<Offer>,
}

impl<W: Weights> Partway<W> {
    /// With a lane for each state, or one for them all.
    pub(super) fn column(&self, place: Slot) -> Lanes {
        match place {
            Slot::Settled(index) => self.settled[index].picked(&self.table.cases),
            Slot::State(index) => self.table.columns[index].clone(),
        }
    }

    /// The next state for each pair of a state and a value drawn.
    pub(super) fn next_columns(
        &self,
        runner: &mut Runner,
        stage: &Stage,
        drawn: &Lanes,
        pairs: &Pairs,
    ) -> Result<Vec<Lanes>, Stop> {
        let (settled, state) = (&self.settled, &self.table.columns);
        let cases: Vec<u32> = pairs.left.iter().map(|lane| self.table.cases[*lane as usize]).collect();
        let mut arguments: Arguments = vec![None; settled.len() + state.len() + 1];
        for index in stage.then.arguments() {
            arguments[index] = Some(match index.checked_sub(settled.len()) {
                None if settled[index].len() == 1 => settled[index].clone(),
                None => Arc::new(settled[index].gather(&cases)),
                Some(column) if column < state.len() => Arc::new(state[column].picked(&pairs.left)),
                Some(_) => Arc::new(drawn.picked(&pairs.right)),
            });
        }
        let results = runner.compute(&stage.then, &arguments, cases.len())?;
        drop(arguments);
        Ok(results.into_iter().map(Arc::unwrap_or_clone).collect())
    }
}

/// How a stage is to end.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub merges: bool,
    /// Whether a draw of this law may be left open.
    pub leaves_open: fn(Law) -> bool,
}

/// A draw as each state meets it.
struct Meeting<'a> {
    offers: Offers<'a>,
    guard: &'a Lanes,
}

impl Meeting<'_> {
    /// Which of the offers; none where the draw is not made.
    fn index(&self, lane: usize) -> Option<usize> {
        (!is_skipped(self.guard, lane)).then_some(if self.offers.each.len() == 1 { 0 } else { lane })
    }

    fn offer(&self, index: Option<usize>) -> &Offer {
        index.map_or(&NOT_DRAWN, |index| &self.offers.each[index])
    }

    fn choices(&self, lane: usize) -> u64 {
        let choices = self.offer(self.index(lane)).choices();
        choices.end - choices.start
    }

    /// The outcomes for these lanes, and each lane's stretch of them.
    fn outcomes<W: Weights>(
        &self,
        lanes: Range<usize>,
        spot: Spot,
    ) -> Result<(States<W>, Vec<Range<usize>>), Stop> {
        let (mut offers, mut picks, mut stretches) = (Vec::new(), Vec::new(), Vec::new());
        // The last offer made and the last not made, so that lanes with the same one share its outcomes.
        let mut known: [Option<(Option<usize>, Range<usize>)>; 2] = [None, None];
        for lane in lanes {
            let index = self.index(lane);
            let known = &mut known[usize::from(index.is_none())];
            known.take_if(|(own, _)| *own != index);
            let (_, stretch) = known.get_or_insert_with(|| {
                let (offer, start) = (self.offer(index), picks.len());
                offers.push(offer);
                picks.extend(offer.choices().map(|choice| (lane as u32, choice)));
                (index, start..picks.len())
            });
            stretches.push(stretch.clone());
        }
        let weights = W::of_choices(&offers, self.offers.law, spot)?;
        Ok((States { cases: Vec::new(), columns: vec![self.offers.values(&picks)], weights }, stretches))
    }

    /// How many outcomes all the states have between them. Notes each case's caveats.
    fn count_pairs<W>(&self, partway: &mut Partway<W>, stays_open: bool) -> Result<u64, Stop> {
        let (law, mut pairs) = (self.offers.law, 0_u64);
        for (lane, case) in partway.table.cases.iter().enumerate() {
            let choices = self.choices(lane);
            if choices > DRAWS && !(stays_open && law == Law::Successes) {
                return Err(Stop::Past(Limit::Draws));
            }
            let is_cut = !stays_open && choices < self.offer(self.index(lane)).count();
            partway.caveats[*case as usize].add(Caveats { has_any: law == Law::Any && choices > 1, is_cut });
            pairs = pairs.saturating_add(choices);
        }
        Ok(pairs)
    }

    fn can_stay_open(&self, cases: &[u32]) -> bool {
        let is_run = |offer: &Offer| offer.ends().is_some() || matches!(offer, Offer::Nothing(_));
        self.offers.law != Law::Happens
            && self.offers.each.iter().all(is_run)
            && cases.chunk_by(|a, b| a == b).all(|states| states.len() <= STATES_BEFORE_OPEN)
    }
}

impl Runner {
    /// Gives each state only the first value of its run.
    fn leave_open<W: Weights>(
        &mut self,
        partway: &mut Partway<W>,
        stage: &Stage,
        meeting: &Meeting,
        mut open: Open,
    ) -> Result<(), Stop> {
        let states = partway.table.len();
        self.spend(states as u64)?;
        open.offers.extend((0..states).map(|lane| meeting.offer(meeting.index(lane)).clone()));
        partway.open = Some(open);
        let lanes: Vec<u32> = (0..states as u32).collect();
        let firsts = meeting.offers.values(&lanes.iter().map(|lane| (*lane, 0)).collect::<Vec<_>>());
        let columns =
            partway.next_columns(self, stage, &firsts, &Pairs { left: lanes.clone(), right: lanes })?;
        partway.table.columns = columns.into_iter().map(|column| column.widened(states)).collect();
        Ok(())
    }
    pub(super) fn draw<W: Weights>(
        &mut self,
        partway: &mut Partway<W>,
        stage: &Stage,
        draw: &Draw,
        finish: Finish,
    ) -> Result<(), Stop> {
        let arguments: Vec<Lanes> = stage.arguments.iter().map(|place| partway.column(*place)).collect();
        let source: Vec<&Lanes> = arguments[1..].iter().collect();
        let meeting = Meeting {
            offers: Offers::new(draw.law, &source, self.rules.model, stage.origin),
            guard: &arguments[0],
        };
        // Weights and rates are fractions, which are slow.
        let fractions = |offer: &Offer| match offer {
            Offer::Weighted(items) => items.len() as u64,
            Offer::Tries { .. } => 1,
            _ => 0,
        };
        self.on_big_numbers += EFFORT_PER_FRACTION * meeting.offers.each.iter().map(fractions).sum::<u64>();
        let (spot, states) = (Spot::new(self.outermost, draw), partway.table.len());
        let stays_open = stage.is_result.is_some()
            && (finish.leaves_open)(draw.law)
            && meeting.can_stay_open(&partway.table.cases);
        let pairs = meeting.count_pairs(partway, stays_open)?;
        if let (Some(result), true) = (stage.is_result, stays_open) {
            return self.leave_open(partway, stage, &meeting, Open { result, spot, offers: Vec::new() });
        }
        if draw.law == Law::Any && pairs > DRAWS {
            return Err(Stop::Past(Limit::Draws));
        }
        self.spend(pairs.saturating_mul(1 + stage.then.cost))?;

        let (mut pile, mut first) = (Pile::new(finish.merges), 0);
        while first < states {
            let (mut end, mut size) = (first, 0);
            while end < states && size < SLICE as u64 {
                (end, size) = (end + 1, size + meeting.choices(end));
            }
            let (outcomes, stretches) = meeting.outcomes(first..end, spot)?;
            self.pair_up(
                [&partway.table, &outcomes],
                (first..end).zip(stretches),
                &mut pile,
                |runner, pairs| partway.next_columns(runner, stage, &outcomes.columns[0], pairs),
            )?;
            first = end;
        }
        partway.table = pile.finish()?;
        Ok(())
    }
}
