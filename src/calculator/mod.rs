//! `calc` and `solve`: what a version predicts for inputs that nobody has observed.

mod combinations;
mod conditions;
mod possible;
mod queries;
mod ranges;
mod regions;

pub(crate) use combinations::{Answer, Calculator, PassedOver};
pub(crate) use conditions::{Demand, Holds};
pub(crate) use possible::{Possible, Prediction, Predictor, applicable};
pub(crate) use ranges::Assignments;
pub(crate) use regions::{Region, regions};
