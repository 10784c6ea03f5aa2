//! A snapshot line, parsed into its id, inputs and values.

use super::allowance;
use super::draws::Draws;
use super::quoting::unquote;
use super::reading_text::{NO_ID, NO_INPUTS, name_and_value};
use engine::grade::{ERROR_BITS, Grade, Target, miss_bits};
use engine::number::{Number, NumberModel};
use engine::schema::{Cell, DecimalMark, Field, FieldKind, NumberStyle, RawCell};

pub(super) const SKIPPED: &str = "skipped";
pub(super) const DISPUTED: &str = "disputed";
/// The outcome of a reading that this run left out. It is never written to a file.
pub(super) const LEFT_OUT: &str = "?";

/// What a version made of one value: the text after the `->` in a line.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// The prediction, its grade, and the other values that were possible.
    Predicted(Cell, Grade, Option<Box<Draws>>),
    /// The version had no answer.
    Error,
    /// The version does not apply to the reading.
    Skipped,
    Disputed,
    /// The command line left the reading out of this run.
    LeftOut,
}

impl Outcome {
    pub fn grade(&self) -> Grade {
        match self {
            Self::Predicted(_, grade, _) => *grade,
            Self::Error => Grade::Error,
            Self::Skipped | Self::Disputed => Grade::Skipped,
            Self::LeftOut => Grade::Unseen,
        }
    }

    pub fn predicted(&self) -> Option<&Cell> {
        if let Self::Predicted(value, ..) = self { Some(value) } else { None }
    }

    pub fn draws(&self) -> Option<&Draws> {
        if let Self::Predicted(.., draws) = self { draws.as_deref() } else { None }
    }

    /// The surprise of the value seen, in bits. Returns `None` if the value was not graded.
    pub fn surprise(&self, observed: &Cell) -> Option<f64> {
        match self {
            Self::Predicted(_, Grade::Exact, _) => {
                Some(self.draws().and_then(|draws| draws.bits).unwrap_or(0.0))
            }
            Self::Predicted(value, ..) => {
                Some(miss_bits(&Target::new(observed, NumberModel::Exact)?, value.code().as_ref()))
            }
            Self::Error => Some(ERROR_BITS),
            Self::Skipped | Self::Disputed | Self::LeftOut => None,
        }
    }

    /// How far the prediction is from the value seen. Returns `None` if there is no prediction.
    pub fn distance(&self, observed: &Cell) -> Option<Number> {
        let predicted = self.predicted()?.code()?;
        // A formula that works in floats may be exact even though the two numbers differ as they are written.
        if self.grade().is_exact() {
            return Some(Number::ZERO);
        }
        Some(Target::new(observed, NumberModel::Exact)?.difference(&predicted).abs())
    }

    /// Reads a text such as `451 lenient` or `skipped`.
    fn parse(text: &str) -> Option<Self> {
        let (text, draws) = Draws::split_off(text);
        let Some((value, grade_name)) = text.rsplit_once(' ') else {
            return match text {
                "error" => Some(Self::Error),
                SKIPPED => Some(Self::Skipped),
                DISPUTED => Some(Self::Disputed),
                LEFT_OUT => Some(Self::LeftOut),
                _ => None,
            };
        };
        let grades = [Grade::Exact, Grade::Lenient, Grade::Failed];
        let grade = grades.into_iter().find(|grade| grade.name() == grade_name)?;
        let draws = if draws.is_empty() { None } else { Some(Box::new(Draws::parse(draws)?)) };
        Some(Self::Predicted(parse_number_or_text(value)?, grade, draws))
    }
}

/// One output of a line, such as `damage 452 -> 451 lenient`.
#[derive(Clone, Debug)]
pub struct ParsedValue {
    pub name: String,
    pub observed: Cell,
    pub outcome: Outcome,
}

impl ParsedValue {
    fn parse(text: &str) -> Option<Self> {
        let (seen, outcome) = text.split_once(" -> ")?;
        let (name, observed) = seen.split_once(' ')?;
        Some(Self {
            name: name.to_owned(),
            observed: parse_observed(observed)?,
            outcome: Outcome::parse(outcome)?,
        })
    }
}

fn parse_number_or_text(text: &str) -> Option<Cell> {
    match text.parse() {
        Ok(number) => Some(Cell::Number(number)),
        Err(_) => Some(Cell::Text(unquote(text)?.into())),
    }
}

/// Unlike a prediction, a value seen may also be a range or a bound, such as `>=212`.
fn parse_observed(text: &str) -> Option<Cell> {
    if let Some(cell) = parse_number_or_text(text) {
        return Some(cell);
    }
    let style = NumberStyle { decimal: Some(DecimalMark::Point), ..NumberStyle::AUTHORED };
    let cell = Field::new("", FieldKind::Number).read_observed(&RawCell::text(text), style).ok()?;
    (cell != Cell::Blank).then_some(cell)
}

#[derive(Clone, Debug, Default)]
pub struct ParsedLine {
    pub id: Option<String>,
    /// The name and the value of each input, as they are written.
    pub inputs: Vec<(String, String)>,
    pub values: Vec<ParsedValue>,
}

impl ParsedLine {
    /// Takes the two parts of a line. Returns `None` if anything in them is malformed.
    pub(super) fn parse(reading: &str, values: &str) -> Option<Self> {
        let [id, inputs] = reading.split(" | ").collect::<Vec<_>>()[..] else { return None };
        if allowance::find(values).is_some_and(|text| allowance::parse(text).is_none()) {
            return None;
        }
        let id = if id == NO_ID { None } else { Some(unquote(id)?) };
        let values = allowance::strip(values).split("; ").map(ParsedValue::parse).collect::<Option<_>>()?;
        Some(Self { id, inputs: parse_inputs(inputs)?, values })
    }

    /// The worst grade among the values.
    pub fn grade(&self) -> Grade {
        self.values.iter().map(|value| value.outcome.grade()).max().unwrap_or_default()
    }

    pub fn value(&self, name: &str) -> Option<&ParsedValue> {
        self.values.iter().find(|value| value.name == name)
    }
}

fn parse_inputs(text: &str) -> Option<Vec<(String, String)>> {
    let mut inputs = Vec::new();
    for input in text.split("; ").filter(|input| *input != NO_INPUTS) {
        let (name, value) = name_and_value(input)?;
        inputs.push((name.to_owned(), value.to_owned()));
    }
    Some(inputs)
}
