//! Parsing the command line, and starting the command that it names.

use super::commands::{
    accept, add, calc, check, compare, diagnose, discover, explain, export, fit, init, inspect, review,
    solve, suggest,
};
use super::default_command::with_command_first;
use super::exit::{CommandResult, Exit};
use super::output::Console;
use crate::lua::{self, WorkerMode};
use clap::{ArgMatches, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use engine::base::limits::MIB;
use engine::base::problem::Problem;
use engine::files::cannot;
use std::path::PathBuf;
use std::process::ExitCode;

/// Every thread that grades gets as much stack as the main thread has.
const THREAD_STACK_BYTES: usize = 8 * MIB;
const MOST_THREADS: i64 = 1024;

/// Tests game formulas against what players saw in the game
#[derive(Parser)]
#[command(
    name = "theorycheck",
    version,
    max_term_width = 80,
    override_usage = "theorycheck [COMMAND] [OPTIONS] [FILE]..."
)]
#[command(after_help = "If you name no command, `check` runs. For a command's options and examples, add
--help to it, as in `theorycheck fit --help`.

Words used here:
  reading   one thing seen in the game, such as a hit: one row of your sheet
  suite     the readings and formulas for one game mechanic, such as damage
  version   one of a suite's formulas; the current one is believed to be right
  grade     how close a prediction is: exact, lenient (a little off) or failed
  snapshot  the grades that `accept` saved, for `check` to compare with

Examples:
  See what a spreadsheet or a battle log holds:
    theorycheck inspect hits.csv
  Test a formula against a file of readings:
    theorycheck check hits.csv -e 'damage = 4 * STR + 12'
  Start a project from that file:
    theorycheck init hits.csv --outputs damage
  Check the project that you are in:
    theorycheck check

Exit codes:
  0  the command ran, and the check (if any) passed
  1  the check failed
  2  there is a problem with a file, the config or the command line")]
struct Cli {
    #[command(flatten)]
    global: GlobalOptions,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
#[command(next_help_heading = "General")]
struct GlobalOptions {
    /// Run as if theorycheck had been started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true)]
    folder: Option<PathBuf>,
    /// How many threads to work on at once [default: one for each processor core]
    #[arg(
        short = 'j',
        long = "threads",
        value_name = "THREADS",
        global = true,
        value_parser = clap::value_parser!(u16).range(0..=MOST_THREADS)
    )]
    threads: Option<u16>,
    /// When to use colour; `auto` uses it in a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true)]
    color: ColorChoice,
    /// Let -o, --report and --save overwrite a file that theorycheck did not write or that has been edited; files
    /// that the command reads are still protected
    #[arg(long, global = true)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Accept(accept::Args),
    Review(review::Args),
    Compare(compare::Args),
    Explain(explain::Args),
    Calc(calc::Args),
    Solve(solve::Args),
    Fit(fit::Args),
    Discover(discover::Args),
    Diagnose(diagnose::Args),
    Suggest(suggest::Args),
    Inspect(inspect::Args),
    Init(init::Args),
    Add(add::Args),
    Export(export::Args),
    /// Print a script that lets your shell complete commands and options with Tab
    #[command(
        after_help = "Example:\n  theorycheck completions bash > ~/.local/share/bash-completion/completions/theorycheck"
    )]
    Completions {
        /// The shell that you use
        shell: clap_complete::Shell,
    },
    // theorycheck starts itself with this command in order to run a Lua version.
    #[command(hide = true, name = lua::WORKER_COMMAND)]
    LuaWorker {
        #[arg(long)]
        integers: bool,
        #[arg(long)]
        lua51: bool,
        files: Vec<PathBuf>,
    },
}

/// Runs the `theorycheck` command. This is not part of the library's interface.
pub fn main() -> ExitCode {
    let (cli, matches) = parse_arguments().unwrap_or_else(|error| error.exit());
    let command_matches = matches.subcommand().map(|(_, matches)| matches.clone()).unwrap_or_default();
    let console = Console::new(cli.global.color, cli.global.force, command_matches);
    let exit = run(cli, &console).unwrap_or_else(|problems| {
        console.print_problems(&problems);
        Exit::Problem
    });
    ExitCode::from(exit as u8)
}

fn parse_arguments() -> Result<(Cli, ArgMatches), clap::Error> {
    let mut parser = Cli::command();
    let arguments = with_command_first(std::env::args_os().collect(), &parser);
    let matches = parser.try_get_matches_from_mut(arguments)?;
    Ok((Cli::from_arg_matches(&matches)?, matches))
}

fn run(cli: Cli, console: &Console) -> CommandResult {
    set_up_process(&cli.global)?;
    match cli.command {
        Command::Check(args) => check::run(&args, console),
        Command::Accept(args) => accept::run(&args, console),
        Command::Review(args) => review::run(&args, console),
        Command::Compare(args) => compare::run(&args, console),
        Command::Explain(args) => explain::run(&args, console),
        Command::Calc(args) => calc::run(&args, console),
        Command::Solve(args) => solve::run(&args, console),
        Command::Fit(args) => fit::run(&args, console),
        Command::Discover(args) => discover::run(&args, console),
        Command::Diagnose(args) => diagnose::run(&args, console),
        Command::Suggest(args) => suggest::run(&args, console),
        Command::Inspect(args) => inspect::run(&args, console),
        Command::Init(args) => init::run(&args, console),
        Command::Add(args) => add::run(&args, console),
        Command::Export(args) => export::run(&args, console),
        Command::Completions { shell } => print_completions(shell, console),
        Command::LuaWorker { lua51: true, files, .. } => run_lua_worker(&files, WorkerMode::Lua51),
        Command::LuaWorker { integers, files, .. } => run_lua_worker(&files, WorkerMode::Lua54 { integers }),
    }
}

fn set_up_process(options: &GlobalOptions) -> Result<(), Problem> {
    super::interrupts::clean_up_on_panic();
    if let Some(folder) = &options.folder {
        std::env::set_current_dir(folder)
            .map_err(|error| cannot("enter", &folder.to_string_lossy(), &error))?;
    }
    // A write past `ulimit -f` then fails as on a full disk. The signal would kill the run before it could clean up.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    rayon::ThreadPoolBuilder::new()
        // To rayon, 0 means one thread for each core.
        .num_threads(options.threads.map_or(0, usize::from))
        // This thread is one of the pool, so that a small run never waits for another to wake.
        .use_current_thread()
        .stack_size(THREAD_STACK_BYTES)
        .build_global()
        .map_err(|error| Problem::new(format!("cannot start the threads: {error}")))
}

fn print_completions(shell: clap_complete::Shell, console: &Console) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "theorycheck", &mut script);
    console.write(None, |out, _| out.write_all(&script))?;
    Ok(Exit::Passed)
}

fn run_lua_worker(files: &[PathBuf], mode: WorkerMode) -> CommandResult {
    if let Err(cause) = lua::run_worker(files, mode) {
        // The parent process reads this bare cause, and reports it with the version's place.
        eprintln!("{cause}");
        return Ok(Exit::Problem);
    }
    Ok(Exit::Passed)
}
