//! How versions that run as other programs are started. This crate starts no process, so its caller has to.

use super::api::Version;
use crate::config::LuaConfig;
use engine::base::advice::advice;
use engine::files::Fence;
use std::fmt::Debug;
use std::path::Path;

/// Makes versions out of programs. Each method may refuse, and the version is then reported as not run.
pub trait Launcher: Debug + Send + Sync {
    /// `words` are the program and its arguments, and `folder` is where it runs.
    fn command(&self, words: &[String], folder: &Path) -> Result<Box<dyn Version>, NotRun>;

    fn lua(&self, lua: &LuaConfig, fence: &Fence) -> Result<Box<dyn Version>, NotRun>;
}

/// Why a version has no grades.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotRun {
    CommandsNotAllowed,
    NoLuaRunner,
    Stopped,
}

impl NotRun {
    pub fn cause(self) -> &'static str {
        match self {
            Self::CommandsNotAllowed => advice(
                "it is a command, and --allow-commands was not given",
                "it is another program, which a browser cannot run",
            ),
            Self::NoLuaRunner => advice(
                "it is in Lua, and no Lua runner was named",
                "it is in Lua, which the workbench cannot run",
            ),
            Self::Stopped => "it stopped with a problem",
        }
    }
}
