//! Parts of an output's predicted span in which no value was ever seen, such as its highest tenth.
//!
//! A reading's possible values are laid out in order along a line from 0 to 1, each as wide as it is likely. Readings
//! with different inputs can then be laid over each other, and each covers the stretch of the value that it saw.

use crate::study::Study;
use engine::base::problem::Place;
use engine::columns::Column;
use engine::formula::{Outcomes, Runs};
use engine::grade::{CompiledFormula, Target};
use engine::number::Number;
use engine::odds::Distribution;

/// A gap is reported only if luck would leave one as wide less often than this.
const GREATEST_CHANCE_BY_LUCK: f64 = 0.001;
/// A narrower gap comes only from the error of floats.
const NARROWEST_GAP: f64 = 1e-9;
const MOST_GAPS: usize = 3;
const FEWEST_POSSIBLE_VALUES: u64 = 3;

pub struct Unseen {
    pub output: String,
    /// Where the gap starts and ends, on the line from 0 to 1.
    pub span: [f64; 2],
    /// How many values were seen, all of them outside the gap.
    pub values_seen: u64,
    /// One reading, with the least and the greatest of its possible values that lie in the gap.
    pub example: Option<(Place, [Number; 2])>,
}

/// A part of the line from 0 to 1.
#[derive(Clone, Copy)]
struct Stretch {
    from: f64,
    to: f64,
}

impl Stretch {
    fn width(self) -> f64 {
        self.to - self.from
    }
}

/// What the readings cover of one output's line.
#[derive(Clone, Default)]
struct Coverage {
    /// A stretch for each reading.
    stretches: Vec<Stretch>,
    /// How many values were seen. A reading may have been seen many times.
    values_seen: u64,
    first_reading: Option<usize>,
}

impl Coverage {
    /// The widest few gaps that luck does not explain, from low to high.
    fn gaps(&self) -> Vec<Stretch> {
        let mut stretches = self.stretches.clone();
        stretches.sort_by(|a, b| a.from.total_cmp(&b.from));
        stretches.push(Stretch { from: 1.0, to: 1.0 });
        // There could be a gap before each stretch, and luck has that many tries at leaving one.
        let tries = stretches.len() as f64;
        let chance_by_luck = |gap: Stretch| tries * libm::pow(1.0 - gap.width(), self.values_seen as f64);
        let mut gaps = Vec::new();
        let mut covered_to = 0.0_f64;
        for stretch in stretches {
            let gap = Stretch { from: covered_to, to: stretch.from };
            if gap.width() > NARROWEST_GAP && chance_by_luck(gap) < GREATEST_CHANCE_BY_LUCK {
                gaps.push(gap);
            }
            covered_to = covered_to.max(stretch.to);
        }
        gaps.sort_by(|a, b| b.width().total_cmp(&a.width()));
        gaps.truncate(MOST_GAPS);
        gaps.sort_by(|a, b| a.from.total_cmp(&b.from));
        gaps
    }
}

pub(super) fn unseen_spans(compiled: &CompiledFormula, study: &Study) -> Vec<Unseen> {
    let mut spans = Vec::new();
    for (output, coverage) in coverage_by_output(compiled, study).into_iter().enumerate() {
        for gap in coverage.gaps() {
            let example_in = |reading: usize| {
                let ends = ends_within(gap, &distribution_of(compiled, study, reading, output))?;
                Some((study.place(reading), ends))
            };
            spans.push(Unseen {
                output: compiled.program.schema().outputs[output].field.name.clone(),
                span: [gap.from, gap.to],
                values_seen: coverage.values_seen,
                example: coverage.first_reading.and_then(example_in),
            });
        }
    }
    spans
}

fn coverage_by_output(compiled: &CompiledFormula, study: &Study) -> Vec<Coverage> {
    let mut by_output = vec![Coverage::default(); compiled.results.len()];
    let mut distribution = Distribution::default();
    let mut earlier_readings = 0;
    for (_, batch) in &study.batches {
        let mut add_outcomes = |outcomes: Outcomes| {
            let Ok(parts) = &outcomes.parts else { return false };
            for (index, row) in outcomes.rows.iter().enumerate() {
                for (output, coverage) in by_output.iter_mut().enumerate() {
                    distribution.fill(&[(parts, index)], output);
                    if let Some(target) =
                        Target::new(&batch.observed()[output].get(*row), compiled.program.model)
                        && let Some(stretch) = stretch_of(&target, &distribution)
                    {
                        coverage.stretches.push(stretch);
                        coverage.values_seen += batch.times(*row);
                        coverage.first_reading.get_or_insert(earlier_readings + row);
                    }
                }
            }
            true
        };
        compiled.outcomes(
            batch.inputs(),
            batch.len(),
            &batch.rows_without_hidden_inputs(),
            Runs::Open,
            &mut add_outcomes,
        );
        earlier_readings += batch.len();
    }
    by_output
}

/// The stretch of the possible values that fit what was seen. That is one value, unless only a bound was seen.
fn stretch_of(target: &Target, distribution: &Distribution) -> Option<Stretch> {
    if distribution.count() < FEWEST_POSSIBLE_VALUES || distribution.is_successes() || target.is_text {
        return None;
    }
    let between = |lowest: i64, highest: i64| {
        let [chance_below, _] = distribution.chances_below_and_above(lowest);
        let [_, chance_above] = distribution.chances_below_and_above(highest);
        Stretch { from: chance_below, to: 1.0 - chance_above }
    };
    if let Some(value) = target.value() {
        let code = distribution.code_of(value)?;
        return Some(between(code, code));
    }
    let fitting_values = distribution.values().filter(|(value, _)| target.is_hit_by(value));
    let mut codes = fitting_values.filter_map(|(value, _)| distribution.code_of(&value));
    let lowest = codes.next()?;
    Some(between(lowest, codes.last().unwrap_or(lowest)))
}

fn distribution_of(compiled: &CompiledFormula, study: &Study, reading: usize, output: usize) -> Distribution {
    let mut distribution = Distribution::default();
    compiled.outcomes(&Column::of_reading(&study.inputs(reading)), 1, &[0], Runs::Open, &mut |outcomes| {
        if let Ok(parts) = &outcomes.parts {
            distribution.fill(&[(parts, 0)], output);
        }
        true
    });
    distribution
}

/// The least and the greatest of the values whose middles lie in the gap.
fn ends_within(gap: Stretch, distribution: &Distribution) -> Option<[Number; 2]> {
    let mut chance_below = 0.0;
    let mut within = Vec::new();
    for (value, chance) in distribution.values() {
        let middle = chance_below + chance / 2.0;
        if (gap.from..=gap.to).contains(&middle) {
            within.push(value);
        }
        chance_below += chance;
    }
    Some([within.first()?.clone(), within.last()?.clone()])
}
