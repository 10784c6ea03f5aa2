//! What a combination must meet: `--where`, and each `--seen`.

use super::possible::{Possible, Prediction};
use super::queries::Query;
use crate::versions::ReadyVersion;
use engine::base::limits::{DRAWS, TOO_MANY_DRAWS, TOO_UNLIKELY};
use engine::base::names::trim;
use engine::base::no_answer::NoAnswer;
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::base::wording::{joined, quoted};
use engine::columns::Column;
use engine::formula::Formula;
use engine::formula::syntax::quoted_literal;
use engine::formula::{Program, Type};
use engine::grade::Condition;
use engine::grade::displayed_span;
use engine::number::Number;
use engine::schema::{Cell, Choices, Decimal, Field, Kind, Raw, Schema, Style, parse_flag};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    OnEveryDraw,
    OnSomeDraw,
}

#[derive(Clone)]
pub struct Demand {
    source: Arc<Source>,
    holds: Holds,
}

impl Demand {
    pub fn new(condition: &str, holds: Holds) -> Self {
        Self { source: Arc::new(Source::new("--where", condition)), holds }
    }

    /// `damage=134`, or `damage>=134`. The value is read as a cell of readings is.
    pub fn seen(word: &str, schema: &Schema) -> Result<Self, Problem> {
        let malformed = || {
            Problem::new(format!("--seen: {} is not name=value", quoted(word)))
                .help("write it as in damage=134")
        };
        let (name, value) = word.split_once('=').ok_or_else(malformed)?;
        let (name, value) =
            name.strip_suffix(['>', '<']).map_or((name, value), |bare| (bare, &word[bare.len()..]));
        let output = schema.outputs.iter().find(|output| output.field.answers_to(name));
        if value.contains(',') && !output.is_some_and(|output| output.field.kind.is_text()) {
            return Err(Problem::new(format!("--seen: {} has a comma", quoted(word)))
                .help("write one plain number, and repeat --seen for each try"));
        }
        let kind = if parse_flag(value).is_some() && !value.contains(['0', '1']) {
            Kind::Bool
        } else {
            Kind::Number
        };
        let field = output.map_or_else(|| Field::new(trim(name), kind), |output| output.field.clone());
        let style = Style { decimal: Some(Decimal::Point), ..Style::AUTHORED };
        let (name, seen) = (&field.name, field.read_observed(&Raw::text(value), style));
        let condition = match seen.map_err(|problem| problem.about(&format!("--seen {name}")))? {
            Cell::Number(flag) if field.kind == Kind::Bool => format!("{name} == {}", !flag.is_zero()),
            Cell::Number(number) => format!("{name} == {}", number.big()),
            Cell::Shown(shown) => {
                let [low, high] = displayed_span(&shown.value, &shown.step);
                format!("{name} >= {} and {name} <= {}", low.big(), high.big())
            }
            Cell::Text(text) => format!("{name} == {}", quoted_literal(&text)),
            Cell::Between(low, high) => {
                let ends = [(">=", low), ("<=", high)].into_iter();
                joined(ends.filter_map(|(sign, end)| Some(format!("{name} {sign} {}", end?.big()))), " and ")
            }
            _ => return Err(malformed()),
        };
        Ok(Self { source: Arc::new(Source::new("--seen", condition)), holds: Holds::OnSomeDraw })
    }
}

enum Judge {
    Inside(Box<Query>),
    /// On the inputs and outputs of a version that cannot be looked into.
    Outside(Box<Condition>),
}

/// A demand, made ready for one version.
pub(super) struct Requirement {
    judge: Judge,
    pub holds: Holds,
}

impl Requirement {
    pub fn new(demand: &Demand, version: &ReadyVersion, schema: &Schema) -> Result<Self, Problems> {
        let source = demand.source.clone();
        let judge = match version.compiled() {
            Some(compiled) => Judge::Inside(Box::new(Query::new(compiled, source, Some(Type::Bool))?)),
            None => {
                let condition = Condition::on_readings(Formula::default().with_condition(source)?, schema)?;
                if let Some(look_back) = condition.program().tree.look_backs.first() {
                    return Err(Problem::new(format!(
                        "`{}` needs a set of readings, and cannot be used here",
                        look_back.name
                    ))
                    .into());
                }
                Judge::Outside(Box::new(condition))
            }
        };
        Ok(Self { judge, holds: demand.holds })
    }

    /// None where it needs the version's outputs.
    pub fn program(&self) -> Option<&Program> {
        if let Judge::Inside(question) = &self.judge { Some(&question.program) } else { None }
    }

    /// Whether each of `rows` passes.
    pub fn verdicts(
        &self,
        (columns, count): (&[Column], usize),
        rows: &[usize],
        outputs: &[Vec<Possible>],
    ) -> Result<Vec<Result<bool, NoAnswer>>, Problem> {
        let truths: Vec<Possible> = match &self.judge {
            Judge::Inside(question) => {
                question.answers(columns, count, rows)?.into_iter().flatten().collect()
            }
            Judge::Outside(condition) => {
                rows.iter().map(|row| judge_outside(condition, columns, *row, &outputs[*row])).collect()
            }
        };
        Ok(truths.into_iter().map(|truths| self.verdict(&truths?)).collect())
    }

    fn verdict(&self, truths: &Prediction) -> Result<bool, NoAnswer> {
        // One draw settles it: one that holds where some must, or one that does not where all must.
        let settling = self.holds == Holds::OnSomeDraw;
        if truths.values.iter().any(|flag| flag.is_zero() != settling) {
            Ok(settling)
        } else if truths.is_cut {
            Err(NoAnswer::refusal(TOO_UNLIKELY))
        } else {
            Ok(!settling)
        }
    }
}

fn judge_outside(condition: &Condition, columns: &[Column], row: usize, outputs: &[Possible]) -> Possible {
    let inputs = columns.iter().map(|column| vec![column.get(row)]);
    let fields = &condition.program().schema().inputs[columns.len()..];
    let outputs = fields.iter().enumerate().map(|(index, field)| {
        let cell = |value: &Number| {
            if field.kind == Kind::Bool { Cell::Bool(!value.is_zero()) } else { Cell::Number(value.clone()) }
        };
        match outputs.get(index) {
            Some(Ok(prediction)) if field.kind.is_text() => {
                prediction.texts.iter().cloned().map(Cell::Text).collect()
            }
            Some(Ok(prediction)) => prediction.values.iter().map(cell).collect(),
            _ => vec![Cell::Blank],
        }
    });
    let choices: Vec<Choices> = inputs.chain(outputs).map(Choices::Listed).collect();
    let count =
        Some(Choices::combinations(&choices)).filter(|count| *count <= DRAWS).ok_or(TOO_MANY_DRAWS)?;
    let holds = condition.holds(&Column::combinations(&choices, 0..count), count as usize);
    let flags: Vec<Number> = holds.iter().flatten().map(|flag| i64::from(*flag).into()).collect();
    match &holds[0] {
        Err(cause) if flags.is_empty() => Err(cause.clone()),
        _ => Ok(Prediction::of(flags)),
    }
}
