//! Looking for the candidates that cost least.
//!
//! `budget.rs` shares the budget among the components. A component that is small enough gets a `complete` search.
//! A larger one gets a `guided` search, which is made of `evolution`, `local` climbs and walks along `valleys`.

mod budget;
mod complete;
mod evolution;
mod guided;
mod leaders;
mod local;
mod results;
mod searcher;
mod valleys;

pub use budget::{Budget, DEFAULT_EFFORT, refine, search};
pub use leaders::Leaders;
pub use local::climb_axis_by_axis;
pub use results::{ComponentResult, SpaceResult};
pub use searcher::Searcher;
