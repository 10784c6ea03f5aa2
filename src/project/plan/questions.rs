//! `--where` and `--by`, which may use the steps of a formula.

use std::sync::Arc;

use super::{Breakdown, Purpose, Request, Subject};
use crate::versions::ReadyVersion;
use engine::base::problem::Problems;
use engine::base::source::Source;
use engine::formula::{Formula, Program};
use engine::grade::{Condition, Expression};
use engine::schema::Schema;

#[derive(Default)]
pub(super) struct Questions {
    pub condition: Option<Condition>,
    pub breakdown: Option<Breakdown>,
}

/// On the readings alone if it can be, and otherwise with the first formula that has its steps, current ones first.
fn compiled<T>(
    subject: &Subject,
    source: Arc<Source>,
    compile: fn(Formula, &Schema) -> Result<T, Problems>,
) -> Result<T, Problems> {
    let with = |formula: Formula| compile(formula.with_condition(source.clone())?, subject.schema());
    let alone = with(Formula::default());
    if alone.is_ok() {
        return alone;
    }
    let mut versions: Vec<&ReadyVersion> = subject.versions.iter().collect();
    versions.sort_by_key(|version| !version.current);
    let mut tries = versions
        .into_iter()
        .filter_map(ReadyVersion::compiled)
        .map(|own| with(Formula::clone(own.program.formula())));
    match tries.next() {
        Some(Err(first)) => tries.find(Result::is_ok).unwrap_or(Err(first)),
        first => first.unwrap_or(alone),
    }
}

impl Questions {
    pub fn new(subject: &Subject, request: &Request) -> Result<Self, Problems> {
        if request.purpose == Purpose::Calculating {
            return Ok(Self::default());
        }
        let breakdown = |text: &str| match subject.schema().input_called(text) {
            Some(input) => Ok(Breakdown::Input(input)),
            None => compiled(subject, Request::by_source(text), Expression::new)
                .map(|own| Breakdown::Expression(text.trim().to_owned(), Box::new(own))),
        };
        Ok(Self {
            condition: request
                .condition_source()
                .map(|source| compiled(subject, source, Condition::on_readings))
                .transpose()?,
            breakdown: request.by.as_deref().map(breakdown).transpose()?,
        })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let by = if let Some(Breakdown::Expression(_, expression)) = &self.breakdown {
            Some(&expression.0)
        } else {
            None
        };
        self.condition.iter().map(Condition::program).chain(by)
    }
}
