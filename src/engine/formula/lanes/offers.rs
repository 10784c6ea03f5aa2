//! What a draw can give in each lane. Its choices are numbered from 0, and each of them is possible.

use super::fault::{BadOdds, Cause, Fault};
use super::lists;
use super::register::{Lanes, at, width};
use crate::base::limits::DRAWS;
use crate::formula::builtins::Law;
use crate::number::{Binomial, Model, Number, Steps};
use std::ops::Range;

/// With more, the chance of one number of successes would lose its digits.
const TRIES: i64 = 1_000_000_000_000;
/// Whole numbers up to this size are the same in every model.
const PLAIN_WHOLE: u64 = 1 << 24;
/// Beyond this many standard deviations and this many successes more, chances are below 1e-60.
const LIKELY_DEVIATIONS: f64 = 17.0;
const LIKELY_MARGIN: f64 = 150.0;

#[derive(Clone, Debug)]
pub enum Offer {
    Wholes {
        first: i64,
        count: u64,
    },
    Steps(Box<Steps>),
    Items(Range<usize>),
    /// Items with their chances.
    Weighted(Vec<(usize, Number)>),
    /// From none to all of them succeed. The rate is neither 0 nor 1.
    Tries {
        tries: u64,
        rate: Number,
    },
    Nothing(Fault),
}

impl Offer {
    pub fn count(&self) -> u64 {
        match self {
            Self::Wholes { count, .. } => *count,
            Self::Steps(steps) => steps.count,
            Self::Items(items) => items.len() as u64,
            Self::Weighted(items) => items.len() as u64,
            Self::Tries { tries, .. } => tries + 1,
            Self::Nothing(_) => 1,
        }
    }

    pub fn binomial(&self) -> Option<Binomial> {
        let Self::Tries { tries, rate } = self else { return None };
        Some(Binomial { tries: *tries, rate: rate.to_f64().clamp(1e-300, 1_f64.next_down()) })
    }

    /// The choices to go through: all of them, or of very many tries those that are not absurdly unlikely.
    pub fn choices(&self) -> Range<u64> {
        if self.count() > DRAWS
            && let Some(binomial) = self.binomial()
        {
            let reach = LIKELY_DEVIATIONS * binomial.deviation() + LIKELY_MARGIN;
            return (binomial.mean() - reach) as u64..self.count().min((binomial.mean() + reach) as u64);
        }
        0..self.count()
    }

    /// For a run of whole numbers, its first and last.
    pub fn ends(&self) -> Option<[i64; 2]> {
        match *self {
            Self::Wholes { first, count } => Some([first, first + (count - 1) as i64]),
            Self::Tries { tries, .. } => Some([0, tries as i64]),
            _ => None,
        }
    }
}

/// One draw's offers: one for each lane, or one for them all.
pub struct Offers<'a> {
    pub law: Law,
    pub each: Vec<Offer>,
    source: &'a [&'a Lanes],
    model: Model,
    origin: u32,
}

