//! Columns of values, and the arithmetic on them.

pub(crate) mod arithmetic;
mod encode;
mod fault;
pub(crate) mod fixed;
pub(crate) mod lists;
mod register;

pub(crate) use encode::{Symbols, encode};
pub(crate) use fault::{Cause, Culprit, Fault};
pub(crate) use register::{Data, Lanes, at, width};
