//! A formula compiled for a suite's outputs.

use crate::base::problem::Problems;
use crate::columns::Column;
use crate::formula::{
    Formula, Group, Knob, Loaded, Options, Outcomes, Program, Sink, Type, Values, check, compile,
};
use crate::schema::Schema;
use std::sync::Arc;

pub(crate) struct Compiled {
    pub program: Program,
    /// For each of the suite's outputs, which result it is. A formula being tried out may lack some.
    pub results: Vec<Option<usize>>,
}

impl Compiled {
    /// A formula that is only being tried out need not define every output.
    pub fn new(formula: &Arc<Formula>, schema: &Arc<Schema>, needs_all: bool) -> Result<Self, Problems> {
        let needs_all = needs_all || !schema.output_names().any(|name| formula.has_value(name));
        let (mut goals, mut results) = (Vec::new(), Vec::new());
        for field in schema.outputs.iter().map(|output| &output.field) {
            if needs_all || formula.has_value(&field.name) {
                results.push(Some(goals.len()));
                goals.push((field.name.as_str(), Some(Type::of_field(field))));
            } else {
                results.push(None);
            }
        }
        let (program, _) = compile(&Arc::new(check(formula, schema, &goals)?), Options::default())?;
        Ok(Self { program, results })
    }

    /// The same formula, compiled another way.
    pub fn again(&self, options: Options) -> Result<(Self, Vec<Knob>), Problems> {
        let (program, knobs) = compile(&self.program.tree, options)?;
        Ok((Self { program, results: self.results.clone() }, knobs))
    }

    /// The same formula, with every step, call and rounding visible to a trace.
    pub fn traced(&self) -> Result<Self, Problems> {
        Ok(self.again(Options { traced: true, ..Options::default() })?.0)
    }

    fn by_output(&self, values: Vec<Values>, lanes: usize) -> Vec<Values> {
        let mut values = values.into_iter();
        let undefined =
            |name| Values::Each(vec![Err(format!("this formula does not define `{name}`").into()); lanes]);
        let outputs = self.program.schema().output_names().zip(&self.results);
        outputs
            .map(|(name, result)| result.and_then(|_| values.next()).unwrap_or_else(|| undefined(name)))
            .collect()
    }

    pub fn outcomes(&self, inputs: &[Column], count: usize, rows: &[usize], sink: &mut dyn Sink) {
        if rows.len() == count
            && let Some(values) = self.certain(inputs, count)
        {
            let groups: Vec<Group> = (0..count).map(Group::first).collect();
            sink.outcomes(&Outcomes { groups: &groups, values: &values });
            return rows.iter().for_each(|row| sink.finished(*row, Ok(self.program.block.cost)));
        }
        Loaded::new(&self.program, inputs, count).enumerate(
            &self.program.block,
            rows,
            &mut ByOutput { compiled: self, sink },
        );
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
