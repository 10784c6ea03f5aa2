//! What `solve` prints.

use super::json::Node;
use super::terminal::{DIM, PLAIN, Screen};
use crate::base::wording::{counted, joined, listed};
use crate::calculator::Region;
use crate::number::Number;
use crate::schema::Choices;
use std::io;

/// What `solve` found under one version.
pub(crate) struct Solution {
    pub version: String,
    pub regions: Vec<Region>,
    pub found: u64,
    pub tried: u64,
    /// How many of those `applies` left out, and that in a sentence.
    pub not_applicable: u64,
    pub why_not: Option<String>,
}

/// The ranged inputs, each with its name and choices.
pub(crate) type Ranges<'a> = &'a [(&'a str, Choices)];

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

pub(crate) fn table(
    screen: &mut Screen,
    solutions: &[Solution],
    ranges: Ranges,
    limit: usize,
    on_some_draw: bool,
) -> io::Result<()> {
    for solution in solutions {
        if solutions.len() > 1 {
            screen.heading(&solution.version)?;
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
        if let Some(sentence) = &solution.why_not {
            screen.text(DIM, 0, sentence)?;
        }
        if solution.found == 0 && solution.not_applicable < solution.tried {
            let hint = if on_some_draw {
                ""
            } else {
                " Where values are drawn, --possible asks for some draw in place of every one."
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

pub(crate) fn to_json<'a>(solutions: &[Solution], ranges: Ranges) -> Node<'a> {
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
            .with("version", &own.version)
            .with("tried", own.tried)
            .with("found", own.found)
            .with("not_applicable", own.not_applicable)
            .node("solutions", Node::list(&own.regions, region))
    };
    Node::document().node("results", Node::list(solutions, each))
}
