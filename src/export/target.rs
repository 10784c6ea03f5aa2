//! The targets of `export`.

use super::source::ExportSource;
use super::{code, general, javascript, lua, python, sheet, trial};
use crate::trial::LuaRunner;
use engine::base::problem::Problems;
use project::plan::Subject;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Js,
    Lua,
    Python,
    Xlsx,
}

/// A Lua module is tried before it is given out, if there is a `lua_runner`.
pub fn export(
    subject: &Subject,
    target: Target,
    lua_runner: Option<LuaRunner>,
    warnings: &mut Problems,
) -> Result<Vec<u8>, Problems> {
    let source = &ExportSource::of(subject)?;
    let text = match target {
        Target::Xlsx => return sheet::workbook(source),
        Target::Lua => {
            let module = code::module(source, &lua::Lua)?;
            if let Some(run) = lua_runner {
                warnings.extend(trial::try_lua(source, &module, run)?);
            }
            module
        }
        Target::Python => code::module(source, &python::Python)?,
        Target::Js if javascript::needs_runtime(source) => general::module(source)?,
        Target::Js => code::module(source, &javascript::JavaScript).or_else(|_| general::module(source))?,
    };
    Ok(text.into_bytes())
}
