//! The values that each input of a suggested reading may take.

use engine::base::problem::Problem;
use engine::schema::Role;
use engine::schema::{Cell, Choices, Field, Schema};
use project::calculator::Assignments;
use project::versions::ReadyVersion;

pub(super) struct Domains<'a> {
    pub schema: &'a Schema,
    pub assignments: &'a Assignments,
    /// The reading with nothing but what was given, and the defaults.
    pub plain: Vec<Cell>,
    /// For each input, its values where they can be counted.
    pub values: Vec<Option<Choices>>,
    /// For each input, whether it may be left blank and makes no difference but through a lookup.
    is_spare: Vec<bool>,
}

impl<'a> Domains<'a> {
    pub fn new(
        schema: &'a Schema,
        assignments: &'a Assignments,
        versions: &[&ReadyVersion],
        example: Option<&Vec<Cell>>,
    ) -> Result<Self, Problem> {
        let plain = assignments.first_reading()?;
        let is_free = |input: usize| assignments.given[input].is_none();
        let is_read =
            |input: usize| versions.iter().any(|version| version.reads(input) || version.is_key(input));
        let is_spare: Vec<bool> = (0..plain.len())
            .map(|input| {
                is_free(input) && !is_read(input) && schema.inputs[input].when_blank() == Some(Cell::Blank)
            })
            .collect();
        let values = |(input, field): (usize, &Field)| {
            let is_looked_up =
                field.lookup.as_ref().is_some_and(|lookup| !lookup.by.iter().any(|key| is_spare[*key]));
            match (&assignments.given[input], assignments.keys_of(input)) {
                (Some(given), _) => Some(given.clone()),
                _ if field.role == Role::Unknown => Some(Choices::Listed(vec![Cell::Blank])),
                _ if is_looked_up && plain[input] != Cell::Blank => {
                    Some(Choices::Listed(vec![plain[input].clone()]))
                }
                (None, Some(keys)) if !is_spare[input] => Some(Choices::Listed(keys)),
                _ if is_read(input) => field.declared(),
                _ => {
                    let source =
                        if field.when_blank().is_none() { example.unwrap_or(&plain) } else { &plain };
                    Some(Choices::Listed(vec![source[input].clone()]))
                }
            }
        };
        let values = schema.inputs.iter().enumerate().map(values).collect();
        Ok(Self { schema, assignments, plain, values, is_spare })
    }

    /// None unless every input's values can be counted.
    pub fn all(&self) -> Option<Vec<Choices>> {
        self.values.iter().cloned().collect()
    }

    pub fn has_lookups(&self) -> bool {
        self.schema.inputs.iter().any(|input| input.lookup.is_some())
    }

    /// The reading as a player could record it: a key and what it looks up never disagree, unless both
    /// were asked for. None where a table has no row for a key.
    pub fn with_lookups(&self, mut reading: Vec<Cell>) -> Option<Vec<Cell>> {
        for input in self.schema.lookup_order().unwrap_or_default() {
            let found = self.assignments.look_up(input, &reading)?;
            if found.is_empty() || found == reading[input] {
                continue;
            }
            let keys = self.schema.inputs[input].lookup.iter().flat_map(|lookup| &lookup.by);
            match keys.copied().find(|key| self.is_spare[*key]) {
                Some(spare) => reading[spare] = Cell::Blank,
                None if self.assignments.given[input].is_none() => reading[input] = found,
                None => {}
            }
        }
        Some(reading)
    }
}
