//! JUnit XML: a test suite for each version, and a failing case for each thing that turns the run red.

use super::findings::{self, Finding, Level};
use super::view::{Format, View};
use crate::base::escape::{plain, plain_lines};
use crate::check::Report;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::io::{self, Write};

fn case(name: &str, class: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(plain(name), status);
    case.set_classname(plain(class));
    case
}

fn finding_case(finding: &Finding, class: &str, kind: NonSuccessKind) -> TestCase {
    let name =
        finding.place.as_ref().map_or(finding.title.clone(), |place| format!("{place}: {}", finding.title));
    if finding.level != Level::Error {
        let mut case = case(&name, class, TestCaseStatus::success());
        case.set_system_out(plain_lines(&finding.message));
        return case;
    }
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_message(plain(finding.message.lines().next().unwrap_or_default()))
        .set_description(plain_lines(&finding.message));
    case(&name, class, status)
}

pub(super) fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("theorycheck");
    let problems = findings::of_problems(report);
    if !problems.is_empty() {
        let mut suite = TestSuite::new("problems");
        suite.add_test_cases(
            problems.iter().map(|finding| finding_case(finding, "problems", NonSuccessKind::Error)),
        );
        junit.add_test_suite(suite);
    }
    for result in &report.results {
        let (label, counts) = (result.label(), result.counts);
        let mut suite = TestSuite::new(plain(&label));
        let counts = [
            ("exact", counts.exact),
            ("lenient", counts.lenient),
            ("failed", counts.failed),
            ("error", counts.error),
            ("skipped", counts.skipped),
        ];
        suite.add_properties(counts.map(|(name, count)| quick_junit::Property::new(name, count.to_string())));
        let findings =
            findings::of_result(report, result, view.limit_for(Format::Junit).unwrap_or(usize::MAX))?;
        if let Some(reason) = &result.not_run {
            let mut status = TestCaseStatus::skipped();
            status.set_message(reason.cause());
            suite.add_test_case(case(&label, &label, status));
        } else if !result.fails(report.fail_on) {
            suite.add_test_case(case("the gate", &label, TestCaseStatus::success()));
        }
        suite.add_test_cases(
            findings.iter().map(|finding| finding_case(finding, &label, NonSuccessKind::Failure)),
        );
        junit.add_test_suite(suite);
    }
    out.write_all(junit.to_string().map_err(io::Error::other)?.as_bytes())
}
