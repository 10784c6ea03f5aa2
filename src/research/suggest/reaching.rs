//! Readings that reach parts of a formula, under any of their draws.

use super::trials::{Prospect, Trials};
use crate::calculator::applicable;
use crate::formula::{FormulaPart, Loaded, Outcomes, Program, Sink};
use crate::versions::ReadyVersion;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// How much less a reading is worth if it leaves an output with no answer.
const WITH_ERROR: f64 = 0.1;

/// For each row of a batch, the wanted parts that it reaches, and the outputs that some draw answers.
struct Reach<'a> {
    wanted: &'a BTreeSet<FormulaPart>,
    reached: Vec<BTreeSet<FormulaPart>>,
    is_answered: Vec<Vec<bool>>,
}

impl Sink for Reach<'_> {
    fn outcomes(&mut self, Outcomes { groups, values }: &Outcomes) {
        let mut start = 0;
        for group in *groups {
            for (is_answered, values) in self.is_answered[group.row as usize].iter_mut().zip(*values) {
                *is_answered =
                    *is_answered || (start..start + group.len()).any(|lane| values.get(lane).is_ok());
            }
            start += group.len();
        }
    }

    fn finished(&mut self, _row: usize, _end: Result<u64, &'static str>) {}

    fn wants_parts(&self) -> bool {
        true
    }

    fn part_reached(&mut self, row: usize, part: FormulaPart) {
        if self.wanted.contains(&part) {
            self.reached[row].insert(part);
        }
    }
}

/// `program` is the version's, traced.
pub(super) fn reaching(
    version: &ReadyVersion,
    program: &Program,
    wanted: &BTreeSet<FormulaPart>,
    trials: &Trials,
) -> Vec<Prospect<FormulaPart>> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let of_batch = |number| {
        let (columns, count) = trials.batch(number);
        let is_answered = vec![vec![false; program.block.results.len()]; count];
        let mut reach = Reach { wanted, reached: vec![BTreeSet::new(); count], is_answered };
        Loaded::new(program, &columns, count).enumerate(
            &program.block,
            &applicable(version, &columns, count),
            &mut reach,
        );
        let prospect = |row: usize| {
            let strength = if reach.is_answered[row].contains(&false) { WITH_ERROR } else { 1.0 };
            trials.prospect(&columns, row, reach.reached[row].iter().map(|part| (*part, strength)).collect())
        };
        (0..count).filter_map(prospect).collect::<Vec<_>>()
    };
    trials.batch_numbers().into_par_iter().flat_map_iter(of_batch).collect()
}
