//! Lays out the calculator's rows: the inputs, then the steps, and last the outputs.

use super::book::{Book, Content};
use super::inputs::InputCell;
use super::scalar::{NO_ANSWER, nesting};
use super::translator::{InputValues, Translator};
use super::xlsx;
use crate::source::{ExportSource, ExportedVersion, condition_of};
use crate::spellings::Spellings;
use engine::base::problem::{Problem, Problems};
use engine::formula::{Checked, NodeKind};
use engine::number::NumberModel;
use engine::schema::{Field, FieldKind};
use std::collections::{HashMap, HashSet};

const EXCEL_LONGEST_FORMULA: usize = 8192;
const EXCEL_DEEPEST_NESTING: usize = 64;

const ADVICE: &str = "Fill in the yellow cells. #VALUE! means that an input is wrong. #N/A means that one is missing, or that the formula has no answer.";

pub(crate) fn write_workbook(source: &ExportSource) -> Result<Vec<u8>, Problems> {
    refuse_floats(source)?;
    let mut layout =
        Layout { book: Book::default(), spellings: Spellings::of(source), inputs: InputValues::default() };
    for line in source.heading() {
        layout.book.add_heading(&line);
    }
    layout.book.add_heading("");
    layout.book.add_row("Inputs", Content::Heading, ADVICE.to_owned());
    let input_cells = layout.add_inputs(source);

    layout.book.add_heading("");
    layout.book.add_heading("Steps and results");
    let mut versions = Vec::new();
    for version in &source.versions {
        versions.push(layout.add_steps(version)?);
    }
    for output in &source.suite.schema().outputs {
        if let Some(formula) = output_formula(&versions, &output.field.name) {
            layout.add_output(&output.field, formula);
        }
    }
    for input in &input_cells {
        input.add_checked_cell(&mut layout.book, &mut layout.spellings, &layout.inputs);
    }

    refuse_what_excel_would(&layout.book)?;
    xlsx::to_bytes(&layout.book)
        .map_err(|error| Problem::new(format!("the sheet cannot be written: {error}")).into())
}

fn refuse_floats(source: &ExportSource) -> Result<(), Problem> {
    let Some(version) = source.versions.iter().find(|version| version.model() != NumberModel::Exact) else {
        return Ok(());
    };
    Err(Problem::new(format!("an export to a sheet cannot have `numbers {}`", version.model().name()))
        .at(version.place())
        .help("a spreadsheet would not round these numbers as the formula does, so export to Lua, Python or JavaScript"))
}

fn refuse_what_excel_would(book: &Book) -> Result<(), Problem> {
    let is_too_large =
        |formula: &String| formula.len() > EXCEL_LONGEST_FORMULA || nesting(formula) > EXCEL_DEEPEST_NESTING;
    if book.formulas().any(is_too_large) {
        let message = "an export to a sheet cannot have a cell whose formula has more than 8,192 characters, or more than 64 levels of brackets";
        return Err(Problem::new(message).help("split the longest step into several"));
    }
    Ok(())
}

/// The names of the inputs that the formulas read, and of those that their lookups take as keys.
fn inputs_read<'a>(source: &ExportSource<'a>) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for (tree, node) in source.nodes() {
        names.insert(match &node.kind {
            NodeKind::Input(input) => tree.input_name(*input),
            NodeKind::LookBack(name) => name.as_str(),
            NodeKind::Step(step) if tree.column_for_step(*step).is_some() => tree.definition_name(*step),
            _ => continue,
        });
    }
    // An input comes after its keys, so going backwards finds the keys of keys as well.
    let fields = &source.suite.schema().inputs;
    for field in source.inputs.iter().rev().map(|input| &fields[*input]) {
        if let Some(lookup) = &field.lookup
            && names.contains(field.name.as_str())
        {
            names.extend(lookup.by.iter().map(|key| fields[*key].name.as_str()));
        }
    }
    names
}

/// The formulas that one version comes to.
struct VersionFormulas<'a> {
    /// None where there is only one version.
    applies: Option<String>,
    /// The formula of each output that the version defines, by name.
    outputs: HashMap<&'a str, String>,
}

/// A formula for the output under the first version that applies. None if the versions do not define the output.
fn output_formula(versions: &[VersionFormulas], output: &str) -> Option<String> {
    let (first, later) = versions.split_first()?;
    let value = first.outputs.get(output)?;
    let Some(applies) = &first.applies else { return Some(value.clone()) };
    let otherwise = output_formula(later, output).unwrap_or_else(|| NO_ANSWER.to_owned());
    Some(format!("IF({applies},{value},{otherwise})"))
}

struct Layout {
    book: Book,
    spellings: Spellings,
    inputs: InputValues,
}

impl Layout {
    fn translator<'a>(&'a mut self, tree: &'a Checked, prefix: String) -> Translator<'a> {
        Translator::new(&mut self.book, &mut self.spellings, &self.inputs, tree, prefix)
    }

    fn add_inputs<'a>(&mut self, source: &ExportSource<'a>) -> Vec<InputCell<'a>> {
        let names_read = inputs_read(source);
        let mut cells = Vec::new();
        for (input, field) in source.fields() {
            if names_read.contains(field.name.as_str()) && !matches!(field.kind, FieldKind::List(_)) {
                let cell = InputCell::add_row(&mut self.book, field, source.lookup_table(input));
                self.inputs.insert(field.name.clone(), cell.value.clone());
                cells.push(cell);
            }
        }
        cells
    }

    /// Translates the version's outputs, which adds a row for each step that they need.
    fn add_steps<'a>(&mut self, version: &ExportedVersion<'a>) -> Result<VersionFormulas<'a>, Problems> {
        let mut applies = None;
        let mut prefix = String::new();
        if let Some(tree) = version.applies {
            let condition = self.translator(tree, String::new()).scalar(condition_of(tree))?;
            applies = Some(self.book.with_checks_applied(condition).text);
            prefix = format!("{} ", version.name);
        }
        let mut translator = self.translator(version.tree, prefix);
        let mut outputs = HashMap::new();
        for (name, node) in &version.outputs {
            let value = translator.scalar(node)?;
            outputs.insert(*name, translator.book.with_checks_applied(value).text);
        }
        Ok(VersionFormulas { applies, outputs })
    }

    /// An output that already has a row as a step gets no second one. That row is set in bold instead.
    fn add_output(&mut self, output: &Field, formula: String) {
        for row in &mut self.book.rows {
            if let Content::Step(step_formula) = &row.content
                && row.name == output.name
            {
                row.content = Content::Output(step_formula.clone());
                if let Some(label) = &output.label {
                    row.note = format!("{label}; {}", row.note);
                }
                return;
            }
        }
        self.book.add_row(&output.name, Content::Output(formula), output.label.clone().unwrap_or_default());
    }
}
