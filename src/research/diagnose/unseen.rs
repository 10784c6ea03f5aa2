//! Parts of the predicted span in which no value was seen. Each reading's values are laid out from 0 to 1,
//! each as wide as it is likely, so that readings with other inputs can be laid over each other.

use crate::study::Study;
use engine::base::problem::Place;
use engine::columns::Column;
use engine::formula::Runs;
use engine::grade::{Compiled, Target};
use engine::number::Number;
use engine::odds::Distribution;

/// A gap is told if one as wide would come by luck less often than this.
const LUCK: f64 = 0.001;
const GAPS: usize = 3;

pub struct Unseen {
    pub output: String,
    /// From 0 to 1.
    pub span: [f64; 2],
    /// How many values were seen elsewhere.
    pub values: u64,
    /// A reading, and the least and the most of its values that lie there.
    pub example: Option<(Place, [Number; 2])>,
}

/// One value seen: its stretch, and how many times it was seen.
struct Covered {
    span: [f64; 2],
    times: u64,
    reading: usize,
}

pub(super) fn unseen(compiled: &Compiled, study: &Study) -> Vec<Unseen> {
    let mut all = Vec::new();
    for (output, covered) in covered(compiled, study).into_iter().enumerate() {
        let (values, first) =
            (covered.iter().map(|own| own.times).sum(), covered.first().map(|own| own.reading));
        for span in gaps(covered, values) {
            let example = first.and_then(|reading| {
                Some((study.place(reading), values_within(compiled, study, (reading, output), span)?))
            });
            all.push(Unseen {
                output: compiled.program.schema().outputs[output].field.name.clone(),
                span,
                values,
                example,
            });
        }
    }
    all
}

/// For each output.
fn covered(compiled: &Compiled, study: &Study) -> Vec<Vec<Covered>> {
    let mut all: Vec<Vec<Covered>> = compiled.results.iter().map(|_| Vec::new()).collect();
    let (mut distribution, mut first) = (Distribution::default(), 0);
    for (_, batch) in &study.batches {
        compiled.outcomes(
            batch.inputs(),
            batch.len(),
            &batch.rows_hiding_nothing(),
            Runs::Open,
            &mut |outcomes| {
                let Ok(parts) = &outcomes.parts else { return false };
                for (index, row) in outcomes.rows.iter().enumerate() {
                    for (output, covered) in all.iter_mut().enumerate() {
                        distribution.fill(&[(parts, index)], output);
                        let target = Target::new(&batch.observed()[output].get(*row), compiled.program.model);
                        if let Some(span) = target.and_then(|target| span_of(&distribution, &target)) {
                            covered.push(Covered { span, times: batch.times(*row), reading: first + row });
                        }
                    }
                }
                true
            },
        );
        first += batch.len();
    }
    all
}

/// The stretch of the values that are exact: one value, or all within a bound.
fn span_of(distribution: &Distribution, target: &Target) -> Option<[f64; 2]> {
    if distribution.count() <= 2 || distribution.is_successes() || target.is_text {
        return None;
    }
    let [first, last] = match target.value() {
        Some(value) => [distribution.code_of(value)?; 2],
        None => {
            let mut exact = distribution
                .values()
                .filter(|(value, _)| target.holds(value))
                .filter_map(|(value, _)| distribution.code_of(&value));
            let first = exact.next()?;
            [first, exact.last().unwrap_or(first)]
        }
    };
    Some([distribution.beyond(first)[0], 1.0 - distribution.beyond(last)[1]])
}

/// The widest few, in order.
fn gaps(mut covered: Vec<Covered>, values: u64) -> Vec<[f64; 2]> {
    covered.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
    let (mut gaps, mut reached) = (Vec::new(), 0.0_f64);
    for [from, to] in covered.iter().map(|own| own.span).chain([[1.0, 1.0]]) {
        let width = from - reached;
        if width > 1e-9 && (covered.len() + 1) as f64 * libm::pow(1.0 - width, values as f64) < LUCK {
            gaps.push([reached, from]);
        }
        reached = reached.max(to);
    }
    gaps.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
    gaps.truncate(GAPS);
    gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
    gaps
}

fn values_within(
    compiled: &Compiled,
    study: &Study,
    (reading, output): (usize, usize),
    [from, to]: [f64; 2],
) -> Option<[Number; 2]> {
    let mut distribution = Distribution::default();
    compiled.outcomes(&Column::of_reading(&study.inputs(reading)), 1, &[0], Runs::Open, &mut |outcomes| {
        if let Ok(parts) = &outcomes.parts {
            distribution.fill(&[(parts, 0)], output);
        }
        true
    });
    let (mut below, mut within) = (0.0, Vec::new());
    for (value, chance) in distribution.values() {
        within.extend((from..=to).contains(&(below + chance / 2.0)).then_some(value));
        below += chance;
    }
    Some([within.first()?.clone(), within.last()?.clone()])
}
