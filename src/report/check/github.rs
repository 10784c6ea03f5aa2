//! The report of `check` as workflow commands, which GitHub Actions shows on the readings' own lines.

use super::findings::{self, Finding, Level};
use crate::view::{ANNOTATION_CANDIDATES, View};
use engine::base::escape::workflow;
use engine::base::wording::shortened;
use project::check::Report;
use std::io::{self, Write};
use std::path::Path;

/// GitHub shows no more than this many annotations of each level for one step.
const MOST_OF_A_LEVEL: usize = 10;
const LONGEST_MESSAGE: usize = 2000;

pub fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let mut findings = findings::of_problems(report);
    for result in &report.results {
        findings.extend(findings::of_version(report, result, view.limit.unwrap_or(ANNOTATION_CANDIDATES))?);
    }
    findings.sort_by_key(|finding| (finding.level, finding.rank));
    for same_level in findings.chunk_by(|before, after| before.level == after.level) {
        for finding in same_level.iter().take(MOST_OF_A_LEVEL) {
            annotate(finding, view, out)?;
        }
    }
    Ok(())
}

fn annotate(finding: &Finding, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let command = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Notice => "notice",
    };
    let mut properties = Vec::new();
    let mut message = shortened(&finding.message, LONGEST_MESSAGE);
    if let Some(place) = &finding.place {
        let folder = if Path::new(&place.file).is_absolute() { "" } else { &view.folder };
        properties.push(property("file", &format!("{folder}{}", place.file)));
        if place.sheet.is_some() {
            // A row of a workbook is not a line of its file, so the message has to say where it is.
            message = format!("{place}\n{message}");
        } else if let Some(line) = place.line {
            properties.push(format!("line={line}"));
        }
    }
    properties.push(property("title", &finding.title));
    writeln!(out, "::{command} {}::{}", properties.join(","), workflow(&message, false))
}

fn property(name: &str, value: &str) -> String {
    format!("{name}={}", workflow(value, true))
}
