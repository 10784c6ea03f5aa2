//! `theorycheck add`

use crate::cli::exit::{CommandResult, Exit};
use crate::cli::options::{
    FileOptions, FormulaOptions, ReadingOptions, Scope, make_plan, split_values_and_files,
};
use crate::cli::output::Console;
use crate::disk::files::{real_path, refuse_read_only};
use crate::disk::lock::{FolderLock, lock_project};
use crate::disk::staging::{Staging, folder_of};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::joined;
use engine::files::cannot;
use engine::schema::{Field, FieldKind};
use project::config::{FILE_NAME, Project};
use project::contribute::{Added, NewReading, suite_holding};
use project::plan::Purpose;
use report::check::{VALUE_COLUMNS, ValuesShown, reading_card};
use report::terminal::{Card, PLAIN, Screen};
use std::io::{self, Write};
use std::path::Path;

/// Add one reading to a file of readings, and show its grade
#[derive(clap::Args)]
#[command(after_help = "Examples:
  Add a reading to the suite `hits`:
    theorycheck add -s hits skill=Scratch STR=120 DEF=30 damage=452
  Choose the file, and add a note:
    theorycheck add -s hits fixtures/hits/mine.csv STR=99 damage=368 note='lag'")]
pub(crate) struct Args {
    /// The reading's values, such as STR=120, and optionally the file to add it to; in a terminal, you are asked for
    /// any values that you leave out
    #[arg(value_name = "NAME=VALUE|FILE")]
    words: Vec<String>,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten)]
    file_options: FileOptions,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    if Project::find(&console.files, Path::new(".")).is_none() {
        let message =
            format!("`add` needs a project, and there is no {FILE_NAME} in this folder or above it");
        let help = "start one with `theorycheck init FILE --outputs COLUMN`, which copies the file into the project; \
                    then run `add` without the file's name";
        return Err(Problem::new(message).help(help).into());
    }
    let (values, files) = split_values_and_files(&args.words);
    let readings = ReadingOptions { file_options: args.file_options.clone(), ..ReadingOptions::default() };
    let scope = Scope { files: Vec::new(), formulas: args.formulas.clone(), readings };
    let mut request = scope.request(console, Purpose::Studying);
    if request.suites.is_empty()
        && let Some(file) = files.first()
        && let Some(suite) = suite_holding(&console.files, file)
    {
        request.suites.push(suite);
    }
    let mut plan = make_plan(&request, console);
    // A reading is worth keeping even if a formula is broken, so these problems become warnings.
    let formula_problems =
        if plan.suites.len() == 1 { std::mem::take(&mut plan.problems) } else { Problems::default() };
    let suite = plan.single_suite()?;
    let Some(project) = &plan.project else {
        return Err(Problem::new("`add` needs a suite to add the reading to")
            .help("name the suite with -s, as in -s hits")
            .into());
    };

    let mut draft = NewReading::new(project, suite, &files, &request.facts, &values)?;
    if console.is_interactive() {
        ask_for_missing_values(&mut draft, console)?;
    }
    let mut added = append_to_set(&draft, project)?;
    added.warnings.extend(formula_problems.errors.listed.into_iter().map(Problem::into_warning));
    console.print_problems(&added.warnings);
    console.show(None, |screen| show_grades(screen, &added))?;
    Ok(Exit::Passed)
}

fn ask_for_missing_values(draft: &mut NewReading, console: &Console) -> Result<(), Problem> {
    for (slot, field, may_be_blank) in draft.slots_to_ask_for() {
        let mut question = question_for(&field);
        if may_be_blank {
            question += " [Enter to skip]";
        }
        loop {
            let answer = console.ask(&question).ok_or_else(|| Problem::new("nothing was added"))?;
            match draft.set(slot, &answer) {
                Err(problem) => console.print_problems(&problem.into()),
                Ok(()) if may_be_blank || !answer.is_empty() => break,
                Ok(()) => {}
            }
        }
    }
    Ok(())
}

fn question_for(field: &Field) -> String {
    let name = &field.name;
    match &field.kind {
        FieldKind::Choice(values) => format!("{name} ({}):", joined(values.iter(), ", ")),
        FieldKind::Bool => format!("{name} (yes or no):"),
        FieldKind::List(_) => format!("{name} (a list, with ; between the items):"),
        _ => format!("{name}:"),
    }
}

/// The set is read and replaced under a lock, so that two runs at once cannot lose a reading.
fn append_to_set(draft: &NewReading, project: &Project) -> Result<Added, Problems> {
    let set = draft.target();
    let path = real_path(&set.path);
    let cannot_write = |error| cannot("write", &set.name, &error);
    let _project_lock = lock_project(project).map_err(cannot_write)?;
    // The set's own folder is locked too, since a set outside the project may also be another project's.
    let folder = folder_of(&path);
    let _folder_lock = if folder != project.root() && folder.is_dir() {
        Some(FolderLock::acquire(folder).map_err(cannot_write)?)
    } else {
        None
    };
    let existed = path.exists();
    let added = draft.append()?;
    refuse_read_only(&path).map_err(cannot_write)?;
    let staging = Staging::default();
    let staged = staging.stage(&path, |file| file.write_all(&added.contents)).map_err(cannot_write)?;
    let outcome = if existed { staged.replace() } else { staged.create() };
    outcome.map_err(cannot_write)?;
    Ok(added)
}

fn show_grades(screen: &mut Screen, added: &Added) -> io::Result<()> {
    screen.line(PLAIN, &format!("Added at {}", added.place))?;
    let mut cards = Vec::new();
    for (version, reading) in &added.grades {
        cards.push(Card {
            title: format!("under {version}"),
            detail: String::new(),
            ..reading_card(reading, ValuesShown::All)
        });
    }
    screen.cards(&VALUE_COLUMNS, &cards)?;
    if added.grades.iter().any(|(_, reading)| reading.grade.is_miss()) {
        screen.say("The reading does not match the prediction. If you typed what the game showed, keep it: it is evidence that the formula may be wrong.")?;
    }
    Ok(())
}
