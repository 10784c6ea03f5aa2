//! Following single draws of a reading, a lane for each: the one that a tape records, or a sweep of many.

use crate::base::seeded::Seeded;
use crate::formula::ir::{Draw, Id};
use crate::formula::lanes::Lanes;
use crate::formula::types::Type;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A draw in a program: the outermost operation that it is or lies in, and its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Spot(Id, usize);

impl Spot {
    pub fn new(outermost: Id, draw: &Draw) -> Self {
        Self(outermost, std::ptr::from_ref(draw).addr())
    }
}

/// The choices of one draw of a reading. Any that it lacks is the first.
#[derive(Clone, Debug, Default)]
pub struct Tape(pub(super) Vec<(Spot, u64)>);

/// Lanes that count through a reading's draws like an odometer, for as long as there are enough of them.
pub(super) struct Sweep {
    lanes_per_reading: u64,
    /// For each lane, the digits of its number that are left, and how many draws those taken tell apart.
    odometers: Vec<(u64, u64)>,
    random: Seeded,
}

impl Sweep {
    pub fn new(readings: usize, lanes_per_reading: u64) -> Self {
        let odometers =
            (0..readings).flat_map(|_| (0..lanes_per_reading).map(|number| (number, 1))).collect();
        Self { lanes_per_reading, odometers, random: Seeded::new(0) }
    }

    /// How many lanes it would have taken to make every draw that was met.
    pub fn lanes_wanted(&self) -> u64 {
        self.odometers.iter().map(|(_, paths)| *paths).max().unwrap_or(1)
    }

    fn choose(&mut self, lane: usize, count: u64) -> u64 {
        let (digits, paths) = &mut self.odometers[lane];
        let choice = *digits % count;
        (*digits, *paths) = (*digits / count, paths.saturating_mul(count));
        if *paths <= self.lanes_per_reading { choice } else { self.random.u64(..count) }
    }
}

#[derive(Default)]
pub(super) enum Chooser {
    /// For a block that draws nothing.
    #[default]
    None,
    Replay {
        choices: FxHashMap<Spot, VecDeque<u64>>,
        /// Each value drawn, with its origin.
        drawn: Vec<(u32, Type, Lanes)>,
    },
    Sweep(Sweep),
}

impl Chooser {
    pub fn replaying(tape: &Tape) -> Self {
        let mut choices: FxHashMap<Spot, VecDeque<u64>> = FxHashMap::default();
        for (spot, choice) in &tape.0 {
            choices.entry(*spot).or_default().push_back(*choice);
        }
        Self::Replay { choices, drawn: Vec::new() }
    }

    /// `lane` is an outermost one.
    pub fn choose(&mut self, spot: Spot, lane: usize, count: u64) -> u64 {
        match self {
            _ if count < 2 => 0,
            Self::None => 0,
            Self::Replay { choices, .. } => {
                choices.get_mut(&spot).and_then(VecDeque::pop_front).unwrap_or(0).min(count - 1)
            }
            Self::Sweep(sweep) => sweep.choose(lane, count),
        }
    }
}
