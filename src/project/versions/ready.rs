//! A version, loaded and ready to predict.

use super::api::Version;
use super::launcher::{Launcher, NotRun};
use super::replay::Replay;
use crate::config::LuaConfig;
use crate::config::{FILE_NAME, VersionConfig, VersionKind};
use engine::base::limits::SOURCE_BYTES;
use engine::base::problem::{Place, Problem, Problems};
use engine::columns::Batch;
use engine::files::Files;
use engine::files::{Fence, check_size, read_source};
use engine::formula::Formula;
use engine::grade::Solved;
use engine::grade::{Compiled, Condition, Graded, Predictions, Selection, grade};
use engine::schema::Schema;
use gate::snapshot::LineWriter;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// A version, ready to predict.
pub struct ReadyVersion {
    pub name: String,
    pub current: bool,
    /// Named on the command line.
    pub asked: bool,
    /// One of the suite's own, and so kept in snapshots.
    pub declared: bool,
    pub applies: Option<Arc<Condition>>,
    pub engine: Engine,
    /// The files that it is made of.
    pub files: Vec<PathBuf>,
    pub warning: Option<Problem>,
}

pub enum Engine {
    Formula(Compiled),
    Outside {
        place: Place,
        version: Mutex<Box<dyn Version>>,
        /// Gives the scratch file for its answers.
        files: Files,
    },
    NotRun(NotRun),
}

impl ReadyVersion {
    /// One that is no part of the suite: from `-e`, `-f PATH` or a library user.
    pub fn guest(name: String, engine: Engine) -> Self {
        let files = if let Engine::Formula(compiled) = &engine {
            compiled.program.formula().files().cloned().collect()
        } else {
            Vec::new()
        };
        Self {
            name,
            current: false,
            asked: true,
            declared: false,
            applies: None,
            engine,
            files,
            warning: None,
        }
    }

    pub fn from_config(
        config: &VersionConfig,
        schema: &Arc<Schema>,
        fence: &Fence,
        launcher: Option<&dyn Launcher>,
    ) -> Result<Self, Problems> {
        let (mut problems, name) = (Problems::default(), config.name.clone());
        let applies = config
            .applies
            .as_ref()
            .and_then(|source| problems.keep(Condition::on_inputs(source.clone(), schema)))
            .map(Arc::new);
        let version = match &config.kind {
            VersionKind::Formula(path) => fence.admit(path).map_err(Problems::from).and_then(|real| {
                let formula = Arc::new(Formula::load(
                    read_source(&*fence.files, &real, &fence.name(path), SOURCE_BYTES)?,
                    fence,
                )?);
                Ok(Self::guest(name, Engine::Formula(Compiled::new(&formula, schema, true)?)))
            }),
            VersionKind::Lua(lua) => Self::lua(name, lua, fence, launcher).map_err(Problems::from),
            VersionKind::Command(words) => {
                let launched = launcher.map_or(Err(NotRun::CommandsNotAllowed), |launcher| {
                    launcher.command(words, fence.root())
                });
                let outside = |version| Engine::outside(Place::file(FILE_NAME), version, &fence.files);
                Ok(Self::guest(name, launched.map_or_else(Engine::NotRun, outside)))
            }
        };
        let Some(version) = problems.keep(version) else { return Err(problems) };
        problems.or(Self { current: config.current, asked: false, declared: true, applies, ..version })
    }

    pub fn lua(
        name: String,
        lua: &LuaConfig,
        fence: &Fence,
        launcher: Option<&dyn Launcher>,
    ) -> Result<Self, Problem> {
        let files = lua.files.clone();
        let version = match launcher.map_or(Err(NotRun::NoLuaRunner), |launcher| launcher.lua(lua, fence)) {
            Ok(version) => version,
            Err(reason) => return Ok(Self { files, ..Self::guest(name, Engine::NotRun(reason)) }),
        };
        for file in &files {
            check_size(&*fence.files, file, &fence.name(file), engine::base::limits::LUA_SOURCE_BYTES)?;
        }
        let place = Place::file(files.last().map(|file| fence.name(file)).unwrap_or_default());
        Ok(Self { files, ..Self::guest(name, Engine::outside(place, version, &fence.files)) })
    }

    /// Whether a failure under this version is the run's business.
    pub fn matters(&self) -> bool {
        self.current || self.asked
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        if let Engine::Formula(compiled) = &self.engine { Some(compiled) } else { None }
    }

    /// For the commands that look inside a formula.
    pub fn formula_for(&self, command: &str) -> Result<&Compiled, Problem> {
        self.compiled().ok_or_else(|| {
            Problem::new(format!("`{command}` needs a .formula version, and `{}` is not one", self.name))
        })
    }

    /// Whether this input may make a difference to it.
    pub fn reads(&self, input: usize) -> bool {
        let is_in_applies = self.applies.as_ref().is_some_and(|applies| applies.program().reads(input));
        is_in_applies || self.compiled().is_none_or(|compiled| compiled.program.reads(input))
    }

    pub fn not_run(&self) -> Option<NotRun> {
        if let Engine::NotRun(reason) = self.engine { Some(reason) } else { None }
    }

    /// `replay` holds the answers of a version that is no formula.
    pub fn predictions<'a>(&'a self, replay: &'a mut Replay) -> Predictions<'a> {
        match &self.engine {
            Engine::Formula(compiled) => Predictions::Formula(compiled),
            _ => Predictions::Recorded(replay),
        }
    }

    /// For each input, whether it may change a grade: it is read, or tells groups apart. Unknowns are left out.
    pub fn inputs_that_matter(&self) -> Vec<bool> {
        let Some(Compiled { program, .. }) = self.compiled() else { return Vec::new() };
        let matters = |input: usize| {
            (self.is_key(input) || self.reads(input))
                && program.unknowns.iter().all(|unknown| unknown.input != input)
        };
        (0..program.schema().inputs.len()).map(matters).collect()
    }

    /// Whether this input tells groups of its unknowns apart.
    pub fn is_key(&self, input: usize) -> bool {
        self.compiled()
            .iter()
            .flat_map(|own| &own.program.unknowns)
            .any(|unknown| unknown.by.contains(&input))
    }

    /// What writes a formula's readings as its snapshots have them.
    pub fn line_writer(&self) -> Option<LineWriter<'_>> {
        let program = &self.compiled()?.program;
        let looking_back = LineWriter::looking_back(program.schema(), |input| program.reads(input));
        Some(looking_back.unwrap_or_else(|| LineWriter::new(program.schema())))
    }

    pub fn has_unknowns(&self) -> bool {
        self.compiled().is_some_and(|compiled| !compiled.program.unknowns.is_empty())
    }

    pub fn grade(
        &self,
        replay: &mut Replay,
        solved: Solved,
        schema: &Schema,
        batch: &Batch,
        selection: &Selection,
    ) -> Graded {
        grade(self.predictions(replay), self.applies.as_deref(), schema, &solved.filled(batch), selection)
            .under(solved)
    }
}

impl Engine {
    pub fn outside(place: Place, version: Box<dyn Version>, files: &Files) -> Self {
        Self::Outside { place, version: Mutex::new(version), files: files.clone() }
    }
}
