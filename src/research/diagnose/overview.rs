//! Where most values miss, the formula is at fault: what its errors have in common.

use crate::columns::{InputColumn, Unfit, input_columns, values_seen};
use crate::draft::Draft;
use crate::edits::Edited;
use crate::quantile;
use crate::study::Study;
use engine::base::progress::Progress;
use engine::schema::Cell;
use engine::schema::Role;
use project::plan::Subject;

/// An edit is told if it leaves at least this share of the values exact.
const MENDED_SHARE: f64 = 0.9;
/// A column is told if it accounts for this share of the errors' order, and this many times what luck would.
const EXPLAINED_SHARE: f64 = 0.2;
const TIMES_LUCK: f64 = 12.0;

#[derive(Default)]
pub struct Overview {
    /// An output, an input that the formula ignores, and the share of the errors' order that it accounts for.
    pub ignored: Vec<(String, String, f64)>,
    pub mend: Option<Mend>,
    pub ratios: Vec<Ratios>,
    pub constant_inputs: Vec<String>,
}

pub struct Mend {
    pub before: String,
    pub after: String,
    pub exact: u64,
}

/// The median of seen over predicted, for each value of a choice.
pub struct Ratios {
    pub output: String,
    pub input: String,
    pub medians: Vec<(Cell, f64)>,
}

/// For each value, how many are below it less how many are above.
fn centred_ranks(values: Vec<f64>) -> Vec<f64> {
    let mut sorted = values.clone();
    sorted.sort_by(f64::total_cmp);
    let rank =
        |value: &f64| sorted.partition_point(|own| own < value) + sorted.partition_point(|own| own <= value);
    values.iter().map(|value| rank(value) as f64 - sorted.len() as f64).collect()
}

/// Spearman's correlation squared, or for a choice the Kruskal-Wallis share. None where it may be luck.
fn share_explained(column: &InputColumn, errors: &[f64]) -> Option<f64> {
    let pairs =
        column.values.iter().zip(errors).filter(|(value, error)| value.is_finite() && error.is_finite());
    let (values, errors): (Vec<f64>, Vec<f64>) = pairs.unzip();
    let (ranks, count) = (centred_ranks(errors), values.len() as f64);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let along = |direction: Vec<f64>| dot(&direction, &ranks).powi(2) / dot(&direction, &direction).max(1e-9);
    let explained = match column.choices.len() {
        0 => along(centred_ranks(values)),
        choices => (0..choices)
            .map(|choice| along(values.iter().map(|own| f64::from(*own == choice as f64)).collect()))
            .sum(),
    };
    let share = explained / dot(&ranks, &ranks);
    (share >= EXPLAINED_SHARE
        && share * count >= TIMES_LUCK + 2.0 * column.choices.len().saturating_sub(2) as f64)
        .then_some(share)
}

fn medians(column: &InputColumn, ratios: &[f64]) -> Vec<(Cell, f64)> {
    let median = |(index, choice): (usize, &Cell)| {
        let own = column
            .values
            .iter()
            .zip(ratios)
            .filter(|(value, ratio)| **value == index as f64 && ratio.is_finite());
        let own: Vec<f64> = own.map(|(_, ratio)| *ratio).collect();
        (!own.is_empty()).then(|| (choice.clone(), quantile(&own, 0.5)))
    };
    column.choices.iter().enumerate().filter_map(median).collect()
}

/// None for a version that is no formula.
pub fn overview(subject: &Subject, progress: &Progress) -> Option<Overview> {
    let (schema, compiled) = (subject.schema(), subject.versions.first()?.compiled()?);
    let (study, draft) =
        (Study::load(subject, true, &mut Default::default()).ok()?, Draft::of(compiled, "table"));
    let start = Edited { marks: draft.marks(subject, &study).ok()?, draft };
    let (columns, used) =
        (input_columns(schema, &study), compiled.program.tree.columns_used().collect::<Vec<_>>());
    let mut overview = Overview::default();
    for (index, output) in schema.output_names().enumerate() {
        let (seen, predicted) = (values_seen(&study, index), start.marks.predictions(&study, index));
        let against = |compare: fn(f64, f64) -> f64| {
            seen.iter().zip(&predicted).map(|(a, b)| compare(*a, *b)).collect::<Vec<_>>()
        };
        let (differences, ratios) = (against(|a, b| a - b), against(|a, b| a / b));
        for column in
            columns.iter().flatten().filter(|column| schema.inputs[column.input].role != Role::Unknown)
        {
            let (output, input) = (output.to_owned(), schema.inputs[column.input].name.clone());
            let share = [&differences, &ratios]
                .into_iter()
                .filter_map(|errors| share_explained(column, errors))
                .reduce(f64::max);
            overview.ignored.extend(
                share
                    .filter(|_| !used.contains(&column.input))
                    .map(|share| (output.clone(), input.clone(), share)),
            );
            let medians = medians(column, &ratios);
            if share.is_some() && medians.len() > 1 {
                overview.ratios.push(Ratios { output, input, medians });
            }
        }
    }
    let constant = schema
        .inputs
        .iter()
        .zip(&columns)
        .filter(|(input, column)| !input.role.is_derived() && matches!(column, Err(Unfit::NeverVaries)));
    overview.constant_inputs = constant.map(|(input, _)| input.name.clone()).collect();
    let mended =
        start.improved(subject, &study, progress).filter(|own| own.marks.exact_share() >= MENDED_SHARE);
    overview.mend = mended.map(|own| Mend {
        before: start.draft.text,
        after: own.draft.text,
        exact: own.marks.counts.exact,
    });
    Some(overview)
}
