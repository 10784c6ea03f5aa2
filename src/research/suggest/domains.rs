//! The values that each input of a suggested reading may take.

use engine::base::problem::Problem;
use engine::schema::{Cell, Choices, Role, Schema};
use project::calculator::Assignments;
use project::versions::ReadyVersion;

pub(super) struct Domains<'a> {
    pub schema: &'a Schema,
    /// The values and ranges that the user gave.
    pub assignments: &'a Assignments,
    /// The reading that has nothing but the first of the values given, and the defaults.
    pub default_reading: Vec<Cell>,
    /// For each input, its values. It is None where they cannot be listed, as for a number with no limits.
    pub values: Vec<Option<Choices>>,
    /// For each input, whether it may simply be left blank: it is optional, the user did not give it, and no version
    /// reads it. It may still be the key of a lookup.
    can_be_left_out: Vec<bool>,
}

impl<'a> Domains<'a> {
    /// `example` is a recorded reading. It supplies the inputs that must have a value but make no difference.
    pub fn new(
        schema: &'a Schema,
        assignments: &'a Assignments,
        versions: &[&ReadyVersion],
        example: Option<&[Cell]>,
    ) -> Result<Self, Problem> {
        let inputs = 0..schema.inputs.len();
        let is_read = |input: usize| {
            versions.iter().any(|version| version.reads(input) || version.groups_unknowns_by(input))
        };
        let can_be_left_out = |input: usize| {
            let is_optional = schema.inputs[input].value_when_blank() == Some(Cell::Blank);
            is_optional && assignments.given[input].is_none() && !is_read(input)
        };
        let mut domains = Self {
            schema,
            assignments,
            default_reading: assignments.first_reading()?,
            values: Vec::new(),
            can_be_left_out: inputs.clone().map(can_be_left_out).collect(),
        };
        domains.values = inputs.map(|input| domains.values_of(input, is_read(input), example)).collect();
        Ok(domains)
    }

    fn values_of(&self, input: usize, is_read: bool, example: Option<&[Cell]>) -> Option<Choices> {
        let only = |cell: &Cell| Some(Choices::Listed(vec![cell.clone()]));
        let field = &self.schema.inputs[input];
        let default = &self.default_reading[input];
        if let Some(given) = &self.assignments.given[input] {
            return Some(given.clone());
        }
        // Each version fills in its own values for its unknowns.
        if field.role == Role::Unknown {
            return only(&Cell::Blank);
        }
        // An input that follows from its keys is not varied by itself. `with_lookups` gives it its value.
        let follows_keys = field.lookup.is_some() && self.key_that_can_be_left_out(input).is_none();
        if follows_keys && *default != Cell::Blank {
            return only(default);
        }
        if !self.can_be_left_out[input]
            && let Some(keys) = self.assignments.keys_of(input)
        {
            return Some(Choices::Listed(keys));
        }
        if is_read {
            return field.declared_values();
        }
        match example {
            Some(example) if field.value_when_blank().is_none() => only(&example[input]),
            _ => only(default),
        }
    }

    /// The first key of this input's lookup that can be left out, if there is one.
    fn key_that_can_be_left_out(&self, input: usize) -> Option<usize> {
        let lookup = self.schema.inputs[input].lookup.as_ref()?;
        lookup.by.iter().copied().find(|key| self.can_be_left_out[*key])
    }

    /// The values of every input. None unless they can all be listed.
    pub fn listed_values(&self) -> Option<Vec<Choices>> {
        self.values.iter().cloned().collect()
    }

    pub fn has_lookups(&self) -> bool {
        self.schema.inputs.iter().any(|input| input.lookup.is_some())
    }

    /// The reading as a player could record it, in which no input disagrees with what its keys look up, unless the
    /// user asked for both. None if a table has no row for a key.
    pub fn with_lookups(&self, mut reading: Vec<Cell>) -> Option<Vec<Cell>> {
        for input in self.schema.lookup_order().unwrap_or_default() {
            let looked_up = self.assignments.look_up(input, &reading)?;
            if looked_up.is_empty() || looked_up == reading[input] {
                continue;
            }
            if let Some(key) = self.key_that_can_be_left_out(input) {
                reading[key] = Cell::Blank;
            } else if self.assignments.given[input].is_none() {
                reading[input] = looked_up;
            }
        }
        Some(reading)
    }
}
