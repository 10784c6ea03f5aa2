//! What a version can predict for inputs that nobody has observed.

use crate::versions::{ReadyVersion, Recorder, Recording, Replay};
use engine::base::no_answer::NoAnswer;
use engine::base::problem::Problem;
use engine::columns::Column;
use engine::formula::{Drawing, Outcomes, Runs, locate};
use engine::number::Number;
use engine::odds::Distribution;
use engine::schema::Schema;
use readings::BatchKey;
use std::sync::Arc;

/// What one output can be.
#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// In rising order; texts in the order in which they are written.
    pub values: Vec<Number>,
    /// For each value; none unless it is random and owes nothing to an `any`.
    pub chances: Option<Vec<f64>>,
    /// Where the output is text, what each value stands for.
    pub texts: Vec<Arc<str>>,
    /// Whether absurdly unlikely numbers of `successes` were left out.
    pub is_cut: bool,
    /// Where it is random and some draws have no answer: their chance, and the first cause.
    pub unanswered: Option<(f64, NoAnswer)>,
}

impl Prediction {
    pub fn of(values: Vec<Number>) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn position(&self, value: &Number) -> Option<usize> {
        if self.texts.is_empty() {
            self.values.binary_search(value).ok()
        } else {
            self.values.iter().position(|own| own == value)
        }
    }

    /// Takes the values as the codes of texts. `find` gives each text, with a key to sort it by.
    pub(super) fn name_values<K: Ord>(&mut self, find: impl Fn(&Number) -> Option<(K, Arc<str>)>) {
        let mut found: Vec<_> = self.values.iter().map(find).zip(0..).collect();
        found.sort();
        self.values = found.iter().map(|(_, index): &(_, usize)| self.values[*index].clone()).collect();
        self.chances =
            self.chances.take().map(|chances| found.iter().map(|(_, index)| chances[*index]).collect());
        self.texts =
            found.into_iter().map(|(own, _)| own.map(|(_, text)| text).unwrap_or_default()).collect();
    }

    /// The chances, which for a lone value go without saying.
    pub fn odds(&self) -> Option<&[f64]> {
        if self.values.len() == 1 { Some(&[1.0]) } else { self.chances.as_deref() }
    }

    pub fn mean(&self) -> Option<f64> {
        if !self.texts.is_empty() || self.unanswered.is_some() {
            return None;
        }
        let chances = self.chances.as_ref()?;
        Some(self.values.iter().zip(chances).map(|(value, chance)| value.to_f64() * chance).sum())
    }
}

/// A draw that errs counts only if all do.
pub type Possible = Result<Prediction, NoAnswer>;

fn possible(distribution: &mut Distribution, has_odds: bool) -> Possible {
    let answered = 1.0 - distribution.unanswered;
    let (values, chances): (Vec<_>, _) =
        distribution.values().map(|(value, chance)| (value, chance * answered)).unzip();
    match distribution.error.take() {
        Some(error) if values.is_empty() => Err(error),
        _ if !has_odds => Ok(Prediction::of(values)),
        error => Ok(Prediction {
            chances: Some(chances),
            unanswered: error.map(|cause| (distribution.unanswered, cause)),
            ..Prediction::of(values)
        }),
    }
}

/// Gathers each row's predictions.
pub(super) struct Gather {
    /// For each result.
    drawing: Vec<Drawing>,
    /// By row, then result; a row that was not asked for has none.
    rows: Vec<Vec<Possible>>,
    refusal: Option<NoAnswer>,
}

impl Gather {
    pub fn new(rows: usize, drawing: Vec<Drawing>) -> Self {
        Self { drawing, rows: vec![Vec::new(); rows], refusal: None }
    }

