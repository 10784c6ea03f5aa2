//! Works out `mean` and `chance`: exactly if the fraction is short enough, and otherwise in floating point.

use super::exact_weights::ExactWeights;
use super::runner::{Arguments, Level, StageRunner};
use super::stages::Stages;
use super::weights::Stop;
use crate::base::limits::MAX_NUMBER_BITS;
use crate::formula::ir::Block;
use crate::formula::lanes::{Cause, Fault, Lanes, Limit, OriginId};
use crate::formula::run::machine::{MeanFunction, MeanResult, Settings};
use crate::number::{Chance, Number, NumberModel, SIGNIFICANT_DIGITS, Undefined};
use num_bigint::BigInt;
use std::sync::Arc;

/// If some values of a `successes` were not tried, they could matter to a chance below 1 in 2 to this power. Such a
/// chance is given as 0.
const MOST_BITS_IF_VALUES_SKIPPED: f64 = 150.0;
/// An exact sum is given up once it is this long.
const MOST_BITS_OF_SUM: u64 = 3 * MAX_NUMBER_BITS;
/// A sum of floats that is smaller than this share of its terms' sizes is only their rounding errors.
const ROUNDING_NOISE: f64 = 1e-12;

/// The settings for a machine whose means are worked out here, with no limit on all of them together.
pub(in crate::formula::run) fn settings(model: NumberModel) -> Settings {
    Settings { model, prepare_mean, allowance_for_means: u64::MAX }
}

/// Why a mean has no value.
enum NoMean {
    Fault(Fault),
    Stopped(Stop),
}

impl From<Stop> for NoMean {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

fn prepare_mean(body: &Block, model: NumberModel, origin: OriginId) -> MeanFunction<'_> {
    let mean = Mean { stages: Stages::new(body, &body.results), model, origin };
    Box::new(move |captures, allowance| mean.work_out(captures, allowance))
}

struct Mean {
    stages: Stages,
    model: NumberModel,
    origin: OriginId,
}

impl Mean {
    fn work_out(&self, captures: &[Lanes], allowance: u64) -> MeanResult {
        let arguments: Arguments = captures.iter().map(|capture| Some(Arc::new(capture.clone()))).collect();
        let mut runner = StageRunner::new(settings(self.model), allowance);
        let mut mean = self.exactly(&mut runner, &arguments);
        if matches!(mean, Err(NoMean::Stopped(Stop::TooLongToBeExact))) {
            runner = StageRunner::new(settings(self.model), allowance);
            mean = self.with_floats(&mut runner, &arguments);
        }
        match mean {
            Ok(mean) => MeanResult { value: Ok(mean), work: runner.work },
            Err(NoMean::Fault(fault)) => MeanResult { value: Err(fault), work: runner.work },
            Err(NoMean::Stopped(Stop::OverLimit(limit))) => {
                // The work is given as more than was allowed, so that a caller which allowed little can allow more.
                let work = if limit == Limit::OperationsOverDraws { allowance + 1 } else { runner.work };
                MeanResult { value: Err(Fault::new(Cause::OverLimit(limit), self.origin)), work }
            }
            Err(NoMean::Stopped(Stop::TooLongToBeExact)) => unreachable!("floats are never too long"),
        }
    }

    /// The value of each outcome. A mean has no answer if any outcome has none.
    fn values(&self, column: &Lanes) -> Result<Vec<Number>, NoMean> {
        let in_lane = |lane| match column.fault(lane) {
            Some(fault) => Err(NoMean::Fault(fault)),
            None => Ok(column.number(lane, self.model)),
        };
        (0..column.len()).map(in_lane).collect()
    }

    fn too_large(&self) -> NoMean {
        NoMean::Fault(Fault::new(Cause::Undefined(Undefined::TooLarge), self.origin))
    }

    fn exactly(&self, runner: &mut StageRunner, arguments: &Arguments) -> Result<Number, NoMean> {
        let states = runner.run::<ExactWeights>(&self.stages, arguments, 1, Level::Body)?.states;
        // Whole values have a sum of their own, since every sum of fractions is reduced, which is slow.
        let mut sum_of_wholes = BigInt::ZERO;
        let mut sum_of_fractions = Number::ZERO;
        for (lane, value) in self.values(&states.columns[0])?.iter().enumerate() {
            let weight = BigInt::from(states.weights.weight(lane));
            match value.to_i64() {
                Some(whole) => sum_of_wholes += weight * whole,
                None if sum_of_fractions.bit_length() > MOST_BITS_OF_SUM => {
                    return Err(Stop::TooLongToBeExact.into());
                }
                None => sum_of_fractions = &sum_of_fractions + &(value * &weight.into()),
            }
        }
        let denominator = Number::from(BigInt::from(states.weights.denominator));
        let mean =
            (&sum_of_fractions + &sum_of_wholes.into()).divided_by(&denominator).unwrap_or(Number::ZERO);
        match mean.clone().within_limit() {
            Ok(mean) => Ok(mean),
            Err(_) => mean.significant(SIGNIFICANT_DIGITS).within_limit().map_err(|_| self.too_large()),
        }
    }

    fn with_floats(&self, runner: &mut StageRunner, arguments: &Arguments) -> Result<Number, NoMean> {
        let finished = runner.run::<Vec<Chance>>(&self.stages, arguments, 1, Level::Body)?;
        let values = self.values(&finished.states.columns[0])?;
        let outcomes = || values.iter().zip(&finished.states.weights);

        // A condition's mean is one chance. That is kept as a `Chance`, since it may be too small for a double.
        if values.iter().all(|value| value.is_zero() || *value == Number::ONE) {
            let holding = outcomes().filter(|(value, _)| !value.is_zero());
            let chance = holding.fold(Chance::NEVER, |sum, (_, chance)| sum + *chance);
            if finished.caveats[0].skips_unlikely_values && chance.bits() > MOST_BITS_IF_VALUES_SKIPPED {
                return Ok(Number::ZERO);
            }
            return Ok(chance.to_number().unwrap_or(Number::ZERO).min(Number::ONE));
        }
        let terms = || outcomes().map(|(value, chance)| value.to_f64() * chance.to_f64());
        let sum: f64 = terms().sum();
        let sum_of_sizes: f64 = terms().map(f64::abs).sum();
        let mean = if sum.abs() < sum_of_sizes * ROUNDING_NOISE { 0.0 } else { sum };
        let mean = Number::from_f64_exactly(mean).ok_or_else(|| self.too_large())?;
        Ok(mean.significant(SIGNIFICANT_DIGITS))
    }
}
