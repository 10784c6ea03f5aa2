//! Whatever can predict: a compiled formula, or something outside behind the `Version` trait.

mod api;
mod launcher;
mod protocol;
mod ready;
mod recording;
mod replay;
mod spool;

pub use api::{Answers, Inputs, Version};
pub use launcher::{Launcher, NotRun};
pub use ready::{Engine, ReadyVersion};
pub use recording::{Recorder, Recording};
pub use replay::Replay;
