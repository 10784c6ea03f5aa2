//! Where results and problems go.

use crate::base::problem::{Problem, Problems};
use crate::config::{FILE_NAME, Project};
use crate::plan::{Plan, Request, Wanted};
use crate::report::Format;
use crate::report::json::Node;
use crate::report::terminal::Screen;
use crate::system::files::{self, cannot, real_path, slashed};
use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, ValueEnum};
use std::cell::RefCell;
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
    PossibleValuesParser::new(allowed.iter().filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, false))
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
    pub matches: clap::ArgMatches,
    color: ColorChoice,
    /// Files that the run reads, and folders of such files.
    protected: RefCell<Vec<PathBuf>>,
}

/// The classic Windows console needs colour codes turned into its own calls. Without colour, bytes pass as they are.
fn stream<S: RawStream + AsLockedWrite>(raw: S, color: bool) -> AutoStream<S> {
    if color { AutoStream::always(raw) } else { AutoStream::always_ansi(raw) }
}

impl Console {
    pub fn new(color: ColorChoice, matches: clap::ArgMatches) -> Self {
        Self { matches, color, protected: RefCell::default() }
    }

    fn uses_color(&self, stream: &impl RawStream) -> bool {
        match self.color {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            other => other == ColorChoice::Always,
        }
    }

    pub fn protect(&self, request: &Request, plan: &Plan) {
        let mut protected = self.protected.borrow_mut();
        protected.extend(
            request.files.iter().chain(plan.subjects.iter().flat_map(|subject| subject.files())).cloned(),
        );
        protected.extend(
            request
                .wanted
                .iter()
                .filter_map(|wanted| if let Wanted::Path(path) = wanted { Some(path.clone()) } else { None }),
        );
        if let Some(root) = Project::find(Path::new(".")) {
            protected.extend([FILE_NAME, "fixtures", "formulas", "snapshots"].map(|name| root.join(name)));
        }
    }

    /// Refuses a file that is one of the run's inputs, by whatever name.
    pub fn may_write(&self, path: &Path) -> Result<(), Problem> {
        let real = real_path(path);
        let is_input = |input: &PathBuf| {
            same_file::is_same_file(input, path).unwrap_or(false)
                || (input.is_dir() && real.starts_with(real_path(input)))
        };
        if path.is_file() && self.protected.borrow().iter().any(is_input) {
            return Err(Problem::new(format!(
                "`{}` is an input, and will not be overwritten",
                slashed(path)
            ))
            .help("write to another file"));
        }
        Ok(())
    }

    /// Writes to the file, or else to standard output. `content` is told whether to use colour.
    pub fn write(
        &self,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let finish = |out: &mut dyn Write, color| {
            let mut out = BufWriter::with_capacity(64 << 10, out);
            content(&mut out, color).and_then(|()| out.flush())
        };
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            let color = self.uses_color(&io::stdout());
            return match finish(&mut stream(io::stdout().lock(), color), color) {
                // Whoever was reading has seen enough.
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    Err(Problem::new(format!("cannot write the results: {error}")))
                }
                _ => Ok(()),
            };
        };
        self.may_write(path)?;
        let file =
            std::fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| std::fs::File::create(path));
        file.and_then(|mut file| finish(&mut file, self.color == ColorChoice::Always))
            .map_err(|error| cannot("write", &slashed(path), &error))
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
        let _ = crate::report::problems::write(
            problems,
            color,
            &mut BufWriter::new(stream(io::stderr().lock(), color)),
        );
    }

    /// Writes all the files, and returns their names. A failure only goes to `problems`, so that a search's result is still shown.
    pub fn save(&self, files: &[(PathBuf, String)], problems: &mut Problems) -> Vec<String> {
        let write = |(path, text): &(PathBuf, String)| {
            files::refuse_read_only(path)
                .and_then(|()| files::write_atomically(path, text.as_bytes()))
                .map_err(|error| cannot("write", &slashed(path), &error))
        };
        let saving = files
            .iter()
            .try_for_each(|(path, _)| self.may_write(path))
            .and_then(|()| files.iter().try_for_each(write));
        problems.keep(saving).iter().flat_map(|()| files).map(|(path, _)| slashed(path)).collect()
    }

    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// None at the end of input.
    pub fn ask(&self, question: &str) -> Option<String> {
        eprint!("{} ", crate::base::escape::plain(question));
        io::stdin().lock().lines().next()?.ok().map(|answer| answer.trim().to_owned())
    }
}
