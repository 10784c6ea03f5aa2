//! Of all a reading's draws, the one that best serves all its outputs at once.

use super::grades::Grade;
use super::outcomes::{OutcomeSet, Spread};
use super::target::Target;
use crate::base::limits::{DRAWS, OPERATIONS_OVER_DRAWS, TOO_MANY_DRAWS, TOO_MUCH_DRAWING};
use crate::base::no_answer::NoAnswer;
use crate::formula::{Outcomes, Sink, Values};
use crate::number::Number;
use crate::schema::Tolerance;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The draw that a reading was graded by.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hidden {
    /// Which combination of the hidden inputs, and which choices of the formula's `any`s.
    pub combination: u64,
    pub tape: Vec<u32>,
    pub draws: u64,
    /// For each output.
    pub spreads: Vec<Option<Spread>>,
}

pub(crate) struct Chosen {
    pub values: Vec<Result<Number, NoAnswer>>,
    pub hidden: Hidden,
}

/// Lower is better: errors, failed, lenient, total error, and then the predictions themselves.
type Merit = ([u32; 3], Number, Vec<Number>);

struct Search {
    targets: Vec<Option<Target>>,
    /// For each output seen, where all are whole numbers.
    windows: Option<Vec<(usize, [[i64; 2]; 2])>>,
    best: Option<(Merit, Chosen)>,
    sets: Vec<OutcomeSet>,
    draws: u64,
    work: u64,
    refusal: Option<NoAnswer>,
}

pub(crate) struct Nearest<'a> {
    tolerances: &'a [&'a Tolerance],
    targets_of: &'a dyn Fn(usize) -> Vec<Option<Target>>,
    counts_outcomes: bool,
    /// While hidden inputs are being tried: their reading, and the number of each lane's combination.
    pub expanding: Option<(usize, Vec<u64>)>,
    open: FxHashMap<usize, Search>,
    /// Each row's draw, or the limit that stopped it.
    pub done: Vec<(usize, Result<Chosen, NoAnswer>)>,
}

impl<'a> Nearest<'a> {
    pub fn new(
        tolerances: &'a [&'a Tolerance],
        targets_of: &'a dyn Fn(usize) -> Vec<Option<Target>>,
        counts_outcomes: bool,
    ) -> Self {
        Self {
            tolerances,
            targets_of,
            counts_outcomes,
            expanding: None,
            open: FxHashMap::default(),
            done: Vec::new(),
        }
    }

    fn search(&mut self, row: usize) -> &mut Search {
        self.open.entry(self.expanding.as_ref().map_or(row, |(own, _)| *own)).or_insert_with_key(|row| {
            let targets = (self.targets_of)(*row);
            let seen =
                targets.iter().enumerate().filter_map(|(output, target)| Some((output, target.as_ref()?)));
            let windows = seen
                .map(|(output, target)| {
                    target.is_whole().then(|| (output, target.windows(self.tolerances[output], 1)))
                })
                .collect();
            Search {
                sets: vec![OutcomeSet::default(); targets.len()],
                targets,
                windows,
                best: None,
                draws: 0,
                work: 0,
                refusal: None,
            }
        })
    }

    pub fn refuse(&mut self, row: usize, limit: &str) {
        self.search(row).refusal.get_or_insert_with(|| NoAnswer::refusal(limit));
    }

    pub fn is_refused(&self, row: usize) -> bool {
        self.open.get(&row).is_some_and(|search| search.refusal.is_some())
    }

    pub fn close(&mut self, row: usize) {
        let Some(search) = self.open.remove(&row) else { return };
        if let Some(limit) = search.refusal {
            return self.done.push((row, Err(limit)));
        }
        let Some((_, Chosen { values, hidden })) = search.best else { return };
        let spread = |(output, set): (usize, OutcomeSet)| {
            let (target, predicted) = (search.targets[output].as_ref()?, values[output].as_ref().ok()?);
            set.spread(predicted, target.nearest(predicted))
        };
        let spreads = search.sets.into_iter().enumerate().map(spread).collect();
        self.done
            .push((row, Ok(Chosen { hidden: Hidden { draws: search.draws, spreads, ..hidden }, values })));
    }
}

