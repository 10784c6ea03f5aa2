//! The steps of a reading, as JSON.

use super::events::row_cells;
use crate::formats::json::{CellJson, JsonDocument, Object, OutputsJson, ReadingJson, is_false};
use engine::formula::{EventKind, Program};
use engine::schema::{Cell, Field};
use project::calculator::{Answer, Calculator, Possible};
use research::explain::Explanation;
use serde::Serialize;

/// What `explain` prints.
pub fn readings_to_json<'a>(
    explanations: impl IntoIterator<Item = &'a Explanation>,
) -> JsonDocument<'static> {
    JsonDocument::of_results(explanations.into_iter().map(ExplanationJson::new).collect())
}

/// What `calc --explain` prints. There is an answer for each explanation.
pub fn calculations_to_json(
    explanations: &[Explanation],
    answers: &[(&Calculator, Answer)],
) -> JsonDocument<'static> {
    let results = explanations.iter().zip(answers).map(|(explanation, (calculator, answer))| {
        ExplanationJson::new(explanation).with_outputs(&calculator.results(), &answer.outputs)
    });
    JsonDocument::of_results(results.collect())
}

#[derive(Serialize)]
struct ExplanationJson {
    version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<ReadingJson>,
    steps: Vec<EventJson>,
    #[serde(flatten)]
    outputs: Option<OutputsJson>,
}

impl ExplanationJson {
    fn new(explanation: &Explanation) -> Self {
        let mut steps = Vec::new();
        if let Some(traced) = &explanation.traced {
            for (index, event) in explanation.events.iter().enumerate() {
                steps.push(EventJson {
                    depth: event.depth,
                    first_difference: explanation.first_difference == Some(index),
                    ..EventJson::of_kind(traced.program(), &event.kind)
                });
            }
        }
        let reading = explanation.listed.as_ref().map(ReadingJson::new);
        Self { version: explanation.version.clone(), reading, steps, outputs: None }
    }

    fn with_outputs(self, fields: &[&Field], outputs: &[Possible]) -> Self {
        Self { outputs: Some(OutputsJson::new(fields, outputs)), ..self }
    }
}

/// Which of the optional keys an event has depends on its kind.
#[derive(Default, Serialize)]
struct EventJson {
    kind: &'static str,
    name: String,
    depth: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Object<CellJson>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<CellJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    first_difference: bool,
}

impl EventJson {
    fn of_kind(program: &Program, kind: &EventKind) -> Self {
        match kind {
            EventKind::Step { name, value } => Self::named("step", name).with_value(value),
            EventKind::Call { name, arguments, value, .. } => {
                let arguments =
                    arguments.iter().map(|(parameter, argument)| (parameter, value_or_null(argument)));
                Self { arguments: Some(arguments.collect()), ..Self::named("call", name) }.with_value(value)
            }
            EventKind::Rounding { name, before, after } => {
                Self { before: Some(value_or_null(before)), ..Self::named("rounding", name) }
                    .with_value(after)
            }
            EventKind::Row { table, row } => Self {
                cells: Some(CellJson::record(&row_cells(program, *table, *row))),
                ..Self::named("row", &program.tree.tables[*table].row_name(*row))
            },
            EventKind::Draw { span, value } => {
                Self::named("draw", &program.formula().snippet(*span)).with_value(value)
            }
            EventKind::Branch(span) => Self::named("branch", &program.formula().snippet(*span)),
        }
    }

    fn named(kind: &'static str, name: &str) -> Self {
        Self { kind, name: name.to_owned(), ..Self::default() }
    }

    fn with_value(self, value: &Result<Cell, String>) -> Self {
        Self { value: Some(value_or_null(value)), error: value.as_ref().err().cloned(), ..self }
    }
}

fn value_or_null(value: &Result<Cell, String>) -> CellJson {
    CellJson(value.clone().unwrap_or(Cell::Blank))
}
