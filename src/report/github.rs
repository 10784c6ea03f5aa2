//! Workflow commands, which GitHub Actions shows on the readings' own lines.

use super::findings::{self, Finding, Level};
use super::view::{CONSIDERED, View};
use engine::base::escape::workflow;
use engine::base::wording::shortened;
use project::check::Report;
use std::io::{self, Write};

/// GitHub shows no more than this of each level for one step.
const PER_LEVEL: usize = 10;

pub(super) fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let mut all = findings::of_problems(report);
    for result in &report.results {
        all.extend(findings::of_result(report, result, view.limit.unwrap_or(CONSIDERED))?);
    }
    all.sort_by_key(|finding| (finding.level, finding.rank));
    let by_level = all.chunk_by(|a, b| a.level == b.level);
    by_level
        .flat_map(|findings| findings.iter().take(PER_LEVEL))
        .try_for_each(|finding| annotate(finding, view, out))
}

fn annotate(finding: &Finding, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let command = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Notice => "notice",
    };
    let (mut properties, mut message) = (String::new(), shortened(&finding.message, 2000));
    if let Some(place) = &finding.place {
        let folder = if std::path::Path::new(&place.file).is_absolute() { "" } else { &view.folder };
        properties = format!("file={},", workflow(&format!("{folder}{}", place.file), true));
        match (&place.sheet, place.line) {
            (Some(_), _) => message = format!("{place}\n{message}"),
            (None, Some(line)) => properties += &format!("line={line},"),
            (None, None) => {}
        }
    }
    writeln!(
        out,
        "::{command} {properties}title={}::{}",
        workflow(&finding.title, true),
        workflow(&message, false)
    )
}
