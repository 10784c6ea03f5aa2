//! The calculator's rows: the inputs, the steps, and the outputs.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::book::{Book, Content};
use super::inputs::Typed;
use super::scalar::{Scalar, nesting};
use super::translator::{Translated, Translator};
use crate::source::{ExportSource, Part, condition_of};
use crate::spellings::Spellings;
use engine::base::problem::{Problem, Problems};
use engine::formula::{Checked, NodeKind};
use engine::number::Model;
use engine::schema::Kind;

/// Excel's limits.
const LONGEST_FORMULA: usize = 8192;
const DEEPEST_NESTING: usize = 64;
const ADVICE: &str = "Fill in the yellow cells. #VALUE! means that one is wrong, and #N/A that one is missing or that there is no answer.";

/// The names of the inputs that the formulas read, or that their lookups take as keys.
fn inputs_read<'a>(source: &ExportSource<'a>) -> HashSet<&'a str> {
    let name = |(tree, node): (&'a Checked, &'a engine::formula::Node)| match &node.kind {
        NodeKind::Input(input) => Some(tree.input_name(*input)),
        NodeKind::History(name) => Some(name.as_str()),
        NodeKind::Step(step) => tree.stand_in(*step).map(|_| tree.definition_name(*step)),
        _ => None,
    };
    let (mut read, inputs): (HashSet<&str>, _) =
        (source.nodes().filter_map(name).collect(), &source.subject.schema().inputs);
    for field in source.inputs.iter().rev().map(|input| &inputs[*input]) {
        if read.contains(field.name.as_str()) {
            read.extend(
                field.lookup.iter().flat_map(|lookup| &lookup.by).map(|key| inputs[*key].name.as_str()),
            );
        }
    }
    read
}

/// The formulas of one version.
struct VersionCells {
    /// Only where there are several versions.
    applies: Option<String>,
    /// Each with its name.
    outputs: Vec<(String, String)>,
}

struct Layout {
    book: Book,
    spellings: Spellings,
    inputs: FxHashMap<String, Scalar>,
}

impl Layout {
    fn translator<'a>(&'a mut self, tree: &'a Checked, prefix: String) -> Translator<'a> {
        let (variables, steps, replaced) = Default::default();
        Translator {
            book: &mut self.book,
            spellings: &mut self.spellings,
            tree,
            inputs: &self.inputs,
            prefix,
            variables,
            steps,
            replaced,
        }
    }

    /// Adds its steps.
    fn version(&mut self, part: &Part) -> Translated<VersionCells> {
        let prefix = if part.applies.is_some() { format!("{} ", part.name) } else { String::new() };
        let applies = part
            .applies
            .map(|tree| self.translator(tree, String::new()).scalar(condition_of(tree)))
            .transpose()?;
        let applies = applies.map(|own| self.book.sealed(own).text);
        let (mut translator, mut outputs) = (self.translator(part.tree, prefix), Vec::new());
        for (name, node) in &part.outputs {
            let value = translator.scalar(node)?;
            outputs.push(((*name).to_owned(), translator.book.sealed(value).text));
        }
        Ok(VersionCells { applies, outputs })
    }

    /// An output that is simply a step is that step's row, set in bold.
    fn output(&mut self, name: &str, formula: String, note: Option<String>) {
        for row in &mut self.book.rows {
            if let Content::Formula(own) = &row.content
                && row.name == name
            {
                row.content = Content::Output(own.clone());
                row.note = engine::base::wording::joined(note.iter().chain([&row.note]), "; ");
                return;
            }
        }
        self.book.push(name, Content::Output(formula), note.unwrap_or_default());
    }
}

pub fn workbook(source: &ExportSource) -> Result<Vec<u8>, Problems> {
    if let Some(part) = source.parts.iter().find(|part| part.tree.formula.model != Model::Exact) {
        let problem = Problem::new(format!(
            "an export to a sheet cannot have `numbers {}`",
            part.tree.formula.model.name()
        ));
        return Err(problem
            .at(part.tree.formula.parts[0].source.place(0))
            .help("spreadsheets round floats in ways of their own; export to Lua, Python or JavaScript")
            .into());
    }
    let mut layout =
        Layout { book: Book::default(), spellings: Spellings::of(source), inputs: FxHashMap::default() };
    for line in source.heading().into_iter().chain([String::new()]) {
        layout.book.push(&line, Content::Heading, String::new());
    }
    layout.book.push("Inputs", Content::Heading, ADVICE.to_owned());
    let (read, mut typed) = (inputs_read(source), Vec::new());
    for (input, field) in source
        .fields()
        .filter(|(_, field)| read.contains(field.name.as_str()) && !matches!(field.kind, Kind::List(_)))
    {
        let (own, scalar) = Typed::new(&mut layout.book, field, source.roster(input));
        layout.inputs.insert(field.name.clone(), scalar);
        typed.push(own);
    }
    for heading in ["", "Steps and results"] {
        layout.book.push(heading, Content::Heading, String::new());
    }
    let versions = source.parts.iter().map(|part| layout.version(part)).collect::<Translated<Vec<_>>>()?;
    for field in source.subject.schema().outputs.iter().map(|output| &output.field) {
        let under = |rest: Option<String>, VersionCells { applies, outputs }: &VersionCells| {
            let (_, own) = outputs.iter().find(|(name, _)| *name == field.name)?;
            Some(applies.as_ref().map_or(own.clone(), |applies| {
                format!("IF({applies},{own},{})", rest.as_deref().unwrap_or("NA()"))
            }))
        };
        if let Some(formula) = versions.iter().rfold(None, under) {
            layout.output(&field.name, formula, field.label.clone());
        }
    }
    for own in &typed {
        own.finish(&mut layout.book, &mut layout.spellings, &layout.inputs);
    }
    if layout
        .book
        .formulas()
        .any(|formula| formula.len() > LONGEST_FORMULA || nesting(formula) > DEEPEST_NESTING)
    {
        let message =
            "an export to a sheet cannot have a formula of more than 8,192 characters or 64 nested calls";
        return Err(Problem::new(message).help("split the longest step").into());
    }
    Ok(layout
        .book
        .to_bytes()
        .map_err(|error| Problem::new(format!("the sheet cannot be written: {error}")))?)
}
