//! Running a compiled formula over columns.

mod draws;
mod inputs;
mod machine;
mod reach;
mod roots;
mod tapes;
mod trace;
mod values;

pub(crate) use draws::{Outcomes, Sink};
pub(crate) use inputs::Loaded;
pub(crate) use reach::FormulaPart;
pub(crate) use tapes::Group;
pub(crate) use trace::{Event, EventKind};
pub(crate) use values::Values;
