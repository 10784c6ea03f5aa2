//! What `fit` prints.

use super::json::{self, Node};
use super::odds;
use super::phrases;
use super::terminal::{BAD, DIM, DOUBTFUL, GOOD, Grid, PLAIN, Screen};
use engine::base::problem::Problems;
use engine::base::wording::{counted, grouped, joined};
use engine::grade::Counts;
use engine::number::Number;
use project::check::{Listed, ListedValue};
use research::compare::Fate;
use research::fit::{Alteration, BeforeAndAfter, Constant, Fit, Hunk, Misfit, Regraded};
use std::io;

/// A change that rests on no more readings than this may only be fitting their mistakes.
const THIN_SUPPORT: u64 = 2;
/// About what that many misses cost. One row of `successes` may be worth far more.
const THIN_BITS: f64 = 60.0;
const UNCONSTRAINED: &str = "no reading constrains this";

fn search_summary(fit: &Fit) -> String {
    let space = if fit.space < 1e15 {
        counted(fit.space, "candidate")
    } else if fit.space.is_finite() {
        format!("about {:.0e} candidates", fit.space)
    } else {
        "over 1e308 candidates".to_owned()
    };
    if fit.was_interrupted {
        return format!("Interrupted while searching {space}: this is the best so far.");
    }
    if fit.is_complete {
        let all = if fit.space < 1e15 { "all" } else { "every one of" };
        return format!("Searched {all} {space}: this is the best there is.");
    }
    let tried = format!("Tried {} of {space}, on a budget of {}.", grouped(fit.tried), grouped(fit.budget));
    let sample = fit.sample.map(|size| {
        format!(
            "The search, its ranges and its ties rest on a sample of {}; the grades are of them all.",
            counted(size, "reading")
        )
    });
    let further = "A better one may exist; a larger --budget or another --seed looks further.".to_owned();
    joined([Some(tried), sample, Some(further)].into_iter().flatten(), " ")
}

fn warning(alteration: &Alteration) -> Option<String> {
    let (Alteration { name, from, to, .. }, support) = (alteration, alteration.support?);
    if support.may_be_luck {
        return Some(format!(
            "Warning: the change of {name} to {to} may be luck, since the readings allow {from} too."
        ));
    }
    let readings = counted(support.readings.max(1), "reading");
    (support.readings <= THIN_SUPPORT && support.bits.is_none_or(|bits| bits < THIN_BITS)).then(|| {
        format!("Warning: the change of {name} to {to} rests on only {readings}, which may be wrong.")
    })
}

fn values(fit: &Fit, fate: Fate) -> impl Iterator<Item = (&Listed, &ListedValue, &ListedValue)> {
    let all = fit.grades.moved.iter().flat_map(|(before, after)| {
        before.values.iter().zip(&after.values).map(move |(old, new)| (after, old, new))
    });
    all.filter(move |(_, old, new)| Fate::of(old.grade, new.grade) == Some(fate))
}

/// Each line with its mark: `-`, `+` or a space. Lines are paired in order, since edits keep the layout.
fn diff_lines(hunk: &Hunk) -> Vec<(char, String)> {
    let (before, after): (Vec<&str>, Vec<&str>) =
        (hunk.before.lines().collect(), hunk.after.lines().collect());
    let pairs: Vec<(Option<&&str>, Option<&&str>)> =
        (0..before.len().max(after.len())).map(|line| (before.get(line), after.get(line))).collect();
    let mut lines = Vec::new();
    for run in pairs.chunk_by(|a, b| (a.0 == a.1) == (b.0 == b.1)) {
        let (old, new) = (run.iter().filter_map(|pair| pair.0), run.iter().filter_map(|pair| pair.1));
        if run[0].0 == run[0].1 {
            lines.extend(old.map(|line| (' ', line)));
        } else {
            lines.extend(old.map(|line| ('-', line)).chain(new.map(|line| ('+', line))));
        }
    }
    lines.into_iter().map(|(mark, line)| (mark, format!("{mark} {}", line.trim_end()))).collect()
}

fn range((low, high): &(Number, Number)) -> String {
    if low == high { format!("only {}", low.brief()) } else { format!("{} to {}", low.brief(), high.brief()) }
}

fn misfit_reason(misfit: &Misfit) -> String {
    match misfit {
        Misfit::TooManyMisses { output, rate } => {
            let [misses, values] = [rate.misses, rate.values].map(|count| grouped(format!("{count:.0}")));
            format!("the formula misses {misses} of the {values} values of {output}")
        }
        Misfit::RejectedOdds { output } => format!("the odds of {output} are rejected"),
    }
}

