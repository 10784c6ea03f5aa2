//! A formula that is being worked on as text, and its grades, which always come from checking that text.

use super::fit::standing_alone;
use super::study::Study;
use engine::base::problem::Problems;
use engine::base::source::Source;
use engine::files::Fence;
use engine::formula::Formula;
use engine::formula::syntax::Span;
use engine::grade::{Compiled, Counts, Graded};
use engine::schema::{Field, Schema};
use project::plan::Subject;
use project::versions::{Engine, ReadyVersion};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Draft {
    pub text: String,
    /// The text of each file that it names.
    pub tables: Arc<HashMap<String, String>>,
    idle_inputs: Vec<Field>,
}

pub struct Marks {
    /// For each batch of the study.
    pub grades: Vec<Graded>,
    pub counts: Counts,
    /// In bits; none where nothing is drawn.
    pub surprise: Option<f64>,
}

impl Draft {
    /// Its tables are named after `stem`.
    pub fn of(compiled: &Compiled, stem: &str) -> Self {
        let (text, tables) = standing_alone(compiled, stem);
        let idle_inputs = compiled.program.formula().idle_inputs.clone();
        Self {
            text: text.trim_start_matches('\n').to_owned(),
            tables: Arc::new(tables.into_iter().collect()),
            idle_inputs,
        }
    }

    pub fn with_text(&self, text: String) -> Self {
        Self { text, ..self.clone() }
    }

    /// With new text at each of these spans, which must not overlap.
    pub fn spliced(&self, mut pieces: Vec<(Span, String)>) -> Self {
        let mut text = self.text.clone();
        pieces.sort();
        pieces.dedup_by_key(|(span, _)| *span);
        pieces.iter().rev().for_each(|(span, piece)| text.replace_range(span.range(), piece));
        self.with_text(text)
    }

    pub fn formula(&self) -> Result<Formula, Problems> {
        let formula =
            Formula::load(Source::new("the formula found", &self.text), &Fence::around_texts(&*self.tables))?;
        Ok(Formula { idle_inputs: self.idle_inputs.clone(), ..formula })
    }

    pub fn compiled(&self, schema: &Arc<Schema>) -> Result<Compiled, Problems> {
        let compiled = Compiled::new(&Arc::new(self.formula()?), schema, false)?;
        compiled.program.tree.require_no_more_than(schema)?;
        Ok(compiled)
    }

    pub fn marks(&self, subject: &Subject, study: &Study) -> Result<Marks, Problems> {
        let compiled = self.compiled(subject.schema())?;
        let (draws, mut counts) = (compiled.program.block.draws(), Counts::default());
        let version = ReadyVersion {
            applies: subject.versions.first().and_then(|version| version.applies.clone()),
            ..ReadyVersion::guest("found".into(), Engine::Formula(compiled))
        };
        let grades = study.grades(&version, subject.schema())?;
        grades.iter().for_each(|graded| counts.add(graded.counts()));
        Ok(Marks { surprise: draws.then(|| study.likelihood(subject, &grades).surprise), grades, counts })
    }
}

impl Marks {
    pub fn exact_share(&self) -> f64 {
        self.counts.exact as f64 / self.counts.graded().max(1) as f64
    }

    /// For each reading; NaN where there is no answer.
    pub fn predictions(&self, study: &Study, output: usize) -> Vec<f64> {
        let each = study.readings.iter().map(|(batch, row)| self.grades[*batch].predicted(output, *row));
        each.map(|own| own.and_then(Result::ok).map_or(f64::NAN, |number| number.to_f64())).collect()
    }

    pub fn graded_count(&self, output: usize) -> usize {
        self.grades.iter().map(|graded| Counts::of(&graded.grades[output]).graded() as usize).sum()
    }

    pub fn is_miss(&self, study: &Study, output: usize, reading: usize) -> bool {
        let (batch, row) = study.readings[reading];
        self.grades[batch].grades[output][row].is_miss()
    }
}
