//! A whole run of `fit`: choosing the readings, searching, and gathering what there is to report.

use super::axis::Axis;
use super::candidates::{Candidate, Measure, Weighted};
use super::constants::{Constant, Support, constants, supports};
use super::readings::{Division, by_inputs, divide, plain_sample, sample_of};
use super::regrade::{Regraded, misses};
use super::rewrite::{Hunk, Rewrite};
use super::search::{Budget, DEFAULT_EFFORT, SpaceResult, refine, search};
use super::settings::FitSettings;
use super::solving::Solving;
use super::space::Space;
use super::surprises::extra_miss_bits;
use super::unit::Unit;
use crate::study::{Study, only_version};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::files::FileSystem;
use engine::files::slashed;
use engine::grade::{Condition, Graded};
use engine::number::Model;
use project::plan::Subject;
use project::versions::{Engine, ReadyVersion};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// With more different readings than this, or more operations between them, a search is run on a sample.
const MOST_READINGS: usize = 2000;
const MOST_OPERATIONS: usize = 400_000;
/// Unless every candidate can be tried on all of them, in no more than this many operations.
const MOST_OPERATIONS_IF_COMPLETE: usize = 1_200_000;
const SAMPLE_SIZES: std::ops::RangeInclusive<usize> = 50..=500;
const SAMPLES: u64 = 3;
/// By surprise, the work goes by the different sets of inputs. With more than this many, the search is run on
/// a sample of that size, and what it finds is refined on a larger one.
const MOST_INPUTS: usize = 200;
const MOST_INPUTS_TO_REFINE: usize = 5000;
/// The default budget is set for this many readings, and shrinks only beyond five times as many.
const USUAL_READINGS: u64 = 200;
/// Where the best has a smaller share of the values exact, those are chance hits, and the errors' size decides.
const LUCKY_SHARE: f64 = 0.25;
const FEWEST_TO_STEER: u64 = 10;

pub struct Alteration {
    pub name: String,
    pub from: String,
    pub to: String,
    pub support: Option<Support>,
}

pub struct Fit {
    pub suite: Option<String>,
    pub version: String,
    /// How many candidates there are.
    pub space: f64,
    pub tried: u64,
    pub budget: u64,
    pub is_complete: bool,
    pub is_by_surprise: bool,
    pub is_by_error_size: bool,
    pub was_interrupted: bool,
    /// How many readings the search saw, where that was not all.
    pub sample: Option<usize>,
    pub grades: Regraded,
    pub alterations: Vec<Alteration>,
    pub hunks: Vec<Hunk>,
    pub constants: Vec<Constant>,
    /// Other candidates that score the same, each as what it has otherwise than the best.
    pub ties: Vec<Vec<(String, String)>>,
    /// How many there are at least.
    pub tie_count: u64,
    /// The best, and then the ties.
    finalists: Vec<Rewrite>,
    applies: Option<Arc<Condition>>,
}

struct Fitting<'a> {
    subject: &'a Subject,
    version: &'a ReadyVersion,
    settings: &'a FitSettings,
    progress: &'a Progress,
    study: &'a Study,
    division: Division,
    /// One for each number model, the formula's own first.
    spaces: &'a [Space],
    /// The grades under the formula as it is.
    before: &'a [Graded],
}

/// One search, and the grades of its best candidate.
struct Attempt<'a> {
    results: Vec<SpaceResult<'a>>,
    winner: usize,
    budget: u64,
    sample: Option<usize>,
    grades: Regraded,
    misses: Vec<bool>,
}

