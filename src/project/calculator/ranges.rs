//! `STR=100..130` on the command line.

use crate::plan::Subject;
use engine::base::limits::{COMBINATIONS, TOO_MANY_COMBINATIONS};
use engine::base::names::{suggestion, trim};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::quoted;
use engine::columns::Column;
use engine::number::Steps;
use engine::schema::{Cell, Choices, Decimal, Field, Kind, Raw, Schema, Style};
use indexmap::IndexSet;
use readings::RowReader;
use std::sync::Arc;

/// The values to try for each input.
pub struct Assignments {
    /// None where the input was not given.
    pub given: Vec<Option<Choices>>,
    /// The inputs that were given more than a value, in the order typed.
    pub ranged: Vec<usize>,
    pub warnings: Problems,
    /// Fills in defaults and lookups, and leaves blank what is missing.
    reader: RowReader,
}

fn read(field: &Field, text: &str) -> Result<Cell, Problem> {
    field.read(&Raw::text(text), Style::AUTHORED)
}

/// `100..130` or `1..2 step 0.1`; none for anything else.
fn range(field: &Field, text: &str) -> Result<Option<Choices>, Problem> {
    let (ends, step) = text.split_once("step").unwrap_or((text, "1"));
    let (Some((low, high)), true) = (ends.split_once(".."), field.kind.is_numeric()) else { return Ok(None) };
    let stride = Field { unit: field.unit.clone(), ..Field::new("step", field.kind.clone()) };
    let [Some(low), Some(high), Some(step)] =
        [read(field, low)?, read(field, high)?, read(&stride, step)?].map(|cell| cell.number())
    else {
        return Err(Problem::new("a range needs both its ends, as in 100..130"));
    };
    match Steps::new(&low, &high, &step) {
        Some(steps) if steps.count > 0 && !step.is_negative() => Ok(Some(Choices::Steps(steps))),
        _ => Err(Problem::new(format!("{} is empty", quoted(text)))
            .help("write the lower end first, and a step above 0")),
    }
}

/// Values, or ranges, with commas between them.
fn several(field: &Field, text: &str) -> Result<Choices, Problem> {
    let mut cells = IndexSet::new();
    for item in text.split(',') {
        match range(field, item)? {
            Some(range) if range.count() > COMBINATIONS => return Err(Problem::new(TOO_MANY_COMBINATIONS)),
            Some(range) => cells.extend(range.all()),
            None if trim(item).is_empty() && field.kind.is_numeric() => {
                return Err(Problem::new(format!("{} has an empty item", quoted(text))));
            }
            None => _ = cells.insert(read(field, item)?),
        }
    }
    Ok(Choices::Listed(cells.into_iter().collect()))
}

/// The values, and whether they were asked for as a range or as several.
fn choices(field: &Field, text: &str) -> Result<(Choices, bool), Problem> {
    let one = || match range(field, text)? {
        Some(range) => Ok((range, true)),
        None => field
            .read_input(&Raw::text(text), Style::AUTHORED)
            .map(|cell| (field.possible(&cell), cell.is_hidden())),
    };
    match (one(), text.strip_prefix('[').and_then(|text| text.strip_suffix(']'))) {
        (Ok(one), _) => Ok(one),
        (Err(problem), _) if matches!(field.kind, Kind::List(_)) => Err(problem),
        (Err(_), Some(items)) => Ok((several(field, items)?, true)),
        (Err(problem), None) if is_grouped_number(field, text) => Err(problem
            .help(format!("for one number, leave the comma out or write a point; for two, write [{text}]"))),
        (Err(_), None) if text.contains(',') => Ok((several(field, text)?, true)),
        (Err(problem), None) => Err(problem),
    }
}

/// Whether the comma may be a thousands separator or a decimal mark, as in `1,234`.
fn is_grouped_number(field: &Field, text: &str) -> bool {
    let reads_with =
        |decimal| field.read(&Raw::text(text), Style { decimal: Some(decimal), ..Style::AUTHORED }).ok();
    matches!([Decimal::Point, Decimal::Comma].map(reads_with), [Some(first), Some(second)] if first != second)
}

