//! What `diagnose` prints.

use super::json::{self, Node};
use super::phrases;
use super::terminal::{DIM, PLAIN, Screen, style_of};
use crate::base::problem::{Place, Problems};
use crate::base::wording::{counted, grouped, joined};
use crate::research::Feature;
use crate::research::diagnose::{Diagnosis, Edit};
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
    format!("{} {} in place of {} ({}{others})", edit.name, edit.to.brief(), edit.from.brief(), edit.why)
}

pub(crate) fn features(screen: &mut Screen, features: &[Feature]) -> io::Result<()> {
    for feature in features.iter().take(PARTS_SHOWN) {
        screen.text(
            PLAIN,
            2,
            &if feature.is_row {
                feature.name.clone()
            } else {
                format!("{} ({})", feature.name, feature.place)
            },
        )?;
    }
    match features.len().checked_sub(PARTS_SHOWN) {
        Some(more @ 1..) => {
            screen.text(DIM, 2, &format!("… and {} more; --format json lists them all", grouped(more)))
        }
        _ => Ok(()),
    }
}

pub(crate) fn feature_json<'a>(feature: &Feature) -> Node<'a> {
    Node::object()
        .with("kind", if feature.is_row { "row" } else { "branch" })
        .with("name", &feature.name)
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

pub(crate) fn table(screen: &mut Screen, diagnosis: &Diagnosis) -> io::Result<()> {
    let Diagnosis { label, counts, .. } = diagnosis;
    let missed = if diagnosis.miss_count == 0 {
        "nothing misses".to_owned()
    } else {
        format!("{} of {} missed", grouped(diagnosis.miss_count), counted(diagnosis.readings, "reading"))
    };
    screen.say(&format!(
        "{label}: {} of {} exact; {missed}.",
        grouped(counts.exact),
        counted(counts.graded(), "value")
    ))?;
    if !diagnosis.misses.is_empty() {
        screen.heading("Is it the reading? Single edits that make it exact, the likeliest first")?;
    }
    for (listed, edits) in &diagnosis.misses {
        screen.line(PLAIN, &phrases::titled(listed))?;
        phrases::shown_values(listed, false)
            .try_for_each(|value| screen.text(style_of(value.grade), 2, &phrases::value_sentence(value)))?;
        edits.iter().try_for_each(|edit| screen.text(PLAIN, 4, &edit_sentence(edit)))?;
        if edits.is_empty() {
            screen.text(DIM, 4, "no single edit does")?;
        }
    }
    if diagnosis.miss_count > diagnosis.misses.len() {
        screen.line(
            DIM,
            &format!(
                "… and {} more; --limit N looks at more",
                grouped(diagnosis.miss_count - diagnosis.misses.len())
            ),
        )?;
    }
    let said = |group: &Vec<(Place, String)>| {
        group.iter().map(|(place, seen)| format!("{place} ({seen})")).collect()
    };
    groups(
        screen,
        "The same inputs with different outputs",
        diagnosis.contradictions.iter().map(said).collect(),
    )?;
    groups(
        screen,
        "Duplicates",
        diagnosis.duplicates.iter().map(|group| group.iter().map(Place::to_string).collect()).collect(),
    )?;
    if diagnosis.miss_count > 0 {
        screen.heading("Is it the formula? What sets the misses apart")?;
        diagnosis.patterns.iter().try_for_each(|pattern| screen.text(PLAIN, 2, pattern))?;
        for own in &diagnosis.separators {
            let side = |[misses, exact]: [usize; 2]| {
                format!("{} missed and {} exact", grouped(misses), grouped(exact))
            };
            screen.text(PLAIN, 2, &own.condition)?;
            screen.text(DIM, 4, &format!("{}; elsewhere {}", side(own.inside), side(own.outside)))?;
        }
        if diagnosis.separators.is_empty() {
            screen.text(PLAIN, 2, "No simple condition separates the misses from the exact readings.")?;
        }
    }
    let Some(unexercised) = &diagnosis.unexercised else { return Ok(()) };
    if unexercised.is_empty() {
        return screen.heading("Every table row, arm and branch is exercised by some reading.");
    }
    let rows = unexercised.iter().filter(|feature| feature.is_row).count();
    let branches = Some(unexercised.len() - rows).filter(|count| *count > 0).map(|count| {
        if count == 1 { "1 arm or branch".to_owned() } else { format!("{count} arms and branches") }
    });
    screen.heading(&format!(
        "No reading exercises {}",
        joined((rows > 0).then(|| counted(rows, "table row")).into_iter().chain(branches), " and ")
    ))?;
    features(screen, unexercised)
}

pub(crate) fn to_json<'a>(diagnosis: &Diagnosis, problems: &Problems) -> Node<'a> {
    let edit = |own: &Edit| {
        let node = Node::object()
            .with("name", &own.name)
            .node("from", Node::Cell(own.from.clone()))
            .node("to", Node::Cell(own.to.clone()));
        node.with("why", &own.why).with("other_values", own.others)
    };
    let place = |place: &Place| {
        Node::object().with("set", &place.file).maybe("sheet", place.sheet.as_ref()).with("line", place.line)
    };
    let side = |[missed, exact]: [usize; 2]| Node::object().with("missed", missed).with("exact", exact);
    let conditions = Node::list(&diagnosis.separators, |own| {
        Node::object()
            .with("condition", &own.condition)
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
        .node("duplicates", Node::list(&diagnosis.duplicates, |group| Node::list(group, place)))
        .node(
            "contradictions",
            Node::list(&diagnosis.contradictions, |group| {
                Node::list(group, |(own, seen)| place(own).with("seen", seen))
            }),
        )
        .with("patterns", &diagnosis.patterns)
        .node("conditions", conditions)
        .maybe_node(
            "unexercised",
            diagnosis.unexercised.as_ref().map(|features| Node::list(features, feature_json)),
        )
}
