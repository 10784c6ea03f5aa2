//! Which reading to record next: one that tells versions apart, or reaches what none has reached.

use super::coverage::{Part, parts, reached};
use super::explain::events;
use super::neighbours::{Seen, Spot, reading_distance};
use super::possible::{Oracle, applicable};
use super::study::Study;
use super::{Assignments, Feature, Possible};
use crate::base::problem::{Problem, Problems};
use crate::check::Subject;
use crate::number::{Number, Steps};
use crate::readings::{BATCH_ROWS, Column};
use crate::schema::{Cell, Choices, Schema};
use crate::versions::Contender;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A space up to this size is tried whole.
const WHOLE_SPACE: u64 = 1_000_000;
const SAMPLED: usize = 60_000;
/// Tracing is slower than predicting.
const TRACED: usize = 12_000;
const SEEDS: usize = 200;
const SHORTLIST: usize = 2000;
/// What a number is tried at where nothing says what it may be.
const GUESSED_RANGE: i64 = 200;

pub(crate) struct Suggestion {
    pub inputs: Vec<Cell>,
    /// By version, then output.
    pub predictions: Vec<Vec<Possible>>,
    /// What it would exercise for the first time.
    pub reaches: Vec<Feature>,
}

pub(crate) struct Suggestions {
    pub versions: Vec<String>,
    pub readings: Vec<Suggestion>,
    pub tried: u64,
    pub tried_all: bool,
    /// Pairs of versions that nothing tried tells apart.
    pub inseparable: Vec<(String, String)>,
    /// With one version: how many parts are unexercised, and those that nothing tried reaches.
    pub unexercised: usize,
    pub unreached: Vec<Feature>,
}

/// The readings to try.
struct Space<'a> {
    schema: &'a Schema,
    assignments: &'a Assignments,
    recorded: Vec<Vec<Cell>>,
    /// For each input, its values where they can be counted.
    domains: Vec<Option<Choices>>,
    /// None where every combination of the domains is tried.
    sample: Option<Vec<Vec<Cell>>>,
}

impl<'a> Space<'a> {
    fn new(
        schema: &'a Schema,
        assignments: &'a Assignments,
        versions: &[&Contender],
        recorded: Vec<Vec<Cell>>,
        whole: u64,
        sampled: usize,
    ) -> Result<Self, Problem> {
        let blank = assignments.reading(&Choices::combination(&assignments.range_choices(), 0))?;
        let reads = |version: &&Contender, input| {
            let conditions = version.applies.iter().map(|applies| applies.program());
            version.compiled().is_none_or(|own| {
                conditions
                    .chain([&own.program])
                    .any(|program| program.block.arguments().any(|own| own == input))
            })
        };
        let domain = |(input, field): (usize, &crate::schema::Field)| match &assignments.given[input] {
            Some(given) => Some(given.clone()),
            None if versions.iter().any(|version| reads(version, input)) => field.declared(),
            None => Some(Choices::Listed(vec![
                recorded.first().filter(|_| field.when_blank().is_none()).unwrap_or(&blank)[input].clone(),
            ])),
        };
        let domains: Vec<Option<Choices>> = schema.inputs.iter().enumerate().map(domain).collect();
        let is_small = domains
            .iter()
            .cloned()
            .collect::<Option<Vec<_>>>()
            .is_some_and(|all| Choices::combinations(&all) <= whole);
        let mut space = Self { schema, assignments, recorded, domains, sample: None };
        space.sample = (!is_small).then(|| space.draw_sample(&blank, sampled));
        Ok(space)
    }