impl<'a> Offers<'a> {
    pub fn new(law: Law, source: &'a [&'a Lanes], model: Model, origin: u32) -> Self {
        let mut offers = Self { law, each: Vec::new(), source, model, origin };
        let offer = |lane| match source.iter().find_map(|part| part.fault(lane)) {
            Some(fault) => Offer::Nothing(fault),
            None => offers.offer(lane).unwrap_or_else(Offer::Nothing),
        };
        offers.each = (0..width(source)).map(offer).collect();
        offers
    }

    pub fn get(&self, lane: usize) -> &Offer {
        at(&self.each, lane)
    }

    fn bad(&self, odds: BadOdds) -> Fault {
        Fault::new(Cause::BadOdds(odds), self.origin)
    }

    fn offer(&self, lane: usize) -> Result<Offer, Fault> {
        let offer = match (self.law, self.source) {
            (Law::Happens, [rate]) => self.tries(1, rate.number(lane, self.model))?,
            (Law::Successes, [tries, rate]) => {
                let tries =
                    tries.number(lane, self.model).to_i64().filter(|tries| (0..=TRIES).contains(tries));
                self.tries(tries.ok_or(self.bad(BadOdds::Tries))?, rate.number(lane, self.model))?
            }
            (_, [list]) => Offer::Items(list.span(lane)),
            (_, [list, weights]) => self.weighted(list.span(lane), weights, lane)?,
            (_, range) => self.range(range, lane)?,
        };
        if offer.count() == 0 { Err(Fault::new(Cause::EmptyList, self.origin)) } else { Ok(offer) }
    }

    fn tries(&self, tries: i64, rate: Number) -> Result<Offer, Fault> {
        if rate.is_negative() {
            Err(self.bad(BadOdds::ChanceBelowZero))
        } else if rate > Number::ONE {
            Err(self.bad(BadOdds::ChanceAboveOne))
        } else if rate.is_zero() || tries == 0 {
            Ok(Offer::Wholes { first: 0, count: 1 })
        } else if rate == Number::ONE {
            Ok(Offer::Wholes { first: tries, count: 1 })
        } else {
            Ok(Offer::Tries { tries: tries as u64, rate })
        }
    }

    fn weighted(&self, items: Range<usize>, weights: &Lanes, lane: usize) -> Result<Offer, Fault> {
        let span = weights.span(lane);
        if span.len() != items.len() {
            return Err(self.bad(BadOdds::Lengths { items: items.len() as u32, weights: span.len() as u32 }));
        }
        if let Some(fault) = span.clone().find_map(|weight| weights.items().fault(weight)) {
            return Err(fault);
        }
        let weights: Vec<Number> = span.map(|weight| weights.items().number(weight, self.model)).collect();
        if weights.iter().any(Number::is_negative) {
            return Err(self.bad(BadOdds::NegativeWeight));
        }
        let total = weights.iter().fold(Number::ZERO, |total, weight| &total + weight);
        if total.is_zero() && !weights.is_empty() {
            return Err(self.bad(BadOdds::NoWeight));
        }
        let possible = items.zip(weights).filter(|(_, weight)| !weight.is_zero());
        Ok(Offer::Weighted(
            possible.filter_map(|(item, weight)| Some((item, weight.divided_by(&total)?))).collect(),
        ))
    }

    fn range(&self, range: &[&Lanes], lane: usize) -> Result<Offer, Fault> {
        if let [Some(first), Some(last), Some(1)] = [0, 1, 2].map(|part| plain_whole(range[part], lane)) {
            return Ok(Offer::Wholes { first, count: (last - first + 1).max(0) as u64 });
        }
        Ok(Offer::Steps(Box::new(lists::steps(range, lane, self.model, self.origin)?)))
    }

    /// The value of each of these: a lane, and the number of a choice.
    pub fn values(&self, picks: &[(u32, u64)]) -> Lanes {
        let offers = || picks.iter().map(|(lane, choice)| (self.get(*lane as usize), *choice));
        let values = if matches!(self.law, Law::Any | Law::Random) && self.source.len() < 3 {
            let item = |(offer, choice): (&Offer, u64)| match offer {
                Offer::Items(items) => items.start as u32 + choice as u32,
                Offer::Weighted(items) => items[choice as usize].0 as u32,
                _ => 0,
            };
            self.source[0].items().gather(&offers().map(item).collect::<Vec<_>>())
        } else if self.each.iter().any(|offer| matches!(offer, Offer::Steps(_))) {
            let number = |(offer, choice): (&Offer, u64)| match offer {
                Offer::Steps(steps) => steps.nth(choice),
                _ => whole(offer, choice).into(),
            };
            Lanes::from_numbers(offers().map(number).collect(), self.model, self.origin)
        } else {
            let wholes = offers().map(|(offer, choice)| whole(offer, choice)).collect();
            // Conditions, and the numbers of the draws of hidden inputs, are codes in every model.
            let are_codes = self.law == Law::Happens || !self.source.iter().any(|part| part.is_float());
            if are_codes { Lanes::codes(wholes) } else { Lanes::from_fixed(wholes, 1, self.model) }
        };
        let fault = |offer: &Offer| if let Offer::Nothing(fault) = offer { Some(*fault) } else { None };
        if self.each.iter().all(|offer| fault(offer).is_none()) {
            return values;
        }
        values.failing(|pick| fault(self.get(picks[pick].0 as usize)))
    }
}

fn whole(offer: &Offer, choice: u64) -> i64 {
    offer.ends().map_or(0, |[first, _]| first + choice as i64)
}

fn plain_whole(lanes: &Lanes, lane: usize) -> Option<i64> {
    if let Some((numerators, denominator)) = lanes.numerators() {
        let numerator = *at(numerators, lane);
        return (denominator == 1 || numerator % denominator == 0).then(|| numerator / denominator);
    }
    let whole = lanes.number(lane, Model::F64).to_i64()?;
    (whole.unsigned_abs() <= PLAIN_WHOLE).then_some(whole)
}
