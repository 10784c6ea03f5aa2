//! Finds readings that reach certain parts of a formula, under any of their draws.

use super::candidates::Candidates;
use super::choosing::UsefulReading;
use super::solved_version::SolvedVersion;
use engine::formula::{FormulaPart, LoadedProgram, Program, Swept};
use project::calculator::applicable;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// How well a reading meets its goals if it leaves some output with no answer. Any other meets them fully.
const STRENGTH_WITH_NO_ANSWER: f64 = 0.1;

/// The candidates that reach some of the `wanted` parts. `traced` is the version's program, compiled for tracing.
pub(super) fn reaching_readings(
    solved: &SolvedVersion,
    traced: &Program,
    wanted: &BTreeSet<FormulaPart>,
    candidates: &Candidates,
) -> Vec<UsefulReading<FormulaPart>> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let batches = candidates.batch_numbers().into_par_iter();
    batches.flat_map_iter(|number| reaching_in_batch(solved, traced, wanted, candidates, number)).collect()
}

fn reaching_in_batch(
    solved: &SolvedVersion,
    traced: &Program,
    wanted: &BTreeSet<FormulaPart>,
    candidates: &Candidates,
    batch_number: usize,
) -> Vec<UsefulReading<FormulaPart>> {
    let (columns, count) = candidates.batch(batch_number);
    // Both are by row, and the first is then by result.
    let mut has_answer = vec![vec![false; traced.block.results.len()]; count];
    let mut reached = vec![BTreeSet::new(); count];
    let mut note = |row: usize, finding: Swept| match finding {
        Swept::Reaches(part) => {
            if wanted.contains(&part) {
                reached[row].insert(part);
            }
        }
        Swept::Answers(result) => has_answer[row][result] = true,
    };
    let inputs = solved.with_unknowns(&columns, count);
    LoadedProgram::new(traced, &inputs, count).sweep(&applicable(solved.version, &columns, count), &mut note);

    let mut useful = Vec::new();
    for (row, (parts, has_answer)) in reached.into_iter().zip(has_answer).enumerate() {
        let strength = if has_answer.contains(&false) { STRENGTH_WITH_NO_ANSWER } else { 1.0 };
        let goals = parts.into_iter().map(|part| (part, strength)).collect();
        useful.extend(candidates.if_useful(&columns, row, goals));
    }
    useful
}
