//! Searching a formula's constants, roundings, orders and number model for the best score.

mod axis;
mod complete;
mod constants;
mod guided;
mod landscape;
mod leaders;
mod rewrite;
mod search;
mod vary;

pub(crate) use constants::Constant;
pub(crate) use rewrite::Hunk;

use super::study::{Study, only_version};
use crate::base::files::{Fence, cannot, write_atomically};
use crate::base::problem::{Problem, Problems};
use crate::base::progress::Progress;
use crate::check::compare::Fate;
use crate::check::{Judged, Listed, Subject};
use crate::formula::{Formula, Freedom, Options};
use crate::grade::{Counts, Selection, grade};
use crate::number::Model;
use crate::versions::{Compiled, Contender, Engine, Replay};
use axis::Axis;
use landscape::{Candidate, Landscape};
use rayon::prelude::*;
use rewrite::{Rewrite, spelling};
use search::Found;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const TIES_SHOWN: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub rounding: bool,
    pub order: bool,
    pub numbers: bool,
    pub vary: Vec<String>,
    pub only: Vec<String>,
    pub budget: Option<u64>,
    pub seed: u64,
    /// The share of readings to keep from the search.
    pub holdout: f64,
}

pub(crate) struct Alteration {
    pub name: String,
    pub from: String,
    pub to: String,
    /// How many different readings would score worse without it.
    pub support: Option<usize>,
}

/// Before and after, on some of the readings.
#[derive(Default)]
pub(crate) struct Outcome {
    pub readings: usize,
    pub before: Counts,
    pub after: Counts,
}

pub(crate) struct Fit {
    pub suite: Option<String>,
    pub version: String,
    /// How many candidates there are.
    pub space: f64,
    pub tried: u64,
    pub budget: u64,
    pub is_complete: bool,
    pub was_interrupted: bool,
    pub seen: Outcome,
    pub held_out: Option<Outcome>,
    pub alterations: Vec<Alteration>,
    pub hunks: Vec<Hunk>,
    /// The readings with a value fixed or broken, before and after.
    pub moved: Vec<(Listed, Listed)>,
    pub constants: Vec<Constant>,
    /// Other candidates that score the same, each as what it has otherwise than the best.
    pub ties: Vec<Vec<(String, String)>>,
    /// How many there are at least.
    pub tie_count: u64,
    lands: Vec<Landscape>,
    /// The best, and then the ties: each a landscape and a candidate in it.
    finalists: Vec<(usize, Candidate)>,
}

fn freedom(formula: &Formula, settings: &Settings) -> Result<Freedom, Problems> {
    let mut problems = Problems::default();
    for name in settings.only.iter().filter(|name| !formula.definitions.contains_key(*name)) {
        let help = crate::base::names::suggestion(name, formula.definitions.keys().map(String::as_str));
        problems.push(
            Problem::new(format!("--only: the formula has no param, step, function or table `{name}`"))
                .maybe_help(help),
        );
    }
    // Where two name one cell, the later wins.
    let cells = settings.vary.iter().filter_map(|text| problems.keep(vary::cells(text, formula))).flatten();
    let cells: std::collections::BTreeMap<_, _> =
        cells.map(|cell| ((cell.table.clone(), cell.column, cell.row), cell)).collect();
    let cells = cells
        .into_values()
        .filter(|cell| settings.only.is_empty() || settings.only.contains(&cell.table))
        .collect();
    problems.or(Freedom {
        rounding: settings.rounding,
        order: settings.order,
        cells,
        only: settings.only.clone(),
    })
}

/// Which readings the search may not see. Identical readings go together, or the score would flatter.
fn held_out(study: &Study, settings: &Settings) -> Vec<bool> {
    let mut alike: indexmap::IndexMap<_, Vec<usize>> = indexmap::IndexMap::new();
    let mut is_held = vec![false; study.readings.len()];
    (0..is_held.len()).filter(|_| settings.holdout > 0.0).for_each(|reading| {
        alike.entry((study.inputs(reading), study.observed(reading))).or_default().push(reading)
    });
    let mut groups: Vec<Vec<usize>> = alike.into_values().collect();
    fastrand::Rng::with_seed(settings.seed).shuffle(&mut groups);
    let (wanted, mut held) = ((is_held.len() as f64 * settings.holdout).round().max(1.0) as usize, 0);
    for group in groups.iter().skip(1) {
        if held < wanted {
            group.iter().for_each(|reading| is_held[*reading] = true);
            held += group.len();
        }
    }
    is_held
}

