//! JUnit XML: a test suite for each version, and a failing case for each thing that turns the run red.

use super::findings::{self, Finding, Level};
use super::view::{Format, View};
use crate::base::escape::{plain, plain_lines};
use crate::check::{Report, VersionReport};
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::io::{self, Write};

type Xml<'a> = quick_xml::Writer<&'a mut dyn Write>;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    Failure,
    Error,
    Skipped,
}

struct TestCase {
    name: String,
    status: Status,
    text: String,
}

struct TestSuite {
    name: String,
    properties: Vec<(&'static str, u64)>,
    cases: Vec<TestCase>,
}

/// XML has no way to write these two.
fn for_xml(text: String) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "")
}

impl TestCase {
    fn of(finding: &Finding, when_red: Status) -> Self {
        let name = finding
            .place
            .as_ref()
            .map_or(finding.title.clone(), |place| format!("{place}: {}", finding.title));
        Self {
            name,
            status: if finding.level == Level::Error { when_red } else { Status::Passed },
            text: finding.message.clone(),
        }
    }

    fn write_details(&self, xml: &mut Xml) -> io::Result<()> {
        let (text, message) =
            (for_xml(plain_lines(&self.text)), for_xml(plain(self.text.lines().next().unwrap_or_default())));
        let (text, message) = (BytesText::new(&text), ("message", message.as_str()));
        match self.status {
            Status::Passed if self.text.is_empty() => return Ok(()),
            Status::Passed => xml.create_element("system-out").write_text_content(text),
            Status::Failure => xml.create_element("failure").with_attribute(message).write_text_content(text),
            Status::Error => xml.create_element("error").with_attribute(message).write_text_content(text),
            Status::Skipped => xml.create_element("skipped").with_attribute(message).write_empty(),
        }
        .map(drop)
    }
}

/// Writes an element that has a name and counts the cases in it.
fn counting<'a>(
    xml: &mut Xml,
    (tag, name): (&str, &str),
    cases: impl Iterator<Item = &'a TestCase> + Clone,
    inner: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let count = |status| cases.clone().filter(|case| case.status == status).count();
    let counts = [
        ("tests", cases.clone().count()),
        ("skipped", count(Status::Skipped)),
        ("errors", count(Status::Error)),
        ("failures", count(Status::Failure)),
    ]
    .map(|(key, count)| (key, count.to_string()));
    let element = xml.create_element(tag).with_attribute(("name", name));
    element
        .with_attributes(counts.iter().map(|(key, count)| (*key, count.as_str())))
        .write_inner_content(inner)
        .map(drop)
}

impl TestSuite {
    fn of(report: &Report, result: &VersionReport, limit: usize) -> io::Result<Self> {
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
        cases.extend(
            findings::of_result(report, result, limit)?
                .iter()
                .map(|finding| TestCase::of(finding, Status::Failure)),
        );
        let counts = result.counts;
        let properties = vec![
            ("exact", counts.exact),
            ("lenient", counts.lenient),
            ("failed", counts.failed),
            ("error", counts.error),
            ("skipped", counts.skipped),
        ];
        Ok(Self { name: result.label(), properties, cases })
    }

    fn write_properties(&self, xml: &mut Xml) -> io::Result<()> {
        self.properties.iter().try_for_each(|(name, count)| {
            xml.create_element("property")
                .with_attributes([("name", *name), ("value", count.to_string().as_str())])
                .write_empty()
                .map(drop)
        })
    }

    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let class = for_xml(plain(&self.name));
        counting(xml, ("testsuite", &class), self.cases.iter(), |xml| {
            if !self.properties.is_empty() {
                xml.create_element("properties").write_inner_content(|xml| self.write_properties(xml))?;
            }
            for case in &self.cases {
                let name = for_xml(plain(&case.name));
                xml.create_element("testcase")
                    .with_attributes([("name", name.as_str()), ("classname", class.as_str())])
                    .write_inner_content(|xml| case.write_details(xml))?;
            }
            Ok(())
        })
    }
}

pub(super) fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let mut suites = Vec::new();
    let cases: Vec<_> =
        findings::of_problems(report).iter().map(|finding| TestCase::of(finding, Status::Error)).collect();
    if !cases.is_empty() {
        suites.push(TestSuite { name: "problems".to_owned(), properties: Vec::new(), cases });
    }
    for result in &report.results {
        suites.push(TestSuite::of(report, result, view.limit_for(Format::Junit).unwrap_or(usize::MAX))?);
    }
    let mut xml = Xml::new_with_indent(out, b' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let cases = suites.iter().flat_map(|suite| &suite.cases);
    counting(&mut xml, ("testsuites", "theorycheck"), cases, |xml| {
        suites.iter().try_for_each(|suite| suite.write(xml))
    })?;
    writeln!(xml.into_inner())
}
