//! Exact numbers, chances, and the three ways in which a formula may do arithmetic: exact, `f64` and `f32`.

mod binary_function;
mod binomial;
mod chance;
mod decimal;
mod fraction;
mod irrational;
mod lowest_terms;
mod model;
mod range;
mod rounding;
mod undefined;

pub use binary_function::{BinaryFunction, BitOperation};
pub use binomial::Binomial;
pub use chance::Chance;
pub use decimal::{NumberError, SIGNIFICANT_DIGITS};
pub use fraction::Number;
pub use irrational::Irrational;
pub use model::NumberModel;
pub use range::Steps;
pub use rounding::Rounding;
pub use undefined::Undefined;
