//! Tests that run the real binary, as its users do. Only `inner_crates` and `reopened_page` call the code behind it.
//!
//! A test of one command is in `commands`. The other modules are for what the commands share.
//!
//! No module here may be called `engine`, `export`, `readings` or by the name of another of the workspace's
//! crates, since the module would hide the crate.

// The benchmarks share these three.
#[path = "../support/mechanics/mod.rs"]
mod mechanics;
#[path = "../support/planted.rs"]
mod planted;
#[path = "../support/problems.rs"]
mod problems;
#[path = "../support/mod.rs"]
mod support;

mod helpers;

mod bundled;
mod commands;
mod docs;
mod inner_crates;
mod language;
mod messages;
mod page;
mod reading_files;
mod reference;
mod released;
mod reopened_page;
mod robustness;
mod versions;
mod writing_files;
