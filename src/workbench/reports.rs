//! The commands that only look: `explain`, `compare`, `diagnose` and `suggest`.

use crate::blocks::Report;
use crate::correction::row_is_gone;
use crate::graded_rows::RowKey;
use crate::table_page::{MarkedTable, TableRow};
use crate::workspace::Workspace;
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use project::calculator::Assignments;
use project::plan::{Plan, Purpose, ReadySuite, Request};
use project::versions::ReadyVersion;
use report::SCREENFUL;
use research::compare::compare;
use research::diagnose::diagnose;
use research::explain::{FoundReading, explain};
use research::suggest::{Suggestions, suggest};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A row of a grid can hold dozens of readings. The worst of them are explained.
const MOST_READINGS_EXPLAINED: usize = 3;
const READINGS_COMPARED: usize = 5;

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Question {
    Diagnose,
    NextReading,
    Compare,
    Ratios { by: Vec<String> },
}

#[derive(Serialize, Tsify)]
pub struct RowDetails {
    headings: Vec<String>,
    row: TableRow,
    steps: Report,
}

impl Workspace {
    pub(crate) fn row_details(&self, key: &RowKey) -> Result<RowDetails, Problems> {
        let table = self.table(key.set)?;
        let row = table.keys.iter().position(|other| other == key);
        let row = row.ok_or_else(row_is_gone)?;
        let mut explained = Vec::new();
        let mut problems = Problems::default();
        if let Some(suite) =
            self.suite().filter(|suite| !suite.versions.is_empty() && !self.is_version_blank())
        {
            let mut readings = Vec::from_iter(self.rows().in_row(key));
            readings.sort_by_key(|reading| std::cmp::Reverse(reading.grade));
            for reading in readings.into_iter().take(MOST_READINGS_EXPLAINED) {
                let (set, batch) = self.rows().alone(reading);
                explained.extend(problems.ok_or_record(explain(&FoundReading { suite, set, batch })));
            }
        }
        Ok(RowDetails {
            headings: table.text.headings.clone(),
            row: MarkedTable::new(self, &table, key.set).row(row),
            steps: Report::new(&self.focus.suite, &problems, |screen| {
                explained.iter().try_for_each(|versions| report::explain::table(screen, versions))
            }),
        })
    }

    /// Problems in the readings are left out of these reports, since the grades list them.
    pub(crate) fn answer(&self, question: &Question) -> Result<Report, Problems> {
        let name = &self.focus.suite;
        let none = &Problems::default();
        let progress = &Progress::default();
        match question {
            Question::Diagnose => {
                let plan = self.plan_for(&self.request_for_version(Purpose::Studying));
                let found = diagnose(plan.single_suite()?, SCREENFUL, progress, &mut Problems::default())?;
                Ok(Report::new(name, none, |screen| report::diagnose::table(screen, &found)))
            }
            Question::NextReading => {
                let plan = self.plan_for(&self.request_for_version(Purpose::Suggesting));
                let suite = plan.single_suite()?;
                let found = next_readings(suite, &suite.versions)?;
                Ok(Report::new(name, none, |screen| report::suggest::table(screen, suite.schema(), &found)))
            }
            Question::Compare => {
                self.compare_versions(&self.plan_for(&self.request_for_suite(Purpose::Grading)))
            }
            Question::Ratios { by } => {
                let plan =
                    self.plan_for(&Request { by: by.clone(), ..self.request_for_version(Purpose::Grading) });
                let mut problems = Problems::default();
                let comparison = compare(plan.single_suite()?, 0, progress, &mut problems);
                problems.errors.listed.retain(|problem| problem.file().is_none());
                problems.warnings = Default::default();
                Ok(Report::new(name, &problems, |screen| report::compare::show_groups(screen, &comparison)))
            }
        }
    }

    /// A version with a mistake is named in a notice, and the others are still compared.
    fn compare_versions(&self, plan: &Plan) -> Result<Report, Problems> {
        let Some(suite) = plan.suites.first() else { return Err(plan.problems.clone()) };
        let comparison = compare(suite, READINGS_COMPARED, &Progress::default(), &mut Problems::default());
        let agreeing =
            |version: &&ReadyVersion| comparison.agreeing.iter().flatten().any(|name| *name == version.name);
        let agreeing: Vec<&ReadyVersion> = suite.versions.iter().filter(agreeing).collect();
        let telling = if agreeing.is_empty() { None } else { next_readings(suite, agreeing).ok() };
        Ok(Report::new(&self.focus.suite, &plan.problems, |screen| {
            report::compare::show(screen, &comparison)?;
            telling.iter().try_for_each(|found| report::suggest::table(screen, suite.schema(), found))
        }))
    }
}

/// The readings that would test one version further, or tell several apart.
pub fn next_readings<'a>(
    suite: &ReadySuite,
    versions: impl IntoIterator<Item = &'a ReadyVersion>,
) -> Result<Suggestions, Problems> {
    let any_inputs = Assignments::parse(&[], suite)?;
    suggest(suite, &Vec::from_iter(versions), &any_inputs, SCREENFUL, &mut Problems::default())
}
