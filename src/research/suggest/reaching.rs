//! Readings that reach parts of a formula, under any of their draws.

use super::trials::Theory;
use super::trials::{Prospect, Trials};
use engine::formula::{FormulaPart, Loaded, Program, Swept};
use project::calculator::applicable;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// How much less a reading is worth if it leaves an output with no answer.
const WITH_ERROR: f64 = 0.1;

/// `program` is the version's, traced.
pub(super) fn reaching(
    theory: &Theory,
    program: &Program,
    wanted: &BTreeSet<FormulaPart>,
    trials: &Trials,
) -> Vec<Prospect<FormulaPart>> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let of_batch = |number| {
        let (columns, count) = trials.batch(number);
        let mut is_answered = vec![vec![false; program.block.results.len()]; count];
        let mut reached = vec![BTreeSet::new(); count];
        Loaded::new(program, &theory.filled(&columns, count), count).sweep(
            &applicable(theory.version, &columns, count),
            &mut |row, swept| match swept {
                Swept::Reaches(part) if wanted.contains(&part) => _ = reached[row].insert(part),
                Swept::Reaches(_) => {}
                Swept::Answers(result) => is_answered[row][result] = true,
            },
        );
        let prospect = |row: usize| {
            let strength = if is_answered[row].contains(&false) { WITH_ERROR } else { 1.0 };
            trials.prospect(&columns, row, reached[row].iter().map(|part| (*part, strength)).collect())
        };
        (0..count).filter_map(prospect).collect::<Vec<_>>()
    };
    trials.batch_numbers().into_par_iter().flat_map_iter(of_batch).collect()
}
