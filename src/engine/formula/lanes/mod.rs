//! Columns of values, and the arithmetic on them.

mod alike;
pub mod arithmetic;
mod encode;
mod fault;
pub mod fixed;
pub mod lists;
mod offers;
mod register;

pub use alike::Alike;
pub use encode::{Symbols, encode};
pub use fault::{BadIndex, Cause, Culprit, Fault, Limit};
pub use offers::{Offer, Offers};
pub use register::{Data, Lanes, width};
