//! Gives a calculator what the project's readings allow for each unknown.

use super::loading::load_suite;
use super::ready_suite::ReadySuite;
use super::request::{Purpose, Request};
use crate::config::Project;
use engine::base::advice::advice;
use engine::base::names::trim;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::schema::{Field, Role, Schema};
use engine::unknowns::AllowedTable;
use readings::Piece;
use readings::personal::ADDRESS;

/// The suite is loaded a second time for this, since readings are solved under a schema that has no steps to give and
/// that looks back. If that fails there is only a warning, since the user can still give the values.
pub(super) fn add_allowed_tables(
    project: &Project,
    suite: &mut ReadySuite,
    request: &Request,
    problems: &mut Problems,
) {
    let is_given = |input: &Field| request.given.iter().any(|name| input.is_called(trim(name)));
    if suite.schema().inputs.iter().all(|input| input.role != Role::Unknown || is_given(input)) {
        return;
    }
    let Ok(config) = project.suite(&suite.config.name) else { return };
    let for_solving = Request {
        versions: request.versions.clone(),
        launcher: request.launcher.clone(),
        purpose: Purpose::Studying,
        ..Request::default()
    };
    let mut loading_problems = Problems::default();
    let solved = load_suite(project, config, &for_solving, &mut loading_problems);
    if let Some(solved) = &solved {
        let note_problems = |piece: Piece<()>| loading_problems.absorb(piece.problems);
        solved.reader.scan(&solved.sets, &Progress::default(), |_, _, _| (), note_problems);
    }
    if let Some(error) = loading_problems.iter().next() {
        problems
            .push(warning("some readings cannot be read, so they tell nothing about the unknowns", error));
    }
    let Some(solved) = solved else { return };
    let schema = suite.schema().clone();
    for (solved_version, tables) in solved.versions.iter().zip(solved.allowed_tables()) {
        let Some(version) = suite.versions.iter_mut().find(|version| version.name == solved_version.name)
        else {
            continue;
        };
        match tables {
            Ok(tables) => {
                version.allowed = tables
                    .into_iter()
                    .filter_map(|table| renumbered(table, solved.schema(), &schema))
                    .collect();
            }
            Err(problem) => {
                problems.push(warning("the unknowns cannot be filled in from the readings", &problem))
            }
        }
    }
    // With nothing to fill in, the unknowns are plain inputs.
    if suite.versions.iter().flat_map(|version| &version.allowed).all(|table| table.rows.is_empty()) {
        suite.versions.iter_mut().for_each(|version| version.allowed.clear());
    }
}

fn warning(effect: &str, cause: &Problem) -> Problem {
    let place = cause.0.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
    Problem::new(format!("{effect} ({place}{})", cause.message()))
        .help(advice("`theorycheck check` shows every problem", "the problems are listed under Readings"))
        .into_warning()
}

impl ReadySuite {
    /// For an export, which is made to be published: forgets what the readings allow for keys with an e-mail address.
    /// Returns a warning if there were any.
    pub fn forget_private_keys(&mut self) -> Option<Problem> {
        let mut has_forgotten = false;
        for table in self.versions.iter_mut().flat_map(|version| &mut version.allowed) {
            let count = table.rows.len();
            table.rows.retain(|row| !row.key.iter().any(|cell| ADDRESS.is_match(&cell.to_string())));
            has_forgotten |= table.rows.len() < count;
        }
        let message =
            "some unknowns have an e-mail address as their key, so the export leaves their values out";
        has_forgotten.then(|| Problem::new(message).into_warning())
    }
}

/// The table, with the numbers that its inputs have in another schema.
fn renumbered(table: AllowedTable, from: &Schema, to: &Schema) -> Option<AllowedTable> {
    let renumber = |inputs: &[usize]| -> Option<Vec<usize>> {
        inputs.iter().map(|input| to.input(&from.inputs[*input].name)).collect()
    };
    Some(AllowedTable {
        key_inputs: renumber(&table.key_inputs)?,
        unknown_inputs: renumber(&table.unknown_inputs)?,
        rows: table.rows,
    })
}
