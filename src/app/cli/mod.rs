//! The command line: one file for each command.

mod accept;
mod add;
mod calc;
mod check;
mod commands;
mod compare;
mod diagnose;
mod discover;
mod explain;
mod export;
mod fit;
mod init;
mod options;
mod output;
mod overwriting;
mod publishing;
mod question;
mod saving;
mod signatures;
mod solve;
mod suggest;
mod watch;

pub use commands::main;
