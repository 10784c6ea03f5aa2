//! The options that say what a command works on: which formulas, and which readings.

use crate::cli::interrupts::end_programs_on_interrupt;
use crate::cli::output::Console;
use crate::programs::ProgramLauncher;
use clap::{ArgMatches, Args};
use encoding_rs::Encoding;
use engine::base::wording::shell_word;
use engine::schema::{DecimalMark, Tolerance};
use project::plan::{Plan, Purpose, Request, RequestedVersion};
use project::versions::Implementation;
use readings::{CellRange, Facts, NamedColumn, Template};
use report::View;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Formulas")]
pub(crate) struct FormulaOptions {
    /// Use this suite, which is the readings and formulas for one game mechanic
    #[arg(short, long = "suite", value_name = "SUITE")]
    suites: Vec<String>,
    /// Use this version of the formula, such as v2, or this formula file; can be repeated
    #[arg(short, long = "formula", value_name = "VERSION|PATH")]
    formulas: Vec<String>,
    /// Use the formula typed here, such as 'damage = 4 * STR + 12'; can be repeated
    #[arg(short, long = "expression", value_name = "TEXT")]
    expressions: Vec<String>,
    /// Allow versions that run another program; use this only with a config that you trust
    #[arg(long)]
    allow_commands: bool,
}

impl FormulaOptions {
    /// Merges `-f` and `-e` in the order in which they were typed, since `compare` measures the rest against the first.
    fn wanted_in_order(&self, matches: &ArgMatches) -> Vec<RequestedVersion> {
        let mut by_position = BTreeMap::new();
        for (position, word) in positions_of("formulas", matches).zip(&self.formulas) {
            by_position.insert(position, RequestedVersion::from_word(word));
        }
        for (position, text) in positions_of("expressions", matches).zip(&self.expressions) {
            by_position.insert(position, RequestedVersion::Text(text.clone()));
        }
        by_position.into_values().collect()
    }
}