impl Search {
    fn merit(&self, values: &[Values], lane: usize, tolerances: &[&Tolerance]) -> Merit {
        let mut merit: Merit = ([0; 3], Number::ZERO, Vec::new());
        for (output, target) in self.targets.iter().enumerate() {
            let Some(target) = target else { continue };
            let Ok(predicted) = values[output].get(lane) else {
                merit.0[0] += 1;
                continue;
            };
            let grade = target.grade(&predicted, tolerances[output]);
            if grade.is_miss() {
                merit.0[if grade == Grade::Failed { 1 } else { 2 }] += 1;
                merit.1 = &merit.1 + &target.difference(&predicted).abs();
            }
            merit.2.push(predicted);
        }
        merit
    }

    /// The only lane here that could be the best, found in machine integers where that is possible.
    fn shortlist(&self, values: &[Values], lanes: Range<usize>) -> Range<usize> {
        let column = |(output, windows): &(usize, [[i64; 2]; 2])| match &values[*output] {
            Values::Whole(wholes) => Some((&wholes[..], *windows)),
            Values::Each(_) => None,
        };
        let columns: Option<Vec<_>> = self
            .windows
            .as_ref()
            .filter(|_| lanes.len() > 1)
            .and_then(|windows| windows.iter().map(column).collect());
        let Some(columns) = columns else { return lanes };
        let score = |lane: usize| {
            columns.iter().fold(0_u128, |score, (wholes, [[low, high], [near_low, near_high]])| {
                let value = wholes[lane];
                let distance = value.abs_diff(value.clamp(*low, *high));
                let failed = value < *near_low || value > *near_high;
                score
                    + (u128::from(failed) << 104)
                    + (u128::from(!failed && distance > 0) << 84)
                    + u128::from(distance)
            })
        };
        let predictions = |lane: usize| columns.iter().map(move |(wholes, _)| wholes[lane]);
        let mut best = (score(lanes.start), lanes.start);
        for lane in lanes {
            let own = score(lane);
            if own < best.0 || (own == best.0 && predictions(lane).lt(predictions(best.1))) {
                best = (own, lane);
            }
        }
        best.1..best.1 + 1
    }
}

impl Sink for Nearest<'_> {
    fn outcomes(&mut self, Outcomes { groups, values }: &Outcomes) {
        let (tolerances, counts_outcomes) = (self.tolerances, self.counts_outcomes);
        let mut start = 0;
        for group in *groups {
            let lanes = start..start + group.len();
            let combination = self.expanding.as_ref().map_or(0, |(_, numbers)| numbers[group.row as usize]);
            let search = self.search(group.row as usize);
            search.draws += group.len() as u64;
            for (output, values) in
                values.iter().enumerate().filter(|(output, _)| search.targets[*output].is_some())
            {
                if counts_outcomes {
                    search.sets[output].add(values, lanes.clone());
                }
                if let Some(limit) = values.refusal_among(lanes.clone()) {
                    search.refusal = Some(limit.clone());
                }
            }
            for lane in search.shortlist(values, lanes.clone()) {
                let merit = search.merit(values, lane, tolerances);
                if search.best.as_ref().is_none_or(|(best, _)| merit < *best) {
                    let hidden = Hidden { combination, tape: group.tape(lane - start), ..Hidden::default() };
                    search.best = Some((
                        merit,
                        Chosen { values: values.iter().map(|values| values.get(lane)).collect(), hidden },
                    ));
                }
            }
            start = lanes.end;
        }
    }

    fn finished(&mut self, row: usize, end: Result<u64, &'static str>) {
        let search = self.search(row);
        search.work = search.work.saturating_add(end.unwrap_or(0));
        match end {
            Err(limit) => self.refuse(row, limit),
            Ok(_) if search.draws > DRAWS => self.refuse(row, TOO_MANY_DRAWS),
            Ok(_) if search.work > OPERATIONS_OVER_DRAWS => self.refuse(row, TOO_MUCH_DRAWING),
            Ok(_) => {}
        }
        if self.expanding.is_none() {
            self.close(row);
        }
    }

    fn wants_more(&self) -> bool {
        self.expanding.as_ref().is_none_or(|(row, _)| !self.is_refused(*row))
    }
}
