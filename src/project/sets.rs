//! Which files are a suite's sets.

use crate::config::{Project, Suite};
use engine::base::problem::{Problem, Problems};
use engine::files::{Entry, Fence, FileKind, Files, cannot, descendants, extension, slashed};
use engine::tables::header_score;
use readings::guess::toml_text;
use readings::{Format, Set, preview, split_number};
use std::io;
use std::path::{Path, PathBuf};

const UNREADABLE_SPREADSHEETS: [&str; 6] = ["xls", "xlsb", "numbers", "fods", "gsheet", "et"];

fn unreadable_spreadsheet(path: &Path, name: &str) -> Option<Problem> {
    UNREADABLE_SPREADSHEETS.contains(&extension(path).as_str()).then(|| {
        Problem::new(format!("a .{} file cannot be read", extension(path)))
            .in_file(name)
            .help("save it as .xlsx or .csv")
    })
}

/// Hidden files, lock files and what archivers leave behind.
fn is_clutter(entry: &Entry) -> bool {
    let name = entry.name();
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || name == "__MACOSX"
}

fn is_note(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    ["readme", "notes", "note", "license", "licence", "credits"].contains(&stem.as_str())
}

/// A search for the files below a folder, which follows links.
struct FileSearch<'a> {
    files: &'a Files,
    /// Where links may lead; anywhere, for a folder that the command line names.
    fence: Option<&'a Fence>,
    problems: &'a mut Problems,
    /// The real paths of the folders that the search is now inside.
    open_folders: Vec<PathBuf>,
    found: Vec<PathBuf>,
}

impl FileSearch<'_> {
    fn name(&self, path: &Path) -> String {
        self.fence.map_or_else(|| slashed(path), |fence| fence.name(path))
    }

    fn visit(&mut self, path: &Path, kind: FileKind) {
        let outcome = match kind {
            FileKind::File => return self.found.push(path.to_owned()),
            FileKind::Folder => self.enter(path),
            FileKind::Link => self.follow(path),
            FileKind::Other => Ok(()),
        };
        if let Err(error) = outcome {
            self.problems.push(cannot("read", &self.name(path), &error));
        }
    }

    fn follow(&mut self, link: &Path) -> io::Result<()> {
        let target = self.files.metadata(link)?;
        match self.fence.map(|fence| fence.admit(link)) {
            Some(Err(problem)) => self.problems.push(problem.in_file(self.name(link))),
            _ => self.visit(link, target.kind),
        }
        Ok(())
    }

    fn enter(&mut self, folder: &Path) -> io::Result<()> {
        let real = self.files.real_path(folder);
        if self.open_folders.contains(&real) {
            return Err(io::Error::other("its links go round in a circle"));
        }
        let entries = self.files.list(folder)?;
        self.open_folders.push(real);
        for entry in entries.iter().filter(|entry| !is_clutter(entry)) {
            self.visit(&entry.path, entry.kind);
        }
        self.open_folders.pop();
        Ok(())
    }
}

fn files_under(files: &Files, folder: &Path, fence: Option<&Fence>, problems: &mut Problems) -> Vec<PathBuf> {
    let mut search = FileSearch { files, fence, problems, open_folders: Vec::new(), found: Vec::new() };
    if files.exists(folder) {
        // The folder itself, or one above it, may be a link.
        search.visit(folder, FileKind::Link);
    }
    search.found
}

fn new_set(files: &Files, path: PathBuf, name: String, suite: Option<&Suite>) -> Set {
    match suite {
        Some(suite) => suite.set(files, path, name),
        None => Set::new(files, path, name, false),
    }
}

