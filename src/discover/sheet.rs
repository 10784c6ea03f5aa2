//! What the search sees of one output, and how its columns are spelt in a formula.

use crate::numeric::{Binding, Column, Names, Samples, Text, distinct};
use engine::base::wording::joined;
use engine::formula::syntax::quoted_literal;
use engine::number::Number;
use engine::schema::{Cell, Schema};
use research::columns::InputColumn;

/// A number that takes this few values may have a constant for each, given enough readings of each.
const LEVELS: std::ops::RangeInclusive<usize> = 3..=6;
const READINGS_PER_LEVEL: usize = 8;

pub(super) struct Heading {
    pub text: Text,
    /// None for a part of the author's formula.
    pub input: Option<usize>,
    pub choices: Vec<Cell>,
}

pub(super) struct Sheet {
    pub samples: Samples,
    pub headings: Vec<Heading>,
    /// For each row, its reading in the study.
    pub readings: Vec<usize>,
}

pub(super) fn number_cell(value: f64) -> Cell {
    Number::from_binary(value).map_or(Cell::Blank, |number| Cell::Number(number.significant(15)))
}

impl Sheet {
    /// Of the readings that have the value seen and every one of these inputs.
    pub fn new(schema: &Schema, inputs: &[&InputColumn], seen: &[f64]) -> Self {
        let is_complete = |reading: &usize| {
            seen[*reading].is_finite() && inputs.iter().all(|own| own.values[*reading].is_finite())
        };
        let readings: Vec<usize> = (0..seen.len()).filter(is_complete).collect();
        let samples = Samples::new(Vec::new(), readings.iter().map(|reading| seen[*reading]).collect());
        let mut sheet = Self { samples, headings: Vec::new(), readings };
        let heading = |input: usize, choices| Heading {
            text: Text::atom(schema.inputs[input].name.clone()),
            input: Some(input),
            choices,
        };
        for own in inputs {
            sheet.add(heading(own.input, own.choices.clone()), &own.values);
        }
        // With only one input, a constant for each of its values would be a table of the answers.
        for own in inputs.iter().filter(|own| own.choices.is_empty() && inputs.len() > 1) {
            let levels = distinct(&sheet.picked(&own.values));
            if LEVELS.contains(&levels.len()) && sheet.readings.len() >= READINGS_PER_LEVEL * levels.len() {
                let indices: Vec<f64> = own
                    .values
                    .iter()
                    .map(|value| levels.partition_point(|level| level < value) as f64)
                    .collect();
                sheet.add(heading(own.input, levels.into_iter().map(number_cell).collect()), &indices);
            }
        }
        sheet
    }

    pub fn picked(&self, values: &[f64]) -> Vec<f64> {
        self.readings.iter().map(|reading| values[*reading]).collect()
    }

    /// With a value for each reading of the study. Returns its index.
    pub fn add(&mut self, heading: Heading, values: &[f64]) -> usize {
        let choices = (!heading.choices.is_empty()).then_some(heading.choices.len());
        self.samples.columns.push(Column {
            values: self.picked(values),
            choices,
            is_offered: heading.input.is_some(),
        });
        self.headings.push(heading);
        self.headings.len() - 1
    }

    /// The inputs of a row that the search made up.
    pub fn reading(&self, values: &[f64]) -> Vec<(String, Cell)> {
        let mut cells = indexmap::IndexMap::new();
        for (heading, value) in
            self.headings.iter().zip(values).filter(|(heading, _)| heading.input.is_some())
        {
            let cell = heading.choices.get(*value as usize).cloned().unwrap_or_else(|| number_cell(*value));
            cells.insert(heading.text.0.clone(), cell);
        }
        cells.into_iter().collect()
    }
}

impl Names for Sheet {
    fn column(&self, column: usize) -> Text {
        self.headings[column].text.clone()
    }

    fn choice(&self, column: usize, branches: Vec<Text>) -> Text {
        let Heading { text: Text(name, _), choices, .. } = &self.headings[column];
        if let ([Cell::Bool(_), _], [no, yes]) = (&choices[..], &branches[..]) {
            return Text(
                format!("if {name} then {} else {}", yes.clone().within(Binding::Sum), no.0),
                Binding::If,
            );
        }
        let mut arms: indexmap::IndexMap<String, Vec<String>> = indexmap::IndexMap::new();
        for (choice, branch) in choices.iter().zip(branches) {
            let pattern =
                if let Cell::Text(text) = choice { quoted_literal(text) } else { choice.to_string() };
            arms.entry(branch.0).or_default().push(pattern);
        }
        let lines = arms.iter().map(|(value, patterns)| format!("  {} => {value}\n", joined(patterns, ", ")));
        Text::atom(format!("match {name} {{\n{}}}", joined(lines, "")))
    }

    fn is_whole(&self, column: usize) -> bool {
        self.samples.columns[column].values.iter().all(|value| value.fract() == 0.0)
    }
}
