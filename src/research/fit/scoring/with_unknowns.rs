//! Scoring candidates of a formula with unknowns. Each candidate is written out and compiled, and has its unknowns
//! solved afresh.

use super::scores::{COST_OF_A_BIT, COST_OF_A_MISS, Cost, Scores};
use crate::fit::sampling::WeightedReading;
use crate::fit::space::{Candidate, Candidates, Measure, Rewrite, Space};
use crate::study::Study;
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::{Condition, Counts, SetAsideRows};
use engine::unknowns::{Clues, Solution, Tier};
use project::versions::Replay;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

// These are in simple operations.
/// Writing a candidate out and compiling it.
const EFFORT_OF_COMPILING: u64 = 1_000_000;
const EFFORT_PER_READING: u64 = 3000;
/// The cost of a candidate whose unknowns cannot be solved within the limits.
const UNSOLVED: Cost = Cost::MAX / 4;

/// Readings that share unknowns, and so can only be scored all together.
pub struct SharedReadings {
    applies: Option<Arc<Condition>>,
    batches: Vec<Batch>,
    clues: Clues,
    pub count: u64,
}

struct CandidateScore {
    counts: Counts,
    bits: f64,
    effort: u64,
}

impl SharedReadings {
    /// These readings, and those that are identical with them.
    pub fn new(study: &Study, applies: Option<Arc<Condition>>, readings: &[WeightedReading]) -> Self {
        let cells = |reading: usize| (study.inputs(reading), study.observed(reading));
        let wanted: HashSet<_> = readings.iter().map(|weighted| cells(weighted.reading)).collect();
        let mut rows_by_batch = vec![Vec::new(); study.batches.len()];
        let mut clues = Clues::default();
        for reading in (0..study.readings.len()).filter(|reading| wanted.contains(&cells(*reading))) {
            let (index, row) = study.readings[reading];
            let (_, batch) = &study.batches[index];
            rows_by_batch[index].push(row);
            clues.add(batch, row, Tier::New, &[]);
        }
        let mut batches = Vec::new();
        for ((_, batch), rows) in study.batches.iter().zip(&rows_by_batch) {
            if !rows.is_empty() {
                batches.push(batch.select(rows));
            }
        }
        let count = batches.iter().map(|batch| batch.len() as u64).sum();
        Self { applies, batches, clues, count }
    }

    /// None where the candidate does not compile, or its unknowns cannot be solved.
    fn score_one(&self, space: &Space, candidate: &Candidate) -> Option<CandidateScore> {
        let version = Rewrite::new(space, candidate).version(String::new(), self.applies.clone()).ok()?;
        let compiled = version.compiled()?;
        let solution = Solution::new(compiled, self.applies.as_deref(), &self.clues, Tier::New).ok()?;
        let schema = compiled.program.schema();
        let mut score = CandidateScore {
            counts: Counts::default(),
            bits: 0.0,
            effort: EFFORT_OF_COMPILING + EFFORT_PER_READING * self.count + solution.effort,
        };
        for batch in &self.batches {
            let solved = solution.columns_for(batch.inputs(), batch.len());
            let graded =
                version.grade(&mut Replay::default(), solved, schema, batch, &SetAsideRows::default());
            score.counts.add(graded.counts());
            score.bits += graded.likelihood.surprise;
            if space.measure == Measure::Surprise {
                score.bits += space.miss_price.surcharge * graded.misses(batch);
            }
        }
        Some(score)
    }

    /// What it takes to score the formula as it is written.
    pub fn usual_effort(&self, space: &Space) -> u64 {
        self.score_one(space, &space.start()).map_or(EFFORT_OF_COMPILING, |score| score.effort)
    }

    pub fn score(&self, space: &Space, candidates: &Candidates, scores: &mut Scores, progress: &Progress) {
        let score_lane = |lane| {
            if progress.is_interrupted() { None } else { self.score_one(space, &candidates.get(lane)) }
        };
        let by_lane: Vec<Option<CandidateScore>> =
            (0..candidates.count).into_par_iter().map(score_lane).collect();
        for (lane, score) in by_lane.into_iter().enumerate() {
            let Some(CandidateScore { counts, bits, effort }) = score else {
                scores.add_bits(lane, UNSOLVED as f64 / COST_OF_A_BIT);
                continue;
            };
            scores.effort += effort;
            scores.add_bits(lane, bits);
            // The bits stay as the loss, for the search to follow.
            if space.measure == Measure::Misses {
                scores.costs[lane] = COST_OF_A_MISS * counts.misses() + counts.failures();
            }
        }
    }
}
