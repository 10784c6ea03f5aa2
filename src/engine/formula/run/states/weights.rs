//! What each running state carries beside its values. Usually that is its chance.

use crate::formula::builtins::Law;
use crate::formula::lanes::{DrawOptions, Limit};
use crate::formula::run::chooser::DrawSite;
use crate::number::{Chance, Number};

/// Why a run of stages did not reach its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formula::run) enum Stop {
    OverLimit(Limit),
    /// Exact chances have grown too long to be worth keeping.
    TooLongToBeExact,
}

/// One step of `Weights::sums_of_products`: `sums[sum] += left_weights[left] * right_weights[right]`.
#[derive(Clone, Copy)]
pub(in crate::formula::run) struct Product {
    pub sum: usize,
    pub left: usize,
    pub right: usize,
}

/// A weight for each lane. Weights multiply when a state meets an outcome, and add when states merge.
pub(in crate::formula::run) trait Weights: Sized {
    /// The weights of so many states that are each sure to happen.
    fn certain(lane_count: usize) -> Self;

    /// A lane for each of the `choices_to_try` of each of the options in turn.
    fn of_choices(options: &[&DrawOptions], law: Law, site: DrawSite) -> Result<Self, Stop>;

    fn sums_of_products(
        left: &Self,
        right: &Self,
        sum_count: usize,
        products: impl Iterator<Item = Product>,
    ) -> Result<Self, Stop>;

    fn concat(parts: Vec<Self>) -> Result<Self, Stop>;

    /// A key for each lane, if states whose keys differ must never be merged.
    fn merge_keys(&self) -> Option<Vec<u64>> {
        None
    }

    /// Stops at once if a product of so many weights like these would be stopped in the end.
    fn check_power(&self, _exponent: usize) -> Result<(), Stop> {
        Ok(())
    }
}

/// Adds the chance of each of the `choices_to_try`. Those of an `any` count as equally likely.
pub(super) fn push_chances(options: &DrawOptions, chances: &mut Vec<Chance>) {
    match (options, options.binomial()) {
        (DrawOptions::Successes { tries: 1, rate }, _) => {
            chances.extend([Chance::of(&(&Number::ONE - rate)), Chance::of(rate)]);
        }
        (_, Some(binomial)) => {
            let choices = options.choices_to_try();
            chances.extend(binomial.chances(choices.start, choices.end - choices.start));
        }
        (DrawOptions::Weighted(items), _) => {
            chances.extend(items.iter().map(|item| Chance::of(&item.chance)))
        }
        _ => {
            let count = options.count();
            chances.resize(chances.len() + count as usize, Chance::new(1.0 / count as f64));
        }
    }
}

impl Weights for Vec<Chance> {
    fn certain(lane_count: usize) -> Self {
        vec![Chance::CERTAIN; lane_count]
    }

    fn of_choices(options: &[&DrawOptions], _: Law, _: DrawSite) -> Result<Self, Stop> {
        let mut chances = Vec::new();
        for options in options {
            push_chances(options, &mut chances);
        }
        Ok(chances)
    }

    fn sums_of_products(
        left: &Self,
        right: &Self,
        sum_count: usize,
        products: impl Iterator<Item = Product>,
    ) -> Result<Self, Stop> {
        let mut sums = vec![Chance::NEVER; sum_count];
        // The products may come from nested iterators, which `for_each` goes through faster than a `for` does.
        products.for_each(|product| sums[product.sum] += left[product.left] * right[product.right]);
        Ok(sums)
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        Ok(parts.concat())
    }
}
