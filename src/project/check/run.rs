//! A whole run of `check`: each suite is scored, and then put through the gate.

use super::base::{BaseSuite, open_base_project, renamed_from};
use super::gating::{SuiteGate, TodaysLines, gate_removed_suite};
use super::line_collector::{LineCollector, grade_into_lines, versions_with_lines};
use super::old_readings::find_old_readings;
use super::results::{Report, SuiteReport};
use super::scoring::{Scorer, Tracking};
use super::settings::CheckSettings;
use super::snapshot_folder::SnapshotFolder;
use super::split_keys::warn_of_split_keys;
use super::warnings::add_gate_warnings;
use crate::config::Project;
use crate::plan::{Plan, ReadingTotals, ReadySuite, SolveFrom, no_readings};
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use gate::snapshot::Origin;
use gate::{Coverage, OldReadings};
use rayon::prelude::*;

/// Grades every suite of the plan, and compares the grades with the snapshots and the base branch.
pub fn check(plan: &Plan, settings: &CheckSettings, progress: &Progress) -> Report {
    let mut report = Report { problems: plan.problems.clone(), ..Report::default() };
    let base = settings
        .base
        .as_ref()
        .and_then(|(files, folder)| open_base_project(files, folder, &mut report.problems));
    let run = Run { plan, base: base.as_ref(), settings, progress };
    run.choose_level(&mut report);

    let suite_reports: Vec<Report> = plan.suites.par_iter().map(|suite| run.check_suite(suite)).collect();
    for suite_report in suite_reports {
        report.absorb(suite_report);
    }
    if let Some(project) = &plan.project
        && plan.covers_whole_project
    {
        run.check_removed_suites(project, &mut report);
    }

    // Having no readings is a problem, unless `accept` is run to remove the snapshots that they left.
    let has_readings = report.suites.iter().any(|suite| suite.totals.readings > 0);
    let has_updates_to_accept = settings.is_accepting && !report.updates.is_empty();
    if !has_readings && !has_updates_to_accept && !report.problems.has_errors() {
        report.problems.push(no_readings(report.suites.iter().map(|suite| &suite.totals)));
    }
    report
}

struct Run<'a> {
    plan: &'a Plan,
    base: Option<&'a Project>,
    settings: &'a CheckSettings,
    progress: &'a Progress,
}