    /// Recorded readings, then those one edit away, and then ever further ones.
    fn draw_sample(&self, blank: &[Cell], size: usize) -> Vec<Vec<Cell>> {
        let (mut random, seen) = (fastrand::Rng::with_seed(1), Seen::of(self.recorded.iter()));
        let any_value = |input: usize, random: &mut fastrand::Rng| {
            let field = &self.schema.inputs[input];
            let guess = || {
                Steps::new(
                    field.min.as_ref().unwrap_or(&Number::ONE),
                    &field
                        .max
                        .clone()
                        .unwrap_or(&field.min.clone().unwrap_or(Number::ZERO) + &GUESSED_RANGE.into()),
                    &Number::ONE,
                )
            };
            let domain = self.domains[input].clone().or_else(|| {
                guess().filter(|steps| field.kind.is_numeric() && steps.count > 0).map(Choices::Steps)
            });
            domain
                .map(|domain| domain.nth(random.u64(..domain.count())))
                .or_else(|| Some(random.choice(&self.recorded)?[input].clone()))
                .unwrap_or(blank[input].clone())
        };
        let settle = |mut reading: Vec<Cell>, random: &mut fastrand::Rng| {
            for (input, cell) in reading.iter_mut().enumerate() {
                let is_outside = self.assignments.given[input]
                    .as_ref()
                    .is_some_and(|given| given.position(cell).is_none());
                if is_outside
                    || cell.is_hidden()
                    || (*cell == Cell::Blank && self.schema.inputs[input].when_blank().is_none())
                {
                    *cell = any_value(input, random);
                }
            }
            reading
        };
        let seeds: Vec<Vec<Cell>> = self
            .recorded
            .iter()
            .map(Vec::as_slice)
            .chain([blank])
            .map(|seed| settle(seed.to_vec(), &mut random))
            .collect();
        let mut sample: indexmap::IndexSet<Vec<Cell>> = seeds.iter().cloned().collect();
        let free = |reading: &[Cell]| -> Vec<Spot> {
            let is_free =
                |spot: &Spot| self.domains[spot.input].as_ref().is_none_or(|domain| domain.count() > 1);
            Spot::all(reading).into_iter().filter(is_free).collect()
        };
        // Flags and choices first: they are few, and the likeliest to take another path.
        for numeric in [false, true] {
            for seed in &seeds {
                for spot in free(seed)
                    .into_iter()
                    .filter(|spot| {
                        spot.field(self.schema).kind.is_numeric() == numeric && sample.len() < size / 2
                    })
                    .collect::<Vec<_>>()
                {
                    let values = seen
                        .alternatives(spot, spot.field(self.schema), spot.get(seed), 3)
                        .into_iter()
                        .take(40);
                    sample.extend(
                        values.map(|value| settle(spot.with(seed, value), &mut random)).collect::<Vec<_>>(),
                    );
                }
            }
        }
        for round in sample.len()..size {
            let mut reading = seeds[round % seeds.len()].clone();
            for _ in 0..2 + random.usize(..1 + reading.len() * 2 * round / size) {
                let input = random.usize(..reading.len().max(1));
                let item = random
                    .choice(
                        free(&reading)
                            .into_iter()
                            .filter(|spot| spot.input == input && spot.item.is_some())
                            .collect::<Vec<_>>(),
                    )
                    .filter(|_| random.bool());
                match item.and_then(|spot| {
                    Some((
                        spot,
                        random.choice(seen.alternatives(
                            spot,
                            spot.field(self.schema),
                            spot.get(&reading),
                            30,
                        ))?,
                    ))
                }) {
                    Some((spot, value)) => reading = spot.with(&reading, value),
                    None => reading
                        .get_mut(input)
                        .into_iter()
                        .for_each(|cell| *cell = any_value(input, &mut random)),
                }
            }
            sample.insert(settle(reading, &mut random));
        }
        sample.into_iter().collect()
    }

    fn all_domains(&self) -> Vec<Choices> {
        self.domains.iter().flatten().cloned().collect()
    }

    fn count(&self) -> usize {
        self.sample.as_ref().map_or_else(|| Choices::combinations(&self.all_domains()) as usize, Vec::len)
    }

    fn batch(&self, number: usize) -> (Vec<Column>, usize) {
        let rows = number * BATCH_ROWS..self.count().min((number + 1) * BATCH_ROWS);
        let columns = match &self.sample {
            Some(sample) => Column::of_readings(&sample[rows.clone()], self.domains.len()),
            None => Column::combinations(&self.all_domains(), rows.start as u64..rows.end as u64),
        };
        (columns, rows.len())
    }

    /// How far from what has been recorded, or with nothing recorded how far from plain.
    fn strangeness(&self, reading: &[Cell]) -> f64 {
        let unusual = self
            .schema
            .inputs
            .iter()
            .zip(reading)
            .filter(|(field, cell)| field.when_blank().is_some_and(|blank| blank != **cell))
            .count();
        self.recorded
            .iter()
            .map(|recorded| reading_distance(recorded, reading))
            .reduce(f64::min)
            .unwrap_or(0.0)
            + 0.05 * unusual as f64
    }
}

/// A reading worth recording: the goals that it meets, each with how well.
struct Candidate<Goal> {
    inputs: Vec<Cell>,
    goals: Vec<(Goal, f64)>,
    strangeness: f64,
}

