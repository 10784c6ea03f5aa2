//! A command that a report suggests.

use engine::base::advice::advice;

/// How every suggested command starts. A terminal keeps what follows on one line.
pub const COMMAND_START: &str = "`theorycheck ";

/// The words that follow "run", for a command that must see the same readings and formula as this run. `button` does
/// the same in the workbench.
pub fn with_same_options(command: &str, button: &str) -> String {
    advice(&format!("{COMMAND_START}{command}` with the same files and options"), button).to_owned()
}