impl Run<'_> {
    /// `--fail-on` comes first. The base branch's config comes before today's, since a pull request must not choose
    /// the level that it has to pass.
    fn choose_level(&self, report: &mut Report) {
        let todays_level = self.plan.project.as_ref().map(|project| project.fail_on).unwrap_or_default();
        let base_level = self.base.map(|base| base.fail_on);
        report.fail_on = self.settings.fail_on.or(base_level).unwrap_or(todays_level);
        if self.settings.fail_on.is_none() && report.fail_on != todays_level {
            report.overruled_level = Some(todays_level);
        }
    }

    /// The suite as the base branch has it, under the same name or under the name that it was renamed from.
    fn base_suite(&self, name: &str) -> Option<BaseSuite<'_>> {
        let project = self.base?;
        let config = match project.suite(name) {
            Ok(config) => config,
            Err(_) => renamed_from(project, self.plan.project.as_ref()?, name)?,
        };
        Some(BaseSuite { project, config, launcher: self.plan.launcher.as_ref(), progress: self.progress })
    }

    fn check_suite(&self, suite: &ReadySuite) -> Report {
        let mut report = Report::default();
        let snapshots = match &self.plan.project {
            Some(project) if suite.may_have_snapshots() => {
                report.problems.ok_or_record(SnapshotFolder::open(&project.fence, &suite.config.name))
            }
            _ => None,
        };
        let tracking = snapshots.as_ref().map_or(Tracking::Off, |snapshots| self.tracking(suite, snapshots));

        let scorer = Scorer { suite, tracking, settings: self.settings, has_base: self.base.is_some() };
        let scores = scorer.run(self.progress, &mut report.problems);
        report.results = scores.results;

        if let Some(snapshots) = &snapshots {
            let today = if tracking.needs_lines() {
                self.todays_lines(suite, snapshots, scores.lines, &scores.totals, &mut report.problems)
            } else {
                TodaysLines::default()
            };
            let base = self.base_suite(&suite.config.name);
            SuiteGate { suite, today, snapshots, base, is_accepting: self.settings.is_accepting }
                .run(&mut report);
            add_gate_warnings(suite, self.settings, &mut report);
        }
        warn_of_split_keys(suite, &mut report);

        report.suites.push(SuiteReport {
            name: suite.name(),
            title: suite.config.title.clone(),
            schema: suite.schema().clone(),
            totals: scores.totals,
            sample: scores.sample,
            has_base: self.base.is_some(),
            keeps_snapshots: suite.config.keeps_snapshots,
        });
        report
    }

    fn tracking(&self, suite: &ReadySuite, snapshots: &SnapshotFolder) -> Tracking {
        if !suite.config.keeps_snapshots {
            let is_on_base = self.base_suite(&suite.config.name).is_some();
            return if is_on_base { Tracking::BaseOnly } else { Tracking::Off };
        }
        // If several current versions have an `applies`, only the gate can tell which of them a reading with a hidden
        // input belongs to. So it is needed even when there is nothing to compare with.
        let current_with_applies =
            suite.versions.iter().filter(|version| version.is_current && version.applies.is_some());
        let versions_share_readings = current_with_applies.count() > 1;
        if self.settings.is_accepting
            || self.base.is_some()
            || !snapshots.is_empty()
            || versions_share_readings
        {
            Tracking::On
        } else {
            Tracking::NoSnapshotsYet
        }
    }

    /// Today's grades as lines for the gate. `collected` holds the lines that were made while scoring.
    fn todays_lines(
        &self,
        suite: &ReadySuite,
        snapshots: &SnapshotFolder,
        collected: LineCollector,
        totals: &ReadingTotals,
        problems: &mut Problems,
    ) -> TodaysLines {
        let mut old_readings = OldReadings::default();
        let mut sets = if suite.has_unknowns() {
            // The scores use the values of the unknowns that suit all the readings best. The gate must not let a new
            // reading change the grade of an old one, so it needs the suite solved and graded a second time.
            old_readings = find_old_readings(snapshots, self.base_suite(&suite.config.name));
            let from = if self.settings.is_accepting {
                SolveFrom::ToBeAccepted(&old_readings)
            } else {
                SolveFrom::OldThenNew(&old_readings)
            };
            let mut second_problems = Problems::default();
            let sets = grade_into_lines(suite, from, Origin::Today, self.progress, &mut second_problems);
            // The first grading has reported any problem in the files. If it found none, these come from solving.
            if !problems.has_errors() {
                problems.extend(second_problems.errors.listed);
            }
            sets
        } else {
            collected.finish(suite, totals, Origin::Today)
        };
        let versions = versions_with_lines(suite, totals)
            .map(|(_, version)| version.name.clone())
            .filter(|name| sets.iter().all(|set| set.under(name).is_some()))
            .collect();
        // A workbook comes once for each sheet or range that the config names. A problem in any of them must count.
        sets.sort_by_key(|set| set.coverage != Coverage::Whole);
        TodaysLines {
            versions,
            sets: sets.into_iter().map(|set| (set.key.clone(), set)).collect(),
            old_readings,
        }
    }

    /// Reports the suites that have a folder of snapshots or are on the base branch, but are not in today's config.
    fn check_removed_suites(&self, project: &Project, report: &mut Report) {
        let mut names = SnapshotFolder::suite_names(&project.fence);
        // These are the names that today's suites have on the base branch, which differ if a suite was renamed.
        let mut still_present = Vec::new();
        let mut is_accept_pending = false;
        for suite in &project.suites {
            match self.base_suite(&suite.name) {
                Some(base) => still_present.push(&base.config.name),
                None => is_accept_pending |= suite.keeps_snapshots && !names.contains(&suite.name),
            }
        }
        names.extend(self.base.iter().flat_map(|base| base.suite_names()).map(String::from));

        for name in names.iter().filter(|name| !project.has_suite(name)) {
            let Some(snapshots) = report.problems.ok_or_record(SnapshotFolder::open(&project.fence, name))
            else {
                continue;
            };
            // If any snapshots are left, they already show the removal, and the base is not needed.
            let needs_base = snapshots.is_empty() && !still_present.contains(&name);
            let base = self.base_suite(name).filter(|base| needs_base && base.config.keeps_snapshots);
            gate_removed_suite(name, &snapshots, base, is_accept_pending, report);
        }
    }
}
