//! `validate.toml`, read into a checked description of a project.

mod fields;
mod model;
mod patterns;
mod project;
mod section;
mod suite;
mod versions;

pub(crate) use model::{Evidence, FILE_NAME, Facts, Suite, VersionConfig, VersionKind, is_plain_name};
pub(crate) use patterns::{Pattern, Patterns};
pub use project::Project;
