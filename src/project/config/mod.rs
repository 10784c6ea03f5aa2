//! `validate.toml`, read into a checked description of a project.

mod choices;
mod fields;
mod model;
mod patterns;
mod project;
mod section;
mod suite;
mod versions;

pub use model::{Dialect, FILE_NAME, LuaConfig, Suite, VersionConfig, VersionKind, is_plain_name};
pub use project::Project;
