//! What `diagnose` prints.

use super::json::{self, Node};
use super::terminal::{DIM, Grid, PLAIN, Screen, style_of};
use super::unknowns;
use super::{clues, discovery, odds, phrases};
use engine::base::problem::{Place, Problems};
use engine::base::wording::{counted, grouped, joined, listed, percent, rough};
use engine::schema::Cell;
use research::Feature;
use research::diagnose::{Claim, Diagnosis, DrawCounts, Edit, Overview, Repeats};
use std::io;

const GROUPS_SHOWN: usize = 10;
const PLACES_SHOWN: usize = 6;
const PARTS_SHOWN: usize = 100;

fn edit_sentence(edit: &Edit) -> String {
    let others = if edit.others > 0 {
        format!("; {} would do too", counted(edit.others, "other value"))
    } else {
        String::new()
    };
    format!(
        "{} {} in place of {} ({}{others})",
        edit.name,
        edit.to.brief(),
        edit.from.brief(),
        clues::why(&edit.why)
    )
}

pub fn features(screen: &mut Screen, features: &[Feature]) -> io::Result<()> {
    for feature in features.iter().take(PARTS_SHOWN) {
        let place = feature.owner.as_ref().map(|_| format!(" ({})", feature.place));
        screen.text(PLAIN, 2, &(clues::feature(feature) + &place.unwrap_or_default()))?;
    }
    match features.len().checked_sub(PARTS_SHOWN) {
        Some(more @ 1..) => {
            screen.text(DIM, 2, &format!("… and {} more; --format json lists them all", grouped(more)))
        }
        _ => Ok(()),
    }
}

pub fn feature_json<'a>(feature: &Feature) -> Node<'a> {
    Node::object()
        .with("kind", if feature.owner.is_none() { "row" } else { "branch" })
        .with("name", clues::feature(feature))
        .with("file", &feature.place.file)
        .with("line", feature.place.line)
}

fn groups(screen: &mut Screen, title: &str, groups: Vec<Vec<String>>) -> io::Result<()> {
    if !groups.is_empty() {
        screen.heading(&format!("{title} ({})", counted(groups.len(), "group")))?;
    }
    for group in groups.iter().take(GROUPS_SHOWN) {
        let more =
            group.len().checked_sub(PLACES_SHOWN).filter(|more| *more > 0).map(|more| format!("{more} more"));
        screen.text(PLAIN, 2, &joined(group.iter().take(PLACES_SHOWN).chain(&more), ", "))?;
    }
    Ok(())
}

fn claimed(values: &[(String, Cell)]) -> String {
    joined(values.iter().map(|(name, seen)| format!("{name} {}", seen.brief())), ", ")
}

fn patterns(diagnosis: &Diagnosis) -> Vec<String> {
    let errors = diagnosis
        .errors
        .iter()
        .map(|(error, count)| format!("No answer for {}: {error}.", counted(count, "value")));
    diagnosis.trends.iter().map(clues::trend).chain(errors).collect()
}

fn random_patterns(diagnosis: &Diagnosis) -> Vec<String> {
    diagnosis
        .randomness
        .iter()
        .map(clues::randomness)
        .chain(diagnosis.unseen.iter().map(clues::unseen))
        .collect()
}

fn overview_sentences(overview: &Overview) -> Vec<String> {
    let ignored = overview.ignored.iter().map(|(output, input, share)| {
        format!(
            "The formula ignores {input}, which explains {} of how the errors in {output} vary.",
            percent(*share)
        )
    });
    let ratios = overview.ratios.iter().map(|own| {
        let medians = joined(
            own.medians
                .iter()
                .map(|(choice, median)| format!("{} for {}", rough(*median, 3), choice.brief())),
            ", ",
        );
        format!("By {}, the median of {} seen over predicted is {medians}.", own.input, own.output)
    });
    let constant = (!overview.constant_inputs.is_empty()).then(|| {
        format!(
            "No reading varies {}, so a constant may hide a rule there.",
            listed(&overview.constant_inputs, "or")
        )
    });
    ignored.chain(ratios).chain(constant).collect()
}

fn show_overview(screen: &mut Screen, overview: &Overview) -> io::Result<()> {
    screen.heading("Most readings miss, so look at the formula first")?;
    overview_sentences(overview).iter().try_for_each(|sentence| screen.text(PLAIN, 2, sentence))?;
    let Some(mend) = &overview.mend else {
        return screen.text(PLAIN, 2, "`theorycheck discover`, with the same options, tries to mend it.");
    };
    screen.text(PLAIN, 2, &format!("One edit makes {} exact:", counted(mend.exact, "value")))?;
    discovery::show_diff(screen, &discovery::diff(&mend.before, &mend.after))
}

