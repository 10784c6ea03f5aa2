//! What `calc` and `solve` print.

use super::csv::{Sheet, text};
use super::json::Node;
use super::terminal::{BAD, DIM, Grid, PLAIN, Screen};
use crate::base::wording::{counted, grouped, joined, listed};
use crate::number::Number;
use crate::research::calculator::{Answer, Region};
use crate::research::{Possible, runs};
use crate::schema::{Cell, Choices, Kind, Output, Schema};
use std::io::{self, Write};

/// A long table is aligned this many rows at a time, so that it need not be held whole.
const PAGE: usize = 1000;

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

/// `outputs`, and `errors` for those that are null.
pub(crate) fn with_outputs<'a>(node: Node<'a>, schema: &Schema, outputs: &[Possible]) -> Node<'a> {
    let named = || schema.output_names().map(String::from).zip(outputs);
    let errors: Vec<_> =
        named().filter_map(|(name, possible)| Some((name, Node::of(possible.as_ref().err()?)))).collect();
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
            let fraction = numbers
                .first()
                .filter(|_| numbers.len() == 1)
                .and_then(Number::to_fraction)
                .filter(|fraction| fraction.len() < 40);
            let aside = fraction
                .or((numbers.len() > 1).then(|| format!("{} possible values", grouped(numbers.len()))));
            screen.say(&format!(
                "{} = {}{}",
                output.field.name,
                brief(output, possible),
                aside.map(|aside| format!(" ({aside})")).unwrap_or_default()
            ))
        }
    })
}

/// Takes answers as they are found, and writes them in one of the formats.
pub(crate) struct Writer<'a> {
    schema: &'a Schema,
    ranged: &'a [usize],
    /// Whether there are several versions to tell apart.
    names_versions: bool,
    version: String,
    form: Form<'a>,
}

enum Form<'a> {
    Table { screen: Screen<'a>, rows: Vec<Vec<String>>, errors: Vec<String> },
    Csv(Box<Sheet<'a>>),
    Json { out: &'a mut dyn Write, is_first: bool },
}

impl<'a> Writer<'a> {
    pub fn new(
        format: super::Format,
        out: &'a mut dyn Write,
        color: bool,
        schema: &'a Schema,
        ranged: &'a [usize],
        names_versions: bool,
    ) -> io::Result<Self> {
        let form = match format {
            super::Format::Csv => Form::Csv(
                Sheet::new(
                    out,
                    schema
                        .fields()
                        .map(|field| field.name.as_str())
                        .chain(names_versions.then_some("version")),
                )?
                .into(),
            ),
            super::Format::Json => {
                write!(out, "{{\"format\":{},\"results\":[", super::json::FORMAT)?;
                Form::Json { out, is_first: true }
            }
            _ => Form::Table { screen: Screen::new(out, color), rows: Vec::new(), errors: Vec::new() },
        };
        Ok(Self { schema, ranged, names_versions, version: String::new(), form })
    }

    pub fn begin(&mut self, version: &str) -> io::Result<()> {
        self.flush()?;
        self.version = version.to_owned();
        match &mut self.form {
            Form::Table { screen, .. } if self.names_versions => screen.heading(version),
            _ => Ok(()),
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
                    errors.extend((errors.len() < 5 && !errors.contains(&cause)).then_some(cause));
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

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        match self.form {
            Form::Table { .. } => Ok(()),
            Form::Csv(sheet) => sheet.finish(),
            Form::Json { out, .. } => writeln!(out, "\n]}}"),
        }
    }
}

/// What `solve` found under one version.
pub(crate) struct Solution {
    pub version: String,
    pub regions: Vec<Region>,
    pub found: u64,
    pub tried: u64,
}

/// The ranged inputs, each with its name and choices.
pub(crate) type Ranges<'a> = &'a [(&'a str, Choices)];

fn stretch(choices: &Choices, (first, last): (u64, u64)) -> String {
    match choices {
        Choices::Steps(steps) if first < last => {
            let step =
                if steps.step == Number::ONE { String::new() } else { format!(" step {}", steps.step) };
            format!("{}..{}{step}", steps.nth(first), steps.nth(last))
        }
        _ => joined((first..=last).map(|index| choices.nth(index)), ", "),
    }
}

pub(crate) fn solutions(
    screen: &mut Screen,
    solutions: &[Solution],
    ranges: Ranges,
    limit: usize,
    on_some_draw: bool,
) -> io::Result<()> {
    for solution in solutions {
        if solutions.len() > 1 {
            screen.heading(&solution.version)?;
        }
        for region in solution.regions.iter().take(limit) {
            let part = |((name, choices), stretches): (&(&str, Choices), &Vec<(u64, u64)>)| {
                format!("{name} {}", joined(stretches.iter().map(|own| stretch(choices, *own)), ", "))
            };
            screen.text(PLAIN, 0, &joined(ranges.iter().zip(region).map(part), "  with  "))?;
        }
        if solution.regions.len() > limit {
            screen.text(
                DIM,
                0,
                &format!(
                    "… and {}; --format csv lists every combination",
                    counted(solution.regions.len() - limit, "more line")
                ),
            )?;
        }
        if solution.found == 0 {
            let hint = if on_some_draw {
                ""
            } else {
                " Where values are drawn, --possible asks for some draw in place of every one."
            };
            let tried = ranges
                .iter()
                .map(|(name, choices)| format!("{name} {}", stretch(choices, (0, choices.count() - 1))));
            screen
                .say(&format!("No solution: none of {} meets the condition.{hint}", listed(tried, "with")))?;
        }
    }
    Ok(())
}

pub(crate) fn solutions_json<'a>(solutions: &[Solution], ranges: Ranges) -> Node<'a> {
    let region = |region: &Region| {
        let part = |((name, choices), stretches): (&(&str, Choices), &Vec<(u64, u64)>)| {
            let ends = |(first, last): (u64, u64)| {
                Node::object()
                    .node("from", Node::Cell(choices.nth(first)))
                    .node("to", Node::Cell(choices.nth(last)))
            };
            let values = stretches
                .iter()
                .flat_map(|(first, last)| *first..=*last)
                .map(|index| Node::Cell(choices.nth(index)));
            (
                (*name).to_owned(),
                if matches!(choices, Choices::Steps(_)) {
                    Node::list(stretches.iter().copied(), ends)
                } else {
                    Node::List(values.collect())
                },
            )
        };
        Node::Object(ranges.iter().zip(region).map(part).collect())
    };
    let each = |own: &Solution| {
        Node::object()
            .with("version", &own.version)
            .with("tried", own.tried)
            .with("found", own.found)
            .node("solutions", Node::list(&own.regions, region))
    };
    Node::document().node("results", Node::list(solutions, each))
}
