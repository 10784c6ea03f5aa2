//! What `calc` prints.

use super::csv::{Sheet, text};
use super::json::Node;
use super::terminal::{BAD, DIM, Grid, Screen};
use crate::base::problem::{Problem, Problems};
use crate::base::wording::{counted, grouped, joined};
use crate::calculator::{Answer, Calculator, Possible};
use crate::number::Number;
use crate::schema::{Cell, Kind, Output, Schema};
use std::io::{self, Write};

/// A long table is aligned this many rows at a time, so that it need not be held whole.
const PAGE: usize = 1000;
const CAUSES_SHOWN: usize = 5;

pub(crate) fn brief(output: &Output, possible: &Possible) -> String {
    match possible {
        Err(_) => "error".to_owned(),
        Ok(flags) if output.field.kind == Kind::Bool => {
            joined(flags.iter().map(|flag| !flag.is_zero()), ", ")
        }
        Ok(numbers) => {
            let all = runs(numbers, Number::brief, ", ");
            match &numbers[..] {
                [first, .., last] if all.len() > 400 => {
                    format!("{} values from {} to {}", grouped(numbers.len()), first.brief(), last.brief())
                }
                _ => all,
            }
        }
    }
}

fn cell(possible: &Possible) -> Cell {
    match possible.as_deref() {
        Ok([only]) => Cell::Number(only.clone()),
        Ok(several) => Cell::List(several.iter().cloned().map(Cell::Number).collect()),
        Err(_) => Cell::Blank,
    }
}

pub(crate) fn named_inputs(schema: &Schema, inputs: &[Cell]) -> Vec<(String, Cell)> {
    schema.input_names().map(String::from).zip(inputs.iter().cloned()).collect()
}

/// Sorted numbers, with three or more in a row as a range: `1, 5..9`.
fn runs(numbers: &[Number], show: fn(&Number) -> String, separator: &str) -> String {
    let each = |run: &[Number]| match run {
        [first, _, .., last] => format!("{}..{}", show(first), show(last)),
        few => joined(few.iter().map(show), separator),
    };
    joined(numbers.chunk_by(|a, b| &(a + &Number::ONE) == b).map(each), separator)
}

/// `outputs`, and `errors` for those that are null.
pub(crate) fn with_outputs<'a>(node: Node<'a>, schema: &Schema, outputs: &[Possible]) -> Node<'a> {
    let named = || schema.output_names().map(String::from).zip(outputs);
    let errors: Vec<_> = named()
        .filter_map(|(name, possible)| Some((name, Node::of(possible.as_ref().err()?.to_string()))))
        .collect();
    let node = node.node(
        "outputs",
        Node::Object(named().map(|(name, possible)| (name, Node::Cell(cell(possible)))).collect()),
    );
    node.maybe_node("errors", (!errors.is_empty()).then_some(Node::Object(errors)))
}

pub(crate) fn one_reading(screen: &mut Screen, schema: &Schema, outputs: &[Possible]) -> io::Result<()> {
    schema.outputs.iter().zip(outputs).try_for_each(|(output, possible)| match possible {
        Err(cause) => screen.text(BAD, 0, &format!("{} has no answer: {cause}", output.field.name)),
        Ok(numbers) => {
            let aside = match &numbers[..] {
                [only] => only.to_fraction().filter(|fraction| fraction.len() < 40),
                several => Some(format!("{} possible values", grouped(several.len()))),
            };
            screen.say(&format!(
                "{} = {}{}",
                output.field.name,
                brief(output, possible),
                aside.map(|aside| format!(" ({aside})")).unwrap_or_default()
            ))
        }
    })
}

/// Says that `applies` left this many of the combinations out, if it left any.
pub(crate) fn not_applicable(calculator: &Calculator, count: u64) -> Option<String> {
    let (name, applies) = (&calculator.version.name, calculator.version.applies.as_ref()?.text());
    let which = match count {
        0 => return None,
        _ if count == calculator.count => "these inputs".to_owned(),
        _ => format!("{} of the {}", grouped(count), counted(calculator.count, "combination")),
    };
    Some(format!("{name} does not apply to {which}; it applies where {applies}."))
}

