//! What `solve` prints.

use super::answers;
use super::json::Node;
use super::terminal::{DIM, PLAIN, Screen};
use engine::base::wording::{counted, joined, listed};
use engine::number::Number;
use engine::schema::Choices;
use project::calculator::{Answer, Calculator, Region};
use std::io;

/// What `solve` found under one version.
pub struct Solution<'a> {
    pub calculator: &'a Calculator<'a>,
    pub regions: Vec<Region>,
    pub found: u64,
    /// How many combinations `applies` left out.
    pub not_applicable: u64,
    /// With `--show`, the first solutions or all of them.
    pub shown: Vec<Answer>,
}

/// The ranged inputs, each with its name and choices.
pub type Ranges<'a> = &'a [(&'a str, Choices)];

fn stretch(choices: &Choices, (first, last): (u64, u64)) -> String {
    match choices {
        Choices::Steps(steps) if first < last => {
            let step =
                if steps.step == Number::ONE { String::new() } else { format!(" step {}", steps.step) };
            format!("{}..{}{step}", steps.nth(first), steps.nth(last))
        }
        _ => joined((first..=last).map(|index| choices.nth(index)), ", "),
    }
}

pub fn table(screen: &mut Screen, solutions: &[Solution], ranges: Ranges, limit: usize) -> io::Result<()> {
    for solution in solutions {
        let calculator = solution.calculator;
        if solutions.len() > 1 {
            screen.heading(&calculator.version.name)?;
        }
        for region in solution.regions.iter().take(limit) {
            let part = |((name, choices), stretches): (&(&str, Choices), &Vec<(u64, u64)>)| {
                format!("{name} {}", joined(stretches.iter().map(|own| stretch(choices, *own)), ", "))
            };
            screen.text(PLAIN, 0, &joined(ranges.iter().zip(region).map(part), "  with  "))?;
        }
        if solution.regions.len() > limit {
            screen.text(
                DIM,
                0,
                &format!(
                    "… and {}; --format csv lists every combination",
                    counted(solution.regions.len() - limit, "more line")
                ),
            )?;
        }
        if !solution.shown.is_empty() {
            screen.gap()?;
            answers::grid(screen, calculator, &solution.shown)?;
            if let more @ 1.. = solution.found - solution.shown.len() as u64 {
                screen.text(
                    DIM,
                    0,
                    &format!("… and {}; --format csv lists them all", counted(more, "more solution")),
                )?;
            }
        }
        if let Some(sentence) = answers::not_applicable(calculator, solution.not_applicable) {
            screen.text(DIM, 0, &sentence)?;
        }
        if solution.found == 0 && solution.not_applicable < calculator.count {
            let hint = if calculator.demands_every_draw() {
                " Where values are drawn, --possible asks for some draw in place of every one."
            } else {
                ""
            };
            let tried = ranges
                .iter()
                .map(|(name, choices)| format!("{name} {}", stretch(choices, (0, choices.count() - 1))));
            screen
                .say(&format!("No solution: none of {} meets the condition.{hint}", listed(tried, "with")))?;
        }
    }
    Ok(())
}

pub fn to_json<'a>(solutions: &[Solution], ranges: Ranges) -> Node<'a> {
    let region = |region: &Region| {
        let part = |((name, choices), stretches): (&(&str, Choices), &Vec<(u64, u64)>)| {
            let ends = |(first, last): (u64, u64)| {
                Node::object()
                    .node("from", Node::Cell(choices.nth(first)))
                    .node("to", Node::Cell(choices.nth(last)))
            };
            let values = stretches
                .iter()
                .flat_map(|(first, last)| *first..=*last)
                .map(|index| Node::Cell(choices.nth(index)));
            (
                (*name).to_owned(),
                if matches!(choices, Choices::Steps(_)) {
                    Node::list(stretches.iter().copied(), ends)
                } else {
                    Node::List(values.collect())
                },
            )
        };
        Node::Object(ranges.iter().zip(region).map(part).collect())
    };
    let each = |own: &Solution| {
        Node::object()
            .with("version", &own.calculator.version.name)
            .with("tried", own.calculator.count)
            .with("found", own.found)
            .with("not_applicable", own.not_applicable)
            .node("solutions", Node::list(&own.regions, region))
            .maybe_node(
                "shown",
                (!own.shown.is_empty())
                    .then(|| Node::list(&own.shown, |answer| answers::to_json(own.calculator, answer))),
            )
    };
    Node::document().node("results", Node::list(solutions, each))
}
