//! The tables and kinds of line that a file holds, for the user to choose from.

use crate::setup::{ReadOptions, Setup};
use crate::workspace::Workspace;
use engine::base::problem::Problems;
use engine::base::wording::{counted, joined};
use project::contribute::open_set;
use readings::inspect::{InspectedLine, InspectedTable, Suggestion, inspect};
use readings::{Facts, LinePiece, Template};
use serde::Serialize;
use std::path::Path;
use tsify::Tsify;

#[derive(Default, Serialize, Tsify)]
pub struct Contents {
    choices: Vec<TableChoice>,
    /// For a log, a line that the chosen template matches.
    example: Vec<ExamplePiece>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TableChoice {
    label: String,
    /// The table's headings, or a line of this kind.
    detail: String,
    pub options: ReadOptions,
    pub output: Option<String>,
    /// Those of its columns, unless it is a grid or a kind of line.
    titles: Vec<String>,
    is_chosen: bool,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ExamplePiece {
    text: String,
    name: Option<String>,
    varies: bool,
    /// The template that pressing this piece gives.
    if_toggled: Option<String>,
}

impl Workspace {
    /// The choice that the user most likely wants comes first.
    pub(crate) fn contents(&self, setup: &Setup) -> Result<Contents, Problems> {
        let given = setup.options.facts()?;
        let facts = Facts { encoding: given.encoding, ..Facts::default() };
        let found = inspect(&open_set(&self.source_alone(setup), Path::new(&setup.name), &facts)?)?;

        let mut choices: Vec<TableChoice> = found.tables.iter().map(table_choice).collect();
        choices.extend(found.lines.iter().map(line_choice));
        if let Some(likeliest) = &found.next {
            let together = choice("Every table with the same columns".to_owned(), String::new(), likeliest);
            let position = choices.iter().position(|choice| choice.options == together.options);
            let first = position.map_or(together, |position| choices.remove(position));
            choices.insert(0, first);
        }
        for choice in &mut choices {
            choice.is_chosen = choice.options.picks_same_table_as(&setup.options);
        }
        let example = given.lines.first().and_then(|template| example_of(template, &found.lines));
        Ok(Contents { choices, example: example.unwrap_or_default() })
    }
}

impl Contents {
    pub fn likeliest(self) -> Option<TableChoice> {
        self.choices.into_iter().next()
    }
}

fn choice(label: String, detail: String, reading: &Suggestion) -> TableChoice {
    let options = ReadOptions::of(&reading.flags);
    TableChoice {
        label,
        detail,
        options,
        output: reading.output.clone(),
        titles: Vec::new(),
        is_chosen: false,
    }
}

fn table_choice(table: &InspectedTable) -> TableChoice {
    let range = table.range.map(|range| range.to_string());
    let place = table.sheet.iter().chain(&range).chain(&table.reading.flags.rows).cloned();
    let label = joined(place.chain([counted(table.row_count, "row")]), ", ");
    let titles: Vec<String> = table.columns.iter().map(|column| column.title.clone()).collect();
    let choice = choice(label, joined(&titles, ", "), &table.reading);
    if choice.options.across.is_some() { choice } else { TableChoice { titles, ..choice } }
}

fn line_choice(InspectedLine { kind, reading }: &InspectedLine) -> TableChoice {
    choice(counted(kind.count, "line"), kind.example.clone(), reading)
}

fn example_of(template: &Template, lines: &[InspectedLine]) -> Option<Vec<ExamplePiece>> {
    let own_kind = lines.iter().filter(|line| line.kind.template.text() == template.text());
    let pieces = own_kind.chain(lines).find_map(|line| template.pieces_of(&line.kind.example))?;
    let for_app = |LinePiece { text, name, varies, if_toggled }| ExamplePiece {
        text,
        name,
        varies,
        if_toggled: if_toggled.map(|template| template.text().to_owned()),
    };
    Some(pieces.into_iter().map(for_app).collect())
}
