//! The report of `check` as JSON. Its lists of readings and changes are made only as they are written.

use crate::formats::json::{
    self, Float, GradeJson, GroupJson, Object, ObservedJson, OddsJson, PlaceJson, PossibleValuesJson,
    ProblemsJson, ReadingJson, counts_by_evidence, is_false,
};
use crate::phrases::{change_notes, changes};
use crate::view::View;
use engine::grade::Counts;
use gate::snapshot::Outcome;
use gate::{Change, Changes, FailOn, Threshold, ValueChange};
use project::check::{Listing, Report, SuiteReport, VersionReport};
use project::versions::NotRun;
use readings::LogCount;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

pub fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let body = ReportJson {
        passed: report.passed(),
        fail_on: report.fail_on.name(),
        overruled_fail_on: report.overruled_level.map(FailOn::name),
        problems: ProblemsJson::new(&report.problems),
        results: report.results.iter().map(|result| VersionJson::new(report, result, view)).collect(),
        suites: report.suites.iter().map(|suite| SuiteJson::new(report, suite)).collect(),
    };
    json::write(&body, out)
}

#[derive(Serialize)]
struct ReportJson<'a> {
    passed: bool,
    fail_on: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    overruled_fail_on: Option<&'static str>,
    #[serde(flatten)]
    problems: ProblemsJson<'a>,
    results: Vec<VersionJson<'a>>,
    suites: Vec<SuiteJson<'a>>,
}

#[derive(Serialize)]
struct SuiteJson<'a> {
    suite: Option<&'a str>,
    readings: u64,
    left_out: u64,
    unguarded: u64,
    logs: Vec<LogJson<'a>>,
}

#[derive(Serialize)]
struct LogJson<'a> {
    set: &'a str,
    lines: LogCount,
}

impl<'a> SuiteJson<'a> {
    fn new(report: &Report, suite: &'a SuiteReport) -> Self {
        let sets = suite.totals.sets.iter();
        let logs = sets.filter_map(|summary| Some(LogJson { set: &summary.set.name, lines: summary.log? }));
        Self {
            suite: suite.name.as_deref(),
            readings: suite.totals.readings,
            left_out: suite.totals.left_out,
            unguarded: report.unaccepted_readings(suite),
            logs: logs.collect(),
        }
    }
}

#[derive(Serialize)]
struct VersionJson<'a> {
    suite: Option<&'a str>,
    version: &'a str,
    current: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_run: Option<&'static str>,
    #[serde(skip_serializing_if = "is_false")]
    gone: bool,
    #[serde(skip_serializing_if = "is_false")]
    unrecorded_draws: bool,
    #[serde(skip_serializing_if = "is_false")]
    outdated_snapshots: bool,
    counts: Counts,
    evidence: Object<Counts>,
    surprise: Float,
    odds: Vec<OddsJson<'a>>,
    unknowns: Vec<GroupJson>,
    changes: Changes,
    #[serde(skip_serializing_if = "Option::is_none")]
    added_surprise: Option<Float>,
    #[serde(skip_serializing_if = "Option::is_none")]
    switch: Option<String>,
    changed: StreamedChanges<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worse_than_base: Option<StreamedChanges<'a>>,
    readings: StreamedReadings<'a>,
}

impl<'a> VersionJson<'a> {
    fn new(report: &Report, result: &'a VersionReport, view: &View) -> Self {
        let ruling = &result.diff;
        let worse_than_base = (!ruling.worse_than_base.is_empty()).then(|| StreamedChanges {
            changes: view.limited(&ruling.worse_than_base),
            threshold: result.threshold(FailOn::Never),
        });
        Self {
            suite: result.suite.as_deref(),
            version: &result.version,
            current: result.is_current,
            not_run: result.not_run.map(NotRun::cause),
            gone: result.is_removed,
            unrecorded_draws: ruling.lacks_draws,
            outdated_snapshots: ruling.is_outdated,
            counts: result.counts,
            evidence: counts_by_evidence(&result.by_evidence),
            surprise: Float(result.surprise),
            odds: OddsJson::list(&result.odds),
            unknowns: GroupJson::list(&result.unknowns),
            changes: ruling.counts,
            added_surprise: ruling.added_surprise.map(Float),
            switch: changes::switch(result),
            changed: StreamedChanges {
                changes: view.limited(&ruling.changed),
                threshold: result.threshold(report.fail_on),
            },
            worse_than_base,
            readings: StreamedReadings { listing: &result.listing, limit: view.limit },
        }
    }
}

struct StreamedReadings<'a> {
    listing: &'a Listing,
    limit: Option<usize>,
}

impl Serialize for StreamedReadings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        // `for_each` can pass on only an `io::Error`, so the serializer's own error waits here.
        let mut write_error = None;
        let read_result = self.listing.for_each(self.limit, |listed| {
            list.serialize_element(&ReadingJson::new(&listed)).map_err(|error| {
                write_error = Some(error);
                io::Error::from(io::ErrorKind::Other)
            })
        });
        if let Some(error) = write_error {
            return Err(error);
        }
        read_result.map_err(S::Error::custom)?;
        list.end()
    }
}

struct StreamedChanges<'a> {
    changes: &'a [Change],
    threshold: Threshold,
}

impl Serialize for StreamedChanges<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.changes.iter().map(|change| ChangeJson::new(change, self.threshold)))
    }
}

#[derive(Serialize)]
struct ChangeJson {
    change: &'static str,
    #[serde(flatten)]
    place: PlaceJson,
    id: Option<String>,
    fails: bool,
    outputs: Object<ValueChangeJson>,
    notes: Vec<String>,
}

impl ChangeJson {
    fn new(change: &Change, threshold: Threshold) -> Self {
        Self {
            change: change.kind.name(),
            place: PlaceJson::new(&change.place()),
            id: change.parsed_line().id.clone(),
            fails: threshold.fails_change(change),
            outputs: change.values().iter().map(|value| (&value.name, ValueChangeJson::new(value))).collect(),
            notes: change_notes::with_edits(change),
        }
    }
}

#[derive(Serialize)]
struct ValueChangeJson {
    #[serde(flatten)]
    observed: ObservedJson,
    old: Option<OutcomeJson>,
    new: Option<OutcomeJson>,
}

impl ValueChangeJson {
    fn new(value: &ValueChange) -> Self {
        Self {
            observed: ObservedJson::new(&value.observed),
            old: value.old.as_ref().map(OutcomeJson::new),
            new: value.new.as_ref().map(OutcomeJson::new),
        }
    }
}

/// What a snapshot records of one value.
#[derive(Serialize)]
struct OutcomeJson {
    #[serde(flatten)]
    grade: GradeJson,
    #[serde(flatten)]
    possible: Option<PossibleValuesJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    surprise: Option<f64>,
}

impl OutcomeJson {
    fn new(outcome: &Outcome) -> Self {
        let draws = outcome.draws();
        let possible = draws
            .map(|draws| PossibleValuesJson::new(draws.count, draws.ends.as_ref().map(<[_; 2]>::each_ref)));
        Self {
            grade: GradeJson::new(outcome.predicted(), outcome.grade()),
            possible,
            surprise: draws.and_then(|draws| draws.bits),
        }
    }
}
