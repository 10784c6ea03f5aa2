//! Making a project from one file, as `init` does, and making it again whenever the user changes a choice.

mod model;
mod options;
mod run;
mod stored;

pub use model::Setup;
pub use options::ReadOptions;
