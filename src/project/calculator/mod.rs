//! `calc` and `solve`: what a version predicts for inputs that nobody has observed.

mod combinations;
mod conditions;
mod possible;
mod queries;
mod ranges;
mod regions;

pub use combinations::{Answer, Calculator, PassedOver};
pub use conditions::{Demand, Holds};
pub use possible::{Possible, Prediction, Predictor, applicable};
pub use ranges::Assignments;
pub use regions::{Region, regions};
