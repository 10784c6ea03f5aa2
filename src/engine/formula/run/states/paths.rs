//! Weights that say how a state came about.

use super::weights::{Stop, Term, Weights, push_chances};
use crate::base::seeded::fingerprint;
use crate::formula::builtins::Law;
use crate::formula::lanes::Offer;
use crate::formula::run::tapes::Spot;
use crate::number::Chance;
use std::rc::Rc;

/// The choices of one way to reach the state.
pub(in crate::formula::run) type Trail = Rc<[(Spot, u64)]>;

impl Weights for Vec<Trail> {
    fn certain(lanes: usize) -> Self {
        vec![Trail::default(); lanes]
    }

    fn of_choices(offers: &[&Offer], _: Law, spot: Spot) -> Result<Self, Stop> {
        let trail = |offer: &Offer, choice| {
            if offer.count() > 1 { [(spot, choice)].into() } else { Trail::default() }
        };
        Ok(offers.iter().flat_map(|offer| offer.choices().map(|choice| trail(offer, choice))).collect())
    }

    fn sums_of_products(
        left: &Self,
        right: &Self,
        lanes: usize,
        terms: impl Iterator<Item = Term>,
    ) -> Result<Self, Stop> {
        let mut firsts = vec![None; lanes];
        terms.for_each(|(lane, a, b)| _ = firsts[lane].get_or_insert((a, b)));
        Ok(firsts
            .into_iter()
            .flatten()
            .map(|(a, b)| left[a].iter().chain(&*right[b]).copied().collect())
            .collect())
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        Ok(parts.concat())
    }
}

/// How the dice fell, whatever each `any` chose: the random choices that were made, and their chance.
#[derive(Clone, Copy, Debug)]
pub struct Throw {
    /// A polynomial hash of the choices and their chances, so that two stretches of them can be joined.
    pub key: u64,
    scale: u64,
    pub chance: f64,
}

impl Throw {
    const NOTHING: Self = Self { key: 0, scale: 1, chance: 1.0 };

    fn of(choice: u64, chance: Chance) -> Self {
        let chance = chance.to_f64();
        Self { key: fingerprint([choice, chance.to_bits()]), scale: 0x9e37_79b9_7f4a_7c15, chance }
    }

    fn then(self, next: Self) -> Self {
        Self {
            key: self.key.wrapping_mul(next.scale).wrapping_add(next.key),
            scale: self.scale.wrapping_mul(next.scale),
            chance: self.chance * next.chance,
        }
    }
}

impl Weights for Vec<Throw> {
    fn certain(lanes: usize) -> Self {
        vec![Throw::NOTHING; lanes]
    }

    fn of_choices(offers: &[&Offer], law: Law, _: Spot) -> Result<Self, Stop> {
        let mut throws = Vec::new();
        for offer in offers {
            let mut chances = Vec::new();
            push_chances(offer, &mut chances);
            let is_thrown = law != Law::Any && offer.count() > 1;
            let throw = |(choice, chance)| if is_thrown { Throw::of(choice, chance) } else { Throw::NOTHING };
            throws.extend(offer.choices().zip(chances).map(throw));
        }
        Ok(throws)
    }

    fn sums_of_products(
        left: &Self,
        right: &Self,
        lanes: usize,
        terms: impl Iterator<Item = Term>,
    ) -> Result<Self, Stop> {
        let mut throws = Self::certain(lanes);
        terms.for_each(|(lane, a, b)| throws[lane] = left[a].then(right[b]));
        Ok(throws)
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        Ok(parts.concat())
    }

    fn keys(&self) -> Option<Vec<u64>> {
        Some(self.iter().map(|throw| throw.key).collect())
    }
}
