//! Reads `validate.toml` into a description of a project, and reports every mistake in it.

mod choices;
mod dated;
mod field;
mod model;
mod patterns;
mod project;
mod schema;
mod set_rules;
mod suite;
mod templates;
mod toml_entry;
mod versions;

pub(crate) use model::is_plain_name;
pub use model::{Dialect, FILE_NAME, LuaConfig, SuiteConfig, VersionConfig, VersionKind};
pub use project::Project;
pub(crate) use templates::patterns_with_flags;