pub(crate) fn fit(
    subject: &Subject,
    settings: &Settings,
    progress: &Progress,
    problems: &mut Problems,
) -> Result<Fit, Problems> {
    let version = only_version(subject, "fit")?;
    let compiled = version.formula_for("fit")?;
    let (freedom, own_model) = (freedom(&compiled.program.formula, settings)?, compiled.program.model);
    let study = Study::load(subject, true, problems)?;
    let is_held = held_out(&study, settings);
    let seen: Vec<usize> = (0..is_held.len()).filter(|reading| !is_held[*reading]).collect();
    let models = [own_model]
        .into_iter()
        .chain(Model::ALL.into_iter().filter(|model| settings.numbers && *model != own_model));
    let landscape = |model| {
        let (compiled, knobs) =
            compiled.again(Options { freedom: Some(&freedom), model: Some(model), traced: false })?;
        Ok(Landscape::new(compiled, knobs.into_iter().map(Axis::new).collect(), &study, &seen))
    };
    let lands: Vec<Landscape> = models.map(landscape).collect::<Result<_, Problems>>()?;
    if lands[0].axes.is_empty() && !settings.numbers {
        let help = "give the formula a constant such as `param bonus = 12 in 0..40`, or add --rounding, --order, --numbers or --vary";
        return Err(Problem::new("there is nothing to search").help(help).into());
    }
    let (found, budget) = search::search(&lands, seen.len(), settings, progress);
    let rank = |index: &usize| {
        (found[*index].cost, leaders::changes(&lands[*index], &found[*index].best) + usize::from(*index > 0))
    };
    let winner = (0..lands.len()).min_by_key(rank).unwrap_or(0);
    let (land, best) = (&lands[winner], &found[winner].best);

    let changed =
        (0..best.len()).filter(|axis| best[*axis] != land.axes[*axis].start).map(|axis| Alteration {
            name: land.axes[axis].knob.name.clone(),
            from: spelling(land, axis, land.axes[axis].start),
            to: spelling(land, axis, best[axis]),
            support: Some(constants::support(land, best, axis)),
        });
    let model = (winner > 0).then(|| Alteration {
        name: "numbers".into(),
        from: own_model.name().into(),
        to: land.program.model.name().into(),
        support: None,
    });
    let all_ties: Vec<&Candidate> = found[winner].ties.iter().collect();
    let finalists = finalists(&lands, &found, winner);
    let mut fit = Fit {
        suite: subject.name(),
        version: version.name.clone(),
        space: lands
            .iter()
            .map(|land| land.axes.iter().map(|axis| axis.count() as f64).product::<f64>())
            .sum(),
        tried: found.iter().map(|found| found.tried).sum(),
        budget,
        is_complete: found.iter().all(|found| found.is_complete) && !progress.is_interrupted(),
        was_interrupted: progress.is_interrupted(),
        seen: Outcome::default(),
        held_out: None,
        alterations: model.into_iter().chain(changed).collect(),
        hunks: Rewrite::new(land, best).hunks(),
        moved: Vec::new(),
        constants: (0..best.len())
            .into_par_iter()
            .filter_map(|axis| constants::constant(land, best, axis, &all_ties))
            .collect(),
        ties: finalists[1..]
            .iter()
            .map(|(index, tie)| differences((&lands[*index], tie), (land, best)))
            .collect(),
        tie_count: found
            .iter()
            .filter(|other| other.cost == found[winner].cost)
            .fold(0_u64, |count, other| count.saturating_add(other.tie_count))
            - 1,
        lands: Vec::new(),
        finalists,
    };
    fit.lands = lands;
    fit.regrade(subject, &study, &is_held)?;
    Ok(fit)
}

/// The best, then the ties that are most worth telling apart from it: those in other number models first.
fn finalists(lands: &[Landscape], found: &[Found], winner: usize) -> Vec<(usize, Candidate)> {
    let other_models =
        (0..lands.len()).filter(|index| *index != winner && found[*index].cost == found[winner].cost);
    let ties =
        found[winner].ties.iter().filter(|tie| **tie != found[winner].best).map(|tie| (winner, tie.clone()));
    [winner]
        .into_iter()
        .chain(other_models)
        .map(|index| (index, found[index].best.clone()))
        .chain(ties)
        .take(1 + TIES_SHOWN)
        .collect()
}

