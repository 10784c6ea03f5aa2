//! Grading each suite, and gathering its results.

use super::base::{self, BaseSuite};
use super::guard::{Guard, judge_gone_suite};
use super::listing::Entries;
use super::looseness::Looseness;
use super::record::GradedSet;
use super::record::{LineCollector, Lines, with_lines};
use super::results::{Report, Spreads, SuiteReport, VersionReport};
use super::sample::{Picked, Sample};
use super::seniority::seniority;
use super::split_keys::warn_of_split_keys;
use super::store::Store;
use super::unknowns::explain_unknowns;
use crate::config::Project;
use crate::plan::Grounds;
use crate::plan::{Judged, Plan, Subject, no_readings};
use crate::versions::{NotRun, ReadyVersion};
use engine::base::limits::PROBLEMS_LISTED;
use engine::base::problem::Problem;
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::files::Files;
use engine::grade::{Counts, Graded, Likelihood};
use gate::Seniority;
use gate::snapshot::Basis;
use gate::{Change, FailOn};
use rayon::prelude::*;
use readings::Set;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub fail_on: Option<FailOn>,
    /// A checkout of the base branch.
    pub base: Option<(Files, PathBuf)>,
    /// List exact readings too.
    pub all: bool,
    /// How many readings of each grade to keep for the report; none for all of them.
    pub keep: Option<usize>,
    /// The same, for versions that are neither current nor asked for.
    pub keep_for_others: Option<usize>,
    /// Work out the snapshots to write.
    pub accepting: bool,
    /// Keep readings with every version's grades, for the page.
    pub sample: bool,
}

pub fn check(plan: &Plan, settings: &Settings, progress: &Progress) -> Report {
    let mut report = Report { problems: plan.problems.clone(), ..Report::default() };
    let base =
        settings.base.as_ref().and_then(|(files, folder)| base::open(files, folder, &mut report.problems));
    let own_level = plan.project.as_ref().map(|project| project.fail_on).unwrap_or_default();
    // A pull request must not choose the level that it is held to.
    report.fail_on = settings.fail_on.or(base.as_ref().map(|base| base.fail_on)).unwrap_or(own_level);
    if settings.fail_on.is_none() && report.fail_on != own_level {
        report.overruled_level = Some(own_level);
    }
    let run = Run { plan, base: base.as_ref(), settings, progress };
    let suites: Vec<Report> = plan.subjects.par_iter().map(|subject| run.check_suite(subject)).collect();
    for suite in suites {
        report.absorb(suite);
    }
    if let Some(project) = &plan.project
        && plan.is_whole
    {
        run.check_gone_suites(project, &mut report);
    }
    let is_tidying = settings.accepting && !report.updates.is_empty();
    if report.suites.iter().all(|suite| suite.tally.readings == 0) && !report.problems.any() && !is_tidying {
        report.problems.push(no_readings(report.suites.iter().map(|suite| &suite.tally)));
    }
    report
}

/// What a suite's grades are compared with.
#[derive(Clone, Copy, PartialEq)]
enum Tracking {
    /// Nothing: every failure counts.
    Off,
    /// It may have snapshots and has none, so every reading is simply added.
    AllAdded,
    /// Its snapshots, and the base branch if there is one.
    On,
    /// Only the base branch, since the suite has no snapshots. Every failure counts too.
    BaseOnly,
}

/// What one batch adds to one version's results.
struct VersionYield {
    counts: Counts,
    spreads: Spreads,
    likelihood: Likelihood,
    entries: Entries,
}

/// What one batch adds to its suite's results.
struct BatchYield {
    versions: Vec<Option<VersionYield>>,
    readings: u64,
    lines: Option<Lines>,
    picked: Option<Picked>,
    looseness: Looseness,
}

struct Run<'a> {
    plan: &'a Plan,
    base: Option<&'a Project>,
    settings: &'a Settings,
    progress: &'a Progress,
}

