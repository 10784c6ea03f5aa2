//! Running a compiled formula over columns.

mod draws;
mod exposed;
mod inputs;
mod machine;
mod outcomes;
mod reach;
mod roots;
mod single;
mod states;
mod tapes;
mod trace;
mod values;

pub use draws::{Runs, Staged};
pub use exposed::ExposedDraw;
pub use inputs::Loaded;
pub use outcomes::{Outcomes, Part, Sink, World, locate};
pub use reach::FormulaPart;
pub use single::Swept;
pub use states::paths::Throw;

pub use tapes::Tape;
pub use trace::{Event, EventKind};
pub use values::Values;
