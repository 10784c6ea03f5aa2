//! Writing results and problems, and asking questions.

use super::overwriting::{OutputKind, OverwriteGuard};
use crate::cli::exit::{CommandResult, Exit};
use crate::disk::files::Disk;
use crate::disk::output_target::OutputTarget;
use crate::disk::staging::Staging;
use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use clap::parser::ValueSource;
use clap::{ArgMatches, ColorChoice};
use engine::base::escape::terminal_safe;
use engine::base::problem::{Problem, Problems};
use engine::files::{Files, cannot, with_slashes};
use report::terminal::Screen;
use std::fs::File;
use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

const OUTPUT_BUFFER_BYTES: usize = 64 * 1024;

/// A command's link to the terminal and the disk.
pub(crate) struct Console {
    pub files: Files,
    /// The command's arguments as clap matched them. Only these still know the order in which they were typed.
    pub matches: ArgMatches,
    pub guard: OverwriteGuard,
    color: ColorChoice,
}

impl Console {
    pub fn new(color: ColorChoice, is_forced: bool, matches: ArgMatches) -> Self {
        Self { files: Disk::shared(), matches, guard: OverwriteGuard::new(is_forced), color }
    }

    fn uses_color(&self, stream: &impl RawStream) -> bool {
        match self.color {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            ColorChoice::Always => true,
            ColorChoice::Never => false,
        }
    }

    /// Refuses, before the work starts, a report that could not be written to this file.
    pub fn reserve_report(&self, path: Option<&Path>) -> Result<(), Problem> {
        path.map_or(Ok(()), |path| self.guard.reserve(OutputKind::Report, path))
    }

    /// Warns if `-o` is about to put plain text, which nobody asked for, in a file such as `page.html`.
    /// `A` is the command's arguments, which must have `--format` and `--output`.
    pub fn warn_of_misleading_file_name<A: clap::Args>(&self) {
        let Some(path) = self.matches.get_one::<PathBuf>("output") else { return };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_format_named = self.matches.value_source("format") != Some(ValueSource::DefaultValue);
        if is_format_named || !["html", "json", "csv", "md", "formula"].contains(&extension.as_str()) {
            return;
        }
        let command = A::augment_args(clap::Command::new(""));
        let option = |name: &str| command.get_arguments().find(|option| option.get_id() == name);
        let formats = option("format").map(clap::Arg::get_possible_values).unwrap_or_default();
        let format = if extension == "md" { "markdown" } else { &extension };
        let help = if formats.iter().any(|known| known.get_name() == format) {
            format!("add --format {format}")
        } else if format == "formula" && option("save").is_some() {
            "to save the formula, use --save in place of -o".to_owned()
        } else {
            format!("this command cannot write a .{extension} file; its --help lists what --format can be")
        };
        let message = format!("-o writes plain text to `{}`, despite its name", with_slashes(path));
        self.print_problems(&Problem::new(message).help(help).into_warning().into());
    }

    /// Writes text for people to the file, or else to standard output.
    pub fn show(
        &self,
        path: Option<&Path>,
        content: impl FnOnce(&mut Screen) -> io::Result<()>,
    ) -> Result<(), Problem> {
        self.write(path, |out, color| content(&mut Screen::new(out, color)))
    }

    /// Writes a report to the file, or else to standard output. `content` is told whether to use colour.
    pub fn write(
        &self,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>,
    ) -> Result<(), Problem> {
        self.write_as(OutputKind::Report, path, content)
    }

    /// Like `write`, for any kind of output.
    pub fn write_as(
        &self,
        kind: OutputKind,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let write_to = |out: &mut dyn Write, color| {
            let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, out);
            content(&mut out, color)?;
            out.flush()
        };
        let path = path.unwrap_or(Path::new("-"));
        let color_in_file = self.color == ColorChoice::Always;
        let cannot_write = |error| cannot("write", &with_slashes(path), &error);
        match OutputTarget::of(path) {
            OutputTarget::StandardOutput => self.write_to_standard_output(write_to),
            OutputTarget::File => {
                let staging = Staging::default();
                let approved =
                    self.guard.stage(&staging, kind, path, |file| write_to(file, color_in_file))?;
                approved.put_in_place()
            }
            OutputTarget::Device => {
                let device = File::options().write(true).open(path);
                device.and_then(|mut device| write_to(&mut device, color_in_file)).map_err(cannot_write)
            }
            OutputTarget::SharedFile => {
                self.guard.refuse_input(path)?;
                let file = File::options().append(true).create(true).open(path);
                file.and_then(|mut file| write_to(&mut file, color_in_file)).map_err(cannot_write)
            }
        }
    }

    fn write_to_standard_output(
        &self,
        content: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let color = self.uses_color(&io::stdout());
        match content(&mut terminal_stream(io::stdout().lock(), color), color) {
            // A broken pipe only means that whoever was reading has seen enough.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Problem::new(format!("cannot write the results: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// Prints errors and warnings on standard error.
    pub fn print_problems(&self, problems: &Problems) {
        let color = self.uses_color(&io::stderr());
        let mut out = BufWriter::new(terminal_stream(io::stderr().lock(), color));
        // With standard error closed there is nobody to tell, and the exit code still says it.
        let _ = report::problems::write(problems, color, &mut out);
    }

    /// Prints the problems, and ends a command that can fail only by having some.
    pub fn finish(&self, problems: &Problems) -> CommandResult {
        self.print_problems(problems);
        Ok(Exit::after(problems))
    }

    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// Returns the answer, or `None` at the end of input.
    pub fn ask(&self, question: &str) -> Option<String> {
        eprint!("{} ", engine::base::escape::terminal_safe(question));
        let answer = io::stdin().lock().lines().next()?.ok()?;
        Some(answer.trim().to_owned())
    }
}

/// The classic Windows console needs colour codes turned into its own calls. Without colour, bytes pass as they are.
fn terminal_stream<S: RawStream + AsLockedWrite>(raw: S, color: bool) -> AutoStream<S> {
    if color { AutoStream::always(raw) } else { AutoStream::always_ansi(raw) }
}

/// Prints a sentence on standard error. A failure to do so is ignored, since it must not change the exit code.
pub(crate) fn print_note(sentence: &str) {
    let _ = writeln!(anstream::stderr(), "{}", terminal_safe(sentence));
}