/// Few readings that meet every goal, and then, up to `least`, others unlike them.
fn choose<Goal: Ord + Copy>(
    mut candidates: Vec<Candidate<Goal>>,
    least: usize,
    most: usize,
) -> Vec<Candidate<Goal>> {
    let (mut chosen, mut met): (Vec<Candidate<Goal>>, _) = (Vec::new(), BTreeSet::new());
    while chosen.len() < most {
        let worth = |candidate: &Candidate<Goal>| {
            let fresh: f64 = candidate
                .goals
                .iter()
                .filter(|(goal, _)| !met.contains(goal))
                .map(|(_, strength)| strength)
                .sum();
            let repeats = chosen
                .iter()
                .filter(|other| reading_distance(&other.inputs, &candidate.inputs) < 1.0)
                .count() as f64;
            let strength = candidate.goals.iter().map(|(_, strength)| *strength).fold(0.0, f64::max);
            (fresh > 0.0, (fresh + strength) / (2.0 + candidate.strangeness + repeats))
        };
        let best = candidates
            .iter()
            .map(worth)
            .enumerate()
            .rev()
            .max_by(|a, b| a.1.0.cmp(&b.1.0).then(a.1.1.total_cmp(&b.1.1)));
        let Some((index, _)) = best.filter(|(_, (is_fresh, _))| *is_fresh || chosen.len() < least) else {
            break;
        };
        let mut candidate = candidates.remove(index);
        if least == 0 {
            candidate.goals.retain(|(goal, _)| !met.contains(goal));
        }
        met.extend(candidate.goals.iter().map(|(goal, _)| *goal));
        chosen.push(candidate);
    }
    chosen
}

/// How surely one reading would tell these predictions apart: fully where no value is in both and the
/// gap is past the tolerance.
fn separation(schema: &Schema, first: &[Possible], second: &[Possible]) -> f64 {
    let of_output =
        |(output, (first, second)): (&crate::schema::Output, (&Possible, &Possible))| match (first, second) {
            (Ok(first), Ok(second)) if first != second => {
                let shared = first.iter().filter(|value| second.binary_search(value).is_ok()).count() as f64;
                let is_clear = (&first[0] - &second[0]).abs() > output.tolerance.around(&first[0]);
                (1.0 - 2.0 * shared / (first.len() + second.len()) as f64) * if is_clear { 1.0 } else { 0.8 }
            }
            _ => 0.0,
        };
    schema.outputs.iter().zip(first.iter().zip(second)).map(of_output).fold(0.0, f64::max)
}

/// By version, then row, then output.
fn predict(
    oracles: &[(&Contender, Oracle)],
    number: usize,
    columns: &[Column],
    count: usize,
) -> Result<Vec<Vec<Vec<Possible>>>, Problem> {
    oracles
        .iter()
        .map(|(version, oracle)| {
            oracle.possible(number, columns, count, &applicable(version, columns, count))
        })
        .collect()
}

fn pairs(versions: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..versions).flat_map(|second| (0..second).map(move |first| (first, second)))
}

fn separating(
    subject: &Subject,
    versions: &[&Contender],
    space: &Space,
) -> Result<Vec<Candidate<(usize, usize)>>, Problem> {
    let batches = 0..space.count().div_ceil(BATCH_ROWS);
    let oracle = |version| {
        Ok((
            version,
            Oracle::new(version, subject.schema(), batches.clone().map(|number| Ok(space.batch(number))))?,
        ))
    };
    let oracles: Vec<_> = versions.iter().copied().map(oracle).collect::<Result<_, Problem>>()?;
    let pairs: Vec<_> = pairs(versions.len()).collect();
    let of_batch = |number| {
        let (columns, count) = space.batch(number);
        let predictions = predict(&oracles, number, &columns, count)?;
        let candidate = |row: usize| {
            let strengths = pairs.iter().map(|(a, b)| {
                ((*a, *b), separation(space.schema, &predictions[*a][row], &predictions[*b][row]))
            });
            let goals: Vec<_> = strengths.filter(|(_, strength)| *strength > 0.0).collect();
            let inputs: Vec<Cell> =
                columns.iter().filter(|_| !goals.is_empty()).map(|column| column.get(row)).collect();
            (!goals.is_empty()).then(|| Candidate { strangeness: space.strangeness(&inputs), inputs, goals })
        };
        Ok(choose((0..count).filter_map(candidate).collect(), 8, SHORTLIST))
    };
    Ok(batches
        .clone()
        .into_par_iter()
        .map(of_batch)
        .collect::<Result<Vec<_>, Problem>>()?
        .into_iter()
        .flatten()
        .collect())
}

