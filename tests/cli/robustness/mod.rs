//! Damaged, huge or hostile files give a message, and never a crash.

mod damaged_files;
mod limits;