/// Takes answers as they are found, and writes them in one of the formats.
pub(crate) struct Writer<'a> {
    schema: &'a Schema,
    ranged: &'a [usize],
    /// Whether there are several versions to tell apart.
    names_versions: bool,
    version: String,
    form: Form<'a>,
    /// What a format for programs has no place for.
    warnings: Problems,
}

enum Form<'a> {
    Table { screen: Screen<'a>, rows: Vec<Vec<String>>, errors: Vec<String> },
    Csv(Sheet<'a>),
    Json { out: &'a mut dyn Write, is_first: bool },
}

impl<'a> Writer<'a> {
    pub fn new(
        format: super::view::Format,
        out: &'a mut dyn Write,
        color: bool,
        schema: &'a Schema,
        ranged: &'a [usize],
        names_versions: bool,
    ) -> io::Result<Self> {
        let form = match format {
            super::view::Format::Csv => Form::Csv(Sheet::new(
                out,
                schema.fields().map(|field| field.name.as_str()).chain(names_versions.then_some("version")),
            )?),
            super::view::Format::Json => {
                write!(out, "{{\"format\":{},\"results\":[", super::json::FORMAT)?;
                Form::Json { out, is_first: true }
            }
            _ => Form::Table { screen: Screen::new(out, color), rows: Vec::new(), errors: Vec::new() },
        };
        Ok(Self {
            schema,
            ranged,
            names_versions,
            version: String::new(),
            form,
            warnings: Problems::default(),
        })
    }

    pub fn begin(&mut self, version: &str) -> io::Result<()> {
        self.version = version.to_owned();
        match &mut self.form {
            Form::Table { screen, .. } if self.names_versions => screen.heading(version),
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
                    .chain(self.names_versions.then(|| text(&self.version))),
            ),
            Form::Json { out, is_first } => {
                let node = Node::object()
                    .with("version", &self.version)
                    .node("inputs", Node::cells(&named_inputs(self.schema, &answer.inputs)));
                write!(
                    out,
                    "{}\n{}",
                    if std::mem::take(is_first) { "" } else { "," },
                    crate::base::escape::script_json(&with_outputs(node, self.schema, &answer.outputs))
                )
            }
            Form::Table { screen, .. } if self.ranged.is_empty() => {
                one_reading(screen, self.schema, &answer.outputs)
            }
            Form::Table { rows, errors, .. } => {
                let outputs = self.schema.outputs.iter().zip(&answer.outputs);
                rows.push(
                    self.ranged
                        .iter()
                        .map(|input| answer.inputs[*input].brief())
                        .chain(outputs.map(|(output, possible)| brief(output, possible)))
                        .collect(),
                );
                for cause in answer
                    .outputs
                    .iter()
                    .filter_map(|possible| Some(format!("error: {}", possible.as_ref().err()?)))
                {
                    if errors.len() < CAUSES_SHOWN && !errors.contains(&cause) {
                        errors.push(cause);
                    }
                }
                if rows.len() == PAGE { self.flush() } else { Ok(()) }
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let Form::Table { screen, rows, errors } = &mut self.form else { return Ok(()) };
        if !rows.is_empty() {
            let fields = self
                .ranged
                .iter()
                .map(|input| &self.schema.inputs[*input])
                .chain(self.schema.outputs.iter().map(|output| &output.field));
            let mut grid =
                Grid::new(fields.map(|field| {
                    format!("{}{}", if field.kind.is_numeric() { ">" } else { "" }, field.name)
                }));
            rows.drain(..).for_each(|row| grid.row(row));
            screen.grid(grid)?;
        }
        errors.drain(..).try_for_each(|error| screen.text(DIM, 0, &error))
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
