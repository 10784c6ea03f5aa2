//! `mean` and `chance`: exact where the fraction fits a number, and otherwise in floating point.

use super::exact::Exact;
use super::loops::Nesting;
use super::runner::{Arguments, Runner};
use super::stages::Stages;
use super::table::States;
use super::weights::Stop;
use crate::formula::ir::Block;
use crate::formula::lanes::{Cause, Fault, Lanes, Limit};
use crate::formula::run::machine::{Mean, Rules};
use crate::number::{Chance, Model, Number, SIGNIFICANT_DIGITS, Undefined};
use num_bigint::BigInt;
use std::sync::Arc;

/// What a cut `successes` leaves out could matter to a chance of more bits than this, which is given as 0.
const BITS_WHEN_CUT: f64 = 150.0;

impl Rules {
    pub fn new(model: Model) -> Self {
        Self { model, mean_of, for_means: u64::MAX }
    }
}

fn mean_of(body: &Block, model: Model, origin: u32) -> Mean<'_> {
    let stages = Stages::new(body, &body.results);
    Box::new(move |captures, allowance| {
        let arguments: Arguments = captures.iter().map(|capture| Some(Arc::new(capture.clone()))).collect();
        let mut runner = Runner::new(Rules::new(model), allowance);
        let mut mean = exact_mean(&mut runner, &stages, &arguments, origin);
        if mean == Err(Stop::Inexact) {
            runner = Runner::new(Rules::new(model), allowance);
            mean = rough_mean(&mut runner, &stages, &arguments, origin);
        }
        match mean {
            Ok(mean) => (mean, runner.work),
            // Reported as more than was allowed, so that a caller which allowed little knows to allow more.
            Err(Stop::Past(limit @ Limit::OperationsOverDraws)) => {
                (Err(Fault::new(Cause::Past(limit), origin)), allowance + 1)
            }
            Err(Stop::Past(limit)) => (Err(Fault::new(Cause::Past(limit), origin)), runner.work),
            Err(Stop::Inexact) => unreachable!("floats are never too long"),
        }
    })
}

/// A mean has no answer if any draw has none.
fn values<W>(table: &States<W>, model: Model) -> Result<Vec<Number>, Fault> {
    let column: &Lanes = &table.columns[0];
    (0..column.len())
        .map(|lane| column.fault(lane).map_or_else(|| Ok(column.number(lane, model)), Err))
        .collect()
}

fn too_large(origin: u32) -> Fault {
    Fault::new(Cause::Undefined(Undefined::TooLarge), origin)
}

fn exact_mean(
    runner: &mut Runner,
    stages: &Stages,
    arguments: &Arguments,
    origin: u32,
) -> Result<Result<Number, Fault>, Stop> {
    let table = runner.run::<Exact>(stages, arguments, 1, Nesting::Inner)?.table;
    let values = match values(&table, runner.rules.model) {
        Ok(values) => values,
        Err(fault) => return Ok(Err(fault)),
    };
    // Whole values are summed apart, since every sum of fractions is reduced.
    let (mut of_wholes, mut of_fractions) = (BigInt::ZERO, Number::ZERO);
    for (lane, value) in values.iter().enumerate() {
        let weight = BigInt::from(table.weights.weight(lane));
        match value.to_i64() {
            Some(whole) => of_wholes += weight * whole,
            None if of_fractions.bits() > 3 * crate::base::limits::NUMBER_BITS => return Err(Stop::Inexact),
            None => of_fractions = &of_fractions + &(value * &weight.into()),
        }
    }
    let denominator = Number::from(BigInt::from(table.weights.denominator));
    let mean = (&of_fractions + &of_wholes.into()).divided_by(&denominator).unwrap_or(Number::ZERO);
    let rounded = || mean.significant(SIGNIFICANT_DIGITS).within_limit();
    Ok(mean.clone().within_limit().or_else(|_| rounded()).map_err(|_| too_large(origin)))
}

fn rough_mean(
    runner: &mut Runner,
    stages: &Stages,
    arguments: &Arguments,
    origin: u32,
) -> Result<Result<Number, Fault>, Stop> {
    let ended = runner.run::<Vec<Chance>>(stages, arguments, 1, Nesting::Inner)?;
    let values = match values(&ended.table, runner.rules.model) {
        Ok(values) => values,
        Err(fault) => return Ok(Err(fault)),
    };
    // A condition's mean is one chance, which may be too small for a double.
    if values.iter().all(|value| value.is_zero() || *value == Number::ONE) {
        let holding = values.iter().zip(&ended.table.weights).filter(|(value, _)| !value.is_zero());
        let chance = holding.fold(Chance::NEVER, |all, (_, chance)| all + *chance);
        let is_lost = ended.caveats[0].is_cut && chance.bits() > BITS_WHEN_CUT;
        return Ok(Ok(if is_lost {
            Number::ZERO
        } else {
            chance.to_number().unwrap_or(Number::ZERO).min(Number::ONE)
        }));
    }
    let terms =
        || values.iter().zip(&ended.table.weights).map(|(value, chance)| value.to_f64() * chance.to_f64());
    let (mean, size) = (terms().sum::<f64>(), terms().map(f64::abs).sum::<f64>());
    // Where terms cancel, what is left of their last digits is no result.
    let mean = if mean.abs() < size * 1e-12 { 0.0 } else { mean };
    Ok(Number::from_binary(mean).map(|mean| mean.significant(SIGNIFICANT_DIGITS)).ok_or(too_large(origin)))
}
