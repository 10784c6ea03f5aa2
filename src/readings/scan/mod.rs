//! Reading many sets on many threads, with the results in order and little in memory.

mod history;
mod memory;
mod reader;

pub use history::{History, Recall};
pub use memory::ReadingMemory;
pub use reader::{BatchKey, Reader};
