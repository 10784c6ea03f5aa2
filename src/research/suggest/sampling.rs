//! A seeded sample of readings to try. It starts with the recorded ones, goes on to those that are one edit away, and
//! then strays further and further.

use super::domains::Domains;
use crate::neighbours::{RecordedValues, ValuePath};
use engine::base::seeded::Seeded;
use engine::number::{Number, Steps};
use engine::schema::{Cell, Choices, Field, Role};
use indexmap::IndexSet;

/// A number with no `max` is tried up to this far above its `min`, or above 0.
const GUESSED_RANGE: i64 = 200;
/// For the readings one edit away, at most this many other values are tried in place of each value.
const MOST_ALTERNATIVES: usize = 40;
/// How many steps of its last digit a number may move, in a reading one edit away and in a random change to a list.
const REACH_OF_ONE_EDIT: u32 = 3;
const REACH_IN_A_LIST: u32 = 30;
/// A reading that is changed at random gets at least this many changes, since those with one are there already.
const FEWEST_RANDOM_CHANGES: usize = 2;
/// By the end of the sample, it may get this many more for each input.
const MOST_CHANGES_PER_INPUT: u64 = 2;

#[derive(Clone, Copy, PartialEq)]
enum InputKinds {
    FlagsAndTexts,
    Numbers,
}

struct Sampler<'a> {
    domains: &'a Domains<'a>,
    recorded: &'a [Vec<Cell>],
    recorded_values: RecordedValues,
    random: Seeded,
    sample: IndexSet<Vec<Cell>>,
}

/// About `size` different readings.
pub(super) fn sample_readings(domains: &Domains, recorded: &[Vec<Cell>], size: usize) -> Vec<Vec<Cell>> {
    let mut sampler = Sampler {
        domains,
        recorded,
        recorded_values: RecordedValues::of(recorded),
        random: Seeded::new(1),
        sample: IndexSet::new(),
    };
    let starts = recorded.iter().chain([&domains.default_reading]);
    let starts: Vec<Vec<Cell>> = starts.map(|start| sampler.within_domains(start.clone())).collect();
    for start in &starts {
        sampler.add(start.clone());
    }
    // Flags and texts go first, since they have few values and are the likeliest to take another branch.
    for kinds in [InputKinds::FlagsAndTexts, InputKinds::Numbers] {
        for start in &starts {
            if sampler.sample.len() < size / 2 {
                sampler.add_single_edits(start, kinds);
            }
        }
    }
    for round in sampler.sample.len()..size {
        let mut reading = starts[round % starts.len()].clone();
        let most_further_changes = reading.len() as u64 * MOST_CHANGES_PER_INPUT * round as u64 / size as u64;
        let changes = FEWEST_RANDOM_CHANGES + sampler.random.index(1 + most_further_changes as usize);
        for _ in 0..changes {
            sampler.change_at_random(&mut reading);
        }
        sampler.add(reading);
    }
    sampler.sample.into_iter().collect()
}

/// The values to try for a number that does not declare both of its limits.
fn guessed_values(field: &Field) -> Option<Choices> {
    if !field.kind.is_numeric() {
        return None;
    }
    let low = field.min.as_ref().unwrap_or(&Number::ONE);
    let high = match &field.max {
        Some(max) => max.clone(),
        None => field.min.as_ref().unwrap_or(&Number::ZERO) + &GUESSED_RANGE.into(),
    };
    Steps::new(low, &high, &Number::ONE).filter(|steps| steps.count > 0).map(Choices::Steps)
}

impl Sampler<'_> {
    fn add(&mut self, reading: Vec<Cell>) {
        let reading = self.within_domains(reading);
        self.sample.extend(self.domains.with_lookups(reading));
    }

    /// Replaces each value that is hidden, missing, a solved unknown, or outside what the user asked for.
    fn within_domains(&mut self, mut reading: Vec<Cell>) -> Vec<Cell> {
        for (input, cell) in reading.iter_mut().enumerate() {
            let field = &self.domains.schema.inputs[input];
            let given = self.domains.assignments.given[input].as_ref();
            let is_outside = given.is_some_and(|given| given.position(cell).is_none());
            let is_missing = *cell == Cell::Blank && field.value_when_blank().is_none();
            if is_outside || is_missing || field.role == Role::Unknown || cell.is_hidden() {
                *cell = self.random_value(input);
            }
        }
        reading
    }

    fn random_value(&mut self, input: usize) -> Cell {
        let domains = self.domains;
        if let Some(values) = &domains.values[input] {
            return self.pick(values);
        }
        if let Some(values) = guessed_values(&domains.schema.inputs[input]) {
            return self.pick(&values);
        }
        let donor = self.random.choice(self.recorded).unwrap_or(&domains.default_reading);
        donor[input].clone()
    }

    fn pick(&mut self, values: &Choices) -> Cell {
        values.nth(self.random.u64(..values.count()))
    }

    /// The paths of the reading's values, less those of inputs that can have only one value.
    fn changeable_paths(&self, reading: &[Cell]) -> Vec<ValuePath> {
        let mut paths = ValuePath::all_in(reading);
        paths.retain(|path| self.domains.values[path.input].as_ref().is_none_or(|values| values.count() > 1));
        paths
    }

    fn add_single_edits(&mut self, start: &[Cell], kinds: InputKinds) {
        let schema = self.domains.schema;
        for path in self.changeable_paths(start) {
            let is_number = path.declaration(schema).kind.is_numeric();
            if is_number != (kinds == InputKinds::Numbers) {
                continue;
            }
            let alternatives = self.recorded_values.alternatives(schema, start, path, REACH_OF_ONE_EDIT);
            for value in alternatives.into_iter().take(MOST_ALTERNATIVES) {
                self.add(path.edited(start, value));
            }
        }
    }

    /// Changes one input. If that is a list, then half the time only one value in it changes.
    fn change_at_random(&mut self, reading: &mut Vec<Cell>) {
        if reading.is_empty() {
            return;
        }
        let input = self.random.index(reading.len());
        let mut paths_in_list = self.changeable_paths(reading);
        paths_in_list.retain(|path| path.input == input && path.item.is_some());
        if let Some(path) = self.random.choice(paths_in_list)
            && self.random.bool()
        {
            let alternatives =
                self.recorded_values.alternatives(self.domains.schema, reading, path, REACH_IN_A_LIST);
            if let Some(value) = self.random.choice(alternatives) {
                *reading = path.edited(reading, value);
                return;
            }
        }
        reading[input] = self.random_value(input);
    }
}
