//! Which readings the search sees.

use super::candidates::Measure;
use super::candidates::Weighted;
use crate::study::Study;
use engine::base::seeded::Seeded;
use engine::schema::Cell;
use indexmap::IndexMap;

pub(super) struct Division {
    /// The readings to search on, with identical ones as one.
    pub searched: Vec<Weighted>,
    /// For each reading of the study.
    pub is_held_out: Vec<bool>,
}

/// Identical readings are held out together, or the score on them would flatter.
pub(super) fn divide(study: &Study, holdout: f64, seed: u64, measure: Measure) -> Division {
    let mut alike: IndexMap<(Vec<Cell>, Vec<Cell>), Vec<usize>> = IndexMap::new();
    for reading in 0..study.readings.len() {
        alike.entry((study.inputs(reading), study.observed(reading))).or_default().push(reading);
    }
    let groups: Vec<Vec<usize>> = alike.into_values().collect();
    let mut is_held_out = vec![false; study.readings.len()];
    let mut shuffled: Vec<&Vec<usize>> = groups.iter().collect();
    Seeded::new(seed).shuffle(&mut shuffled);
    let mut wanted =
        if holdout > 0.0 { (is_held_out.len() as f64 * holdout).round().max(1.0) as usize } else { 0 };
    // One group is always left to search on.
    for group in shuffled.into_iter().skip(1) {
        if wanted == 0 {
            break;
        }
        wanted = wanted.saturating_sub(group.len());
        for reading in group {
            is_held_out[*reading] = true;
        }
    }
    let weight = |group: &[usize]| match measure {
        Measure::Misses | Measure::ErrorSize => group.len() as u64,
        Measure::Surprise => {
            group.iter().fold(0_u64, |all, reading| all.saturating_add(study.times(*reading)))
        }
    };
    let searched = groups.iter().filter(|group| !is_held_out[group[0]]);
    Division {
        searched: searched.map(|group| Weighted { reading: group[0], weight: weight(group) }).collect(),
        is_held_out,
    }
}

/// About `size` readings, up to half of them misses, so that a rare miss is not lost. Each is weighted by
/// how many it stands for.
pub(super) fn sample_of(readings: &[Weighted], is_miss: &[bool], size: usize, seed: u64) -> Vec<Weighted> {
    let (misses, others): (Vec<Weighted>, Vec<Weighted>) =
        readings.iter().partition(|own| is_miss[own.reading]);
    let miss_count = misses.len().min(size - others.len().min(size / 2));
    let (mut random, mut sample) = (Seeded::new(seed), Vec::new());
    for (mut group, count) in [(misses, miss_count), (others, size - miss_count)] {
        let scale = (group.len() as f64 / count.max(1) as f64).round().max(1.0) as u64;
        random.shuffle(&mut group);
        sample
            .extend(group.into_iter().take(count).map(|own| Weighted { weight: own.weight * scale, ..own }));
    }
    sample.sort_by_key(|own| own.reading);
    sample
}

/// The readings, with those together whose inputs are the same.
pub(super) fn by_inputs(study: &Study, readings: &[Weighted]) -> Vec<Vec<Weighted>> {
    let mut groups: IndexMap<Vec<Cell>, Vec<Weighted>> = IndexMap::new();
    for own in readings {
        groups.entry(study.inputs(own.reading)).or_default().push(*own);
    }
    groups.into_values().collect()
}

/// The readings of up to `size` sets of inputs, at their own weights, so that they claim no more than they show.
pub(super) fn plain_sample(study: &Study, readings: &[Weighted], size: usize, seed: u64) -> Vec<Weighted> {
    let mut groups = by_inputs(study, readings);
    Seeded::new(seed).shuffle(&mut groups);
    let mut sample: Vec<Weighted> = groups.into_iter().take(size).flatten().collect();
    sample.sort_by_key(|own| own.reading);
    sample
}
