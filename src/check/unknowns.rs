//! Warnings about how a suite's unknowns were solved.

use std::collections::{BTreeMap, BTreeSet};

use super::results::{Report, VersionReport};
use crate::base::problem::Problem;
use crate::base::wording::{listed, quoted};
use crate::gate::{Change, ChangeKind};
use crate::grade::Grade;
use crate::number::Number;
use crate::plan::Subject;
use crate::schema::Cell;

/// The scores and the gate solve unknowns from different readings, which is puzzling where they disagree.
pub(super) fn explain_unknowns(subject: &Subject, is_accepting: bool, report: &mut Report) {
    let fails_as_new = |change: &Change| change.kind == ChangeKind::Added && change.grade >= Grade::Failed;
    let disagrees = |result: &VersionReport| {
        result.counts.failures() == 0 && result.ruling.changed.iter().any(fails_as_new)
    };
    let warning = if is_accepting && (!subject.has_all_sets || subject.condition.is_some()) {
        Problem::new("the unknowns are shared, so accepting some readings may move others")
            .help("run `theorycheck check` to see")
    } else if !is_accepting && report.results.iter().any(disagrees) {
        Problem::new(
            "a new reading fails under the unknowns that the accepted ones allow, though not in the scores",
        )
        .help("the scores solve the unknowns from all readings alike, as `accept` will")
    } else {
        return;
    };
    report.problems.push(warning.warning());
}

/// With no config a key is text, so `1` and `1.0` are two groups. They may be meant so, as the stages `1.1` and `1.10` are.
pub(super) fn warn_of_split_keys(subject: &Subject, report: &mut Report) {
    let is_inferred = |name: &str| subject.schema().inputs.iter().any(|own| own.name == name && own.inferred);
    let mut spellings: BTreeMap<(&str, Number), BTreeSet<&str>> = BTreeMap::new();
    for group in report.results.iter().flat_map(|result| result.unknowns.iter()) {
        for (name, cell) in &group.key {
            let (Cell::Text(text), true) = (cell, is_inferred(name)) else { continue };
            // A comma may be a decimal mark, or stand between thousands.
            for number in [".", ""].iter().filter_map(|comma| text.replace(',', comma).parse().ok()) {
                spellings.entry((name, number)).or_default().insert(text);
            }
        }
    }
    let alike: BTreeSet<_> = spellings.into_iter().map(|((name, _), texts)| (name, texts)).collect();
    for (name, texts) in alike.into_iter().filter(|(_, texts)| texts.len() > 1) {
        let texts = listed(texts.into_iter().map(quoted), "and");
        let problem =
            Problem::new(format!("{name}: {texts} are read as names, so each has its own unknowns"));
        report.problems.push(problem.help("if they are one and the same, write them alike").warning());
    }
}
