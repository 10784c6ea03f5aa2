//! Exact chances, as whole-number weights over one denominator.

use super::weights::{Product, Stop, Weights};
use crate::base::limits::MAX_NUMBER_BITS;
use crate::formula::builtins::Law;
use crate::formula::lanes::{DrawOptions, WeightedItem};
use crate::formula::run::chooser::DrawSite;
use crate::number::Number;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

/// A denominator may be somewhat longer than a number may, since the final fraction may still cancel.
const MOST_BITS: u64 = MAX_NUMBER_BITS + 256;

/// Each weight is a row of 64-bit digits, called limbs. The weights lie end to end in one vector, so that adding a
/// product to one of them allocates nothing.
pub(super) struct ExactWeights {
    /// Within a weight, the least significant limb comes first.
    limbs: Vec<u64>,
    /// This is enough for the denominator, and no weight is above that.
    limbs_per_weight: usize,
    pub denominator: BigUint,
}

/// A chance in lowest terms.
struct Fraction {
    numerator: BigUint,
    denominator: BigUint,
}

impl Fraction {
    fn of(chance: &Number) -> Self {
        let chance = chance.to_big();
        Self {
            numerator: chance.numer().magnitude().clone(),
            denominator: chance.denom().magnitude().clone(),
        }
    }
}

impl ExactWeights {
    fn zeros(lane_count: usize, denominator: BigUint) -> Result<Self, Stop> {
        if denominator.bits() > MOST_BITS {
            return Err(Stop::TooLongToBeExact);
        }
        let limbs_per_weight = denominator.bits().div_ceil(u64::from(u64::BITS)) as usize;
        Ok(Self { limbs: vec![0; lane_count * limbs_per_weight], limbs_per_weight, denominator })
    }

    fn new(weights: &[BigUint], denominator: BigUint) -> Result<Self, Stop> {
        let mut exact = Self::zeros(weights.len(), denominator)?;
        for (limbs, weight) in exact.limbs.chunks_mut(exact.limbs_per_weight).zip(weights) {
            for (limb, digit) in limbs.iter_mut().zip(weight.iter_u64_digits()) {
                *limb = digit;
            }
        }
        Ok(exact)
    }

    fn len(&self) -> usize {
        self.limbs.len() / self.limbs_per_weight
    }

    #[inline]
    fn limbs_of(&self, lane: usize) -> &[u64] {
        &self.limbs[lane * self.limbs_per_weight..][..self.limbs_per_weight]
    }

    pub fn weight(&self, lane: usize) -> BigUint {
        let halves = |limb: &u64| [*limb as u32, (limb >> u32::BITS) as u32];
        BigUint::new(self.limbs_of(lane).iter().flat_map(halves).collect())
    }

    fn equally_likely(count: u64) -> Self {
        Self { limbs: vec![1; count as usize], limbs_per_weight: 1, denominator: count.into() }
    }

    fn of_items(items: &[WeightedItem]) -> Result<Self, Stop> {
        let chances: Vec<Fraction> = items.iter().map(|item| Fraction::of(&item.chance)).collect();
        let common = chances.iter().fold(BigUint::one(), |so_far, chance| so_far.lcm(&chance.denominator));
        let weights: Vec<BigUint> =
            chances.iter().map(|chance| &chance.numerator * (&common / &chance.denominator)).collect();
        Self::new(&weights, common)
    }

    /// The weight of each number of successes, from 0 to `tries`.
    fn of_successes(tries: u64, rate: &Number) -> Result<Self, Stop> {
        let Fraction { numerator: success, denominator } = Fraction::of(rate);
        if tries.saturating_mul(denominator.bits() - 1) > MOST_BITS {
            return Err(Stop::TooLongToBeExact);
        }
        let failure = &denominator - &success;
        let mut weights = vec![failure.pow(tries as u32)];
        for successes in 0..tries {
            let previous = &weights[successes as usize];
            weights.push(previous * &success * (tries - successes) / (&failure * (successes + 1)));
        }
        Self::new(&weights, denominator.pow(tries as u32))
    }

