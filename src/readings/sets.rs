//! Which files are a suite's sets.

use super::guess::toml_text;
use super::header::score;
use super::peek::preview;
use super::set::{Format, Set};
use super::tries::split_number;
use crate::base::problem::{Problem, Problems};
use crate::config::{Project, Suite};
use crate::system::files::{self, Fence, cannot, extension, slashed};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const UNREADABLE_SPREADSHEETS: [&str; 6] = ["xls", "xlsb", "numbers", "fods", "gsheet", "et"];

fn unreadable_spreadsheet(path: &Path, name: &str) -> Option<Problem> {
    UNREADABLE_SPREADSHEETS.contains(&extension(path).as_str()).then(|| {
        Problem::new(format!("a .{} file cannot be read", extension(path)))
            .in_file(name)
            .help("save it as .xlsx or .csv")
    })
}

/// Hidden files, lock files and what archivers leave behind.
fn is_clutter(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && (name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || name == "__MACOSX")
}

fn is_note(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    ["readme", "notes", "note", "license", "licence", "credits"].contains(&stem.as_str())
}

fn files_under(folder: &Path, fence: Option<&Fence>, problems: &mut Problems) -> Vec<PathBuf> {
    let name = |path: &Path| fence.map_or_else(|| slashed(path), |fence| fence.name(path));
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.depth() == 0 && !folder.exists() => break,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                if !hidden {
                    let cause = error
                        .into_io_error()
                        .unwrap_or(std::io::Error::other("its links go round in a circle"));
                    problems.push(cannot("read", &name(&path), &cause));
                }
                continue;
            }
        };
        let fence = if entry.path_is_symlink() || entry.depth() == 0 { fence } else { None };
        let admitted =
            |fence: &Fence| fence.admit(entry.path()).map_err(|problem| problem.in_file(name(entry.path())));
        if is_clutter(&entry) || fence.is_some_and(|fence| problems.keep(admitted(fence)).is_none()) {
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
        } else if entry.file_type().is_file() {
            found.push(entry.into_path());
        }
    }
    found
}

/// The file as a set, unless it is a note or something else that lies beside sets.
fn found_set(path: PathBuf, name: String, suite: Option<&Suite>, problems: &mut Problems) -> Option<Set> {
    if suite.is_some_and(|suite| suite.tables.iter().any(|table| table.ends_with(&name))) {
        return None;
    }
    let is_text = matches!(extension(&path).as_str(), "txt" | "log" | "tab" | "dat" | "");
    let (is_note, set) = (is_note(&path), Set::new(path, name, suite));
    if Format::by_extension(&set.path).is_some() || (is_text && !is_note && set.format == Format::Log) {
        return Some(set);
    }
    problems.extend(unreadable_spreadsheet(&set.path, &set.name));
    let (Some(suite), true) = (suite, is_text || set.format == Format::Pasted) else { return None };
    if suite.sets.iter().any(|rule| rule.names(&set.name)) {
        return Some(set);
    }
    if set.format == Format::Log || !looks_like_readings(&set, suite) {
        return None;
    }
    if !is_note && suite.sets.iter().any(|rule| rule.matches(&set.name)) {
        return Some(set);
    }
    let help = format!(
        "to have it graded, add a [[suites.{}.sets]] entry with files = {}",
        suite.name,
        toml_text(&set.name)
    );
    problems.push(
        Problem::new("this looks like readings, but its extension makes it a note")
            .in_file(set.name)
            .help(help)
            .warning(),
    );
    None
}

fn looks_like_readings(set: &Set, suite: &Suite) -> bool {
    let is_field = |name: &str| suite.schema.fields().any(|field| field.answers_to(name));
    let is_column = |name: &str| is_field(name) || split_number(name).is_some_and(|(stem, _)| is_field(stem));
    preview(set, &is_column)
        .is_ok_and(|preview| !preview.rows.is_empty() && score(&preview.names, &is_column) >= 2)
}

fn folder_of(project: &Project, suite: &Suite) -> PathBuf {
    project.root().join("fixtures").join(&suite.name)
}

pub(crate) fn sets_of(project: &Project, suite: &Suite, problems: &mut Problems) -> Vec<Set> {
    let folder = folder_of(project, suite);
    let mut sets = Vec::new();
    for path in files_under(&folder, Some(&project.fence), problems) {
        let (name, key) = (project.fence.name(&path), path.strip_prefix(&folder).ok().map(slashed));
        sets.extend(found_set(path, name, Some(suite), problems).map(|set| Set { key, ..set }));
    }
    for rule in suite.sets.iter().filter(|rule| !sets.iter().any(|set| rule.matches(&set.name))) {
        problems.push(rule.unused.clone());
    }
    sets.sort_by(|a, b| a.name.cmp(&b.name));
    sets
}

/// Files and folders from the command line. One of the suite's own sets is known as such.
pub(crate) fn sets_named(
    paths: &[PathBuf],
    home: Option<(&Project, &Suite)>,
    problems: &mut Problems,
) -> Vec<Set> {
    let suite = home.map(|(_, suite)| suite);
    let own =
        home.map(|(project, suite)| sets_of(project, suite, &mut Problems::default())).unwrap_or_default();
    let own: std::collections::HashMap<PathBuf, Set> =
        own.into_iter().map(|set| (files::real_path(&set.path), set)).collect();
    let mut seen = std::collections::HashSet::new();
    let mut sets = Vec::new();
    for given in paths {
        let is_folder = given.is_dir();
        for path in if is_folder { files_under(given, None, problems) } else { vec![given.clone()] } {
            let (real, name) = (files::real_path(&path), slashed(&path));
            if !seen.insert(real.clone()) {
                continue;
            }
            sets.extend(match (own.get(&real), unreadable_spreadsheet(&path, &name)) {
                (Some(set), _) => Some(set.clone()),
                (None, Some(problem)) => problems.keep(Err(problem)),
                (None, None) if is_folder => found_set(path, name, suite, problems),
                (None, None) => {
                    let set = Set::new(path, name.clone(), suite).rereadable();
                    problems.keep(set.map_err(|error| cannot("read", &name, &error)))
                }
            });
        }
    }
    sets
}

/// Warns of readings under `fixtures` that belong to no suite, and so would never be graded.
pub(crate) fn stray_files(project: &Project, problems: &mut Problems) {
    let names = || project.suites.iter().map(|suite| suite.name.as_str());
    let walk = WalkDir::new(project.root().join("fixtures")).sort_by_file_name().into_iter();
    let is_suite =
        |entry: &walkdir::DirEntry| entry.depth() == 1 && names().any(|name| entry.file_name() == name);
    let is_table =
        |path: &Path| project.suites.iter().flat_map(|suite| &suite.tables).any(|table| table == path);
    for entry in walk.filter_entry(|entry| !is_clutter(entry) && !is_suite(entry)).flatten() {
        if Format::by_extension(entry.path()).is_some() && !is_table(entry.path()) {
            let folders = crate::base::wording::listed(names().map(|name| format!("fixtures/{name}")), "or");
            let problem = Problem::new("this file is in no suite's folder, so it is not graded");
            problems.push(
                problem
                    .in_file(project.fence.name(entry.path()))
                    .help(format!("move it to {folders}"))
                    .warning(),
            );
        }
    }
}
