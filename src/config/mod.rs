//! `validate.toml`, read into a checked description of a project.

mod choices;
mod fields;
mod model;
mod patterns;
mod project;
mod section;
mod suite;
mod versions;

pub(crate) use model::{
    Dialect, Evidence, FILE_NAME, Facts, LuaConfig, Suite, VersionConfig, VersionKind, is_plain_name,
};
pub(crate) use patterns::{Pattern, Patterns, first_line_break};
pub use project::Project;
