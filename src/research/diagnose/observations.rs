//! What can be said of one reading: its inputs, and what the formula did for it.

use crate::coverage::{Feature, reached};
use crate::neighbours::Spot;
use engine::formula::{Event, EventKind, Program};
use engine::schema::{Cell, Schema};

/// Something that a reading has a value for, or that is simply true of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Input(String),
    /// Some item of a list, or with a name some item's field.
    Item {
        list: String,
        field: Option<String>,
    },
    Step(String),
    /// One input less another.
    Difference(String, String),
    Argument {
        function: String,
        parameter: String,
    },
    Reaches(Feature),
    /// This rounding is given a number that lies just between two whole ones.
    Tie(String),
}

/// The value is blank where the topic is simply true.
pub(super) type Observation = (Topic, Cell);

impl Topic {
    /// Of two conditions that explain as much, the one on the cheaper topic is shown.
    pub(super) fn price(&self) -> f64 {
        match self {
            Self::Input(_) | Self::Item { .. } => 0.0,
            Self::Reaches(Feature { owner: None, .. }) | Self::Tie(_) => 0.05,
            Self::Reaches(_) => 0.15,
            Self::Step(_) | Self::Argument { .. } => 0.4,
            Self::Difference(..) => 0.6,
        }
    }
}

pub(super) fn of_inputs(schema: &Schema, cells: &[Cell]) -> Vec<Observation> {
    let observation = |spot: Spot| {
        let name = schema.inputs[spot.input].name.clone();
        let topic = match spot.item {
            None => Topic::Input(name),
            Some((_, field)) => {
                Topic::Item { list: name, field: field.map(|_| spot.field(schema).name.clone()) }
            }
        };
        (topic, spot.get(cells).clone())
    };
    Spot::all(cells)
        .into_iter()
        .filter(|spot| !spot.get(cells).is_empty())
        .map(observation)
        .chain(differences(schema, cells))
        .collect()
}

fn differences(schema: &Schema, cells: &[Cell]) -> Vec<Observation> {
    /// The pairs of more inputs than this would find conditions by luck.
    const MOST_INPUTS: usize = 6;
    let numeric =
        schema.inputs.iter().zip(cells).filter(|(input, _)| input.kind.is_numeric()).take(MOST_INPUTS);
    let numbers: Vec<_> = numeric.filter_map(|(input, cell)| Some((&input.name, cell.number()?))).collect();
    let pairs = numbers
        .iter()
        .enumerate()
        .flat_map(|(index, first)| numbers[index + 1..].iter().map(move |second| (first, second)));
    pairs.map(|(a, b)| (Topic::Difference(a.0.clone(), b.0.clone()), Cell::Number(&a.1 - &b.1))).collect()
}

pub(super) fn of_events(program: &Program, events: &[Event]) -> Vec<Observation> {
    let parts =
        reached(events).into_iter().map(|part| (Topic::Reaches(Feature::of(part, program)), Cell::Blank));
    let mut all: Vec<Observation> = parts.collect();
    for event in events {
        match &event.kind {
            EventKind::Step { name, value: Ok(value) } if event.depth == 0 => {
                all.push((Topic::Step(name.clone()), value.clone()))
            }
            EventKind::Call { name, arguments, replaces: false, .. } => {
                for (parameter, value) in arguments {
                    if let Ok(value) = value {
                        all.push((
                            Topic::Argument { function: name.clone(), parameter: parameter.clone() },
                            value.clone(),
                        ));
                    }
                }
            }
            EventKind::Rounding { name, before: Ok(Cell::Number(before)), .. }
                if matches!(before.parts(), Some((_, 2))) =>
            {
                all.push((Topic::Tie(name.clone()), Cell::Blank));
            }
            _ => {}
        }
    }
    all.retain(|(_, value)| !matches!(value, Cell::List(_) | Cell::Record(_)));
    all
}
