//! The steps of a run, and what it returns.

use super::first_edits::FirstEdits;
use super::inputs::InputChoice;
use super::settings::DiscoverSettings;
use crate::claim::{Finding, OutputGrades, SearchRecord, Status};
use crate::columns::OutputReadings;
use engine::base::advice::advice;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::{listed, quoted};
use engine::formula::syntax::{Body, Expr, ExprKind};
use engine::formula::{Checked, Formula};
use engine::grade::{CompiledFormula, Counts};
use engine::number::Number;
use engine::odds::Odds;
use engine::schema::Schema;
use project::plan::ReadySuite;
use project::versions::ReadyVersion;
use research::columns::{InputColumn, Unfit, input_columns};
use research::draft::{Draft, DraftGrades};
use research::edits::Edited;
use research::fit::Alteration;
use research::study::{Study, only_version};

pub struct Discovery {
    pub suite: Option<String>,
    /// The version that was to be mended: its name, its text and its grades.
    pub start: Option<(String, String, Counts)>,
    /// The formula at the end. Its text is empty where there was nothing to mend, and nothing was found.
    pub draft: Draft,
    /// The cells of its tables that were corrected.
    pub changed_cells: Vec<Alteration>,
    pub counts: Counts,
    pub odds: Vec<Odds>,
    /// A finding for each output that was asked for.
    pub findings: Vec<Finding>,
    /// The inputs that could not be searched, each with the reason.
    pub unfit_inputs: Vec<(String, Unfit)>,
    pub has_observed_readings: bool,
    pub was_interrupted: bool,
}

impl Discovery {
    /// Whether there is a new or changed formula to save.
    pub fn has_news(&self) -> bool {
        self.draft.text != self.start.as_ref().map_or("", |(_, text, _)| text)
            || !self.changed_cells.is_empty()
    }

    /// The worst status of any output.
    pub fn status(&self) -> Status {
        self.findings.iter().map(|finding| finding.status).max().unwrap_or(Status::None)
    }
}

pub fn discover(
    suite: &ReadySuite,
    settings: &DiscoverSettings,
    progress: &Progress,
    problems: &mut Problems,
) -> Result<Discovery, Problems> {
    let schema = suite.schema();
    let version = only_version(suite, "discover")?;
    let outputs = settings.chosen_outputs(schema)?;
    let inputs = settings.chosen_inputs(schema)?;
    let to_mend = formula_to_mend(version, settings)?;
    let study = &Study::load(suite, true, problems)?;

    let start =
        to_mend.map(|compiled| Edited::new(Draft::of(compiled, &settings.stem), suite, study)).transpose()?;
    let improved = start.as_ref().zip(to_mend).and_then(|(start, compiled)| {
        FirstEdits { suite, study, settings, progress, start, outputs: &outputs }
            .improve(&compiled.program.tree)
    });
    let (edited, cells) = improved.unzip();
    let cells = cells.unwrap_or_default();
    if cells.have_ties {
        let problem = Problem::new("the readings allow other values too for the cells that were corrected");
        problems.push(
            problem
                .help(advice(
                    "`theorycheck fit --vary` gives a cell's range",
                    "more readings would narrow them down",
                ))
                .into_warning(),
        );
    }
    let was_edited = edited.is_some();
    let mut draft = edited.or_else(|| start.as_ref().map(|start| start.draft.clone())).unwrap_or_default();

    let columns = input_columns(schema, study);
    let usable: Vec<&InputColumn> =
        columns.iter().flatten().filter(|column| inputs.contains(&column.input)).collect();
    progress.add_to_total(settings.expected_effort_per_output().saturating_mul(outputs.len() as u64));
    let read_already = to_mend.map_or(Vec::new(), |compiled| compiled.program.tree.columns_used().collect());
    let mut choice = InputChoice { suite, study, settings, usable, read_already, left_out: Vec::new() };
    let mut searches = Vec::new();
    for index in outputs {
        let attempt = choice.search(index, &draft, progress)?;
        searches.push((attempt.output, attempt.record));
        draft = attempt.draft;
    }
    let left_out = choice.left_out;

    let is_all_new = start.is_none() && !draft.text.is_empty();
    let in_floating_point = if is_all_new {
        Edited::new(draft.clone(), suite, study)?.in_floating_point(suite, study)
    } else {
        None
    };
    // The engine judged those changes on every reading, so none is left to test the result.
    if was_edited || in_floating_point.is_some() {
        searches.iter_mut().for_each(|(_, record)| record.held_out_rows.clear());
    }
    let draft = in_floating_point.map_or(draft, |(_, edited)| edited.draft);

    let result = FinalFormula::of(&draft, suite, study)?;
    if let (Some(before), Some(after)) = (to_mend, &result) {
        problems.extend(warning_of_unused_definitions(&before.program.tree, &after.compiled.program.tree));
    }
    let used_inputs = result.as_ref().map_or(&[][..], |result| &result.used_inputs);
    Ok(Discovery {
        suite: suite.name(),
        start: start.map(|start| (version.name.clone(), start.draft.text, start.marks.counts)),
        draft,
        changed_cells: cells.changes,
        counts: result.as_ref().map(|result| result.grades.counts).unwrap_or_default(),
        odds: result.as_ref().map(|result| result.odds(suite, study)).unwrap_or_default(),
        findings: findings(searches, result.as_ref(), was_edited, settings.listed),
        unfit_inputs: inputs_set_aside(schema, &inputs, &columns, &left_out, used_inputs),
        has_observed_readings: study.has_observed_readings(),
        was_interrupted: progress.is_interrupted(),
    })
}

