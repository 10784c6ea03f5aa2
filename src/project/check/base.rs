//! `--base`: grades a checkout of the base branch, to give the gate old lines for readings that nobody has accepted.

use super::line_collector::{GradedSet, grade_into_lines};
use super::snapshot_folder::SnapshotFolder;
use crate::config::{FILE_NAME, Project, SuiteConfig};
use crate::plan::{Purpose, ReadySuite, Request, RequestedVersion, SolveFrom, load_suite};
use crate::versions::Launcher;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::files::{Files, with_slashes};
use gate::snapshot::Origin;
use gate::{BaseLines, GateInput, OldReadings, SuiteLines};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

pub(super) fn open_base_project(files: &Files, folder: &Path, problems: &mut Problems) -> Option<Project> {
    if !files.is_file(&folder.join(FILE_NAME)) {
        let problem = Problem::new(format!("--base: there is no {FILE_NAME} in `{}`", with_slashes(folder)));
        problems.push(problem.help("name the project's folder in a checkout of the base branch"));
        return None;
    }
    match Project::open(files, folder) {
        Ok(project) => Some(project),
        Err(base_problems) => {
            problems.extend(broken_base_warning("the config cannot be read", &base_problems));
            None
        }
    }
}

/// A problem on the base branch is only a warning, since it must not block the pull request that fixes it.
fn broken_base_warning(what: &str, base_problems: &Problems) -> Option<Problem> {
    let first = base_problems.iter().next()?;
    Some(
        Problem::new(format!("{what} on the base branch, so some changes may go unnoticed: {first}"))
            .into_warning(),
    )
}

/// The base's suite that today's suite of this name seems to have been renamed from.
///
/// That is a suite with the same columns that is gone today. There must be just one such old suite, and just one
/// new suite with those columns.
pub(super) fn renamed_from<'a>(base: &'a Project, today: &Project, name: &str) -> Option<&'a SuiteConfig> {
    let columns = column_names(today.suite(name).ok()?);
    let is_candidate = |suite: &SuiteConfig, other_branch: &Project| {
        !other_branch.has_suite(&suite.name) && column_names(suite) == columns
    };
    let old_suites: Vec<&SuiteConfig> =
        base.suites.iter().filter(|suite| is_candidate(suite, today)).collect();
    let new_suite_count = today.suites.iter().filter(|suite| is_candidate(suite, base)).count();
    (old_suites.len() == 1 && new_suite_count == 1).then(|| old_suites[0])
}

fn column_names(suite: &SuiteConfig) -> BTreeSet<&str> {
    suite.schema.fields().map(|field| field.name.as_str()).collect()
}

/// One suite as the base branch has it.
#[derive(Clone, Copy)]
pub(super) struct BaseSuite<'a> {
    pub project: &'a Project,
    pub config: &'a SuiteConfig,
    pub launcher: Option<&'a Arc<dyn Launcher>>,
    pub progress: &'a Progress,
}

impl BaseSuite<'_> {
    /// Grades the base's readings under the base's versions, and today's readings too unless the suite has been
    /// removed. Returns `None` if the base has no version to compare with, or cannot be loaded.
    pub fn grade(
        self,
        input: &GateInput,
        today: Option<&ReadySuite>,
        old_readings: &OldReadings,
        problems: &mut Problems,
    ) -> Option<BaseLines> {
        let request = Request {
            versions: self.versions_to_grade(input, today),
            launcher: self.launcher.cloned(),
            purpose: Purpose::GradingBase,
            ..Request::default()
        };
        if request.versions.is_empty() {
            return None;
        }
        let mut base_problems = Problems::default();
        let suite = load_suite(self.project, self.config, &request, &mut base_problems);
        let snapshots =
            base_problems.ok_or_record(SnapshotFolder::open(&self.project.fence, &self.config.name));
        let lines = suite.zip(snapshots).map(|(suite, snapshots)| {
            let from = SolveFrom::OldThenNew(old_readings);
            let sets = grade_into_lines(&suite, from, Origin::BaseReading, self.progress, &mut base_problems);
            let graded = lines_sharing_texts(sets, &[&input.today]);
            let accepted = load_snapshots(&snapshots, &input.accepted, &graded);
            let todays_sets =
                today.map(|today| self.grade_todays_sets(suite, today, from)).unwrap_or_default();
            let todays_readings = lines_sharing_texts(todays_sets, &[&input.today, &graded]);
            BaseLines { graded, accepted, todays_readings }
        });
        problems
            .extend(broken_base_warning(&format!("`{}` has a problem", self.config.name), &base_problems));
        lines
    }

    /// The base's versions that were also graded today. Its current versions are needed too if a current version was
    /// graded today, since that may have replaced them, or if the suite has been removed.
    fn versions_to_grade(self, input: &GateInput, today: Option<&ReadySuite>) -> Vec<RequestedVersion> {
        let needs_current =
            today.is_none() || input.graded_versions.iter().any(|name| input.current_versions.contains(name));
        self.config
            .versions
            .iter()
            .filter(|version| {
                input.graded_versions.contains(&version.name) || (version.is_current && needs_current)
            })
            .map(|version| RequestedVersion::Declared(version.name.clone()))
            .collect()
    }

    fn grade_todays_sets(self, mut base: ReadySuite, today: &ReadySuite, from: SolveFrom) -> Vec<GradedSet> {
        base.sets = today.sets.clone();
        if base.has_unknowns() {
            base.left_out_sets = today.left_out_sets.clone();
        }
        // Problems are ignored. A new reading that only today's config can read gets no old line, and counts as added.
        grade_into_lines(&base, from, Origin::BaseFormula, self.progress, &mut Problems::default())
    }
}

/// Most sets are the same on both branches, so they share their texts with the lines that are in memory already.
fn lines_sharing_texts(sets: Vec<GradedSet>, in_memory: &[&SuiteLines]) -> SuiteLines {
    let mut suite_lines = SuiteLines::default();
    for mut set_lines in sets.into_iter().flat_map(|set| set.by_version) {
        for earlier in in_memory {
            if let Some(counterpart) = earlier.get(&set_lines.version, &set_lines.set) {
                Arc::make_mut(&mut set_lines).share_texts_with(counterpart);
            }
        }
        suite_lines.insert(set_lines);
    }
    suite_lines
}

/// The base's snapshots. Each is most likely the same as today's snapshot, or else as the base's own grades.
fn load_snapshots(
    snapshots: &SnapshotFolder,
    accepted_today: &SuiteLines,
    graded: &SuiteLines,
) -> SuiteLines {
    let mut accepted = SuiteLines::default();
    for (set, version) in snapshots.sets_and_versions() {
        let expected = accepted_today.get(version, set).or(graded.get(version, set));
        if let Some(set_lines) = snapshots.load(set, version, expected).set_lines() {
            accepted.insert(set_lines.clone());
        }
    }
    accepted
}