fn allowance(constant: &Constant) -> String {
    let misses = constant.only_misses.map(|count| match count {
        1 => "the one reading that uses it misses".to_owned(),
        _ => format!("all {} readings that use it miss", grouped(count)),
    });
    let Some(allowed) = &constant.allowed else {
        return match (misses, &constant.misfit) {
            (Some(misses), _) if !constant.is_constrained => {
                format!("{misses}, whichever of its values is tried")
            }
            (_, Some(misfit)) => format!("no range, since {}", misfit_reason(misfit)),
            (_, None) => UNCONSTRAINED.to_owned(),
        };
    };
    let simplest = constant
        .simplest()
        .filter(|_| allowed.0 != allowed.1)
        .map(|simplest| format!("simplest {}", simplest.big()));
    let end = constant.meets_an_end.then(|| "at an end of its range".to_owned());
    let elsewhere =
        (constant.elsewhere > 0).then(|| format!("also {}", counted(constant.elsewhere, "other value")));
    let jointly = constant.jointly.as_ref().map(|joint| format!("{} if others change too", range(joint)));
    joined([Some(range(allowed)), simplest, end, elsewhere, jointly, misses].into_iter().flatten(), "; ")
}

fn scores(fit: &Fit) -> Grid {
    let headings = ["", ">readings", ">exact", ">lenient", ">failed", ">error"];
    let mut grid = Grid::new(headings.into_iter().chain(fit.is_by_surprise.then_some(">surprise")));
    let mut add = |outcome: &BeforeAndAfter, prefix: &str| {
        for ((name, counts), bits) in [(fit.version.as_str(), outcome.before), ("best", outcome.after)]
            .into_iter()
            .zip(outcome.surprise)
        {
            let Counts { exact, lenient, failed, error, .. } = counts;
            grid.row(
                [format!("{prefix}{name}")]
                    .into_iter()
                    .chain([outcome.readings as u64, exact, lenient, failed, error].map(grouped))
                    .chain(fit.is_by_surprise.then(|| odds::bits(bits))),
            );
        }
    };
    add(&fit.grades.searched, "");
    if fit.grades.held_out.readings > 0 {
        add(&fit.grades.held_out, "held out, ");
    }
    grid
}

fn show_changes(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    if fit.hunks.is_empty() {
        return screen.heading(&format!("No change scores better than {} as it is.", fit.version));
    }
    screen.heading("Changes")?;
    for hunk in &fit.hunks {
        screen.line(DIM, &hunk.place.to_string())?;
        for (mark, line) in diff_lines(hunk) {
            let style = match mark {
                '+' => GOOD,
                '-' => BAD,
                _ => PLAIN,
            };
            screen.line(style, &line)?;
        }
    }
    fit.alterations.iter().filter_map(warning).try_for_each(|warning| screen.text(DOUBTFUL, 0, &warning))
}

fn show_moved(screen: &mut Screen, fit: &Fit, limit: usize) -> io::Result<()> {
    let Regraded { fixed, broken, .. } = fit.grades;
    if fixed + broken == 0 {
        return Ok(());
    }
    let breaks = if broken == 0 { "none".to_owned() } else { grouped(broken) };
    screen.heading(&format!("Fixes {} and breaks {breaks}", counted(fixed, "value")))?;
    if fit.is_by_surprise && broken > 0 {
        screen.text(DOUBTFUL, 0, "Warning: the best takes what it breaks for slips, which surprise less than such rare luck. If they are real, narrow a param's range so that they stay possible.")?;
    }
    for (fate, count, style) in [(Fate::Broken, broken, BAD), (Fate::Fixed, fixed, PLAIN)] {
        for (listed, old, new) in values(fit, fate).take(limit) {
            let what = format!("{} {}  {} {}", fate.name(), listed.place, new.name, new.observed.brief());
            screen.text(
                style,
                0,
                &format!("{what}: {} -> {}", phrases::predicted(old), phrases::predicted(new)),
            )?;
        }
        if limit > 0 && count > limit as u64 {
            screen.line(DIM, &format!("… and {} more {}", grouped(count - limit as u64), fate.name()))?;
        }
    }
    Ok(())
}

