//! Versions that run as other programs: `command` versions, and Lua versions, which run in a copy of theorycheck.
//!
//! A program reads one reading from each line of its standard input, and writes a line with each answer.

mod launcher;
mod pipes;
mod process_groups;
mod program;
mod running;

pub(crate) use launcher::ProgramLauncher;
pub(crate) use process_groups::end_all_programs;
