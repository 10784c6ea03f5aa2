//! Reads `validate.toml` into a description of a project, and reports every mistake in it.

mod choices;
mod dated;
mod field;
mod model;
mod patterns;
mod project;
mod schema;
mod suite;
mod toml_entry;
mod versions;

pub use model::{Dialect, FILE_NAME, LuaConfig, SuiteConfig};
pub(crate) use model::{VersionConfig, VersionKind, is_plain_name};
pub use project::Project;
