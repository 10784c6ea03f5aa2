//! Is the reading at fault, or the formula?

mod conditions;
mod diagnosis;
mod observations;
mod outliers;
mod overview;
mod patterns;
mod randomness;
mod repeats;
mod slips;
mod tallies;
mod unseen;

pub(crate) use conditions::{Predicate, Test};
pub(crate) use diagnosis::{Diagnosis, diagnose};
pub(crate) use observations::Topic;
pub(crate) use outliers::Outlier;
pub(crate) use overview::{Overview, overview};
pub(crate) use patterns::{Trend, TrendKind};
pub(crate) use randomness::Randomness;
pub(crate) use repeats::{Claim, Repeats};
pub(crate) use slips::{Edit, Why};
pub(crate) use tallies::DrawCounts;
pub(crate) use unseen::Unseen;
