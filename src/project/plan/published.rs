//! Decides which columns of a suite its page may show. Any other column may be private.

use super::ready_suite::ReadySuite;
use crate::versions::ReadyVersion;
use engine::schema::Schema;
use gate::snapshot::TALLY;
use std::collections::BTreeSet;

/// The columns that a page may show, besides each reading's id and remarks.
#[derive(Default)]
pub struct Published {
    /// The indexes of the published inputs in the schema.
    pub inputs: BTreeSet<usize>,
    /// The names of those inputs, of all the outputs, and of the tally.
    names: BTreeSet<String>,
}

impl Published {
    pub fn of(suite: &ReadySuite) -> Self {
        let schema = suite.schema();
        let named_in_config = schema.id.iter().chain(&suite.config.publish);
        let mut to_publish: Vec<usize> =
            named_in_config.filter_map(|name| schema.input_called(name)).collect();
        to_publish.extend(suite.versions.iter().flat_map(|version| inputs_used(version, schema)));

        // The keys by which a published input is looked up are published too.
        let mut inputs = BTreeSet::new();
        while let Some(input) = to_publish.pop() {
            if inputs.insert(input)
                && let Some(lookup) = &schema.inputs[input].lookup
            {
                to_publish.extend(&lookup.by);
            }
        }
        let input_names = inputs.iter().map(|input| schema.inputs[*input].name.as_str());
        let names = input_names.chain(schema.output_names()).chain([TALLY]).map(String::from).collect();
        Self { inputs, names }
    }

    /// Whether the input or output is published. `name` is its name as snapshots write it.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

/// Every input that the version uses in any way. That includes the keys of its unknowns, the inputs that it looks back
/// at, and those in a branch that is never taken while its params stay as they are.
fn inputs_used(version: &ReadyVersion, schema: &Schema) -> Vec<usize> {
    let mut inputs: Vec<usize> = (0..schema.inputs.len())
        .filter(|input| version.reads(*input) || version.groups_unknowns_by(*input))
        .collect();
    let applies = version.applies.as_ref().map(|applies| applies.program());
    for program in version.program().into_iter().chain(applies) {
        let tree = &program.tree;
        inputs.extend(tree.columns_used());
        let looked_at = tree.look_backs.iter().flat_map(|look_back| look_back.names(&tree.formula, schema));
        inputs.extend(looked_at.filter_map(|name| schema.input(name)));
    }
    inputs.retain(|input| *input < schema.inputs.len());
    inputs
}
