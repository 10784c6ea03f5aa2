//! The values that a draw can give in each lane. They are called its choices and are numbered from 0. Each of them
//! has a chance above 0.

use super::fault::{BadOdds, Cause, Fault, OriginId};
use super::lists;
use super::register::{EXACT_IN_EVERY_MODEL, Lanes, common_width, value_at};
use crate::base::limits::MAX_DRAWS;
use crate::formula::builtins::Law;
use crate::number::{Binomial, Number, NumberModel, Steps};
use std::ops::Range;

/// With more tries, the chance of one number of successes would lose its digits.
const MOST_TRIES: i64 = 1_000_000_000_000;
/// Beyond this many standard deviations from the mean, and `LIKELY_MARGIN` successes more, chances are below 1e-60.
const LIKELY_DEVIATIONS: f64 = 17.0;
const LIKELY_MARGIN: f64 = 150.0;
/// A rate that is not 0 must not become 0 as a double.
const LEAST_RATE: f64 = 1e-300;

/// What a draw can give in one lane.
#[derive(Clone, Debug)]
pub enum DrawOptions {
    /// Consecutive whole numbers, all equally likely.
    Wholes {
        first: i64,
        count: u64,
    },
    /// The numbers of any other range, all equally likely.
    Steps(Box<Steps>),
    /// These items of the list that is drawn from, all equally likely.
    Items(Range<usize>),
    Weighted(Vec<WeightedItem>),
    /// Any number of successes, from none of the tries to all of them. The rate is neither 0 nor 1.
    Successes {
        tries: u64,
        rate: Number,
    },
    /// The draw cannot be made. Its one choice gives this fault.
    Failed(Fault),
}

#[derive(Clone, Debug)]
pub struct WeightedItem {
    /// A position among the items of the list that is drawn from.
    pub item: usize,
    pub chance: Number,
}

impl DrawOptions {
    /// How many choices there are.
    pub fn count(&self) -> u64 {
        match self {
            Self::Wholes { count, .. } => *count,
            Self::Steps(steps) => steps.count,
            Self::Items(items) => items.len() as u64,
            Self::Weighted(items) => items.len() as u64,
            Self::Successes { tries, .. } => tries + 1,
            Self::Failed(_) => 1,
        }
    }

    pub fn binomial(&self) -> Option<Binomial> {
        let Self::Successes { tries, rate } = self else { return None };
        Some(Binomial { tries: *tries, rate: rate.to_f64().clamp(LEAST_RATE, 1_f64.next_down()) })
    }

    /// The choices to go through. These are all of them, unless there are so many tries that the absurdly unlikely
    /// numbers of successes must be left out.
    pub fn choices_to_try(&self) -> Range<u64> {
        if self.count() > MAX_DRAWS
            && let Some(binomial) = self.binomial()
        {
            let distance = LIKELY_DEVIATIONS * binomial.deviation() + LIKELY_MARGIN;
            let start = (binomial.mean() - distance) as u64;
            let end = (binomial.mean() + distance) as u64;
            return start..end.min(self.count());
        }
        0..self.count()
    }

    /// The first and the last value, if the values are consecutive whole numbers.
    pub fn first_and_last(&self) -> Option<[i64; 2]> {
        match *self {
            Self::Wholes { first, count } => Some([first, first + (count - 1) as i64]),
            Self::Successes { tries, .. } => Some([0, tries as i64]),
            _ => None,
        }
    }

    pub fn fault(&self) -> Option<Fault> {
        if let Self::Failed(fault) = self { Some(*fault) } else { None }
    }

    /// The value of a choice among consecutive whole numbers. A failed draw gives 0.
    fn whole_at(&self, choice: u64) -> i64 {
        self.first_and_last().map_or(0, |[first, _]| first + choice as i64)
    }

    fn number_at(&self, choice: u64) -> Number {
        match self {
            Self::Steps(steps) => steps.nth(choice),
            _ => self.whole_at(choice).into(),
        }
    }

    /// The position of a choice among a list's items. A failed draw gives 0.
    fn item_at(&self, choice: u64) -> u32 {
        match self {
            Self::Items(items) => items.start as u32 + choice as u32,
            Self::Weighted(items) => items[choice as usize].item as u32,
            _ => 0,
        }
    }
}

/// One choice among the options of one lane.
#[derive(Clone, Copy)]
pub struct Pick {
    pub lane: u32,
    pub choice: u64,
}

/// What one draw can give in every lane.
pub struct LaneOptions<'a> {
    pub law: Law,
    /// The options of each lane, or one entry for them all.
    pub by_lane: Vec<DrawOptions>,
    arguments: &'a [&'a Lanes],
    model: NumberModel,
    origin: OriginId,
}

