//! Finds every outcome of a block that draws.
//!
//! The block is cut into stages, one for each draw. A running state is one way in which the draws so far may have
//! gone: it holds the values that later stages still need, and a weight, which is usually its chance. At each stage
//! every state meets every outcome of the draw, and states that have become equal are merged. So ten dice need 51
//! states for their sum, and not 60 million.
//!
//! Several cases are run at once, each with its own states. A case is a reading, or one set of arguments for a loop.

mod dense_sums;
mod draws;
mod exact_weights;
mod loops;
mod mean;
mod paths;
mod progress;
mod runner;
mod stages;
mod table;
mod weights;

pub(super) use mean::settings;
pub(super) use paths::ChoicePath;
pub use paths::Throw;
pub use progress::Caveats;
pub(super) use progress::{OpenDraw, Progress};
pub(super) use runner::{Level, MayStayOpen, StageRunner};
pub(super) use stages::Stages;
pub(super) use weights::{Stop, Weights};