    /// Returns whether more are wanted.
    pub fn take(&mut self, outcomes: Outcomes) -> bool {
        let parts = match &outcomes.parts {
            Ok(parts) => parts,
            Err(limit) => {
                self.refusal = Some(NoAnswer::refusal(*limit));
                return false;
            }
        };
        let mut distribution = Distribution::default();
        for (result, drawing) in self.drawing.iter().enumerate() {
            let Some((part, column)) = locate(parts, result) else { continue };
            if let Some(limit) = part.columns[column].refusal_among(0..part.weights.len()) {
                self.refusal = Some(limit.clone());
                return false;
            }
            for (reading, row) in outcomes.rows.iter().enumerate() {
                distribution.fill(&[(parts, reading)], result);
                let caveats = part.caveats[reading];
                let possible =
                    possible(&mut distribution, drawing.random && !(drawing.any && caveats.has_any));
                self.rows[*row]
                    .push(possible.map(|prediction| Prediction { is_cut: caveats.is_cut, ..prediction }));
            }
        }
        true
    }

    pub fn finish(self) -> Result<Vec<Vec<Possible>>, Problem> {
        match self.refusal {
            Some(limit) => Err(Problem::new(format!("these inputs take the formula {limit}"))),
            None => Ok(self.rows),
        }
    }
}

/// A version that has been asked about numbered batches of inputs.
pub struct Predictor<'a> {
    version: &'a ReadyVersion,
    schema: Arc<Schema>,
    recording: Option<Recording>,
}

/// The rows that the version's `applies` lets in.
pub fn applicable(version: &ReadyVersion, columns: &[Column], count: usize) -> Vec<usize> {
    let holds = version.applies.as_ref().map(|applies| applies.holds(columns, count));
    // Where it has no answer, as when no patch is given, the version is tried all the same.
    (0..count).filter(|row| holds.as_ref().is_none_or(|holds| holds[*row] != Ok(false))).collect()
}

impl<'a> Predictor<'a> {
    /// An outside version is given all the batches now; a formula needs none of them yet.
    pub fn new(
        version: &'a ReadyVersion,
        schema: &Arc<Schema>,
        batches: impl Iterator<Item = Result<(Vec<Column>, usize), Problem>>,
    ) -> Result<Self, Problem> {
        let Some(mut recorder) = Recorder::start(version, schema) else {
            return Ok(Self { version, schema: schema.clone(), recording: None });
        };
        for (number, batch) in batches.enumerate() {
            let (columns, count) = batch?;
            if !recorder.ask(BatchKey::numbered(number), &columns, &applicable(version, &columns, count)) {
                break;
            }
        }
        Ok(Self { version, schema: schema.clone(), recording: Some(recorder.finish()?) })
    }

    /// A formula is run only on `rows`; an outside version answers for all that it applies to.
    pub fn possible(
        &self,
        number: usize,
        columns: &[Column],
        count: usize,
        rows: &[usize],
    ) -> Result<Vec<Vec<Possible>>, Problem> {
        let (mut replay, rows) = match &self.recording {
            Some(recording) => {
                (recording.replay(BatchKey::numbered(number)), applicable(self.version, columns, count))
            }
            None => (Replay::default(), rows.to_vec()),
        };
        let drawing =
            |output| self.version.compiled().map(|compiled| compiled.drawing(output)).unwrap_or_default();
        let mut gather = Gather::new(count, (0..self.schema.outputs.len()).map(drawing).collect());
        let mut predictions = self.version.predictions(&mut replay);
        predictions.outcomes(columns, count, &rows, Runs::WrittenOut, &mut |outcomes| gather.take(outcomes));
        let (mut all, vocabulary) = (gather.finish()?, predictions.vocabulary(&self.schema, columns));
        for (possible, output) in all.iter_mut().flat_map(|row| row.iter_mut().zip(&self.schema.outputs)) {
            if let (Ok(prediction), true) = (possible, output.field.kind.is_text()) {
                prediction.name_values(|code| vocabulary.find(code));
            }
        }
        Ok(all)
    }

    /// By row, then output; a row that the version does not apply to has none.
    pub fn all_possible(
        &self,
        number: usize,
        columns: &[Column],
        count: usize,
    ) -> Result<Vec<Vec<Possible>>, Problem> {
        self.possible(number, columns, count, &applicable(self.version, columns, count))
    }
}
