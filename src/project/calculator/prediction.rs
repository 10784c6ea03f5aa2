//! The values that one output can take for one combination of inputs.

use engine::base::no_answer::NoAnswer;
use engine::base::problem::Problem;
use engine::formula::{DrawKind, Outcomes, locate_result};
use engine::number::Number;
use engine::odds::Distribution;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// The possible values, in rising order. Texts are held as codes, in the order in which they are written.
    pub values: Vec<Number>,
    /// The chance of each value. There are chances only if the output is random, and does not depend on an `any`.
    pub chances: Option<Vec<f64>>,
    /// If the output is text, the text that each value stands for.
    pub texts: Vec<Arc<str>>,
    /// Whether some extremely unlikely numbers of `successes` were left out.
    pub is_cut: bool,
    /// If the output is random and some draws have no answer: their total chance, and the first cause.
    pub unanswered: Option<(f64, NoAnswer)>,
}

/// This is an `Err` only if none of the draws has an answer.
pub type Possible = Result<Prediction, NoAnswer>;

impl Prediction {
    /// A prediction of these values, with no chances.
    pub fn of(values: Vec<Number>) -> Self {
        Self { values, ..Self::default() }
    }

    /// The index of this value in `values`.
    pub fn position(&self, value: &Number) -> Option<usize> {
        if self.texts.is_empty() {
            self.values.binary_search(value).ok()
        } else {
            self.values.iter().position(|code| code == value)
        }
    }

    /// Fills in `texts`, and puts the values in their order. `look_up` gives a code's sort key and its text.
    pub(super) fn fill_in_texts<K: Ord>(&mut self, look_up: impl Fn(&Number) -> Option<(K, Arc<str>)>) {
        let found: Vec<Option<(K, Arc<str>)>> = self.values.iter().map(look_up).collect();
        let mut order: Vec<usize> = (0..found.len()).collect();
        order.sort_by_key(|index| &found[*index]);
        self.values = order.iter().map(|index| self.values[*index].clone()).collect();
        if let Some(chances) = &mut self.chances {
            *chances = order.iter().map(|index| chances[*index]).collect();
        }
        let text_of =
            |index: &usize| found[*index].as_ref().map(|(_, text)| text.clone()).unwrap_or_default();
        self.texts = order.iter().map(text_of).collect();
    }

    /// Like `chances`, except that a single possible value always has the chance 1.
    pub fn odds(&self) -> Option<&[f64]> {
        if self.values.len() == 1 { Some(&[1.0]) } else { self.chances.as_deref() }
    }

    /// There is a mean only for a number that has chances, and an answer on every draw.
    pub fn mean(&self) -> Option<f64> {
        if !self.texts.is_empty() || self.unanswered.is_some() {
            return None;
        }
        let chances = self.chances.as_ref()?;
        Some(self.values.iter().zip(chances).map(|(value, chance)| value.to_f64() * chance).sum())
    }

    fn from_distribution(distribution: &mut Distribution, has_chances: bool) -> Possible {
        let answered_share = 1.0 - distribution.chance_of_error;
        let (values, chances): (Vec<_>, Vec<_>) =
            distribution.values().map(|(value, chance)| (value, chance * answered_share)).unzip();
        match distribution.error.take() {
            Some(cause) if values.is_empty() => Err(cause),
            _ if !has_chances => Ok(Self::of(values)),
            error => Ok(Self {
                chances: Some(chances),
                unanswered: error.map(|cause| (distribution.chance_of_error, cause)),
                ..Self::of(values)
            }),
        }
    }
}

/// Turns the outcomes that the engine gives for a batch into each row's predictions.
pub(super) struct PredictionCollector {
    /// For each result, the kinds of draw that it depends on.
    drawing: Vec<DrawKind>,
    /// For each row, a prediction for each result. A row that was not asked for has none.
    rows: Vec<Vec<Possible>>,
    /// The limit that the formula went over, if it did.
    limit_exceeded: Option<NoAnswer>,
}

impl PredictionCollector {
    pub fn new(row_count: usize, drawing: Vec<DrawKind>) -> Self {
        Self { drawing, rows: vec![Vec::new(); row_count], limit_exceeded: None }
    }

    /// Returns whether the engine should go on.
    pub fn add(&mut self, outcomes: Outcomes) -> bool {
        if let Err(limit) = self.try_add(&outcomes) {
            self.limit_exceeded = Some(limit);
            return false;
        }
        true
    }

    fn try_add(&mut self, outcomes: &Outcomes) -> Result<(), NoAnswer> {
        let parts = outcomes.parts.as_ref().map_err(|limit| NoAnswer::refusal(*limit))?;
        let mut distribution = Distribution::default();
        for (result, drawing) in self.drawing.iter().enumerate() {
            let Some((part, column)) = locate_result(parts, result) else { continue };
            if let Some(limit) = part.columns[column].refusal_among(0..part.weights.len()) {
                return Err(limit.clone());
            }
            for (reading, row) in outcomes.rows.iter().enumerate() {
                distribution.fill(&[(parts, reading)], result);
                let caveats = part.caveats[reading];
                let has_chances = drawing.random && !(drawing.any && caveats.has_any);
                let prediction = Prediction::from_distribution(&mut distribution, has_chances);
                self.rows[*row].push(
                    prediction
                        .map(|prediction| Prediction { is_cut: caveats.skips_unlikely_values, ..prediction }),
                );
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<Vec<Possible>>, Problem> {
        match self.limit_exceeded {
            Some(limit) => Err(Problem::new(format!("these inputs take the formula {limit}"))),
            None => Ok(self.rows),
        }
    }
}
