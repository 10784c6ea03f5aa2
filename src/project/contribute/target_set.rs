//! Chooses the set that `add` appends a reading to.

use crate::config::{FILE_NAME, Project};
use crate::plan::ReadySuite;
use engine::base::problem::Problem;
use engine::files::{Files, with_slashes};
use readings::{Evidence, Facts, Format, Set};
use std::path::{Path, PathBuf};

/// The set that takes a new reading if no file is named, and the suite does not have exactly one set that could.
const FALLBACK_SET: &str = "added.csv";

/// The name of the suite whose folder under `fixtures` the file is in.
pub fn suite_holding(files: &Files, file: &Path) -> Option<String> {
    let real_path = files.real_path(file);
    let fixtures = Project::find(files, Path::new("."))?.join("fixtures");
    let folders = real_path.strip_prefix(fixtures).ok()?.parent()?;
    Some(folders.iter().next()?.to_string_lossy().into_owned())
}

/// `named_files` are the files on the command line. The set need not exist yet.
pub(super) fn target_set(
    project: &Project,
    suite: &ReadySuite,
    named_files: &[PathBuf],
    facts: &Facts,
) -> Result<Set, Problem> {
    let path = match named_files {
        [] => match only_appendable_set(suite) {
            Some(set) => return Ok(set.clone()),
            None => project.fence.real_path_inside(&project.sets_folder(&suite.config).join(FALLBACK_SET))?,
        },
        [file] => project.files().real_path(file),
        _ => return Err(Problem::new("a reading can be added to only one set").help("name only one file")),
    };
    let name = project.fence.shown_path(&path);
    if has_another_job(project, suite, &path) {
        return Err(Problem::new(format!("`{name}` is not a set of readings"))
            .help("name a CSV or JSON set, or leave the file out"));
    }
    let set = suite.config.sets_of_file(project.files(), path, name).swap_remove(0).with_flags(facts);
    if !can_append(&set) {
        let name = named_files.first().map_or(set.name, |file| with_slashes(file));
        return Err(Problem::new(format!("a reading cannot be added to `{name}`"))
            .help("name a CSV or JSON set; to add to a workbook, a range or a grid, open it in your spreadsheet program"));
    }
    Ok(set)
}

fn can_append(set: &Set) -> bool {
    matches!(set.format, Format::Delimited | Format::Json | Format::JsonLines) && !set.facts.picks_readings()
}

/// The suite's set of observed readings that can be appended to, if it has exactly one.
fn only_appendable_set(suite: &ReadySuite) -> Option<&Set> {
    let is_observed = |set: &Set| set.facts.evidence.unwrap_or_default() == Evidence::Observed;
    let candidates: Vec<_> = suite.sets.iter().filter(|set| can_append(set) && is_observed(set)).collect();
    if let [only] = candidates[..] { Some(only) } else { None }
}

/// Whether the file is the config, a formula, a table or a snapshot.
fn has_another_job(project: &Project, suite: &ReadySuite, path: &Path) -> bool {
    let mut formulas_and_tables =
        suite.versions.iter().flat_map(|version| &version.files).chain(&suite.config.tables);
    path == project.root().join(FILE_NAME)
        || ["formulas", "snapshots"].iter().any(|folder| path.starts_with(project.root().join(folder)))
        || formulas_and_tables.any(|file| project.files().real_path(file) == path)
}
