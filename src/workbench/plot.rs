//! The points of a plot.

use crate::graded_rows::{GradedReading, RowKey};
use crate::workspace::Workspace;
use engine::base::problem::Problems;
use engine::base::seeded::Seeded;
use engine::base::source::Source;
use engine::columns::Batch;
use engine::formula::syntax::Body;
use engine::formula::{Formula, Program};
use engine::grade::{Expression, Grade};
use engine::schema::{Cell, FieldKind, Schema};
use project::check::ListedReading;
use project::plan::{Breakdown, ReadySuite};
use research::seen_and_predicted;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use tsify::Tsify;

/// More points than this make a plot slow to draw, and no clearer.
const MOST_POINTS: usize = 1200;
/// Each step that is offered must be compiled by itself.
const MOST_STEPS: usize = 40;

#[derive(Deserialize, Tsify)]
pub struct PlotQuery {
    output: Option<String>,
}

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PlotData {
    output: String,
    /// What the points can be plotted against, or coloured by.
    axes: Vec<Axis>,
    points: Vec<Point>,
    /// How many readings have this output. If there are more than the points, those are a sample.
    readings: usize,
    /// Whether the formula reads a list, which is no axis but can change a prediction.
    reads_list: bool,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Axis {
    name: String,
    is_step: bool,
    /// Whether the formula reads it. A step is not counted.
    is_read: bool,
    /// One for each point.
    values: Vec<Option<AxisValue>>,
}

#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum AxisValue {
    Number(f64),
    Text(String),
}

#[derive(Serialize, Tsify)]
pub struct Point {
    key: RowKey,
    /// A bound such as `>=212` has none.
    seen: Option<AxisValue>,
    grade: Option<&'static str>,
    /// For a random value, this is the mean.
    predicted: Option<f64>,
    /// The least and the most that a random value can be.
    range: Option<(f64, f64)>,
    /// As "off by" in a report.
    error: Option<f64>,
    ratio: Option<f64>,
}

impl Workspace {
    pub(crate) fn plot(&self, query: &PlotQuery) -> PlotData {
        let Some(suite) = self.suite() else { return PlotData::default() };
        let schema = suite.schema();
        let output =
            schema.output_names().position(|name| Some(name) == query.output.as_deref()).unwrap_or(0);
        let is_numeric = schema.outputs[output].field.kind.is_numeric();
        let graded = self.rows();
        let has_output = |reading: &&GradedReading| {
            reading.grade != Some(Grade::Skipped)
                && !graded.batches[reading.batch].1.observed()[output].is_blank(reading.row)
        };
        let readings: Vec<&GradedReading> = graded.readings.iter().filter(has_output).collect();

        let has_formula = !suite.versions.is_empty() && !self.is_version_blank();
        let compiled = if has_formula { suite.versions[0].compiled() } else { None };
        let sources = axis_sources(schema, compiled.map(|compiled| &compiled.program));
        let mut plot = PlotData {
            output: schema.outputs[output].field.name.clone(),
            axes: sources.iter().map(|source| empty_axis(suite, source)).collect(),
            points: Vec::new(),
            readings: readings.len(),
            reads_list: (0..schema.inputs.len()).any(|input| is_list(schema, input) && is_read(suite, input)),
        };
        for (batch, sampled) in by_batch(sample(readings)) {
            let (set, whole) = &graded.batches[batch];
            let batch = whole.select(&Vec::from_iter(sampled.iter().map(|reading| reading.row)));
            let grades =
                has_formula.then(|| suite.grade_batch_under(suite.solutions(), 0, &batch).ok()?).flatten();
            let filled: Batch = grades
                .as_ref()
                .map_or_else(|| batch.clone(), |grades| Batch::clone(&grades.solved.filled(&batch)));
            for (axis, source) in plot.axes.iter_mut().zip(&sources) {
                axis.values.extend(source.values(&filled).iter().map(AxisValue::of));
            }
            let means =
                grades.as_ref().map(|grades| seen_and_predicted(schema, &suite.versions[0], &batch, grades));
            for (row, reading) in sampled.iter().enumerate() {
                let listed = grades
                    .as_ref()
                    .map(|grades| ListedReading::without_hidden_values(schema, set, &batch, grades, row));
                let value =
                    listed.iter().flat_map(|listed| &listed.values).find(|value| value.name == plot.output);
                let mean = means.as_ref().map(|means| means[output][row]);
                let ends = if is_numeric { value.and_then(|value| value.ends()) } else { None };
                plot.points.push(Point {
                    key: reading.key.clone(),
                    seen: AxisValue::of(&batch.observed()[output].get(row)),
                    grade: value.map(|value| value.grade.name()),
                    predicted: mean.map(|mean| mean.predicted).filter(|mean| mean.is_finite()),
                    range: ends
                        .filter(|[least, most]| least != most)
                        .map(|[least, most]| (least.to_f64(), most.to_f64())),
                    error: value.and_then(|value| Some(value.difference.as_ref()?.to_f64())),
                    ratio: mean.and_then(|mean| mean.ratio()),
                });
            }
        }
        plot
    }
}

