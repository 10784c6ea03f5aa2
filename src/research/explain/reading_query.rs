//! Finds the reading that `explain` is asked about.

use engine::base::names::{closest, tidy};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::quoted;
use engine::columns::Batch;
use engine::files::FileSystem;
use project::plan::ReadySuite;
use readings::{Format, Set};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An id that is not found is compared with at most this many others, to suggest the one that was meant.
const MOST_COMPARED_IDS: usize = 5000;

/// How the user names a reading.
pub enum ReadingQuery {
    Place { file: PathBuf, sheet: Option<String>, line: u64 },
    Id(String),
}

pub struct FoundReading<'a> {
    pub suite: &'a ReadySuite,
    pub set: Arc<Set>,
    /// A batch that holds only this reading.
    pub batch: Batch,
}

impl FoundReading<'_> {
    fn line(&self) -> u64 {
        self.batch.lines[0]
    }
}

impl ReadingQuery {
    /// The word is a place if it has the form `FILE:LINE` or `FILE:Sheet!C7`, and there is such a file here or under
    /// the project's `root`. Any other word is an id.
    pub fn parse(files: &dyn FileSystem, word: &str, root: Option<&Path>) -> Self {
        // A path may have colons of its own, so each is tried in turn.
        for (colon, _) in word.match_indices(':') {
            if let Some(place) = Self::parse_place(files, Path::new(&word[..colon]), &word[colon + 1..], root)
            {
                return place;
            }
        }
        Self::Id(word.to_owned())
    }

    /// `position` is what follows the colon after the file's name.
    fn parse_place(files: &dyn FileSystem, file: &Path, position: &str, root: Option<&Path>) -> Option<Self> {
        let (sheet, line_and_column) = match position.rsplit_once('!') {
            Some((sheet, cell)) => (Some(sheet.to_owned()), cell.trim_start_matches(char::is_alphabetic)),
            None => (None, position),
        };
        // The form `FILE:LINE:COLUMN`, which compilers print, is taken too.
        let line = line_and_column.split(':').next()?.parse().ok()?;
        if files.is_file(file) {
            return Some(Self::Place { file: file.to_owned(), sheet, line });
        }
        let in_project = root?.join(file);
        files.is_file(&in_project).then_some(Self::Place { file: in_project, sheet, line })
    }

    fn may_be_in(&self, set: &Set) -> bool {
        match self {
            Self::Place { file, .. } => set.files.real_path(file) == set.files.real_path(&set.path),
            Self::Id(_) => true,
        }
    }

    fn names_another_sheet(&self, set: &Set) -> bool {
        matches!(self, Self::Place { sheet: Some(sheet), .. } if set.sheet.as_ref() != Some(sheet))
    }

    fn rows_in(&self, set: &Set, batch: &Batch) -> Vec<usize> {
        match self {
            Self::Id(id) => {
                let id = Some(tidy(id));
                batch
                    .rows_with_remarks()
                    .filter(|(_, remarks)| remarks.id == id)
                    .map(|(row, _)| row)
                    .collect()
            }
            Self::Place { .. } if self.names_another_sheet(set) => Vec::new(),
            Self::Place { line, .. } => {
                // An object in a JSON array may go on for many lines, so it may start before the one asked for.
                let may_hold_line =
                    |start: &&u64| *start == line || (*start < line && set.format == Format::Json);
                let Some(start) = batch.lines.iter().rfind(may_hold_line) else { return Vec::new() };
                (0..batch.len()).filter(|row| batch.lines[*row] == *start).collect()
            }
        }
    }

    fn not_found(&self, ids: &[String], lines: &[u64]) -> Problem {
        match self {
            Self::Place { line, .. } => {
                let help = match (lines.iter().min(), lines.iter().max()) {
                    (Some(first), Some(last)) if first == last => {
                        format!("the only reading that could be read is on line {first}")
                    }
                    (Some(first), Some(last)) => {
                        format!("the readings that could be read are on lines {first} to {last}")
                    }
                    _ => "no reading could be read from that file or sheet".to_owned(),
                };
                Problem::new(format!("there is no reading on line {line}")).help(help)
            }
            Self::Id(id) => {
                let help = match closest(id, ids.iter().map(String::as_str)) {
                    Some(similar) => format!("did you mean `{similar}`?"),
                    None => "give a reading's id, or an existing file and a line in it, such as hits.csv:4"
                        .to_owned(),
                };
                Problem::new(format!("no reading has the id {}", quoted(id))).help(help)
            }
        }
    }
}

/// What a search has met so far.
#[derive(Default)]
struct Search<'a> {
    found: Vec<FoundReading<'a>>,
    /// The ids of the first readings, whether they are sought or not.
    ids: Vec<String>,
    /// The lines of the first and the last reading of each batch.
    lines: Vec<u64>,
    problems: Problems,
}

impl<'a> Search<'a> {
    fn scan(&mut self, suite: &'a ReadySuite, sought: &ReadingQuery) {
        let sets: Vec<Arc<Set>> = suite.sets.iter().filter(|set| sought.may_be_in(set)).cloned().collect();
        let search_batch = |set: &Arc<Set>, _, batch: Batch| {
            let reading_at = |row| FoundReading { suite, set: set.clone(), batch: batch.select(&[row]) };
            let found: Vec<FoundReading> = sought.rows_in(set, &batch).into_iter().map(reading_at).collect();
            let ids: Vec<String> =
                batch.rows_with_remarks().filter_map(|(_, remarks)| remarks.id.clone()).collect();
            let ends = [batch.lines.first(), batch.lines.last()].map(Option::<&u64>::copied);
            (found, ids, if sought.names_another_sheet(set) { [None; 2] } else { ends })
        };
        suite.reader.scan(&sets, &Progress::default(), search_batch, |piece| {
            for (found, ids, ends) in piece.batches {
                self.lines.extend(ends.into_iter().flatten());
                self.found.extend(found);
                self.ids.extend(ids);
                self.ids.truncate(MOST_COMPARED_IDS);
            }
            self.problems.absorb(piece.problems);
        });
    }

    /// Each batch of a JSON file offers its last reading that starts by this line. Only the latest of those holds it.
    fn keep_only_line(&mut self, line: u64) {
        let start = self.found.iter().map(FoundReading::line).max();
        self.found.retain(|reading| Some(reading.line()) == start);
        // If a row that could not be read starts after that reading, then the line belongs to that row instead.
        let lies_between = |problem_line: u64| Some(problem_line) > start && problem_line <= line;
        if self.problems.iter().filter_map(Problem::line).any(lies_between) {
            self.found.clear();
        }
        // A problem on the very line says why it has no reading, and the others would only distract from it.
        if self.problems.iter().any(|problem| problem.line() == Some(line)) {
            self.problems.errors.listed.retain(|problem| problem.line() == Some(line));
        }
    }
}

/// There may be several such readings, since ids can repeat and one line of JSON can hold many.
pub fn find_readings<'a>(
    suites: &'a [ReadySuite],
    sought: &ReadingQuery,
) -> Result<Vec<FoundReading<'a>>, Problems> {
    let mut search = Search::default();
    for suite in suites {
        search.scan(suite, sought);
    }
    if let ReadingQuery::Place { line, .. } = sought {
        search.keep_only_line(*line);
    }
    if search.found.is_empty() {
        search.problems.push(sought.not_found(&search.ids, &search.lines));
        return Err(search.problems);
    }
    Ok(search.found)
}
