//! `theorycheck export`

use super::options::{Formulas, Scope};
use super::output::{Console, Ending, Exit};
use crate::plan::Purpose;
use crate::research::only_version;
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// An ES module with no dependencies
    Js,
}

/// Write a formula as code, for a calculator site
#[derive(clap::Args)]
#[command(after_help = "Example:\n  theorycheck export -s hits --to js -o hits.mjs")]
pub(super) struct Args {
    /// The language to write
    #[arg(long, value_name = "LANGUAGE")]
    to: Language,
    /// Write the code to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    formulas: Formulas,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan =
        Scope { formulas: args.formulas.clone(), ..Scope::default() }.plan(console, Purpose::Calculating);
    let subject = plan.single()?;
    let code = match args.to {
        Language::Js => crate::export::module(subject, only_version(subject, "export")?)?,
    };
    console.write(args.output.as_deref(), |out, _| out.write_all(code.as_bytes()))?;
    Ok(Exit::Passed)
}
