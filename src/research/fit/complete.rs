//! Trying every candidate of a landscape, and dropping each as soon as it cannot win.

use super::candidates::{Candidates, Cost, MISS, Scores};
use super::landscape::Landscape;
use super::leaders::Leaders;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const LANES: u64 = 2048;

/// The candidates with these numbers. An axis that does not change among them stays one value, so
/// whatever depends only on such axes is computed once.
fn numbered(land: &Landscape, numbers: Range<u64>) -> Candidates {
    let size = (numbers.end - numbers.start) as usize;
    let mut columns = vec![Vec::new(); land.axes.len()];
    // How many candidates in a row share this axis's setting.
    let mut stride = 1;
    for (axis, settings) in land.axes.iter().zip(&mut columns).rev() {
        let count = axis.count();
        let (mut setting, mut left) = (numbers.start / stride % count, stride - numbers.start % stride);
        let wanted = if left >= size as u64 { 1 } else { size };
        while settings.len() < wanted {
            if stride == 1 {
                settings.extend((setting..count).take(wanted - settings.len()));
                setting = 0;
            } else {
                settings.resize(wanted.min(settings.len().saturating_add(left as usize)), setting);
                (setting, left) = ((setting + 1) % count, stride);
            }
        }
        stride *= count;
    }
    Candidates { settings: columns, size }
}

/// The candidates that end no worse than `bound`, perhaps with others, and their costs.
fn survivors(
    land: &Landscape,
    mut candidates: Candidates,
    bound: &AtomicU64,
) -> Option<(Candidates, Vec<Cost>)> {
    let (mut loaded, mut scores) = (land.load(&candidates), Scores::new(candidates.size, false));
    let mut tried = 0;
    for unit in &land.units {
        unit.score(land.space, land.progress, (&candidates, &loaded), &mut scores);
        if land.progress.is_interrupted() {
            return None;
        }
        tried += unit.source.weight;
        let most = bound.load(Relaxed);
        // Little can be out before nearly as many values have been tried as the best candidate misses.
        if tried * 4 < most / MISS {
            continue;
        }
        let alive = scores.costs.iter().filter(|cost| **cost <= most).count();
        if alive == 0 {
            return None;
        }
        if alive <= candidates.size / 2 {
            let lanes: Vec<usize> = (0..candidates.size).filter(|lane| scores.costs[*lane] <= most).collect();
            for column in candidates
                .settings
                .iter_mut()
                .filter(|settings| settings.len() > 1)
                .chain([&mut scores.costs])
            {
                *column = lanes.iter().map(|lane| column[*lane]).collect();
            }
            candidates.size = lanes.len();
            loaded = land.load(&candidates);
        }
    }
    Some((candidates, scores.costs))
}

/// `known` is a cost that some candidate has. Only worse ones are dropped, so the result is the same
/// however threads meet.
pub(super) fn search(land: &Landscape, known: Cost, ties: usize) -> Leaders {
    let (size, bound) = (land.size(), AtomicU64::new(known));
    let lanes = LANES.div_ceil(land.price.weight);
    let try_batch = |mut leaders: Leaders, batch: u64| {
        let candidates = numbered(land, batch * lanes..size.min((batch + 1) * lanes));
        let charge = candidates.size as u64 * land.price.weight;
        if let Some((candidates, costs)) = survivors(land, candidates, &bound) {
            leaders.offer(land, &candidates, &costs);
            bound.fetch_min(leaders.cost, Relaxed);
        }
        land.progress.advance(charge);
        leaders
    };
    let batches =
        (0..size.div_ceil(lanes)).into_par_iter().take_any_while(|_| !land.progress.is_interrupted());
    batches.fold(|| Leaders::new(ties), try_batch).reduce(|| Leaders::new(ties), Leaders::merge)
}
