//! `theorycheck export`

use crate::lua::try_lua_module;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::io::IsTerminal;
use std::path::PathBuf;

use super::options::{Formulas, Scope};
use super::output::{Console, Ending, Exit};
use super::overwriting::OutputKind;
use engine::base::problem::{Problem, Problems};
use export::{Target, export};
use project::plan::Purpose;

/// Write a formula as code or as a spreadsheet, for a site, a wiki or a bot
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  theorycheck export -s hits --to js -o hits.mjs\n  theorycheck export -s hits --to xlsx -o hits.xlsx"
)]
pub(super) struct Args {
    /// What to write
    #[arg(long, value_name = "TARGET", value_parser = targets())]
    to: Target,
    /// Write it to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    formulas: Formulas,
}

fn targets() -> impl TypedValueParser<Value = Target> {
    const TARGETS: [(Target, &str, &str); 4] = [
        (Target::Js, "js", "An ES module with no dependencies"),
        (Target::Lua, "lua", "A Lua 5.1 module, fit for MediaWiki"),
        (Target::Python, "python", "A typed Python module that needs only the standard library"),
        (Target::Xlsx, "xlsx", "A calculator sheet for Excel, Google Sheets or LibreOffice"),
    ];
    let named = |typed: String| {
        TARGETS.iter().find(|(_, name, _)| *name == typed).map(|(target, ..)| *target).ok_or("no such target")
    };
    PossibleValuesParser::new(TARGETS.map(|(_, name, help)| PossibleValue::new(name).help(help)))
        .try_map(named)
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    if args.to == Target::Xlsx && args.output.is_none() && std::io::stdout().is_terminal() {
        return Err(Problem::new("a sheet cannot be shown in a terminal").help("add -o FILE.xlsx").into());
    }
    let plan =
        Scope { formulas: args.formulas.clone(), ..Scope::default() }.plan(console, Purpose::Calculating);
    let mut warnings = Problems::default();
    let bytes = export(plan.single()?, args.to, Some(try_lua_module), &mut warnings)?;
    console.tell(&warnings);
    console.write_as(OutputKind::Export, args.output.as_deref(), |out, _| out.write_all(&bytes))?;
    Ok(Exit::Passed)
}
