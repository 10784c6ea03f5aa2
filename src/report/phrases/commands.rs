//! A command that a report suggests.

/// How every suggested command starts. A terminal keeps what follows on one line.
pub const COMMAND_START: &str = "`theorycheck ";

/// The words that follow "run". `selectors` are the options that pick the suite and versions, if they are known.
pub fn suggested(command: &str, selectors: Option<&str>) -> String {
    match selectors {
        Some(selectors) => format!("{COMMAND_START}{command} {selectors}`"),
        None => format!("{COMMAND_START}{command}` with the same files and options"),
    }
}
