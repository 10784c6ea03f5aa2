//! The report of `check` as JUnit XML: a test suite for each version, and a failing case for each thing that
//! fails the check.

use super::findings::{self, Finding, Level, MissFinder};
use crate::view::View;
use engine::base::escape::{terminal_safe, terminal_safe_lines};
use engine::base::wording::counted;
use engine::grade::Counts;
use project::check::{Listing, Report, VersionReport};
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::collections::HashMap;
use std::io::{self, Write};

type Xml<'a> = quick_xml::Writer<&'a mut dyn Write>;

const INDENT: usize = 4;

pub fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let mut suites = Vec::from_iter(TestSuite::of_problems(report));
    for result in &report.results {
        suites.push(TestSuite::of_version(report, result, view.limit)?);
    }
    let mut xml = Xml::new_with_indent(out, b' ', INDENT);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let counts = suites.iter().map(TestSuite::count_cases).collect::<io::Result<Vec<_>>>()?;
    let total = |count: fn(&CaseCounts) -> u64| counts.iter().map(count).sum::<u64>().to_string();
    // Jenkins' xUnit schema allows `skipped` on a suite, but not on the list of suites.
    xml.create_element("testsuites")
        .with_attribute(("name", "theorycheck"))
        .with_attribute(("tests", total(|counts| counts.tests).as_str()))
        .with_attribute(("errors", total(|counts| counts.errors).as_str()))
        .with_attribute(("failures", total(|counts| counts.failures).as_str()))
        .write_inner_content(|xml| {
            suites.iter().zip(&counts).try_for_each(|(suite, counts)| suite.write(counts, xml))
        })?;
    writeln!(xml.into_inner())
}

/// XML has no way to write these two characters.
fn for_xml(text: String) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "")
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    Failure,
    Error,
    Skipped,
}

#[derive(Default)]
struct CaseCounts {
    tests: u64,
    skipped: u64,
    errors: u64,
    failures: u64,
}

struct TestCase {
    name: String,
    status: Status,
    text: String,
}

impl TestCase {
    /// A finding that does not fail the check makes a case that passes.
    fn of_finding(finding: &Finding, status_if_failing: Status) -> Self {
        let name = match &finding.place {
            Some(place) => format!("{place}: {}", finding.title),
            None => finding.title.clone(),
        };
        let status = if finding.level == Level::Error { status_if_failing } else { Status::Passed };
        Self { name, status, text: finding.message.clone() }
    }

    /// `occurrence` counts the cases with this name so far. GitLab keeps only one case of a name, so the later
    /// ones get a number.
    fn write(&self, class: &str, occurrence: usize, xml: &mut Xml) -> io::Result<()> {
        let mut name = for_xml(terminal_safe(&self.name));
        if occurrence > 1 {
            name += &format!(" ({occurrence})");
        }
        xml.create_element("testcase")
            .with_attributes([("name", name.as_str()), ("classname", class)])
            .write_inner_content(|xml| self.write_details(xml))?;
        Ok(())
    }

    fn write_details(&self, xml: &mut Xml) -> io::Result<()> {
        let text = for_xml(terminal_safe_lines(&self.text));
        let text = BytesText::new(&text);
        let first_line = for_xml(terminal_safe(self.text.lines().next().unwrap_or_default()));
        let message = ("message", first_line.as_str());
        match self.status {
            Status::Passed if self.text.is_empty() => return Ok(()),
            Status::Passed => xml.create_element("system-out").write_text_content(text)?,
            Status::Failure => {
                xml.create_element("failure").with_attribute(message).write_text_content(text)?
            }
            Status::Error => xml.create_element("error").with_attribute(message).write_text_content(text)?,
            Status::Skipped => xml.create_element("skipped").with_attribute(message).write_empty()?,
        };
        Ok(())
    }
}

struct TestSuite<'a> {
    name: String,
    /// The suite of problems has no grades.
    grades: Option<Counts>,
    cases: Vec<TestCase>,
    streamed_misses: Option<StreamedMisses<'a>>,
}

/// With no `--limit` the misses may be too many to hold, so their cases are made as they are read.
struct StreamedMisses<'a> {
    listing: &'a Listing,
    finder: MissFinder<'a>,
}

impl<'a> TestSuite<'a> {
    fn of_problems(report: &Report) -> Option<Self> {
        let findings = findings::of_problems(report);
        if findings.is_empty() {
            return None;
        }
        let cases = findings.iter().map(|finding| TestCase::of_finding(finding, Status::Error)).collect();
        Some(Self { name: "problems".to_owned(), grades: None, cases, streamed_misses: None })
    }

