//! `theorycheck calc`

use super::output::{Console, Ending, Exit};
use super::question::{Question, note_unanswered, write_answers};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use project::calculator::{Answer, Calculator, Demand, Holds};
use report::json::Node;
use report::tabulation::Tabulation;
use report::terminal::Screen;
use report::{Format, answers, explanation, predictions};
use research::Traced;
use research::explain::{Explanation, mark_partings};
use std::path::PathBuf;

/// Whole tables are held in memory, and are meant for people.
const MOST_TABULATED: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    Table,
    Json,
    Csv,
    Markdown,
    Wikitext,
}

/// Work out a formula's outputs; a range makes a table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  theorycheck calc -s hits skill=Scratch STR=120 DEF=30
  theorycheck calc -e 'damage = 4 * STR + 12' STR=100..130
  theorycheck calc -s hits STR=100..105 DEF=30..35 --grid --format wikitext
  theorycheck calc -s hits STR=120 DEF=30 --show 'chance(damage >= 500)'")]
pub(super) struct Args {
    /// Show every step
    #[arg(long)]
    explain: bool,
    /// Only the combinations that meet this condition on every draw
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Lay two ranged inputs out as rows and columns
    #[arg(long, conflicts_with = "explain")]
    grid: bool,
    /// The form of the results
    #[arg(long, default_value = "table")]
    format: Form,
    /// Write the results to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    question: Question,
}

pub(super) fn run(args: &Args, console: &Console) -> Ending {
    let plan = args.question.plan(args.condition.as_ref(), console);
    let subject = plan.single()?;
    let assignments = args.question.assignments(&plan, console)?;
    let demand = args.condition.as_ref().map(|condition| Demand::new(condition, Holds::OnEveryDraw));
    let calculators = args.question.calculators(subject, &assignments, demand.as_slice())?;
    calculators.iter().try_for_each(|calculator| calculator.require_inputs(true))?;
    let stream = |format| write_answers(&calculators, format, args.output.as_deref(), console);
    match args.format {
        _ if args.explain => explain(args, &calculators, console),
        Form::Json if args.grid => Err(Problem::new("--grid is for every format but JSON").into()),
        Form::Json => stream(Format::Json),
        Form::Table if !args.grid => stream(Format::Table),
        Form::Csv if !args.grid => stream(Format::Csv),
        _ => tabulate(args, &calculators, console),
    }
}

fn tabulations(
    args: &Args,
    calculator: &Calculator,
    version: Option<&str>,
    problems: &mut Problems,
) -> Result<Vec<Tabulation>, Problem> {
    let mut found = Vec::new();
    let passed_over = calculator.run(true, &Progress::default(), &mut |answer| {
        found.push(answer);
        true
    })?;
    note_unanswered(calculator, &passed_over, problems);
    problems.extend(
        answers::not_applicable(calculator, passed_over.not_applicable)
            .map(|sentence| Problem::new(sentence.trim_end_matches('.')).warning()),
    );
    let mut outputs = found.iter().flat_map(|answer| &answer.outputs);
    if let Some(cause) = outputs.clone().find_map(|possible| possible.as_ref().err()) {
        problems.push(if outputs.any(Result::is_ok) {
            Problem::new(format!("some results have no answer: {cause}")).warning()
        } else {
            Problem::new(format!("no output has an answer: {cause}"))
        });
    }
    Ok(if args.grid {
        Tabulation::grids(calculator, &found, version)
    } else {
        vec![Tabulation::listing(calculator, &found, version.map(String::from))]
    })
}

fn tabulate(args: &Args, calculators: &[Calculator], console: &Console) -> Ending {
    if args.grid && calculators[0].assignments.ranged.len() != 2 {
        return Err(Problem::new("--grid needs just two ranged inputs")
            .help("the first runs down and the second across, as in STR=100..105 DEF=30..35")
            .into());
    }
    if calculators[0].count > MOST_TABULATED {
        return Err(Problem::new("this table is past the limit of 100,000 combinations")
            .help("narrow a range, or use --format csv with no --grid")
            .into());
    }
    let (mut tables, mut problems) = (Vec::new(), Problems::default());
    for calculator in calculators {
        let version = (calculators.len() > 1).then_some(calculator.version.name.as_str());
        tables.extend(tabulations(args, calculator, version, &mut problems)?);
    }
    console.write(args.output.as_deref(), |out, color| {
        for (index, table) in tables.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            match args.format {
                Form::Markdown => table.write_markdown(out),
                Form::Wikitext => table.write_wikitext(out),
                Form::Csv => table.write_csv(out),
                Form::Table | Form::Json => table.show(&mut Screen::new(out, color)),
            }?;
        }
        Ok(())
    })?;
    console.conclude(&problems)
}

fn explain(args: &Args, calculators: &[Calculator], console: &Console) -> Ending {
    let Args { format, output, .. } = args;
    if calculators[0].count > 1 || !matches!(format, Form::Table | Form::Json) {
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
    if *format == Form::Json {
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
