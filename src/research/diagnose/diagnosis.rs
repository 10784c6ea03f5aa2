//! A whole run of `diagnose`.

use super::conditions::{Separator, separators};
use super::observations::{self, Observation};
use super::outliers::{Outlier, outliers};
use super::overview::Overview;
use super::patterns::{Trend, error_causes, trends};
use super::randomness::{Randomness, randomness};
use super::repeats::Repeats;
use super::slips::{Edit, PROGRESS_PER_MISS, Suspects};
use super::tallies::{DrawCounts, tallies};
use super::unseen::{Unseen, unseen};
use crate::coverage::{Feature, all_parts, reached};
use crate::study::{Study, only_version};
use crate::tracing::Traced;
use engine::base::problem::Problems;
use engine::base::progress::Progress;
use engine::grade::{Counts, Likelihood};
use engine::odds::Odds;
use engine::schema::Cell;
use engine::unknowns::Group;
use project::check::Listed;
use project::plan::Subject;

const FEWEST_FOR_A_PATTERN: usize = 6;

pub struct Diagnosis {
    pub suite: Option<String>,
    pub version: String,
    pub counts: Counts,
    pub readings: usize,
    pub miss_count: usize,
    /// The first misses, each with the edits that would make it exact.
    pub misses: Vec<(Listed, Vec<Edit>)>,
    pub repeats: Repeats,
    pub separators: Vec<Separator>,
    pub trends: Vec<Trend>,
    pub has_draws: bool,
    pub randomness: Vec<Randomness>,
    pub odds: Vec<Odds>,
    pub unknowns: Vec<Group>,
    pub outliers: Vec<Outlier>,
    pub tallies: Vec<DrawCounts>,
    pub unseen: Vec<Unseen>,
    /// Why values have no answer, each cause with how many.
    pub errors: Vec<(String, usize)>,
    /// None for a version that is no formula.
    pub unexercised: Option<Vec<Feature>>,
    /// Only where most readings miss.
    pub overview: Option<Overview>,
}

impl Diagnosis {
    /// Values only look random until an ignored column explains them. If none does, their randomness is the pattern.
    pub fn add_overview(&mut self, overview: Option<Overview>) {
        let ignored = || overview.iter().flat_map(|own| &own.ignored);
        self.randomness.retain(|random| ignored().all(|(output, ..)| *output != random.output));
        self.overview = overview.filter(|_| self.randomness.is_empty());
    }

    pub fn is_mostly_missed(&self) -> bool {
        self.readings >= FEWEST_FOR_A_PATTERN && 2 * self.miss_count > self.readings
    }
}

/// The counts, how likely the values are, and each reading of the study if it is a miss.
fn grade_all(
    subject: &Subject,
    study: &Study,
    progress: &Progress,
) -> Result<(Counts, Likelihood, Vec<Option<Listed>>), Problems> {
    let (mut counts, mut likelihood, mut listed) = (Counts::default(), Likelihood::default(), Vec::new());
    for (set, batch) in &study.batches {
        subject.judge_alone(subject.solutions(), set, batch, |judged| {
            for (version, graded) in judged.ran() {
                counts.add(graded.counts());
                likelihood.add(&graded.likelihood, subject.tests_odds(set));
                listed.extend((0..batch.len()).map(|row| {
                    graded.worst(row).is_miss().then(|| Listed::new(judged, version, graded, row))
                }));
            }
        })?;
        progress.advance(batch.len() as u64);
    }
    Ok((counts, likelihood, listed))
}

/// What the formula did for each reading, and the parts of it that none reached.
fn trace_all(study: &Study, traced: &Traced, progress: &Progress) -> (Vec<Vec<Observation>>, Vec<Feature>) {
    let (program, mut observed) = (traced.program(), Vec::new());
    let mut unreached = all_parts(program);
    for (parts, own) in
        study.traces(traced, progress, |events| (reached(&events), observations::of_events(program, &events)))
    {
        for part in parts {
            unreached.remove(&part);
        }
        observed.push(own);
    }
    (observed, unreached.into_iter().map(|part| Feature::of(part, program)).collect())
}

/// Looks for slips in the first `limit` misses.
pub fn diagnose(
    subject: &Subject,
    limit: usize,
    progress: &Progress,
    problems: &mut Problems,
) -> Result<Diagnosis, Problems> {
    let (version, schema) = (only_version(subject, "diagnose")?, subject.schema());
    let study = Study::load(subject, true, problems)?;
    progress.expect(2 * study.readings.len() as u64);
    let (counts, likelihood, listed) = grade_all(subject, &study, progress)?;
    let is_miss: Vec<bool> = listed.iter().map(Option::is_some).collect();
    let misses: Vec<&Listed> = listed.iter().flatten().collect();
    progress.expect(misses.len().min(limit) as u64 * PROGRESS_PER_MISS);

    let inputs: Vec<Vec<Cell>> = (0..study.readings.len()).map(|reading| study.inputs(reading)).collect();
    let (traces, unexercised) =
        Traced::new(version)?.map(|traced| trace_all(&study, &traced, progress)).unzip();
    let of_inputs = inputs.iter().map(|cells| observations::of_inputs(schema, cells)).enumerate();
    let observed = of_inputs.chain(traces.into_iter().flatten().enumerate());
    let observed = observed.flat_map(|(reading, all)| all.into_iter().map(move |own| (reading, own)));

    let (suspects, mut examined) = (Suspects::new(subject, &study, &inputs, &is_miss), Vec::new());
    for (reading, listed) in (0..is_miss.len()).filter(|reading| is_miss[*reading]).zip(&misses).take(limit) {
        // What was seen many times is no slip.
        let edits =
            if study.times(reading) > 2 { Vec::new() } else { suspects.edits(reading, listed, progress)? };
        examined.push(((*listed).clone(), edits));
    }
    let drawing = version.compiled().filter(|compiled| compiled.program.block.draws());
    let has_draws = drawing.is_some();
    let is_certain = |output: &usize| {
        version.compiled().map_or(!likelihood.has_draws, |compiled| !compiled.drawing(*output).draws())
    };
    let certain = (0..schema.outputs.len()).filter(is_certain);
    Ok(Diagnosis {
        suite: subject.name(),
        version: version.name.clone(),
        counts,
        readings: inputs.len(),
        miss_count: misses.len(),
        misses: examined,
        repeats: Repeats::find(schema, &study, &inputs, has_draws),
        separators: separators(observed, &is_miss),
        trends: trends(schema, &misses),
        errors: error_causes(&misses),
        has_draws,
        randomness: certain
            .filter_map(|output| randomness(schema, &study, &inputs, &listed, output))
            .collect(),
        odds: likelihood.odds(schema),
        unknowns: subject.solutions().groups(0),
        outliers: outliers(
            subject,
            &study,
            (0..is_miss.len()).filter(|reading| is_miss[*reading]).take(limit),
        )?,
        tallies: drawing.map(|compiled| tallies(compiled, &study)).unwrap_or_default(),
        unseen: drawing.map(|compiled| unseen(compiled, &study)).unwrap_or_default(),
        unexercised,
        overview: None,
    })
}