/// The file as a set, unless it is a note or something else that lies beside sets.
fn found_set(
    files: &Files,
    path: PathBuf,
    name: String,
    suite: Option<&Suite>,
    problems: &mut Problems,
) -> Option<Set> {
    if suite.is_some_and(|suite| suite.tables.iter().any(|table| table.ends_with(&name))) {
        return None;
    }
    let is_text = matches!(extension(&path).as_str(), "txt" | "log" | "tab" | "dat" | "");
    let (is_note, set) = (is_note(&path), new_set(files, path, name, suite));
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
    preview(set, &is_column).is_ok_and(|preview| {
        !preview.rows.is_empty() && header_score(preview.names.iter().map(String::as_str), &is_column) >= 2
    })
}

fn folder_of(project: &Project, suite: &Suite) -> PathBuf {
    project.root().join("fixtures").join(&suite.name)
}

pub fn sets_of(project: &Project, suite: &Suite, problems: &mut Problems) -> Vec<Set> {
    let folder = folder_of(project, suite);
    let mut sets = Vec::new();
    for path in files_under(project.files(), &folder, Some(&project.fence), problems) {
        let (name, key) = (project.fence.name(&path), path.strip_prefix(&folder).ok().map(slashed));
        sets.extend(
            found_set(project.files(), path, name, Some(suite), problems).map(|set| Set { key, ..set }),
        );
    }
    for rule in suite.sets.iter().filter(|rule| !sets.iter().any(|set| rule.matches(&set.name))) {
        problems.push(rule.unused.clone());
    }
    sets.sort_by(|a, b| a.name.cmp(&b.name));
    sets
}

/// Files and folders from the command line. One of the suite's own sets is known as such.
pub fn sets_named(
    files: &Files,
    paths: &[PathBuf],
    home: Option<(&Project, &Suite)>,
    problems: &mut Problems,
) -> Vec<Set> {
    let suite = home.map(|(_, suite)| suite);
    let own =
        home.map(|(project, suite)| sets_of(project, suite, &mut Problems::default())).unwrap_or_default();
    let own: std::collections::HashMap<PathBuf, Set> =
        own.into_iter().map(|set| (files.real_path(&set.path), set)).collect();
    let mut seen = std::collections::HashSet::new();
    let mut sets = Vec::new();
    for given in paths {
        let is_folder = files.is_folder(given);
        for path in if is_folder { files_under(files, given, None, problems) } else { vec![given.clone()] } {
            let (real, name) = (files.real_path(&path), slashed(&path));
            if !seen.insert(real.clone()) {
                continue;
            }
            sets.extend(match (own.get(&real), unreadable_spreadsheet(&path, &name)) {
                (Some(set), _) => Some(set.clone()),
                (None, Some(problem)) => problems.keep(Err(problem)),
                (None, None) if is_folder => found_set(files, path, name, suite, problems),
                (None, None) => {
                    let set = new_set(files, path, name.clone(), suite).rereadable();
                    problems.keep(set.map_err(|error| cannot("read", &name, &error)))
                }
            });
        }
    }
    sets
}

/// Warns of readings under `fixtures` that belong to no suite, and so would never be graded.
pub fn stray_files(project: &Project, problems: &mut Problems) {
    let names = || project.suites.iter().map(|suite| suite.name.as_str());
    let fixtures = project.root().join("fixtures");
    let is_suite = |entry: &Entry| names().any(|name| entry.path == fixtures.join(name));
    let is_table =
        |path: &Path| project.suites.iter().flat_map(|suite| &suite.tables).any(|table| table == path);
    for entry in descendants(&**project.files(), &fixtures, &|entry| is_clutter(entry) || is_suite(entry))
        .into_iter()
        .flatten()
    {
        if Format::by_extension(&entry.path).is_some() && !is_table(&entry.path) {
            let folders = engine::base::wording::listed(names().map(|name| format!("fixtures/{name}")), "or");
            let problem = Problem::new("this file is in no suite's folder, so it is not graded");
            problems.push(
                problem
                    .in_file(project.fence.name(&entry.path))
                    .help(format!("move it to {folders}"))
                    .warning(),
            );
        }
    }
}
