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

pub(crate) use draws::{Runs, Staged};
pub(crate) use exposed::ExposedDraw;
pub(crate) use inputs::Loaded;
pub(crate) use outcomes::{Outcomes, Part, Sink, World, locate};
pub(crate) use reach::FormulaPart;
pub(crate) use single::Swept;
pub(crate) use states::paths::Throw;

pub(crate) use tapes::Tape;
pub(crate) use trace::{Event, EventKind};
pub(crate) use values::Values;
