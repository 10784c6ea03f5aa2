//! The columns of a suite that its page may show. Any other may be private.

use std::collections::BTreeSet;

use super::subject::Subject;
use crate::versions::ReadyVersion;
use engine::schema::Schema;
use gate::snapshot::TALLY;

/// Beside these, a page shows each reading's id and remarks.
#[derive(Default)]
pub struct Published {
    /// By their place in the schema.
    pub inputs: BTreeSet<usize>,
    /// Of those inputs, and of the outputs.
    names: BTreeSet<String>,
}

impl Published {
    pub fn of(subject: &Subject) -> Self {
        let schema = subject.schema();
        let named =
            schema.id.iter().chain(&subject.suite.publish).filter_map(|name| schema.input_called(name));
        let mut waiting: Vec<usize> = named.collect();
        waiting.extend(subject.versions.iter().flat_map(|version| inputs_read(version, schema)));
        let mut inputs = BTreeSet::new();
        while let Some(input) = waiting.pop() {
            if inputs.insert(input) {
                waiting.extend(schema.inputs[input].lookup.iter().flat_map(|lookup| &lookup.by));
            }
        }
        let input_names = inputs.iter().map(|input| schema.inputs[*input].name.as_str());
        let names = input_names.chain(schema.output_names()).chain([TALLY]).map(String::from).collect();
        Self { inputs, names }
    }

    /// Whether this input or output is published, by the name that snapshots give it.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

/// With those in a branch that its params never take, those that it looks back at, and the keys of its unknowns.
fn inputs_read(version: &ReadyVersion, schema: &Schema) -> Vec<usize> {
    let all = 0..schema.inputs.len();
    let mut inputs: Vec<usize> =
        all.filter(|input| version.reads(*input) || version.is_key(*input)).collect();
    let programs = version.compiled().map(|compiled| &compiled.program);
    for program in programs.into_iter().chain(version.applies.as_ref().map(|applies| applies.program())) {
        let tree = &program.tree;
        let looked_at = tree.look_backs.iter().flat_map(|look_back| look_back.names(&tree.formula, schema));
        inputs.extend(tree.columns_used().chain(looked_at.filter_map(|name| schema.input(name))));
    }
    inputs.retain(|input| *input < schema.inputs.len());
    inputs
}
