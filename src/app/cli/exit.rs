//! How a command ends.

use engine::base::problem::Problems;

/// The process's exit code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Passed = 0,
    CheckFailed = 1,
    Problem = 2,
}

impl Exit {
    /// For a command that can fail only by having problems. Warnings do not count.
    pub fn after(problems: &Problems) -> Self {
        if problems.has_errors() { Self::Problem } else { Self::Passed }
    }
}

/// An error holds problems that have not been printed yet. It ends the run with `Exit::Problem`.
pub(super) type CommandResult = Result<Exit, Problems>;
