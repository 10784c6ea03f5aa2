//! What `calc` prints.

use super::csv::{Sheet, text};
use super::json::Node;
use super::predictions::{self, brief, cell, with_outputs};
use super::terminal::{BAD, DIM, Grid, Screen};
use super::view::Format;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{counted, grouped, joined};
use engine::schema::{Cell, Field, Schema};
use indexmap::IndexSet;
use project::calculator::{Answer, Calculator, Possible, Prediction};
use std::io::{self, Write};

/// A long table is aligned this many rows at a time, so that it need not be held whole.
const PAGE: usize = 1000;
const CAUSES_SHOWN: usize = 5;

pub fn named_inputs(schema: &Schema, inputs: &[Cell]) -> Vec<(String, Cell)> {
    schema.input_names().map(String::from).zip(inputs.iter().cloned()).collect()
}

pub(super) fn to_json<'a>(calculator: &Calculator, answer: &Answer) -> Node<'a> {
    let node = Node::object()
        .with("version", &calculator.version.name)
        .node("inputs", Node::cells(&named_inputs(calculator.schema, &answer.inputs)));
    with_outputs(node, &calculator.results(), &answer.outputs)
}

fn aside(calculator: &Calculator, field: &Field, prediction: &Prediction) -> Option<String> {
    match &prediction.values[..] {
        [_] if calculator.works_out_chances() => {
            predictions::fraction(prediction).filter(|fraction| fraction.len() < 40)
        }
        [only] => only.to_fraction().filter(|fraction| fraction.len() < 40),
        several => {
            let count = format!(
                "{} {} values",
                grouped(several.len()),
                if prediction.is_cut { "likely" } else { "possible" }
            );
            Some(joined([count].into_iter().chain(predictions::mean(field, prediction)), ", "))
        }
    }
}

pub fn one_reading(screen: &mut Screen, calculator: &Calculator, outputs: &[Possible]) -> io::Result<()> {
    for (field, possible) in calculator.results().into_iter().zip(outputs) {
        match possible {
            Err(cause) => screen.text(BAD, 0, &format!("{} has no answer: {cause}", field.name))?,
            Ok(prediction) => {
                let aside = aside(calculator, field, prediction).map(|aside| format!(" ({aside})"));
                screen.say(&format!(
                    "{} = {}{}",
                    field.name,
                    brief(field, possible),
                    aside.unwrap_or_default()
                ))?;
                predictions::chart(screen, field, prediction)?;
            }
        }
    }
    Ok(())
}

/// One answer as a row of a table, and the causes of its errors.
pub(super) struct Row(Vec<String>, Vec<String>);

impl Row {
    pub fn results(calculator: &Calculator, answer: &Answer) -> Vec<String> {
        let output = |(field, possible): (&Field, &Possible)| {
            let prediction = possible.as_ref().ok();
            match prediction
                .and_then(|prediction| Some((&prediction.values, predictions::mean(field, prediction)?)))
            {
                Some((_, share)) if !field.kind.is_numeric() => share,
                Some((values, mean)) => {
                    format!("{} to {}, {mean}", values[0].brief(), values[values.len() - 1].brief())
                }
                None => brief(field, possible),
            }
        };
        calculator.results().into_iter().zip(&answer.outputs).map(output).collect()
    }

    fn new(calculator: &Calculator, answer: &Answer) -> Self {
        let inputs = calculator.assignments.ranged.iter().map(|input| answer.inputs[*input].brief());
        let errors =
            answer.outputs.iter().filter_map(|possible| Some(format!("error: {}", possible.as_ref().err()?)));
        Self(inputs.chain(Self::results(calculator, answer)).collect(), errors.collect())
    }
}

fn show_rows(screen: &mut Screen, calculator: &Calculator, rows: Vec<Row>) -> io::Result<()> {
    let inputs = calculator.assignments.ranged.iter().map(|input| &calculator.schema.inputs[*input]);
    let heading = |field: &Field| format!("{}{}", if field.kind.is_numeric() { ">" } else { "" }, field.name);
    let (mut grid, mut errors) =
        (Grid::new(inputs.chain(calculator.results()).map(heading)), IndexSet::new());
    for Row(cells, causes) in rows {
        grid.row(cells);
        errors.extend(causes);
    }
    screen.grid(grid)?;
    errors.iter().take(CAUSES_SHOWN).try_for_each(|error| screen.text(DIM, 0, error))
}

