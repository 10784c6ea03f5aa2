//! Exact numbers, and the three ways in which a formula may do arithmetic.

mod binomial;
mod chance;
mod decimal;
mod fraction;
mod irrational;
mod lowest_terms;
mod model;
mod pair;
mod range;
mod rounding;
mod undefined;

pub(crate) use binomial::Binomial;
pub(crate) use chance::Chance;
pub(crate) use decimal::{NumberError, SIGNIFICANT_DIGITS};
pub(crate) use fraction::Number;
pub(crate) use irrational::Irrational;
pub(crate) use model::Model;
pub(crate) use pair::{BitOperation, Pair};
pub(crate) use range::Steps;
pub(crate) use rounding::Rounding;
pub(crate) use undefined::Undefined;
