//! Trying every candidate of a region, and dropping each as soon as it cannot win.

use super::landscape::{Cost, Flock, Region, Scores};
use super::leaders::Leaders;
use crate::base::progress::Progress;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LANES: u64 = 2048;

/// The candidates with these numbers. An axis that does not change among them stays one value, so
/// whatever depends only on such axes is computed once.
fn flock(region: &Region, numbers: std::ops::Range<u64>) -> Flock {
    let mut flock = Flock {
        settings: vec![Vec::new(); region.land.axes.len()],
        size: (numbers.end - numbers.start) as usize,
    };
    let mut stride = 1;
    for axis in region.axes.iter().rev() {
        let (count, settings) = (region.land.axes[*axis].count(), &mut flock.settings[*axis]);
        let (mut setting, mut left) = (numbers.start / stride % count, stride - numbers.start % stride);
        let wanted = if left >= flock.size as u64 { 1 } else { flock.size };
        while settings.len() < wanted {
            if stride == 1 {
                settings.extend((setting..count).take(wanted - settings.len()));
                setting = 0;
            } else {
                settings.resize(wanted.min(settings.len().saturating_add(left as usize)), setting);
                (setting, left) = (if setting + 1 == count { 0 } else { setting + 1 }, stride);
            }
        }
        stride *= count;
    }
    flock
}

/// `known` is a cost that some candidate has. Only worse ones are dropped, so the result is the same
/// however threads meet.
pub(super) fn search(region: &Region, known: Cost, progress: &Progress) -> Leaders {
    let (land, size, start) = (region.land, region.size(), region.land.start());
    let bound = AtomicU64::new(known);
    let try_batch = |mut leaders: Leaders, batch: u64| {
        let mut flock = flock(region, batch * LANES..size.min((batch + 1) * LANES));
        progress.advance(flock.size as u64);
        let (mut loaded, mut scores) = (land.load(&flock), Scores::new(flock.size, false));
        for (done, unit) in region.units.iter().enumerate() {
            land.add(*unit, &loaded, &mut scores);
            let most = bound.load(Relaxed);
            // Nothing can be out yet before as many values as the best misses have been tried.
            if (done as u64 + 1) * land.units[*unit].readings.len() as u64 * 4 < most / super::landscape::MISS
            {
                continue;
            }
            let alive = scores.costs.iter().filter(|cost| **cost <= most).count();
            if alive == 0 || progress.is_interrupted() {
                return leaders;
            }
            if alive <= flock.size / 2 {
                let lanes: Vec<usize> = (0..flock.size).filter(|lane| scores.costs[*lane] <= most).collect();
                let columns = flock
                    .settings
                    .iter_mut()
                    .filter(|settings| settings.len() > 1)
                    .chain([&mut scores.costs]);
                columns.for_each(|column| *column = lanes.iter().map(|lane| column[*lane]).collect());
                flock.size = lanes.len();
                loaded = land.load(&flock);
            }
        }
        leaders.offer(land, &flock, &start, &scores.costs);
        bound.fetch_min(leaders.cost, Relaxed);
        leaders
    };
    let batches = (0..size.div_ceil(LANES)).into_par_iter().filter(|_| !progress.is_interrupted());
    batches.fold(Leaders::default, try_batch).reduce(Leaders::default, Leaders::merge)
}
