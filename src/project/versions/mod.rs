//! The versions of a suite, loaded so that they can predict.
//!
//! A version is either a compiled formula or an *outside* version: Lua, a command, or a library user's Rust, each
//! behind the [`Version`] trait. An outside version's answers are recorded in one pass, and replayed for grading in
//! a second.

mod answer_log;
mod api;
mod launcher;
mod protocol;
mod ready;
mod recording;
mod replay;

pub use api::{Answers, Inputs, Version};
pub use launcher::{Launcher, NotRun};
pub use ready::{Implementation, ReadyVersion};
pub(crate) use recording::{Recorder, Recording};
pub use replay::Replay;
