//! What `calc` and `solve` share.

use super::options::{Formulas, Readings, Scope, plan};
use super::output::{Console, Ending};
use super::watch::watched;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::{counted, percent};
use project::calculator::{Answer, Assignments, Calculator, Demand, PassedOver};
use project::plan::{Plan, Purpose, Request, Subject};
use report::{Format, answers};
use std::path::Path;

#[derive(clap::Args)]
pub(crate) struct Question {
    /// For an input or a step: a value, a range such as 100..130 or '1..2 step 0.1', several such as [10,20], or ? for all that are declared
    #[arg(value_name = "INPUT=VALUE")]
    values: Vec<String>,
    /// A step or an expression to show as a further column; repeatable
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    pub show: Vec<String>,

    #[command(flatten)]
    formulas: Formulas,
}

impl Question {
    pub fn plan(&self, condition: Option<&String>, console: &Console) -> Plan {
        let readings = Readings { condition: condition.cloned(), ..Readings::default() };
        let scope = Scope { files: Vec::new(), formulas: self.formulas.clone(), readings };
        let given = self.values.iter().filter_map(|word| Some(word.split_once('=')?.0.to_owned())).collect();
        plan(
            &Request { given, shown: self.show.clone(), ..scope.request(console, Purpose::Calculating) },
            console,
        )
    }

    pub fn calculators<'a>(
        &self,
        subject: &'a Subject,
        assignments: &'a Assignments,
        demands: &[Demand],
    ) -> Result<Vec<Calculator<'a>>, Problems> {
        let shown = Request { shown: self.show.clone(), ..Request::default() }.shown_sources();
        subject
            .versions
            .iter()
            .map(|version| Calculator::new(version, subject.schema(), assignments, demands, &shown))
            .collect()
    }

    pub fn assignments(&self, plan: &Plan, console: &Console) -> Result<Assignments, Problems> {
        let assignments = Assignments::parse(&self.values, plan.single()?)?;
        console.tell(&plan.problems);
        console.tell(&assignments.warnings);
        Ok(assignments)
    }
}

/// Writes every answer as it is found.
pub(super) fn write_answers(
    calculators: &[Calculator],
    format: Format,
    output: Option<&Path>,
    console: &Console,
) -> Ending {
    let (first, progress) = (&calculators[0], Progress::default());
    let (mut problems, mut has_value, mut error) = (Problems::default(), false, None);
    let mut partly = None;
    console.write(output, |out, color| {
        let mut writer = answers::Writer::new(format, out, color, calculators)?;
        for calculator in calculators {
            let mut written = writer.begin(calculator);
            let mut write = |answer: Answer| {
                has_value |= answer.outputs.iter().any(Result::is_ok);
                error = error
                    .take()
                    .or_else(|| answer.outputs.iter().find_map(|possible| possible.clone().err()));
                partly = partly.take().or_else(|| {
                    answer.outputs.iter().find_map(|possible| possible.as_ref().ok()?.unanswered.clone())
                });
                written = writer.answer(&answer);
                written.is_ok()
            };
            let mut run = || calculator.run(true, &progress, &mut write);
            // A bar would be drawn through results that go to the same terminal.
            let passed_over = if output.is_some() { watched("calculating", &progress, run) } else { run() };
            written?;
            if let Some(passed_over) = problems.keep(passed_over) {
                note_unanswered(calculator, &passed_over, &mut problems);
                writer.end(calculator, passed_over.not_applicable)?;
            }
        }
        problems.absorb(writer.finish()?);
        Ok(())
    })?;
    if let Some((chance, cause)) = partly {
        problems.push(
            Problem::new(format!("{} of the draws have no answer: {cause}", percent(chance))).warning(),
        );
    }
    if !has_value
        && error.is_none()
        && !problems.any()
        && calculators.iter().any(Calculator::demands_every_draw)
    {
        let help = "to ask how likely it is, use --show 'chance(...)'";
        problems.push(Problem::new("nothing meets the condition on every draw").help(help).warning());
    }
    if let Some(cause) = error
        && !has_value
        && !first.has_condition()
    {
        problems.push(Problem::new(format!("no output has an answer: {cause}")));
    }
    console.conclude(&problems)
}

pub(super) fn note_unanswered(calculator: &Calculator, passed_over: &PassedOver, problems: &mut Problems) {
    if let Some((count, cause)) = &passed_over.unanswered {
        let problem = Problem::new(format!(
            "the condition has no answer for {}: {cause}",
            counted(count, "combination")
        ));
        problems.push(if *count < calculator.count - passed_over.not_applicable {
            problem.warning()
        } else {
            problem
        });
    }
}