fn reaching(
    traced: &Contender,
    version: &Contender,
    goals: &BTreeSet<Part>,
    space: &Space,
) -> Vec<Candidate<Part>> {
    let of_batch = |number| {
        let (columns, count) = space.batch(number);
        let candidate = |row: usize| {
            let inputs: Vec<Cell> = columns.iter().map(|column| column.get(row)).collect();
            let events = events(traced, &inputs, &[], |_| true);
            let has_error = events
                .iter()
                .any(|event| matches!(event.kind, crate::formula::EventKind::Step { value: Err(_), .. }));
            let goals: Vec<_> = reached(&events)
                .intersection(goals)
                .map(|part| (*part, if has_error { 0.1 } else { 1.0 }))
                .collect();
            (!goals.is_empty()).then(|| Candidate { strangeness: space.strangeness(&inputs), inputs, goals })
        };
        applicable(version, &columns, count).into_iter().filter_map(candidate).collect::<Vec<_>>()
    };
    (0..space.count().div_ceil(BATCH_ROWS))
        .into_par_iter()
        .filter(|_| !goals.is_empty())
        .flat_map_iter(of_batch)
        .collect()
}

pub(crate) fn suggest(
    subject: &Subject,
    versions: &[&Contender],
    assignments: &Assignments,
    limit: usize,
    problems: &mut Problems,
) -> Result<Suggestions, Problems> {
    let (schema, study) = (subject.schema(), Study::load(subject, false, problems)?);
    let recorded = (0..study.readings.len())
        .step_by(study.readings.len().div_ceil(SEEDS).max(1))
        .map(|reading| study.inputs(reading))
        .collect();
    let has_draws = versions
        .iter()
        .any(|version| version.compiled().is_some_and(|compiled| compiled.program.block.draws));
    let (whole, sampled) =
        if versions.len() == 1 || has_draws { (TRACED as u64, TRACED) } else { (WHOLE_SPACE, SAMPLED) };
    let space = Space::new(schema, assignments, versions, recorded, whole, sampled)?;
    let names: Vec<String> = versions.iter().map(|version| version.name.clone()).collect();
    let mut found = Suggestions {
        versions: names,
        readings: Vec::new(),
        tried: space.count() as u64,
        tried_all: space.sample.is_none(),
        inseparable: Vec::new(),
        unexercised: 0,
        unreached: Vec::new(),
    };
    let suggestion = |inputs, reaches| Suggestion { inputs, predictions: Vec::new(), reaches };
    if let [version] = versions {
        version.formula_for("suggest")?;
        let Some((traced, traces)) = study.traces(subject, version, |_, events| reached(&events))? else {
            return Ok(found);
        };
        let program = &traced.formula_for("suggest")?.program;
        let mut goals = parts(program);
        traces.iter().flatten().for_each(|part| _ = goals.remove(part));
        let candidates = reaching(&traced, version, &goals, &space);
        found.unexercised = goals.len();
        candidates.iter().flat_map(|candidate| &candidate.goals).for_each(|(part, _)| _ = goals.remove(part));
        found.unreached = goals.iter().map(|part| part.describe(program)).collect();
        let described =
            |goals: Vec<(Part, f64)>| goals.into_iter().map(|(part, _)| part.describe(program)).collect();
        found.readings = choose(candidates, 0, limit)
            .into_iter()
            .map(|chosen| suggestion(chosen.inputs, described(chosen.goals)))
            .collect();
    } else {
        let candidates = separating(subject, versions, &space)?;
        let met: BTreeSet<(usize, usize)> =
            candidates.iter().flat_map(|candidate| &candidate.goals).map(|(pair, _)| *pair).collect();
        let unmet = pairs(versions.len()).filter(|pair| !met.contains(pair));
        found.inseparable =
            unmet.map(|(a, b)| (found.versions[a].clone(), found.versions[b].clone())).collect();
        found.readings = choose(candidates, 3, limit)
            .into_iter()
            .map(|chosen| suggestion(chosen.inputs, Vec::new()))
            .collect();
    }
    let readings: Vec<Vec<Cell>> = found.readings.iter().map(|reading| reading.inputs.clone()).collect();
    let (columns, count) = (Column::of_readings(&readings, schema.inputs.len()), readings.len());
    for version in versions.iter().filter(|_| count > 0) {
        let oracle = Oracle::new(version, schema, [Ok((columns.clone(), count))].into_iter())?;
        let predictions = oracle.possible(0, &columns, count, &applicable(version, &columns, count))?;
        found.readings.iter_mut().zip(predictions).for_each(|(reading, own)| reading.predictions.push(own));
    }
    Ok(found)
}
