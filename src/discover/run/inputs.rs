//! Which inputs the search for an output may use.

use super::output::search_output;
use super::settings::DiscoverSettings;
use crate::claim::{OutputGrades, SearchRecord, most_mistakes_among};
use crate::columns::{OutputReadings, copy_of_output};
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use project::plan::ReadySuite;
use research::columns::{InputColumn, Unfit, values_seen};
use research::draft::Draft;
use research::study::Study;

/// A formula that reads a near copy must explain most of the readings in which the copy differs from the output.
const DIFFERENCES_PER_MISS: usize = 4;

pub struct InputChoice<'a> {
    pub suite: &'a ReadySuite,
    pub study: &'a Study,
    pub settings: &'a DiscoverSettings,
    pub usable: Vec<&'a InputColumn>,
    /// The inputs that the starting formula reads.
    pub read_already: Vec<usize>,
    /// The inputs that were left out because they follow from an output.
    pub left_out: Vec<(usize, Unfit)>,
}

impl<'a> InputChoice<'a> {
    /// An input that the user named, declared or used is never left out.
    fn why_left_out(&self, column: &InputColumn, seen: &[f64]) -> Option<Unfit> {
        let is_guessed =
            self.suite.schema().inputs[column.input].inferred && !self.read_already.contains(&column.input);
        if is_guessed && self.settings.inputs.is_empty() {
            copy_of_output(column, seen, self.study)
        } else {
            None
        }
    }

    /// Searches without the inputs that follow from the output. A stat before a buff is a near copy of the stat after
    /// it, so the near copies are let in if only they give an exact formula.
    pub fn search(
        &mut self,
        index: usize,
        draft: &mut Draft,
        progress: &Progress,
    ) -> Result<(OutputReadings<'a>, SearchRecord), Problems> {
        let seen = values_seen(self.study, index);
        let reasons: Vec<Option<Unfit>> =
            self.usable.iter().map(|column| self.why_left_out(column, &seen)).collect();
        // A column that differs from the output no more often than mistakes would is the output over again.
        let may_be_let_in: Vec<bool> = self
            .usable
            .iter()
            .zip(&reasons)
            .map(|(column, reason)| {
                *reason == Some(Unfit::CopyOfOutput)
                    && differences(column, &seen) as f64 > most_mistakes_among(seen.len() as f64)
            })
            .collect();
        let attempt = |lets_in: bool| -> Result<_, Problems> {
            let is_used = |index: &usize| reasons[*index].is_none() || (lets_in && may_be_let_in[*index]);
            let columns: Vec<&InputColumn> =
                (0..reasons.len()).filter(is_used).map(|index| self.usable[index]).collect();
            let mut output = OutputReadings::new(self.suite, self.study, &columns, index);
            let mut draft = draft.clone();
            let record = search_output(&mut output, &mut draft, self.settings, progress)?;
            Ok((output, record, draft))
        };
        let is_nearly_exact = |(output, _, draft): &(OutputReadings, SearchRecord, Draft)| {
            draft.formula().is_ok_and(|formula| formula.has_value(output.name()))
                && draft
                    .marks(self.suite, self.study)
                    .is_ok_and(|grades| OutputGrades { output, grades: &grades }.is_nearly_exact())
        };

        let mut result = attempt(false)?;
        let mut were_let_in = false;
        if may_be_let_in.contains(&true) && !is_nearly_exact(&result) {
            let with_near_copies = attempt(true)?;
            let misses = with_near_copies
                .2
                .marks(self.suite, self.study)
                .map_or(u64::MAX, |grades| grades.counts.misses());
            let explains =
                |column: &&InputColumn| misses <= (differences(column, &seen) / DIFFERENCES_PER_MISS) as u64;
            let mut copies = self.usable.iter().zip(&may_be_let_in).filter(|(_, is_let_in)| **is_let_in);
            if is_nearly_exact(&with_near_copies) && copies.all(|(column, _)| explains(column)) {
                (result, were_let_in) = (with_near_copies, true);
            }
        }
        let (output, mut record, new_draft) = result;
        *draft = new_draft;
        for ((column, reason), may_be_let_in) in self.usable.iter().zip(reasons).zip(may_be_let_in) {
            if were_let_in && may_be_let_in {
                record.near_copies_let_in.push(self.suite.schema().inputs[column.input].name.clone());
                // All the readings chose between the two results, so none is left to test it.
                record.held_out_rows.clear();
            } else {
                self.left_out.extend(reason.map(|reason| (column.input, reason)));
            }
        }
        Ok((output, record))
    }
}

/// In how many readings the column is not the value seen.
fn differences(column: &InputColumn, seen: &[f64]) -> usize {
    column.values.iter().zip(seen).filter(|(value, seen)| (*value - *seen).abs() > 0.0).count()
}
