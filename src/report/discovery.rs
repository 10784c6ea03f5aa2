//! What `discover` prints.

use super::json::{self, Node};
use super::terminal::{BAD, BOLD, DIM, DOUBTFUL, GOOD, Grid, PLAIN, Screen};
use super::{odds, phrases};
use discover::numeric::Status;
use discover::{Discovery, Finding, Obstacle};
use engine::base::problem::Problems;
use engine::base::wording::{counted, grouped, joined, listed, percent, rough};
use engine::grade::Counts;
use research::Unfit;
use std::io;

/// The lines that differ and one around them, each after its mark: `-`, `+` or a space.
pub(super) fn diff(before: &str, after: &str) -> Vec<String> {
    let diff = similar::TextDiff::from_lines(before, after);
    let lines = diff.grouped_ops(1).concat().into_iter().flat_map(|op| diff.iter_changes(&op));
    lines.map(|line| format!("{} {}", line.tag(), line.value()).trim_end().to_owned()).collect()
}

pub(super) fn show_diff(screen: &mut Screen, lines: &[String]) -> io::Result<()> {
    let style = |line: &str| match line.chars().next() {
        Some('+') => GOOD,
        Some('-') => BAD,
        _ => PLAIN,
    };
    lines.iter().try_for_each(|line| screen.line(style(line), line))
}

fn summary(finding: &Finding) -> String {
    let Finding { output, readings, miss_count, .. } = finding;
    let all = counted(readings, "reading");
    match (finding.status, finding.obstacle) {
        (_, Some(Obstacle::TooFewReadings { needed })) => format!(
            "No formula for {output}: too few readings. It takes at least {needed} with every input given, and better 30, but there are {readings}."
        ),
        (_, Some(Obstacle::NeverVaries)) => {
            format!("{output} never varies in these {all}, so they say nothing of what it depends on.")
        }
        (_, Some(Obstacle::Text)) => {
            format!("No formula for {output}: it is text, so write a rough formula for `discover` to mend.")
        }
        (_, Some(Obstacle::NoInputs)) => {
            format!("No formula for {output}: there is no input that varies and can be searched.")
        }
        (Status::None, _) => format!(
            "No formula for {output}: the inputs explain nothing of it. It may be random, or depend on something that was not recorded."
        ),
        (Status::Exact, _) if *miss_count == 0 => format!("{output} is exact on all {all}."),
        (Status::Exact, _) => format!(
            "{output} is exact on {} of {all}, but for {} that may be mistaken.",
            grouped(readings - miss_count),
            grouped(miss_count)
        ),
        (Status::Approximate, _) => {
            let error = finding.typical_error.map_or(
                if *miss_count == 0 { ", but its odds are rejected" } else { "" }.to_owned(),
                |[size, share]| {
                    format!(", and the others are typically off by {} ({})", rough(size, 3), percent(share))
                },
            );
            format!(
                "{output} is only approximate: exact on {} of {all}{error}.",
                grouped(readings - miss_count)
            )
        }
    }
}

fn remarks(finding: &Finding) -> Vec<String> {
    let [held_out, exact] = finding.held_out;
    let mut remarks = Vec::new();
    if held_out > 0 {
        remarks.push(format!(
            "It is exact on {} of the {} kept from the search.",
            grouped(exact),
            counted(held_out, "reading")
        ));
    }
    if finding.status == Status::Exact && finding.is_new && !finding.is_confirmed() {
        remarks.push(
            "This is not certain: it has not been tested on readings that the search did not see.".to_owned(),
        );
    }
    if finding.has_near_misses {
        remarks.push(
            "Some misses are off by only 1 in the last place, so a rounding may still be wrong.".to_owned(),
        );
    }
    remarks.extend(finding.together.as_ref().map(|input| {
        let along = input.as_ref().map(|input| format!(" along {input}")).unwrap_or_default();
        format!("The misses lie together{along}, so they are a rule that it lacks, and no slips.")
    }));
    if !finding.unused_inputs.is_empty() {
        remarks.push(format!("It has no use for {}.", listed(&finding.unused_inputs, "or")));
    }
    remarks
}

fn why_unfit(unfit: Unfit) -> &'static str {
    match unfit {
        Unfit::NeverVaries => "never varies, so its effect is unknown",
        Unfit::OftenBlank => "is too often blank or hidden to be searched",
        Unfit::TooManyValues => "has too many different texts to be searched",
        Unfit::List => "is a list, which is not searched",
    }
}

