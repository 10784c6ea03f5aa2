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

pub use conditions::{Predicate, Test};
pub use diagnosis::{Diagnosis, diagnose};
pub use observations::Topic;
pub use outliers::Outlier;
pub use overview::{Overview, overview};
pub use patterns::{Trend, TrendKind};
pub use randomness::Randomness;
pub use repeats::{Claim, Repeats};
pub use slips::{Edit, Why};
pub use tallies::DrawCounts;
pub use unseen::Unseen;
