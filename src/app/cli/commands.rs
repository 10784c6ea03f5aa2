//! Parsing the command line, and starting the command that it names.

use super::options::{self, Global};
use super::output::{Console, Ending, Exit};
use super::{
    accept, add, calc, check, compare, diagnose, discover, explain, export, fit, init, solve, suggest,
};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use engine::base::problem::{Problem, Problems};
use std::path::PathBuf;
use std::process::ExitCode;

/// Tests game formulas against what players saw in the game
#[derive(Parser)]
#[command(
    name = "theorycheck",
    version,
    max_term_width = 80,
    override_usage = "theorycheck [COMMAND] [OPTIONS] [FILE]..."
)]
#[command(after_help = "With no command, theorycheck runs `check`.

Examples:
  theorycheck check
  theorycheck check hits.csv -e 'damage = 4 * STR + 12'

Exit codes: 0 passed, 1 the gate failed, 2 a problem with the input or usage.")]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Accept(accept::AcceptArgs),
    Review(accept::ReviewArgs),
    Compare(compare::Args),
    Explain(explain::Args),
    Calc(calc::Args),
    Solve(solve::Args),
    Fit(fit::Args),
    Discover(discover::Args),
    Diagnose(diagnose::Args),
    Suggest(suggest::Args),
    Init(init::Args),
    Add(add::Args),
    Export(export::Args),
    /// Print shell completions
    #[command(
        after_help = "Example:\n  theorycheck completions bash > ~/.local/share/bash-completion/completions/theorycheck"
    )]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    #[command(hide = true, name = crate::lua::WORKER_COMMAND)]
    LuaWorker {
        #[arg(long)]
        integers: bool,
        #[arg(long)]
        lua51: bool,
        files: Vec<PathBuf>,
    },
}

/// Runs the `theorycheck` command. This is no part of the library's interface.
pub fn main() -> ExitCode {
    let mut command = Cli::command();
    let arguments = options::with_command_first(std::env::args_os().collect(), &command);
    let parsed = command
        .try_get_matches_from_mut(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (cli, matches) = parsed.unwrap_or_else(|error| error.exit());
    let command_matches = matches.subcommand().map(|(_, matches)| matches.clone()).unwrap_or_default();
    let console = Console::new(cli.global.color, cli.global.force, command_matches);
    let exit = prepare(&cli.global)
        .map_err(Problems::from)
        .and_then(|()| run(cli.command, &console))
        .unwrap_or_else(|problems| {
            console.tell(&problems);
            Exit::Problem
        });
    ExitCode::from(exit as u8)
}

fn prepare(global: &Global) -> Result<(), Problem> {
    if let Some(folder) = &global.folder {
        std::env::set_current_dir(folder)
            .map_err(|error| engine::files::cannot("enter", &folder.to_string_lossy(), &error))?;
    }
    // A write past `ulimit -f` then fails as on a full disk. The signal would kill the run before it could tidy up.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    // This thread is one of the pool, so that a small run never waits for another to wake.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(global.threads.map_or(0, usize::from))
        .use_current_thread();
    pool.stack_size(8 << 20)
        .build_global()
        .map_err(|error| Problem::new(format!("threads cannot be started: {error}")))
}

fn run(command: Command, console: &Console) -> Ending {
    match command {
        Command::Check(args) => check::run(&args, console),
        Command::Accept(args) => accept::accept(&args, console),
        Command::Review(args) => accept::review(&args, console),
        Command::Compare(args) => compare::run(&args, console),
        Command::Explain(args) => explain::run(&args, console),
        Command::Calc(args) => calc::run(&args, console),
        Command::Solve(args) => solve::run(&args, console),
        Command::Fit(args) => fit::run(&args, console),
        Command::Discover(args) => discover::run(&args, console),
        Command::Diagnose(args) => diagnose::run(&args, console),
        Command::Suggest(args) => suggest::run(&args, console),
        Command::Init(args) => init::run(&args, console),
        Command::Add(args) => add::run(&args, console),
        Command::Export(args) => export::run(&args, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "theorycheck", &mut script);
            console.write(None, |out, _| out.write_all(&script))?;
            Ok(Exit::Passed)
        }
        Command::LuaWorker { integers, lua51, files } => Ok(crate::lua::run_worker(&files, lua51, integers)
            .map_or_else(
                |cause| {
                    eprintln!("{cause}");
                    Exit::Problem
                },
                |()| Exit::Passed,
            )),
    }
}