fn show_finding(screen: &mut Screen, finding: &Finding) -> io::Result<()> {
    screen.gap()?;
    screen.text(if finding.status == Status::Exact { BOLD } else { DOUBTFUL }, 0, &summary(finding))?;
    remarks(finding).iter().try_for_each(|remark| screen.say(remark))?;
    for own in finding.misses.iter().filter(|_| 4 * finding.miss_count < finding.readings) {
        let values = joined(own.values.iter().map(phrases::value_sentence), "; ");
        screen.text(PLAIN, 2, &format!("{}  {values}", own.place))?;
    }
    if 4 * finding.miss_count < finding.readings && finding.miss_count > finding.misses.len() {
        screen.text(
            DIM,
            2,
            &format!(
                "… and {} more; --limit N lists them",
                grouped(finding.miss_count - finding.misses.len())
            ),
        )?;
    }
    if !finding.rivals.is_empty() {
        screen.heading("Rivals that fit these readings as well")?;
        let rivals = joined(finding.rivals.iter().map(|rival| format!("{} = {rival}\n", finding.output)), "");
        rivals.lines().try_for_each(|line| screen.line(PLAIN, &format!("  {line}")))?;
        screen.say(&format!(
            "A reading with {} would tell them apart.",
            phrases::assignments(&finding.telling_reading)
        ))?;
    }
    Ok(())
}

fn show_formula(screen: &mut Screen, found: &Discovery) -> io::Result<()> {
    let Some((version, before, counts)) = &found.start else {
        return found.draft.text.lines().try_for_each(|line| screen.line(PLAIN, line));
    };
    let mut grid = Grid::new(["", ">exact", ">lenient", ">failed", ">error"]);
    for (name, Counts { exact, lenient, failed, error, .. }) in
        [(version.as_str(), *counts), ("mended", found.counts)]
    {
        grid.row([name.to_owned()].into_iter().chain([exact, lenient, failed, error].map(grouped)));
    }
    screen.grid(grid)?;
    if *before == found.draft.text {
        return screen.heading(&format!("No change was found that improves on {version}."));
    }
    screen.heading("Changes")?;
    show_diff(screen, &diff(before, &found.draft.text))
}

pub fn table(screen: &mut Screen, found: &Discovery, saved: &[String]) -> io::Result<()> {
    if found.was_interrupted {
        screen.say("Interrupted: this is the best so far.")?;
    }
    show_formula(screen, found)?;
    found.findings.iter().try_for_each(|finding| show_finding(screen, finding))?;
    found
        .unfit_inputs
        .iter()
        .try_for_each(|(input, unfit)| screen.say(&format!("{input} {}.", why_unfit(*unfit))))?;
    odds::show(screen, "this formula", &found.odds, odds::sentence)?;
    if saved.is_empty() && found.has_news() {
        screen.gap()?;
        return screen.say("--save PATH writes it as a formula file.");
    }
    saved.iter().try_for_each(|file| screen.line(PLAIN, &format!("Saved {file}")))
}

fn finding_json<'a>(finding: &Finding) -> Node<'a> {
    let error = |[size, share]: [f64; 2]| {
        Node::object().node("size", Node::float(size)).node("share", Node::float(share))
    };
    Node::object()
        .with("output", &finding.output)
        .with("status", finding.status.name())
        .with("confirmed", finding.is_confirmed())
        .with("summary", joined([summary(finding)].into_iter().chain(remarks(finding)), " "))
        .with("readings", finding.readings)
        .with("missed", finding.miss_count)
        .node(
            "slips",
            Node::list(finding.misses.iter().filter(|_| finding.status == Status::Exact), json::reading),
        )
        .node(
            "holdout",
            Node::object().with("readings", finding.held_out[0]).with("exact", finding.held_out[1]),
        )
        .maybe_node(
            "typical_error",
            finding.typical_error.filter(|_| finding.status == Status::Approximate).map(error),
        )
        .with("unused_inputs", &finding.unused_inputs)
        .with("rivals", &finding.rivals)
        .maybe_node(
            "telling_reading",
            (!finding.rivals.is_empty()).then(|| Node::cells(&finding.telling_reading)),
        )
        .with("tried", finding.tried)
}

pub fn to_json<'a>(found: &Discovery, saved: &[String], problems: &Problems) -> Node<'a> {
    let (start, text) = (found.start.as_ref(), &found.draft.text);
    Node::document()
        .with_problems(problems)
        .with("suite", &found.suite)
        .with("version", start.map(|start| &start.0))
        .with("status", found.status().name())
        .with("interrupted", found.was_interrupted)
        .with("formula", (!text.is_empty()).then_some(text))
        .maybe("diff", start.map(|start| diff(&start.1, text).join("\n")))
        .maybe("before", start.map(|start| start.2))
        .with("after", found.counts)
        .node("odds", json::odds(&found.odds))
        .node("outputs", Node::list(&found.findings, finding_json))
        .node(
            "inputs_set_aside",
            Node::list(&found.unfit_inputs, |(input, unfit)| {
                Node::object().with("input", input).with("why", why_unfit(*unfit))
            }),
        )
        .with("saved", saved)
}
