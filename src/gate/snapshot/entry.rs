//! A snapshot line, taken apart.

use super::allowance;
use super::draws::Draws;
use super::line::{UNCOVERED, unescaped};
use super::reading::{NO_ID, NO_INPUTS, name_and_value};
use engine::grade::{ERROR_BITS, Grade, Target, miss_bits};
use engine::number::{Model, Number};
use engine::schema::{Cell, Decimal, Field, Kind, Raw, Style};

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Predicted(Cell, Grade, Option<Box<Draws>>),
    Error,
    Skipped,
    Disputed,
    Uncovered,
}

impl Outcome {
    pub fn grade(&self) -> Grade {
        match self {
            Self::Predicted(_, grade, _) => *grade,
            Self::Error => Grade::Error,
            Self::Skipped | Self::Disputed => Grade::Skipped,
            Self::Uncovered => Grade::Unseen,
        }
    }

    pub fn predicted(&self) -> Option<&Cell> {
        if let Self::Predicted(value, ..) = self { Some(value) } else { None }
    }

    pub fn draws(&self) -> Option<&Draws> {
        if let Self::Predicted(.., draws) = self { draws.as_deref() } else { None }
    }

    /// None where the value was not graded.
    pub fn surprise(&self, observed: &Cell) -> Option<f64> {
        match self {
            Self::Predicted(_, Grade::Exact, draws) => {
                Some(draws.as_ref().and_then(|draws| draws.bits).unwrap_or(0.0))
            }
            Self::Predicted(value, ..) => {
                Some(miss_bits(&Target::new(observed, Model::Exact)?, value.code().as_ref()))
            }
            Self::Error => Some(ERROR_BITS),
            _ => None,
        }
    }

    /// The grade decides what is exact, since a float model may not tell the two numbers apart.
    pub fn distance(&self, observed: &Cell) -> Option<Number> {
        let predicted = &self.predicted()?.code()?;
        Some(if self.grade().is_exact() {
            Number::ZERO
        } else {
            Target::new(observed, Model::Exact)?.difference(predicted).abs()
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let (text, draws) = Draws::split(text);
        Some(match text.rsplit_once(' ') {
            Some((value, grade)) => Self::Predicted(
                plain_value(value)?,
                [Grade::Exact, Grade::Lenient, Grade::Failed].into_iter().find(|own| own.name() == grade)?,
                if draws.is_empty() { None } else { Some(Box::new(Draws::parse(draws)?)) },
            ),
            None => {
                [
                    ("error", Self::Error),
                    ("skipped", Self::Skipped),
                    ("disputed", Self::Disputed),
                    (UNCOVERED, Self::Uncovered),
                ]
                .into_iter()
                .find(|(word, _)| *word == text)?
                .1
            }
        })
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    pub name: String,
    pub observed: Cell,
    pub outcome: Outcome,
}

/// A number, or a text in quotes.
fn plain_value(written: &str) -> Option<Cell> {
    written.parse().ok().map(Cell::Number).or_else(|| Some(Cell::Text(unescaped(written)?.into())))
}

impl Value {
    fn parse(text: &str) -> Option<Self> {
        let (seen, outcome) = text.split_once(" -> ")?;
        let (name, observed) = seen.split_once(' ')?;
        let observed = match plain_value(observed) {
            Some(value) => value,
            None => {
                let style = Style { decimal: Some(Decimal::Point), ..Style::AUTHORED };
                Field::new("", Kind::Number).read_observed(&Raw::text(observed), style).ok()?
            }
        };
        if observed == Cell::Blank {
            return None;
        }
        Some(Self { name: name.to_owned(), observed, outcome: Outcome::parse(outcome)? })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub id: Option<String>,
    /// Name and value, as written.
    pub inputs: Vec<(String, String)>,
    pub values: Vec<Value>,
}

impl Entry {
    pub(super) fn parse(reading: &str, values: &str) -> Option<Self> {
        let [id, inputs] = reading.split(" | ").collect::<Vec<_>>()[..] else { return None };
        let (values, allowed) = allowance::split(values);
        if let Some(text) = allowed {
            allowance::parse(text)?;
        }
        let id = if id == NO_ID { None } else { Some(unescaped(id)?) };
        let input =
            |input: &str| name_and_value(input).map(|(name, value)| (name.to_owned(), value.to_owned()));
        let inputs =
            inputs.split("; ").filter(|input| *input != NO_INPUTS).map(input).collect::<Option<_>>()?;
        Some(Self { id, inputs, values: values.split("; ").map(Value::parse).collect::<Option<_>>()? })
    }

    pub fn grade(&self) -> Grade {
        self.values.iter().map(|value| value.outcome.grade()).max().unwrap_or_default()
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|value| value.name == name)
    }
}
