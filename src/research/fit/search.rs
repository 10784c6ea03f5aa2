//! Sharing the budget among independent regions, and joining what each found.

use super::landscape::{Candidate, Cost, Landscape, Region};
use super::leaders::{Leaders, changes};
use super::{Settings, complete, guided};
use crate::base::progress::Progress;

/// Simple operations that the default budget may take: some seconds on two cores.
const DEFAULT_EFFORT: u64 = 30_000_000_000;
const DEFAULT_BUDGETS: [u64; 2] = [2_000, 10_000_000];
/// The default budget is set as if there were this many readings, or a fifth of them where that is more.
const USUAL_READINGS: u64 = 200;
/// A smaller region is over before a scout would be.
const SCOUTED: u64 = 20_000;

pub(super) struct Found {
    pub best: Candidate,
    pub cost: Cost,
    /// Each differs from the best within one region.
    pub ties: Vec<Candidate>,
    /// The best included; exact after a complete search, and otherwise a least number.
    pub tie_count: u64,
    pub tried: u64,
    pub is_complete: bool,
}

struct Searched<'a> {
    region: &'a Region<'a>,
    leaders: Leaders,
    tried: u64,
    is_complete: bool,
}

/// Worked out from the formula and not from a clock, so that results repeat.
fn default_budget(regions: &[Vec<Region>], readings: usize) -> u64 {
    let effort =
        regions.iter().map(|regions| regions.iter().map(Region::effort).sum::<u64>()).max().unwrap_or(0);
    let usual = effort.saturating_mul(USUAL_READINGS.max(readings as u64 / 5))
        / (readings as u64).max(USUAL_READINGS);
    let budget = (DEFAULT_EFFORT / usual.max(1)).clamp(DEFAULT_BUDGETS[0], DEFAULT_BUDGETS[1]);
    budget - budget % 10_u64.pow(budget.ilog10() - 1)
}

/// Returns what was found in each landscape, and the budget.
pub(super) fn search(
    lands: &[Landscape],
    readings: usize,
    settings: &Settings,
    progress: &Progress,
) -> (Vec<Found>, u64) {
    let regions: Vec<Vec<Region>> = lands.iter().map(Landscape::regions).collect();
    let budget = settings.budget.unwrap_or_else(|| default_budget(&regions, readings));
    let mut order: Vec<(usize, &Region)> = regions
        .iter()
        .enumerate()
        .flat_map(|(land, regions)| regions.iter().map(move |region| (land, region)))
        .collect();
    order.sort_by_key(|(_, region)| region.size());
    let total = order.iter().fold(0_u64, |total, (_, region)| total.saturating_add(region.size()));
    progress.expect(total.min(budget));

    let mut results: Vec<Vec<Searched>> = lands.iter().map(|_| Vec::new()).collect();
    let mut left = budget;
    for (position, (land, region)) in order.iter().enumerate() {
        let weight: usize = order[position..].iter().map(|(_, region)| region.axes.len()).sum();
        let share = (left as f64 * region.axes.len() as f64 / weight as f64) as u64;
        let is_complete = total <= budget || region.size() <= share;
        let (leaders, tried) = if is_complete {
            let scout = guided::scout(
                region,
                if region.size() > SCOUTED { region.size() / 100 } else { 0 },
                &Progress::default(),
            );
            let leaders = complete::search(region, scout.cost, progress);
            (if progress.is_interrupted() { leaders.merge(scout) } else { leaders }, region.size())
        } else {
            guided::search(region, share, settings.seed, progress)
        };
        left = left.saturating_sub(tried);
        results[*land].push(Searched { region, leaders, tried, is_complete });
    }
    (lands.iter().zip(results).map(|(land, results)| join(land, &results)).collect(), budget)
}

fn join(land: &Landscape, results: &[Searched]) -> Found {
    let with = |mut whole: Candidate, region: &Region, part: &Candidate| {
        region.axes.iter().for_each(|axis| whole[*axis] = part[*axis]);
        whole
    };
    let best = results.iter().fold(land.start(), |best, Searched { region, leaders, .. }| {
        leaders.best().into_iter().fold(best, |best, part| with(best, region, part))
    });
    let mut ties: Vec<Candidate> = results
        .iter()
        .flat_map(|Searched { region, leaders, .. }| {
            leaders.candidates().skip(1).map(|part| with(best.clone(), region, part))
        })
        .collect();
    ties.sort_by_key(|tie| changes(land, tie));
    let counts =
        results.iter().map(
            |Searched { leaders, is_complete, .. }| {
                if *is_complete { leaders.ties } else { leaders.candidates().count() as u64 }
            },
        );
    Found {
        cost: land.unit_costs(&best, &(0..land.units.len()).collect::<Vec<_>>()).into_iter().sum(),
        tie_count: counts.fold(1, |product, count| product.saturating_mul(count.max(1))),
        tried: results.iter().map(|searched| searched.tried).sum(),
        is_complete: results.iter().all(|searched| searched.is_complete),
        best,
        ties,
    }
}
