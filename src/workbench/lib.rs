//! The commands as WebAssembly, for the app in the folder `workbench` at the top of the repository.
//!
//! The app holds a project as files in memory, and copies them into a [`Workspace`]. Each method of `bindings::Engine`
//! then does what a command would do in that project. No method changes the files: it returns [`Changes`], which the
//! app stores and can undo. The types that cross over derive `Tsify`, which writes them out for TypeScript.

mod archive;
mod bindings;
mod blocks;
mod changes;
mod config_edits;
mod contents;
mod correction;
mod graded_rows;
mod grades;
mod notices;
mod outline;
mod pausable_search;
mod plot;
mod publish;
mod reports;
mod search;
mod setup;
mod table;
mod table_page;
mod vocabulary;
mod workspace;

pub use changes::Changes;
pub use workspace::Workspace;
