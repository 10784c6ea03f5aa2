//! Where most values miss, the formula is at fault. This finds which inputs its errors follow, and whether one edit
//! would put it right.

use crate::columns::{InputColumn, Unfit, input_columns, values_seen};
use crate::draft::Draft;
use crate::edits::Edited;
use crate::quantile;
use crate::study::Study;
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::schema::{Cell, Role};
use project::plan::ReadySuite;

/// A column with more different texts than this explains any errors, and its ratios would fill the screen.
const MOST_CHOICES: usize = 24;
/// An edit of the formula is reported only if it makes at least this share of the values exact.
const LEAST_EXACT_SHARE: f64 = 0.9;
/// An input is reported only if it explains at least this share of how the errors' ranks vary.
const LEAST_EXPLAINED_SHARE: f64 = 0.2;
/// By luck alone, the share times the number of readings is about 1. It must be at least this.
const LEAST_TIMES_LUCK: f64 = 12.0;
/// Luck explains more of a choice with many values, so each value after the second raises that bar by this.
const LUCK_PER_FURTHER_CHOICE: f64 = 2.0;
/// This keeps an input that never varies from causing a division by zero.
const LEAST_SQUARED_LENGTH: f64 = 1e-9;

#[derive(Default)]
pub struct Overview {
    /// Each entry is an output, an input that the formula ignores, and the share of the errors that it explains.
    pub ignored: Vec<(String, String, f64)>,
    pub edit: Option<FormulaEdit>,
    pub ratios: Vec<MedianRatios>,
    /// The inputs that are the same in every reading.
    pub constant_inputs: Vec<String>,
}

/// One edit that makes nearly every value exact.
pub struct FormulaEdit {
    /// The formula's whole text, before and after the edit.
    pub before: String,
    pub after: String,
    /// How many values are exact after it.
    pub exact: u64,
}

/// For each value of an input that is a choice, the median of what was seen divided by what was predicted.
pub struct MedianRatios {
    pub output: String,
    pub input: String,
    pub medians: Vec<(Cell, f64)>,
}

/// For each value, how many values are below it minus how many are above.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank_of = |value: &f64| {
        let below = sorted.partition_point(|smaller| smaller < value);
        let above = sorted.len() - sorted.partition_point(|not_larger| not_larger <= value);
        below as f64 - above as f64
    };
    values.iter().map(rank_of).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The share of the variation in the errors' ranks that an input explains. For a number it is Spearman's correlation
/// squared, and for a choice it comes from the Kruskal-Wallis test. None if it is small, or may be luck.
fn share_explained(column: &InputColumn, errors: &[f64]) -> Option<f64> {
    let pairs = column.values.iter().zip(errors);
    let (values, errors): (Vec<f64>, Vec<f64>) =
        pairs.filter(|(value, error)| value.is_finite() && error.is_finite()).unzip();
    let ranks = centred_ranks(&errors);
    let explained_by = |direction: &[f64]| {
        dot(direction, &ranks).powi(2) / dot(direction, direction).max(LEAST_SQUARED_LENGTH)
    };
    let explained_by_choice = |choice: usize| {
        let has_choice: Vec<f64> = values.iter().map(|value| f64::from(*value == choice as f64)).collect();
        explained_by(&has_choice)
    };
    let explained = if column.choices.is_empty() {
        explained_by(&centred_ranks(&values))
    } else {
        (0..column.choices.len()).map(explained_by_choice).sum()
    };
    let share = explained / dot(&ranks, &ranks);
    let further_choices = column.choices.len().saturating_sub(2);
    let is_beyond_luck =
        share * values.len() as f64 >= LEAST_TIMES_LUCK + LUCK_PER_FURTHER_CHOICE * further_choices as f64;
    (share >= LEAST_EXPLAINED_SHARE && is_beyond_luck).then_some(share)
}

/// The median ratio for each choice that some reading has.
fn medians_by_choice(column: &InputColumn, ratios: &[f64]) -> Vec<(Cell, f64)> {
    let mut medians = Vec::new();
    for (index, choice) in column.choices.iter().enumerate() {
        let readings = column.values.iter().zip(ratios);
        let with_choice = readings.filter(|(value, ratio)| **value == index as f64 && ratio.is_finite());
        let ratios: Vec<f64> = with_choice.map(|(_, ratio)| *ratio).collect();
        if !ratios.is_empty() {
            medians.push((choice.clone(), quantile(&ratios, 0.5)));
        }
    }
    medians
}

/// The errors of one output in each reading, measured in two ways. An input may explain either.
struct OutputErrors {
    /// What was seen minus what was predicted.
    differences: Vec<f64>,
    /// What was seen divided by what was predicted.
    ratios: Vec<f64>,
}

impl OutputErrors {
    fn new(seen: &[f64], predicted: &[f64]) -> Self {
        Self {
            differences: seen.iter().zip(predicted).map(|(seen, predicted)| seen - predicted).collect(),
            ratios: seen.iter().zip(predicted).map(|(seen, predicted)| seen / predicted).collect(),
        }
    }

    fn share_explained_by(&self, column: &InputColumn) -> Option<f64> {
        let shares = [share_explained(column, &self.differences), share_explained(column, &self.ratios)];
        shares.into_iter().flatten().reduce(f64::max)
    }
}

/// None for a version that is not a formula.
pub fn overview(suite: &ReadySuite, progress: &Progress) -> Option<Overview> {
    let schema = suite.schema();
    let compiled = suite.versions.first()?.compiled()?;
    let study = Study::load(suite, true, &mut Problems::default()).ok()?;
    let draft = Draft::of(compiled, "table");
    let original = Edited { marks: draft.marks(suite, &study).ok()?, draft };
    let columns = input_columns(schema, &study);
    let inputs_used: Vec<usize> = compiled.program.tree.columns_used().collect();

    let mut overview = Overview::default();
    for (index, output) in schema.output_names().enumerate() {
        let errors =
            OutputErrors::new(&values_seen(&study, index), &original.marks.predictions(&study, index));
        for column in columns.iter().flatten() {
            let input = &schema.inputs[column.input];
            if input.role == Role::Unknown || column.choices.len() > MOST_CHOICES {
                continue;
            }
            let Some(share) = errors.share_explained_by(column) else { continue };
            if !inputs_used.contains(&column.input) {
                overview.ignored.push((output.to_owned(), input.name.clone(), share));
            }
            let medians = medians_by_choice(column, &errors.ratios);
            if medians.len() > 1 {
                overview.ratios.push(MedianRatios {
                    output: output.to_owned(),
                    input: input.name.clone(),
                    medians,
                });
            }
        }
    }
    for (input, column) in schema.inputs.iter().zip(&columns) {
        if !input.role.is_derived() && matches!(column, Err(Unfit::NeverVaries)) {
            overview.constant_inputs.push(input.name.clone());
        }
    }
    if let Some(improved) = original.improved(suite, &study, progress)
        && improved.marks.exact_share() >= LEAST_EXACT_SHARE
    {
        let exact = improved.marks.counts.exact;
        overview.edit = Some(FormulaEdit { before: original.draft.text, after: improved.draft.text, exact });
    }
    Some(overview)
}