impl<'a> LaneOptions<'a> {
    /// `arguments` are those of the draw, without its guard.
    pub fn new(law: Law, arguments: &'a [&'a Lanes], model: NumberModel, origin: OriginId) -> Self {
        let mut options = Self { law, by_lane: Vec::new(), arguments, model, origin };
        let in_lane = |lane| options.work_out(lane).unwrap_or_else(DrawOptions::Failed);
        options.by_lane = (0..common_width(arguments)).map(in_lane).collect();
        options
    }

    pub fn get(&self, lane: usize) -> &DrawOptions {
        value_at(&self.by_lane, lane)
    }

    fn bad_odds(&self, bad_odds: BadOdds) -> Fault {
        Fault::new(Cause::BadOdds(bad_odds), self.origin)
    }

    fn work_out(&self, lane: usize) -> Result<DrawOptions, Fault> {
        if let Some(fault) = self.arguments.iter().find_map(|argument| argument.fault(lane)) {
            return Err(fault);
        }
        let options = match (self.law, self.arguments) {
            (Law::Happens, [rate]) => self.successes(1, rate.number(lane, self.model))?,
            (Law::Successes, [tries, rate]) => match tries.number(lane, self.model).to_i64() {
                Some(tries @ 0..=MOST_TRIES) => self.successes(tries, rate.number(lane, self.model))?,
                _ => return Err(self.bad_odds(BadOdds::BadNumberOfTries)),
            },
            (_, [list]) => DrawOptions::Items(list.item_range(lane)),
            (_, [list, weights]) => self.weighted(list.item_range(lane), weights, lane)?,
            (_, range) => self.range(range, lane)?,
        };
        if options.count() == 0 { Err(Fault::new(Cause::EmptyList, self.origin)) } else { Ok(options) }
    }

    fn successes(&self, tries: i64, rate: Number) -> Result<DrawOptions, Fault> {
        if rate.is_negative() {
            Err(self.bad_odds(BadOdds::ChanceBelowZero))
        } else if rate > Number::ONE {
            Err(self.bad_odds(BadOdds::ChanceAboveOne))
        } else if rate.is_zero() || tries == 0 {
            Ok(DrawOptions::Wholes { first: 0, count: 1 })
        } else if rate == Number::ONE {
            Ok(DrawOptions::Wholes { first: tries, count: 1 })
        } else {
            Ok(DrawOptions::Successes { tries: tries as u64, rate })
        }
    }

    fn weighted(&self, items: Range<usize>, weight_lists: &Lanes, lane: usize) -> Result<DrawOptions, Fault> {
        let positions = weight_lists.item_range(lane);
        if positions.len() != items.len() {
            let lengths =
                BadOdds::LengthsDiffer { items: items.len() as u32, weights: positions.len() as u32 };
            return Err(self.bad_odds(lengths));
        }
        if let Some(fault) = lists::first_item_fault(weight_lists, lane) {
            return Err(fault);
        }
        let weights: Vec<Number> =
            positions.map(|position| weight_lists.items().number(position, self.model)).collect();
        if weights.iter().any(Number::is_negative) {
            return Err(self.bad_odds(BadOdds::NegativeWeight));
        }
        let total = weights.iter().fold(Number::ZERO, |total, weight| &total + weight);
        if total.is_zero() && !weights.is_empty() {
            return Err(self.bad_odds(BadOdds::AllWeightsZero));
        }
        let mut possible_items = Vec::new();
        for (item, weight) in items.zip(weights) {
            if !weight.is_zero()
                && let Some(chance) = weight.divided_by(&total)
            {
                possible_items.push(WeightedItem { item, chance });
            }
        }
        Ok(DrawOptions::Weighted(possible_items))
    }

    fn range(&self, range: &[&Lanes], lane: usize) -> Result<DrawOptions, Fault> {
        let [low, high, step] = std::array::from_fn(|part| machine_integer(range[part], lane));
        if let (Some(first), Some(last), Some(1)) = (low, high, step) {
            return Ok(DrawOptions::Wholes { first, count: (last - first + 1).max(0) as u64 });
        }
        Ok(DrawOptions::Steps(Box::new(lists::range_in_lane(range, lane, self.model, self.origin)?)))
    }

    fn draws_from_list(&self) -> bool {
        // A range is three arguments.
        matches!(self.law, Law::Any | Law::Random) && matches!(self.arguments, [_] | [_, _])
    }

    /// A register with the value of each pick.
    pub fn values(&self, picks: &[Pick]) -> Lanes {
        let options_of = |pick: &Pick| self.get(pick.lane as usize);
        let values = if self.draws_from_list() {
            let items: Vec<u32> = picks.iter().map(|pick| options_of(pick).item_at(pick.choice)).collect();
            self.arguments[0].items().gather(&items)
        } else if self.by_lane.iter().any(|options| matches!(options, DrawOptions::Steps(_))) {
            let numbers = picks.iter().map(|pick| options_of(pick).number_at(pick.choice)).collect();
            Lanes::from_numbers(numbers, self.model, self.origin)
        } else {
            let wholes = picks.iter().map(|pick| options_of(pick).whole_at(pick.choice)).collect();
            // A condition is a code in every model. So is a number drawn from a range of codes, as the index of a
            // draw of the hidden inputs is.
            let are_codes =
                self.law == Law::Happens || !self.arguments.iter().any(|argument| argument.is_float());
            if are_codes { Lanes::codes(wholes) } else { Lanes::from_fixed(wholes, 1, self.model) }
        };
        if self.by_lane.iter().all(|options| options.fault().is_none()) {
            return values;
        }
        values.with_faults(|position| options_of(&picks[position]).fault())
    }
}

/// The lane's value, if it is a whole number from which the model can count in ones without rounding.
fn machine_integer(lanes: &Lanes, lane: usize) -> Option<i64> {
    if let Some((numerators, denominator)) = lanes.numerators() {
        let numerator = *value_at(numerators, lane);
        return (denominator == 1 || numerator % denominator == 0).then(|| numerator / denominator);
    }
    let whole = lanes.number(lane, NumberModel::F64).to_i64()?;
    (whole.unsigned_abs() <= EXACT_IN_EVERY_MODEL).then_some(whole)
}
