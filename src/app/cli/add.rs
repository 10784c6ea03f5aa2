//! `theorycheck add`

use super::options::{Formulas, Readings, Scope, TextOptions, split_files};
use super::output::{Console, Ending, Exit};
use crate::disk::files::{real_path, refuse_read_only};
use crate::disk::lock::{FolderLock, lock_project};
use crate::disk::staging::{Staging, folder_of};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::joined;
use engine::files::cannot;
use engine::schema::{Field, Kind};
use project::config::Project;
use project::contribute::Added;
use project::contribute::Draft;
use project::plan::Purpose;
use report::table::{VALUE_HEADERS, reading_card};
use report::terminal::{Card, PLAIN};
use std::io::Write;

/// Check one reading, show its grade, and append it to a set
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck add -s hits skill=Scratch STR=120 DEF=30 damage=452
  theorycheck add -s hits fixtures/hits/mine.csv STR=99 damage=368 note='lag'")]
pub(super) struct Args {
    /// The reading's values, and perhaps the set to add it to; on a terminal, what is missing is asked for
    #[arg(value_name = "NAME=VALUE|FILE")]
    words: Vec<String>,
    #[command(flatten)]
    formulas: Formulas,
    #[command(flatten)]
    text: TextOptions,
}

fn question(field: &Field) -> String {
    let hint = match &field.kind {
        Kind::Choice(values) => Some(joined(values.iter(), ", ")),
        Kind::Bool => Some("yes or no".to_owned()),
        Kind::List(_) => Some("items with ; between them".to_owned()),
        _ => None,
    };
    format!("{}{}:", field.name, hint.map(|hint| format!(" ({hint})")).unwrap_or_default())
}

fn ask_for_missing(draft: &mut Draft, console: &Console) -> Result<(), Problem> {
    for (slot, field, may_be_blank) in draft.missing() {
        loop {
            let prompt = question(&field) + if may_be_blank { " [Enter to skip]" } else { "" };
            let answer = console.ask(&prompt).ok_or_else(|| Problem::new("nothing was added"))?;
            match draft.set(slot, &answer) {
                Err(problem) => console.tell(&problem.into()),
                Ok(()) if may_be_blank || !answer.is_empty() => break,
                Ok(()) => {}
            }
        }
    }
    Ok(())
}

/// The set is read and replaced under a lock, so that two runs at once cannot lose a reading.
fn append(draft: &Draft, project: &Project) -> Result<Added, Problems> {
    let set = draft.target();
    let path = real_path(&set.path);
    let failed = |error| cannot("write", &set.name, &error);
    let _project_lock = lock_project(project).map_err(failed)?;
    // A set outside the project may be another project's too.
    let folder = folder_of(&path);
    let is_apart = folder != project.root() && folder.is_dir();
    let _folder_lock = is_apart.then(|| FolderLock::acquire(folder)).transpose().map_err(failed)?;
    let existed = path.exists();
    let added = draft.append()?;
    refuse_read_only(&path).map_err(failed)?;
    let staging = Staging::default();
    let staged = staging.stage(&path, |file| file.write_all(&added.contents)).map_err(failed)?;
    if existed { staged.replace() } else { staged.create() }.map_err(failed)?;
    Ok(added)
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let (values, files) = split_files(&args.words);
    let readings = Readings { text: args.text.clone(), ..Readings::default() };
    let scope = Scope { files: Vec::new(), formulas: args.formulas.clone(), readings };
    let mut request = scope.request(console, Purpose::Studying);
    if request.suites.is_empty() {
        request
            .suites
            .extend(files.first().and_then(|file| project::contribute::suite_holding(&console.files, file)));
    }
    let mut plan = super::options::plan(&request, console);
    // A reading is evidence whatever state the formulas are in.
    let formula_problems =
        if plan.subjects.len() == 1 { std::mem::take(&mut plan.problems) } else { Problems::default() };
    let subject = plan.single()?;
    let project =
        plan.project.as_ref().ok_or_else(|| Problem::new("`add` needs a suite").help("name one with -s"))?;
    let mut draft = Draft::new(project, subject, &files, &request.facts, &values)?;
    if console.is_interactive() {
        ask_for_missing(&mut draft, console)?;
    }
    let added = append(&draft, project)?;
    let mut warnings = added.warnings;
    warnings.extend(formula_problems.errors.listed.into_iter().map(Problem::warning));
    console.tell(&warnings);
    console.show(None, |screen| {
        screen.line(PLAIN, &format!("Added at {}", added.place))?;
        let card = |(version, listed): &(String, _)| Card {
            title: format!("under {version}"),
            detail: String::new(),
            ..reading_card(listed, true)
        };
        screen.cards(&VALUE_HEADERS, &added.grades.iter().map(card).collect::<Vec<_>>())?;
        match added.grades.iter().any(|(_, listed)| listed.grade.is_miss()) {
            true => screen.say("It misses. If you typed what the game showed, leave it: it is evidence."),
            false => Ok(()),
        }
    })?;
    Ok(Exit::Passed)
}
