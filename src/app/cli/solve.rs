//! `theorycheck solve`

use super::output::Destination;
use super::output::{Console, Ending};
use super::question::{Question, note_unanswered, write_answers};
use super::watch::watched;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use project::calculator::{Answer, Demand, Holds, regions};
use report::Format;
use report::solutions::{self, Solution};

const LINES: usize = 50;

/// Find the inputs that meet a condition
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck solve -s hits STR=1..200 DEF=30 --where 'damage >= 500'
  theorycheck solve -s hits STR=120 DEF=0..99 --where 'damage == 452' --possible
  theorycheck solve -s hits STR=120 DEF=0..99 --seen damage=134 --seen damage=144")]
pub(super) struct Args {
    /// What must hold; it may use inputs, outputs and any step
    #[arg(
        long = "where",
        value_name = "CONDITION",
        allow_hyphen_values = true,
        required_unless_present = "seen"
    )]
    condition: Option<String>,
    /// A value that must be possible, such as damage=134; repeat it for each separate try
    #[arg(long, value_name = "OUTPUT=VALUE")]
    seen: Vec<String>,
    /// Ask that it hold on some draw, and not on every one
    #[arg(long)]
    possible: bool,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    destination: Destination<true>,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan = args.question.plan(args.condition.as_ref(), console);
    let subject = plan.single()?;
    let assignments = args.question.assignments(&plan, console)?;
    if assignments.ranged.is_empty() {
        return Err(Problem::new("there is nothing to solve for")
            .help("give an input a range, as in STR=1..200")
            .into());
    }
    let holds = if args.possible { Holds::OnSomeDraw } else { Holds::OnEveryDraw };
    let condition = args.condition.iter().map(|condition| Ok(Demand::new(condition, holds)));
    let seen = args.seen.iter().map(|word| Demand::seen(word, subject.schema()));
    let demands: Vec<Demand> = condition.chain(seen).collect::<Result<_, _>>()?;
    let calculators = args.question.calculators(subject, &assignments, &demands)?;
    let shows = !args.question.show.is_empty();
    calculators.iter().try_for_each(|calculator| calculator.require_inputs(shows))?;
    let destination = &args.destination;
    if destination.format == Format::Csv {
        return write_answers(&calculators, Format::Csv, destination.output.as_deref(), console);
    }
    let (choices, progress) = (assignments.range_choices(), Progress::default());
    let (mut solutions, mut problems) = (Vec::new(), Problems::default());
    for calculator in &calculators {
        let (mut numbers, mut shown) = (Vec::new(), Vec::new());
        let mut note = |answer: Answer| {
            numbers.push(answer.number);
            if shows && (shown.len() < LINES || destination.format == Format::Json) {
                shown.push(answer);
            }
            true
        };
        let passed_over = watched("solving", &progress, || calculator.run(shows, &progress, &mut note))?;
        note_unanswered(calculator, &passed_over, &mut problems);
        solutions.push(Solution {
            calculator,
            shown,
            regions: regions(&numbers, &choices),
            found: numbers.len() as u64,

            not_applicable: passed_over.not_applicable,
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
        |screen| solutions::table(screen, &solutions, &ranges, LINES),
    )?;
    console.conclude(&problems)
}
