//! Exact numbers, and the three ways in which a formula may do arithmetic.

mod decimal;
mod fraction;
mod irrational;
mod model;
mod range;
mod rounding;
mod undefined;

pub(crate) use decimal::NumberError;
pub(crate) use fraction::Number;
pub(crate) use irrational::Irrational;
pub(crate) use model::Model;
pub(crate) use range::Steps;
pub(crate) use rounding::Rounding;
pub(crate) use undefined::Undefined;
