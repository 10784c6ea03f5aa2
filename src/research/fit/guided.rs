//! Searching a landscape too large to try whole. Far from the answer nearly every candidate misses every
//! value, so the search follows the size of the errors, while the leaders are kept by the true score.

use super::candidates::{Candidate, MISS};
use super::chain::Chain;
use super::evolution::Breeding;
use super::landscape::Landscape;
use super::leaders::Leaders;
use super::local::{Move, Objective};
use rayon::prelude::*;
use std::cmp::Ordering;

/// Chains in a round. Fixed, so that the result does not depend on the number of threads.
const CHAINS: u64 = 4;
/// A near miss is easy to find again and again, so it takes this many fresh starts to settle for one.
const CONFIRMATIONS: u64 = 16;

/// The first chains start from the formula as written, and later ones from ever further away.
fn run_chain(chain: &mut Chain, number: u64, incumbent: &Candidate) {
    let start = chain.land.start();
    let end = match (number, number % CHAINS) {
        (0, _) => {
            chain.score_one(start);
            return chain.finish(Move::Pair);
        }
        (1, _) => chain.score_one(start),
        (_, 0) => chain.evolve(incumbent, 0.7, Breeding::TowardBest),
        (_, 1) => chain.evolve(&start, 0.5, Breeding::Random),
        (_, 2) => chain.evolve(&start, 0.0, Breeding::TowardBest),
        _ => chain.evolve(&start, 0.0, Breeding::Random),
    };
    if let Some(end) = end {
        chain.polish(end, Objective::SmallErrors, Move::Group);
    }
    chain.finish(Move::Group);
}

/// A good candidate, cheaply, so that a complete search can drop most others at once.
pub(super) fn scout(land: &Landscape, budget: u64, ties: usize) -> Leaders {
    let mut chain = Chain::new(land, 0, budget, Leaders::new(ties));
    let Some(start) = chain.score_one(land.start()) else { return chain.leaders };
    let end = chain.polish(start, Objective::SmallErrors, Move::Single);
    let values: u64 = land.units.iter().map(|unit| unit.source.weight).sum();
    if end.cost / MISS > values / 10
        && let Some(end) = chain.evolve(&end.candidate, 0.0, Breeding::TowardBest)
    {
        chain.polish(end, Objective::SmallErrors, Move::Single);
    }
    chain.leaders
}

/// Returns one chain that sums the search up.
pub(super) fn search<'a>(land: &'a Landscape, budget: u64, seed: u64, ties: usize) -> Chain<'a> {
    let (for_the_end, mut confirmations) = (budget / 8, 0);
    let mut whole = Chain::new(land, seed, budget - for_the_end, scout(land, 0, ties));
    for round in 0.. {
        let share = (whole.left / CHAINS).min((budget / 16).max(50_000));
        let (incumbent, room) = (whole.leaders.best().cloned().unwrap_or_else(|| land.start()), whole.room());
        let run = |number: u64| {
            let seed = seed.wrapping_mul(1_000_003).wrapping_add(number);
            let mut chain = Chain::new(land, seed, share, Leaders::new(ties));
            run_chain(&mut chain, number, &incumbent);
            chain
        };
        let chains: Vec<Chain> = (round * CHAINS..(round + 1) * CHAINS).into_par_iter().map(run).collect();
        for (index, chain) in chains.into_iter().enumerate() {
            match chain.leaders.cost.cmp(&whole.leaders.cost) {
                Ordering::Less => confirmations = 0,
                // The first of a round starts from the best so far, and so confirms nothing.
                Ordering::Equal if index > 0 => confirmations += 1,
                _ => {}
            }
            whole.leaders = whole.leaders.merge(chain.leaders);
            whole.left -= share - chain.left;
            whole.tried += chain.tried;
        }
        let is_spent = whole.room() == 0 || room - whole.room() < 32;
        if whole.leaders.cost == 0 || confirmations >= CONFIRMATIONS || is_spent {
            break;
        }
    }
    let for_valleys = (whole.left + for_the_end / 2).min(for_the_end);
    let for_polish = whole.left + for_the_end - for_valleys;
    whole.left = for_valleys;
    whole.walk_valleys();
    whole.left += for_polish;
    whole.finish(Move::Pair);
    whole
}
