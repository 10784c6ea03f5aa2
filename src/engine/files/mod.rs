//! How the inner crates reach files: through [`FileSystem`]. Only the root crate uses `std::fs`.
//!
//! The command-line tool passes in the disk. [`MemoryFiles`] serves files that exist only in memory.

mod errors;
mod fence;
mod memory;
mod paths;
mod system;
mod text;

pub use errors::{ERROR_SHARING_VIOLATION, cannot, may_be_busy};
pub use fence::Fence;
pub use memory::MemoryFiles;
pub use paths::{extension, with_slashes};
pub use system::{Entry, FileKind, FileSystem, Files, Metadata, OpenFile, ScratchFile, descendants};
pub use text::{check_size, encoding_named, open_text, read_source};
