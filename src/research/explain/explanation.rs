//! Every step of one reading under each version, and the first step at which two versions differ.

use super::reading_query::FoundReading;
use super::traced_version::TracedVersion;
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::{Event, EventKind};
use engine::schema::Cell;
use project::check::ListedReading;
use project::plan::BatchResults;
use std::collections::{HashMap, HashSet};

/// What one version does for the reading.
pub struct Explanation {
    pub version: String,
    /// The program, whose tables and text the events point into. It is None for a version that is not a formula.
    pub traced: Option<TracedVersion>,
    pub events: Vec<Event>,
    /// The reading with its grades. It is None for `calc --explain`, which has no values seen.
    pub listed: Option<ListedReading>,
    /// The index of the first event at which this version differs from another.
    pub first_difference: Option<usize>,
}

/// Gives an explanation for each version.
pub fn explain(found: &FoundReading) -> Result<Vec<Explanation>, Problems> {
    let FoundReading { suite, set, batch } = found;
    let list_by_version = |results: &BatchResults| -> Vec<Option<ListedReading>> {
        let versions = results.by_version.iter().enumerate();
        versions
            .map(|(version, graded)| Some(ListedReading::new(results, version, graded.as_ref()?, 0)))
            .collect()
    };
    let listings = suite.grade_batch(suite.solutions(), set, batch, list_by_version)?;
    let mut explanations = Vec::new();
    for (index, (version, mut listed)) in suite.versions.iter().zip(listings).enumerate() {
        let traced = TracedVersion::new(version)?;
        let mut events = Vec::new();
        if let Some(traced) = &traced
            && let Some(listed) = &mut listed
        {
            let unknowns = suite.solutions().columns_for(&suite.versions, index, batch);
            let batch = &unknowns.filled(batch);
            let graded = traced.grade(batch).with_solved_unknowns(unknowns);
            listed.hidden = graded.hidden_values(Some(&traced.compiled), suite.schema(), batch, 0);
            events = traced.events_of(&graded, batch, 0);
        }
        let version = version.name.clone();
        explanations.push(Explanation { version, traced, events, listed, first_difference: None });
    }
    mark_first_differences(&mut explanations);
    Ok(explanations)
}

/// A step or a call, with the value that it came to.
struct Calculation<'a> {
    /// The index of its event.
    event: usize,
    /// What the same step or call is known by under any version. For a call, that includes its arguments. For a step,
    /// it includes the steps and calls that it lies in.
    key: String,
    /// None where it has no answer.
    value: Option<&'a Cell>,
}

/// The steps and calls in the order in which they finished, so that each comes after those that it needed. Of those
/// with the same key, only the first is kept.
fn calculations(events: &[Event]) -> Vec<Calculation<'_>> {
    let mut running: Vec<Calculation> = Vec::new();
    let mut finished = Vec::new();
    for (index, event) in events.iter().enumerate() {
        while let Some(ended) = running.pop_if(|last| events[last.event].depth >= event.depth) {
            finished.push(ended);
        }
        let (key, value) = match &event.kind {
            EventKind::Step { name, value } => {
                let outer_key = running.last().map_or("", |outer| &outer.key);
                (format!("{outer_key} {name}"), value)
            }
            EventKind::Call { name, arguments, value, .. } => {
                let texts = arguments
                    .iter()
                    .map(|(_, value)| value.as_ref().map(Cell::to_string).unwrap_or_default());
                (format!("{name}({})", joined(texts, ", ")), value)
            }
            _ => continue,
        };
        running.push(Calculation { event: index, key, value: value.as_ref().ok() });
    }
    finished.extend(running.into_iter().rev());
    let mut keys = HashSet::new();
    finished.retain(|calculation| keys.insert(calculation.key.clone()));
    finished
}

/// The values that two versions give to the step or call at which the later one first differs. None means no answer.
pub fn differing_values<'a>(first: &'a Explanation, later: &'a Explanation) -> Option<[Option<&'a Cell>; 2]> {
    let event = later.first_difference?;
    let in_later = calculations(&later.events).into_iter().find(|calculation| calculation.event == event)?;
    let in_first =
        calculations(&first.events).into_iter().find(|calculation| calculation.key == in_later.key)?;
    Some([in_first.value, in_later.value])
}

/// Marks where each later version first differs from the first one. The first version is marked where the earliest
/// of the others that differs at all does so.
pub fn mark_first_differences(explanations: &mut [Explanation]) {
    let Some((first, later_versions)) = explanations.split_first_mut() else { return };
    let in_first = calculations(&first.events);
    let in_first: HashMap<&str, &Calculation> =
        in_first.iter().map(|calculation| (calculation.key.as_str(), calculation)).collect();
    for later in later_versions {
        for calculation in calculations(&later.events) {
            if let Some(counterpart) = in_first.get(calculation.key.as_str())
                && counterpart.value != calculation.value
            {
                first.first_difference.get_or_insert(counterpart.event);
                later.first_difference = Some(calculation.event);
                break;
            }
        }
    }
}
