//! Deciding whether a version may be started as another program, and with what arguments.

use super::program::Program;
use super::running::{Invocation, ProgramKind};
use crate::lua::WORKER_COMMAND;
use engine::files::Fence;
use project::config::{Dialect, LuaConfig};
use project::versions::{Launcher, NotRun, Version};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub(crate) struct ProgramLauncher {
    pub allows_commands: bool,
    /// The theorycheck binary that runs Lua. Without one, Lua versions are not run.
    pub lua_runner: Option<PathBuf>,
}

impl Launcher for ProgramLauncher {
    fn command(&self, words: &[String], folder: &Path) -> Result<Box<dyn Version>, NotRun> {
        if !self.allows_commands {
            return Err(NotRun::CommandsNotAllowed);
        }
        let words = words.iter().map(Into::into).collect();
        let invocation = Invocation { kind: ProgramKind::Command, words, folder: folder.to_owned() };
        Ok(Box::new(Program::new(invocation)))
    }

    fn lua(&self, lua: &LuaConfig, fence: &Fence) -> Result<Box<dyn Version>, NotRun> {
        let runner = self.lua_runner.as_ref().ok_or(NotRun::NoLuaRunner)?;
        let mut words = vec![runner.into(), WORKER_COMMAND.into()];
        if lua.integers {
            words.push("--integers".into());
        } else if lua.dialect == Dialect::Lua51 {
            words.push("--lua51".into());
        }
        words.push("--".into());
        words.extend(lua.files.iter().map(|file| fence.shown_path(file).into()));
        let invocation = Invocation { kind: ProgramKind::LuaWorker, words, folder: fence.root().to_owned() };
        Ok(Box::new(Program::new(invocation)))
    }
}
