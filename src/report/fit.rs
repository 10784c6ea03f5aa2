//! What `fit` prints.

use super::json::{self, Node};
use super::phrases;
use super::terminal::{BAD, DIM, DOUBTFUL, GOOD, Grid, PLAIN, Screen};
use crate::base::problem::Problems;
use crate::base::wording::{counted, grouped, joined};
use crate::check::compare::Fate;
use crate::check::{Listed, ListedValue};
use crate::grade::Counts;
use crate::number::Number;
use crate::research::fit::{Alteration, Constant, Fit, Hunk, Outcome};
use similar::{ChangeTag, TextDiff};
use std::io;

/// A change that rests on no more readings than this may only be fitting their mistakes.
const THIN_SUPPORT: usize = 2;
const UNCONSTRAINED: &str = "no reading constrains this";

fn search_summary(fit: &Fit) -> String {
    let space = if fit.space < 1e15 {
        counted(fit.space, "candidate")
    } else if fit.space.is_finite() {
        format!("about {:.0e} candidates", fit.space)
    } else {
        "over 1e308 candidates".to_owned()
    };
    match () {
        () if fit.was_interrupted => format!("Interrupted while searching {space}: this is the best so far."),
        () if fit.is_complete => format!("Searched all {space}: this is the best there is."),
        () => format!(
            "Tried {} of {space}, on a budget of {}. A better one may exist; a larger --budget or another --seed looks further.",
            grouped(fit.tried),
            grouped(fit.budget)
        ),
    }
}

fn warning(alteration: &Alteration) -> Option<String> {
    let support = alteration.support.filter(|support| *support <= THIN_SUPPORT)?;
    let Alteration { name, to, .. } = alteration;
    Some(format!(
        "Warning: the change of {name} to {to} rests on only {}, which may be wrong.",
        counted(support.max(1), "reading")
    ))
}

fn values(fit: &Fit, fate: Fate) -> impl Iterator<Item = (&Listed, &ListedValue, &ListedValue)> {
    let all = fit.moved.iter().flat_map(|(before, after)| {
        before.values.iter().zip(&after.values).map(move |(old, new)| (after, old, new))
    });
    all.filter(move |(_, old, new)| Fate::of(old.grade, new.grade) == Some(fate))
}

fn diff_lines(hunk: &Hunk) -> Vec<(ChangeTag, String)> {
    let (before, after) = (hunk.before.replace('\r', "") + "\n", hunk.after.replace('\r', "") + "\n");
    let diff = TextDiff::from_lines(&before, &after);
    diff.iter_all_changes()
        .map(|change| {
            (change.tag(), format!("{change_tag} {}", change.value().trim_end(), change_tag = change.tag()))
        })
        .collect()
}

fn range((low, high): &(Number, Number)) -> String {
    if low == high { format!("only {}", low.brief()) } else { format!("{} to {}", low.brief(), high.brief()) }
}

fn allowance(constant: &Constant) -> String {
    let Some(allowed) = &constant.allowed else { return UNCONSTRAINED.to_owned() };
    let simplest = constant
        .simplest()
        .filter(|_| allowed.0 != allowed.1)
        .map(|simplest| format!("simplest {}", simplest.big()));
    let end = constant.meets_an_end.then(|| "at an end of its range".to_owned());
    let elsewhere =
        (constant.elsewhere > 0).then(|| format!("also {}", counted(constant.elsewhere, "other value")));
    let jointly = constant.jointly.as_ref().map(|joint| format!("{} if others change too", range(joint)));
    joined([Some(range(allowed)), simplest, end, elsewhere, jointly].into_iter().flatten(), "; ")
}

fn scores(fit: &Fit) -> Grid {
    let mut grid = Grid::new(["", ">readings", ">exact", ">lenient", ">failed", ">error"]);
    let mut add = |outcome: &Outcome, prefix: &str| {
        for (name, counts) in [(fit.version.as_str(), outcome.before), ("best", outcome.after)] {
            let Counts { exact, lenient, failed, error, .. } = counts;
            grid.row(
                [format!("{prefix}{name}")]
                    .into_iter()
                    .chain([outcome.readings as u64, exact, lenient, failed, error].map(grouped)),
            );
        }
    };
    add(&fit.seen, "");
    fit.held_out.iter().for_each(|outcome| add(outcome, "held out, "));
    grid
}

