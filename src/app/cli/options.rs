//! The options that commands share.

use super::output::Console;
use crate::permits::Permits;
use clap::{Args, ColorChoice};
use encoding_rs::Encoding;
use engine::base::wording::shell_word;
use engine::schema::{Decimal, Tolerance};
use project::plan::{Plan, Purpose, Request, Wanted};
use project::versions::Engine;
use readings::Facts;
use report::View;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Args)]
#[command(next_help_heading = "General")]
pub(super) struct Global {
    /// Change to this folder first
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub folder: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long = "threads", value_name = "THREADS", global = true, value_parser = clap::value_parser!(u16).range(0..=1024))]
    pub threads: Option<u16>,
    /// When to use colour; `auto` follows NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true)]
    pub color: ColorChoice,
    /// Let -o, --report and --save replace any file that the run does not read
    #[arg(long, global = true)]
    pub force: bool,
}

/// Puts `check` in front where no command is named, and otherwise moves the command there.
pub(super) fn with_command_first(mut arguments: Vec<OsString>, cli: &clap::Command) -> Vec<OsString> {
    let options: Vec<&clap::Arg> =
        cli.get_arguments().chain(cli.get_subcommands().flat_map(clap::Command::get_arguments)).collect();
    let takes_value = |word: &str| {
        let is_named = |option: &&&clap::Arg| {
            option.get_long().is_some_and(|long| word == format!("--{long}"))
                || option.get_short().is_some_and(|short| word == format!("-{short}"))
        };
        options.iter().filter(is_named).any(|option| option.get_action().takes_values())
    };
    let mut position = 1;
    while let Some(word) = arguments.get(position).map(|word| word.to_string_lossy().into_owned()) {
        let names = || cli.get_subcommands().map(clap::Command::get_name).chain(["help"]);
        let is_slip = !word.contains(['.', '/'])
            && !std::path::Path::new(&word).exists()
            && engine::base::names::closest(&word, names()).is_some();
        match word.as_str() {
            "-h" | "--help" | "-V" | "--version" => return arguments,
            "--" => break,
            _ if word.starts_with('-') => position += 1 + usize::from(takes_value(&word)),
            _ if names().any(|name| name == word) || is_slip => {
                arguments[1..=position].rotate_right(1);
                return arguments;
            }
            _ => break,
        }
    }
    arguments.insert(arguments.len().min(1), "check".into());
    arguments
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Formulas")]
pub(super) struct Formulas {
    /// The suite to use
    #[arg(short, long = "suite", value_name = "SUITE")]
    pub suites: Vec<String>,
    /// A version of the suite, or a formula file; repeatable
    #[arg(short, long = "formula", value_name = "VERSION|PATH")]
    formulas: Vec<String>,
    /// A formula written out; repeatable
    #[arg(short, long = "expression", value_name = "TEXT")]
    expressions: Vec<String>,
    /// Let `command` versions run; only for a config that you trust
    #[arg(long)]
    allow_commands: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Readings")]
pub(super) struct Readings {
    /// Only the readings that meet this condition
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub condition: Option<String>,
    /// How far off is still lenient, such as 0, 0.5 or 1%
    #[arg(long, value_name = "N|N%")]
    pub tolerance: Option<Tolerance>,
    /// The column that says how many like readings each row stands for
    #[arg(long, value_name = "COLUMN")]
    pub times: Option<String>,
    /// The game displayed the values: a prediction that rounds or cuts to a cell's digits is exact
    #[arg(long)]
    pub as_shown: bool,
    #[command(flatten)]
    pub text: TextOptions,
}

#[derive(Args, Clone, Default)]
pub(super) struct TextOptions {
    /// The files' encoding, where it is not UTF-8
    #[arg(long, value_name = "NAME", value_parser = engine::files::encoding_named)]
    encoding: Option<&'static Encoding>,
    /// The files' decimal mark, "." or ",", which settles 1,234
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// Where a JSON file's readings are, such as /data/heroes
    #[arg(long, value_name = "POINTER")]
    rows: Option<String>,
}

impl TextOptions {
    pub fn facts(&self) -> Facts {
        Facts { encoding: self.encoding, decimal: self.decimal, rows: self.rows.clone(), ..Facts::default() }
    }
}

/// What a command grades.
#[derive(Args, Clone, Default)]
pub(crate) struct Scope {
    /// Files of readings, in place of the suite's sets
    #[arg(value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub formulas: Formulas,
    #[command(flatten)]
    pub readings: Readings,
}

impl Scope {
    pub fn request(&self, console: &Console, purpose: Purpose) -> Request {
        // `-f` and `-e` in the order typed, since `compare` holds the others against the first.
        let positions = |id| {
            console
                .matches
                .try_contains_id(id)
                .ok()
                .and_then(|_| console.matches.indices_of(id))
                .into_iter()
                .flatten()
        };
        let named =
            positions("formulas").zip(self.formulas.formulas.iter().map(|word| Wanted::from_word(word)));
        let written =
            positions("expressions").zip(self.formulas.expressions.iter().cloned().map(Wanted::Text));
        Request {
            suites: self.formulas.suites.clone(),
            wanted: named
                .chain(written)
                .collect::<std::collections::BTreeMap<_, _>>()
                .into_values()
                .collect(),
            files: self.files.clone(),
            condition: self.readings.condition.clone(),
            tolerance: self.readings.tolerance.clone(),
            times: self.readings.times.clone(),
            as_shown: self.readings.as_shown,
            facts: self.readings.text.facts(),
            launcher: Some(Arc::new(Permits {
                commands: self.formulas.allow_commands,
                lua_runner: std::env::current_exe().ok(),
            })),
            purpose,
            ..Request::default()
        }
    }

    pub fn plan(&self, console: &Console, purpose: Purpose) -> Plan {
        plan(&self.request(console, purpose), console)
    }

    /// With the arguments that a suggested command needs in order to mean the same run.
    pub fn view(&self) -> View {
        let flagged = |flag: &str, values: &[String]| {
            values.iter().map(|value| format!(" {flag} {}", shell_word(value))).collect::<String>()
        };
        let Formulas { suites, formulas, expressions, allow_commands } = &self.formulas;
        let TextOptions { encoding, decimal, rows } = &self.readings.text;
        let formulas = [
            flagged("-s", suites),
            flagged("-f", formulas),
            flagged("-e", expressions),
            flagged("--encoding", encoding.map(|encoding| encoding.name().to_lowercase()).as_slice()),
            flagged("--times", self.readings.times.as_slice()),
            flagged("--decimal", decimal.map(|decimal| decimal.mark().to_owned()).as_slice()),
            flagged("--rows", rows.as_slice()),
            if self.readings.as_shown { " --as-shown" } else { "" }.to_owned(),
            if *allow_commands { " --allow-commands" } else { "" }.to_owned(),
        ]
        .concat();
        let files: String =
            self.files.iter().map(|file| format!(" {}", shell_word(&file.to_string_lossy()))).collect();
        View {
            scope: [formulas.clone(), files, flagged("--where", self.readings.condition.as_slice())].concat(),
            formulas,
            ..View::default()
        }
    }
}

pub(super) fn plan(request: &Request, console: &Console) -> Plan {
    let plan = Plan::new(&console.files, request);
    console.guard.protect_inputs(&console.files, request, &plan);
    let mut versions = plan.subjects.iter().flat_map(|subject| &subject.versions);
    if versions.any(|version| matches!(version.engine, Engine::Outside { .. })) {
        super::watch::on_interrupt(None);
    }
    plan
}

/// Tells `name=value` words from the files among them.
pub(super) fn split_files(words: &[String]) -> (Vec<String>, Vec<PathBuf>) {
    let is_file = |word: &&String| {
        std::path::Path::new(word).is_file()
            || (!word.contains('=') && word.parse::<f64>().is_err() && word.contains(['.', '/']))
    };
    let (files, values): (Vec<&String>, Vec<&String>) = words.iter().partition(is_file);
    (values.into_iter().cloned().collect(), files.into_iter().map(PathBuf::from).collect())
}