fn show_tally(screen: &mut Screen, tally: &DrawCounts) -> io::Result<()> {
    screen.heading(&format!("How {} fell, as far as the exact values tell", clues::draw(tally)))?;
    let totals = [0, 1].map(|side| tally.counts.values().map(|counts| counts[side]).sum::<f64>());
    let mut grid =
        Grid::new([">value", ">times", ">seen"].into_iter().chain(tally.is_random.then_some(">predicted")));
    for (value, [seen, expected]) in &tally.counts {
        let cells = [value.brief(), grouped(format!("{seen:.0}")), percent(seen / totals[0])];
        grid.row(cells.into_iter().chain(tally.is_random.then(|| percent(expected / totals[1]))));
    }
    screen.grid(grid)
}

fn show_slips(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    if diagnosis.misses.is_empty() {
        return Ok(());
    }
    screen.heading("Is it the reading? Single edits that make it exact, the likeliest first")?;
    for (listed, edits) in &diagnosis.misses {
        screen.line(PLAIN, &phrases::titled(listed))?;
        phrases::shown_values(listed, false)
            .try_for_each(|value| screen.text(style_of(value.grade), 2, &phrases::value_sentence(value)))?;
        edits.iter().try_for_each(|edit| screen.text(PLAIN, 4, &edit_sentence(edit)))?;
        if edits.is_empty() {
            screen.text(DIM, 4, "no single edit does")?;
        }
    }
    match diagnosis.miss_count - diagnosis.misses.len() {
        0 => Ok(()),
        more => screen.line(DIM, &format!("… and {} more; --limit N looks at more", grouped(more))),
    }
}

fn show_repeats(screen: &mut Screen, repeats: &Repeats) -> io::Result<()> {
    let said = |group: &Vec<Claim>| {
        group.iter().map(|(place, seen)| format!("{place} ({})", claimed(seen))).collect()
    };
    groups(
        screen,
        "The same inputs with different outputs",
        repeats.contradictions.iter().map(said).collect(),
    )?;
    groups(
        screen,
        "Duplicates",
        repeats.duplicates.iter().map(|group| group.iter().map(Place::to_string).collect()).collect(),
    )
}

fn show_separators(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    screen.heading("Is it the formula? What sets the misses apart")?;
    patterns(diagnosis).iter().try_for_each(|pattern| screen.text(PLAIN, 2, pattern))?;
    if diagnosis.separators.is_empty() {
        return screen.text(PLAIN, 2, "No simple condition separates the misses from the exact readings.");
    }
    for own in &diagnosis.separators {
        let side =
            |[misses, exact]: [usize; 2]| format!("{} missed and {} exact", grouped(misses), grouped(exact));
        screen.text(PLAIN, 2, &clues::predicate(&own.condition))?;
        screen.text(DIM, 4, &format!("{}; elsewhere {}", side(own.inside), side(own.outside)))?;
    }
    Ok(())
}

fn show_unexercised(screen: &mut Screen, unexercised: &[Feature]) -> io::Result<()> {
    if unexercised.is_empty() {
        return screen.heading("Every table row, arm and branch is exercised by some reading.");
    }
    let rows = unexercised.iter().filter(|feature| feature.owner.is_none()).count();
    let mut kinds = Vec::from_iter((rows > 0).then(|| counted(rows, "table row")));
    match unexercised.len() - rows {
        0 => {}
        1 => kinds.push("1 arm or branch".to_owned()),
        count => kinds.push(format!("{count} arms and branches")),
    }
    screen.heading(&format!("No reading exercises {}", kinds.join(" and ")))?;
    features(screen, unexercised)
}