/// `100,200` could be a list of numbers. `1,000` could not, since nobody writes an item as `000`.
fn could_be_list(text: &str) -> bool {
    let has_leading_zero = |item: &str| matches!(item.as_bytes(), [b'0', b'0'..=b'9', ..]);
    text.contains(',') && !text.split(',').any(has_leading_zero)
}

impl Assignments {
    pub fn parse(words: &[String], subject: &Subject) -> Result<Self, Problems> {
        let schema: &Schema = subject.schema();
        let mut relaxed = Schema { outputs: Vec::new(), id: Vec::new(), times: None, ..schema.clone() };
        for input in &mut relaxed.inputs {
            input.optional = true;
        }
        let mut reader = RowReader::new(&*subject.files, Arc::new(relaxed))?;
        reader.style = Style { decimal: Some(engine::schema::Decimal::Point), ..Style::AUTHORED };
        let mut assignments = Self {
            given: vec![None; schema.inputs.len()],
            ranged: Vec::new(),
            warnings: Problems::default(),
            reader,
        };
        let mut problems = Problems::default();
        // `STR=1..9 step 2` comes as three words unless it was quoted.
        let words = words.join("\0").replace("\0step\0", " step ");
        for word in words.split('\0').filter(|word| !word.is_empty()) {
            problems.keep(assignments.add(word, schema));
        }
        problems.or(assignments)
    }

    fn add(&mut self, word: &str, schema: &Schema) -> Result<(), Problem> {
        // The name of a look back may hold `==`.
        let named =
            schema.input_names().find_map(|name| Some((name, word.strip_prefix(name)?.strip_prefix('=')?)));
        let (name, value) = named.or(word.split_once('=')).ok_or_else(|| {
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
        let (field, value) = (&schema.inputs[index], trim(value));
        let (choices, is_ranged) = choices(field, value).map_err(|problem| problem.about(name))?;
        let may_be_several = field.kind.is_numeric() && could_be_list(value) && several(field, value).is_ok();
        let ungrouped = value.replace(',', "");
        if may_be_several && self::choices(field, &ungrouped).is_ok_and(|(joined, _)| joined == choices) {
            let problem = Problem::new(format!("{name}={value} could be one number or several"));
            return Err(problem
                .help(format!("for one, write {name}={ungrouped}; for several, write {name}=[{value}]")));
        }
        if is_ranged {
            self.ranged.push(index);
        } else if may_be_several {
            let problem =
                Problem::new(format!("{name}={value} is read as the one number {}", choices.nth(0)));
            self.warnings.push(problem.help(format!("for several values, write {name}=[{value}]")).warning());
        }
        match self.given[index].replace(choices) {
            Some(_) => Err(Problem::new(format!("`{name}` is given twice"))),
            None => Ok(()),
        }
    }

    pub fn range_choices(&self) -> Vec<Choices> {
        self.ranged.iter().filter_map(|input| self.given[*input].clone()).collect()
    }

    /// Every input, from the ranged ones' values.
    fn reading(&self, ranged: &[Cell]) -> Result<Vec<Cell>, Problem> {
        let cell = |input: usize| match self.ranged.iter().position(|own| *own == input) {
            Some(position) => ranged[position].clone(),
            None => self.given[input].as_ref().map_or(Cell::Blank, |choices| choices.nth(0)),
        };
        self.reader.complete((0..self.given.len()).map(cell).collect())
    }

    /// Every input, with the ranged ones at their first values.
    pub fn first_reading(&self) -> Result<Vec<Cell>, Problem> {
        self.reading(&Choices::combination(&self.range_choices(), 0))
    }

    /// What the input's lookup gives for the reading's keys; none where its table has no row for them.
    pub fn look_up(&self, input: usize, reading: &[Cell]) -> Option<Cell> {
        self.reader.looked_up(input, reading).ok()
    }

    /// The values of a lookup's key that its table has rows for.
    pub fn keys_of(&self, input: usize) -> Option<Vec<Cell>> {
        self.reader.keys_of(input)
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
        let fixed: Vec<Choices> =
            self.first_reading()?.into_iter().map(|cell| Choices::Listed(vec![cell])).collect();
        let mut columns = Column::combinations(&fixed, numbers.clone());
        for (input, column) in self.ranged.iter().zip(Column::combinations(&ranges, numbers)) {
            columns[*input] = column;
        }
        Ok(columns)
    }
}
