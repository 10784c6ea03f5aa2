//! Recognising theorycheck's output by how it starts. This serves where there is no receipt, as for a page that
//! came with a checkout. Output that could be mistaken for readings or a formula, such as `calc`'s, has no signature.

use regex::bytes::RegexBuilder;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// This is enough for the comments that open an export of many versions.
const START_BYTES: u64 = 16 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signature {
    /// A report in a form that nobody edits by hand.
    ReportForPrograms,
    /// A report that a person might add to.
    Report,
    Export,
    /// A formula that `--save` wrote, though a person may have edited it since.
    SavedFormula,
}

/// Each pattern must match at the start of the file.
const PATTERNS: [(Signature, &str); 12] = [
    // The reports of `check` as HTML, JUnit, JSON and GitHub's annotations.
    (Signature::ReportForPrograms, r"<!doctype html>(?s:.*)<title>theorycheck report</title>"),
    (Signature::ReportForPrograms, r#"<\?xml [^>]*>\s*<testsuites name="theorycheck""#),
    (Signature::ReportForPrograms, r#"\{\s*"format": \d+,\s*"passed": (true|false),\s*"fail_on":"#),
    (Signature::ReportForPrograms, r"::(error|warning|notice) (file|title)="),
    // The JSON of the other commands.
    (Signature::Report, r#"\{\s*"format": \d+,\s*("problems": \[|"results": \[\s*\{\s*"version":)"#),
    // Markdown from `check` and `compare`.
    (Signature::Report, r"## (✅|❌) theorycheck "),
    (Signature::Report, r"## .*\s+\| rank \| version \| exact \| lenient \| failed \|"),
    // CSV from `check` and `compare`.
    (Signature::Report, r"suite,version,set,sheet,line,id,output,observed,predicted,grade,change,"),
    (Signature::Report, r"suite,rank,version,(.*,)?exact,unchanged,lenient,failed,error,skipped,"),
    // The terminal's tables from `check` and `compare`.
    (Signature::Report, r"(suite +|.*\nrank +)?version +(evidence +)?exact +lenient +failed.*\n─"),
    (Signature::Export, r"((//|--|#) .*\n)*(//|--|#) Written by `theorycheck export`"),
    (Signature::SavedFormula, r"# Found by `theorycheck "),
];

pub(super) fn of_file(path: &Path) -> Option<Signature> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(START_BYTES).read_to_end(&mut start).ok()?;
    let matches_start = |pattern: &str| {
        let anchored = RegexBuilder::new(&format!(r"\A(?:{pattern})")).unicode(false).build();
        anchored.is_ok_and(|regex| regex.is_match(&start))
    };
    PATTERNS.into_iter().find(|(_, pattern)| matches_start(pattern)).map(|(signature, _)| signature)
}
