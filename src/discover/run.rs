//! A whole run of `discover`: first the edits that the engine judges, then a search for each output that still misses.

use super::output::{Finding, OutputSearch};
use crate::numeric::{Settings, Spent, Status};
use engine::base::names::suggestion;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::{listed, quoted};
use engine::formula::Program;
use engine::formula::syntax::{Body, Expr, ExprKind};
use engine::formula::{Checked, Formula};
use engine::grade::Counts;
use engine::number::Number;
use engine::odds::Odds;
use engine::schema::Field;
use project::plan::Subject;
use research::columns::{InputColumn, Unfit, input_columns};
use research::draft::{Draft, Marks};
use research::edits::Edited;
use research::fit::{FitSettings, fit};
use research::study::{Study, only_version};

/// Simple operations that the search for one output may take by default: some twenty seconds on two cores.
const DEFAULT_EFFORT: u64 = 22_000_000_000;
const MOST_EDITS: usize = 6;
/// About how many of `fit`'s candidates take as long as one formula of the search.
const CANDIDATES_PER_FORMULA: u64 = 30;
/// Edits that leave a smaller share exact have only chased chance hits.
const CONVINCING_SHARE: f64 = 0.9;

pub struct DiscoverSettings {
    /// Empty for all.
    pub outputs: Vec<String>,
    pub inputs: Vec<String>,
    pub is_fresh: bool,
    pub budget: Option<u64>,
    pub seed: u64,
    pub holdout: Option<f64>,
    /// What copies of tables are named after.
    pub stem: String,
    /// How many misses to list.
    pub listed: usize,
}

pub struct Discovery {
    pub suite: Option<String>,
    /// The version that was mended, its text, and its grades.
    pub start: Option<(String, String, Counts)>,
    /// Empty where there was nothing to mend, and nothing was found.
    pub draft: Draft,
    pub counts: Counts,
    pub odds: Vec<Odds>,
    pub findings: Vec<Finding>,
    pub unfit_inputs: Vec<(String, Unfit)>,
    pub was_interrupted: bool,
}

impl Discovery {
    pub fn has_news(&self) -> bool {
        self.draft.text != self.start.as_ref().map_or("", |start| &start.1)
    }

    /// The worst of the outputs'.
    pub fn status(&self) -> Status {
        self.findings.iter().map(|finding| finding.status).max().unwrap_or(Status::None)
    }
}

/// The indices of the fields that `flag` names; with no names, of them all.
fn chosen(flag: &str, names: &[String], fields: &[&Field]) -> Result<Vec<usize>, Problem> {
    let find = |name: &String| {
        fields.iter().position(|field| field.answers_to(name)).ok_or_else(|| {
            let problem = Problem::new(format!("--{flag}s: there is no {flag} {}", quoted(name.trim())));
            problem.maybe_help(suggestion(name, fields.iter().map(|field| field.name.as_str())))
        })
    };
    if names.is_empty() { Ok((0..fields.len()).collect()) } else { names.iter().map(find).collect() }
}

/// As `init` writes one, with nothing in it to mend.
fn is_placeholder(formula: &Formula) -> bool {
    let is_blank = |value: &Expr| {
        matches!(value.kind, ExprKind::Bool(false)) || value.literal_number() == Some(Number::ZERO)
    };
    formula.definitions.values().all(|own| matches!(&own.body, Body::Step(value) if is_blank(value)))
}

fn inputs_used(program: &Program) -> impl Iterator<Item = usize> {
    program.tree.columns_used().chain(program.unknowns.iter().flat_map(|unknown| unknown.by.iter().copied()))
}

fn left_unused(before: &Checked, after: &Checked) -> Option<Problem> {
    let is_used = |tree: &Checked, name: &str| {
        tree.formula.definitions.get_index_of(name).is_some_and(|index| tree.names.used[index])
    };
    let names: Vec<String> = before
        .formula
        .definitions
        .keys()
        .filter(|name| is_used(before, name) && !is_used(after, name))
        .map(|name| quoted(name))
        .collect();
    (!names.is_empty()).then(|| {
        Problem::new(format!("the formula found no longer uses {}", listed(names, "or")))
            .help("those definitions are left as they were, and may be deleted")
            .warning()
    })
}

/// The formula after what `fit --rounding` and single edits can do for it, if that convinces.
fn edited(
    subject: &Subject,
    study: &Study,
    start: Edited,
    settings: &DiscoverSettings,
    progress: &Progress,
) -> Draft {
    let original = start.draft.clone();
    let (fitting, quiet) = (
        FitSettings {
            rounding: true,
            seed: settings.seed,
            ties: 1,
            budget: settings.budget.map(|budget| budget.saturating_mul(CANDIDATES_PER_FORMULA)),
            ..FitSettings::default()
        },
        &mut Problems::default(),
    );
    let climbed = |mut best: Edited| {
        for _ in 0..MOST_EDITS {
            let Some(next) = best.improved(subject, study, progress) else { break };
            best = next;
        }
        best
    };
    let is_worth_fitting = start.marks.counts.misses() > 0 && start.marks.exact_share() > 0.3
        || original.text.contains("param ");
    let fitted = is_worth_fitting.then(|| fit(subject, &fitting, progress, quiet).ok()).flatten();
    let fitted = fitted
        .map(|fit| original.with_text(fit.best_text(&settings.stem).trim_start_matches('\n').to_owned()));
    let fitted = fitted.and_then(|draft| Some(Edited { marks: draft.marks(subject, study).ok()?, draft }));
    let fitted = fitted.filter(|fitted| fitted.gains_on(&start)).map(climbed);
    let by_edits = climbed(start);
    let best = fitted.filter(|fitted| fitted.gains_on(&by_edits)).unwrap_or(by_edits);
    if best.marks.exact_share() >= CONVINCING_SHARE { best.draft } else { original }
}

