//! `--format` and `--output`, for the commands whose results are a table or JSON.

use crate::cli::output::Console;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use engine::base::problem::Problem;
use report::Format;
use report::JsonDocument;
use report::terminal::Screen;
use std::io;
use std::path::{Path, PathBuf};

/// Parses a `--format` that takes only these formats.
pub(crate) fn format_parser(allowed: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(allowed.iter().map(|format| format.name()))
        .try_map(|name| Format::named(&name).ok_or("no such format"))
}

/// The form of a command's results, and where they go.
#[derive(clap::Args)]
pub(crate) struct Destination<const WITH_CSV: bool = false> {
    /// The format of the results
    #[arg(long, default_value = "table", value_parser = format_parser(Self::FORMATS))]
    pub format: Format,
    /// Write the results to this file instead of the screen
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(crate) type DestinationWithCsv = Destination<true>;

impl<const WITH_CSV: bool> Destination<WITH_CSV> {
    const FORMATS: &[Format] =
        if WITH_CSV { &[Format::Table, Format::Json, Format::Csv] } else { &[Format::Table, Format::Json] };

    /// Returns `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Writes the results in whichever of the two forms was asked for. A command writes its CSV by itself.
    pub fn write_json_or_table<'a>(
        &self,
        console: &Console,
        json: impl FnOnce() -> JsonDocument<'a>,
        table: impl FnOnce(&mut Screen) -> io::Result<()>,
    ) -> Result<(), Problem> {
        match self.format {
            Format::Json => console.write(self.path(), |out, _| json().write(out)),
            _ => console.show(self.path(), table),
        }
    }
}