pub(super) fn grid(screen: &mut Screen, calculator: &Calculator, answers: &[Answer]) -> io::Result<()> {
    show_rows(screen, calculator, answers.iter().map(|answer| Row::new(calculator, answer)).collect())
}

/// Says that `applies` left this many of the combinations out, if it left any.
pub fn not_applicable(calculator: &Calculator, count: u64) -> Option<String> {
    let (name, applies) = (&calculator.version.name, calculator.version.applies.as_ref()?.text());
    let which = match count {
        0 => return None,
        _ if count == calculator.count => "these inputs".to_owned(),
        _ => format!("{} of the {}", grouped(count), counted(calculator.count, "combination")),
    };
    Some(format!("{name} does not apply to {which}; it applies where {applies}."))
}

/// Takes answers as they are found, and writes them in one of the formats.
pub struct Writer<'a> {
    /// The one whose answers are being written.
    calculator: &'a Calculator<'a>,
    /// Whether there are several versions to tell apart.
    names_versions: bool,
    form: Form<'a>,
    /// What a format for programs has no place for.
    warnings: Problems,
}

enum Form<'a> {
    Table { screen: Screen<'a>, rows: Vec<Row> },
    Csv(Sheet<'a>),
    Json { out: &'a mut dyn Write, is_first: bool },
}

impl<'a> Writer<'a> {
    pub fn new(
        format: Format,
        out: &'a mut dyn Write,
        color: bool,
        calculators: &'a [Calculator],
    ) -> io::Result<Self> {
        let (calculator, names_versions) = (&calculators[0], calculators.len() > 1);
        let form = match format {
            Format::Csv => {
                let names = calculator
                    .schema
                    .inputs
                    .iter()
                    .chain(calculator.results())
                    .map(|field| field.name.as_str());
                Form::Csv(Sheet::new(out, names.chain(names_versions.then_some("version")))?)
            }
            Format::Json => {
                write!(out, "{{\"format\":{},\"results\":[", super::json::FORMAT)?;
                Form::Json { out, is_first: true }
            }
            _ => Form::Table { screen: Screen::new(out, color), rows: Vec::new() },
        };
        Ok(Self { calculator, names_versions, form, warnings: Problems::default() })
    }

    pub fn begin(&mut self, calculator: &'a Calculator) -> io::Result<()> {
        self.flush()?;
        self.calculator = calculator;
        match &mut self.form {
            Form::Table { screen, .. } if self.names_versions => screen.heading(&calculator.version.name),
            _ => Ok(()),
        }
    }

    /// Ends one version's answers.
    pub fn end(&mut self, calculator: &Calculator, left_out: u64) -> io::Result<()> {
        self.flush()?;
        match (&mut self.form, not_applicable(calculator, left_out)) {
            (_, None) => Ok(()),
            (Form::Table { screen, .. }, Some(sentence)) => screen.text(DIM, 0, &sentence),
            (_, Some(sentence)) => {
                self.warnings.push(Problem::new(sentence.trim_end_matches('.')).warning());
                Ok(())
            }
        }
    }

    pub fn answer(&mut self, answer: &Answer) -> io::Result<()> {
        match &mut self.form {
            Form::Csv(sheet) => sheet.row(
                answer
                    .inputs
                    .iter()
                    .cloned()
                    .chain(answer.outputs.iter().map(cell))
                    .chain(self.names_versions.then(|| text(&self.calculator.version.name))),
            ),
            Form::Json { out, is_first } => {
                let comma = if std::mem::take(is_first) { "" } else { "," };
                write!(
                    out,
                    "{comma}\n{}",
                    engine::base::escape::script_json(&to_json(self.calculator, answer))
                )
            }
            Form::Table { screen, .. } if self.calculator.assignments.ranged.is_empty() => {
                one_reading(screen, self.calculator, &answer.outputs)
            }
            Form::Table { rows, .. } => {
                rows.push(Row::new(self.calculator, answer));
                if rows.len() == PAGE { self.flush() } else { Ok(()) }
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.form {
            Form::Table { screen, rows } if !rows.is_empty() => {
                show_rows(screen, self.calculator, std::mem::take(rows))
            }
            _ => Ok(()),
        }
    }

    /// Returns the warnings.
    pub fn finish(mut self) -> io::Result<Problems> {
        self.flush()?;
        match self.form {
            Form::Table { .. } => {}
            Form::Csv(sheet) => sheet.finish()?,
            Form::Json { out, .. } => writeln!(out, "\n]}}")?,
        }
        Ok(self.warnings)
    }
}
