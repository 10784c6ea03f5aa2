//! The formula language. `syntax` parses, `load` joins files, `resolve` looks names up, and `check` makes
//! the checked tree. `compile` lowers that to the operations of `ir`, which `run` carries out over `lanes`.

mod bound_table;
pub(crate) mod builtins;
mod check;
mod checked;
mod compile;
mod flatten;
mod ir;
mod knobs;
mod lanes;
mod load;
mod look_back;
mod resolve;
mod run;
mod specialize;
pub(crate) mod syntax;
mod types;
mod wholeness;

pub(crate) use bound_table::BoundTable;
pub(crate) use check::{Goal, check, infer_inputs};
pub(crate) use checked::{Cases, Checked, Instance, Node, NodeKind, Replaced};
pub(crate) use compile::{Options, compile};
pub(crate) use ir::{Block, Drawing, Program, Unknown};
pub(crate) use knobs::{CellAddress, Freedom, Knob, KnobSettings, Site, VariedCell};
pub(crate) use lanes::lists::Side;
pub(crate) use lanes::{Lanes, Symbols};
pub(crate) use load::{Files, Formula};
pub(crate) use look_back::LookBack;
pub(crate) use resolve::Meaning;
pub(crate) use run::{
    Event, EventKind, ExposedDraw, FormulaPart, Loaded, Outcomes, Part, Runs, Sink, Staged, Swept, Tape,
    Throw, Values, World, locate,
};
pub(crate) use specialize::specialize;
pub(crate) use types::{Function, Type};
pub(crate) use wholeness::{WholeIf, idle_roundings};
