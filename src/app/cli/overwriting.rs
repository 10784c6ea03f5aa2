//! Which files a command may replace.
//!
//! A file that the run reads is never replaced. Any other is replaced if it is empty, if it would not
//! change, if theorycheck wrote it as the same kind of output, or if `--force` is given.

use super::signatures::{self, Signature};
use super::watch::tidy_on_interrupt;
use crate::disk::files::{real_path, refuse_read_only};
use crate::disk::receipts::{self, Digest, Receipt};
use crate::disk::sink::{Sink, link_target};
use crate::disk::staging::{Staged, Staging};
use engine::base::problem::Problem;
use engine::files::Files;
use engine::files::{cannot, slashed};
use project::config::{FILE_NAME, Project};
use project::plan::{Plan, Request, Wanted};
use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutputKind {
    Report,
    Export,
    /// What `--save` writes: a formula, or one of its tables.
    Formula,
}

impl OutputKind {
    /// Receipts store this.
    fn name(self) -> &'static str {
        match self {
            Self::Report => "report",
            Self::Export => "export",
            Self::Formula => "formula",
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Report => "an earlier report",
            Self::Export => "an earlier export",
            Self::Formula => "a file that --save wrote",
        }
    }
}

/// A complete file that may take the place of the one at `path`.
pub(super) struct Approved<'a> {
    path: &'a Path,
    staged: Staged<'a>,
    receipt: Receipt,
}

impl Approved<'_> {
    pub fn put_in_place(self) -> Result<(), Problem> {
        self.staged.replace().map_err(|error| cannot("write", &slashed(self.path), &error))?;
        self.receipt.keep(self.path);
        Ok(())
    }
}

pub(super) struct Guard {
    is_forced: bool,
    /// Files that the run reads, and folders of such files.
    inputs: RefCell<Vec<PathBuf>>,
    reserved: RefCell<Vec<(OutputKind, PathBuf)>>,
}

impl Guard {
    pub fn new(is_forced: bool) -> Self {
        Self { is_forced, inputs: RefCell::default(), reserved: RefCell::default() }
    }

    pub fn protect_inputs(&self, files: &Files, request: &Request, plan: &Plan) {
        // A plan with problems may not have got as far as listing its files, so whole folders stand for them.
        let is_incomplete = plan.problems.any();
        if let Some(root) = Project::find(files, Path::new(".")) {
            if is_incomplete {
                self.protect_project(&root);
            }
            self.inputs.borrow_mut().extend([root.join(FILE_NAME), root.join("snapshots")]);
        }
        let mut inputs = self.inputs.borrow_mut();
        inputs.extend(request.files.iter().filter(|path| is_incomplete || !path.is_dir()).cloned());
        inputs.extend(plan.subjects.iter().flat_map(|subject| subject.paths_read()).cloned());
        for wanted in &request.wanted {
            if let Wanted::Path(path) = wanted {
                inputs.push(path.clone());
            }
        }
    }

    /// Counts every file of the project in this folder as an input.
    pub fn protect_project(&self, root: &Path) {
        let parts = [FILE_NAME, "fixtures", "formulas", "snapshots"];
        self.inputs.borrow_mut().extend(parts.map(|name| root.join(name)));
    }

    /// Refuses now what would be refused once the work is done. It also refuses a file that is named twice.
    pub fn reserve(&self, kind: OutputKind, path: &Path) -> Result<(), Problem> {
        if Sink::at(path) != Sink::File {
            return self.refuse_input(path);
        }
        let real = link_target(path);
        self.refuse_unwritable(path)?;
        for (earlier_kind, _) in self.reserved.borrow().iter().filter(|(_, earlier)| *earlier == real) {
            if *earlier_kind == kind {
                return Err(Problem::new(format!("two reports would be written to `{}`", slashed(path))));
            }
            if !self.is_forced {
                let message = format!("the report would replace what --save writes to `{}`", slashed(path));
                return Err(Problem::new(message).help("give -o and --save different files"));
            }
        }
        self.reserved.borrow_mut().push((kind, real));
        let Err(refusal) = self.refuse_foreign(kind, path) else { return Ok(()) };
        // Without a receipt, only the finished contents can show that the same command is being run again.
        let is_saved_elsewhere = kind == OutputKind::Formula
            && Receipt::find(path).is_none()
            && signatures::of_file(path) == Some(Signature::SavedFormula);
        if is_saved_elsewhere || !receipts::can_be_kept() { Ok(()) } else { Err(refusal) }
    }

    /// Stages what `fill` writes, and refuses it if it would replace a file that must be kept.
    pub fn stage<'a>(
        &self,
        staging: &'a Staging,
        kind: OutputKind,
        path: &'a Path,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<Approved<'a>, Problem> {
        let failed = |error| cannot("write", &slashed(path), &error);
        self.refuse_unwritable(path)?;
        tidy_on_interrupt();
        let staged = staging.stage(&link_target(path), fill).map_err(failed)?;
        let digest = Digest::of_file(staged.path()).map_err(failed)?;
        if Digest::of_file(path).ok() != Some(digest) {
            self.refuse_foreign(kind, path)?;
        }
        Ok(Approved { path, staged, receipt: Receipt { kind: kind.name().to_owned(), digest } })
    }

    /// Refuses what not even `--force` allows.
    fn refuse_unwritable(&self, path: &Path) -> Result<(), Problem> {
        self.refuse_input(path)?;
        let is_named_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let writable = if path.is_dir() || is_named_as_folder {
            Err(io::ErrorKind::IsADirectory.into())
        } else {
            refuse_read_only(path)
        };
        writable.map_err(|error| cannot("write", &slashed(path), &error))
    }

    /// Refuses one of the run's inputs, by whatever name.
    pub fn refuse_input(&self, path: &Path) -> Result<(), Problem> {
        let real = real_path(path);
        let holds_it = |input: &PathBuf| match input.metadata() {
            Ok(metadata) if metadata.is_dir() => real.starts_with(real_path(input)),
            // The comparison opens both files, which would wait for ever on a pipe.
            Ok(metadata) if metadata.is_file() => same_file::is_same_file(input, path).unwrap_or(false),
            _ => false,
        };
        if path.is_file() && self.inputs.borrow().iter().any(holds_it) {
            let message = format!("`{}` is an input, and will not be overwritten", slashed(path));
            return Err(Problem::new(message).help("write to another file"));
        }
        Ok(())
    }

    /// Refuses a file that may hold somebody's work.
    fn refuse_foreign(&self, kind: OutputKind, path: &Path) -> Result<(), Problem> {
        let has_contents = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        if self.is_forced || !has_contents {
            return Ok(());
        }
        let signature = signatures::of_file(path);
        if kind == OutputKind::Report && signature == Some(Signature::ReportForPrograms) {
            return Ok(());
        }
        let receipt = Receipt::find(path).filter(|receipt| receipt.kind == kind.name());
        let reason = match (receipt, kind, signature) {
            (Some(receipt), ..) if Digest::of_file(path).is_ok_and(|now| now == receipt.digest) => {
                return Ok(());
            }
            (Some(_), ..) => "has been changed since theorycheck wrote it".to_owned(),
            (None, OutputKind::Report, Some(Signature::Report)) => return Ok(()),
            (None, OutputKind::Export, Some(Signature::Export)) => return Ok(()),
            (None, ..) => format!("is not recognised as {}", kind.description()),
        };
        Err(Problem::new(format!("`{}` {reason}, and will not be overwritten", slashed(path)))
            .help("write to another file, or add --force to replace this one"))
    }
}
