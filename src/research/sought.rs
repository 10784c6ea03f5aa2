//! Finding the reading that `explain` is asked about.

use engine::base::names::{closest, tidy};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::quoted;
use engine::columns::Batch;
use engine::files::FileSystem;
use project::plan::Subject;
use readings::{Format, Set};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub enum Sought {
    Place { file: PathBuf, sheet: Option<String>, line: u64 },
    Id(String),
}

impl Sought {
    /// `FILE:LINE` or `FILE:Sheet!C7`, where there is such a file here or in the project; or else an id.
    pub fn parse(files: &dyn FileSystem, word: &str, root: Option<&Path>) -> Self {
        let place = |(at, _): (usize, &str)| {
            let (file, rest) = (Path::new(&word[..at]), &word[at + 1..]);
            let (sheet, cell) = rest.rsplit_once('!').map_or((None, rest), |(sheet, cell)| {
                (Some(sheet.to_owned()), cell.trim_start_matches(char::is_alphabetic))
            });
            // A compiler's `file:line:column` is welcome too.
            let line = cell.split(':').next()?.parse().ok()?;
            let file = [Some(file.to_owned()), root.map(|root| root.join(file))]
                .into_iter()
                .flatten()
                .find(|file| files.is_file(file))?;
            Some(Self::Place { file, sheet, line })
        };
        word.match_indices(':').find_map(place).unwrap_or_else(|| Self::Id(word.to_owned()))
    }
}

/// A reading, alone in a batch.
pub struct FoundReading<'a> {
    pub subject: &'a Subject,
    pub set: Arc<Set>,
    pub batch: Batch,
}

/// The ids that a misspelt one is compared with.
const COMPARED_IDS: usize = 5000;

impl Sought {
    fn may_be_in(&self, set: &Set) -> bool {
        match self {
            Self::Place { file, .. } => set.files.real_path(file) == set.files.real_path(&set.path),
            Self::Id(_) => true,
        }
    }

    fn rows_in(&self, set: &Set, batch: &Batch) -> Vec<usize> {
        match self {
            Self::Id(id) => {
                let id = Some(tidy(id));
                batch.remarked().filter(|(_, remarks)| remarks.id == id).map(|(row, _)| row).collect()
            }
            Self::Place { sheet: Some(sheet), .. } if set.sheet.as_ref() != Some(sheet) => Vec::new(),
            Self::Place { line, .. } => {
                // An object in a JSON array goes on for many lines.
                let start = batch
                    .lines
                    .iter()
                    .rfind(|start| *start == line || (*start < line && set.format == Format::Json));
                (0..batch.len()).filter(|row| Some(&batch.lines[*row]) == start).collect()
            }
        }
    }

    fn not_found(&self, ids: &[String]) -> Problem {
        match self {
            Self::Place { line, .. } => Problem::new(format!("there is no reading on line {line}"))
                .help("lines count from 1, the header included"),
            Self::Id(id) => Problem::new(format!("no reading has the id {}", quoted(id))).help(
                match closest(id, ids.iter().map(String::as_str)) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "name one by its id, or as FILE:LINE with a file that exists".to_owned(),
                },
            ),
        }
    }
}

pub fn find<'a>(subjects: &'a [Subject], sought: &Sought) -> Result<Vec<FoundReading<'a>>, Problems> {
    let (mut found, mut problems, mut ids) = (Vec::new(), Problems::default(), Vec::new());
    for subject in subjects {
        let sets: Vec<Arc<Set>> = subject.sets.iter().filter(|set| sought.may_be_in(set)).cloned().collect();
        let pick = |set: &Arc<Set>, _, batch: Batch| {
            let reading = |row| FoundReading { subject, set: set.clone(), batch: batch.select(&[row]) };
            let readings: Vec<FoundReading> = sought.rows_in(set, &batch).into_iter().map(reading).collect();
            (readings, batch.remarked().filter_map(|(_, remarks)| remarks.id.clone()).collect::<Vec<_>>())
        };
        subject.reader.scan(&sets, &Progress::default(), pick, |piece| {
            for (readings, own_ids) in piece.batches {
                found.extend(readings);
                ids.extend(own_ids.into_iter().take(COMPARED_IDS.saturating_sub(ids.len())));
            }
            problems.absorb(piece.problems);
        });
    }
    if let Sought::Place { line, .. } = sought {
        // A row that could not be read may lie between the reading found and the line asked for.
        let start = found.iter().map(|found| found.batch.lines[0]).max();
        let is_spoilt = problems
            .iter()
            .any(|problem| problem.line().is_some_and(|own| own <= *line && Some(own) > start));
        found.retain(|found| Some(found.batch.lines[0]) == start && !is_spoilt);
        if problems.iter().any(|problem| problem.line() == Some(*line)) {
            problems.errors.listed.retain(|problem| problem.line() == Some(*line));
        }
    }
    if found.is_empty() {
        problems.push(sought.not_found(&ids));
        return Err(problems);
    }
    Ok(found)
}
