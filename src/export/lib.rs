//! A formula as code or as a spreadsheet.

mod code;
mod drawing;
mod general;
mod javascript;
mod lua;
mod python;
mod sheet;
mod signs;
mod source;
mod spellings;
mod target;
mod trial;

pub use general::{bundled, field_json, plain_field_json, runtime, version_code};
pub use target::{Target, export};
pub use trial::{LuaRunner, Trial};