/// Where each value of an option stands on the command line. `field` is the option's field in its struct.
fn positions_of(field: &str, matches: &ArgMatches) -> impl Iterator<Item = usize> {
    let command_has_option = matches.try_contains_id(field).is_ok();
    let positions = if command_has_option { matches.indices_of(field) } else { None };
    positions.into_iter().flatten()
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Readings")]
pub(crate) struct ReadingOptions {
    /// Use only the readings that meet this condition, such as 'STR > 100'
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
    /// How far off a prediction may be and still be graded lenient instead of failed, such as 0, 0.5 or 1%
    #[arg(long, value_name = "N|N%", allow_negative_numbers = true)]
    pub tolerance: Option<Tolerance>,
    /// The column that says how many times each row was seen
    #[arg(long, value_name = "COLUMN")]
    pub times: Option<String>,
    /// Allow for the game shortening the numbers that it shows: a prediction is exact if rounding it or cutting it
    /// off gives the digits seen
    #[arg(long)]
    pub as_shown: bool,
    #[command(flatten)]
    pub file_options: FileOptions,
}

/// How the files of readings are written.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Readings")]
pub(crate) struct FileOptions {
    /// The files' text encoding, if it is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = engine::files::encoding_named)]
    encoding: Option<&'static Encoding>,
    /// The decimal mark in the files, "." or ","; this decides whether 1,234 means 1234 or 1.234
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// Where to find the readings inside a JSON file, such as /data/heroes or '/heroes/*/stats'
    #[arg(long, value_name = "POINTER")]
    rows: Option<String>,
    /// Read only this sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Read only these cells, header included, such as B10:G25; B10:G runs down to the next table or the end
    #[arg(long, value_name = "CELLS")]
    range: Option<CellRange>,
    /// The table is a grid: its headings are values of this input, and its cells are values of the output
    #[arg(long, value_name = "NAME")]
    across: Option<String>,
    /// A line of a log that is a reading, such as '{attacker} hits for {damage}.{crit? Critical!}'; can be repeated
    #[arg(long = "line", value_name = "TEMPLATE", allow_hyphen_values = true)]
    lines: Vec<Template>,
    /// The column with this heading is that input or output, as in damage='Dmg dealt'; can be repeated
    #[arg(long = "column", value_name = "NAME=HEADING")]
    columns: Vec<NamedColumn>,
}

impl FileOptions {
    pub fn facts(&self) -> Facts {
        let Self { encoding, decimal, rows, sheet, range, across, lines, columns } = self.clone();
        Facts { encoding, decimal, rows, sheet, range, across, lines, columns, ..Facts::default() }
    }
}

/// The formulas and readings that a command works on.
#[derive(Args, Clone, Default)]
pub(crate) struct Scope {
    /// Files of readings to use instead of the suite's files
    #[arg(value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub formulas: FormulaOptions,
    #[command(flatten)]
    pub readings: ReadingOptions,
}

impl Scope {
    pub fn request(&self, console: &Console, purpose: Purpose) -> Request {
        let launcher = ProgramLauncher {
            allows_commands: self.formulas.allow_commands,
            lua_runner: std::env::current_exe().ok(),
        };
        Request {
            suites: self.formulas.suites.clone(),
            versions: self.formulas.wanted_in_order(&console.matches),
            files: self.files.clone(),
            condition: self.readings.condition.clone(),
            tolerance: self.readings.tolerance.clone(),
            times: self.readings.times.clone(),
            as_shown: self.readings.as_shown,
            facts: self.readings.file_options.facts(),
            launcher: Some(Arc::new(launcher)),
            purpose,
            ..Request::default()
        }
    }

    pub fn plan(&self, console: &Console, purpose: Purpose) -> Plan {
        make_plan(&self.request(console, purpose), console)
    }

    /// A report suggests commands to run next. This view holds the arguments that they need to mean the same run.
    pub fn view(&self) -> View {
        let options = self.options_as_typed();
        let mut scope = options.clone();
        for file in &self.files {
            scope += &format!(" {}", shell_word(&file.to_string_lossy()));
        }
        scope += &option_as_typed("--where", &self.readings.condition);
        View { scope, formulas: options, ..View::default() }
    }

    /// The options that say which formulas to use and how to read files, each with a space before it.
    fn options_as_typed(&self) -> String {
        let FormulaOptions { suites, formulas, expressions, allow_commands } = &self.formulas;
        let mut typed = String::new();
        typed += &option_as_typed("-s", suites);
        typed += &option_as_typed("-f", formulas);
        typed += &option_as_typed("-e", expressions);
        typed += &option_as_typed("--times", &self.readings.times);
        typed += &self.readings.file_options.facts().as_flags();
        if self.readings.as_shown {
            typed += " --as-shown";
        }
        if *allow_commands {
            typed += " --allow-commands";
        }
        typed
    }
}

/// Repeats the option for each value, as in ` -f v1 -f v2`.
fn option_as_typed(option: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    values.into_iter().map(|value| format!(" {option} {}", shell_word(value.as_ref()))).collect()
}

/// Makes the plan, and protects the files that it reads from being overwritten.
pub(crate) fn make_plan(request: &Request, console: &Console) -> Plan {
    let plan = Plan::new(&console.files, request);
    console.guard.protect_inputs(&console.files, request, &plan);
    let mut versions = plan.suites.iter().flat_map(|suite| &suite.versions);
    if versions.any(|version| matches!(version.implementation, Implementation::Outside { .. })) {
        end_programs_on_interrupt();
    }
    plan
}

/// Tells the `name=value` words from the files among them.
pub(crate) fn split_values_and_files(words: &[String]) -> (Vec<String>, Vec<PathBuf>) {
    let mut values = Vec::new();
    let mut files = Vec::new();
    for word in words {
        let looks_like_path =
            word.contains(['.', '/']) && !word.contains('=') && word.parse::<f64>().is_err();
        if looks_like_path || Path::new(word).is_file() {
            files.push(PathBuf::from(word));
        } else {
            values.push(word.clone());
        }
    }
    (values, files)
}
