//! The command line. `entry` parses it and starts one of the `commands`, which share `options` and `output`.

mod commands;
mod default_command;
mod entry;
mod exit;
mod interrupts;
mod options;
mod output;

pub use entry::main;
