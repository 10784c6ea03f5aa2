//! Finding a formula from numbers alone. Everything here is in doubles, and knows nothing of files or of the language.
//!
//! [`search`] grows smooth shapes and fits their constants. [`finishing`] makes those constants plain and rounds the
//! result, [`polishing`] improves that by single changes, and [`dice`] tries draws on top. [`discover`] runs them in turn.

mod algebra;
mod dice;
mod exactness;
mod features;
mod finding;
mod finishing;
mod fitting;
mod growing;
mod length;
mod noise;
mod plain;
mod polishing;
mod printing;
mod reshaping;
mod rivals;
mod samples;
mod sawtooth;
mod screen;
mod search;
mod seeds;
mod signs;
mod slips;
mod snapping;
mod style;
mod tape;
mod term;
mod vectors;
mod wholeness;

pub use finding::{Found, Settings, Status, discover};
pub use printing::{Binding, Names, Printer, Text};
pub use samples::{Column, Samples, distinct};
pub use search::Spent;
pub use signs::with_whole_divisors;
pub use slips::{MOST_SLIPS, Misses, misses_among};
pub use term::{Op, Term};
