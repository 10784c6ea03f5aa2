//! Decides which value each draw gives, in a run that follows a single draw of a reading in each lane.

use crate::base::seeded::Seeded;
use crate::formula::ir::{Draw, OpId};
use crate::formula::lanes::{Lanes, OriginId};
use crate::formula::types::Type;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// Tells one draw operation of a program from all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DrawSite {
    /// The operation of the outermost block that the draw is, or lies in.
    outermost_op: OpId,
    address: usize,
}

impl DrawSite {
    pub fn new(outermost_op: OpId, draw: &Draw) -> Self {
        Self { outermost_op, address: std::ptr::from_ref(draw).addr() }
    }
}

/// The number of the choice that a draw operation made.
#[derive(Clone, Copy, Debug)]
pub(super) struct RecordedChoice {
    pub site: DrawSite,
    pub choice: u64,
}

/// The choices that make up one draw of a reading, in the order in which they are made, so that it can be
/// replayed. Where the tape has no choice for an operation, that operation takes its first.
#[derive(Clone, Debug, Default)]
pub struct Tape(pub(super) Vec<RecordedChoice>);

/// A value that was drawn during a replay.
pub(super) struct DrawnValue {
    pub origin: OriginId,
    pub ty: Type,
    /// It has one lane.
    pub value: Lanes,
}

#[derive(Default)]
pub(super) enum Chooser {
    /// The block draws nothing.
    #[default]
    None,
    /// One lane follows a tape.
    Replay {
        choices: FxHashMap<DrawSite, VecDeque<u64>>,
        drawn: Vec<DrawnValue>,
    },
    Sweep(SweepChooser),
}

impl Chooser {
    pub fn replaying(tape: &Tape) -> Self {
        let mut choices: FxHashMap<DrawSite, VecDeque<u64>> = FxHashMap::default();
        for RecordedChoice { site, choice } in &tape.0 {
            choices.entry(*site).or_default().push_back(*choice);
        }
        Self::Replay { choices, drawn: Vec::new() }
    }

    /// One of `count` choices, for a lane of the outermost block.
    pub fn choose(&mut self, site: DrawSite, lane: usize, count: u64) -> u64 {
        if count < 2 {
            return 0;
        }
        match self {
            Self::None => 0,
            Self::Replay { choices, .. } => {
                choices.get_mut(&site).and_then(VecDeque::pop_front).unwrap_or(0).min(count - 1)
            }
            Self::Sweep(sweep) => sweep.choose(lane, count),
        }
    }
}

/// Gives each of a reading's lanes a different combination of choices. Where there are too few lanes for that, the
/// later choices are made at random.
pub(super) struct SweepChooser {
    lanes_per_reading: u64,
    counters: Vec<LaneCounter>,
    random: Seeded,
}

/// A lane's number among those of its reading is read as digits, with one digit for each choice to be made.
struct LaneCounter {
    unused_digits: u64,
    /// How many combinations the lane's draws so far have.
    combinations: u64,
}

impl SweepChooser {
    pub fn new(readings: usize, lanes_per_reading: u64) -> Self {
        let lane_numbers = (0..readings).flat_map(|_| 0..lanes_per_reading);
        let counters =
            lane_numbers.map(|number| LaneCounter { unused_digits: number, combinations: 1 }).collect();
        Self { lanes_per_reading, counters, random: Seeded::new(0) }
    }

    /// How many lanes for each reading it would have taken to try every combination that was met.
    pub fn lanes_needed(&self) -> u64 {
        self.counters.iter().map(|counter| counter.combinations).max().unwrap_or(1)
    }

    fn choose(&mut self, lane: usize, count: u64) -> u64 {
        let counter = &mut self.counters[lane];
        let digit = counter.unused_digits % count;
        counter.unused_digits /= count;
        counter.combinations = counter.combinations.saturating_mul(count);
        if counter.combinations <= self.lanes_per_reading { digit } else { self.random.u64(..count) }
    }
}
