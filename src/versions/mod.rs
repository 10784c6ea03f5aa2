//! Whatever can predict: a compiled formula, or something outside behind the `Version` trait.

mod api;
mod condition;
mod lua;
mod process;
mod protocol;
mod questions;
mod recording;

pub use api::{Answers, Inputs, Version};
pub(crate) use condition::Condition;
pub(crate) use lua::{WORKER_COMMAND, run_worker};
pub(crate) use process::end_all_programs;
pub(crate) use questions::{Question, questions};
pub(crate) use recording::{Recorder, Recording, Replay};

use crate::base::files::Fence;
use crate::base::problem::{Place, Problem, Problems};
use crate::base::source::Source;
use crate::config::{FILE_NAME, VersionConfig, VersionKind};
use crate::formula::{Formula, Group, Loaded, Options, Outcomes, Program, Sink, Values, compile};
use crate::number::Model;
use crate::readings::Column;
use crate::schema::Schema;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// What may be started to run versions that are not formulas.
#[derive(Clone, Debug, Default)]
pub(crate) struct Permits {
    pub commands: bool,
    /// The theorycheck binary that runs Lua.
    pub lua_runner: Option<PathBuf>,
}

/// A version, ready to predict.
pub(crate) struct Contender {
    pub name: String,
    pub current: bool,
    /// Named on the command line.
    pub asked: bool,
    /// One of the suite's own, and so kept in snapshots.
    pub declared: bool,
    pub applies: Option<Condition>,
    pub engine: Engine,
    /// The files that it is made of.
    pub files: Vec<PathBuf>,
}

pub(crate) enum Engine {
    Formula(Compiled),
    Outside {
        place: Place,
        version: Mutex<Box<dyn Version>>,
    },
    /// With the reason.
    NotRun(String),
}

pub(crate) struct Compiled {
    pub program: Program,
    /// For each of the suite's outputs, which result it is. A formula being tried out may lack some.
    pub results: Vec<Option<usize>>,
}

impl Compiled {
    pub fn new(
        formula: &Arc<Formula>,
        schema: &Arc<Schema>,
        needs_all: bool,
        options: Options,
    ) -> Result<(Self, Vec<crate::formula::Knob>), Problems> {
        let needs_all = needs_all || !schema.output_names().any(|name| formula.has_value(name));
        let (mut wanted, mut results) = (Vec::new(), Vec::new());
        for field in schema.outputs.iter().map(|output| &output.field) {
            let is_wanted = needs_all || formula.has_value(&field.name);
            results.push(is_wanted.then_some(wanted.len()));
            wanted.extend(is_wanted.then_some((field.name.as_str(), Some(&field.kind))));
        }
        let (program, knobs) = compile(formula, schema, &wanted, options)?;
        Ok((Self { program, results }, knobs))
    }

    /// The same formula, compiled another way.
    pub fn again(&self, options: Options) -> Result<(Self, Vec<crate::formula::Knob>), Problems> {
        Self::new(&self.program.formula, &self.program.schema, false, options)
    }

    fn by_output(&self, values: Vec<Values>, lanes: usize) -> Vec<Values> {
        let mut values = values.into_iter();
        let undefined =
            |name| Values::Each(vec![Err(format!("this formula does not define `{name}`").into()); lanes]);
        let outputs = self.program.schema.output_names().zip(&self.results);
        outputs
            .map(|(name, result)| result.and_then(|_| values.next()).unwrap_or_else(|| undefined(name)))
            .collect()
    }

    pub fn outcomes(&self, inputs: &[Column], count: usize, rows: &[usize], sink: &mut dyn Sink) {
        let loaded = Loaded::new(&self.program, inputs, count);
        if !self.program.block.draws && rows.len() == count {
            let values =
                loaded.run(&self.program.block).iter().map(|lanes| loaded.values(lanes, count)).collect();
            let groups: Vec<Group> = (0..count).map(Group::first).collect();
            sink.outcomes(&Outcomes { groups: &groups, values: &self.by_output(values, count) });
            return rows.iter().for_each(|row| sink.finished(*row, Ok(self.program.block.cost)));
        }
        loaded.enumerate(&self.program.block, rows, &mut ByOutput { compiled: self, sink });
    }

