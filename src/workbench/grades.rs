//! What `check` says about the open version.

use crate::blocks::Report;
use crate::notices::Notice;
use crate::workspace::Workspace;
use discover::is_placeholder;
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::grade::Counts;
use engine::odds::Verdict;
use project::check::{CheckSettings, check};
use project::versions::ReadyVersion;
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Grades {
    readings: u64,
    /// `None` if the version could not be graded, or if nobody has written its formula yet.
    #[tsify(type = r#"Record<"exact" | "lenient" | "failed" | "error" | "skipped", number> | undefined"#)]
    counts: Option<Counts>,
    is_blank: bool,
    /// The worst verdict on the odds, if the formula has random results.
    #[tsify(type = r#""untested" | "fits" | "doubtful" | "rejected" | undefined"#)]
    odds: Option<&'static str>,
    remarks: Report,
    notices: Vec<Notice>,
}

impl Workspace {
    pub(crate) fn grades(&self) -> Grades {
        let mut report = check(self.plan(), &counts_only(), &Progress::default());
        let is_blank = self.is_version_blank();
        if is_blank {
            report.results.clear();
        }
        Grades {
            readings: report.suites.iter().map(|suite| suite.totals.readings).sum(),
            counts: report.results.iter().find(|result| result.not_run.is_none()).map(|result| result.counts),
            is_blank,
            odds: worst_verdict(&report).map(Verdict::name),
            remarks: Report::new(&self.focus.suite, &Problems::default(), |screen| {
                report::check::show_remarks(screen, &report)
            }),
            notices: Notice::list(&report.problems),
        }
    }

    /// Whether the open version is still the one that sets every output to 0.
    pub(crate) fn is_version_blank(&self) -> bool {
        let version = self.suite().and_then(|suite| suite.versions.first());
        version
            .and_then(ReadyVersion::compiled)
            .is_some_and(|compiled| is_placeholder(compiled.program.formula()))
    }
}

/// The app lists readings from its own table, so a check need keep none.
pub fn counts_only() -> CheckSettings {
    CheckSettings { keep: Some(0), keep_for_others: Some(0), ..CheckSettings::default() }
}

fn worst_verdict(report: &project::check::Report) -> Option<Verdict> {
    let is_given = |verdict: &Verdict| {
        report.results.iter().flat_map(|result| &result.odds).any(|odds| odds.verdict == *verdict)
    };
    [Verdict::Rejected, Verdict::Doubtful, Verdict::Untested, Verdict::Fits].into_iter().find(is_given)
}
