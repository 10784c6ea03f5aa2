//! Every step of one reading, and where two versions part.

use super::sought::FoundReading;
use super::tracing::Traced;
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::{Event, EventKind};
use engine::schema::Cell;
use project::check::Listed;

pub struct Explanation {
    pub version: String,
    /// Holds the tables and the text that the events point into.
    pub traced: Option<Traced>,
    pub events: Vec<Event>,
    /// None in the calculator.
    pub listed: Option<Listed>,
    /// The first event at which this version parts from another.
    pub parts_at: Option<usize>,
}

pub fn explain(found: &FoundReading) -> Result<Vec<Explanation>, Problems> {
    let (subject, batch) = (found.subject, &found.batch);
    let listed =
        subject.judge_alone(subject.solutions(), &found.set, batch, |judged| -> Vec<Option<Listed>> {
            judged
                .graded
                .iter()
                .enumerate()
                .map(|(version, graded)| Some(Listed::new(judged, version, graded.as_ref()?, 0)))
                .collect()
        })?;
    let mut explanations = Vec::new();
    for (index, (version, mut listed)) in subject.versions.iter().zip(listed).enumerate() {
        let (traced, mut events) = (Traced::new(version)?, Vec::new());
        if let (Some(traced), Some(listed)) = (&traced, &mut listed) {
            let solved = subject.solutions().columns_for(&subject.versions, index, batch);
            let batch = &solved.filled(batch);
            let graded = traced.grade(batch).under(solved);
            listed.hidden = graded.hidden_values(Some(&traced.compiled), subject.schema(), batch, 0);
            events = traced.events_of(&graded, batch, 0);
        }
        explanations.push(Explanation {
            version: version.name.clone(),
            traced,
            events,
            listed,
            parts_at: None,
        });
    }
    mark_partings(&mut explanations);
    Ok(explanations)
}

/// Steps and calls in the order in which their values were finished, each with a key that the same
/// one has under another version.
fn finished(events: &[Event]) -> Vec<(usize, String, Option<&Cell>)> {
    let (mut open, mut done): (Vec<(usize, String, Option<&Cell>)>, _) = (Vec::new(), Vec::new());
    for (index, event) in events.iter().enumerate() {
        while let Some(closed) = open.pop_if(|(own, ..)| events[*own].depth >= event.depth) {
            done.push(closed);
        }
        match &event.kind {
            EventKind::Step { name, value } => open.push((
                index,
                format!("{} {name}", open.last().map_or("", |(_, key, _)| key)),
                value.as_ref().ok(),
            )),
            EventKind::Call { name, arguments, value, .. } => {
                let arguments = joined(
                    arguments
                        .iter()
                        .map(|(_, value)| value.as_ref().map(Cell::to_string).unwrap_or_default()),
                    ", ",
                );
                open.push((index, format!("{name}({arguments})"), value.as_ref().ok()));
            }
            _ => {}
        }
    }
    done.into_iter().chain(open.into_iter().rev()).collect()
}

/// Marks where each version first parts from the first one, and on the first, where the second does.
pub fn mark_partings(explanations: &mut [Explanation]) {
    let Some((first, others)) = explanations.split_first_mut() else { return };
    let own: std::collections::HashMap<String, (usize, Option<&Cell>)> =
        finished(&first.events).into_iter().rev().map(|(index, key, value)| (key, (index, value))).collect();
    for other in others {
        let mut seen = std::collections::HashSet::new();
        let events = finished(&other.events).into_iter().filter(|(_, key, _)| seen.insert(key.clone()));
        let parting = events.into_iter().find_map(|(index, key, value)| {
            own.get(&key).filter(|(_, own)| *own != value).map(|(own, _)| (*own, index))
        });
        first.parts_at = first.parts_at.or(parting.map(|(own, _)| own));
        other.parts_at = parting.map(|(_, index)| index);
    }
}
