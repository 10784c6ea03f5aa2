//! Which versions may be started as other programs.

use crate::lua::WORKER_COMMAND;
use crate::process::Process;
use engine::files::Fence;
use project::config::{Dialect, LuaConfig};
use project::versions::{Launcher, NotRun, Version};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub(crate) struct Permits {
    pub commands: bool,
    /// The theorycheck binary that runs Lua.
    pub lua_runner: Option<PathBuf>,
}

impl Launcher for Permits {
    fn command(&self, words: &[String], folder: &Path) -> Result<Box<dyn Version>, NotRun> {
        if !self.commands {
            return Err(NotRun::CommandsNotAllowed);
        }
        Ok(Box::new(Process::new(words.iter().map(Into::into).collect(), folder)))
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
        words.extend(lua.files.iter().map(|file| fence.name(file).into()));
        Ok(Box::new(Process::new(words, fence.root()).running_lua()))
    }
}
