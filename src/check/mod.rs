//! A run from request to results: what to grade, grading it, and judging it against the snapshots.

mod base;
pub(crate) mod compare;
mod gate;
mod grading;
mod library;
mod listing;
mod plan;
mod record;
mod results;
mod sample;
mod standalone;

pub(crate) use grading::{Judged, Tally};
pub use library::Check;
pub(crate) use listing::{Listed, ListedValue, Listing};
pub(crate) use plan::{Plan, Purpose, Request, Subject, Wanted};
pub use results::{Report, VersionReport};
pub(crate) use results::{SetUpdates, SuiteReport};
pub(crate) use sample::Sample;

use crate::base::problem::Problem;
use crate::base::progress::Progress;
use crate::config::{FailOn, Project};
use crate::grade::Counts;
use crate::snapshot::Store;
use listing::Entries;
use rayon::prelude::*;
use record::{Lines, Recorder};
use results::Spreads;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub fail_on: Option<FailOn>,
    pub base: Option<PathBuf>,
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

pub(crate) fn check(plan: &Plan, settings: &Settings, progress: &Progress) -> Report {
    let fail_on =
        settings.fail_on.or(plan.project.as_ref().map(|project| project.fail_on)).unwrap_or_default();
    let mut report = Report { problems: plan.problems.clone(), fail_on, ..Report::default() };
    let base = settings.base.as_deref().and_then(|folder| base::open(folder, &mut report.problems));
    let suites: Vec<Report> = plan
        .subjects
        .par_iter()
        .map(|subject| check_suite(plan, subject, base.as_ref(), settings, progress))
        .collect();
    suites.into_iter().for_each(|suite| report.absorb(suite));
    if let Some(project) = plan.project.as_ref().filter(|_| plan.is_whole) {
        for name in Store::suites(&project.fence).iter().filter(|name| project.suite(name).is_err()) {
            if let Some(store) = report.problems.keep(Store::open(&project.fence, name)) {
                gate::judge_gone_suite(name, &store, &mut report);
            }
        }
    }
    let is_tidying = settings.accepting && !report.updates.is_empty();
    if report.suites.iter().all(|suite| suite.tally.readings == 0) && !report.problems.any() && !is_tidying {
        report.problems.push(no_readings(report.suites.iter().map(|suite| &suite.tally)));
    }
    report
}

pub(crate) fn no_readings<'a>(mut tallies: impl Iterator<Item = &'a Tally>) -> Problem {
    match tallies.any(|tally| tally.left_out > 0) {
        true => Problem::new("there are no readings to grade: none meets the condition of --where"),
        false => Problem::new("there are no readings to grade")
            .help("a reading is a row with a value seen, in a file under fixtures/SUITE"),
    }
}

/// What one batch adds to one version's results.
struct Part {
    counts: Counts,
    spreads: Spreads,
    entries: Entries,
}

fn check_suite(
    plan: &Plan,
    subject: &Subject,
    base: Option<&Project>,
    settings: &Settings,
    progress: &Progress,
) -> Report {
    let mut report = Report::default();
    let has_own = subject.versions.iter().any(|version| version.declared) && subject.may_have_snapshots();
    let store = plan
        .project
        .as_ref()
        .filter(|_| has_own)
        .and_then(|project| report.problems.keep(Store::open(&project.fence, &subject.suite.name)));
    let is_guarded = store.is_some() && subject.suite.snapshots;
    // With nothing to compare with or to write, every reading is simply added.
    let compares = is_guarded
        && (settings.accepting
            || base.is_some()
            || store.as_ref().is_some_and(|store| !store.sets.is_empty()));

    let keep = |matters| if matters { settings.keep } else { settings.keep_for_others };
    let mut results: Vec<VersionReport> = subject
        .versions
        .iter()
        .map(|version| VersionReport::new(subject, version, keep(version.matters())))
        .collect();
    let wants: Vec<_> = results.iter().map(|result| result.listing.wants()).collect();
    let (mut recorder, mut sample) = (Recorder::default(), Sample::default());
    let sampler = settings.sample.then(|| sample.sampler());
    let work = |judged: &Judged| {
        let is_tracked =
            |index: usize| compares && judged.set.key.is_some() && subject.versions[index].declared;
        let part = |(index, graded): (usize, &Option<_>)| {
            graded.as_ref().map(|graded: &crate::grade::Graded| Part {
                counts: graded.counts(),
                spreads: Spreads::of(graded),
                entries: wants[index].entries(judged, index, settings.all, is_tracked(index)),
            })
        };
        let parts: Vec<Option<Part>> = judged.graded.iter().enumerate().map(part).collect();
        let lines = (compares && judged.set.key.is_some()).then(|| Lines::of(judged));
        (parts, judged.readings(), lines, sampler.as_ref().map(|sampler| sampler.pick(judged)))
    };
    let tally =
        subject.grade(progress, &mut report.problems, work, |set, (parts, readings, lines, picked)| {
            for ((result, version), part) in results.iter_mut().zip(&subject.versions).zip(parts) {
                let Some(part) = part else { continue };
                result.counts.add(part.counts);
                result.by_evidence[set.facts.evidence.unwrap_or_default() as usize].add(part.counts);
                result.spreads.add(part.spreads);
                result.listing.append(part.entries);
                if lines.is_none() || !version.declared {
                    result.untracked_failures += part.counts.failures();
                    result.changes.added +=
                        if is_guarded && version.declared && set.key.is_some() { readings } else { 0 };
                }
            }
            lines.into_iter().for_each(|lines| recorder.add(set, lines));
            picked.into_iter().for_each(|picked| sample.add(picked));
        });
    for (result, stopped) in results.iter_mut().zip(&tally.stopped) {
        result.not_run = result.not_run.take().or(stopped.then(|| "it stopped with a problem".to_owned()));
        report.problems.keep(result.listing.close());
    }
    report.results = results;
    if let Some(store) = store.filter(|store| compares || !store.sets.is_empty()) {
        let recorded = if compares { recorder.finish(subject, &tally) } else { Vec::new() };
        let stand_ins = base
            .filter(|_| compares)
            .and_then(|base| base::StandIns::gather(base, plan, subject, progress, &mut report.problems));
        gate::Gate {
            subject,
            store: &store,
            recorded: &recorded,
            stand_ins: stand_ins.as_ref(),
            accepting: settings.accepting,
        }
        .judge(&mut report);
    }
    report.suites.push(SuiteReport {
        name: subject.name(),
        title: subject.suite.title.clone(),
        schema: subject.suite.schema.clone(),
        tally,
        sample,
        has_base: base.is_some(),
    });
    report
}
