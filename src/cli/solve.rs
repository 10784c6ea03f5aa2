//! `theorycheck solve`

use super::calc::{Question, calculators, note_unanswered};
use super::output::{Console, Ending};
use super::watch::watched;
use crate::base::problem::{Problem, Problems};
use crate::calculator::regions;
use crate::report::solutions::{self, Solution};
use crate::report::{Format, answers};
use crate::system::progress::Progress;

const LINES: usize = 50;

/// Find the inputs that meet a condition
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck solve -s hits STR=1..200 DEF=30 --where 'damage >= 500'
  theorycheck solve -s hits STR=120 DEF=0..99 --where 'damage == 452' --possible")]
pub(super) struct Args {
    /// What must hold; it may use inputs, outputs and any step
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: String,
    /// Ask that it hold on some draw, and not on every one
    #[arg(long)]
    possible: bool,
    #[command(flatten)]
    question: Question,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan = args.question.plan(Some(&args.condition), console);
    let subject = plan.single()?;
    let assignments = args.question.assignments(&plan, console)?;
    if assignments.ranged.is_empty() {
        return Err(Problem::new("there is nothing to solve for")
            .help("give an input a range, as in STR=1..200")
            .into());
    }
    let calculators = calculators(subject, &assignments, Some(&args.condition), args.possible)?;
    calculators.iter().try_for_each(|calculator| calculator.require_inputs(false))?;
    let destination = &args.question.destination;
    if destination.format == Format::Csv {
        return args.question.write_answers(&calculators, console);
    }
    let (choices, progress) = (assignments.range_choices(), Progress::default());
    let (mut solutions, mut problems) = (Vec::new(), Problems::default());
    for calculator in &calculators {
        let mut numbers = Vec::new();
        let mut note = |answer: crate::calculator::Answer| {
            numbers.push(answer.number);
            true
        };
        let passed_over = watched("solving", &progress, || calculator.run(false, &progress, &mut note))?;
        note_unanswered(calculator, &passed_over, &mut problems);
        solutions.push(Solution {
            version: calculator.version.name.clone(),
            regions: regions(&numbers, &choices),
            found: numbers.len() as u64,
            tried: calculator.count,
            not_applicable: passed_over.not_applicable,
            why_not: answers::not_applicable(calculator, passed_over.not_applicable),
        });
    }
    problems.clone().or(())?;
    let ranges: Vec<_> = assignments
        .ranged
        .iter()
        .map(|input| subject.schema().inputs[*input].name.as_str())
        .zip(choices)
        .collect();
    console.deliver(
        destination,
        || solutions::to_json(&solutions, &ranges),
        |screen| {
            solutions::table(
                screen,
                &solutions,
                &ranges,
                LINES,
                args.possible || !calculators.iter().any(|own| own.draws()),
            )
        },
    )?;
    console.conclude(&problems)
}