pub fn discover(
    subject: &Subject,
    settings: &DiscoverSettings,
    progress: &Progress,
    problems: &mut Problems,
) -> Result<Discovery, Problems> {
    let (schema, version) = (subject.schema(), only_version(subject, "discover")?);
    let outputs = chosen(
        "output",
        &settings.outputs,
        &schema.outputs.iter().map(|output| &output.field).collect::<Vec<_>>(),
    )?;
    // Unknowns and look backs come last, and are no columns.
    let inputs = chosen(
        "input",
        &settings.inputs,
        &schema.inputs.iter().filter(|input| !input.role.is_derived()).collect::<Vec<_>>(),
    )?;
    let compiled = (!settings.is_fresh)
        .then(|| {
            version
                .formula_for("discover")
                .map_err(|problem| problem.help("--fresh starts from the readings alone"))
        })
        .transpose()?;
    let compiled = compiled.filter(|compiled| !is_placeholder(compiled.program.formula()));
    let study = &Study::load(subject, true, problems)?;
    let (mut draft, mut start, mut was_edited) = (Draft::default(), None, false);
    if let Some(compiled) = compiled {
        draft = Draft::of(compiled, &settings.stem);
        let marks = draft.marks(subject, study)?;
        start = Some((version.name.clone(), draft.text.clone(), marks.counts));
        let others = |marks: &Marks| -> Vec<Vec<u64>> {
            let others = (0..schema.outputs.len()).filter(|output| !outputs.contains(output));
            others
                .map(|output| marks.predictions(study, output).into_iter().map(f64::to_bits).collect())
                .collect()
        };
        let unasked = others(&marks);
        let mended = edited(subject, study, Edited { draft: draft.clone(), marks }, settings, progress);
        was_edited = mended.text != draft.text && others(&mended.marks(subject, study)?) == unasked;
        draft = if was_edited { mended } else { draft };
    }

    let columns = input_columns(schema, study);
    let usable: Vec<&InputColumn> =
        columns.iter().flatten().filter(|own| inputs.contains(&own.input)).collect();
    let limit = settings.budget.map_or(Spent { tried: u64::MAX / 4, effort: DEFAULT_EFFORT }, |tried| {
        Spent { tried, effort: u64::MAX / 4 }
    });
    progress.expect(
        settings
            .budget
            .map_or(DEFAULT_EFFORT, |tried| tried.saturating_mul(500_000))
            .saturating_mul(outputs.len() as u64),
    );
    let mut searches: Vec<OutputSearch> =
        outputs.iter().map(|output| OutputSearch::new(subject, study, &usable, *output)).collect();
    for search in &mut searches {
        let own = Settings { limit, seed: settings.seed, holdout: settings.holdout, may_start_afresh: true };
        draft = search.run(&draft, own, progress)?.unwrap_or(draft);
    }

    let result = (!draft.text.is_empty())
        .then(|| Ok::<_, Problems>((draft.marks(subject, study)?, draft.compiled(schema)?)))
        .transpose()?;
    let used: Vec<usize> = result.iter().flat_map(|(_, compiled)| inputs_used(&compiled.program)).collect();
    if let (Some(before), Some((_, after))) = (compiled, &result) {
        problems.extend(left_unused(&before.program.tree, &after.program.tree));
    }
    let graded = |output: usize| {
        result
            .as_ref()
            .filter(|(_, compiled)| compiled.results[output].is_some())
            .map(|(marks, _)| (marks, &used[..]))
    };
    let unfit = |input: &usize| Some((schema.inputs[*input].name.clone(), *columns[*input].as_ref().err()?));
    Ok(Discovery {
        suite: subject.name(),
        start,
        counts: result.as_ref().map(|(marks, _)| marks.counts).unwrap_or_default(),
        odds: result
            .as_ref()
            .map(|(marks, _)| study.likelihood(subject, &marks.grades).odds(schema))
            .unwrap_or_default(),
        findings: searches
            .iter()
            .zip(outputs)
            .map(|(search, output)| search.finding(graded(output), settings.listed))
            .map(|own| Finding { is_new: own.is_new || was_edited, ..own })
            .collect(),
        unfit_inputs: inputs
            .iter()
            .filter(|input| !used.contains(input) || matches!(columns[**input], Err(Unfit::NeverVaries)))
            .filter_map(unfit)
            .collect(),
        was_interrupted: progress.is_interrupted(),
        draft,
    })
}
