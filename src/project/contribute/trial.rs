//! Reading a whole file under the config that `init` is about to write.

use crate::config::SuiteConfig;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::source::BAD_TEXT;
use engine::base::wording::counted;
use readings::{History, Set};
use std::sync::Arc;

pub(super) struct Trial {
    reading_count: usize,
    problems: Problems,
}

impl Trial {
    pub fn run(suite: &SuiteConfig, set: &Set) -> Result<Self, Problems> {
        let reader = suite.reader(&set.files, History::default())?;
        let mut trial = Self { reading_count: 0, problems: Problems::default() };
        let mut set = set.clone();
        // The config has aliases in place of these.
        set.facts.columns.clear();
        reader.scan(
            &[Arc::new(set)],
            &Progress::default(),
            |_, _, batch| batch.len(),
            |piece| {
                trial.reading_count += piece.batches.iter().sum::<usize>();
                trial.problems.absorb(piece.problems);
            },
        );
        Ok(trial)
    }

    pub fn has_same_rows_as(&self, other: &Self) -> bool {
        self.reading_count == other.reading_count
            && self.problems.errors.total() == other.problems.errors.total()
    }

    /// A few rows that cannot be read are no reason to write nothing, so they become warnings. Any other error stays one.
    /// `copy` is the file to mend.
    pub fn into_warnings(self, copy: &str) -> Result<Problems, Problems> {
        let Problems { errors, warnings } = &self.problems;
        let is_in_one_row = |error: &Problem| {
            error.line().is_some() && !error.0.is_about_whole_file && error.message() != BAD_TEXT
        };
        let mut rows: Vec<_> = errors
            .listed
            .iter()
            .map(|error| error.0.place.as_ref().map(|place| (&place.sheet, place.line)))
            .collect();
        rows.dedup();
        if rows.is_empty() {
            return Ok(self.problems);
        }
        if errors.unlisted > 0 || rows.len() >= self.reading_count || !errors.listed.iter().all(is_in_one_row)
        {
            return Err(self.problems);
        }
        let mut all = Problems::default();
        all.extend(errors.listed.iter().cloned().map(Problem::into_warning));
        let message = format!(
            "{} cannot be read, and `check` will fail until that is mended",
            counted(rows.len(), "row")
        );
        all.push(
            Problem::new(message)
                .in_file(copy)
                .help("make the changes in this copy of the file")
                .into_warning(),
        );
        all.extend(warnings.listed.iter().cloned());
        Ok(all)
    }
}
