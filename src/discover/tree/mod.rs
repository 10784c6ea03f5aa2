//! A formula as the search holds it: a small tree over doubles.
//!
//! The search has a tree of its own, and not the language's, because it fits constants by their slopes and rewrites
//! formulas by algebra thousands of times a second.

mod length;
mod loosen;
mod mode;
mod node;
mod rewrite;
mod shrink;
mod signs;
mod simplify;
mod tape;

pub use length::{length_in_bits, tangle_bits};
pub use loosen::with_scale_fixed_by;
pub use mode::Mode;
pub use node::{Op, Tree, free, input, number, product, sum};
pub use rewrite::{rewritten, under_one_root};
pub use shrink::shrunk;
pub use simplify::{is_same, scaled, simplified, unrounded};
pub use tape::{Tape, rounded};
