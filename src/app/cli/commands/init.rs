//! `theorycheck init`

use crate::cli::exit::{CommandResult, Exit};
use crate::cli::interrupts::remove_unfinished_files_on_interrupt;
use crate::cli::options::FileOptions;
use crate::cli::output::Console;
use crate::disk::lock::FolderLock;
use crate::disk::project_files::write_all_or_none;
use engine::base::problem::Problem;
use engine::base::wording::{joined, shell_word};
use project::config::Project;
use project::contribute::{NewSuite, SuiteBuilder};
use report::terminal::{PLAIN, Screen};
use std::io;
use std::path::{Path, PathBuf};

/// A wrong formula can easily match fewer readings than this, so `discover` is not yet worth suggesting.
const READINGS_FOR_DISCOVER: usize = 20;

/// Start a project from a file of readings, or add a new suite to the project that you are in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  Start a project whose formula will predict the column `damage`:
    theorycheck init hits.xlsx --outputs damage
  Start one from a log, with a template that `theorycheck inspect` suggests:
    theorycheck init a.log --line '{actor} hits for {damage}' --outputs damage")]
pub(crate) struct Args {
    /// Your readings, as a spreadsheet, CSV or JSON file, or a log; it is copied into the project
    file: PathBuf,
    /// The columns that hold the results that the game showed, such as damage [default: you are asked]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    outputs: Vec<String>,
    /// A name for the new suite [default: taken from the file's name]
    #[arg(short, long)]
    suite: Option<String>,
    /// Record that the game rounds the results, or cuts off their last digits, before it shows them
    #[arg(long)]
    as_shown: bool,
    #[command(flatten)]
    file_options: FileOptions,
}

pub(crate) fn run(args: &Args, console: &Console) -> CommandResult {
    let read_file = |outputs: &[String]| {
        SuiteBuilder::read(
            &console.files,
            &args.file,
            args.suite.as_deref(),
            args.file_options.facts(),
            outputs,
        )
    };
    let outputs = match &args.outputs[..] {
        [] => ask_for_outputs(&read_file(&[])?, console)?,
        given => given.to_vec(),
    };
    // Which columns are tries, and which rows are readings, depends on the outputs. So the file is read once they are known.
    let starter = read_file(&outputs)?;

    // Two runs at once would each add a suite to the same old config. Not every file system has locks, so a failure to
    // get one is ignored.
    let root = Project::find(&console.files, Path::new(".")).unwrap_or_else(|| ".".into());
    let _lock = FolderLock::acquire(&root);
    remove_unfinished_files_on_interrupt();
    let new_suite = starter.new_suite(&outputs, args.as_shown)?;
    write_all_or_none(&new_suite.files)?;
    console.print_problems(&new_suite.warnings);
    console.show(None, |screen| show_next_steps(screen, &starter, &new_suite))?;
    Ok(Exit::Passed)
}

fn ask_for_outputs(starter: &SuiteBuilder, console: &Console) -> Result<Vec<String>, Problem> {
    let columns = joined(starter.columns(), ", ");
    let guess = starter.likeliest_output().unwrap_or_default();
    let question = format!(
        "The columns are {columns}. Which of them hold the results that the game showed? Put commas between several. [{guess}]"
    );
    while console.is_interactive()
        && let Some(answer) = console.ask(&question)
    {
        let answer = if answer.is_empty() { &guess } else { &answer };
        let outputs: Vec<String> = answer.split(',').map(String::from).collect();
        match starter.find_outputs(&outputs) {
            Ok(_) => return Ok(outputs),
            Err(problem) => console.print_problems(&problem.into()),
        }
    }
    let help = format!("add --outputs {}, choosing from {columns}", shell_word(&guess));
    Err(Problem::new("`init` needs to know which columns hold the results that the game showed").help(help))
}

fn show_next_steps(screen: &mut Screen, starter: &SuiteBuilder, new_suite: &NewSuite) -> io::Result<()> {
    for file in &new_suite.files {
        let action = if file.is_new { "wrote" } else { "added a suite to" };
        screen.line(PLAIN, &format!("{action} {}", file.name))?;
    }
    screen.gap()?;
    if let Some(copy) = new_suite.files.iter().find(|file| file.name.starts_with("fixtures/")) {
        screen.say(&format!(
            "Your file was copied to {}. The original is no longer read, so put new readings in the copy.",
            copy.name
        ))?;
        screen.gap()?;
    }
    if starter.reading_count() < READINGS_FOR_DISCOVER {
        screen.say(&format!("Next, write your formula in {}. Then run:", new_suite.formula))?;
    } else {
        screen.say("Next, let theorycheck look for the formula:")?;
        let next_version = new_suite.formula.replace("v1.", "v2.");
        screen
            .line(PLAIN, &format!("  theorycheck discover -s {} --save {next_version}", starter.suite()))?;
        screen.say("To use the formula that it finds, change this suite's `current` in validate.toml:")?;
        screen.line(PLAIN, "  current = \"v2\"")?;
        screen.say(&format!("Or write your own in {}. Either way, then run:", new_suite.formula))?;
    }
    screen.line(PLAIN, "  theorycheck check")?;
    screen.line(PLAIN, "  theorycheck accept")
}