pub fn fit(
    subject: &Subject,
    settings: &FitSettings,
    progress: &Progress,
    problems: &mut Problems,
) -> Result<Fit, Problems> {
    let version = only_version(subject, "fit")?;
    let compiled = version.formula_for("fit")?;
    let (freedom, own_model) = (settings.freedom(&compiled.program.tree)?, compiled.program.model);
    let study = &Study::load(subject, true, problems)?;
    let mut models = vec![own_model];
    if settings.numbers {
        models.extend(Model::ALL.into_iter().filter(|model| *model != own_model));
    }
    let before = study.grades(version, subject.schema())?;
    let has_draws = before.iter().any(|graded| graded.likelihood.has_draws);
    let tries = (0..study.readings.len()).map(|reading| study.times(reading) as f64).sum();
    let mut spaces: Vec<Space> = models
        .into_iter()
        .map(|model| Space::new(compiled, &freedom, model, has_draws, extra_miss_bits(tries)))
        .collect::<Result<_, _>>()?;
    if spaces[0].axes.is_empty() && !settings.numbers {
        let help = "give the formula a constant such as `param bonus = 12 in 0..40`, or add --rounding, --order, --numbers or --vary; `theorycheck discover` looks for a whole formula";
        return Err(Problem::new("there is nothing to search").help(help).into());
    }
    problems.extend(spaces[0].axes.iter().filter_map(Axis::warning));
    let run = |spaces: &[Space]| {
        let division = divide(study, settings.holdout, settings.seed, spaces[0].measure);
        // Each cell of a table, and each group, has readings of its own, which a sample would lose.
        Fitting { subject, version, settings, progress, study, division, spaces, before: &before }
            .run(freedom.cells.is_empty() && !version.has_unknowns())
    };
    let best = run(&spaces)?;
    let counts = best.grades.searched.after;
    let is_chasing_luck =
        counts.graded() >= FEWEST_TO_STEER && (counts.exact as f64) < LUCKY_SHARE * counts.graded() as f64;
    if !is_chasing_luck || version.has_unknowns() || best.is_by_surprise || best.was_interrupted {
        return Ok(best);
    }
    spaces.iter_mut().for_each(|space| space.measure = Measure::ErrorSize);
    let nearest = run(&spaces)?;
    Ok(if nearest.was_interrupted { Fit { was_interrupted: true, ..best } } else { nearest })
}

impl<'a> Fitting<'a> {
    fn run(&self, may_sample: bool) -> Result<Fit, Problems> {
        let attempt = match may_sample.then(|| self.sample_size()).flatten() {
            Some(size) if self.spaces[0].measure == Measure::Surprise => {
                self.refined(self.attempt_on_samples(size)?)?
            }
            Some(size) => self.attempt_on_samples(size)?,
            None => self.attempt(&self.division.searched, self.budget_for_all())?,
        };
        Ok(self.conclude(attempt))
    }

    fn units(&self, space: &Space, readings: &[Weighted]) -> Vec<Unit> {
        if self.version.has_unknowns() {
            return vec![Unit::of_all(Solving::new(self.study, &self.version.applies, readings), space)];
        }
        space.units(self.study, self.version.applies.as_deref(), readings)
    }

    fn budget(&self, effort: u64) -> Budget {
        self.settings.budget.map_or(Budget::Effort(effort), Budget::Candidates)
    }

    fn budget_for_all(&self) -> Budget {
        let readings = (self.division.searched.len() as u64).clamp(USUAL_READINGS, 5 * USUAL_READINGS);
        match self.spaces[0].measure {
            Measure::Surprise => self.budget(DEFAULT_EFFORT),
            Measure::Misses | Measure::ErrorSize => self.budget(DEFAULT_EFFORT / USUAL_READINGS * readings),
        }
    }

    /// None where the search can afford every reading.
    fn sample_size(&self) -> Option<usize> {
        let (all, space) = (&self.division.searched, &self.spaces[0]);
        if space.measure == Measure::Surprise {
            return (by_inputs(self.study, all).len() > MOST_INPUTS).then_some(MOST_INPUTS);
        }
        let few: Vec<Weighted> = all.iter().step_by(all.len().div_ceil(8)).copied().collect();
        let units = self.units(space, &few);
        let operations =
            units.iter().map(|unit| unit.block.ops.len() + 2).sum::<usize>().div_ceil(few.len()).max(1);
        let effort = units.iter().map(|unit| unit.effort).sum::<u64>() * all.len() as u64 / few.len() as u64;
        let is_small = all.len() <= MOST_READINGS && all.len() * operations <= MOST_OPERATIONS;
        let can_be_complete = all.len() * operations <= MOST_OPERATIONS_IF_COMPLETE
            && space.size() <= self.budget_for_all().candidates(effort) as f64;
        let size = (MOST_OPERATIONS / operations).clamp(*SAMPLE_SIZES.start(), *SAMPLE_SIZES.end());
        (!is_small && !can_be_complete && size < all.len()).then_some(size)
    }

