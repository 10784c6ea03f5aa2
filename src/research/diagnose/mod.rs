//! `diagnose` asks whether a miss is the fault of the reading or of the formula.
//!
//! `diagnosis` runs the whole command. Of the other files, `corrections`, `repeats` and `outliers` look for wrong
//! readings. `separators`, `trends`, `randomness`, `draw_counts`, `unseen` and `overview` look for a wrong formula.

mod conditions;
mod corrections;
mod diagnosis;
mod draw_counts;
mod observations;
mod outliers;
mod overview;
mod randomness;
mod reading_set;
mod repeats;
mod separators;
mod trends;
mod unseen;

pub use conditions::{Predicate, Test};
pub use corrections::{Correction, CorrectionReason};
pub use diagnosis::{Diagnosis, diagnose};
pub use draw_counts::DrawCounts;
pub use observations::Topic;
pub use outliers::Outlier;
pub use overview::{Overview, overview};
pub use randomness::Randomness;
pub use repeats::{Claim, Repeats};
pub use trends::{Side, Trend, TrendKind};
pub use unseen::Unseen;
