//! Columns of values, and the arithmetic on them.

mod alike;
pub(crate) mod arithmetic;
mod encode;
mod fault;
pub(crate) mod fixed;
pub(crate) mod lists;
mod offers;
mod register;

pub(crate) use alike::Alike;
pub(crate) use encode::{Symbols, encode};
pub(crate) use fault::{BadIndex, Cause, Culprit, Fault, Limit};
pub(crate) use offers::{Offer, Offers};
pub(crate) use register::{Data, Lanes, width};