    /// A value for each output and row, from a formula that draws nothing.
    pub fn certain(&self, inputs: &[Column], count: usize) -> Option<Vec<Values>> {
        let loaded = (!self.program.block.draws).then(|| Loaded::new(&self.program, inputs, count))?;
        Some(self.by_output(
            loaded.run(&self.program.block).iter().map(|lanes| loaded.values(lanes, count)).collect(),
            count,
        ))
    }
}

struct ByOutput<'a> {
    compiled: &'a Compiled,
    sink: &'a mut dyn Sink,
}

impl Sink for ByOutput<'_> {
    fn outcomes(&mut self, outcomes: &Outcomes) {
        if outcomes.values.len() == self.compiled.results.len() {
            return self.sink.outcomes(outcomes);
        }
        let values =
            self.compiled.by_output(outcomes.values.to_vec(), outcomes.groups.iter().map(Group::len).sum());
        self.sink.outcomes(&Outcomes { groups: outcomes.groups, values: &values });
    }

    fn finished(&mut self, row: usize, end: Result<u64, &'static str>) {
        self.sink.finished(row, end);
    }

    fn wants_more(&self) -> bool {
        self.sink.wants_more()
    }
}

impl Contender {
    /// One that is no part of the suite: from `-e`, `-f PATH` or a library user.
    pub fn guest(name: String, engine: Engine) -> Self {
        let files = if let Engine::Formula(compiled) = &engine {
            compiled.program.formula.files().cloned().collect()
        } else {
            Vec::new()
        };
        Self { name, current: false, asked: true, declared: false, applies: None, engine, files }
    }

    pub fn from_config(
        config: &VersionConfig,
        schema: &Arc<Schema>,
        fence: &Fence,
        permits: &Permits,
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let applies = config
            .applies
            .as_ref()
            .and_then(|source| problems.keep(Condition::on_inputs(source.clone(), schema)));
        let engine = match &config.kind {
            VersionKind::Formula(path) => fence.admit(path).map_err(Problems::from).and_then(|real| {
                let formula = Arc::new(Formula::from_file(&real, &fence.name(path), fence)?);
                Ok(Engine::Formula(Compiled::new(&formula, schema, true, Options::default())?.0))
            }),
            VersionKind::Lua { files, integers } => {
                Engine::lua(files, *integers, fence, permits).map_err(Problems::from)
            }
            VersionKind::Command(_) if !permits.commands => {
                Ok(Engine::NotRun("it is a command, and --allow-commands was not given".into()))
            }
            VersionKind::Command(words) => Ok(Engine::outside(
                Place::file(FILE_NAME),
                process::Process::new(words.iter().map(Into::into).collect(), fence.root()),
            )),
        };
        let Some(engine) = problems.keep(engine) else { return Err(problems) };
        let mut contender = Self {
            current: config.current,
            asked: false,
            declared: true,
            applies,
            ..Self::guest(config.name.clone(), engine)
        };
        if let VersionKind::Lua { files, .. } = &config.kind {
            contender.files = files.clone();
        }
        problems.or(contender)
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

    pub fn model(&self) -> Model {
        match &self.engine {
            Engine::Formula(compiled) => compiled.program.model,
            _ => Model::Exact,
        }
    }

    pub fn outcomes(
        &self,
        replay: &mut Replay,
        inputs: &[Column],
        count: usize,
        rows: &[usize],
        sink: &mut dyn Sink,
    ) {
        match &self.engine {
            Engine::Formula(compiled) => compiled.outcomes(inputs, count, rows, sink),
            _ => replay.outcomes(rows, sink),
        }
    }
}

impl Engine {
    pub fn outside(place: Place, version: impl Version + 'static) -> Self {
        Self::Outside { place, version: Mutex::new(Box::new(version)) }
    }

    pub fn lua(files: &[PathBuf], integers: bool, fence: &Fence, permits: &Permits) -> Result<Self, Problem> {
        let Some(runner) = &permits.lua_runner else {
            return Ok(Self::NotRun("it is in Lua, and no Lua runner was named".into()));
        };
        let mut words = vec![runner.into(), WORKER_COMMAND.into()];
        words.extend(integers.then(|| "--integers".into()));
        words.push("--".into());
        for file in files {
            Source::check_size(file, &fence.name(file), crate::base::limits::LUA_SOURCE_BYTES)?;
            words.push(fence.name(file).into());
        }
        let place = Place::file(files.last().map(|file| fence.name(file)).unwrap_or_default());
        Ok(Self::outside(place, process::Process::new(words, fence.root()).running_lua()))
    }
}