fn constants_heading(fit: &Fit) -> String {
    let has_range = fit.constants.iter().any(|constant| constant.allowed.is_some());
    if !has_range && fit.constants.iter().any(|constant| constant.misfit.is_some()) {
        return "The best does not fit the readings, so its constants may be far from the truth".to_owned();
    }
    let sureness = if fit.is_by_surprise { " (95%)" } else { "" };
    format!("What the readings allow{sureness}, while the rest stays as it is")
}

fn show_constants(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
    if !fit.constants.is_empty() {
        screen.heading(&constants_heading(fit))?;
    }
    for constant in &fit.constants {
        let style = if constant.is_constrained || constant.only_misses.is_some() { PLAIN } else { DIM };
        screen.text(style, 2, &format!("{} = {}: {}", constant.name, constant.value, allowance(constant)))?;
    }
    Ok(())
}

fn show_ties(screen: &mut Screen, fit: &Fit, limit: usize) -> io::Result<()> {
    if fit.ties.is_empty() {
        return Ok(());
    }
    let (count, shown) = (fit.tie_count.min(1_000_000_000), &fit.ties[..limit.min(fit.ties.len())]);
    let least = if fit.is_complete && count == fit.tie_count { "" } else { "At least " };
    let verb = if count == 1 { "fits" } else { "fit" };
    let ending = if shown.is_empty() { "." } else { ", with:" };
    screen.heading(&format!("{least}{} {verb} as well{ending}", counted(count, "other candidate")))?;
    shown.iter().try_for_each(|tie| screen.text(PLAIN, 2, &settings(tie)))?;
    if !shown.is_empty() && count > shown.len() as u64 {
        screen.text(DIM, 2, "… and more; --limit N lists them")?;
    }
    screen.text(DIM, 0, "`theorycheck suggest --ties`, with the same options, finds a reading to settle it.")
}

pub fn table(screen: &mut Screen, fit: &Fit, limit: usize, saved: &[String]) -> io::Result<()> {
    screen.say(&search_summary(fit))?;
    if fit.is_by_error_size {
        screen.text(DOUBTFUL, 0, "No candidate makes many values exact, so the best is the one with the smallest errors. If the ranges are wide enough, the formula has the wrong shape, which `theorycheck discover` can mend.")?;
    }
    screen.gap()?;
    screen.grid(scores(fit))?;
    show_changes(screen, fit)?;
    show_moved(screen, fit, limit)?;
    show_constants(screen, fit)?;
    odds::show(screen, "the best", &fit.grades.odds, odds::sentence)?;
    show_ties(screen, fit, limit)?;
    screen.gap()?;
    if saved.is_empty() && !fit.hunks.is_empty() {
        return screen.say("--save PATH writes the best as a formula file.");
    }
    saved.iter().try_for_each(|file| screen.line(PLAIN, &format!("Saved {file}")))
}

/// Says what each of the versions that `suggest --ties` compares is.
pub fn ties(screen: &mut Screen, fit: &Fit) -> io::Result<()> {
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

pub fn to_json<'a>(fit: &Fit, saved: &[String], problems: &Problems) -> Node<'a> {
    let outcome = |node: Node<'a>, own: &BeforeAndAfter| {
        node.with("readings", own.readings)
            .with("before", own.before)
            .with("after", own.after)
            .node("surprise_before", Node::float(own.surprise[0]))
            .node("surprise", Node::float(own.surprise[1]))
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
            .with("constrained", own.is_constrained)
            .maybe("misfit", own.misfit.as_ref().map(misfit_reason));
        let node = node
            .node("allowed", ends(&own.allowed))
            .with("simplest", own.simplest().map(|simplest| simplest.big().to_string()));
        node.with("other_values", own.elsewhere)
            .node("jointly", ends(&own.jointly))
            .maybe("only_misses", own.only_misses)
            .with("summary", allowance(own))
    });
    let changes = Node::list(&fit.alterations, |own| {
        Node::object()
            .with("name", &own.name)
            .with("from", &own.from)
            .with("to", &own.to)
            .with("readings", own.support.map(|support| support.readings))
            .maybe_node("bits", own.support.and_then(|support| support.bits).map(Node::float))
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
        .with("by_error_size", fit.is_by_error_size)
        .with("interrupted", fit.was_interrupted);
    let held_out = &fit.grades.held_out;
    outcome(node.maybe("sample", fit.sample), &fit.grades.searched)
        .maybe_node("holdout", (held_out.readings > 0).then(|| outcome(Node::object(), held_out)))
        .node("odds", json::odds(&fit.grades.odds))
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