pub fn table(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    let Diagnosis { suite, version, counts, .. } = diagnosis;
    let missed = match diagnosis.miss_count {
        0 => "nothing misses".to_owned(),
        count => format!("{} of {} missed", grouped(count), counted(diagnosis.readings, "reading")),
    };
    let label = joined(suite.iter().chain([version]), " ");
    screen.say(&format!(
        "{label}: {} of {} exact; {missed}.",
        grouped(counts.exact),
        counted(counts.graded(), "value")
    ))?;
    for pattern in random_patterns(diagnosis) {
        screen.gap()?;
        screen.say(&pattern)?;
    }
    odds::show(screen, &label, &diagnosis.odds, odds::sentence)?;
    unknowns::show(screen, &label, &diagnosis.unknowns, GROUPS_SHOWN)?;
    if !diagnosis.outliers.is_empty() {
        screen.heading("Readings that contradict their group")?;
    }
    diagnosis.outliers.iter().try_for_each(|outlier| screen.text(PLAIN, 2, &unknowns::outlier(outlier)))?;
    diagnosis.tallies.iter().try_for_each(|tally| show_tally(screen, tally))?;
    diagnosis.overview.iter().try_for_each(|overview| show_overview(screen, overview))?;
    if diagnosis.is_mostly_missed() {
        show_separators(screen, diagnosis)?;
    }
    show_slips(screen, diagnosis)?;
    // Where dice are thrown, readings repeat each other as a matter of course.
    if !diagnosis.has_draws && diagnosis.randomness.is_empty() {
        show_repeats(screen, &diagnosis.repeats)?;
    }
    if diagnosis.miss_count > 0 && !diagnosis.is_mostly_missed() {
        show_separators(screen, diagnosis)?;
    }
    diagnosis.unexercised.as_ref().map_or(Ok(()), |unexercised| show_unexercised(screen, unexercised))
}

fn tally_json<'a>(tally: &DrawCounts) -> Node<'a> {
    let count = |(value, [seen, expected]): (&Cell, &[f64; 2])| {
        Node::object()
            .node("value", Node::Cell(value.clone()))
            .node("seen", Node::float(*seen))
            .maybe_node("expected", tally.is_random.then(|| Node::float(*expected)))
    };
    Node::object()
        .with("draw", &tally.text)
        .with("in", &tally.owner)
        .node("counts", Node::list(&tally.counts, count))
}

pub fn to_json<'a>(diagnosis: &Diagnosis, problems: &Problems) -> Node<'a> {
    let edit = |own: &Edit| {
        let node = Node::object()
            .with("name", &own.name)
            .node("from", Node::Cell(own.from.clone()))
            .node("to", Node::Cell(own.to.clone()));
        node.with("why", clues::why(&own.why)).with("other_values", own.others)
    };
    let place = |place: &Place| {
        Node::object().with("set", &place.file).maybe("sheet", place.sheet.as_ref()).with("line", place.line)
    };
    let side = |[missed, exact]: [usize; 2]| Node::object().with("missed", missed).with("exact", exact);
    let conditions = Node::list(&diagnosis.separators, |own| {
        Node::object()
            .with("condition", clues::predicate(&own.condition))
            .node("inside", side(own.inside))
            .node("outside", side(own.outside))
    });
    Node::document()
        .with_problems(problems)
        .with("counts", diagnosis.counts)
        .with("missed", diagnosis.miss_count)
        .node(
            "readings",
            Node::list(&diagnosis.misses, |(listed, edits)| {
                json::reading(listed).node("edits", Node::list(edits, edit))
            }),
        )
        .node("duplicates", Node::list(&diagnosis.repeats.duplicates, |group| Node::list(group, place)))
        .node(
            "contradictions",
            Node::list(&diagnosis.repeats.contradictions, |group| {
                Node::list(group, |(own, seen)| place(own).with("seen", claimed(seen)))
            }),
        )
        .with("patterns", [patterns(diagnosis), random_patterns(diagnosis)].concat())
        .with("looks_random", diagnosis.randomness.iter().map(|own| &own.output).collect::<Vec<_>>())
        .node("odds", json::odds(&diagnosis.odds))
        .node("unknowns", Node::list(&diagnosis.unknowns, super::json::group))
        .node(
            "outliers",
            Node::list(&diagnosis.outliers, |own| {
                place(&own.place)
                    .node("alone", Node::list(&own.alone, super::json::group))
                    .with("summary", unknowns::outlier(own))
            }),
        )
        .node("draws", Node::list(&diagnosis.tallies, tally_json))
        .node(
            "unseen",
            Node::list(&diagnosis.unseen, |own| {
                Node::object()
                    .with("output", &own.output)
                    .node("from", Node::float(own.span[0]))
                    .node("to", Node::float(own.span[1]))
            }),
        )
        .node("conditions", conditions)
        .maybe_node(
            "overview",
            diagnosis.overview.as_ref().map(|own| {
                Node::object()
                    .with("patterns", overview_sentences(own))
                    .with("ignored_inputs", own.ignored.iter().map(|ignored| &ignored.1).collect::<Vec<_>>())
                    .with("constant_inputs", &own.constant_inputs)
                    .maybe(
                        "diff",
                        own.mend.as_ref().map(|mend| discovery::diff(&mend.before, &mend.after).join("\n")),
                    )
            }),
        )
        .maybe_node(
            "unexercised",
            diagnosis.unexercised.as_ref().map(|features| Node::list(features, feature_json)),
        )
}