pub(crate) fn table(screen: &mut Screen, fit: &Fit, limit: usize, saved: &[String]) -> io::Result<()> {
    screen.say(&search_summary(fit))?;
    screen.gap()?;
    screen.grid(scores(fit))?;
    if fit.hunks.is_empty() {
        screen.heading(&format!("No change scores better than {} as it is.", fit.version))?;
    } else {
        screen.heading("Changes")?;
    }
    for hunk in &fit.hunks {
        screen.line(DIM, &hunk.place.to_string())?;
        for (tag, line) in diff_lines(hunk) {
            screen.line(
                if tag == ChangeTag::Equal {
                    PLAIN
                } else if tag == ChangeTag::Insert {
                    GOOD
                } else {
                    BAD
                },
                &line,
            )?;
        }
    }
    fit.alterations.iter().filter_map(warning).try_for_each(|warning| screen.text(DOUBTFUL, 0, &warning))?;
    if !fit.moved.is_empty() {
        let [fixed, broken] = [Fate::Fixed, Fate::Broken].map(|fate| values(fit, fate).count());
        screen.heading(&format!(
            "Fixes {} and breaks {}",
            counted(fixed, "value"),
            if broken == 0 { "none".to_owned() } else { grouped(broken) }
        ))?;
        for (fate, count) in [(Fate::Broken, broken), (Fate::Fixed, fixed)] {
            for (listed, old, new) in values(fit, fate).take(limit) {
                let line = format!(
                    "{} {}  {} {}: {} -> {}",
                    fate.name(),
                    listed.place,
                    new.name,
                    new.observed.brief(),
                    phrases::predicted(old),
                    phrases::predicted(new)
                );
                screen.text(if fate == Fate::Broken { BAD } else { PLAIN }, 0, &line)?;
            }
            if count > limit {
                screen.line(DIM, &format!("… and {} more {}", grouped(count - limit), fate.name()))?;
            }
        }
    }
    if !fit.constants.is_empty() {
        screen.heading("What the readings allow, while the rest stays as it is")?;
        for constant in &fit.constants {
            screen.text(
                if constant.allowed.is_some() { PLAIN } else { DIM },
                2,
                &format!("{} = {}: {}", constant.name, constant.value, allowance(constant)),
            )?;
        }
    }
    if !fit.ties.is_empty() {
        let count = fit.tie_count.min(1_000_000_000);
        let least = if fit.is_complete && count == fit.tie_count { "" } else { "At least " };
        screen.heading(&format!(
            "{least}{} fit{} as well, with:",
            counted(count, "other candidate"),
            if fit.tie_count == 1 { "s" } else { "" }
        ))?;
        fit.ties.iter().take(limit).try_for_each(|tie| screen.text(PLAIN, 2, &settings(tie)))?;
        screen.text(
            DIM,
            0,
            "`theorycheck suggest --ties`, with the same options, finds a reading to settle it.",
        )?;
    }
    screen
        .gap()
        .and_then(|()| saved.iter().try_for_each(|file| screen.line(PLAIN, &format!("Saved {file}"))))
        .and_then(|()| {
            if saved.is_empty() && !fit.hunks.is_empty() {
                screen.say("--save PATH writes the best as a formula file.")
            } else {
                Ok(())
            }
        })
}

/// Says what each of the versions that `suggest --ties` compares is.
pub(crate) fn ties(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    if fit.ties.is_empty() {
        return screen.say("No other candidate ties with the best one.");
    }
    fit.ties.iter().enumerate().try_for_each(|(index, tie)| {
        screen.text(DIM, 0, &format!("tie {} is the best with {}", index + 1, settings(tie)))
    })
}

fn settings(tie: &[(String, String)]) -> String {
    joined(tie.iter().map(|(name, value)| format!("{name} = {value}")), ", ")
}

pub(crate) fn to_json<'a>(fit: &Fit, saved: &[String], problems: &Problems) -> Node<'a> {
    let outcome = |node: Node<'a>, own: &Outcome| {
        node.with("readings", own.readings).with("before", own.before).with("after", own.after)
    };
    let ends = |ends: &Option<(Number, Number)>| {
        ends.as_ref().map_or(Node::of(()), |(low, high)| {
            Node::object().node("min", Node::number(Some(low))).node("max", Node::number(Some(high)))
        })
    };
    let constants = Node::list(&fit.constants, |own| {
        let node = Node::object()
            .with("name", &own.name)
            .node("value", Node::number(Some(&own.value)))
            .with("constrained", own.allowed.is_some());
        let node = node
            .node("allowed", ends(&own.allowed))
            .with("simplest", own.simplest().map(|simplest| simplest.big().to_string()));
        node.with("other_values", own.elsewhere)
            .node("jointly", ends(&own.jointly))
            .with("summary", allowance(own))
    });
    let changes = Node::list(&fit.alterations, |own| {
        Node::object()
            .with("name", &own.name)
            .with("from", &own.from)
            .with("to", &own.to)
            .with("readings", own.support)
            .maybe("warning", warning(own))
    });
    let moved = |fate| {
        Node::list(values(fit, fate), |(listed, old, new)| {
            Node::object()
                .with_place(&listed.place, listed.remarks.id.as_ref())
                .with("output", &new.name)
                .node("old", json::value(old))
                .node("new", json::value(new))
        })
    };
    let diff = fit.hunks.iter().flat_map(|hunk| {
        [hunk.place.to_string()].into_iter().chain(diff_lines(hunk).into_iter().map(|(_, line)| line))
    });
    let node =
        Node::document().with_problems(problems).with("suite", &fit.suite).with("version", &fit.version);
    let node = node.node(
        "candidates",
        Node::number(Number::from_binary(fit.space).map(|space| space.significant(15)).as_ref()),
    );
    let node = node
        .with("tried", fit.tried)
        .with("budget", fit.budget)
        .with("complete", fit.is_complete)
        .with("interrupted", fit.was_interrupted);
    outcome(node, &fit.seen)
        .maybe_node("holdout", fit.held_out.as_ref().map(|own| outcome(Node::object(), own)))
        .node("changes", changes)
        .with("diff", joined(diff, "\n"))
        .node("fixed", moved(Fate::Fixed))
        .node("broken", moved(Fate::Broken))
        .node("constants", constants)
        .with("tie_count", fit.tie_count)
        .node(
            "ties",
            Node::list(&fit.ties, |tie| {
                Node::Object(tie.iter().map(|(name, value)| (name.clone(), Node::of(value))).collect())
            }),
        )
        .with("saved", saved)
}
