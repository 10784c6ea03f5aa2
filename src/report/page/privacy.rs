//! Keeping what is private off a page that is to be published.

use engine::base::pattern::pattern;
use engine::base::problem::{Problem, Problems};
use engine::odds::{Among, Odds};
use engine::schema::Cell;
use indexmap::IndexSet;
use project::check::ListedReading;
use project::plan::{Plan, Published, ReadySuite};
use readings::personal::ADDRESS;
use regex::Regex;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

/// The folders of a path on someone's own machine, as in a `link` to a screenshot that was never uploaded.
/// The first group is the character before the path.
static LOCAL_FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
    // Only these roots count, since any other `/name/` may be a division.
    let roots = "home|Users|root|mnt|media|Volumes|tmp|var|private|opt|srv|storage|sdcard";
    let start = format!(r"file://|[A-Za-z]:[\\/]|\\\\|~/|/(?:{roots})/");
    pattern(&format!(r#"(^|[\s"'`(\[<=,;])(?:{start})(?:[^\\/"\n]*[\\/])+"#))
});

/// Says only where each problem is, since its message may quote any cell or heading.
pub fn problem_places(problems: &Problems) -> Vec<String> {
    let sentences: IndexSet<String> =
        problems.iter().chain(&problems.warnings.listed).map(problem_place).collect();
    sentences.into_iter().collect()
}

fn problem_place(Problem(problem): &Problem) -> String {
    let kind = if problem.is_warning { "A warning" } else { "A problem" };
    match &problem.place {
        Some(place) => format!("{kind} at {place}"),
        None => format!("{kind} about the project"),
    }
}

/// The reading without the inputs that are not published.
pub fn public_reading(listed: &ListedReading, suite: &ReadySuite, published: &Published) -> ListedReading {
    // A hidden value that is not an input is one of the formula's draws.
    let is_public = |(name, _): &(String, Cell)| published.has(name) || suite.schema().input(name).is_none();
    let mut listed = listed.clone();
    listed.inputs.retain(is_public);
    listed.hidden.retain(is_public);
    listed
}

/// The largest gap may name any input and one of its values. This hides both if the input is not published.
pub fn public_odds(odds: &Odds, published: &Published) -> Odds {
    let mut odds = odds.clone();
    if let Some((input, values)) = odds.gap.as_mut().and_then(|gap| gap.among.as_mut())
        && !published.has(input)
    {
        *input = "an unpublished column".to_owned();
        *values = Among::Equal(Cell::Text("a certain value".into()));
    }
    odds
}

/// Takes e-mail addresses, and the folders of paths on someone's own machine, out of every text in the value.
pub fn redact(value: &mut Value, plan: &Plan) {
    let folders = folders_outside_project(plan);
    rewrite_texts(value, &|text| {
        let mut text = text.to_owned();
        // A folder sorts before the ones inside it, and those must be taken out first.
        for folder in folders.iter().rev() {
            text = text.replace(folder, "");
        }
        let text = LOCAL_FOLDERS.replace_all(&text, "$1");
        ADDRESS.replace_all(&text, "(an address)").into_owned()
    });
}

/// The folders of the sets and formulas whose paths are absolute or start with `..`, each with its last slash.
fn folders_outside_project(plan: &Plan) -> BTreeSet<&str> {
    let mut paths: Vec<&str> = Vec::new();
    for suite in &plan.suites {
        paths.extend(suite.sets.iter().map(|set| set.name.as_str()));
        for compiled in suite.versions.iter().filter_map(|version| version.compiled()) {
            paths.extend(compiled.program.tree.formula.files.iter().map(|part| part.source.name.as_str()));
        }
    }
    let mut folders = BTreeSet::new();
    for path in paths {
        if (Path::new(path).is_absolute() || path.starts_with(".."))
            && let Some(last_slash @ 1..) = path.rfind('/')
        {
            folders.insert(&path[..=last_slash]);
        }
    }
    folders
}

pub fn rewrite_texts(value: &mut Value, rewrite: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = rewrite(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite_texts(item, rewrite)),
        Value::Object(members) => members.values_mut().for_each(|member| rewrite_texts(member, rewrite)),
        _ => {}
    }
}
