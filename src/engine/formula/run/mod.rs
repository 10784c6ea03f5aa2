//! Runs a compiled formula over columns.
//!
//! Everything starts from `LoadedProgram`, which is a program together with its readings. There are two ways to run it.
//! `machine` gives each lane one value, and so suits a formula that draws nothing, or a single draw of one that
//! does. `states` works out every outcome of the draws, with its chance.

mod chooser;
mod exposed_draws;
mod fault_messages;
mod frame;
mod loaded;
mod machine;
mod outcomes;
mod owners;
mod reach;
mod replay;
mod staged;
mod states;
mod sweep;
mod trace;
mod values;

pub use chooser::Tape;
pub use exposed_draws::ExposedDraw;
pub use loaded::LoadedProgram;
pub use outcomes::{JointOutcomes, Outcomes, ReadingOutcomes, Sink, locate_result};
pub use reach::FormulaPart;
pub use staged::{Runs, Staged};
pub use states::Throw;
pub use sweep::Swept;
pub use trace::{Event, EventKind};
pub use values::Values;
