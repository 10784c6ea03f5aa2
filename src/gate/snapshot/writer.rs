//! Writes a graded row as the two parts of a snapshot line.

use super::allowance;
use super::draws::Draws;
use super::parsed_line::{DISPUTED, LEFT_OUT};
use super::quoting::{push_quoted, push_quoted_value};
use super::reading_text::{NO_ID, NO_INPUTS, ReadingText, TALLY};
use engine::columns::Batch;
use engine::grade::{Aside, GradedBatch};
use engine::schema::{Cell, Field, FieldKind, Role, Schema};
use std::fmt::Write;

/// Guesses at the length of a line's parts, so that few strings have to grow.
const READING_BYTES: usize = 128;
const BYTES_PER_VALUE: usize = 40;

/// Writes the lines of one suite. Names are sorted, so that rearranging the config changes no snapshot.
pub struct LineWriter<'a> {
    schema: &'a Schema,
    /// The indexes of the inputs that a set can record.
    inputs: Vec<usize>,
    /// The indexes of the inputs that hold what `previous` and `since` found. They are written after the others, with
    /// their names in quotes.
    look_backs: Vec<usize>,
    outputs: Vec<usize>,
}

impl<'a> LineWriter<'a> {
    /// A writer that leaves out the look backs.
    pub fn new(schema: &'a Schema) -> Self {
        let inputs = sorted_inputs(schema, |input| !schema.inputs[input].role.is_derived());
        let mut outputs: Vec<usize> = (0..schema.outputs.len()).collect();
        outputs.sort_by_key(|output| &schema.outputs[*output].field.name);
        Self { schema, inputs, look_backs: Vec::new(), outputs }
    }

    /// A writer that also writes the look backs which a version reads. Returns `None` if the version reads none.
    pub fn with_look_backs(schema: &'a Schema, version_reads: impl Fn(usize) -> bool) -> Option<Self> {
        let look_backs = sorted_inputs(schema, |input| {
            schema.inputs[input].role == Role::LookBack && version_reads(input)
        });
        (!look_backs.is_empty()).then(|| Self { look_backs, ..Self::new(schema) })
    }

    /// What [`Line::content`](super::Line::content) will be for this row.
    pub(crate) fn content(&self, batch: &Batch, row: usize) -> String {
        ReadingText::split(&self.reading(batch, row)).content(&self.values(batch, row, None))
    }

    /// The reading part of the row's line: its id and its inputs.
    pub fn reading(&self, batch: &Batch, row: usize) -> String {
        let mut line = String::with_capacity(READING_BYTES);
        match &batch.remarks(row).id {
            Some(id) => push_quoted(&mut line, id),
            None => line.push_str(NO_ID),
        }
        line.push_str(" | ");
        let inputs_start = line.len();
        for &input in &self.inputs {
            let Some(cell) = batch.inputs()[input].as_in_file(row) else { continue };
            let field = &self.schema.inputs[input];
            push_separator(&mut line, inputs_start);
            line.extend([&field.name, "="]);
            push_input(&mut line, &cell, field);
        }
        for &input in &self.look_backs {
            let field = &self.schema.inputs[input];
            push_separator(&mut line, inputs_start);
            push_quoted(&mut line, &field.name);
            line.push('=');
            push_input(&mut line, &batch.inputs()[input].get(row), field);
        }
        if batch.times(row) != 1 {
            push_separator(&mut line, inputs_start);
            line.extend([TALLY, "=", &batch.times(row).to_string()]);
        }
        if line.len() == inputs_start {
            line.push_str(NO_INPUTS);
        }
        line
    }

    /// The values part of the row's line. `graded` is `None` for a batch that the run left out.
    pub fn values(&self, batch: &Batch, row: usize, graded: Option<&GradedBatch>) -> String {
        let mut line = String::with_capacity(BYTES_PER_VALUE * self.outputs.len());
        for &output in &self.outputs {
            let column = &batch.observed()[output];
            if column.is_blank(row) {
                continue;
            }
            let observed = column.get(row);
            push_separator(&mut line, 0);
            line.extend([&self.schema.outputs[output].field.name, " "]);
            push_value(&mut line, &observed);
            line.push_str(" -> ");
            match graded {
                Some(graded) if !graded.set_aside.is_left_out(row) => {
                    push_outcome(&mut line, batch, graded, output, row, &observed);
                }
                _ => line.push_str(LEFT_OUT),
            }
        }
        if let Some(allowed) = graded.and_then(|graded| graded.allowance(row)) {
            line.push_str(&allowance::format(&allowed));
        }
        line
    }
}

/// The indexes of the inputs that pass the test, sorted by name.
fn sorted_inputs(schema: &Schema, is_included: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut inputs: Vec<usize> = (0..schema.inputs.len()).filter(|input| is_included(*input)).collect();
    inputs.sort_by_key(|input| &schema.inputs[*input].name);
    inputs
}

/// Appends `; `, unless the list that begins at the byte `list_start` is still empty.
fn push_separator(line: &mut String, list_start: usize) {
    if line.len() > list_start {
        line.push_str("; ");
    }
}

/// Appends the text after the `->`.
fn push_outcome(
    line: &mut String,
    batch: &Batch,
    graded: &GradedBatch,
    output: usize,
    row: usize,
    observed: &Cell,
) {
    let grade = graded.grades[output][row];
    let Some(predicted) = graded.predicted_cell(batch, output, row) else {
        let is_disputed = graded.set_aside.0.get(&row) == Some(&Aside::Disputed);
        line.push_str(if is_disputed { DISPUTED } else { grade.name() });
        return;
    };
    push_value(line, &predicted);
    line.extend([" ", grade.name()]);
    if let Some(spread) = graded.spread(output, row) {
        let bits = grade.is_exact().then(|| graded.bits(batch, output, row));
        if let Some(draws) = Draws::new(spread, observed, bits, graded.claim(output, row)) {
            write!(line, "{draws}").unwrap_or_default();
        }
    }
}

/// Appends a value that was seen or predicted.
fn push_value(line: &mut String, value: &Cell) {
    match value {
        Cell::Text(text) => push_quoted_value(line, text),
        _ => write!(line, "{value}").unwrap_or_default(),
    }
}

fn push_input(line: &mut String, cell: &Cell, field: &Field) {
    match (cell, &field.kind) {
        (Cell::Text(text), _) => push_quoted(line, text),
        (Cell::List(items), FieldKind::List(item_field)) => {
            line.push('[');
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    line.push_str(", ");
                }
                push_input(line, item, item_field);
            }
            line.push(']');
        }
        (Cell::Record(members), FieldKind::Record(fields)) => push_record(line, members, fields),
        _ => write!(line, "{cell}").unwrap_or_default(),
    }
}

/// Members that have their default value are left out, so that declaring a new field changes no line.
fn push_record(line: &mut String, members: &[(String, Cell)], fields: &[Field]) {
    let mut written: Vec<_> = members
        .iter()
        .zip(fields)
        .filter(|((_, cell), field)| field.value_when_blank().as_ref() != Some(cell))
        .collect();
    written.sort_by_key(|((name, _), _)| name);
    line.push('{');
    for (index, ((name, cell), field)) in written.into_iter().enumerate() {
        if index > 0 {
            line.push(' ');
        }
        line.extend([name, ":"]);
        push_input(line, cell, field);
    }
    line.push('}');
}
