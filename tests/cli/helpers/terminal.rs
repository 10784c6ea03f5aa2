//! Running a command that asks questions, which it does only in a terminal.

use crate::support::{Folder, Run, command};
use std::fs::File;
use std::io::Write;

impl Folder {
    /// Runs with a terminal as standard input. `typed` must answer every question, or the command waits for ever.
    pub fn run_in_terminal(&self, line: &str, typed: &str) -> Run {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let mut keyboard = File::from(terminal.master);
        keyboard.write_all(typed.as_bytes()).unwrap();
        Run::of(command(&self.path(""), line).stdin(terminal.slave))
    }
}