    /// Each sample takes in misses that the search of the one before it left.
    fn attempt_on_samples(&self, size: usize) -> Result<Attempt<'a>, Problems> {
        let on_sample = |is_miss: &[bool], round: u64| {
            let sample =
                sample_of(&self.division.searched, is_miss, size, self.settings.seed.wrapping_add(round));
            let attempt = self.attempt(&sample, self.budget(DEFAULT_EFFORT / 2))?;
            Ok::<_, Problems>(Attempt { sample: Some(sample.len()), ..attempt })
        };
        let mut best = on_sample(&misses(self.study, self.before), 0)?;
        for round in 1..SAMPLES {
            let [before, after] = self.ranks(&best.grades);
            if best.grades.searched.after.misses() == 0 || after == before || self.progress.is_interrupted() {
                break;
            }
            let next = on_sample(&best.misses, round)?;
            if self.ranks(&next.grades)[1] >= after {
                break;
            }
            best = next;
        }
        Ok(best)
    }

    /// A rate is only as exact as its readings are many, so the best of a small sample is moved to fit more.
    fn refined(&self, rough: Attempt<'a>) -> Result<Attempt<'a>, Problems> {
        let all = &self.division.searched;
        let (readings, found) = (
            plain_sample(self.study, all, MOST_INPUTS_TO_REFINE, self.settings.seed),
            &rough.results[rough.winner],
        );
        let result = refine(found, self.units(found.space, &readings), self.settings, self.progress);
        if self.progress.is_interrupted() {
            return Ok(rough);
        }
        let sample = (readings.len() < all.len()).then_some(readings.len());
        let (grades, misses) = self.regrade(&result)?;
        let [before, after] = self.ranks(&grades);
        let is_better = after <= before;
        Ok(if is_better {
            Attempt { results: vec![result], winner: 0, budget: rough.budget, sample, grades, misses }
        } else {
            rough
        })
    }

    fn ranks(&self, grades: &Regraded) -> [impl Ord + use<>; 2] {
        grades.searched.ranks(&self.spaces[0])
    }

    fn attempt(&self, readings: &[Weighted], budget: Budget) -> Result<Attempt<'a>, Problems> {
        let spaces = self.spaces.iter().map(|space| (space, self.units(space, readings))).collect();
        let (mut results, budget) = search(spaces, budget, self.settings, self.progress);
        let rank =
            |index: &usize| (results[*index].cost(), results[*index].changes() + usize::from(*index > 0));
        let mut winner = (0..results.len()).min_by_key(rank).unwrap_or(0);
        let (mut regraded, mut is_miss) = self.regrade(&results[winner])?;
        // What is best on a sample, or after Ctrl-C, may be worse than the formula as it is.
        let [before, after] = self.ranks(&regraded);
        if after > before {
            results.truncate(1);
            results[0].forget();
            winner = 0;
            (regraded, is_miss) = self.regrade(&results[0])?;
        }
        Ok(Attempt { results, winner, budget, sample: None, grades: regraded, misses: is_miss })
    }

    fn regrade(&self, result: &SpaceResult) -> Result<(Regraded, Vec<bool>), Problems> {
        let best =
            as_version("fitted".into(), &Rewrite::new(result.space, &result.best()), &self.version.applies)?;
        let after = self.study.grades(&best, self.subject.schema())?;
        let regraded = Regraded::new(
            self.subject,
            self.study,
            [self.before, &after],
            &self.division.is_held_out,
            self.settings.listed,
        );
        Ok((regraded, misses(self.study, &after)))
    }

    fn conclude(&self, Attempt { results, winner, budget, sample, grades, .. }: Attempt) -> Fit {
        let (won, searched) = (&results[winner], || results.iter().flat_map(|result| &result.components));
        let was_interrupted = self.progress.is_interrupted();
        let tied: Vec<&SpaceResult> = results.iter().filter(|result| result.cost() == won.cost()).collect();
        // Those in other number models are the most worth telling apart from the best.
        let others = || tied.iter().filter(|result| !std::ptr::eq(**result, won));
        let mut finalists: Vec<(&Space, Candidate)> =
            [&won].into_iter().chain(others()).map(|result| (result.space, result.best())).collect();
        for result in [&won].into_iter().chain(others()) {
            finalists.extend(result.ties(self.settings.ties).into_iter().map(|tie| (result.space, tie)));
        }
        finalists.truncate(self.settings.ties.saturating_add(1));
        let best: HashSet<(String, String)> = spelt_out(won.space, &finalists[0].1).collect();
        let differences = |(space, tie): &(&Space, Candidate)| {
            spelt_out(space, tie).filter(|own| !best.contains(own)).collect()
        };
        let rewrites: Vec<Rewrite> =
            finalists.iter().map(|(space, candidate)| Rewrite::new(space, candidate)).collect();
        Fit {
            suite: self.subject.name(),
            version: self.version.name.clone(),
            space: self.spaces.iter().map(Space::size).sum(),
            tried: searched().map(|own| own.tried).sum(),
            budget,
            is_complete: searched().all(|own| own.is_complete) && sample.is_none() && !was_interrupted,
            was_interrupted,
            is_by_error_size: won.space.measure == Measure::ErrorSize,
            is_by_surprise: won.space.measure == Measure::Surprise,
            sample,
            constants: constants(won, &grades.misfits),
            grades,
            alterations: self.alterations(won, &finalists[0].1),
            hunks: rewrites[0].hunks(),
            ties: finalists[1..].iter().map(differences).collect(),
            tie_count: tied.iter().fold(0_u64, |count, result| count.saturating_add(result.tie_count())) - 1,
            finalists: rewrites,
            applies: self.version.applies.clone(),
        }
    }

    fn alterations(&self, result: &SpaceResult, best: &Candidate) -> Vec<Alteration> {
        let (axes, program) = (&result.space.axes, &result.space.compiled.program);
        let (own_model, mut alterations) = (program.formula().model, Vec::new());
        if program.model != own_model {
            let [from, to] = [own_model, program.model].map(|model| model.name().to_owned());
            alterations.push(Alteration { name: "numbers".into(), from, to, support: None });
        }
        let changed: Vec<usize> = (0..best.len()).filter(|axis| best[*axis] != axes[*axis].start).collect();
        for (index, support) in changed.iter().zip(supports(result, &changed)) {
            let axis = &axes[*index];
            let [from, to] =
                [axis.start, best[*index]].map(|setting| axis.spelling(setting, program.formula()));
            alterations.push(Alteration { name: axis.knob.name.clone(), from, to, support });
        }
        alterations
    }
}

