//! What `discover` is asked to do.

use crate::search::{SearchSettings, Work};
use engine::base::names::suggestion;
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use engine::schema::{Field, Schema};

/// The simple operations that the search for one output may take by default. That is some twenty seconds on two cores.
const DEFAULT_EFFORT: u64 = 90_000_000_000;
/// About what it takes to fit one shape. This only sizes the progress bar.
const EFFORT_PER_SHAPE: u64 = 500_000;

pub struct DiscoverSettings {
    /// The outputs to find formulas for. Empty for all.
    pub outputs: Vec<String>,
    /// The inputs that may be brought into them. Empty for all.
    pub inputs: Vec<String>,
    /// Whether to ignore the current formula.
    pub is_fresh: bool,
    /// About how many formulas to try for each output.
    pub budget: Option<u64>,
    pub seed: u64,
    /// The share of the readings to keep from the search.
    pub holdout: Option<f64>,
    /// What copies of tables are named after.
    pub stem: String,
    /// How many misses to list.
    pub listed: usize,
}

impl DiscoverSettings {
    pub(super) fn chosen_outputs(&self, schema: &Schema) -> Result<Vec<usize>, Problem> {
        let fields: Vec<&Field> = schema.outputs.iter().map(|output| &output.field).collect();
        chosen_fields("output", &self.outputs, &fields)
    }

    pub(super) fn chosen_inputs(&self, schema: &Schema) -> Result<Vec<usize>, Problem> {
        // Unknowns and look backs are no columns. They come last, so leaving them out changes no index.
        let fields: Vec<&Field> = schema.inputs.iter().filter(|input| !input.role.is_derived()).collect();
        chosen_fields("input", &self.inputs, &fields)
    }

    pub(super) fn for_search(&self, may_start_afresh: bool) -> SearchSettings {
        let limit = self.budget.map_or(Work::up_to_effort(DEFAULT_EFFORT), Work::up_to_shapes);
        SearchSettings { limit, seed: self.seed, holdout: self.holdout, may_start_afresh }
    }

    pub(super) fn expected_effort_per_output(&self) -> u64 {
        self.budget.map_or(DEFAULT_EFFORT, |shapes| shapes.saturating_mul(EFFORT_PER_SHAPE))
    }
}

/// The indices of the fields that have these names, or of them all if there are no names.
fn chosen_fields(kind: &str, names: &[String], fields: &[&Field]) -> Result<Vec<usize>, Problem> {
    if names.is_empty() {
        return Ok((0..fields.len()).collect());
    }
    let index_of = |name: &String| {
        fields.iter().position(|field| field.is_called(name)).ok_or_else(|| {
            let problem = Problem::new(format!("--{kind}s: there is no {kind} {}", quoted(name.trim())));
            problem.maybe_help(suggestion(name, fields.iter().map(|field| field.name.as_str())))
        })
    };
    names.iter().map(index_of).collect()
}
