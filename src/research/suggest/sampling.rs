//! A seeded sample of readings to try: recorded ones, then those one edit away, and then ever further ones.

use super::domains::Domains;
use crate::neighbours::{Seen, Spot};
use engine::base::seeded::Seeded;
use engine::number::{Number, Steps};
use engine::schema::Role;
use engine::schema::{Cell, Choices};
use indexmap::IndexSet;
use std::borrow::Cow;

/// What a number is tried at where nothing says what it may be.
const GUESSED_RANGE: i64 = 200;
/// The most other values that are tried at one spot of a recorded reading.
const ALTERNATIVES: usize = 40;

struct Sampler<'a> {
    domains: &'a Domains<'a>,
    recorded: &'a [Vec<Cell>],
    seen: Seen,
    random: Seeded,
    sample: IndexSet<Vec<Cell>>,
}

pub(super) fn sample_readings(domains: &Domains, recorded: &[Vec<Cell>], size: usize) -> Vec<Vec<Cell>> {
    let mut sampler = Sampler {
        domains,
        recorded,
        seen: Seen::of(recorded.iter()),
        random: Seeded::new(1),
        sample: IndexSet::new(),
    };
    let seeds: Vec<Vec<Cell>> =
        recorded.iter().chain([&domains.plain]).map(|seed| sampler.within_domains(seed.clone())).collect();
    for seed in &seeds {
        sampler.add(seed.clone());
    }
    // Flags and choices first: they are few, and the likeliest to take another path.
    for is_numeric in [false, true] {
        for seed in &seeds {
            if sampler.sample.len() < size / 2 {
                sampler.add_neighbours(seed, is_numeric);
            }
        }
    }
    for round in sampler.sample.len()..size {
        let mut reading = seeds[round % seeds.len()].clone();
        for _ in 0..2 + sampler.random.index(1 + reading.len() * 2 * round / size) {
            sampler.change_one(&mut reading);
        }
        sampler.add(reading);
    }
    sampler.sample.into_iter().collect()
}

impl Sampler<'_> {
    fn any_value(&mut self, input: usize) -> Cell {
        let field = &self.domains.schema.inputs[input];
        let guessed = || {
            let high = field
                .max
                .clone()
                .unwrap_or(field.min.as_ref().unwrap_or(&Number::ZERO) + &GUESSED_RANGE.into());
            let steps = Steps::new(field.min.as_ref().unwrap_or(&Number::ONE), &high, &Number::ONE)?;
            (field.kind.is_numeric() && steps.count > 0).then_some(Choices::Steps(steps))
        };
        match self.domains.values[input].as_ref().map(Cow::Borrowed).or_else(|| guessed().map(Cow::Owned)) {
            Some(values) => values.nth(self.random.u64(..values.count())),
            None => self.random.choice(self.recorded).unwrap_or(&self.domains.plain)[input].clone(),
        }
    }

    /// Replaces what is hidden, missing, or outside what was asked for.
    fn within_domains(&mut self, mut reading: Vec<Cell>) -> Vec<Cell> {
        for (input, cell) in reading.iter_mut().enumerate() {
            let is_outside = self.domains.assignments.given[input]
                .as_ref()
                .is_some_and(|given| given.position(cell).is_none());
            let is_missing = *cell == Cell::Blank && self.domains.schema.inputs[input].when_blank().is_none();
            let is_solved = self.domains.schema.inputs[input].role == Role::Unknown;
            if is_outside || is_missing || is_solved || cell.is_hidden() {
                *cell = self.any_value(input);
            }
        }
        reading
    }

    fn add(&mut self, reading: Vec<Cell>) {
        let reading = self.within_domains(reading);
        self.sample.extend(self.domains.with_lookups(reading));
    }

    fn free_spots(&self, reading: &[Cell]) -> Vec<Spot> {
        let is_free =
            |spot: &Spot| self.domains.values[spot.input].as_ref().is_none_or(|values| values.count() > 1);
        Spot::all(reading).into_iter().filter(is_free).collect()
    }

    fn add_neighbours(&mut self, seed: &[Cell], is_numeric: bool) {
        for spot in self.free_spots(seed) {
            let field = spot.field(self.domains.schema);
            if field.kind.is_numeric() == is_numeric {
                for value in
                    self.seen.alternatives(spot, field, spot.get(seed), 3).into_iter().take(ALTERNATIVES)
                {
                    self.add(spot.with(seed, value));
                }
            }
        }
    }

    /// Changes one input, or half the time just one item of it if it is a list.
    fn change_one(&mut self, reading: &mut Vec<Cell>) {
        if reading.is_empty() {
            return;
        }
        let input = self.random.index(reading.len());
        let mut items = self.free_spots(reading);
        items.retain(|spot| spot.input == input && spot.item.is_some());
        if let Some(spot) = self.random.choice(items)
            && self.random.bool()
            && let Some(value) = self.random.choice(self.seen.alternatives(
                spot,
                spot.field(self.domains.schema),
                spot.get(reading),
                30,
            ))
        {
            *reading = spot.with(reading, value);
        } else {
            reading[input] = self.any_value(input);
        }
    }
}