/// The name and the setting of the number model, and of every axis.
fn spelt_out<'a>(space: &'a Space, candidate: &'a Candidate) -> impl Iterator<Item = (String, String)> + 'a {
    let program = &space.compiled.program;
    let axes = space.axes.iter().zip(candidate);
    let axes =
        axes.map(|(axis, setting)| (axis.knob.name.clone(), axis.spelling(*setting, program.formula())));
    [("numbers".to_owned(), program.model.name().to_owned())].into_iter().chain(axes)
}

fn as_version(
    name: String,
    rewrite: &Rewrite,
    applies: &Option<Arc<Condition>>,
) -> Result<ReadyVersion, Problems> {
    Ok(ReadyVersion {
        applies: applies.clone(),
        ..ReadyVersion::guest(name, Engine::Formula(rewrite.compiled()?))
    })
}

impl Fit {
    /// The files that `--save` writes, the formula last. A table is copied unless it is unchanged and
    /// lies beside the formula.
    pub fn files(&self, files: &dyn FileSystem, path: &Path) -> Vec<(PathBuf, String)> {
        let folder = files.real_path(&path.parent().unwrap_or(path).join("."));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (text, tables) =
            self.finalists[0].texts(&stem, |table| table.strip_prefix(&folder).ok().map(slashed));
        let heading = format!(
            "# Found by `theorycheck fit`, starting from {}.\n",
            self.version.replace(['\n', '\r'], " ")
        );
        let tables = tables.into_iter().map(|(name, text)| (path.with_file_name(name), text));
        tables.chain([(path.to_owned(), heading + &text)]).collect()
    }

    /// The best formula's text, with its tables named after `stem`.
    pub fn best_text(&self, stem: &str) -> String {
        self.finalists[0].texts(stem, |_| None).0
    }

    /// The best and its ties, as versions.
    pub fn versions(&self) -> Result<Vec<ReadyVersion>, Problems> {
        let names = std::iter::once("best".to_owned()).chain((1..).map(|number| format!("tie {number}")));
        names.zip(&self.finalists).map(|(name, rewrite)| as_version(name, rewrite, &self.applies)).collect()
    }
}
