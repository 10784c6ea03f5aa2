//! Is the reading at fault, or the formula?

mod conditions;
mod diagnosis;
mod observations;
mod patterns;
mod repeats;
mod slips;

pub(crate) use conditions::{Predicate, Test};
pub(crate) use diagnosis::{Diagnosis, diagnose};
pub(crate) use observations::Topic;
pub(crate) use patterns::{Trend, TrendKind};
pub(crate) use repeats::{Claim, Repeats};
pub(crate) use slips::{Edit, Why};
