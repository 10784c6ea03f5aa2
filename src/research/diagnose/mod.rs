//! Is the reading at fault, or the formula?

mod conditions;
mod patterns;
mod slips;

pub(crate) use conditions::Separator;
pub(crate) use slips::Edit;

use super::Feature;
use super::coverage::{parts, reached};
use super::study::{Study, only_version};
use crate::base::problem::{Place, Problems};
use crate::check::{Listed, Subject};
use crate::grade::Counts;
use crate::schema::Cell;
use std::collections::BTreeSet;

pub(crate) struct Diagnosis {
    pub label: String,
    pub counts: Counts,
    pub readings: usize,
    pub miss_count: usize,
    /// The first misses, each with the edits that would make it exact.
    pub misses: Vec<(Listed, Vec<Edit>)>,
    pub duplicates: Vec<Vec<Place>>,
    /// Readings with the same inputs that saw different things, each with what it saw.
    pub contradictions: Vec<Vec<(Place, String)>>,
    pub separators: Vec<Separator>,
    pub patterns: Vec<String>,
    /// None for a version that is no formula.
    pub unexercised: Option<Vec<Feature>>,
}

pub(crate) fn diagnose(
    subject: &Subject,
    limit: usize,
    problems: &mut Problems,
) -> Result<Diagnosis, Problems> {
    let version = only_version(subject, "diagnose")?;
    let study = Study::load(subject, true, problems)?;
    let (mut counts, mut listed) = (Counts::default(), Vec::new());
    for (set, batch) in &study.batches {
        subject.judge_alone(set, batch, |judged| {
            for graded in judged.graded.iter().flatten() {
                counts.add(graded.counts());
                listed.extend(
                    (0..batch.len())
                        .map(|row| graded.worst(row).is_miss().then(|| Listed::new(judged, 0, graded, row))),
                );
            }
        })?;
    }
    let inputs: Vec<Vec<Cell>> = (0..study.readings.len()).map(|reading| study.inputs(reading)).collect();
    let is_miss: Vec<bool> = listed.iter().map(Option::is_some).collect();
    let traces = study.traces(subject, version, |traced, events| {
        (reached(&events), conditions::observations(traced, &events))
    })?;
    let unexercised = traces.as_ref().and_then(|(traced, traces)| {
        let (program, reached) = (
            &traced.compiled()?.program,
            traces.iter().flat_map(|(reached, _)| reached).copied().collect::<BTreeSet<_>>(),
        );
        Some(parts(program).difference(&reached).map(|part| part.describe(program)).collect())
    });
    let observations = traces
        .map(|(_, traces)| traces.into_iter().map(|(_, observations)| observations).collect())
        .unwrap_or_default();
    let misses: Vec<(usize, &Listed)> =
        listed.iter().enumerate().filter_map(|(reading, listed)| Some((reading, listed.as_ref()?))).collect();
    let suspects = slips::Suspects::new(subject, &study, &inputs, &is_miss);
    let with_edits =
        |(reading, listed): &(usize, &Listed)| Ok(((*listed).clone(), suspects.edits(*reading, listed)?));
    let has_draws = version.compiled().is_some_and(|compiled| compiled.program.block.draws);
    let (duplicates, contradictions) = repeats(subject, &study, &inputs, has_draws);
    Ok(Diagnosis {
        label: subject.name().into_iter().chain([version.name.clone()]).collect::<Vec<_>>().join(" "),
        readings: inputs.len(),
        miss_count: misses.len(),
        misses: misses.iter().take(limit).map(with_edits).collect::<Result<_, Problems>>()?,
        separators: conditions::separators(subject.schema(), &inputs, observations, &is_miss),
        patterns: patterns::find(
            subject.schema(),
            &misses.iter().map(|(_, listed)| *listed).collect::<Vec<_>>(),
        ),
        counts,
        duplicates,
        contradictions,
        unexercised,
    })
}

type Repeats = (Vec<Vec<Place>>, Vec<Vec<(Place, String)>>);

/// Where something is drawn or hidden, the same inputs may well give different values.
fn repeats(subject: &Subject, study: &Study, inputs: &[Vec<Cell>], has_draws: bool) -> Repeats {
    let mut groups: indexmap::IndexMap<Vec<Cell>, Vec<usize>> = indexmap::IndexMap::new();
    inputs.iter().enumerate().for_each(|(reading, cells)| {
        groups.entry(cells.iter().map(Cell::folded).collect()).or_default().push(reading)
    });
    let (mut duplicates, mut contradictions) = Repeats::default();
    for (cells, readings) in groups.iter().filter(|(_, readings)| readings.len() > 1) {
        let mut alike: indexmap::IndexMap<Vec<Cell>, Vec<Place>> = indexmap::IndexMap::new();
        readings.iter().for_each(|reading| {
            alike.entry(study.observed(*reading)).or_default().push(study.place(*reading))
        });
        let ends = |cell: &Cell| {
            crate::grade::Target::new(cell, crate::number::Model::Exact).map(|target| target.as_floats())
        };
        let conflicts = |output: usize| {
            let ends: Vec<[f64; 2]> = alike.keys().filter_map(|seen| ends(&seen[output])).collect();
            ends.iter().map(|[low, _]| *low).fold(f64::MIN, f64::max)
                > ends.iter().map(|[_, high]| *high).fold(f64::MAX, f64::min)
        };
        let conflicting: Vec<(usize, &str)> =
            subject.schema().output_names().enumerate().filter(|(output, _)| conflicts(*output)).collect();
        if !conflicting.is_empty() && !has_draws && !cells.iter().any(Cell::is_hidden) {
            let said = |seen: &[Cell]| {
                crate::base::wording::joined(
                    conflicting.iter().map(|(output, name)| format!("{name} {}", seen[*output].brief())),
                    ", ",
                )
            };
            contradictions.push(alike.iter().map(|(seen, places)| (places[0].clone(), said(seen))).collect());
        }
        duplicates.extend(alike.into_values().filter(|places| places.len() > 1));
    }
    (duplicates, contradictions)
}
