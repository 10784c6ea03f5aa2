//! Two kinds of weight that record how a state came about.

use super::weights::{Product, Stop, Weights, push_chances};
use crate::base::seeded::fingerprint;
use crate::formula::builtins::Law;
use crate::formula::lanes::DrawOptions;
use crate::formula::run::chooser::{DrawSite, RecordedChoice};
use crate::number::Chance;
use std::rc::Rc;

/// The choices of one way to reach a state. When states merge, the first of their paths is kept.
pub(in crate::formula::run) type ChoicePath = Rc<[RecordedChoice]>;

impl Weights for Vec<ChoicePath> {
    fn certain(lane_count: usize) -> Self {
        vec![ChoicePath::default(); lane_count]
    }

    fn of_choices(options: &[&DrawOptions], _: Law, site: DrawSite) -> Result<Self, Stop> {
        let mut paths = Vec::new();
        for options in options {
            for choice in options.choices_to_try() {
                // A replay does not consult its tape where there is only one choice.
                let path = if options.count() > 1 {
                    [RecordedChoice { site, choice }].into()
                } else {
                    ChoicePath::default()
                };
                paths.push(path);
            }
        }
        Ok(paths)
    }

    fn sums_of_products(
        left: &Self,
        right: &Self,
        sum_count: usize,
        products: impl Iterator<Item = Product>,
    ) -> Result<Self, Stop> {
        let mut first_products = vec![None; sum_count];
        products.for_each(|product| {
            first_products[product.sum].get_or_insert(product);
        });
        let joined =
            |product: Product| left[product.left].iter().chain(&*right[product.right]).copied().collect();
        Ok(first_products.into_iter().flatten().map(joined).collect())
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        Ok(parts.concat())
    }
}

/// One way in which the dice can fall: the choices of all the random draws, whatever each `any` chose.
#[derive(Clone, Copy, Debug)]
pub struct Throw {
    /// A hash of the choices and their chances. It is a polynomial in `HASH_BASE`, so that the hashes of two
    /// stretches of choices can be joined.
    pub key: u64,
    /// `HASH_BASE` to the power of the number of choices.
    shift: u64,
    pub chance: f64,
}

impl Throw {
    const HASH_BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    const NO_CHOICES: Self = Self { key: 0, shift: 1, chance: 1.0 };

    fn of_one_choice(choice: u64, chance: Chance) -> Self {
        let chance = chance.to_f64();
        Self { key: fingerprint([choice, chance.to_bits()]), shift: Self::HASH_BASE, chance }
    }

    fn followed_by(self, next: Self) -> Self {
        Self {
            key: self.key.wrapping_mul(next.shift).wrapping_add(next.key),
            shift: self.shift.wrapping_mul(next.shift),
            chance: self.chance * next.chance,
        }
    }
}

impl Weights for Vec<Throw> {
    fn certain(lane_count: usize) -> Self {
        vec![Throw::NO_CHOICES; lane_count]
    }

    fn of_choices(options: &[&DrawOptions], law: Law, _: DrawSite) -> Result<Self, Stop> {
        let mut throws = Vec::new();
        for options in options {
            let mut chances = Vec::new();
            push_chances(options, &mut chances);
            let is_random = law != Law::Any && options.count() > 1;
            for (choice, chance) in options.choices_to_try().zip(chances) {
                throws.push(if is_random { Throw::of_one_choice(choice, chance) } else { Throw::NO_CHOICES });
            }
        }
        Ok(throws)
    }

    /// Only states with the same throw are merged, so nothing is ever added up.
    fn sums_of_products(
        left: &Self,
        right: &Self,
        sum_count: usize,
        products: impl Iterator<Item = Product>,
    ) -> Result<Self, Stop> {
        let mut throws = Self::certain(sum_count);
        products
            .for_each(|product| throws[product.sum] = left[product.left].followed_by(right[product.right]));
        Ok(throws)
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        Ok(parts.concat())
    }

    fn merge_keys(&self) -> Option<Vec<u64>> {
        Some(self.iter().map(|throw| throw.key).collect())
    }
}