impl Run<'_> {
    /// The suite as the base has it: under its name, or under one that is gone if it has the same columns.
    fn base_suite(&self, name: &str) -> Option<BaseSuite<'_>> {
        let project = self.base?;
        let suite = project
            .suite(name)
            .ok()
            .or_else(|| base::renamed_from(project, self.plan.project.as_ref()?, name))?;
        Some(BaseSuite { project, suite, launcher: self.plan.launcher.as_ref(), progress: self.progress })
    }

    fn check_gone_suites(&self, project: &Project, report: &mut Report) {
        let mut names = Store::suites(&project.fence);
        let at_base: Vec<Option<&str>> = project
            .suites
            .iter()
            .map(|suite| Some(self.base_suite(&suite.name)?.suite.name.as_str()))
            .collect();
        let is_accept_pending = project
            .suites
            .iter()
            .zip(&at_base)
            .any(|(suite, old)| old.is_none() && suite.snapshots && !names.contains(&suite.name));
        names.extend(self.base.iter().flat_map(|base| &base.suites).map(|suite| suite.name.clone()));
        for name in names.iter().filter(|name| project.suite(name).is_err()) {
            if let Some(store) = report.problems.keep(Store::open(&project.fence, name)) {
                // Snapshots that are left make the run red by themselves.
                let base = self.base_suite(name).filter(|base| {
                    base.suite.snapshots && store.sets.is_empty() && !at_base.contains(&Some(name))
                });
                judge_gone_suite(name, &store, base, is_accept_pending, report);
            }
        }
    }

    fn tracking(&self, subject: &Subject, store: Option<&Store>) -> Tracking {
        let Some(store) = store else { return Tracking::Off };
        if !subject.suite.snapshots {
            return if self.base_suite(&subject.suite.name).is_some() {
                Tracking::BaseOnly
            } else {
                Tracking::Off
            };
        }
        // Only the gate can tell which of several current versions a reading with a hidden input belongs to.
        let shares_readings =
            subject.versions.iter().filter(|version| version.current && version.applies.is_some()).count()
                > 1;
        if self.settings.accepting || self.base.is_some() || !store.sets.is_empty() || shares_readings {
            Tracking::On
        } else {
            Tracking::AllAdded
        }
    }

    fn check_suite(&self, subject: &Subject) -> Report {
        let mut report = Report::default();
        let has_own = subject.versions.iter().any(|version| version.declared) && subject.may_have_snapshots();
        let store = match &self.plan.project {
            Some(project) if has_own => {
                report.problems.keep(Store::open(&project.fence, &subject.suite.name))
            }
            _ => None,
        };
        let tracking = self.tracking(subject, store.as_ref());
        let (suite, collector) = self.grade(subject, tracking, &mut report);
        if let Some(store) = &store {
            let mut guard = Guard {
                subject,
                store,
                judged: Vec::new(),
                sets: Default::default(),
                base: self.base_suite(&subject.suite.name),
                is_accepting: self.settings.accepting,
                seniority: Seniority::default(),
            };
            if matches!(tracking, Tracking::On | Tracking::BaseOnly) {
                guard.judged =
                    with_lines(subject, &suite.tally).map(|(_, version)| version.name.clone()).collect();
                let sets = if subject.has_unknowns() {
                    self.solved_for_gate(&mut guard, &mut report.problems)
                } else {
                    collector.finish(subject, &suite.tally, Basis::Today)
                };
                guard.judged.retain(|name| {
                    sets.iter().all(|set| set.by_version.iter().any(|lines| lines.version == *name))
                });
                guard.sets = sets.into_iter().map(|set| (set.key.clone(), set)).collect();
            }
            guard.judge(&mut report);
            warn_of_excused_errors(&mut report);
            warn_of_unread_tries(&mut report);
            if subject.has_unknowns() {
                explain_unknowns(subject, self.settings.accepting, &mut report);
            }
        }
        warn_of_split_keys(subject, &mut report);
        report.suites.push(suite);
        report
    }

    /// The report has the values that serve all the readings best. The gate needs those of the accepted ones.
    fn solved_for_gate(&self, guard: &mut Guard, problems: &mut Problems) -> Vec<GradedSet> {
        guard.seniority = seniority(guard.store, guard.base);
        let grounds = if guard.is_accepting {
            Grounds::Accepting(&guard.seniority)
        } else {
            Grounds::Gate(&guard.seniority)
        };
        let mut own = Problems::default();
        let sets = LineCollector::run(guard.subject, grounds, Basis::Today, self.progress, &mut own);
        // The files' problems are known by now, so one that is new comes from solving.
        if !problems.any() {
            problems.extend(own.errors.listed);
        }
        sets
    }

    fn grade(
        &self,
        subject: &Subject,
        tracking: Tracking,
        report: &mut Report,
    ) -> (SuiteReport, LineCollector) {
        let settings = self.settings;
        let result = |version: &ReadyVersion| {
            VersionReport::new(
                subject,
                version,
                if version.matters() { settings.keep } else { settings.keep_for_others },
            )
        };
        let mut results: Vec<VersionReport> = subject.versions.iter().map(result).collect();
        let wants: Vec<_> = results.iter().map(|result| result.listing.wants()).collect();
        let (mut collector, mut sample, mut looseness) =
            (LineCollector::default(), Sample::default(), Looseness::default());
        let mut likelihoods = vec![Likelihood::default(); results.len()];
        let sampler = settings.sample.then(|| sample.sampler());
        // A file or formula from outside the suite has no snapshots, whatever the suite has.
        let tracking_of = |set: &Set, version: usize| {
            if set.key.is_some() && subject.versions[version].declared { tracking } else { Tracking::Off }
        };
        let work = |judged: &Judged| {
            let under = |(index, graded): (usize, &Option<Graded>)| {
                graded.as_ref().map(|graded| VersionYield {
                    counts: graded.counts(),
                    spreads: Spreads::of(graded),
                    likelihood: graded.likelihood.clone(),
                    entries: wants[index].entries(
                        judged,
                        index,
                        settings.all,
                        tracking_of(judged.set, index) == Tracking::On,
                    ),
                })
            };
            let needs_lines = matches!(tracking, Tracking::On | Tracking::BaseOnly)
                && !subject.has_unknowns()
                && judged.set.key.is_some();
            BatchYield {
                versions: judged.graded.iter().enumerate().map(under).collect(),
                readings: judged.readings(),
                lines: needs_lines.then(|| {
                    if self.base.is_some() { Lines::with_causes(judged) } else { Lines::of(judged) }
                }),
                picked: sampler.as_ref().map(|sampler| sampler.pick(judged)),
                looseness: Looseness::of(judged),
            }
        };
        let tally =
            subject.grade(subject.solutions(), self.progress, &mut report.problems, work, |set, batch| {
                for (index, (result, own)) in results.iter_mut().zip(batch.versions).enumerate() {
                    let Some(own) = own else { continue };
                    result.counts.add(own.counts);
                    result.by_evidence[set.facts.evidence.unwrap_or_default() as usize].add(own.counts);
                    result.spreads.add(own.spreads);
                    likelihoods[index].add(&own.likelihood, subject.tests_odds(set));
                    result.listing.append(own.entries);
                    if tracking_of(set, index) != Tracking::On {
                        result.untracked_failures += own.counts.failures();
                    }
                    if tracking_of(set, index) == Tracking::AllAdded {
                        result.ruling.counts.added += batch.readings;
                    }
                }
                if let Some(lines) = batch.lines {
                    collector.add(set, lines);
                }
                if let Some(picked) = batch.picked {
                    sample.add(picked);
                }
                looseness.add(batch.looseness);
            });
        for ((result, has_stopped), mut likelihood) in results.iter_mut().zip(&tally.stopped).zip(likelihoods)
        {
            // One row of a tally that cannot be read may hold most of the tries.
            if subject.schema().times.is_some() && tally.sets.iter().any(|set| !set.is_sound) {
                likelihood.forget_odds();
            }
            if result.matters {
                report.problems.extend(likelihood.warning(&result.label()));
            }
            (result.surprise, result.odds) = (likelihood.surprise, likelihood.odds(subject.schema()));
            if *has_stopped {
                result.not_run.get_or_insert(NotRun::Stopped);
            }
            report.problems.keep(result.listing.close());
        }
        for (index, result) in results.iter_mut().enumerate() {
            result.unknowns = subject.solutions().groups(index);
        }
        report.results = results;
        report.problems.extend(looseness.warnings(subject));
        let suite = SuiteReport {
            name: subject.name(),
            title: subject.suite.title.clone(),
            schema: subject.suite.schema.clone(),
            tally,
            sample,
            has_base: self.base.is_some(),
            has_snapshots: subject.suite.snapshots,
        };
        (suite, collector)
    }
}

/// A new reading that no formula can answer is more often a slip than evidence.
fn warn_of_excused_errors(report: &mut Report) {
    let changes =
        report.results.iter().flat_map(|result| &result.ruling.changed).filter(|change| change.is_excused);
    let warning = |change: &Change| {
        let message = format!("this new reading cannot be graded: {}", change.cause()?);
        Some(Problem::new(message).at(change.place()).warning())
    };
    report.problems.extend(changes.filter_map(warning).take(PROBLEMS_LISTED));
}

fn warn_of_unread_tries(report: &mut Report) {
    if report.results.iter().flat_map(|result| &result.ruling.changed).any(|change| change.is_unread_try) {
        let problem = Problem::new("older snapshots hold only the first try of each row")
            .help("run `theorycheck accept`, so that the other tries are guarded too");
        report.problems.push(problem.warning());
    }
}
