//! `calc` and `solve`: what a version predicts for inputs that nobody has observed.

mod combinations;
mod possible;
mod ranges;
mod regions;

pub(crate) use combinations::{Answer, Calculator, PassedOver};
pub(crate) use possible::{Possible, Predictor, applicable};
pub(crate) use ranges::Assignments;
pub(crate) use regions::{Region, regions};