    fn of_version(report: &Report, result: &'a VersionReport, limit: Option<usize>) -> io::Result<Self> {
        let mut cases = Vec::new();
        if let Some(reason) = result.not_run {
            cases.push(TestCase {
                name: result.label(),
                status: Status::Skipped,
                text: reason.cause().to_owned(),
            });
        } else if !result.fails(report.fail_on) {
            cases.push(TestCase { name: "the gate".to_owned(), status: Status::Passed, text: String::new() });
        }
        let findings = match limit {
            Some(limit) => findings::of_version(report, result, limit)?,
            None => findings::of_changes_and_odds(report, result),
        };
        cases.extend(findings.iter().map(|finding| TestCase::of_finding(finding, Status::Failure)));
        if let Some(limit) = limit
            && result.can_fail_run
            && result.listing.count > limit as u64
        {
            let left_out = counted(result.listing.count - limit as u64, "reading");
            let text = format!(
                "--limit leaves out {left_out}, so the numbers of tests and failures here may be too low"
            );
            cases.push(TestCase { name: "the rest".to_owned(), status: Status::Skipped, text });
        }
        let streamed_misses = match limit {
            Some(_) => None,
            None => {
                Some(StreamedMisses { listing: &result.listing, finder: MissFinder::new(report, result) })
            }
        };
        Ok(Self { name: result.label(), grades: Some(result.counts), cases, streamed_misses })
    }

    /// Visits each case, with how many cases of its name there have been so far.
    fn for_each_case(&self, mut visit: impl FnMut(&TestCase, usize) -> io::Result<()>) -> io::Result<()> {
        let mut names = NameCounter::default();
        for case in &self.cases {
            visit(case, names.count(&case.name))?;
        }
        let Some(StreamedMisses { listing, finder }) = &self.streamed_misses else {
            return Ok(());
        };
        let mut previous_place = None;
        listing.for_each(None, |listed| {
            // A miss's name starts with its place, which only the tries of one row share. So the names of the
            // rows before can be forgotten.
            if previous_place.as_ref() != Some(&listed.place) {
                previous_place = Some(listed.place.clone());
                names.0.clear();
            }
            let Some(finding) = finder.finding(&listed) else {
                return Ok(());
            };
            let case = TestCase::of_finding(&finding, Status::Failure);
            visit(&case, names.count(&case.name))
        })
    }

    fn count_cases(&self) -> io::Result<CaseCounts> {
        let mut counts = CaseCounts::default();
        self.for_each_case(|case, _| {
            counts.tests += 1;
            match case.status {
                Status::Passed => {}
                Status::Failure => counts.failures += 1,
                Status::Error => counts.errors += 1,
                Status::Skipped => counts.skipped += 1,
            }
            Ok(())
        })?;
        Ok(counts)
    }

    fn write(&self, counts: &CaseCounts, xml: &mut Xml) -> io::Result<()> {
        let name = for_xml(terminal_safe(&self.name));
        xml.create_element("testsuite")
            .with_attribute(("name", name.as_str()))
            .with_attribute(("tests", counts.tests.to_string().as_str()))
            .with_attribute(("skipped", counts.skipped.to_string().as_str()))
            .with_attribute(("errors", counts.errors.to_string().as_str()))
            .with_attribute(("failures", counts.failures.to_string().as_str()))
            .write_inner_content(|xml| {
                if let Some(grades) = self.grades {
                    xml.create_element("properties").write_inner_content(|xml| write_grades(grades, xml))?;
                }
                self.for_each_case(|case, occurrence| case.write(&name, occurrence, xml))
            })?;
        Ok(())
    }
}

fn write_grades(grades: Counts, xml: &mut Xml) -> io::Result<()> {
    let Counts { exact, lenient, failed, error, skipped, .. } = grades;
    let properties =
        [("exact", exact), ("lenient", lenient), ("failed", failed), ("error", error), ("skipped", skipped)];
    for (name, count) in properties {
        xml.create_element("property")
            .with_attributes([("name", name), ("value", count.to_string().as_str())])
            .write_empty()?;
    }
    Ok(())
}

#[derive(Default)]
struct NameCounter(HashMap<String, usize>);

impl NameCounter {
    /// Counts one more use of the name, and returns how many there have been.
    fn count(&mut self, name: &str) -> usize {
        let count = self.0.entry(name.to_owned()).or_default();
        *count += 1;
        *count
    }
}