    /// The same chances over a multiple of the denominator.
    fn over(&self, denominator: &BigUint) -> Result<Self, Stop> {
        let factor = denominator / &self.denominator;
        let factor_over_itself = Self::new(std::slice::from_ref(&factor), factor.clone())?;
        let products = (0..self.len()).map(|lane| Product { sum: lane, left: lane, right: 0 });
        Self::sums_of_products(self, &factor_over_itself, self.len(), products)
    }
}

/// `sum += long * factor`, over as many limbs as both have. Returns what is carried out of them.
#[inline]
fn add_multiple(sum: &mut [u64], long: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (limb, digit) in sum.iter_mut().zip(long) {
        (*limb, carry) = digit.carrying_mul_add(factor, *limb, carry);
    }
    carry
}

/// `sum += long * short`, where that is known to fit.
#[inline]
fn add_product(sum: &mut [u64], long: &[u64], short: &[u64]) {
    for (shift, factor) in short.iter().enumerate().filter(|(_, factor)| **factor != 0) {
        let end = sum.len().min(shift + long.len());
        let (low, high) = sum[shift..].split_at_mut(end - shift);
        let mut carry = add_multiple(low, long, *factor);
        for limb in high {
            let overflowed;
            (*limb, overflowed) = limb.overflowing_add(carry);
            if !overflowed {
                break;
            }
            carry = 1;
        }
    }
}

impl Weights for ExactWeights {
    fn certain(lane_count: usize) -> Self {
        Self { limbs: vec![1; lane_count], limbs_per_weight: 1, denominator: BigUint::one() }
    }

    fn of_choices(options: &[&DrawOptions], _: Law, _: DrawSite) -> Result<Self, Stop> {
        let weights_of = |options: &&DrawOptions| match options {
            DrawOptions::Weighted(items) => Self::of_items(items),
            DrawOptions::Successes { tries, rate } => Self::of_successes(*tries, rate),
            _ => Ok(Self::equally_likely(options.count())),
        };
        Self::concat(options.iter().map(weights_of).collect::<Result<_, _>>()?)
    }

    fn sums_of_products(
        left: &Self,
        right: &Self,
        sum_count: usize,
        products: impl Iterator<Item = Product>,
    ) -> Result<Self, Stop> {
        let mut sums = Self::zeros(sum_count, &left.denominator * &right.denominator)?;
        let width = sums.limbs_per_weight;
        // The two common cases have faster loops of their own.
        if width == 1 {
            products.for_each(|product| {
                sums.limbs[product.sum] += left.limbs[product.left] * right.limbs[product.right]
            });
        } else if right.limbs_per_weight == 1 && left.limbs_per_weight == width {
            products.for_each(|product| {
                let sum = &mut sums.limbs[product.sum * width..][..width];
                add_multiple(sum, left.limbs_of(product.left), right.limbs[product.right]);
            });
        } else {
            products.for_each(|product| {
                let sum = &mut sums.limbs[product.sum * width..][..width];
                let left = left.limbs_of(product.left);
                let right = right.limbs_of(product.right);
                let (long, short) = if left.len() < right.len() { (right, left) } else { (left, right) };
                add_product(sum, long, short);
            });
        }
        Ok(sums)
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        let mut denominator = BigUint::one();
        for part in &parts {
            if part.denominator != denominator && denominator.bits() <= MOST_BITS {
                denominator = denominator.lcm(&part.denominator);
            }
        }
        let mut joined = Self::zeros(0, denominator)?;
        for mut part in parts {
            if part.denominator != joined.denominator {
                part = part.over(&joined.denominator)?;
            }
            joined.limbs.append(&mut part.limbs);
        }
        Ok(joined)
    }

    fn check_power(&self, exponent: usize) -> Result<(), Stop> {
        // The length of the eighth power gives the denominator's own length to an eighth of a bit.
        const SAMPLE_EXPONENT: u32 = 8;
        let bits_of_sample = self.denominator.pow(SAMPLE_EXPONENT).bits().saturating_sub(1);
        let least_bits = bits_of_sample * exponent as u64 / u64::from(SAMPLE_EXPONENT);
        if least_bits > MOST_BITS { Err(Stop::TooLongToBeExact) } else { Ok(()) }
    }
}
