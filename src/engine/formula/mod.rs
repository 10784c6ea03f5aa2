//! The formula language. `syntax` parses, `load` joins files, `resolve` looks names up, and `typecheck` makes
//! the checked tree. `compile` lowers that to the operations of `ir`, which `run` carries out over `lanes`.

mod bound_table;
pub mod builtins;
mod checked;
mod compile;
mod flatten;
mod idle_roundings;
mod ir;
mod knobs;
mod lanes;
mod load;
mod look_back;
mod resolve;
mod run;
mod specialize;
pub mod syntax;
mod typecheck;
mod types;
mod undefined_names;

pub use bound_table::BoundTable;
pub use checked::{Cases, Checked, Instance, Node, NodeKind, Replaced};
pub use compile::{Options, compile};
pub use idle_roundings::{WholeIf, idle_roundings};
pub use ir::{Block, DrawKind, Program, Unknown};
pub use knobs::{CellAddress, Freedom, Knob, KnobSettings, Site, VariedCell};
pub use lanes::{Lanes, Side, Symbols};
pub use load::Formula;
pub use look_back::LookBack;
pub use resolve::Meaning;
pub(crate) use run::Throw;
pub use run::{
    Event, EventKind, ExposedDraw, FormulaPart, JointOutcomes, LoadedProgram, Outcomes, ReadingOutcomes,
    Runs, Sink, Staged, Swept, Tape, Values, locate_result,
};
pub use specialize::specialize;
pub use typecheck::{Goal, check, infer_inputs};
pub use types::{Function, Type};
