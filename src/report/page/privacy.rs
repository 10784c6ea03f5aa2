//! Keeping what is private off a page that is to be published.

use engine::base::pattern::pattern;
use engine::base::problem::{Problem, Problems};
use engine::odds::{Among, Odds};
use engine::schema::Cell;
use project::check::Listed;
use project::plan::{Plan, Published, Subject};
use readings::personal::ADDRESS;
use regex::Regex;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

pub(super) fn rewrite_texts(value: &mut Value, rewrite: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = rewrite(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite_texts(item, rewrite)),
        Value::Object(members) => members.values_mut().for_each(|member| rewrite_texts(member, rewrite)),
        _ => {}
    }
}

/// Only where each problem is. Its message may quote any cell or heading.
pub(super) fn problem_places(problems: &Problems) -> Vec<String> {
    let sentence = |problem: &Problem| {
        let kind = if problem.0.is_warning { "A warning" } else { "A problem" };
        problem
            .0
            .place
            .as_ref()
            .map_or(format!("{kind} about the project"), |place| format!("{kind} at {place}"))
    };
    let all: indexmap::IndexSet<String> =
        problems.iter().chain(&problems.warnings.listed).map(sentence).collect();
    all.into_iter().collect()
}

/// The reading without its inputs that are not published.
pub(super) fn public_reading(listed: &Listed, subject: &Subject, published: &Published) -> Listed {
    let is_public =
        |(name, _): &(String, Cell)| published.has(name) || subject.schema().input(name).is_none();
    let mut listed = listed.clone();
    listed.inputs.retain(is_public);
    listed.hidden.retain(is_public);
    listed
}

/// The largest gap may lie among the readings with one value of any input.
pub(super) fn public_odds(odds: &Odds, published: &Published) -> Odds {
    let mut odds = odds.clone();
    if let Some(among) = odds.gap.as_mut().and_then(|gap| gap.among.as_mut())
        && !published.has(&among.0)
    {
        *among = ("an unpublished column".to_owned(), Among::Equal(Cell::Text("a certain value".into())));
    }
    odds
}

/// Takes out e-mail addresses, and the folders of paths on someone's own machine.
pub(super) fn redact(value: &mut Value, plan: &Plan) {
    // As in a `link` to a screenshot that was never uploaded.
    static OWN_FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
        // Not any `/name/`, which may be a division.
        let roots = "home|Users|root|mnt|media|Volumes|tmp|var|private|opt|srv|storage|sdcard";
        let start = format!(r"file://|[A-Za-z]:[\\/]|\\\\|~/|/(?:{roots})/");
        pattern(&format!(r#"(^|[\s"'`(\[<=,;])(?:{start})(?:[^\\/"\n]*[\\/])+"#))
    });
    let sets = plan.subjects.iter().flat_map(|subject| &subject.sets).map(|set| &set.name);
    let formulas =
        plan.subjects.iter().flat_map(|subject| &subject.versions).filter_map(|version| version.compiled());
    let names = sets.chain(
        formulas.flat_map(|compiled| &compiled.program.tree.formula.parts).map(|part| &part.source.name),
    );
    let is_private = |name: &&String| Path::new(name).is_absolute() || name.starts_with("..");
    let folders: BTreeSet<&str> = names
        .filter(is_private)
        .filter_map(|name| Some(&name[..=name.rfind('/').filter(|at| *at > 0)?]))
        .collect();
    // A folder sorts before those inside it, which must go first.
    let without_folders =
        |text: &str| folders.iter().rfold(text.to_owned(), |text, folder| text.replace(folder, ""));
    rewrite_texts(value, &|text| {
        ADDRESS
            .replace_all(&OWN_FOLDERS.replace_all(&without_folders(text), "$1"), "(an address)")
            .into_owned()
    });
}
