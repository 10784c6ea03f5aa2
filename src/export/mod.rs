//! A formula as JavaScript: for calculator sites, and for the page's own calculator.

mod drawing;
mod expressions;
mod fields;
mod literals;
mod module;
mod tables;

pub(crate) use fields::{field_json, plain_field_json};
pub(crate) use module::{bundled, formula_function, module, runtime};
