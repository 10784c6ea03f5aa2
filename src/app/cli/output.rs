//! Where results and problems go.

use super::overwriting::{Guard, OutputKind};
use crate::disk::files::Disk;
use crate::disk::sink::Sink;
use crate::disk::staging::Staging;
use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice};
use engine::base::problem::{Problem, Problems};
use engine::files::Files;
use engine::files::{cannot, slashed};
use report::Format;
use report::json::Node;
use report::terminal::Screen;
use std::fs::File;
use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Passed = 0,
    GateFailed = 1,
    Problem = 2,
}

pub(super) type Ending = Result<Exit, Problems>;

/// A `--format` that takes only these.
pub(super) fn formats(allowed: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(allowed.iter().map(|format| format.name()))
        .try_map(|name| Format::named(&name).ok_or("no such format"))
}

/// The form of a command's results, and where they go.
#[derive(Args)]
pub(super) struct Destination<const WITH_CSV: bool> {
    /// The form of the results
    #[arg(long, default_value = "table", value_parser = formats(if WITH_CSV { &[Format::Table, Format::Json, Format::Csv] } else { &[Format::Table, Format::Json] }))]
    pub format: Format,
    /// Write the results to a file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

pub(super) struct Console {
    pub files: Files,
    pub matches: clap::ArgMatches,
    color: ColorChoice,
    pub guard: Guard,
}

/// The classic Windows console needs colour codes turned into its own calls. Without colour, bytes pass as they are.
fn stream<S: RawStream + AsLockedWrite>(raw: S, color: bool) -> AutoStream<S> {
    if color { AutoStream::always(raw) } else { AutoStream::always_ansi(raw) }
}

impl Console {
    pub fn new(color: ColorChoice, is_forced: bool, matches: clap::ArgMatches) -> Self {
        Self { files: Disk::shared(), matches, color, guard: Guard::new(is_forced) }
    }

    fn uses_color(&self, stream: &impl RawStream) -> bool {
        match self.color {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            other => other == ColorChoice::Always,
        }
    }

    /// Refuses, before the work starts, a report that could not be written to this file.
    pub fn reserve_report(&self, path: Option<&Path>) -> Result<(), Problem> {
        path.map_or(Ok(()), |path| self.guard.reserve(OutputKind::Report, path))
    }

    /// Writes a report to the file, or else to standard output. `content` is told whether to use colour.
    pub fn write(
        &self,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>,
    ) -> Result<(), Problem> {
        self.write_as(OutputKind::Report, path, content)
    }

    pub fn write_as(
        &self,
        kind: OutputKind,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let finish = |out: &mut dyn Write, color| {
            let mut out = BufWriter::with_capacity(64 << 10, out);
            content(&mut out, color).and_then(|()| out.flush())
        };
        let path = path.unwrap_or(Path::new("-"));
        let failed = |error| cannot("write", &slashed(path), &error);
        let color_in_file = self.color == ColorChoice::Always;
        let opened = match Sink::at(path) {
            Sink::StandardOutput => {
                let color = self.uses_color(&io::stdout());
                return match finish(&mut stream(io::stdout().lock(), color), color) {
                    // A broken pipe means that whoever was reading has seen enough.
                    Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                        Err(Problem::new(format!("cannot write the results: {error}")))
                    }
                    _ => Ok(()),
                };
            }
            Sink::File => {
                let staging = Staging::default();
                let approved = self.guard.stage(&staging, kind, path, |file| finish(file, color_in_file))?;
                return approved.put_in_place();
            }
            Sink::Device => File::options().write(true).open(path),
            Sink::SharedFile => {
                self.guard.refuse_input(path)?;
                File::options().append(true).create(true).open(path)
            }
        };
        opened.and_then(|mut file| finish(&mut file, color_in_file)).map_err(failed)
    }

    /// Shows text for people on standard output, or in the file.
    pub fn show(
        &self,
        path: Option<&Path>,
        content: impl FnOnce(&mut Screen) -> io::Result<()>,
    ) -> Result<(), Problem> {
        self.write(path, |out, color| content(&mut Screen::new(out, color)))
    }

    /// Writes results that come as a table or as JSON.
    pub fn deliver<'a, const CSV: bool>(
        &self,
        to: &Destination<CSV>,
        json: impl FnOnce() -> Node<'a>,
        table: impl FnOnce(&mut Screen) -> io::Result<()>,
    ) -> Result<(), Problem> {
        match to.format {
            Format::Json => self.write(to.output.as_deref(), |out, _| json().write(out)),
            _ => self.show(to.output.as_deref(), table),
        }
    }

    /// Ends a command that has no gate.
    pub fn conclude(&self, problems: &Problems) -> Ending {
        self.tell(problems);
        Ok(if problems.any() { Exit::Problem } else { Exit::Passed })
    }

    pub fn tell(&self, problems: &Problems) {
        let color = self.uses_color(&io::stderr());
        // With standard error closed there is nobody to tell; the exit code still says it.
        let _ =
            report::problems::write(problems, color, &mut BufWriter::new(stream(io::stderr().lock(), color)));
    }

    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// None at the end of input.
    pub fn ask(&self, question: &str) -> Option<String> {
        eprint!("{} ", engine::base::escape::plain(question));
        io::stdin().lock().lines().next()?.ok().map(|answer| answer.trim().to_owned())
    }
}
