//! The constants of a shape.
//!
//! They are first fitted as doubles (`fitting`, `thresholds`), under the model of errors in `noise`. Then they are
//! moved to numbers that a designer would have chosen (`snapping`, `squeezing`).

mod equations;
mod fitting;
mod noise;
mod snapping;
mod squeezing;
mod thresholds;

pub use fitting::{FitOptions, Fitted, fit_constants};
pub use noise::{ErrorModel, Growth, Outliers};
pub use snapping::Estimate;
pub use squeezing::squeezed;
pub use thresholds::{Gap, with_better_thresholds};
