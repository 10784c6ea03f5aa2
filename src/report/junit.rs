//! JUnit XML: a test suite for each version, and a failing case for each thing that turns the run red.

use super::findings::Misses;
use super::findings::{self, Finding, Level};
use super::view::View;
use engine::base::escape::{plain, plain_lines};
use engine::base::wording::counted;
use project::check::Listing;
use project::check::{Report, VersionReport};
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::collections::HashMap;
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

struct TestSuite<'a> {
    name: String,
    properties: Vec<(&'static str, u64)>,
    cases: Vec<TestCase>,
    /// Further cases, which may be too many to hold.
    misses: Option<(&'a Listing, Misses<'a>)>,
}

/// How many cases have each status.
type Tally = [usize; 4];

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
        let text = for_xml(plain_lines(&self.text));
        let text = BytesText::new(&text);
        let first_line = for_xml(plain(self.text.lines().next().unwrap_or_default()));
        let message = ("message", first_line.as_str());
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
fn counting(
    xml: &mut Xml,
    (tag, name): (&str, &str),
    tally: Tally,
    inner: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let count = |status: Status| tally[status as usize];
    let counts = [
        ("tests", tally.iter().sum()),
        ("skipped", count(Status::Skipped)),
        ("errors", count(Status::Error)),
        ("failures", count(Status::Failure)),
    ]
    .map(|(key, count)| (key, count.to_string()));
    let element = xml.create_element(tag).with_attribute(("name", name));
    // Jenkins' xUnit schema allows `skipped` on a suite, but not on the list of suites.
    let allowed = counts.iter().filter(|(key, _)| !(tag == "testsuites" && *key == "skipped"));
    element
        .with_attributes(allowed.map(|(key, count)| (*key, count.as_str())))
        .write_inner_content(inner)
        .map(drop)
}

impl<'a> TestSuite<'a> {
    fn of(report: &Report, result: &'a VersionReport, limit: Option<usize>) -> io::Result<Self> {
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
            Some(limit) => findings::of_result(report, result, limit)?,
            None => findings::of_changes(report, result),
        };
        cases.extend(findings.iter().map(|finding| TestCase::of(finding, Status::Failure)));
        if let Some(limit) = limit
            && result.matters
            && result.listing.count > limit as u64
        {
            let text = format!(
                "--limit leaves out {}, which the counts of cases lack",
                counted(result.listing.count - limit as u64, "reading")
            );
            cases.push(TestCase { name: "the rest".to_owned(), status: Status::Skipped, text });
        }
        let misses = limit.is_none().then(|| (&result.listing, Misses::new(report, result)));
        let counts = result.counts;
        let properties = vec![
            ("exact", counts.exact),
            ("lenient", counts.lenient),
            ("failed", counts.failed),
            ("error", counts.error),
            ("skipped", counts.skipped),
        ];
        Ok(Self { name: result.label(), properties, cases, misses })
    }

    /// Each with how many of its name there have been, since GitLab keeps only the first of a name.
    fn each_case(&self, mut visit: impl FnMut(&TestCase, usize) -> io::Result<()>) -> io::Result<()> {
        let mut named: HashMap<String, usize> = HashMap::new();
        let mut repeat = |named: &mut HashMap<String, usize>, case: &TestCase| {
            visit(case, *named.entry(case.name.clone()).and_modify(|count| *count += 1).or_insert(1))
        };
        self.cases.iter().try_for_each(|case| repeat(&mut named, case))?;
        let Some((listing, misses)) = &self.misses else { return Ok(()) };
        let mut place = None;
        listing.for_each(None, |listed| {
            // Only the tries of one row share a place.
            if place.replace(listed.place.clone()).as_ref() != Some(&listed.place) {
                named.clear();
            }
            misses
                .finding(&listed)
                .map_or(Ok(()), |finding| repeat(&mut named, &TestCase::of(&finding, Status::Failure)))
        })
    }

    fn tally(&self) -> io::Result<Tally> {
        let mut tally = Tally::default();
        self.each_case(|case, _| {
            tally[case.status as usize] += 1;
            Ok(())
        })?;
        Ok(tally)
    }

    fn write_properties(&self, xml: &mut Xml) -> io::Result<()> {
        self.properties.iter().try_for_each(|(name, count)| {
            xml.create_element("property")
                .with_attributes([("name", *name), ("value", count.to_string().as_str())])
                .write_empty()
                .map(drop)
        })
    }

    fn write(&self, tally: Tally, xml: &mut Xml) -> io::Result<()> {
        let class = for_xml(plain(&self.name));
        counting(xml, ("testsuite", &class), tally, |xml| {
            if !self.properties.is_empty() {
                xml.create_element("properties").write_inner_content(|xml| self.write_properties(xml))?;
            }
            self.each_case(|case, count| {
                let name = for_xml(plain(&case.name))
                    + &if count > 1 { format!(" ({count})") } else { String::new() };
                xml.create_element("testcase")
                    .with_attributes([("name", name.as_str()), ("classname", class.as_str())])
                    .write_inner_content(|xml| case.write_details(xml))
                    .map(drop)
            })
        })
    }
}

pub(super) fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let mut suites = Vec::new();
    let cases: Vec<_> =
        findings::of_problems(report).iter().map(|finding| TestCase::of(finding, Status::Error)).collect();
    if !cases.is_empty() {
        suites.push(TestSuite { name: "problems".to_owned(), properties: Vec::new(), cases, misses: None });
    }
    for result in &report.results {
        suites.push(TestSuite::of(report, result, view.limit)?);
    }
    let mut xml = Xml::new_with_indent(out, b' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let tallies = suites.iter().map(TestSuite::tally).collect::<io::Result<Vec<_>>>()?;
    let total = std::array::from_fn(|status| tallies.iter().map(|tally| tally[status]).sum());
    counting(&mut xml, ("testsuites", "theorycheck"), total, |xml| {
        suites.iter().zip(tallies).try_for_each(|(suite, tally)| suite.write(tally, xml))
    })?;
    writeln!(xml.into_inner())
}
