//! Why a formula does not fit an output. The ranges of its constants then mean nothing, and are not given.

use crate::study::Study;
use engine::grade::GradedBatch;
use engine::odds::{MissRate, Odds, Verdict};
use engine::schema::Schema;

#[derive(Clone)]
pub enum Misfit {
    TooManyMisses { output: String, rate: MissRate },
    RejectedOdds { output: String },
}

/// For each output, why a formula with these grades and odds does not fit it, or None if it does.
pub fn misfits(schema: &Schema, study: &Study, grades: &[GradedBatch], odds: &[Odds]) -> Vec<Option<Misfit>> {
    let misfit = |(index, name): (usize, &str)| {
        let mut rate = MissRate::default();
        for ((_, batch), graded) in study.batches.iter().zip(grades) {
            rate.add(graded.miss_rate(batch, index, 0..batch.len()));
        }
        let output = name.to_owned();
        if rate.is_too_high() {
            return Some(Misfit::TooManyMisses { output, rate });
        }
        let is_rejected = odds.iter().any(|odds| odds.output == name && odds.verdict == Verdict::Rejected);
        is_rejected.then_some(Misfit::RejectedOdds { output })
    };
    schema.output_names().enumerate().map(misfit).collect()
}
