//! Scoring candidates of a formula with unknowns, which are solved afresh for each.

use std::sync::Arc;

use rayon::prelude::*;

use super::candidates::{BIT, Candidate, Candidates, Cost, MISS, Measure, Scores, Weighted};
use super::rewrite::Rewrite;
use super::space::Space;
use crate::study::Study;
use engine::base::progress::Progress;
use engine::columns::Batch;
use engine::grade::{Condition, Counts, Selection};
use engine::unknowns::{Clues, Solution, Tier};
use project::versions::{Engine, ReadyVersion, Replay};

/// What writing a candidate out and compiling it takes, in simple operations.
const EFFORT_OF_COMPILING: u64 = 1_000_000;
const EFFORT_OF_READING: u64 = 3000;
/// For a candidate whose unknowns cannot be solved within the limits.
const UNSOLVED: Cost = Cost::MAX / 4;

pub(super) struct Solving {
    applies: Option<Arc<Condition>>,
    batches: Vec<Batch>,
    clues: Clues,
    pub readings: u64,
}

struct Score {
    counts: Counts,
    bits: f64,
    effort: u64,
}

impl Solving {
    /// On these readings, and those identical with them.
    pub fn new(study: &Study, applies: &Option<Arc<Condition>>, readings: &[Weighted]) -> Self {
        let cells = |reading: usize| (study.inputs(reading), study.observed(reading));
        let wanted: std::collections::HashSet<_> = readings.iter().map(|own| cells(own.reading)).collect();
        let (mut rows, mut clues) = (vec![Vec::new(); study.batches.len()], Clues::default());
        for reading in (0..study.readings.len()).filter(|reading| wanted.contains(&cells(*reading))) {
            let (batch, row) = study.readings[reading];
            rows[batch].push(row);
            clues.add(&study.batches[batch].1, row, Tier::New, &[]);
        }
        let batches: Vec<Batch> = study
            .batches
            .iter()
            .zip(&rows)
            .map(|((_, batch), rows)| batch.select(rows))
            .filter(|batch| batch.len() > 0)
            .collect();
        Self {
            applies: applies.clone(),
            readings: batches.iter().map(|batch| batch.len() as u64).sum(),
            batches,
            clues,
        }
    }

    fn score_one(&self, space: &Space, candidate: &Candidate) -> Option<Score> {
        let compiled = Rewrite::new(space, candidate).compiled().ok()?;
        let solution = Solution::new(&compiled, self.applies.as_deref(), &self.clues, Tier::New).ok()?;
        let schema = compiled.program.schema().clone();
        let version = ReadyVersion {
            applies: self.applies.clone(),
            ..ReadyVersion::guest(String::new(), Engine::Formula(compiled))
        };
        let mut score = Score {
            counts: Counts::default(),
            bits: 0.0,
            effort: EFFORT_OF_COMPILING + EFFORT_OF_READING * self.readings + solution.effort,
        };
        for batch in &self.batches {
            let solved = solution.columns_for(batch.inputs(), batch.len());
            let graded = version.grade(&mut Replay::default(), solved, &schema, batch, &Selection::default());
            score.counts.add(graded.counts());
            score.bits += graded.likelihood.surprise;
            if space.measure == Measure::Surprise {
                score.bits += space.extra_miss_bits * graded.misses(batch);
            }
        }
        Some(score)
    }

    /// Of the formula as it is written.
    pub fn effort(&self, space: &Space) -> u64 {
        self.score_one(space, &space.start()).map_or(EFFORT_OF_COMPILING, |score| score.effort)
    }

    pub fn score(&self, space: &Space, candidates: &Candidates, scores: &mut Scores, progress: &Progress) {
        let score = |lane| {
            if progress.is_interrupted() { None } else { self.score_one(space, &candidates.get(lane)) }
        };
        let all: Vec<Option<Score>> = (0..candidates.size).into_par_iter().map(score).collect();
        for (lane, own) in all.into_iter().enumerate() {
            let Some(Score { counts, bits, effort }) = own else {
                scores.add_bits(lane, UNSOLVED as f64 / BIT);
                continue;
            };
            scores.effort += effort;
            scores.add_bits(lane, bits);
            if space.measure == Measure::Misses {
                scores.costs[lane] = MISS * counts.misses() + counts.failures();
            }
        }
    }
}