/// None where the search is to start from the readings alone.
fn formula_to_mend<'a>(
    version: &'a ReadyVersion,
    settings: &DiscoverSettings,
) -> Result<Option<&'a CompiledFormula>, Problem> {
    if settings.is_fresh {
        return Ok(None);
    }
    let compiled = version.formula_for("discover").map_err(|problem| {
        problem.help("add --fresh to ignore this version and start from the readings alone")
    })?;
    Ok(if is_placeholder(compiled.program.formula()) { None } else { Some(compiled) })
}

/// Whether every step is just 0 or false, as in the formula that `init` writes.
pub fn is_placeholder(formula: &Formula) -> bool {
    let is_blank = |value: &Expr| {
        matches!(value.kind, ExprKind::Bool(false)) || value.literal_number() == Some(Number::ZERO)
    };
    formula
        .definitions
        .values()
        .all(|definition| matches!(&definition.body, Body::Step(value) if is_blank(value)))
}

/// The draft at the end of the run, as the engine sees it.
struct FinalFormula {
    compiled: CompiledFormula,
    grades: DraftGrades,
    /// The inputs that it reads, or that its unknowns are grouped by.
    used_inputs: Vec<usize>,
}

impl FinalFormula {
    /// None for an empty draft.
    fn of(draft: &Draft, suite: &ReadySuite, study: &Study) -> Result<Option<Self>, Problems> {
        if draft.text.is_empty() {
            return Ok(None);
        }
        let grades = draft.marks(suite, study)?;
        let compiled = draft.compiled(suite.schema())?;
        let mut used_inputs: Vec<usize> = compiled.program.tree.columns_used().collect();
        for unknown in &compiled.program.unknowns {
            used_inputs.extend(&unknown.by);
        }
        Ok(Some(Self { compiled, grades, used_inputs }))
    }

    fn odds(&self, suite: &ReadySuite, study: &Study) -> Vec<Odds> {
        study.likelihood(suite, &self.grades.by_batch).odds(suite.schema())
    }
}

fn findings(
    searches: Vec<(OutputReadings, SearchRecord)>,
    result: Option<&FinalFormula>,
    was_edited: bool,
    most_listed: usize,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (output, record) in searches {
        let mut finding = match result {
            Some(result) if result.compiled.results[output.index].is_some() => {
                let grades = OutputGrades { output: &output, grades: &result.grades };
                Finding::new(grades, record, &result.used_inputs, most_listed)
            }
            _ => Finding::without_formula(&output, &record),
        };
        finding.is_new |= was_edited;
        findings.push(finding);
    }
    findings
}

/// An input that the formula uses anyway is named only if it never varies, since its effect is then untested.
fn inputs_set_aside(
    schema: &Schema,
    inputs: &[usize],
    columns: &[Result<InputColumn, Unfit>],
    left_out: &[(usize, Unfit)],
    used_inputs: &[usize],
) -> Vec<(String, Unfit)> {
    let mut set_aside = Vec::new();
    for input in inputs {
        let left_out = left_out.iter().find(|(other, _)| other == input).map(|(_, reason)| reason);
        if let Some(&reason) = columns[*input].as_ref().err().or(left_out)
            && (reason == Unfit::NeverVaries || !used_inputs.contains(input))
        {
            set_aside.push((schema.inputs[*input].name.clone(), reason));
        }
    }
    set_aside
}

fn warning_of_unused_definitions(before: &Checked, after: &Checked) -> Option<Problem> {
    let is_used = |tree: &Checked, name: &str| {
        tree.formula.definitions.get_index_of(name).is_some_and(|index| tree.names.used[index])
    };
    let names =
        before.formula.definitions.keys().filter(|name| is_used(before, name) && !is_used(after, name));
    let names: Vec<String> = names.map(|name| quoted(name)).collect();
    if names.is_empty() {
        return None;
    }
    let problem = Problem::new(format!("the formula found no longer uses {}", listed(names, "or")));
    Some(
        problem
            .help("the unused definitions are still in the formula, and you can delete them")
            .into_warning(),
    )
}