impl AxisValue {
    fn of(cell: &Cell) -> Option<Self> {
        match cell {
            Cell::Bool(flag) => Some(Self::Text(if *flag { "yes" } else { "no" }.to_owned())),
            Cell::Text(text) => Some(Self::Text(text.to_string())),
            _ => cell.number().map(|number| Self::Number(number.to_f64())),
        }
    }
}

/// The inputs that hold one value, and then the formula's steps that come before any draw.
fn axis_sources(schema: &Schema, program: Option<&Program>) -> Vec<Breakdown> {
    let mut sources: Vec<Breakdown> =
        (0..schema.inputs.len()).filter(|input| !is_list(schema, *input)).map(Breakdown::Input).collect();
    let Some(formula) = program.map(Program::formula) else { return sources };
    let is_step = |name: &&String| {
        matches!(formula.definitions[*name].body, Body::Step(_))
            && schema.fields().all(|field| field.name != **name)
    };
    for name in formula.definitions.keys().filter(is_step).take(MOST_STEPS) {
        let with_step = Formula::clone(formula).with_condition(Arc::new(Source::new("step", name)));
        if let Ok(expression) =
            with_step.map_err(Problems::from).and_then(|formula| Expression::new(formula, schema))
        {
            sources.push(Breakdown::Expression { text: name.clone(), expression: Box::new(expression) });
        }
    }
    sources
}

fn is_list(schema: &Schema, input: usize) -> bool {
    matches!(schema.inputs[input].kind, FieldKind::List(_))
}

fn is_read(suite: &ReadySuite, input: usize) -> bool {
    suite.versions.iter().any(|version| version.reads(input))
}

fn empty_axis(suite: &ReadySuite, source: &Breakdown) -> Axis {
    Axis {
        name: source.name(suite.schema()),
        is_step: matches!(source, Breakdown::Expression { .. }),
        is_read: matches!(source, Breakdown::Input(input) if is_read(suite, *input)),
        values: Vec::new(),
    }
}

/// Misses get at least half of the room, so that rare ones are all there. The rest is the same for any formula.
fn sample(mut readings: Vec<&GradedReading>) -> Vec<&GradedReading> {
    if readings.len() <= MOST_POINTS {
        return readings;
    }
    Seeded::new(0).shuffle(&mut readings);
    let is_miss = |reading: &&GradedReading| reading.grade.is_some_and(Grade::is_miss);
    let (first_half, rest) = readings.split_at(MOST_POINTS / 2);
    let misses_first =
        rest.iter().copied().filter(is_miss).chain(rest.iter().copied().filter(|reading| !is_miss(reading)));
    first_half.iter().copied().chain(misses_first).take(MOST_POINTS).collect()
}

/// The readings of each batch, in their order there.
fn by_batch(mut readings: Vec<&GradedReading>) -> BTreeMap<usize, Vec<&GradedReading>> {
    readings.sort_by_key(|reading| reading.row);
    let mut by_batch: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for reading in readings {
        by_batch.entry(reading.batch).or_default().push(reading);
    }
    by_batch
}
