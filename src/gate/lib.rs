//! What changed since the grades were accepted, and whether that turns a run red.
//!
//! A [`GateInput`] holds what was accepted, what the base branch had and what was graded today. [`judge_suite`]
//! makes a [`Ruling`] of it for each version, and a [`Threshold`] says whether that fails.

mod change;
mod input;
mod judge;
mod kinds;
mod level;
mod pairing;
mod partial;
mod past;
mod ruling;
mod seniority;
pub mod snapshot;
mod suite;
mod unknowns;
mod upgrade;
mod worsening;

pub use change::{Change, Edit, ValueChange};
pub use input::{BaseLines, Coverage, GateInput, SuiteLines};
pub use judge::judge;
pub use kinds::ChangeKind;
pub use kinds::Changes;
pub use level::FailOn;
pub use partial::{partly_accepted, would_orphan};
pub use ruling::{Ruling, Switch, Threshold};
pub use seniority::{Identity, Seniority, Tiers};
pub use suite::{judge_suite, judge_without_snapshots};
pub use unknowns::UnknownsChange;
