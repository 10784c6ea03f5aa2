//! What each running state carries beside its values: usually its chance.

use crate::formula::builtins::Law;
use crate::formula::lanes::{Limit, Offer};
use crate::formula::run::tapes::Spot;
use crate::number::{Chance, Number};

/// Why a run did not end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formula::run) enum Stop {
    Past(Limit),
    /// Exact chances have grown too long to be worth it.
    Inexact,
}

/// The result's lane, and the lanes of the left and right sides whose product is added to it.
pub(in crate::formula::run) type Term = (usize, usize, usize);

/// A weight for each lane.
pub(in crate::formula::run) trait Weights: Sized {
    fn certain(lanes: usize) -> Self;

    /// A lane for each of `Offer::choices` of each offer in turn.
    fn of_choices(offers: &[&Offer], law: Law, spot: Spot) -> Result<Self, Stop>;

    fn sums_of_products(
        left: &Self,
        right: &Self,
        lanes: usize,
        terms: impl Iterator<Item = Term>,
    ) -> Result<Self, Stop>;

    fn concat(parts: Vec<Self>) -> Result<Self, Stop>;

    /// Lanes whose keys differ are never merged.
    fn keys(&self) -> Option<Vec<u64>> {
        None
    }

    /// Stops at once if a product of so many weights like these would be stopped in the end.
    fn foresee_power(&self, _times: usize) -> Result<(), Stop> {
        Ok(())
    }
}

/// The chance of each of the offer's choices. Those of an `any` count as even.
pub(super) fn push_chances(offer: &Offer, chances: &mut Vec<Chance>) {
    match (offer, offer.binomial()) {
        (Offer::Tries { tries: 1, rate }, _) => {
            chances.extend([Chance::of(&(&Number::ONE - rate)), Chance::of(rate)])
        }
        (_, Some(binomial)) => {
            let choices = offer.choices();
            chances.extend(binomial.chances(choices.start, choices.end - choices.start));
        }
        (Offer::Weighted(items), _) => chances.extend(items.iter().map(|(_, chance)| Chance::of(chance))),
        _ => chances.resize(chances.len() + offer.count() as usize, Chance::new(1.0 / offer.count() as f64)),
    }
}

impl Weights for Vec<Chance> {
    fn certain(lanes: usize) -> Self {
        vec![Chance::CERTAIN; lanes]
    }

    fn of_choices(offers: &[&Offer], _: Law, _: Spot) -> Result<Self, Stop> {
        let mut chances = Vec::new();
        offers.iter().for_each(|offer| push_chances(offer, &mut chances));
        Ok(chances)
    }

    fn sums_of_products(
        left: &Self,
        right: &Self,
        lanes: usize,
        terms: impl Iterator<Item = Term>,
    ) -> Result<Self, Stop> {
        let mut sums = vec![Chance::NEVER; lanes];
        terms.for_each(|(lane, from_left, from_right)| sums[lane] += left[from_left] * right[from_right]);
        Ok(sums)
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        Ok(parts.concat())
    }
}
