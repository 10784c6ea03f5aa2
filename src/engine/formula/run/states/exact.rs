//! Exact chances, as whole-number weights over one denominator.

use super::weights::{Stop, Term, Weights};
use crate::base::limits::NUMBER_BITS;
use crate::formula::builtins::Law;
use crate::formula::lanes::Offer;
use crate::formula::run::tapes::Spot;
use crate::number::Number;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

/// Some more than a number may have, since the result may still cancel.
const MOST_BITS: u64 = NUMBER_BITS + 256;

/// The weights lie end to end in one vector, so that adding a product to one allocates nothing.
pub(super) struct Exact {
    /// Least significant first.
    limbs: Vec<u64>,
    /// Limbs for each weight. No weight is above the denominator.
    width: usize,
    pub denominator: BigUint,
}

impl Exact {
    fn zeros(lanes: usize, denominator: BigUint) -> Result<Self, Stop> {
        if denominator.bits() > MOST_BITS {
            return Err(Stop::Inexact);
        }
        let width = denominator.bits().div_ceil(64) as usize;
        Ok(Self { limbs: vec![0; lanes * width], width, denominator })
    }

    fn of(weights: &[BigUint], denominator: BigUint) -> Result<Self, Stop> {
        let mut exact = Self::zeros(weights.len(), denominator)?;
        for (limbs, weight) in exact.limbs.chunks_mut(exact.width).zip(weights) {
            limbs.iter_mut().zip(weight.iter_u64_digits()).for_each(|(limb, digit)| *limb = digit);
        }
        Ok(exact)
    }

    fn len(&self) -> usize {
        self.limbs.len() / self.width
    }

    #[inline]
    fn limbs_of(&self, lane: usize) -> &[u64] {
        &self.limbs[lane * self.width..][..self.width]
    }

    pub fn weight(&self, lane: usize) -> BigUint {
        BigUint::new(
            self.limbs_of(lane).iter().flat_map(|limb| [*limb as u32, (limb >> 32) as u32]).collect(),
        )
    }

    fn even(count: u64) -> Self {
        Self { limbs: vec![1; count as usize], width: 1, denominator: count.into() }
    }

    fn weighted(items: &[(usize, Number)]) -> Result<Self, Stop> {
        let parts: Vec<[BigUint; 2]> = items.iter().map(|(_, chance)| parts_of(chance)).collect();
        let denominator = parts.iter().fold(BigUint::one(), |all, [_, own]| all.lcm(own));
        let weights: Vec<BigUint> = parts.iter().map(|[top, bottom]| top * (&denominator / bottom)).collect();
        Self::of(&weights, denominator)
    }

    fn binomial(tries: u64, rate: &Number) -> Result<Self, Stop> {
        let [success, whole] = parts_of(rate);
        if tries.saturating_mul(whole.bits() - 1) > MOST_BITS {
            return Err(Stop::Inexact);
        }
        let failure = &whole - &success;
        let mut weights = vec![failure.pow(tries as u32)];
        for successes in 0..tries {
            weights.push(
                &weights[successes as usize] * &success * (tries - successes) / (&failure * (successes + 1)),
            );
        }
        Self::of(&weights, whole.pow(tries as u32))
    }
}

fn parts_of(chance: &Number) -> [BigUint; 2] {
    let chance = chance.big();
    [chance.numer().magnitude().clone(), chance.denom().magnitude().clone()]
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

impl Weights for Exact {
    fn certain(lanes: usize) -> Self {
        Self { limbs: vec![1; lanes], width: 1, denominator: BigUint::one() }
    }

    fn of_choices(offers: &[&Offer], _: Law, _: Spot) -> Result<Self, Stop> {
        let of_offer = |offer: &&Offer| match offer {
            Offer::Weighted(items) => Self::weighted(items),
            Offer::Tries { tries, rate } => Self::binomial(*tries, rate),
            even => Ok(Self::even(even.count())),
        };
        Self::concat(offers.iter().map(of_offer).collect::<Result<_, _>>()?)
    }

    fn sums_of_products(
        left: &Self,
        right: &Self,
        lanes: usize,
        terms: impl Iterator<Item = Term>,
    ) -> Result<Self, Stop> {
        let mut sums = Self::zeros(lanes, &left.denominator * &right.denominator)?;
        let width = sums.width;
        if width == 1 {
            terms.for_each(|(lane, a, b)| sums.limbs[lane] += left.limbs[a] * right.limbs[b]);
            return Ok(sums);
        }
        if right.width == 1 && left.width == width {
            terms.for_each(|(lane, a, b)| {
                add_multiple(&mut sums.limbs[lane * width..][..width], left.limbs_of(a), right.limbs[b]);
            });
            return Ok(sums);
        }
        terms.for_each(|(lane, a, b)| {
            let (a, b) = (left.limbs_of(a), right.limbs_of(b));
            let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
            add_product(&mut sums.limbs[lane * width..][..width], long, short);
        });
        Ok(sums)
    }

    fn concat(parts: Vec<Self>) -> Result<Self, Stop> {
        let mut denominator = BigUint::one();
        for part in &parts {
            if part.denominator != denominator && denominator.bits() <= MOST_BITS {
                denominator = denominator.lcm(&part.denominator);
            }
        }
        let mut all = Self::zeros(0, denominator)?;
        for mut part in parts {
            if part.denominator != all.denominator {
                let factor = &all.denominator / &part.denominator;
                let one = Self::of(std::slice::from_ref(&factor), factor.clone())?;
                part = Self::sums_of_products(
                    &part,
                    &one,
                    part.len(),
                    (0..part.len()).map(|lane| (lane, lane, 0)),
                )?;
            }
            all.limbs.append(&mut part.limbs);
        }
        Ok(all)
    }

    fn foresee_power(&self, times: usize) -> Result<(), Stop> {
        let bits = self.denominator.pow(8).bits().saturating_sub(1) * times as u64 / 8;
        if bits > MOST_BITS { Err(Stop::Inexact) } else { Ok(()) }
    }
}
