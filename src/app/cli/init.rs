//! `theorycheck init`

use super::options::TextOptions;
use super::output::{Console, Ending, Exit};
use super::watch::tidy_on_interrupt;
use crate::disk::lock::FolderLock;
use crate::disk::project_files::write_all;
use engine::base::problem::Problem;
use engine::base::wording::joined;
use project::config::Project;
use project::contribute::Starter;
use report::terminal::PLAIN;
use std::path::{Path, PathBuf};

/// Start a project, or add a suite to one, from a file of readings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  theorycheck init hits.xlsx --outputs damage")]
pub(super) struct Args {
    /// A spreadsheet, CSV or JSON file; it is copied into the project
    file: PathBuf,
    /// The columns that the game showed as results [default: ask]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    outputs: Vec<String>,
    /// The suite's name [default: the file's]
    #[arg(short, long)]
    suite: Option<String>,
    #[command(flatten)]
    text: TextOptions,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let starter =
        Starter::read(&console.files, &args.file, args.suite.as_deref(), args.text.facts(), &args.outputs)?;
    let mut outputs = args.outputs.clone();
    let columns = joined(starter.columns(), ", ");
    let guess = starter.likeliest_output().unwrap_or_default();
    while outputs.is_empty() {
        let question = format!("The columns are {columns}. Which did the game show as results? [{guess}]");
        let Some(answer) = console.is_interactive().then(|| console.ask(&question)).flatten() else {
            let help = format!(
                "add --outputs {}, choosing from {columns}",
                engine::base::wording::shell_word(&guess)
            );
            return Err(Problem::new("say which columns the game showed as results").help(help).into());
        };
        outputs = if answer.is_empty() { &guess } else { &answer }.split(',').map(String::from).collect();
        if let Err(problem) = starter.find_outputs(&outputs) {
            console.tell(&problem.into());
            outputs.clear();
        }
    }
    // Which columns are tries, and which rows are readings, depends on the outputs.
    let starter =
        Starter::read(&console.files, &args.file, args.suite.as_deref(), args.text.facts(), &outputs)?;
    // Two runs at once would each add a suite to the same old config. Not every file system has locks.
    let _lock =
        FolderLock::acquire(&Project::find(&console.files, Path::new(".")).unwrap_or_else(|| ".".into()));
    tidy_on_interrupt();
    let made = starter.new_suite(&outputs)?;
    let written = write_all(&made.files)?;
    console.tell(&made.warnings);
    console.show(None, |screen| {
        written.iter().try_for_each(|line| screen.line(PLAIN, line))?;
        screen.gap()?;
        screen.say("Next, let theorycheck look for the formula:")?;
        screen.line(
            PLAIN,
            &format!(
                "  theorycheck discover -s {} --save {}",
                starter.suite(),
                made.formula.replace("v1.", "v2.")
            ),
        )?;
        screen.say(&format!("Or write your own in {}. Then run:", made.formula))?;
        screen.line(PLAIN, "  theorycheck check")?;
        screen.line(PLAIN, "  theorycheck accept")
    })?;
    Ok(Exit::Passed)
}