fn differences(tie: (&Landscape, &Candidate), best: (&Landscape, &Candidate)) -> Vec<(String, String)> {
    let settings = |(land, candidate): (&Landscape, &Candidate)| -> Vec<(String, String)> {
        let axes = (0..candidate.len())
            .map(|axis| (land.axes[axis].knob.name.clone(), spelling(land, axis, candidate[axis])));
        [("numbers".to_owned(), land.program.model.name().to_owned())].into_iter().chain(axes).collect()
    };
    let best = settings(best);
    settings(tie).into_iter().filter(|setting| !best.contains(setting)).collect()
}

impl Fit {
    /// The files that `--save` writes, the formula last.
    pub fn files(&self, path: &Path) -> Vec<(PathBuf, String)> {
        self.files_of(0, path)
    }

    fn files_of(&self, finalist: usize, path: &Path) -> Vec<(PathBuf, String)> {
        let (land, candidate) = &self.finalists[finalist];
        let heading =
            format!("Found by `theorycheck fit`, starting from {}.", self.version.replace(['\n', '\r'], " "));
        Rewrite::new(&self.lands[*land], candidate).files(path, &heading)
    }

    /// A finalist, written out and read back just as `--save` and `check` would.
    fn contender(&self, finalist: usize, name: &str) -> Result<Contender, Problems> {
        let failed = |error| cannot("write", "a temporary folder", &error);
        let folder = tempfile::tempdir().map_err(failed)?;
        let path = folder.path().join("fitted.formula");
        self.files_of(finalist, &path)
            .iter()
            .try_for_each(|(path, text)| write_atomically(path, text.as_bytes()))
            .map_err(failed)?;
        let program = &self.lands[0].program;
        let formula = Formula {
            idle_inputs: program.formula.idle_inputs.clone(),
            ..Formula::from_file(&path, "the fitted formula", &Fence::around(folder.path()))?
        };
        Ok(Contender::guest(
            name.to_owned(),
            Engine::Formula(Compiled::new(&Arc::new(formula), &program.schema, false, Options::default())?.0),
        ))
    }

    /// The best and its ties, as versions.
    pub fn contenders(&self) -> Result<Vec<Contender>, Problems> {
        (0..self.finalists.len())
            .map(|finalist| {
                self.contender(
                    finalist,
                    &if finalist == 0 { "best".to_owned() } else { format!("tie {finalist}") },
                )
            })
            .collect()
    }

    /// Every figure reported comes from grading the written formula, not from the search.
    fn regrade(&mut self, subject: &Subject, study: &Study, is_held: &[bool]) -> Result<(), Problems> {
        let (fitted, selection, mut outcomes, mut reading) =
            (self.contender(0, "fitted")?, Selection::default(), [Outcome::default(), Outcome::default()], 0);
        for (set, batch) in &study.batches {
            let [before, mut after] = [&subject.versions[0], &fitted]
                .map(|version| grade(version, &mut Replay::default(), subject.schema(), batch, &selection));
            after.hidden.clear();
            let judged = Judged { subject, set, batch, selection: &selection, graded: &[] };
            for row in 0..batch.len() {
                let (outcome, grades) = (
                    &mut outcomes[usize::from(is_held[reading])],
                    before.grades.iter().zip(&after.grades).map(|(before, after)| (before[row], after[row])),
                );
                for (before, after) in grades.clone() {
                    outcome.before.add(Counts::of(&[before]));
                    outcome.after.add(Counts::of(&[after]));
                }
                if grades.clone().any(|(before, after)| {
                    matches!(Fate::of(before, after), Some(Fate::Fixed | Fate::Broken))
                }) {
                    self.moved
                        .push((Listed::new(&judged, 0, &before, row), Listed::new(&judged, 0, &after, row)));
                }
                (outcome.readings, reading) = (outcome.readings + 1, reading + 1);
            }
        }
        let [seen, held_out] = outcomes;
        (self.seen, self.held_out) = (seen, Some(held_out).filter(|held_out| held_out.readings > 0));
        Ok(())
    }
}
