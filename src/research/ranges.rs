//! `STR=100..130` on the command line, and numbers written back as ranges.

use crate::base::names::{suggestion, trim};
use crate::base::problem::{Problem, Problems};
use crate::base::wording::{joined, quoted};
use crate::number::{Number, Steps};
use crate::readings::{Column, RowReader};
use crate::schema::{Cell, Choices, Field, Kind, Raw, Schema, Style};
use std::sync::Arc;

/// The values to try for each input.
pub(crate) struct Assignments {
    /// None where the input was not given.
    pub given: Vec<Option<Choices>>,
    /// The inputs that were given more than a value, in the order typed.
    pub ranged: Vec<usize>,
    /// Fills in defaults and lookups, and leaves blank what is missing.
    reader: RowReader,
}

fn choices(field: &Field, text: &str) -> Result<(Choices, bool), Problem> {
    let read = |text: &str| field.read(&Raw::text(text), Style::AUTHORED);
    if let Some((ends, step)) =
        text.split_once("step").or(Some((text, "1"))).filter(|_| field.kind.is_numeric())
        && let Some((low, high)) = ends.split_once("..")
    {
        let stride = Field { unit: field.unit.clone(), ..Field::new("step", field.kind.clone()) };
        let numbers = [read(low)?, read(high)?, stride.read(&Raw::text(step), Style::AUTHORED)?]
            .map(|cell| cell.number());
        let [Some(low), Some(high), Some(step)] = numbers else {
            return Err(Problem::new("a range needs both its ends, as in 100..130"));
        };
        let steps = Steps::new(&low, &high, &step).filter(|steps| steps.count > 0 && !step.is_negative());
        return Ok((
            Choices::Steps(steps.ok_or_else(|| {
                Problem::new(format!("{} is empty", quoted(text)))
                    .help("write the lower end first, and a step above 0")
            })?),
            true,
        ));
    }
    match field.read_input(&Raw::text(text), Style::AUTHORED) {
        Ok(cell) => Ok((field.possible(&cell), cell.is_hidden())),
        Err(_) if text.contains(',') && matches!(field.kind, Kind::Choice(_) | Kind::Bool) => {
            Ok((Choices::Listed(text.split(',').map(read).collect::<Result<_, _>>()?), true))
        }
        Err(problem) => Err(problem),
    }
}

impl Assignments {
    pub fn parse(words: &[String], schema: &Schema) -> Result<Self, Problems> {
        let mut relaxed = Schema { outputs: Vec::new(), id: Vec::new(), ..schema.clone() };
        relaxed.inputs.iter_mut().for_each(|input| input.optional = true);
        let mut reader = RowReader::new(Arc::new(relaxed))?;
        reader.style = Style { decimal: Some(crate::schema::Decimal::Point), ..Style::AUTHORED };
        let mut assignments = Self { given: vec![None; schema.inputs.len()], ranged: Vec::new(), reader };
        let mut problems = Problems::default();
        // `STR=1..9 step 2` comes as three words unless it was quoted.
        let words = words.join("\0").replace("\0step\0", " step ");
        for word in words.split('\0').filter(|word| !word.is_empty()) {
            problems.keep(assignments.add(word, schema));
        }
        problems.or(assignments)
    }

    fn add(&mut self, word: &str, schema: &Schema) -> Result<(), Problem> {
        let (name, value) = word.split_once('=').ok_or_else(|| {
            Problem::new(format!("{} is not name=value", quoted(word))).help("write it as in STR=120")
        })?;
        let index = schema.input(name).or(schema.input_called(name)).ok_or_else(|| {
            let is_output = schema.outputs.iter().any(|output| output.field.answers_to(name));
            let help = if is_output {
                Some(format!("to ask about an output, use --where '{name} == {value}'"))
            } else {
                suggestion(name, schema.input_names())
            };
            Problem::new(format!("{} is not an input", quoted(name))).maybe_help(help)
        })?;
        let (choices, is_range) =
            choices(&schema.inputs[index], trim(value)).map_err(|problem| problem.about(name))?;
        self.ranged.extend(is_range.then_some(index));
        match self.given[index].replace(choices) {
            Some(_) => Err(Problem::new(format!("`{name}` is given twice"))),
            None => Ok(()),
        }
    }

    pub fn range_choices(&self) -> Vec<Choices> {
        self.ranged.iter().filter_map(|input| self.given[*input].clone()).collect()
    }

    /// Every input, from the ranged ones' values.
    pub fn reading(&self, ranged: &[Cell]) -> Result<Vec<Cell>, Problem> {
        let cell = |input: usize| match self.ranged.iter().position(|own| *own == input) {
            Some(position) => ranged[position].clone(),
            None => self.given[input].as_ref().map_or(Cell::Blank, |choices| choices.nth(0)),
        };
        self.reader.complete((0..self.given.len()).map(cell).collect())
    }

    /// The combinations with these numbers, as a column for every input.
    pub fn columns(&self, numbers: std::ops::Range<u64>) -> Result<Vec<Column>, Problem> {
        let ranges = self.range_choices();
        let mut keys =
            self.reader.schema.inputs.iter().flat_map(|input| &input.lookup).flat_map(|lookup| &lookup.by);
        if keys.any(|key| self.ranged.contains(key)) {
            let rows: Vec<Vec<Cell>> = numbers
                .map(|number| self.reading(&Choices::combination(&ranges, number)))
                .collect::<Result<_, _>>()?;
            return Ok(Column::of_readings(&rows, self.given.len()));
        }
        let fixed: Vec<Choices> = self
            .reading(&Choices::combination(&ranges, 0))?
            .into_iter()
            .map(|cell| Choices::Listed(vec![cell]))
            .collect();
        let mut columns = Column::combinations(&fixed, numbers.clone());
        self.ranged
            .iter()
            .zip(Column::combinations(&ranges, numbers))
            .for_each(|(input, column)| columns[*input] = column);
        Ok(columns)
    }
}

/// Sorted numbers, with three or more in a row as a range: `1, 5..9`.
pub(crate) fn runs(numbers: &[Number], show: fn(&Number) -> String, separator: &str) -> String {
    let each = |run: &[Number]| match run {
        [first, _, .., last] => format!("{}..{}", show(first), show(last)),
        few => joined(few.iter().map(show), separator),
    };
    joined(numbers.chunk_by(|a, b| &(a + &Number::ONE) == b).map(each), separator)
}
