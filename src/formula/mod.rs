//! The formula language: `syntax` parses, `load` joins files, `resolve` checks names, `compile` checks
//! types and lowers to the operations of `ir`, and `run` carries those out over columns.

pub(crate) mod builtins;
mod compile;
mod ir;
mod load;
mod resolve;
mod run;
pub(crate) mod syntax;

pub(crate) use compile::{Freedom, Knob, KnobKind, Options, VariedCell, compile, infer_inputs};
pub(crate) use ir::{Block, BoundTable, Program, specialize};
pub(crate) use load::Formula;
pub(crate) use run::{Event, EventKind, Group, Lanes, Loaded, Outcomes, Sink, Values};

/// Runs `work` with room to recurse: a formula may chain thousands of functions.
pub(crate) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
