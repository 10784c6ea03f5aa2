//! `theorycheck calc`

use super::options::{Formulas, Readings, Scope, plan};
use super::output::{Console, Destination, Ending, Exit};
use super::watch::watched;
use crate::base::problem::{Problem, Problems};
use crate::base::wording::{counted, percent};
use crate::calculator::{Answer, Assignments, Calculator, Demand, Holds, PassedOver};
use crate::plan::{Plan, Purpose, Request, Subject};
use crate::report::json::Node;
use crate::report::{Format, answers, explanation, predictions};
use crate::research::Traced;
use crate::research::explain::{Explanation, mark_partings};
use crate::system::progress::Progress;

/// Work out a formula's outputs; a range makes a table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck calc -s hits skill=Scratch STR=120 DEF=30
  theorycheck calc -e 'damage = 4 * STR + 12' STR=100..130
  theorycheck calc -s hits STR=120 DEF=30 --show 'chance(damage >= 500)'")]
pub(super) struct Args {
    /// Show every step
    #[arg(long)]
    explain: bool,
    /// Only the combinations that meet this condition on every draw
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: Option<String>,
    #[command(flatten)]
    question: Question,
}

/// What `calc` and `solve` share.
#[derive(clap::Args)]
pub(crate) struct Question {
    /// For an input or a step: a value, a range such as 100..130 or '1..2 step 0.1', several such as [10,20], or ? for all that are declared
    #[arg(value_name = "INPUT=VALUE")]
    values: Vec<String>,
    /// A step or an expression to show as a further column; repeatable
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    pub show: Vec<String>,
    #[command(flatten)]
    pub destination: Destination<true>,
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
        let assignments = Assignments::parse(&self.values, plan.single()?.schema())?;
        console.tell(&plan.problems);
        console.tell(&assignments.warnings);
        Ok(assignments)
    }

    /// Writes every answer as it is found.
    pub fn write_answers(&self, calculators: &[Calculator], console: &Console) -> Ending {
        let (first, progress) = (&calculators[0], Progress::default());
        let (mut problems, mut has_value, mut error) = (Problems::default(), false, None);
        let mut partly = None;
        console.write(self.destination.output.as_deref(), |out, color| {
            let mut writer = answers::Writer::new(self.destination.format, out, color, calculators)?;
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
                let passed_over = if self.destination.output.is_some() {
                    watched("calculating", &progress, run)
                } else {
                    run()
                };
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

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan = args.question.plan(args.condition.as_ref(), console);
    let subject = plan.single()?;
    let assignments = args.question.assignments(&plan, console)?;
    let demand = args.condition.as_ref().map(|condition| Demand::new(condition, Holds::OnEveryDraw));
    let calculators = args.question.calculators(subject, &assignments, demand.as_slice())?;
    calculators.iter().try_for_each(|calculator| calculator.require_inputs(true))?;
    if args.explain {
        explain(args, &calculators, console)
    } else {
        args.question.write_answers(&calculators, console)
    }
}

fn explain(args: &Args, calculators: &[Calculator], console: &Console) -> Ending {
    let Destination { format, output } = &args.question.destination;
    if calculators[0].count > 1 || *format == Format::Csv {
        return Err(Problem::new("--explain shows one calculation, as a table or as JSON")
            .help("give each input a single value")
            .into());
    }
    let (mut explanations, mut results, mut not_applied) = (Vec::new(), Vec::new(), Vec::new());
    for calculator in calculators {
        let mut found = None;
        let passed_over =
            calculator.run(true, &Progress::default(), &mut |answer| found.replace(answer).is_none())?;
        not_applied.extend(answers::not_applicable(calculator, passed_over.not_applicable));
        let Some(answer) = found else { continue };
        let traced = Traced::new(calculator.version)?;
        let events = traced.as_ref().map(|traced| traced.first_events(&answer.inputs)).unwrap_or_default();
        explanations.push(Explanation {
            version: calculator.version.name.clone(),
            traced,
            events,
            listed: None,
            parts_at: None,
        });
        results.push((calculator, answer));
    }
    mark_partings(&mut explanations);
    if *format == Format::Json {
        let each = |(own, (calculator, answer)): (&Explanation, &(&Calculator, Answer))| {
            predictions::with_outputs(explanation::to_json(own), &calculator.results(), &answer.outputs)
        };
        console.write(output.as_deref(), |out, _| {
            Node::document().node("results", Node::list(explanations.iter().zip(&results), each)).write(out)
        })?;
        return Ok(Exit::Passed);
    }
    console.show(output.as_deref(), |screen| {
        for (own, (calculator, answer)) in explanations.iter().zip(&results) {
            explanation::steps(screen, own).and_then(|()| screen.gap())?;
            answers::one_reading(screen, calculator, &answer.outputs)?;
        }
        not_applied.iter().try_for_each(|sentence| screen.heading(sentence))?;
        explanation::partings(screen, &explanations)
    })?;
    Ok(Exit::Passed)
}
